//! What each topic says. Each has a `Topic` here for the registry to list.

pub mod analyses;
pub mod blocks;
pub mod critical_edges;
pub mod leaders;
pub mod loops;
pub mod lowering;
pub mod next_use;
pub mod optimise;
pub mod phis;
pub mod registers;
pub mod run;
pub mod search;
pub mod slice;
pub mod ssa;
pub mod stages;
pub mod testing;
mod trial;
