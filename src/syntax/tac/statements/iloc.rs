//! ILOC, the intermediate code of Cooper and Torczon's *Engineering a Compiler*:
//! `opcode sources => results`.

use super::meaning::Meaning;
use super::{assignment, jump};
use crate::ir::{Access, Action, BinaryOp, Builtin, Expr, Flow, Place, Term, UnaryOp};
use crate::syntax::scope::Scope;
use crate::syntax::tac::expressions;
use crate::syntax::tac::shapes::opcode::{self, Opcode};
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, mark, span_of};
use crate::syntax::{Diagnostic, Role};

pub fn parse(body: Tokens, arrow: usize, scope: &mut Scope) -> Result<Meaning, Diagnostic> {
    let word = &body[0];
    let Some(opcode) = opcode::named(word) else {
        let message = format!("{} is not an ILOC opcode that tacflow knows", word.text);
        return Err(Diagnostic::error(word.span, message));
    };
    word.role.set(Role::Keyword);
    let sources = expressions::operands(&body[1..arrow])?;
    let results = expressions::operands(&body[arrow + 1..])?;
    let (before, after) = match opcode {
        Opcode::Read | Opcode::Jump => (0, 1),
        Opcode::Not | Opcode::Copy => (1, 1),
        Opcode::Binary(_) | Opcode::Reversed(_) | Opcode::Compare => (2, 1),
        Opcode::Load(parts) => (parts, 1),
        Opcode::Store(parts) => (1, parts),
        Opcode::Branch | Opcode::BranchOnCode => (1, 2),
    };
    if (sources.len(), results.len()) != (before, after) {
        let message = format!("{} takes {before} before the arrow and {after} after it", word.text);
        return Err(Diagnostic::error(span_of(body), message));
    }

    let immediate = word.text.ends_with(['I', 'i']) && !word.is_word(&["i2i", "c2i"]);
    let value = match opcode {
        Opcode::Jump => return Ok(Flow::Goto(jump::last_target(results[0], 0)?).into()),
        Opcode::Branch | Opcode::BranchOnCode => return branch(word, sources[0], &results, scope),
        Opcode::Read => {
            return Ok(Action::Read([assignment::place(results[0], scope)?].into()).into());
        }
        Opcode::Store(_) => {
            let value = expressions::value(sources[0], scope)?;
            let place = Place::Memory(load(operands(&results, immediate, scope)?));
            return Ok(Action::Assign(place, value).into());
        }
        Opcode::Load(_) => load(operands(&sources, immediate, scope)?),
        Opcode::Copy => operands(&sources, immediate, scope)?.remove(0),
        Opcode::Not => Expr::apply(Term::Unary(UnaryOp::Not), operands(&sources, false, scope)?),
        Opcode::Compare => {
            Expr::apply(Term::Builtin(Builtin::Compare), operands(&sources, false, scope)?)
        }
        Opcode::Binary(op) => Expr::apply(Term::Binary(op), operands(&sources, immediate, scope)?),
        Opcode::Reversed(op) => {
            Expr::apply(Term::Binary(op), operands(&sources, immediate, scope)?.into_iter().rev())
        }
    };
    Ok(Action::Assign(assignment::place(results[0], scope)?, value).into())
}

/// The operands' values. An immediate is a constant even where it is written as a name.
fn operands(
    fields: &[Tokens],
    last_is_immediate: bool,
    scope: &mut Scope,
) -> Result<Vec<Expr>, Diagnostic> {
    let operand = |(at, field): (usize, &Tokens)| match field {
        [name] if name.kind == Kind::Word && last_is_immediate && at + 1 == fields.len() => {
            if name
                .text
                .strip_prefix(['r', 'R'])
                .is_some_and(|number| number.parse::<u32>().is_ok())
            {
                return Err(Diagnostic::error(
                    name.span,
                    format!("{} is a register, but this opcode takes a constant here", name.text),
                ));
            }
            mark(field, Role::Constant);
            Ok(Term::Symbol(name.name().into()).into())
        }
        _ => expressions::value(field, scope),
    };
    fields.iter().enumerate().map(operand).collect()
}

fn load(parts: Vec<Expr>) -> Expr {
    let address = parts
        .into_iter()
        .reduce(|base, offset| Expr::apply(Term::Binary(BinaryOp::Add), [base, offset]));
    Expr::apply(Term::Load(Access::Pointer), address)
}

fn branch(
    word: &Token,
    tested: Tokens,
    targets: &[Tokens],
    scope: &mut Scope,
) -> Result<Meaning, Diagnostic> {
    let mut test = expressions::value(tested, scope)?;
    if let Some(holds) = Builtin::named(&word.name()) {
        test = Expr::apply(Term::Builtin(holds), [test]);
    }
    let (target, otherwise) =
        (jump::last_target(targets[0], 0)?, jump::last_target(targets[1], 0)?);
    Ok(Flow::Branch { test, jump_on: true, target, otherwise: Some(otherwise) }.into())
}
