//! Webs (Muchnick, section 16.3.3): def-use chains that share a definition or a use are one.
//!
//! The chains themselves can be quadratic in number, so they are never listed. A live variable has a
//! strand at the top of each block, and one walk back through the blocks ties the strands together.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::dataflow::{Analysis, Liveness, Side};
use crate::ir::{Action, BlockId, Body, Effects, PerBlock, Rewriter, StmtId, Term, VarId};
use crate::limits::{Budget, Exceeded};

/// The definitions and uses of a variable that must agree on its register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Web {
    /// The variable.
    pub var: VarId,
    /// Its definitions, in order.
    pub definitions: Vec<StmtId>,
    /// Its uses, in order.
    pub uses: Vec<StmtId>,
    /// Whether the value on entry is part of it.
    pub has_entry: bool,
    /// Whether it is live at exit, which counts as one use.
    pub has_exit: bool,
}

/// The webs of a function, by variable and then from top to bottom.
#[derive(Debug)]
pub struct Webs(pub Vec<Web>);

impl Webs {
    /// Finds them.
    pub fn of(live: &Liveness, budget: &mut Budget) -> Result<Self, Exceeded> {
        let (body, mut loom) = (&*live.cfg.body, Loom::default());
        let mut tops = PerBlock::new();
        for block in body.blocks.indices() {
            let live_in = live.result(block, Side::In);
            budget.visits(
                live_in.len() as u64 * (1 + live.cfg.blocks[block].incoming.len() as u64),
            )?;
            tops.push(live_in.iter().map(|var| (var, loom.strand())).collect::<Vec<_>>());
        }
        for var in body.variables.parameters.iter().copied() {
            loom.at(Mention::Entry, var);
        }
        if let Some(entry) = body.first {
            tops[entry].iter().for_each(|&(var, strand)| loom.attach(Mention::Entry, var, strand));
            for (phi, var) in read_by_phis(body, entry, None) {
                let strand = loom.at(Mention::Entry, var);
                loom.attach(Mention::Use(phi), var, strand);
            }
        }
        for block in body.layout() {
            budget.keep(64 * loom.walk(live, block, &tops))?;
        }
        Ok(Self(loom.webs()))
    }

    /// The webs of each variable.
    pub fn by_variable(&self) -> impl Iterator<Item = &[Web]> {
        self.0.chunk_by(|a, b| a.var == b.var)
    }
}

/// Names for the parts of variables: `x.1`, `x.2`.
#[derive(Debug, Default)]
pub struct Versions(FxHashMap<Rc<str>, usize>);

impl Versions {
    /// Adds the next version of `var`.
    pub fn add<R>(&mut self, rewriter: &mut Rewriter<R>, var: VarId) -> VarId {
        let stem: Rc<str> = rewriter.body().variables.unversioned(var).into();
        let number = self.0.entry(Rc::clone(&stem)).or_default();
        *number += 1;
        rewriter.add_variable(format!("{stem}.{number}"))
    }

    /// Gives each of one variable's `webs` a variable of its own. That of the entry keeps the name.
    pub fn split<R>(&mut self, rewriter: &mut Rewriter<R>, webs: &[Web]) -> Vec<VarId> {
        let rename = |web: &Web| {
            let new = if web.has_entry { web.var } else { self.add(rewriter, web.var) };
            let renamed = |var| if var == web.var { new } else { var };
            for &id in &web.definitions {
                rewriter.update(id, |statement| statement.rename_writes(renamed));
            }
            for &id in &web.uses {
                rewriter.update(id, |statement| match &mut statement.action {
                    Action::Phi(_, operands) => {
                        let own =
                            operands.iter_mut().filter(|(_, value)| value.var() == Some(web.var));
                        own.for_each(|(_, value)| *value = Term::Var(new));
                    }
                    _ => statement.rename_reads(renamed),
                });
            }
            new
        };
        webs.iter().map(rename).collect()
    }
}

/// An end of a chain.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Mention {
    Entry,
    Definition(StmtId),
    Use(StmtId),
    Exit,
}

/// Strands, as a union-find forest.
#[derive(Default)]
struct Loom {
    parents: Vec<usize>,
    mentions: FxHashMap<(VarId, Mention), usize>,
}

impl Loom {
    fn strand(&mut self) -> usize {
        self.parents.push(self.parents.len());
        self.parents.len() - 1
    }

