//! The words on the graph besides its statements: notes in blocks, and labels on arrows.

use super::Drawing;
use crate::cfg::{Block, Departure, EdgeKind};
use crate::ir::{Action, Flow};
use crate::study::Study;
use crate::syntax::Language;

const LONGEST_LABEL: usize = 24;

/// A remark under a block's statements.
pub struct Note {
    pub text: String,
    pub is_about_exit: bool,
}

/// What the picture would not otherwise show: that a block is unreachable, or can leave the
/// function without a `return`.
pub fn notes(study: &Study, block: &Block, drawing: Drawing) -> impl Iterator<Item = Note> {
    let last = &study.function.statements[block.last];
    let is_plain = study.has_terminals(drawing.entry_and_exit)
        || drawing.outline
        || matches!(last.flow, Flow::Return(_) | Flow::Halt)
        || last.action == Action::Arrows;
    let exits = block.exits.iter().filter(move |_| !is_plain).map(|exit| match &exit.guard {
        Some(guard) => format!("exits if {}", condition(&guard.holds)),
        None => "exits".into(),
    });
    let unreachable = (!block.reachable && !drawing.outline)
        .then(|| Note { text: "unreachable from the entry".into(), is_about_exit: false });
    exits.map(|text| Note { text, is_about_exit: true }).chain(unreachable)
}

/// `true: i ≥ n`. A brief label has the outcome alone.
pub fn label(study: &Study, departure: &Departure, is_brief: bool) -> String {
    match &departure.guard {
        None if departure.kind == EdgeKind::Exception => "raises".into(),
        None => String::new(),
        Some(_) if study.reading.language == Language::Python => {
            study.condition(departure).unwrap_or_default().into()
        }
        Some(guard) if is_brief => guard.outcome.to_string(),
        Some(guard) => format!("{}: {}", guard.outcome, condition(&guard.holds)),
    }
}

/// A condition in the signs of mathematics, cut off if it is long.
fn condition(holds: &str) -> String {
    let sign = |word| match word {
        "<=" => "≤",
        ">=" => "≥",
        "!=" => "≠",
        "==" => "=",
        _ => word,
    };
    let cut = holds.char_indices().nth(LONGEST_LABEL).map(|(at, _)| at);
    let words: Vec<_> = holds[..cut.unwrap_or(holds.len())].split(' ').map(sign).collect();
    words.join(" ") + if cut.is_some() { "…" } else { "" }
}
