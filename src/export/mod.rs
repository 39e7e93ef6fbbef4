//! Files to hand out. The page and the command both make them here.
//!
//! Whatever the user wrote stays text in every format.

mod dot;
mod gradebook;
mod picture;
mod svg;
pub mod table;
mod tikz;
mod worksheet;

pub use gradebook::Gradebook;
pub use worksheet::worksheet;

use std::rc::Rc;

use serde::Deserialize;
use tsify::Tsify;

use self::picture::Picture;
use crate::ir::Span;
use crate::lesson::Syllabus;
use crate::marking::{self, Difficulty};
use crate::report::Sets;
use crate::screen::{Request, Session, Snapshot};
use crate::solved::Solved;
use crate::study::{Refusal, Study};
use crate::syntax::Diagnostic;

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
    /// The pass table of the current analysis.
    Table(table::TableFormat),
    /// A worksheet, with its key or without.
    Worksheet(bool),
    /// A program to practise on.
    Exercise(u32, Difficulty),
    /// The marks for answer files, as CSV or else as text. Each file is a name, and its text or
    /// why that could not be had.
    Marks(Vec<(String, Result<String, String>)>, bool),
}

fn refusal(message: &str) -> Refusal {
    Refusal::Program(vec![Diagnostic::error(Span::default(), message)])
}

/// Makes something for the page, as it stands at `request`.
pub fn perform(session: &mut Session, request: &Request, task: &Task) -> Result<String, Refusal> {
    if let Task::Exercise(seed, difficulty) = *task {
        return Ok(marking::exercise(seed, difficulty));
    }
    let study =
        session.current().ok_or_else(|| refusal("there is no program, or it has errors"))?;
    match task {
        Task::Graph(format) => graph(
            &session
                .snapshot(request)
                .ok_or_else(|| refusal("this lesson has no graph to show"))?,
            *format,
        ),
        Task::Table(format) => Ok(format.write(&sets_table(&study, &request.syllabus, true)?)),
        Task::Worksheet(with_key) => {
            worksheet(&study, &request.syllabus, request.drawing.entry_and_exit, *with_key)
        }
        Task::Marks(files, as_csv) => {
            let book = Gradebook::of(&study, files.iter().cloned())?;
            Ok(if *as_csv { book.csv() } else { book.text() })
        }
        Task::Exercise(..) => unreachable!("it needs no program, and was made above"),
    }
}

/// The table of the topic's analysis, or else of liveness.
fn sets_table(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    every_pass: bool,
) -> Result<Vec<Vec<String>>, Refusal> {
    if let Some(analysis) = syllabus.topic.analysis() {
        return Ok(Sets::of(&Solved::of(study, analysis)?).table(every_pass)?);
    }
    let mut sets = Sets::live(study);
    sets.words = syllabus.words.names();
    Ok(sets.table(every_pass)?)
}

/// The graph as a lesson shows it at one moment.
pub fn graph(snapshot: &Snapshot, format: PictureFormat) -> Result<String, Refusal> {
    Ok(match format {
        PictureFormat::Svg => svg::write(&Picture::of(snapshot)?),
        PictureFormat::Tikz => tikz::write(&Picture::of(snapshot)?).ok_or_else(|| {
            refusal("this graph is too large for TeX, whose limit is about 5 metres")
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
