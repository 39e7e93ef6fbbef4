//! `x = phi(a, b)` and `x = φ(B1: a, B4: b)`.

use super::assignment;
use super::meaning::Meaning;
use crate::ir::{Action, Place, Term};
use crate::syntax::scope::Scope;
use crate::syntax::tac::expressions;
use crate::syntax::tac::tokens::token::{Tokens, mark, parenthesised, span_of};
use crate::syntax::{Diagnostic, Role};

pub const WORDS: &[&str] = &["phi", "φ", "ϕ", "Φ"];

/// Parses an assignment of `right` to `left`, if `right` is a phi.
pub fn parse(
    left: Tokens,
    right: Tokens,
    scope: &mut Scope,
) -> Option<Result<Meaning, Diagnostic>> {
    let (word, rest) = right.split_first()?;
    let inside = parenthesised(rest).filter(|_| word.keyword(WORDS))?;
    Some(phi(left, inside, scope))
}

fn phi(left: Tokens, inside: Tokens, scope: &mut Scope) -> Result<Meaning, Diagnostic> {
    let Place::Var(target) = assignment::place(left, scope)? else {
        return Err(Diagnostic::error(span_of(left), "a phi is assigned to a variable"));
    };
    let mut operands = Vec::new();
    for operand in expressions::operands(inside)? {
        let (label, value) = match operand {
            [label, colon, value @ ..] if colon.is(":") && !value.is_empty() => {
                mark(&operand[..2], Role::Label);
                (Some(label.name().into()), value)
            }
            _ => (None, operand),
        };
        let term = match &expressions::value(value, scope)?.terms[..] {
            [term @ (Term::Var(_) | Term::Constant(_))] => term.clone(),

            _ => {
                return Err(Diagnostic::error(
                    span_of(value),
                    "a phi's operand is a variable or a constant",
                ));
            }
        };
        operands.push((label, term));
    }
    Ok(Meaning { phi_operands: operands, ..Action::Phi(target, Vec::new()).into() })
}
