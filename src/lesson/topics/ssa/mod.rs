//! Into SSA form and out of it, and each block's data-flow graph.

pub mod construction;
pub mod destruction;
pub mod operations;
mod versions;
