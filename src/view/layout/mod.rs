//! Box sizes in, positions and edge routes out. Nothing here knows what the boxes hold.

mod column;
mod geometry;
pub mod graphviz;
mod lanes;

pub use column::{Arrow, column};
pub use geometry::{Layout, Point, Rect, Route, Size};
