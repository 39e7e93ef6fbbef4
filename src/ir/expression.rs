//! Expressions, stored in postfix order so that no walk over one has to recurse.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{BinaryOp, Builtin, Scalar, UnaryOp, VarId};

/// A value to compute: `a + b * 2` is `a`, `b`, `2`, `*`, `+`. Copies share their terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Expr {
    /// Operands come before their operator, and stay in left-to-right order.
    pub terms: Rc<[Term]>,
}

/// One operand or operator of an [`Expr`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    /// An operation whose result is not known.
    Opaque(Box<Opaque>),
}

/// A literal value. Two are equal if they are the same bits, so `0.0` is not `-0.0`.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Constant {
    Integer(i64),
    Float(f64),
    Boolean(bool),
    Text(Box<str>),
    Null,
}

/// How a place in memory is reached.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arguments {
    /// `f(x, y)`: so many operands.
    Listed(u32),
    /// `call f, 2`: in earlier `param` statements.
    Pushed {
        /// How many, if the listing says.
        count: Option<u32>,
        /// Whether the last argument is passed first, as `ARG` and `PushParam` do it.
        reversed: bool,
    },
}

/// An operation of which little is known but how it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    /// What kind it is.
    pub form: Form,
    /// The word, type or field in it.
    pub name: Box<str>,
    /// How many operands it takes.
    pub arity: usize,
}

/// The kinds of [`Opaque`] operation. All but the last three only compute a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// `...`, `sizeof(int)`
    Atom,
    /// `abs x`
    Prefix,
    /// `a op b`
    Infix,
    /// `max(a, b)`, of the library.
    Function,
    /// `(char *) p`
    Cast,
    /// `&s.f`
    FieldAddress,
    /// `MAX_EXPR <a, b>`
    Angled,
    /// `new T[n](a)`, of whose operands so many are sizes.
    New(usize),
    /// `use(a, b)`
    Use,
    /// `@name(a, b)`, which may do anything to memory.
    Instruction,
}

impl Constant {
    fn bits(&self) -> (u8, u64, &str) {
        match self {
            Self::Integer(value) => (0, value.cast_unsigned(), ""),
            Self::Float(value) => (1, value.to_bits(), ""),
            Self::Boolean(value) => (2, u64::from(*value), ""),
            Self::Text(text) => (3, 0, text),
            Self::Null => (4, 0, ""),
        }
    }

    /// Its negative, if it is a number.
    pub fn negated(&self) -> Option<Self> {
        match *self {
            Self::Integer(value) => Some(Self::Integer(value.wrapping_neg())),
            Self::Float(value) => Some(Self::Float(-value)),
            _ => None,
        }
    }
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Constant {}

impl Hash for Constant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl Term {
    /// An [`Opaque`] operation.
    pub fn opaque(form: Form, name: &str, arity: usize) -> Self {
        Self::Opaque(Opaque { form, name: name.into(), arity }.into())
    }

    /// `...`, which stands for any value.
    pub fn unknown() -> Self {
        Self::opaque(Form::Atom, "...", 0)
    }

    /// The [`Builtin`] called `name` if it takes so many operands, and else an unknown instruction.
    pub fn operation(name: &str, operands: usize) -> Self {
        let builtin = Builtin::named(name).filter(|builtin| builtin.arity() == operands);
        builtin.map_or_else(|| Self::opaque(Form::Instruction, name, operands), Self::Builtin)
    }

    /// A call of `name` on so many operands.
    pub fn call(name: &str, operands: usize) -> Self {
        Self::Call(name.into(), Arguments::Listed(operands as u32))
    }

    /// The variable whose value it is.
    pub fn var(&self) -> Option<VarId> {
        if let Self::Var(var) = *self { Some(var) } else { None }
    }

    /// Its value, if it is a literal.
    pub fn constant(&self) -> Option<&Constant> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    /// Whether it is an operand, an operator or a load, and so gives the same value for the same
    /// operands and memory.
    pub fn is_understood(&self) -> bool {
        !matches!(self, Self::Call(..) | Self::Builtin(_) | Self::Opaque(_))
    }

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
            Self::Call(_, Arguments::Listed(count)) => *count as usize,
            Self::Opaque(opaque) => opaque.arity,
        }
    }
}

impl Expr {
    /// Applies `operator` to `operands`.
    pub fn apply(operator: Term, operands: impl IntoIterator<Item = Self>) -> Self {
        let mut terms = Vec::new();
        operands.into_iter().for_each(|operand| terms.extend_from_slice(&operand.terms));
        terms.push(operator);
        terms.into()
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

    /// For each of some terms, where the expression that ends with it starts.
    pub fn starts<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Vec<usize> {
        let mut starts: Vec<usize> = Vec::new();
        for (at, term) in terms.into_iter().enumerate() {
            starts.push((0..term.arity()).fold(at, |start, _| starts[start - 1]));
        }
        starts
    }

    /// The integer, if the expression is nothing more than that.
    pub fn as_integer(&self) -> Option<i64> {
        if let [Term::Constant(Constant::Integer(value))] = *self.terms {
            Some(value)
        } else {
            None
        }
    }

    /// The variable, if the expression is nothing more than that.
    pub fn as_var(&self) -> Option<VarId> {
        if let [only] = &*self.terms { only.var() } else { None }
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Term::Constant(Constant::Integer(value)).into()
    }
}

impl From<Term> for Expr {
    fn from(operand: Term) -> Self {
        Self { terms: [operand].into() }
    }
}

impl From<Vec<Term>> for Expr {
    fn from(terms: Vec<Term>) -> Self {
        Self { terms: terms.into() }
    }
}
