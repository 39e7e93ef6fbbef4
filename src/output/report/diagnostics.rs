//! Diagnostics with lines and columns.

use serde::Serialize;
use tsify::Tsify;

use crate::syntax::{Diagnostic, Position, Severity, Source};

/// An error or a note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct DiagnosticReport {
    /// Whether it stops the analysis.
    pub severity: Severity,
    /// Its line, counted from 1.
    pub line: usize,
    /// Its column, counted in characters from 1.
    pub column: usize,
    /// The cause.
    pub message: String,
}

impl DiagnosticReport {
    /// Finds where `diagnostic` is in `source`.
    pub fn of(diagnostic: &Diagnostic, source: &Source) -> Self {
        let Position { line, column } = source.position(diagnostic.span.start());
        Self { severity: diagnostic.severity, line, column, message: diagnostic.message.clone() }
    }
}
