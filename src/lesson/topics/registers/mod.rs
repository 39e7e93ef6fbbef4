//! Live ranges, and colouring.

pub mod colouring;
pub mod ranges;
