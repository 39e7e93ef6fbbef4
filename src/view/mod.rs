//! Exactly what the page draws.
//!
//! The page keeps a [`Session`], tells it each new text, and asks for a [`Screen`] with a
//! [`Request`] that says where the player is and what is scrolled into view. The reply holds only
//! what is in view, so its size does not depend on the size of the program.

mod captions;
mod catalogue;
mod code;
mod diagram;
mod editor;
mod figure;
mod follow;
mod graph;
pub mod layout;
mod lights;
mod metrics;
mod painter;
mod placements;
mod practice;
mod session;
mod sizes;
mod snapshot;
mod staged;
mod status;

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::layout::Rect;
use self::lights::Lights;
use crate::dataflow::Direction;
use crate::lesson::{
    Card, Grain, Narration, Notation, OrderCost, Player, Position, Prompt, Segment, Selection,
    Strip, Syllabus, Table, TableKind, Tone,
};
use crate::limits::Edition;
use crate::practice::Paper;

pub use self::catalogue::Catalogue;
pub(crate) use self::code::labels;
pub use self::diagram::Drawing;
pub use self::editor::EditorView;
pub use self::figure::FigureView;
pub(crate) use self::graph::BlockView;
pub use self::graph::{Band, GraphView};
pub(crate) use self::metrics::Metrics;
pub use self::practice::{Attempt, PracticeView, attempt_id, hand_in};
pub use self::session::Session;
pub use self::snapshot::Snapshot;
pub use self::status::Status;
/// What the page wants to show.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    /// Which lesson.
    pub syllabus: Syllabus,
    /// How far one step goes.
    pub grain: Grain,
    /// Where the player is. With none, it is at the answer.
    pub position: Option<Position>,
    /// What the user has picked to ask about.
    pub selection: Option<Selection>,
    /// How to draw the graph.
    pub drawing: Drawing,
    /// Whether to say beside each line what it reads and writes.
    pub effects: bool,
    /// Whether a class is watching, which must not see what is still to come.
    pub presenting: bool,
    /// Whether to ask about the next step, and not tell of this one.
    pub asking: bool,
    /// Whether to say what each visiting order costs.
    pub comparing: bool,
    /// In practice, what has been done about each question, by its name.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub attempts: Vec<(String, Attempt)>,
    /// In practice, what has been set.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub paper: Paper,
    /// The part of the graph that is in view.
    pub viewport: Rect,
    /// The blocks to list, if the graph is being read as a list.
    pub listed: Option<Range<usize>>,
    /// Which table, of a lesson that has several.
    pub table: TableKind,
    /// The rows of the table that are in view.
    pub rows: Range<usize>,
    /// How many characters there is room for across the table.
    pub table_width: usize,
    /// The lines of the text that are in view, counted from 1.
    pub lines: Range<usize>,
}

/// What the page gets for a [`Request`].
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Response {
    /// What to show.
    Screen(Box<Screen>),
    /// The text or the request takes a larger build.
    Needs(Edition),
    /// Graphviz must first be asked this, and its answer given to [`Session::place`].
    Ask(String),
}

/// What the page shows.
#[derive(Debug, Serialize, Tsify)]
pub struct Screen {
    /// Colours and margins for the editor.
    pub editor: EditorView,
    /// The lesson on the last text that had no errors, unless that was empty.
    pub lesson: Option<LessonView>,
    /// Why the topic cannot be shown for that text.
    pub unavailable: Option<String>,
}

/// One step of a lesson.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LessonView {
    /// The controls.
    pub player: Player,
    /// The timeline, from left to right.
    pub timeline: Vec<Segment>,
    /// What the step says.
    pub narration: Narration,

    /// The graph.
    pub graph: GraphView,
    /// The table.
    pub table: Table,
    /// The answer to the selection.
    pub card: Option<Card>,
    /// What each visiting order costs, if that was asked for.
    pub orders: Vec<OrderCost>,
    /// The way that facts travel, in an analysis.
    pub flows: Option<Direction>,
    /// The questions, in practice.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub practice: Option<PracticeView>,
    /// A second graph.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub figure: Option<FigureView>,
    /// Whether the lesson makes a new program, which can be copied or put in the editor.
    pub has_result: bool,
    /// Whether a line of the graph can be picked, to ask about it.
    pub picks_lines: bool,
    /// The passes, if it is a pipeline.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub strip: Option<Strip>,
    /// If the graph is of a version that the pipeline makes, the last pass that went into that.
    pub version: Option<&'static str>,
    /// For structured code, whether the graph is of its three-address code.
    pub is_lowered: Option<bool>,
    /// If the lesson stopped short, what the button to go on says and where it leads.
    pub next_page: Option<(String, usize)>,
    /// The ways in which the sets can be written.
    pub notations: Vec<Notation>,
    /// What the sets can be cut down to.
    #[tsify(type = "string[]")]
    pub followable: Vec<Rc<str>>,
    /// What the legend calls the tones that have a meaning of their own at this step.
    pub meanings: Vec<(Tone, &'static str)>,
    /// Why the lesson has little to show for this function, or else nothing.
    pub idle: String,
    /// What the lesson needs the user to say.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub prompt: Option<Prompt>,
}
