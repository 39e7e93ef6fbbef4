//! Statements that pseudocode has and C does not: `set x to 1`, `swap a and b`, `a, b := b, a`.

use super::{Outcome, Parser};
use crate::ir::{BinaryOp, Form, Span, Term};
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Kind, follows_variable};
use crate::syntax::structured::tree::{Node, Shape, Storage, Type};

/// The words that start a phrase, in any letter case.
const VERBS: [&str; 10] = [
    "set",
    "add",
    "subtract",
    "increment",
    "decrement",
    "swap",
    "exchange",
    "use",
    "assert",
    "assume",
];

impl Parser<'_> {
    fn verb(&self) -> Option<&'static str> {
        VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(self.next().text))
    }

    /// Whether `... = e` is next, or a verb and then an operand.
    pub(super) fn starts_phrase(&self) -> bool {
        let after = self.ahead(1);
        if self.is_at("...") {
            return follows_variable(after);
        }
        (after.kind != Kind::Symbol || after.key == "!")
            && !after.starts_line
            && self.verb().is_some()
            && !self.is_declared(self.next())
    }

    pub(super) fn phrase(&mut self) -> Outcome<Node> {
        let (start, verb) = (self.at, self.verb());
        self.keyword();
        let node = match verb {
            Some("set") => {
                let place = self.place()?;
                self.link(&["to", "=", ":=", "←"])?;
                place.assigned(None, self.assignment()?, false, self.span_from(start))
            }
            Some(verb @ ("add" | "subtract")) => {
                let amount = self.conditional()?;
                self.link(if verb == "add" { &["to"] } else { &["from"] })?;
                moved(self.place()?, verb == "add", Some(amount), self.span_from(start))
            }
            Some(verb @ ("increment" | "decrement")) => {
                let place = self.place()?;
                let amount = self.eat("by").then(|| self.conditional()).transpose()?;
                moved(place, verb == "increment", amount, self.span_from(start))
            }
            Some("swap" | "exchange") => {
                let one = self.place()?;
                self.link(&["with", "and", ","])?;
                let other = self.place()?;
                self.swapped(one, other, self.span_from(start))
            }
            Some("assert") => {
                let holds = vec![self.assignment()?];
                Node::apply(Term::call("assert", 1), holds, Type::Void, self.span_from(start))
            }
            _ => {
                if verb.is_none() {
                    self.keyword();
                }
                let values = self.several(Self::assignment)?;
                let term = Term::opaque(Form::Use, "use", values.len());
                Node::apply(term, values, Type::Void, self.span_from(start))
            }
        };
        self.checked(node)
    }

    /// `a, b := b, a`, after its `first` place.
    pub(super) fn simultaneous(&mut self, first: Node) -> Outcome<Node> {
        let (from, mut places) = (first.span, vec![first]);
        self.expect(",")?;
        places.extend(self.several(Self::place)?);
        self.link(&[":=", "←", "="])?;
        let (values, span) = (self.several(Self::assignment)?, from.to(self.previous().span));
        if values.len() != places.len() {
            let message = "each place on the left needs a value of its own on the right";
            return Err(Diagnostic::error(span, message));
        }
        Ok(self.all_at_once(places, values, span))
    }

    /// What a statement does that is a call of `inc`, `swap` or the like, which the text does not
    /// define. Any other is as it was.
    pub(super) fn as_procedure(&mut self, node: Node) -> Node {
        let Shape::Apply(Term::Call(name, _), operands) = &node.shape else { return node };
        let is_value =
            |each: &Node| each.is_place() && !each.ty.is_aggregate() && each.ty.pointee().is_none();
        match (&*name.to_ascii_lowercase(), &operands[..]) {
            _ if self.scopes.get(name).is_some() || !operands.first().is_some_and(is_value) => node,
            ("swap" | "exchange", [one, other]) if is_value(other) => {
                self.swapped(one.clone(), other.clone(), node.span)
            }
            // In C a call cannot change its argument.
            _ if self.style.is_c => node,
            (verb @ ("inc" | "dec"), [place, amount @ ..]) if amount.len() < 2 => {
                moved(place.clone(), verb == "inc", amount.first().cloned(), node.span)
            }
            ("get", [_]) => Node::new(Shape::Read(operands.clone()), Type::Void, node.span),
            _ => node,
        }
    }

    fn swapped(&mut self, one: Node, other: Node, span: Span) -> Node {
        self.all_at_once(vec![one.clone(), other.clone()], vec![other, one], span)
    }

    /// Every value and index is worked out before any place is written.
    fn all_at_once(&mut self, places: Vec<Node>, values: Vec<Node>, span: Span) -> Node {
        let mut steps = Vec::new();
        let mut held = |value: Node| {
            let (hidden, assignment) = self.hidden("held", value);
            steps.push(assignment);
            hidden
        };
        let values: Vec<_> = values.into_iter().map(&mut held).collect();
        let mut writes_variable = false;
        let mut stores = Vec::new();
        for (mut place, value) in places.into_iter().zip(values) {
            let mut part = &mut place;
            while let Shape::Element(both) = &mut part.shape {
                if writes_variable {
                    both[1] = held(both[1].clone());
                }
                part = &mut both[0];
            }
            writes_variable |= matches!(place.shape, Shape::Variable(_));
            stores.push(place.assigned(None, value, false, span));
        }
        steps.extend(stores);
        Node::new(Shape::Sequence(steps), Type::Void, span)
    }

    /// A variable that the user does not see, and what gives it `value`.
    pub(super) fn hidden(&mut self, name: &str, value: Node) -> (Node, Node) {
        let span = value.span;
        let symbol = self.new_variable(name, span, value.ty.clone(), Storage::Hidden);
        let variable = self.variable(symbol, span);
        (variable.clone(), variable.assigned(None, value, false, span))
    }

    fn place(&mut self) -> Outcome<Node> {
        let node = self.unary()?;
        self.as_place(node)
    }

    /// Takes one of the `words` that join two operands.
    fn link(&mut self, words: &[&str]) -> Outcome {
        if !words.iter().any(|word| word.eq_ignore_ascii_case(self.next().key)) {
            return Err(self.missing(words[0]));
        }
        self.keyword();
        Ok(())
    }
}

/// Adds `amount`, or else 1, to `place`, or takes it away.
fn moved(place: Node, is_up: bool, amount: Option<Node>, span: Span) -> Node {
    let op = if is_up { BinaryOp::Add } else { BinaryOp::Subtract };
    place.assigned(Some(op), amount.unwrap_or_else(|| Node::integer(1, span)), false, span)
}
