//! Very busy expressions: every path from a point computes the expression before its value changes.

use super::{Direction, Effect, Expressions, Meet, Numbered};
use crate::cfg::Cfg;
use crate::ir::VarSet;
use crate::limits::{Budget, Exceeded};

/// The equations. The write comes last, so `x + 1` is very busy before `x = x + 1`.
pub fn busy(cfg: &Cfg, ignored: &VarSet, _: &mut Budget) -> Result<Numbered, Exceeded> {
    Ok(Expressions::of(&cfg.body, ignored).pose(
        Direction::Backward,
        Meet::Intersection,
        |all, statement, computed| {
            let generated = computed.minus(&all.changed_by_calls(statement));
            Effect { generated, killed: all.changed_by(statement) }
        },
    ))
}
