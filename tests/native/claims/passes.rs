//! The passes of any analysis: what each visit read, and what it changed.

use tacflow::cfg::EdgeId;
use tacflow::dataflow::{self, Analysis, Direction, Effect, Order, Schedule, Side, Stop, Update};
use tacflow::ir::{BitSet, BlockId, Body, StmtId};

use super::Check;
use super::scene::{Ids, Said, members};
use super::tour::Answer;

use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("Each pass visits the blocks {}.", |s| s.goes_in_order()),
    ("Each pass visits the blocks {}, {} before {}.", |s| s.goes_in_order() && s.words(1) == s.sides()[0].name()),
    ("The first pass that changes no {} is the last, and is counted.", |s| {
        let watched = if s.words(0) == "set" { s.sides().to_vec() } else { vec![s.sending_side()] };
        let is_read = s.words(0) == "set that another block reads";
        let is_named = s.words(0) == "set" || is_read || s.words(0).starts_with(s.sending_side().name());
        let last = s.schedule().rounds() - 1;
        is_named && (0..=last).all(|round| s.changed_in(round, &watched).is_empty() == (round == last) || is_read && round < last)
    }),
        ("Widening goes on until a pass changes no {}, and then so does narrowing.", |s| {
        let watched = if s.words(0) == "set" { s.sides().to_vec() } else { vec![s.sending_side()] };
        let ends = [s.schedule().round_of(s.narrows_from().unwrap()) - 1, s.schedule().rounds() - 1];
        (0..=ends[1]).all(|round| s.changed_in(round, &watched).is_empty() == ends.contains(&round))
    }),
    ("This pass changed no set that another block reads, so widening is over. It overshot, so narrowing starts.",
        |s| s.changed_in(s.round(), &[s.sending_side()]).is_empty() && !s.changed_in(s.round() + 1, &s.sides()).is_empty() && s.narrows_from() == Some(s.visits())),
    ("When it first runs empty, after {}, every block rejoins it, to narrow.",
        |s| (0..).find(|&visit| s.schedule().queue_after(visit) == Some(&[])) == Some(s.number(0) as u64 - 1) && s.schedule().visits() as usize >= s.number(0) + s.cfg.blocks.len()),
    ("Every block starts on a first-in, first-out worklist, and rejoins it when a set that it reads changes.",
        |s| (1..s.schedule().visits()).all(|visit| s.narrows_from() == Some(visit) || s.schedule().queue_after(visit - 1).unwrap()[0] == s.schedule().block(visit))),
    ("The worklist is empty, so the sets are final.", |s| s.schedule().queue_after(s.visits() - 1) == Some(&[])),
    ("This pass changed nothing, which confirms that the sets are final.",
        |s| s.changed_in(s.round(), &s.sides()).is_empty() && s.visits() == s.schedule().visits()),
    ("This pass changed no set that another block reads, so the sets are final.",
        |s| s.changed_in(s.round(), &[s.sending_side()]).is_empty() && s.visits() == s.schedule().visits()),
    ("This pass changed {}, so another is needed.", |s| s.ids(0) == s.changed_in(s.round(), &s.sides()) && s.visits() < s.schedule().visits()),

    ("{} has not been computed yet, so it is still {}.", |s| {
        let ((block, side), visit) = (s.set(0), s.visits() - 1);
        let visits = visit + u64::from(side == s.sides()[0]);
        (0..visits).all(|earlier| s.schedule().block(earlier) != block) && (s.words(1) != "empty" || s.read(visit, block, side).is_empty())
    }),
    ("Nothing that flows into {} has changed since the last visit to {}.",
        |s| s.sources().iter().all(|&(edge, _)| s.arrives(s.previous(), edge) == s.arrives(s.visits() - 1, edge))),
    ("At the last visit to {}, {} was still empty, {}.", |s| s.block(0) == s.current() && s.read(s.previous(), s.set(1).0, s.set(1).1).is_empty()),
    ("{1} has changed since the last visit to {0}, {2}.", |s| {
        let (block, side) = s.set(1);
        s.block(0) == s.current() && s.read(s.previous(), block, side) != s.read(s.visits() - 1, block, side)
    }),
    ("so {} now gains {} from {}", |s| s.named_in(1, &s.gained()).is_some_and(|new| s.brings(s.previous(), 2).is_disjoint(&new) && new.is_subset(&s.brings(s.visits() - 1, 2)))),
    ("so {} loses {}, which {} no longer brings", |s| {
        let Some(lost) = s.named_in(1, &s.lost()) else { return false };
        s.sources().iter().any(|&(edge, source)| source == s.block(2) && s.arrives(s.visits() - 1, edge).is_disjoint(&lost))
    }),
    
    ("but that makes no difference to {}", |s| s.gained().is_empty() && s.lost().is_empty()),
    ("{} stays as it was.", |s| s.gained().is_empty() && s.lost().is_empty()),
    ("{} gains {}.", |s| s.names_all(1, &s.gained())),
    ("{} loses {}.", |s| s.names_all(1, &s.lost())),
    ("An exception may come before any write, so all of {} is live too.",
        |s| s.cfg.handlers(s.current()).any(|handler| handler == s.block(0))
            && s.read(s.visits() - 1, s.block(0), Side::In).is_subset(&s.after_visits(s.visits(), s.current(), Side::In))),
    ("At this step {} has {}, but a later visit takes it out.", |s| s.is_in_now_and_finally() == (true, false)),
    ("At this step {} lacks {}, but a later visit adds it.", |s| s.is_in_now_and_finally() == (false, true)),
];

