//! What is known of integers: their signs, their parity, or intervals that hold them.
//!
//! Each operator is worked out on what is known of its operands, so `5 - 3` has no known sign.
//! Integers are taken to be unbounded. A run wraps at 64 bits, so no pass may rely on these.

mod assume;
mod evaluate;
mod interval;
mod parity;
mod sign;

use std::fmt::Display;

pub use self::interval::Interval;
pub use self::parity::Parity;
pub use self::sign::Sign;
use super::propagation::DividesByZero;
use super::{Domain, Scope, Values};
use crate::ir::{BinaryOp, Term};

/// A set of integers, of one family. By default it computes by way of its interval.
pub trait Number: Copy + Eq + Display + 'static {
    /// Every integer.
    const ANY: Self;

    /// See [`Domain::CLIMBS`].
    const CLIMBS: bool = false;

    /// The least of the family that holds all of `range`.
    fn covering(range: Interval) -> Self;

    /// The least interval that holds all of it.
    fn range(self) -> Interval;

    /// What an arithmetic operator can give. That is nothing if it must divide by zero.
    fn apply(self, op: BinaryOp, other: Self) -> Option<Self> {
        self.range().compute(op, other.range()).map(Self::covering)
    }

    /// What is left of it, if anything, where the comparison `self op other` holds.
    fn given(self, op: BinaryOp, other: Self) -> Option<Self> {
        self.range().restricted(op, other.range()).map(Self::covering)
    }

    /// What is left of it, if anything, where it has the parity of `like`.
    fn with_parity_of(self, _like: i64) -> Option<Self> {
        Some(self)
    }

    /// The least of the family that holds `value`.
    fn of(value: i64) -> Self {
        Self::covering(Interval::between(value, value))
    }
}

/// The same, unless it says nothing.
fn known<N: Number>(number: N) -> Option<N> {
    (number != N::ANY).then_some(number)
}

impl<N: Number> Domain for N {
    const UNKNOWN: Self = N::ANY;
    const CLIMBS: bool = <N as Number>::CLIMBS;

    fn join(&self, other: &Self) -> Option<Self> {
        known(if self == other { *self } else { N::covering(self.range().hull(other.range())) })
    }

    fn evaluate(
        terms: &[Term],
        values: &Values<Self>,
        scope: &Scope,
    ) -> Result<Option<Self>, DividesByZero> {
        Ok(evaluate::evaluate(terms, values, scope)?.and_then(known))
    }

    fn assume(test: &[Term], outcome: bool, values: &mut Values<Self>, scope: &Scope) {
        assume::assume(test, outcome, values, scope);
    }

    fn widen(&self, next: &Self, landmarks: &[i64]) -> Option<Self> {
        known(N::covering(self.range().widened(next.range(), landmarks)))
    }

    fn narrow(&self, next: &Self, landmarks: &[i64]) -> Self {
        N::covering(self.range().narrowed(next.range(), landmarks))
    }
}
