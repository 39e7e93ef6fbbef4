//! Expressions. A long sum is one node, so a tree is only as deep as its text is nested.

use super::{Size, Symbol, Type};
use crate::ir::{BinaryOp, Constant, Fault, Form, Span, Term, Value};

#[derive(Clone, Debug)]
pub struct Node {
    pub shape: Shape,
    pub ty: Type,
    pub span: Span,
    /// How many levels it has.
    pub depth: u32,
    /// Whether it, or anything in it, assigns or reads input.
    pub writes: bool,
    /// The same, for a call.
    pub calls: bool,
    /// The same, for an operand that is not always evaluated.
    pub is_lazy: bool,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Constant(Constant),
    Variable(Symbol),
    /// An operation that evaluates all its operands, and a call.
    Apply(Term, Vec<Node>),
    /// Operators that apply from left to right.
    Chain(Box<Node>, Vec<Link>),
    /// `&&` if true, and else `||`.
    Logic(bool, Vec<Node>),
    /// `c ? a : b`
    Choice(Box<[Node; 3]>),
    /// `a, b`
    Sequence(Vec<Node>),
    Assign(Box<Assignment>),
    /// Within [`Assignment::combined`], what the place held.
    Old,
    /// Within that, the right side.
    Operand,
    /// `a[i]`
    Element(Box<[Node; 2]>),
    /// `*p`
    Pointee(Box<Node>),
    /// `s.f`, and how far into `s` that is if it is known.
    Field(Box<Node>, Box<str>, Option<Size>),
    /// `&x`
    Address(Box<Node>),
    /// A count of elements multiplied by their size, or an amount of memory divided by it.
    Scaled(BinaryOp, Box<Node>, Size),
    /// `[a, b]`: a new array.
    Elements(Vec<Node>),
    /// Input into some places. Its value is how many.
    Read(Vec<Node>),
    /// The next input, as a value.
    Input,
    /// Output, and whether the values share a line.
    Print(Vec<Node>, bool),
}

/// An operator, and its right operand.
#[derive(Clone, Debug)]
pub struct Link {
    pub op: BinaryOp,
    pub right: Node,
}

/// `x = e`, `x += e` or `x++`.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub place: Node,
    pub operand: Node,
    /// What is stored, if that is not just the operand.
    pub combined: Option<Node>,
    /// Whether its value is what the place held.
    pub gives_old: bool,
}

impl Shape {
    /// Its operands, in order.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let (first, links): (&[Node], &[Link]) = match self {
            Self::Constant(_) | Self::Variable(_) | Self::Old | Self::Operand | Self::Input => {
                (&[], &[])
            }
            Self::Apply(_, all)
            | Self::Logic(_, all)
            | Self::Sequence(all)
            | Self::Elements(all)
            | Self::Read(all)
            | Self::Print(all, _) => (all, &[]),
            Self::Chain(first, links) => (std::slice::from_ref(first), links),
            Self::Choice(all) => (&all[..], &[]),
            Self::Element(both) => (&both[..], &[]),
            Self::Assign(assignment) => (std::slice::from_ref(&assignment.place), &[]),
            Self::Pointee(only)
            | Self::Field(only, ..)
            | Self::Address(only)
            | Self::Scaled(_, only, _) => (std::slice::from_ref(only), &[]),
        };
        let assigned =
            if let Self::Assign(assignment) = self { Some(&assignment.operand) } else { None };
        first.iter().chain(links.iter().map(|link| &link.right)).chain(assigned)
    }
}

impl Node {
    pub fn new(shape: Shape, ty: Type, span: Span) -> Self {
        let mut node = Self {
            writes: matches!(shape, Shape::Assign(_) | Shape::Read(_) | Shape::Input),
            calls: matches!(shape, Shape::Apply(Term::Call(..), _) | Shape::Print(..)),
            is_lazy: matches!(shape, Shape::Logic(..) | Shape::Choice(_)),
            shape: Shape::Input,
            depth: 1,
            ty,
            span,
        };
        shape.children().for_each(|child| node.take_in(child));
        Self { shape, ..node }
    }

    /// Takes note of an operand.
    pub(super) fn take_in(&mut self, child: &Self) {
        self.depth = self.depth.max(child.depth + 1);
        self.writes |= child.writes;
        self.calls |= child.calls;
        self.is_lazy |= child.is_lazy;
    }

    pub fn integer(value: i64, span: Span) -> Self {
        Self::new(Shape::Constant(Constant::Integer(value)), Type::INT, span)
    }

    pub fn text(text: &str, span: Span) -> Self {
        Self::new(Shape::Constant(Constant::Text(text.into())), Type::Text, span)
    }

    pub fn apply(term: Term, operands: Vec<Self>, ty: Type, span: Span) -> Self {
        Self::new(Shape::Apply(term, operands), ty, span)
    }

    /// Something that has a graph and sets, but at which a run stops and says `what` it is.
    pub fn unmodelled(what: &str, operands: Vec<Self>, ty: Type, span: Span) -> Self {
        let form = if operands.is_empty() { Form::Atom } else { Form::Instruction };
        Self::apply(Term::opaque(form, what, operands.len()), operands, ty, span)
    }

    /// Whether it can be assigned to.
    pub fn is_place(&self) -> bool {
        matches!(
            self.shape,
            Shape::Variable(_)
                | Shape::Old
                | Shape::Element(_)
                | Shape::Pointee(_)
                | Shape::Field(..)
        )
    }

    /// Its value, if that takes only what is `known` of variables.
    pub fn evaluate(&self, known: &dyn Fn(Symbol) -> Option<i64>) -> Option<Value<'_>> {
        let truth = |node: &Self| node.evaluate(known).map(Value::is_true);
        match &self.shape {
            Shape::Constant(constant) => Some(constant.into()),
            Shape::Variable(symbol) => known(*symbol).map(Value::Integer),
            Shape::Apply(term, operands) if operands.len() == 1 => {
                let operand = operands[0].evaluate(known)?;
                term.compute(|| Ok::<_, Fault>(operand)).ok()?
            }
            Shape::Chain(first, links) => {
                links.iter().try_fold(first.evaluate(known)?, |left, link| {
                    left.binary(link.op, link.right.evaluate(known)?).ok()
                })
            }
            Shape::Logic(is_and, all) => {
                let deciding = all.iter().map(truth).find(|truth| *truth != Some(*is_and));
                deciding.unwrap_or(Some(*is_and)).map(Value::Boolean)
            }
            Shape::Choice(all) => all[if truth(&all[0])? { 1 } else { 2 }].evaluate(known),
            _ => None,
        }
    }
}
