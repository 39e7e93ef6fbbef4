//! An analysis with its sets as names, whichever analysis it is.

use std::ops::Range;
use std::rc::Rc;

use super::{DataFlow, Set, Subject};
use crate::dataflow::{Effect, Members, Schedule, Side, Summarised};
use crate::ir::BlockId;
use crate::lesson::engine::{Lesson, Prose, SetView};

/// What reports need of an analysis.
pub trait Solved: Lesson {
    /// What it finds, and every convention that the answer depends on.
    fn task(&self) -> Prose;

    /// What gen and kill are called.
    fn local_names(&self) -> [&'static str; 2];

    /// Which block each visit went to.
    fn schedule(&self) -> &Schedule;

    /// Those of `visits` that changed a set, in order.
    fn changing(&self, visits: Range<u64>) -> &[u64];

    /// The members of a block's gen and of its kill.
    fn locals(&self, block: BlockId) -> [Vec<Rc<str>>; 2];

    /// The members of a set, after so many visits.
    fn after(&self, visits: u64, block: BlockId, side: Side) -> Vec<Rc<str>>;

    /// How many those are.
    fn count_after(&self, visits: u64, block: BlockId, side: Side) -> usize;
}

impl<S: Subject> DataFlow<S> {
    fn names(&self, set: &Set<S>) -> Vec<Rc<str>> {
        let top = set.is_top().then(|| SetView::TOP.into());
        set.ids().map(|id| self.subject.text(set, id)).chain(top).collect()
    }
}

impl<S: Subject> Solved for DataFlow<S> {
    fn task(&self) -> Prose {
        Prose::from(self.terms.purpose).and(self.subject.setting()).and(self.subject.local_rule())
    }

    fn local_names(&self) -> [&'static str; 2] {
        self.terms.local_names
    }

    fn schedule(&self) -> &Schedule {
        &self.trace().schedule
    }

    fn changing(&self, visits: Range<u64>) -> &[u64] {
        self.trace().changing(visits)
    }

    fn locals(&self, block: BlockId) -> [Vec<Rc<str>>; 2] {
        let Effect { generated, killed } = self.analysis().local(block);
        [self.names(generated), self.names(killed)]
    }

    fn after(&self, visits: u64, block: BlockId, side: Side) -> Vec<Rc<str>> {
        self.names(&self.trace().after(visits, block, side))
    }

    fn count_after(&self, visits: u64, block: BlockId, side: Side) -> usize {
        self.trace().after(visits, block, side).count()
    }
}
