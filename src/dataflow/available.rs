//! Available expressions: every path to a point has computed the expression, and has not changed
//! its value since.

use super::{Direction, Effect, Expressions, FactSet, Rules};
use crate::ir::StmtId;

/// The rules, for one function.
pub struct Available(pub Expressions);

impl Rules for Available {
    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn needs_every_path(&self) -> bool {
        true
    }

    fn initial(&self) -> FactSet {
        self.0.all.indices().collect()
    }

    /// The write comes last, so `x = x + 1` leaves `x + 1` unavailable.
    fn effect(&self, statement: StmtId) -> Effect {
        let killed = self.0.changed_by(statement);
        Effect { generated: self.0.computed[statement].minus(&killed), killed }
    }
}
