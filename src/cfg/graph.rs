//! Blocks and edges.
//!
//! The graph is a multigraph: two edges between the same blocks stay two. It has no ENTRY or
//! EXIT node. The first block is the entry, and a block that can leave the function says so.

use std::ops::Range;

use index_vec::IndexVec;
use serde::Serialize;
use tsify::Tsify;

use super::{BlockId, EdgeId, Leader, Leaders, PerBlock, postorder};
use crate::ir::{
    Action, Flow, Function, Passage, Statement, StmtId, Target, VarSet, is_block_name,
};

/// The control-flow graph of one function.
#[derive(Clone, Debug)]
pub struct Cfg {
    /// The blocks, in source order.
    pub blocks: PerBlock<Block>,
    /// The edges, by source block. A block's jumps come before its fall-through.
    pub edges: IndexVec<EdgeId, Edge>,
    /// Whether the blocks have the listing's own names.
    pub has_given_names: bool,
}

/// A run of statements that control enters only at the top and leaves only at the bottom.
#[derive(Clone, Debug)]
pub struct Block {
    /// `B0`, or the name that the listing gives it.
    pub name: String,
    /// Its first statement, and why a block starts there.
    pub leader: Leader,
    /// Its last statement.
    pub last: StmtId,
    /// The edges into it.
    pub incoming: Vec<EdgeId>,
    /// The edges out of it.
    pub outgoing: Vec<EdgeId>,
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
    /// Whether the test came out true.
    pub outcome: bool,
    /// What then holds, such as `i < n`.
    pub holds: Box<str>,
}

impl Cfg {
    /// The block that the function starts in, unless it is empty.
    pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);

    /// The graph of `function`, with its blocks numbered from `first_number`.
    pub fn of(
        function: &Function,
        leaders: Leaders,
        separate_conditions: bool,
        first_number: usize,
    ) -> Self {
        let mut cfg = Self {
            blocks: cut_into_blocks(function, &leaders.find(function, separate_conditions)),
            edges: IndexVec::new(),
            has_given_names: false,
        };
        for block in cfg.blocks.indices() {
            cfg.connect(block, function);
        }
        for block in postorder(&cfg) {
            cfg.blocks[block].reachable = true;
        }
        let given = given_names(&cfg, function, leaders);
        cfg.has_given_names = given.is_some();
        for (id, block) in cfg.blocks.iter_mut_enumerated() {
            block.name = match &given {
                Some(names) => names[id].into(),
                None => format!("B{}", id.index() + first_number),
            };
        }
        cfg
    }

    /// The block that holds `statement`.
    pub fn block_of(&self, statement: StmtId) -> BlockId {
        BlockId::new(self.blocks.raw.partition_point(|block| block.last < statement))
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
    pub fn written_along(&self, edge: EdgeId, function: &Function) -> VarSet {
        let Edge { from, departure, .. } = &self.edges[edge];
        let effects = function.statements[self.blocks[*from].last].effects();
        let is_true_edge = departure.guard.as_ref().is_some_and(|guard| guard.outcome);
        effects.filter(|_| is_true_edge).map(|effects| effects.binds.clone()).unwrap_or_default()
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
        self.blocks[block].incoming.len() + usize::from(block == Self::ENTRY)
    }

    /// The first of the blocks that have the most statements.
    pub fn longest_block(&self) -> BlockId {
        let length = |&block: &BlockId| self.blocks[block].statements().len();
        self.blocks.indices().rev().max_by_key(length).unwrap_or(Self::ENTRY)
    }

    /// Whether an edge leaves a block with several ways out and enters one with several ways in.
    /// Entering the function is one way into its first block, and leaving it one way out.
    pub fn is_critical(&self, edge: EdgeId) -> bool {
        let Edge { from, to, .. } = self.edges[edge];
        self.blocks[from].ways_out() > 1 && self.ways_in(to) > 1
    }

    /// Adds the edges and exits that the last statement of `from` calls for.
    fn connect(&mut self, from: BlockId, function: &Function) {
        let last = self.blocks[from].last;
        let is_end = last == function.statements.last_idx();
        let next = if is_end { Target::Exit } else { Target::Statement(last + 1) };
        let effects = function.statements[last].effects();
        let handlers = effects.into_iter().flat_map(|effects| &effects.handlers);
        let raising =
            handlers.map(|&handler| (Target::Statement(handler), EdgeKind::Exception, None));
        for (target, kind, guard) in
            ways_on(&function.statements[last].flow, next).into_iter().chain(raising)
        {
            let passages =
                effects.into_iter().flat_map(|effects| &effects.passages).filter(|passage| {
                    passage.to == target && passage.is_exception == (kind == EdgeKind::Exception)
                });
            let departure = Departure { kind, guard, passages: passages.cloned().collect() };
            match target {
                Target::Exit => self.blocks[from].exits.push(departure),
                Target::Statement(statement) => {
                    let to = self.block_of(statement);
                    let edge = self.edges.push(Edge { from, to, departure });
                    self.blocks[from].outgoing.push(edge);
                    self.blocks[to].incoming.push(edge);
                }
            }
        }
    }
}

