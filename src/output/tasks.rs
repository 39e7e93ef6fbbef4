//! What the page can ask to have made.

use std::ops::Range;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::json;
use tsify::Tsify;

use super::class::{self, ClassReport};
use super::report::Sets;
use super::{Gradebook, PictureFormat, gradebook, graph, program, table, worksheet};
use crate::lesson::{Cell, Item, Lesson, Moment, Window};
use crate::limits::{self, Exceeded};
use crate::practice::class::{Assignment, Plan, roster};
use crate::practice::{Recipe, Submission};
use crate::study::{Refusal, Study};
use crate::view::{self, Request, Session};

/// Something that the page wants made.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Task {
    /// The graph at the current step.
    Graph(PictureFormat),
    /// The current topic's table: every pass of an analysis, or else the table at the answer.
    Table(table::TableFormat),
    /// The program as the current lesson leaves it.
    Result,
    /// A worksheet, with its key or without.
    Worksheet(bool),
    /// A program to practise on.
    Exercise(u32, Recipe),
    /// An answer file with the attempts so far, and whose they are.
    HandIn(Option<String>),
    /// The answers in a text, as JSON: the id of each question, and what to type for it.
    Answers(String),
    /// The marks for answer files, as CSV or else as text.
    Marks(Files, bool),
    /// For a plan and a roster, JSON with the number of students, and the path and the text of each
    /// file that is about them all. The first is the file of the class.
    Assign(Box<Plan>, String),
    /// For the file of a class, JSON with the path and the text of each file of some students.
    StudentFiles(String, Range<usize>),
    /// For the same file, JSON with what comes of each of some answer files.
    MarkClass(String, Files),
    /// For the same file and all those outcomes, a [`ClassReport`] as JSON.
    ReportClass(String, String),
}

/// Each file's name, and its text or why that could not be had.
#[tsify::declare]
pub type Files = Vec<(String, Result<String, String>)>;

/// Makes something for the page, as it stands at `request`.
pub fn perform(session: &mut Session, request: &Request, task: &Task) -> Result<String, Refusal> {
    let (syllabus, current) = (&request.syllabus, session.current());
    let study = || -> Result<Rc<Study>, Refusal> {
        let current = current.ok_or(Refusal::because("there is no program, or it has errors"))?;
        Ok(syllabus.version_of(&current)?.0)
    };
    let lacks = |what| Refusal::because(format!("this lesson has no {what}"));
    Ok(match task {
        Task::Graph(format) => {
            study()?;
            graph(&session.snapshot(request).ok_or(lacks("graph to show"))?, *format)?
        }
        Task::Table(format) if let Some(topic) = syllabus.topic().filter(|it| it.is_analysis()) => {
            format.write(&Sets::of(&study()?, topic, syllabus)?.table(true)?)
        }
        Task::Table(format) => {
            study()?;
            format.write(&lesson_table(session.snapshot(request).ok_or(lacks("table"))?.whole.0)?)
        }
        Task::Result => {
            study()?;
            let snapshot = session.snapshot(request);
            let made = snapshot.and_then(|it| Some(program::with(it.listed, it.whole.0.result()?)));
            made.ok_or(Refusal::because("this lesson makes no program"))?
        }
        Task::Worksheet(with_key) => {
            worksheet(&study()?, syllabus, request.drawing.entry_and_exit, *with_key)?
        }
        Task::Exercise(seed, recipe) => recipe.program(*seed),
        Task::HandIn(student) => view::hand_in(&study()?, request, student.as_deref())?,
        Task::Answers(text) => {
            let quiz = gradebook::quiz(&study()?, syllabus)?;
            let typed = Submission::read(text).and_then(|file| quiz.read(&file));
            let typed = typed.map_err(Refusal::because)?.into_iter();
            json!(Vec::from_iter(typed.map(|(name, text)| (view::attempt_id(&quiz, &name), text))))
                .to_string()
        }
        Task::Marks(files, as_csv) => {
            let book = Gradebook::of(&study()?, syllabus, false, files.iter().cloned())?;
            if *as_csv { book.csv() } else { book.text() }
        }
        Task::Assign(plan, text) => {
            let students = roster(text)
                .map_err(|cause| Refusal::because(format!("the roster cannot be read: {cause}")))?;
            let assignment = Assignment::new((**plan).clone(), students)?;
            json!((assignment.students.len(), class::shared_files(&assignment))).to_string()
        }
        Task::StudentFiles(class, students) => {
            json!(class::student_files(&assignment(class)?, students.clone())?).to_string()
        }
        Task::MarkClass(class, files) => {
            let (assignment, files) = (assignment(class)?, files.iter().cloned());
            json!(Vec::from_iter(files.map(|(name, text)| assignment.mark(name, text, false))))
                .to_string()
        }
        Task::ReportClass(class, outcomes) => {
            let outcomes =
                serde_json::from_str(outcomes).map_err(|it| Refusal::because(it.to_string()))?;
            json!(ClassReport::of(&assignment(class)?, outcomes)).to_string()
        }
    })
}

fn assignment(json: &str) -> Result<Assignment, Refusal> {
    Assignment::read(json)
        .map_err(|cause| Refusal::because(format!("{} cannot be read: {cause}", class::CLASS_FILE)))
}

/// A lesson's table at its answer, as text.
fn lesson_table(lesson: &dyn Lesson) -> Result<Vec<Vec<String>>, Refusal> {
    let window = Window { rows: 0..limits::EXPORTED_ROWS, ..Window::default() };
    let table = lesson.table(&Moment::Answer, &window);
    if table.row_count > limits::EXPORTED_ROWS {
        return Err(Exceeded::Rows.into());
    }
    let text = |cell: &Cell| match (&cell.value, &cell.bar) {
        (Some(Item::Set(set)), _) => {
            let more = (set.more > 0).then(|| format!("… {} more", set.more));
            let members: Vec<_> =
                set.members.iter().map(|member| member.text.to_string()).chain(more).collect();
            format!("{{{}}}", members.join(" "))
        }
        (Some(Item::Text(text)), Some(bar)) if text.is_empty() && bar.above => "|".into(),
        (Some(Item::Text(text)), _) => text.clone(),
        (None, _) => String::new(),
    };
    let headings =
        [table.corner].into_iter().chain(table.columns.into_iter().map(|column| column.title));
    let rows = table
        .rows
        .iter()
        .map(|row| [row.name.clone()].into_iter().chain(row.cells.iter().map(text)).collect());
    Ok([headings.collect()].into_iter().chain(rows).collect())
}
