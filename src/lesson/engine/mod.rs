//! What all lessons share: the player, sentences, tables and figures, and one lesson each for any
//! analysis and any pass.
//!
//! A lesson changes what the steps are, never where things sit. For any [`Moment`] it says what
//! to tell, what to light up, what each block holds and how far the table is filled in. It keeps
//! no state, so going back is no different from going forward.

mod card;
mod claim;
mod controls;
mod dataflow;
mod figure;
mod fit;
pub(crate) mod passes;
mod player;
pub mod prose;
mod rewriting;
mod set;
mod spotlight;
mod table;
mod timeline;
mod topic;
mod view;
mod width;

use std::ops::Range;
use std::rc::Rc;

use crate::dataflow::Direction;
use crate::ir::{BlockId, Body, StmtId};
use crate::study::Study;

pub(crate) use self::card::{block_card, extent};
pub(crate) use self::claim::say;
pub use self::claim::{Claim, Mention, Noun, Prose};
pub use self::controls::{Prompt, Strip, StripPass};
pub use self::dataflow::Solved;
pub(crate) use self::dataflow::{DataFlow, Meeting, Subject, Terms, Valued};
pub use self::figure::{Figure, FigureEdge, FigureNode, FigureStyle, Prominence};
pub use self::player::{Grain, Moment, Phases, Player, Position};
pub use self::rewriting::Rewriting;
pub(crate) use self::rewriting::{Explained, LONGEST_CAPTION, Optimisation, PICK_A_LINE, Replay};
pub use self::set::{Member, Naming, SetView};
pub use self::spotlight::{Absent, Spotlight, Tone};
pub use self::table::{Bar, Cell, Column, Row, Table, TableKind, Window};
pub use self::timeline::{Segment, timeline};
pub use self::topic::{
    About, Apply, Group, Kind, Needs, Notation, Open, Pass, Stage, Syllabus, Topic,
};
pub use self::view::{
    Card, CardChoice, CardLine, Content, Equality, Item, Line, Link, Narration, OrderCost, Output,
    Region, Room, Selection,
};
pub use self::width::columns;
/// A sequence of steps about one function.
pub trait Lesson {
    /// The function that it draws, with every block and edge that it ever shows.
    fn study(&self) -> &Rc<Study>;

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
    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        Some(block_card(self.study(), selection.block_in(&self.study().cfg)?, &Absent::default()))
    }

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

    /// How a statement stands.
    fn line(&self, _moment: &Moment, id: StmtId) -> Line {
        Line::of(&self.study().body, id)
    }

    /// The width of the longest [`Line::Written`] that a statement is at any moment.
    fn line_room(&self, id: StmtId) -> usize {
        Line::of(&self.study().body, id).width()
    }

    /// What the lesson calls a statement, if it gives it a name such as `d3`.
    fn line_name(&self, _id: StmtId) -> Option<Rc<str>> {
        None
    }

    /// The ways in which it can write its sets.
    fn notations(&self) -> Vec<Notation> {
        Vec::new()
    }

    /// What the sets can be cut down to. See [`Syllabus::follow`].
    fn followable(&self) -> Vec<Rc<str>> {
        Vec::new()
    }

    /// What the function has, such as "no loop", if that leaves the lesson little to show.
    fn lacks(&self) -> Option<&'static str> {
        None
    }

    /// What to ask a class before a step is shown. It gives nothing away.
    ///
    /// By default it is the step's title, and its equations with their right sides left open.
    fn question(&self, step: u64, part: Option<usize>) -> Narration {
        self.narrate(&Moment::Step(step, part)).left_open()
    }

    /// The way that its facts travel, if it is an analysis.
    fn flows(&self) -> Option<Direction> {
        None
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

    /// If another lesson draws the graph at `moment`: a number for that lesson, and it at its own moment.
    fn chapter(&self, _moment: &Moment) -> Option<(usize, &dyn Lesson, Moment)> {
        None
    }

    /// Its passes, if it is a pipeline.
    fn strip(&self, _moment: &Moment) -> Option<Strip> {
        None
    }

    /// Whether a line can be picked, to ask about it.
    fn picks_lines(&self) -> bool {
        false
    }

    /// The function as the lesson leaves it, if it has changed it and that can be written out.
    fn result(&self) -> Option<&Rc<Body>> {
        None
    }
}

/// Says why `lesson` has little to show, if that is so.
pub fn little_to_see(lesson: &dyn Lesson) -> Prose {
    say!(
        lesson.study(),
        "This function has {}, so there is little to see here.",
        lesson.lacks().unwrap_or_default()
    )
}
