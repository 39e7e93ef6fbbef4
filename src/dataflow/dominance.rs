//! Dominator sets, on the same solver as liveness. This is how they are taught;
//! [`Dominators`](crate::cfg::Dominators) gets the same answer without the sets.
//!
//! ```text
//! dom(B) = {B} ∪ ⋂ dom(P), over the predecessors P of B
//! ```

use super::{Analysis, Direction};
use crate::cfg::Cfg;
use crate::ir::{BlockId, BlockSet, StmtId};

/// The dominance equations. A block's out set is its dominators. That of an unreachable block
/// stays at every block, and so makes no difference where it meets others.
#[derive(Debug)]
pub struct Dominance<'a>(pub &'a Cfg);

impl Analysis for Dominance<'_> {
    type Fact = BlockSet;

    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn initial(&self) -> BlockSet {
        self.0.blocks.indices().collect()
    }

    fn boundary(&self) -> BlockSet {
        BlockSet::new()
    }

    fn meet(&self, common: &mut BlockSet, predecessor: &BlockSet) {
        common.intersect_with(predecessor);
    }

    fn transfer(&self, _statement: StmtId, _dominators: &mut BlockSet) {}

    fn carry_through(&self, block: BlockId, _statements: &[StmtId], dominators: &mut BlockSet) {
        dominators.insert(block);
    }
}
