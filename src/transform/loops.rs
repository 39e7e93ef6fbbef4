//! What the passes on loops need to know of one: what it writes, what is sure to run in it, and
//! where to put code that is to run before it. The function must have no phis.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Premises;
use crate::cfg::{Cfg, Dominators, LoopId, Loops};
use crate::dataflow::{Direction, Liveness, Search};
use crate::ir::{
    Arrays, BlockId, Body, Effects, PerBlock, Rewrite, Rewriter, Statement, StmtId, Target, Term,
    VarId,
};
use crate::limits::Exceeded;

/// A function's loops.
pub struct Nest<'a> {
    /// Its graph.
    pub cfg: Rc<Cfg>,
    /// Its dominator tree.
    pub dominators: Dominators,
    /// The loops.
    pub loops: Loops,
    /// Its live variables.
    pub live: Liveness,
    /// What may be taken for granted.
    pub premises: &'a Premises,
    arrays: Arrays,
    /// Each block's place in reverse postorder.
    ranks: PerBlock<usize>,
}

/// One loop.
pub struct Survey<'a> {
    /// The function's loops.
    pub nest: &'a Nest<'a>,
    /// Which it is.
    pub id: LoopId,
    /// Its header.
    pub header: BlockId,
    /// Its blocks, each after those that dominate it.
    pub blocks: Vec<BlockId>,
    /// The statements of those blocks.
    pub statements: Vec<StmtId>,
    /// The blocks from which control can leave it.
    pub exits: Vec<BlockId>,
    /// Its statements that give output, take input or call.
    pub talkers: Vec<StmtId>,
    writers: FxHashMap<VarId, Vec<StmtId>>,
    /// Its statements that may change memory.
    stores: Vec<StmtId>,
}

/// How a run that enters a loop can miss one of its statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    /// By leaving from this block.
    Exit(BlockId),
    /// By going round for ever from this one.
    Round(BlockId),
    /// By this call, which can end the program.
    Stop(StmtId),
}

/// Visits the loops of `body` one depth at a time, each time on a fresh graph.
pub(super) fn by_depth<R>(
    body: &Rc<Body>,
    premises: &Premises,
    from_outside: bool,
    mut visit: impl FnMut(&Nest, &[LoopId], &mut Rewriter<R>) -> Result<(), Exceeded>,
) -> Result<Rewrite<R>, Exceeded> {
    let (mut rewriter, mut nest) = (Rewriter::new(body), Nest::of(body, premises)?);
    let deepest = nest.loops.natural.iter().map(|it| it.depth).max().unwrap_or(0);
    for level in 0..deepest {
        if rewriter.has_changed(&nest.cfg.body) {
            nest = Nest::of(&rewriter.round()?, premises)?;
        }
        let depth = if from_outside { level + 1 } else { deepest - level };
        let natural = &nest.loops.natural;
        let mut due: Vec<_> = natural.indices().filter(|&id| natural[id].depth == depth).collect();
        due.sort_by_cached_key(|&id| nest.ranks[natural[id].header]);
        rewriter.look_at(2 * due.iter().map(|&id| natural[id].size).sum::<usize>())?;
        visit(&nest, &due, &mut rewriter)?;
    }
    rewriter.finish()
}

impl<'a> Nest<'a> {
    /// The loops of `body`.
    pub fn of(body: &Rc<Body>, premises: &'a Premises) -> Result<Self, Exceeded> {
        let cfg = Rc::new(Cfg::of(body));
        let (dominators, live) = (Dominators::of(&cfg), premises.liveness(&cfg)?);
        let mut ranks = index_vec::index_vec![0; cfg.blocks.len()];
        cfg.downward().into_iter().enumerate().for_each(|(rank, block)| ranks[block] = rank);
        let (loops, arrays) = (Loops::of(&cfg, &dominators), Arrays::of(body));
        Ok(Self { cfg, dominators, loops, live, premises, arrays, ranks })
    }

    /// Goes through one loop.
    pub fn survey(&self, id: LoopId) -> Survey<'_> {
        let (body, set) = (&*self.cfg.body, self.loops.blocks(&self.cfg, id));
        let mut blocks: Vec<_> = set.iter().collect();
        blocks.sort_by_cached_key(|&block| self.ranks[block]);
        let mut survey = Survey {
            nest: self,
            id,
            header: self.loops.natural[id].header,
            statements: blocks.iter().flat_map(|&block| body.each(block)).collect(),
            blocks,
            exits: Loops::exits(&self.cfg, &set).into_iter().map(|(block, _)| block).collect(),
            talkers: Vec::new(),
            writers: FxHashMap::default(),
            stores: Vec::new(),
        };
        for &id in &survey.statements {
            let Effects { writes, may_write, conduct, .. } = body.effects(id);
            for var in writes.plus(&may_write).iter() {
                survey.writers.entry(var).or_default().push(id);
            }
            if conduct.stores || !writes.within(&body.variables.address_taken).is_empty() {
                survey.stores.push(id);
            }
            if conduct.talks {
                survey.talkers.push(id);
            }
        }
        survey
    }
}

