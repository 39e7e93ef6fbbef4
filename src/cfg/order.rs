//! Depth-first search from the entry. It follows a block's jump before its fall-through.

use index_vec::{IndexVec, index_vec};
use serde::Serialize;
use tsify::Tsify;

use super::{Cfg, EdgeId};
use crate::ir::{BlockId, PerBlock};

/// One move of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// It comes to a block for the first time, along an edge unless that is the entry.
    Discover(BlockId, Option<EdgeId>),
    /// It passes over an edge to a block that it has seen.
    Pass(EdgeId),
    /// It has tried every edge out of a block.
    Finish(BlockId),
}

/// What an edge is to the tree of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum EdgeClass {
    /// It is part of the tree.
    Tree,
    /// It leads down the tree, but is no part of it.
    Forward,
    /// It leads up the tree, or from a block to itself.
    Back,
    /// Neither of its ends is above the other.
    Cross,
}

/// A whole search. What it does not reach has no number and no class.
#[derive(Debug)]
pub struct DepthFirst {
    /// Its moves.
    pub events: Vec<Event>,
    /// Each block's place in the order of discovery, from 0.
    pub pre: PerBlock<Option<usize>>,
    /// Each block's place in the order of finishing, from 0.
    pub post: PerBlock<Option<usize>>,
    /// The class of each edge.
    pub classes: IndexVec<EdgeId, Option<EdgeClass>>,
}

impl DepthFirst {
    /// Searches `cfg`.
    pub fn of(cfg: &Cfg) -> Self {
        let (pre, classes) =
            (index_vec![None; cfg.blocks.len()], index_vec![None; cfg.edges.len()]);
        let mut this = Self { events: Vec::new(), post: pre.clone(), pre, classes };
        let (mut discovered, mut finished) = (0.., 0..);
        search(cfg, |event| {
            match event {
                Event::Discover(block, edge) => {
                    this.pre[block] = discovered.next();
                    edge.into_iter().for_each(|edge| this.classes[edge] = Some(EdgeClass::Tree));
                }
                Event::Pass(id) => {
                    let edge = &cfg.edges[id];
                    this.classes[id] = Some(match this.post[edge.to] {
                        None => EdgeClass::Back,
                        Some(_) if this.pre[edge.from] < this.pre[edge.to] => EdgeClass::Forward,
                        Some(_) => EdgeClass::Cross,
                    });
                }
                Event::Finish(block) => this.post[block] = finished.next(),
            }
            this.events.push(event);
        });
        this
    }

    /// The edges that lead up the tree. Every cycle that the entry reaches has one.
    pub fn back_edges(&self) -> impl Iterator<Item = EdgeId> {
        self.classes.indices().filter(|&edge| self.classes[edge] == Some(EdgeClass::Back))
    }
}

impl EdgeClass {
    /// Every class.
    pub const ALL: [Self; 4] = [Self::Tree, Self::Forward, Self::Back, Self::Cross];

    /// `tree`, `forward`, `back` or `cross`.
    pub fn name(self) -> &'static str {
        ["tree", "forward", "back", "cross"][self as usize]
    }
}

/// The reachable blocks, each listed when the search has finished with it.
pub fn postorder(cfg: &Cfg) -> Vec<BlockId> {
    let mut order = Vec::new();
    search(cfg, |event| {
        if let Event::Finish(block) = event {
            order.push(block);
        }
    });
    order
}

fn search(cfg: &Cfg, mut tell: impl FnMut(Event)) {
    let Some(entry) = cfg.body.first else { return };
    let mut seen: PerBlock<bool> = index_vec![false; cfg.blocks.len()];
    seen[entry] = true;
    tell(Event::Discover(entry, None));
    let mut stack = vec![(entry, cfg.blocks[entry].outgoing.iter())];
    while let Some((block, edges)) = stack.last_mut() {
        match edges.next().map(|&edge| (edge, cfg.edges[edge].to)) {
            Some((edge, next)) if seen[next] => tell(Event::Pass(edge)),
            Some((edge, next)) => {
                seen[next] = true;
                tell(Event::Discover(next, Some(edge)));
                stack.push((next, cfg.blocks[next].outgoing.iter()));
            }
            None => {
                tell(Event::Finish(*block));
                stack.pop();
            }
        }
    }
}
