//! C's `switch`, whose cases fall through, and Pascal's `case`, whose arms do not.

use super::functions::Exits;
use super::{Outcome, Parser, unsupported};
use crate::ir::Case;
use crate::ir::print::Role;
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::Kind;
use crate::syntax::structured::tree::{Statement, Test, Type};

impl Parser<'_> {
    pub(super) fn switch(&mut self, out: &mut Vec<Statement>) -> Outcome {
        let (start, word) = (self.at, self.keyword());
        let test = self.test(start)?;
        let (leave, mut body) = (self.draft.new_label(), Vec::new());
        self.draft.exits.push(Exits {
            name: None,
            out: leave,
            round: None,
            compared: test.node.ty.promoted(),
        });
        let is_bracketed = self.style.is_c || matches!(self.next().key, "{" | "begin");
        self.eat_any(&[":", "do", "of"]);
        let outcome = self.nested(|this| {
            match is_bracketed {
                true => this.statement(&mut body),
                false => this.statements(&mut body, |this| {
                    this.next().starts_line
                        && this.next().column <= word.column
                        && !this.starts_case()
                }),
            }
            Ok(())
        });
        self.draft.exits.pop();
        if !is_bracketed
            && !self.eat("endswitch")
            && self.next().column == word.column
            && self.eat("end")
        {
            _ = self.goes_on_with("switch") && self.eat("switch");
        }
        out.extend([Statement::Switch(test.into(), body), Statement::Arrival(leave)]);
        outcome
    }

    /// Whether a case of a `switch` is next.
    pub(super) fn starts_case(&self) -> bool {
        let is_in_switch = self.draft.exits.iter().any(|exits| exits.round.is_none());
        let line = || {
            self.tokens[self.at + 1..]
                .iter()
                .take_while(|token| !token.starts_line && token.key != ":")
        };
        is_in_switch
            && (self.is_at("case") && line().all(|token| token.key != "of")
                || self.is_at("default") && matches!(self.ahead(1).key, ":" | "->"))
    }

    pub(super) fn case(&mut self) -> Outcome<Statement> {
        let cases = if self.keyword().key == "case" { self.cases()? } else { Vec::new() };
        if self.is_at("->") {
            return Err(unsupported(self.next().span, "a case with an arrow"));
        }
        self.expect(":").map(|()| Statement::Case(cases))
    }

    /// `1, 2, 5..9`. A name that is no known constant is not taken for a variable.
    fn cases(&mut self) -> Outcome<Vec<Case>> {
        let mut cases = Vec::new();
        while cases.is_empty() || self.eat(",") {
            if self.next().is_word()
                && !self.is_declared(self.next())
                && matches!(self.ahead(1).key, ":" | "," | "->")
            {
                cases.push(Case::Named(self.take(Role::Constant).name().into()));
                continue;
            }
            let mentioned = self.draft.function.mentioned.len();
            let mut first = self.conditional()?;
            if let Some(Exits { compared: ty @ Type::Integer(..), .. }) =
                self.draft.exits.iter().rfind(|exits| exits.round.is_none())
            {
                first = first.converted(ty);
            }
            let last = self.eat_any(&["..", "..."]).then(|| self.conditional()).transpose()?;
            self.draft.forget_since(mentioned);
            cases.push(match (self.known(&first), last.as_ref().map(|last| self.known(last))) {
                (Some(value), None) => Case::Between(value, value),
                (Some(first), Some(Some(last))) => Case::Between(first, last),
                _ if self.previous().kind == Kind::Text => {
                    Case::Named(self.quoted(first.span).into())
                }
                _ => return Err(Diagnostic::error(first.span, "a case must be a constant")),
            });
        }
        Ok(cases)
    }

    /// `case k of 1: a; 2, 3: b else c end`
    pub(super) fn case_of(&mut self, out: &mut Vec<Statement>) -> Outcome {
        let (start, word) = (self.at, self.keyword());
        let node = self.conditional()?;
        let test = Test { node, origin: self.origin_from(start) };
        if !self.eat("of") {
            return if self.is_broken && self.eat(":") {
                Ok(())
            } else {
                Err(Diagnostic::error(word.span, "this case is not inside a switch"))
            };
        }
        let (leave, mut body) = (self.draft.new_label(), Vec::new());
        self.nested(|this| {
            while !this.eat_any(&["end", "esac", "endcase"]) {
                if this.next().is_end() {
                    return Err(Diagnostic::error(word.span, "this case is never closed"));
                }
                let is_default = this.eat_any(&["else", "otherwise", "default"]);
                body.push(Statement::Case(if is_default { Vec::new() } else { this.cases()? }));
                if !this.eat(":") && !is_default {
                    return Err(this.missing(":"));
                }
                this.in_arm(|this| match is_default {
                    true => this.statements(&mut body, |_| false),
                    false => this.statement(&mut body),
                });
                body.push(Statement::Goto(leave, None));
            }
            Ok(())
        })?;
        _ = self.goes_on_with("case") && self.eat("case");
        out.extend([Statement::Switch(test.into(), body), Statement::Arrival(leave)]);
        self.end_statement()
    }
}
