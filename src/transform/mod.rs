//! The passes. Each is its rule, applied through a [`Rewriter`](crate::ir::Rewriter), and knows
//! nothing of pages or prose.
//!
//! A pass keeps what a program prints and returns, what it leaves in memory and globals, and the
//! variables that it is told are live at exit. A run that ended without an error still does.

pub mod dce;
pub mod split_edges;
pub mod ssa;
pub mod unssa;
