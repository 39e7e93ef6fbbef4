//! Puts nodes together by C's rules: every conversion and every scaling is made a node of its own,
//! so that what comes later need not know the rules.

use super::{Assignment, Link, Node, Shape, Size, Type};
use crate::ir::{BinaryOp, Builtin, Constant, Form, Scalar, Span, Term, UnaryOp};

impl Node {
    /// Its value as a variable of type `to` would hold it.
    pub fn converted(self, to: &Type) -> Self {
        let scalar = match (&self.ty, to) {
            (Type::Text, Type::Pointer(_)) => {
                return self.wrapped(Term::Builtin(Builtin::Characters), to.clone());
            }
            (Type::Truth, Type::Truth | Type::Integer(..))
            | (Type::Unknown, Type::Integer(4.., true)) => None,
            (_, Type::Truth) => Some(Scalar::Truth),
            (from, Type::Float(16)) if !matches!(from, Type::Float(16)) => {
                return self.wrapped(Term::opaque(Form::Function, "long_double", 1), to.clone());
            }
            (Type::Float(from), Type::Float(bytes)) if from <= bytes => None,
            (_, Type::Float(4)) => Some(Scalar::Single),
            (_, Type::Float(_)) => Some(Scalar::Double),
            (Type::Float(_), Type::Integer(4.., true)) => Some(Scalar::Signed(64)),
            (&Type::Integer(from, was_signed), &Type::Integer(bytes, is_signed))
                if from < bytes && (is_signed || !was_signed)
                    || (from, was_signed) == (bytes, is_signed) =>
            {
                None
            }
            (_, &Type::Integer(bytes, is_signed)) => Some(if is_signed {
                Scalar::Signed(8 * bytes)
            } else {
                Scalar::Unsigned(8 * bytes)
            }),
            _ => return self,
        };
        let Some(term) = scalar.map(|scalar| Term::Convert(scalar, None)) else {
            return Self { ty: to.clone(), ..self };
        };
        let folded = match &self.shape {
            Shape::Constant(constant) => {
                Constant::fold(&[Term::Constant(constant.clone()), term.clone()], |_| None)
            }
            _ => None,
        };
        match folded {
            Some(constant) => Self::new(Shape::Constant(constant), to.clone(), self.span),
            None => self.wrapped(term, to.clone()),
        }
    }

    /// `(to) self`, where the type is `written` so.
    pub fn cast(self, to: &Type, written: &str, span: Span) -> Self {
        let is_zero = matches!(self.shape, Shape::Constant(Constant::Integer(0)));
        let is_faithful = match (self.ty.element(), to.element()) {
            (Some(from), Some(to)) => from.is_laid_out_as(to),
            (Some(_), None) => matches!(to, Type::Void | Type::Truth),
            (None, Some(_)) => is_zero || matches!(self.ty, Type::Unknown | Type::Text),
            (None, None) => true,
        };
        let mut node = match is_faithful {
            true if matches!((&self.ty, to), (Type::Unknown, Type::Integer(4.., true))) => {
                self.wrapped(Term::Convert(Scalar::Signed(64), None), to.clone())
            }
            true => self.converted(to),
            false => self.wrapped(Term::opaque(Form::Cast, written, 1), to.clone()),
        };
        if let Shape::Apply(Term::Convert(_, spelling), _) = &mut node.shape {
            *spelling = Some(written.into());
        }
        // An array stands for its address, which must not be taken for another array.
        let node = if node.ty.is_aggregate() {
            Self::new(Shape::Sequence(vec![node]), Type::Void, span)
        } else {
            node
        };
        Self { ty: to.clone(), span, ..node }
    }

    fn wrapped(self, term: Term, ty: Type) -> Self {
        let span = self.span;
        Self::apply(term, vec![self], ty, span)
    }

    /// The same, as a pointer if it is a string.
    pub fn decayed(self) -> Self {
        if matches!(self.ty, Type::Text) { self.converted(&Type::CHAR.pointer()) } else { self }
    }

