//! Errors that are carried forward. Each slip costs one set, however many more it spoils.
//!
//! A slip is one name that a set has or lacks against its own equation, or one successor that an
//! out set leaves out. Guessing makes a slip for nearly every wrong name, and so gains little.

use std::collections::{BTreeMap, BTreeSet};

use super::{Answers, Key, Names, Slot};
use crate::cfg::EdgeId;
use crate::dataflow::Side;
use crate::ir::BlockId;

/// With up to so many slips, nothing is taken for a guess.
const FEW_SLIPS: usize = 2;
/// One set that stands for so many different right ones is a guess.
const GUESSED_FOR: usize = 3;

/// The sets that a slip spoils, nearest first, each with the set that it follows from.
struct Slip {
    at: Slot,
    spoils: Vec<(Slot, Slot)>,
}

impl Key {
    /// The `wrong` sets that keep their point, each with the set that it follows from. There are
    /// never more of them than there are sets that are right.
    pub(super) fn excused(
        &self,
        answers: &Answers,
        wrong: &BTreeSet<Slot>,
    ) -> BTreeMap<Slot, Slot> {
        let (wrong, right): (Vec<_>, Vec<_>) = self
            .scored()
            .filter(|slot| answers.contains_key(slot))
            .partition(|slot| wrong.contains(slot));
        let slips = self.slips(answers, &wrong);
        let mut excused: BTreeMap<_, _> =
            slips.iter().flat_map(|slip| &slip.spoils).copied().collect();
        let mut paid = BTreeSet::new();
        let unpaid: Vec<_> = slips.iter().filter(|slip| !paid.insert(slip.at)).collect();
        excused.retain(|slot, _| !paid.contains(slot));
        // A second slip in one set is paid for by a set that it spoils.
        for slip in unpaid {
            slip.spoils.iter().find_map(|(slot, _)| excused.remove(slot));
        }
        if slips.len() > FEW_SLIPS {
            let mut stands_for: BTreeMap<&Names, BTreeSet<Names>> = BTreeMap::new();
            for (&slot, set) in
                answers.iter().filter(|(slot, _)| matches!(slot, Slot::Live(None, ..)))
            {
                stands_for.entry(set).or_default().insert(self.set(slot));
            }
            excused.retain(|slot, _| stands_for[&answers[slot]].len() < GUESSED_FOR);
        }
        excused.into_iter().take(right.len()).collect()
    }

    fn slips(&self, answers: &Answers, wrong: &[Slot]) -> Vec<Slip> {
        // The wrong names of each set that no slip accounts for yet.
        let mut open: BTreeMap<Slot, Names> = BTreeMap::new();
        let mut followers: BTreeMap<Slot, Vec<Slot>> = BTreeMap::new();
        let mut own: Vec<(Slot, Names)> = Vec::new();
        for &slot in wrong {
            let errors = &answers[&slot] ^ &self.set(slot);
            let (inputs, derived) = self.derived(slot, answers);
            let departures = &(&answers[&slot] ^ &derived) & &errors;
            inputs.into_iter().for_each(|input| followers.entry(input).or_default().push(slot));
            open.insert(slot, &errors - &departures);
            if !departures.is_empty()
                && self
                    .missed_successor(slot, &answers[&slot], &|slot| self.own(slot, answers))
                    .is_some()
            {
                own.push((slot, departures));
            } else {
                own.extend(departures.into_iter().map(|name| (slot, [name].into())));
            }
        }
        let trace = |open: &mut BTreeMap<Slot, Names>, at: Slot, names: &Names| {
            let (mut spoils, mut causes) = (Vec::new(), vec![at]);
            while let Some(cause) = causes.pop() {
                for &follower in followers.get(&cause).into_iter().flatten() {
                    let errors = open.entry(follower).or_default();
                    if names.iter().filter(|name| errors.remove(*name)).count() > 0 {
                        spoils.push((follower, cause));
                        causes.push(follower);
                    }
                }
            }
            Slip { at, spoils }
        };
        let mut slips: Vec<_> =
            own.iter().map(|(at, names)| trace(&mut open, *at, names)).collect();
        // A wrong name can also go round a loop, each set following from the last.
        for &at in wrong.iter().rev() {
            while let Some(name) = open.get_mut(&at).and_then(Names::pop_first) {
                slips.push(trace(&mut open, at, &[name].into()));
            }
        }
        slips
    }

    /// The sets that `slot` is computed from.
    pub(in crate::practice) fn inputs(&self, slot: Slot) -> Vec<Slot> {
        self.derived(slot, &Answers::new()).0
    }

    /// The student's set, or else the right one.
    fn own(&self, slot: Slot, answers: &Answers) -> Names {
        answers.get(&slot).cloned().unwrap_or_else(|| self.set(slot))
    }

    /// The sets that `slot` is computed from, and what it comes to from the student's.
    fn derived(&self, slot: Slot, answers: &Answers) -> (Vec<Slot>, Names) {
        let Slot::Live(None, block, side) = slot else { return (Vec::new(), self.set(slot)) };
        let (cfg, own) = (&self.study.cfg, |slot| self.own(slot, answers));
        let live_in = |block| Slot::Live(None, block, Side::In);
        if side == Side::Out {
            return (
                cfg.successors(block).map(live_in).collect(),
                self.meet(block, None, &|next| own(live_in(next))),
            );
        }
        let inputs = [Slot::Use(block), Slot::Live(None, block, Side::Out), Slot::Def(block)];
        let mut value = &own(inputs[0]) | &(&own(inputs[1]) - &own(inputs[2]));
        value.extend(cfg.handlers(block).flat_map(|handler| own(live_in(handler))));
        (inputs.into_iter().chain(cfg.handlers(block).map(live_in)).collect(), value)
    }

    /// out(`block`), where `live_in` gives the in sets, and one successor is perhaps `left_out`.
    fn meet(
        &self,
        block: BlockId,
        left_out: Option<BlockId>,
        live_in: &dyn Fn(BlockId) -> Names,
    ) -> Names {
        let study = &*self.study;
        let names = |set| {
            study.body.variables.names_of(set).into_iter().map(String::from).collect::<Names>()
        };
        let across = |&edge: &EdgeId| {
            let arriving = live_in(study.cfg.edges[edge].to);
            match self.live.analysis.along(edge) {
                Some(local) => &(&arriving - &names(&local.killed)) | &names(&local.generated),
                None => arriving,
            }
        };
        let edges = study.cfg.blocks[block]
            .outgoing
            .iter()
            .filter(|&&edge| Some(study.cfg.edges[edge].to) != left_out);
        let at_exit = study.cfg.blocks[block].can_exit().then(|| names(&study.at_exit));
        edges.map(across).chain(at_exit).flatten().collect()
    }

    /// The successor without which an out set, of a block that has other ways out, comes to
    /// `given`.
    pub(super) fn missed_successor(
        &self,
        slot: Slot,
        given: &Names,
        sets: &dyn Fn(Slot) -> Names,
    ) -> Option<BlockId> {
        let (Slot::Live(pass, block, Side::Out), cfg) = (slot, &self.study.cfg) else {
            return None;
        };
        let live_in = |next| sets(Slot::Live(pass, next, Side::In));
        let is_missed = |&next: &BlockId| self.meet(block, Some(next), &live_in) == *given;
        (cfg.blocks[block].ways_out() > 1)
            .then(|| cfg.successors(block).filter(is_missed).min())
            .flatten()
    }
}
