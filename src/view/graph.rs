//! The part of the graph that is in view, at one step.

use serde::Serialize;
use tsify::Tsify;

use super::Metrics;
use super::code::Piece;
use crate::lesson::{SetView, Tone};
use crate::view::layout::{Point, Rect, Route};

/// What to draw of the graph.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GraphView {
    /// The sizes to draw with.
    pub metrics: Metrics,
    /// What the whole graph fits in.
    pub bounds: Rect,
    /// The first box, which the view starts at.
    pub start: Rect,
    /// The height of the tallest block.
    pub tallest: f64,
    /// The part that this describes.
    pub covers: Rect,
    /// What to scroll into view.
    pub focus: Option<Rect>,
    /// Where the block that the step is about comes in the list of blocks.
    pub current: Option<usize>,
    /// How many blocks there are so far.
    pub block_count: usize,
    /// The blocks in view.
    pub blocks: Vec<BlockView>,
    /// ENTRY and EXIT, where they are drawn and in view.
    pub terminals: Vec<(String, Rect)>,
    /// The regions in view, outermost first.
    pub regions: Vec<Rect>,
    /// Where every block is, unless there are very many.
    pub map: Vec<Landmark>,
    /// Whether the branches are side by side.
    pub side_by_side: bool,
    /// The arrows in view.
    pub arrows: Vec<ArrowView>,
}

/// A block on the map of the whole graph.
#[derive(Debug, Serialize, Tsify)]
pub struct Landmark {
    pub name: String,
    pub rect: Rect,
    pub tone: Option<Tone>,
}

/// A block.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BlockView {
    pub id: usize,
    pub name: String,
    pub link: String,
    pub rect: Rect,
    pub tone: Option<Tone>,
    pub unreachable: bool,
    pub shaded: bool,
    pub tag: Option<String>,
    pub heat: Option<f64>,
    pub top: Band,
    pub bottom: Band,
    /// How many statements there are above and below those in view.
    pub hidden_lines: [usize; 2],
    pub lines: Vec<CodeLine>,
    pub notes: Vec<String>,
    /// Its edges in words, when the graph is read as a list.
    pub ways: Vec<Way>,
}

/// The part of a block above or below its statements.
#[derive(Debug, Serialize, Tsify)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Band {
    pub height: f64,
    pub name: String,
    pub set: Option<SetView>,
}

/// A statement in a block.
#[derive(Debug, Serialize, Tsify)]
pub struct CodeLine {
    pub link: String,
    pub tone: Option<Tone>,
    pub pieces: Vec<Piece>,
    pub struck: bool,
}

/// An edge in words.
#[derive(Debug, Serialize, Tsify)]
pub struct Way {
    pub text: String,
    pub links: String,
    pub to: usize,
}

/// An arrow.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ArrowView {
    /// What it is, if it is an edge between blocks.
    pub link: Option<String>,
    /// What lights up with it.
    pub links: String,
    pub points: Vec<Point>,
    pub curved: bool,
    pub dashed: bool,
    pub faint: bool,
    pub tone: Option<Tone>,
    pub label: String,
    pub label_rect: Rect,
}

impl ArrowView {
    /// A plain arrow, without a label.
    pub(super) fn along(route: &Route) -> Self {
        let Route { points, is_curved: curved, label: label_rect } = route.clone();
        Self {
            link: None,
            links: String::new(),
            points,
            curved,
            dashed: false,
            faint: false,
            tone: None,
            label: String::new(),
            label_rect,
        }
    }
}
