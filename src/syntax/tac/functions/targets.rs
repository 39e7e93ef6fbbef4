//! Looks up where each jump goes: a label, a heading, a line number, or out of the function.

use std::collections::{HashMap, HashSet};

use super::entry::Entry;
use crate::ir::{Action, Flow, Landing, StmtId, Target, is_block_name, is_definition_name};
use crate::syntax::labels::Labels;
use crate::syntax::tac::lines::outline::Outline;
use crate::syntax::tac::shapes::margin::{self, Name, Number};
use crate::syntax::tac::statements::arrows;
use crate::syntax::tac::tokens::words;
use crate::syntax::{Diagnostic, Role, Source};

/// Where every line is `label: statement`, the labels are line numbers.
pub fn labels_are_numbers(entries: &[Entry]) -> bool {
    entries.iter().all(|entry| {
        entry.label.is_some() && entry.number.is_none() && entry.meaning.action != Action::Label
    })
}

/// Tells the labels that only name their lines from those that start blocks. Nothing jumps to them,
/// and they either name definitions, as `d1` does, or stand inside the blocks of a drawn graph.
pub fn name_lines(entries: &mut [Entry]) {
    let is_drawn = entries.iter().any(|entry| entry.meaning.action == Action::Arrows);
    let could_be = |entry: &Entry| {
        entry.label.as_ref().is_some_and(|label| {
            let is_inside_block = is_drawn && !is_block_name(&label.text);
            is_inside_block || is_definition_name(&label.text)
        }) && entry.number.is_none()
            && !matches!(entry.meaning.action, Action::Label | Action::Arrows)
    };
    if labels_are_numbers(entries) || !entries.iter().any(could_be) {
        return;
    }
    let sources = entries.iter().filter_map(|entry| Some(arrows::parse(entry.tokens)?.0.text));
    let targets = entries.iter().flat_map(|entry| entry.meaning.flow.targets());
    let mentioned: HashSet<_> = targets.map(|name| name.text.clone()).chain(sources).collect();
    for entry in entries.iter_mut().filter(|entry| could_be(entry)) {
        entry.line_name = entry.label.take_if(|label| !mentioned.contains(&label.text));
    }
}

