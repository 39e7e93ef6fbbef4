//! Names, brackets, and what follows an operand: `[i]`, `.f`, `(a, b)` and `++`.

use super::scopes::Meaning;
use super::{Outcome, Parser, unsupported};
use crate::ir::print::Role;
use crate::ir::{BinaryOp, Builtin, Constant, Form, Term};
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Kind, Token};
use crate::syntax::structured::tree::{Node, Shape, Size, Storage, Type};

/// Words that are never names.
const RESERVED: [&str; 14] = [
    "if", "else", "while", "for", "do", "return", "switch", "case", "break", "continue", "goto",
    "int", "void", "struct",
];
/// More that are not, outside C.
const ALSO_RESERVED: [&str; 8] =
    ["then", "fi", "od", "until", "repeat", "begin", "endif", "endwhile"];
/// What brings ways on that the text does not show.
const HIDDEN_JUMPS: [&str; 7] =
    ["setjmp", "longjmp", "sigsetjmp", "siglongjmp", "asm", "__asm__", "fork"];

impl Parser<'_> {
    pub(super) fn is_declared(&self, word: &Token) -> bool {
        self.scopes.get(&word.name()).is_some() || self.draft.undeclared.contains_key(&*word.name())
    }

    pub(super) fn postfixed(&mut self) -> Outcome<Node> {
        let start = self.at;
        let mut node = self.primary()?;
        while self.goes_on() {
            let (sign, is_number) = (
                self.next(),
                matches!(node.shape, Shape::Constant(_)) && !matches!(node.ty, Type::Text),
            );
            node = match sign.key {
                // `a[i, j]` is `a[i][j]`.
                "[" if !self.style.is_c => {
                    let indices = self.list("]", Self::assignment)?;
                    if indices.is_empty() {
                        return Err(Diagnostic::error(
                            sign.span,
                            "an index is missing between these brackets",
                        ));
                    }
                    self.within_limit(indices.len())?;
                    indices
                        .into_iter()
                        .fold(node, |array, index| array.element(index, self.span_from(start)))
                }
                "[" => {
                    let index = self.bracketed("]", Self::expression)?;
                    node.element(index, self.span_from(start))
                }
                "." | "->"
                    if self.ahead(1).is_word() && !self.ahead(1).starts_line && !is_number =>
                {
                    self.member(node, start)?
                }
                "(" if self.style.is_c && !matches!(node.shape, Shape::Constant(_)) => {
                    let mut operands = vec![node];
                    operands.extend(self.list(")", Self::assignment)?);
                    Node::apply(
                        Term::call("indirect", operands.len()),
                        operands,
                        Type::Unknown,
                        self.span_from(start),
                    )
                }
                "++" | "--" => {
                    let op =
                        if self.keyword().key == "++" { BinaryOp::Add } else { BinaryOp::Subtract };
                    self.as_place(node)?.assigned(
                        Some(op),
                        Node::integer(1, sign.span),
                        true,
                        self.span_from(start),
                    )
                }
                _ => break,
            };
            node = self.checked(node)?;
        }
        Ok(node)
    }

    /// `.f`, `->f` or `.method(a)`.
    fn member(&mut self, mut owner: Node, start: usize) -> Outcome<Node> {
        if self.keyword().key == "->" {
            owner = owner.pointee(self.span_from(start));
        }
        let word = self.take(Role::Plain);
        if self.goes_on_with("(") {
            let arguments = self.list(")", Self::assignment)?;
            return Ok(Self::method(owner, &word.name(), arguments, self.span_from(start)));
        } else if word.text == "length"
            && owner.ty.record().is_none()
            && !matches!(owner.shape, Shape::Pointee(_))
        {
            return Ok(owner.length(self.span_from(start)));
        }
        let lacking =
            || Diagnostic::error(word.span, format!("this struct has no field {}", word.text));
        owner.field(&word.name(), self.span_from(start)).ok_or_else(lacking)
    }

    fn primary(&mut self) -> Outcome<Node> {
        let (start, token) = (self.at, self.next());
        let is_reserved =
            RESERVED.contains(&token.key) || !self.style.is_c && ALSO_RESERVED.contains(&token.key);
        match (token.kind, token.key) {
            (Kind::Number, _) => self.number(),
            (Kind::Text, _) => Ok(self.quotation()),
            (Kind::Word, _) if !is_reserved || self.is_declared(token) => self.word(),
            (_, "(") if self.ahead(1).key == "{" => {
                Err(unsupported(token.span, "a statement within an expression"))
            }
            (_, "(") => {
                let inside = self.bracketed(")", Self::expression)?;
                if self.is_at("->") && self.style.is_java {
                    return Err(unsupported(self.next().span, "a lambda"));
                }
                Ok(Node { span: self.span_from(start), ..inside })
            }
            (_, "[") if !self.style.is_c => {
                let elements = self.list("]", Self::assignment)?;
                Ok(Node::new(Shape::Elements(elements), Type::Unknown, self.span_from(start)))
            }
            (_, "{") if self.ahead(2).key == ":" => {
                let field = |this: &mut Self| {
                    this.name(Role::Plain)?;
                    this.expect(":").and_then(|()| this.assignment())
                };
                let values = self.list("}", field)?;
                Ok(Node::unmodelled("record", values, Type::Unknown, self.span_from(start)))
            }
            (_, open @ ("⌊" | "⌈")) => {
                let (name, closer) = if open == "⌊" { ("floor", "⌋") } else { ("ceil", "⌉") };
                let inside = self.bracketed(closer, Self::assignment)?;
                Ok(self.library_call(name, vec![inside], None, self.span_from(start)))
            }
            (_, "∞") => {
                let infinity = Shape::Constant(Constant::Float(f64::INFINITY));
                Ok(Node::new(infinity, Type::Unknown, self.take(Role::Constant).span))
            }
            (_, "..." | "?") => {
                Ok(Node::unmodelled("...", Vec::new(), Type::Unknown, self.keyword().span))
            }
            _ => Err(self.missing("an operand")),
        }
    }

    /// An operand that starts with a word.
    fn word(&mut self) -> Outcome<Node> {
        let start = self.at;
        // `std::`, `this.` and a class's name in front change nothing.
        while self.ahead(2).is_word()
            && (self.ahead(1).key == "::"
                || self.is_at("this") && matches!(self.ahead(1).key, "." | "->"))
        {
            self.keyword();
            self.keyword();
        }
        let is_of_this = self.at > start && self.tokens[start].key == "this";
        let word = self.take(Role::Plain);
        let (name, is_called) =
            (word.name(), self.is_at("(") && self.goes_on() && !self.is_loop_body());
        match self.scopes.get(&name).cloned() {
            _ if is_of_this && !is_called => {
                word.role.set(Role::Variable);
                let symbol =
                    self.scoped(|this| this.declare_variable(word, Type::Unknown, Storage::Global));
                Ok(self.variable(symbol, self.span_from(start)))
            }
            Some(Meaning::Constant(constant)) => {
                word.role.set(Role::Constant);
                Ok(Node { span: word.span, ..*constant })
            }
            Some(Meaning::Function(signature)) if is_called || self.is_bare_call(&name) => {
                self.call(&name, Some(&signature), start)
            }
            Some(Meaning::Function(signature)) if self.style.is_c => Ok(Node::apply(
                Term::Symbol(name.into()),
                Vec::new(),
                Type::Function(signature),
                word.span,
            )),
            Some(Meaning::Variable(_)) if !is_called || self.style.is_c => {
                self.named_variable(word)
            }
            _ if HIDDEN_JUMPS.contains(&word.text) && is_called => Err(Diagnostic::error(
                word.span,
                format!(
                    "{name} is not supported, since it brings ways on that the text does not show"
                ),
            )),
            _ if word.key == "new" && self.next().is_word() && !self.next().starts_line => {
                self.allocation(start)
            }
            _ if let Some(node) = self.library(word, start)? => Ok(node),
            _ if is_called => self.call(&name, None, start),
            _ if let Some(constant) =
                Self::named_constant(word.key, word).filter(|_| !self.is_declared(word)) =>
            {
                word.role.set(Role::Constant);
                Ok(constant)
            }
            _ => self.named_variable(word),
        }
    }

    fn named_variable(&mut self, word: &Token) -> Outcome<Node> {
        word.role.set(Role::Variable);
        let symbol = self.look_up(word);
        Ok(self.variable(symbol, word.span))
    }

    /// Whether a function's name alone calls it, as in Pascal. Within it, that is its result.
    fn is_bare_call(&self, name: &str) -> bool {
        !self.style.is_c && self.draft.function.name != name
    }

    /// Whether the next parenthesis opens a body, as in WHILE's `while b (x := 1; y := 2)`.
    fn is_loop_body(&self) -> bool {
        !self.style.is_c
            && (self.ahead(1).key == "[" || matches!(self.ahead(2).key, ":=" | "←"))
            && !self.previous().touches(self.next())
    }

    /// What follows `new`.
    fn allocation(&mut self, start: usize) -> Outcome<Node> {
        self.previous().role.set(Role::Keyword);
        let first = self.next();
        let element = self.specifiers()?.ty;
        let mut counts = Vec::new();
        while self.is_at("[") {
            self.within_limit(counts.len())?;
            counts.push(self.bracketed("]", |this| {
                (!this.is_at("]")).then(|| this.expression()).transpose()
            })?);
        }
        let whole = counts.iter().fold(element.clone(), |inner, _| Type::List(inner.into()));
        if self.is_at("{") {
            return self.elements(&whole);
        }
        let arguments =
            if self.goes_on_with("(") { self.list(")", Self::assignment)? } else { Vec::new() };
        let span = self.span_from(start);
        Ok(match (counts.into_iter().flatten().collect::<Vec<_>>(), element.size()) {
            (counts, _) if self.style.is_java && !counts.is_empty() => {
                let innermost = counts.iter().fold(&whole, |ty, _| ty.element().unwrap_or(ty));
                let array = counts.into_iter().rfold(Node::zero(innermost, span), |row, count| {
                    Node::filled(count, Size::WORD, row, Type::Unknown)
                });
                Node { ty: whole, span, ..array }
            }
            // What it reads is input, which needs no object.
            _ if first.text == "Scanner" => Node::integer(0, span),
            (mut counts, Some(size))
                if counts.len() < 2
                    && arguments.is_empty()
                    && !matches!(element, Type::Unknown) =>
            {
                let count = counts
                    .pop()
                    .unwrap_or_else(|| Node::integer(1, span))
                    .scaled(BinaryOp::Multiply, size);
                Node::apply(Term::Builtin(Builtin::Allocate), vec![count], element.pointer(), span)
            }
            (counts, _) => {
                let term = Term::opaque(
                    Form::New(counts.len()),
                    &first.name(),
                    counts.len() + arguments.len(),
                );
                Node::apply(
                    term,
                    counts.into_iter().chain(arguments).collect(),
                    Type::Unknown,
                    span,
                )
            }
        })
    }
}