    fn root(&mut self, mut strand: usize) -> usize {
        while self.parents[strand] != strand {
            self.parents[strand] = self.parents[self.parents[strand]];
            strand = self.parents[strand];
        }
        strand
    }

    fn tie(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
    }

    /// The strand of a mention.
    fn at(&mut self, mention: Mention, var: VarId) -> usize {
        let strand = self.mentions.get(&(var, mention)).copied().unwrap_or_else(|| self.strand());
        self.mentions.insert((var, mention), strand);
        strand
    }

    fn attach(&mut self, mention: Mention, var: VarId, strand: usize) {
        let own = self.at(mention, var);
        self.tie(own, strand);
    }

    /// Ties what is wanted after `block` to its definitions and its top. Returns how many mentions it adds.
    fn walk(
        &mut self,
        live: &Liveness,
        block: BlockId,
        tops: &PerBlock<Vec<(VarId, usize)>>,
    ) -> usize {
        let (cfg, body, known) = (&*live.cfg, &*live.cfg.body, self.mentions.len());
        // The strand of each variable that is live, and of each that a handler needs throughout.
        let (mut wanted, mut protected) = (FxHashMap::default(), Vec::new());
        let want = |loom: &mut Self, wanted: &mut FxHashMap<VarId, usize>, var, strand| {
            loom.tie(strand, *wanted.entry(var).or_insert(strand));
        };
        for &id in &cfg.blocks[block].outgoing {
            let (edge, bound) = (&cfg.edges[id], cfg.written_along(id));
            for &(var, strand) in &tops[edge.to] {
                match body.last(block).filter(|_| bound.contains(var)) {
                    Some(test) => self.attach(Mention::Definition(test), var, strand),
                    None => want(self, &mut wanted, var, strand),
                }
                protected.extend(edge.is_exception().then_some((var, strand)));
            }
            for (phi, var) in read_by_phis(body, edge.to, Some(block)) {
                let strand = self.at(Mention::Use(phi), var);
                want(self, &mut wanted, var, strand);
            }
        }
        for var in live.analysis.boundary().iter().filter(|_| cfg.blocks[block].can_exit()) {
            let strand = self.at(Mention::Exit, var);
            want(self, &mut wanted, var, strand);
        }
        for id in body.each(block).rev() {
            let Effects { reads, writes, may_write, .. } = body.effects(id);
            let binds =
                |var| body.statements[id].summary().is_some_and(|it| it.binds.contains(var));
            for var in writes.plus(&may_write).iter() {
                let own = self.at(Mention::Definition(id), var);
                wanted.get(&var).filter(|_| !binds(var)).inspect(|&&strand| self.tie(own, strand));
            }
            writes.iter().for_each(|var| _ = wanted.remove(&var));
            for &(var, strand) in protected.iter().filter(|&&(var, _)| writes.contains(var)) {
                want(self, &mut wanted, var, strand);
            }
            for var in reads.iter() {
                let strand = self.at(Mention::Use(id), var);
                want(self, &mut wanted, var, strand);
            }
        }
        tops[block].iter().for_each(|&(var, strand)| want(self, &mut wanted, var, strand));
        self.mentions.len() - known
    }

    fn webs(mut self) -> Vec<Web> {
        let mut mentions: Vec<_> = std::mem::take(&mut self.mentions).into_iter().collect();
        mentions.sort_unstable();
        let (mut webs, mut places) = (Vec::new(), FxHashMap::default());
        for ((var, mention), strand) in mentions {
            let place = *places.entry(self.root(strand)).or_insert_with(|| {
                webs.push(Web {
                    var,
                    definitions: Vec::new(),
                    uses: Vec::new(),
                    has_entry: false,
                    has_exit: false,
                });
                webs.len() - 1
            });
            match mention {
                Mention::Entry => webs[place].has_entry = true,
                Mention::Definition(id) => webs[place].definitions.push(id),
                Mention::Use(id) => webs[place].uses.push(id),
                Mention::Exit => webs[place].has_exit = true,
            }
        }
        webs
    }
}

fn read_by_phis(
    body: &Body,
    block: BlockId,
    from: Option<BlockId>,
) -> impl Iterator<Item = (StmtId, VarId)> {
    body.entering(block, from).filter_map(|(phi, _, operand)| Some((phi, operand?.var()?)))
}
