//! All that leaves the program: reports, programs, pictures, tables and worksheets. The page, the command and the package all make them here.
//!
//! Whatever the user wrote stays text in every format.

mod dot;
mod gradebook;
mod operations;
mod picture;
pub mod program;
pub mod report;
mod svg;
pub mod table;
mod tikz;
mod worksheet;

pub use gradebook::Gradebook;
pub use operations::dataflow_dot;
pub use worksheet::worksheet;

use serde::Deserialize;
use tsify::Tsify;

use self::picture::Picture;
use self::report::Sets;
use crate::lesson::{Cell, Item, Lesson, Moment, Window};
use crate::limits::{self, Exceeded};
use crate::practice::{self, Difficulty};
use crate::study::Refusal;
use crate::view::{Request, Session, Snapshot};

/// A way to write the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum PictureFormat {
    Svg,
    Dot,
    Tikz,
}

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
    Exercise(u32, Difficulty),
    /// The marks for answer files, as CSV or else as text. Each file is a name, and its text or
    /// why that could not be had.
    Marks(Vec<(String, Result<String, String>)>, bool),
}

/// Makes something for the page, as it stands at `request`.
pub fn perform(session: &mut Session, request: &Request, task: &Task) -> Result<String, Refusal> {
    if let Task::Exercise(seed, difficulty) = *task {
        return Ok(practice::exercise(seed, difficulty));
    }
    let study = session
        .current()
        .ok_or_else(|| Refusal::because("there is no program, or it has errors"))?;
    let (study, _) = request.syllabus.version_of(&study)?;
    match task {
        Task::Graph(format) => graph(
            &session
                .snapshot(request)
                .ok_or_else(|| Refusal::because("this lesson has no graph to show"))?,
            *format,
        ),
        Task::Table(format)
            if let Some(topic) = request.syllabus.topic().filter(|topic| topic.is_analysis()) =>
        {
            Ok(format.write(&Sets::of(&study, topic, &request.syllabus)?.table(true)?))
        }
        Task::Result => {
            let snapshot = session.snapshot(request);
            let made = snapshot.and_then(|snapshot| {
                Some(program::with(snapshot.listed, snapshot.whole.0.result()?))
            });
            made.ok_or_else(|| Refusal::because("this lesson makes no program"))
        }
        Task::Table(format) => {
            let snapshot = session
                .snapshot(request)
                .ok_or_else(|| Refusal::because("this lesson has no table"))?;
            Ok(format.write(&lesson_table(snapshot.whole.0)?))
        }
        Task::Worksheet(with_key) => {
            worksheet(&study, &request.syllabus, request.drawing.entry_and_exit, *with_key)
        }
        Task::Marks(files, as_csv) => {
            let book = Gradebook::of(&study, request.syllabus.words, files.iter().cloned())?;
            Ok(if *as_csv { book.csv() } else { book.text() })
        }
        Task::Exercise(..) => unreachable!("it needs no program, and was made above"),
    }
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

/// The graph as a lesson shows it at one moment.
pub fn graph(snapshot: &Snapshot, format: PictureFormat) -> Result<String, Refusal> {
    Ok(match format {
        PictureFormat::Svg => svg::write(&Picture::of(snapshot)?),
        PictureFormat::Tikz => tikz::write(&Picture::of(snapshot)?).ok_or_else(|| {
            Refusal::because("this graph is too large for TeX, whose limit is about 5 metres")
        })?,
        PictureFormat::Dot => dot::write(snapshot),
    })
}

/// The graph of a function that has no statements.
pub fn empty_graph(format: PictureFormat) -> String {
    let blank = Picture { bounds: Default::default(), shapes: Vec::new() };
    match format {
        PictureFormat::Svg => svg::write(&blank),
        PictureFormat::Tikz => tikz::write(&blank).unwrap_or_default(),
        PictureFormat::Dot => "digraph {}\n".into(),
    }
}