    pub fn unary(self, op: UnaryOp, span: Span) -> Self {
        let ty = if op == UnaryOp::Not { Type::Truth } else { self.ty.promoted() };
        match &self.shape {
            Shape::Constant(literal)
                if op == UnaryOp::Negate
                    && let Some(negative) = literal.negated() =>
            {
                Self::new(Shape::Constant(negative), ty, span)
            }
            _ => Self::apply(Term::Unary(op), vec![self], ty, span),
        }
        .within_range()
    }

    /// `self op right`
    pub fn binary(self, op: BinaryOp, right: Self) -> Self {
        use BinaryOp::*;
        let span = self.span.to(right.span);
        let stride = |pointee: &Type| pointee.size().unwrap_or(Size::WORD);
        match (op, self.ty.pointee().cloned(), right.ty.pointee().is_some()) {
            (And | Or, ..) => self.logic(op == And, right),
            (Subtract, Some(pointee), true) => {
                self.linked(op, right, Type::LONG).scaled(Divide, stride(&pointee))
            }
            (Add | Subtract, Some(pointee), false) => {
                self.linked(op, right.scaled(Multiply, stride(&pointee)), pointee.pointer())
            }
            (Add, None, true) => Self { span, ..right.binary(op, self) },
            (ShiftLeft | ShiftRight, ..) => {
                let ty = self.ty.promoted();
                self.linked(op, right, ty).within_range()
            }
            _ => {
                let ty = common(&self.ty, &right.ty);
                let widened = |node: Self| {
                    if matches!(node.ty, Type::Unknown) && op != Divide {
                        node
                    } else {
                        node.converted(&ty)
                    }
                };
                let (left, right) = (widened(self), widened(right));
                let can_overflow = !matches!((op, &ty), (Divide | Remainder, Type::Integer(..)));
                let result =
                    left.linked(op, right, if op.is_comparison() { Type::Truth } else { ty });
                if can_overflow { result.within_range() } else { result }
            }
        }
    }

    fn linked(mut self, op: BinaryOp, right: Self, ty: Type) -> Self {
        let span = self.span.to(right.span);
        if !matches!(self.shape, Shape::Chain(..)) {
            self = Self::new(Shape::Chain(self.into(), Vec::new()), Type::Unknown, span);
        }
        self.take_in(&right);
        if let Shape::Chain(_, links) = &mut self.shape {
            links.push(Link { op, right });
        }
        Self { ty, span, ..self }
    }

    fn logic(mut self, is_and: bool, right: Self) -> Self {
        let span = self.span.to(right.span);
        if !matches!(self.shape, Shape::Logic(own, _) if own == is_and) {
            self = Self::new(Shape::Logic(is_and, vec![self]), Type::Truth, span);
        }
        self.take_in(&right);
        if let Shape::Logic(_, operands) = &mut self.shape {
            operands.push(right);
        }
        Self { span, ..self }
    }

    /// The result of an operator, wrapped or rounded if its type is not simply 64 bits wide.
    fn within_range(self) -> Self {
        let ty = self.ty.clone();
        match ty {
            Type::Integer(_, false) => Self { ty: Type::LONG, ..self }.converted(&ty),
            Type::Float(4) => Self { ty: Type::DOUBLE, ..self }.converted(&ty),
            _ => self,
        }
    }

    pub fn scaled(self, op: BinaryOp, size: Size) -> Self {
        let span = self.span;
        Self::new(Shape::Scaled(op, self.into(), size), Type::LONG, span)
    }

    /// `self ? yes : no`
    pub fn choice(self, yes: Self, no: Self) -> Self {
        let ty = match (&yes.ty, &no.ty) {
            (ty, _) | (_, ty) if ty.pointee().is_some() => {
                ty.pointee().cloned().unwrap_or_default().pointer()
            }
            (Type::Truth, Type::Truth)
            | (Type::Integer(1, _), Type::Integer(1, _))
            | (Type::Text | Type::Record(_) | Type::List(_) | Type::Void, _) => yes.ty.clone(),
            (a, b) => common(a, b),
        };
        let span = self.span.to(no.span);
        Self::new(Shape::Choice([self, yes.converted(&ty), no.converted(&ty)].into()), ty, span)
    }

