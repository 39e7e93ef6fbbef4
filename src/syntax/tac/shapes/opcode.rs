//! The opcodes of ILOC, and the shape of an operation.

use crate::ir::BinaryOp::{self, *};
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens};
use crate::syntax::tac::tokens::words;

/// What an opcode does. Where its name ends in `I`, its last address or source is a constant.
#[derive(Clone, Copy)]
pub enum Opcode {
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

pub fn named(word: &Token) -> Option<Opcode> {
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
    named(word).is_some()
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
