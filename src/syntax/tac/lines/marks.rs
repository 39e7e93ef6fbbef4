//! Records what each token was taken for.

use crate::syntax::tac::tokens::lexer::Lexed;
use crate::syntax::tac::tokens::token::{Tokens, span_of};
use crate::syntax::{Diagnostic, Mark, Parsed, Role};

/// Sets a line aside as a title.
pub fn skip_title(line: Tokens, parsed: &mut Parsed) {
    let span = span_of(line);
    parsed.marks.push(Mark { span, role: Role::Skipped });
    parsed.diagnostics.push(Diagnostic::note(span, "this line is taken for a title, and skipped"));
}

/// Marks every token and comment, apart from those in what is marked as skipped already.
pub fn add_marks(Lexed { tokens, set_aside, .. }: &Lexed, parsed: &mut Parsed) {
    parsed.marks.sort_by_key(Mark::start);
    let skipped = parsed.marks.clone();
    let is_skipped = |mark: &Mark| {
        let next = skipped.partition_point(|whole| whole.span.start() <= mark.span.start());
        next > 0 && mark.span.start() < skipped[next - 1].span.end()
    };
    let marks = tokens.iter().map(|token| Mark { span: token.span, role: token.role.get() });
    parsed.marks.extend(marks.chain(set_aside.iter().copied()).filter(|mark| !is_skipped(mark)));
}
