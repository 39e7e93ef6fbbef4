//! Literals: numbers, quotations and the words for constants.

use super::token::{Kind, Token};
use crate::ir::{Constant, Form, Term};
use crate::limits::Edition;

/// The constant that `true`, `false` or `null` names.
pub fn named(word: &Token) -> Option<Constant> {
    if word.is_word(&["true", "false"]) {
        Some(Constant::Boolean(word.is_word(&["true"])))
    } else {
        word.is_word(&["null"]).then_some(Constant::Null)
    }
}

/// The constant that a number or a quotation spells.
pub fn spelled(token: &Token) -> Term {
    if token.kind == Kind::Text {
        let mut inside = token.text.chars();
        let _quotes = (inside.next(), inside.next_back());
        let parts = inside.as_str().split("\\\\").map(|part| {
            let escapes = [("\\n", "\n"), ("\\r", "\r"), ("\\t", "\t"), ("\\0", "\0"), ("\\", "")];
            escapes
                .into_iter()
                .fold(part.to_string(), |text, (escape, meant)| text.replace(escape, meant))
        });
        return Term::Constant(Constant::Text(parts.collect::<Vec<_>>().join("\\").into()));
    }
    let text = token.name().to_ascii_lowercase();
    let integer = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).map(u64::cast_signed),
        None => text.parse(),
    };
    // Reading a decimal takes a large table. The smallest build only notes that there is one.
    let float = if Edition::Full.is_here() { text.parse() } else { Ok(0.0) };
    match (integer, float) {
        (Ok(integer), _) => Term::Constant(Constant::Integer(integer)),
        (_, Ok(float)) if text.contains(['.', 'e']) => Term::Constant(Constant::Float(float)),
        // Too large for 64 bits. It reads nothing, like any other literal.
        _ => Term::opaque(Form::Atom, &text, 0),
    }
}
