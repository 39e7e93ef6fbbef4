//! The statements that catch exceptions: `with` and `try`.

use std::collections::BTreeSet;
use std::mem::{replace, take};

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::builder::{Builder, Ends, Surrounding};
use super::condition;
use super::mentions::Mentions;
use super::statements::{AFTER_COMPOUND, fails, up_to};
use crate::ir::{Errand, StmtId};

impl<'a> Builder<'_, 'a> {
    /// Any context manager but a file may swallow an exception, and control then goes on after it.
    pub fn with(&mut self, with: &'a ast::StmtWith) {
        let is_file = |item: &ast::WithItem| {
            let called = item.context_expr.as_call_expr().and_then(|call| call.func.as_name_expr());
            called.is_some_and(|name| name.id == "open")
        };
        let certain = with
            .items
            .iter()
            .position(|item| !is_file(item))
            .map_or(with.items.len(), |first| first + 1);
        let mentions = Mentions::of(|mentions| {
            with.items[..certain].iter().for_each(|item| mentions.visit_with_item(item));
            mentions.conditionally(|mentions| {
                with.items[certain..].iter().for_each(|item| mentions.visit_with_item(item))
            });
        });
        let header =
            self.simple(with.items.last().map_or(with.range, |last| up_to(with, last)), mentions);
        self.runs_code(header);
        if with.items.iter().all(is_file) {
            return self.statements(&with.body);
        }
        self.leads = Some("an exception from here on may be swallowed");
        let swallowed = self.inside(Surrounding::Suppress, |this| this.statements(&with.body));
        self.join(swallowed);
    }

    /// There is one copy of a `finally` body. Each way out of it resumes the errand of a way in.
    pub fn attempt(&mut self, attempt: &'a ast::StmtTry) {
        self.leads = Some("it is the first that a try protects");
        if attempt.finalbody.is_empty() {
            return self.catch(attempt);
        }
        let interrupted = self.inside(Surrounding::Finally, |this| this.catch(attempt));
        self.open.iter_mut().for_each(|end| end.starts = Some(Errand::GoOn));
        self.open.extend(interrupted);
        let errands: BTreeSet<_> = self.open.iter().filter_map(|end| end.starts).collect();
        let body = self.drafts.next_idx();
        self.leads = Some("it starts a finally");
        self.statements(&attempt.finalbody);
        let ends = take(&mut self.open);
        self.leads = Some(AFTER_COMPOUND);
        for errand in errands {
            let mut resumed = ends.clone();
            resumed.iter_mut().for_each(|end| end.resumes.push((body, errand)));
            match errand {
                Errand::GoOn => self.open = resumed,
                _ => self.leap(errand, resumed),
            }
        }
    }

    /// An exception goes to the first clause, and from each that does not match to the next.
    fn catch(&mut self, attempt: &'a ast::StmtTry) {
        if attempt.handlers.is_empty() {
            return self.statements(&attempt.body);
        }
        let raised = self.inside(Surrounding::Catch, |this| this.statements(&attempt.body));
        let (completed, mut handled) = (replace(&mut self.open, raised), Ends::new());
        for (at, ast::ExceptHandler::ExceptHandler(clause)) in attempt.handlers.iter().enumerate() {
            let test = self.clause(clause);
            if attempt.is_star {
                // The rest of an exception group goes on to the later clauses, come what may.
                self.leads = Some("it starts a handler");
                let raised =
                    self.inside(Surrounding::Catch, |this| this.handle(test, &clause.body));
                if at + 1 == attempt.handlers.len() {
                    handled.extend_from_slice(&self.open);
                    if at > 0 {
                        handled.push(fails(test));
                    }
                }
                self.open.extend(raised);
            } else {
                self.handle(test, &clause.body);
                handled.append(&mut self.open);
            }
            if clause.type_.is_some() {
                self.open.push(fails(test));
            }
        }
        let unmatched = replace(&mut self.open, completed);
        self.leap(Errand::Raise, unmatched);
        self.leads = Some("it is no longer protected");
        self.statements(&attempt.orelse);
        self.join(handled);
    }

    /// The body of the `except` clause that `test` is.
    fn handle(&mut self, test: StmtId, body: &'a [Stmt]) {
        let name = self.drafts[test].summary.binds.iter().next();
        match name {
            Some(name) => {
                drop(self.inside(Surrounding::Handler(name), |this| this.statements(body)))
            }
            None => self.statements(body),
        }
    }

    fn clause(&mut self, clause: &'a ast::ExceptHandlerExceptHandler) -> StmtId {
        let last =
            clause.name.as_ref().map(Ranged::range).or(clause.type_.as_deref().map(Ranged::range));
        let range = last.map_or(TextRange::at(clause.start(), TextSize::of("except")), |last| {
            up_to(clause, &last)
        });
        let text = clause.type_.as_deref().map(|kind| self.text_of(kind)).unwrap_or_default();
        let mentions = Mentions::of(|mentions| {
            clause.type_.iter().for_each(|kind| mentions.visit_expr(kind));
            clause.name.iter().for_each(|name| mentions.write(name));
        });
        self.leads = Some("it is an except clause");
        self.binding_test(
            range,
            mentions,
            condition::either(format!("it is {text}"), format!("it is not {text}")),
        )
    }
}
