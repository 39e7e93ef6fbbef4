//! GCC's dumps, from `-fdump-tree-gimple` and `-fdump-tree-cfg`.
//!
//! They look like any other listing, but mean what C does: `^` is exclusive or, a name that the
//! function does not declare is a global, a variable has a type, and `abort ()` does not return.

mod body;
mod names;
mod statement;
mod types;
mod value;

use std::collections::HashSet;

use crate::syntax::labels::Labels;
use crate::syntax::tac::lines::marks::{add_marks, skip_title};
use crate::syntax::tac::lines::prose;
use crate::syntax::tac::tokens::lexer::{self, Semicolon};
use crate::syntax::tac::tokens::token::{Tokens, outside_brackets, span_of, split_at_commas};
use crate::syntax::{Diagnostic, Mark, Parsed, Role, Source};

/// One function of a dump.
struct Dumped<'a> {
    header: Header<'a>,
    /// The lines between its braces.
    lines: Vec<Tokens<'a>>,
    /// The blocks that the comments above it give no successor, such as `<bb 3>`.
    dead_ends: HashSet<String>,
}

/// `int f (int a, char * b)`
struct Header<'a> {
    name: Tokens<'a>,
    parameters: Vec<Tokens<'a>>,
}

pub fn parse(source: &Source) -> Result<Parsed, Diagnostic> {
    let lexed = lexer::lex(source, Semicolon::EndsStatement);
    let mut parsed = Parsed { diagnostics: lexed.errors.clone(), ..Parsed::default() };
    let mut lines = join_branches(&lexed.tokens, &lexed.lines).into_iter().peekable();
    let (mut functions, mut previous_end) = (Vec::new(), 0);
    while let Some(line) = lines.next() {
        let (head, opens) = match line {
            [head @ .., brace] if brace.is("{") => (head, true),
            _ => (line, lines.next_if(|next| is_brace(next, "{")).is_some()),
        };
        match Header::of(head).filter(|_| opens) {
            Some(header) => {
                let above = &source.text()[previous_end..line[0].span.start()];
                let body = take_body(&mut lines, line)?;
                previous_end = body.last().map_or(line, |last| last)[0].span.end();
                functions.push(Dumped { header, lines: body, dead_ends: dead_ends(above) });
            }
            None if opens || prose::has_sign_of_code(line) => {
                let error = Diagnostic::error(span_of(line), "this is outside any function");
                parsed.diagnostics.push(error);
            }
            None if line[0].is_word(&["removing", "merging", "__attribute__"]) => {
                parsed.marks.push(Mark { span: span_of(line), role: Role::Skipped });
            }
            None => skip_title(line, &mut parsed),
        }
    }
    let mut defined = Labels::new(source);
    for Dumped { header: Header { name, .. }, .. } in &functions {
        parsed.diagnostics.extend(defined.define(name[0].text, name[0].span, ()).err());
    }
    for dumped in &functions {
        let function = body::read(dumped, &defined, source, &mut parsed)?;
        parsed.functions.push(function);
    }
    add_marks(&lexed, &mut parsed);
    Ok(parsed)
}

impl<'a> Header<'a> {
    fn of(line: Tokens<'a>) -> Option<Self> {
        let (open, _) = outside_brackets(line).filter(|(_, token)| token.is("(")).last()?;
        let ([.., _], [_, list @ .., close]) = line.split_at(open) else { return None };
        let header = Self { name: &line[open - 1..open], parameters: split_at_commas(list) };
        for token in &line[..open - 1] {
            token.keyword(&[token.text]);
        }
        close.is(")").then_some(header)
    }
}

fn is_brace(line: Tokens, brace: &str) -> bool {
    matches!(line, [only] if only.is(brace))
}

/// The lines, with an `if` that takes four of them made one.
fn join_branches<'a>(tokens: Tokens<'a>, lines: &[std::ops::Range<usize>]) -> Vec<Tokens<'a>> {
    let mut lines = lines.to_vec();
    lines.dedup_by(|below, above| {
        let branch = &tokens[above.clone()];
        let goes_on = branch[0].text == "if"
            && ["goto", "else"].contains(&tokens[below.start].text)
            && branch.iter().filter(|token| token.text == "goto").count() < 2;
        if goes_on {
            above.end = below.end;
        }
        goes_on
    });
    lines.into_iter().map(|line| &tokens[line]).collect()
}

/// The lines up to the brace that closes the function under `header`.
fn take_body<'a>(
    lines: &mut impl Iterator<Item = Tokens<'a>>,
    header: Tokens,
) -> Result<Vec<Tokens<'a>>, Diagnostic> {
    let (mut body, mut depth) = (Vec::new(), 1);
    for line in lines {
        depth += usize::from(is_brace(line, "{"));
        depth -= usize::from(line[0].is("}"));
        if depth == 0 {
            return Ok(body);
        }
        body.push(line);
    }
    Err(Diagnostic::error(span_of(header), "this function is never closed with }"))
}

/// The blocks of the lines such as `;; 3 succs { }`.
fn dead_ends(comments: &str) -> HashSet<String> {
    let dead_end = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [";;", number, "succs", "{", "}"] => Some(format!("<bb {number}>")),
        _ => None,
    };
    comments.split(['\n', '\r']).filter_map(dead_end).collect()
}
