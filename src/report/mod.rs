//! What leaves the program: the result of `analyze`, and text for people and for other tools.

mod analysis;
mod diagnostics;
mod operations;
mod paths;
mod registers;
mod run;
mod sets;
pub mod ssa;
mod structure;
pub mod text;

pub use analysis::Report;
pub use diagnostics::DiagnosticReport;
pub use operations::dataflow_dot;
pub use paths::PathsReport;
pub use registers::RegistersReport;
pub use run::run;
pub use sets::Sets;
pub use structure::StructureReport;
pub use text::dot_text;
