//! Where values are kept. An array or a record is one object, and a part of it is at an offset.

use std::{mem, slice};

use super::values::integer;
use super::{Rule, Translator};
use crate::ir::{
    Access, Action, BinaryOp, Builtin, Constant, Expr, Form, Place, Span, Term, UnaryOp,
};
use crate::syntax::Results;
use crate::syntax::structured::tree::{Assignment, Node, Shape, Size, Storage, Type};

/// A place in memory.
struct Located {
    /// An array, or a pointer.
    base: Expr,
    offset: Option<Expr>,
    /// Whether the base is a pointer, and so could be to a variable.
    is_pointer: bool,
}

impl Translator<'_> {
    /// The value of something that can be assigned to. That of an array is its address.
    pub(super) fn load(&mut self, node: &Node) -> Expr {
        if (node.ty.is_aggregate() || matches!(node.ty, Type::Function(_)))
            && !matches!(node.shape, Shape::Field(_, _, None))
        {
            return self.address(node);
        }
        let place = self.place(node, false);
        self.content(&place, node)
    }

    fn content(&self, place: &Place, node: &Node) -> Expr {
        match place {
            Place::Var(var) => Term::Var(*var).into(),
            // Memory that was cleared, or given as an input, may hold a whole number for a float.
            Place::Memory(load)
                if matches!(node.ty, Type::Float(_)) && !self.is_of_floats(load) =>
            {
                Expr::apply(Term::Unary(UnaryOp::ToFloat), [load.clone()])
            }
            Place::Memory(load) => load.clone(),
        }
    }

    /// Whether a load is from an array that is declared to hold floats.
    fn is_of_floats(&self, load: &Expr) -> bool {
        let ty = load.terms[0].var().and_then(|var| self.type_of(var));
        ty.is_some_and(|ty| matches!((ty, ty.innermost()), (Type::Array(..), Type::Float(_))))
    }

    pub(super) fn address(&mut self, node: &Node) -> Expr {
        match &node.shape {
            Shape::Variable(symbol) if !node.ty.is_aggregate() => {
                return Term::AddressOf(self.variables[symbol]).into();
            }
            Shape::Field(owner, name, None) => {
                return Expr::apply(
                    Term::opaque(Form::FieldAddress, name, 1),
                    [self.operand(owner)],
                );
            }
            _ => {}
        }
        let Located { base, offset, .. } = self.locate(node);
        // A local array is made when it is first stored into, or its address is first taken.
        let is_local = |var| {
            self.type_of(var).is_some_and(Type::is_aggregate)
                && self.unit.variables[self.symbols[var.index()]].storage == Storage::Local
        };
        let base = base
            .as_var()
            .filter(|&var| is_local(var))
            .map_or(base, |var| Term::AddressOf(var).into());
        match offset {
            Some(offset) => Expr::apply(
                Term::Binary(BinaryOp::Add),
                [self.simplified(base, Rule::Address, node.span), offset],
            ),
            None => base,
        }
    }

    /// The place that `node` names, which may be about to be `stored` into.
    fn place(&mut self, node: &Node, is_stored: bool) -> Place {
        let load =
            |access, operands: Vec<Expr>| Place::Memory(Expr::apply(Term::Load(access), operands));
        match &node.shape {
            Shape::Variable(symbol) => return Place::Var(self.variables[symbol]),
            Shape::Field(owner, name, None) => {
                return load(Access::Field(name.clone()), vec![self.operand(owner)]);
            }
            // A row of an array that nothing declares is made by the first store into it.
            Shape::Element(both)
                if is_stored
                    && !self.unit.makes_arrays
                    && both[0].ty.pointee().is_none()
                    && matches!(both[0].shape, Shape::Element(_)) =>
            {
                let row = self.place(&both[0], true);
                return load(
                    Access::Index,
                    vec![self.content(&row, &both[0]), self.offset(&both[1], Size::WORD)],
                );
            }
            _ => {}
        }
        match self.locate(node) {
            Located { base, offset: None, is_pointer: true } => load(Access::Pointer, vec![base]),
            Located { base, offset: Some(offset), is_pointer: true }
                if self.unit.points_to_variables =>
            {
                let sum = Expr::apply(Term::Binary(BinaryOp::Add), [base, offset]);
                load(Access::Pointer, vec![self.simplified(sum, Rule::Address, node.span)])
            }
            Located { base, offset, .. } => {
                load(Access::Index, vec![base, offset.unwrap_or_else(|| integer(0))])
            }
        }
    }

    fn locate(&mut self, node: &Node) -> Located {
        match &node.shape {
            Shape::Variable(symbol) => Located {
                base: Term::Var(self.variables[symbol]).into(),
                offset: None,
                is_pointer: false,
            },
            Shape::Pointee(pointer) => {
                Located { is_pointer: !pointer.ty.is_aggregate(), ..self.start_of(pointer) }
            }
            Shape::Field(owner, _, Some(offset)) => {
                let (start, offset) = (self.start_of(owner), integer(self.amount(*offset)));
                self.moved(start, offset, node.span)
            }
            Shape::Element(both) => {
                let ([array, index], mut start) = (&**both, self.start_of(&both[0]));
                if start.is_pointer {
                    start.base = self.held(start.base, slice::from_ref(index), array.span);
                }
                start.offset = start
                    .offset
                    .map(|offset| self.held(offset, slice::from_ref(index), array.span));
                let offset = self
                    .offset(index, array.ty.pointee().and_then(Type::size).unwrap_or(Size::WORD));
                self.moved(start, offset, node.span)
            }
            _ => unreachable!("nothing else is a place"),
        }
    }

    /// Where an array or a record starts, or where a pointer points.
    fn start_of(&mut self, node: &Node) -> Located {
        let is_within = node.ty.is_aggregate()
            && node.is_place()
            && !matches!(node.shape, Shape::Field(_, _, None));
        if is_within {
            self.locate(node)
        } else {
            Located {
                base: self.operand(node),
                offset: None,
                is_pointer: node.ty.pointee().is_some(),
            }
        }
    }

    fn offset(&mut self, index: &Node, size: Size) -> Expr {
        let offset = self.scaled(BinaryOp::Multiply, index, size);
        self.simplified(offset, Rule::Offset, index.span)
    }

    fn moved(&mut self, start: Located, by: Expr, span: Span) -> Located {
        let constant = |value: &Expr| {
            if let [Term::Constant(Constant::Integer(value))] = *value.terms {
                Some(value)
            } else {
                None
            }
        };
        let offset =
            match (start.offset.as_ref().map_or(Some(0), constant), constant(&by), start.offset) {
                (Some(first), Some(second), _) => integer(first.wrapping_add(second)),
                (Some(0), ..) | (.., None) => by,
                (_, Some(0), Some(offset)) => offset,
                (.., Some(offset)) => self.simplified(
                    Expr::apply(Term::Binary(BinaryOp::Add), [offset, by]),
                    Rule::Offset,
                    span,
                ),
            };
        Located { offset: Some(offset), ..start }
    }

    /// Makes an assignment, and returns its value if that `is_wanted`.
    pub(super) fn assign(&mut self, assignment: &Assignment, span: Span, is_wanted: bool) -> Expr {
        let Assignment { place: target, operand, combined, gives_old } = assignment;
        if let Type::Record(_) = target.ty {
            return self.copy(target, operand, span);
        } else if matches!((&operand.shape, combined, is_wanted), (Shape::Input, None, false)) {
            self.read(slice::from_ref(target), span);
            return integer(0);
        }
        // The right side comes first, unless neither side can disturb the other.
        let is_variable = matches!(target.shape, Shape::Variable(_));
        let early = (combined.is_some()
            || !is_variable && (target.has_effects() || operand.has_effects()))
        .then(|| {
            let value = self.operand(operand);
            let is_due = operand.calls && value.terms.len() > 1;
            if is_due {
                self.kept(value, Rule::Call, operand.span)
            } else {
                self.held(value, slice::from_ref(target), operand.span)
            }
        });
        // A place that is both read and written must not make its calls twice.
        let splits = self.splits;
        self.splits |= combined.is_some() && target.calls;
        let place = self.place(target, true);
        self.splits = splits;

        let mut old = self.content(&place, target);
        if *gives_old && is_wanted {
            old = self.kept(old, Rule::Keep, target.span);
        }
        let last = combined.as_ref().unwrap_or(operand);
        let outer = mem::replace(&mut self.given, [old.clone(), early.clone().unwrap_or_default()]);
        let mut value = match early {
            Some(value) if combined.is_none() => value,
            _ if is_variable && self.conventions.results == Results::Direct => self.value(last),
            _ => self.operand(last),
        };
        self.given = outer;
        if is_wanted && !gives_old && !is_variable && !matches!(*value.terms, [Term::Constant(_)]) {
            value = self.kept(value, Rule::Keep, span);
        }
        let result = if *gives_old {
            old
        } else {
            place.var().map_or(value.clone(), |var| Term::Var(var).into())
        };
        let rule = if value.terms.iter().any(|term| matches!(term, Term::Call(..))) {
            Rule::Call
        } else {
            Rule::Assignment
        };
        self.emit(Action::Assign(place, value), span);
        self.step(rule, span, &[]);
        result
    }

    /// Copies a record, and returns where to.
    fn copy(&mut self, target: &Node, source: &Node, span: Span) -> Expr {
        let size = integer(self.amount(target.ty.size().unwrap_or_default()));
        let (from, to) = (self.operand(source), self.operand(target));
        self.kept(
            Expr::apply(Term::Builtin(Builtin::Move), [to, from, size]),
            Rule::Assignment,
            span,
        )
    }

    /// Reads input into `places`. An input has no type, so it is then given theirs.
    pub(super) fn read(&mut self, places: &[Node], span: Span) {
        let untyped =
            |node: &Node| Node::new(Shape::Old, Type::Unknown, node.span).converted(&node.ty);
        let is_plain = |node: &Node| {
            matches!((&node.shape, untyped(node).shape), (Shape::Variable(_), Shape::Old))
        };
        if places.iter().all(is_plain) {
            let places = places.iter().map(|node| self.place(node, true)).collect();
            return self.transput(Action::Read(places), span);
        }
        for node in places {
            let (splits, typed) = (self.splits, untyped(node));
            self.splits |= node.calls;
            let place = self.place(node, true);
            self.splits = splits;
            self.transput(Action::Read([place.clone()].into()), span);
            if !matches!(typed.shape, Shape::Old) {
                self.given[0] = match &place {
                    Place::Var(var) => Term::Var(*var).into(),
                    Place::Memory(load) => load.clone(),
                };
                let value =
                    if place.var().is_some() { self.value(&typed) } else { self.operand(&typed) };
                self.emit(Action::Assign(place, value), span);
                self.step(Rule::Conversion, span, &[]);
            }
        }
    }
}
