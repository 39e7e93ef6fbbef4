//! Practice: the page hides the answers and asks for them.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::dataflow::{Side, Update};
use crate::lesson::{Link, Stage, prose};
use crate::marking::{self, AnswerFile, Answers, Key, Slot};
use crate::study::Study;

/// What the student has done about one question.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Attempt {
    /// What they typed.
    pub text: String,
    /// Whether they have asked to have that checked.
    pub checked: bool,
    /// How many hints they have asked for. The last is the answer.
    pub hints: usize,
}

/// The questions of one stage.
#[derive(Debug, Serialize, Tsify)]
pub struct PracticeView {
    questions: Vec<QuestionView>,
    /// What can be picked instead of typed, each with what lights up with it.
    choices: Vec<(String, String)>,
    /// Every answer so far, as a file for `tacflow check`.
    file: String,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct QuestionView {
    /// What is asked, which is also its key among the attempts.
    name: String,
    link: String,
    /// The members of what was typed.
    given: Vec<String>,
    is_right: Option<bool>,
    /// The diagnosis and the hints so far.
    remarks: Vec<String>,
    /// What the next hint's button says, if there is another.
    next_hint: Option<&'static str>,
}

impl PracticeView {
    pub(super) fn of(study: &Rc<Study>, stage: Stage, attempts: &[(String, Attempt)]) -> Self {
        let (key, attempts): (_, BTreeMap<_, _>) =
            (Key::of(study), attempts.iter().cloned().collect());
        let attempt = |slot| attempts.get(&key.name(slot));
        let is_done = |slot| {
            attempt(slot).is_some_and(|attempt| {
                attempt.checked && marking::members(&attempt.text) == key.set(slot)
            })
        };
        let stages =
            [Stage::Leaders, Stage::Locals, Stage::Passes, Stage::Final, Stage::Dominators];
        let given = |slot| {
            attempt(slot)
                .filter(|attempt| attempt.checked || !attempt.text.is_empty())
                .map(|attempt| (slot, marking::members(&attempt.text)))
        };
        let answers: Answers = stages
            .into_iter()
            .flat_map(|stage| slots(study, stage, &is_done))
            .filter_map(given)
            .collect();

        let asked = slots(study, stage, &is_done);
        // To diagnose every box that is still blank would give the answers away.
        let is_wrong =
            |slot| attempt(slot).is_some_and(|attempt| attempt.checked) && !is_done(slot);
        let first_wrong = asked.iter().copied().find(|&slot| is_wrong(slot));
        let question = |slot: Slot| {
            let Attempt { text, checked, hints } = attempt(slot).cloned().unwrap_or_default();
            let (is_right, answer) = (checked.then(|| is_done(slot)), key.answer(slot));
            let all_hints = [
                rule(slot).into(),
                format!("It has {}.", prose::count(answer.len(), "member")),
                format!("The answer is {{{}}}.", answer.join(" ")),
            ];
            QuestionView {
                name: key.name(slot),
                link: slot.block().map(|block| Link::Block(block).to_string()).unwrap_or_default(),
                given: answers.get(&slot).into_iter().flatten().cloned().collect(),
                is_right,
                remarks: (is_wrong(slot) && (!text.is_empty() || first_wrong == Some(slot)))
                    .then(|| key.diagnose(slot, &answers))
                    .into_iter()
                    .chain(all_hints.into_iter().take(hints))
                    .collect(),
                next_hint: ["Hint", "Another hint", "Show the answer"]
                    .get(hints)
                    .copied()
                    .filter(|_| is_right != Some(true)),
            }
        };
        let (function, cfg) = (&study.function, &study.cfg);
        let mut choices: Vec<_> = match stage {
            Stage::Leaders => function
                .statements
                .iter()
                .map(|statement| (statement.known_as(), String::new()))
                .collect(),
            Stage::Dominators => cfg
                .blocks
                .iter_enumerated()
                .map(|(id, block)| (block.name.clone(), Link::Block(id).to_string()))
                .collect(),
            _ => function
                .variables
                .iter()
                .map(|name| (name.clone(), Link::Variable(name).to_string()))
                .collect(),
        };
        choices.dedup();
        Self {
            questions: asked.into_iter().map(question).collect(),
            choices,
            file: AnswerFile::write(&answers, &key),
        }
    }
}

/// A pass is asked only once the one before it is done, since their number is part of the answer.
fn slots(study: &Study, stage: Stage, is_done: &dyn Fn(Slot) -> bool) -> Vec<Slot> {
    let (blocks, schedule) = (study.cfg.blocks.indices(), &study.live.schedule);
    let sides = if study.options.update == Update::OutFirst {
        [Side::Out, Side::In]
    } else {
        [Side::In, Side::Out]
    };
    match (stage, schedule.passes()) {
        (Stage::Leaders, _) => vec![Slot::Leaders],
        (Stage::Locals, _) => {
            blocks.flat_map(|block| [Slot::Use(block), Slot::Def(block)]).collect()
        }
        (Stage::Dominators, _) => blocks.map(Slot::Dominators).collect(),
        (Stage::Final, _) | (Stage::Passes, None) => blocks
            .flat_map(|block| [Side::In, Side::Out].map(|side| Slot::Live(None, block, side)))
            .collect(),
        (Stage::Passes, Some(passes)) => {
            let pass = |pass| {
                schedule
                    .blocks()
                    .iter()
                    .flat_map(move |&block| sides.map(|side| Slot::Live(Some(pass), block, side)))
            };
            let finished = (0..passes - 1).take_while(|&done| pass(done).all(is_done)).count();
            (0..=finished).flat_map(pass).collect()
        }
    }
}

fn rule(slot: Slot) -> &'static str {
    match slot {
        Slot::Leaders => {
            "Look for the first statement, for wherever a jump can land, and for what comes right \
             after a jump."
        }
        Slot::Use(_) => {
            "Go down the block, and keep each variable that is read before the block writes it. A \
             right side is read first."
        }
        Slot::Def(_) => {
            "Keep each variable that is assigned. A store such as a[i] = x assigns none."
        }
        Slot::Live(.., Side::Out) => {
            "out is the union of the in sets of all the block's successors, as they stand."
        }
        Slot::Live(.., Side::In) => "in = use ∪ (out − def).",
        Slot::Dominators(_) => {
            "Keep the block itself, and each block that no path from the entry can avoid."
        }
    }
}
