//! The passes. Each is its rule, applied through a [`Rewriter`](crate::ir::Rewriter), and knows
//! nothing of pages or prose.
//!
//! A pass keeps what a program prints and returns, what it leaves in memory and globals, and the
//! variables that it is told are live at exit. A run that ended without an error still does.

pub mod algebra;
pub mod cleanup;
pub mod copy;
pub mod cse;
pub mod dce;
pub mod fold;
pub mod licm;
pub mod loops;
pub mod lvn;
pub mod pre;
mod premises;
pub mod rotate;
mod rounds;
pub mod sccp;
pub mod split_edges;
pub mod ssa;
pub mod strength;
pub mod unssa;

pub use premises::{Kind, Kinds, Premises, Traits};
