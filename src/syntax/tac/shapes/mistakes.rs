//! Works out, from where a parser got stuck, what the student most likely did.

use super::{margin, sign};
use crate::ir::{Span, is_block_name};
use crate::syntax::Diagnostic;
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, plain, span_of, split_at_commas};
use crate::syntax::tac::tokens::{operators, words};

/// `tokens[..at]` made sense, and there is more.
pub fn leftover(tokens: Tokens, at: usize) -> Diagnostic {
    let (previous, rest) = (&tokens[at - 1], &tokens[at..]);
    let next = &rest[0];
    if starts_statement(rest) {
        let gap = Span::new(previous.span.end(), next.span.start());
        return Diagnostic::error(span_of(rest), "two statements seem to share this line")
            .with_fix("Split the line", gap, "\n");
    }
    let message = match (next.kind, next.text) {
        (Kind::Unknown, _) => return unknown_character(next),
        (Kind::Symbol, "=") => {
            let message = "this second = could assign or compare: write one assignment to a line, \
                           or == to compare";
            return Diagnostic::error(next.span, message);
        }
        (Kind::Symbol, "←") => "this ← could assign or start a note: write one assignment to a \
                                line, or start the note with //"
            .into(),
        (Kind::Symbol, ")" | "]") => format!("this {} closes nothing", next.text),
        (Kind::Symbol, "?") => "?: is not three-address code: write it with if and goto".into(),
        (Kind::Symbol, symbol) => format!("{symbol} does not belong after {}", previous.text),
        _ if previous.ends_operand() => {
            format!("an operator is missing between {} and {}", previous.text, next.text)
        }
        _ => format!("{} does not belong after {}", next.text, previous.text),
    };
    Diagnostic::error(next.span, message)
}

/// `tokens[..at]` is a whole statement that takes nothing more.
pub fn nothing_may_follow(tokens: Tokens, at: usize) -> Diagnostic {
    let rest = &tokens[at..];
    if starts_statement(rest) || rest[0].kind == Kind::Unknown {
        return leftover(tokens, at);
    }
    let message = format!("{} does not belong after {}", rest[0].text, tokens[at - 1].text);
    Diagnostic::error(span_of(rest), message).with_fix(
        "Make it a comment",
        Span::at(rest[0].span.start()),
        "// ",
    )
}

/// An operand was due at `tokens[at]`, which may be past the end.
pub fn missing_operand(tokens: Tokens, at: usize) -> Diagnostic {
    let previous = at.checked_sub(1).map(|at| &tokens[at]);
    match (previous, tokens.get(at)) {
        (_, Some(next)) if next.kind == Kind::Unknown => unknown_character(next),
        (Some(operator), _)
            if operators::infix(operator).is_some() || operator.is_any(&["!", "~"]) =>
        {
            Diagnostic::error(operator.span, format!("{} has no right operand", operator.text))
        }
        (_, Some(operator)) if operators::infix(operator).is_some() => {
            Diagnostic::error(operator.span, format!("{} has no left operand", operator.text))
        }
        (Some(previous), _) => Diagnostic::error(
            previous.span,
            format!("an operand is missing after {}", previous.text),
        ),
        (None, _) => Diagnostic::error(
            tokens[0].span,
            format!("an operand is missing before {}", tokens[0].text),
        ),
    }
}

/// The expression `tokens` ends before the partner of `open`.
pub fn unclosed(open: &Token, closing: &str, tokens: Tokens) -> Diagnostic {
    Diagnostic::error(open.span, format!("this {} is never closed", open.text)).with_fix(
        &format!("Add {closing}"),
        Span::at(span_of(tokens).end()),
        closing,
    )
}

/// `body` is in a language with loops and branches that have bodies.
pub fn structured(body: Tokens) -> Diagnostic {
    let message = "this is structured code, not three-address code: read it as that, or write it \
                   with labels and goto";
    Diagnostic::error(span_of(body), message)
}

