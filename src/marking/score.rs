//! Scores a file: a point for each set, and an error that is carried forward costs once.

use std::collections::{BTreeMap, BTreeSet};

use super::{AnswerFile, Answers, Key, Names, Slot};
use crate::dataflow::Side;

/// What became of one set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is wrong, and costs its point.
    Wrong,
    /// It is wrong, but follows rightly from a set that is wrong, and keeps its point.
    Carried,
    /// It is not there.
    Missing,
}

/// A set that is not right.
#[derive(Debug)]
pub struct Marked {
    /// Which.
    pub slot: Slot,
    /// In what way.
    pub verdict: Verdict,
    /// Where it went wrong.
    pub diagnosis: String,
}

/// The marks for one file.
#[derive(Debug)]
pub struct Marks {
    /// The points that it has.
    pub score: usize,
    /// The points that it could have: four for each block.
    pub out_of: usize,
    /// The sets that are not right. Leaders, single passes and dominators are checked, but not
    /// scored.
    pub faults: Vec<Marked>,
    /// Remarks on the file as a whole.
    pub remarks: Vec<String>,
}

impl Key {
    /// Marks a file.
    pub fn mark(&self, file: &AnswerFile) -> Marks {
        let (answers, mut remarks) = self.read(file);
        let wrong: BTreeSet<_> =
            answers.keys().copied().filter(|&slot| answers[&slot] != self.set(slot)).collect();
        let carried = self.excused(&answers, &wrong);
        let mut faults: Vec<_> = wrong
            .iter()
            .map(|&slot| match carried.get(&slot) {
                Some(&cause) => Marked {
                    slot,
                    verdict: Verdict::Carried,
                    diagnosis: format!("This follows from your {}.", self.name(cause)),
                },
                None => Marked {
                    slot,
                    verdict: Verdict::Wrong,
                    diagnosis: self.diagnose(slot, &answers),
                },
            })
            .collect();
        faults.extend(
            self.scored().filter(|slot| !answers.contains_key(slot)).map(|slot| Marked {
                slot,
                verdict: Verdict::Missing,
                diagnosis: String::new(),
            }),
        );
        faults.sort_by_key(|fault| fault.slot.block());

        let is_right_for = |other: &Key| {
            let (answers, remarks) = file.answers(other);
            remarks.is_empty()
                && other.scored().all(|slot| answers.get(&slot) == Some(&other.set(slot)))
        };
        let convention = (!faults.is_empty())
            .then(|| self.variants().iter().find(|(_, other)| is_right_for(other)))
            .flatten();
        if let Some((convention, _)) = convention.filter(|_| !is_right_for(self)) {
            remarks =
                vec![format!("every set would be right under another convention: {convention}")];
        }
        let passes = file
            .passes
            .zip(self.study.live.schedule.passes())
            .filter(|(given, right)| given != right);
        remarks.extend(passes.map(|(given, right)| {
            format!("it takes {right} passes, not {given}, counting the one that changes nothing")
        }));

        let is_kept = |slot: &Slot| {
            answers.contains_key(slot) && (!wrong.contains(slot) || carried.contains_key(slot))
        };
        Marks {
            score: self.scored().filter(is_kept).count(),
            out_of: self.scored().count(),
            faults,
            remarks,
        }
    }

    /// A file's answers. Where it numbers its blocks from B1 and not B0, or the other way round,
    /// they are matched up, since that is a matter of names alone.
    fn read(&self, file: &AnswerFile) -> (Answers, Vec<String>) {
        let (answers, remarks) = file.answers(self);
        let first = self.study.options.first_block;
        let renumbered = || {
            let (what, other) = self
                .variants()
                .iter()
                .find(|(_, other)| other.study.options.first_block != first)?;
            let (answers, remarks) = file.answers(other);
            let remark = format!("its {what}, so its B{} is B{first} here", 1 - first);
            remarks.is_empty().then(|| (answers, vec![remark]))
        };
        (!remarks.is_empty()).then(renumbered).flatten().unwrap_or((answers, remarks))
    }

