//! What each piece of the text was taken for. The editor colours by these, so its highlighting
//! cannot disagree with the analysis.

use crate::ir::Span;
use crate::ir::print::Role;

/// A piece of text and its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The piece.
    pub span: Span,
    /// What it was taken for.
    pub role: Role,
}

impl Mark {
    /// Marks are kept in the order of this.
    pub(super) fn start(&self) -> usize {
        self.span.start()
    }
}
