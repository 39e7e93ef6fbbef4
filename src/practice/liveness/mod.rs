//! Leaders, live variables and dominators, for which the mistakes that students make are known by name,
//! and each pass can be checked.

mod carry;
mod diagnose;

mod file;
mod hints;
mod layouts;
mod questions;
mod score;

pub use file::{AnswerFile, members};
pub use questions::Slot;
pub use score::{Marked, Marks, Verdict};

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::reading::EMPTY;
use crate::dataflow::{Liveness, Side, Summarised};
use crate::ir::{BlockId, Listed, VarSet};
use crate::limits::Exceeded;
use crate::study::{Study, Words};

/// A set as a student gives it.
pub type Names = BTreeSet<String>;

/// A student's sets.
pub type Answers = BTreeMap<Slot, Names>;

/// The right answers for one function.
pub struct Key {
    /// The function.
    pub study: Rc<Study>,
    /// What the course calls use and def.
    pub words: Words,
    live: Rc<Liveness>,
    /// The same function under each convention that differs from this in one way.
    variants: OnceCell<Vec<(&'static str, Key)>>,
}

impl Key {
    /// The key to `study`.
    pub fn of(study: &Rc<Study>, words: Words) -> Result<Self, Exceeded> {
        Ok(Self {
            words,
            study: Rc::clone(study),
            live: study.liveness()?,
            variants: OnceCell::new(),
        })
    }

    /// The right answer, in the order in which it is printed.
    pub fn answer(&self, slot: Slot) -> Vec<String> {
        let (body, live) = (&self.study.body, &self.live);
        let names =
            |set: &VarSet| body.variables.names_of(set).into_iter().map(String::from).collect();
        match slot {
            Slot::Leaders => {
                let leaders = body.blocks.iter().filter_map(|block| body.origin(block.leader?));
                let mut lines: Vec<_> = leaders.map(Listed::known_as).collect();
                lines.dedup();
                lines
            }
            Slot::Use(block) => names(&live.analysis.local(block).generated),
            Slot::Def(block) => names(&live.analysis.local(block).killed),
            Slot::Live(None, block, side) => names(live.result(block, side)),
            Slot::Live(Some(pass), block, side) => {
                names(&live.trace.after(live.trace.schedule.round(pass).end, block, side))
            }
            Slot::Dominators(block) => self
                .study
                .dominators()
                .set(block)
                .iter()
                .map(|block| self.study.name(block).into())
                .collect(),
        }
    }

    /// The right answer, to compare with a student's.
    pub fn set(&self, slot: Slot) -> Names {
        self.answer(slot).into_iter().collect()
    }

    /// `in(B2)`, or `in(B2) after pass 1`, in the course's words.
    pub fn name(&self, slot: Slot) -> String {
        self.name_in(self.words, slot)
    }

    /// The same in some other words.
    pub fn name_in(&self, words: Words, slot: Slot) -> String {
        let word = slot.word(words);
        match (slot.block(), slot) {
            (None, _) => word.into(),
            (Some(block), Slot::Live(Some(pass), ..)) => {
                format!("{word}({}) after pass {}", self.study.name(block), pass + 1)
            }
            (Some(block), _) => format!("{word}({})", self.study.name(block)),
        }
    }

    /// The block that is called `name` in any letter case, or that has this number.
    pub fn block(&self, name: &str) -> Option<BlockId> {
        super::reading::block(&self.study, name)
    }

    /// A set as it was meant: without a word for "empty", and with blocks and lines as the key has
    /// them.
    pub fn understood(&self, slot: Slot, typed: &Names) -> Names {
        let means_empty = |name: &str| {
            EMPTY.iter().any(|word| word.eq_ignore_ascii_case(name))
                && self.study.body.variables.named(name).is_none()
        };
        let meant = |name: &String| match slot {
            Slot::Leaders => name.trim_matches(['(', ')', '.']).into(),
            Slot::Dominators(_) => {
                self.block(name).map_or(name.as_str(), |block| self.study.name(block)).into()
            }
            _ => name.clone(),
        };
        typed.iter().filter(|name| typed.len() > 1 || !means_empty(name)).map(meant).collect()
    }

    /// The sets that are scored: each block's use, def, and final in and out.
    pub fn scored(&self) -> impl Iterator<Item = Slot> + use<> {
        let slots = |block| {
            [
                Slot::Use(block),
                Slot::Def(block),
                Slot::Live(None, block, Side::In),
                Slot::Live(None, block, Side::Out),
            ]
        };
        (0..self.study.cfg.blocks.len()).map(BlockId::new).flat_map(slots)
    }
}
