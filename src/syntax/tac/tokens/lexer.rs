//! Splits the text into lines of tokens, and sets comments, rulers and code fences aside.
//!
//! What `#` and `%` mean depends on whether an operand is due, so the lexer keeps track of that.

use std::ops::Range;

use super::spelling::{fold, is_invisible, is_xid_continue, is_xid_start, symbol};
use super::token::{Kind, Token};
use super::{operators, words};
use crate::ir::Span;
use crate::syntax::{Diagnostic, Mark, Role, Source};

/// What `;` means in one listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Semicolon {
    EndsStatement,
    StartsComment,
}

#[derive(Debug, Default)]
pub struct Lexed<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The tokens of each line that has any.
    pub lines: Vec<Range<usize>>,
    /// Comments, rulers and fences.
    pub set_aside: Vec<Mark>,
    pub errors: Vec<Diagnostic>,
    /// The parts of a table that hold no code.
    pub other_columns: Vec<Span>,
}

pub fn lex(source: &Source, semicolon: Semicolon) -> Lexed<'_> {
    let mut lexer = Lexer { source, semicolon, open_comment: None, lexed: Lexed::default() };
    source.lines().for_each(|line| lexer.line(line));
    if let Some(opening) = lexer.open_comment {
        lexer.lexed.errors.push(Diagnostic::error(opening, "this comment is never closed with */"));
    }
    lexer.lexed
}

/// Where in a statement the lexer is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    /// Only line numbers and labels have been seen.
    Statement,
    Operand,
    Operator,
}

impl Due {
    fn after(self, token: &Token) -> Self {
        const OPERATORS: words::Words = &["mod", "div", "and", "or", "xor", "x", "then", "else"];
        match (self, token.kind) {
            (_, Kind::Symbol) if token.is_any(&[":", ";", "|", "{", "}"]) => Self::Statement,
            // The first word may be a keyword. If it is a variable, a sign comes next anyway.
            (Self::Statement, Kind::Word) => Self::Operand,
            (Self::Statement, Kind::Number) => self,
            (Self::Statement, Kind::Symbol) if token.is_any(&["(", ")", "."]) => self,
            (Self::Operator, _) if token.is_word(OPERATORS) || token.is_word(words::GOTO) => {
                Self::Operand
            }
            (Self::Operand, _) if token.is_word(&["not", "false", "minus", "uminus"]) => self,
            _ if token.ends_operand() => Self::Operator,
            _ => Self::Operand,
        }
    }
}

struct Lexer<'a> {
    source: &'a Source,
    semicolon: Semicolon,
    /// The `/*` of a comment that goes on past the end of its line.
    open_comment: Option<Span>,
    lexed: Lexed<'a>,
}

impl<'a> Lexer<'a> {
    fn line(&mut self, line: Span) {
        if self.open_comment.is_none() && is_decoration(self.source.slice(line).trim()) {
            self.lexed.set_aside.push(Mark { span: line, role: Role::Skipped });
            return;
        }
        let first = self.lexed.tokens.len();
        let mut due = Due::Statement;
        let mut rest = self.source.slice(line);
        // In a Markdown table, code stands between backticks.
        let is_row = rest.trim_start().starts_with('|');
        let is_blank = |c: char| c.is_whitespace() || is_invisible(c) || is_row && c == '`';
        loop {
            rest = rest.trim_start_matches(is_blank);
            if rest.is_empty() {
                break;
            }
            let start = line.end() - rest.len();
            let span = if let Some(length) = self.comment(rest, start, due, first) {
                let span = Span::new(start, start + length);
                self.lexed.set_aside.push(Mark { span, role: Role::Comment });
                span
            } else {
                let token = self.token(rest, start, due);
                due = due.after(&token);
                self.lexed.tokens.push_mut(token).span
            };
            rest = &rest[span.range().len()..];
        }
        if first < self.lexed.tokens.len() {
            self.lexed.lines.push(first..self.lexed.tokens.len());
        }
    }

