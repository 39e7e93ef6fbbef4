//! Sparse conditional constant propagation, by Wegman and Zadeck, on a function in SSA form.
//!
//! It starts from the hope that no edge can run and every variable is constant, and gives up only
//! what it must. One worklist holds edges that have turned out to run, and the other the statements
//! that read a variable whose value has fallen.

use std::mem;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{Premises, algebra, fold};
use crate::cfg::{Cfg, EdgeId};
use crate::ir::{
    Action, BitSet, BlockId, BlockSet, Constant, Place, Rewrite, Rewriter, StmtId, Target, Term,
    VarId, VarSet,
};
use crate::limits::Exceeded;

/// What is known of a variable. It only ever falls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Level {
    /// ⊤: nothing that runs has written it yet.
    Unseen,
    /// It has had only this value.
    Is(Constant),
    /// ⊥: it may have any.
    Varies,
}

/// Something on a worklist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// An edge, or the way into the function.
    Edge(Option<EdgeId>),
    /// A statement that reads a variable.
    Reader(StmtId),
}

/// What came of taking one item.
#[derive(Clone, Debug)]
pub struct Visit {
    /// The item.
    pub item: Item,
    /// Whether it is the first way that was found into its block.
    pub is_first: bool,
    /// The variables that fell, and how far.
    pub fallen: Vec<(VarId, Level)>,
    /// The stretch of [`Propagation::edges`] and that of [`Propagation::readers`] that are waiting
    /// after it.
    pub waiting: [std::ops::Range<usize>; 2],
}

/// What a step does.
#[derive(Clone, Debug)]
pub enum Reason {
    /// It takes an item from a worklist.
    Visit(Visit),
    /// A statement reads these constants.
    Replace(StmtId, Vec<(VarId, Constant)>),
    /// A statement tests a constant, and so always goes here.
    Decide(StmtId, Target),
    /// No edge that can run leads to this block.
    Remove(BlockId),
}

/// What the pass did.
#[derive(Debug)]
pub struct Propagation {
    /// Its steps. The visits come first.
    pub rewrite: Rewrite<Reason>,
    /// What is known of each variable at the start.
    pub initial: IndexVec<VarId, Level>,
    /// All that was ever on the worklist of edges.
    pub edges: Vec<EdgeId>,
    /// And on that of statements.
    pub readers: Vec<StmtId>,
}

/// Finds the constants of `cfg`, puts them in, and removes what cannot run.
pub fn propagate_conditionally(
    cfg: &Rc<Cfg>,
    premises: &Premises,
) -> Result<Propagation, Exceeded> {
    let (mut rewriter, mut solver) = (Rewriter::new(&cfg.body), Solver::of(cfg, premises)?);
    let (initial, mut taken) = (solver.levels.clone(), [0, 0]);
    let mut next = cfg.body.first.map(|_| Item::Edge(None));
    while let Some(item) = next {
        let is_first = solver.take(item);
        rewriter.look_at(mem::take(&mut solver.cost))?;
        let waiting = [taken[0]..solver.edges.len(), taken[1]..solver.readers.len()];
        let fallen = mem::take(&mut solver.fallen);
        rewriter.step(Reason::Visit(Visit { item, is_first, fallen, waiting }))?;
        next = solver.edges.get(taken[0]).map(|&edge| Item::Edge(Some(edge)));
        next = next.or_else(|| solver.readers.get(taken[1]).map(|&id| Item::Reader(id)));
        taken[usize::from(matches!(next, Some(Item::Reader(_))))] += 1;
    }
    solver.rewrite(&mut rewriter)?;
    let Solver { edges, readers, .. } = solver;
    Ok(Propagation { rewrite: rewriter.finish()?, initial, edges, readers })
}

impl Level {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unseen, level) | (level, Self::Unseen) => level,
            (ours, theirs) if ours == theirs => ours,
            _ => Self::Varies,
        }
    }

    /// Its value, if it has just one.
    pub fn constant(&self) -> Option<&Constant> {
        if let Self::Is(value) = self { Some(value) } else { None }
    }
}

struct Solver<'a> {
    cfg: &'a Cfg,
    levels: IndexVec<VarId, Level>,
    users: IndexVec<VarId, Vec<StmtId>>,
    /// The blocks that can run, and the edges that have been taken.
    blocks: BlockSet,
    crossed: BitSet<EdgeId>,
    edges: Vec<EdgeId>,
    readers: Vec<StmtId>,
    /// What has ever been put on the first worklist, and what is now on the second.
    listed_edges: BitSet<EdgeId>,
    is_waiting: IndexVec<StmtId, bool>,
    fallen: Vec<(VarId, Level)>,
    cost: usize,
}

impl<'a> Solver<'a> {
    /// A variable is followed if it has one write, which comes before all its reads.
    fn of(cfg: &'a Rc<Cfg>, premises: &Premises) -> Result<Self, Exceeded> {
        let body = &*cfg.body;
        let mut users: IndexVec<VarId, Vec<StmtId>> =
            index_vec![Vec::new(); body.variables.count()];
        let (mut written, mut varying) = (VarSet::new(), premises.liveness(cfg)?.on_entry());
        for id in body.all() {
            let statement = &body.statements[id];
            body.effects(id)
                .named
                .plus(&statement.operands())
                .iter()
                .for_each(|it| users[it].push(id));
            for var in statement.assigned() {
                if written.contains(var) { &mut varying } else { &mut written }.insert(var);
            }
        }
        let followed = written.minus(&varying).minus(&body.variables.in_memory());
        let level = |var| if followed.contains(var) { Level::Unseen } else { Level::Varies };
        Ok(Self {
            cfg,
            levels: body.variables.each().map(level).collect(),
            users,
            blocks: BlockSet::new(),
            crossed: BitSet::new(),
            edges: Vec::new(),
            readers: Vec::new(),
            listed_edges: BitSet::new(),
            is_waiting: index_vec![false; body.statements.len()],
            fallen: Vec::new(),
            cost: 0,
        })
    }

