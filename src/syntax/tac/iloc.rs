//! ILOC, the intermediate code of Cooper and Torczon's *Engineering a Compiler*:
//! `opcode sources => results`.

use super::statement::Meaning;
use super::token::{Kind, Token, Tokens, mark, plain, span_of};
use super::{assignment, condition, expression, jump, words};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{Access, Action, Builtin, Condition, Expr, Flow, Place, Term, UnaryOp};
use crate::syntax::scope::Scope;
use crate::syntax::{Diagnostic, Role};

/// What an opcode does. Where its name ends in `I`, its last address or source is a constant.
#[derive(Clone, Copy)]
enum Opcode {
    Binary(BinaryOp),
    /// `rsubI`, `rdivI`: the constant is the left operand.
    Reversed(BinaryOp),
    Not,
    Copy,
    /// `comp`, which sets a condition code.
    Compare,
    /// A load from the sum of so many operands.
    Load(usize),
    /// A store to the sum of so many operands. It reads the registers after the arrow.
    Store(usize),
    Read,
    Jump,
    Branch,
    /// `cbr_LT`, which tests a condition code.
    BranchOnCode,
}

fn opcode(word: &Token) -> Option<Opcode> {
    let name = word.name().to_ascii_lowercase();
    Some(match name.as_str() {
        "add" | "addi" => Opcode::Binary(Add),
        "sub" | "subi" => Opcode::Binary(Subtract),
        "mult" | "multi" | "mul" | "muli" => Opcode::Binary(Multiply),
        "div" | "divi" => Opcode::Binary(Divide),
        "mod" | "modi" => Opcode::Binary(Remainder),
        "lshift" | "lshifti" => Opcode::Binary(ShiftLeft),
        "rshift" | "rshifti" => Opcode::Binary(ShiftRight),
        "and" | "andi" => Opcode::Binary(BitAnd),
        "or" | "ori" => Opcode::Binary(BitOr),
        "xor" | "xori" => Opcode::Binary(BitXor),
        "rsubi" => Opcode::Reversed(Subtract),
        "rdivi" => Opcode::Reversed(Divide),
        "cmp_lt" => Opcode::Binary(Less),
        "cmp_le" => Opcode::Binary(LessOrEqual),
        "cmp_eq" => Opcode::Binary(Equal),
        "cmp_ne" => Opcode::Binary(NotEqual),
        "cmp_ge" => Opcode::Binary(GreaterOrEqual),
        "cmp_gt" => Opcode::Binary(Greater),
        "not" => Opcode::Not,
        "loadi" | "i2i" | "c2c" | "c2i" | "i2c" => Opcode::Copy,
        "comp" => Opcode::Compare,
        "load" | "cload" => Opcode::Load(1),
        "loadai" | "loadao" | "cloadai" | "cloadao" => Opcode::Load(2),
        "store" | "cstore" => Opcode::Store(1),
        "storeai" | "storeao" | "cstoreai" | "cstoreao" => Opcode::Store(2),
        "read" => Opcode::Read,
        "jumpi" | "br" => Opcode::Jump,
        "cbr" => Opcode::Branch,
        "cbr_lt" | "cbr_le" | "cbr_eq" | "cbr_ne" | "cbr_ge" | "cbr_gt" => Opcode::BranchOnCode,
        _ => return None,
    })
}

pub fn is_opcode(word: &Token) -> bool {
    opcode(word).is_some()
}

/// The position of the arrow, if `body` has the shape of an ILOC operation.
pub fn arrow(body: Tokens) -> Option<usize> {
    let at = body.iter().position(|token| token.is_any(&["=>", "->"])).filter(|&at| at > 0)?;
    // `print p->next` and `p->run()` hold a field, not an operation.
    let could_be_field =
        body[at].is("->") && (at == 1 || words::is_keyword(&body[0]) || body[1].is("("));
    let is_known = is_opcode(&body[0]) && !(body[0].is_word(&["read"]) && at > 1);
    (body[0].kind == Kind::Word
        && (is_known || !could_be_field && !body[1].is_any(&["=>", "-", "+", "*", "/"])))
    .then_some(at)
}

pub fn parse(body: Tokens, arrow: usize, scope: &mut Scope) -> Result<Meaning, Diagnostic> {
    let word = &body[0];
    let Some(opcode) = opcode(word) else {
        let message = format!("{} is not an ILOC opcode that tacflow knows", word.text);
        return Err(Diagnostic::error(word.span, message));
    };
    word.role.set(Role::Keyword);
    let sources = expression::operands(&body[1..arrow])?;
    let results = expression::operands(&body[arrow + 1..])?;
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
        Opcode::Read => return Ok(Action::Read(vec![assignment::place(results[0], scope)?]).into()),
        Opcode::Store(_) => {
            let value = expression::value(sources[0], scope)?;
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
        _ => expression::value(field, scope),
    };
    fields.iter().enumerate().map(operand).collect()
}

fn load(parts: Vec<Expr>) -> Expr {
    let address =
        parts.into_iter().reduce(|base, offset| Expr::apply(Term::Binary(Add), [base, offset]));
    Expr::apply(Term::Load(Access::Pointer), address)
}

fn branch(
    word: &Token,
    tested: Tokens,
    targets: &[Tokens],
    scope: &mut Scope,
) -> Result<Meaning, Diagnostic> {
    let condition = match word.text.split_once('_').zip(Builtin::named(&word.name())) {
        None => condition::parse(tested, scope)?,
        Some(((_, relation), holds)) => Condition {
            test: Expr::apply(Term::Builtin(holds), [expression::value(tested, scope)?]),
            when_true: format!("{} is {relation}", plain(tested)).into(),
            when_false: format!("{} is not {relation}", plain(tested)).into(),
        },
    };
    let (target, otherwise) =
        (jump::last_target(targets[0], 0)?, jump::last_target(targets[1], 0)?);
    Ok(Flow::Branch {
        condition: Box::new(condition),
        jump_on: true,
        target,
        otherwise: Some(otherwise),
    }
    .into())
}
