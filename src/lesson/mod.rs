//! Traces and logs become narrated steps.
//!
//! The `engine` has what all lessons share, `topics` has what each says, and the [`registry`] lists
//! the topics for the page, the command and the package.

mod engine;
mod pipeline;
pub mod registry;
mod topics;

pub use self::engine::*;
pub use self::pipeline::{Applied, Pipeline};
pub(crate) use self::topics::analyses::why_live;
pub(crate) use self::topics::leaders::{leader_rule, why_leader, why_not_leader};
pub(crate) use self::topics::loops::frequencies::heuristic_rule;
pub(crate) use self::topics::optimise::{licm::invariants, verdict};
pub use self::topics::registers::Allocating;
pub(crate) use self::topics::stages;
pub use self::topics::testing::criteria::subject as coverage_subject;
