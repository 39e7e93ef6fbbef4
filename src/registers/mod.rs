//! Giving variables registers.

mod colouring;
mod interference;

pub use colouring::{Colouring, Removal};
pub use interference::Interference;
