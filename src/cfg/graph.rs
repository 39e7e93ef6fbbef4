//! The edges between a body's blocks.
//!
//! The graph is a multigraph: two edges between the same blocks stay two. It has no ENTRY or
//! EXIT node. The first block is the entry, and a block that can leave the function says so.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use serde::Serialize;
use smallvec::SmallVec;
use tsify::Tsify;

use super::{EdgeId, postorder};
use crate::ir::{BlockId, Body, Case, Expr, Flow, Passage, PerBlock, StmtId, Target, VarSet, Way};

/// The control-flow graph of one function.
#[derive(Clone, Debug)]
pub struct Cfg {
    /// The function.
    pub body: Rc<Body>,
    /// How each block is joined to the others.
    pub blocks: PerBlock<Node>,
    /// The edges, by source block. A block's jumps come before its fall-through.
    pub edges: IndexVec<EdgeId, Edge>,
}

/// How one block is joined to the others.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The edges into it.
    pub incoming: SmallVec<[EdgeId; 4]>,
    /// The edges out of it.
    pub outgoing: SmallVec<[EdgeId; 4]>,
    /// The ways in which it leaves the function. These make no edge.
    pub exits: Vec<Departure>,
    /// Whether a path from the entry reaches it.
    pub reachable: bool,
}

/// A way from the bottom of one block to the top of another.
#[derive(Clone, Debug)]
pub struct Edge {
    /// The block that it leaves.
    pub from: BlockId,
    /// The block that it enters.
    pub to: BlockId,
    /// How and when it is taken.
    pub departure: Departure,
}

/// How and when control leaves a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Departure {
    /// How.
    pub kind: EdgeKind,
    /// By which of its ways out.
    pub way: Way,
    /// When, if the block ends in a conditional jump.
    pub guard: Option<Guard>,
    /// Why, if that decides where control can go from a `finally` or what has a value.
    pub passages: Box<[Passage]>,
}

/// How control leaves a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum EdgeKind {
    /// By a jump, a return or a halt.
    Jump,
    /// By going on to the next statement.
    Fallthrough,
    /// By an exception, from any point in the block.
    Exception,
}

/// One outcome of a conditional jump.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    /// The jump.
    pub statement: StmtId,
    /// What it tests.
    pub test: Expr,
    /// Whether the test came out true.
    pub outcome: bool,
    /// For a `switch`, the values that lead this way. None do for its default.
    pub cases: Option<Vec<Case>>,
}

impl Cfg {
    /// The graph of `body`.
    pub fn of(body: &Rc<Body>) -> Self {
        let blocks = index_vec![Node::default(); body.blocks.len()];
        let mut cfg = Self { body: Rc::clone(body), blocks, edges: IndexVec::new() };
        for from in body.blocks.indices() {
            for (target, departure) in Departure::all(body, from) {
                cfg.connect(target, departure);
            }
        }
        for block in postorder(&cfg) {
            cfg.blocks[block].reachable = true;
        }
        cfg
    }

    /// The block that the function starts in. It must have one.
    pub fn entry(&self) -> BlockId {
        self.body.first.expect("the function has a statement")
    }

    /// The reachable blocks in reverse postorder, in which each comes after all that dominate it.
    pub fn downward(&self) -> Vec<BlockId> {
        postorder(self).into_iter().rev().collect()
    }

    /// Whether a path from the entry reaches a statement.
    pub fn reaches(&self, id: StmtId) -> bool {
        self.blocks[self.body.homes[id]].reachable
    }

