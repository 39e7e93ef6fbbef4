//! Control dependence, as Ferrante, Ottenstein and Warren find it: a block depends on an edge if it
//! post-dominates the edge's target, and does not strictly post-dominate its source.
//!
//! That says nothing of a loop that never ends. So such a loop is taken to have a way out wherever it
//! goes back. Unreachable blocks decide nothing.

use index_vec::index_vec;

use super::{Cfg, DepthFirst, Dominators, Edge, EdgeId};
use crate::ir::{BitSet, BlockId, BlockSet, PerBlock};
use crate::limits::{Budget, Exceeded};

/// The control dependences of one graph.
#[derive(Debug)]
pub struct ControlDependence {
    /// The blocks that are taken to be exits, though they reach none.
    pub escapes: BlockSet,
    /// The post-dominators, with those.
    pub post: Dominators,
    /// The edges on which each block depends.
    pub edges: PerBlock<BitSet<EdgeId>>,
}

impl ControlDependence {
    /// Finds them, given the true post-dominators.
    pub fn of(cfg: &Cfg, post: &Dominators, budget: &mut Budget) -> Result<Self, Exceeded> {
        let search = DepthFirst::of(cfg);
        let dead_ends = cfg
            .blocks
            .indices()
            .filter(|&block| cfg.blocks[block].reachable && cfg.blocks[block].outgoing.is_empty());
        let escapes = search
            .back_edges()
            .map(|edge| cfg.edges[edge].from)
            .chain(dead_ends)
            .filter(|&block| !post.has(block))
            .collect();
        let mut this =
            Self { post: Dominators::post_with(cfg, &escapes), escapes, edges: PerBlock::new() };
        let mut edges: PerBlock<BitSet<EdgeId>> = index_vec![BitSet::new(); cfg.blocks.len()];
        for (id, edge) in
            cfg.edges.iter_enumerated().filter(|(_, edge)| cfg.blocks[edge.from].reachable)
        {
            for block in this.dependents(edge) {
                budget.keep(16)?;
                edges[block].insert(id);
            }
        }
        this.edges = edges;
        Ok(this)
    }

    /// The blocks that depend on an edge, from its target up the post-dominator tree.
    pub fn dependents(&self, edge: &Edge) -> impl Iterator<Item = BlockId> {
        let rejoin = self.post.immediate(edge.from);
        self.post.chain(edge.to).take_while(move |&block| Some(block) != rejoin)
    }

    /// The blocks on whose branch `block` depends.
    pub fn branches(&self, cfg: &Cfg, block: BlockId) -> BlockSet {
        self.edges[block].iter().map(|edge| cfg.edges[edge].from).collect()
    }
}
