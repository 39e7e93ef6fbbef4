//! `x = a + b`, `a[i] := x`, `*p <- x`, `x += 1`, `i++`.

use super::expression::{self, Equals};
use super::token::{Kind, Tokens, bracket_length, plain, span_of};
use super::{call, operators, words};
use crate::ir::{Action, BinaryOp, Constant, Expr, Place, Term};
use crate::syntax::scope::Scope;
use crate::syntax::{Diagnostic, Role};

/// Where a statement's assignment sign is, in tokens.
#[derive(Clone, Copy, Debug)]
pub struct Sign {
    pub at: usize,
    pub length: usize,
}

/// The sign, if `body` starts with something to assign to and then a sign. This is asked before
/// any keyword is looked for, which is why `end = 3` works.
pub fn sign(body: Tokens) -> Option<Sign> {
    let at = place_length(body)?;
    let length = match &body[at..] {
        [sign, ..] if sign.is_any(&["=", ":=", "←", "+=", "-=", "*=", "/="]) => 1,
        [less, minus, ..] if less.is("<") && minus.is("-") && less.touches(minus) => 2,
        [first, second] if first.is_any(&["+", "-"]) && second.is(first.text) => 2,
        _ => return None,
    };
    Some(Sign { at, length })
}

/// How many tokens spell the type, if `body` declares a variable and assigns it: `int *p = q`.
pub fn declared_length(body: Tokens) -> Option<usize> {
    let types = body.iter().take_while(|token| token.is_word(words::TYPE)).count();
    let name = types + body[types..].iter().take_while(|token| token.is("*")).count();
    (types > 0 && sign(&body[name..])?.at == 1).then_some(name)
}

/// How many tokens have the shape of a place, without looking inside brackets.
fn place_length(body: Tokens) -> Option<usize> {
    let stars = body.iter().take_while(|token| token.is("*")).count();
    let first = body.get(stars)?;
    let base = stars + if first.kind == Kind::Word { 1 } else { bracket_length(&body[stars..])? };
    let mut length = base;
    loop {
        length += match &body[length..] {
            [open, ..] if open.is("(") && stars == 0 && words::is_keyword(first) => return None,
            [open, ..] if open.is_any(&["[", "("]) => bracket_length(&body[length..])?,
            [dot, field, ..] if dot.is_any(&[".", "->"]) && field.kind == Kind::Word => 2,
            // Brackets alone, as around a quadruple, are no place.
            _ if stars == 0 && first.kind != Kind::Word && length == base => return None,
            _ => return Some(length),
        };
    }
}

pub fn parse(body: Tokens, sign: Sign, scope: &mut Scope) -> Result<Action, Diagnostic> {
    let (left, rest) = body.split_at(sign.at);
    let (sign, right) = rest.split_at(sign.length);
    let target = place(left, scope)?;
    let update = operators::binary_symbol(&sign[0].text[..sign[0].text.ceil_char_boundary(1)])
        .filter(|op| !op.is_comparison());
    let value = match (update, right) {
        (Some(BinaryOp::Add | BinaryOp::Subtract), []) if sign.len() == 2 => {
            Term::Constant(Constant::Integer(1)).into()
        }
        (_, []) => {
            let message = format!("{} has no value after it", plain(sign));
            return Err(Diagnostic::error(span_of(sign), message));
        }
        _ if let Some(call) = call::parse(right, scope) => call?,
        _ if sign[0].is("=") => expression::parse(right, Equals::IsAmbiguous, scope)?,
        _ => expression::parse(right, Equals::Compares, scope)?,
    };
    let value = match update {
        Some(op) => Expr::apply(Term::Binary(op), [expression::value(left, scope)?, value]),
        None => value,
    };
    Ok(Action::Assign(target, value))
}

/// Something that can be written: a variable, an element, a field, or what a pointer points to.
pub fn place(tokens: Tokens, scope: &mut Scope) -> Result<Place, Diagnostic> {
    if let [word] = tokens
        && word.kind == Kind::Word
    {
        word.role.set(Role::Variable);
        return Ok(Place::Var(expression::assigned(word, scope)));
    }
    let load = expression::value(tokens, scope)?;
    let message = match load.terms.last() {
        Some(Term::Load(_)) => return Ok(Place::Memory(load)),
        Some(Term::Call(name, _)) => {
            format!("a call cannot be assigned to; if {name} is an array, write {name}[…]")
        }
        _ => format!("{} cannot be assigned to", plain(tokens)),
    };
    Err(Diagnostic::error(span_of(tokens), message))
}
