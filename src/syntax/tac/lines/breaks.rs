//! Notices a listing whose line breaks were lost in copying.

use std::collections::HashSet;

use crate::ir::Span;
use crate::syntax::tac::shapes::{margin, mistakes, sign};
use crate::syntax::tac::tokens::lexer::{self, Lexed, Semicolon};
use crate::syntax::tac::tokens::token::{Tokens, span_of};
use crate::syntax::tac::tokens::words;
use crate::syntax::{Diagnostic, Role, Source};

const LOST: &str = "the line breaks seem to have been lost";

/// The error for a comment that has swallowed the lines after it.
pub fn in_comment(
    Lexed { tokens, lines, set_aside, .. }: &Lexed,
    source: &Source,
) -> Option<Diagnostic> {
    let is_only_line = lines.len() == 1;
    let follows_code = |comment: Span| {
        let earlier = tokens.partition_point(|token| token.span < comment).checked_sub(1);
        earlier.is_some_and(|at| {
            source.line_of(tokens[at].span.start()) == source.line_of(comment.start())
        })
    };
    let has_swallowed = |comment: &Span| {
        let text = source.slice(*comment);
        if text.starts_with("/*")
            || !(is_only_line || text.contains(':'))
            || !follows_code(*comment)
        {
            return false;
        }
        let plain = Source::new(&format!("nop {}", text.replace("//", ";").replace('#', ";")));
        let lexed = lexer::lex(&plain, Semicolon::EndsStatement);
        // What follows `nop` and the comment's own mark.
        let inside = lexed.tokens.get(2..).unwrap_or_default();
        let mut between_marks = inside.split(|token| token.is(";")).rev().skip(1);
        let assigns =
            |part: Tokens| part.iter().skip(2).any(|token| token.is_any(&["=", ":=", "←"]));
        has_loop(inside) || is_only_line && between_marks.any(assigns)
    };
    let comments = set_aside.iter().filter(|mark| mark.role == Role::Comment).map(|mark| mark.span);
    let message = format!("{LOST}: this comment holds statements, which each need their own line");
    comments.into_iter().find(has_swallowed).map(|comment| Diagnostic::error(comment, message))
}

/// Whether some prose is followed by a labelled statement, and there is a jump to that label.
fn has_loop(tokens: Tokens) -> bool {
    let jumps = tokens.windows(2).filter(|pair| pair[0].is_word(words::GOTO));
    let targets: HashSet<_> = jumps.map(|pair| pair[1].text).collect();
    (1..tokens.len()).any(|at| match &tokens[at..] {
        [label, colon, statement @ ..] if colon.is(":") && targets.contains(label.text) => {
            let start = &statement[..statement.len().min(8)];
            sign::find(start).is_some() || start.first().is_some_and(words::starts_statement)
        }
        _ => false,
    })
}

/// The error for further line numbers in the `body` of line `number`, which could not be read.
pub fn in_statement(number: u64, body: Tokens) -> Option<Diagnostic> {
    let later_line = |at: usize| {
        let (previous, (number, length)) = (&body[at - 1], margin::number(&body[at..])?);
        // A few tokens are enough to tell, and keep this search linear.
        let statement = &body[at + length..body.len().min(at + length + 8)];
        let starts_line = previous.ends_operand()
            && !previous.is_word(words::GOTO)
            && mistakes::starts_statement(statement);
        starts_line.then_some((at, number.value))
    };
    let later: Vec<_> = (1..body.len()).filter_map(later_line).collect();
    let &(second, its_number) = later.first()?;
    let span = span_of(&body[second..]);
    if later.len() == 1 && its_number != number + 1 {
        let message =
            "the listing seems to be in two columns: move the right one below the left one";
        return Some(Diagnostic::error(span, message));
    }
    let gap = Span::new(body[second - 1].span.end(), span.start());
    let error = Diagnostic::error(span, format!("{LOST}: line {its_number} starts here"));
    Some(error.with_fix("Split the line", gap, "\n"))
}
