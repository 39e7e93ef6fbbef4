//! An analysis with its sets as names, whichever analysis it is.

use std::ops::Range;
use std::rc::Rc;

use super::{DataFlow, Set, Subject};
use crate::dataflow::{Effect, Members, Schedule, Side};
use crate::ir::{BlockId, Point, StmtId};
use crate::lesson::engine::{Lesson, Naming, Noun, Prose, say};

/// What reports need of an analysis.
pub trait Solved: Lesson {
    /// What it finds, and every convention that the answer depends on.
    fn task(&self) -> Prose;

    /// What gen and kill are called, if it has them.
    fn local_names(&self) -> &[&'static str];

    /// Which block each visit went to.
    fn schedule(&self) -> &Schedule;

    /// Whether a visit narrows.
    fn narrows(&self, visit: u64) -> bool;

    /// Those of `visits` that changed a set, in order.
    fn changing(&self, visits: Range<u64>) -> &[u64];

    /// The members of a block's gen and of its kill, which are none if it has no such sets.
    fn locals(&self, block: BlockId) -> [Vec<Rc<str>>; 2];

    /// The members of a set, after so many visits.
    fn after(&self, visits: u64, block: BlockId, side: Side) -> Vec<Rc<str>>;

    /// How many those are.
    fn count_after(&self, visits: u64, block: BlockId, side: Side) -> usize;

    /// The members that a set can have. Of values there are too many, and it gives none.
    fn candidates(&self) -> Vec<Rc<str>>;

    /// Why the final set at `point` has or lacks a member, if that can be one. Of `x=4` it says why `x`
    /// has the value that it has.
    fn why(&self, point: Point, member: &str) -> Option<Prose>;

    /// What the statements of `block` do about a member, if that can be one.
    fn why_local(&self, block: BlockId, member: &str) -> Option<Prose>;

    /// What is known at exit, for an analysis that learns from the conditions on the way out.
    fn at_exit(&self) -> Option<Vec<Rc<str>>>;

    /// The members of a set in the meet over all paths, where that is worked out.
    fn over_all_paths(&self, block: BlockId, side: Side) -> Option<Vec<Rc<str>>>;
}

impl<S: Subject> DataFlow<S> {
    fn member_named(&self, name: &str) -> Option<usize> {
        let name = name
            .split_once('=')
            .filter(|_| self.subject.lattice().is_some())
            .map_or(name, |(var, _)| var);
        self.every().ids().find(|&id| *self.subject.asked_as(self.every(), id) == *name)
    }

    fn names(&self, set: &Set<S>) -> Vec<Rc<str>> {
        let sign = set.is_unreached().then(|| self.unreached().into());
        set.ids().map(|id| self.subject.text(set, id)).chain(sign).collect()
    }
}

impl<S: Subject> Solved for DataFlow<S> {
    fn task(&self) -> Prose {
        Prose::from(self.terms.purpose).and(self.subject.setting()).and(self.subject.local_rule())
    }

    fn local_names(&self) -> &[&'static str] {
        if self.subject.summary().is_some() { &self.terms.local_names } else { &[] }
    }

    fn schedule(&self) -> &Schedule {
        &self.trace().schedule
    }

    fn narrows(&self, visit: u64) -> bool {
        self.trace().narrows(visit)
    }

    fn changing(&self, visits: Range<u64>) -> &[u64] {
        self.trace().changing(visits)
    }

    fn locals(&self, block: BlockId) -> [Vec<Rc<str>>; 2] {
        self.locals(block).map(|sets| sets.map(|set| self.names(set))).unwrap_or_default()
    }

    fn after(&self, visits: u64, block: BlockId, side: Side) -> Vec<Rc<str>> {
        self.names(&self.trace().after(visits, block, side))
    }

    fn count_after(&self, visits: u64, block: BlockId, side: Side) -> usize {
        self.trace().after(visits, block, side).count()
    }

    fn candidates(&self) -> Vec<Rc<str>> {
        if self.subject.lattice().is_some() { Vec::new() } else { self.names(self.every()) }
    }

    fn why(&self, point: Point, member: &str) -> Option<Prose> {
        let sign = self.unreached();
        match self.subject.solution().at(point).is_unreached() {
            true => Some(say!(
                self.study,
                "The analysis finds no way to here, and {} is the set for that.",
                sign
            )),
            false if member == sign => Some(say!(
                self.study,
                "{} is only for a point that the analysis finds no way to.",
                sign
            )),
            false => Some(self.subject.why(self.member_named(member)?, point).text),
        }
    }

    fn why_local(&self, block: BlockId, member: &str) -> Option<Prose> {
        let (study, id) = (&*self.study, self.member_named(member)?);
        let deed = |statement: StmtId| {
            let Effect { generated, killed } = self.subject.effect_of(&[statement]);
            let verb = self
                .terms
                .verbs
                .into_iter()
                .zip([generated, killed])
                .find(|(_, set)| set.has(id))?
                .0;
            Some(say!(study, "{} {} it", statement, verb))
        };
        let deeds: Vec<_> = study.body.each(block).filter_map(deed).collect();
        let name = || Noun::of_indices(vec![id], &|_| member.into());
        let text = say!(study, "As for {}, {}.", name(), deeds)
            .or(|| say!(study, "No statement of {} does anything about {}.", block, name()));
        Some(text.and(self.subject.local_rule()))
    }

    fn at_exit(&self) -> Option<Vec<Rc<str>>> {
        Some(self.names(&self.subject.lattice()?.at_exit()?))
    }

    fn over_all_paths(&self, block: BlockId, side: Side) -> Option<Vec<Rc<str>>> {
        Some(self.names(&self.subject.lattice()?.all_paths()?[block][side]))
    }
}
