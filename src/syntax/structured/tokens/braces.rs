//! Finds the brace that lacks its partner.

use super::Token;
use crate::syntax::Diagnostic;

/// The error for a `{` or a `}` too many. Of the braces that could be the open one, it is the first
/// whose partner would be indented less than its own line is.
pub fn unmatched(tokens: &[Token]) -> Option<Diagnostic> {
    let (mut open, mut indentation, mut suspect) = (Vec::new(), 0, None);
    for token in tokens {
        if token.starts_line {
            indentation = token.column;
        }
        match token.key {
            "{" => open.push((token.span, indentation)),
            "}" => match open.pop() {
                Some((span, own)) if token.starts_line && token.column < own => {
                    suspect = suspect.or(Some(span))
                }
                Some(_) => {}
                None => return Some(Diagnostic::error(token.span, "this } closes nothing")),
            },
            _ => {}
        }
    }
    open.last()
        .map(|&(last, _)| Diagnostic::error(suspect.unwrap_or(last), "this { is never closed"))
}
