//! What is known of an expression.

use super::{Interval, Number};
use crate::dataflow::propagation::DividesByZero;
use crate::dataflow::{Scope, Values};
use crate::ir::{BinaryOp, Builtin, Scalar, Term, UnaryOp, Value};

/// What is known of an integer, or nothing for what may be no integer.
type Outcome<N> = Result<Option<N>, DividesByZero>;

pub fn evaluate<N: Number>(terms: &[Term], known: &Values<N>, scope: &Scope) -> Outcome<N> {
    let mut stack: Vec<Outcome<N>> = Vec::new();
    for term in terms {
        let first = stack.len() - term.arity();
        let outcome = of_term(term, &stack[first..], known, scope);
        stack.truncate(first);
        stack.push(outcome);
    }
    stack.pop().unwrap_or(Ok(None))
}

fn of_term<N: Number>(
    term: &Term,
    operands: &[Outcome<N>],
    known: &Values<N>,
    scope: &Scope,
) -> Outcome<N> {
    use BinaryOp::{And, Or, Subtract};
    let arithmetic = |left: N, op, right| left.apply(op, right).ok_or(DividesByZero);
    match (term, operands) {
        (&Term::Var(var), _) => {
            Ok(known.get(var).copied().or((!scope.floats.contains(var)).then_some(N::ANY)))
        }
        (Term::Constant(value), _) => Ok(Value::from(value).integer().map(N::of)),
        (Term::Unary(UnaryOp::Not), &[value]) => {
            let [can_fail, can_hold] = ways(value);
            truth([can_hold, can_fail])
        }
        (Term::Convert(Scalar::Truth, _), &[value]) => truth(ways(value)),
        (Term::Unary(UnaryOp::Negate), &[value]) => {
            value?.map(|it| arithmetic(N::of(0), Subtract, it)).transpose()
        }
        (Term::Unary(UnaryOp::BitNot), &[value]) => {
            value?.map(|it| arithmetic(N::of(-1), Subtract, it)).transpose()
        }
        (Term::Unary(UnaryOp::ToInteger), &[value]) => Ok(value?.or(Some(N::ANY))),
        (Term::Unary(UnaryOp::ToFloat), _) => Ok(None),
        (&Term::Convert(to, _), &[value]) => Ok(converted(value?, to)),
        (&Term::Binary(op @ (And | Or)), &[left, right]) => {
            // One way of the left operand decides, and the other leaves it to the right.
            let (decisive, left) = (usize::from(op == Or), ways(left));
            let mut result = ways(right).map(|can| can && left[1 - decisive]);
            result[decisive] |= left[decisive];
            truth(result)
        }
        (&Term::Binary(op), &[left, right]) => match (left?.zip(right?), op.opposite()) {
            (Some((left, right)), Some(opposite)) => {
                truth([opposite, op].map(|op| left.given(op, right).is_some()))
            }
            (None, Some(_)) => truth([true, true]),
            (both, None) => both.map(|(left, right)| arithmetic(left, op, right)).transpose(),
        },
        (Term::Builtin(Builtin::Length), _) => Ok(Some(N::ANY)),
        _ => Ok((!scope.has_floats).then_some(N::ANY)),
    }
}

/// Whether a value can be false, and whether it can be true.
fn ways<N: Number>(value: Outcome<N>) -> [bool; 2] {
    let can = |op| value.is_ok_and(|value| value.is_none_or(|it| it.given(op, N::of(0)).is_some()));
    [BinaryOp::Equal, BinaryOp::NotEqual].map(can)
}

/// A truth value, as 0 or 1, that can go these ways.
fn truth<N: Number>([can_fail, can_hold]: [bool; 2]) -> Outcome<N> {
    let range =
        (can_fail || can_hold).then(|| Interval::between((!can_fail).into(), can_hold.into()));
    range.map(|range| Some(N::covering(range))).ok_or(DividesByZero)
}

/// A type of fewer than 64 bits, or without a sign, wraps what it cannot hold.
fn converted<N: Number>(value: Option<N>, to: Scalar) -> Option<N> {
    let room = match to {
        Scalar::Single | Scalar::Double | Scalar::Truth => return None,
        Scalar::Unknown => return value,
        Scalar::Signed(64) => Interval::ANY,
        Scalar::Signed(bits) => Interval::between(i64::MIN >> (64 - bits), i64::MAX >> (64 - bits)),
        Scalar::Unsigned(bits) => Interval::between(0, i64::MAX >> (63 - bits.min(63))),
    };
    value.filter(|it| room.hull(it.range()) == room).or(Some(N::covering(room)))
}
