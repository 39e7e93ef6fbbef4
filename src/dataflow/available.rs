//! Available expressions: every path to a point has computed the expression, and has not changed
//! its value since.

use super::{Direction, Effect, Expressions, Meet, Numbered};
use crate::cfg::Cfg;
use crate::ir::VarSet;
use crate::limits::{Budget, Exceeded};

/// The equations. The write comes last, so `x = x + 1` leaves `x + 1` unavailable.
pub fn available(cfg: &Cfg, ignored: &VarSet, _: &mut Budget) -> Result<Numbered, Exceeded> {
    Ok(Expressions::of(&cfg.body, ignored).pose(
        Direction::Forward,
        Meet::Intersection,
        |all, statement, computed| {
            let killed = all.changed_by(statement);
            Effect { generated: computed.minus(&killed), killed }
        },
    ))
}
