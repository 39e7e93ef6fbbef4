//! A structured program, with its names looked up and its types worked out.

mod node;
mod types;
mod typing;

pub use node::{Assignment, Link, Node, Shape};
pub use types::{Record, Signature, Size, Type};

use std::rc::Rc;

use index_vec::IndexVec;

use crate::ir::print::Code;
use crate::ir::{Case, Listing, Span};
use crate::syntax::Mark;

index_vec::define_index_type! {
    /// A variable of a whole program. Two that share a name have one each.
    pub struct Symbol = u32;
}

/// A whole structured program.
#[derive(Debug, Default)]
pub struct Unit {
    pub(in crate::syntax::structured) variables: IndexVec<Symbol, Variable>,
    pub(in crate::syntax::structured) functions: Vec<Function>,
    pub(in crate::syntax::structured) records: Vec<Rc<Record>>,
    /// The text's comments and line numbers, in order.
    pub(in crate::syntax::structured) set_aside: Vec<Mark>,
    /// What gives the globals their first values.
    pub(in crate::syntax::structured) initialiser: Option<Function>,
    /// Whether every array is made before it is stored into, as in Java.
    pub(in crate::syntax::structured) makes_arrays: bool,
    /// Whether a pointer may point to a variable, and not into an array.
    pub(in crate::syntax::structured) points_to_variables: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// No other that is in a function with it has the same.
    pub name: Rc<str>,
    pub ty: Type,
    pub storage: Storage,
    /// Where it is declared, or first appears.
    pub span: Span,
    /// Whether it is declared without a value, or first appears where control may pass it by.
    pub starts_unset: bool,
    /// Its value, if it is declared to be constant.
    pub value: Option<i64>,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Parameter,
    Local,
    Global,
    /// It outlives a call, but only one function can name it.
    Static,
    /// It is not declared, so the way that functions use its name decides.
    Undeclared,
    /// The user did not write it, like the index of a loop over an array.
    Hidden,
}

#[derive(Debug, Default)]
pub struct Function {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Symbol>,
    /// Its variables, in order of first appearance.
    pub mentioned: Vec<Symbol>,
    pub body: Vec<Statement>,
    /// How many places its jumps go to.
    pub labels: usize,
    /// What it does if it runs off its end.
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Ending {
    /// Nothing, since it is code outside any function.
    #[default]
    Fragment,
    Return,
    /// It is C's `main`.
    ReturnZero,
    /// It returns this variable, which has its own name.
    ReturnNamed(Symbol),
}

/// What a node of the graph shows.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub span: Span,
    /// The number that is printed beside its line.
    pub number: Option<u32>,
    /// Its label in WHILE, which names its node.
    pub heading: Option<Box<str>>,
    /// Its text, if the user did not write it out, like the step of `for i := 1 to n`.
    pub made: Option<Box<Code>>,
}

#[derive(Debug)]
pub struct Test {
    pub node: Node,
    pub origin: Origin,
}

/// Braces leave no trace, since scopes have been dealt with. `break` and `continue` are jumps.
#[derive(Debug)]
pub enum Statement {
    /// An expression, or nothing as `skip` is.
    Simple(Option<Node>, Origin),
    /// `if`, each `else if`, and `else`.
    If(Vec<(Test, Vec<Self>)>, Vec<Self>),
    Loop(Box<Loop>),
    /// Its cases are markers within its body.
    Switch(Box<Test>, Vec<Self>),
    /// With none, `default`.
    Case(Vec<Case>),
    /// A place that any jump can go to, and the user's name for it.
    Label(usize, Option<Box<str>>),
    /// A place that only jumps from above go to.
    Arrival(usize),
    /// A jump, which has no origin if the user did not write it.
    Goto(usize, Option<Origin>),
    Return(Option<Node>, Origin),
    Halt(Option<Node>, Origin),
}

#[derive(Debug)]
pub struct Loop {
    /// Its keyword.
    pub origin: Origin,
    pub test: Option<Test>,
    /// Whether the test comes before the body.
    pub tests_first: bool,
    /// The outcome on which it goes round: false for `until`.
    pub repeats_on: bool,
    /// Its body, and then the step of a `for`.
    pub body: Vec<Statement>,
}

impl Unit {
    /// Settles which undeclared names are global, as they are in the listings of its `functions`.
    pub(in crate::syntax::structured) fn settle_globals(&mut self, functions: &[Listing]) {
        for (function, listing) in self.functions.iter().zip(functions) {
            let globals: rustc_hash::FxHashSet<_> =
                listing.variables.names_of(&listing.variables.globals).into_iter().collect();
            for &symbol in &function.mentioned {
                let Variable { name, storage, .. } = &mut self.variables[symbol];
                if *storage == Storage::Undeclared {
                    *storage =
                        if globals.contains(&**name) { Storage::Global } else { Storage::Local };
                }
            }
        }
    }
}
