//! Numbers the values of one block, and so builds its DAG.
//!
//! An operator on the same values as an earlier one gives that value again, unless it is a load and a
//! store has come between.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::dag::{Dag, Finding, Label, Node, NodeId, Numbered, Piece};
use crate::ir::{
    Action, Arrays, BlockId, Body, Constant, Effects, Evaluation, Flow, Place, Statement, StmtId,
    Term, UnaryOp, VarId,
};
use crate::transform::algebra::{self, Law, Outcome};
use crate::transform::{Kind, Kinds};

impl Dag {
    /// Numbers `block`. With the `kinds` of its variables, it uses commutativity, folding and
    /// identities too.
    pub fn of(body: &Body, block: BlockId, arrays: &Arrays, kinds: Option<&Kinds>) -> Self {
        let (dag, known, values, stores, line) = Default::default();
        let mut builder = Builder { body, arrays, kinds, dag, known, values, stores, line };
        body.each(block)
            .filter(|&id| !body.statements[id].is_blank())
            .for_each(|id| builder.statement(id));
        builder.dag
    }
}

/// The statement that is being numbered.
#[derive(Default)]
struct Line {
    id: Option<StmtId>,
    findings: Vec<(Range<usize>, Finding)>,
    names: Vec<(VarId, Option<NodeId>)>,
    pieces: Vec<Piece>,
    /// The operands that are waiting, each with where its pieces start.
    stack: Vec<(NodeId, usize)>,
}

/// The last stores, each with how many nodes there were by then.
#[derive(Default)]
struct Stores {
    last: Option<(usize, StmtId)>,
    /// The last that may be to anywhere, and the last to each of the function's own arrays.
    by_array: FxHashMap<Option<VarId>, (usize, StmtId)>,
}

struct Builder<'a> {
    body: &'a Body,
    arrays: &'a Arrays,
    kinds: Option<&'a Kinds>,
    dag: Dag,
    /// The value table.
    known: FxHashMap<(Term, Vec<NodeId>), NodeId>,
    values: FxHashMap<VarId, NodeId>,
    stores: Stores,
    line: Line,
}

