//! Scores a file: a point for each set, and an error that is carried forward costs once.

use std::collections::BTreeSet;

use super::{AnswerFile, Answers, Key, Slot};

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
                    diagnosis: self.diagnose(slot, &answers).to_string(),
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
            .zip(self.live.trace.schedule.passes())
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
        let as_written = file.answers(self);
        let first = self.study.options.first_block;
        let mut variants = self.variants().iter();
        let Some((what, other)) =
            variants.find(|(_, other)| other.study.options.first_block != first)
        else {
            return as_written;
        };
        let (mut answers, mut remarks) = file.answers(other);
        let fit = |key: &Key, answers: &Answers| {
            (answers.iter().filter(|&(&slot, set)| key.set(slot) == *set).count(), answers.len())
        };
        if fit(other, &answers) <= fit(self, &as_written.0) {
            return as_written;
        }
        for (_, blocks) in
            answers.iter_mut().filter(|(slot, _)| matches!(slot, Slot::Dominators(_)))
        {
            let renamed = |name: &String| {
                other.block(name).map_or(name.clone(), |block| self.study.name(block).into())
            };
            *blocks = blocks.iter().map(renamed).collect();
        }
        remarks.insert(0, format!("its {what}, so its B{} is B{first} here", 1 - first));
        (answers, remarks)
    }
}
