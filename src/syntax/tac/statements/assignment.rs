//! `x = a + b`, `a[i] := x`, `*p <- x`, `x += 1`, `i++`.

use super::call;
use crate::ir::{Action, BinaryOp, Constant, Expr, Place, Term};
use crate::syntax::scope::Scope;
use crate::syntax::tac::expressions::{self, Equals};
use crate::syntax::tac::shapes::sign::Sign;
use crate::syntax::tac::tokens::operators;
use crate::syntax::tac::tokens::token::{Kind, Tokens, plain, span_of};
use crate::syntax::{Diagnostic, Role};

pub fn parse(body: Tokens, sign: Sign, scope: &mut Scope) -> Result<Action, Diagnostic> {
    let (left, rest) = body.split_at(sign.at);
    let (sign, right) = rest.split_at(sign.length);
    // `... = a + b` says only that the value is used.
    let is_elided = matches!(left, [dots] if dots.is("..."));
    let target = (!is_elided).then(|| place(left, scope)).transpose()?;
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
        _ if sign[0].is("=") => expressions::parse(right, Equals::IsAmbiguous, scope)?,
        _ => expressions::parse(right, Equals::Compares, scope)?,
    };
    let value = match update {
        Some(op) => Expr::apply(Term::Binary(op), [expressions::value(left, scope)?, value]),
        None => value,
    };
    Ok(match target {
        Some(target) => Action::Assign(target, value),
        None => Action::Evaluate(value),
    })
}

/// Something that can be written: a variable, an element, a field, or what a pointer points to.
pub fn place(tokens: Tokens, scope: &mut Scope) -> Result<Place, Diagnostic> {
    if let [word] = tokens
        && word.kind == Kind::Word
    {
        word.role.set(Role::Variable);
        return Ok(Place::Var(expressions::assigned(word, scope)));
    }
    let load = expressions::value(tokens, scope)?;
    let message = match load.terms.last() {
        Some(Term::Load(_)) => return Ok(Place::Memory(load)),
        Some(Term::Call(name, _)) => {
            format!("a call cannot be assigned to; if {name} is an array, write {name}[…]")
        }
        _ => format!("{} cannot be assigned to", plain(tokens)),
    };
    Err(Diagnostic::error(span_of(tokens), message))
}
