//! What happens where values meet: conditions on the way in, joins, and widening or narrowing.

use super::Lattice;
use crate::cfg::{Edge, EdgeId};
use crate::dataflow::{Domain, Members, Values};
use crate::ir::{VarId, VarSet};
use crate::lesson::engine::{Meeting, Noun, Prose, Valued, say};

/// A step tells of at most so many edges, and so many variables.
const MOST_TOLD: usize = 3;

impl<D: Domain> Lattice<D> {
    /// What the conditions along the edges into a block add.
    pub(super) fn conditions(&self, meeting: &Meeting<Values<D>>) -> Prose {
        let study = &*self.study;
        let taught = |(edge, sent): &(EdgeId, Values<D>)| {
            let Edge { from, departure, .. } = &study.cfg.edges[*edge];
            let (known, holds) =
                (self.solution.analysis.leaving(departure, sent), study.condition(departure)?);
            (known != *sent).then(|| match known.is_unreached() {
                true => say!(
                    study,
                    "{} comes here only if {}. What it knows so far rules that out, so it brings nothing.",
                    *from,
                    &*holds
                ),
                false => say!(
                    study,
                    "{} comes here only if {}, which gives {}.",
                    *from,
                    &*holds,
                    Noun::members(self, &known.without(sent))
                ),
            })
        };
        meeting.sent.iter().filter_map(taught).take(MOST_TOLD).collect()
    }

    /// The variables that arrive with several values: first those for which that makes a change.
    pub(super) fn joined(Meeting { arrived, met, kept, .. }: &Meeting<Values<D>>) -> Vec<VarId> {
        let differing =
            arrived.iter().map(|known| known.without(met).ids().map(VarId::new).collect());
        let mut joined: Vec<_> = VarSet::union_of(differing).iter().collect();
        joined.sort_by_key(|&var| met.get(var) == kept.before.get(var));
        joined.truncate(MOST_TOLD);
        joined
    }

    /// The different values with which a variable arrives. Only the first few are given.
    pub(super) fn arrivals(meeting: &Meeting<Values<D>>, var: VarId) -> Vec<Option<&D>> {
        let mut values = Vec::new();
        for value in
            meeting.arrived.iter().filter(|known| !known.is_unreached()).map(|known| known.get(var))
        {
            if values.len() <= 2 * MOST_TOLD && !values.contains(&value) {
                values.push(value);
            }
        }
        values
    }

    pub(super) fn joins(&self, meeting: &Meeting<Values<D>>) -> Prose {
        let join = |var| {
            let values = Self::arrivals(meeting, var);
            let word = |at: usize| {
                if at == 2 * MOST_TOLD { "the rest".into() } else { self.written(values[at]) }
            };
            let values = Noun::of_indices((0..values.len()).collect(), &word);
            say!(self.study, "For {}, {} combine to {}.", var, values, self.noun(&meeting.met, var))
        };
        Self::joined(meeting).into_iter().map(join).collect()
    }

    /// The variables that widening or narrowing has a say in.
    pub(super) fn adjusted(
        &self,
        meeting @ Meeting { met, kept, narrows, .. }: &Meeting<Values<D>>,
    ) -> Vec<VarId> {
        let moved = if *narrows { kept.now.without(&kept.before) } else { met.without(&kept.now) };
        let mut adjusted: Vec<_> =
            moved.ids().map(VarId::new).filter(|_| self.adjustment(meeting).is_some()).collect();
        adjusted.sort_by_key(|&var| kept.before.get(var) == kept.now.get(var));
        adjusted.truncate(MOST_TOLD);
        adjusted
    }

    pub(super) fn adjustments(
        &self,
        meeting @ Meeting { met, kept, .. }: &Meeting<Values<D>>,
    ) -> Prose {
        let (held, moved): (Vec<_>, Vec<_>) = self
            .adjusted(meeting)
            .into_iter()
            .partition(|&var| kept.before.get(var) == kept.now.get(var));
        let adjustment = |var| {
            let [before, met, now] =
                [&kept.before, met, &kept.now].map(|known| self.noun(known, var));
            match meeting.narrows {
                true => {
                    say!(self.study, "Narrowing takes {} back from {} to {}.", var, before, now)
                }
                false => say!(
                    self.study,
                    "{} was {} and is now {}, so widening jumps ahead to {}.",
                    var,
                    before,
                    met,
                    now
                ),
            }
        };
        let held = say!(
            self.study,
            "Widening never takes anything back, so {} {stays as it was|stay as they were}.",
            held
        );
        moved.into_iter().map(adjustment).collect::<Prose>().and(held)
    }
}
