//! The iterative solver: visit the blocks until nothing changes and, to narrow, do so once more.
//!
//! It departs from the textbook loop in one way. A visit whose inputs have not changed since the
//! block's last visit would change nothing, so it is counted but not computed. A chain of
//! backward jumps that needs a pass for each block then takes linear time, not quadratic.

use std::collections::BTreeSet;
use std::mem;

use index_vec::index_vec;

use super::{Analysis, Direction, Order, Schedule, Side, Sides, Stop, Strategy, Trace, Update};
use crate::cfg::{Cfg, EdgeId};
use crate::ir::{BlockId, PerBlock};
use crate::limits::{Budget, Exceeded};

/// Solves `analysis` on `cfg`, and returns every step that it took.
///
/// # Panics
///
/// If `strategy` is not [sound](Strategy::is_sound).
pub fn solve<A: Analysis>(
    analysis: &A,
    cfg: &Cfg,
    strategy: Strategy,
    budget: &mut Budget,
) -> Result<Trace<A::Fact>, Exceeded> {
    assert!(strategy.is_sound(), "this strategy could stop on wrong sets");
    let trace = Trace::starting_from(analysis.initial(), cfg.blocks.len());
    let direction = analysis.direction();
    let mut solver = Solver { analysis, direction, cfg, strategy, budget, trace };
    let sequence = strategy.sequence(cfg, direction);
    solver.trace.schedule = match strategy.order {
        Some(Order::Worklist) => solver.worklist(sequence)?,
        _ => solver.passes(sequence)?,
    };
    Ok(solver.trace)
}

struct Solver<'a, A: Analysis> {
    analysis: &'a A,
    direction: Direction,
    cfg: &'a Cfg,
    strategy: Strategy,
    budget: &'a mut Budget,
    trace: Trace<A::Fact>,
}

impl<'a, A: Analysis> Solver<'a, A> {
    /// Visits every block in `order`, again and again, until a pass changes nothing.
    fn passes(&mut self, order: Vec<BlockId>) -> Result<Schedule, Exceeded> {
        let mut turn_of: PerBlock<usize> = index_vec![0; order.len()];
        for (turn, &block) in order.iter().enumerate() {
            turn_of[block] = turn;
        }
        // The turns that are worth computing, in this pass and in the next.
        let mut due: BTreeSet<usize> = (0..order.len()).collect();
        let mut due_next = BTreeSet::new();
        let mut count = 0;
        let mut go_on = !order.is_empty();
        while mem::take(&mut go_on) {
            while let Some(turn) = due.pop_first() {
                let changed =
                    self.visit(order[turn], count as u64 * order.len() as u64 + turn as u64)?;
                go_on |= self.is_passed_on(order[turn], &changed)
                    || changed[self.direction.meet_side()] && self.strategy.stop == Stop::AnyChange;
                for block in self.affected(order[turn], &changed) {
                    let pass = if turn_of[block] > turn { &mut due } else { &mut due_next };
                    pass.insert(turn_of[block]);
                }
            }
            mem::swap(&mut due, &mut due_next);
            count += 1;
            if !go_on && self.starts_narrowing(count as u64 * order.len() as u64) {
                (go_on, due) = (true, (0..order.len()).collect());
            }
        }
        Ok(Schedule::Passes { order, count })
    }

    /// Visits blocks first in, first out. `visits` is the queue too: what lies past the current
    /// visit is waiting.
    fn worklist(&mut self, mut visits: Vec<BlockId>) -> Result<Schedule, Exceeded> {
        let mut waiting: PerBlock<bool> = index_vec![true; visits.len()];
        let mut queue_ends = Vec::new();
        while let Some(&block) = visits.get(queue_ends.len()) {
            waiting[block] = false;
            let changed = self.visit(block, queue_ends.len() as u64)?;
            visits.extend(
                self.affected(block, &changed).filter(|&b| !mem::replace(&mut waiting[b], true)),
            );
            queue_ends.push(visits.len());
            self.budget.keep(size_of::<(BlockId, usize)>())?;
            if visits.len() == queue_ends.len() && self.starts_narrowing(visits.len() as u64) {
                visits.extend_from_within(..waiting.len());
                waiting.raw.fill(true);
            }
        }
        Ok(Schedule::Worklist { visits, queue_ends })
    }

