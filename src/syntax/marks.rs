//! What each piece of the text was taken for. The editor colours by these, so its highlighting
//! cannot disagree with the analysis.

use serde::Serialize;
use tsify::Tsify;

use crate::ir::Span;

/// A piece of text and its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The piece.
    pub span: Span,
    /// What it was taken for.
    pub role: Role,
}

/// What a piece of text was taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// Punctuation, an operator, or a name that is not a variable.
    Plain,
    /// A keyword or an opcode.
    Keyword,
    /// A variable.
    Variable,
    /// A label, a heading or a jump's target.
    Label,
    /// A literal.
    Constant,
    /// A printed line number.
    Number,
    /// A comment.
    Comment,
    /// Text that is not part of the program, such as a title.
    Skipped,
}

impl Mark {
    /// Marks are kept in the order of this.
    pub(super) fn start(&self) -> usize {
        self.span.start()
    }
}
