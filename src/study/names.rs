//! The names in the options, and notes on names that come to nothing.

use std::collections::HashMap;

use super::{LiveOut, Study};
use crate::ir::{Block, Body, Span, VarSet, Variables};
use crate::syntax::{self, Diagnostic};

/// The variables that `names` name, and the names that name none.
pub fn look_up<'a>(variables: &Variables, names: &'a [String]) -> (VarSet, Vec<&'a str>) {
    let mut unknown: HashMap<_, _> =
        names.iter().map(|name| (syntax::fold_name(name), name.as_str())).collect();
    let candidates = variables.each().take_while(|_| !names.is_empty());
    let found = candidates.filter(|&var| unknown.remove(&variables[var]).is_some()).collect();
    let left = names.iter().filter_map(|name| unknown.remove(&syntax::fold_name(name)));
    (found, left.collect())
}

pub fn live_at_exit(variables: &Variables, live_out: Option<&LiveOut>) -> VarSet {
    variables.escaping().plus(&match live_out {
        None => VarSet::new(),
        Some(LiveOut::Kind(kind)) => {
            variables.each().filter(|&var| kind.includes(&variables[var])).collect()
        }
        Some(LiveOut::Names(names)) => look_up(variables, names).0,
    })
}

/// A note for each name that is set to be live at exit, and is no variable.
pub fn unknown_results(study: &Study) -> Vec<Diagnostic> {
    let Some(LiveOut::Names(names)) = &study.options.live_out else { return Vec::new() };
    let note = |name| {
        let message =
            format!("{name} is set to be live at exit, but this function has no such variable");
        Diagnostic::note(Span::default(), message)
    };
    look_up(&study.body.variables, names).1.into_iter().map(note).collect()
}

/// A note for a listing that names only some of its blocks, whose names are then not used.
pub fn unused_headings(body: &Body) -> Option<Diagnostic> {
    let leader = |block: &Block| body.origin(block.leader?);
    let is_renamed = |block: &Block| {
        leader(block)
            .and_then(|listed| listed.tags.heading.as_deref())
            .is_some_and(|heading| *heading != *block.name)
    };
    body.blocks.iter().find(|block| is_renamed(block))?;
    let unnamed =
        body.blocks.iter().filter_map(leader).find(|listed| listed.tags.heading.is_none())?;
    let message =
        "a block starts here without a heading, so the blocks do not take the headings' names";
    Some(Diagnostic::note(unnamed.span, message))
}
