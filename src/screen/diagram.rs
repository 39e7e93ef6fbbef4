//! The graph's boxes and arrows, laid out.
//!
//! This is done once for a lesson and not for each step, so stepping moves nothing.

use serde::Deserialize;
use tsify::Tsify;

use super::captions::label;
use super::placements::{Placements, Unplaced};
use super::sizes::Sizes;
use crate::cfg::{BlockId, EdgeId, EdgeKind};
use crate::edition::Edition;
use crate::layout::graphviz::Engine;
use crate::layout::{self, Arrow, Layout, Size, columns};
use crate::lesson::Lesson;
use crate::study::Study;

const TERMINAL_HEIGHT: f64 = 28.0;

/// How the user wants the graph drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Drawing {
    /// With ENTRY and EXIT.
    pub entry_and_exit: bool,
    /// With branches side by side, if the graph is small enough.
    pub side_by_side: bool,
    /// With the blocks' names alone, so that more of the graph's shape is in view.
    pub outline: bool,
    /// With each statement's line, for when the source is not in view.
    pub line_numbers: bool,
}

/// A graph with its sizes and positions.
#[derive(Debug)]
pub struct Diagram {
    /// How large the parts of each block are.
    pub sizes: Sizes,
    /// What each of the layout's boxes is.
    pub nodes: Vec<Node>,
    /// What each of the layout's routes is.
    pub arcs: Vec<Arc>,
    /// Where everything is.
    pub layout: Layout,
    /// Whether ENTRY and EXIT are drawn.
    pub has_terminals: bool,
    /// How it is drawn, which is in a column if it is too large to be side by side.
    pub drawing: Drawing,
}

/// A box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Entry,
    Block(BlockId),
    Exit,
}

/// An arrow.
#[derive(Debug)]
pub struct Arc {
    pub kind: ArcKind,
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArcKind {
    FromEntry,
    Edge(EdgeId),
    ToExit(BlockId),
}

impl Diagram {
    /// Lays out `study` with room for all that `lesson` will put in its blocks.
    pub fn of(
        study: &Study,
        lesson: &dyn Lesson,
        drawing: Drawing,
        placements: &Placements,
    ) -> Result<Self, Unplaced> {
        let has_terminals = study.has_terminals(drawing.entry_and_exit);
        let sizes = Sizes::of(study, lesson, drawing);
        let blocks = study.cfg.blocks.indices().map(Node::Block);
        let [entry, exit] = [Node::Entry, Node::Exit].map(|node| has_terminals.then_some(node));
        let nodes: Vec<_> = entry.into_iter().chain(blocks).chain(exit).collect();
        let size = |node: &Node| match *node {
            Node::Entry | Node::Exit => Size { width: sizes.width, height: TERMINAL_HEIGHT },
            Node::Block(id) => Size { width: sizes.width, height: sizes.blocks[id].height },
        };
        let boxes: Vec<_> = nodes.iter().map(size).collect();
        let (arcs, mut arrows): (Vec<_>, Vec<_>) =
            arcs(study, has_terminals, drawing).into_iter().unzip();
        for (arc, arrow) in arcs.iter().zip(&mut arrows) {
            arrow.label_width = sizes.metrics.small_text(columns(&arc.label).max(sizes.caption));
        }

        let layout = if drawing.side_by_side && Edition::Full.is_here() {
            let node = |block: BlockId| block.index() + usize::from(has_terminals);
            let regions = lesson.regions().iter();
            let clusters: Vec<_> =
                regions.map(|region| region.blocks.iter().map(node).collect()).collect();
            match placements.layout(Engine::Layers, &boxes, &arrows, &clusters)? {
                Some(layout) => layout,
                None => {
                    return Self::of(
                        study,
                        lesson,
                        Drawing { side_by_side: false, ..drawing },
                        placements,
                    );
                }
            }
        } else {
            layout::column(&boxes, &arrows)
        };
        Ok(Self { sizes, nodes, arcs, layout, has_terminals, drawing })
    }
}

/// Every arrow, with the width of its label still to be filled in.
fn arcs(study: &Study, has_terminals: bool, drawing: Drawing) -> Vec<(Arc, Arrow)> {
    let cfg = &study.cfg;
    let first = usize::from(has_terminals);
    let mut arcs = Vec::new();
    if has_terminals {
        let arc = Arc { kind: ArcKind::FromEntry, label: String::new() };
        arcs.push((arc, Arrow { from: 0, to: 1, straight: true, label_width: 0.0 }));
    }
    for (id, block) in cfg.blocks.iter_enumerated() {
        let from = first + id.index();
        let edges = block.outgoing.iter().map(|&edge| {
            (ArcKind::Edge(edge), first + cfg.edges[edge].to.index(), &cfg.edges[edge].departure)
        });
        let exits = block
            .exits
            .iter()
            .filter(|_| has_terminals)
            .map(|exit| (ArcKind::ToExit(id), first + cfg.blocks.len(), exit));
        let ways: Vec<_> = edges.chain(exits).collect();
        // The fall-through runs straight down. Where there is none, a jump to the next block may.
        let to_next = (0..ways.len()).filter(|&way| ways[way].1 == from + 1);
        let straight = to_next.min_by_key(|&way| ways[way].2.kind != EdgeKind::Fallthrough);
        arcs.extend(ways.iter().enumerate().map(|(way, &(kind, to, departure))| {
            let straight = straight == Some(way);
            let is_brief = drawing.outline || straight && !drawing.side_by_side;
            (
                Arc { kind, label: label(study, departure, is_brief) },
                Arrow { from, to, straight, label_width: 0.0 },
            )
        }));
    }
    arcs
}
