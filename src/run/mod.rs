//! An interpreter, which lets a student watch a program run and lets the tests prove by running.
//! `docs/running.md` says what it models.

mod compare;
mod format;
mod inputs;
mod machine;
mod memory;
mod recording;

pub use compare::{Aspect, Comparison, Contender, Difference, Trial, Verdict};
pub use inputs::Inputs;
pub use machine::{Machine, Stopped, Tally};
pub use recording::{Recording, Replay, Script};

use thiserror::Error;

use crate::ir::Fault;

/// Why a run could not go on.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum Cause {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(
        "{1} is read but is not set, and {0} is a copy of it: write it first, or give it as an input"
    )]
    CopyOfUnset(String, String),
    #[error("{0} is read but is not set: write it first, or give it as an input")]
    Unset(String),
    #[error(
        "element {0} of this array is read but is not set: write it first, or give it in an input \
         such as [{0}: 7]"
    )]
    UnsetElement(i64),
    #[error("the memory at address {0} is read but is not set: write it first")]
    UnsetAddress(i64),
    #[error("element {index} is outside this array, whose size is {size}")]
    OutOfBounds { index: i64, size: i64 },
    #[error("this pointer is to an array that has been freed, or into a call that has returned")]
    Dangling,
    #[error("only an array can be freed, and only by a pointer to its start")]
    BadFree,
    #[error("an array cannot have {0} elements")]
    BadSize(String),
    #[error("{0} is not an array: an input that is one has brackets, as in [3, 1, 4]")]
    NotAnArray(String),
    #[error("a value from undef is used")]
    Undefined,
    #[error("there is no input left for {0}")]
    NoInput(String),
    #[error(
        "{0} is an unknown function: only those in this text can be called, and a few such as printf"
    )]
    UnknownFunction(String),
    #[error("the number of arguments is {given}, but {name} takes {wanted}")]
    Arguments { name: String, wanted: usize, given: usize },
    #[error("{0} returned no value")]
    NoResult(String),
    #[error("this assertion does not hold")]
    Assertion,
    #[error("the format asks for more values than it is given")]
    TooFewToPrint,

    #[error("the run has reached the step limit of {0}")]
    StepLimit(u64),
    #[error("calls nest deeper than the limit of 10,000")]
    CallDepth,
    #[error("the run holds more than the limit of 10 million values")]
    Memory,
}

impl Cause {
    fn not_modelled(what: impl Into<String>) -> Self {
        Fault::NotModelled(what.into()).into()
    }
}
