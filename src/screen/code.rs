//! A statement as coloured pieces, with the same marks that colour the editor.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;
use unicode_width::UnicodeWidthChar;

use crate::ir::Statement;
use crate::layout::columns;
use crate::lesson::Link;
use crate::syntax::print::Code;
use crate::syntax::{self, Mark, Reading, Role, Source};

/// A statement is cut off after so many characters.
pub const LONGEST: usize = 64;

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

/// How many characters wide the [`pieces`] of `statement` are.
pub fn width(statement: &Statement, gutter: Option<usize>) -> usize {
    let number =
        statement.tags.number.as_deref().map(columns).max(gutter).map_or(0, |digits| digits + 1);
    let label = statement.label_in_front().map_or(0, |label| columns(label) + 2);
    (number + label + columns(&statement.text)).min(LONGEST + 1)
}

/// The statement with its label, and its number if it has one or there is a `gutter`.
pub fn pieces(reading: &Reading, statement: &Statement, gutter: Option<usize>) -> Vec<Piece> {
    let piece = |text: String, role| Piece { text, role, link: None };
    let mut pieces = Vec::new();
    pieces.extend(
        gutter
            .or(statement.tags.number.as_ref().map(|_| 0))
            .map(|digits| number(Some(statement), digits)),
    );
    pieces.extend(statement.label_in_front().map(|label| piece(format!("{label}: "), Role::Label)));

    let marks = marks_in(reading, statement.span.range());
    if marks.is_empty() {
        // The text is not the source's own, as with Bril in JSON.
        pieces.push(piece(statement.text.to_string(), Role::Plain));
    }
    let mut end = statement.span.start();
    for mark in marks.iter().filter(|mark| mark.role != Role::Comment).take(LONGEST + 1) {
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
    cut_off(pieces)
}

/// A statement's number, or a blank for a line that is none, in a gutter of so many digits.
pub fn number(statement: Option<&Statement>, digits: usize) -> Piece {
    let number = statement.map(Statement::known_as).unwrap_or_default();
    Piece { text: format!("{number:>digits$} "), role: Role::Number, link: None }
}

/// A line that a lesson wrote.
pub fn written(code: Code) -> Vec<Piece> {
    let piece = |(text, role): (String, Role)| Piece {
        link: (role == Role::Variable).then(|| Link::Variable(&text).to_string()),
        text,
        role,
    };
    cut_off(code.into_iter().map(piece).collect())
}

fn cut_off(mut pieces: Vec<Piece>) -> Vec<Piece> {
    let mut width = 0;
    let too_wide = pieces.iter().enumerate().find_map(|(index, piece)| {
        let overflows = |c: char| {
            width += c.width().unwrap_or(1);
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
