//! Line numbers down the side: `4`, `4.`, `4:`, `4)` or `(4)`.

use super::{Kind, Lexed, Token};
use crate::ir::print::Role;
use crate::syntax::Mark;

/// Takes the numbers off, if they rise and at least half of the lines have one.
pub fn take_numbers(lexed: &mut Lexed) {
    let lines = || lexed.tokens.chunk_by(|_, next| !next.starts_line);
    let numbered: Vec<_> = lines().filter_map(|line| Some((number(line)?, line))).collect();
    let has_code =
        numbered.iter().any(|((_, length), line)| line.get(*length).is_some_and(Token::is_word));
    if 2 * numbered.len() < lines().count()
        || !has_code
        || !numbered.is_sorted_by(|a, b| a.0.0 < b.0.0)
    {
        return;
    }
    // `9 x` over `10 x` are equally indented, unless the shorter number is padded.
    let end = |line: &[Token], length: usize| {
        line[length - 1].column + line[length - 1].text.len() as u32
    };
    let widest = numbered.iter().map(|((_, length), line)| end(line, *length)).max().unwrap_or(0);
    let is_padded = numbered
        .iter()
        .all(|((_, length), line)| line.get(*length).is_none_or(|first| first.column > widest));

    let mut kept = Vec::with_capacity(lexed.tokens.len());
    for line in lines() {
        let (printed, length) = number(line).unzip();
        let (margin, code) = line.split_at(length.unwrap_or(0));
        let shift = length.filter(|_| !is_padded).map_or(0, |length| widest - end(line, length));
        lexed
            .set_aside
            .extend(margin.iter().map(|token| Mark { span: token.span, role: Role::Number }));
        kept.extend(code.iter().enumerate().map(|(at, token)| Token {
            number: printed,
            starts_line: at == 0,
            column: token.column + shift,
            ..token.clone()
        }));
    }
    lexed.tokens = kept;
}

/// The number at the start of a line, and how many tokens spell it.
fn number(line: &[Token]) -> Option<(u32, usize)> {
    let (digits, length) = match line {
        [open, digits, close, ..] if open.key == "(" && close.key == ")" => (digits, 3),
        [digits, sign, ..] if matches!(sign.key, ":" | ")") => (digits, 2),
        [_, sign, ..] if sign.key == "," => return None,
        _ => (&line[0], 1),
    };
    (digits.kind == Kind::Number)
        .then(|| Some((digits.text.trim_end_matches('.').parse().ok()?, length)))?
}
