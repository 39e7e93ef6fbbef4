//! Text becomes [`ir`](crate::ir) here, or is refused with every error at once.
//!
//! No line is dropped unmarked, and where two readings would give different answers there is an
//! error and no guess. Reading takes time linear in the input.

mod bril;
mod conflicts;
mod diagnostic;
mod globals;
mod labels;
mod language;
mod marks;
mod members;
mod phis;
#[cfg(feature = "full")]
mod python;
mod readers;
mod scope;
mod source;
mod structured;
mod tac;
mod translation;

pub use diagnostic::{Diagnostic, Fix, Severity};
pub use language::{Language, Manner};
pub use marks::{Mark, code_in};
pub use members::members;
pub use source::{Position, Source};
pub use structured::{Jumps, Level, Lowering, Rule, Step, Translated, Unit};
pub use tac::{Labelling, fold_name, write};
pub use translation::{Addressing, Branches, Conditions, LoopTest, Results, Targets, Translation};

use std::rc::Rc;

use self::readers::Reader;
use crate::ir::print::Role;
use crate::ir::{Constant, Listed, Listing, Span, Term};
use crate::limits::{self, Edition, Exceeded};

/// Everything that reading a text found out.
#[derive(Debug)]
pub struct Reading {
    /// The text that was read.
    pub source: Source,
    /// The language that it was read as.
    pub language: Language,
    /// A build that can read it. If that is larger than this one, the rest is not to be shown.
    pub edition: Edition,
    /// Its functions, in source order. Empty if there is an error.
    pub functions: Vec<Rc<Listing>>,
    /// If it is structured code, what can be translated further.
    pub unit: Option<Rc<Unit>>,
    /// Errors and notes, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// What each piece of the text was taken for, in source order and without overlap.
    pub marks: Vec<Mark>,
}

/// What a front end hands back.
#[derive(Debug, Default)]
struct Parsed {
    functions: Vec<Listing>,
    unit: Option<Rc<Unit>>,
    diagnostics: Vec<Diagnostic>,
    marks: Vec<Mark>,
    /// Whether lines were skipped as titles, which another reader might know as code.
    has_titles: bool,
}

impl Parsed {
    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn has_decimals(&self) -> bool {
        let statements = self.functions.iter().flat_map(|function| &function.statements);
        let mut terms = statements.flat_map(|each| each.code.terms());
        terms.any(|term| matches!(term, Term::Constant(Constant::Float(_))))
    }

    fn is_too_long(&self) -> bool {
        let statements = self.functions.iter().flat_map(|function| &function.statements);
        let weight = |statement: &Listed| 1 + usize::from(statement.label_in_front().is_some());
        statements.map(weight).sum::<usize>() > limits::STATEMENTS
    }
}

impl From<Diagnostic> for Parsed {
    fn from(refusal: Diagnostic) -> Self {
        Self { diagnostics: vec![refusal], ..Self::default() }
    }
}

/// What reading an empty text finds.
impl Default for Reading {
    fn default() -> Self {
        read("", None)
    }
}

/// Reads `text` as `language`, or as the language whose reader accepts it.
pub fn read(text: &str, language: Option<Language>) -> Reading {
    let too_long = text.len() > limits::INPUT_BYTES;
    let source = Source::new(if too_long { "" } else { text });
    let (reader, mut parsed) = if too_long {
        (Reader::Listing, Diagnostic::from(Exceeded::Input).into())
    } else if let Some(at) = text.find('\0') {
        let message = "this is not a text file: save the listing as plain text, in UTF-8";
        (Reader::Listing, Diagnostic::error(Span::new(at, at + 1), message).into())
    } else {
        readers::choose(&source, language)
    };
    if parsed.is_too_long() {
        parsed = Diagnostic::from(Exceeded::Statements).into();
    }
    if parsed.has_errors() {
        parsed.functions.clear();
    }
    let is_beyond_core = !Edition::Full.is_here() && (parsed.has_decimals() || !text.is_ascii());
    let edition = reader.edition().max(if is_beyond_core { Edition::Full } else { Edition::Core });
    let Parsed { functions, unit, mut diagnostics, mut marks, .. } = parsed;
    diagnostics.sort_by_cached_key(|diagnostic| diagnostic.span.start());
    marks.sort_by_key(Mark::start);
    let functions = functions.into_iter().map(Rc::new).collect();
    let language = language.unwrap_or(reader.language());
    Reading { source, language, edition, functions, unit, diagnostics, marks }
}

impl Reading {
    /// It as structured code. A listing is that too if it reads the same so, as `x = a + b * c` does.
    pub fn as_structured(&self) -> Option<Rc<Unit>> {
        let touched = |listing: &Listing| {
            let mut names: Vec<_> = listing
                .variables
                .names
                .iter_enumerated()
                .map(|(var, name)| (Rc::clone(name), listing.variables.is_in_memory(var)))
                .collect();
            names.sort_unstable();
            (listing.name.clone(), names)
        };
        self.unit.clone().or_else(|| {
            let parsed = (self.language == Language::Tac && Edition::Full.is_here())
                .then(|| structured::parse(&self.source, true))?;
            let is_same = parsed
                .functions
                .iter()
                .map(touched)
                .eq(self.functions.iter().map(|listing| touched(listing)));
            parsed.unit.filter(|_| is_same)
        })
    }
}
