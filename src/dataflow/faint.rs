//! Strongly live variables: some path reads the variable in a statement that matters. An assignment
//! matters only if what it writes is strongly live. A variable that is not is *faint*.
//!
//! Unlike liveness, this sees that `i = i + 1` in a loop does not keep `i` alive.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Analysis, Direction};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{Body, Effects, StmtId, VarSet};

/// Whether a statement must stay even if nothing needs what it writes.
pub fn has_own_purpose(body: &Body, id: StmtId, Effects { writes, conduct, .. }: &Effects) -> bool {
    !conduct.is_pure() || body.statements[id].flow.value().is_some() || writes.is_empty()
}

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
        let effects = self.cfg.body.effects(id);
        has_own_purpose(&self.cfg.body, id, &effects) || !effects.writes.within(live).is_empty()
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

/// The same equations over the variables that are not strongly live, as courses give them. The
/// function must have no phis either.
pub struct Faint {
    /// Its graph.
    pub cfg: Rc<Cfg>,
    /// The variables that count.
    pub universe: VarSet,
    /// What is live at exit.
    pub at_exit: VarSet,
}

impl Faint {
    /// Whether a statement must stay, given what is faint after it.
    pub fn matters(&self, id: StmtId, faint: &VarSet) -> bool {
        let effects = self.cfg.body.effects(id);
        has_own_purpose(&self.cfg.body, id, &effects)
            || effects.writes.iter().any(|var| !faint.contains(var))
    }
}

impl Analysis for Faint {
    type Fact = VarSet;

    fn direction(&self) -> Direction {
        Direction::Backward
    }

    fn initial(&self) -> VarSet {
        self.universe.clone()
    }

    fn boundary(&self) -> VarSet {
        self.universe.minus(&self.at_exit)
    }

    fn meet(&self, faint: &mut VarSet, other: &VarSet) {
        faint.intersect_with(other);
    }

    fn transfer(&self, id: StmtId, faint: &mut VarSet) {
        if self.matters(id, faint) {
            let Effects { reads, writes, .. } = self.cfg.body.effects(id);
            writes
                .iter()
                .filter(|&var| self.universe.contains(var))
                .for_each(|var| faint.insert(var));
            reads.iter().for_each(|var| faint.remove(var));
        }
    }
}
