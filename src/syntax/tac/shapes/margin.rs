//! What can stand in front of a statement: a heading, a line number, a label.
//!
//! Each function returns what it found and how many tokens that took.

use std::borrow::Cow;
use std::collections::HashSet;

use super::opcode;
use crate::ir::{Span, is_block_name};
use crate::syntax::Source;
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, span_of};
use crate::syntax::tac::tokens::words;

/// The most tokens that spell a label, as in `<bb 3>`.
const LONGEST_NAME: usize = 4;

/// A label, a heading, or the target of a jump.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    pub fn of(token: &Token) -> Self {
        Self { text: token.name().into(), span: token.span }
    }
}

/// A printed line number.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub value: u64,
    pub span: Span,
}

/// `(4)`, `[4]`, `4:`, `4.`, `4)` or a bare `4`.
pub fn number(tokens: Tokens) -> Option<(Number, usize)> {
    let (digits, mut length) = match tokens {
        [open, digits, close, ..] if open.is_any(&["(", "["]) && close.is_any(&[")", "]"]) => {
            (digits, 3)
        }
        [digits, ..] => (digits, 1),
        [] => return None,
    };
    let value = digits.whole_number()?;
    length += usize::from(tokens.get(length).is_some_and(|next| next.is_any(&[":", ".", ")"])));
    Some((Number { value, span: span_of(&tokens[..length]) }, length))
}

/// `B2`, alone or before a line number.
pub fn heading(tokens: Tokens) -> Option<(Name, usize)> {
    let (word, rest) = tokens.split_first()?;
    let is_heading = is_block_name(&word.name())
        && (rest.is_empty() || number(rest).is_some_and(|(_, length)| length < rest.len()));
    is_heading.then(|| (Name::of(word), 1))
}

/// `L1:`, `label L1`, `LABEL L1 :` or `<bb 3> :`.
pub fn label(tokens: Tokens) -> Option<(Name, usize)> {
    let has_colon = |at: usize| tokens.get(at).is_some_and(|token| token.is(":"));
    if let [keyword, rest @ ..] = tokens
        && keyword.is_word(&["label"])
        && let Some((name, length)) = label_name(rest)
    {
        return Some((name, 1 + length + usize::from(has_colon(1 + length))));
    }
    // Most lines have no colon, and looking for one is quicker than reading a name.
    (1..=LONGEST_NAME)
        .any(has_colon)
        .then(|| label_name(tokens))?
        .filter(|&(_, length)| tokens[0].kind != Kind::Number && has_colon(length))
        .map(|(name, length)| (name, length + 1))
}

/// A label whose colon is missing, which is known since it is among the `targets` of jumps.
pub fn label_without_colon(tokens: Tokens, targets: &HashSet<Cow<str>>) -> Option<(Name, usize)> {
    let (word, rest) = tokens.split_first()?;
    let stands_apart = rest.first().is_none_or(|next| next.kind == Kind::Word || next.is(";"));
    let is_label = stands_apart
        && word.kind == Kind::Word
        && targets.contains(&word.name())
        && !words::is_keyword(word)
        && !opcode::is_opcode(word);
    is_label.then(|| (Name::of(word), 1))
}

/// A label that fills a table's cell, and so has no colon. Copying a table leaves a `|` or a tab
/// after the cell.
pub fn label_in_cell(tokens: Tokens, source: &Source) -> Option<(Name, usize)> {
    let [word, next, ..] = tokens else { return None };
    let before_tab = || {
        source.text()[word.span.end()..next.span.start()].contains('\t')
            && (next.kind == Kind::Word || next.is("*"))
            && !words::is_keyword(word)
            && !opcode::is_opcode(word)
    };
    let before_bar = next.is("|") && tokens[2..].iter().any(|token| !token.is("|"));
    let before_empty_cell = next.is("|") && tokens.len() > 2 && !words::is_keyword(word);
    (word.kind == Kind::Word && (before_bar || before_empty_cell || before_tab()))
        .then(|| (Name::of(word), 1))
}

/// The label of a numbered step, in whatever letter case it is written.
pub fn step(number: &str) -> String {
    format!("Step {number}")
}

/// `L1`, `7`, `Step 7`, `<D.12>` or `<bb 3>`.
pub fn label_name(tokens: Tokens) -> Option<(Name, usize)> {
    let is_part = |token: &Token| matches!(token.kind, Kind::Word | Kind::Number);
    let length = match tokens {
        [open, word, close, ..] if open.is("<") && is_part(word) && close.is(">") => 3,
        [open, word, digits, close, ..]
            if open.is("<") && is_part(word) && is_part(digits) && close.is(">") =>
        {
            LONGEST_NAME
        }
        [word, digits, ..] if word.is_word(&["step"]) && digits.whole_number().is_some() => {
            return Some((Name { text: step(&digits.name()), span: word.span.to(digits.span) }, 2));
        }
        [word, ..] if is_part(word) => return Some((Name::of(word), 1)),
        _ => return None,
    };
    let inside: Vec<_> = tokens[1..length - 1].iter().map(Token::name).collect();
    Some((
        Name { text: format!("<{}>", inside.join(" ")), span: span_of(&tokens[..length]) },
        length,
    ))
}

/// How many tokens spell the name that `tokens` start with, which may be `Box.size`.
pub fn name_length(tokens: Tokens) -> usize {
    let is_part = |pair: &&[Token]| pair[0].is(".") && pair[1].kind == Kind::Word;
    1 + 2 * tokens[1..].chunks_exact(2).take_while(is_part).count()
}
