//! `x := x // 2`, in which some pseudocode divides and other pseudocode has a comment.

use rustc_hash::FxHashSet;

use super::{Kind, Lexed, Token};
use crate::syntax::{Diagnostic, Mark, Source};

/// An error for each comment that would do as a divisor.
pub fn ambiguous(lexed: &Lexed, source: &Source) -> Vec<Diagnostic> {
    let comment =
        |mark: &Mark| Some((mark.span, source.slice(mark.span).strip_prefix("//")?.trim()));
    let comments = || lexed.set_aside.iter().filter_map(comment);
    let numbers_lines = comments().any(|(_, text)| matches!(text, "0" | "1"));
    let names: FxHashSet<_> =
        lexed.tokens.iter().filter(|token| token.is_word()).map(|token| token.text).collect();
    let is_divisor = |text: &str| {
        let (first, rest) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
        let is_letter = matches!(first.as_bytes(), [b'a'..=b'z']);
        (names.contains(first) || is_letter || first.parse::<u64>().is_ok() && !numbers_lines)
            && rest.trim_start().chars().next().is_none_or(|next| ";)]+*/%".contains(next))
    };
    let is_dividend = |token: &Token| {
        token.kind == Kind::Word && !matches!(token.key, "then" | "do" | "else" | "end" | "begin")
            || matches!(token.key, ")" | "]")
    };
    let divides = comments().filter(|&(span, text)| {
        let earlier = &lexed.tokens[..lexed.tokens.partition_point(|token| token.span < span)];
        is_divisor(text)
            && earlier.last().is_some_and(|last| {
                is_dividend(last)
                    && source.line_of(last.span.start()) == source.line_of(span.start())
            })
    });
    let message =
        "this // could divide or start a comment: write div to divide, or # for a comment";
    divides.map(|(span, _)| Diagnostic::error(span, message)).collect()
}
