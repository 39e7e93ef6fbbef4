//! What follows from the outcome of a test.

use super::evaluate::evaluate;
use super::{Number, known};
use crate::dataflow::{Domain, Members, Scope, Values};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{Constant, Expr, Scalar, Term, UnaryOp};

const ZERO: &[Term] = &[Term::Constant(Constant::Integer(0))];

pub fn assume<N: Number>(test: &[Term], outcome: bool, values: &mut Values<N>, scope: &Scope) {
    let Some((last, operands)) = test.split_last().filter(|_| !values.is_unreached()) else {
        return;
    };
    let (left, right) = operands.split_at(Expr::start_of_last(operands));
    match *last {
        Term::Unary(UnaryOp::Not) => assume(operands, !outcome, values, scope),
        Term::Convert(Scalar::Truth, _) => assume(operands, outcome, values, scope),
        Term::Binary(op @ (And | Or)) if outcome == (op == And) => {
            assume(left, outcome, values, scope);
            assume(right, outcome, values, scope);
        }
        Term::Binary(And | Or) => {
            let mut otherwise = values.clone();
            assume(left, outcome, values, scope);
            assume(right, outcome, &mut otherwise, scope);
            values.meet(&otherwise, N::join);
        }
        Term::Binary(op) if let Some(opposite) = op.opposite() => {
            compare(left, if outcome { op } else { opposite }, right, values, scope);
        }
        _ => compare(test, if outcome { NotEqual } else { Equal }, ZERO, values, scope),
    }
}

/// Takes `left op right` to hold.
fn compare<N: Number>(
    left: &[Term],
    op: BinaryOp,
    right: &[Term],
    values: &mut Values<N>,
    scope: &Scope,
) {
    let can_hold = [(left, op, right), (right, op.mirrored(), left)]
        .into_iter()
        .all(|(own, op, other)| restrict(own, op, other, values, scope).is_some());
    if !can_hold {
        *values = Values::UNREACHED;
    }
}

/// Learns of the variable in `own` from `own op other`, unless that cannot hold.
fn restrict<N: Number>(
    own: &[Term],
    op: BinaryOp,
    other: &[Term],
    values: &mut Values<N>,
    scope: &Scope,
) -> Option<()> {
    let value = |terms| evaluate(terms, values, scope).ok();
    let Some((ours, theirs)) = value(own)?.zip(value(other)?) else { return Some(()) };
    let rest = ours.given(op, theirs)?;
    let integer = |term: &Term| Expr::from(term.clone()).as_integer();
    match (own, other) {
        (&[Term::Var(var)], _) => scope.assign(values, var, known(rest)),
        ([Term::Var(var), by, Term::Binary(kind)], [literal]) => {
            // A negative odd number leaves −1, so `x % 2 != 1` does not make `x` even.
            let like = match (*kind, integer(by), op, integer(literal)) {
                (Remainder, Some(2), Equal, Some(like)) | (BitAnd, Some(1), Equal, Some(like)) => {
                    like
                }
                (Remainder, Some(2), NotEqual, Some(0)) | (BitAnd, Some(1), NotEqual, Some(0)) => 1,
                (BitAnd, Some(1), NotEqual, Some(1)) => 0,
                _ => return Some(()),
            };
            let rest = values.get(*var).unwrap_or(&N::ANY).with_parity_of(like)?;
            scope.assign(values, *var, known(rest));
        }
        _ => {}
    }
    Some(())
}
