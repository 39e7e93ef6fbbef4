//! Very busy expressions: every path from a point computes the expression before its value changes.

use super::{Direction, Effect, Expressions, FactSet, Rules};
use crate::ir::StmtId;

/// The rules, for one function.
pub struct Busy(pub Expressions);

impl Rules for Busy {
    fn direction(&self) -> Direction {
        Direction::Backward
    }

    fn needs_every_path(&self) -> bool {
        true
    }

    fn initial(&self) -> FactSet {
        self.0.all.indices().collect()
    }

    /// The write comes last, so `x + 1` is very busy before `x = x + 1`.
    fn effect(&self, statement: StmtId) -> Effect {
        Effect {
            generated: self.0.computed[statement].minus(&self.0.changed_by_calls(statement)),
            killed: self.0.changed_by(statement),
        }
    }
}
