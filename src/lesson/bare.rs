//! The graph with no answer on it, for practice.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{
    Built, Card, Lesson, Moment, Narration, Phases, Selection, Spotlight, Table, Unavailable,
    Window,
};
use crate::study::Study;

/// Nobody works a larger program by hand.
const MOST_BLOCKS: usize = 60;
const MOST_STATEMENTS: usize = 300;

/// What is being asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    /// The leaders.
    Leaders,
    /// use and def.
    Locals,
    /// in and out after each pass.
    Passes,
    /// in and out in the end.
    Final,
    /// Dominators.
    Dominators,
}

pub struct Bare(Stage, Phases);

impl Bare {
    pub fn of(study: &Study, stage: Stage) -> Result<Self, Unavailable> {
        if study.cfg.blocks.len() > MOST_BLOCKS || study.function.statements.len() > MOST_STATEMENTS
        {
            return Err(Unavailable(format!(
                "Practice is for up to {MOST_BLOCKS} blocks and {MOST_STATEMENTS} statements."
            )));
        }
        Ok(Self(stage, Phases::default()))
    }
}

impl Lesson for Bare {
    fn phases(&self) -> &Phases {
        &self.1
    }

    fn narrate(&self, _moment: &Moment) -> Narration {
        let (title, text) = match self.0 {
            Stage::Leaders => (
                "Which lines are leaders?",
                "Give the number of each line that starts a block. The graph appears at the next \
                 stage.",
            ),
            Stage::Locals => (
                "Live variables: what are use and def?",
                "Type each set in any order, or pick its names. Leave a box blank for the empty \
                 set.",
            ),
            Stage::Passes => (
                "What is live out of and into each block, after each pass?",
                "Every set starts empty. Once a pass is right the next appears, if one is needed.",
            ),
            Stage::Final => (
                "What is live into and out of each block, in the end?",
                "Type each set in any order, or pick its names. Leave a box blank for the empty \
                 set.",
            ),
            Stage::Dominators => (
                "What dominates each block?",
                "Give every block that lies on all paths from the entry to it.",
            ),
        };
        let built =
            (self.0 == Stage::Leaders).then_some(Built { blocks: 0, edges: 0, finished: 0 });
        Narration::new(title, text).lighting(Spotlight { built, ..Spotlight::default() })
    }

    fn table(&self, _moment: &Moment, _window: &Window) -> Table {
        Table::default()
    }

    fn inspect(&self, _selection: Selection) -> Option<Card> {
        None
    }
}
