//! Everything the solver did, kept as changes rather than copies.
//!
//! Visits are numbered from 0 across all passes. Any set can be rebuilt as it stood after any
//! number of visits, which is what lets the player go back as easily as forward.

use std::iter;
use std::ops::Range;

use index_vec::index_vec;

use super::{Fact, Side, Sides};
use crate::ir::{BlockId, PerBlock};
use crate::limits::{Budget, Exceeded};

/// The history of every block's two sets.
#[derive(Debug)]
pub struct Trace<F> {
    /// Which block each visit went to.
    pub schedule: Schedule,
    /// The first visit that narrows, if widening gave away anything that can be won back.
    pub narrows_from: Option<u64>,
    /// What every set started as.
    pub initial: F,
    /// A set that has not changed takes no room, however much it starts with.
    latest: PerBlock<Sides<Option<F>>>,
    /// A set's first change is all of its new value. Each later one is a difference.
    changes: PerBlock<Sides<Vec<Change<F>>>>,
    /// The visits that changed something, in order.
    changing_visits: Vec<u64>,
}

#[derive(Clone, Debug)]
struct Change<F> {
    visit: u64,
    change: F,
}

/// Which block each visit went to.
#[derive(Debug)]
pub enum Schedule {
    /// Every block in turn, several times over.
    Passes {
        /// The order within a pass.
        order: Vec<BlockId>,
        /// How many passes there were, the confirming one included.
        count: usize,
    },
    /// Blocks as they came off a queue.
    Worklist {
        /// The block of each visit.
        visits: Vec<BlockId>,
        /// After visit `v`, the queue is `visits[v + 1..queue_ends[v]]`.
        queue_ends: Vec<usize>,
    },
}

impl Schedule {
    /// Where a block comes in a pass.
    pub fn turn_of(&self, block: BlockId) -> usize {
        self.blocks().iter().position(|&other| other == block).unwrap_or(0)
    }

    /// How many passes there were. A worklist has none.
    pub fn passes(&self) -> Option<usize> {
        match self {
            Self::Passes { count, .. } => Some(*count),
            Self::Worklist { .. } => None,
        }
    }

    /// How many visits there were, computed or not.
    pub fn visits(&self) -> u64 {
        self.rounds() as u64 * self.round_length()
    }

    /// How many rounds there were. A round is a pass, or else the whole run of a worklist.
    pub fn rounds(&self) -> usize {
        self.passes().unwrap_or(usize::from(self.round_length() > 0))
    }

    /// The visits of a round, counted from 0.
    pub fn round(&self, round: usize) -> Range<u64> {
        round as u64 * self.round_length()..(round as u64 + 1) * self.round_length()
    }

    /// The round that a visit belongs to.
    pub fn round_of(&self, visit: u64) -> usize {
        (visit / self.round_length()) as usize
    }

    /// The block of a visit.
    pub fn block(&self, visit: u64) -> BlockId {
        self.blocks()[(visit % self.round_length()) as usize]
    }

    /// What is on the worklist after a visit, if there is a worklist.
    pub fn queue_after(&self, visit: u64) -> Option<&[BlockId]> {
        let Self::Worklist { visits, queue_ends } = self else { return None };
        Some(&visits[visit as usize + 1..queue_ends[visit as usize]])
    }

    /// The block of each visit of a round. Every block comes once before any comes twice.
    pub fn blocks(&self) -> &[BlockId] {
        match self {
            Self::Passes { order: blocks, .. } | Self::Worklist { visits: blocks, .. } => blocks,
        }
    }

    fn round_length(&self) -> u64 {
        self.blocks().len() as u64
    }
}

impl<F: Fact> Trace<F> {
    /// A set's final value.
    pub fn result(&self, block: BlockId, side: Side) -> &F {
        self.latest[block][side].as_ref().unwrap_or(&self.initial)
    }

    /// A set as it stood after so many visits.
    pub fn after(&self, visits: u64, block: BlockId, side: Side) -> F {
        let changes = &self.changes[block][side];
        let made = changes.partition_point(|change| change.visit < visits);
        if made == changes.len() {
            return self.result(block, side).clone();
        }
        let [first, later @ ..] = &changes[..made] else { return self.initial.clone() };
        let mut fact = first.change.clone();
        later.iter().for_each(|Change { change, .. }| fact.apply(change));
        fact
    }

    /// Every value that a set has had, from the first on.
    pub fn history(&self, block: BlockId, side: Side) -> impl Iterator<Item = F> {
        let mut changes = self.changes[block][side].iter().map(|each| &each.change);
        let later = iter::successors(changes.next().cloned(), move |fact| {
            let mut next = fact.clone();
            next.apply(changes.next()?);
            Some(next)
        });
        iter::once(self.initial.clone()).chain(later)
    }

    /// Those of `visits` that changed a set, in order.
    pub fn changing(&self, visits: Range<u64>) -> &[u64] {
        let before = |end: u64| self.changing_visits.partition_point(|&visit| visit < end);
        &self.changing_visits[before(visits.start)..before(visits.end)]
    }

    /// Whether a visit narrows.
    pub fn narrows(&self, visit: u64) -> bool {
        self.narrows_from.is_some_and(|first| visit >= first)
    }

    /// How often a set has changed.
    pub(super) fn change_count(&self, block: BlockId, side: Side) -> usize {
        self.changes[block][side].len()
    }

    pub(super) fn starting_from(initial: F, blocks: usize) -> Self {
        Self {
            schedule: Schedule::Passes { order: Vec::new(), count: 0 },
            narrows_from: None,
            latest: index_vec![Sides::default(); blocks],
            changes: index_vec![Sides::default(); blocks],
            changing_visits: Vec::new(),
            initial,
        }
    }

    /// Gives a set its new value, and says whether that changed it.
    pub(super) fn record(
        &mut self,
        visit: u64,
        block: BlockId,
        side: Side,
        fact: F,
        budget: &mut Budget,
    ) -> Result<bool, Exceeded> {
        if fact == *self.result(block, side) {
            return Ok(false);
        }
        let latest = &mut self.latest[block][side];
        let growth = fact.heap_bytes().saturating_sub(latest.as_ref().map_or(0, F::heap_bytes));
        let change =
            latest.as_ref().map_or_else(|| fact.clone(), |latest| fact.change_from(latest));
        // A vector that has just grown holds room for twice its changes.
        budget.keep(growth + change.heap_bytes() + 2 * size_of::<Change<F>>())?;
        *latest = Some(fact);
        self.changes[block][side].push(Change { visit, change });
        if self.changing_visits.last() != Some(&visit) {
            self.changing_visits.push(visit);
        }
        Ok(true)
    }
}