    /// Goes over to narrowing with `visit`, if it has not yet and that would change a set.
    fn starts_narrowing(&mut self, visit: u64) -> bool {
        let would_change = |block| {
            let earlier = self.trace.result(block, self.direction.meet_side());
            self.analysis.narrow(block, earlier, self.meet(block)) != *earlier
        };
        let starts = self.analysis.narrows()
            && self.trace.narrows_from.is_none()
            && self.cfg.blocks.indices().any(would_change);
        if starts {
            self.trace.narrows_from = Some(visit);
        }
        starts
    }

    /// Updates both sets of `block`, and says which of them changed.
    fn visit(&mut self, block: BlockId, visit: u64) -> Result<Sides<bool>, Exceeded> {
        self.budget.visit()?;
        let (meet_side, transfer_side) =
            (self.direction.meet_side(), self.direction.transfer_side());
        let sides = match self.strategy.update {
            Update::OutFirst => [meet_side, transfer_side],
            Update::InFirst => [transfer_side, meet_side],
        };
        let mut changed = Sides::default();
        for side in sides {
            let fact = if side == meet_side { self.kept(block) } else { self.transfer(block) };
            changed[side] = self.trace.record(visit, block, side, fact, self.budget)?;
        }
        Ok(changed)
    }

    /// What `block` keeps of the facts that meet there.
    fn kept(&self, block: BlockId) -> A::Fact {
        let side = self.direction.meet_side();
        let (earlier, met) = (self.trace.result(block, side), self.meet(block));
        match self.trace.narrows_from {
            Some(_) => self.analysis.narrow(block, earlier, met),
            None => self.analysis.widen(block, self.trace.change_count(block, side), earlier, met),
        }
    }

    fn meet(&self, block: BlockId) -> A::Fact {
        let is_boundary = self.direction.is_boundary(self.cfg, block);
        let mut fact = is_boundary.then(|| self.analysis.boundary());
        let mut add = |edge, source, side| {
            let arriving = self.analysis.cross(edge, self.trace.result(source, side));
            match &mut fact {
                Some(fact) => self.analysis.meet(fact, &arriving),
                None => fact = Some(arriving.into_owned()),
            }
        };
        for (edge, source) in self.direction.sources(self.cfg, block) {
            add(edge, source, self.direction.transfer_side());
            if self.direction == Direction::Forward
                && self.analysis.leaves_early(&self.cfg.edges[edge])
            {
                add(edge, source, Side::In);
            }
        }
        fact.unwrap_or_else(|| self.analysis.initial())
    }

    fn transfer(&self, block: BlockId) -> A::Fact {
        let mut fact = self.trace.result(block, self.direction.meet_side()).clone();
        self.analysis.carry_through(block, self.cfg.body.code(block), &mut fact);
        if self.direction == Direction::Backward {
            for edge in self.early_edges(block) {
                let arriving = self.trace.result(self.cfg.edges[edge].to, Side::In);
                self.analysis.meet(&mut fact, &self.analysis.cross(edge, arriving));
            }
        }
        fact
    }

    fn early_edges(&self, block: BlockId) -> impl Iterator<Item = EdgeId> {
        let edges = self.cfg.blocks[block].outgoing.iter().copied();
        edges.filter(|&edge| self.analysis.leaves_early(&self.cfg.edges[edge]))
    }

    /// Whether a visit changed a set that other blocks read.
    fn is_passed_on(&self, block: BlockId, changed: &Sides<bool>) -> bool {
        changed[self.direction.transfer_side()]
            || changed[Side::In] && self.early_edges(block).next().is_some()
    }

    /// The blocks whose inputs a visit to `block` has changed.
    fn affected(
        &self,
        block: BlockId,
        changed: &Sides<bool>,
    ) -> impl Iterator<Item = BlockId> + use<'a, A> {
        let neighbours =
            self.is_passed_on(block, changed).then(|| self.direction.dependents(self.cfg, block));
        // When the transfer comes first, it has not yet seen the new meet.
        let itself = changed[self.direction.meet_side()] && self.strategy.update == Update::InFirst;
        neighbours.into_iter().flatten().chain(itself.then_some(block))
    }
}
