//! What leaves the program: the result of `analyze`, and text for people and for other tools.

mod analysis;
mod diagnostics;
pub mod dot;
mod paths;
mod registers;
mod run;
pub mod ssa;
mod structure;
pub mod text;

pub use analysis::Report;
pub use diagnostics::DiagnosticReport;
pub use paths::PathsReport;
pub use registers::RegistersReport;
pub use run::run;
pub use structure::StructureReport;
