//! Practice: the page hides the answers and asks for them.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Request;
use super::staged::Staged;
use crate::ir::print::shortened;
use crate::ir::{BlockId, Body};
use crate::lesson::{Link, Stage, registry, stages};
use crate::practice::{
    self, AnswerFile, Form, Heading, Key, Question, Quiz, Slot, Submission, Typed,
};
use crate::study::{Refusal, Study};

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
    /// What else they are about.
    exhibit: Option<String>,

    /// Why no program is asked for, if one would have been.
    unasked: Option<String>,
    /// What each block says of the answers about it that are wrong.
    #[serde(skip)]
    pub(super) tags: Vec<(BlockId, String)>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct QuestionView {
    /// What is asked, in the course's words.
    name: String,
    /// Its key among the attempts, which is the same in any words.
    id: String,
    link: String,

    form: Form,
    /// What can be picked instead of typed, each with what lights up with it.
    choices: Vec<(String, String)>,
    /// The members of what was typed.
    given: Vec<String>,
    is_right: Option<bool>,
    /// The diagnosis and the hints so far.
    remarks: Vec<String>,
    /// How many hints it has, of which the last is the answer.
    hints: usize,
    /// What the next hint's button says, if there is another.
    next_hint: Option<&'static str>,
}

/// The key of a question among the attempts.
pub fn attempt_id(quiz: &Quiz, question: &str) -> String {
    format!("{}: {question}", quiz.topic.name)
}

/// The questions that count, each with what has been done about it.
fn attempted<'a>(quiz: &'a Quiz, request: &Request) -> Vec<(&'a Question, Attempt)> {
    let attempts: BTreeMap<_, _> = request.attempts.iter().map(|(id, it)| (id, it)).collect();
    let attempt = |question: &Question| match attempts.get(&attempt_id(quiz, &question.name)) {
        Some(&attempt) if !request.paper.hands_in => attempt.clone(),
        attempt => Attempt {
            text: attempt.map(|it| it.text.clone()).unwrap_or_default(),
            ..Attempt::default()
        },
    };
    let counted = quiz.questions.iter().filter(|it| it.part.is_among(&request.paper.parts));
    counted.map(|question| (question, attempt(question))).collect()
}

/// The answers to a quiz. Once it has been begun, a blank set is the empty set.
pub(super) fn typed(quiz: &Quiz, request: &Request) -> Typed {
    let (all, is_tried) =
        (attempted(quiz, request), |it: &Attempt| it.checked || !it.text.is_empty());
    let is_begun = all.iter().any(|(_, attempt)| is_tried(attempt));
    all.into_iter()
        .filter(|(question, attempt)| is_tried(attempt) || is_begun && question.form == Form::Set)
        .map(|(question, attempt)| (question.name.clone(), attempt.text))
        .collect()
}

/// An answer file with the attempts at the paper, or else at what is being practised.
pub fn hand_in(
    study: &Rc<Study>,
    request: &Request,
    student: Option<&str>,
) -> Result<String, Refusal> {
    let (Request { syllabus, paper, .. }, heading) = (request, Heading::of(study, student));
    if syllabus.stage != Some(Stage::Questions) {
        let key = Key::of(study, syllabus.words)?;
        let answers = Staged::of(&key, request).answers();
        return Ok(format!("{heading}\n{}", AnswerFile::write(&answers, &key)));
    }
    let mut topics: Vec<_> = paper.topics.iter().filter_map(|name| registry::topic(name)).collect();
    topics.extend(
        syllabus.topic().filter(|topic| !paper.topics.iter().any(|name| name == topic.name)),
    );
    let quizzes: Vec<_> = topics
        .into_iter()
        .map(|topic| Quiz::of(study, topic, syllabus))
        .collect::<Result<_, _>>()?;
    let typed: Vec<_> = quizzes.iter().map(|quiz| typed(quiz, request)).collect();
    Ok(Submission::write(&heading, quizzes.iter().zip(&typed)))
}

