//! Operators, by precedence climbing.

use super::{Outcome, Parser, unsupported};
use crate::ir::print::Role;
use crate::ir::{BinaryOp, Constant, Span, UnaryOp, Value};
use crate::syntax::Diagnostic;
use crate::syntax::structured::tree::{Node, Shape, Type};
use crate::syntax::tac::tokens::operators::binary_symbol;

/// How tightly a comparison binds, and an operand of `<<`.
const COMPARISON: u8 = 7;
pub const SHIFT: u8 = 10;

impl Parser<'_> {
    /// An expression, which in C may be several with commas between.
    pub(super) fn expression(&mut self) -> Outcome<Node> {
        let start = self.at;
        let first = self.assignment()?;
        if !self.style.is_c || !self.is_at(",") {
            return Ok(first);
        }
        let mut all = vec![first];
        while self.eat(",") {
            all.push(self.assignment()?);
        }
        let ty = all.last().map(|last| last.ty.clone()).unwrap_or_default();
        Ok(Node::new(Shape::Sequence(all), ty, self.span_from(start)))
    }

    /// An expression with no comma outside brackets.
    pub(super) fn assignment(&mut self) -> Outcome<Node> {
        let first = self.unary()?;
        self.assignment_from(first, self.style.is_c)
    }

    /// The same, after its `first` operand, where `=` may assign or else compares.
    pub(super) fn assignment_from(&mut self, first: Node, equals_assigns: bool) -> Outcome<Node> {
        let is_sign = |key: &str| {
            matches!(key, ":=" | "←")
                || key == "=" && equals_assigns
                || key.strip_suffix('=').is_some_and(|op| update(op).is_some())
        };
        let left = if is_sign(self.next().key) { first } else { self.conditional_from(first)? };
        if !is_sign(self.next().key) {
            return Ok(left);
        }
        let sign = self.keyword();
        let place = self.as_place(left)?;
        let value = self.nested(|this| {
            let first = this.unary()?;
            if !this.style.is_c && sign.key == "=" && this.goes_on_with("=") {
                let message = "this second = could assign or compare: write one assignment to a line, or == to compare";
                return Err(Diagnostic::error(this.next().span, message));
            }
            this.assignment_from(first, this.style.is_c)
        })?;
        let span = place.span.to(value.span);
        self.checked(place.assigned(
            sign.key.strip_suffix('=').and_then(update),
            value,
            false,
            span,
        ))
    }

    pub(super) fn as_place(&self, node: Node) -> Outcome<Node> {
        if node.is_place() {
            return Ok(node);
        }
        let advice = if node.calls { ": an element of an array is written a[i]" } else { "" };
        Err(Diagnostic::error(
            node.span,
            format!("{} cannot be assigned to{advice}", self.quoted(node.span)),
        ))
    }

    pub(super) fn conditional(&mut self) -> Outcome<Node> {
        let first = self.unary()?;
        self.conditional_from(first)
    }

    pub(super) fn conditional_from(&mut self, first: Node) -> Outcome<Node> {
        let test = self.binary_from(first, 0)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let yes = self.nested(Self::expression)?;
        self.expect(":")?;
        let no = self.nested(Self::conditional)?;
        self.checked(test.choice(yes, no))
    }

    /// An operand, and every following operator that binds more tightly than `outer`.
    pub(super) fn binary(&mut self, outer: u8) -> Outcome<Node> {
        let first = self.unary()?;
        self.binary_from(first, outer)
    }

    fn binary_from(&mut self, mut left: Node, outer: u8) -> Outcome<Node> {
        let mut has_compared = false;
        loop {
            let sign = self.next();
            if sign.key == ">>>" || sign.key == "instanceof" {
                return Err(unsupported(sign.span, &format!("the operator {}", sign.key)));
            }
            let Some((op, tightness)) =
                sign.infix(self.style.is_c).filter(|found| found.1 > outer && self.goes_on())
            else {
                return Ok(left);
            };
            if std::mem::replace(&mut has_compared, tightness == COMPARISON)
                && has_compared
                && !self.style.is_c
            {
                return Err(Diagnostic::error(
                    sign.span,
                    "two comparisons in a row could mean two things: join them with and",
                ));
            }
            self.keyword();
            // Powers group to the right.
            let mut right =
                self.nested(|this| this.binary(tightness - u8::from(op == BinaryOp::Power)))?;
            if sign.key == "/" && self.style.divides_exactly && !self.style.is_c {
                right = right.converted(&Type::DOUBLE);
            }
            if self.style.is_c
                && !self.style.is_java
                && matches!(op, BinaryOp::Add | BinaryOp::Subtract)
            {
                left = left.decayed();
            }
            left = self.checked(left.binary(op, right))?;
        }
    }

    /// Whether the next token can be part of the same expression. Where lines end statements, one
    /// that starts with `*`, `-` or a bracket starts another.
    pub(super) fn goes_on(&self) -> bool {
        let next = self.next();
        let could_start = matches!(next.key, "*" | "-" | "+" | "(" | "[" | "++" | "--" | "^");
        !next.starts_line
            || self.brackets > 0
            || !could_start
            || self.style.is_c && self.style.ignores_indentation
    }

    pub(super) fn unary(&mut self) -> Outcome<Node> {
        let (start, sign) = (self.at, self.next());
        let is_not = sign.key == "not" && !self.is_declared(sign);
        if sign.key == "(" && self.is_cast() {
            let to = self.bracketed(")", Self::type_name)?;
            let written =
                self.quoted(self.tokens[start + 1].span.to(self.tokens[self.at - 2].span));
            if self.is_at("{") {
                return Err(unsupported(self.span_from(start), "a compound literal"));
            }
            let operand = self.nested(Self::unary)?;
            return self.checked(operand.cast(&to, &written, self.span_from(start)));
        } else if sign.key == "sizeof" {
            return self.size_of();
        } else if !is_not && !matches!(sign.key, "-" | "+" | "!" | "~" | "*" | "&" | "++" | "--") {
            return self.postfixed();
        } else if sign.key == "*" && matches!(self.ahead(1).key, ")" | "then" | "do" | "]" | "{") {
            // A test that can go either way.
            return Ok(Node::unmodelled("...", Vec::new(), Type::Unknown, self.keyword().span));
        }
        self.keyword();
        let operand = self.nested(|this| match sign.key {
            "not" => this.binary(2),
            "-" if !this.style.is_c => this.binary(12),
            _ => this.unary(),
        })?;
        let span = self.span_from(start);
        let node = match sign.key {
            "+" => Node::new(Shape::Sequence(vec![operand.clone()]), operand.ty, span),
            "-" => operand.unary(UnaryOp::Negate, span),
            "~" => operand.unary(UnaryOp::BitNot, span),
            "*" => operand.pointee(span),
            "&" => self.address_of(operand, span)?,
            "++" | "--" => self.as_place(operand)?.assigned(
                update(&sign.key[1..]),
                Node::integer(1, sign.span),
                false,
                span,
            ),
            _ => operand.unary(UnaryOp::Not, span),
        };
        self.checked(node)
    }

    pub(super) fn address_of(&mut self, operand: Node, span: Span) -> Outcome<Node> {
        match operand.shape {
            _ if matches!(operand.ty, Type::Function(_)) => return Ok(operand),
            Shape::Variable(_) if !operand.ty.is_aggregate() => {
                self.unit.points_to_variables = true
            }
            _ if !operand.is_place() => {
                return Err(Diagnostic::error(
                    span,
                    "only a variable, an element or a field has an address",
                ));
            }
            _ => {}
        }
        Ok(operand.address(span))
    }

    /// Its operand is not evaluated, so what that names does not appear.
    fn size_of(&mut self) -> Outcome<Node> {
        let (start, mentioned) = (self.at, self.draft.function.mentioned.len());
        self.take(Role::Keyword);
        let size = match self.is_at("(") && self.starts_type(1) {
            true => self.bracketed(")", Self::type_name)?,
            false => match self.nested(Self::unary)? {
                Node { shape: Shape::Constant(Constant::Text(text)), .. } => {
                    Type::Array(Type::CHAR.into(), Some(text.len() as i64 + 1))
                }
                Node { shape: Shape::Constant(_), ty: Type::Integer(1, _), .. }
                | Node {
                    ty: Type::Truth,
                    shape: Shape::Chain(..) | Shape::Logic(..) | Shape::Apply(..),
                    ..
                } => Type::INT,
                operand => operand.ty,
            },
        };
        self.draft.forget_since(mentioned);
        let span = self.span_from(start);
        Ok(match size.size().filter(|_| !matches!(size.innermost(), Type::Unknown)) {
            Some(size) => Node { ty: Type::SIZE, ..Node::integer(size.bytes, span) },
            None => Node::unmodelled(
                &format!(
                    "sizeof({})",
                    self.quoted(self.span_from(start + 1)).trim_matches(['(', ')'])
                ),
                Vec::new(),
                Type::SIZE,
                span,
            ),
        })
    }

    /// `node`, unless it has grown too deep to walk.
    pub(super) fn checked(&mut self, node: Node) -> Outcome<Node> {
        self.within_limit(node.depth as usize / 2).map(|()| node)
    }

    /// The value of an expression that must be a whole number before the program runs.
    pub(super) fn known(&self, node: &Node) -> Option<i64> {
        match node.evaluate(&|symbol| self.unit.variables[symbol].value)? {
            Value::Character(character) => Some(u32::from(character).into()),
            value => value.integer(),
        }
    }
}

/// The operator of a sign such as `+=`, without its `=`.
fn update(sign: &str) -> Option<BinaryOp> {
    if sign == "^" {
        Some(BinaryOp::BitXor)
    } else {
        binary_symbol(sign).filter(|op| !op.is_comparison())
    }
}
