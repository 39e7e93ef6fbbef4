//! Traces become narrated steps.
//!
//! A lesson changes what the steps are, never where things sit. For any [`Moment`] it says what
//! to tell, what to light up, what each block holds and how far the table is filled in. It keeps
//! no state, so going back is no different from going forward.

mod blocks;
mod dataflow;
mod passes;
mod player;
mod prose;
mod set;
mod table;
mod view;

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::dataflow::Words;
pub use self::player::{Grain, Moment, Phases, Player, Position};
pub use self::prose::totals;
pub use self::set::{Member, Naming, SetView};
pub use self::table::{Cell, Column, Row, Table};
pub use self::view::*;
use crate::cfg::BlockId;
use crate::study::Study;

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

    /// The most that `block` holds at any moment, so that stepping moves nothing.
    fn room(&self, block: BlockId) -> Room;

    /// The length of the longest name that it gives to a set in a block.
    fn longest_set_name(&self) -> usize {
        3
    }

    /// What `block` holds besides its statements.
    fn content(&self, moment: &Moment, block: BlockId) -> Content;

    /// The table, with only those of its rows that are in `rows`.
    fn table(&self, moment: &Moment, rows: Range<usize>) -> Table;

    /// What there is to say about something that the user picked.
    fn inspect(&self, selection: Selection) -> Option<Card>;
}

/// Which lesson.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum LessonName {
    /// Finding leaders and adding edges.
    Blocks,
    /// Solving liveness.
    DataFlow,
}

/// Everything that decides what the steps are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Syllabus {
    /// Which lesson.
    pub lesson: LessonName,
    /// What to call a block's local sets.
    #[serde(default)]
    pub words: Words,
}

impl Syllabus {
    /// The lesson about `study`, whose function must have a statement.
    pub fn open(&self, study: &Rc<Study>) -> Box<dyn Lesson> {
        match self.lesson {
            LessonName::Blocks => Box::new(blocks::Blocks::of(study)),
            LessonName::DataFlow => dataflow::liveness(study, self.words),
        }
    }
}
