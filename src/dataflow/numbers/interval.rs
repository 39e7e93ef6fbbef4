//! Intervals, and arithmetic on their bounds.

use std::fmt;

use super::Number;
use crate::ir::BinaryOp::{self, *};

/// The largest bound that is kept. One beyond it is rounded outward.
const LARGEST: i128 = i64::MAX as i128;
/// So large that adding, dividing or shifting by any bound leaves it beyond [`LARGEST`].
const INFINITY: i128 = 1 << 126;

/// The integers from one bound to another, of which there is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    low: i128,
    high: i128,
}

impl Number for Interval {
    const ANY: Self = Self { low: -INFINITY, high: INFINITY };
    const CLIMBS: bool = true;

    fn covering(range: Interval) -> Self {
        range
    }

    fn range(self) -> Interval {
        self
    }
}

impl Interval {
    /// The integers below zero.
    pub const NEGATIVE: Self = Self { low: -INFINITY, high: -1 };
    /// The integers above zero.
    pub const POSITIVE: Self = Self { low: 1, high: INFINITY };

    /// The integers from `low` to `high`, which is no less.
    pub fn between(low: i64, high: i64) -> Self {
        Self::rounded(low.into(), high.into())
    }

    /// Its integer, if it has just one.
    pub fn only(self) -> Option<i64> {
        i64::try_from(self.low).ok().filter(|_| self.low == self.high)
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// See [`Number::apply`].
    pub(super) fn compute(self, op: BinaryOp, other: Self) -> Option<Self> {
        let divisors =
            || [Self::NEGATIVE, Self::POSITIVE].into_iter().filter_map(|side| side.within(other));
        let places = other.only().filter(|places| (0..63).contains(places));
        Some(match (op, self.only().zip(other.only())) {
            (Add, _) => self.corners(other, i128::saturating_add),
            (Subtract, _) => self.corners(other, i128::saturating_sub),
            (Multiply, _) => self.corners(other, i128::saturating_mul),
            (Divide, _) => {
                divisors().map(|by| self.corners(by, i128::saturating_div)).reduce(Self::hull)?
            }
            (Remainder, Some((a, b))) => Self::of(a.checked_rem(b)?),
            (Remainder, None) => {
                let most = divisors().map(|by| by.high.max(-by.low) - 1).max()?;
                Self::rounded(self.low.clamp(-most, 0), self.high.clamp(0, most))
            }
            (ShiftLeft, _) if let Some(places) = places => {
                self.corners(Self::of(1 << places), i128::saturating_mul)
            }
            (ShiftRight, _) if let Some(places) = places => {
                Self::rounded(self.low >> places, self.high >> places)
            }
            (Power, Some((a, b))) => {
                u32::try_from(b).ok().and_then(|b| a.checked_pow(b)).map_or(Self::ANY, Self::of)
            }
            (BitAnd, Some((a, b))) => Self::of(a & b),
            (BitOr, Some((a, b))) => Self::of(a | b),
            (BitXor, Some((a, b))) => Self::of(a ^ b),
            (BitAnd, None) => {
                let masks = [self, other].into_iter().filter(|mask| mask.low >= 0);
                masks.map(|mask| mask.high).min().map_or(Self::ANY, |high| Self { low: 0, high })
            }
            _ => Self::ANY,
        })
    }

    /// See [`Number::given`].
    pub(super) fn restricted(self, op: BinaryOp, other: Self) -> Option<Self> {
        let [below, above] =
            [Self::rounded(-INFINITY, other.high - 1), Self::rounded(other.low + 1, INFINITY)];
        match op {
            Less => self.within(below),
            Greater => self.within(above),
            LessOrEqual => self.within(below.hull(other)),
            GreaterOrEqual => self.within(above.hull(other)),
            Equal => self.within(other),
            _ => [below, above].into_iter().filter_map(|side| self.within(side)).reduce(Self::hull),
        }
    }

    /// See [`Domain::widen`](crate::dataflow::Domain::widen).
    pub(super) fn widened(self, next: Self, landmarks: &[i64]) -> Self {
        let (below, _) =
            landmarks.split_at(landmarks.partition_point(|&it| i128::from(it) <= next.low));
        let (_, above) =
            landmarks.split_at(landmarks.partition_point(|&it| i128::from(it) < next.high));
        Self::rounded(
            if next.low < self.low {
                below.last().map_or(-INFINITY, |&it| it.into())
            } else {
                self.low
            },
            if next.high > self.high {
                above.first().map_or(INFINITY, |&it| it.into())
            } else {
                self.high
            },
        )
    }

    /// See [`Domain::narrow`](crate::dataflow::Domain::narrow).
    pub(super) fn narrowed(self, next: Self, landmarks: &[i64]) -> Self {
        let is_guess = |bound| {
            i64::try_from(bound).map_or(true, |bound| landmarks.binary_search(&bound).is_ok())
        };
        let pick = |own, next| if is_guess(own) { next } else { own };
        Self { low: pick(self.low, next.low), high: pick(self.high, next.high) }
    }

    fn rounded(low: i128, high: i128) -> Self {
        Self {
            low: if low < -LARGEST { -INFINITY } else { low.min(LARGEST) },
            high: if high > LARGEST { INFINITY } else { high.max(-LARGEST) },
        }
    }

    fn within(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }

    /// What an operator can give, if it is at its least and its greatest at the operands' bounds.
    fn corners(self, other: Self, op: fn(i128, i128) -> i128) -> Self {
        let all = [self.low, self.high].map(|a| [other.low, other.high].map(|b| op(a, b)));
        let extreme = |pick: fn(i128, i128) -> i128| {
            pick(pick(all[0][0], all[0][1]), pick(all[1][0], all[1][1]))
        };
        Self::rounded(extreme(i128::min), extreme(i128::max))
    }
}

/// `[0,∞]`
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = |bound: i128, infinite: &str| {
            i64::try_from(bound).map_or(infinite.into(), |it| it.to_string())
        };
        write!(f, "[{},{}]", bound(self.low, "-∞"), bound(self.high, "∞"))
    }
}