impl Departure {
    /// What holds when it is taken, unless it always is.
    pub fn condition(&self) -> Option<&str> {
        let raised = (self.kind == EdgeKind::Exception).then_some("an exception is raised");
        self.guard.as_ref().map(|guard| &*guard.holds).or(raised)
    }
}

impl Edge {
    /// Whether an exception takes it, which can be before its block has done anything.
    pub fn is_exception(&self) -> bool {
        self.departure.kind == EdgeKind::Exception
    }
}

impl Block {
    /// Its statements, in order.
    pub fn statements(
        &self,
    ) -> impl DoubleEndedIterator<Item = StmtId> + ExactSizeIterator + use<> {
        StmtId::each(self.range())
    }

    /// Whether it can leave the function.
    pub fn can_exit(&self) -> bool {
        !self.exits.is_empty()
    }

    /// Its edges out, and one more if it can leave the function.
    pub fn ways_out(&self) -> usize {
        self.outgoing.len() + usize::from(self.can_exit())
    }

    /// Its statements, as a range.
    pub fn range(&self) -> Range<StmtId> {
        self.leader.statement..self.last + 1
    }
}

/// Each block runs from its leader up to the next.
fn cut_into_blocks(function: &Function, leaders: &[Leader]) -> PerBlock<Block> {
    let ends =
        leaders.iter().skip(1).map(|next| next.statement).chain([function.statements.next_idx()]);
    let block = |(&leader, end): (&Leader, StmtId)| Block {
        name: String::new(),
        leader,
        last: end - 1,
        incoming: Vec::new(),
        outgoing: Vec::new(),
        exits: Vec::new(),
        reachable: false,
    };
    leaders.iter().zip(ends).map(block).collect()
}

/// Every way on from a statement, jumps first. `next` is where falling through leads.
fn ways_on(flow: &Flow, next: Target) -> Vec<(Target, EdgeKind, Option<Guard>)> {
    let jump = |target, guard| (target, EdgeKind::Jump, guard);
    let fall = |guard| (next, EdgeKind::Fallthrough, guard);
    match flow {
        Flow::Next => vec![fall(None)],
        Flow::Goto(target) => vec![jump(*target, None)],
        Flow::Return(_) | Flow::Halt => vec![jump(Target::Exit, None)],
        Flow::AnyOf { targets, or_next } => targets
            .iter()
            .map(|&target| jump(target, None))
            .chain(or_next.then(|| fall(None)))
            .collect(),
        Flow::Branch { condition, jump_on, target, otherwise } => {
            let guard = |outcome| {
                let holds = if outcome { &condition.when_true } else { &condition.when_false };
                Some(Guard { outcome, holds: holds.clone() })
            };
            let other = match otherwise {
                Some(target) => jump(*target, guard(!jump_on)),
                None => fall(guard(!jump_on)),
            };
            vec![jump(*target, guard(*jump_on)), other]
        }
    }
}

/// The listing's own names for the blocks, if it names every one.
fn given_names<'a>(
    cfg: &Cfg,
    function: &'a Function,
    leaders: Leaders,
) -> Option<PerBlock<&'a str>> {
    let name_all = |name: &dyn Fn(&'a [Statement]) -> Option<&'a str>| {
        cfg.blocks
            .iter()
            .map(|block| name(&function.statements[block.range()].raw))
            .collect::<Option<_>>()
    };
    // A node may be a label and the statement after it, and then the statement's number counts.
    let line_number = |statements: &'a [Statement]| {
        let numbered = statements.iter().filter(|statement| statement.tags.number.is_some());
        numbered.min_by_key(|statement| statement.action == Action::Label)?.tags.number.as_deref()
    };
    let block_name = |statements: &'a [Statement]| {
        let tags = &statements[0].tags;
        let others = [&tags.label, &tags.number].into_iter().flatten().map(|name| &**name);
        tags.heading.as_deref().or(others.into_iter().find(|name| is_block_name(name)))
    };
    (leaders == Leaders::Statements)
        .then(|| name_all(&line_number))
        .flatten()
        .or_else(|| name_all(&block_name))
}
