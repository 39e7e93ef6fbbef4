//! Operands and right sides. GIMPLE has one operation to a statement, so there is no precedence.

use super::names::Names;
use super::types::Type;
use crate::ir::{Access, BinaryOp, Expr, Form, Term, UnaryOp};
use crate::limits::{self, Exceeded};
use crate::syntax::tac::expressions::callee;
use crate::syntax::tac::tokens::token::{
    Kind, Token, Tokens, bracket_length, mark, plain, span_of, split_at_commas,
};
use crate::syntax::tac::tokens::{literal, operators, words};
use crate::syntax::{Diagnostic, Role};

const ADDRESS: &str = "ADDR_EXPR";

type Outcome<T> = Result<T, Diagnostic>;

pub fn unreadable(tokens: Tokens) -> Diagnostic {
    Diagnostic::error(span_of(tokens), format!("tacflow does not know {} in GIMPLE", plain(tokens)))
}

/// All of `tokens`, of which there must be one: a call, a cast, or an operator and its operands.
pub fn right_side(tokens: Tokens, names: &mut Names) -> Outcome<Expr> {
    // Only brackets and prefixes nest, and a real dump has a handful to a statement.
    let nesting =
        tokens.iter().filter(|token| token.is_any(&["(", "[", "<", "{", "*", "&", "-", "~"]));
    if nesting.count() > limits::NESTING {
        return Err(Diagnostic::error(span_of(tokens), Exceeded::Nesting.to_string()));
    }
    let mut reader = Reader { rest: tokens, all: tokens, names };
    let value = reader.operation()?;
    if reader.rest.is_empty() { Ok(value) } else { Err(unreadable(reader.rest)) }
}

struct Reader<'a, 'n> {
    rest: Tokens<'a>,
    all: Tokens<'a>,
    names: &'n mut Names,
}

