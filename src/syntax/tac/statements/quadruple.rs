//! Quadruples: `(operator, first, second, result)`, with `_` or `-` for a field that is not used.

use super::meaning::Meaning;
use super::{assignment, call, jump};
use crate::ir::{Access, Action, BinaryOp, Expr, Flow, Place, Term, UnaryOp};
use crate::syntax::scope::Scope;
use crate::syntax::tac::expressions;
use crate::syntax::tac::shapes::margin;
use crate::syntax::tac::shapes::margin::Name;
use crate::syntax::tac::tokens::token::{
    Kind, Tokens, mark, parenthesised, plain, span_of, split_at_commas,
};
use crate::syntax::tac::tokens::{operators, words};
use crate::syntax::{Diagnostic, Role};

/// The fields of `body`, if it is a list in parentheses.
pub fn fields(body: Tokens) -> Option<Vec<Tokens>> {
    let fields = split_at_commas(parenthesised(body)?);
    (fields.len() > 1).then_some(fields)
}

/// The label that `(label, _, _, L)` defines.
pub fn label(body: Tokens) -> Option<Name> {
    let fields = fields(body)?;
    let mut filled = fields[1..].iter().filter(|field| !is_blank(field));
    let ([opcode], Some(field), None) = (fields[0], filled.next(), filled.next()) else {
        return None;
    };
    let (name, _) = margin::label_name(field).filter(|&(_, length)| length == field.len())?;
    opcode.keyword(&["label"]).then(|| {
        mark(field, Role::Label);
        name
    })
}

pub fn parse(body: Tokens, fields: &[Tokens], scope: &mut Scope) -> Result<Meaning, Diagnostic> {
    let error = |message: String| Diagnostic::error(span_of(body), message);
    let &[operator @ [_, ..], first, second, result] = fields else {
        return Err(error("a quadruple has four fields: (operator, first, second, result)".into()));
    };
    mark(operator, Role::Keyword);
    let opcode = plain(operator).replace(' ', "").to_ascii_lowercase();
    let filled: Vec<Tokens> =
        [first, second, result].into_iter().filter(|f| !is_blank(f)).collect();
    let wrong_shape = |shape: &str| wrong_shape(body, &opcode, shape);

    if is_jump(&opcode) {
        return jump(body, &opcode, [first, second, result], scope).map(Meaning::from);
    }
    let is = |words: words::Words| words.contains(&opcode.as_str());
    let action = match (opcode.as_str(), &filled[..]) {
        (_, operands) if is(words::PRINT) || is(&["printf", "wr", "wt"]) => {
            Action::Print(values(operands, scope)?.into(), false)
        }
        (_, &[place]) if is(words::READ) || opcode == "rd" => {
            Action::Read([assignment::place(place, scope)?].into())
        }
        (_, &[value]) if is(words::ARGUMENT) => Action::Argument(expressions::value(value, scope)?),
        (_, &[value]) if is(words::RETURN) => {
            return Ok(Flow::Return(Some(expressions::value(value, scope)?)).into());
        }
        (_, []) if is(words::RETURN) || is(words::END) => return Ok(Flow::Return(None).into()),
        (_, []) if is(words::HALT) => return Ok(Flow::Halt(None).into()),
        (_, []) if is(words::NOTHING) => Action::Nothing,
        ("call", _) => call([first, second, result], scope)
            .ok_or_else(|| wrong_shape("f, count, result"))??,
        ("[]=" | "=[]", &[value, place]) if value.len() + place.len() > 2 => {
            let value = expressions::value(value, scope)?;
            Action::Assign(assignment::place(place, scope)?, value)
        }
        ("[]=", &[value, index, array]) => {
            let [value, index, array] =
                [value, index, array].map(|field| expressions::value(field, scope));
            Action::Assign(
                Place::Memory(Expr::apply(Term::Load(Access::Index), [array?, index?])),
                value?,
            )
        }
        (_, [operands @ .., _])
            if !is_blank(result)
                && let Some(operator) = operation(&opcode, operands.len()) =>
        {
            let mut operands = values(operands, scope)?;
            let value = match operator {
                Some(operator) => Expr::apply(operator, operands),
                None => operands.remove(0),
            };
            Action::Assign(assignment::place(result, scope)?, value)
        }
        _ if operation(&opcode, 2).is_some() || opcode == "[]=" => {
            return Err(wrong_shape("a, b, result"));
        }
        _ if operation(&opcode, 1).is_some() => return Err(wrong_shape("a, _, result")),
        _ if words::starts_statement(&operator[0]) && !is(words::IF_TRUE) => {
            return Err(error(format!("{opcode} has the wrong number of operands")));
        }
        _ => {
            return Err(Diagnostic::error(
                span_of(operator),
                format!("{opcode} is not a quadruple operator that tacflow knows"),
            ));
        }
    };
    Ok(action.into())
}

