//! The interference graph: which variables cannot share a register.
//!
//! A variable interferes with everything that is live just after a write to it, even if the write
//! is dead, since it would still overwrite the register. What has a value on entry counts as
//! written there. A copy gets no special treatment: there is no coalescing.

use index_vec::{IndexVec, index_vec};

use crate::dataflow::{Liveness, Side};
use crate::ir::{VarId, VarSet};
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
    pub fn of(live: &Liveness, budget: &mut Budget) -> Result<Self, Exceeded> {
        let (cfg, body, variables) = (&live.cfg, &live.cfg.body, &live.cfg.body.variables);
        let on_entry = live.on_entry().plus(&variables.parameters.iter().copied().collect());
        let mut neighbours: IndexVec<VarId, VarSet> = index_vec![VarSet::new(); variables.count()];
        let mut join = |written: &VarSet, live: &VarSet| {
            for var in written.iter() {
                let before = neighbours[var].len();
                neighbours[var].union_with(live);
                neighbours[var].union_with(written);
                // Every edge is gone over again, in both directions, and so counts as visits.
                budget.visits(2 * (neighbours[var].len() - before) as u64)?;
            }
            Ok::<_, Exceeded>(())
        };
        join(&on_entry, &on_entry)?;
        let (mut cursor, in_memory) = (live.cursor(), variables.in_memory());
        for block in body.layout() {
            // A block's phis all write at once.
            let phis = body.entering(block, None).map(|(_, var, _)| var).collect();
            join(&phis, &phis)?;
            for (point, id) in body.walk(block).rev() {
                let (effects, after) = (body.effects(id), cursor.seek(point.next()));
                join(&effects.writes, after)?;
                join(&effects.may_write.minus(&in_memory), after)?;
            }
        }
        for (id, edge) in cfg.edges.iter_enumerated() {
            join(&cfg.written_along(id), live.result(edge.to, Side::In))?;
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
