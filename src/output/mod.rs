//! All that leaves the program: reports, programs, pictures, tables and worksheets. The page, the command and the package all make them here.
//!
//! Whatever the user wrote stays text in every format.

pub mod class;
mod dot;
mod gradebook;
mod operations;
mod picture;
pub mod program;
pub mod report;
mod svg;
pub mod table;
mod tasks;
mod tikz;
mod worksheet;

pub use gradebook::{Gradebook, key};
pub use operations::dataflow_dot;
pub use tasks::{Files, Task, perform};
pub use worksheet::worksheet;

use serde::Deserialize;
use tsify::Tsify;

use self::picture::Picture;
use crate::study::Refusal;
use crate::view::Snapshot;

/// A way to write the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum PictureFormat {
    Svg,
    Dot,
    Tikz,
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
