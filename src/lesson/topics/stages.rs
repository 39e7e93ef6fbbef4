//! The graph with no answer on it, for practice.

use std::rc::Rc;

use crate::dataflow::Direction;
use crate::ir::BlockId;
use crate::lesson::engine::passes::Passes;
use crate::lesson::engine::{
    Absent, Card, Lesson, Moment, Narration, Phases, Prose, Room, Selection, Spotlight, Stage,
    Table, Window,
};
use crate::study::{Refusal, Study, Words};

/// Nobody works a larger program by hand.
const MOST_BLOCKS: usize = 60;
const MOST_STATEMENTS: usize = 300;

/// The most characters that a block says of the answers about it.
pub const LONGEST_TAG: usize = 22;

const HOW_TO_ANSWER: &str =
    "Type each set in any order, or pick its names. Leave a box blank for the empty set.";

struct Bare {
    study: Rc<Study>,
    hides_graph: bool,
    title: String,
    text: Prose,
    phases: Phases,
}

/// Refuses a function that is too large to practise on.
pub fn admit(study: &Study) -> Result<(), Refusal> {
    match study.cfg.blocks.len() > MOST_BLOCKS || study.body.statements.len() > MOST_STATEMENTS {
        true => Err(Refusal::because(format!(
            "Practice is for up to {MOST_BLOCKS} blocks and {MOST_STATEMENTS} statements"
        ))),
        false => Ok(()),
    }
}

/// The graph of `study` under a task.
pub fn bare(study: &Rc<Study>, title: String, text: Prose, hides_graph: bool) -> Box<dyn Lesson> {
    Box::new(Bare { study: Rc::clone(study), hides_graph, title, text, phases: Phases::default() })
}

pub fn open(study: &Rc<Study>, stage: Stage, words: Words) -> Result<Box<dyn Lesson>, Refusal> {
    study.require_code()?;
    admit(study)?;
    let live = study.liveness()?;
    let passes = Passes::new(study, &live.trace, &*study.body.variables, Direction::Backward);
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
        Stage::Passes if live.trace.schedule.passes().is_some() => (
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
        Stage::Final | Stage::Questions => (finally.into(), HOW_TO_ANSWER.into()),
        Stage::Dominators => (
            "What dominates each block?".into(),
            "Give every block that lies on all paths from the entry to it.".into(),
        ),
    };
    Ok(bare(study, title, text, stage == Stage::Leaders))
}

impl Lesson for Bare {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, _moment: &Moment) -> Narration {
        let absent = if self.hides_graph {
            Absent::beyond(&self.study.cfg, 0, 0, 0)
        } else {
            Absent::default()
        };
        Narration::new(&self.title, self.text.clone())
            .lighting(Spotlight { absent, ..Spotlight::default() })
    }

    fn table(&self, _moment: &Moment, _window: &Window) -> Table {
        Table::default()
    }

    /// A tag says where an answer is wrong.
    fn room(&self, _block: BlockId) -> Room {
        Room { tag: LONGEST_TAG, ..Room::default() }
    }

    fn inspect(&self, _moment: &Moment, _selection: Selection) -> Option<Card> {
        None
    }
}
