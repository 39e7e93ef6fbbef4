//! Results as data for other tools, and as text for people.

mod allocation;
mod analysis;
mod compare;
mod coverage;
mod dag;
mod diagnostics;
mod paths;
mod registers;
mod run;
mod sets;
mod structure;
pub mod text;

pub use allocation::{Allocate, AllocationReport};
pub use analysis::Report;
pub use compare::CompareReport;
pub use coverage::CoverageReport;
pub use dag::DagReport;
pub use diagnostics::DiagnosticReport;
pub use paths::PathsReport;
pub use registers::RegistersReport;
pub use run::RunReport;
pub use sets::Sets;
pub use structure::StructureReport;
