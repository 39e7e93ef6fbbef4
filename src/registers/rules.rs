//! The conventions on which courses differ in allocating registers.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// How registers are handed out. Every field may be left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Rules {
    /// Whether each web of a variable is allocated on its own.
    pub by_web: bool,
    /// When the two ends of a copy are merged.
    pub coalescing: Coalescing,
    /// Whether a node that is picked to spill always does, as in Chaitin's allocator.
    pub pessimistic: bool,
    /// Which node goes first, where several can.
    pub ties: Ties,
    /// The names that are registers already.
    pub precoloured: Vec<String>,
    /// The registers that a call overwrites.
    pub clobbered: Vec<String>,
}

/// When the two ends of a copy are merged. George's test alone is used where one is a register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Coalescing {
    /// If Briggs's test or George's passes.
    #[default]
    Either,
    /// If Briggs's test passes.
    Briggs,
    /// If George's test passes.
    George,
    /// Never, and a copy interferes as any other write does.
    None,
}

/// Which node goes first, where several can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Ties {
    /// The first to appear in the program.
    #[default]
    Appearance,
    /// The first in alphabetical order, with t2 before t10.
    Name,
    /// The one with the fewest neighbours.
    Degree,
}

/// A way to hand out registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// By colouring the interference graph.
    #[default]
    #[cfg_attr(feature = "cli", value(alias = "coloring"))]
    Colouring,
    /// In one scan over the live intervals.
    LinearScan,
}
