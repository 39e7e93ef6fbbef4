//! One round of linear scan (Poletto and Sarkar, 1999).
//!
//! The statements are put in a line, as they are written. A variable's interval runs from the first
//! place where it is live or written to the last, holes and all. A statement reads before it writes,
//! so its result can take over the register of an operand that ends there.

use std::collections::BTreeSet;

use index_vec::{IndexVec, index_vec};

use super::{Demand, Interference, Outcome, Register};
use crate::ir::{BitSet, StmtId, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// What one round of linear scan did.
pub struct Scan {
    /// The statements, in a line.
    pub line: Vec<StmtId>,
    /// The intervals, by where they start. Events refer to them by their places here.
    pub intervals: Vec<Interval>,
    /// What happened.
    pub events: Vec<Event>,
    /// What it comes to.
    pub outcome: Outcome,
}

/// Where a variable needs a register. Place 0 is the entry. The statement at index `i` of the line
/// reads at place `2i + 1`, and writes at `2i + 2`.
#[derive(Clone, Debug)]
pub struct Interval {
    /// The variable.
    pub var: VarId,
    /// Its first place.
    pub start: usize,
    /// Its last.
    pub end: usize,
    /// The registers that it interferes with, as precoloured or as overwritten by a call.
    pub barred: BitSet<Register>,
}

/// What happens as the scan comes to an interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`new` and `old` are the places of intervals")]
pub enum Event {
    /// An `old` interval has ended, and frees its register.
    Expire { new: usize, old: usize, register: Register },
    /// It gets a register that is free.
    Assign { new: usize, register: Register },
    /// It gets that of an `old` interval, which ends later and spills.
    Evict { new: usize, old: usize, register: Register },
    /// It spills.
    Spill { new: usize },
}

impl Event {
    /// The place of the interval that the scan has come to.
    pub fn interval(self) -> usize {
        let (Self::Expire { new, .. }
        | Self::Assign { new, .. }
        | Self::Evict { new, .. }
        | Self::Spill { new }) = self;
        new
    }
}

impl Scan {
    /// Scans the function of `demand`.
    pub fn of(demand: &Demand, budget: &mut Budget) -> Result<Self, Exceeded> {
        let body = demand.body();
        let line: Vec<_> = body.all().filter(|&id| !body.statements[id].is_blank()).collect();
        let intervals = intervals(demand, &line, budget)?;
        let (mut events, mut outcome) = (Vec::new(), demand.blank());
        // The end, the interval and the register of each that has one now.
        let (mut active, mut taken) = (BTreeSet::<(usize, usize, Register)>::new(), BitSet::new());

        for (new, Interval { var, start, end, barred }) in intervals.iter().enumerate() {
            while let Some(&(_, old, register)) = active.first().filter(|&&(end, ..)| end < *start)
            {
                events.push(Event::Expire { new, old, register });
                active.pop_first();
                taken.remove(register);
            }
            budget.visits(1 + active.len() as u64 / 16)?;
            let free = demand.bank.all().find(|&it| !taken.contains(it) && !barred.contains(it));
            let can_yield = |&(last, old, register): &(usize, usize, Register)| {
                !demand.carriers.contains(intervals[old].var)
                    && !barred.contains(register)
                    && (last > *end || demand.carriers.contains(*var))
            };
            let register = if let Some(register) = free {
                events.push(Event::Assign { new, register });
                register
            } else if let Some(entry @ (_, old, register)) = active.iter().copied().rfind(can_yield)
            {
                events.push(Event::Evict { new, old, register });
                active.remove(&entry);
                outcome.register[intervals[old].var] = None;
                outcome.spilled.insert(intervals[old].var);
                register
            } else {
                events.push(Event::Spill { new });
                outcome.spilled.insert(*var);
                continue;
            };
            active.insert((*end, new, register));
            taken.insert(register);
            outcome.register[*var] = Some(register);
        }
        Ok(Self { line, intervals, events, outcome })
    }

    /// The statement that a place is at, unless it is the entry.
    pub fn statement_at(&self, place: usize) -> Option<StmtId> {
        Some(self.line[place.checked_sub(1)? / 2])
    }
}

fn intervals(
    demand: &Demand,
    line: &[StmtId],
    budget: &mut Budget,
) -> Result<Vec<Interval>, Exceeded> {
    let (body, open) = (demand.body(), demand.open());
    let mut reads_at: IndexVec<StmtId, Option<usize>> = index_vec![None; body.statements.len()];
    line.iter().enumerate().for_each(|(index, &id)| reads_at[id] = Some(2 * index + 1));

    let mut spans: IndexVec<VarId, Option<[usize; 2]>> = index_vec![None; body.variables.count()];
    let mut spent = Ok(());
    let mut cover = |needed: &VarSet, place: usize| {
        spent = spent.and_then(|()| budget.visits(needed.len() as u64 / 8));
        for var in needed.iter().take_while(|_| spent.is_ok()) {
            spans[var] = Some(
                spans[var].map_or([place; 2], |[start, end]| [start.min(place), end.max(place)]),
            );
        }
    };
    cover(&demand.live.on_entry().plus(&body.variables.parameters.iter().copied().collect()), 0);
    demand.around(|id, before, after| {
        let (Some(place), effects) = (reads_at[id], body.effects(id)) else { return };
        cover(before, place);
        cover(&after.plus(&effects.writes).plus(&effects.may_write), place + 1);
    });
    spent?;

    let graph =
        (!demand.fixed.is_empty()).then(|| Interference::of(demand, false, budget)).transpose()?;
    let interval = |var: VarId| {
        let is_barred =
            |register| graph.as_ref().is_some_and(|it| it.neighbours[var].contains(register));
        let barred = demand
            .fixed
            .iter()
            .filter(|&(&register, _)| is_barred(register))
            .map(|(_, &number)| number);
        spans[var].map(|[start, end]| Interval { var, start, end, barred: barred.collect() })
    };
    let mut intervals: Vec<_> = open.iter().filter_map(interval).collect();
    intervals.sort_by_key(|interval| interval.start);
    Ok(intervals)
}
