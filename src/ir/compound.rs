//! Statements of structured code that do several things in turn, such as `a[i++] = x`, or do some
//! only at times, such as `p && *p`.
//!
//! Such a statement is one node of the graph, and an analysis goes through its parts in order. It is
//! neither run nor rewritten: those take a form of the code in which it is split up.

use super::{Action, Statement};

/// The parts of one statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compound {
    /// What it does, in order. A value that passes from one part to another is not known there.
    pub parts: Vec<Part>,
    /// The statement as written or, if it is a test, what it tests.
    pub text: Box<str>,
}

/// One thing that a [`Compound`] statement does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The thing. If it is a test, where it jumps to means nothing.
    pub code: Statement,
    /// Whether it is done whenever the statement is.
    pub is_certain: bool,
}

impl<T> Statement<T> {
    /// Its parts, if it has several.
    pub fn compound(&self) -> Option<&Compound> {
        if let Action::Compound(compound) = &self.action { Some(compound) } else { None }
    }

    pub(super) fn inner_parts(&self) -> &[Part] {
        self.compound().map_or(&[], |compound| &compound.parts)
    }
}

impl Statement {
    /// What it does, in order, and whether each is certain. Most statements are their one part.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = (&Self, bool)> {
        let inner = self.inner_parts().iter().map(|part| (&part.code, part.is_certain));
        inner.chain(self.compound().is_none().then_some((self, true)))
    }
}
