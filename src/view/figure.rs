//! A lesson's second graph, placed.

use serde::Serialize;
use tsify::Tsify;

use super::graph::ArrowView;
use super::placements::{Placements, Unplaced};
use crate::lesson::{Figure, FigureNode, FigureStyle, Prominence, Selection, Tone, columns};
use crate::view::layout::graphviz::Engine;
use crate::view::layout::{Arrow, Rect, Size};

/// The width of a character in a node.
const ADVANCE: f64 = 7.2;

/// A figure to draw.
#[derive(Debug, Serialize, Tsify)]
pub struct FigureView {
    title: String,
    prominence: Prominence,
    bounds: Rect,
    /// Whether its edges have arrowheads.
    directed: bool,
    nodes: Vec<NodeView>,
    arrows: Vec<ArrowView>,
}

#[derive(Debug, Serialize, Tsify)]
struct NodeView {
    rect: Rect,
    text: String,
    remark: Option<String>,
    link: String,
    selects: Option<Selection>,
    tone: Option<Tone>,
    colour: Option<usize>,
    faint: bool,
    round: bool,
}

impl FigureView {
    pub(super) fn of(
        Figure { title, style, prominence, nodes, edges }: Figure,
        placements: &Placements,
    ) -> Result<Option<Self>, Unplaced> {
        let (engine, least_characters, height) = match style {
            FigureStyle::Layered => (Engine::Tree, 2, 26.0),
            FigureStyle::Order => (Engine::Tree, 5, 38.0),
            FigureStyle::Web => (Engine::Springs, 5, 38.0),
        };
        let size = |node: &FigureNode| Size {
            width: (columns(&node.text).max(node.room).max(least_characters) as f64 * ADVANCE
                + 18.0)
                .ceil(),
            height,
        };
        let arrows: Vec<_> = edges
            .iter()
            .map(|edge| Arrow { from: edge.from, to: edge.to, straight: false, label_width: 0.0 })
            .collect();
        let Some(layout) =
            placements.layout(engine, &nodes.iter().map(size).collect::<Vec<_>>(), &arrows, &[])?
        else {
            return Ok(None);
        };

        let shown = edges.iter().zip(&layout.routes).filter(|(edge, _)| !edge.hidden);
        let arrows = shown
            .map(|(edge, route)| ArrowView {
                tone: edge.tone,
                dashed: edge.dashed,
                ..ArrowView::along(route)
            })
            .collect();
        let node = |(
            FigureNode { text, remark, link, selects, tone, colour, faint, round, .. },
            &rect,
        )| {
            NodeView { rect, text, remark, link, selects, tone, colour, faint, round }
        };
        let nodes = nodes.into_iter().zip(&layout.boxes).map(node).collect();
        Ok(Some(Self {
            title,
            prominence,
            bounds: layout.bounds,
            directed: style == FigureStyle::Layered,
            nodes,
            arrows,
        }))
    }
}
