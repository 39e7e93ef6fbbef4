//! The control-flow graph: leaders, the blocks that they start, and the edges between blocks.

mod graph;
mod leaders;
mod order;

pub use graph::{Block, Cfg, Departure, Edge, EdgeKind, Guard};
pub use leaders::{Leader, Leaders};
pub use order::postorder;

use index_vec::IndexVec;

index_vec::define_index_type! {
    /// A basic block, numbered in source order.
    pub struct BlockId = u32;
}

index_vec::define_index_type! {
    /// An edge between two blocks.
    pub struct EdgeId = u32;
}

/// A table with one entry for each block.
pub type PerBlock<T> = IndexVec<BlockId, T>;

/// A set of blocks.
pub type BlockSet = crate::ir::BitSet<BlockId>;
