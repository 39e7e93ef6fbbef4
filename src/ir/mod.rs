//! What every language becomes.
//!
//! A [`Listing`] is a function as it was read, and a [`Body`] is the same function in blocks.
//! Analyses, passes and the interpreter work on a body, and only a [`Rewriter`] changes one.

mod aliasing;
mod body;
mod builtin;
mod compound;
mod edit;
mod effects;
mod errand;
mod expression;
mod jumps;
mod listing;
mod names;
mod operator;
pub mod print;
mod rewriter;
mod scalar;
mod set;
mod slots;
mod span;
mod statement;
mod substitution;
mod switch;
mod value;
mod variables;
mod verify;

pub use aliasing::{Arrays, Change};
pub use body::{Block, Body, Point, Way};
pub use builtin::Builtin;
pub use compound::{Compound, Part};
pub use edit::{Edit, Entry, Log};
pub use effects::{Conduct, Effects, Hazard, Summary};
pub use errand::{Errand, Errands, Passage, Unwinding};
pub use expression::{Access, Arguments, Constant, Expr, Form, Opaque, Term};
pub use listing::{Conflicts, Landing, Listed, Listing, Tags};
pub use names::{INITIALISER, Namer, is_block_name, is_definition_name, is_temporary};
pub use operator::{BinaryOp, Binding, UnaryOp};
pub use rewriter::{Rewrite, Rewriter};
pub use scalar::Scalar;
pub use set::BitSet;
pub use slots::SLOTS;
pub use span::Span;
pub use statement::{Action, Flow, Operands, Place, Statement, Target};
pub use substitution::Evaluation;
pub use switch::{Arm, Case};
pub use value::{Fault, Pointer, Value, on_integers};
pub use variables::Variables;
pub use verify::{Flaw, verify};

use index_vec::IndexVec;

index_vec::define_index_type! {
    /// A variable of one function. Variables are numbered in order of first appearance.
    pub struct VarId = u32;
}

index_vec::define_index_type! {
    /// A statement of one function. Those of the listing come first, in source order.
    pub struct StmtId = u32;
}

index_vec::define_index_type! {
    /// A basic block. Those of the listing come first, in source order.
    pub struct BlockId = u32;
}

/// A set of variables. It iterates in order of first appearance.
pub type VarSet = BitSet<VarId>;

/// A set of blocks.
pub type BlockSet = BitSet<BlockId>;

/// A table with one entry for each block.
pub type PerBlock<T> = IndexVec<BlockId, T>;
