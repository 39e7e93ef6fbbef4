//! Linear scan.

use std::collections::BTreeMap;

use tacflow::ir::VarId;
use tacflow::registers::{Event, Interference, Register, Scan, Work};

use super::super::Check;
use super::super::scene::{Said, ids};
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} is first live or written at {}, and last at {}.", |s| s.extent(s.var(0)) == Some([s.number(1), s.number(2)])),
    ("The program now has {}.", |s| s.demand().open().iter().filter_map(|var| s.extent(var)).count() == s.number(0)),
    ("{} is no longer needed where {} starts, so {} is free again.", |s| s.end(s.var(0)) < s.extent(s.var(1)).unwrap()[0] && s.active()[&s.var(0)] == s.number(2)),
    ("{} interferes with {}, so it cannot have {that register|those registers}.", |s| s.ids(1) == ids(s.barred(s.var(0)))),
    ("{} is the first register that is free for {}.", |s| s.first_free(s.var(1)) == Some(s.number(0).into())),
    ("No register is free for {}. Of the intervals that could give one up, {} ends last, so that spills and hands over {}.", |s| {
        let ends = s.yielders(s.var(0));
        s.first_free(s.var(0)).is_none() && ends.get(&s.var(1)) == ends.values().max() && s.active()[&s.var(1)] == s.number(2)
    }),
    ("No register is free for {}, and no interval that could give one up ends later.", |s| s.first_free(s.var(0)).is_none() && s.yielders(s.var(0)).values().all(|&end| end <= s.end(s.var(0)))),
];

impl<'a> Said<'a> {
    fn scan(&self) -> &'a Scan {
        let Work::Scan(scan) = &self.own_round().work else { panic!("this is no scan") };
        scan
    }

    /// The first and the last place at which `var` is live or written.
    fn extent(&self, var: VarId) -> Option<[usize; 2]> {
        let line = self.body.all().filter(|&id| !self.body.statements[id].is_blank());
        let written = |id| self.body.writes(id).plus(&self.body.possible_writes(id));
        let needs = line
            .flat_map(|id| {
                [self.live_at(self.before(id)), self.live_at(self.after(id)).plus(&written(id))]
            })
            .map(|set| set.contains(var));
        let on_entry =
            self.live.on_entry().contains(var) || self.body.variables.parameters.contains(&var);
        let needs: Vec<_> = [on_entry].into_iter().chain(needs).collect();
        Some([needs.iter().position(|&it| it)?, needs.iter().rposition(|&it| it)?])
    }

    fn end(&self, var: VarId) -> usize {
        self.extent(var).unwrap()[1]
    }

    /// What was given a register before this step, and has neither spilled nor expired.
    fn active(&self) -> BTreeMap<VarId, Register> {
        let (var, mut active) = (|at: usize| self.scan().intervals[at].var, BTreeMap::new());
        for &event in &self.scan().events[..self.turn().steps] {
            match event {
                Event::Assign { new, register } => drop(active.insert(var(new), register)),
                Event::Evict { new, old, register } => {
                    assert_eq!(active.remove(&var(old)), Some(register));
                    active.insert(var(new), register);
                }
                Event::Expire { old, .. } => drop(active.remove(&var(old))),
                Event::Spill { .. } => {}
            }
        }
        active
    }

    fn barred(&self, var: VarId) -> Vec<Register> {
        let graph = Interference::of(self.demand(), false, &mut Default::default()).unwrap();
        self.demand()
            .fixed
            .iter()
            .filter(|(it, _)| graph.neighbours[var].contains(**it))
            .map(|(_, &register)| register)
            .collect()
    }

    /// By the extents alone, so that an interval which should have expired holds nothing.
    fn first_free(&self, var: VarId) -> Option<Register> {
        let (start, barred, active) = (self.extent(var)?[0], self.barred(var), self.active());
        let is_held = |register| {
            active.iter().any(|(&other, &own)| own == register && self.end(other) >= start)
        };
        self.demand().bank.all().find(|&it| !is_held(it) && !barred.contains(&it))
    }

    /// The ends of the intervals that could give `var` their register.
    fn yielders(&self, var: VarId) -> BTreeMap<VarId, usize> {
        let barred = self.barred(var);
        let able = self
            .active()
            .into_iter()
            .filter(|(other, it)| !self.demand().carriers.contains(*other) && !barred.contains(it));
        able.map(|(other, _)| (other, self.end(other))).collect()
    }
}
