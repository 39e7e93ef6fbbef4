//! Statements that do not go on to the next.

use super::calls::copy_of;
use super::{Outcome, Parser, unsupported};
use crate::ir::print::Role;
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Kind, Token};
use crate::syntax::structured::tree::{Node, Statement, Type};

impl Parser<'_> {
    /// `break`, `continue`, `goto`, `return`, `halt` or `throw`.
    pub(super) fn jump(&mut self) -> Outcome<Statement> {
        let (start, word) = (self.at, self.keyword());
        let has_operand = !self.ends_statement()
            || self.style.ignores_indentation
                && self.style.is_c
                && !self.is_at(";")
                && !self.is_at_closer();
        let statement = match word.key {
            "break" | "continue" => {
                let name = has_operand.then(|| self.name(Role::Label)).transpose()?;
                Statement::Goto(self.exit(word, name)?, Some(self.origin_from(start)))
            }
            "goto" | "go" => {
                _ = word.key == "go" && self.eat("to");
                let target = if self.is_at("(") {
                    self.bracketed(")", |this| Ok(this.take(Role::Label)))?
                } else {
                    self.take(Role::Label)
                };
                if target.key == "*" {
                    return Err(unsupported(target.span, "a computed goto"));
                } else if !matches!(target.kind, Kind::Word | Kind::Number) {
                    return Err(Diagnostic::error(word.span, "goto needs a label"));
                }
                self.draft.jumps.push((target.name().into(), target.span));
                Statement::Goto(self.draft.label(&target.name()), Some(self.origin_from(start)))
            }
            key => {
                let value = has_operand.then(|| self.expression()).transpose()?;
                match (key, self.draft.result.clone()) {
                    ("return", ty @ Type::Record(_)) => Statement::Return(
                        value.map(|value| copy_of(value, &ty)),
                        self.origin_from(start),
                    ),
                    ("return", ty) => Statement::Return(
                        value.map(|value| value.converted(&ty)),
                        self.origin_from(start),
                    ),
                    ("throw", _) => Statement::Halt(
                        Some(Node::unmodelled(
                            "throw",
                            value.into_iter().collect(),
                            Type::Unknown,
                            word.span,
                        )),
                        self.origin_from(start),
                    ),
                    _ => Statement::Halt(value, self.origin_from(start)),
                }
            }
        };
        self.end_statement().map(|()| statement)
    }

    /// `exit when c`, `exit while`, or `exit` alone.
    pub(super) fn exit_statement(&mut self) -> Outcome<Statement> {
        let (start, word) = (self.at, self.keyword());
        let statement = if self.ends_statement() && !self.goes_on_with("while") {
            if !self.draft.exits.is_empty() {
                let message = "this exit could leave the loop or the program: write break or halt";
                return Err(Diagnostic::error(word.span, message));
            }
            Statement::Return(None, self.origin_from(start))
        } else if self.keyword().key == "when" {
            let (test, label) = (self.test(start)?, self.exit(word, None)?);
            Statement::If(vec![(test, vec![Statement::Goto(label, None)])], Vec::new())
        } else {
            Statement::Goto(self.exit(word, None)?, Some(self.origin_from(start)))
        };
        self.end_statement().map(|()| statement)
    }

    /// Where `break` or `continue` goes, in the loop that has the label `name` if one is given.
    fn exit(&self, word: &Token, name: Option<&Token>) -> Outcome<usize> {
        let mut open =
            self.draft.exits.iter().rev().filter(|exits| {
                name.is_none_or(|name| exits.name.as_deref() == Some(&name.name()))
            });
        let found = open
            .find_map(|exits| if word.key == "continue" { exits.round } else { Some(exits.out) });
        // After an error, the loop's header may have been passed over.
        found.or(self.is_broken.then_some(0)).ok_or_else(|| {
            let which = name.map(|name| format!(" called {}", name.text)).unwrap_or_default();
            Diagnostic::error(word.span, format!("this {} is not inside a loop{which}", word.text))
        })
    }
}
