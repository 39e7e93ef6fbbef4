//! One round of iterated register coalescing (George and Appel; Appel, section 11.2).
//!
//! The first of these that can be done is done, until only registers are left in the graph:
//! simplify, coalesce, freeze, and pick a node to spill. The nodes then come off the stack. By
//! Briggs's optimism, one that was picked spills only if no register is free when its turn comes.

use std::collections::BTreeSet;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{Coalescing, Demand, Graph, Interference, MoveId, Outcome, Pick, Rules, Step, Ties};
use crate::ir::{BitSet, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// Looking through so many neighbours at once counts as one visit.
const NEIGHBOURS_PER_VISIT: usize = 32;

/// What one round of colouring did.
pub struct Colouring {
    /// The graph before any step.
    pub start: Graph,
    /// The steps.
    pub steps: Vec<Step>,
    /// Those of them that the student picked.
    pub picked: BTreeSet<usize>,
    /// What they come to.
    pub outcome: Outcome,
}

impl Colouring {
    /// Colours the graph of `demand`. The `picks` must be for this round.
    pub fn of(
        demand: &Rc<Demand>,
        rules: &Rules,
        picks: &[&Pick],
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        let whole = Interference::of(demand, rules.coalescing != Coalescing::None, budget)?;
        budget.keep(3 * whole.neighbours.iter().map(VarSet::heap_bytes).sum::<usize>())?;
        let start = Graph::new(demand, &whole.into(), &rules.clone().into());
        let (mut agenda, mut steps, mut picked) =
            (Agenda::new(start.clone()), Vec::new(), BTreeSet::new());
        loop {
            let pick = picks.iter().find(|pick| pick.step == steps.len());
            let own = pick.and_then(|pick| agenda.graph.allowed(pick));
            picked.extend(own.and(Some(steps.len())));
            let Some(step) = own.map_or_else(|| agenda.next(budget), |step| Ok(Some(step)))? else {
                return Ok(Self { start, steps, picked, outcome: agenda.graph.outcome });
            };
            agenda.take(step, budget)?;
            steps.push(step);
        }
    }
}

/// The graph, with what could be done to it next.
struct Agenda {
    graph: Graph,
    simplify: Queue,
    freeze: Queue,
    spill: Queue,
    /// The moves that are worth testing.
    due: BTreeSet<MoveId>,
    /// Those that have failed at some time, and the nodes that have one which is not due.
    failed: BitSet<MoveId>,
    waiting: VarSet,
}

impl Agenda {
    fn new(graph: Graph) -> Self {
        let queue = Queue::new(&graph);
        let mut agenda = Self {
            simplify: queue.clone(),
            freeze: queue.clone(),
            spill: queue,
            due: graph.whole.moves.indices().collect(),
            failed: BitSet::new(),
            waiting: VarSet::new(),
            graph,
        };
        for node in agenda.graph.left.clone().iter() {
            agenda.file(node);
            agenda.spill.file(node, price(&agenda.graph, node));
        }
        agenda
    }

    fn next(&mut self, budget: &mut Budget) -> Result<Option<Step>, Exceeded> {
        if let Some(node) = self.simplify.first() {
            return Ok(Some(Step::Simplify(node)));
        }
        while let Some(id) = self.due.pop_first() {
            let ends @ [a, b] = self.graph.ends(id);
            if !self.graph.moves[a].contains(id) {
                continue;
            }
            budget.visits(
                1 + ((self.graph.degree(a) + self.graph.degree(b)) / NEIGHBOURS_PER_VISIT) as u64,
            )?;
            match self.graph.trial(id) {
                None => return Ok(Some(Step::Constrain(id))),
                Some(trial) if trial.passes => return Ok(Some(Step::Coalesce(id))),
                Some(_) => self.waiting.extend(ends),
            }
            // That a move fails is worth a step only the first time.
            if !self.failed.contains(id) {
                self.failed.insert(id);
                return Ok(Some(Step::Postpone(id)));
            }
        }
        let step =
            self.freeze.first().map(Step::Freeze).or_else(|| self.cheapest().map(Step::Spill));
        Ok(step.or(self.graph.stack.last().copied().map(Step::Select)))
    }

    /// Losing neighbours only makes a node a worse pick, so its price is brought up to date late.
    fn cheapest(&mut self) -> Option<VarId> {
        loop {
            let node = self.spill.first()?;
            if !self.spill.file(node, price(&self.graph, node)) {
                return Some(node);
            }
        }
    }

    fn take(&mut self, step: Step, budget: &mut Budget) -> Result<(), Exceeded> {
        let subjects = match step {
            Step::Simplify(node) | Step::Freeze(node) | Step::Spill(node) => vec![node],
            Step::Coalesce(id) | Step::Constrain(id) => self.graph.ends(id).into(),
            Step::Postpone(_) | Step::Select(_) => Vec::new(),
        };
        let mut touched = subjects.clone();
        if let Step::Freeze(node) | Step::Spill(node) = step {
            touched.extend(self.graph.moves[node].iter().flat_map(|id| self.graph.ends(id)));
        }
        self.graph.apply(step);
        if let Some(&gone) = subjects.iter().find(|&&node| !self.graph.left.contains(node)) {
            for other in self.graph.near[gone].clone().iter() {
                touched.push(other);
                // A test can come out differently once a neighbour is no longer significant, or
                // would not be after the merge.
                if self
                    .graph
                    .k()
                    .checked_sub(self.graph.degree(other))
                    .is_some_and(|spare| spare <= 1)
                {
                    self.wake(other, budget)?;
                }
            }
            if !matches!(step, Step::Simplify(_)) {
                subjects.iter().try_for_each(|&node| self.wake(node, budget))?;
            }
            if let Step::Coalesce(_) = step {
                let node = self.graph.node_of(gone);
                self.spill.file(node, price(&self.graph, node));
                if subjects.iter().any(|&end| self.waiting.contains(end)) {
                    budget.visits(self.graph.moves[node].len() as u64)?;
                    self.due.extend(self.graph.moves[node].iter());
                }
            }
        }
        touched.into_iter().for_each(|node| self.file(node));
        Ok(())
    }

    /// Makes the failed moves of a node's neighbours due again.
    fn wake(&mut self, node: VarId, budget: &mut Budget) -> Result<(), Exceeded> {
        for other in self.waiting.within(&self.graph.near[node]).iter() {
            budget.visits(self.graph.moves[other].len() as u64)?;
            self.due.extend(self.graph.moves[other].iter());
            self.waiting.remove(other);
        }
        Ok(())
    }

    fn file(&mut self, node: VarId) {
        let graph = &self.graph;
        let key = if graph.rules.ties == Ties::Degree { graph.degree(node) as u64 } else { 0 };
        let (key, has_moves) = (graph.is_easy(node).then_some(key), !graph.moves[node].is_empty());
        self.simplify.file(node, key.filter(|_| !has_moves));
        self.freeze.file(node, key.filter(|_| has_moves));
    }
}

/// A node's cost for each neighbour, if it can be picked. The bits of floats that are not negative
/// are in the same order as the floats.
fn price(graph: &Graph, node: VarId) -> Option<u64> {
    let price = graph.cost(node).unwrap_or(f64::INFINITY) / graph.degree(node).max(1) as f64;
    (graph.left.contains(node) && !graph.is_fixed(node)).then_some(price.to_bits())
}

/// Some nodes, by a key and then as ties are broken.
#[derive(Clone)]
struct Queue {
    entries: BTreeSet<(u64, usize, VarId)>,
    keys: IndexVec<VarId, Option<u64>>,
    ranks: Rc<IndexVec<VarId, usize>>,
}

impl Queue {
    fn new(graph: &Graph) -> Self {
        let variables = &graph.demand.body().variables;
        let mut order: Vec<_> = variables.each().collect();
        if graph.rules.ties == Ties::Name {
            order.sort_by_cached_key(|&var| {
                let stem = variables[var].trim_end_matches(|c: char| c.is_ascii_digit());
                (stem.to_lowercase(), variables[var].len(), &variables[var])
            });
        }
        let mut ranks = index_vec![0; order.len()];
        order.into_iter().enumerate().for_each(|(rank, var)| ranks[var] = rank);
        Self { entries: BTreeSet::new(), keys: index_vec![None; ranks.len()], ranks: ranks.into() }
    }

    fn first(&self) -> Option<VarId> {
        self.entries.first().map(|&(.., node)| node)
    }

    /// Puts a node in under `key`, or with none takes it out. Says whether that changed anything.
    fn file(&mut self, node: VarId, key: Option<u64>) -> bool {
        let (old, entry) =
            (std::mem::replace(&mut self.keys[node], key), |key| (key, self.ranks[node], node));
        if old != key {
            old.inspect(|&old| _ = self.entries.remove(&entry(old)));
            self.entries.extend(key.map(entry));
        }
        old != key
    }
}
