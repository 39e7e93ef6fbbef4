//! Data-flow analysis: one iterative solver that records its steps, and a small file for each
//! analysis.

mod analysis;
mod dominance;
mod liveness;
mod solver;
mod strategy;
mod trace;
mod why_live;

pub use analysis::{Analysis, Direction, Fact, Side, Sides};
pub use dominance::Dominance;
pub use liveness::{Def, Liveness, Local, Point};
pub use solver::solve;
pub use strategy::{Order, Stop, Strategy, Update};
pub use trace::{Schedule, Trace};
pub use why_live::{Cut, Ending, Why};
