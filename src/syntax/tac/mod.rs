//! Three-address code, as any course spells it. `docs/notations.md` lists the forms.
//!
//! The text passes through these stages, each of which knows only the one before:
//!
//! 1. [`lexer`] makes lines of tokens, and [`rows`] undoes what a table did to them.
//! 2. [`prose`] finds titles, and decides what `;` means.
//! 3. [`clause`] cuts lines into statements, each with its [`margin`] of number and label.
//! 4. [`outline`] groups those into functions.
//! 5. [`body`] reads each [`statement`] of a function, and looks up its jumps' [`targets`].
//!
//! GCC's dumps and graphs without code have readers of their own, [`gimple`] and [`bare_graph`],
//! on the same tokens.

mod assignment;
pub(super) mod bare_graph;
mod body;
mod breaks;
mod call;
mod clause;
mod condition;
mod dialect;
mod drawn;
mod expression;
pub(super) mod gimple;
mod iloc;
mod jump;
mod lexer;
mod literal;
mod margin;
mod mistakes;
mod operators;
mod outline;
mod parameters;
mod phi;
pub mod print;
mod prose;
mod quadruple;
mod rows;
mod spelling;
mod statement;
mod targets;
mod token;
mod words;

pub use spelling::fold_name;

use self::clause::Cutter;
use self::lexer::{Lexed, Semicolon};
use self::outline::Outline;
use self::parameters::Convention;
use super::labels::Labels;
use super::{Diagnostic, Mark, Parsed, Role, Source, globals};

pub(super) fn parse(source: &Source) -> Result<Parsed, Diagnostic> {
    let (lexed, mut diagnostics) = lex(source);
    diagnostics.extend(lexed.errors.iter().cloned().chain(breaks::in_comment(&lexed, source)));
    let mut parsed = Parsed { diagnostics, ..Parsed::default() };
    let Lexed { tokens, lines, other_columns, .. } = &lexed;
    let cutter = Cutter::new(source, tokens, lines);
    let (titles, lines) = lines.split_at(prose::count_titles(&cutter, tokens, lines));
    // Deciding those things tried out readings that did not last.
    tokens.iter().for_each(token::Token::unmark);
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
    read_functions(outline::divide(cutter.all(lines)?), source, &mut parsed)?;
    add_marks(&lexed, &mut parsed);
    Ok(parsed)
}

fn skip_title(line: token::Tokens, parsed: &mut Parsed) {
    let span = token::span_of(line);
    parsed.marks.push(Mark { span, role: Role::Skipped });
    parsed.diagnostics.push(Diagnostic::note(span, "this line is taken for a title, and skipped"));
}

/// Marks every token and comment, apart from those in what is marked as skipped already.
fn add_marks(Lexed { tokens, set_aside, .. }: &Lexed, parsed: &mut Parsed) {
    parsed.marks.sort_by_key(Mark::start);
    let skipped = parsed.marks.clone();
    let is_skipped = |mark: &Mark| {
        let next = skipped.partition_point(|whole| whole.span.start() <= mark.span.start());
        next > 0 && mark.span.start() < skipped[next - 1].span.end()
    };
    let marks = tokens.iter().map(|token| Mark { span: token.span, role: token.role.get() });
    parsed.marks.extend(marks.chain(set_aside.iter().copied()).filter(|mark| !is_skipped(mark)));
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
        body::read(name.into(), outline, &convention, source, parsed);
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
