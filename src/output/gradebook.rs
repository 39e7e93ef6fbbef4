//! The marks for a pile of answer files on one program.

use std::fmt::Write;
use std::rc::Rc;

use serde_json::{Value, json};

use super::{svg, table};
use crate::lesson::{Syllabus, registry};
use crate::practice::{Heading, Quiz, Score, Script, Submission};
use crate::study::{Refusal, Study};

/// Each file's marks, or why it could not be read. One that cannot does not stop the rest.
#[derive(Debug)]
pub struct Gradebook {
    pub(super) files: Vec<(String, Result<Script, String>)>,
    /// The points that a file could have.
    pub(super) out_of: usize,
}

/// The quiz of the topic of a `syllabus`, unless it has no questions.
pub fn quiz(study: &Rc<Study>, syllabus: &Syllabus) -> Result<Quiz, Refusal> {
    let quiz = Quiz::of(study, syllabus.topic().unwrap_or(&registry::LIVENESS), syllabus)?;
    if quiz.questions.is_empty() {
        let nothing = format!("{} has nothing to ask about this function", quiz.topic.title);
        return Err(Refusal::because(quiz.unasked.unwrap_or(nothing)));
    }
    Ok(quiz)
}

/// A right answer file for that.
pub fn key(study: &Rc<Study>, syllabus: &Syllabus) -> Result<String, Refusal> {
    let quiz = quiz(study, syllabus)?;
    Ok(Submission::write(&Heading::of(study, None), [(&quiz, &quiz.answers())]))
}

impl Gradebook {
    /// Marks files, each given by its name and by its text or the reason that there is none.
    pub fn of(
        study: &Rc<Study>,
        syllabus: &Syllabus,
        is_strict: bool,
        files: impl Iterator<Item = (String, Result<String, String>)>,
    ) -> Result<Self, Refusal> {
        let (quiz, expected) = (quiz(study, syllabus)?, Heading::of(study, None));
        let mark = |text: String| {
            let submission = Submission::read(&text)?;
            let mut script = quiz.mark(&submission, is_strict)?;
            script.remarks.splice(..0, submission.heading.remarks(&expected));
            Ok(script)
        };
        let files = files
            .map(|(name, text)| {
                (name, text.and_then(mark).map_err(|cause| format!("cannot be read: {cause}")))
            })
            .collect();
        Ok(Self { files, out_of: quiz.questions.iter().map(|it| it.worth).sum() })
    }

    /// Whether every answer of every file is right.
    pub fn is_all_right(&self) -> bool {
        self.files.iter().all(|(_, script)| script.as_ref().is_ok_and(Script::is_all_right))
    }

    /// Each file's score, with what is wrong in it below.
    pub fn text(&self) -> String {
        self.files.iter().map(|(name, script)| feedback(name, script)).collect()
    }

    /// A row for each file. One that cannot be read has no score.
    pub fn csv(&self) -> String {
        let row = |(name, script): &(String, Result<Script, String>)| match script {
            Ok(script) => vec![
                name.clone(),
                script.total()[0].to_string(),
                self.out_of.to_string(),
                script.findings().join(" "),
            ],
            Err(cause) => vec![name.clone(), String::new(), self.out_of.to_string(), cause.clone()],
        };
        let headings = ["file", "score", "out of", "remarks"].map(String::from).into();
        let rows: Vec<_> = [headings].into_iter().chain(self.files.iter().map(row)).collect();
        format!("{}{}", table::BYTE_ORDER_MARK, table::csv(&rows))
    }

    /// The XML that `JUnit` writes: a suite for each file, and a case for each question.
    pub fn junit(&self) -> String {
        let quoted =
            |text: &str| svg::escape(&text.replace(char::is_control, " ")).replace('"', "&quot;");
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
        for (name, script) in &self.files {
            let cases: Vec<_> = match script {
                Ok(script) => script
                    .scores
                    .iter()
                    .map(|it| {
                        (
                            &*it.topic,
                            &*it.question,
                            it.finding.as_ref().map(|text| ("failure", text)),
                        )
                    })
                    .collect(),
                Err(cause) => vec![("tacflow", "reading", Some(("error", cause)))],
            };
            let [failures, errors] = ["failure", "error"].map(|kind| {
                cases.iter().filter(|(.., it)| it.is_some_and(|(own, _)| own == kind)).count()
            });
            _ = writeln!(
                xml,
                "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\">",
                quoted(name),
                cases.len()
            );
            for (topic, question, fault) in cases {
                let inside = fault
                    .map(|(kind, text)| format!("<{kind} message=\"{}\"/>", quoted(text)))
                    .unwrap_or_default();
                _ = writeln!(
                    xml,
                    "    <testcase classname=\"{topic}\" name=\"{}\">{inside}</testcase>",
                    quoted(question)
                );
            }
            xml += "  </testsuite>\n";
        }
        xml + "</testsuites>\n"
    }

    /// The `results.json` of a Gradescope autograder, with a test for each question of each file.
    pub fn gradescope(&self) -> String {
        let tests = |(file, script): &(String, Result<Script, String>)| {
            let lead = if self.files.len() > 1 { format!("{file}: ") } else { String::new() };
            let test = |name: String, [score, most]: [usize; 2], finding: Option<&String>| {
                let status = if finding.is_some() { "failed" } else { "passed" };
                json!({ "name": name, "score": score, "max_score": most, "status": status, "output": finding.map_or("", |it| it), "output_format": "text" })
            };
            let of_score = |it: &Score| {
                test(
                    format!("{lead}{}: {}", it.topic, it.question),
                    [it.points, it.worth],
                    it.finding.as_ref(),
                )
            };
            script.as_ref().map_or_else(
                |cause| vec![test(file.clone(), [0, self.out_of], Some(cause))],
                |it| it.scores.iter().map(of_score).collect(),
            )
        };
        let scripts = || self.files.iter().filter_map(|(_, script)| script.as_ref().ok());
        let remarks: Vec<_> = scripts().flat_map(|it| it.remarks.clone()).collect();
        let tests: Vec<Value> = self.files.iter().flat_map(tests).collect();
        format!(
            "{:#}\n",
            json!({ "score": scripts().map(|it| it.total()[0]).sum::<usize>(), "output": remarks.join("\n"), "output_format": "text", "tests": tests })
        )
    }
}

/// A score, with what is wrong below it; or why there is none.
pub(super) fn feedback(name: &str, script: &Result<Script, String>) -> String {
    match script {
        Ok(script) => {
            let [points, worth] = script.total();
            format!(
                "{name}: {points}/{worth}\n{}",
                script.findings().iter().map(|line| format!("  {line}\n")).collect::<String>()
            )
        }
        Err(cause) => format!("{name}: {cause}\n"),
    }
}
