//! Loop-invariant code motion (Aho, Sethi and Ullman, section 10.7), innermost loops first.
//!
//! An assignment is invariant if each operand is a constant, is written only outside the loop, or is
//! reached by one write alone, which is invariant. It moves to a preheader if
//!
//! 1. it runs whenever the loop does, so its block dominates every exit;
//! 2. nothing else in the loop writes its variable;
//! 3. no read in the loop can see an earlier value of that variable; and
//! 4. the invariants that it reads have moved.
//!
//! The book stops there. One that can stop a run must also not overtake output, a call or a cycle.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Premises;
use super::loops::{Escape, Survey, append, by_depth};
use crate::dataflow::{Assignments, Side};
use crate::ir::{BitSet, BlockId, Body, Hazard, Rewrite, Rewriter, StmtId, Term, VarId, VarSet};
use crate::limits::Exceeded;

/// What a step does, in the loop that has this header.
#[derive(Clone, Debug)]
pub enum Reason {
    /// It marks a statement.
    Mark(BlockId, Invariant),
    /// It gives the loop a preheader.
    Preheader(BlockId),
    /// It moves an invariant, unless that has obstacles.
    Judge(BlockId, Invariant),
}

/// A statement that gives the same value every time round.
#[derive(Clone, Debug)]
pub struct Invariant {
    /// The statement.
    pub statement: StmtId,
    /// The round of marking that finds it, counted from 1.
    pub round: usize,
    /// The invariants whose values it reads.
    pub feeders: Vec<StmtId>,
    /// What keeps it in the loop, in the order of the conditions.
    pub obstacles: Vec<Obstacle>,
}

/// What keeps an invariant in its loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It need not run.
    Escape(Escape),
    /// It has had to stay in the inner loop with this header.
    Inner(BlockId),
    /// This statement may write its variable too.
    Rival(StmtId),
    /// Its variable is live into the header.
    EarlyRead,
    /// It reads the value of this invariant, which stays.
    Feeder(StmtId),
    /// It can stop a run, and this statement, which shows, can come before it.
    Talk(StmtId),
    /// It can stop a run, and a cycle through this block can come before it.
    Cycle(BlockId),
}

/// Why a statement is not invariant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    /// It does something other than work out a variable's value.
    NoValue,
    /// It reads a variable that this statement writes, which is not invariant.
    Varies(VarId, StmtId),
    /// It reads a variable that this statement writes, and that other values reach too.
    Several(VarId, StmtId),
    /// It loads what this statement may change.
    Stored(StmtId),
    /// It writes a variable that a pointer can reach, and so is a store.
    Pointed(VarId),
    /// It is a copy, and this statement stores into one of its two variables.
    Filled(StmtId),
}

/// Moves the invariants of `body`, which must have no phis, out of their loops.
pub fn move_invariants(body: &Rc<Body>, premises: &Premises) -> Result<Rewrite<Reason>, Exceeded> {
    by_depth(body, premises, false, |nest, loops, rewriter| {
        loops.iter().try_for_each(|&id| empty(&nest.survey(id), rewriter))
    })
}

fn empty(survey: &Survey, rewriter: &mut Rewriter<Reason>) -> Result<(), Exceeded> {
    let (header, mut preheader) = (survey.header, None);
    let invariants = Marking::of(survey, &mut |cost| rewriter.look_at(cost))?.in_order();
    for invariant in &invariants {
        rewriter.step(Reason::Mark(header, invariant.clone()))?;
    }
    for invariant in invariants {
        let (id, moves) = (invariant.statement, invariant.obstacles.is_empty());
        if moves && preheader.is_none() {
            preheader = Some(survey.add_preheader(rewriter.step(Reason::Preheader(header))?));
        }
        rewriter.step(Reason::Judge(header, invariant))?;
        if let Some(preheader) = preheader.filter(|_| moves) {
            rewriter.remove(id);
            append(rewriter, preheader, survey.body().statements[id].clone());
        }
    }
    Ok(())
}

/// The invariants of one loop.
pub struct Marking<'a> {
    survey: &'a Survey<'a>,
    /// Each, by its statement.
    pub invariants: FxHashMap<StmtId, Invariant>,
    /// The variables that they write.
    written: VarSet,
    /// A statement that stores into each variable that any does.
    fillers: FxHashMap<VarId, StmtId>,
    /// A block of each cycle that lies within the loop.
    cycles: Vec<BlockId>,
}

