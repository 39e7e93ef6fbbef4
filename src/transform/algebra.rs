//! The identities that `fold` and `lvn` use. None regroups a sum or a product, which would change
//! what floats come to.

use super::Kind;
use crate::ir::{BinaryOp, Constant, Term};

/// An identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Law {
    /// `x + 0 = x`
    pub text: &'static str,
    /// What the operator comes to.
    pub gives: Outcome,
    /// The widest kind of `x` to which it is applied.
    pub limit: Kind,
}

/// What an operator comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Outcome {
    Left,
    Right,
    Zero,
}

impl Law {
    /// The one identity that makes a new operation. Its outcome is then multiplied by itself.
    pub const SQUARE: Self =
        Self { text: "x ^ 2 = x * x", gives: Outcome::Left, limit: Kind::Integer };

    /// The identity for `op`, given those of its operands that are constants, and whether the two
    /// `are_same`. Adding 0 changes the float −0.0, so that is left in a program that has floats.
    pub fn of(op: BinaryOp, operands: [Option<&Constant>; 2], are_same: bool) -> Option<Self> {
        use BinaryOp::*;
        use Outcome::*;
        let integer =
            |it| if let Some(&Constant::Integer(value)) = it { Some(value) } else { None };
        let (text, gives, limit) = match (op, operands.map(integer)) {
            (Add, [_, Some(0)]) => ("x + 0 = x", Left, Kind::Given),
            (Add, [Some(0), _]) => ("0 + x = x", Right, Kind::Given),
            (Subtract, [_, Some(0)]) => ("x - 0 = x", Left, Kind::Float),
            (Multiply, [_, Some(1)]) => ("x * 1 = x", Left, Kind::Float),
            (Multiply, [Some(1), _]) => ("1 * x = x", Right, Kind::Float),
            (Divide, [_, Some(1)]) => ("x / 1 = x", Left, Kind::Float),
            (Multiply, [_, Some(0)]) => ("x * 0 = 0", Zero, Kind::Integer),
            (Multiply, [Some(0), _]) => ("0 * x = 0", Zero, Kind::Integer),
            (Subtract, _) if are_same => ("x - x = 0", Zero, Kind::Integer),

            _ => return None,
        };
        Some(Self { text, gives, limit })
    }
}

/// What an operator comes to on some constants, if that is a literal. A division by zero has no
/// value, and NaN has no literal.
pub fn evaluate(term: &Term, operands: &[Constant]) -> Option<Constant> {
    let terms: Vec<_> =
        operands.iter().cloned().map(Term::Constant).chain([term.clone()]).collect();
    Constant::fold(&terms, |_| None).filter(is_literal)
}

/// Whether a constant can stand in for a variable that holds it.
pub fn is_literal(value: &Constant) -> bool {
    match value {
        Constant::Integer(_) | Constant::Boolean(_) => true,
        Constant::Float(value) => !value.is_nan(),
        Constant::Text(_) | Constant::Null => false,
    }
}

/// Whether the operands of `op` can change places.
pub fn commutes(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Multiply | BitAnd | BitOr | BitXor | And | Or | Equal | NotEqual)
}
