//! A graph that was set as a picture, typed in: each block's heading, its statements, and then
//! its arrows, `B2 -> B3, B5`.

use super::entry::Entry;
use crate::syntax::tac::shapes::margin::Name;

use crate::ir::{Action, Flow};
use crate::syntax::tac::tokens::token::mark;

use crate::syntax::tac::statements::arrows;
use crate::syntax::{Diagnostic, Role};

/// Checks that each line of arrows ends the block that it names, and makes it that block's only
/// way out. The picture's ENTRY and EXIT boxes, if they were typed in too, are set aside.
pub fn connect<'a>(entries: Vec<Entry<'a>>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Entry<'a>> {
    let mut kept: Vec<Entry> = Vec::with_capacity(entries.len());
    let mut block: Option<String> = None;
    let first_name = entries.iter().find_map(|entry| entry.name().map(|name| name.text.clone()));

    for entry in entries {
        let after_arrows = kept.last().is_some_and(|last| last.meaning.action == Action::Arrows);
        block = entry.name().map(|name| name.text.clone()).or(block);
        let mut error = |message: String| diagnostics.push(Diagnostic::error(entry.span, message));
        match arrows::parse(entry.tokens) {
            Some((from, to))
                if from.text.eq_ignore_ascii_case("entry")
                    && block.as_ref() != Some(&from.text) =>
            {
                if !matches!(&to[..], [only] if Some(&only.text) == first_name.as_ref()) {
                    error("ENTRY leads to the first block of the listing, and only there".into());
                }
                mark(entry.tokens, Role::Skipped);
                continue;
            }
            Some((from, _))
                if after_arrows && entry.name().is_none() && block.as_ref() == Some(&from.text) =>
            {
                error(format!("list all the successors of {} on one line", from.text));
            }
            Some((from, _)) if block.as_ref() != Some(&from.text) => {
                error(format!(
                    "these arrows belong right after the statements under the heading {}",
                    from.text
                ));
            }
            Some((_, to)) if entry.name().is_none() => {
                if let Some(last) = kept.last_mut() {
                    absorb_jump(last, &to).unwrap_or_else(error);
                }
            }
            None if after_arrows
                && matches!(entry.tokens, [word] if word.is_word(&["exit"]))
                && entry.name().is_none() =>
            {
                mark(entry.tokens, Role::Skipped);
                continue;
            }
            None if after_arrows && entry.name().is_none() => {
                error(
                    "the arrows above end their block, so this statement needs a heading such as B2"
                    .into(),
                );
            }
            _ => {}
        }
        kept.push(entry);
    }
    kept
}

/// Where a block ends in a jump or a return of its own, checks that the arrows agree with it,
/// and leaves the jumping to them.
fn absorb_jump(last: &mut Entry, successors: &[Name]) -> Result<(), String> {
    let is_listed = |target: &Name| successors.iter().any(|listed| listed.text == target.text);
    let only_exits = successors.iter().all(|listed| listed.text.eq_ignore_ascii_case("exit"));
    let agrees = match &last.meaning.flow {
        Flow::Next => return Ok(()),
        Flow::Return(_) | Flow::Halt(_) => only_exits,
        Flow::Goto(target) => successors.len() == 1 && is_listed(target),
        branch => successors.len() == 2 && branch.targets().all(is_listed),
    };
    if !agrees {
        return Err(
            "these arrows disagree with the statement above them about where its block goes".into(),
        );
    }
    if let Some(value) = std::mem::replace(&mut last.meaning.flow, Flow::Next).value() {
        last.meaning.action = Action::Evaluate(value.clone());
    }
    Ok(())
}
