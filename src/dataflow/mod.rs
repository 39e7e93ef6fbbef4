//! Data-flow analysis: one iterative solver that records its steps, the lattices that it works on,
//! and a small file for each analysis.

mod all_paths;
mod analysis;
mod assignments;
mod available;
mod busy;
mod conditions;
mod constants;
mod dependents;
mod dominance;
mod expressions;
mod faint;
mod gen_kill;
mod lattice;
mod liveness;
mod motion;
mod numbers;
mod operations;
mod propagation;
mod reaching;
pub mod rules;
mod slice;
mod solution;
mod solver;
mod strategy;
mod trace;
mod unset;
mod values;
mod why_fact;
mod why_live;
mod widening;

pub use all_paths::over_all_paths;
pub use analysis::{Analysis, Direction, Side, Sides};
pub use assignments::Assignments;
pub use available::{available, left_available};
pub use busy::busy;
pub use constants::{Constants, Flat};
pub use dependents::{Changes, Dependents};
pub use dominance::Dominance;
pub use expressions::Expressions;
pub use faint::{Faint, StronglyLive, has_own_purpose};
pub use gen_kill::{
    Effect, FactId, FactSet, Facts, GenKill, Meet, Named, Numbered, Pose, Problem, Summarised,
};
pub use lattice::{Fact, Members};
pub use liveness::{Def, Liveness, liveness};
pub use motion::Motion;
pub use numbers::{Interval, Number, Parity, Sign};
pub use operations::{Input, Operation, OperationGraph};
pub use propagation::{Abstraction, DividesByZero, Domain, Propagation, Scope, Top};
pub use reaching::reaching;
pub use slice::{Tie, slice};
pub use solution::{Cursor, Solution};
pub use solver::solve;
pub use strategy::{Order, Stop, Strategy, Update};
pub use trace::{Schedule, Trace};
pub use unset::unset_reads;
pub use values::Values;
pub use why_fact::{Decision, Question, Search};
pub use why_live::{Cut, Ending, Why};
pub use widening::Widening;