    /// The length of the comment at the start of `rest`, if there is one.
    fn comment(&mut self, rest: &str, start: usize, due: Due, first: usize) -> Option<usize> {
        if self.open_comment.is_some() || rest.starts_with("/*") {
            let skip = if self.open_comment.is_some() { 0 } else { 2 };
            let length = rest[skip..].find("*/").map(|at| skip + at + 2);
            let opening = self.open_comment.unwrap_or(Span::new(start, start + 2));
            self.open_comment = length.is_none().then_some(opening);
            return length.or(Some(rest.len()));
        }
        let on_line = &self.lexed.tokens[first..];
        let to_end_of_line = match rest.chars().next().map(fold)? {
            '/' => rest.starts_with("//"),
            '#' => due != Due::Operand || immediate(rest).is_none(),
            ';' => on_line.is_empty() || self.semicolon == Semicolon::StartsComment,
            '[' => return gcc_annotation(rest, on_line.last()?),
            _ => false,
        };
        if to_end_of_line && on_line.is_empty() && rest.contains("= PHI <") && rest.starts_with('#')
        {
            let message = "GCC prints phi nodes as comments, and the sets would be wrong without \
                           them: dump the function before SSA, with -fdump-tree-cfg";
            self.lexed
                .errors
                .push(Diagnostic::error(Span::new(start, start + rest.len()), message));
        }
        to_end_of_line.then_some(rest.len())
    }

    /// Whether the last token can end something that is assigned to.
    fn follows_place(&self) -> bool {
        self.lexed.tokens.last().is_some_and(|last| {
            last.ends_operand()
                && !words::is_keyword(last)
                && operators::infix(last).is_none_or(|_| last.is_word(&["x"]))
        })
    }

    fn token(&self, rest: &'a str, start: usize, due: Due) -> Token<'a> {
        let token = |kind, text, length| Token::new(kind, text, Span::new(start, start + length));
        let touches_previous =
            self.lexed.tokens.last().is_some_and(|last| last.span.end() == start);
        if rest.starts_with('¬') && due != Due::Statement && self.follows_place() {
            // This is what the Symbol font's arrow turns into when it is copied.
            token(Kind::Symbol, "←", '¬'.len_utf8())
        } else if due != Due::Statement
            && rest.strip_prefix("0B").is_some_and(|after| !after.starts_with(is_xid_continue))
        {
            token(Kind::Number, "0", 2) // GCC's null pointer.
        } else if let Some(length) = gcc_clobber(rest) {
            token(Kind::Symbol, "...", length)
        } else if let Some(length) = word(rest, due, touches_previous) {
            token(Kind::Word, &rest[..length], length)
        } else if let Some(length) = number(rest) {
            token(Kind::Number, &rest[..length], length)
        } else if let Some(length) = immediate(rest) {
            token(Kind::Number, &rest[1..length], length)
        } else if let Some(length) = quoted(rest) {
            token(Kind::Text, &rest[..length], length)
        } else if let Some((symbol, length)) = symbol(rest) {
            let dots =
                if symbol == "..." { run(&rest[length..], |c| c == '.' || c == '…') } else { 0 };
            token(Kind::Symbol, symbol, length + dots)
        } else {
            // An unclosed quotation takes the rest of its line, so that it is scanned only once.
            let length =
                if rest.starts_with(is_quote) { rest.len() } else { rest.ceil_char_boundary(1) };
            token(Kind::Unknown, &rest[..length], length)
        }
    }
}

/// A code fence, or a ruler such as `-----` or `|---|---|`.
fn is_decoration(line: &str) -> bool {
    let is_stroke = |c| matches!(fold(c), '-' | '=' | '_' | '*' | '~' | '─' | '━' | '═');
    let is_ruler = line.chars().all(|c| is_stroke(c) || matches!(c, '+' | '|' | ':' | ' '))
        && line.chars().filter(|&c| is_stroke(c)).count() >= 3;
    let is_fence =
        line.strip_prefix("```").is_some_and(|language| !language.trim().contains([' ', '=']));
    is_ruler || is_fence
}

/// GCC's `[INV]`, `[50.00%]` or `[local count: 7]`. In `a[INV]` the word is an index.
fn gcc_annotation(rest: &str, previous: &Token) -> Option<usize> {
    let inside = rest.strip_prefix('[')?;
    let length = run(inside, |c| c.is_ascii_alphanumeric() || " .:%".contains(c));
    let note = inside[length..].starts_with(']').then_some(&inside[..length])?;
    let is_note = note.ends_with('%')
        || note.contains("count:")
        || note == "INV" && !previous.is("]") && previous.kind != Kind::Word && !previous.is(")");
    is_note.then_some(length + 2)
}

/// GCC's `{CLOBBER}` or `{CLOBBER(eol)}`, the value of a variable that has gone out of scope.
fn gcc_clobber(text: &str) -> Option<usize> {
    let detail = text.strip_prefix("{CLOBBER")?;
    let rest = &detail[run(detail, |c| c.is_ascii_lowercase() || c == '(' || c == ')')..];
    Some(text.len() - rest.strip_prefix('}')?.len())
}

/// The length of the run of characters that, in their plain spelling, satisfy `test`.
fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(fold(c))).unwrap_or(text.len())
}

