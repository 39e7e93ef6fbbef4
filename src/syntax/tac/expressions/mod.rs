//! Expressions, by precedence climbing.

pub mod callee;
mod cast;

use crate::ir::{Access, BinaryOp, Binding, Builtin, Constant, Expr, Form, Term, UnaryOp, VarId};
use crate::limits::{self, Exceeded};
use crate::syntax::scope::Scope;
use crate::syntax::tac::shapes::mistakes;
use crate::syntax::tac::tokens::literal;
use crate::syntax::tac::tokens::token::{
    Kind, Token, Tokens, bracket_length, mark, plain, span_of, split_at_commas, starts_operand,
};
use crate::syntax::tac::tokens::{operators, words};
use crate::syntax::{Diagnostic, Role};

/// What a single `=` outside brackets means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Equals {
    Compares,
    /// In `x = y = 0` it could compare or assign.
    IsAmbiguous,
}

/// Parses all of `tokens`, of which there must be at least one.
pub fn parse(tokens: Tokens, equals: Equals, scope: &mut Scope) -> Result<Expr, Diagnostic> {
    // Read as two signs, `--i` would lose a write and `-- note` would gain a variable.
    let is_doubled = |at: usize| {
        tokens[at].is_any(&["+", "-"])
            && tokens[at + 1].is(tokens[at].text)
            && tokens[at].touches(&tokens[at + 1])
    };
    if let Some(at) = (0..tokens.len() - 1).find(|&at| {
        is_doubled(at) && tokens.get(at + 2).is_none_or(|next| next.kind != Kind::Number)
    }) {
        let message = format!(
            "{0}{0} is not an operator here: change a variable in a statement of its own, and \
             start a comment with //",
            tokens[at].text
        );
        return Err(Diagnostic::error(span_of(&tokens[at..at + 2]), message));
    }
    let mut parser = Parser { tokens, at: 0, depth: 0, equals, scope, terms: Vec::new() };
    parser.expression(Binding::Loosest)?;
    if parser.at < tokens.len() {
        return Err(mistakes::leftover(tokens, parser.at));
    }
    Ok(parser.terms.into())
}

/// Parses a value that is not the right side of `=`.
pub fn value(tokens: Tokens, scope: &mut Scope) -> Result<Expr, Diagnostic> {
    parse(tokens, Equals::Compares, scope)
}

/// Splits at commas, and checks that there is something on both sides of each.
pub fn operands(tokens: Tokens) -> Result<Vec<Tokens>, Diagnostic> {
    let parts = split_at_commas(tokens);
    if parts.iter().any(|part| part.is_empty()) {
        return Err(Diagnostic::error(span_of(tokens), "an operand is missing next to a comma"));
    }
    Ok(parts)
}

/// Parses values separated by commas.
pub fn values(tokens: Tokens, scope: &mut Scope) -> Result<Vec<Expr>, Diagnostic> {
    operands(tokens)?.into_iter().map(|operand| value(operand, scope)).collect()
}

/// The variable that `word` names where it is written. That makes even `true` a variable.
pub fn assigned(word: &Token, scope: &mut Scope) -> VarId {
    let name = word.name();
    if literal::named(word).is_some() && !scope.assigned_constants.iter().any(|c| *c == name) {
        scope.assigned_constants.push(name.to_string());
    }
    scope.variable(&name)
}

struct Parser<'a, 's> {
    tokens: Tokens<'a>,
    at: usize,
    depth: usize,
    equals: Equals,
    scope: &'s mut Scope,
    terms: Vec<Term>,
}

type Outcome<T = ()> = Result<T, Diagnostic>;

