//! Practice: the page hides the answers and asks for them.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Request;
use crate::dataflow::{Side, Update};
use crate::lesson::{Link, Stage, Words};
use crate::marking::{self, AnswerFile, Answers, Key, Names, Slot};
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
    /// What is asked, in the course's words.
    name: String,
    /// Its key among the attempts, which is the same in any words.
    id: String,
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
    pub(super) fn of(study: &Rc<Study>, stage: Stage, request: &Request) -> Self {
        let key = Key::of(study, request.syllabus.words);
        let attempts: BTreeMap<_, _> = request.attempts.iter().cloned().collect();
        let id = |slot| key.name_in(Words::default(), slot);
        let attempt = |slot| attempts.get(&id(slot));
        let given = |slot| {
            let attempt =
                attempt(slot).filter(|attempt| attempt.checked || !attempt.text.is_empty())?;
            Some(key.understood(slot, &marking::members(&attempt.text)))
        };
        let is_done = |slot| {
            attempt(slot).is_some_and(|attempt| attempt.checked)
                && given(slot) == Some(key.set(slot))
        };
        let answers = handed_in(&|stage| slots(study, stage, &is_done), &given);
        let asked = slots(study, stage, &is_done);
        // To diagnose every box that is still blank would give the answers away.
        let is_wrong =
            |slot| attempt(slot).is_some_and(|attempt| attempt.checked) && !is_done(slot);
        let first_wrong = asked.iter().copied().find(|&slot| is_wrong(slot));
        let question = |slot: Slot| {
            let Attempt { text, checked, hints } = attempt(slot).cloned().unwrap_or_default();
            let is_right = checked.then(|| is_done(slot));
            let is_diagnosed = is_wrong(slot) && (!text.is_empty() || first_wrong == Some(slot));
            let diagnosis = is_diagnosed.then(|| key.diagnose(slot, &answers));
            let remarks = diagnosis.into_iter().chain(key.hints(slot).into_iter().take(hints));
            QuestionView {
                name: key.name(slot),
                id: id(slot),
                link: slot.block().map(|block| Link::Block(block).to_string()).unwrap_or_default(),
                given: given(slot).into_iter().flatten().collect(),
                is_right,
                remarks: remarks.map(|remark| remark.to_string()).collect(),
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

/// The answers so far. In a stage or a pass that has been begun, a blank box is the empty set, but
/// a blank final set leaves the last pass to speak for it.
fn handed_in(slots: &dyn Fn(Stage) -> Vec<Slot>, given: &dyn Fn(Slot) -> Option<Names>) -> Answers {
    let pass = |slot: &Slot| if let Slot::Live(pass, ..) = slot { *pass } else { None };
    let mut answers = Answers::new();
    for stage in [Stage::Leaders, Stage::Locals, Stage::Passes, Stage::Final, Stage::Dominators] {
        let has_passes = answers.keys().any(|slot| pass(slot).is_some());
        for group in slots(stage).chunk_by(|a, b| pass(a) == pass(b)) {
            let is_begun = group.iter().any(|&slot| given(slot).is_some());
            let blank = (is_begun && !(stage == Stage::Final && has_passes)).then(Names::new);
            answers.extend(
                group.iter().filter_map(|&slot| Some((slot, given(slot).or(blank.clone())?))),
            );
        }
    }
    answers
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