/// `t1`, `_t0`, `$t0`, `%t0`, `.L2`, `x'`, `D.1950`, `t₁`, and GCC's `n_4(D)`.
fn word(text: &str, due: Due, touches_previous: bool) -> Option<usize> {
    let continues = |c| is_xid_continue(c) || c == '$' || is_invisible(c);
    let mut chars = text.chars().map(fold);
    let is_word = match chars.next()? {
        '%' => due != Due::Operator && chars.next().is_some_and(continues),
        '.' => due != Due::Operator && !touches_previous && chars.next().is_some_and(is_xid_start),
        first => is_xid_start(first) || first == '_' || first == '$',
    };
    if !is_word {
        return None;
    }
    let mut length = text.ceil_char_boundary(1);
    loop {
        length += run(&text[length..], |c| continues(c) || c == '\'');
        match text.as_bytes()[length..] {
            [b'.', b'0'..=b'9', ..] => length += 1,
            [b'(', b'D', b')', ..] if is_gcc_version(&text[..length]) => return Some(length + 3),
            _ => return Some(length),
        }
    }
}

fn is_gcc_version(name: &str) -> bool {
    name.rsplit_once('_').is_some_and(|(_, version)| version.parse::<u32>().is_ok())
}

/// `12`, `0x1F`, `2.5`, `1.0e+3`. The dot of a line number, `4.`, is not part of it.
fn number(text: &str) -> Option<usize> {
    let digits = |from: usize| from + run(&text[from..], |c| c.is_ascii_digit());
    let mut length = Some(digits(0)).filter(|&length| length > 0)?;
    if let [b'0', b'x' | b'X', digit, ..] = text.as_bytes()
        && digit.is_ascii_hexdigit()
    {
        return Some(2 + run(&text[2..], |c| c.is_ascii_hexdigit()));
    }
    if let [b'.', b'0'..=b'9', ..] = text.as_bytes()[length..] {
        length = digits(length + 1);
    }
    Some(match text.as_bytes()[length..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits(length + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(length + 2),
        _ => length,
    })
}

/// `#7` or `#-7`.
fn immediate(text: &str) -> Option<usize> {
    let signed = text.strip_prefix('#')?;
    let digits = signed.strip_prefix(|c| fold(c) == '-').unwrap_or(signed);
    Some(text.len() - digits.len() + number(digits)?)
}

/// A string or a character, with its quotation marks.
fn quoted(text: &str) -> Option<usize> {
    let mut chars = text.chars();
    let quote = chars.next().filter(|&c| is_quote(c)).map(fold)?;
    while let Some(c) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if fold(c) == quote {
            return Some(text.len() - chars.as_str().len());
        }
    }
    None
}

fn is_quote(c: char) -> bool {
    matches!(fold(c), '"' | '\'')
}
