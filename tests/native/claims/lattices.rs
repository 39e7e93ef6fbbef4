//! Joins, conditions, widening and the meet over all paths; and faint variables.

use tacflow::cfg::EdgeId;
use tacflow::dataflow::{Side, Top};
use tacflow::ir::{BlockId, Body, StmtId, VarId};
use tacflow::lesson::prose;

use super::Check;
use super::passes::bits;
use super::scene::{Ids, Said, ids};
use super::tour::Answer;
use super::values::{Tracked, UNREACHED};
use crate::support::{ENTRY, Touches};

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("so {} is worked out again", |s| s.set(0) == (s.current(), Side::In)),
    ("{} comes here only if {}. What it knows so far rules that out, so it brings nothing.",
        |s| s.guarded(0, 1).any(|edge| !s.sent(edge).contains(&UNREACHED) && s.tracked().leaving(edge, &s.sent(edge)).contains(&UNREACHED))),
    ("{} comes here only if {}, which gives {}.", |s| s.guarded(0, 1).any(|edge| s.names_all(2, &(&s.tracked().leaving(edge, &s.sent(edge)) - &s.sent(edge))))),
    ("For {}, {} combine to {}.", |s| s.list(1).len() > 1 && (s.words(1) == prose::list(s.arrivals(s.var(0))) || s.words(1).ends_with("the rest")) && s.says(2, &s.met())),
    ("{} was {} and is now {}, so widening jumps ahead to {}.",
        |s| !s.is_narrowing() && s.says(1, &s.kept(1)) && s.says(2, &s.met()) && s.says(3, &s.kept(0)) && s.words(2) != s.words(3) && s.words(1) != s.words(2)),
    ("Widening never takes anything back, so {} {stays as it was|stay as they were}.",
        |s| !s.is_narrowing() && s.all(0, |var| s.value(var, &s.kept(1)) == s.value(var, &s.kept(0)) && s.value(var, &s.kept(0)) != s.value(var, &s.met()))),
    ("Narrowing takes {} back from {} to {}.", |s| s.is_narrowing() && s.says(1, &s.kept(1)) && s.says(2, &s.kept(0)) && s.tracked().meet(&[s.kept(0), s.kept(1)]) == s.kept(1)),

    ("With {}, {} gives {}.", |s| s.reads_known(0, 1) && s.named_in(2, &s.either_side(1)[1]).is_some() && s.all(2, |var| s.body.writes(s.id(1)).contains(var))),
    ("{} gives {}.", |s| s.named_in(1, &s.either_side(0)[1]).is_some() && s.all(1, |var| s.body.writes(s.id(0)).contains(var))),
    ("Even with {}, {} leaves {} unknown.", |s| s.reads_known(0, 1) && s.all(2, |var| s.constant(var, &s.either_side(1)[1]).is_none())),
    ("{} leaves {} unknown.", |s| s.all(1, |var| s.constant(var, &s.either_side(0)[1]).is_none())),
    ("{} must divide by zero, so no run gets past it.", |s| s.either_side(0).map(|set| set.contains(&UNREACHED)) == [false, true] && s.body.effects(s.id(0)).trap.is_some()),
    ("{} lets the set through as it is.", |s| s.is_subject(s.number(0)) && s.passing()[0] == s.passing()[1]),

    ("That is {}, the last write to {} before here.", |s| s.body.each(s.point().block).take(s.point().offset).rfind(|&id| s.touches(id)) == Some(s.id(0))),
    ("{} comes into {} {}.", |s| s.block(1) == s.point().block && s.constant(s.var(0), &s.known_at(s.point())) == s.constant(s.var(0), &s.finally(s.block(1), Side::In))),
    ("as {} from the entry", |s| s.point().block == ENTRY && s.says(0, &s.tracked().boundary())),
    ("as {} from {}", |s| s.ways_here().any(|edge| s.cfg.edges[edge].from == s.block(1) && s.says(0, &s.tracked().across(edge, &s.sent(edge))))),
    ("as {} from {} (since {})", |s| s.guarded(1, 2).any(|edge| s.says(0, &s.tracked().across(edge, &s.sent(edge))))),
    ("Those combine to {}.", |s| s.arrivals(s.var(0)).len() > 1 && s.says(0, &s.met())),
    ("Widening has made it {}.", |s| s.topic.name == "intervals" && s.says(0, &s.finally(s.point().block, Side::In)) && !s.says(0, &s.met())),

    ("Edges lead to {}, but the analysis finds that no run gets there.", |s| s.ids(0) == s.blocks_where(|block| s.is_reached(block) && s.finally(block, Side::In).contains(&UNREACHED))),
    ("The graph has no loop, and the meet over all paths gives the same sets.",
        |s| s.blocks_where(|block| Side::BOTH.iter().any(|&side| s.tracked().all_paths(block, side) != s.finally(block, side))).is_empty()),
    ("The meet over all paths knows more: at {} it has {} for {}, where the fixed point has {}.", |s| {
        let [exact, fixed] = [s.tracked().all_paths(s.set(0).0, s.set(0).1), s.finally(s.set(0).0, s.set(0).1)];
        s.says(1, &exact) && s.says(3, &fixed) && s.words(1) != s.words(3) && s.tracked().meet(&[exact, fixed.clone()]) == fixed
    }),
    ("The meet over all paths knows more: it finds that no path gets to {}.",
        |s| s.tracked().all_paths(s.set(0).0, s.set(0).1).contains(&UNREACHED) && !s.finally(s.set(0).0, s.set(0).1).contains(&UNREACHED)),

    ("{} {writes|write} only what is faint so far, so what {it reads|they read} does not count.",
        |s| s.ids(0) == ids(s.subject().into_iter().filter(|&id| !s.matters(id, &s.arriving_at(id))))),
    ("{} may read {} where it matters.", |s| s.ids(1) == &s.passing()[0] - &s.passing()[1] && s.ids(1).is_subset(&s.any_of(&s.subject(), Body::reads))),
    ("{} writes {} before any read that matters.", |s| s.ids(1) == &s.passing()[1] - &s.passing()[0] && s.ids(1).is_subset(&s.any_of(&s.subject(), Body::writes))),
    ("the function is left with {} unwritten, and it is live at exit", |s| !s.holds_here() && s.study.at_exit.contains(s.var(0)) && s.is_clear_from(None, |id| s.body.writes(id).contains(s.var(0)))),
    ("{} may read {} before any write, and matters since {}", |s| {
        let effects = s.body.effects(s.id(0));
        let does_more = !effects.conduct.is_pure() || s.statement(0).is_terminator() || effects.writes.is_empty();
        !s.holds_here() && effects.reads.contains(s.var(1)) && (does_more || s.words(2).starts_with("it writes"))
            && s.is_clear_from(Some(s.id(0)), |id| s.body.writes(id).contains(s.var(1)))
    }),
    ("it writes {}, which {is|are} not faint after it", |s| {
        let id = s.others("matters since").next().unwrap().id(0);
        s.all(0, |var| s.body.writes(id).contains(var)) && s.ids(0).is_disjoint(&s.known_at(s.after(id)))
    }),
    ("{} is live, since {} reads it. But that writes only what is faint, and so does any other such reader.",
        |s| s.holds_here() && s.live_at(s.point()).contains(s.var(0)) && s.body.reads(s.id(1)).contains(s.var(0)) && !s.matters(s.id(1), &s.known_at(s.after(s.id(1))))),
    ("{} is not even live: no path from here reads it before writing it.", |s| s.holds_here() && !s.live_at(s.point()).contains(s.var(0))),
];

