//! Dominance frontiers, bottom-up over the dominator tree as in Cytron et al.

use index_vec::index_vec;

use super::{Cfg, Dominators};
use crate::ir::{BlockSet, PerBlock};
use crate::limits::{Budget, Exceeded};

/// For each block A, the blocks that have a predecessor that A dominates, but that A does not
/// strictly dominate themselves. These are where paths through A meet paths that avoid it.
pub fn frontiers(
    cfg: &Cfg,
    dominators: &Dominators,
    budget: &mut Budget,
) -> Result<PerBlock<BlockSet>, Exceeded> {
    let mut frontiers: PerBlock<BlockSet> = index_vec![BlockSet::new(); cfg.blocks.len()];
    for &block in dominators.preorder().iter().rev() {
        let mut frontier: BlockSet = cfg.successors(block).collect();
        for child in dominators.children(block) {
            frontier.union_with(&frontiers[child]);
        }
        // Of all these, a block strictly dominates only its own children.
        frontier.difference_with(&dominators.children(block).collect());
        frontier.shrink_to_fit();
        budget.keep(frontier.heap_bytes())?;
        frontiers[block] = frontier;
    }
    Ok(frontiers)
}