fn is_blank(field: Tokens) -> bool {
    field.iter().all(|token| token.is_any(&["-", "/"]) || token.text.bytes().all(|b| b == b'_'))
}

fn values(fields: &[Tokens], scope: &mut Scope) -> Result<Vec<Expr>, Diagnostic> {
    fields.iter().map(|field| expressions::value(field, scope)).collect()
}

/// What `opcode` computes from so many operands. A copy has no operator.
fn operation(opcode: &str, operands: usize) -> Option<Option<Term>> {
    Some(Some(match (opcode, operands) {
        ("=" | ":=" | "←" | "<-" | "assign" | "copy" | "mov", 1) => return Some(None),
        ("-" | "@" | "minus" | "uminus" | "neg", 1) => Term::Unary(UnaryOp::Negate),
        ("!" | "not", 1) => Term::Unary(UnaryOp::Not),
        ("=[]", 2) => Term::Load(Access::Index),
        ("add", 2) => Term::Binary(BinaryOp::Add),
        ("sub", 2) => Term::Binary(BinaryOp::Subtract),
        ("mul", 2) => Term::Binary(BinaryOp::Multiply),
        // `(=, a, b, x)` could compare or be a slip for a copy.
        ("=", _) => return None,
        (_, 2) => {
            Term::Binary(operators::binary_symbol(opcode).or(operators::binary_word(opcode))?)
        }
        _ => return None,
    }))
}

/// The comparison that an opcode such as `j<` jumps on.
fn jump_comparison(opcode: &str) -> Option<BinaryOp> {
    operators::binary_symbol(opcode.strip_prefix('j')?).filter(|&op| op.is_comparison())
}

fn is_jump(opcode: &str) -> bool {
    ["j", "jz", "jnz"].contains(&opcode)
        || words::GOTO.contains(&opcode)
        || jump_comparison(opcode).is_some()
}

/// `(j, _, _, 7)`, `(jnz, c, _, 7)` or `(j<, a, b, 7)`.
fn jump(
    body: Tokens,
    opcode: &str,
    [first, second, target]: [Tokens; 3],
    scope: &mut Scope,
) -> Result<Flow<Name>, Diagnostic> {
    if is_blank(target) {
        return Err(Diagnostic::error(
            span_of(body),
            "the jump target has not been filled in: it is the fourth field",
        ));
    }
    let target = jump::last_target(target, 0)?;
    let test = match (opcode, jump_comparison(opcode), is_blank(first), is_blank(second)) {
        (_, Some(op), false, false) => {
            let operands = [expressions::value(first, scope)?, expressions::value(second, scope)?];
            Expr::apply(Term::Binary(op), operands)
        }
        (_, Some(_), ..) => return Err(wrong_shape(body, opcode, "a, b, target")),
        ("jz" | "jnz", _, false, true) => expressions::value(first, scope)?,
        ("jz" | "jnz", ..) => return Err(wrong_shape(body, opcode, "a, _, target")),
        (.., true, true) => return Ok(Flow::Goto(target)),
        _ => return Err(wrong_shape(body, opcode, "_, _, target")),
    };
    Ok(Flow::Branch { test, jump_on: opcode != "jz", target, otherwise: None })
}

fn wrong_shape(body: Tokens, opcode: &str, shape: &str) -> Diagnostic {
    Diagnostic::error(
        span_of(body),
        format!("this quadruple should have the form ({opcode}, {shape})"),
    )
}

/// `(call, f, 2, x)`, where the count and the result may be blank.
fn call(
    [callee, count, result]: [Tokens; 3],
    scope: &mut Scope,
) -> Option<Result<Action, Diagnostic>> {
    let count = match count {
        _ if is_blank(count) => None,
        [count] => Some(count.whole_number()?),
        _ => return None,
    };
    let [name] = callee else { return None };
    let call = call::pushed(name, count, false, scope);
    (name.kind == Kind::Word && !is_blank(callee)).then(|| match is_blank(result) {
        true => Ok(Action::Evaluate(call)),
        false => Ok(Action::Assign(assignment::place(result, scope)?, call)),
    })
}
