//! Practice: the page hides the answers and asks for them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Request;
use crate::ir::Body;
use crate::lesson::{Link, Stage};
use crate::practice::{self, AnswerFile, Answers, Key, Names, Slot};
use crate::study::Words;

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
    pub(super) fn of(key: &Key, stage: Stage, request: &Request) -> Self {
        let attempts: BTreeMap<_, _> = request.attempts.iter().cloned().collect();
        let id = |slot| key.name_in(Words::default(), slot);
        let attempt = |slot| attempts.get(&id(slot));
        let given = |slot| {
            let attempt =
                attempt(slot).filter(|attempt| attempt.checked || !attempt.text.is_empty())?;
            Some(key.understood(slot, &practice::members(&attempt.text)))
        };
        let is_done = |slot| {
            attempt(slot).is_some_and(|attempt| attempt.checked)
                && given(slot) == Some(key.set(slot))
        };
        let answers = handed_in(&|stage| key.questions(stage, &is_done), &given);
        let asked = key.questions(stage, &is_done);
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
        Self {
            questions: asked.into_iter().map(question).collect(),
            choices: choices(&key.study.body, stage),
            file: AnswerFile::write(&answers, key),
        }
    }
}

/// What can be picked at a stage, each with what lights up with it.
fn choices(body: &Body, stage: Stage) -> Vec<(String, String)> {
    let linked = |name: &str, link: Link| (name.into(), link.to_string());
    let mut choices: Vec<_> = match stage {
        Stage::Leaders => body
            .listing
            .statements
            .iter()
            .map(|listed| (listed.known_as(), String::new()))
            .collect(),
        Stage::Dominators => {
            body.layout().map(|id| linked(&body.blocks[id].name, Link::Block(id))).collect()
        }
        _ => body.variables.names.iter().map(|name| linked(name, Link::Variable(name))).collect(),
    };
    choices.dedup();
    choices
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
