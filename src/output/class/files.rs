//! An exercise, a link, a sheet and a key for each student.

use std::io::Write;
use std::ops::Range;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::file_names;
use crate::output::{svg, table, worksheet};
use crate::practice::class::{Assignment, Plan, Student};
use crate::practice::{Form, Heading, Paper, Quiz, Submission};
use crate::study::{Refusal, Study};

/// The file that holds an [`Assignment`], which marking needs.
pub const CLASS_FILE: &str = "class.json";

/// The path and the text of the file of the class, and of the table of everybody's links.
pub fn shared_files(assignment: &Assignment) -> [(String, String); 2] {
    let row = |((student, program), folder): (&(Student, String), String)| {
        let Student { id, name, email } = student.clone();
        vec![id, name, email, folder, link(&assignment.plan, student, program)]
    };
    let headings = ["id", "name", "email", "folder", "link"].map(String::from).to_vec();
    let rows = assignment.students.iter().zip(file_names(assignment)).map(row);
    let links = table::csv(&Vec::from_iter([headings].into_iter().chain(rows)));
    [
        (CLASS_FILE.into(), format!("{:#}\n", json!(assignment))),
        ("links.csv".into(), format!("{}{links}", table::BYTE_ORDER_MARK)),
    ]
}

/// The path and the text of each file of the students at some `places` in the roster. What is for a
/// student is under `students/`, and the keys are apart from that.
pub fn student_files(
    assignment: &Assignment,
    places: Range<usize>,
) -> Result<Vec<(String, String)>, Refusal> {
    let (mut files, all) = (Vec::new(), assignment.students.iter().zip(file_names(assignment)));
    for ((student, program), folder) in all.take(places.end).skip(places.start) {
        let (study, mut quizzes) = assignment.quizzes(program)?;
        quizzes
            .iter_mut()
            .for_each(|quiz| quiz.questions.retain(|it| it.part.is_among(&assignment.plan.parts)));
        let (heading, link) =
            (Heading::of(&study, Some(&student.id)), link(&assignment.plan, student, program));
        let answers: Vec<_> = quizzes.iter().map(Quiz::answers).collect();
        let extension = if study.program.level.is_some() { "txt" } else { "tac" };
        files.extend([
            (format!("students/{folder}/exercise.{extension}"), program.clone()),
            (format!("students/{folder}/link.txt"), format!("{link}\n")),
            (format!("students/{folder}/sheet.html"), sheet(student, &study, &quizzes)?),
            (
                format!("keys/{folder}.txt"),
                Submission::write(&heading, quizzes.iter().zip(&answers)),
            ),
        ]);
    }
    Ok(files)
}

/// A share link, in the format that the page writes.
fn link(plan: &Plan, student: &Student, program: &str) -> String {
    let paper = Paper {
        topics: plan.recipe.topics.clone(),
        parts: plan.parts.clone(),
        student: Some(student.id.clone()),
        hands_in: plan.hands_in,
    };
    let mut work = json!({ "text": program, "settings": {
        "options": plan.options,
        "syllabus": { "topic": paper.topics.first(), "stage": "questions", "words": plan.words },
        "paper": paper,
    } });
    drop_nulls(&mut work);
    let mut zipper = GzEncoder::new(Vec::new(), Compression::default());
    let zipped = zipper
        .write_all(work.to_string().as_bytes())
        .and_then(|()| zipper.finish())
        .expect("a vector takes any bytes");
    format!("{}#v1.{}", plan.site.split('#').next().unwrap_or(""), URL_SAFE_NO_PAD.encode(zipped))
}

/// The page leaves out a field that has no value.
fn drop_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}

fn sheet(student: &Student, study: &Rc<Study>, quizzes: &[Quiz]) -> Result<String, Refusal> {
    let who = if student.name.is_empty() || student.name == student.id {
        student.id.clone()
    } else {
        format!("{} ({})", student.name, student.id)
    };
    let mut body = format!(
        "<p>{}</p>\n<pre>{}</pre>\n",
        svg::escape(&who),
        svg::escape(&worksheet::listing(study))
    );
    // Any graph would give the leaders away.
    let (mut drawn, hides_graphs) = (None, quizzes.iter().any(|quiz| quiz.hides_graph));
    for quiz in quizzes {
        body += &format!(
            "<h2{}>{}</h2>\n<p>{}</p>\n",
            if hides_graphs { " class=\"apart\"" } else { "" },
            quiz.topic.title,
            svg::escape(&quiz.task.to_string())
        );
        body.extend(quiz.exhibit.iter().map(|text| format!("<pre>{}</pre>\n", svg::escape(text))));
        let graph =
            (!quiz.hides_graph).then(|| worksheet::graph(&quiz.study, false)).transpose()?;
        body.extend(
            graph
                .filter(|graph| drawn.replace(graph.clone()).as_ref() != Some(graph))
                .map(|graph| format!("<div class=\"flow\">\n{graph}</div>\n")),
        );
        let (programs, others): (Vec<_>, Vec<_>) =
            quiz.questions.iter().partition(|it| it.form == Form::Code);
        body += "<dl>\n";
        body.extend(
            others
                .iter()
                .map(|it| format!("<div><dt>{}</dt><dd></dd></div>\n", svg::escape(&it.name))),
        );
        body.extend(
            programs
                .iter()
                .map(|it| format!("<div class=\"tall\"><dt>{}</dt><dd></dd></div>\n", it.name)),
        );
        body += "</dl>\n";
    }
    Ok(worksheet::page("Exercise", &body))
}
