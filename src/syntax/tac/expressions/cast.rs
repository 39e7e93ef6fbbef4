//! Casts: `(int) x`, `(uint8_t) x`, `(char *) p`.

use crate::ir::{Form, Scalar, Term, UnaryOp};
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, plain, starts_operand};
use crate::syntax::tac::tokens::words;

/// The type, if `tokens` follow an opening parenthesis and go on as in `unsigned int *) x`.
pub fn type_name(tokens: Tokens) -> Option<Tokens> {
    // Any word is a type if a star and the parenthesis follow it.
    let is_pointer = matches!(tokens, [word, star, close, ..]
        if word.kind == Kind::Word && star.is("*") && close.is(")"));
    let is_type =
        |token: &&Token| token.is_word(words::TYPE) || Scalar::named(token.text).is_some();
    let types = tokens.iter().take_while(is_type).count().max(is_pointer.into());
    let close = types + tokens[types..].iter().take_while(|token| token.is("*")).count();
    let operand = tokens.get(close + 1..)?;
    (types > 0 && tokens[close].is(")") && starts_operand(operand)).then(|| &tokens[..close])
}

/// The cast to a type.
pub fn to(type_name: Tokens) -> Term {
    match &type_name[type_name.len() - 1] {
        last if let Some(to) = Scalar::named(last.text) => {
            Term::Convert(to, Some(last.text.into()))
        }
        last if last.is_word(&["int", "integer", "long"]) => Term::Unary(UnaryOp::ToInteger),
        last if last.is_word(&["float", "double", "real"]) => Term::Unary(UnaryOp::ToFloat),
        _ => Term::opaque(Form::Cast, &plain(type_name), 1),
    }
}
