//! The interference graph as it is taken apart and put together again.
//!
//! This says what each [`Step`] does. Which step comes next is for `colouring.rs`, or the student.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{Demand, Interference, MoveId, Outcome, Register, Rules};
use crate::ir::{BitSet, VarId, VarSet};

/// One step of colouring. A node that several variables have been merged into goes by one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A node with fewer than k neighbours and no move goes on the stack.
    Simplify(VarId),
    /// The ends of a move become one node.
    Coalesce(MoveId),
    /// A move fails its tests, for now. Nothing changes.
    Postpone(MoveId),
    /// The ends of a move cannot share a register, so it is given up.
    Constrain(MoveId),
    /// A node with fewer than k neighbours gives up its moves.
    Freeze(VarId),
    /// A node with k or more neighbours is taken out all the same.
    Spill(VarId),
    /// The node on top of the stack gets the first register that is free, if one is.
    Select(VarId),
}

/// The graph after some steps.
#[derive(Clone)]
pub struct Graph {
    /// What wants a register.
    pub demand: Rc<Demand>,
    /// The graph before any step.
    pub whole: Rc<Interference>,
    /// The nodes that are still in it.
    pub left: VarSet,
    /// Those of them that have k or more neighbours, or are registers.
    pub significant: VarSet,
    /// The neighbours of each node, as they were when it left if it has.
    pub near: IndexVec<VarId, VarSet>,
    /// The moves of each node that may yet be coalesced.
    pub moves: IndexVec<VarId, BitSet<MoveId>>,
    /// The nodes that are waiting for a register.
    pub stack: Vec<VarId>,
    /// What has been decided so far.
    pub outcome: Outcome,
    pub(super) rules: Rc<Rules>,
    degree: IndexVec<VarId, usize>,
    node_of: IndexVec<VarId, VarId>,
    /// The other variables that have been merged into each node.
    merged: IndexVec<VarId, Vec<VarId>>,
    cost: IndexVec<VarId, Option<f64>>,
}

impl Graph {
    /// The nodes of `demand`, with their edges and moves in `whole`.
    pub fn new(demand: &Rc<Demand>, whole: &Rc<Interference>, rules: &Rc<Rules>) -> Self {
        let (nodes, count) = (&demand.nodes, whole.neighbours.len());
        let near: IndexVec<VarId, _> =
            whole.neighbours.iter().map(|others| others.within(nodes)).collect();
        let mut moves: IndexVec<VarId, _> = index_vec![BitSet::new(); count];
        for (id, each) in whole.moves.iter_enumerated() {
            each.ends.iter().for_each(|&end| moves[end].insert(id));
        }
        let cost = demand
            .cost
            .iter_enumerated()
            .map(|(var, &cost)| (!demand.carriers.contains(var)).then_some(cost));
        let mut graph = Self {
            demand: Rc::clone(demand),
            whole: Rc::clone(whole),
            rules: Rc::clone(rules),
            left: nodes.clone(),
            significant: VarSet::new(),
            degree: near.iter().map(VarSet::len).collect(),
            near,
            moves,
            stack: Vec::new(),
            outcome: demand.blank(),
            node_of: (0..count).map(VarId::new).collect(),
            merged: index_vec![Vec::new(); count],
            cost: cost.collect(),
        };
        nodes.iter().for_each(|node| graph.set_degree(node, graph.degree[node]));
        graph
    }

    /// How many registers there are.
    pub fn k(&self) -> usize {
        self.demand.bank.k
    }

    /// How many neighbours a node has.
    pub fn degree(&self, node: VarId) -> usize {
        self.degree[node]
    }

    /// Whether a node is a register.
    pub fn is_fixed(&self, node: VarId) -> bool {
        self.demand.fixed.contains_key(&node)
    }

    /// Whether a node is in the graph, and is sure of a register whatever its neighbours get.
    pub fn is_easy(&self, node: VarId) -> bool {
        self.left.contains(node) && !self.significant.contains(node)
    }

    /// The node that a variable is part of.
    pub fn node_of(&self, var: VarId) -> VarId {
        self.node_of[var]
    }

