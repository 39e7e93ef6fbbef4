//! Tells prose from code: titles above the listing, and the text after `;`.
//!
//! Prose is skipped, so in doubt these rules take a line for code. At worst that gives an error.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::clause::{Clause, Cutter};
use super::outline;
use crate::syntax::Diagnostic;
use crate::syntax::scope::Scope;
use crate::syntax::tac::shapes::{margin, mistakes, opcode, sign};
use crate::syntax::tac::statements;
use crate::syntax::tac::statements::quadruple;
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, span_of};
use crate::syntax::tac::tokens::words;

/// How many lines at the top are titles. Titles alone are not a listing, and get errors.
pub fn count_titles(cutter: &Cutter, tokens: Tokens, lines: &[Range<usize>]) -> usize {
    let counts = OnceCell::new();
    let is_used_elsewhere = |word: &Token| {
        let counts: &HashMap<_, usize> = counts.get_or_init(|| {
            let mut counts = HashMap::new();
            tokens
                .iter()
                .filter(|token| token.kind == Kind::Word)
                .for_each(|word| *counts.entry(word.text).or_default() += 1);
            counts
        });
        counts.get(word.text).is_some_and(|&count| count > 1)
    };
    let is_title = |at: usize| {
        let line = &tokens[lines[at].clone()];
        if has_sign_of_code(line) {
            return false;
        }
        let Some(first) = cutter.line(lines[at].clone()).next() else { return true };
        let next = lines[at..].iter().take(2).flat_map(|line| cutter.line(line.clone())).nth(1);
        if first.number.is_some() || outline::is_header(&first, next.as_ref()) {
            return false;
        }
        if !is_readable(&first) {
            return !is_broken_statement(line, is_used_elsewhere);
        }
        // `BODY` could stand for some statements, but at the top it more likely names the listing.
        if let [word] = line
            && statements::is_named_placeholder(word)
            && first.label.is_none()
        {
            return true;
        }
        // `Output code` could print a variable, but no other line has either word.
        if let [verb, noun] = line
            && (verb.is_word(words::PRINT) || verb.is_word(words::READ))
        {
            return is_capitalised(verb)
                && noun.is_word(&["code", "program", "listing", "tac", "ir"])
                && !line.iter().any(is_used_elsewhere);
        }
        // `Exercise (a)` could be a call, and `Code:` above numbered lines a label.
        let stands_apart = next.is_some_and(|next| next.number.is_some())
            || matches!(line, [word, open, ..] if open.is("(") && !word.touches(open));
        stands_apart
            && is_capitalised(&line[0])
            && !words::is_keyword(&line[0])
            && first.heading.is_none()
            && !is_used_elsewhere(&line[0])
    };
    (0..lines.len()).find(|&at| !is_title(at)).unwrap_or(0)
}

/// A title has no assignment sign and no jump word.
pub fn has_sign_of_code(line: Tokens) -> bool {
    line.iter().any(|token| {
        token.is_any(&["=", ":=", "←", "==", "=>", "->", "+=", "-=", "{"])
            || token.is_word(words::GOTO)
            || token.text.starts_with("goto")
    })
}

/// Whether a line that cannot be read was more likely meant as a statement than as a title.
/// "Write the flow graph" is a sentence, but `write a b`, `MOV r1, r2` and `t1 a + b` are not.
fn is_broken_statement(line: Tokens, is_used_elsewhere: impl Fn(&Token) -> bool) -> bool {
    let has_operator =
        line.iter().any(|token| token.is_any(&["+", "*", "<", "<=", ">", ">=", "["]));
    let is_quadruple = line[0].is("(") && line.iter().take(5).any(|token| token.is(","));
    let is_terse = line.iter().filter(|token| token.kind == Kind::Word).count() <= 4;
    let is_like_keyword = words::is_keyword(&line[0])
        || mistakes::nearest_keyword(&line[0]).is_some()
        || opcode::is_opcode(&line[0]);
    match line {
        [word] => is_like_keyword && !is_capitalised(word) || is_used_elsewhere(word),
        _ if mistakes::is_comma_separated(line) => true,
        _ if is_capitalised(&line[0]) => false,
        _ => {
            has_operator
                || is_quadruple
                || is_like_keyword
                || is_terse && line.iter().any(is_used_elsewhere)
                || line[0].text.len() <= 2 && line[1].kind == Kind::Unknown
        }
    }
}

pub fn is_capitalised(word: &Token) -> bool {
    word.text.starts_with(char::is_uppercase) && word.text.contains(char::is_lowercase)
}

fn is_readable(clause: &Clause) -> bool {
    outline::is_inert(clause.body) || statements::parse(clause.body, &mut Scope::default()).is_ok()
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
    has_whole_line_comments: bool,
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
    // Beside ILOC or quadruples, `r1 = 4` says what an operation does.
    let is_infix = |clause: Clause| {
        opcode::arrow(clause.body).is_none() && quadruple::fields(clause.body).is_none()
    };
    let explains = |tail: &Range<usize>| {
        let line = lines[lines.partition_point(|line| line.end < tail.end)].clone();
        cutter.line(line).next().is_some_and(|head| !is_infix(head))
            && cutter.line(tail.clone()).next().is_some_and(|tail| sign::find(tail.body).is_some())
    };
    let kinds: Vec<_> = tails
        .iter()
        .map(
            |tail| {
                if explains(tail) { Tail::Prose } else { classify(cutter, tokens, tail, &known) }
            },
        )
        .collect();
    let count = |kind| kinds.iter().filter(|&&found| found == kind).count();
    if count(Tail::Prose) + usize::from(has_whole_line_comments)
        < (count(Tail::Statement) + count(Tail::Jump)).max(1)
    {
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
        match statements::parse(body, &mut Scope::default()) {
            Ok(meaning) if meaning.flow.targets().any(is_known) => Tail::Jump,
            // "jump back" is a remark, unless there is a label `back`.
            Ok(meaning) if meaning.flow.targets().next().is_some() && !has_goto => Tail::Prose,
            // A lone `exit` or `B2` names what the line is about as often as it is a statement.
            Ok(_) if matches!(body, [word] if statements::is_named_placeholder(word)) => {
                Tail::Prose
            }
            Ok(_) if body.len() <= 1 && clause.label.is_none() => Tail::Unclear,
            Ok(_) => Tail::Statement,
            Err(_) if outline::is_inert(body) => Tail::Statement,
            Err(_) if body.windows(3).any(|three| three.iter().all(|t| t.kind == Kind::Word)) => {
                Tail::Prose
            }
            Err(_) if has_goto || sign::find(body).is_some() => Tail::Unclear,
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
