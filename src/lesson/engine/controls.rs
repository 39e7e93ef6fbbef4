//! The controls that a lesson has of its own, besides the player.

use serde::Serialize;
use tsify::Tsify;

/// What a lesson needs the user to say.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Prompt {
    /// What is live at exit.
    LiveAtExit,
    /// How many registers there are, and values for these variables. The second field is whether the
    /// conventions of colouring apply.
    Registers(Vec<String>, bool),
    /// Values for these variables.
    Inputs(Vec<String>),
    /// One of these blocks. The second field is the one that is shown.
    Block(Vec<String>, usize),
    /// The conventions of an analysis of values: whether it learns from conditions, and whether it
    /// widens.
    Values(bool, bool),
    /// Whether each back edge has a loop of its own.
    Loops,
    /// One of these statements, each with its index. The second field is the one that is shown.
    Statement(Vec<(usize, String)>, usize),
    /// Runs to try, which need values for these variables.
    Runs(Vec<String>),
    /// A second program.
    Rival,
    /// Nothing, but these topics go with it.
    Companions(Vec<&'static str>),
}

/// The passes of a pipeline, and how it stands.
#[derive(Debug, Serialize, Tsify)]
pub struct Strip {
    /// The passes that were asked for.
    pub passes: Vec<StripPass>,
    /// The [version](super::Syllabus::version) that the step leads to.
    pub version: usize,
    /// What comparing the result with the original found, in a few words.
    pub verdict: String,
    /// See [`Comparison::agrees`](crate::run::Comparison::agrees).
    pub agrees: Option<bool>,
}

/// One pass of a pipeline.
#[derive(Debug, Serialize, Tsify)]
pub struct StripPass {
    /// How many rewrites it makes.
    pub rewrites: usize,
    /// The position of the first.
    pub seeks: Option<u64>,
    /// Whether the step is one of them.
    pub current: bool,
}
