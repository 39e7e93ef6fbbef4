//! The words on the graph besides its statements: notes in blocks, and labels on arrows.

use super::Drawing;
use crate::cfg::{Departure, EdgeKind, Guard};
use crate::ir::print::shortened;
use crate::ir::{Action, BlockId, Body, Case, Flow};
use crate::study::Study;

const LONGEST_LABEL: usize = 24;
/// A longer condition would push its edge far out, and the test is just above it anyway.
const LONGEST_ON_EDGE: usize = 16;

/// A remark under a block's statements.
pub struct Note {
    pub text: String,
    pub is_about_exit: bool,
}

/// What the picture would not otherwise show: that a block is unreachable, or can leave the
/// function without a `return`.
pub fn notes(study: &Study, id: BlockId, drawing: Drawing) -> impl Iterator<Item = Note> {
    let (body, block) = (&study.body, &study.cfg.blocks[id]);
    let is_plain = has_terminals(study, drawing)
        || drawing.outline
        || matches!(body.flow(id), Flow::Return(_) | Flow::Halt(_))
        || body.last(id).is_some_and(|last| body.statements[last].action == Action::Arrows);
    let exits = block.exits.iter().filter(move |_| !is_plain).map(|exit| match &exit.guard {
        Some(guard) => format!("exits if {}", condition(&study.holds(guard))),
        None => "exits".into(),
    });
    let unreachable = (!block.reachable && !drawing.outline)
        .then(|| Note { text: "unreachable from the entry".into(), is_about_exit: false });
    exits.map(|text| Note { text, is_about_exit: true }).chain(unreachable)
}

fn has_terminals(study: &Study, drawing: Drawing) -> bool {
    drawing.entry_and_exit || study.manner().draws_signature
}

/// What ENTRY and EXIT say, if they are drawn. An EXIT that says nothing is a filled node.
pub fn terminals(study: &Study, drawing: Drawing) -> Option<[String; 2]> {
    let Body { name, variables, .. } = &*study.body;
    let parameters: Vec<_> = variables.parameters.iter().map(|&var| &variables[var]).collect();
    has_terminals(study, drawing).then(|| match study.manner().draws_signature {
        false => ["ENTRY", "EXIT"].map(String::from),
        true if name.starts_with('<') => [name.clone(), String::new()],
        true => [format!("{name}({})", parameters.join(", ")), String::new()],
    })
}

/// `true: i ≥ n`. A brief label has the outcome alone.
pub fn label(study: &Study, departure: &Departure, is_brief: bool) -> String {
    match &departure.guard {
        None if departure.kind == EdgeKind::Exception => "raises".into(),
        None => String::new(),
        Some(Guard { cases: Some(cases), .. }) => shortened(&Case::heading(cases), LONGEST_ON_EDGE),
        Some(guard) if let Some(words) = study.manner().outcomes => {
            words[usize::from(guard.outcome)].into()
        }
        Some(guard) if is_brief => guard.outcome.to_string(),
        Some(guard) => match condition(&study.holds(guard)) {
            holds if holds.chars().count() > LONGEST_ON_EDGE => guard.outcome.to_string(),
            holds => format!("{}: {holds}", guard.outcome),
        },
    }
}

/// A condition in the signs of mathematics, cut off if it is long.
fn condition(holds: &str) -> String {
    fn sign(word: &str) -> &str {
        match word {
            "<=" => "≤",
            ">=" => "≥",
            "!=" => "≠",
            "==" => "=",
            _ => word,
        }
    }
    shortened(holds, LONGEST_LABEL).split(' ').map(sign).collect::<Vec<_>>().join(" ")
}
