//! What a test says along its two edges, and its outline for guessing which is taken.

use ruff_python_ast::{self as ast, CmpOp, Expr};

use crate::ir::{self, BinaryOp, Constant, Term, UnaryOp};

pub struct Condition {
    pub test: ir::Expr,
    /// What holds when it is false, and when it is true.
    pub outcomes: [Box<str>; 2],
}

/// A test of which only the two outcomes are known.
pub fn either(when_true: impl Into<Box<str>>, when_false: impl Into<Box<str>>) -> Condition {
    Condition { test: ir::Expr::default(), outcomes: [when_false.into(), when_true.into()] }
}

/// The test of an `if`, a `while` or an `assert`, which is written `text`.
pub fn of(test: &Expr, text: &str) -> Condition {
    Condition { test: outline(test), ..either(text, format!("not ({text})")) }
}

/// Its `not`s, its comparison and its literals. Any other operand is `...`.
fn outline(expr: &Expr) -> ir::Expr {
    match expr {
        Expr::UnaryOp(ast::ExprUnaryOp { op: ast::UnaryOp::Not, operand, .. }) => {
            ir::Expr::apply(Term::Unary(UnaryOp::Not), [outline(operand)])
        }
        Expr::UnaryOp(ast::ExprUnaryOp { op: ast::UnaryOp::USub, operand, .. })
            if operand.is_number_literal_expr() =>
        {
            ir::Expr::apply(Term::Unary(UnaryOp::Negate), [outline(operand)])
        }
        Expr::Compare(ast::ExprCompare { left, ops, comparators, .. })
            if let ([op], [right]) = (&ops[..], &comparators[..])
                && let Some(op) = comparison(*op) =>
        {
            ir::Expr::apply(Term::Binary(op), [outline(left), outline(right)])
        }
        Expr::Compare(_) | Expr::BoolOp(_) => {
            ir::Expr::apply(Term::Binary(BinaryOp::And), [unknown(), unknown()])
        }
        Expr::NumberLiteral(ast::ExprNumberLiteral { value: ast::Number::Int(value), .. })
            if let Some(value) = value.as_i64() =>
        {
            Term::Constant(Constant::Integer(value)).into()
        }
        Expr::NumberLiteral(ast::ExprNumberLiteral {
            value: ast::Number::Float(value), ..
        }) => Term::Constant(Constant::Float(*value)).into(),
        _ if expr.is_literal_expr() => Term::Constant(Constant::Null).into(),
        _ => unknown(),
    }
}

fn unknown() -> ir::Expr {
    Term::unknown().into()
}

fn comparison(op: CmpOp) -> Option<BinaryOp> {
    Some(match op {
        CmpOp::Eq | CmpOp::Is => BinaryOp::Equal,
        CmpOp::NotEq | CmpOp::IsNot => BinaryOp::NotEqual,
        CmpOp::Lt => BinaryOp::Less,
        CmpOp::LtE => BinaryOp::LessOrEqual,
        CmpOp::Gt => BinaryOp::Greater,
        CmpOp::GtE => BinaryOp::GreaterOrEqual,
        CmpOp::In | CmpOp::NotIn => return None,
    })
}
