//! Working out where a jump goes, and writing one that goes where it is told.

use super::{Constant, Expr, Flow, Target, Value};

impl Flow {
    /// Which way a test takes on `value`, as a [`Way::target`](super::Way::target), if that can be
    /// told.
    pub fn way_on(&self, value: &Constant) -> Option<Option<usize>> {
        let value = Value::from(value);
        match self {
            Self::Branch { jump_on, .. } if value.is_true() == *jump_on => Some(Some(0)),
            Self::Branch { otherwise, .. } => Some(otherwise.map(|_| 1)),
            Self::Switch { arms, .. } => {
                for (at, arm) in arms.iter().enumerate() {
                    for case in &arm.cases {
                        if case.takes(value.integer()?)? {
                            return Some(Some(at));
                        }
                    }
                }
                Some(arms.iter().position(|arm| arm.cases.is_empty()))
            }
            _ => None,
        }
    }

    /// A branch's test, and where it goes if that is false and if it is true. `next` is where
    /// going on leads.
    pub fn outcomes(&self, next: Target) -> Option<(&Expr, [Target; 2])> {
        let Self::Branch { test, jump_on, target, otherwise } = self else { return None };
        let other = otherwise.unwrap_or(next);
        Some((test, if *jump_on { [other, *target] } else { [*target, other] }))
    }

    /// The branch that has these [outcomes](Self::outcomes), with no jump to what comes `next`.
    pub fn branch(test: Expr, [on_false, on_true]: [Target; 2], next: Target) -> Self {
        let (jump_on, target, other) =
            if on_true == next { (false, on_false, on_true) } else { (true, on_true, on_false) };
        Self::Branch { test, jump_on, target, otherwise: Some(other).filter(|&to| to != next) }
    }
}
