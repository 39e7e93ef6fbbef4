//! The stores that write their variable too.
//!
//! `a[i] = x` gives `a` a new array if it has no value. To an allocator that is a write of `a`: a copy
//! of `a` cannot share its register, and if `a` is spilled it has to be stored again.

use std::rc::Rc;

use crate::cfg::Cfg;
use crate::dataflow::{Analysis, Direction, Solution, Strategy};
use crate::ir::{BitSet, Body, Place, Statement, StmtId, Term, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// The variable that a statement stores into, if it does.
pub fn holder(statement: &Statement) -> Option<VarId> {
    statement.places().iter().find_map(Place::holder)
}

/// The stores into a variable that may have no value, given the `inputs` that need not be given.
pub fn makers(cfg: &Rc<Cfg>, inputs: VarSet) -> Result<BitSet<StmtId>, Exceeded> {
    let body = &*cfg.body;
    if body.statements.iter().all(|statement| holder(statement).is_none()) {
        return Ok(BitSet::new());
    }
    let unknown = body.variables.in_memory().plus(&body.slot_arrays());
    let analysis = MayBeUnset { body, inputs, unknown };
    let unset = Solution::of(analysis, cfg, Strategy::default(), &mut Budget::default())?;
    let mut cursor = unset.cursor();
    let makes = body.layout().flat_map(|block| body.walk(block)).filter(|&(at, id)| {
        holder(&body.statements[id]).is_some_and(|var| cursor.seek(at).contains(var))
    });
    Ok(makes.map(|(_, id)| id).collect())
}

struct MayBeUnset<'a> {
    body: &'a Body,
    inputs: VarSet,
    /// What is copied from these may always be unset.
    unknown: VarSet,
}

impl Analysis for MayBeUnset<'_> {
    type Fact = VarSet;

    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn initial(&self) -> VarSet {
        VarSet::new()
    }

    fn boundary(&self) -> VarSet {
        self.inputs.clone()
    }

    fn meet(&self, unset: &mut VarSet, other: &VarSet) {
        unset.union_with(other);
    }

    /// Only a copy can read an unset variable and go on.
    fn transfer(&self, id: StmtId, unset: &mut VarSet) {
        let statement = &self.body.statements[id];
        match statement.assignment().map(|(var, value)| (var, &*value.terms)) {
            Some((var, &[Term::Var(source), ..])) if self.unknown.contains(source) => {
                unset.insert(var)
            }
            Some((var, &[Term::Var(source)])) if unset.contains(source) => unset.insert(var),
            Some((var, [_])) => unset.remove(var),
            _ if holder(statement).is_some_and(|var| self.unknown.contains(var)) => {}
            _ => statement
                .terms()
                .filter_map(Term::var)
                .chain(statement.assigned())
                .for_each(|var| unset.remove(var)),
        }
    }
}
