//! Colours and margins for the part of the text that is in view.

use std::ops::Range;
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use super::{Lights, code};
use crate::ir::print::Role;
use crate::ir::{Action, Effects, StmtId, VarSet, is_temporary};
use crate::lesson::{Link, Tone};
use crate::study::Study;
use crate::syntax::Reading;

/// A very long line is all in view as far as the editor can tell. It is coloured only so far.
const MOST_MARKS: usize = 5000;
const MOST_EFFECTS: usize = 12;

/// What the editor draws over its text. Offsets are in UTF-16.
#[derive(Debug, Serialize, Tsify)]
pub struct EditorView {
    marks: Vec<MarkView>,
    lines: Vec<LineView>,
    /// The text that the step is about, where that is part of a line.
    lit: Option<Range<usize>>,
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
#[derive(Debug, Default, Serialize, Tsify)]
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
        Self { marks: marks.collect(), lines: Vec::new(), lit: None, covers, focus }
    }

    /// Adds which block each line is in. A pass may have made other blocks of the function that is `drawn`.
    pub(super) fn annotate(
        &mut self,
        study: &Study,
        drawn: &Study,
        lights: &Lights,
        with_effects: bool,
    ) {
        let drawn =
            if Rc::ptr_eq(&drawn.body.listing, &study.body.listing) { drawn } else { study };
        let (Study { body, cfg, .. }, reading) = (drawn, &study.program.reading);
        // The step of a `for` runs after its body, so statements need not be in the text's order.
        let in_view = body
            .listing
            .statements
            .iter_enumerated()
            .filter(|(_, listed)| self.covers.contains(&listed.line));
        let mut shown: Vec<_> = in_view.take(MOST_MARKS).collect();
        shown.sort_by_cached_key(|(_, listed)| listed.line);
        self.lit = lights
            .source
            .map(|span| reading.source.utf16(span.start())..reading.source.utf16(span.end()));
        for (id, statement) in shown {
            let block = body.homes[id];
            // Until its block is known, a line can be picked, but gives nothing away.
            if lights.absent.blocks.contains(block) {
                let links = Link::Statement(id).to_string();
                self.add(LineView { line: statement.line, links, ..LineView::default() });
                continue;
            }
            let is_gone =
                body.statements[id].action == Action::Removed && !body.code(block).contains(&id);
            // What a translation has made is not the text's to lose.
            if (is_gone || lights.struck.contains(id))
                && (statement.made.is_none()
                    || statement.code.assigned().any(|var| !is_temporary(&body.variables[var])))
            {
                let [from, to] = [statement.span.start(), statement.span.end()]
                    .map(|offset| reading.source.utf16(offset));
                self.marks.push(MarkView { from, to, role: Role::Skipped, link: None });
            }
            if is_gone {
                continue;
            }
            let starts = (body.blocks[block].leader == Some(id)).then(|| drawn.name(block).into());
            self.add(LineView {
                line: statement.line,
                starts,
                links: format!("{} {}", Link::Block(block), Link::Statement(id)),
                tone: lights.statements.get(&id).copied().filter(|_| lights.source.is_none()),
                current: lights.current == Some(block),
                unreachable: !cfg.blocks[block].reachable && !lights.absent.reachability,
                effects: with_effects.then(|| effects(study, id)),
            });
        }
    }

    fn add(&mut self, view: LineView) {
        match self.lines.last_mut().filter(|last| last.line == view.line) {
            Some(line) => line.absorb(view),
            None => self.lines.push(view),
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
fn effects(Study { body, .. }: &Study, id: StmtId) -> String {
    let Effects { named, reads, writes, may_write, .. } = body.effects(id);
    let unnamed = reads.minus(&named);
    let kinds =
        [("reads", named), ("may read", unnamed), ("writes", writes), ("may write", may_write)];
    let phrase = |(verb, set): (&str, VarSet)| {
        let names: Vec<_> = set.iter().take(MOST_EFFECTS).map(|var| &body.variables[var]).collect();
        format!("{verb} {}{}", names.join(" "), if set.len() > names.len() { " …" } else { "" })
    };
    kinds.into_iter().filter(|(_, set)| !set.is_empty()).map(phrase).collect::<Vec<_>>().join("; ")
}
