//! Edits the source text so that chosen edges each get a block of their own.
//!
//! A jump is sent to a new label that jumps on. That label goes where nothing falls into it. A
//! fall-through gets a new empty statement.

use std::collections::HashMap;

use super::{Fix, Language, Reading, language};
use crate::ir::{Action, Function, Span, Statement, StmtId, Target, is_block_name};

/// A way on from a statement: by one of its targets, counted from 0, or else by falling through.
pub type Way = (StmtId, Option<usize>);

/// The edits that split `ways`, in source order. There are none for a text that is not a listing.
pub fn split_edges(reading: &Reading, function: &Function, ways: &[Way]) -> Vec<Fix> {
    let is_spelled = |each: &Statement| each.target_spans.len() == each.flow.targets().count();
    if reading.language == Language::Python
        || language::is_json(&reading.source)
        || !function.statements.iter().all(is_spelled)
    {
        return Vec::new();
    }
    let splitter = Splitter::new(reading, function);
    let statements = &function.statements;
    // Each new block: the statement that it goes after, the way that it splits, and its name.
    let mut blocks: Vec<_> = ways
        .iter()
        .zip(splitter.fresh_names())
        .map(|(&way, name)| (splitter.home(way), way, name))
        .collect();
    blocks.sort_by_key(|&(home, (_, target), _)| (home, target.is_some()));
    let homes: Vec<_> = blocks.iter().map(|&(home, ..)| home).collect();

    let grows_at_the_end = homes.last() == Some(&statements.last_idx());
    let spelled = |id: StmtId, index: usize, target: Target| {
        let text = reading.source.slice(statements[id].target_spans[index]);
        let is_positional = text.parse::<usize>().is_ok() && !splitter.is_numbered;
        match target {
            // One past the last line is about to be something else.
            Target::Exit
                if text.ends_with(|c: char| c.is_ascii_digit())
                    && (grows_at_the_end || is_positional) =>
            {
                "calling program".into()
            }
            Target::Statement(to)
                if is_positional && statements[to].tags.label.as_deref() != Some(text) =>
            {
                (to.index() + 1 + homes.partition_point(|&home| home < to)).to_string()
            }
            _ => text.to_string(),
        }
    };
    let mut fixes = Vec::new();
    for group in blocks.chunk_by(|a, b| a.0 == b.0) {
        let home = group[0].0;
        let ending = splitter.falls_off_the_end(home).then(|| splitter.ending());
        let lines = group.iter().map(|&(_, (from, index), ref name)| {
            let target = index.and_then(|index| {
                Some(spelled(from, index, *statements[from].flow.targets().nth(index)?))
            });
            splitter.block(name, &statements[from], target)
        });
        fixes.push(
            splitter
                .insertion(home, &ending.into_iter().chain(lines).collect::<Vec<_>>().join("\n")),
        );
    }
    let mut renamed: HashMap<Way, String> =
        blocks.into_iter().map(|(_, way, name)| (way, name)).collect();
    for (id, statement) in statements.iter_enumerated() {
        for (index, (&span, &target)) in
            statement.target_spans.iter().zip(statement.flow.targets()).enumerate()
        {
            let replacement =
                renamed.remove(&(id, Some(index))).unwrap_or_else(|| spelled(id, index, target));
            fixes.extend((replacement != reading.source.slice(span)).then(|| Fix {
                title: String::new(),
                span,
                replacement,
            }));
        }
    }
    fixes.sort_by_key(|fix| fix.span);
    fixes
}

struct Splitter<'a> {
    reading: &'a Reading,
    function: &'a Function,
    /// The statements after which nothing falls through, the last aside.
    dead_ends: Vec<StmtId>,
    is_numbered: bool,
}

impl<'a> Splitter<'a> {
    fn new(reading: &'a Reading, function: &'a Function) -> Self {
        let statements = &function.statements;
        let dead_ends = statements
            .indices()
            .filter(|&id| id < statements.last_idx() && !statements[id].flow.falls_through())
            .collect();
        let is_numbered = statements
            .iter()
            .any(|s| s.tags.number.as_ref().is_some_and(|n| n.parse::<u64>().is_ok()));
        Self { reading, function, dead_ends, is_numbered }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let tags = self.function.statements.iter().map(|statement| &statement.tags);
        tags.flat_map(|tags| [&tags.heading, &tags.label, &tags.number])
            .flatten()
            .map(|name| &**name)
    }

    /// `split1`, or `B7` in a listing that names its blocks. Numbers start past any in use.
    fn fresh_names(&self) -> impl Iterator<Item = String> {
        let stem = match self.reading.language {
            Language::Bril => ".split",
            _ if self.names().any(is_block_name) => "B",
            _ => "split",
        };
        let used =
            self.names().filter_map(|name| name.strip_prefix(stem)?.parse::<u32>().ok()).max();
        (u64::from(used.unwrap_or(0)) + 1..).map(move |number| format!("{stem}{number}"))
    }

    /// The statement after which the new block for `way` goes.
    fn home(&self, (from, target): Way) -> StmtId {
        let next = self
            .dead_ends
            .get(self.dead_ends.partition_point(|&end| end < from))
            .or(self.dead_ends.last());
        match target {
            Some(_) => next.copied().unwrap_or(self.function.statements.last_idx()),
            None => from,
        }
    }

    fn falls_off_the_end(&self, home: StmtId) -> bool {
        home == self.function.statements.last_idx()
            && self.function.statements[home].flow.falls_through()
    }

    /// Puts `lines` after a statement, past its `;` and its comment.
    fn insertion(&self, id: StmtId, lines: &str) -> Fix {
        let (source, statements) = (&self.reading.source, &self.function.statements);
        let end = statements[id].span.end();
        let rest = &source.text()[end..source.line_span(source.line_of(end)).end()];
        let is_alone = statements.get(id + 1).is_none_or(|next| next.line > source.line_of(end))
            && !rest.contains(['}', '*']);
        let skipped = rest.find(|c: char| !c.is_whitespace() && c != ';').filter(|_| !is_alone);
        let replacement = format!("\n{lines}{}", if skipped.is_some() { "\n" } else { "" });
        Fix {
            title: String::new(),
            span: Span::at(end + skipped.unwrap_or(rest.len())),
            replacement,
        }
    }

    fn ending(&self) -> String {
        if self.reading.language == Language::Bril {
            return "  ret;".into();
        }
        // Where every statement has a label, this one needs one too.
        let has_labels = self.function.statements[0].tags.number.is_some() && !self.is_numbered;
        format!("{}return", if has_labels { "leave_here: " } else { "" })
    }

    fn block(&self, name: &str, from: &Statement, target: Option<String>) -> String {
        match (self.reading.language, target) {
            (Language::Bril, Some(target)) => format!("{name}:\n  jmp {target};"),
            (Language::Bril, None) => format!("{name}:"),
            (_, Some(target)) if from.action == Action::Arrows => {
                format!("{name}:\n{name} -> {target}")
            }
            (_, Some(target)) => format!("{name}: goto {target}"),
            (_, None) => format!("{name}: nop"),
        }
    }
}
