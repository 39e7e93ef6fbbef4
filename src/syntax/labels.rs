//! Names that may be defined only once, and the errors for one defined twice or not at all.

use rustc_hash::FxHashMap;

use super::{Diagnostic, Source};
use crate::ir::Span;

/// A suggestion compares a name with every label. To keep reading linear, only so many missing
/// names get one, and only names up to this long are compared.
const MOST_SUGGESTIONS: usize = 20;
const LONGEST_COMPARED: usize = 40;

/// Labels, or functions, by name.
#[derive(Debug)]
pub struct Labels<'a, T> {
    source: &'a Source,
    defined: FxHashMap<String, (T, Span)>,
    suggestions_made: usize,
}

impl<'a, T: Copy> Labels<'a, T> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, defined: FxHashMap::default(), suggestions_made: 0 }
    }

    /// Defines `name`, unless it is already defined.
    pub fn define(&mut self, name: &str, span: Span, value: T) -> Result<(), Diagnostic> {
        if let Some((_, first)) = self.defined.get(name) {
            let line = self.source.line_of(first.start());
            return Err(Diagnostic::error(
                span,
                format!("{name} is already defined on line {line}"),
            ));
        }
        self.defined.insert(name.into(), (value, span));
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.defined.get(name).map(|&(value, _)| value)
    }

    /// The error for a jump to `name`. It offers the nearest label, and to define this one by
    /// adding a line at `end`.
    pub fn missing(&mut self, name: &str, span: Span, end: usize) -> Diagnostic {
        let error = match self.nearest(name) {
            Some(near) => {
                let message = format!(
                    "{name} is not defined; did you mean {near}? If it means the end, add {name}: \
                     there"
                );
                Diagnostic::error(span, message).with_fix(&format!("Change to {near}"), span, near)
            }
            None => {
                Diagnostic::error(span, format!("{name} is not defined: no line has that label"))
            }
        };
        error.with_fix(&format!("Add {name}: at the end"), Span::at(end), &format!("\n{name}:"))
    }

    /// The label that `name` is most likely a slip for.
    fn nearest(&mut self, name: &str) -> Option<&str> {
        self.suggestions_made += 1;
        if self.suggestions_made > MOST_SUGGESTIONS || name.len() > LONGEST_COMPARED {
            return None;
        }
        let name = name.to_ascii_lowercase();
        self.defined
            .iter()
            .filter(|(label, _)| label.len() <= LONGEST_COMPARED)
            .map(|(label, &(_, span))| {
                (strsim::osa_distance(&name, &label.to_ascii_lowercase()), span, label)
            })
            .min()
            .filter(|&(edits, ..)| edits <= name.chars().count().div_ceil(3))
            .map(|(.., label)| label.as_str())
    }
}
