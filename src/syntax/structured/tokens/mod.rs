//! From text to the tokens that the parser sees.

mod braces;
mod lexer;
mod margin;
mod preprocessor;
mod respelling;
mod slashes;
mod style;

pub use lexer::superscript;
pub use preprocessor::header_constant;
pub use style::{Style, follows_variable};

use std::borrow::Cow;
use std::cell::Cell;

use crate::ir::print::Role;
use crate::ir::{BinaryOp, Span};
use crate::syntax::tac::tokens::operators;
pub use crate::syntax::tac::tokens::token::Kind;
use crate::syntax::{Diagnostic, Mark, Source, fold_name};

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// The text as written.
    pub text: &'a str,
    /// What the parser matches on: a symbol's usual spelling, or a keyword in lower case.
    pub key: &'a str,
    /// Where it is or, if it comes from a macro, where that is used.
    pub span: Span,
    /// How far from the left it is, past any line number.
    pub column: u32,
    pub starts_line: bool,
    /// The number that is printed beside its line.
    pub number: Option<u32>,
    /// Set by whichever parser consumes the token, since only it can tell what a word is.
    pub role: Cell<Role>,
}

impl<'a> Token<'a> {
    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    /// Whether it stands for the end of the text.
    pub fn is_end(&self) -> bool {
        self.key.is_empty()
    }

    /// The text in its plain spelling.
    pub fn name(&self) -> Cow<'a, str> {
        fold_name(self.text)
    }

    /// Whether `next` follows with no space between.
    pub fn touches(&self, next: &Self) -> bool {
        self.span.end() == next.span.start()
    }

    /// The operator that it is between two operands, and how tightly that binds.
    pub fn infix(&self, is_c: bool) -> Option<(BinaryOp, u8)> {
        use BinaryOp::*;
        let op = match self.key {
            "^" if is_c => BitXor,
            "=" if is_c => return None,
            "**" => Power,
            "and" | "or" | "xor" | "div" | "mod" | "rem" | "shl" | "shr" => {
                operators::binary_word(self.key)?
            }
            symbol => operators::binary_symbol(symbol)?,
        };
        let tightness = match (op, is_c) {
            (Or, _) => 1,
            (And, _) => 2,
            (BitOr, true) => 3,
            (BitXor, true) => 4,
            (BitAnd, true) => 5,
            (Equal | NotEqual, true) => 6,
            (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, _) => 7,
            (BitOr | BitXor, false) => 8,
            (BitAnd, false) => 9,
            (ShiftLeft | ShiftRight, _) => 10,
            (Add | Subtract, _) => 11,
            (Multiply | Divide | Remainder, _) => 12,
            (Power, _) => 13,
        };
        Some((op, tightness))
    }
}

/// A whole text as tokens.
#[derive(Debug, Default)]
pub struct Lexed<'a> {
    /// The last stands for the end of the text.
    pub tokens: Vec<Token<'a>>,
    pub style: Style,
    /// Comments, line numbers, `#` lines and what they leave out.
    pub set_aside: Vec<Mark>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn read(source: &Source, is_listing: bool) -> Lexed<'_> {
    let lex = |style: &Style| {
        let mut lexed = lexer::lex(source, style);
        margin::take_numbers(&mut lexed);
        lexed
    };
    // What is a comment depends on the family, which the tokens show.
    let mut lexed = lex(&Style { is_c: true, ..Style::default() });
    let mut style = Style::of(&lexed.tokens);
    style.is_c &= !is_listing;
    if !style.is_c {
        lexed = lex(&style);
        respelling::pseudocode(&mut lexed.tokens);
        style = Style { is_c: false, ..Style::of(&lexed.tokens) };
        lexed.diagnostics.extend(slashes::ambiguous(&lexed, source));
    } else {
        respelling::c(&mut lexed.tokens);
    }
    lexed.style = style;
    preprocessor::obey(&mut lexed);
    lexed.set_aside.sort_by_key(Mark::start);
    lexed.diagnostics.extend(braces::unmatched(&lexed.tokens));
    let end = Span::at(lexed.tokens.last().map_or(0, |last| last.span.end()));
    lexed.tokens.push(Token {
        kind: Kind::Symbol,
        text: "",
        key: "",
        span: end,
        column: 0,
        starts_line: true,
        number: None,
        role: Role::Plain.into(),
    });
    lexed
}

impl Lexed<'_> {
    /// What each piece of the text was taken for. A macro is one piece.
    pub fn marks(&self) -> Vec<Mark> {
        let pieces = self.tokens[..self.tokens.len() - 1].chunk_by(|a, b| a.span == b.span);
        let mark = |piece: &[Token]| Mark {
            span: piece[0].span,
            role: if piece.len() > 1 { Role::Constant } else { piece[0].role.get() },
        };
        pieces.map(mark).chain(self.set_aside.iter().copied()).collect()
    }
}
