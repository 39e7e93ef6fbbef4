//! Recognising which language a text is in.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Source;
use crate::edition::Edition;

/// A language that tacflow recognises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Language {
    /// Three-address code in any notation, quadruples and ILOC included.
    Tac,
    /// Bril, as text or as JSON.
    Bril,
    /// Python 3.
    Python,
}

impl Language {
    /// The smallest build that reads it.
    pub fn edition(self) -> Edition {
        match self {
            Self::Tac => Edition::Core,
            Self::Python => Edition::Python,
            Self::Bril => Edition::Full,
        }
    }

    /// The language that `source` appears to be in.
    pub fn of(source: &Source) -> Self {
        let mut language = if is_json(source) { Self::Bril } else { Self::Tac };
        for line in code_lines(source) {
            if is_python(line) {
                return Self::Python;
            } else if is_bril(line) {
                language = Self::Bril;
            }
        }
        language
    }
}

/// Whether the text opens a JSON object that has a key.
pub(super) fn is_json(source: &Source) -> bool {
    let text = source.text()[source.line_span(1).start()..].trim_start();
    text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// Each line that is outside `/* */`, trimmed and without a trailing comment.
fn code_lines(source: &Source) -> impl Iterator<Item = &str> {
    let mut in_comment = false;
    source.lines().filter_map(move |span| {
        let line = source.slice(span);
        let starts_in_comment = in_comment;
        if !line.bytes().any(|byte| matches!(byte, b'/' | b'#' | b';')) {
            return (!in_comment).then_some(line.trim());
        }
        in_comment = match (line.rfind("/*"), line.rfind("*/")) {
            (None, None) => in_comment,
            (opening, closing) => opening > closing,
        };
        let code = line.split(['#', ';']).next()?.split("//").next()?;
        (!starts_in_comment).then_some(code.trim())
    })
}

/// A function header, `@main {`, or a typed constant, `x: int = const 1`.
fn is_bril(line: &str) -> bool {
    let is_header = line.starts_with('@') && !line.split('{').take(1).any(|s| s.contains('='));
    let is_constant = line.split_once('=').is_some_and(|(left, right)| {
        left.contains(": ") && right.trim_start().starts_with("const ")
    });
    is_header || is_constant
}

fn is_python(line: &str) -> bool {
    let (keyword, rest) = line.split_at(
        line.find(|c: char| c.is_whitespace() || c == '(' || c == ':').unwrap_or(line.len()),
    );
    let names_something = rest.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '_');
    match keyword {
        "def" | "class" | "import" => names_something,
        "async" => rest.trim_start().starts_with("def "),
        "from" => rest.contains(" import "),
        // `while:` alone is a label.
        "if" | "while" | "for" => {
            rest.ends_with(':') && rest.trim() != ":" && !rest.to_ascii_lowercase().contains("goto")
        }
        "try" => rest.trim() == ":",
        _ => false,
    }
}