/// Takes the flow out of each entry, and returns it with its targets looked up.
pub fn resolve(
    outline: &Outline,
    entries: &mut [Entry],
    source: &Source,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Flow<Landing>> {
    let take = |entry: &mut Entry| std::mem::replace(&mut entry.meaning.flow, Flow::Next);
    let flows: Vec<_> = entries.iter_mut().map(take).collect();

    let mut targets = Targets {
        entries,
        source,
        labels: Labels::new(source),
        numbers: HashMap::new(),
        last_number: None,
        labels_are_numbers: entries.len() > 1 && labels_are_numbers(entries),
        exit_words: words::EXIT_TARGET.to_vec(),
        diagnostics,
    };
    targets.define_labels();
    targets.refuse_labels_as_operands();
    targets.define_numbers(outline.clauses.iter().filter_map(|clause| clause.number));
    flows.iter().map(|flow| flow.map(|name| targets.look_up(name))).collect()
}

struct Targets<'a> {
    entries: &'a [Entry<'a>],
    source: &'a Source,
    labels: Labels<'a, StmtId>,
    numbers: HashMap<u64, Landing>,
    last_number: Option<u64>,
    labels_are_numbers: bool,
    /// The words that mean "leave". Beside a label `End` or `L_end`, `goto end` is more likely a
    /// slip.
    exit_words: Vec<&'static str>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Targets<'_> {
    fn define_labels(&mut self) {
        for (id, entry) in self.entries.iter().enumerate() {
            let heading = entry
                .heading
                .iter()
                .filter(|h| entry.label.as_ref().is_none_or(|l| l.text != h.text));
            for Name { text, span } in heading.chain(&entry.label) {
                self.diagnostics.extend(self.labels.define(text, *span, StmtId::new(id)).err());
                let stem = label_stem(text);
                self.exit_words.retain(|word| !label_stem(word).eq_ignore_ascii_case(stem));
            }
        }
    }

    /// `(<, a, b, L1)` and `jz(a, L1)` would be read as statements that do not jump.
    fn refuse_labels_as_operands(&mut self) {
        for entry in self.entries {
            if let [first, .., comma, name, close] = entry.tokens
                && comma.is(",")
                && close.is(")")
                && name.role.get() == Role::Variable
                && self.labels.get(&name.name()).is_some()
                && (matches!(entry.meaning.action, Action::Evaluate(_))
                    || first.is("(") && entry.tokens[1].is_any(&["<", "<=", ">", ">=", "==", "!="]))
            {
                let message = format!(
                    "{0} is a label, but this is not a jump that tacflow knows: write if a < b \
                     goto {0}, or (j<, a, b, {0})",
                    name.text
                );
                self.diagnostics.push(Diagnostic::error(name.span, message));
            }
        }
    }

    /// A number on a line that holds no statement, such as a declaration, means the next one.
    fn define_numbers(&mut self, numbers: impl Iterator<Item = Number>) {
        for Number { value, span } in numbers {
            if let Some(last) = self.last_number.replace(value).filter(|&last| last >= value) {
                let message =
                    format!("the line numbers are out of order: {value} comes after {last}");
                self.diagnostics.push(Diagnostic::error(span, message));
            }
            let is_earlier =
                |entry: &Entry| entry.number.map_or(entry.span, |n| n.span).start() < span.start();
            self.numbers.insert(value, self.statement(self.entries.partition_point(is_earlier)));
        }
    }

    fn statement(&self, index: usize) -> Landing {
        if index < self.entries.len() { Target::At(StmtId::new(index)) } else { Target::Exit }
    }

    /// Where `name` leads. After an error the answer does not matter.
    fn look_up(&mut self, name: &Name) -> Landing {
        let Name { text, span } = name;
        // `goto 7` may go to `Step 7:`, and `goto Step 7` to the line numbered 7.
        if let Some(id) = self.labels.get(text).or_else(|| self.labels.get(&margin::step(text))) {
            return Target::At(id);
        }
        let (target, diagnostic) =
            if let Ok(number) = text.trim_start_matches(&margin::step("")).parse() {
                self.number(number, name)
            } else if self.exit_words.iter().any(|exit| exit.eq_ignore_ascii_case(text)) {
                let note = format!("no line is labelled {text}, so this jump leaves the function");
                (Target::Exit, (text != "EXIT").then(|| Diagnostic::note(*span, note)))
            } else if self.follows_last_label(text) {
                (Target::Exit, Some(past_the_end(name)))
            } else {
                let last = self.entries.last().map_or(*span, |entry| entry.span);
                let end = self.source.line_span(self.source.line_of(last.end())).end();
                (Target::Exit, Some(self.labels.missing(text, *span, end)))
            };
        self.diagnostics.extend(diagnostic);
        target
    }

    fn number(&self, number: u64, name: &Name) -> (Landing, Option<Diagnostic>) {
        let error = |message: String| (Target::Exit, Some(Diagnostic::error(name.span, message)));
        if let Some(&target) = self.numbers.get(&number) {
            return (target, None);
        }
        if let Some(last) = self.last_number {
            let line = |entry: &Entry| self.source.line_of(entry.span.start());
            let last_line = self
                .entries
                .iter()
                .rev()
                .take_while(|entry| Some(line(entry)) == self.entries.last().map(line));
            let ends_numbered = last_line.take(64).any(|entry| entry.number.is_some());
            return match ends_numbered && number.checked_sub(1) == Some(last) {
                true => (Target::Exit, Some(past_the_end(name))),
                false => error(format!("no line is numbered {number}")),
            };
        }
        let count = self.entries.len();
        match usize::try_from(number).ok().and_then(|number| number.checked_sub(1)) {
            Some(index) if index < count => {
                let line = self.source.line_of(self.entries[index].span.start());
                let note = format!(
                    "the lines have no numbers, so {number} is taken to be statement {number}, on \
                     line {line}"
                );
                (self.statement(index), Some(Diagnostic::note(name.span, note)))
            }
            Some(index) if index == count => (Target::Exit, Some(past_the_end(name))),
            _ => error(format!(
                "the lines have no numbers, and there is no statement {number} among the {count}"
            )),
        }
    }

    /// Whether the labels are line numbers that end at, say, `L8`, and `name` is `L9`.
    fn follows_last_label(&self, name: &str) -> bool {
        fn split(label: &str) -> Option<(&str, u64)> {
            let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((stem, label[stem.len()..].parse().ok()?))
        }
        let last = self.entries.last().and_then(|entry| split(&entry.label.as_ref()?.text));
        let previous = split(name).and_then(|(stem, number)| Some((stem, number.checked_sub(1)?)));
        self.labels_are_numbers && last.is_some() && last == previous
    }
}

/// `end` for `Lend`, `.L_end` and `end`.
pub fn label_stem(label: &str) -> &str {
    label.trim_matches(['_', '.', 'l', 'L'])
}

fn past_the_end(name: &Name) -> Diagnostic {
    let note = format!("{} is one past the last line, so this jump leaves the function", name.text);
    Diagnostic::note(name.span, note)
}
