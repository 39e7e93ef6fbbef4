//! Three-address code, as any course spells it. `docs/notations.md` lists the forms.
//!
//! The text passes through these stages, each of which knows only the one before:
//!
//! 1. [`lexer`] makes lines of tokens.
//! 2. [`prose`] finds titles, and decides what `;` means.
//! 3. [`clause`] cuts lines into statements, each with its [`margin`] of number and label.
//! 4. [`outline`] groups those into functions.
//! 5. [`body`] reads each [`statement`] of a function, and looks up its jumps' [`targets`].

mod assignment;
mod body;
mod call;
mod clause;
mod condition;
mod drawn;
mod expression;
mod iloc;
mod jump;
mod lexer;
mod margin;
mod mistakes;
mod operators;
mod outline;
mod parameters;
mod phi;
pub mod print;
mod prose;
mod quadruple;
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
use super::{Diagnostic, Mark, Parsed, Role, Source};

pub(super) fn parse(source: &Source) -> Result<Parsed, Diagnostic> {
    let (Lexed { tokens, lines, set_aside, errors }, mut diagnostics) = lex(source);
    diagnostics.extend(errors);
    let mut parsed = Parsed { diagnostics, ..Parsed::default() };

    let cutter = Cutter::new(source, &tokens, &lines);
    let (titles, lines) = lines.split_at(prose::count_titles(&cutter, &tokens, &lines));
    // Deciding those things tried out readings that did not last.
    tokens.iter().for_each(token::Token::unmark);
    for title in titles {
        let span = token::span_of(&tokens[title.clone()]);
        parsed.marks.push(Mark { span, role: Role::Skipped });
        parsed
            .diagnostics
            .push(Diagnostic::note(span, "this line is taken for a title, and skipped"));
    }

    read_functions(&outline::divide(cutter.all(lines)?), source, &mut parsed);

    // What was skipped is marked as a whole, and not token by token.
    parsed.marks.sort_by_key(Mark::start);
    let skipped = parsed.marks.clone();
    let is_skipped = |mark: &Mark| {
        let next = skipped.partition_point(|whole| whole.span.start() <= mark.span.start());
        next > 0 && mark.span.start() < skipped[next - 1].span.end()
    };
    let marks = tokens.iter().map(|token| Mark { span: token.span, role: token.role.get() });
    parsed.marks.extend(marks.chain(set_aside).filter(|mark| !is_skipped(mark)));
    Ok(parsed)
}

/// Lexes with the meaning of `;` that suits the listing.
fn lex(source: &Source) -> (Lexed<'_>, Vec<Diagnostic>) {
    let lexed = lexer::lex(source, Semicolon::EndsStatement);
    let Lexed { tokens, lines, .. } = &lexed;
    let cutter = Cutter::new(source, tokens, lines);
    let code = &lines[prose::count_titles(&cutter, tokens, lines)..];
    let mut comments = lexed.set_aside.iter().map(|mark| source.slice(mark.span));
    let has_whole_line_comments =
        comments.any(|text| text.starts_with(';') && !text.starts_with(";;") && text.len() > 2);
    match prose::semicolon_comments(&cutter, tokens, code, has_whole_line_comments) {
        Some(remarks) => (lexer::lex(source, Semicolon::StartsComment), remarks),
        None => (lexed, Vec::new()),
    }
}

fn read_functions(outlines: &[Outline], source: &Source, parsed: &mut Parsed) {
    let mut names = Labels::new(source);
    for name in outlines.iter().filter_map(|outline| Some(&outline.header.as_ref()?.name)) {
        parsed.diagnostics.extend(names.define(&name.text, name.span, ()).err());
    }
    let outside = if names.get("main").is_some() { "<top level>" } else { "main" };

    let convention = Convention::of(outlines);
    for outline in outlines {
        let name = outline.header.as_ref().map_or(outside, |header| &header.name.text);
        body::read(name.into(), outline, &convention, source, parsed);
        if outline.header.is_none() {
            parsed.functions.pop_if(|function| function.statements.is_empty());
        }
    }
}
