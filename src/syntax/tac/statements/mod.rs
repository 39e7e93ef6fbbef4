//! One statement. There is one tolerant grammar, and not a parser for each course.

pub mod arrows;
mod assignment;
pub mod call;
mod iloc;
mod jump;
pub mod meaning;
pub mod phi;
pub mod quadruple;
pub mod switch;

use self::meaning::Meaning;
use crate::ir::{Access, Action, Builtin, Expr, Flow, Form, Term};
use crate::syntax::scope::Scope;
use crate::syntax::tac::expressions;
use crate::syntax::tac::shapes::{margin, mistakes, opcode, sign};
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, mark, parenthesised, span_of};
use crate::syntax::tac::tokens::words;
use crate::syntax::{Diagnostic, Role};

pub fn parse(body: Tokens, scope: &mut Scope) -> Result<Meaning, Diagnostic> {
    let body = trimmed(body);
    let [first, rest @ ..] = body else { return Ok(Action::Nothing.into()) };

    if let Some(sign) = sign::find(body) {
        let phi = phi::parse(&body[..sign.at], &body[sign.at + sign.length..], scope);
        return phi.unwrap_or_else(|| assignment::parse(body, sign, scope).map(Meaning::from));
    }
    if let Some(fields) = quadruple::fields(body) {
        return quadruple::parse(body, &fields, scope);
    }
    if let Some((_, targets)) = arrows::parse(body) {
        return Ok(Meaning {
            action: Action::Arrows,
            ..Flow::AnyOf { targets: targets.into(), or_next: false }.into()
        });
    }
    if let Some(flow) = jump::parse(body, scope).or_else(|| switch::parse(body, scope)) {
        return flow.map(Meaning::from);
    }
    if let Some(arrow) = opcode::arrow(body) {
        return iloc::parse(body, arrow, scope);
    }
    if let Some(call) = call::parse(body, scope) {
        return Ok(Action::Evaluate(call?).into());
    }
    if let Some(meaning) = with_keyword(body, scope) {
        return meaning;
    }
    if rest.is_empty() && is_placeholder(first) {
        return Ok(Action::Nothing.into());
    }
    if call::has_call_shape(body) {
        return Ok(Action::Evaluate(call::whole(body, scope)?).into());
    }
    Err(mistakes::not_a_statement(body))
}

/// Drops a full stop after the statement, and the type in `int x = 0`.
fn trimmed(mut body: Tokens) -> Tokens {
    if let [statement @ .., stop] = body
        && stop.is(".")
        && !statement.is_empty()
    {
        body = statement;
    }
    let (type_name, rest) = body.split_at(sign::declared_length(body).unwrap_or(0));
    for token in type_name {
        token.keyword(words::TYPE);
    }
    rest
}

/// `...`, or a name such as `S1` that stands for some statement.
fn is_placeholder(token: &Token) -> bool {
    let name = token.name();
    let digits = name.strip_prefix('S').filter(|_| token.kind == Kind::Word);
    token.is("...")
        || digits.is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_digit()))
        || is_named_placeholder(token)
}

/// `BODY` or `stmts`: a word in capitals that is nothing else, or one that says what it stands for.
pub fn is_named_placeholder(word: &Token) -> bool {
    let is_shouted = word.text.len() > 2 && word.text.bytes().all(|b| b.is_ascii_uppercase());
    let is_known =
        words::is_keyword(word) || opcode::is_opcode(word) || word.is_word(words::CLOSING);
    word.is_word(&["body", "stmt", "stmts", "statement", "statements"])
        || word.kind == Kind::Word
            && is_shouted
            && !is_known
            && mistakes::nearest_keyword(word).is_none()
}

