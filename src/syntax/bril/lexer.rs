//! The tokens of Bril's text form.

use crate::ir::Span;
use crate::syntax::{Mark, Role, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A variable, an opcode or a type.
    Word,
    /// `@main`
    Function,
    /// `.loop`
    Label,
    /// A number, a character or a string.
    Literal,
    /// Any other single character.
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    pub line: usize,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }
}

/// The tokens of `source`. Comments go straight to `marks`.
pub fn lex<'a>(source: &'a Source, marks: &mut Vec<Mark>) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    for (line, span) in (1..).zip(source.lines()) {
        let mut rest = source.slice(span).trim_start();
        while !rest.is_empty() {
            let start = span.end() - rest.len();
            if rest.starts_with('#') || rest.starts_with("```") {
                let role = if rest.starts_with('#') { Role::Comment } else { Role::Skipped };
                marks.push(Mark { span: Span::new(start, span.end()), role });
                break;
            }
            let (kind, length) = first_token(rest);
            tokens.push(Token {
                kind,
                text: &rest[..length],
                span: Span::new(start, start + length),
                line,
            });
            rest = rest[length..].trim_start();
        }
    }
    tokens
}

fn first_token(text: &str) -> (Kind, usize) {
    let is_name_part = |c: char| c.is_alphanumeric() || "_%.".contains(c);
    let run = |also: &str| {
        let first = text.ceil_char_boundary(1);
        text[first..]
            .find(|c| !is_name_part(c) && !also.contains(c))
            .map_or(text.len(), |at| first + at)
    };
    let mut chars = text.chars();
    match (chars.next(), chars.next()) {
        (Some('0'..='9'), _)
        | (Some('-' | '+' | '.'), Some('0'..='9'))
        | (Some('-' | '+'), Some('.')) => (Kind::Literal, run("+-")),
        (Some('@'), Some(next)) if is_name_part(next) => (Kind::Function, run("")),
        (Some('.'), Some(next)) if is_name_part(next) => (Kind::Label, run("")),
        (Some(quote @ ('\'' | '"')), Some(first)) => {
            let inside = 1 + first.len_utf8();
            (Kind::Literal, text[inside..].find(quote).map_or(text.len(), |at| inside + at + 1))
        }
        (Some(first), _) if is_name_part(first) && first != '.' => (Kind::Word, run("")),
        _ => (Kind::Symbol, text.ceil_char_boundary(1)),
    }
}
