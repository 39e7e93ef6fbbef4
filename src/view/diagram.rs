//! The graph's boxes and arrows, laid out.
//!
//! This is done once for a lesson and not for each step, so stepping moves nothing.

use index_vec::index_vec;
use serde::Deserialize;
use tsify::Tsify;

use super::captions::{self, label};
use super::placements::{Placements, Unplaced};
use super::sizes::Sizes;
use crate::cfg::{EdgeId, EdgeKind};
use crate::ir::{BlockId, PerBlock};
use crate::lesson::{Lesson, columns};
use crate::limits::Edition;
use crate::study::Study;
use crate::view::layout::graphviz::Engine;
use crate::view::layout::{self, Arrow, Layout, Size};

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
    /// Which of the boxes each block is.
    pub places: PerBlock<usize>,
    /// What ENTRY and EXIT say, if they are drawn.
    pub terminals: Option<[String; 2]>,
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
    FromEntry(BlockId),
    Edge(EdgeId),
    ToExit(BlockId),
}

impl Diagram {
    /// Lays out the graph of `lesson`, with room for all that it will put in the blocks.
    pub fn of(
        lesson: &dyn Lesson,
        drawing: Drawing,
        placements: &Placements,
    ) -> Result<Self, Unplaced> {
        let (study, sizes) = (lesson.study(), Sizes::of(lesson, drawing));
        let terminals = captions::terminals(study, drawing);
        let [entry, exit] =
            [Node::Entry, Node::Exit].map(|node| terminals.is_some().then_some(node));
        let nodes: Vec<_> =
            entry.into_iter().chain(study.body.layout().map(Node::Block)).chain(exit).collect();
        let mut places: PerBlock<usize> = index_vec![0; study.body.blocks.len()];
        study
            .body
            .layout()
            .zip(usize::from(entry.is_some())..)
            .for_each(|(block, place)| places[block] = place);
        let size = |node: &Node| match *node {
            Node::Entry | Node::Exit => Size { width: sizes.width, height: TERMINAL_HEIGHT },
            Node::Block(id) => Size { width: sizes.width, height: sizes.blocks[id].height },
        };
        let boxes: Vec<_> = nodes.iter().map(size).collect();
        let (arcs, mut arrows): (Vec<_>, Vec<_>) =
            arcs(study, &places, terminals.is_some(), drawing).into_iter().unzip();
        for (arc, arrow) in arcs.iter().zip(&mut arrows) {
            arrow.label_width = sizes.metrics.small_text(columns(&arc.label).max(sizes.caption));
        }

        let layout = if drawing.side_by_side && Edition::Full.is_here() {
            let regions = lesson.regions().iter();
            let clusters: Vec<_> = regions
                .map(|region| region.blocks.iter().map(|block| places[block]).collect())
                .collect();
            match placements.layout(Engine::Layers, &boxes, &arrows, &clusters)? {
                Some(layout) => layout,
                None => {
                    return Self::of(
                        lesson,
                        Drawing { side_by_side: false, ..drawing },
                        placements,
                    );
                }
            }
        } else {
            layout::column(&boxes, &arrows)
        };
        Ok(Self { sizes, nodes, arcs, layout, places, terminals, drawing })
    }
}

/// Every arrow, with the width of its label still to be filled in.
fn arcs(
    study: &Study,
    places: &PerBlock<usize>,
    has_terminals: bool,
    drawing: Drawing,
) -> Vec<(Arc, Arrow)> {
    let (Study { body, cfg, .. }, mut arcs) = (study, Vec::new());
    // Until a pass puts a block above it, the first listed block is the entry.
    let added = body.layout().take_while(|&block| body.blocks[block].leader.is_none()).count();
    for block in body.layout().take(added + 1).filter(|_| has_terminals) {
        let (arc, to) =
            (Arc { kind: ArcKind::FromEntry(block), label: String::new() }, places[block]);
        arcs.push((arc, Arrow { from: 0, to, straight: to == 1, label_width: 0.0 }));
    }
    for (id, block) in cfg.blocks.iter_enumerated() {
        let from = places[id];
        let edges = block.outgoing.iter().map(|&edge| {
            (ArcKind::Edge(edge), places[cfg.edges[edge].to], &cfg.edges[edge].departure)
        });
        let exits = block
            .exits
            .iter()
            .filter(|_| has_terminals)
            .map(|exit| (ArcKind::ToExit(id), cfg.blocks.len() + 1, exit));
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