impl<'a> Marking<'a> {
    /// A sole write that reaches a read dominates it, so one sweep from the top finds every round.
    /// It tells `charge` how many statements it looks at.
    pub fn of(
        survey: &'a Survey,
        charge: &mut dyn FnMut(usize) -> Result<(), Exceeded>,
    ) -> Result<Self, Exceeded> {
        let (body, cfg) = (survey.body(), &survey.nest.cfg);
        let filled = |&id: &StmtId| {
            Assignments::arrays_made_by(&body.statements[id]).map(move |it| (it, id))
        };
        let (mut above, mut cycles) = (BitSet::new(), Vec::new());
        for &block in &survey.blocks {
            above.insert(block);
            if cfg.successors(block).any(|to| to != survey.header && above.contains(to)) {
                cycles.push(block);
            }
        }
        let fillers = survey.statements.iter().flat_map(filled).collect();
        let mut this = Self {
            survey,
            invariants: FxHashMap::default(),
            written: VarSet::new(),
            fillers,
            cycles,
        };
        for &statement in &survey.statements {
            let mut cost = 0;
            if let Ok(feeders) = this.feeders(statement, &mut cost) {
                let round =
                    1 + feeders.iter().map(|id| this.invariants[id].round).max().unwrap_or(0);
                let obstacles = this.obstacles(statement, &feeders);
                this.invariants
                    .insert(statement, Invariant { statement, round, feeders, obstacles });
                this.written.extend(body.statements[statement].assigned());
                cost += survey.exits.len() + survey.talkers.len();
            }
            charge(cost / 10)?;
        }
        Ok(this)
    }

    /// The invariants whose values a statement reads, if it is invariant itself.
    pub fn feeders(&self, id: StmtId, cost: &mut usize) -> Result<Vec<StmtId>, Variation> {
        let (var, value) =
            self.survey.body().statements[id].assignment().ok_or(Variation::NoValue)?;
        if !value.terms.iter().all(Term::is_understood) {
            return Err(Variation::NoValue);
        } else if self.survey.body().variables.address_taken.contains(var) {
            return Err(Variation::Pointed(var));
        }
        let mut feeders = BitSet::new();
        for operand in value.terms.iter().filter_map(Term::var) {
            let Some(&first) = self.survey.writers(operand).first() else { continue };
            if !self.written.contains(operand) {
                return Err(Variation::Varies(operand, first));
            }
            let search = self.survey.reaching(id, operand);
            *cost += search.cost * self.survey.writers(operand).len();
            let nearest = search.nearest(true).and_then(|it| it.statement).unwrap_or(first);
            match search.makers().as_deref() {
                _ if !self.invariants.contains_key(&nearest) => {
                    return Err(Variation::Varies(operand, nearest));
                }
                Some([_]) => feeders.insert(nearest),
                _ => return Err(Variation::Several(operand, nearest)),
            }
        }
        let copied = value.as_var().into_iter().flat_map(|source| [source, var]);
        let filler = copied.filter_map(|var| self.fillers.get(&var).copied()).next();
        let store = self.survey.store_to(&value.terms).map(Variation::Stored);
        store.or(filler.map(Variation::Filled)).map_or(Ok(feeders.iter().collect()), Err)
    }

    fn obstacles(&self, id: StmtId, feeders: &[StmtId]) -> Vec<Obstacle> {
        let (survey, nest) = (self.survey, self.survey.nest);
        let (var, value) = survey.body().statements[id].assignment().expect("it is invariant");
        let (block, is_risky) = (survey.body().homes[id], Hazard::of(&value.terms).is_some());
        let inner = nest.loops.innermost[block].filter(|&inner| inner != survey.id);
        let inner = inner.map(|inner| Obstacle::Inner(nest.loops.natural[inner].header));
        let stays = |id: &&StmtId| !self.invariants[*id].obstacles.is_empty();
        let overtaken = || {
            let talk = survey.talkers.iter().find(|&&other| survey.may_precede(other, id));
            let cycle = || self.cycles.iter().find(|&&it| !nest.dominators.dominates(block, it));
            talk.copied().map(Obstacle::Talk).or_else(|| cycle().copied().map(Obstacle::Cycle))
        };
        let conditions = [
            inner.or_else(|| survey.escape(id, is_risky).map(Obstacle::Escape)),
            survey.writers(var).iter().find(|&&other| other != id).copied().map(Obstacle::Rival),
            self.is_read_early(var).then_some(Obstacle::EarlyRead),
            feeders.iter().find(stays).copied().map(Obstacle::Feeder),
            is_risky.then(overtaken).flatten(),
        ];
        conditions.into_iter().flatten().collect()
    }

    fn is_read_early(&self, var: VarId) -> bool {
        self.survey.nest.live.result(self.survey.header, Side::In).contains(var)
    }

    fn in_order(mut self) -> Vec<Invariant> {
        let listed = self.survey.statements.iter().filter_map(|id| self.invariants.remove(id));
        let mut invariants: Vec<_> = listed.collect();
        invariants.sort_by_cached_key(|invariant| invariant.round);
        invariants
    }
}
