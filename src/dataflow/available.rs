//! Available expressions: every path to a point has computed the expression, and has not changed
//! its value since.

use super::{Changes, Direction, Expressions, FactSet, Numbered};
use crate::cfg::Cfg;
use crate::ir::{Statement, VarSet};
use crate::limits::{Budget, Exceeded};

/// The equations.
pub fn available(cfg: &Cfg, ignored: &VarSet, _: &mut Budget) -> Result<Numbered, Exceeded> {
    Ok(Expressions::of(&cfg.body, ignored).pose(Direction::Forward, left_available))
}

/// What a statement has `computed` that neither it nor a `later` one changes. Its write comes last,
/// so `x = x + 1` leaves `x + 1` unavailable.
pub fn left_available(statement: &Statement, computed: &FactSet, later: &mut Changes) -> FactSet {
    later.add(statement);
    computed.minus(&later.facts)
}
