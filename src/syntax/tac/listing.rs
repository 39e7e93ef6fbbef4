//! Takes a whole text through the stages.

use super::functions;
use super::lines::clause::Cutter;
use super::lines::marks::{add_marks, skip_title};
use super::lines::outline::{self, Outline};
use super::lines::parameters::Convention;
use super::lines::{breaks, dialect, prose, rows};
use super::tokens::lexer::{self, Lexed, Semicolon};
use super::tokens::token::Token;
use crate::syntax::labels::Labels;
use crate::syntax::{Diagnostic, Mark, Parsed, Role, Source, globals};

pub fn parse(source: &Source) -> Result<Parsed, Diagnostic> {
    let (lexed, mut diagnostics) = lex(source);
    diagnostics.extend(lexed.errors.iter().cloned().chain(breaks::in_comment(&lexed, source)));
    let mut parsed = Parsed { diagnostics, ..Parsed::default() };
    let Lexed { tokens, lines, other_columns, .. } = &lexed;
    let cutter = Cutter::new(source, tokens, lines);
    let (titles, lines) = lines.split_at(prose::count_titles(&cutter, tokens, lines));
    // Deciding those things tried out readings that did not last.
    tokens.iter().for_each(Token::unmark);
    for title in titles {
        skip_title(&tokens[title.clone()], &mut parsed);
    }
    parsed.has_titles = !titles.is_empty();
    parsed.marks.extend(other_columns.iter().map(|&span| Mark { span, role: Role::Skipped }));
    if let Some(&header) = other_columns.first() {
        let note =
            "this row is taken for a table's header, and the columns after the code are skipped";
        parsed.diagnostics.push(Diagnostic::note(header, note));
    }
    let clauses = cutter.all(lines)?;
    parsed.diagnostics.extend(outline::false_headers(&clauses));
    read_functions(outline::divide(clauses), source, &mut parsed)?;
    add_marks(&lexed, &mut parsed);
    Ok(parsed)
}

/// Lexes with the meaning of `;` that suits the listing.
fn lex(source: &Source) -> (Lexed<'_>, Vec<Diagnostic>) {
    let lex = |semicolon| rows::tidy(lexer::lex(source, semicolon), source);
    let lexed = lex(Semicolon::EndsStatement);
    let Lexed { tokens, lines, .. } = &lexed;
    let cutter = Cutter::new(source, tokens, lines);
    let code = &lines[prose::count_titles(&cutter, tokens, lines)..];
    let mut comments = lexed.set_aside.iter().map(|mark| source.slice(mark.span));
    let has_whole_line_comments =
        comments.any(|text| text.starts_with(';') && !text.starts_with(";;") && text.len() > 2);
    match prose::semicolon_comments(&cutter, tokens, code, has_whole_line_comments) {
        Some(remarks) => (lex(Semicolon::StartsComment), remarks),
        None => (lexed, Vec::new()),
    }
}

fn read_functions(
    mut outlines: Vec<Outline>,
    source: &Source,
    parsed: &mut Parsed,
) -> Result<(), Diagnostic> {
    let dialect = dialect::of(&outlines, &mut parsed.diagnostics);
    Convention::find_functions(&mut outlines, &dialect);
    let mut names = Labels::new(source);
    for name in outlines.iter().filter_map(|outline| Some(&outline.header.as_ref()?.name)) {
        parsed.diagnostics.extend(names.define(&name.text, name.span, ()).err());
    }
    let outside = if names.get("main").is_some() { "<top level>" } else { "main" };

    let convention = Convention::of(&outlines, dialect);
    for outline in &outlines {
        let name = outline.header.as_ref().map_or(outside, |header| &header.name.text);
        functions::read(name.into(), outline, &convention, source, parsed);
    }
    let declared: Vec<_> =
        outlines.iter().map(|outline| outline.declared(outlines.len() > 1)).collect();
    parsed.diagnostics.extend(globals::share(&mut parsed.functions, &declared)?);
    // The first holds the statements outside any function.
    if parsed.functions[0].statements.is_empty() {
        parsed.functions.remove(0);
    }
    Ok(())
}
