//! Traces become narrated steps.
//!
//! A lesson changes what the steps are, never where things sit. For any [`Moment`] it says what
//! to tell, what to light up, what each block holds and how far the table is filled in. It keeps
//! no state, so going back is no different from going forward.

mod bare;
mod blocks;
mod claim;
mod dataflow;
mod figure;
mod fit;
mod leaders;
mod loops;
mod next_use;
mod passes;
mod paths;
mod player;
pub mod prose;
mod registers;
mod run;
mod set;
mod ssa;
mod syllabus;
mod table;
mod timeline;
mod view;

use std::ops::Range;

pub use self::bare::Stage;
pub(crate) use self::claim::say;
pub use self::claim::{Claim, Mention, Noun, Prose};
pub use self::dataflow::Words;
pub(crate) use self::dataflow::why_live;
pub use self::figure::{Figure, FigureEdge, FigureNode, FigureStyle, Prominence};
pub(crate) use self::leaders::{leader_rule, why_leader, why_not_leader};
pub use self::player::{Grain, Moment, Phases, Player, Position};
pub use self::set::{Member, Naming, SetView};
pub use self::syllabus::{Syllabus, Topic, Unavailable};
pub use self::table::{Bar, Cell, Column, Row, Table, Window};
pub use self::timeline::{Segment, timeline};
pub use self::view::*;
use crate::cfg::BlockId;
use crate::syntax::Fix;

/// A sequence of steps about one function.
pub trait Lesson {
    /// How many steps there are, and how they are grouped.
    fn phases(&self) -> &Phases;

    /// How many parts a step has when it is taken statement by statement.
    fn parts(&self, _step: u64) -> usize {
        1
    }

    /// Whether any of `steps` changed something.
    fn changed(&self, _steps: Range<u64>) -> bool {
        true
    }

    /// What to say and what to light up.
    fn narrate(&self, moment: &Moment) -> Narration;

    /// The table, with only the rows that `window` asks for.
    fn table(&self, moment: &Moment, window: &Window) -> Table;

    /// What there is to say about something that the user picked.
    fn inspect(&self, moment: &Moment, selection: Selection) -> Option<Card>;

    /// The most that `block` holds at any moment, so that stepping moves nothing.
    fn room(&self, _block: BlockId) -> Room {
        Room::default()
    }

    /// What `block` holds besides its statements.
    fn content(&self, _moment: &Moment, _block: BlockId) -> Content {
        Content::default()
    }

    /// The groups of blocks to draw a region around, outermost first.
    fn regions(&self) -> &[Region] {
        &[]
    }

    /// A second graph to show beside the first.
    fn figure(&self, _moment: &Moment, _selection: Option<Selection>) -> Option<Figure> {
        None
    }

    /// A block's line number `row`, where [`Room::code`] says that the lesson writes the lines.
    fn line(&self, _moment: &Moment, _block: BlockId, _row: usize) -> Option<Line> {
        None
    }

    /// What to ask a class before a step is shown. It gives nothing away.
    ///
    /// By default it is the step's title, and its equations with their right sides left open.
    fn question(&self, step: u64, part: Option<usize>) -> Narration {
        self.narrate(&Moment::Step(step, part)).left_open()
    }

    /// What each visiting order costs, for a lesson that is solved in passes.
    fn compare_orders(&self) -> Vec<OrderCost> {
        Vec::new()
    }

    /// What the lesson needs the user to say.
    fn prompt(&self) -> Option<Prompt> {
        None
    }

    /// If the lesson stopped short: what the button to go on says, and the [`Syllabus::skip`] for
    /// it.
    fn next_page(&self) -> Option<(String, usize)> {
        None
    }

    /// A change to the source that the lesson offers to make, and what its button says.
    fn offer(&self) -> Option<(String, &[Fix])> {
        None
    }
}