impl<'a> Reader<'a, '_> {
    fn take(&mut self, length: usize) -> Outcome<Tokens<'a>> {
        let (taken, rest) =
            self.rest.split_at_checked(length).ok_or_else(|| unreadable(self.all))?;
        self.rest = rest;
        Ok(taken)
    }

    /// What is in the brackets that come next.
    fn bracketed(&mut self) -> Outcome<Tokens<'a>> {
        let length = bracket_length(self.rest).ok_or_else(|| unreadable(self.all))?;
        Ok(&self.take(length)?[1..length - 1])
    }

    /// What is between the `<` or `{` that comes next and its partner.
    fn enclosed(&mut self, [open, close]: [char; 2]) -> Outcome<Tokens<'a>> {
        let mut depth = 0;
        let closes = |token: &Token| {
            let count = |sign| if token.is("->") { 0 } else { token.text.matches(sign).count() };
            if token.kind == Kind::Symbol {
                depth = (depth + count(open)).saturating_sub(count(close));
            }
            depth == 0
        };
        let end = self.rest.iter().position(closes).filter(|&end| end > 0);
        let end = end.ok_or_else(|| unreadable(self.all))?;
        Ok(&self.take(end + 1)?[1..end])
    }

    fn inner(&mut self, tokens: Tokens) -> Outcome<Expr> {
        if tokens.is_empty() { Err(unreadable(self.all)) } else { right_side(tokens, self.names) }
    }

    fn list(&mut self, tokens: Tokens) -> Outcome<Vec<Expr>> {
        split_at_commas(tokens).into_iter().map(|item| self.inner(item)).collect()
    }

    fn operation(&mut self) -> Outcome<Expr> {
        let mut operands = vec![self.operand()?];
        let mut signs = Vec::new();
        while !self.rest.is_empty() {
            // An operator has a space on either side, and may be several tokens: `r>>`, `/[ex]`.
            let length = self.rest.windows(2).take_while(|pair| pair[0].touches(&pair[1])).count();
            signs.push(plain(self.take(length + 1)?));
            operands.push(self.operand()?);
        }
        let operator = match &signs[..] {
            [] => return Ok(operands.remove(0)),
            [sign] if sign == "^" => Term::Binary(BinaryOp::BitXor),
            [sign] if let Some(op) = operators::binary_symbol(sign).filter(|_| sign != "=") => {
                Term::Binary(op)
            }
            [sign] => tree_code(&unknown_operator(sign), 2),
            [question, colon] if question == "?" && colon == ":" => tree_code("COND_EXPR", 3),
            _ => return Err(unreadable(self.all)),
        };
        Ok(Expr::apply(operator, operands))
    }

    fn operand(&mut self) -> Outcome<Expr> {
        let [first, after @ ..] = self.rest else { return Err(unreadable(self.all)) };
        let prefix = match first.text {
            _ if first.kind != Kind::Symbol => return self.reference(),
            "&" => {
                self.rest = after;
                let is_array = matches!(after, [name, ..] if self.names.is_array(name));
                let value = address(&self.reference()?);
                let is_whole_array = is_array && value.terms.len() == 1;
                return Ok(if is_whole_array {
                    Expr::apply(tree_code(ADDRESS, 1), [value])
                } else {
                    value
                });
            }
            "(" if !after.first().is_some_and(|next| next.is("*")) => {
                let type_name = self.bracketed()?;
                mark(type_name, Role::Keyword);
                return Ok(Expr::apply(
                    Type::cast(Type::of(type_name), plain(type_name)),
                    [self.operand()?],
                ));
            }
            "-" => Term::Unary(UnaryOp::Negate),
            "~" => Term::Unary(UnaryOp::BitNot),
            "*" => Term::Load(Access::Pointer),
            _ => return self.reference(),
        };
        self.rest = after;
        let operand = self.operand()?;
        Ok(match (&prefix, &operand.terms[..]) {
            (Term::Unary(UnaryOp::Negate), [Term::Constant(literal)])
                if let Some(negative) = literal.negated() =>
            {
                Term::Constant(negative).into()
            }
            _ => Expr::apply(prefix, [operand]),
        })
    }

    /// A literal, a variable, a call or a place in memory.
    fn reference(&mut self) -> Outcome<Expr> {
        let mut terms = self.base()?.terms.to_vec();
        loop {
            let access = match self.rest {
                [open, ..] if open.is("[") => {
                    let index = self.bracketed()?;
                    terms.extend_from_slice(&self.inner(index)?.terms);
                    Access::Index
                }
                [dot, field, rest @ ..] if dot.is_any(&[".", "->"]) && field.kind == Kind::Word => {
                    self.rest = rest;
                    if dot.is("->") {
                        terms.push(Term::Load(Access::Pointer));
                    }
                    Access::Field(field.name().into())
                }
                _ => return Ok(terms.into()),
            };
            terms.push(Term::Load(access));
        }
    }

    fn base(&mut self) -> Outcome<Expr> {
        let opaque = |name: &str, operands: Vec<Expr>| match operands.len() {
            0 => Term::unknown().into(),
            count => Expr::apply(tree_code(name, count), operands),
        };
        let [first, after @ ..] = self.rest else { return Err(unreadable(self.all)) };
        let next_is = |sign| after.first().is_some_and(|next| next.is(sign));
        if first.is("(") {
            let inside = self.bracketed()?;
            return self.inner(inside);
        } else if first.is("{") {
            let elements = self.enclosed(['{', '}'])?;
            return Ok(opaque("CONSTRUCTOR_EXPR", self.list(elements)?));
        } else if first.is("<")
            && matches!(self.enclosed(['<', '>'])?, [name] if name.text == "retval")
        {
            return Ok(Term::Var(self.names.scope.variable("<retval>")).into());
        }
        self.rest = after;
        Ok(match first.kind {
            Kind::Symbol if first.is("...") => Term::unknown().into(),
            Kind::Symbol | Kind::Unknown => return Err(unreadable(std::slice::from_ref(first))),
            Kind::Number | Kind::Text => {
                // A pointer's offset in bytes is written `4B`.
                if after.first().is_some_and(|unit| unit.text == "B" && first.touches(unit)) {
                    self.take(1)?;
                }
                literal::spelled(first).into()
            }
            Kind::Word if first.text == "MEM" && (next_is("[") || next_is("<")) => {
                self.memory(first)?
            }
            Kind::Word if next_is("<") && words::is_tree_code(first.text) => {
                first.role.set(Role::Keyword);
                let mut inside = self.enclosed(['<', '>'])?;
                if first.text == "VIEW_CONVERT_EXPR" {
                    inside = self.bracketed()?;
                }
                opaque(first.text, self.list(inside)?)
            }
            Kind::Word if next_is("(") => self.call(first)?,
            Kind::Word if ["Inf", "Nan"].contains(&first.text) => {
                Term::Symbol(first.text.into()).into()
            }
            Kind::Word => self.names.value(first),
        })
    }

    /// `MEM[(int *)p + 4B]`, with the type of the access perhaps in `<…>` before its brackets.
    fn memory(&mut self, keyword: &Token) -> Outcome<Expr> {
        keyword.role.set(Role::Keyword);
        if self.rest[0].is("<") {
            self.enclosed(['<', '>'])?;
        }
        let inside = self.bracketed()?;
        let (cast, address) = inside.split_at(bracket_length(inside).unwrap_or(0));
        mark(cast, Role::Keyword);
        let mut operands = Vec::new();
        for part in address.split(|token| token.is_any(&["+", "*"])) {
            operands.push(self.inner(part)?);
        }
        // The same bytes can be read as any type, which the interpreter does not model.
        let address = Expr::apply(tree_code("MEM_REF", operands.len()), operands);
        Ok(Expr::apply(Term::Load(Access::Pointer), [address]))
    }

    fn call(&mut self, callee: &Token) -> Outcome<Expr> {
        let through = self.names.is_own(&callee.name()).then(|| self.names.variable(callee));
        let list = self.bracketed()?;
        let arguments = self.list(list)?;
        let term = match through {
            Some(_) => callee::indirect(arguments.len()),
            None => Term::call(&callee.name(), arguments.len()),
        };
        Ok(Expr::apply(term, through.map(|var| Term::Var(var).into()).into_iter().chain(arguments)))
    }
}

