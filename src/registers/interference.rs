//! The interference graph: which variables cannot share a register.
//!
//! A variable interferes with everything that is live just after a write to it, even if the write
//! is dead, since it would still overwrite the register. What has a value on entry counts as
//! written there. Where copies may be coalesced, `x = y` does not make `x` interfere with `y`, since
//! the two then hold the same value: it is a *move*.

use index_vec::{IndexVec, index_vec};

use super::Demand;
use crate::dataflow::Side;
use crate::ir::{Conflicts, StmtId, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

index_vec::define_index_type! {
    /// A move. They are numbered from top to bottom.
    pub struct MoveId = u32;
}

/// An undirected graph on a function's variables.
#[derive(Debug)]
pub struct Interference {
    /// The variables that each one interferes with.
    pub neighbours: IndexVec<VarId, VarSet>,
    /// The copies from one node to another.
    pub moves: IndexVec<MoveId, Move>,
    /// The parameters, and whatever else is live on entry.
    pub on_entry: VarSet,
}

/// A copy that goes if its two ends get the same register.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// Its statement.
    pub statement: StmtId,
    /// What it writes, and what it reads.
    pub ends: [VarId; 2],
}

impl Interference {
    /// Builds the graph, or takes it as it was typed. It `has_moves` if copies may be coalesced.
    pub fn of(demand: &Demand, has_moves: bool, budget: &mut Budget) -> Result<Self, Exceeded> {
        let (body, variables) = (demand.body(), &demand.body().variables);
        let mut graph = Self {
            neighbours: index_vec![VarSet::new(); variables.count()],
            moves: IndexVec::new(),
            on_entry: demand.live.on_entry().plus(&variables.parameters.iter().copied().collect()),
        };
        let moves: Vec<_> = match body.listing.conflicts.as_deref() {
            Some(Conflicts { edges, moves, .. }) => {
                edges.iter().for_each(|&[a, b]| graph.neighbours[a].insert(b));
                moves.iter().map(|&(statement, ends)| Move { statement, ends }).collect()
            }
            None => {
                graph.walk(demand, has_moves, budget)?;
                body.all().filter_map(|id| Move::at(demand, id)).collect()
            }
        };
        graph.moves.extend(moves.into_iter().filter(|_| has_moves));
        for var in variables.each() {
            graph.neighbours[var].remove(var);
            for other in graph.neighbours[var].clone().iter() {
                graph.neighbours[other].insert(var);
            }
        }
        Ok(graph)
    }

    /// Every edge once, in order.
    pub fn pairs(&self) -> impl Iterator<Item = (VarId, VarId)> {
        self.neighbours
            .iter_enumerated()
            .flat_map(|(a, others)| others.iter().filter(move |&b| a < b).map(move |b| (a, b)))
    }

    /// Finds every edge, from at least one of its ends.
    fn walk(
        &mut self,
        demand: &Demand,
        has_moves: bool,
        budget: &mut Budget,
    ) -> Result<(), Exceeded> {
        let (live, body) = (&*demand.live, demand.body());
        let mut join = |written: &VarSet, live: &VarSet| {
            for var in written.iter() {
                let new = live.plus(written).minus(&self.neighbours[var]);
                self.neighbours[var].union_with(&new);
                // Every edge is gone over again, in both directions, and so counts as visits.
                budget.visits(2 * new.len() as u64)?;
            }
            Ok::<_, Exceeded>(())
        };
        join(&self.on_entry, &self.on_entry)?;
        let (mut cursor, in_memory, clobbered) =
            (live.cursor(), body.variables.in_memory(), demand.clobbered());
        for block in body.layout() {
            // A block's phis all write at once.
            let phis = body.entering(block, None).map(|(_, var, _)| var).collect();
            join(&phis, &phis)?;
            for (point, id) in body.walk(block).rev() {
                let (effects, after) = (body.effects(id), cursor.seek(point.next()));
                match Move::at(demand, id).filter(|_| has_moves) {
                    Some(Move { ends: [_, source], .. }) => {
                        join(&effects.writes, &after.minus(&[source].into_iter().collect()))?
                    }
                    None => join(&effects.writes, after)?,
                }
                let mut perhaps = effects.may_write.minus(&in_memory);
                perhaps.extend(demand.made_by(id).filter(|_| has_moves));
                join(&perhaps, after)?;
                if !clobbered.is_empty() {
                    join(&clobbered, &demand.across(id, after))?;
                }
            }
        }
        for (id, edge) in live.cfg.edges.iter_enumerated() {
            join(&live.cfg.written_along(id), live.result(edge.to, Side::In))?;
        }
        Ok(())
    }
}

impl Move {
    fn at(demand: &Demand, statement: StmtId) -> Option<Self> {
        let (to, value) = demand.body().statements[statement].assignment()?;
        let ends = [to, value.as_var().filter(|&from| from != to)?];
        ends.iter().all(|&end| demand.nodes.contains(end)).then_some(Self { statement, ends })
    }
}
