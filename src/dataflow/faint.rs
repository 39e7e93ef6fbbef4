//! Strongly live variables: some path reads the variable in a statement that matters. An assignment
//! matters only if what it writes is strongly live. A variable that is not is *faint*.
//!
//! Unlike liveness, this sees that `i = i + 1` in a loop does not keep `i` alive.

use std::borrow::Cow;

use super::{Analysis, Direction};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{Effects, StmtId, VarSet};

/// The equations of one function, which must have no exception handlers.
pub struct StronglyLive<'a> {
    /// Its graph.
    pub cfg: &'a Cfg,
    /// What is live at exit.
    pub at_exit: &'a VarSet,
}

impl StronglyLive<'_> {
    /// Whether a statement must stay, given what is strongly live after it.
    pub fn matters(&self, id: StmtId, live: &VarSet) -> bool {
        let Effects { writes, conduct, .. } = self.cfg.body.effects(id);
        !conduct.is_pure()
            || self.cfg.body.statements[id].is_terminator()
            || writes.is_empty()
            || !writes.within(live).is_empty()
    }
}

impl Analysis for StronglyLive<'_> {
    type Fact = VarSet;

    fn direction(&self) -> Direction {
        Direction::Backward
    }

    fn initial(&self) -> VarSet {
        VarSet::new()
    }

    fn boundary(&self) -> VarSet {
        self.at_exit.clone()
    }

    fn meet(&self, live: &mut VarSet, other: &VarSet) {
        live.union_with(other);
    }

    fn transfer(&self, id: StmtId, live: &mut VarSet) {
        if !self.cfg.body.statements[id].is_phi() && self.matters(id, live) {
            let Effects { reads, writes, .. } = self.cfg.body.effects(id);
            live.difference_with(&writes);
            live.union_with(&reads);
        }
    }

    /// A phi both reads and writes on the edge.
    fn cross<'a>(&self, edge: EdgeId, live: &'a VarSet) -> Cow<'a, VarSet> {
        let Edge { from, to, .. } = self.cfg.edges[edge];
        let phis =
            || self.cfg.body.entering(to, Some(from)).filter(|&(_, var, _)| live.contains(var));
        let mut before = live.minus(&phis().map(|(_, var, _)| var).collect());
        before.extend(phis().filter_map(|(.., operand)| operand?.var()));
        Cow::Owned(before)
    }
}
