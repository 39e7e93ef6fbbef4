//! Code with loops and branches that have bodies: C, Java, pseudocode, WHILE and TIP.
//! `docs/structured.md` lists the forms.
//!
//! The text passes through these stages, each of which imports only from earlier ones:
//!
//! 1. [`tokens`] makes tokens, takes off line numbers, obeys `#` lines and tells the family.
//! 2. [`tree`] is what a program is: typed expressions within statements.
//! 3. [`parser`] builds one. There is one tolerant grammar, and not a parser for each family.
//! 4. [`translate`] makes listings of it, as written or as three-address code.

mod parser;
mod tokens;
mod translate;
mod tree;

pub use translate::{Jumps, Level, Lowering, Rule, Step, Translated};
pub use tree::Unit;

use std::rc::Rc;

use super::{Parsed, Source, Translation};

/// Reads `source`. A text that `is_listing` too is read with the operators of a listing.
pub(super) fn parse(source: &Source, is_listing: bool) -> Parsed {
    let lexed = tokens::read(source, is_listing);
    let (mut unit, diagnostics) = parser::parse(&lexed, source);
    let mut parsed =
        Parsed { marks: lexed.marks(), diagnostics: lexed.diagnostics, ..Parsed::default() };
    parsed.diagnostics.extend(diagnostics);
    if !parsed.has_errors() {
        match unit.translate(
            source,
            Level::AsWritten { separates_tests: false },
            Translation::default(),
        ) {
            Ok(Translated { functions, notes, .. }) => {
                unit.settle_globals(&functions);
                parsed.diagnostics.extend(notes);
                (parsed.functions, parsed.unit) = (functions, Some(Rc::new(unit)));
            }
            Err(limit) => parsed.diagnostics.push(limit.into()),
        }
    }
    parsed
}