/// `body` starts like no statement at all.
pub fn not_a_statement(body: Tokens) -> Diagnostic {
    if let Some(unknown) = body.iter().find(|token| token.kind == Kind::Unknown) {
        return unknown_character(unknown);
    }
    let error = |message: String| Diagnostic::error(span_of(body), message);
    let open = body.iter().find(|token| token.is("[")).filter(|_| !body.iter().any(|t| t.is("]")));
    match body {
        [first, ..] if first.is_word(words::STRUCTURED) => structured(body),
_ if is_comma_separated(body) => error(
    "this seems to be a quadruple without brackets, and courses put its result first or last: \
     write x = a + b, or (+, a, b, x)"
        .into(),
),
        [_, equals, ..] if equals.is("==") => Diagnostic::error(
            equals.span,
            "== compares; an assignment is written with =",
        )
        .with_fix("Change to =", equals.span, "="),
        [_, arrow, ..]
            if arrow.is_any(&["=>", "-"]) && body.len() <= 7 && is_block_name(body[0].text) =>
        {
            error("a block's arrows are written B1 -> B2, B3".into())
        }
        [.., arrow, _] if arrow.is_any(&["->", "=>"]) => {
            error("an assignment is written with its target first: x = a + b".into())
        }
        [sign, ..] if sign.is_any(&["=", ":="]) => {
            error(format!("{} needs a variable on its left", sign.text))
        }
        _ if let Some(open) = open => Diagnostic::error(open.span, "this [ is never closed"),
        [word, ..] if let Some(keyword) = nearest_keyword(word) => Diagnostic::error(
            word.span,
            format!("{} is not a statement; did you mean {keyword}?", word.text),
        )
        .with_fix(&format!("Change to {keyword}"), word.span, keyword),
        [word, rest @ ..]
            if word.kind == Kind::Word && (rest.is_empty() || starts_statement(rest)) =>
        {
            Diagnostic::error(
                word.span,
                format!("{} is not a statement; a label needs a colon", word.text),
            )
            .with_fix("Add the colon", Span::at(word.span.end()), ":")
        }
        _ if let Some(at) = body.iter().position(|token| token.is_any(&["=", ":="])) => {
            error(format!("{} cannot be assigned to", plain(&body[..at])))
        }
        _ => error(
            "this is not a statement: expected an assignment, a jump, a label, a call, print or \
             return"
                .into(),
        ),
    }
}

/// Whether `body` is an operation whose parts all have commas between them: `add, k, k, 1`.
pub fn is_comma_separated(body: Tokens) -> bool {
    let parts = split_at_commas(body);
    let is_one = |part: &Tokens| part.len() <= 1 || part.len() == 2 && part[0].is("-");
    parts.len() > 2 && parts.iter().all(is_one) || body.len() > 1 && body[0].is(",")
}

/// Whether `tokens` start as a statement does.
pub fn starts_statement(tokens: Tokens) -> bool {
    sign::find(tokens).is_some()
        || tokens.first().is_some_and(words::starts_statement)
        || margin::label(tokens).is_some()
}

fn unknown_character(token: &Token) -> Diagnostic {
    let character = token.name().chars().next().unwrap_or_default();
    let message = match character {
        '"' | '\'' => "this quotation is never closed".into(),
        char::REPLACEMENT_CHARACTER => {
            "a character was lost here: save the file as UTF-8, or type it again".into()
        }
        _ => format!(
            "the character {} (U+{:04X}) means nothing in three-address code",
            character.escape_debug(),
            u32::from(character)
        ),
    };
    Diagnostic::error(token.span, message)
}

/// The common keyword that `word` is one slip away from.
pub fn nearest_keyword(word: &Token) -> Option<&'static str> {
    const COMMON: [&str; 8] =
        ["goto", "ifFalse", "print", "return", "param", "call", "read", "halt"];
    let typed = Some(word.text).filter(|text| (3..10).contains(&text.len()))?.to_ascii_lowercase();
    COMMON
        .into_iter()
        .find(|keyword| strsim::osa_distance(&typed, &keyword.to_ascii_lowercase()) == 1)
}
