//! The control-flow graph: leaders, the blocks that they start, the edges between blocks,
//! and the shape that those make: dominators, loops, frequencies and paths.

mod branches;
mod dominators;
mod frequency;
mod frontiers;
mod graph;
mod leaders;
mod loops;
mod order;
mod paths;
mod placement;

pub use branches::{Heuristic, Prediction};
pub use dominators::Dominators;
pub use frequency::Frequencies;
pub use frontiers::frontiers;
pub use graph::{Block, Cfg, Departure, Edge, EdgeKind, Guard};
pub use leaders::{Leader, Leaders};
pub use loops::{Irreducible, Loop, LoopId, Loops};
pub use order::postorder;
pub use paths::{Move, Path, PathEnd, PathSearch, cyclomatic_complexity, path_avoiding};
pub use placement::suggested_order;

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
