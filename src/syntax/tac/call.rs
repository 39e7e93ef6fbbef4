//! Calls that are spelled with a keyword: `call f, 2`, `CALL f`, `LCall f`, `call f(x, y)`.

use super::token::{Kind, Tokens, parenthesised, span_of};
use super::{expression, mistakes, operators, words};
use crate::ir::{Arguments, Expr, Term};
use crate::syntax::Diagnostic;
use crate::syntax::scope::Scope;

/// Parses `tokens`, if they start with a call keyword and a function's name.
pub fn parse(tokens: Tokens, scope: &mut Scope) -> Option<Result<Expr, Diagnostic>> {
    let (keyword, rest) = tokens.split_first().filter(|(word, _)| word.is_word(words::CALL))?;
    let inner = parenthesised(rest).unwrap_or(rest);
    let (callee, after) = inner.split_first().filter(|(callee, _)| callee.kind == Kind::Word)?;
    // In `x = call mod n`, `call` is a variable.
    if operators::infix(callee).is_some()
        && after.first().is_some_and(|next| next.kind == Kind::Word)
    {
        return None;
    }
    keyword.keyword(words::CALL);

    let reversed = scope.pushes_in_reverse;
    let pushed = |count: Option<u64>| {
        Term::Call(
            callee.name().into(),
            Arguments::Pushed { count: count.and_then(|n| n.try_into().ok()), reversed },
        )
    };
    Some(match after {
        // Decaf's `ACall t` calls the address that `t` holds.
        [] if keyword.is_word(&["acall"]) => expression::value(inner, scope).map(|address| {
            Expr::apply(Term::Call(keyword.text.into(), Arguments::Listed(1)), [address])
        }),
        [] => Ok(pushed(None).into()),
        [count] | [_, count]
            if count.kind == Kind::Number && (after.len() == 1 || after[0].is(",")) =>
        {
            Ok(pushed(count.whole_number()).into())
        }
        [open, ..] if open.is("(") => expression::value(inner, scope),
        [comma, ..] if comma.is(",") => {
            let message = format!(
                "what follows the comma could be a count or arguments: write call {0}, 2 after param \
                 statements, or {0}(x, y)",
                callee.text
            );
            Err(Diagnostic::error(span_of(after), message))
        }
        _ => Err(mistakes::nothing_may_follow(inner, 1)),
    })
}

/// Whether `body` starts like `f(…)` or `o.f(…)`.
pub fn has_call_shape(body: Tokens) -> bool {
    let callee = body.iter().step_by(2).zip(body.iter().skip(1).step_by(2));
    let mut callee =
        callee.skip_while(|(name, dot)| name.kind == Kind::Word && dot.is_any(&[".", "->"]));
    callee.next().is_some_and(|(name, open)| name.kind == Kind::Word && open.is("("))
        && !body[0].is_word(words::STRUCTURED)
}

/// Parses a statement that must be a call and nothing more.
pub fn whole(body: Tokens, scope: &mut Scope) -> Result<Expr, Diagnostic> {
    let call = expression::value(body, scope)?;
    match call.terms.last() {
        Some(Term::Call(..)) => Ok(call),
        _ => Err(mistakes::not_a_statement(body)),
    }
}
