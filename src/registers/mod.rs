//! Giving variables registers.
//!
//! A round looks at what wants a register ([`Demand`]), and hands them out by [`Colouring`] or by a
//! linear [`Scan`]. What gets none is spilled, and the next round starts on the new program. Begin
//! with `allocator.rs`.

mod allocator;
mod arrays;
mod bank;
pub mod chains;
mod coalescing;
mod colouring;
mod demand;
mod fewest;
mod finishing;
mod graph;
mod interference;
mod picks;
mod rules;
mod scan;
mod spilling;
mod webs;

pub use allocator::{Allocation, Reason, Round, Task, Work};
pub use bank::{BadRegisters, Bank, Register};
pub use coalescing::{George, Trial};
pub use colouring::Colouring;
pub use demand::{Demand, Outcome, Shortage};
pub use fewest::fewest_registers;
pub use finishing::Finishing;
pub use graph::{Graph, Step};
pub use interference::{Interference, Move, MoveId};
pub use picks::{Deed, Objection, Pick};
pub use rules::{Coalescing, Method, Rules, Ties};
pub use scan::{Event, Interval, Scan};
pub use spilling::Spill;
pub use webs::{Versions, Web, Webs};