    /// Returns whether the item is the first way into its block.
    fn take(&mut self, item: Item) -> bool {
        let (cfg, body) = (self.cfg, &*self.cfg.body);
        let edge = match item {
            Item::Edge(edge) => edge,
            Item::Reader(id) => {
                self.is_waiting[id] = false;
                self.evaluate(id);
                return false;
            }
        };
        let from = edge.map(|edge| cfg.edges[edge].from);
        let block = edge.map_or_else(|| cfg.entry(), |edge| cfg.edges[edge].to);
        self.crossed.extend(edge);
        for (_, var, operand) in body.entering(block, from) {
            self.lower(var, self.of_operand(operand));
        }
        let is_first = !self.blocks.contains(block);
        if is_first {
            let code = body.each(block).filter(|&id| !body.statements[id].is_phi());
            code.for_each(|id| self.evaluate(id));
            self.blocks.insert(block);
            if body.terminator(block).is_none() {
                self.follow(block, None);
            }
        }
        is_first
    }

    fn evaluate(&mut self, id: StmtId) {
        let (cfg, statement) = (self.cfg, &self.cfg.body.statements[id]);
        let block = cfg.body.homes[id];
        self.cost += 1;
        let level = match &statement.action {
            Action::Assign(Place::Var(_), value) => self.of_terms(&value.terms),
            Action::Phi(_, operands) => {
                self.cost += operands.len() / 10;
                let edges =
                    cfg.blocks[block].incoming.iter().filter(|&&it| self.crossed.contains(it));
                let entry = cfg.body.is_entry(block).then_some(None);
                let sources = edges.map(|&edge| Some(cfg.edges[edge].from)).chain(entry);
                let operand = |from| operands.binary_search_by_key(&from, |it| it.0).ok();
                let levels =
                    sources.map(|from| self.of_operand(operand(from).map(|at| &operands[at].1)));
                levels.fold(Level::Unseen, Level::meet)
            }
            _ => Level::Varies,
        };
        statement.assigned().for_each(|var| self.lower(var, level.clone()));
        let test = statement.flow.value().filter(|_| statement.flow.is_test());
        match test.map_or(Level::Varies, |test| self.of_terms(&test.terms)) {
            _ if !statement.is_terminator() => {}
            Level::Unseen => {}
            Level::Is(value) => self.follow(block, statement.flow.way_on(&value)),
            Level::Varies => self.follow(block, None),
        }
    }

    /// Lists the one `way` out of a block, or else all of them.
    fn follow(&mut self, block: BlockId, way: Option<Option<usize>>) {
        for &edge in &self.cfg.blocks[block].outgoing {
            let is_taken = way.is_none_or(|way| way == self.cfg.edges[edge].departure.way.target);
            if is_taken && !self.listed_edges.contains(edge) {
                self.listed_edges.insert(edge);
                self.edges.push(edge);
            }
        }
    }

    /// A reader in a block that has not run yet is evaluated when it does.
    fn lower(&mut self, var: VarId, to: Level) {
        let level = self.levels[var].clone().meet(to);
        if level == self.levels[var] {
            return;
        }
        self.levels[var] = level.clone();
        self.fallen.push((var, level));
        for &id in &self.users[var] {
            if self.blocks.contains(self.cfg.body.homes[id])
                && !mem::replace(&mut self.is_waiting[id], true)
            {
                self.readers.push(id);
            }
        }
    }

    fn of_operand(&self, operand: Option<&Term>) -> Level {
        operand.map_or(Level::Varies, |term| self.of_terms(std::slice::from_ref(term)))
    }

    fn of_terms(&self, terms: &[Term]) -> Level {
        let has =
            |level: Level| terms.iter().filter_map(Term::var).any(|it| self.levels[it] == level);
        match Constant::fold(terms, |var| self.levels[var].constant()).filter(algebra::is_literal) {
            Some(value) => Level::Is(value),
            None if has(Level::Unseen) && !has(Level::Varies) => Level::Unseen,
            None => Level::Varies,
        }
    }

    fn rewrite(&self, rewriter: &mut Rewriter<Reason>) -> Result<(), Exceeded> {
        let (body, value) = (&*self.cfg.body, |var: VarId| self.levels[var].constant().cloned());
        for block in body.layout().filter(|&block| self.blocks.contains(block)) {
            for id in body.each(block) {
                let (terms, grounds) = fold::simplify(body, id, value, None);
                fold::apply(rewriter, id, &terms, || Reason::Replace(id, grounds.constants))?;
                let operands = rewriter.body().statements[id].operands();
                let constants: Vec<_> =
                    operands.iter().filter_map(|it| Some((it, value(it)?))).collect();
                if !constants.is_empty() {
                    rewriter.step(Reason::Replace(id, constants))?.update(id, |phi| {
                        let Action::Phi(_, operands) = &mut phi.action else { return };
                        for (_, term) in operands {
                            *term = term.var().and_then(value).map_or(term.clone(), Term::Constant);
                        }
                    });
                }
            }
            fold::decide(rewriter, block, Reason::Decide)?;
        }
        for (nth, block) in body.layout().filter(|&it| !self.blocks.contains(it)).enumerate() {
            let reason = Reason::Remove(block);
            if nth == 0 { rewriter.step(reason)? } else { rewriter.part(reason)? }
                .remove_block(block);
        }
        Ok(())
    }
}