impl<'a> Said<'a> {
    fn tracked(&self) -> &'a dyn Tracked {
        let Answer::Values(tracked) = self.answer else { panic!("this topic has no values") };
        &**tracked
    }

    fn matters(&self, id: StmtId, faint: &Ids) -> bool {
        let Answer::Faint(solution) = self.answer else { panic!("this topic has nothing faint") };
        solution.analysis.matters(id, &bits(faint))
    }

    /// A card is about the final sets, and a step about those of its visit.
    fn is_card(&self) -> bool {
        self.picked.member.is_some()
    }

    fn here(&self) -> BlockId {
        if self.is_card() { self.point().block } else { self.current() }
    }

    fn ways_here(&self) -> impl Iterator<Item = EdgeId> + use<'a> {
        self.cfg.blocks[self.here()].incoming.iter().copied()
    }

    /// The edges from the block of one noun to here, on which the condition of another holds.
    fn guarded(&self, from: usize, holds: usize) -> impl Iterator<Item = EdgeId> {
        let is_it = move |&id: &EdgeId| {
            self.cfg.edges[id].from == self.block(from)
                && self.study.condition(&self.cfg.edges[id].departure).as_deref()
                    == Some(self.words(holds))
        };
        self.ways_here().filter(is_it)
    }

    fn sent(&self, edge: EdgeId) -> Ids {
        let from = self.cfg.edges[edge].from;
        if self.is_card() {
            self.finally(from, Side::Out)
        } else {
            self.read(self.visits() - 1, from, Side::Out)
        }
    }

    fn arrived(&self) -> Vec<Ids> {
        let across = self.ways_here().map(|edge| self.tracked().across(edge, &self.sent(edge)));
        across
            .chain((self.here() == ENTRY).then(|| self.tracked().boundary()))
            .filter(|set| !set.contains(&UNREACHED))
            .collect()
    }

    fn arrivals(&self, var: VarId) -> Vec<String> {
        let all: Vec<_> = self.arrived().iter().map(|set| self.value(var, set)).collect();
        (0..all.len())
            .filter(|&at| !all[..at].contains(&all[at]))
            .map(|at| all[at].clone())
            .collect()
    }

    fn met(&self) -> Ids {
        self.tracked().meet(&self.arrived())
    }

    /// The set here, so many visits ago.
    fn kept(&self, ago: u64) -> Ids {
        self.after_visits(self.visits() - ago, self.here(), Side::In)
    }

    fn is_narrowing(&self) -> bool {
        self.tracked().narrows_from().is_some_and(|first| self.visits() > first)
    }

    fn value(&self, var: VarId, set: &Ids) -> String {
        let top = self.study.options.values.top.unwrap_or(if self.topic.name == "constants" {
            Top::Unreached
        } else {
            Top::Unknown
        });
        let end = if set.contains(&UNREACHED) == (top == Top::Unreached) { "⊤" } else { "⊥" };
        self.constant(var, set).map_or(end.into(), |fact| self.tracked().value(fact))
    }

    /// Whether a noun is what `set` has for its variable.
    fn says(&self, noun: usize, set: &Ids) -> bool {
        self.words(noun) == self.value(self.var(noun), set)
    }

    /// The sets before and after the statement of a noun.
    fn either_side(&self, noun: usize) -> [Ids; 2] {
        let id = self.id(noun);
        let before =
            if self.is_card() { self.known_at(self.before(id)) } else { self.arriving_at(id) };
        [before.clone(), self.carry(&[id], before)]
    }

    fn reads_known(&self, facts: usize, statement: usize) -> bool {
        self.named_in(facts, &self.either_side(statement)[0]).is_some()
            && self.all(facts, |var| self.body.named_reads(self.id(statement)).contains(var))
    }
}