impl PracticeView {
    /// The questions of a quiz.
    pub(super) fn of_quiz(quiz: &Quiz, request: &Request) -> Self {
        let all = attempted(quiz, request);
        let checked = all.iter().filter(|(_, attempt)| attempt.checked);
        let checked: Typed =
            checked.map(|(it, attempt)| (it.name.clone(), attempt.text.clone())).collect();
        let faults = quiz.faults(&checked);
        let carried = quiz.carried(&faults, usize::MAX);
        // To diagnose every box that is still blank would give the answers away.
        let first_cause = quiz
            .questions
            .iter()
            .find(|it| faults.contains_key(&*it.name) && !carried.contains_key(&*it.name))
            .map(|it| &it.name);
        let mut tags: BTreeMap<BlockId, Vec<String>> = BTreeMap::new();
        let question = |(question, Attempt { text, checked, hints }): (&Question, Attempt)| {
            let all_hints = if request.paper.hands_in { Vec::new() } else { question.hints() };
            let fault = faults
                .get(&*question.name)
                .filter(|_| !text.is_empty() || first_cause == Some(&question.name));
            let diagnosis = fault.map(|fault| {
                carried
                    .get(&*question.name)
                    .map_or(fault.to_string(), |cause| practice::shared(cause))
            });
            if let Some((block, fault)) = question.block.zip(fault) {
                let member = fault.members.first().map(|(member, is_missing)| {
                    format!(" {}{member}", if *is_missing { "+" } else { "−" })
                });
                tags.entry(block).or_default().push(format!(
                    "{}{}",
                    question.name.split('(').next().unwrap_or(""),
                    member.unwrap_or(" ✗".into())
                ));
            }
            let is_right = checked.then(|| !faults.contains_key(&*question.name));
            QuestionView {
                name: question.name.clone(),
                id: attempt_id(quiz, &question.name),
                link: question
                    .block
                    .map(|block| Link::Block(block).to_string())
                    .unwrap_or_default(),

                form: question.form,
                choices: question.choices.to_vec(),
                given: question.members(&text),
                is_right,
                hints: all_hints.len(),
                next_hint: next_hint(hints, all_hints.len()).filter(|_| is_right != Some(true)),
                remarks: diagnosis.into_iter().chain(all_hints.into_iter().take(hints)).collect(),
            }
        };
        let questions = all.into_iter().map(question).collect();
        let tags = tags
            .into_iter()
            .map(|(block, own)| (block, shortened(&own.join(", "), stages::LONGEST_TAG - 1)))
            .collect();
        Self { questions, exhibit: quiz.exhibit.clone(), unasked: quiz.unasked.clone(), tags }
    }

    /// The questions of a stage that has a topic of its own.
    pub(super) fn of(key: &Key, stage: Stage, request: &Request) -> Self {
        let staged = Staged::of(key, request);
        let (answers, asked) = (staged.answers(), staged.questions(stage));
        let (attempt, is_done) = (|slot| staged.attempt(slot), |slot| staged.is_done(slot));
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
                id: staged.id(slot),
                link: slot.block().map(|block| Link::Block(block).to_string()).unwrap_or_default(),

                form: Form::Set,
                choices: choices(&key.study.body, stage),
                given: staged.given(slot).into_iter().flatten().collect(),
                is_right,
                remarks: remarks.map(|remark| remark.to_string()).collect(),
                hints: key.hints(slot).len(),
                next_hint: next_hint(hints, key.hints(slot).len())
                    .filter(|_| is_right != Some(true)),
            }
        };
        Self {
            questions: asked.into_iter().map(question).collect(),
            exhibit: None,
            unasked: None,

            tags: Vec::new(),
        }
    }
}

/// What the button says once so many of `all` the hints have been `taken`. The last is the answer.
fn next_hint(taken: usize, all: usize) -> Option<&'static str> {
    (taken < all).then_some(if taken + 1 == all {
        "Show the answer"
    } else if taken == 0 {
        "Hint"
    } else {
        "Another hint"
    })
}

/// What can be picked at a stage, each with what lights up with it.
fn choices(body: &Body, stage: Stage) -> Vec<(String, String)> {
    let linked = |name: &str, link: Link| (name.into(), link.to_string());
    let mut choices: Vec<_> = match stage {
        Stage::Leaders => {
            let listed = body.all().filter_map(|id| Some((body.origin(id)?.known_as(), id)));
            listed.map(|(number, id)| linked(&number, Link::Statement(id))).collect()
        }
        Stage::Dominators => {
            body.layout().map(|id| linked(&body.blocks[id].name, Link::Block(id))).collect()
        }
        _ => body.variables.names.iter().map(|name| linked(name, Link::Variable(name))).collect(),
    };
    choices.dedup_by(|a, b| a.0 == b.0);
    choices
}
