//! Tokens, and questions about runs of them.

use std::borrow::Cow;
use std::cell::Cell;

use super::spelling::fold_name;
use crate::ir::Span;
use crate::syntax::{Role, Source};

/// A run of tokens. The parsers match on these as slices.
pub type Tokens<'a> = &'a [Token<'a>];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    Symbol,
    /// A character with no meaning. It is an error only if it turns out to be in a statement.
    Unknown,
}

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A symbol's usual spelling, a number without its `#`, or else the text as written.
    pub text: &'a str,
    pub span: Span,
    /// Set by whichever parser consumes the token, since only it can tell what a word is.
    pub role: Cell<Role>,
    /// Whether the text is in its plain spelling already, as nearly all are.
    is_ascii: bool,
}

impl<'a> Token<'a> {
    pub fn new(kind: Kind, text: &'a str, span: Span) -> Self {
        let token =
            Self { kind, text, span, role: Cell::new(Role::Plain), is_ascii: text.is_ascii() };
        token.unmark();
        token
    }

    /// Gives the token the role that its kind alone implies.
    pub fn unmark(&self) {
        let is_literal = matches!(self.kind, Kind::Number | Kind::Text);
        self.role.set(if is_literal { Role::Constant } else { Role::Plain });
    }

    #[inline]
    pub fn is(&self, symbol: &str) -> bool {
        self.kind == Kind::Symbol && self.text == symbol
    }

    #[inline]
    pub fn is_any(&self, symbols: &[&str]) -> bool {
        self.kind == Kind::Symbol && symbols.contains(&self.text)
    }

    /// Whether this is one of `words`, in any letter case.
    #[inline]
    pub fn is_word(&self, words: &[&str]) -> bool {
        let is_listed = |name: &str| words.iter().any(|word| word.eq_ignore_ascii_case(name));
        self.kind == Kind::Word
            && if self.is_ascii { is_listed(self.text) } else { is_listed(&self.name()) }
    }

    /// Like [`Self::is_word`], and if so marks the token as a keyword.
    pub fn keyword(&self, words: &[&str]) -> bool {
        let found = self.is_word(words);
        if found {
            self.role.set(Role::Keyword);
        }
        found
    }

    /// The text in its plain spelling.
    pub fn name(&self) -> Cow<'a, str> {
        if self.is_ascii { self.text.into() } else { fold_name(self.text) }
    }

    /// The value of a whole number written in plain digits.
    pub fn whole_number(&self) -> Option<u64> {
        (self.kind == Kind::Number).then(|| self.name().parse().ok())?
    }

    /// Whether `next` follows with no space between.
    pub fn touches(&self, next: &Self) -> bool {
        self.span.end() == next.span.start()
    }

    /// Whether an operand can end with this token.
    pub fn ends_operand(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Number | Kind::Text)
            || self.is_any(&[")", "]", "..."])
    }
}

/// From the first token to the last. There must be one.
pub fn span_of(tokens: Tokens) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}

pub fn mark(tokens: Tokens, role: Role) {
    tokens.iter().for_each(|token| token.role.set(role));
}

/// The tokens as they were written, with one space wherever there was any gap.
pub fn written(tokens: Tokens, source: &Source) -> String {
    join(tokens, |token| source.slice(token.span).into())
}

/// Like [`written`], with every symbol and name in its plain spelling.
pub fn plain(tokens: Tokens) -> String {
    join(tokens, Token::name)
}

fn join<'a>(tokens: Tokens<'a>, spell: impl Fn(&'a Token<'a>) -> Cow<'a, str>) -> String {
    let mut text = String::with_capacity(tokens.iter().map(|token| token.text.len() + 1).sum());
    for (at, token) in tokens.iter().enumerate() {
        if at > 0 && !tokens[at - 1].touches(token) {
            text.push(' ');
        }
        text.push_str(&spell(token));
    }
    text
}

/// The tokens that are outside all brackets, with their positions. Outermost brackets are included.
pub fn outside_brackets<'a>(tokens: Tokens<'a>) -> impl Iterator<Item = (usize, &'a Token<'a>)> {
    let mut depth = 0_usize;
    tokens.iter().enumerate().filter(move |(_, token)| {
        depth = depth.saturating_sub(token.is_any(&[")", "]"]).into());
        let outside = depth == 0;
        depth += usize::from(token.is_any(&["(", "["]));
        outside
    })
}

/// How many tokens the bracket at the start of `tokens` covers, with its partner.
pub fn bracket_length(tokens: Tokens) -> Option<usize> {
    tokens.first().filter(|open| open.is_any(&["(", "["]))?;
    outside_brackets(tokens).nth(1).map(|(close, _)| close + 1)
}

/// What is inside, if one pair of parentheses encloses all of `tokens`.
pub fn parenthesised(tokens: Tokens) -> Option<Tokens> {
    match tokens {
        [open, inside @ .., close] if open.is("(") && close.is(")") => {
            (bracket_length(tokens) == Some(tokens.len())).then_some(inside)
        }
        _ => None,
    }
}

/// Splits at the commas that are outside all brackets. No tokens make no parts.
pub fn split_at_commas(tokens: Tokens) -> Vec<Tokens> {
    if tokens.is_empty() {
        return Vec::new();
    }
    let commas = outside_brackets(tokens).filter(|(_, token)| token.is(",")).map(|(at, _)| at);
    let mut start = 0;
    let part = |end| &tokens[std::mem::replace(&mut start, end + 1)..end];
    commas.chain([tokens.len()]).map(part).collect()
}

/// Whether an operand can start with the first of `tokens`.
pub fn starts_operand(tokens: Tokens) -> bool {
    tokens.first().is_some_and(|token| {
        matches!(token.kind, Kind::Word | Kind::Number | Kind::Text)
            || token.is_any(&["(", "-", "*", "&", "!", "@", "..."])
    })
}
