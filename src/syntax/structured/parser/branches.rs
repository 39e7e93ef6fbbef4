//! Tests, and the `if` that they choose within.

use super::bodies::Construct;
use super::{Outcome, Parser};
use crate::syntax::Diagnostic;
use crate::syntax::structured::tree::{Node, Origin, Shape, Statement, Test};

impl Parser<'_> {
    /// What follows the keyword at `start`, which is `if`, `while` or `until`.
    pub(super) fn test(&mut self, start: usize) -> Outcome<Test> {
        if self.is_at("[") && !self.style.is_c {
            let node = self.bracketed("]", Self::expression)?;
            let origin =
                Origin { span: node.span, heading: self.heading(), ..self.origin_from(start) };
            return Ok(Test { node, origin });
        }
        let is_as_in_c = self.is_at("(") && self.tokens[start].key != "until";
        let node = if self.style.is_c && self.is_at("(") {
            let open = self.at;
            let inside = self.bracketed(")", Self::expression)?;
            // In `if (a) *p = 1` the test is over, but not in `if (a) && (b)`.
            let goes_on = self.next().infix(true).is_some()
                && !matches!(self.next().key, "*" | "&" | "-" | "+");
            if goes_on {
                self.conditional_from(Node { span: self.span_from(open), ..inside })?
            } else {
                inside
            }
        } else {
            self.expression()?
        };
        if let Shape::Assign(assignment) = &node.shape
            && assignment.combined.is_none()
            && self.style.is_c
        {
            let message = "this = assigns, as it does in C: write == to compare";
            if !is_as_in_c {
                self.report(Diagnostic::error(node.span, message));
            } else if matches!(assignment.operand.shape, Shape::Constant(_)) {
                self.report(Diagnostic::note(node.span, message));
            }
        }
        Ok(Test { node, origin: self.origin_from(start) })
    }

    /// `if`, with each `else if` and its `else`.
    pub(super) fn branch(&mut self, out: &mut Vec<Statement>) -> Outcome {
        let (header, mut arms, mut otherwise) = (self.next(), Vec::new(), Vec::new());
        loop {
            let start = self.at;
            let word = self.keyword();
            let test = self.test(start)?;
            self.eat_any(&["then", ":"]);
            // In `if c goto L` among other listed statements, nothing closes the `if`.
            let is_jump =
                self.goes_on_with("goto") && !self.style.is_c && self.previous().key != "then";
            let first = self.at;
            let body = if is_jump {
                vec![self.jump()?]
            } else {
                self.in_arm(|this| {
                    this.body(if word.starts_line { word } else { header }, Construct::If)
                })?
            };
            self.note_dangling(first, &body);
            arms.push((test, body));
            if is_jump && !self.goes_on_with("else") && arms.len() == 1 {
                out.push(Statement::If(arms, otherwise));
                return Ok(());
            } else if !self.is_at_closer() || !self.owns_else(header) {
                break;
            } else if matches!(self.next().key, "elif" | "elsif" | "elseif") {
                continue;
            } else if !self.eat("else") {
                break;
            } else if self.is_at("if")
                && (!self.next().starts_line || self.style.ignores_indentation)
                && !self.style.closes_every_if()
            {
                continue;
            }
            self.eat(":");
            otherwise = self.in_arm(|this| this.body(header, Construct::If))?;
            break;
        }
        out.push(Statement::If(arms, otherwise));
        self.close(header, Construct::If).map(drop)
    }

    /// What `parse` reads, which control may pass by.
    pub(super) fn in_arm<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.draft.open_arms += 1;
        let inside = parse(self);
        self.draft.open_arms -= 1;
        inside
    }

    /// Says so if an `if` has an `else` that might have been meant for the `if` whose body it is.
    /// That body starts at the token `inner`.
    fn note_dangling(&mut self, inner: usize, body: &[Statement]) {
        let [Statement::If(arms, otherwise)] = body else { return };
        let is_open = self.tokens[inner].key == "if"
            && !self.is_at("else")
            && self.style.closers[0] + self.style.spare_ends == 0;
        let word = self.tokens[inner..self.at]
            .iter()
            .find(|token| token.key == "else")
            .filter(|_| is_open && (arms.len() > 1 || !otherwise.is_empty()));
        if let Some(word) = word.filter(|word| {
            if word.starts_line {
                word.column < self.tokens[inner].column
            } else {
                !self.style.is_c
            }
        }) {
            self.report(Diagnostic::note(
                word.span,
                "this else could belong to two ifs, and is taken to belong to the nearer",
            ));
        }
    }
}
