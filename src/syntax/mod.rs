//! Text becomes [`ir`](crate::ir) here, or is refused with every error at once.
//!
//! No line is dropped unmarked, and where two readings would give different answers there is an
//! error and no guess. Reading takes time linear in the input.

mod bril;
mod diagnostic;
mod labels;
mod language;
mod marks;
mod phis;
#[cfg(feature = "python")]
mod python;
mod scope;
mod source;
mod split;
mod tac;

pub use diagnostic::{Diagnostic, Fix, Severity};
pub use language::Language;
pub use marks::{Mark, Role};
pub use source::{Position, Source};
pub use split::{Way, split_edges};
pub use tac::{fold_name, print};

use std::rc::Rc;

use crate::edition::Edition;
use crate::ir::{Function, Span, Statement};
use crate::limits::{self, Exceeded};

/// Everything that reading a text found out.
#[derive(Debug)]
pub struct Reading {
    /// The text that was read.
    pub source: Source,
    /// The language that it was read as.
    pub language: Language,
    /// Its functions, in source order. Empty if there is an error.
    pub functions: Vec<Rc<Function>>,
    /// Errors and notes, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// What each piece of the text was taken for, in source order and without overlap.
    pub marks: Vec<Mark>,
}

/// What a front end hands back.
#[derive(Debug, Default)]
struct Parsed {
    functions: Vec<Function>,
    diagnostics: Vec<Diagnostic>,
    marks: Vec<Mark>,
}

/// Reads `text` as `language`, or as the language that it appears to be.
pub fn read(text: &str, language: Option<Language>) -> Reading {
    let too_long = text.len() > limits::INPUT_BYTES;
    let source = Source::new(if too_long { "" } else { text });
    let language = language.unwrap_or_else(|| Language::of(&source));
    let parsed = if too_long { Err(Exceeded::Input.into()) } else { parse(&source, language) };
    let Parsed { mut functions, mut diagnostics, mut marks } =
        parsed.unwrap_or_else(|error| Parsed { diagnostics: vec![error], ..Parsed::default() });

    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start());
    marks.sort_by_key(Mark::start);
    if diagnostics.iter().any(Diagnostic::is_error) {
        functions.clear();
    }
    let functions = functions.into_iter().map(Rc::new).collect();
    Reading { source, language, functions, diagnostics, marks }
}

/// Fails where one error says it all; a front end lists any others in its result.
fn parse(source: &Source, language: Language) -> Result<Parsed, Diagnostic> {
    if let Some(at) = source.text().find('\0') {
        let message = "this is not a text file: save the listing as plain text, in UTF-8";
        return Err(Diagnostic::error(Span::new(at, at + 1), message));
    }
    let parsed = match language {
        Language::Tac => tac::parse(source)?,
        Language::Bril if Edition::Full.is_here() => bril::parse(source)?,

        #[cfg(feature = "python")]
        Language::Python => python::parse(source)?,
        _ => {
            return Err(Diagnostic::error(
                Span::default(),
                format!("this build does not read {language:?}"),
            ));
        }
    };

    let statements = parsed.functions.iter().flat_map(|function| &function.statements);
    let weight = |statement: &Statement| 1 + usize::from(statement.label_in_front().is_some());
    if statements.map(weight).sum::<usize>() > limits::STATEMENTS {
        return Err(Exceeded::Statements.into());
    }
    Ok(parsed)
}
