//! The DAG of one block. Each value is a node, and a variable is a name on the node that it holds.

use std::collections::VecDeque;
use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use crate::ir::print::Printer;
use crate::ir::{Access, Body, Constant, StmtId, Term, VarId, VarSet};
use crate::transform::Kind;
use crate::transform::algebra::{self, Law};

index_vec::define_index_type! {
    /// A value number, counted from 0.
    pub struct NodeId = u32;
}

/// The values of one block.
#[derive(Debug, Default)]
pub struct Dag {
    /// The values, operands first.
    pub nodes: IndexVec<NodeId, Node>,
    /// What was made of each statement.
    pub lines: Vec<Numbered>,
}

/// One value.
#[derive(Debug)]
pub struct Node {
    /// What it is.
    pub label: Label,
    /// What it is made from.
    pub operands: Vec<NodeId>,
    /// The statement that first has it.
    pub statement: StmtId,
    /// Whether it is only an operand that an identity or a folding has done away with.
    pub is_spare: bool,
    /// What it can be.
    pub(super) kind: Kind,
    /// The variables that have held it, oldest first.
    pub(super) holders: VecDeque<VarId>,
}

/// What a value is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    /// An operator, a constant, or what a variable held when it was first read.
    Term(Term),
    /// A store, whose last operand is the value stored.
    Store(Access),
    /// What a `read` takes in.
    Input,
}

/// One statement, numbered.
#[derive(Debug)]
pub struct Numbered {
    /// The statement.
    pub id: StmtId,
    /// What each of its operators turned out to be, with its stretch of the statement's terms.
    pub findings: Vec<(Range<usize>, Finding)>,
    /// The variables whose value it changes, with the value if that is known.
    pub names: Vec<(VarId, Option<NodeId>)>,
    /// How many nodes there are after it.
    pub nodes: usize,
    /// Whether it is a branch on `!x` that can test `x`, and jump on the other outcome.
    pub is_turned: bool,
    /// Its terms, with nothing computed that is at hand.
    pub(super) pieces: Vec<Piece>,
}

/// What an operator turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// A new value.
    New(NodeId),
    /// A new value, since this statement may have changed what the same load gave before.
    Killed(NodeId, StmtId),
    /// A new value, since an identity that fits may not hold for an operand of this kind.
    Refused(NodeId, Law, Kind),
    /// An earlier value, and whether it took swapping the operands to see that.
    Known(NodeId, bool),
    /// A constant.
    Folded(NodeId),
    /// An earlier value or zero, by an identity.
    Identity(NodeId, Law),
}

/// A term of a statement that is rebuilt.
#[derive(Clone, Debug)]
pub(super) enum Piece {
    /// A term, with the value that it is the first to compute.
    Term(Term, Option<NodeId>),
    /// An earlier value that no variable holds any more.
    Lost(NodeId),
}

impl Dag {
    /// How many nodes and edges it has.
    pub fn size(&self) -> [usize; 2] {
        let nodes = self.nodes.iter().filter(|node| !node.is_spare);
        [nodes.clone().count(), nodes.map(|node| node.operands.len()).sum()]
    }

    /// The variables that each value has been assigned to and is still in, after so many `lines`.
    pub fn names(&self, lines: usize) -> IndexVec<NodeId, Vec<VarId>> {
        let mut names: IndexVec<NodeId, Vec<VarId>> = index_vec![Vec::new(); self.nodes.len()];
        let mut seen = VarSet::new();
        for &(var, node) in self.lines[..lines].iter().flat_map(|line| &line.names).rev() {
            if let Some(node) = node.filter(|_| !seen.contains(var)) {
                names[node].push(var);
            }
            seen.insert(var);
        }
        names.iter_mut().for_each(|names| names.reverse());
        names
    }
}

impl Label {
    /// How it is drawn. A load is `=[]` or `=*`, and a store `[]=` or `*=`.
    pub fn text(&self, body: &Body) -> String {
        let access = |access: &Access| match access {
            Access::Index => "[]".into(),
            Access::Pointer | Access::Memory(_) => "*".into(),
            Access::Field(name) => format!(".{name}"),
        };
        match self {
            Self::Input => "read".into(),
            Self::Store(to) => access(to) + "=",
            Self::Term(Term::Load(from)) => format!("={}", access(from)),
            Self::Term(Term::Binary(op)) => op.sign().into(),
            Self::Term(Term::Unary(op)) => op.sign().trim_end().into(),
            Self::Term(Term::Convert(to, _)) => format!("({to})"),
            Self::Term(Term::Call(name, _)) => format!("call {name}"),
            Self::Term(Term::Builtin(builtin)) => builtin.name().into(),
            Self::Term(Term::Opaque(opaque)) => opaque.name.to_string(),
            Self::Term(operand) => Printer::of(body).terms(std::slice::from_ref(operand)).text,
        }
    }
}

impl Node {
    /// Its value, if it is a literal.
    pub fn constant(&self) -> Option<&Constant> {
        let Label::Term(term) = &self.label else { return None };
        term.constant().filter(|value| algebra::is_literal(value))
    }
}

impl Finding {
    /// The value.
    pub fn node(self) -> NodeId {
        match self {
            Self::New(node)
            | Self::Killed(node, _)
            | Self::Refused(node, ..)
            | Self::Known(node, _)
            | Self::Folded(node)
            | Self::Identity(node, _) => node,
        }
    }
}
