//! The test of a conditional jump, and how to say what holds along each of its two edges.

use super::token::{Tokens, outside_brackets, parenthesised, plain};
use super::{expression, operators};
use crate::ir::{BinaryOp, Condition, Expr, Term, UnaryOp};
use crate::syntax::Diagnostic;
use crate::syntax::scope::Scope;

pub fn parse(tokens: Tokens, scope: &mut Scope) -> Result<Condition, Diagnostic> {
    let test = expression::value(tokens, scope)?;
    let [when_true, when_false] = describe(tokens, &test.terms);
    Ok(Condition { test, when_true: when_true.into(), when_false: when_false.into() })
}

/// A comparison whose operands are written apart, as in the quadruple `(j<, a, b, 7)`.
pub fn comparing(
    left: Tokens,
    op: BinaryOp,
    right: Tokens,
    scope: &mut Scope,
) -> Result<Condition, Diagnostic> {
    let operands = [expression::value(left, scope)?, expression::value(right, scope)?];
    let [when_true, when_false] = compared(left, op, right);
    let test = Expr::apply(Term::Binary(op), operands);
    Ok(Condition { test, when_true: when_true.into(), when_false: when_false.into() })
}

/// What holds when the test is true, and when it is false.
fn describe(tokens: Tokens, terms: &[Term]) -> [String; 2] {
    if let Some(inside) = parenthesised(tokens) {
        return describe(inside, terms);
    }
    let text = plain(tokens);
    let last_comparison = outside_brackets(tokens).map(|(at, _)| at).filter(|&at| {
        matches!(operators::infix(&tokens[at]), Some((Term::Binary(op), _))
            if op.is_comparison())
    });
    match (terms, last_comparison.last()) {
        ([operand @ .., Term::Unary(UnaryOp::Not)], _) if !tokens[0].is("+") => {
            let [when_true, when_false] = describe(&tokens[1..], operand);
            [when_false, when_true]
        }
        ([.., Term::Binary(op)], Some(at)) if op.is_comparison() => {
            compared(&tokens[..at], *op, &tokens[at + 1..])
        }
        (
            [
                ..,
                Term::Binary(BinaryOp::And | BinaryOp::Or)
                | Term::Opaque(..)
                | Term::Symbol(_)
                | Term::Constant(_),
            ],
            _,
        ) => [text.clone(), format!("not ({text})")],
        _ => [format!("{text} != 0"), format!("{text} == 0")],
    }
}

/// What holds when a comparison is true, and when it is false.
pub fn compared(left: Tokens, op: BinaryOp, right: Tokens) -> [String; 2] {
    let signs = operators::comparison(op).expect("the caller found a comparison");
    signs.map(|sign| format!("{} {sign} {}", plain(left), plain(right)))
}
