//! Signs.

use std::fmt;

use super::{Interval, Number};

/// The sign of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Sign {
    Negative,
    Zero,
    Positive,
    Any,
}

impl Number for Sign {
    const ANY: Self = Self::Any;

    fn covering(range: Interval) -> Self {
        let holds = |sign: &Self| sign.range().hull(range) == sign.range();
        [Self::Negative, Self::Zero, Self::Positive].into_iter().find(holds).unwrap_or(Self::Any)
    }

    fn range(self) -> Interval {
        match self {
            Self::Negative => Interval::NEGATIVE,
            Self::Zero => Interval::between(0, 0),
            Self::Positive => Interval::POSITIVE,
            Self::Any => Interval::ANY,
        }
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Negative => "-",
            Self::Zero => "0",
            Self::Positive => "+",
            Self::Any => "*",
        })
    }
}
