//! The questions that one topic asks about one function.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Key;
use super::asking::Asker;
use crate::ir::BlockId;
use crate::lesson::{Figure, Prose, Syllabus, Topic, prose};
use crate::limits::{self, Exceeded};
use crate::study::{Refusal, Study};

/// What a student has typed for each question, by its name.
pub type Typed = BTreeMap<String, String>;

/// Takes an answer apart into its members, each as the key spells it.
pub(super) type Reader = Rc<dyn Fn(&str) -> Vec<String>>;

/// Finds what is wrong with an answer, if anything is.
type Judge = Box<dyn Fn(&str) -> Option<Fault>>;

/// The topics that are set on one program.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Paper {
    /// Their names.
    pub topics: Vec<String>,
    /// The kinds of question that count, or none for all.
    pub parts: Vec<Part>,
    /// The id of the student whose it is.
    pub student: Option<String>,
    /// Whether it is to be handed in, and so has no checks or hints.
    pub hands_in: bool,
}

/// Some questions.
pub struct Quiz {
    /// Their topic.
    pub topic: &'static Topic,
    /// The function that they are about, which the topic may have rewritten.
    pub study: Rc<Study>,
    /// What is to be done, with the conventions that the answers depend on.
    pub task: Prose,
    /// What else they are about: a second program, some rules or a table.
    pub exhibit: Option<String>,
    /// Whether the graph would give an answer away.
    pub hides_graph: bool,
    /// The questions. There are none if the function has nothing to find.
    pub questions: Vec<Question>,
    /// Why no program is asked for, if that is since none could be checked.
    pub unasked: Option<String>,
    /// Draws the answers so far, if they make a picture.
    pub figure: Option<Drawn>,
    /// For live variables, what marks them.
    pub(super) key: Option<Key>,
}

/// Makes a figure of some answers.
pub type Drawn = Box<dyn Fn(&Typed) -> Figure>;

/// One thing to give.
pub struct Question {
    /// `in(B2)`
    pub name: String,
    /// The kind of thing that it is.
    pub part: Part,
    /// The block that it is about.
    pub block: Option<BlockId>,
    /// How it is typed.
    pub form: Form,
    /// The points that it carries.
    pub worth: usize,
    /// A right answer.
    pub answer: String,
    /// What can be picked in place of typing, each with what lights up with it.
    pub choices: Rc<[(String, String)]>,
    /// The names of the questions from whose answers it is worked out.
    pub depends: Vec<String>,
    pub(super) rule: Prose,
    pub(super) read: Reader,
    pub(super) judge: Judge,
    /// The last text that was judged, since that can take runs.
    pub(super) judged: RefCell<Option<(String, Option<Fault>)>>,
}

/// A kind of question, which an instructor can leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Part {
    /// Each block's gen and kill, or use and def.
    Locals,
    /// Any other set.
    Sets,
    /// A number or a word.
    Values,
    /// One of many right answers, such as a colouring or a basis.
    Solutions,
    /// A program to write.
    Programs,
}

/// How an answer is typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Form {
    /// As members, of which there may be none.
    Set,
    /// On one line.
    Line,
    /// As one of so many registers for each name: `a=R0 b=R1`.
    Colours(usize),
    /// As a program.
    Code,
}

/// What is wrong with an answer.
#[derive(Clone, Debug, Default)]
pub struct Fault {
    /// The points that it has all the same.
    pub points: usize,
    /// If it is a set, each member that is wrong, and whether that is missing.
    pub members: Vec<(String, bool)>,
    /// What is so of the answer.
    pub remark: String,
    /// What is so of the program, to show that.
    pub cause: Prose,
}

impl Part {
    /// Whether it is one of the `parts` that count. With none, all do.
    pub fn is_among(self, parts: &[Self]) -> bool {
        parts.is_empty() || parts.contains(&self)
    }
}

impl Quiz {
    /// The questions of `topic`, under what the `syllabus` chooses for it.
    pub fn of(
        study: &Rc<Study>,
        topic: &'static Topic,
        syllabus: &Syllabus,
    ) -> Result<Self, Refusal> {
        let Study { body, cfg, .. } = &**study;
        let sizes = [cfg.blocks.len(), body.statements.len(), body.variables.count()];
        if sizes.iter().zip(limits::MARKED).any(|(&size, most)| size > most) {
            return Err(Exceeded::Marked.into());
        } else if topic.stages.is_empty() {
            return Err(Refusal::because(format!("{} has no questions", topic.title)));
        } else if cfg.blocks.is_empty() {
            return Err(Refusal::because("this function has no statements"));
        }
        Asker::ask(study, topic, syllabus)
    }

    /// A right answer to each question.
    pub fn answers(&self) -> Typed {
        self.questions
            .iter()
            .map(|question| (question.name.clone(), question.answer.clone()))
            .collect()
    }
}

impl Question {
    /// What is wrong with an answer, if anything is.
    pub fn fault(&self, text: &str) -> Option<Fault> {
        let mut judged = self.judged.borrow_mut();
        judged.take_if(|(last, _)| last != text);
        judged.get_or_insert_with(|| (text.into(), (self.judge)(text))).1.clone()
    }

    /// The members of an answer, as the key would write them.
    pub fn members(&self, text: &str) -> Vec<String> {
        (self.read)(text)
    }

    /// The rule, for a set its size, and then an answer.
    pub fn hints(&self) -> Vec<String> {
        let size = (self.form == Form::Set).then(|| {
            format!("It has {}.", prose::count(self.members(&self.answer).len(), "member"))
        });
        let answer = match self.part {
            Part::Programs => format!("One answer is:\n{}", self.answer),
            Part::Solutions => format!("One answer is {}.", self.answer),
            _ => format!("The answer is {}.", self.answer),
        };
        [self.rule.to_string()].into_iter().chain(size).chain([answer]).collect()
    }
}

impl Fault {
    /// A fault that leaves no points.
    pub(super) fn saying(remark: impl Into<String>, cause: impl Into<Prose>) -> Self {
        Self { remark: remark.into(), cause: cause.into(), ..Self::default() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.remark, self.cause).trim())
    }
}
