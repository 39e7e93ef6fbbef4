//! The words for each data-flow analysis. The steps are the same for all.

pub mod constants;
pub mod facts;
pub mod liveness;
mod why_constant;
mod why_fact;
pub mod why_live;
