//! Cuts lines into clauses: each is at most one statement, with whatever stands in its margin.
//!
//! A line can hold several clauses, and an `if … else` can spread one over several lines.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use crate::limits::{self, Exceeded};
use crate::syntax::tac::shapes::margin::{self, Name, Number};
use crate::syntax::tac::shapes::sign::{self, Sign};
use crate::syntax::tac::tokens::token::{Kind, Tokens, mark};
use crate::syntax::tac::tokens::words;
use crate::syntax::{Role, Source};

/// Braces, headings and declarations are clauses but not statements, so this is only a guard
/// on memory. The exact limit is checked once the statements are known.
const MOST_CLAUSES: usize = 4 * limits::STATEMENTS;

#[derive(Clone, Debug, Default)]
pub struct Clause<'a> {
    pub heading: Option<Name>,
    pub number: Option<Number>,
    /// The label, and the tokens that spell it.
    pub label: Option<(Name, Tokens<'a>)>,
    /// The statement, which may be empty.
    pub body: Tokens<'a>,
    /// Whether the clause is in a table's row, where `|` is not an operator.
    pub in_table: bool,
    /// Where the body starts among all the tokens.
    start: usize,
}

impl Clause<'_> {
    pub fn has_margin(&self) -> bool {
        self.heading.is_some() || self.number.is_some() || self.label.is_some()
    }

    /// Whether the body is the one symbol `brace`.
    pub fn is(&self, brace: &str) -> bool {
        matches!(self.body, [only] if only.is(brace))
    }
}

/// Cuts up the lines of one listing.
pub struct Cutter<'a> {
    source: &'a Source,
    tokens: Tokens<'a>,
    /// Whether the listing assigns with other signs only, and so uses `←` for notes alone.
    arrows_are_notes: bool,
    /// The words that jumps name, and that are nowhere followed by a colon.
    undefined: HashSet<Cow<'a, str>>,
}

impl<'a> Cutter<'a> {
    pub fn new(source: &'a Source, tokens: Tokens<'a>, lines: &[Range<usize>]) -> Self {
        let undefined = undefined_targets(tokens, lines);
        let mut cutter = Self { source, tokens, arrows_are_notes: false, undefined };
        if tokens.iter().any(|token| token.is("←")) {
            let clauses = lines.iter().flat_map(|line| cutter.line(line.clone()));
            let signs: Vec<_> = clauses.filter_map(|clause| certain_sign(clause.body)).collect();
            cutter.arrows_are_notes = !signs.is_empty() && !signs.contains(&"←");
        }
        cutter
    }

