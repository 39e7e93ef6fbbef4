//! One statement of a function that is being read.

use crate::ir::Span;
use crate::syntax::tac::shapes::margin::{Name, Number};
use crate::syntax::tac::statements::meaning::Meaning;
use crate::syntax::tac::tokens::token::Tokens;

/// A statement whose jump targets are still to be looked up.
#[derive(Debug)]
pub struct Entry<'a> {
    pub meaning: Meaning,
    pub heading: Option<Name>,
    pub number: Option<Number>,
    pub label: Option<Name>,
    /// A label that only names its line, as a number would.
    pub line_name: Option<Name>,
    /// The statement without its margin, or else the label that stands alone.
    pub tokens: Tokens<'a>,
    pub span: Span,
}

impl Entry<'_> {
    /// The heading, or else the label.
    pub fn name(&self) -> Option<&Name> {
        self.heading.as_ref().or(self.label.as_ref())
    }
}