    /// The wrong sets that keep their point, each with the set that it follows from.
    ///
    /// Sets that are all alike follow from one another, and so do sets made up from wrong ones. So
    /// a file gets none of this if it has just one in and out throughout, and never more than it
    /// has sets that are right.
    fn excused(&self, answers: &Answers, wrong: &BTreeSet<Slot>) -> BTreeMap<Slot, Slot> {
        let flowing = answers.iter().filter(|(slot, _)| matches!(slot, Slot::Live(None, ..)));
        let shows_work = flowing.map(|(_, set)| set).collect::<BTreeSet<_>>().len() > 1;
        let right =
            self.scored().filter(|slot| answers.contains_key(slot) && !wrong.contains(slot));
        self.carried(answers, wrong)
            .into_iter()
            .take(if shows_work { right.count() } else { 0 })
            .collect()
    }

    /// The sets that a final in or out is computed from, and what it comes to from the student's.
    pub(super) fn derived(&self, slot: Slot, answers: &Answers) -> Option<(Vec<Slot>, Names)> {
        let Slot::Live(None, block, side) = slot else { return None };
        let (study, own) =
            (&*self.study, |slot| answers.get(&slot).cloned().unwrap_or_else(|| self.set(slot)));
        let names =
            |set| study.function.names(set).into_iter().map(String::from).collect::<Names>();
        let live_in = |block| Slot::Live(None, block, Side::In);
        if side == Side::In {
            let inputs = [Slot::Use(block), Slot::Live(None, block, Side::Out), Slot::Def(block)];
            let mut value = &own(inputs[0]) | &(&own(inputs[1]) - &own(inputs[2]));
            value.extend(study.cfg.handlers(block).flat_map(|handler| own(live_in(handler))));
            return Some((
                inputs.into_iter().chain(study.cfg.handlers(block).map(live_in)).collect(),
                value,
            ));
        }
        let mut value = if study.cfg.blocks[block].can_exit() {
            names(&study.liveness.at_exit)
        } else {
            Names::new()
        };
        for edge in &study.cfg.blocks[block].outgoing {
            let arriving = own(live_in(study.cfg.edges[*edge].to));
            value.extend(study.liveness.on_edges.get(edge).map_or(arriving.clone(), |local| {
                &(&arriving - &names(&local.defs)) | &names(&local.uses)
            }));
        }
        Some((study.cfg.successors(block).map(live_in).collect(), value))
    }

    /// The wrong sets that follow rightly from another wrong set, each with that set.
    fn carried(&self, answers: &Answers, wrong: &BTreeSet<Slot>) -> BTreeMap<Slot, Slot> {
        let (mut followers, mut consistent): (BTreeMap<Slot, Vec<Slot>>, _) =
            (BTreeMap::new(), BTreeSet::new());
        for &slot in wrong {
            if let Some((inputs, _)) =
                self.derived(slot, answers).filter(|(_, value)| *value == answers[&slot])
            {
                inputs.into_iter().for_each(|input| followers.entry(input).or_default().push(slot));
                consistent.insert(slot);
            }
        }
        // A wrong name can also go round a loop, each set following from the last. One of them
        // pays.
        let (mut carried, mut settled) = (BTreeMap::new(), BTreeSet::new());
        for &root in wrong.difference(&consistent).chain(consistent.iter().rev()) {
            let mut stack: Vec<_> = settled.insert(root).then_some(root).into_iter().collect();
            while let Some(cause) = stack.pop() {
                for &follower in followers
                    .get(&cause)
                    .into_iter()
                    .flatten()
                    .filter(|&&follower| settled.insert(follower))
                {
                    carried.insert(follower, cause);
                    stack.push(follower);
                }
            }
        }
        carried
    }
}