impl Builder<'_> {
    fn statement(&mut self, id: StmtId) {
        let (statement, variables) = (&self.body.statements[id], &self.body.variables);
        let all = Evaluation::of(statement);
        self.line.id = Some(id);
        (0..all.terms.len()).for_each(|at| self.term(&all, at));
        let is_turned = self.turn(statement);
        let mut roots: Vec<_> = self.line.stack.drain(..).map(|(node, _)| node).collect();
        roots.iter().for_each(|&node| self.dag.nodes[node].is_spare = false);
        roots.truncate(roots.len() - usize::from(statement.flow.value().is_some()));
        for place in statement.places() {
            self.put(statement, place, &mut roots);
        }
        if let Action::Phi(var, _) = statement.action {
            self.name(var, None);
        }
        if statement.own_conduct().stores {
            let pointed_to = Effects::of(statement, variables).may_write;
            pointed_to.iter().for_each(|var| self.name(var, None));
        }
        let Line { findings, names, pieces, .. } = std::mem::take(&mut self.line);
        self.dag.lines.push(Numbered {
            id,
            findings,
            names,
            nodes: self.dag.nodes.len(),
            is_turned,
            pieces,
        });
    }

    /// Gives a branch on `!x` the test `x`, if that is at hand.
    fn turn(&mut self, statement: &Statement) -> bool {
        let ([(test, _)], Flow::Branch { .. }, Some(_)) =
            (&self.line.stack[..], &statement.flow, self.kinds)
        else {
            return false;
        };
        let Node { label: Label::Term(Term::Unary(UnaryOp::Not)), operands, .. } =
            &self.dag.nodes[*test]
        else {
            return false;
        };
        let piece @ Piece::Term(..) = self.at_hand(operands[0]) else { return false };
        self.line.pieces = vec![piece];
        true
    }

    /// Puts a value in a place, whose operands are the first of the statement's `roots`.
    fn put(&mut self, statement: &Statement, place: &Place, roots: &mut Vec<NodeId>) {
        let value = match statement.action {
            Action::Read(_) => self.add(Label::Input, Vec::new(), Kind::Truth),
            _ => roots.pop().expect("an assignment has a value"),
        };
        match place {
            &Place::Var(var) => {
                self.name(var, Some(value));
                if self.body.variables.address_taken.contains(var) {
                    self.store(None);
                }
            }
            Place::Memory(load) => {
                let Some(last @ Term::Load(access)) = load.terms.last() else { return };
                let operands = roots.drain(..last.arity()).chain([value]).collect();
                self.add(Label::Store(access.clone()), operands, Kind::Truth);
                self.store(self.arrays.holding(&load.terms));
                place.holder().into_iter().for_each(|array| self.part_from_copies(array));
            }
        }
    }

    /// A store may give a variable its array, which the copies made of it before do not get.
    fn part_from_copies(&mut self, array: VarId) {
        let Some(&node) = self.values.get(&array) else { return };
        if matches!(self.dag.nodes[node].label, Label::Term(Term::Var(_))) {
            for var in std::mem::replace(&mut self.dag.nodes[node].holders, [array].into()) {
                if var != array && self.values.get(&var) == Some(&node) {
                    self.name(var, None);
                }
            }
        }
    }

    fn term(&mut self, all: &Evaluation, at: usize) {
        let term = &all.terms[at];
        let operands = self.line.stack.split_off(self.line.stack.len() - term.arity());
        let start = operands.first().map_or(self.line.pieces.len(), |&(_, start)| start);
        let node = match *term {
            Term::Var(var) => self.read(var, all.is_free(at)),
            _ if term.is_understood() && all.is_free(at) => {
                let finding = self.look_up(all, at, &operands);
                if term.arity() > 0 {
                    self.line.findings.push((all.starts[at]..at + 1, finding));
                }
                finding.node()
            }
            _ => self.compute(term, &operands),
        };
        if term.conduct().stores {
            self.store(None);
            self.body.variables.in_memory().iter().for_each(|var| self.name(var, None));
        }
        self.line.stack.push((node, start));
    }

    fn read(&mut self, var: VarId, is_free: bool) -> NodeId {
        let node = self.values.get(&var).copied().unwrap_or_else(|| {
            let kind = self.kind(&Term::Var(var), &[]);
            let node = self.add(Label::Term(Term::Var(var)), Vec::new(), kind);
            self.hold(var, node);
            node
        });
        let piece = if is_free { self.at_hand(node) } else { Piece::Term(Term::Var(var), None) };
        self.line.pieces.push(piece);
        node
    }

    fn look_up(&mut self, all: &Evaluation, at: usize, operands: &[(NodeId, usize)]) -> Finding {
        let term = &all.terms[at];
        let start = operands.first().map_or(self.line.pieces.len(), |&(_, start)| start);
        let (mut key, mut refused) =
            ((term.clone(), operands.iter().map(|it| it.0).collect::<Vec<_>>()), None);
        let written = key.1.clone();
        if self.kinds.is_some() && term.arity() > 0 {
            let constants: Option<Vec<_>> =
                written.iter().map(|&it| self.dag.nodes[it].constant().cloned()).collect();
            if let Some(value) = constants.and_then(|all| algebra::evaluate(term, &all)) {
                return Finding::Folded(self.constant(value, start));
            }
            match self.law(term, operands) {
                Some((law, kind)) if kind <= law.limit => {
                    return Finding::Identity(self.apply(law, operands), law);
                }
                other => refused = other,
            }
            if matches!(*term, Term::Binary(op) if algebra::commutes(op)) {
                key.1.sort_by_cached_key(|&node| node);
            }
        }
        let earlier = self.known.get(&key).copied();
        let killer = earlier.and_then(|node| self.killer(node, &all.terms[all.starts[at]..=at]));
        if let Some(node) = earlier.filter(|_| killer.is_none()) {
            let piece = if term.arity() == 0 {
                Piece::Term(term.clone(), None)
            } else {
                self.at_hand(node)
            };
            self.line.pieces.splice(start.., [piece]);
            return Finding::Known(node, self.dag.nodes[node].operands != written);
        }
        let node = self.compute(term, operands);
        // What is computed after a call cannot be moved ahead of its statement, to be kept.
        if at < all.calm || term.arity() == 0 {
            self.known.insert(key, node);
        }
        match (killer, refused) {
            (Some(store), _) => Finding::Killed(node, store),
            (_, Some((law, kind))) => Finding::Refused(node, law, kind),
            _ => Finding::New(node),
        }
    }

    /// The identity that fits an operator, with the kind of its `x`. One that drops its `x` is for a
    /// value that is at hand.
    fn law(&self, term: &Term, operands: &[(NodeId, usize)]) -> Option<(Law, Kind)> {
        let (&Term::Binary(op), &[(left, start), (right, _)]) = (term, operands) else {
            return None;
        };
        let nodes = [left, right].map(|node| &self.dag.nodes[node]);
        let law = Law::of(op, nodes.map(Node::constant), left == right)?;
        let computes = |piece: &Piece| matches!(piece, Piece::Term(term, _) if term.arity() > 0 || !term.is_understood());
        let is_at_hand =
            law.gives != Outcome::Zero || !self.line.pieces[start..].iter().any(computes);
        is_at_hand.then_some((law, nodes[0].kind.max(nodes[1].kind)))
    }

    fn apply(&mut self, law: Law, operands: &[(NodeId, usize)]) -> NodeId {
        let ((left, start), (right, middle)) = (operands[0], operands[1]);
        let (dropped, node) = match law.gives {
            Outcome::Left => (middle..self.line.pieces.len(), left),
            Outcome::Right => (start..middle, right),
            Outcome::Zero => return self.constant(Constant::Integer(0), start),
        };
        self.line.pieces.drain(dropped);
        node
    }

    /// The node of a constant, which takes the place of the pieces from `start` on.
    fn constant(&mut self, value: Constant, start: usize) -> NodeId {
        let term = Term::Constant(value);
        self.line.pieces.splice(start.., [Piece::Term(term.clone(), None)]);
        let (key, kind) = ((term.clone(), Vec::new()), self.kind(&term, &[]));
        let node = self.known.get(&key).copied();
        let node = node.unwrap_or_else(|| self.add(Label::Term(term), Vec::new(), kind));
        self.known.insert(key, node);
        node
    }

    /// The last store since a `node` that may have changed what the terms of a `load` give.
    fn killer(&self, node: NodeId, load: &[Term]) -> Option<StmtId> {
        load.last().filter(|term| term.conduct().loads)?;
        let last = match self.arrays.holding(load) {
            None => self.stores.last,
            own => [None, own].iter().filter_map(|it| self.stores.by_array.get(it).copied()).max(),
        };
        last.filter(|&(nodes, _)| nodes > node.index()).map(|(_, store)| store)
    }

    fn store(&mut self, array: Option<VarId>) {
        self.stores.last = self.line.id.map(|id| (self.dag.nodes.len(), id));
        self.stores.by_array.extend(self.stores.last.map(|last| (array, last)));
    }

    fn compute(&mut self, term: &Term, operands: &[(NodeId, usize)]) -> NodeId {
        let operands: Vec<_> = operands.iter().map(|&(node, _)| node).collect();
        let kind = self.kind(term, &operands);
        let node = self.add(Label::Term(term.clone()), operands, kind);
        self.line.pieces.push(Piece::Term(term.clone(), Some(node)));
        node
    }

    fn kind(&self, term: &Term, operands: &[NodeId]) -> Kind {
        let widest = operands.iter().map(|&node| self.dag.nodes[node].kind).max();
        self.kinds.map_or(Kind::Truth, |kinds| kinds.of_term(term, widest))
    }

    fn add(&mut self, label: Label, operands: Vec<NodeId>, kind: Kind) -> NodeId {
        operands.iter().for_each(|&node| self.dag.nodes[node].is_spare = false);
        let is_spare = operands.is_empty() && label != Label::Input;
        let statement = self.line.id.expect("a statement is being numbered");
        self.dag.nodes.push(Node {
            label,
            operands,
            statement,
            is_spare,
            kind,
            holders: VecDeque::new(),
        })
    }

    /// A value as its literal, or else as the variable that has held it longest.
    fn at_hand(&mut self, id: NodeId) -> Piece {
        let node = &mut self.dag.nodes[id];
        while node.holders.pop_front_if(|var| self.values.get(var) != Some(&id)).is_some() {}
        let literal = node.constant().cloned().map(Term::Constant);
        let term = literal.or(node.holders.front().copied().map(Term::Var));
        term.map_or(Piece::Lost(id), |term| Piece::Term(term, None))
    }

    fn name(&mut self, var: VarId, node: Option<NodeId>) {
        match node {
            Some(node) => self.hold(var, node),
            None if self.values.remove(&var).is_none() => return,
            None => {}
        }
        self.line.names.push((var, node));
    }

    fn hold(&mut self, var: VarId, node: NodeId) {
        self.values.insert(var, node);
        self.dag.nodes[node].holders.push_back(var);
    }
}
