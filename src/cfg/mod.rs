//! The control-flow graph: leaders, the blocks that they start, the edges between blocks,
//! and the shape that those make: dominators, loops, frequencies and paths.

mod blocks;
mod branches;
mod control;
mod dominators;
mod frequency;
mod frontiers;
mod graph;
mod leaders;
mod loops;
mod order;
mod paths;
mod placement;

pub use blocks::Cutting;
pub use branches::{Heuristic, Prediction};
pub use control::ControlDependence;
pub use dominators::Dominators;
pub use frequency::Frequencies;
pub use frontiers::frontiers;
pub use graph::{Cfg, Departure, Edge, EdgeKind, Guard, Node};
pub use leaders::{Leader, Leaders};
pub use loops::{Irreducible, ListedLoop, Loop, LoopId, Loops, strong_components};
pub use order::{DepthFirst, EdgeClass, Event, postorder};
pub use paths::{Move, Path, PathEnd, PathSearch, cyclomatic_complexity, path_avoiding};
pub use placement::suggested_order;

index_vec::define_index_type! {
    /// An edge between two blocks.
    pub struct EdgeId = u32;
}
