//! The graph with no answer on it, for practice.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::passes::Passes;
use super::{
    Built, Card, Lesson, Moment, Narration, Phases, Prose, Selection, Spotlight, Table,
    Unavailable, Window, Words,
};
use crate::dataflow::Direction;
use crate::study::Study;

/// Nobody works a larger program by hand.
const MOST_BLOCKS: usize = 60;
const MOST_STATEMENTS: usize = 300;

const HOW_TO_ANSWER: &str =
    "Type each set in any order, or pick its names. Leave a box blank for the empty set.";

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

pub struct Bare {
    stage: Stage,
    title: String,
    text: Prose,
    phases: Phases,
}

impl Bare {
    pub fn of(study: &Study, stage: Stage, words: Words) -> Result<Self, Unavailable> {
        if study.cfg.blocks.len() > MOST_BLOCKS || study.function.statements.len() > MOST_STATEMENTS
        {
            return Err(Unavailable(format!(
                "Practice is for up to {MOST_BLOCKS} blocks and {MOST_STATEMENTS} statements."
            )));
        }
        let passes = Passes::new(study, &study.live, &*study.function, Direction::Backward);
        let finally = "What is live into and out of each block, in the end?";
        let (title, text) = match stage {
            Stage::Leaders => (
                "Which lines are leaders?".into(),
                "Give the number of each line that starts a block. The graph appears at the next \
                 stage."
                    .into(),
            ),
            Stage::Locals => {
                let title = format!("Live variables: what are {}?", words.names().join(" and "));
                (title, HOW_TO_ANSWER.into())
            }
            Stage::Passes if study.live.schedule.passes().is_some() => (
                "What is live out of and into each block, after each pass?".into(),
                Prose::from("Every set starts empty.")
                    .and(passes.rule())
                    .and("Once a pass is checked and right the next appears, if one is needed."),
            ),
            Stage::Passes => (
                finally.into(),
                Prose::from("A worklist has no passes, so only its final sets are asked.")
                    .and(HOW_TO_ANSWER),
            ),
            Stage::Final => (finally.into(), HOW_TO_ANSWER.into()),
            Stage::Dominators => (
                "What dominates each block?".into(),
                "Give every block that lies on all paths from the entry to it.".into(),
            ),
        };
        Ok(Self { stage, title, text, phases: Phases::default() })
    }
}

impl Lesson for Bare {
    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, _moment: &Moment) -> Narration {
        let built =
            (self.stage == Stage::Leaders).then_some(Built { blocks: 0, edges: 0, finished: 0 });
        Narration::new(&self.title, self.text.clone())
            .lighting(Spotlight { built, ..Spotlight::default() })
    }

    fn table(&self, _moment: &Moment, _window: &Window) -> Table {
        Table::default()
    }

    fn inspect(&self, _moment: &Moment, _selection: Selection) -> Option<Card> {
        None
    }
}
