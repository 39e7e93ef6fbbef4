//! A statement as coloured pieces, with the same marks that colour the editor.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

use crate::ir::print::Role;
use crate::ir::{Listed, StmtId};
use crate::lesson::{Lesson, Line, Link, Moment, columns};
use crate::syntax::{self, Mark, Reading, Source};

/// A statement is cut off after so many characters.
const LONGEST: usize = 64;

/// A run of text in one colour.
#[derive(Debug, Serialize, Tsify)]
pub struct Piece {
    pub text: String,
    pub role: Role,
    pub link: Option<String>,
}

/// The marks that overlap some bytes.
pub fn marks_in(reading: &Reading, bytes: Range<usize>) -> &[Mark] {
    let marks =
        &reading.marks[reading.marks.partition_point(|mark| mark.span.end() <= bytes.start)..];
    &marks[..marks.partition_point(|mark| mark.span.start() < bytes.end)]
}

/// What lights up with a mark.
pub fn link(mark: &Mark, source: &Source) -> Option<String> {
    (mark.role == Role::Variable)
        .then(|| Link::Variable(&syntax::fold_name(source.slice(mark.span))).to_string())
}

/// How many characters wide the [`pieces`] of a statement are, at their widest.
pub fn width(lesson: &dyn Lesson, id: StmtId, gutter: Option<usize>) -> usize {
    let margin: usize = margin(lesson, id, gutter).iter().map(|piece| columns(&piece.text)).sum();
    let listed = lesson.study().body.origin(id).map_or(0, |listed| columns(&listed.text));
    (margin + listed.max(lesson.line_room(id))).min(LONGEST + 1)
}

/// What goes in front of a statement: its number if it has one or there is a `gutter`, and then its [`labels`].
fn margin(lesson: &dyn Lesson, id: StmtId, gutter: Option<usize>) -> Vec<Piece> {
    let (origin, mut pieces) = (lesson.study().body.origin(id), Vec::new());
    if gutter.is_some() || origin.is_some_and(|listed| listed.tags.number.is_some()) {
        let number = origin.map(Listed::known_as).unwrap_or_default();
        pieces.push(piece(format!("{number:>0$} ", gutter.unwrap_or(0)), Role::Number));
    }
    let labels = labels(lesson, id);
    if !labels.is_empty() {
        pieces.push(piece(labels, Role::Label));
    }
    pieces
}

/// A statement as it stands at `moment`, with its margin.
pub fn pieces(
    lesson: &dyn Lesson,
    moment: &Moment,
    id: StmtId,
    is_struck: bool,
    gutter: Option<usize>,
) -> Vec<Piece> {
    let (study, mut pieces) = (lesson.study(), margin(lesson, id, gutter));
    let margin = pieces.len();
    match (lesson.line(moment, id), study.body.origin(id)) {
        (Line::Listed, Some(listed)) => add_listed(&mut pieces, &study.program.reading, listed),
        (Line::Written(code), _) => pieces.extend(code.runs().map(|(text, role)| Piece {
            link: (role == Role::Variable).then(|| Link::Variable(text).to_string()),
            ..piece(text.into(), role)
        })),
        _ => {}
    }
    pieces[margin..].iter_mut().filter(|_| is_struck).for_each(|piece| piece.role = Role::Skipped);
    cut_off(pieces)
}

/// `L1: d3: `: the label in front of a statement, and what the lesson calls it. A block's label
/// stays at its top, whatever a pass puts there.
pub fn labels(lesson: &dyn Lesson, id: StmtId) -> String {
    let body = &lesson.study().body;
    let block = &body.blocks[body.homes[id]];
    let owner = match block.statements.first() == Some(&id) {
        true => block.leader,
        false => Some(id).filter(|&id| block.leader != Some(id)),
    };
    let (label, name) =
        (owner.and_then(|id| body.origin(id)?.label_in_front()), lesson.line_name(id));
    label.into_iter().chain(name.as_deref()).flat_map(|label| [label, ": "]).collect()
}

fn piece(text: String, role: Role) -> Piece {
    Piece { text, role, link: None }
}

fn add_listed(pieces: &mut Vec<Piece>, reading: &Reading, statement: &Listed) {
    let marks = marks_in(reading, statement.span.range());
    if marks.is_empty() {
        // The text is not the source's own, as with Bril in JSON.
        pieces.push(piece(statement.text.to_string(), Role::Plain));
    }
    let mut end = statement.span.start();
    for mark in marks.iter().filter(|mark| !mark.is_aside()).take(LONGEST + 1) {
        if let Some(last) = pieces.last_mut().filter(|_| mark.span.start() > end) {
            match last.role {
                Role::Plain => last.text.push(' '),
                _ => pieces.push(piece(" ".into(), Role::Plain)),
            }
        }
        let text = &reading.source.slice(mark.span).replace(['\r', '\n'], " ");
        match pieces.last_mut() {
            Some(last) if (last.role, mark.role) == (Role::Plain, Role::Plain) => {
                last.text.push_str(text)
            }
            _ => pieces
                .push(Piece { link: link(mark, &reading.source), ..piece(text.into(), mark.role) }),
        }
        end = mark.span.end();
    }
}

fn cut_off(mut pieces: Vec<Piece>) -> Vec<Piece> {
    let mut width = 0;
    let too_wide = pieces.iter().enumerate().find_map(|(index, piece)| {
        let overflows = |c: char| {
            width += columns(c.encode_utf8(&mut [0; 4]));
            width > LONGEST
        };
        Some((index, piece.text.find(overflows)?))
    });
    if let Some((index, at)) = too_wide {
        pieces.truncate(index + 1);
        pieces[index].text.replace_range(at.., "…");
    }
    pieces
}
