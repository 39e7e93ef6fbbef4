//! The values that declarations give.

use super::scopes::Meaning;
use super::{Outcome, Parser, unsupported};
use crate::ir::Span;
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Kind, Token};
use crate::syntax::structured::tree::{Node, Shape, Symbol, Type};

impl Parser<'_> {
    /// What follows the `=` of a declaration, as an assignment to its variable.
    pub(super) fn initialiser(&mut self, symbol: Symbol, name: Span) -> Outcome<Node> {
        let (start, ty) = (self.at, self.unit.variables[symbol].ty.clone());
        self.draft.mention(symbol);
        let whole = |ty: &Type| Node::new(Shape::Variable(symbol), ty.clone(), name);
        let is_filled = matches!(ty, Type::Array(..)) || ty.is_aggregate() && self.is_at("{");
        if !is_filled {
            let value = if self.is_at("{") { self.elements(&ty)? } else { self.assignment()? };
            let span = name.to(value.span);
            return Ok(match &ty {
                Type::Reference(referent) => whole(&Type::Pointer(referent.clone())).assigned(
                    None,
                    self.address_of(value, span)?,
                    false,
                    span,
                ),
                _ => whole(&ty).assigned(None, value, false, span),
            });
        }
        if !self.is_at("{") && self.next().kind != Kind::Text {
            return Err(self.missing("a list of values in braces"));
        }
        let mut stores = Vec::new();
        let count = self.fill(&whole(&ty), &mut stores)?;
        if let Type::Array(_, size @ None) = &mut self.unit.variables[symbol].ty {
            *size = Some(count);
        }
        let span = name.to(self.span_from(start));
        stores.insert(0, self.zeroed(symbol, span));
        self.checked(Node::new(Shape::Sequence(stores), Type::Void, span))
    }

    /// Gives a variable the value that C does where none is written.
    pub(super) fn zeroed(&self, symbol: Symbol, span: Span) -> Node {
        let zero = Node::zero(&self.unit.variables[symbol].ty, span);
        Node::new(Shape::Variable(symbol), Type::Unknown, span).assigned(None, zero, false, span)
    }

    /// `{a, b}` as a value of type `ty`, which is a new array unless that is a number.
    pub(super) fn elements(&mut self, ty: &Type) -> Outcome<Node> {
        let (start, element) = (self.at, ty.element().cloned().unwrap_or_default());
        let one = |this: &mut Self| {
            Ok(if this.is_at("{") {
                this.elements(&element)?
            } else {
                this.assignment()?.converted(&element)
            })
        };
        let mut all = self.list("}", one)?;
        Ok(match ty {
            Type::Integer(..) | Type::Float(_) | Type::Pointer(_) => {
                all.pop().unwrap_or_else(|| Node::zero(ty, self.span_from(start)))
            }
            _ => Node::new(Shape::Elements(all), ty.clone(), self.span_from(start)),
        })
    }

    /// Reads the value of `place`, and adds what stores it. Returns how many parts of it are given.
    fn fill(&mut self, place: &Node, stores: &mut Vec<Node>) -> Outcome<i64> {
        let mut store = |place: Node, value: Node| {
            let span = value.span;
            stores.push(place.assigned(None, value, false, span));
        };
        let is_string =
            |token: &Token| token.kind == Kind::Text && token.text.starts_with(['"', '“']);
        let braces = usize::from(self.is_at("{"));
        match &place.ty {
            _ if matches!(self.next().key, "." | "[") => Err(unsupported(
                self.next().span,
                "naming the element or the field that a value is for",
            )),
            Type::Array(element, size)
                if matches!(**element, Type::Integer(1, _)) && is_string(self.ahead(braces)) =>
            {
                let (start, bytes) = match braces {
                    0 => (self.at, self.quoted_bytes()),
                    _ => (self.at, self.list("}", |this| Ok(this.quoted_bytes()))?.concat()),
                };
                let number = |value| Node::integer(value, self.span_from(start));
                for (index, &byte) in (0..size.unwrap_or(i64::MAX)).zip(&bytes) {
                    let element = place.clone().element(number(index), self.span_from(start));
                    store(element, number(byte.into()));
                }
                Ok(bytes.len() as i64 + 1)
            }
            ty if ty.is_aggregate() && self.is_at("{") => self.bracketed("}", |this| {
                let count = this.fill_parts(place, stores)?;
                this.eat(",");
                if this.is_at("}") {
                    Ok(count)
                } else {
                    Err(Diagnostic::error(
                        this.next().span,
                        "there are more values here than there is room for",
                    ))
                }
            }),
            Type::Array(..) => self.nested(|this| this.fill_parts(place, stores)),
            Type::Record(_)
                if !self.next().is_word()
                    || !matches!(self.scopes.get(&self.next().name()), Some(&Meaning::Variable(symbol)) if self.unit.variables[symbol].ty.record().is_some()) =>
            {
                self.nested(|this| this.fill_parts(place, stores))
            }
            ty => {
                let value = if self.is_at("{") { self.elements(ty)? } else { self.assignment()? };
                store(place.clone(), value);
                Ok(1)
            }
        }
    }

    /// Reads values for as many elements or fields of `place` as there are both.
    fn fill_parts(&mut self, place: &Node, stores: &mut Vec<Node>) -> Outcome<i64> {
        let (record, span) = (place.ty.record(), self.next().span);
        let part = |index: i64| match (&place.ty, &record) {
            (Type::Array(_, size), _) => (index < size.unwrap_or(i64::MAX))
                .then(|| place.clone().element(Node::integer(index, span), span)),
            (_, Some(record)) => place.clone().field(
                &record
                    .fields()
                    .get(index as usize)
                    .filter(|_| index == 0 || !record.is_union)?
                    .name,
                span,
            ),
            _ => None,
        };
        let mut count = 0;
        while let Some(part) = part(count).filter(|_| {
            !self.is_at("}") && (count == 0 || self.is_at(",") && self.ahead(1).key != "}")
        }) {
            let before = self.at;
            self.eat(if count == 0 { "" } else { "," });
            self.fill(&part, stores)?;
            count += 1;
            if self.at == before {
                break;
            }
        }
        Ok(count)
    }
}