impl<'a> Parser<'a, '_> {
    fn rest(&self) -> Tokens<'a> {
        &self.tokens[self.at..]
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().first().is_some_and(|token| token.is(symbol));
        self.at += usize::from(found);
        found
    }

    /// An operand, and every following operator that binds more tightly than `outer`.
    fn expression(&mut self, outer: Binding) -> Outcome {
        self.operand()?;
        while let Some((term, binding, length)) = self.operator().filter(|found| found.1 > outer) {
            let operator = &self.rest()[0];
            if matches!(term, Term::Binary(_)) && !operator.is_word(&["x"]) {
                operator.keyword(&[operator.text]);
            }
            self.at += length;
            if binding == Binding::Power {
                self.nested(Binding::Prefix)?; // Powers group to the right.
            } else {
                self.expression(binding)?;
            }
            self.terms.push(term);
        }
        Ok(())
    }

    /// An expression one level of nesting down.
    fn nested(&mut self, outer: Binding) -> Outcome {
        if self.depth == limits::NESTING {
            let span = self.tokens[self.at - 1].span;
            return Err(Diagnostic::error(span, Exceeded::Nesting.to_string()));
        }
        self.depth += 1;
        self.expression(outer)?;
        self.depth -= 1;
        Ok(())
    }

    /// The operator that comes next, and how many tokens spell it.
    fn operator(&self) -> Option<(Term, Binding, usize)> {
        match self.rest() {
            [first, second, ..] if first.is("*") && second.is("*") && first.touches(second) => {
                Some((Term::Binary(BinaryOp::Power), Binding::Power, 2))
            }
            [sign, ..] if sign.is("=") && self.equals == Equals::IsAmbiguous && self.depth == 0 => {
                None
            }
            [times, rest @ ..] if times.is_word(&["x"]) && !starts_operand(rest) => None,
            [token, ..] => operators::infix(token).map(|(term, binding)| (term, binding, 1)),
            [] => None,
        }
    }

    fn operand(&mut self) -> Outcome {
        let [token, rest @ ..] = self.rest() else {
            return Err(mistakes::missing_operand(self.tokens, self.at));
        };
        self.at += 1;
        if token.is("-") && rest.first().is_some_and(|next| next.text == "9223372036854775808") {
            // The one integer whose digits alone are too large.
            self.at += 1;
            self.terms.push(Term::Constant(Constant::Integer(i64::MIN)));
            return Ok(());
        }
        if rest.first().is_some_and(is_plain_operand) {
            if token.keyword(&["addr"]) || self.scope.dialect.has_deref && token.keyword(&["ref"]) {
                return self.address();
            } else if let Some(term) = operators::named_prefix(token) {
                token.role.set(Role::Keyword);
                return self.prefixed(term, Binding::Prefix);
            }
        }
        // A word such as `not` is a variable unless an operand follows it.
        let is_operator =
            token.kind == Kind::Symbol || starts_operand(rest) && !rest[0].is_any(&["-", "*", "&"]);
        if let Some((term, binding)) = operators::prefix(token).filter(|_| is_operator) {
            token.keyword(&[token.text]);
            return self.prefixed(term, binding);
        }
        match (token.kind, token.text) {
            (Kind::Symbol, "+") => return self.nested(Binding::Prefix),
            (Kind::Symbol, "*") => {
                return self.prefixed(Term::Load(Access::Pointer), Binding::Prefix);
            }
            (Kind::Symbol, "&") => return self.address(),
            (Kind::Symbol, "(") => match cast::type_name(rest) {
                Some(type_name) => {
                    mark(type_name, Role::Keyword);
                    self.at += type_name.len() + 1;
                    return self.prefixed(cast::to(type_name), Binding::Prefix);
                }
                None => {
                    self.nested(Binding::Loosest)?;
                    self.close(token, ")")?;
                }
            },
            (Kind::Symbol, "...") => self.terms.push(Term::unknown()),
            (Kind::Symbol, "@") if rest.first().is_some_and(|name| name.kind == Kind::Word) => {
                self.at_sign(&rest[0].name())?
            }
            (Kind::Number | Kind::Text, _) => self.terms.push(literal::spelled(token)),
            (Kind::Word, _) => self.word(token)?,
            _ => return Err(mistakes::missing_operand(self.tokens, self.at - 1)),
        }
        self.accesses()
    }

    fn prefixed(&mut self, operator: Term, binding: Binding) -> Outcome {
        let start = self.at;
        self.nested(binding)?;
        match (&operator, self.terms.last_mut()) {
            // `-5` is a literal, and `-(5)` an operation.
            (Term::Unary(UnaryOp::Negate), Some(Term::Constant(literal)))
                if self.at == start + 1
                    && let Some(negative) = literal.negated() =>
            {
                *literal = negative;
            }
            _ => self.terms.push(operator),
        }
        Ok(())
    }

    /// What follows `@`: a constant such as an offset, or an operation such as `@comp(a, b)`.
    fn at_sign(&mut self, name: &str) -> Outcome {
        let written = &self.tokens[self.at - 1..=self.at];
        self.at += 1;
        let term = if self.eat("(") {
            mark(written, Role::Keyword);
            Term::operation(name, self.list(")")?)
        } else {
            mark(written, Role::Constant);
            Term::Symbol(name.into())
        };
        self.terms.push(term);
        Ok(())
    }

    /// An operand that starts with `word`: a variable, a named constant, a call or an allocation.
    fn word(&mut self, word: &Token) -> Outcome {
        let name = word.name();
        let term = match self.rest() {
            [class, ..]
                if class.kind == Kind::Word
                    && operators::infix(class).is_none()
                    && word.keyword(&["new"]) =>
            {
                self.at += 1;
                let sizes = if self.eat("[") { self.list("]")? } else { 0 };
                let arguments = if self.eat("(") { self.list(")")? } else { 0 };
                match (sizes, arguments) {
                    (1, 0) => Term::Builtin(Builtin::Allocate),
                    _ => Term::opaque(Form::New(sizes), &class.name(), sizes + arguments),
                }
            }
            [open, ..] if open.is("[") && self.scope.dialect.memory.contains(&word.text) => {
                self.subscript(word, open)?;
                Term::Load(Access::Memory(name.into()))
            }
            [open, ..] if open.is("[") && self.scope.dialect.array_types.contains(&word.text) => {
                self.subscript(word, open)?;
                Term::Builtin(Builtin::Allocate)
            }
            [open, ..] if open.is("(") && word.keyword(&["addr"]) => {
                self.at += 1;
                self.address()?;
                return self.close(open, ")");
            }
            [open, ..] if open.is("(") && word.keyword(&["sizeof"]) => {
                let start = self.at - 1;
                self.at += bracket_length(self.rest())
                    .ok_or_else(|| mistakes::unclosed(open, ")", self.tokens))?;
                Term::opaque(Form::Atom, &plain(&self.tokens[start..self.at]), 0)
            }
            [open, ..] if open.is("(") => {
                self.at += 1;
                match callee::address(word, self.scope) {
                    Some(address) => {
                        self.terms.push(address);
                        callee::indirect(self.list(")")?)
                    }
                    None => Term::call(&name, self.list(")")?),
                }
            }
            // GCC's `MAX_EXPR <a, b>`.
            [open, ..] if open.is("<") && words::is_tree_code(&name) => {
                word.role.set(Role::Keyword);
                self.at += 1;
                Term::opaque(Form::Angled, &name, self.list_binding(Binding::Comparison, ">")?)
            }
            _ => match literal::named(word) {
                Some(constant) if !self.scope.assigned_constants.iter().any(|c| *c == name) => {
                    word.role.set(Role::Constant);
                    Term::Constant(constant)
                }
                _ => {
                    word.role.set(Role::Variable);
                    Term::Var(self.scope.variable(&name))
                }
            },
        };
        self.terms.push(term);
        Ok(())
    }

    /// The one value in brackets after `keyword`.
    fn subscript(&mut self, keyword: &Token, open: &Token) -> Outcome {
        keyword.role.set(Role::Keyword);
        self.at += 1;
        self.nested(Binding::Loosest)?;
        self.close(open, "]")
    }

    /// Any number of `[i]`, `.f`, `->f` and `.method(x)` after an operand.
    fn accesses(&mut self) -> Outcome {
        loop {
            match self.rest() {
                [open, ..] if open.is("[") => {
                    self.at += 1;
                    // `a[i, j]` is `a[i][j]`.
                    loop {
                        self.prefixed(Term::Load(Access::Index), Binding::Loosest)?;
                        if !self.eat(",") {
                            break;
                        }
                    }
                    self.close(open, "]")?;
                }
                [dot, field, ..] if dot.is_any(&[".", "->"]) && field.kind == Kind::Word => {
                    self.at += 2;
                    if dot.is("->") {
                        self.terms.push(Term::Load(Access::Pointer));
                    }
                    let term = if self.eat("(") {
                        Term::call(&format!(".{}", field.name()), 1 + self.list(")")?)
                    } else {
                        Term::Load(Access::Field(field.name().into()))
                    };
                    self.terms.push(term);
                }
                _ => return Ok(()),
            }
        }
    }

    /// What follows `&`. In `&a[i]` the address is inside `a`, and nothing is loaded.
    fn address(&mut self) -> Outcome {
        let (ampersand, first) = (self.at - 1, self.terms.len());
        self.nested(Binding::Prefix)?;
        let start = self.tokens[ampersand + 1..self.at].iter().skip_while(|token| token.is("("));
        let through_pointer = start.zip(["*", "->"]).any(|(token, sign)| token.is(sign));
        match &mut self.terms[first] {
            _ if through_pointer => {}
            base @ &mut Term::Var(var) => *base = Term::AddressOf(var),
            _ => {
                let span = span_of(&self.tokens[ampersand..self.at]);
                return Err(Diagnostic::error(span, "only a variable has an address"));
            }
        }
        match self.terms.pop() {
            Some(Term::Load(Access::Index)) => self.terms.push(Term::Builtin(Builtin::Element)),
            Some(Term::Load(Access::Field(name))) => {
                self.terms.push(Term::opaque(Form::FieldAddress, &name, 1));
            }
            // `&*p` is `p`.
            Some(Term::Load(_)) => {}
            last => self.terms.extend(last),
        }
        Ok(())
    }

    /// Values separated by commas, after an opening bracket. Returns how many there are.
    fn list(&mut self, closing: &str) -> Outcome<usize> {
        self.list_binding(Binding::Loosest, closing)
    }

    /// The same, for values that have only operators that bind more tightly than `outer`.
    fn list_binding(&mut self, outer: Binding, closing: &str) -> Outcome<usize> {
        let open = &self.tokens[self.at - 1];
        let mut count = 0;
        if !self.eat(closing) {
            while count == 0 || self.eat(",") {
                self.nested(outer)?;
                count += 1;
            }
            self.close(open, closing)?;
        }
        Ok(count)
    }

    fn close(&mut self, open: &Token, closing: &str) -> Outcome {
        if self.eat(closing) {
            Ok(())
        } else if self.rest().is_empty() {
            Err(mistakes::unclosed(open, closing, self.tokens))
        } else {
            Err(mistakes::leftover(self.tokens, self.at))
        }
    }
}

/// Whether `token` is a name or a number, and not a word that could follow an operand.
fn is_plain_operand(token: &Token) -> bool {
    token.kind == Kind::Number
        || token.kind == Kind::Word && (token.is_word(&["x"]) || operators::infix(token).is_none())
}
