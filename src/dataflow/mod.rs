//! Data-flow analysis: one iterative solver that records its steps, and a small file for each
//! analysis.

mod analysis;
mod available;
mod busy;
mod constants;
mod dominance;
mod expressions;
mod liveness;
mod reaching;
mod rules;
mod solver;
mod strategy;
mod trace;
mod unset;
mod why_fact;
mod why_live;

pub use analysis::{Analysis, Direction, Fact, Side, Sides};
pub use available::Available;
pub use busy::Busy;
pub use constants::{Constants, Known};
pub use dominance::Dominance;
pub use expressions::Expressions;
pub use liveness::{Def, Liveness, Local, Point};
pub use reaching::Reaching;
pub use rules::{Effect, FactId, FactSet, Rules};
pub use solver::solve;
pub use strategy::{Order, Stop, Strategy, Update};
pub use trace::{Schedule, Trace};
pub use unset::unset_reads;
pub use why_fact::{Decision, Question};
pub use why_live::{Cut, Ending, Why};