    /// The clauses of all `lines`.
    pub fn all(&self, lines: &[Range<usize>]) -> Result<Vec<Clause<'a>>, Exceeded> {
        let mut clauses: Vec<Clause> = Vec::new();
        for clause in lines.iter().flat_map(|line| self.line(line.clone())) {
            match clauses.last_mut() {
                Some(last) if continues_branch(last.body, &clause) => {
                    last.body = &self.tokens[last.start..clause.start + clause.body.len()];
                }
                _ => clauses.push(clause),
            }
            if clauses.len() > MOST_CLAUSES {
                return Err(Exceeded::Statements);
            }
        }
        Ok(clauses)
    }

    /// The clauses of one line, or of the end of one.
    pub fn line(&self, mut rest: Range<usize>) -> impl Iterator<Item = Clause<'a>> {
        let in_table = self.tokens[rest.clone()].iter().take(2).any(|token| token.is("|"));
        let clauses = std::iter::from_fn(move || {
            (!rest.is_empty()).then(|| {
                let mut clause = Clause { in_table, ..Clause::default() };
                if self.margin(&mut clause, &mut rest) {
                    self.body(&mut clause, &mut rest);
                }
                clause
            })
        });
        clauses.filter(|clause| clause.has_margin() || !clause.body.is_empty())
    }

    /// Reads the margin. Returns false at a second label, which starts a clause of its own.
    fn margin(&self, clause: &mut Clause<'a>, rest: &mut Range<usize>) -> bool {
        loop {
            let tokens = &self.tokens[rest.clone()];
            let without_colon = || {
                let in_cell =
                    margin::label_in_cell(tokens, self.source).filter(|_| clause.label.is_none());
                in_cell.or_else(|| margin::label_without_colon(tokens, &self.undefined))
            };
            if clause.in_table && tokens.first().is_some_and(|token| token.is("|")) {
                rest.start += 1;
            } else if let Some((heading, length)) =
                margin::heading(tokens).filter(|_| !clause.has_margin())
            {
                mark(&tokens[..length], Role::Label);
                clause.heading = Some(heading);
                rest.start += length;
            } else if let Some((number, length)) =
                margin::number(tokens).filter(|_| clause.number.is_none())
            {
                mark(&tokens[..length], Role::Number);
                clause.number = Some(number);
                rest.start += length;
            } else if let Some((label, length)) = margin::label(tokens).or_else(without_colon) {
                if clause.label.is_some() {
                    return false;
                }
                for token in &tokens[..length] {
                    let is_keyword = token.kind == Kind::Word && token.span < label.span;
                    token.role.set(if is_keyword { Role::Keyword } else { Role::Label });
                }
                clause.label = Some((label, &tokens[..length]));
                rest.start += length;
            } else {
                return true;
            }
        }
    }

    /// Reads up to a `;`, a brace, a `←` note or the end of the line.
    fn body(&self, clause: &mut Clause<'a>, rest: &mut Range<usize>) {
        let tokens = &self.tokens[rest.clone()];
        let (mut length, mut taken) = match tokens.iter().position(|t| t.is_any(&[";", "{", "}"])) {
            None => (tokens.len(), tokens.len()),
            Some(at) if tokens[at].is(";") => (at, at + 1),
            Some(0) => (1, 1),
            Some(at) => (at, at),
        };
        if let Some(note) = self.note(&tokens[..length]) {
            mark(&tokens[note..], Role::Comment);
            (length, taken) = (note, tokens.len());
        }
        while clause.in_table && length > 0 && tokens[length - 1].is("|") {
            length -= 1;
        }
        clause.start = rest.start;
        clause.body = &tokens[..length];
        rest.start += taken;
    }

    /// Where a note starts: at any `←` but the one that assigns.
    fn note(&self, body: Tokens) -> Option<usize> {
        let mut arrows = (0..body.len()).filter(|&at| body[at].is("←"));
        let first = arrows.next()?;
        let assigns = !self.arrows_are_notes && sign::find(body).is_some_and(|s| s.at == first);
        let note = if assigns { arrows.next()? } else { first };
        // In `x ← y ← 0` what follows is a value, and the statement is better refused than cut
        // short.
        let is_value = match &body[note + 1..] {
            [first, rest @ ..]
                if first.kind == Kind::Number
                    || first.kind == Kind::Word && first.text.len() <= 2 =>
            {
                rest.first().is_none_or(|next| {
                    next.is_any(&["+", "-", "*", "/", "["])
                        || first.kind == Kind::Number && words::starts_statement(next)
                })
            }
            _ => false,
        };
        (!is_value || self.arrows_are_notes && body.len() == note + 2).then_some(note)
    }
}

fn undefined_targets<'a>(tokens: Tokens<'a>, lines: &[Range<usize>]) -> HashSet<Cow<'a, str>> {
    let pairs = || lines.iter().flat_map(|line| tokens[line.clone()].windows(2));
    // Nearly every listing has no line that could be such a label, and is spared the search.
    let could_be_label = |line: &Range<usize>| {
        let line = &tokens[line.clone()];
        let rest = &line[margin::number(line).map_or(0, |(_, length)| length)..];
        rest.first().is_some_and(|word| word.kind == Kind::Word)
            && rest.get(1).is_none_or(|next| next.kind == Kind::Word || next.is(";"))
            && !words::is_keyword(&rest[0])
    };
    if !lines.iter().any(could_be_label) {
        return HashSet::new();
    }
    let mut targets: HashSet<_> =
        pairs().filter(|pair| pair[0].is_word(words::GOTO)).map(|pair| pair[1].name()).collect();
    for pair in pairs().filter(|pair| pair[1].is(":")) {
        targets.remove(&pair[0].name());
    }
    targets
}

/// The sign of an assignment that can be nothing else. `halt ← leader` and `f(x) ← leader` can.
fn certain_sign<'a>(body: Tokens<'a>) -> Option<&'a str> {
    let Sign { at, .. } = sign::find(body)?;
    let doubtful =
        at == 1 && words::starts_statement(&body[0]) || body[1].is("(") && !body[0].is("*");
    (!doubtful).then_some(body[at].text)
}

/// Whether `next` is the `goto` or the `else` of the `if` in `body`.
fn continues_branch(body: Tokens, next: &Clause) -> bool {
    let ([first, .., last], [word, ..]) = (body, next.body) else { return false };
    if next.has_margin()
        || !(first.is_word(words::IF_TRUE) || first.is_word(words::IF_FALSE))
        || sign::find(body).or(sign::find(next.body)).is_some()
    {
        return false;
    }
    let has = |words| body.iter().any(|token| token.is_word(words));
    if word.is_word(&["else"]) {
        has(words::GOTO) && !has(&["else"])
    } else {
        // `goto else` jumps to a label of that name, and is complete.
        let awaits_else_target =
            last.is_word(&["else"]) && !body[body.len() - 2].is_word(words::GOTO);
        word.is_word(words::GOTO) && (awaits_else_target || !has(words::GOTO) && !has(&["else"]))
    }
}
