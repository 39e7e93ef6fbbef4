//! Parity.

use std::fmt;

use super::{Interval, Number};
use crate::ir::BinaryOp::{self, *};

/// Whether an integer is even.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Parity {
    Even,
    Odd,
    Any,
}

impl Number for Parity {
    const ANY: Self = Self::Any;

    fn covering(range: Interval) -> Self {
        range.only().map_or(Self::Any, |value| if value % 2 == 0 { Self::Even } else { Self::Odd })
    }

    fn range(self) -> Interval {
        Interval::ANY
    }

    fn apply(self, op: BinaryOp, other: Self) -> Option<Self> {
        use Parity::{Any, Even, Odd};
        Some(match (self, op, other) {
            (Even, Multiply | BitAnd | ShiftLeft, _) | (_, Multiply | BitAnd, Even) => Even,
            (Odd, BitOr, _) | (_, BitOr, Odd) | (Odd, Multiply | BitAnd, Odd) => Odd,
            (_, Add | Subtract | BitXor | BitOr | Remainder, Even) => self,
            (Even, Add | Subtract | BitXor, Odd) => Odd,
            (Odd, Add | Subtract | BitXor, Odd) => Even,
            _ => Any,
        })
    }

    fn given(self, op: BinaryOp, other: Self) -> Option<Self> {
        match (self, op, other) {
            (Self::Any, Equal, _) => Some(other),
            (Self::Even, Equal, Self::Odd) | (Self::Odd, Equal, Self::Even) => None,
            _ => Some(self),
        }
    }

    fn with_parity_of(self, like: i64) -> Option<Self> {
        self.given(Equal, Self::of(like))
    }
}

impl fmt::Display for Parity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Even => "even",
            Self::Odd => "odd",
            Self::Any => "*",
        })
    }
}
