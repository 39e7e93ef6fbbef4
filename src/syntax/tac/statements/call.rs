//! Calls that are spelled with a keyword: `call f, 2`, `CALL f`, `LCall f`, `call f(x, y)`.

use crate::ir::{Arguments, Expr, Span, Term};
use crate::syntax::scope::Scope;
use crate::syntax::tac::expressions;
use crate::syntax::tac::expressions::callee;
use crate::syntax::tac::shapes::mistakes;
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, parenthesised, span_of};
use crate::syntax::tac::tokens::{operators, words};
use crate::syntax::{Diagnostic, Role};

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

    let reversed = scope.dialect.pushes_in_reverse;
    let pushed = |count: Option<u64>| pushed(callee, count, reversed, scope);
    Some(match after {
        // Decaf's `ACall t` calls the address that `t` holds.
        [] if keyword.is_word(&["acall"]) => expressions::value(inner, scope)
            .map(|address| Expr::apply(callee::indirect(0), [address])),
        [] => Ok(pushed(None)),
        [count] | [_, count]
            if count.kind == Kind::Number && (after.len() == 1 || after[0].is(",")) =>
        {
            Ok(pushed(count.whole_number()))
        }
        [open, ..] if open.is("(") => expressions::value(inner, scope),
        [comma, ..] if comma.is(",") => {
            let message = format!(
                "what follows the comma could be a count or arguments: write call {0}, 2 after \
                 param statements, or {0}(x, y)",
                callee.text
            );
            Err(Diagnostic::error(span_of(after), message))
        }
        _ => Err(mistakes::nothing_may_follow(inner, 1)),
    })
}

/// A call whose arguments are in earlier `param` statements.
pub fn pushed(callee: &Token, count: Option<u64>, reversed: bool, scope: &Scope) -> Expr {
    let count = count.and_then(|count| count.try_into().ok());
    match callee::address(callee, scope) {
        Some(address) => Expr::apply(callee::indirect(0), [address.into()]),
        None => Term::Call(callee.name().into(), Arguments::Pushed { count, reversed }).into(),
    }
}

/// The error for `x = a (leader)` or `x = a (B2)`, which has the shape of a call.
pub fn doubtful(body: Tokens, scope: &Scope) -> Option<Diagnostic> {
    let [.., before, callee, open, inside, close] = body else { return None };
    let is_spaced_call = callee.kind == Kind::Word
        && callee.role.get() == Role::Plain
        && open.is("(")
        && close.is(")")
        && !callee.touches(open)
        && !before.is_word(words::CALL);
    let is_doubtful = || scope.get(&callee.name()).is_some() || inside.is_word(&["leader"]);
    (is_spaced_call && is_doubtful()).then(|| {
        let message = format!("this could be a call of {}, or a note after it", callee.text);
        let gap = Span::new(callee.span.end(), open.span.start());
        Diagnostic::error(open.span.to(close.span), message)
            .with_fix("Make it a comment", gap, " // ")
            .with_fix("Make it a call", gap, "")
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
    let call = expressions::value(body, scope)?;
    match call.terms.last() {
        Some(Term::Call(..)) => Ok(call),
        _ => Err(mistakes::not_a_statement(body)),
    }
}
