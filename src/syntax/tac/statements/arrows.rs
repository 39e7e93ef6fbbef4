//! The statements of a graph that was set as a picture: `B2 -> B3, B5`, and the test above that.

use super::jump;
use super::meaning::Meaning;
use crate::ir::Action;
use crate::syntax::Role;
use crate::syntax::scope::Scope;
use crate::syntax::tac::expressions;
use crate::syntax::tac::shapes::margin::Name;
use crate::syntax::tac::shapes::opcode;
use crate::syntax::tac::tokens::token::{Kind, Tokens, split_at_commas};
use crate::syntax::tac::tokens::words;

/// The block and its successors, if `body` is a line of arrows.
pub fn parse(body: Tokens) -> Option<(Name, Vec<Name>)> {
    let [from, arrow, successors @ ..] = body else { return None };
    if !arrow.is("->")
        || from.kind != Kind::Word
        || opcode::is_opcode(from)
        || from.is_word(words::GOTO)
    {
        return None;
    }
    let name = |part: Tokens| match part {
        [word] if word.kind == Kind::Word => Some(Name::of(word)),
        _ => None,
    };
    let successors = split_at_commas(successors).into_iter().map(name).collect::<Option<_>>()?;
    body.iter()
        .filter(|token| token.kind == Kind::Word)
        .for_each(|word| word.role.set(Role::Label));
    Some((Name::of(from), successors))
}

/// The test with which a drawn block can end, where arrows stand for the jump: `if i < n`,
/// `i < n` or `i < n ?`.
pub fn test(body: Tokens, scope: &mut Scope) -> Option<Meaning> {
    let keyword = jump::if_length(body).map_or(0, |(_, length)| length);
    let question_mark = usize::from(body.last()?.is("?"));
    let tested = body.get(keyword..body.len() - question_mark).filter(|rest| !rest.is_empty())?;
    // A lone word could as well be a mistyped heading or label.
    if tested.len() == body.len() && body.len() == 1 {
        return None;
    }
    Some(Action::Evaluate(expressions::value(tested, scope).ok()?).into())
}
