//! The control flow of each kind of statement.

use std::collections::BTreeSet;
use std::mem::{replace, take};

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::builder::{Builder, End, Ends, Surrounding, When};
use super::condition;
use super::mentions::{Kind, Mentions};
use crate::ir::{Condition, Errand, StmtId, Target};

const AFTER_COMPOUND: &str = "ways meet here after a compound statement";

impl<'a> Builder<'_, 'a> {
    /// A function's or a class's statements. Its docstring is not one.
    pub fn body(&mut self, body: &'a [Stmt]) {
        let has_docstring =
            matches!(body.first(), Some(Stmt::Expr(first)) if first.value.is_string_literal_expr());
        self.statements(&body[usize::from(has_docstring)..]);
    }

    fn statements(&mut self, statements: &'a [Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Stmt) {
        let whole = || Mentions::of(|mentions| mentions.visit_stmt(statement));
        match statement {
            Stmt::If(choice) => self.choice(choice),
            Stmt::While(repeat) => {
                self.leads = Some("it is a loop's test");
                let test = self.test(up_to(statement, &*repeat.test), &repeat.test);
                self.repeat(test, !is_always_true(&repeat.test), &repeat.body, &repeat.orelse);
            }
            Stmt::For(each) => self.each(each),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::With(with) => self.with(with),
            Stmt::Match(choice) => self.patterns(choice),
            Stmt::FunctionDef(function) => self.definition(function, whole()),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(_) => {
                let id = self.add(statement.range(), whole());
                let leap = if statement.is_break_stmt() {
                    Errand::Break
                } else if statement.is_continue_stmt() {
                    Errand::Continue
                } else {
                    Errand::Return
                };
                self.drafts[id].leap = Some(leap);
                self.drafts[id].effects.acts |=
                    matches!(statement, Stmt::Return(ast::StmtReturn { value: Some(_), .. }));
                self.leap(leap, vec![When::Always.leaving(id)]);
                self.leads = Some("it comes right after a jump");
            }
            Stmt::Raise(_) => {
                let id = self.add(statement.range(), whole());
                self.runs_code(id);
                // Where it may be caught, its exception edges are all the ways that it has.
                if !self.contexts.iter().any(|context| {
                    matches!(context.kind, Surrounding::Catch | Surrounding::Finally)
                }) {
                    self.connect(vec![When::Always.leaving(id)], Target::Exit);
                }
                self.leads = Some("it comes right after a raise");
            }
            Stmt::Assert(assertion) => {
                let id = self.add(statement.range(), whole());
                self.branch_on(id, &assertion.test);
                self.leap(Errand::Raise, vec![When::Test(false).leaving(id)]);
            }
            _ => {
                let mentions = whole();
                let targets = mentions.names(&[Kind::Write]).len();
                // Under a guard, even reading a name is done for the exception that it may raise.
                let is_probe = self.is_guarded()
                    && (mentions.runs_code || !mentions.names(&[Kind::Read]).is_empty());
                let is_plain = !mentions.calls
                    && !is_probe
                    && mentions.names(&[Kind::MayWrite]).is_empty()
                    && assigns_names_only(statement);
                let id = self.simple(statement.range(), mentions);
                // A global or a class attribute among the targets is no variable, but is still
                // written.
                let effects = &mut self.drafts[id].effects;
                effects.only_writes = is_plain && effects.writes.len() == targets;
            }
        }
    }

    fn simple(&mut self, range: TextRange, mentions: Mentions<'a>) -> StmtId {
        let id = self.add(range, mentions);
        self.open.push(When::Always.leaving(id));
        id
    }

    fn text_of(&mut self, code: &impl Ranged) -> String {
        self.module.text(self.module.span(code.range()))
    }

    /// Makes a statement a test, and goes on along its true way.
    fn branch(&mut self, id: StmtId, condition: Condition) {
        self.runs_code(id);
        self.drafts[id].condition = Some(condition);
        self.open.push(When::Test(true).leaving(id));
    }

    fn branch_on(&mut self, id: StmtId, test: &Expr) {
        let text = self.text_of(test);
        self.branch(id, condition::of(test, &text));
    }

    fn test(&mut self, range: TextRange, test: &'a Expr) -> StmtId {
        let id = self.add(range, Mentions::of(|mentions| mentions.visit_expr(test)));
        self.branch_on(id, test);
        id
    }

    /// A test that writes its names only if it comes out true.
    fn binding_test(
        &mut self,
        range: TextRange,
        mentions: Mentions<'a>,
        outcomes: Condition,
    ) -> StmtId {
        let id = self.add(range, mentions);
        self.drafts[id].effects.binds = take(&mut self.drafts[id].effects.writes);
        self.branch(id, outcomes);
        id
    }

    fn join(&mut self, ends: Ends) {
        self.open.extend(ends);
        self.leads = Some(AFTER_COMPOUND);
    }

    fn choice(&mut self, choice: &'a ast::StmtIf) {
        let rest = choice
            .elif_else_clauses
            .iter()
            .map(|clause| (clause.range, clause.test.as_ref(), &clause.body[..]));
        let mut done = Ends::new();
        for (range, test, body) in
            [(choice.range, Some(&*choice.test), &choice.body[..])].into_iter().chain(rest)
        {
            let test = test.map(|test| self.test(up_to(&range, test), test));
            self.statements(body);
            done.append(&mut self.open);
            self.open.extend(test.map(fails));
            self.leads = Some("it starts a branch");
        }
        self.join(done);
    }

    /// The body and the `else` of a loop whose test has just been added.
    fn repeat(&mut self, test: StmtId, can_end: bool, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        self.leads = Some("it starts a loop's body");
        let breaks = self.inside(Surrounding::Loop(test), |this| this.statements(body));
        let again = take(&mut self.open);
        self.connect(again, Target::Statement(test));
        self.join(if can_end { vec![fails(test)] } else { Ends::new() });
        self.statements(otherwise);
        self.join(breaks);
    }

    /// The iterable is evaluated once. The target is written only when there is another item.
    fn each(&mut self, each: &'a ast::StmtFor) {
        let iterable = self
            .simple(each.iter.range(), Mentions::of(|mentions| mentions.visit_expr(&each.iter)));
        self.runs_code(iterable);
        self.leads = Some("it is a loop's test");
        let outcomes = condition::either("there is another item", "there is no item left");
        let test = self.binding_test(
            up_to(each, &*each.iter),
            Mentions::of(|mentions| mentions.visit_expr(&each.target)),
            outcomes,
        );
        self.repeat(test, true, &each.body, &each.orelse);
    }

    fn patterns(&mut self, choice: &'a ast::StmtMatch) {
        self.simple(
            up_to(choice, &*choice.subject),
            Mentions::of(|mentions| mentions.visit_expr(&choice.subject)),
        );
        let mut done = Ends::new();
        for case in &choice.cases {
            self.leads = Some("it is a pattern to try");
            let text = self.text_of(&case.pattern);
            let outcomes = condition::either(
                format!("it matches {text}"),
                format!("it does not match {text}"),
            );
            let pattern = self.binding_test(
                up_to(case, &case.pattern),
                Mentions::of(|mentions| mentions.visit_pattern(&case.pattern)),
                outcomes,
            );
            // What a pattern has bound stays bound when its guard fails.
            let guard = case.guard.as_deref().map(|guard| self.test(guard.range(), guard));
            self.statements(&case.body);
            done.append(&mut self.open);
            let can_fail = (!case.pattern.is_irrefutable()).then_some(pattern);
            self.open.extend(can_fail.into_iter().chain(guard).map(fails));
        }
        self.join(done);
    }

    /// Any context manager but a file may swallow an exception, and control then goes on after it.
    fn with(&mut self, with: &'a ast::StmtWith) {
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
    fn attempt(&mut self, attempt: &'a ast::StmtTry) {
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
        let name = self.drafts[test].effects.binds.iter().next();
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

    fn definition(&mut self, function: &'a ast::StmtFunctionDef, mentions: Mentions<'a>) {
        self.simple(up_to(function, &*function.parameters), mentions);
        let name = self
            .module
            .unique_name(format!("{}{}", self.prefix, function.name), function.name.range);
        Builder::function(
            self.module,
            name,
            Some(&function.parameters),
            &function.body,
            &self.names.of_function(function),
        );
    }

    /// A class's body runs where the class is defined.
    fn class(&mut self, class: &'a ast::StmtClassDef) {
        let body = Mentions::of(|mentions| mentions.visit_body(&class.body));
        // The name is bound only after the body, which matters if the body can see it or can fail.
        let is_certain =
            !body.names(&[Kind::Read]).contains(class.name.as_str()) && !self.is_guarded();
        let mentions = Mentions::of(|mentions| {
            mentions.class_header(class);
            if is_certain {
                mentions.write(&class.name)
            } else {
                mentions.conditionally(|mentions| mentions.write(&class.name))
            }
        });
        self.simple(
            up_to(class, &class.arguments.as_deref().map_or(class.name.range, Ranged::range)),
            mentions,
        );

        let prefix = format!("{}{}.", self.prefix, class.name);
        let outside = (
            replace(&mut self.prefix, prefix),
            self.class.replace(body.names(&[Kind::Global, Kind::Nonlocal])),
        );
        self.body(&class.body);
        (self.prefix, self.class) = outside;
    }
}

/// The loose end that leaves a test when it comes out false.
fn fails(test: StmtId) -> End {
    When::Test(false).leaving(test)
}

/// From the start of a statement to the end of one of its parts.
fn up_to(statement: &impl Ranged, part: &impl Ranged) -> TextRange {
    TextRange::new(statement.start(), part.end())
}

fn is_always_true(test: &Expr) -> bool {
    match test {
        Expr::BooleanLiteral(literal) => literal.value,
        Expr::NumberLiteral(ast::ExprNumberLiteral { value: ast::Number::Int(value), .. }) => {
            *value != 0
        }
        _ => false,
    }
}

/// `x += y` is left out, since it can change an object that others see.
fn assigns_names_only(statement: &Stmt) -> bool {
    match statement {
        Stmt::Assign(assignment) => assignment.targets.iter().all(Expr::is_name_expr),
        Stmt::AnnAssign(assignment) => {
            assignment.target.is_name_expr() && assignment.value.is_some()
        }
        _ => false,
    }
}
