//! What this build can do, and how much work it takes on. Past a limit it refuses at once and names
//! the limit.

use serde::Serialize;
use thiserror::Error;
use tsify::Tsify;

/// How much of the crate a build has.
///
/// The crate is built to wasm more than once, so that the page's first load stays small. The page
/// starts with the core, and fetches the rest when it is told that it needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Edition {
    /// Three-address code in ASCII, blocks and liveness. It skips the fields that only the rest has
    /// a use for, so as to have no code for them.
    Core,
    /// With the cargo feature `full`: every language and every lesson.
    Full,
}

impl Edition {
    /// This build. Code that it cannot reach is left out by the linker.
    pub const THIS: Self = if cfg!(feature = "full") { Self::Full } else { Self::Core };

    /// Whether this build can do what takes `self`.
    pub const fn is_here(self) -> bool {
        self as u8 <= Self::THIS as u8
    }
}

/// Bytes of input.
pub const INPUT_BYTES: usize = 8 << 20;
/// Statements in one input, labels included.
pub const STATEMENTS: usize = 250_000;
/// Levels of nesting in one expression.
pub const NESTING: usize = 200;
/// Set members in one report. An empty set counts as one.
pub const SNAPSHOT_MEMBERS: u64 = 20_000_000;
/// Paths listed at a time.
pub const PATHS: usize = 1000;
/// Runs that tick off what they cover.
pub const TICKED_RUNS: usize = 100;
/// Block visits that one analysis actually computes.
pub const VISITS: u64 = 50_000_000;
/// Statements that a run takes on the page before it asks whether to go on.
pub const PAGE_STEPS: u64 = 100_000;
/// Statements that a run takes anywhere else.
pub const RUN_STEPS: u64 = 1_000_000_000;
/// Inputs on which two programs are compared.
pub const COMPARED_INPUTS: usize = 200;

/// Statements that a comparison runs in all, on the page and anywhere else.
pub const COMPARED_STEPS: [u64; 2] = [2_000_000, 40_000_000];

/// The same, where a program is the answer to a question.
pub const JUDGED_STEPS: u64 = 400_000;

/// Passes in one pipeline on the page.
pub const PIPELINE_PASSES: usize = 40;

/// Times that a pipeline is repeated.
pub const PIPELINE_ROUNDS: usize = 10;

/// Calls that are open at once in a run.
pub const CALL_DEPTH: usize = 10_000;
/// Variables and array elements that a run holds at once.
pub const RUN_VALUES: usize = 10_000_000;
/// Blocks, statements and variables of a function whose answers are marked. A diagnosis searches
/// the whole function, for each wrong set.
pub const MARKED: [usize; 3] = [200, 2000, 500];
/// Students in one class.
pub const STUDENTS: usize = 5000;
/// Sets in one answer file.
pub const ANSWERS: usize = 5000;
/// Rows of an exported table, other than the pass table of an analysis.
pub const EXPORTED_ROWS: usize = 5000;

/// Steps that a trace of some passes tells of.
pub const TRACED_STEPS: usize = 5000;

/// Statements that it goes through to do so, since each step looks at its whole function.
pub const TRACED_STATEMENTS: usize = 10_000_000;
/// Bytes that a run prints, where they are kept and not passed on.
pub const KEPT_OUTPUT: usize = 200 << 20;
/// Bytes that one analysis or one pass keeps.
const SET_BYTES: usize = 512 << 20;

/// The limit that an input went past.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Exceeded {
    /// See [`INPUT_BYTES`].
    #[error("this input is larger than the limit of 8 MB")]
    Input,
    /// See [`STATEMENTS`].
    #[error("this input has more than the limit of 250,000 statements, labels included")]
    Statements,
    /// See [`NESTING`].
    #[error("this expression nests deeper than the limit of 200 levels")]
    Nesting,
    /// See [`SNAPSHOT_MEMBERS`].
    #[error(
        "writing all this out would take more than the limit of 20 million set members; the page \
         can still show it"
    )]
    Snapshots,
    /// See [`MARKED`].
    #[error("marking has a limit of 200 blocks, 2,000 statements and 500 variables")]
    Marked,
    /// See [`ANSWERS`].
    #[error("it has more than the limit of 5,000 sets")]
    Answers,
    /// See [`EXPORTED_ROWS`].
    #[error("this table has more than the limit of 5,000 rows")]
    Rows,
    /// See [`KEPT_OUTPUT`].
    #[error("this run prints more than the limit of 200 MB")]
    Output,
    /// See [`VISITS`].
    #[error("solving this program would take more than the limit of 50 million block visits")]
    Visits,
    /// See [`Budget::keep`].
    #[error("the working for this program would take more than the limit of 512 MB")]
    Memory,
}

/// What one analysis may still spend.
#[derive(Debug)]
pub struct Budget {
    bytes: usize,
    visits: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(SET_BYTES, VISITS)
    }
}

impl Budget {
    /// A budget of so many bytes of sets and so many block visits.
    pub fn new(bytes: usize, visits: u64) -> Self {
        Self { bytes, visits }
    }

    /// Accounts for memory that stays in use until the analysis is dropped.
    pub fn keep(&mut self, bytes: usize) -> Result<(), Exceeded> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Exceeded::Memory)?;
        Ok(())
    }

    /// Accounts for one computed visit to a block.
    pub fn visit(&mut self) -> Result<(), Exceeded> {
        self.visits(1)
    }

    /// Accounts for work that is worth so many visits.
    pub fn visits(&mut self, count: u64) -> Result<(), Exceeded> {
        self.visits = self.visits.checked_sub(count).ok_or(Exceeded::Visits)?;
        Ok(())
    }
}