    /// The variables of a node.
    pub fn members(&self, node: VarId) -> impl Iterator<Item = VarId> {
        [node].into_iter().chain(self.merged[node].iter().copied())
    }

    /// The nodes at the ends of a move.
    pub fn ends(&self, id: MoveId) -> [VarId; 2] {
        self.whole.moves[id].ends.map(|end| self.node_of[end])
    }

    /// Whether two nodes cannot share a register.
    pub fn clash(&self, a: VarId, b: VarId) -> bool {
        self.near[a].contains(b) || self.is_fixed(a) && self.is_fixed(b)
    }

    /// What spilling a node would cost, unless that would gain nothing.
    pub fn cost(&self, node: VarId) -> Option<f64> {
        self.cost[node].filter(|_| !self.is_fixed(node))
    }

    /// The neighbours of a node that have a register, each with that.
    pub fn taken(&self, node: VarId) -> impl Iterator<Item = (VarId, Register)> {
        let neighbours = self.near[node].iter().map(|other| self.node_of[other]);
        neighbours.filter_map(|other| Some((other, self.outcome.register[other]?)))
    }

    /// The first register that no neighbour of a node has.
    pub fn first_free(&self, node: VarId) -> Option<Register> {
        let taken: BitSet<Register> = self.taken(node).map(|(_, register)| register).collect();
        self.demand.bank.all().find(|&register| !taken.contains(register))
    }

    /// Takes a step.
    pub fn apply(&mut self, step: Step) {
        match step {
            Step::Simplify(node) => self.stack(node),
            Step::Coalesce(id) => self.merge(self.ends(id)),
            Step::Postpone(_) => {}
            Step::Constrain(id) => self.close(id),
            Step::Freeze(node) => self.freeze(node),
            Step::Spill(node) if self.rules.pessimistic => {
                self.take_out(node);
                self.decide(node, None);
            }
            Step::Spill(node) => self.stack(node),
            Step::Select(node) => {
                self.stack.pop();
                self.decide(node, self.first_free(node));
            }
        }
    }

    fn decide(&mut self, node: VarId, register: Option<Register>) {
        for var in self.members(node).collect::<Vec<_>>() {
            self.outcome.register[var] = register;
            self.outcome.spilled.extend(register.is_none().then_some(var));
        }
    }

    fn stack(&mut self, node: VarId) {
        self.take_out(node);
        self.stack.push(node);
    }

    fn take_out(&mut self, node: VarId) {
        self.freeze(node);
        self.left.remove(node);
        self.significant.remove(node);
        for other in self.near[node].clone().iter() {
            self.near[other].remove(node);
            self.set_degree(other, self.degree[other] - 1);
        }
    }

    fn freeze(&mut self, node: VarId) {
        std::mem::take(&mut self.moves[node]).iter().for_each(|id| self.close(id));
    }

    fn close(&mut self, id: MoveId) {
        self.ends(id).into_iter().for_each(|end| self.moves[end].remove(id));
    }

    /// A register stays, or else the node that it would take more work to move.
    fn merge(&mut self, mut ends: [VarId; 2]) {
        ends.sort_by_key(|&end| (self.is_fixed(end), self.degree[end] + self.merged[end].len()));
        let [gone, node] = ends;
        // Every move between the two is done with.
        let moves = std::mem::take(&mut self.moves[gone]);
        self.moves[node].toggle(&moves);
        self.take_out(gone);
        for other in self.near[gone].minus(&self.near[node]).iter() {
            for [a, b] in [[node, other], [other, node]] {
                self.near[a].insert(b);
                self.set_degree(a, self.degree[a] + 1);
            }
        }
        for var in self.members(gone).collect::<Vec<_>>() {
            (self.node_of[var], self.outcome.register[var]) = (node, self.outcome.register[node]);
            self.merged[node].push(var);
        }
        self.cost[node] = ends.iter().filter_map(|&end| self.cost[end]).reduce(|a, b| a + b);
    }

    fn set_degree(&mut self, node: VarId, degree: usize) {
        self.degree[node] = degree;
        match degree >= self.k() || self.is_fixed(node) {
            true => self.significant.insert(node),
            false => self.significant.remove(node),
        }
    }
}
