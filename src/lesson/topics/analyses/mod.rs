//! The words for each data-flow analysis. The steps are the same for all.

pub mod facts;
pub mod faint;
pub mod liveness;
pub mod own;
pub mod values;
mod why_fact;
pub mod why_live;
