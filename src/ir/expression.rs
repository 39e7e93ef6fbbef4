//! Expressions, stored in postfix order so that no walk over one has to recurse.

use super::{Builtin, Scalar, VarId};

/// A value to compute: `a + b * 2` is `a`, `b`, `2`, `*`, `+`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expr {
    /// Operands come before their operator, and stay in left-to-right order.
    pub terms: Vec<Term>,
}

/// One operand or operator of an [`Expr`].
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// The value of a variable.
    Var(VarId),
    /// `&x`, which counts as a read of `x`.
    AddressOf(VarId),
    /// A literal.
    Constant(Constant),
    /// An operator on one operand.
    Unary(UnaryOp),
    /// An operator on two operands.
    Binary(BinaryOp),
    /// A conversion of one operand, with the type as the cast spells it. Without a spelling it is
    /// not written: it is what keeping the value in a variable of that type does.
    Convert(Scalar, Option<Box<str>>),
    /// An operation that the interpreter knows by name.
    Builtin(Builtin),
    /// A load from memory.
    Load(Access),
    /// A constant whose value is not given, such as the offset `@x`.
    Symbol(Box<str>),
    /// A call of the named function.
    Call(Box<str>, Arguments),
    /// A named operation on so many operands, of which nothing more is known: `...`, `new T`.
    Opaque(Box<str>, usize),
}

/// A literal value.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Constant {
    Integer(i64),
    Float(f64),
    Boolean(bool),
    Text(Box<str>),
    Null,
}

/// An operator on one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum UnaryOp {
    Negate,
    Not,
    BitNot,
    ToInteger,
    ToFloat,
}

/// An operator on two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// How a place in memory is reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    /// `a[i]`, on two operands.
    Index,
    /// `*p`, on one operand.
    Pointer,
    /// `M[p]`, on one operand: `*p`, where the listing has this name for all of memory.
    Memory(Box<str>),
    /// `o.f`, on one operand.
    Field(Box<str>),
}

/// Where a call finds its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arguments {
    /// `f(x, y)`: so many operands.
    Listed(usize),
    /// `call f, 2`: in earlier `param` statements.
    Pushed {
        /// How many, if the listing says.
        count: Option<usize>,
        /// Whether the last argument is passed first, as `ARG` and `PushParam` do it.
        reversed: bool,
    },
}

impl BinaryOp {
    /// Whether it compares its operands.
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }
}

impl Term {
    /// What the listing calls memory, if this is a load such as `M[p]`.
    pub fn memory_name(&self) -> Option<&str> {
        if let Self::Load(Access::Memory(name)) = self { Some(name) } else { None }
    }

    /// How many operands it takes.
    pub fn arity(&self) -> usize {
        match self {
            Self::Var(_)
            | Self::AddressOf(_)
            | Self::Constant(_)
            | Self::Symbol(_)
            | Self::Call(_, Arguments::Pushed { .. }) => 0,
            Self::Binary(_) | Self::Load(Access::Index) => 2,
            Self::Unary(_) | Self::Convert(..) | Self::Load(_) => 1,
            Self::Builtin(builtin) => builtin.arity(),
            Self::Call(_, Arguments::Listed(count)) | Self::Opaque(_, count) => *count,
        }
    }
}

impl Expr {
    /// Applies `operator` to `operands`.
    pub fn apply(operator: Term, operands: impl IntoIterator<Item = Self>) -> Self {
        let operands = operands.into_iter().flat_map(|operand| operand.terms);
        Self { terms: operands.chain([operator]).collect() }
    }

    /// What an element is in, from the inside out: for `a[i][j]`, `a[i]` and then `a`.
    pub fn arrays(element: &[Term]) -> impl Iterator<Item = &[Term]> {
        fn array(element: &[Term]) -> Option<&[Term]> {
            let [operands @ .., Term::Load(Access::Index)] = element else { return None };
            Some(&operands[..Expr::start_of_last(operands)])
        }
        std::iter::successors(array(element), |&inner| array(inner))
    }

    /// Where the last whole expression among `terms` starts.
    pub fn start_of_last(terms: &[Term]) -> usize {
        let mut due = 1;
        let is_start = |term: &Term| {
            due = due + term.arity() - 1;
            due == 0
        };
        terms.iter().rposition(is_start).unwrap_or(0)
    }

    /// The variable, if the expression is nothing more than that.
    pub fn as_var(&self) -> Option<VarId> {
        match self.terms[..] {
            [Term::Var(var)] => Some(var),
            _ => None,
        }
    }
}

impl From<Term> for Expr {
    fn from(operand: Term) -> Self {
        Self { terms: vec![operand] }
    }
}
