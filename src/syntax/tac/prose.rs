//! Tells prose from code: titles above the listing, and the text after `;`.
//!
//! Prose is skipped, so in doubt these rules take a line for code. At worst that gives an error.

use std::collections::HashSet;
use std::ops::Range;

use super::clause::{Clause, Cutter};
use super::token::{Kind, Token, Tokens, span_of};
use super::{assignment, margin, outline, quadruple, statement, words};
use crate::syntax::Diagnostic;
use crate::syntax::scope::Scope;

/// How many lines at the top are titles. Titles alone are not a listing, and get errors.
pub fn count_titles(cutter: &Cutter, tokens: Tokens, lines: &[Range<usize>]) -> usize {
    let is_title = |at: usize| {
        let nearby = lines[at..].iter().take(2).flat_map(|line| cutter.line(line.clone()));
        let clauses: Vec<_> = nearby.take(2).collect();
        could_be_title(&tokens[lines[at].clone()])
            && cutter.line(lines[at].clone()).next().is_none_or(|first| {
                first.number.is_none()
                    && !outline::is_header(&first, clauses.get(1))
                    && !is_readable(&first)
            })
    };
    (0..lines.len()).find(|&at| !is_title(at)).unwrap_or(0)
}

/// A title has no assignment sign or jump word, and does not start the way a statement does.
fn could_be_title(line: Tokens) -> bool {
    let is_code = |token: &Token| {
        token.is_any(&["=", ":=", "←", "==", "=>", "->", "+=", "-=", "{"])
            || token.is_word(words::GOTO)
    };
    // "Write the flow graph" is a sentence, but `write a b` and `WRITE a b` are broken statements.
    let is_capitalised =
        |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let starts_with_keyword = words::is_keyword(&line[0]) && !is_capitalised(line[0].text);
    let starts_with_operand = line[0].kind == Kind::Word
        && line.get(1).is_some_and(|next| {
            next.is_any(&["+", "*", "/", "<", ">", "["])
                || next.kind == Kind::Unknown && line[0].text.len() <= 3
        });
    let is_quadruple = quadruple::fields(line).is_some_and(|fields| fields.len() > 2);
    !(line.iter().any(is_code) || starts_with_keyword || starts_with_operand || is_quadruple)
}

fn is_readable(clause: &Clause) -> bool {
    outline::is_inert(clause.body) || statement::parse(clause.body, &mut Scope::default()).is_ok()
}

/// What the text after a line's first `;` looks like.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tail {
    Prose,
    Statement,
    /// It holds a whole jump to somewhere in the listing.
    Jump,
    /// A statement with a mistake in it, or a formula in a comment.
    Unclear,
}

/// Decides whether `;` starts comments in this listing. If so, returns what there is to say about
/// the comments that look like code.
pub fn semicolon_comments(
    cutter: &Cutter,
    tokens: Tokens,
    lines: &[Range<usize>],
) -> Option<Vec<Diagnostic>> {
    let after_semicolon = |line: &Range<usize>| {
        let first = line.clone().find(|&at| tokens[at].is(";"))?;
        let tail = first + 1..line.end;
        tokens[tail.clone()].iter().any(|token| !token.is(";")).then_some(tail)
    };
    let tails: Vec<_> = lines.iter().filter_map(after_semicolon).collect();
    if tails.is_empty() {
        return None;
    }
    let known = known_targets(cutter, lines);
    let kinds: Vec<_> = tails.iter().map(|tail| classify(cutter, tokens, tail, &known)).collect();
    let count = |kind| kinds.iter().filter(|&&found| found == kind).count();
    if count(Tail::Prose) < (count(Tail::Statement) + count(Tail::Jump)).max(1) {
        return None;
    }

    let remark = |(tail, kind): (Range<usize>, Tail)| {
        let span = span_of(&tokens[tail]);
        match kind {
            Tail::Jump => Some(Diagnostic::error(
                span,
                "; starts comments elsewhere in this listing, but a whole jump follows this one: \
                 give the jump its own line, or start the comment with //",
            )),
            Tail::Statement => Some(Diagnostic::note(
                span,
                "; starts comments in this listing, so this is a comment too",
            )),
            Tail::Prose | Tail::Unclear => None,
        }
    };
    Some(tails.into_iter().zip(kinds).filter_map(remark).collect())
}

/// Every label and heading.
fn known_targets(cutter: &Cutter, lines: &[Range<usize>]) -> HashSet<String> {
    let clauses = lines.iter().flat_map(|line| cutter.line(line.clone()));
    let names = clauses.flat_map(|clause| [clause.heading, clause.label.map(|(name, _)| name)]);
    names.flatten().map(|name| name.text).collect()
}

fn classify(cutter: &Cutter, tokens: Tokens, tail: &Range<usize>, known: &HashSet<String>) -> Tail {
    let is_known =
        |name: &margin::Name| known.contains(&name.text) || name.text.parse::<u64>().is_ok();
    let kind_of = |clause: Clause| {
        let is_else = clause.body.first().is_some_and(|word| word.is_word(&["else"]));
        let body = &clause.body[usize::from(is_else)..];
        let has_goto = body.iter().any(|token| token.is_word(&["goto"]));
        match statement::parse(body, &mut Scope::default()) {
            Ok(meaning) if meaning.flow.targets().any(is_known) => Tail::Jump,
            // "jump back" is a remark, unless there is a label `back`.
            Ok(meaning) if meaning.flow.targets().next().is_some() && !has_goto => Tail::Prose,
            // A lone `exit` or `B2` names what the line is about as often as it is a statement.
            Ok(_) if body.len() <= 1 && clause.label.is_none() => Tail::Unclear,
            Ok(_) => Tail::Statement,
            Err(_) if outline::is_inert(body) => Tail::Statement,
            Err(_) if body.windows(3).any(|three| three.iter().all(|t| t.kind == Kind::Word)) => {
                Tail::Prose
            }
            Err(_) if has_goto || assignment::sign(body).is_some() => Tail::Unclear,
            Err(_) => Tail::Prose,
        }
    };
    let kinds: Vec<_> = cutter.line(tail.clone()).map(kind_of).collect();
    if kinds.contains(&Tail::Jump) {
        Tail::Jump
    } else if tokens[tail.end - 1].is(";") {
        Tail::Statement
    } else {
        kinds.first().copied().unwrap_or(Tail::Unclear)
    }
}
