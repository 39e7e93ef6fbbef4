//! The conventions on which textbooks differ. `docs/conventions.md` explains each.

use serde::{Deserialize, Serialize};
use thiserror::Error;
use tsify::Tsify;

use crate::cfg::{Cutting, Leaders};
use crate::dataflow::{Abstraction, Def, Order, Stop, Strategy, Update};
use crate::ir::is_temporary;
use crate::registers::Rules;
use crate::syntax::{Language, Level, Translation};

/// How to read and analyse a program. Every field may be left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "full", serde(deny_unknown_fields))]
pub struct Options {
    /// Which statements start a block.
    pub leaders: Leaders,
    /// Whether each test has a block of its own.
    pub separate_conditions: bool,
    /// The number of the first block.
    #[tsify(type = "0 | 1")]
    pub first_block: u8,
    /// The order in which blocks are visited. By default, the way that facts travel.
    pub order: Option<Order>,
    /// Which written variables are in def.
    pub def: Def,
    /// Which set a visit updates first.
    pub update: Update,
    /// What ends the passes.
    pub stop: Stop,
    /// What is live wherever the function is left. By default, nothing.
    pub live_out: Option<LiveOut>,
    /// Names to leave out of the data-flow sets, such as a symbolic constant.
    pub ignore: Vec<String>,
    /// Which function to analyse. By default `main`, or else the first.
    pub function: Option<String>,
    /// The language of the text. By default it is recognised.
    pub language: Option<Language>,
    /// Whether structured code is analysed as three-address code, and not as it is written.
    pub lowered: bool,
    /// The shape of that three-address code.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub translation: Translation,
    /// Whether passes may take every input to be an integer, too small for anything to overflow.
    pub small_integers: bool,
    /// How registers are allocated.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub allocation: Rules,
    /// How values are analysed.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub values: Abstraction,
    /// Whether each back edge has a natural loop of its own, and not each header.
    pub loop_per_edge: bool,
}

/// What is live wherever the function is left.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(untagged, expecting = "liveOut must be a list of names, \"all\" or \"nonTemporaries\"")]
pub enum LiveOut {
    /// The variables of a kind.
    Kind(VariableKind),
    /// The variables with these names.
    Names(Vec<String>),
}

/// A kind of variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum VariableKind {
    /// Every variable.
    All,
    /// All but those with names like `t1`, `T1`, `_t0` and `_tmp0`.
    NonTemporaries,
}

/// Options that make no sense, whatever the program.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum BadOptions {
    /// See [`Options::first_block`].
    #[error("the first block is numbered 0 or 1")]
    FirstBlock,
    /// See [`Strategy::is_sound`].
    #[error(
        "updating in first cannot be combined with stopping when no in changes: the passes could \
         stop early, on wrong sets"
    )]
    Unsound,
}

impl Options {
    /// Checks that the options make sense together.
    pub fn check(&self) -> Result<(), BadOptions> {
        if self.first_block > 1 {
            Err(BadOptions::FirstBlock)
        } else if !self.strategy().is_sound() {
            Err(BadOptions::Unsound)
        } else {
            Ok(())
        }
    }

    /// What the blocks are.
    pub fn cutting(&self) -> Cutting {
        let Self { leaders, separate_conditions, first_block, .. } = *self;
        Cutting { leaders, separate_conditions, first_number: first_block.into() }
    }

    /// How far structured code is taken apart.
    pub fn level(&self) -> Level {
        if self.lowered {
            Level::ThreeAddress
        } else {
            Level::AsWritten { separates_tests: self.separate_conditions }
        }
    }

    /// How the solver is to iterate.
    pub fn strategy(&self) -> Strategy {
        Strategy { order: self.order, update: self.update, stop: self.stop }
    }
}

impl VariableKind {
    /// Whether a variable called `name` is of this kind.
    pub fn includes(self, name: &str) -> bool {
        self == Self::All || !is_temporary(name)
    }
}

/// What a course calls a block's two local sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Words {
    /// use and def.
    #[default]
    UseDef,
    /// gen and kill.
    GenKill,
    /// `UEVar` and `VarKill`.
    UeVar,
}

impl Words {
    /// The two words.
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::UseDef => ["use", "def"],
            Self::GenKill => ["gen", "kill"],
            Self::UeVar => ["UEVar", "VarKill"],
        }
    }
}
