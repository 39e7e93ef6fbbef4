//! What every language becomes: functions of statements over numbered variables.
//!
//! Nothing here knows how a program was spelled or what will be computed from it.

mod expression;
mod function;
mod set;
mod span;
mod statement;

pub use expression::{Access, Arguments, BinaryOp, Constant, Expr, Term, UnaryOp};
pub use function::Function;
pub use set::BitSet;
pub use span::Span;
pub use statement::{
    Action, Condition, Effects, Flow, Place, Statement, Tags, Target, is_block_name,
};

index_vec::define_index_type! {
    /// A variable of one function. Variables are numbered in order of first appearance.
    pub struct VarId = u32;
}

index_vec::define_index_type! {
    /// A statement of one function, numbered in source order.
    pub struct StmtId = u32;
}

/// A set of variables. It iterates in order of first appearance.
pub type VarSet = BitSet<VarId>;
