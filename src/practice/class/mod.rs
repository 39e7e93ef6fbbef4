//! A class: an exercise for each student of a roster, and the marks for what they hand in.

mod roster;

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::roster::{Student, roster};
use super::{Heading, Part, Quiz, Recipe, Script, Submission};
use crate::lesson::{Syllabus, registry};
use crate::study::{Options, Refusal, Study, Words};
use crate::syntax;

/// The version of the file that holds an [`Assignment`].
const FORMAT: u32 = 1;

/// What an instructor sets.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Plan {
    /// What the exercises are like.
    pub recipe: Recipe,
    /// The seed of the first student's. The others' follow it.
    pub seed: u32,
    /// The kinds of question that count, or none for all.
    pub parts: Vec<Part>,
    /// Whether the links hide checks and hints.
    pub hands_in: bool,
    /// The address of the page, which the links start with.
    pub site: String,
    /// The conventions.
    pub options: Options,
    /// What a block's local sets are called.
    pub words: Words,
}

/// A plan, with each student's exercise.
#[derive(Debug, Serialize, Deserialize)]
pub struct Assignment {
    format: u32,
    /// The plan.
    pub plan: Plan,
    /// Each student, and the program that is theirs.
    pub students: Vec<(Student, String)>,
}

/// What came of one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// Its name.
    pub file: String,
    /// Its student's place in the roster, if that can be told.
    pub student: Option<usize>,
    /// The [code](Heading::code) of its text, by which a second copy is known.
    pub code: String,
    /// Its marks, or why it has none.
    pub script: Result<Script, String>,
}

impl Assignment {
    /// Gives each student an exercise that no other has.
    pub fn new(plan: Plan, students: Vec<Student>) -> Result<Self, Refusal> {
        let mut seen = BTreeSet::new();
        let programs = (0..).map(|nth| plan.recipe.alike(plan.seed.wrapping_add(nth)));
        // The first line has the seed.
        let fresh = programs
            .filter(|text| seen.insert(text.split_once('\n').map(|(_, code)| code.to_string())));
        let students = students.into_iter().zip(fresh).collect();
        let this = Self { format: FORMAT, plan, students };
        let (_, program) =
            this.students.first().ok_or(Refusal::because("there are no students"))?;
        let (_, quizzes) = this.quizzes(program)?;
        let is_asked = |name: &&String| quizzes.iter().any(|quiz| quiz.topic.name == **name);
        match this.plan.recipe.topics.iter().find(|name| !is_asked(name)) {
            Some(name) => {
                Err(Refusal::because(format!("{name} has no question of a kind that counts")))
            }
            None if quizzes.is_empty() => Err(Refusal::because("no topic is picked")),
            None => Ok(this),
        }
    }

    /// Reads one that has been kept as JSON.
    pub fn read(json: &str) -> Result<Self, String> {
        let this: Self = serde_json::from_str(json.trim_start_matches('\u{FEFF}'))
            .map_err(|error| format!("it is not a class that tacflow has set: {error}"))?;
        if this.format > FORMAT {
            Err("it was made by a newer tacflow than this one".into())
        } else {
            Ok(this)
        }
    }

    /// One program under the plan's conventions, and the quizzes on it that have a question which counts.
    pub fn quizzes(&self, program: &str) -> Result<(Rc<Study>, Vec<Quiz>), Refusal> {
        let (study, mut quizzes) =
            (Study::of(&syntax::read(program, None).into(), &self.plan.options)?, Vec::new());
        for name in &self.plan.recipe.topics {
            let topic = registry::pick(registry::practised(), name).map_err(Refusal::because)?;
            let quiz = Quiz::of(
                &study,
                topic,
                &Syllabus { words: self.plan.words, ..Syllabus::default() },
            )?;
            quizzes.extend(
                Some(quiz).filter(|quiz| {
                    quiz.questions.iter().any(|it| it.part.is_among(&self.plan.parts))
                }),
            );
        }
        Ok((study, quizzes))
    }

    /// Marks one file, given its text or why that could not be had.
    pub fn mark(&self, file: String, text: Result<String, String>, is_strict: bool) -> Outcome {
        let code = text.as_deref().map(Heading::code).unwrap_or_default();
        let read = text
            .and_then(|text| Submission::read(&text))
            .map_err(|cause| format!("cannot be read: {cause}"));
        let student =
            read.as_ref().map_err(String::clone).and_then(|it| self.student_of(&it.heading));
        let script =
            read.and_then(|submission| self.script(student.clone()?, &submission, is_strict));
        Outcome { file, student: student.ok(), code, script }
    }

    fn student_of(&self, Heading { student, exercise, .. }: &Heading) -> Result<usize, String> {
        let is_theirs =
            |program: &str| exercise.as_ref().is_none_or(|code| *code == Heading::code(program));
        let found = match (student, exercise) {
            (Some(name), _) => {
                let name_is = |field: &str| field.to_lowercase() == name.to_lowercase();
                let by = |field: fn(&Student) -> &str| {
                    self.students.iter().position(|(it, _)| name_is(field(it)))
                };
                let namesakes =
                    || (0..).zip(&self.students).filter(|(_, (it, _))| name_is(&it.name));
                let mut fitting = namesakes().filter(|(_, (_, program))| is_theirs(program));
                match by(|it| &it.id).or_else(|| by(|it| &it.email)) {
                    Some(at) => at,
                    None => match (fitting.next().or(namesakes().next()), fitting.next()) {
                        (Some((at, _)), None) => at,
                        (Some(_), _) => {
                            return Err(format!(
                                "is from {name}, and several students have that name: it needs an id"
                            ));
                        }
                        (None, _) => {
                            return Err(format!("is from {name}, who is not in this class"));
                        }
                    },
                }
            }
            (None, Some(_)) => self
                .students
                .iter()
                .position(|(_, program)| is_theirs(program))
                .ok_or("is for an exercise that nobody in this class has")?,
            (None, None) => {
                return Err(
                    "does not say whose it is: it needs a first line such as student: ID".into()
                );
            }
        };
        let (student, program) = &self.students[found];
        if is_theirs(program) {
            Ok(found)
        } else {
            Err(format!("is from {}, but for another exercise than theirs", student.id))
        }
    }

    fn script(
        &self,
        student: usize,
        submission: &Submission,
        is_strict: bool,
    ) -> Result<Script, String> {
        let (study, quizzes) = self
            .quizzes(&self.students[student].1)
            .map_err(|refusal| format!("cannot be marked: {refusal}"))?;
        if quizzes.len() > 1 && !submission.has_sections() {
            return Err(format!(
                "cannot be read: it has no line such as [{}] to say which topic its answers are for",
                quizzes[0].topic.name
            ));
        }
        let mut all = Script {
            remarks: submission.heading.remarks(&Heading::of(&study, None)),
            ..Script::default()
        };
        all.remarks
            .extend(submission.strays.iter().map(|name| format!("no topic is called [{name}]")));
        for quiz in &quizzes {
            let Script { scores, remarks } = quiz
                .mark(submission, is_strict)
                .map_err(|cause| format!("cannot be read: {cause}"))?;
            all.scores.extend(scores.into_iter().filter(|it| it.part.is_among(&self.plan.parts)));
            all.remarks.extend(remarks);
        }
        Ok(all)
    }
}
