//! Colours and margins for the part of the text that is in view.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

use super::{Lights, code};
use crate::ir::{Statement, StmtId, VarSet};
use crate::lesson::{Link, Tone};
use crate::study::Study;
use crate::syntax::{Reading, Role};

/// A very long line is all in view as far as the editor can tell. It is coloured only so far.
const MOST_MARKS: usize = 5000;
const MOST_EFFECTS: usize = 12;

/// What the editor draws over its text. Offsets are in UTF-16.
#[derive(Debug, Serialize, Tsify)]
pub struct EditorView {
    marks: Vec<MarkView>,
    lines: Vec<LineView>,
    /// The lines that this describes.
    covers: Range<usize>,
    /// The line to scroll into view.
    focus: Option<usize>,
}

#[derive(Debug, Serialize, Tsify)]
struct MarkView {
    from: usize,
    to: usize,
    role: Role,
    link: Option<String>,
}

/// A line on which a statement starts.
#[derive(Debug, Serialize, Tsify)]
struct LineView {
    line: usize,
    /// The first block that starts on this line.
    starts: Option<String>,
    links: String,
    tone: Option<Tone>,
    /// Whether the line is in the current block.
    current: bool,
    unreachable: bool,
    /// What the line reads and writes, if that was asked for.
    effects: Option<String>,
}

/// The bytes of some lines.
fn bytes(reading: &Reading, lines: &Range<usize>) -> Range<usize> {
    let start_of = |line: usize| reading.source.line_span(line.max(1)).start();
    start_of(lines.start)..start_of(lines.end.max(lines.start))
}

impl EditorView {
    /// The colours alone, which a text with errors has too.
    pub(super) fn of(reading: &Reading, covers: Range<usize>, focus: Option<usize>) -> Self {
        let source = &reading.source;
        let marks = code::marks_in(reading, bytes(reading, &covers))
            .iter()
            .filter(|mark| mark.role != Role::Plain);
        let marks = marks.take(MOST_MARKS).map(|mark| MarkView {
            from: source.utf16(mark.span.start()),
            to: source.utf16(mark.span.end()),
            role: mark.role,
            link: code::link(mark, source),
        });
        Self { marks: marks.collect(), lines: Vec::new(), covers, focus }
    }

    /// Adds which block each line is in.
    pub(super) fn annotate(&mut self, study: &Study, lights: &Lights, with_effects: bool) {
        let Study { function, cfg, .. } = study;
        let in_view = bytes(&study.reading, &self.covers);
        let lines_end = self.covers.end;
        let first = function
            .statements
            .raw
            .partition_point(|statement| statement.span.end() < in_view.start);
        let is_in_view = |(_, statement): &(StmtId, &Statement)| statement.line < lines_end;
        for (id, statement) in function
            .statements
            .iter_enumerated()
            .skip(first)
            .take_while(is_in_view)
            .take(MOST_MARKS)
        {
            let block = cfg.block_of(id);
            if !lights.has_block(block) {
                break;
            }
            if lights.struck.contains(id) {
                let [from, to] = [statement.span.start(), statement.span.end()]
                    .map(|offset| study.reading.source.utf16(offset));
                self.marks.push(MarkView { from, to, role: Role::Skipped, link: None });
            }
            let starts =
                (cfg.blocks[block].leader.statement == id).then(|| study.name(block).into());
            let view = LineView {
                line: statement.line,
                starts,
                links: format!("{} {}", Link::Block(block), Link::Statement(id)),
                tone: lights.statements.get(&id).copied(),
                current: lights.current == Some(block),
                unreachable: !cfg.blocks[block].reachable && lights.built.is_none(),
                effects: with_effects.then(|| effects(study, id)),
            };
            match self.lines.last_mut().filter(|last| last.line == view.line) {
                Some(line) => line.absorb(view),
                None => self.lines.push(view),
            }
        }
    }
}

impl LineView {
    /// Takes in a further statement on the same line.
    fn absorb(&mut self, next: Self) {
        self.starts = self.starts.take().or(next.starts);
        self.links = format!("{} {}", self.links, next.links);
        self.tone = self.tone.or(next.tone);
        self.current |= next.current;
        self.unreachable &= next.unreachable;
        self.effects = self
            .effects
            .take()
            .zip(next.effects)
            .map(|(first, second)| format!("{first} | {second}"));
    }
}

/// `reads a i; writes t`
fn effects(Study { function, .. }: &Study, id: StmtId) -> String {
    let named = function.named_reads(id);
    let kinds = [
        ("reads", named.clone()),
        ("may read", function.reads(id).minus(&named)),
        ("writes", function.writes(id)),
        ("may write", function.possible_writes(id)),
    ];
    let phrase = |(verb, set): (&str, VarSet)| {
        let names: Vec<_> =
            set.iter().take(MOST_EFFECTS).map(|var| function.variables[var].as_str()).collect();
        format!("{verb} {}{}", names.join(" "), if set.len() > names.len() { " …" } else { "" })
    };
    kinds.into_iter().filter(|(_, set)| !set.is_empty()).map(phrase).collect::<Vec<_>>().join("; ")
}
