//! A second graph beside the control-flow graph, such as the dominator tree. Graphviz places it.

use serde::Serialize;
use tsify::Tsify;

use super::{Selection, Tone};

/// Nodes and edges, without positions.
#[derive(Debug)]
pub struct Figure {
    /// What it shows.
    pub title: String,
    /// How to place it.
    pub style: FigureStyle,
    /// How much it matters at this step.
    pub prominence: Prominence,
    /// Its nodes.
    pub nodes: Vec<FigureNode>,
    /// Its edges.
    pub edges: Vec<FigureEdge>,
}

/// How a figure is placed and drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureStyle {
    /// In layers from top to bottom, with arrows.
    Layered,
    /// In layers, with plain lines, as an order is drawn.
    Order,
    /// Spread out, with plain lines.
    Web,
}

/// How much a figure matters at a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Prominence {
    /// It is for reference, and the table has the answer.
    Background,
    /// It is the answer, to be read beside the control-flow graph.
    Answer,
    /// The step is about it alone.
    Subject,
}

/// A node of a figure.
#[derive(Debug, Default)]
pub struct FigureNode {
    /// What it says.
    pub text: String,
    /// The most characters that it says at any step, if that is more.
    pub room: usize,
    /// A remark that comes and goes, such as a register. There is room for five characters.
    pub remark: Option<String>,
    /// What lights up with it.
    pub link: String,
    /// What a click on it selects.
    pub selects: Option<Selection>,
    /// How it stands out.
    pub tone: Option<Tone>,
    /// Which of the page's colours it has.
    pub colour: Option<usize>,
    /// Whether it is drawn faintly, as not yet or no longer there.
    pub faint: bool,
    /// Whether it is rounded, as a value is and an operation is not.
    pub round: bool,
}

/// An edge of a figure, between nodes given by their positions in the list.
#[derive(Debug, Default)]
pub struct FigureEdge {
    /// Where it starts.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// How it stands out.
    pub tone: Option<Tone>,
    /// Whether it is dashed.
    pub dashed: bool,
    /// Whether it is left out for now.
    pub hidden: bool,
}

impl Figure {
    /// A figure with more nodes or edges than this is neither quick to place nor of use to anyone.
    pub const MOST_NODES: usize = 300;
    /// See [`Self::MOST_NODES`].
    pub const MOST_EDGES: usize = 600;
}