impl Survey<'_> {
    /// The function.
    pub fn body(&self) -> &Body {
        &self.nest.cfg.body
    }

    /// Whether a statement is in it.
    pub fn has(&self, id: StmtId) -> bool {
        self.nest.loops.contains(self.id, self.body().homes[id])
    }

    /// Its statements that may write `var`.
    pub fn writers(&self, var: VarId) -> &[StmtId] {
        self.writers.get(&var).map_or(&[], Vec::as_slice)
    }

    /// One of its statements that may change what some terms load.
    pub fn store_to(&self, terms: &[Term]) -> Option<StmtId> {
        let (body, arrays) = (self.body(), &self.nest.arrays);
        let changes = |&id: &StmtId| {
            let into = arrays.stored_into(&body.statements[id]);
            arrays.loaded_by(terms).any(|from| from.zip(into).is_none_or(|(a, b)| a == b))
        };
        terms.iter().find(|term| term.conduct().loads)?;
        self.stores.iter().copied().find(changes)
    }

    /// Searches back from before a statement for the writes of `var` that reach it.
    pub fn reaching(&self, id: StmtId, var: VarId) -> Search {
        let (body, writers) = (self.body(), self.writers(var));
        let decides = |other| match self.has(other) {
            true => writers.contains(&other).then_some(true),
            false => Some(false),
        };
        Search::of(&self.nest.cfg, body.before(id), Direction::Forward, decides)
    }

    /// The blocks that lead back to the header.
    pub fn latches(&self) -> impl Iterator<Item = BlockId> {
        let Nest { cfg, loops, .. } = self.nest;
        loops.natural[self.id].back_edges.iter().map(|&edge| cfg.edges[edge].from)
    }

    /// Whether `other` can run, on the way from the header, before `id` has.
    pub fn may_precede(&self, other: StmtId, id: StmtId) -> bool {
        let body = self.body();
        match body.homes[other] == body.homes[id] {
            true => body.before(other).offset < body.before(id).offset,
            false => !self.nest.dominators.dominates(body.homes[id], body.homes[other]),
        }
    }

    /// How a run can miss a statement. Unless `endless` ones count, a loop that can end is taken to.
    pub fn escape(&self, id: StmtId, endless: bool) -> Option<Escape> {
        let (body, Nest { dominators, premises, .. }) = (self.body(), self.nest);
        let is_missed = |&block: &BlockId| !dominators.dominates(body.homes[id], block);
        let exit = self.exits.iter().copied().find(is_missed);
        let round = || self.latches().filter(|_| endless || self.exits.is_empty()).find(is_missed);
        let calls = self.talkers.iter().filter(|_| premises.traits.calls_may_stop).copied();
        let stop =
            || calls.clone().find(|&it| body.statements[it].calls() && self.may_precede(it, id));
        exit.map(Escape::Exit)
            .or_else(|| round().map(Escape::Round))
            .or_else(|| stop().map(Escape::Stop))
    }

    /// Adds an empty block through which every way into the loop then goes.
    pub(super) fn add_preheader<R>(&self, rewriter: &mut Rewriter<R>) -> BlockId {
        let Nest { cfg, loops, .. } = self.nest;
        let edges = cfg.blocks[self.header].incoming.iter().map(|&edge| &cfg.edges[edge]);
        let outside = edges.filter(|edge| !loops.contains(self.id, edge.from));
        let mut ways: Vec<_> = outside.map(|edge| edge.departure.way).collect();
        // It goes on the way that falls into the loop, if one does, and so takes no jump.
        let preheader = match ways.iter().position(|way| way.target.is_none()) {
            _ if cfg.body.is_entry(self.header) => rewriter.split_entry(),
            falling => rewriter.split(ways.remove(falling.unwrap_or(0))),
        };
        ways.into_iter().for_each(|way| rewriter.lead(way, Target::At(preheader)));
        preheader
    }
}

/// Adds a statement at the end of a preheader.
pub(super) fn append<R>(rewriter: &mut Rewriter<R>, preheader: BlockId, statement: Statement) {
    rewriter.insert(rewriter.body().before_terminator(preheader), statement);
}
