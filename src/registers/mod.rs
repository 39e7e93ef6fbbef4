//! What liveness is for: removing dead stores, and giving variables registers.

mod colouring;
mod dead;
mod interference;

pub use colouring::{Colouring, Removal};
pub use dead::{DeadStores, has_output};
pub use interference::Interference;
