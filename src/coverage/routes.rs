//! Paths, and the shortest ways from the entry and to an exit.

use std::collections::VecDeque;

use index_vec::index_vec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cfg::{Cfg, EdgeId};
use crate::ir::{BlockId, PerBlock};

/// A path, which may start anywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// Its blocks, of which there is at least one.
    pub blocks: Vec<BlockId>,
    /// The edges between them.
    pub edges: Vec<EdgeId>,
}

impl Route {
    /// The path from `start` along some edges.
    pub fn along(cfg: &Cfg, start: BlockId, edges: &[EdgeId]) -> Self {
        Self { blocks: cfg.blocks_along(start, edges), edges: edges.into() }
    }

    /// Its last block.
    pub fn end(&self) -> BlockId {
        self.blocks[self.edges.len()]
    }

    /// Whether it ends where it starts, after at least one edge.
    pub fn is_cycle(&self) -> bool {
        !self.edges.is_empty() && self.end() == self.blocks[0]
    }

    pub(super) fn follow(&mut self, cfg: &Cfg, edges: &[EdgeId]) {
        self.blocks.extend(edges.iter().map(|&edge| cfg.edges[edge].to));
        self.edges.extend(edges);
    }
}

/// A breadth-first search from one block. It can come back to that block, but does not go on from it.
pub struct Sweep<'a> {
    cfg: &'a Cfg,
    start: BlockId,
    entered_by: FxHashMap<BlockId, EdgeId>,
    queue: VecDeque<BlockId>,
}

impl<'a> Sweep<'a> {
    pub fn from(cfg: &'a Cfg, start: BlockId) -> Self {
        Self { cfg, start, entered_by: FxHashMap::default(), queue: VecDeque::new() }
    }

    /// The nearest block that is still to be looked at.
    pub fn next(&mut self) -> Option<BlockId> {
        self.queue.pop_front()
    }

    /// Goes on from `block` to those of its successors that are new and `open`.
    pub fn go_on(&mut self, block: BlockId, open: impl Fn(BlockId) -> bool) {
        for &edge in &self.cfg.blocks[block].outgoing {
            let next = self.cfg.edges[edge].to;
            if open(next) && !self.entered_by.contains_key(&next) {
                self.entered_by.insert(next, edge);
                self.queue.push_back(next);
            }
        }
    }

    /// The edges by which it has come to `block`.
    pub fn way_to(&self, block: BlockId) -> Vec<EdgeId> {
        let earlier = |&edge: &EdgeId| {
            Some(self.cfg.edges[edge].from)
                .filter(|&from| from != self.start)
                .map(|from| self.entered_by[&from])
        };
        let mut edges: Vec<_> =
            std::iter::successors(self.entered_by.get(&block).copied(), earlier).collect();
        edges.reverse();
        edges
    }
}

/// The ways about one graph.
pub struct Routes<'a> {
    pub cfg: &'a Cfg,
    /// The reachable blocks, the nearest to the entry first.
    pub outward: Vec<BlockId>,
    /// The first edge from each block to each of its successors.
    pub distinct: PerBlock<Vec<EdgeId>>,
    /// The next edge on a shortest way out, for a block that is no exit but reaches one.
    pub onward: PerBlock<Option<EdgeId>>,
    from_entry: Option<Sweep<'a>>,
}

impl<'a> Routes<'a> {
    pub fn of(cfg: &'a Cfg) -> Self {
        let mut outward = Vec::new();
        let sweep = |entry| {
            let (mut sweep, mut next) = (Sweep::from(cfg, entry), Some(entry));
            while let Some(block) = next {
                outward.push(block);
                sweep.go_on(block, |block| block != entry);
                next = sweep.next();
            }
            sweep
        };
        let from_entry = cfg.body.first.map(sweep);
        let mut onward: PerBlock<_> = index_vec![None; cfg.blocks.len()];
        let mut queue: VecDeque<_> =
            cfg.blocks.indices().filter(|&block| cfg.blocks[block].can_exit()).collect();
        while let Some(block) = queue.pop_front() {
            for &edge in &cfg.blocks[block].incoming {
                let from = cfg.edges[edge].from;
                if !cfg.blocks[from].can_exit() && onward[from].is_none() {
                    onward[from] = Some(edge);
                    queue.push_back(from);
                }
            }
        }
        let mut seen = FxHashSet::default();
        let distinct = cfg
            .blocks
            .iter()
            .map(|node| {
                node.outgoing
                    .iter()
                    .copied()
                    .filter(|&edge| seen.insert((cfg.edges[edge].from, cfg.edges[edge].to)))
                    .collect()
            })
            .collect();
        Self { cfg, outward, distinct, onward, from_entry }
    }

    /// The reachable blocks, in source order.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        self.cfg.blocks.indices().filter(|&block| self.cfg.blocks[block].reachable)
    }

    pub fn can_finish(&self, block: BlockId) -> bool {
        self.cfg.blocks[block].can_exit() || self.onward[block].is_some()
    }

    /// A shortest path from the entry to a reachable block.
    pub fn to(&self, block: BlockId) -> Route {
        let edges = self.from_entry.as_ref().map(|sweep| sweep.way_to(block)).unwrap_or_default();
        Route::along(self.cfg, self.cfg.entry(), &edges)
    }

    /// The same path, and then a shortest way to an exit.
    pub fn finished(&self, mut route: Route) -> Route {
        while let Some(edge) = self.onward[route.end()] {
            route.follow(self.cfg, &[edge]);
        }
        route
    }
}