    /// Where the edges out of `block` lead. A block appears once for each edge.
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.blocks[block].outgoing.iter().map(|&edge| self.edges[edge].to)
    }

    /// Where the edges into `block` come from. A block appears once for each edge.
    pub fn predecessors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.blocks[block].incoming.iter().map(|&edge| self.edges[edge].from)
    }

    /// The blocks in which an exception in `block` can be caught.
    pub fn handlers(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        // They come after its other edges.
        let edges = self.blocks[block].outgoing.iter().rev().map(|&edge| &self.edges[edge]);
        edges.take_while(|edge| edge.is_exception()).map(|edge| edge.to)
    }

    /// The variables that are written along an edge, by the test that it leaves.
    pub fn written_along(&self, edge: EdgeId) -> VarSet {
        let guard = self.edges[edge].departure.guard.as_ref().filter(|guard| guard.outcome);
        let summary = guard.and_then(|guard| self.body.statements[guard.statement].summary());
        summary.map(|summary| summary.binds.clone()).unwrap_or_default()
    }

    /// `start`, and the target of each of `edges`.
    pub fn blocks_along(&self, start: BlockId, edges: &[EdgeId]) -> Vec<BlockId> {
        [start].into_iter().chain(edges.iter().map(|&edge| self.edges[edge].to)).collect()
    }

    /// The numbers of blocks and edges, with ENTRY and EXIT counted as exam keys often do.
    pub fn totals_with_entry_and_exit(&self) -> (usize, usize) {
        let exits: usize = self.blocks.iter().map(|block| block.exits.len()).sum();
        (self.blocks.len() + 2, self.edges.len() + 1 + exits)
    }

    /// The edges into `block`, and one more if the function is entered there.
    pub fn ways_in(&self, block: BlockId) -> usize {
        self.blocks[block].incoming.len() + usize::from(self.body.is_entry(block))
    }

    /// Whether an edge leaves a block with several ways out and enters one with several ways in.
    /// Entering the function is one way into its first block, and leaving it one way out.
    pub fn is_critical(&self, edge: EdgeId) -> bool {
        let Edge { from, to, .. } = self.edges[edge];
        self.blocks[from].ways_out() > 1 && self.ways_in(to) > 1
    }

    /// Adds a way out of a block. Returns its edge, unless it leaves the function.
    pub fn connect(&mut self, target: Target, departure: Departure) -> Option<EdgeId> {
        let from = departure.way.from;
        let Target::At(to) = target else {
            self.blocks[from].exits.push(departure);
            return None;
        };
        let edge = self.edges.push(Edge { from, to, departure });
        self.blocks[from].outgoing.push(edge);
        self.blocks[to].incoming.push(edge);
        Some(edge)
    }
}

impl Departure {
    /// Every way out of a block, with where it leads: jumps, then the fall-through, then exceptions.
    pub fn all(body: &Body, from: BlockId) -> impl Iterator<Item = (Target, Self)> {
        let (flow, unwinding) = (body.flow(from), body.blocks[from].unwinding.as_deref());
        let jumps = flow.targets().enumerate().map(|(at, &to)| (to, EdgeKind::Jump, Some(at)));
        let onward = match flow {
            _ if body.blocks[from].is_removed => None,
            Flow::Return(_) | Flow::Halt(_) => Some((Target::Exit, EdgeKind::Jump, None)),
            _ => flow.falls_through().then_some((
                body.blocks[from].next,
                EdgeKind::Fallthrough,
                None,
            )),
        };
        let handlers = unwinding.into_iter().flat_map(|unwinding| &unwinding.handlers);
        let raising = handlers.map(|&handler| (Target::At(handler), EdgeKind::Exception, None));
        jumps.chain(onward).chain(raising).map(move |(to, kind, target)| {
            let is_exception = kind == EdgeKind::Exception;
            let guard = match (flow, body.last(from)) {
                (Flow::Branch { test, jump_on, .. }, Some(statement)) if !is_exception => {
                    Some(Guard {
                        statement,
                        test: test.clone(),
                        outcome: *jump_on == (target == Some(0)),
                        cases: None,
                    })
                }
                (Flow::Switch { value, arms }, Some(statement)) if !is_exception => {
                    let cases = target.map(|at| arms[at].cases.clone()).unwrap_or_default();
                    Some(Guard {
                        statement,
                        test: value.clone(),
                        outcome: true,
                        cases: Some(cases),
                    })
                }
                _ => None,
            };
            let passages = unwinding.into_iter().flat_map(|unwinding| &unwinding.passages);
            let passages =
                passages.filter(|each| (each.to, each.is_exception) == (to, is_exception));
            (
                to,
                Self {
                    kind,
                    way: Way { from, target },
                    guard,
                    passages: passages.cloned().collect(),
                },
            )
        })
    }
}

impl Edge {
    /// Whether an exception takes it, which can be before its block has done anything.
    pub fn is_exception(&self) -> bool {
        self.departure.kind == EdgeKind::Exception
    }
}

impl Node {
    /// Whether it can leave the function.
    pub fn can_exit(&self) -> bool {
        !self.exits.is_empty()
    }

    /// Its edges out, and one more if it can leave the function.
    pub fn ways_out(&self) -> usize {
        self.outgoing.len() + usize::from(self.can_exit())
    }
}
