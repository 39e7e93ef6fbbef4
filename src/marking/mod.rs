//! Checks a student's answers, and says where each wrong one went wrong.

mod carry;
mod diagnose;
mod exercise;
mod file;
mod hints;
mod layouts;
mod score;

pub use exercise::{Difficulty, exercise};
pub use file::{AnswerFile, members};
pub use score::{Marked, Marks, Verdict};

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::cfg::{BlockId, Dominators};
use crate::dataflow::Side;
use crate::ir::VarSet;
use crate::lesson::Words;
use crate::study::Study;

/// A set as a student gives it.
pub type Names = BTreeSet<String>;

/// A student's sets.
pub type Answers = BTreeMap<Slot, Names>;

/// One set that can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    /// The lines of the leaders.
    Leaders,
    /// A block's use.
    Use(BlockId),
    /// A block's def.
    Def(BlockId),
    /// A block's in or out: in the end, or after a pass, counted from 0.
    Live(Option<usize>, BlockId, Side),
    /// A block's dominators.
    Dominators(BlockId),
}

/// The right answers for one function.
pub struct Key {
    /// The function.
    pub study: Rc<Study>,
    /// What the course calls use and def.
    pub words: Words,
    dominators: Dominators,
    /// The same function under each convention that differs from this in one way.
    variants: OnceCell<Vec<(&'static str, Key)>>,
}

impl Key {
    /// The key to `study`.
    pub fn of(study: &Rc<Study>, words: Words) -> Self {
        Self {
            words,
            study: Rc::clone(study),
            dominators: Dominators::of(&study.cfg),
            variants: OnceCell::new(),
        }
    }

    /// The right answer, in the order in which it is printed.
    pub fn answer(&self, slot: Slot) -> Vec<String> {
        let Study { function, cfg, liveness, live, .. } = &*self.study;
        let names = |set: &VarSet| function.names(set).into_iter().map(String::from).collect();
        match slot {
            Slot::Leaders => {
                let mut lines: Vec<_> = cfg
                    .blocks
                    .iter()
                    .map(|block| function.statements[block.leader.statement].known_as())
                    .collect();
                lines.dedup();
                lines
            }
            Slot::Use(block) => names(&liveness.locals[block].uses),
            Slot::Def(block) => names(&liveness.locals[block].defs),
            Slot::Live(None, block, side) => names(live.result(block, side)),
            Slot::Live(Some(pass), block, side) => {
                names(&live.after(live.schedule.round(pass).end, block, side))
            }
            Slot::Dominators(block) => self
                .dominators
                .set(block)
                .iter()
                .map(|block| cfg.blocks[block].name.clone())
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
        let find = |name: &str| {
            self.study.cfg.blocks.position(|block| block.name.eq_ignore_ascii_case(name))
        };
        self.study
            .cfg
            .blocks
            .position(|block| block.name == name)
            .or_else(|| find(name))
            .or_else(|| find(&format!("B{name}")))
    }

    /// A set as it was meant: without a word for "empty", and with blocks and lines as the key has
    /// them.
    pub fn understood(&self, slot: Slot, typed: &Names) -> Names {
        const EMPTY: [&str; 7] = ["φ", "ϕ", "Φ", "empty", "none", "nil", "nothing"];
        let means_empty = |name: &str| {
            EMPTY.iter().any(|word| word.eq_ignore_ascii_case(name))
                && self.study.function.variable(name).is_none()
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

impl Slot {
    /// The block that it is about.
    pub fn block(self) -> Option<BlockId> {
        match self {
            Self::Leaders => None,
            Self::Use(block)
            | Self::Def(block)
            | Self::Live(_, block, _)
            | Self::Dominators(block) => Some(block),
        }
    }

    /// What it is called.
    pub fn word(self, words: Words) -> &'static str {
        match self {
            Self::Leaders => "leaders",
            Self::Use(_) => words.names()[0],
            Self::Def(_) => words.names()[1],
            Self::Live(.., side) => side.name(),
            Self::Dominators(_) => "dom",
        }
    }
}
