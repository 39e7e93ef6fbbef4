//! Bril, the teaching IR from Cornell University, in its text and JSON forms.
//!
//! Both forms are read into the same [`Routine`]s, which [`lower`] turns into functions.

mod json;
mod lexer;
mod lower;
mod text;

use super::labels::Labels;
use super::{Diagnostic, Parsed, Source, language};
use crate::ir::{Constant, Span};

/// A variable, a label without its dot, or a function without its `@`.
#[derive(Clone, Debug)]
struct Name {
    text: String,
    span: Span,
}

/// A function, as Bril has it.
#[derive(Debug)]
struct Routine {
    name: Name,
    /// Each with its type.
    parameters: Vec<(Name, String)>,
    items: Vec<Item>,
}

#[derive(Debug)]
enum Item {
    Label(Name),
    Instruction(Box<Instruction>),
}

/// Every instruction has this one shape, whatever its opcode.
#[derive(Debug, Default)]
struct Instruction {
    opcode: String,
    destination: Option<Name>,
    /// The destination's type, such as `ptr<int>`.
    type_name: Option<String>,
    functions: Vec<Name>,
    arguments: Vec<Name>,
    labels: Vec<Name>,
    value: Option<Constant>,
    text: String,
    span: Span,
}

pub(super) fn parse(source: &Source) -> Result<Parsed, Diagnostic> {
    let mut parsed = Parsed::default();
    let is_json = language::is_json(source);
    let routines =
        if is_json { json::read(source, &mut parsed)? } else { text::read(source, &mut parsed) };

    let mut names = Labels::new(source);
    for routine in routines {
        parsed.diagnostics.extend(names.define(&routine.name.text, routine.name.span, ()).err());
        parsed.functions.push(lower::function(routine, source, &mut parsed.diagnostics));
    }
    if is_json {
        // The fixes are written for the text form.
        parsed.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fixes.clear());
    }
    Ok(parsed)
}
