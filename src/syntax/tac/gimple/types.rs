//! The types of variables, as far as they change what arithmetic gives.
//!
//! A dump declares few of its temporaries and none of its globals. But the operands and the result
//! of an operation have one type, so a type spreads from the variables that are declared.

use std::collections::HashMap;

use crate::ir::{Action, BinaryOp, Expr, Form, Listed, Place, Scalar, Term, UnaryOp, VarId};
use crate::syntax::tac::tokens::token::Tokens;

/// A type of C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// `int`, which may not overflow, and so computes as a 64-bit integer does.
    Int,
    /// `long`.
    Long,
    /// `double`.
    Double,
    /// A pointer, an array or a structure.
    Wide,
    /// One whose arithmetic wraps or rounds.
    Narrow(Scalar),
}

impl Type {
    /// The type that `name` spells, unless that is one of the program's own.
    pub fn of(name: Tokens) -> Option<Self> {
        let has = |word: &str| name.iter().any(|token| token.text == word);
        let integer = |bits| match (has("unsigned"), bits) {
            (true, _) => Self::Narrow(Scalar::Unsigned(bits)),
            (false, 32) => Self::Int,
            (false, 64) => Self::Long,
            (false, _) => Self::Narrow(Scalar::Signed(bits)),
        };
        let last = name.last()?.text;
        Some(match last {
            _ if ["*", "[", "struct", "union"].into_iter().any(has) => Self::Wide,
            _ if has("complex") || has("vector") || has("__int128") => return None,
            "char" => integer(8),
            "int" | "short" if has("short") => integer(16),
            "int" | "unsigned" | "long" => integer(if has("long") { 64 } else { 32 }),
            "double" if !has("long") => Self::Double,
            "float" => Self::Narrow(Scalar::Single),
            "_Bool" | "bool" => Self::Narrow(Scalar::Unsigned(1)),
            "size_t" | "sizetype" | "uintptr_t" => Self::Narrow(Scalar::Unsigned(64)),
            _ => Self::Narrow(Scalar::named(last)?),
        })
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Double | Self::Narrow(Scalar::Single))
    }

    /// The term for a cast to it, which is spelled `written`.
    pub fn cast(of_type: Option<Self>, written: String) -> Term {
        match of_type {
            Some(Self::Int) => Term::Convert(Scalar::Signed(32), Some(written.into())),
            Some(Self::Long) => Term::Convert(Scalar::Signed(64), Some(written.into())),
            Some(Self::Narrow(scalar)) => Term::Convert(scalar, Some(written.into())),
            Some(Self::Double) => Term::Unary(UnaryOp::ToFloat),
            Some(Self::Wide) | None => Term::opaque(Form::Angled, "CONVERT_EXPR", 1),
        }
    }
}

/// The types that are known. Variables of different types that share a name have none.
#[derive(Debug, Default)]
pub struct Types(HashMap<VarId, Option<Type>>);

impl Types {
    pub fn declare(&mut self, var: VarId, of_type: Option<Type>) {
        if of_type.is_some() {
            self.0
                .entry(var)
                .and_modify(|known| *known = known.filter(|_| *known == of_type))
                .or_insert(of_type);
        }
    }

    pub fn of(&self, var: VarId) -> Option<Type> {
        *self.0.get(&var)?
    }

    /// Ends each operation that may leave its type's range with a conversion to that type.
    pub fn apply(mut self, statements: &mut [Listed]) {
        statements
            .iter()
            .chain(statements.iter().rev())
            .for_each(|each| self.spread(&each.code.action));
        for statement in statements {
            let Action::Assign(Place::Var(var), value) = &mut statement.code.action else {
                continue;
            };
            let may_leave_range = match value.terms.last() {
                Some(Term::Binary(op)) => {
                    use BinaryOp::*;
                    matches!(op, Add | Subtract | Multiply | Divide | ShiftLeft)
                }
                last => matches!(last, Some(Term::Unary(UnaryOp::Negate | UnaryOp::BitNot))),
            };
            let to = match self.of(*var) {
                Some(Type::Narrow(to)) if may_leave_range => to,
                None if may_leave_range => Scalar::Unknown,
                _ => continue,
            };
            *value = Expr::apply(Term::Convert(to, None), [value.clone()]);
        }
    }

    fn spread(&mut self, action: &Action) {
        let Action::Assign(Place::Var(result), value) = action else { return };
        let operands = match &value.terms[..] {
            [.., Term::Binary(op)] if op.is_comparison() => {
                return self.infer(*result, Type::Narrow(Scalar::Unsigned(1)));
            }
            [.., Term::Convert(Scalar::Signed(32 | 64), _)] => {
                return self.infer(*result, Type::Long);
            }
            [.., Term::Convert(to, _)] => return self.infer(*result, Type::Narrow(*to)),
            [.., Term::Unary(UnaryOp::ToFloat)] => return self.infer(*result, Type::Double),
            // A shift's count has a type of its own.
            [first, _, Term::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight)] => {
                std::slice::from_ref(first)
            }
            [operands @ .., Term::Binary(_) | Term::Unary(_)] if operands.len() <= 2 => operands,
            copied @ [_] => copied,
            _ => return,
        };
        let variables = operands.iter().filter_map(Term::var);
        let alike: Vec<_> = [*result].into_iter().chain(variables).collect();
        if let Some(shared) = alike.iter().find_map(|&var| self.of(var)) {
            alike.into_iter().for_each(|var| self.infer(var, shared));
        }
    }

    fn infer(&mut self, var: VarId, of_type: Type) {
        self.0.entry(var).or_insert(Some(of_type));
    }
}
