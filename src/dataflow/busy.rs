//! Very busy expressions: every path from a point computes the expression before its value changes.

use super::{Direction, Expressions, Numbered};
use crate::cfg::Cfg;
use crate::ir::VarSet;
use crate::limits::{Budget, Exceeded};

/// The equations. The write comes last, so `x + 1` is very busy before `x = x + 1`.
pub fn busy(cfg: &Cfg, ignored: &VarSet, _: &mut Budget) -> Result<Numbered, Exceeded> {
    Ok(Expressions::of(&cfg.body, ignored).pose(
        Direction::Backward,
        |statement, computed, earlier| {
            let busy =
                earlier.dependents.spared_by_calls(statement, computed).minus(&earlier.facts);
            earlier.add(statement);
            busy
        },
    ))
}