/// `&x`, `&a[i]` or `&p->f`. Offsets in an array or a record count bytes, which the interpreter
/// does not.
fn address(place: &Expr) -> Expr {
    let mut terms = place.terms.to_vec();
    let through_pointer = terms.get(1) == Some(&Term::Load(Access::Pointer))
        || terms.iter().any(|term| matches!(term, Term::Opaque(_)));
    if let Some(var) = terms[0].var().filter(|_| !through_pointer) {
        terms[0] = Term::AddressOf(var);
    }
    if let Some(last @ Term::Load(_)) = terms.last_mut() {
        *last = match last {
            Term::Load(Access::Field(name)) => tree_code(&format!("{name}_{ADDRESS}"), 1),
            _ => tree_code(ADDRESS, last.arity()),
        };
    }
    terms.into()
}

/// An operation that is known only by a name in GCC's style, which any listing may have too.
fn tree_code(name: &str, operands: usize) -> Term {
    Term::opaque(Form::Angled, name, operands)
}

/// A name for an operator such as `r>>` or `u<=`: `RGTGT_EXPR`, `ULTEQ_EXPR`.
fn unknown_operator(sign: &str) -> String {
    let spelled = sign.chars().map(|c| match c {
        '<' => "LT".into(),
        '>' => "GT".into(),
        '=' => "EQ".into(),
        '*' => "MULT".into(),
        '/' => "DIV".into(),
        '%' => "MOD".into(),
        _ if c.is_ascii_alphabetic() => c.to_ascii_uppercase().to_string(),
        _ => "_".into(),
    });
    spelled.collect::<String>() + "_EXPR"
}
