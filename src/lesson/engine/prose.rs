//! Small pieces of English that every lesson needs.

use super::Line;
use crate::cfg::{Cfg, EdgeId};
use crate::ir::print::{Printer, shortened};
use crate::ir::{BlockId, Listed, StmtId, Term};
use crate::study::Study;
use crate::syntax::Level;

/// A sentence names so many things, and counts the rest if there are several.
const MOST_LISTED: usize = 6;

/// Code is cut off after so many characters.
const LONGEST_QUOTED: usize = 120;

/// `a`, `a and b`, `a, b and c`.
pub fn list<T: Into<String>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(Into::into).collect();
    list_of(items.len(), |at| items[at].clone())
}

/// The same for so many things, of which `words` is asked only for those that are named.
pub fn list_of(count: usize, words: impl Fn(usize) -> String) -> String {
    let named = if count > MOST_LISTED + 1 { MOST_LISTED } else { count };
    let mut listed: Vec<_> = (0..named).map(words).collect();
    if named < count {
        listed.push(format!("{} more", count - named));
    }
    let last = listed.pop().unwrap_or_default();
    if listed.is_empty() { last } else { format!("{} and {last}", listed.join(", ")) }
}

/// `one` if there is one of a thing, and otherwise `many`.
pub fn agree<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}

/// `1 block`, `3 passes`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number if let Some(stem) = noun.strip_suffix('y').filter(|it| !it.ends_with('a')) => {
            format!("{number} {stem}ies")
        }
        number if noun.ends_with('s') => format!("{number} {noun}es"),
        number => format!("{number} {noun}s"),
    }
}

/// Capitalises the words that [`called`] and [`place`] add. Names keep their case.
pub fn opening(phrase: &str) -> String {
    match ["node ", "line ", "lines ", "statement ", "statements ", "the ", "there ", "nothing "]
        .iter()
        .any(|word| phrase.starts_with(word))
    {
        true => phrase[..1].to_ascii_uppercase() + &phrase[1..],
        false => phrase.into(),
    }
}

/// `B2`, or `node 4` where blocks are named by line numbers.
pub fn called(study: &Study, block: BlockId) -> String {
    match study.name(block) {
        number if number.starts_with(|c: char| c.is_ascii_digit()) => format!("node {number}"),
        name => name.into(),
    }
}

/// `B4 → B1 → B2`, with the middle of a long path left out.
pub fn path(study: &Study, blocks: &[BlockId]) -> String {
    sequence(study, blocks, " → ")
}

/// The blocks with `between` between them, and the middle of a long sequence left out.
pub fn sequence(study: &Study, blocks: &[BlockId], between: &str) -> String {
    let names = |blocks: &[BlockId]| {
        blocks.iter().map(|&block| study.name(block)).collect::<Vec<_>>().join(between)
    };
    match blocks.len().checked_sub(2 * MOST_LISTED).filter(|&left_out| left_out > 1) {
        Some(left_out) => {
            format!(
                "{}{between}({left_out} more){between}{}",
                names(&blocks[..MOST_LISTED]),
                names(&blocks[MOST_LISTED + left_out..])
            )
        }
        None => names(blocks),
    }
}

/// The number by which the user knows a statement: the listing's own if it has one.
pub fn number(study: &Study, id: StmtId) -> String {
    study.body.origin(id).map_or_else(|| "new".into(), Listed::known_as)
}

/// `line 3`, or `statement 103` where the listing has other numbers than the editor. A statement that
/// a pass made is quoted.
pub fn place(study: &Study, id: StmtId) -> String {
    let Some(listed) = study.body.origin(id) else {
        return format!(
            "{} in {}",
            in_quotes(&quoted(study, id)),
            called(study, study.body.homes[id])
        );
    };
    let number = listed.known_as();
    let is_own = study.program.level == Some(Level::ThreeAddress) || listed.tags.names_node();
    let is_line = !is_own && number == listed.line.to_string();
    format!("{} {number}", if is_line { "line" } else { "statement" })
}

/// `6 blocks, 7 edges (8 and 9 with ENTRY and EXIT)`.
pub fn totals(cfg: &Cfg) -> String {
    let (nodes, arrows) = cfg.totals_with_entry_and_exit();
    let (blocks, edges) = (count(cfg.blocks.len(), "block"), count(cfg.edges.len(), "edge"));
    format!("{blocks}, {edges} ({nodes} and {arrows} with ENTRY and EXIT)")
}

/// A frequency, to about three figures.
pub fn estimate(value: f64) -> String {
    let decimals = match value {
        0.0 => 0,
        ..0.001 | 1e6.. => return format!("{value:.2e}"),
        ..0.1 => 4,
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// `B4 → B1`
pub fn edge(study: &Study, edge: EdgeId) -> String {
    let edge = &study.cfg.edges[edge];
    format!("{} → {}", study.name(edge.from), study.name(edge.to))
}

/// `list`, or "none" if it is empty.
pub fn or_none(list: String) -> String {
    if list.is_empty() { "none".into() } else { list }
}

/// A statement's text, cut short if it is longer than a table can show.
pub fn quoted(study: &Study, id: StmtId) -> String {
    shortened(&Line::of(&study.body, id).text(&study.body, id), LONGEST_QUOTED)
}

/// Some code within a sentence.
pub fn in_quotes(code: &str) -> String {
    format!("“{}”", shortened(code, LONGEST_QUOTED))
}

/// An expression, cut short in the same way.
pub fn code(study: &Study, terms: &[Term]) -> String {
    shortened(&Printer::of(&study.body).terms(terms).text, LONGEST_QUOTED)
}
