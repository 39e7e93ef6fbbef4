//! Splits the text into tokens, and sets comments aside.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::{Kind, Lexed, Style, Token};
use crate::ir::Span;
use crate::ir::print::Role;
use crate::syntax::tac::tokens::spelling::{fold, is_invisible, symbol};
use crate::syntax::{Diagnostic, Mark, Source};

/// The symbols that a listing does not have, each before any that it starts with.
const SYMBOLS: [&str; 18] = [
    ">>>=", ">>>", "<<=", ">>=", "++", "--", "%=", "&=", "|=", "^=", "::", "...", "..", "⌊", "⌋",
    "⌈", "⌉", "∞",
];
const TAB: u32 = 4;

pub fn lex<'a>(source: &'a Source, style: &Style) -> Lexed<'a> {
    let (text, mut lexed) = (source.text(), Lexed::default());
    let (mut at, mut column, mut starts_line) = (0, 0, true);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = if let Some(length) = joint(rest) {
            length
        } else if first == '\n' || first == '\r' {
            (at, column, starts_line) = (at + 1, 0, true);
            continue;
        } else if first.is_whitespace() || is_invisible(first) {
            column +=
                if first == '\t' { TAB - column % TAB } else { u32::from(!is_invisible(first)) };
            at += first.len_utf8();
            continue;
        } else if let Some((length, role)) = aside(
            rest,
            style,
            starts_line,
            lexed.tokens.last().filter(|last| last.span.end() == at),
        ) {
            let length = length.unwrap_or_else(|| {
                lexed
                    .diagnostics
                    .push(Diagnostic::error(Span::new(at, at + 1), "this comment is never closed"));
                rest.len()
            });
            lexed.set_aside.push(Mark { span: Span::new(at, at + length), role });
            length
        } else {
            let (kind, key, length) = token(rest, first, style);
            let role = if matches!(kind, Kind::Number | Kind::Text) {
                Role::Constant
            } else {
                Role::Plain
            };
            let span = Span::new(at, at + length);
            lexed.tokens.push(Token {
                kind,
                text: &rest[..length],
                key,
                span,
                column,
                starts_line,
                number: None,
                role: role.into(),
            });
            starts_line = false;
            length
        };
        column += rest[..length].chars().count() as u32;
        at += length;
    }
    lexed
}

/// A backslash that joins two lines.
fn joint(rest: &str) -> Option<usize> {
    rest.strip_prefix('\\')?;
    ["\\\r\n", "\\\n", "\\\r"].into_iter().find(|joint| rest.starts_with(joint)).map(str::len)
}

/// The length of the first line, with those that backslashes join to it.
fn joined_line(text: &str) -> usize {
    let mut at = 0;
    while let Some(found) = text[at..].find(['\\', '\n', '\r']) {
        at += found;
        if !text[at..].starts_with('\\') {
            return at;
        }
        at += joint(&text[at..]).unwrap_or(1);
    }
    text.len()
}

/// The comment or code fence at the start of `rest`, with its length if it is closed.
fn aside(
    rest: &str,
    style: &Style,
    starts_line: bool,
    touching: Option<&Token>,
) -> Option<(Option<usize>, Role)> {
    let line = || Some(rest.find(['\n', '\r']).unwrap_or(rest.len()));
    let up_to =
        |skip: usize, closer: &str| rest[skip..].find(closer).map(|at| skip + at + closer.len());
    let length = match rest.as_bytes() {
        [b'/', b'/', ..] if style.is_c => Some(joined_line(rest)),
        [b'/', b'/', ..] => line(),
        [b'/', b'*', ..] => up_to(2, "*/"),
        [b'`', b'`', b'`', ..] if starts_line => return Some((line(), Role::Skipped)),
        [b'#', ..] if !(starts_line && super::preprocessor::is_directive(&rest[1..])) => line(),
        _ if style.is_c => return None,
        [b'-', b'-', b' ' | b'-', ..] if touching.is_none() => line(),
        [b'(', b'*', after @ ..] if style.has_begin && after.first() != Some(&b')') => {
            up_to(2, "*)")
        }
        [b'{', ..]
            if style.has_begin
                && !style.has_braced_bodies
                && touching.is_none_or(|last| last.key != "^") =>
        {
            up_to(1, "}")
        }
        _ if rest.starts_with(['▷', '▹', '⊳', '►']) => line(),
        _ => return None,
    };
    Some((length, Role::Comment))
}

/// The kind, the key and the length of the token at the start of `rest`.
fn token<'a>(rest: &'a str, first: char, style: &Style) -> (Kind, &'a str, usize) {
    let run = |test: &dyn Fn(char) -> bool| rest.find(|c| !test(c)).unwrap_or(rest.len());
    let whole = |kind, length| (kind, &rest[..length], length);
    let plain = fold(first);
    if is_xid_start(plain) || plain == '_' || plain == '$' {
        let continues =
            |c| is_xid_continue(c) || c == '$' || is_invisible(c) || c == '\'' && !style.is_c;
        whole(Kind::Word, run(&|c| continues(fold(c))))
    } else if let Some(length) = number(rest) {
        whole(Kind::Number, length)
    } else if superscript(first).is_some() {
        whole(Kind::Number, run(&|c| superscript(c).is_some()))
    } else if plain == '"' || plain == '\'' {
        // An unclosed quotation takes the rest of its line, so that it is scanned only once.
        quoted(rest).map_or_else(
            || whole(Kind::Unknown, run(&|c| c != '\n' && c != '\r')),
            |length| whole(Kind::Text, length),
        )
    } else if let Some(&own) =
        SYMBOLS.iter().find(|own| own.starts_with(first) && rest.starts_with(**own))
    {
        whole(Kind::Symbol, own.len())
    } else if rest.starts_with("**") && !style.is_c {
        whole(Kind::Symbol, 2)
    } else if let Some((key, length)) = symbol(rest) {
        (Kind::Symbol, key, length)
    } else {
        whole(Kind::Unknown, first.len_utf8())
    }
}

/// The digit that a superscript stands for.
pub fn superscript(c: char) -> Option<usize> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| digit == c)
}

/// A number with its suffix, such as `10UL` or `1.5e-3f`. Two dots end it, as in `1..n`.
fn number(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    if !matches!(bytes, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
        return None;
    }
    let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let ends = |&at: &usize| match bytes[at] {
        b'.' => bytes.get(at + 1) == Some(&b'.') || bytes[..at].contains(&b'.'),
        b'+' | b'-' => is_hexadecimal || !matches!(bytes[at - 1], b'e' | b'E'),
        other => !other.is_ascii_alphanumeric() && other != b'_',
    };
    Some((1..bytes.len()).find(ends).unwrap_or(bytes.len()))
}

/// A string or a character on one line, with its quotation marks.
fn quoted(text: &str) -> Option<usize> {
    let mut chars = text.chars();
    let quote = chars.next().map(fold)?;
    while let Some(c) = chars.next().filter(|&c| c != '\n' && c != '\r') {
        if c == '\\' {
            chars.next();
        } else if c == quote || fold(c) == quote && !text.starts_with(quote) {
            return Some(text.len() - chars.as_str().len());
        }
    }
    None
}
