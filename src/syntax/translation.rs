//! The ways in which courses differ when they turn structured code into three-address code.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The shape of three-address code. Every field may be left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Translation {
    /// What a condition becomes.
    pub conditions: Conditions,
    /// How a test jumps.
    pub branches: Branches,
    /// Where a loop has its test.
    pub loop_test: LoopTest,
    /// What is between an array's brackets.
    pub addressing: Addressing,
    /// What a jump names.
    pub targets: Targets,
    /// Where the last operator of an assignment puts its result.
    pub results: Results,
}

/// What a condition becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Conditions {
    /// Jumping code, in which each comparison is a jump.
    #[default]
    Jumps,
    /// A truth value in a temporary, which is then tested.
    Values,
}

/// How a test jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Branches {
    /// With one `if` or `ifFalse`, and the other outcome falls through.
    #[default]
    IfFalse,
    /// With an `if` for true, and then a `goto` for false.
    Pair,
    /// With one statement that names both targets.
    TwoWay,
}

/// Where a `while` or a `for` has its test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum LoopTest {
    /// At the top, with a jump back to it.
    #[default]
    Top,
    /// At the bottom, with a copy that guards the way in.
    Bottom,
}

/// What is between an array's brackets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Addressing {
    /// An index.
    #[default]
    Indices,
    /// An offset in bytes. An element whose type is not declared has 4.
    Bytes,
}

/// What a jump names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Targets {
    /// A label.
    #[default]
    Labels,
    /// A line, where the first is numbered 1.
    From1,
    /// A line, where the first is numbered 100.
    From100,
}

/// Where the last operator of an assignment puts its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Results {
    /// In the variable.
    #[default]
    Direct,
    /// In a temporary, which is then copied.
    Temporary,
}

impl Targets {
    /// The number of the first line, if lines are numbered.
    pub fn first_number(self) -> Option<usize> {
        match self {
            Self::Labels => None,
            Self::From1 => Some(1),
            Self::From100 => Some(100),
        }
    }
}
