//! The ways in which operators are spelled.

use super::token::{Kind, Token};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{Access, Binding, Builtin, Form, Term, UnaryOp};

/// The operator that `token` is when it stands between two operands.
pub fn infix(token: &Token) -> Option<(Term, Binding)> {
    let op = match token.kind {
        Kind::Symbol => binary_symbol(token.text)?,
        // Textbooks write these for "any operator".
        Kind::Word if token.is_word(&["op", "relop"]) => {
            return Some((Term::opaque(Form::Infix, token.text, 2), Binding::Comparison));
        }
        Kind::Word => binary_word(&token.name().to_ascii_lowercase())?,
        _ => return None,
    };
    Some((Term::Binary(op), op.binding()))
}

/// The operator that `token` is when it stands before an operand.
pub fn prefix(token: &Token) -> Option<(Term, Binding)> {
    Some(if token.is("-") || token.is_word(&["minus", "uminus", "neg"]) {
        (Term::Unary(UnaryOp::Negate), Binding::Prefix)
    } else if token.is("!") {
        (Term::Unary(UnaryOp::Not), Binding::Prefix)
    } else if token.is_word(&["not"]) {
        (Term::Unary(UnaryOp::Not), Binding::Not)
    } else if token.is("~") {
        (Term::Unary(UnaryOp::BitNot), Binding::Prefix)
    } else if token.is_word(&["inttofloat", "inttoreal"]) {
        (Term::Unary(UnaryOp::ToFloat), Binding::Prefix)
    } else {
        return None;
    })
}

/// The operation that `word` is when a name or a number follows it, as in `alloc n`.
pub fn named_prefix(word: &Token) -> Option<Term> {
    Some(if word.is_word(&["alloc", "malloc", "allocate"]) {
        Term::Builtin(Builtin::Allocate)
    } else if word.is_word(&["deref", "load", "ref"]) {
        Term::Load(Access::Pointer)
    } else if word.is_word(&["abs", "sqrt", "len", "length"]) {
        Term::opaque(Form::Prefix, &word.name(), 1)
    } else {
        return None;
    })
}

pub fn binary_symbol(symbol: &str) -> Option<BinaryOp> {
    Some(match symbol {
        "+" => Add,
        "-" => Subtract,
        "*" => Multiply,
        "/" => Divide,
        "%" => Remainder,
        "^" => Power,
        "<<" => ShiftLeft,
        ">>" => ShiftRight,
        "&" => BitAnd,
        "|" => BitOr,
        "&&" => And,
        "||" => Or,
        "=" | "==" => Equal,
        "!=" => NotEqual,
        "<" => Less,
        "<=" => LessOrEqual,
        ">" => Greater,
        ">=" => GreaterOrEqual,
        _ => return None,
    })
}

pub fn binary_word(word: &str) -> Option<BinaryOp> {
    Some(match word {
        "x" => Multiply,
        "div" => Divide,
        "mod" => Remainder,
        "and" => And,
        "or" => Or,
        "xor" => BitXor,
        "rem" => Remainder,
        "shl" => ShiftLeft,
        "shr" => ShiftRight,
        "eq" => Equal,
        "ne" => NotEqual,
        "lt" => Less,
        "le" => LessOrEqual,
        "gt" => Greater,
        "ge" => GreaterOrEqual,
        _ => return None,
    })
}
