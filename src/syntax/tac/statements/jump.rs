//! `goto`, and conditional jumps with one target or two.

use crate::ir::{Flow, Span};
use crate::syntax::scope::Scope;
use crate::syntax::tac::expressions;
use crate::syntax::tac::shapes::margin::{self, Name};
use crate::syntax::tac::shapes::mistakes;
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, mark, parenthesised, span_of};
use crate::syntax::tac::tokens::words;
use crate::syntax::{Diagnostic, Role};

/// Parses `body`, if it starts like a jump.
pub fn parse(body: Tokens, scope: &mut Scope) -> Option<Result<Flow<Name>, Diagnostic>> {
    if let Some(length) = goto_length(body) {
        mark(&body[..length], Role::Keyword);
        return Some(last_target(body, length).map(Flow::Goto));
    }
    let (jump_on, test) = if_length(body)?;
    Some(branch(body, test, jump_on, scope))
}

/// For `if`, `ifFalse` or `if false`: the outcome that jumps, and how many tokens spell it.
pub fn if_length(body: Tokens) -> Option<(bool, usize)> {
    let [keyword, rest @ ..] = body else { return None };
    if keyword.keyword(words::IF_FALSE) {
        return Some((false, 1));
    }
    // In `if false goto L` and `if false == x goto L`, the word is the value tested.
    let modifies = |operand: Tokens| {
        let is_operand = |t: &Token| t.kind != Kind::Symbol || t.is_any(&["(", "!", "*"]);
        operand.first().is_some_and(is_operand) && goto_length(operand).is_none()
    };
    keyword.keyword(words::IF_TRUE).then(|| match rest {
        [word, operand @ ..] if modifies(operand) && word.keyword(&["false"]) => (false, 2),
        [word, operand @ ..] if modifies(operand) && word.keyword(&["true"]) => (true, 2),
        _ => (true, 1),
    })
}

/// How many tokens spell `goto` or `go to` at the start of `tokens`.
fn goto_length(tokens: Tokens) -> Option<usize> {
    match tokens {
        [word, ..] if word.is_word(words::GOTO) => Some(1),
        [go, to, ..] if go.is_word(&["go"]) && to.is_word(&["to"]) => Some(2),
        _ => None,
    }
}

/// `if c goto A`, `if c goto A else goto B`, `IF c THEN A ELSE B`. The test starts at `test`.
fn branch(
    body: Tokens,
    test: usize,
    jump_on: bool,
    scope: &mut Scope,
) -> Result<Flow<Name>, Diagnostic> {
    let is_jump = |at: usize| goto_length(&body[at..]).is_some() || body[at].is_word(&["then"]);
    // A jump word where an operand is due is a variable, as in `if jump goto L`, unless no
    // other follows. Then an operand is missing.
    let after_operand =
        (test + 1..body.len()).find(|&at| is_jump(at) && body[at - 1].ends_operand());
    let Some(mut at) = after_operand.or_else(|| (test..body.len()).find(|&at| is_jump(at))) else {
        return Err(no_goto(body, test));
    };
    let tested = &body[test..at];
    if tested.is_empty() {
        return Err(Diagnostic::error(
            body[0].span,
            format!("{} has nothing to test", body[0].text),
        ));
    }
    let value = expressions::value(tested, scope)?;

    let then = body[at].keyword(&["then"]);
    at += usize::from(then);
    let has_goto = skip_goto(body, &mut at);
    let first = target(body, at);
    let is_else = |&(_, end): &(Name, usize)| else_end(body, end).is_some();
    if then && !has_goto && !first.as_ref().is_ok_and(is_else) {
        let is_label = matches!(&body[at..], [label] if !words::is_keyword(label));
        return Err(if is_label { no_goto(body, test) } else { mistakes::structured(body) });
    }
    let (target, end) = first?;
    let otherwise = match else_end(body, end) {
        Some(mut at) => {
            let has_goto = skip_goto(body, &mut at);
            let target = last_target(body, at);
            Some(
                target
                    .map_err(|error| if has_goto { error } else { mistakes::structured(body) })?,
            )
        }
        None if end < body.len() => return Err(mistakes::nothing_may_follow(body, end)),
        None => None,
    };
    Ok(Flow::Branch { test: value, jump_on, target, otherwise })
}

fn skip_goto(body: Tokens, at: &mut usize) -> bool {
    let length = goto_length(&body[*at..]).unwrap_or(0);
    mark(&body[*at..*at + length], Role::Keyword);
    *at += length;
    length > 0
}

/// The position after `else` or `; else`, if that is what stands at `at`.
fn else_end(body: Tokens, at: usize) -> Option<usize> {
    let at = at + body[at..].iter().take_while(|token| token.is_any(&[";", ","])).count();
    body.get(at)?.keyword(&["else"]).then_some(at + 1)
}

/// The error for an `if` that has no jump word.
fn no_goto(body: Tokens, test: usize) -> Diagnostic {
    match &body[test..] {
        [.., operand, label]
            if operand.ends_operand() && label.kind == Kind::Word && !words::is_keyword(label) =>
        {
            Diagnostic::error(label.span, format!("goto is missing before {}", label.text))
                .with_fix("Add goto", Span::at(label.span.start()), "goto ")
        }
        _ => Diagnostic::error(
            span_of(body),
            "this if has no goto: in three-address code an if jumps, and has no body as it would \
             in structured code",
        ),
    }
}

/// The target at `at`, which must be the end of `tokens`.
pub fn last_target(tokens: Tokens, at: usize) -> Result<Name, Diagnostic> {
    let (name, end) = target(tokens, at)?;
    if end < tokens.len() { Err(mistakes::nothing_may_follow(tokens, end)) } else { Ok(name) }
}

/// The target at `at`, in parentheses or not, and the position after it.
fn target(tokens: Tokens, at: usize) -> Result<(Name, usize), Diagnostic> {
    let rest = &tokens[at..];
    let opens = usize::from(rest.first().is_some_and(|token| token.is("(")));
    let found = match &rest[opens..] {
        [calling, program, ..]
            if calling.is_word(&["calling"]) && program.is_word(&["program"]) =>
        {
            Some((Name { text: "calling program".into(), span: calling.span.to(program.span) }, 2))
        }
        name => margin::label_name(name).filter(|(name, _)| name.text.contains(|c| c != '_')),
    };
    let Some((name, length)) = found else {
        let span = span_of(if rest.is_empty() { &tokens[at - 1..] } else { rest });
        let is_blank =
            |t: &Token| t.is_any(&["(", ")", "-", "?", "..."]) || t.text.starts_with('_');
        return Err(if rest.iter().all(is_blank) {
            Diagnostic::error(span, "the jump target has not been filled in")
        } else {
            Diagnostic::error(span, "a jump's target must be a label or a line number")
        });
    };
    mark(&rest[opens..opens + length], Role::Label);
    let end = at + length + 2 * opens;
    if opens == 1 && tokens.get(at..end).and_then(parenthesised).is_none() {
        return Err(mistakes::unclosed(&rest[0], ")", &rest[..=length]));
    }
    Ok((name, end))
}