/// A statement that is a keyword and its operands, if `body` starts with such a keyword.
fn with_keyword(body: Tokens, scope: &mut Scope) -> Option<Result<Meaning, Diagnostic>> {
    let (keyword, rest) = body.split_first()?;
    let operands = parenthesised(rest).unwrap_or(rest);
    let needs_operand =
        || Diagnostic::error(keyword.span, format!("{} needs an operand", keyword.text));
    let has_def_and_use = !scope.dialect.defines_def_or_use && !operands.is_empty();
    let is_iloc = scope.dialect.is_iloc;
    let mut optional =
        || (!operands.is_empty()).then(|| expressions::value(operands, scope)).transpose();

    Some(if keyword.keyword(words::RETURN) {
        optional().map(|value| Flow::Return(value).into())
    } else if keyword.keyword(words::ARGUMENT) {
        optional().and_then(|value| Ok(Action::Argument(value.ok_or_else(needs_operand)?).into()))
    } else if keyword.keyword(words::HALT) {
        // `exit(status)` reads its status, but the word in `exit loop` is no variable.
        match rest {
            [word, ..] if word.kind == Kind::Word => Err(mistakes::nothing_may_follow(body, 1)),
            _ => optional().map(|status| Flow::Halt(status).into()),
        }
    } else if keyword.keyword(words::END)
        || keyword.is_word(words::FUNCTION) && rest.iter().any(|t| t.is_word(&["end"]))
    {
        end(body)
    } else if let [address] = rest
        && is_iloc
        && address.kind == Kind::Number
        && keyword.keyword(&["output"])
    {
        let word_at = |address| Expr::apply(Term::Load(Access::Pointer), [address]);
        expressions::value(rest, scope)
            .map(|value| Action::Print([word_at(value)].into(), false).into())
    } else if has_def_and_use && keyword.keyword(&["def"]) {
        read(operands, scope)
    } else if has_def_and_use && keyword.keyword(&["use"]) {
        let used = |mut values: Vec<_>| match values.len() {
            1 => values.remove(0),
            many => Expr::apply(Term::opaque(Form::Use, "use", many), values),
        };
        expressions::values(operands, scope).map(|values| Action::Evaluate(used(values)).into())
    } else if rest.first().is_some_and(|name| name.kind == Kind::Word) && keyword.keyword(&["free"])
    {
        let freed = |pointer| Expr::apply(Term::Builtin(Builtin::Free), [pointer]);
        expressions::value(rest, scope).map(|pointer| Action::Evaluate(freed(pointer)).into())
    } else if keyword.keyword(words::PRINT) {
        match rest {
            [] => Err(needs_operand()),
            _ => expressions::values(operands, scope).map(|values| {
                Action::Print(values.into(), keyword.is_word(&["println", "writeln"])).into()
            }),
        }
    } else if keyword.keyword(words::READ) {
        if operands.is_empty() { Err(needs_operand()) } else { read(operands, scope) }
    } else if keyword.keyword(words::NOTHING) || keyword.keyword(&["popparams"]) {
        match rest {
            [] => Ok(Action::Nothing.into()),
            [size] if size.kind == Kind::Number => Ok(Action::Nothing.into()),
            _ => Err(mistakes::nothing_may_follow(body, 1)),
        }
    } else {
        return None;
    })
}

/// `end`, `EndFunc`, `end function`, `func end`.
fn end(body: Tokens) -> Result<Meaning, Diagnostic> {
    match body {
        [_, word] if word.is_word(&["if"]) || word.is_word(words::STRUCTURED) => {
            Err(mistakes::structured(body))
        }
        [_] => Ok(Flow::Return(None).into()),
        [_, word, ..]
            if word.kind == Kind::Word && margin::name_length(&body[1..]) == body.len() - 1 =>
        {
            mark(body, Role::Keyword);
            Ok(Flow::Return(None).into())
        }
        _ => Err(mistakes::nothing_may_follow(body, 1)),
    }
}

fn read(operands: Tokens, scope: &mut Scope) -> Result<Meaning, Diagnostic> {
    let parts = expressions::operands(operands)?;
    // In `read i, a[i]` a write would come before a read, which no statement may do.
    if parts.len() > 1 && parts.iter().any(|part| part.len() > 1) {
        let message = "read an element or a field in a statement of its own";
        return Err(Diagnostic::error(span_of(operands), message));
    }
    let places = parts.into_iter().map(|part| assignment::place(part, scope));
    Ok(Action::Read(places.collect::<Result<_, _>>()?).into())
}