pub fn bits<I: index_vec::Idx>(set: &Ids) -> BitSet<I> {
    set.iter().map(|&id| I::from_usize(id)).collect()
}

impl<'a> Said<'a> {
    pub fn is_forward(&self) -> bool {
        match self.answer {
            Answer::Facts(facts) => facts.solution.analysis.direction() == Direction::Forward,
            other => matches!(other, Answer::Dominators(_) | Answer::Values(_)),
        }
    }

    fn schedule(&self) -> &'a Schedule {
        match self.answer {
            Answer::Facts(facts) => &facts.solution.trace.schedule,
            Answer::Values(values) => values.schedule(),
            Answer::Faint(solution) => &solution.trace.schedule,
            Answer::Dominators(trace) => &trace.schedule,
            _ => &self.live.trace.schedule,
        }
    }

    fn narrows_from(&self) -> Option<u64> {
        if let Answer::Values(values) = self.answer { values.narrows_from() } else { None }
    }

    pub fn after_visits(&self, visits: u64, block: BlockId, side: Side) -> Ids {
        match self.answer {
            Answer::Facts(facts) => members(&facts.solution.trace.after(visits, block, side)),
            Answer::Values(values) => values.after(visits, block, side),
            Answer::Faint(solution) => members(&solution.trace.after(visits, block, side)),
            Answer::Dominators(trace) => members(&trace.after(visits, block, Side::Out)),
            _ => members(&self.live.trace.after(visits, block, side)),
        }
    }

    pub fn finally(&self, block: BlockId, side: Side) -> Ids {
        self.after_visits(self.schedule().visits(), block, side)
    }

    /// How many visits are done, with the one on show. The local sets come before the first.
    pub fn visits(&self) -> u64 {
        let has_locals = self.topic.is_analysis()
            && !["faint", "signs", "parity", "intervals"].contains(&self.topic.name);
        let locals = if has_locals { self.cfg.blocks.len() as u64 } else { 0 };
        self.done.saturating_sub(locals)
    }

    fn round(&self) -> usize {
        self.schedule().round_of(self.visits() - 1)
    }

    fn previous(&self) -> u64 {
        (0..self.visits() - 1)
            .rfind(|&visit| self.schedule().block(visit) == self.current())
            .unwrap()
    }

    fn sending_side(&self) -> Side {
        if self.is_forward() { Side::Out } else { Side::In }
    }

    pub fn meeting_side(&self) -> Side {
        if self.is_forward() { Side::In } else { Side::Out }
    }

    /// The sides, in the order in which a visit updates them.
    fn sides(&self) -> [Side; 2] {
        match self.study.options.update {
            Update::OutFirst => [self.meeting_side(), self.sending_side()],
            Update::InFirst => [self.sending_side(), self.meeting_side()],
        }
    }

    fn changed_in(&self, round: usize, sides: &[Side]) -> Ids {
        let visits = self.schedule().round(round);
        let differs = |block, side| {
            self.after_visits(visits.start, block, side)
                != self.after_visits(visits.end, block, side)
        };
        self.blocks_where(|block| sides.iter().any(|&side| differs(block, side)))
    }

    fn goes_in_order(&self) -> bool {
        let order = match self.words(0) {
            "last to first" => Order::Backward,
            "first to last" => Order::Forward,
            "in postorder" => Order::Postorder,
            _ => Order::ReversePostorder,
        };
        let strategy = dataflow::Strategy {
            order: Some(order),
            update: Update::OutFirst,
            stop: Stop::AnyChange,
        };
        self.schedule().blocks() == strategy.sequence(self.cfg, Direction::Forward)
    }

    /// A set as `visit` found it. The visit's second half sees what its first half did.
    pub fn read(&self, visit: u64, block: BlockId, side: Side) -> Ids {
        self.after_visits(visit + u64::from(side == self.sides()[0]), block, side)
    }

    fn sources(&self) -> Vec<(EdgeId, BlockId)> {
        let direction = if self.is_forward() { Direction::Forward } else { Direction::Backward };
        direction.sources(self.cfg, self.current()).collect()
    }

    pub fn across(&self, edge: EdgeId, set: &Ids) -> Ids {
        match self.answer {
            Answer::Facts(facts) => members(&facts.solution.analysis.cross(edge, &bits(set))),
            Answer::Values(values) => values.across(edge, set),
            _ => members(&self.live.analysis.cross(edge, &bits(set))),
        }
    }

    fn arrives(&self, visit: u64, id: EdgeId) -> Ids {
        let edge = &self.cfg.edges[id];
        let source = if self.is_forward() { edge.from } else { edge.to };
        let early = (self.is_forward() && edge.is_exception()).then_some(Side::In);
        let sides = early.into_iter().chain([self.sending_side()]);
        sides.flat_map(|side| self.across(id, &self.read(visit, source, side))).collect()
    }

    fn brings(&self, visit: u64, noun: usize) -> Ids {
        let edges = self.sources().into_iter().filter(|&(_, source)| source == self.block(noun));
        edges.flat_map(|(edge, _)| self.arrives(visit, edge)).collect()
    }

    /// The set that the first noun names, before this visit and after it.
    fn change(&self) -> [Ids; 2] {
        let (block, side) = self.set(0);
        assert_eq!(block, self.schedule().block(self.visits() - 1));
        [self.visits() - 1, self.visits()].map(|visits| self.after_visits(visits, block, side))
    }

    fn gained(&self) -> Ids {
        let [before, now] = self.change();
        &now - &before
    }

    fn lost(&self) -> Ids {
        let [before, now] = self.change();
        &before - &now
    }

    fn is_in_now_and_finally(&self) -> (bool, bool) {
        let (block, side) = self.set(0);
        let has = |set| self.named_in(1, &set).is_some();
        (has(self.after_visits(self.visits(), block, side)), has(self.finally(block, side)))
    }

    /// Carries a set through some statements, one at a time, in the direction that facts flow.
    pub fn carry(&self, statements: &[StmtId], set: Ids) -> Ids {
        let through = |set: Ids, &id: &StmtId| match self.answer {
            Answer::Facts(facts) => {
                let Effect { generated, killed } = facts.solution.analysis.of_statement(id);
                &(&set - &members(&killed)) | &members(&generated)
            }
            Answer::Values(values) => values.transfer(id, &set),
            Answer::Faint(solution) => {
                let mut faint = bits(&set);
                solution.analysis.transfer(id, &mut faint);
                members(&faint)
            }
            _ => &(&set - &self.any_of(&[id], Body::writes)) | &self.any_of(&[id], Body::reads),
        };
        match self.is_forward() {
            true => statements.iter().fold(set, through),
            false => statements.iter().rev().fold(set, through),
        }
    }
}