    /// `self = operand`, or `self op= operand`.
    pub fn assigned(
        self,
        op: Option<BinaryOp>,
        operand: Self,
        gives_old: bool,
        span: Span,
    ) -> Self {
        let (ty, given) =
            (self.ty.clone(), |shape, node: &Self| Self::new(shape, node.ty.clone(), node.span));
        let (operand, combined) = match op {
            None => (operand.converted(&ty), None),
            Some(op) => {
                let right = if matches!(operand.shape, Shape::Constant(_)) {
                    operand.clone()
                } else {
                    given(Shape::Operand, &operand)
                };
                let combined = given(Shape::Old, &self).binary(op, right).converted(&ty);
                (operand, Some(Self { span, ..combined }))
            }
        };
        Self::new(
            Shape::Assign(Assignment { place: self, operand, combined, gives_old }.into()),
            ty,
            span,
        )
    }

    /// `self[index]`
    pub fn element(self, index: Self, span: Span) -> Self {
        let both =
            if index.ty.pointee().is_some() { [index, self] } else { [self.decayed(), index] };
        let ty = both[0].ty.element().cloned().unwrap_or_default();
        Self::new(Shape::Element(both.into()), ty, span)
    }

    /// `*self`
    pub fn pointee(self, span: Span) -> Self {
        let pointer = self.decayed();
        let ty = pointer.ty.element().cloned().unwrap_or_default();
        Self::new(Shape::Pointee(pointer.into()), ty, span)
    }

    /// `self.name`, unless `self` is a record that has no such field.
    pub fn field(self, name: &str, span: Span) -> Option<Self> {
        let (ty, offset) = match self.ty.record().filter(|record| record.layout.get().is_some()) {
            Some(record) => {
                let field = record.fields().iter().find(|field| *field.name == *name)?;
                (field.ty.clone(), (!record.is_union).then_some(field.offset))
            }
            None => (Type::Unknown, None),
        };
        Some(Self::new(Shape::Field(self.into(), name.into(), offset), ty, span))
    }

    /// `&self`
    pub fn address(self, span: Span) -> Self {
        let ty = self.ty.clone().pointer();
        Self::new(Shape::Address(self.into()), ty, span)
    }

    /// How many elements it has, as an array.
    pub fn length(self, span: Span) -> Self {
        match self.ty {
            Type::Array(_, Some(count)) => Self::integer(count, span),
            Type::Text => Self::apply(Term::call("strlen", 1), vec![self], Type::INT, span),
            _ => Self::apply(Term::Builtin(Builtin::Length), vec![self], Type::INT, span),
        }
    }

    /// A new array of `count` things of some `size`, with `value` throughout.
    pub fn filled(count: Self, size: Size, value: Self, ty: Type) -> Self {
        let span = count.span;
        Self::apply(
            Term::Builtin(Builtin::Filled),
            vec![count.scaled(BinaryOp::Multiply, size), value],
            ty,
            span,
        )
    }

    /// What a variable of type `ty` starts as, where it is not left unset.
    pub fn zero(ty: &Type, span: Span) -> Self {
        let zero = Self::integer(0, span).converted(ty.innermost());
        match ty.is_aggregate() {
            true => Self::filled(
                Self::integer(1, span),
                ty.size().unwrap_or_default(),
                zero,
                Type::Unknown,
            ),
            false => zero,
        }
    }
}

/// The type in which arithmetic on two operands is done.
fn common(a: &Type, b: &Type) -> Type {
    match (a.promoted(), b.promoted()) {
        (Type::Float(a), Type::Float(b)) => Type::Float(a.max(b)),
        (float @ Type::Float(_), _) | (_, float @ Type::Float(_)) => float,
        (Type::Integer(a, is_signed), Type::Integer(b, also)) => {
            let (bytes, is_unsigned) = (a, !is_signed).max((b, !also));
            Type::Integer(bytes, !is_unsigned)
        }
        _ => Type::Unknown,
    }
}
