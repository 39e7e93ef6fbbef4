//! The graph of one round of colouring, kept in the slowest and plainest way.

use std::collections::{BTreeMap, BTreeSet};

use tacflow::ir::VarId;
use tacflow::registers::{Coalescing, Graph, MoveId, Register, Step};

#[derive(Clone)]
pub struct Model {
    /// The graph before any step.
    pub start: Graph,
    tests: Coalescing,
    is_pessimistic: bool,
    /// The nodes, each as its variables, with whether it is still in the graph.
    nodes: BTreeMap<Node, bool>,
    closed: BTreeSet<MoveId>,
    pub stack: Vec<Node>,
    pub colours: BTreeMap<VarId, Register>,
}

pub type Node = BTreeSet<VarId>;

impl Model {
    pub fn of(start: &Graph, rules: &tacflow::registers::Rules, steps: &[Step]) -> Self {
        let mut model = Self {
            start: start.clone(),
            tests: rules.coalescing,
            is_pessimistic: rules.pessimistic,
            nodes: start.demand.nodes.iter().map(|var| ([var].into(), true)).collect(),
            closed: BTreeSet::new(),
            stack: Vec::new(),
            colours: start.demand.fixed.clone(),
        };
        steps.iter().for_each(|&step| model.apply(step));
        model
    }

    pub fn k(&self) -> usize {
        self.start.k()
    }

    pub fn node(&self, var: VarId) -> Node {
        self.nodes.keys().find(|node| node.contains(&var)).unwrap().clone()
    }

    pub fn is_fixed(&self, node: &Node) -> bool {
        node.iter().any(|var| self.start.demand.fixed.contains_key(var))
    }

    pub fn is_left(&self, node: &Node) -> bool {
        self.nodes[node]
    }

    /// The nodes that are in the graph, and are not registers.
    pub fn to_colour(&self) -> Vec<Node> {
        self.nodes
            .keys()
            .filter(|node| self.is_left(node) && !self.is_fixed(node))
            .cloned()
            .collect()
    }

    pub fn interfere(&self, a: &Node, b: &Node) -> bool {
        a.iter().any(|&a| b.iter().any(|&b| self.start.whole.neighbours[a].contains(b)))
    }

    pub fn clash(&self, a: &Node, b: &Node) -> bool {
        self.interfere(a, b) || self.is_fixed(a) && self.is_fixed(b)
    }

    pub fn neighbours(&self, node: &Node) -> Vec<Node> {
        self.nodes
            .keys()
            .filter(|other| self.is_left(other) && self.interfere(node, other))
            .cloned()
            .collect()
    }

    pub fn degree(&self, node: &Node) -> usize {
        self.neighbours(node).len()
    }

    pub fn significant(&self, node: &Node) -> Vec<Node> {
        self.neighbours(node)
            .into_iter()
            .filter(|it| self.is_fixed(it) || self.degree(it) >= self.k())
            .collect()
    }

    pub fn ends(&self, id: MoveId) -> [Node; 2] {
        self.start.whole.moves[id].ends.map(|end| self.node(end))
    }

    pub fn open_moves(&self) -> Vec<MoveId> {
        self.start
            .whole
            .moves
            .indices()
            .filter(|id| !self.closed.contains(id) && self.ends(*id)[0] != self.ends(*id)[1])
            .collect()
    }

    /// The nodes that the open moves of `node` lead to.
    pub fn partners(&self, node: &Node) -> BTreeSet<Node> {
        let own = self
            .open_moves()
            .into_iter()
            .map(|id| self.ends(id))
            .filter(|ends| ends.contains(node));
        own.flatten().filter(|end| end != node).collect()
    }

    pub fn briggs(&self, a: &Node, b: &Node) -> usize {
        let mut merged = self.clone();
        merged.merge([a.clone(), b.clone()]);
        merged.significant(&(a | b)).len()
    }

    pub fn george(&self, from: &Node, into: &Node) -> Vec<Node> {
        self.significant(from).into_iter().filter(|other| !self.clash(other, into)).collect()
    }

    pub fn can_coalesce(&self, id: MoveId) -> bool {
        let [a, b] = &self.ends(id);
        let by_george = |(from, into)| !self.is_fixed(from) && self.george(from, into).is_empty();
        let (briggs, george) =
            (self.briggs(a, b) < self.k(), [(a, b), (b, a)].into_iter().any(by_george));
        !self.clash(a, b)
            && match self.tests {
                _ if self.is_fixed(a) || self.is_fixed(b) => george,
                Coalescing::Briggs => briggs,
                Coalescing::George => george,
                _ => briggs || george,
            }
    }

    pub fn can_simplify(&self, node: &Node) -> bool {
        self.degree(node) < self.k() && self.partners(node).is_empty()
    }

    pub fn is_stuck(&self) -> bool {
        !self.to_colour().iter().any(|node| self.can_simplify(node))
            && !self.open_moves().into_iter().any(|id| self.can_coalesce(id))
    }

    pub fn price(&self, node: &Node) -> f64 {
        let demand = &self.start.demand;
        let costs =
            node.iter().filter(|&&var| !demand.carriers.contains(var)).map(|&var| demand.cost[var]);
        costs.reduce(|a, b| a + b).unwrap_or(f64::INFINITY) / self.degree(node) as f64
    }

    /// The nodes that interfere with `node` and have a register.
    pub fn taken(&self, node: &Node) -> BTreeMap<Node, Register> {
        let others = self.nodes.keys().filter(|other| self.interfere(node, other));
        others
            .filter_map(|other| Some((other.clone(), *self.colours.get(other.first()?)?)))
            .collect()
    }

    pub fn first_free(&self, node: &Node) -> Option<Register> {
        self.start
            .demand
            .bank
            .all()
            .find(|register| !self.taken(node).values().any(|it| it == register))
    }

    fn merge(&mut self, [a, b]: [Node; 2]) {
        let colour = (&a | &b).iter().find_map(|var| self.colours.get(var).copied());
        self.colours.extend((&a | &b).into_iter().filter_map(|var| Some((var, colour?))));
        self.nodes.retain(|node, _| *node != a && *node != b);
        self.nodes.insert(&a | &b, true);
    }

    pub fn apply(&mut self, step: Step) {
        match step {
            Step::Coalesce(id) => self.merge(self.ends(id)),
            Step::Postpone(_) => {}
            Step::Constrain(id) => drop(self.closed.insert(id)),
            Step::Simplify(var) | Step::Freeze(var) | Step::Spill(var) => {
                let node = self.node(var);
                let own: Vec<_> = self
                    .open_moves()
                    .into_iter()
                    .filter(|&id| self.ends(id).contains(&node))
                    .collect();
                self.closed.extend(own);
                self.nodes.insert(node.clone(), step == Step::Freeze(var));
                self.stack.extend(
                    (step == Step::Simplify(var)
                        || step == Step::Spill(var) && !self.is_pessimistic)
                        .then_some(node),
                );
            }
            Step::Select(_) => {
                let node = self.stack.pop().unwrap();
                let colour = self.first_free(&node);
                self.colours.extend(node.into_iter().filter_map(|var| Some((var, colour?))));
            }
        }
    }
}
