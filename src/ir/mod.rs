//! What every language becomes: functions of statements over numbered variables.
//!
//! Nothing here knows how a program was spelled or what will be computed from it.

mod builtin;
mod errand;
mod expression;
mod function;
mod names;
mod scalar;
mod set;
mod span;
mod statement;

use std::ops::Range;

pub use builtin::Builtin;
pub use errand::{Errand, Errands, Passage};
pub use expression::{Access, Arguments, BinaryOp, Constant, Expr, Term, UnaryOp};
pub use function::Function;
pub use names::{is_block_name, is_definition_name, is_temporary};
pub use scalar::Scalar;
pub use set::BitSet;
pub use span::Span;
pub use statement::{Action, Condition, Effects, Flow, Hazard, Place, Statement, Tags, Target};

index_vec::define_index_type! {
    /// A variable of one function. Variables are numbered in order of first appearance.
    pub struct VarId = u32;
}

index_vec::define_index_type! {
    /// A statement of one function, numbered in source order.
    pub struct StmtId = u32;
}

impl StmtId {
    /// The statements of a range, in order.
    pub fn each(range: Range<Self>) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (range.start.index()..range.end.index()).map(Self::new)
    }
}

/// A set of variables. It iterates in order of first appearance.
pub type VarSet = BitSet<VarId>;
