//! Everything about the shape of one function's graph.

use crate::cfg::{self, BlockSet, Dominators, Frequencies, Loops, PerBlock};
use crate::limits::{Budget, Exceeded};
use crate::study::Study;

/// Dominators, frontiers, loops and frequencies.
#[derive(Debug)]
pub struct Shape {
    /// The dominator tree.
    pub dominators: Dominators,
    /// The post-dominator tree.
    pub post: Dominators,
    /// Each block's dominance frontier.
    pub frontiers: PerBlock<BlockSet>,
    /// Natural loops and irreducible cycles.
    pub loops: Loops,
    /// How often each block is expected to run.
    pub frequencies: Frequencies,
}

impl Shape {
    /// Works it all out.
    pub fn of(Study { function, cfg, .. }: &Study) -> Result<Self, Exceeded> {
        let budget = &mut Budget::default();
        let (dominators, post) = (Dominators::of(cfg), Dominators::post(cfg));
        let frontiers = cfg::frontiers(cfg, &dominators, budget)?;
        let loops = Loops::of(cfg, &dominators);
        let frequencies = Frequencies::of(function, cfg, &loops, &post, budget)?;
        Ok(Self { dominators, post, frontiers, loops, frequencies })
    }
}
