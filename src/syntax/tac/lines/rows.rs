//! Undoes what copying a table does to a listing's lines.

use std::ops::Range;

use crate::ir::Span;
use crate::syntax::tac::shapes::{margin, sign};
use crate::syntax::tac::tokens::lexer::Lexed;
use crate::syntax::tac::tokens::token::{Token, Tokens, span_of};
use crate::syntax::tac::tokens::words;
use crate::syntax::{Diagnostic, Source};

/// What a header row calls the column of statements.
const CODE: words::Words = &[
    "code",
    "statement",
    "statements",
    "stmt",
    "instruction",
    "instructions",
    "instr",
    "tac",
    "program",
];

/// Makes each line hold one row, and no more of it than its margin and its code.
pub fn tidy<'a>(mut lexed: Lexed<'a>, source: &Source) -> Lexed<'a> {
    join_numbers(&lexed.tokens, &mut lexed.lines);
    lexed.errors.extend(sets_before_code(&lexed, source));
    lexed.other_columns = drop_later_columns(&lexed.tokens, &mut lexed.lines, source);
    lexed
}

/// Where numbers and statements take turns, each number belongs to the line below.
fn join_numbers(tokens: Tokens, lines: &mut Vec<Range<usize>>) {
    let number =
        |line: &Range<usize>| margin::number(&tokens[line.clone()]).map(|(_, length)| length);
    let is_lone = |line: &Range<usize>| number(line) == Some(line.len());
    let Some(first) = lines.iter().position(is_lone) else { return };
    let is_heading = |line: &Range<usize>| margin::heading(&tokens[line.clone()]).is_some();
    let takes_turns = lines[first..].windows(2).all(|pair| {
        is_lone(&pair[1]) || is_heading(&pair[1]) || is_lone(&pair[0]) && number(&pair[1]).is_none()
    });
    let has_code_above = lines[..first].iter().any(|line| is_code(&tokens[line.clone()]));
    if takes_turns && !has_code_above {
        lines.dedup_by(|below, above| {
            let joins = is_lone(above) && !is_lone(below) && !is_heading(below);
            if joins {
                above.end = below.end;
            }
            joins
        });
    }
}

/// The error for a column of sets to the left of the code, whose names would pass for labels.
fn sets_before_code(Lexed { tokens, lines, .. }: &Lexed, source: &Source) -> Option<Diagnostic> {
    const SETS: words::Words = &["live", "in", "out", "use", "def", "gen", "kill"];
    let rows = lines.iter().take(8).map(|line| &tokens[line.clone()]);
    let misplaced = |row: Tokens| {
        let code = row.iter().position(|token| token.is_word(CODE))?;
        let sets = row[..code].iter().position(|token| token.is_word(SETS))?;
        cells(row, source)
            .iter()
            .any(|cell| (sets + 1..=code).contains(&cell.start))
            .then(|| row[sets].span)
    };
    let span = rows.take_while(|row| !is_code(row)).find_map(misplaced)?;
    Some(Diagnostic::error(
        span,
        "this column of sets comes before the code: move it after, or delete it",
    ))
}

/// Under a header row, what follows the column of statements is the exercise's working.
fn drop_later_columns(tokens: Tokens, lines: &mut Vec<Range<usize>>, source: &Source) -> Vec<Span> {
    let cells = |line: &Range<usize>| cells(&tokens[line.clone()], source);
    let above_code = lines.iter().take_while(|line| !is_code(&tokens[(*line).clone()]));
    let is_header = |line: &Range<usize>| {
        let row = &tokens[line.clone()];
        let names_code = row.iter().any(|token| token.is_word(CODE));
        let has_bars = row.iter().any(|token| token.is("|"));
        cells(line).len() > 1
            && (names_code
                || has_bars
                    && row.iter().all(|token| token.whole_number().is_none())
                    && cells(line).iter().all(|cell| !cell.is_empty()))
    };
    let Some(header) = above_code.take(8).position(is_header) else { return Vec::new() };
    let columns = cells(&lines[header]);
    let holds = |line: &Range<usize>, test: fn(Tokens) -> bool| {
        cells(line).into_iter().position(|cell| test(&tokens[line.clone()][cell]))
    };
    let named = holds(&lines[header], |cell| cell.iter().any(|token| token.is_word(CODE)));
    let first_code = || lines[header..].iter().find_map(|line| holds(line, is_code));
    let Some(code) = named.or_else(first_code).filter(|code| code + 1 < columns.len()) else {
        return Vec::new();
    };
    let mut skipped = vec![span_of(&tokens[lines.remove(header)])];
    for line in &mut lines[header..] {
        // With more cells than the header, one `|` is an operator, and there is no telling which.
        let row = cells(line);
        if (code + 1..=columns.len()).contains(&row.len()) && row[code].end < line.len() {
            let end = line.start + row[code].end;
            skipped.push(span_of(&tokens[end..line.end]));
            line.end = end;
        }
    }
    lines.retain(|line| !line.is_empty());
    skipped
}

/// The tokens of each cell of a row, which has `|` or else tabs between them.
fn cells(row: Tokens, source: &Source) -> Vec<Range<usize>> {
    let has_bars = row.iter().any(|token| token.is("|"));
    let tabs_before = |token: &Token| {
        let before = &source.text()[..token.span.start()];
        before.chars().rev().take_while(|&c| c == '\t' || c == ' ').filter(|&c| c == '\t').count()
    };
    let mut cells = vec![Range::default()];
    for (at, token) in row.iter().enumerate() {
        if token.is("|") {
            cells.push(at + 1..at + 1);
            continue;
        }
        if !has_bars {
            cells.extend(std::iter::repeat_n(at..at, tabs_before(token)));
        }
        if let Some(cell) = cells.last_mut() {
            cell.end = at + 1;
        }
    }
    // The bars at either end of a row are its frame.
    cells.pop_if(|_| row.last().is_some_and(|token| token.is("|")));
    cells.drain(..usize::from(row[0].is("|")));
    cells
}

/// Whether some tokens hold an assignment or a jump.
fn is_code(tokens: Tokens) -> bool {
    (0..tokens.len().min(8)).any(|at| sign::find(&tokens[at..]).is_some())
        || tokens.iter().any(|token| token.is_word(words::GOTO) || token.is("=>"))
}
