//! Errors and notes about the text, in a student's words.

use serde::Serialize;
use tsify::Tsify;

use crate::ir::Span;
use crate::limits::Exceeded;

/// Something to tell the user about a stretch of their text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it stops the analysis.
    pub severity: Severity,
    /// The text that it is about.
    pub span: Span,
    /// The cause.
    pub message: String,
    /// Edits that would mend it, likeliest first.
    pub fixes: Vec<Fix>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    /// The text cannot be analysed.
    Error,
    /// A harmless assumption was made.
    Note,
}

/// An edit that mends an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What the button says.
    pub title: String,
    /// The text to replace.
    pub span: Span,
    /// What to put in its place.
    pub replacement: String,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), fixes: Vec::new() }
    }

    /// A note at `span`.
    pub fn note(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(span, message) }
    }

    /// The error for `whlie (n > 0) {`, which only has the shape of a function's header.
    pub(super) fn false_header(span: Span, word: &str) -> Self {
        Self::error(span, format!("{word} is not a keyword, and does not start a function here"))
    }

    /// Offers to replace `span` with `replacement`.
    pub fn with_fix(mut self, title: &str, span: Span, replacement: &str) -> Self {
        self.fixes.push(Fix { title: title.into(), span, replacement: replacement.into() });
        self
    }

    /// Whether it stops the analysis.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl From<Exceeded> for Diagnostic {
    fn from(limit: Exceeded) -> Self {
        Self::error(Span::default(), limit.to_string())
    }
}
