//! Small programs to practise on. The same recipe always gives the same one, so nothing here may depend on
//! an analysis, and nothing that it writes may ever change.
//!
//! Each is made as structured code, so it is sensible: its loops end, every variable is an input or
//! is written before it is read, and the results are printed.

mod first;
mod plants;
mod writer;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::first::exercise;

/// How much there is to an exercise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Difficulty {
    /// One branch, or one loop.
    Easy,
    /// A loop with a branch in it.
    #[default]
    Medium,
    /// Nested loops and branches.
    Hard,
}

/// What an exercise is to be like.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Recipe {
    /// The topics in each of which it is to have something to find.
    pub topics: Vec<String>,
    /// How much there is to it.
    pub difficulty: Difficulty,
    /// Whether it is structured code, and not a listing. One to translate always is.
    pub structured: bool,
}

impl Recipe {
    /// The exercise for a seed.
    pub fn program(&self, seed: u32) -> String {
        match &self.topics[..] {
            [only]
                if !self.structured && ["blocks", "liveness", "dominators"].contains(&&**only) =>
            {
                exercise(seed, self.difficulty)
            }
            _ => self.alike(seed),
        }
    }

    /// The same, where every seed is to give the same graph.
    pub fn alike(&self, seed: u32) -> String {
        let level = format!("{:?}", self.difficulty).to_lowercase();
        format!("// Exercise {seed}, {level}\n{}", writer::write(self, seed))
    }
}
