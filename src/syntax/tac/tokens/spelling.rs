//! The many ways in which slides, PDFs and web pages spell the same character.

use std::borrow::Cow;

use crate::limits::Edition;

/// Symbols of more than one character, each before any that it starts with.
const LONG_SYMBOLS: [&str; 24] = [
    "...", ". . .", ":=", ": =", "==", "= =", "!=", "! =", "<>", "<=", "< =", "=<", ">=", "> =",
    "=>", "->", "&&", "||", "<<", ">>", "+=", "-=", "*=", "/=",
];
const SHORT_SYMBOLS: &str = "+-*/%^&|~!<>=()[]{},:;.?@#";

/// A name in its plain spelling: `t₁` is `t1`.
pub fn fold_name(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        return name.into();
    }
    let mut plain = String::new();
    for c in name.chars().filter(|&c| !is_invisible(c)) {
        match c {
            'ﬀ' => plain.push_str("ff"),
            'ﬁ' => plain.push_str("fi"),
            'ﬂ' => plain.push_str("fl"),
            _ => plain.push(fold(c)),
        }
    }
    plain.into()
}

/// The plain character that `c` stands for.
pub fn fold(c: char) -> char {
    let shifted = |first: char, plain: char| {
        char::from_u32(u32::from(c) - u32::from(first) + u32::from(plain)).unwrap_or(c)
    };
    match c {
        '\0'..='~' => c,
        '₀'..='₉' => shifted('₀', '0'),
        '！'..='～' => shifted('！', '!'),
        // Equation editors write letters from thirteen styled alphabets, A to Z then a to z.
        '𝐀'..='𝚣' => {
            let letter = ((u32::from(c) - u32::from('𝐀')) % 52) as u8;
            char::from(if letter < 26 { b'A' + letter } else { b'a' + letter - 26 })
        }
        'ℎ' => 'h',
        '‐'..='—' | '−' => '-',
        '×' | '∗' | '⋆' | '·' | '⋅' => '*',
        '÷' | '∕' => '/',
        '′' | '‘' | '’' => '\'',
        '“' | '”' => '"',
        '↑' | 'ˆ' => '^',
        '¬' => '!',
        '│' => '|',
        '【' => '[',
        '】' => ']',
        _ => c,
    }
}

/// Characters that take no room, which copying from a page can leave anywhere.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

/// The symbol at the start of `text`, in its usual spelling, and its length in bytes.
pub fn symbol(text: &str) -> Option<(&'static str, usize)> {
    let first = text.chars().next()?;
    let single = match fold(first) {
        // The last two are the arrows of the Symbol and Wingdings fonts.
        '←' | '⟵' | '⇐' | '\u{F0AC}' | '\u{F0DF}' => "←",
        '→' | '⟶' => "->",
        '⇒' => "=>",
        '≔' => ":=",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≠' => "!=",
        '∧' => "&&",
        '∨' => "||",
        '…' | '⋯' | '⋮' => "...",
        plain => {
            let at = SHORT_SYMBOLS.bytes().position(|short| char::from(short) == plain)?;
            let short = &SHORT_SYMBOLS[at..=at];
            let mut longer =
                LONG_SYMBOLS.iter().filter(|long| char::from(long.as_bytes()[0]) == plain);
            if let Some((long, length)) = longer.find_map(|&long| Some((long, prefix(text, long)?)))
            {
                return Some((usual(long), length));
            }
            short
        }
    };
    Some((single, first.len_utf8()))
}

/// The length in bytes of `plain` at the start of `text`, however it is spelled there.
fn prefix(text: &str, plain: &str) -> Option<usize> {
    let mut chars = text.chars();
    let matches = plain.chars().all(|wanted| chars.next().map(fold) == Some(wanted));
    matches.then(|| text.len() - chars.as_str().len())
}

fn usual(symbol: &'static str) -> &'static str {
    match symbol {
        ". . ." => "...",
        ": =" => ":=",
        "= =" => "==",
        "! =" | "<>" => "!=",
        "< =" | "=<" => "<=",
        "> =" => ">=",
        _ => symbol,
    }
}

/// Whether a name can start with `c`. The smallest build reads only ASCII, and so needs no tables.
pub fn is_xid_start(c: char) -> bool {
    c.is_ascii_alphabetic() || Edition::Full.is_here() && unicode_ident::is_xid_start(c)
}

/// Whether a name can go on with `c`.
pub fn is_xid_continue(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || c == '_'
        || Edition::Full.is_here() && unicode_ident::is_xid_continue(c)
}
