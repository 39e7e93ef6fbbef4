//! The interference graph: which variables cannot share a register.
//!
//! A variable interferes with everything that is live just after a write to it, even if the write
//! is dead, since it would still overwrite the register. What has a value on entry counts as
//! written there. A copy gets no special treatment: there is no coalescing.

use index_vec::{IndexVec, index_vec};

use crate::cfg::Cfg;
use crate::dataflow::{Liveness, Side, Trace};
use crate::ir::{Function, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// An undirected graph on a function's variables.
#[derive(Debug)]
pub struct Interference {
    /// The variables that each one interferes with.
    pub neighbours: IndexVec<VarId, VarSet>,
    /// The parameters, and whatever else is live on entry.
    pub on_entry: VarSet,
}

impl Interference {
    /// Builds the graph.
    pub fn of(
        function: &Function,
        cfg: &Cfg,
        liveness: &Liveness,
        live: &Trace<VarSet>,
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        let mut on_entry = liveness.on_entry(function, live);
        on_entry.union_with(&function.parameters.iter().copied().collect());
        let mut neighbours: IndexVec<VarId, VarSet> =
            index_vec![VarSet::new(); function.variables.len()];
        let mut join = |written: &VarSet, live: &VarSet| {
            for var in written.iter() {
                let before = neighbours[var].len();
                neighbours[var].union_with(live);
                neighbours[var].union_with(written);
                // Every edge is gone over again, in both directions, and so counts as visits.
                budget.visits(2 * (neighbours[var].len() - before) as u64)?;
            }
            Ok(())
        };
        let mut outcome = join(&on_entry, &on_entry);
        for (id, block) in cfg.blocks.iter_enumerated() {
            // A block's phis all write at once.
            let phis = function.phis(block.leader.statement, None).map(|(_, var, _)| var).collect();
            outcome = outcome.and_then(|()| join(&phis, &phis));
            liveness.walk_back(function, cfg, id, live, |statement, writes, after| {
                let possible = function.possible_writes(statement).minus(function.in_memory());
                outcome = outcome
                    .and_then(|()| join(writes, after))
                    .and_then(|()| join(&possible, after));
            });
        }
        outcome?;
        for (edge, local) in &liveness.on_edges {
            join(&local.defs, live.result(cfg.edges[*edge].to, Side::In))?;
        }

        for var in neighbours.indices() {
            neighbours[var].difference_with(&[var].into_iter().collect());
            for other in neighbours[var].clone().iter() {
                neighbours[other].insert(var);
            }
        }
        Ok(Self { neighbours, on_entry })
    }

    /// Every edge once, in order.
    pub fn pairs(&self) -> impl Iterator<Item = (VarId, VarId)> {
        self.neighbours
            .iter_enumerated()
            .flat_map(|(a, others)| others.iter().filter(move |&b| a < b).map(move |b| (a, b)))
    }
}
