//! The sign that makes a statement an assignment.

use crate::syntax::tac::tokens::token::{Kind, Tokens, bracket_length};
use crate::syntax::tac::tokens::words;

/// Where a statement's assignment sign is, in tokens.
#[derive(Clone, Copy, Debug)]
pub struct Sign {
    pub at: usize,
    pub length: usize,
}

/// The sign, if `body` starts with something to assign to and then a sign. This is asked before
/// any keyword is looked for, which is why `end = 3` works.
pub fn find(body: Tokens) -> Option<Sign> {
    let at = place_length(body)?;
    let length = match &body[at..] {
        [sign, ..] if sign.is_any(&["=", ":=", "←", "+=", "-=", "*=", "/="]) => 1,
        [less, minus, ..] if less.is("<") && minus.is("-") && less.touches(minus) => 2,
        [first, second] if first.is_any(&["+", "-"]) && second.is(first.text) => 2,
        _ => return None,
    };
    Some(Sign { at, length })
}

/// How many tokens spell the type, if `body` declares a variable and assigns it: `int *p = q`.
pub fn declared_length(body: Tokens) -> Option<usize> {
    // Most lines fail this, which is quicker than looking their first word up.
    body.get(1).filter(|second| second.kind == Kind::Word || second.is("*"))?;
    let types = body.iter().take_while(|token| token.is_word(words::TYPE)).count();
    let name = types + body[types..].iter().take_while(|token| token.is("*")).count();
    (types > 0 && find(&body[name..])?.at == 1).then_some(name)
}

/// How many tokens have the shape of a place, without looking inside brackets.
fn place_length(body: Tokens) -> Option<usize> {
    let stars = body.iter().take_while(|token| token.is("*")).count();
    let first = body.get(stars)?;
    if body[0].is("...") {
        return Some(1);
    }
    let is_single = first.kind == Kind::Word || stars > 0 && first.kind == Kind::Number;
    let base = stars + if is_single { 1 } else { bracket_length(&body[stars..])? };
    let mut length = base;
    loop {
        length += match &body[length..] {
            [open, ..] if open.is("(") && stars == 0 && words::is_keyword(first) => return None,
            [open, ..] if open.is_any(&["[", "("]) => bracket_length(&body[length..])?,
            [dot, field, ..] if dot.is_any(&[".", "->"]) && field.kind == Kind::Word => 2,
            // Brackets alone, as around a quadruple, are no place.
            _ if stars == 0 && first.kind != Kind::Word && length == base => return None,
            _ => return Some(length),
        };
    }
}
