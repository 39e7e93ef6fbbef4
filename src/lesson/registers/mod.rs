//! The Registers lesson: dead stores, live ranges, and colouring.

mod colouring;
mod dead;
mod ranges;

pub use self::colouring::Colours;
pub use self::dead::Dead;
pub use self::ranges::Ranges;
