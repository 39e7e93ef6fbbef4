//! The control flow of each kind of statement.

use std::mem::{replace, take};

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::builder::{Builder, Ends, Leap, Surrounding, When};
use super::mentions::{Kind, Mentions};
use crate::ir::{StmtId, Target};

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
                    Leap::Break
                } else if statement.is_continue_stmt() {
                    Leap::Continue
                } else {
                    Leap::Return
                };
                self.drafts[id].leap = Some(leap);
                self.drafts[id].effects.acts |=
                    matches!(statement, Stmt::Return(ast::StmtReturn { value: Some(_), .. }));
                self.leap(leap, vec![(id, When::Always)]);
                self.leads = Some("it comes right after a jump");
            }
            Stmt::Raise(_) => {
                let id = self.add(statement.range(), whole());
                self.runs_code(id);
                // Where it may be caught, its exception edges are all the ways that it has.
                if !self.contexts.iter().any(|context| {
                    matches!(context.kind, Surrounding::Catch | Surrounding::Finally)
                }) {
                    self.connect(&vec![(id, When::Always)], Target::Exit);
                }
                self.leads = Some("it comes right after a raise");
            }
            Stmt::Assert(assertion) => {
                let id = self.add(statement.range(), whole());
                let outcomes = self.outcomes(&assertion.test);
                self.branch(id, outcomes);
                self.leap(Leap::Raise, vec![(id, When::Test(false))]);
            }
            _ => {
                let mentions = whole();
                let targets = mentions.names(&[Kind::Write]).len();
                let is_plain = !mentions.calls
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
        self.open.push((id, When::Always));
        id
    }

    fn text_of(&mut self, code: &impl Ranged) -> String {
        self.module.text(self.module.span(code.range()))
    }

    fn outcomes(&mut self, test: &Expr) -> [String; 2] {
        let text = self.text_of(test);
        [text.clone(), format!("not ({text})")]
    }

    /// Makes a statement a test, and goes on along its true way.
    fn branch(&mut self, id: StmtId, outcomes: [String; 2]) {
        self.runs_code(id);
        self.drafts[id].outcomes = Some(outcomes);
        self.open.push((id, When::Test(true)));
    }

    fn test(&mut self, range: TextRange, test: &'a Expr) -> StmtId {
        let id = self.add(range, Mentions::of(|mentions| mentions.visit_expr(test)));
        let outcomes = self.outcomes(test);
        self.branch(id, outcomes);
        id
    }

    /// A test that writes its names only if it comes out true.
    fn binding_test(
        &mut self,
        range: TextRange,
        mentions: Mentions<'a>,
        outcomes: [String; 2],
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
            self.open.extend(test.map(|id| (id, When::Test(false))));
            self.leads = Some("it starts a branch");
        }
        self.join(done);
    }

    /// The body and the `else` of a loop whose test has just been added.
    fn repeat(&mut self, test: StmtId, can_end: bool, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        self.leads = Some("it starts a loop's body");
        let breaks = self.inside(Surrounding::Loop(test), |this| this.statements(body)).ends;
        let again = take(&mut self.open);
        self.connect(&again, Target::Statement(test));
        self.join(can_end.then_some((test, When::Test(false))).into_iter().collect());
        self.statements(otherwise);
        self.join(breaks);
    }

    /// The iterable is evaluated once. The target is written only when there is another item.
    fn each(&mut self, each: &'a ast::StmtFor) {
        let iterable = self
            .simple(each.iter.range(), Mentions::of(|mentions| mentions.visit_expr(&each.iter)));
        self.runs_code(iterable);
        self.leads = Some("it is a loop's test");
        let outcomes = ["there is another item", "there is no item left"].map(String::from);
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
            let outcomes = [format!("it matches {text}"), format!("it does not match {text}")];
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
            self.open.extend(can_fail.into_iter().chain(guard).map(|id| (id, When::Test(false))));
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
        let swallowed = self.inside(Surrounding::Suppress, |this| this.statements(&with.body)).ends;
        self.join(swallowed);
    }

    /// There is one copy of a `finally` body. It leads on to wherever any way into it was going.
    fn attempt(&mut self, attempt: &'a ast::StmtTry) {
        self.leads = Some("it is the first that a try protects");
        if attempt.finalbody.is_empty() {
            return self.catch(attempt);
        }
        let interrupted = self.inside(Surrounding::Finally, |this| this.catch(attempt));
        let can_complete = !self.open.is_empty();
        self.open.extend(interrupted.ends);
        self.leads = Some("it starts a finally");
        self.statements(&attempt.finalbody);
        let ends = take(&mut self.open);
        interrupted.leaps.into_iter().for_each(|leap| self.leap(leap, ends.clone()));
        self.join(if can_complete { ends } else { Ends::new() });
    }

    /// An exception goes to the first clause, and from each that does not match to the next.
    fn catch(&mut self, attempt: &'a ast::StmtTry) {
        if attempt.handlers.is_empty() {
            return self.statements(&attempt.body);
        }
        let raised = self.inside(Surrounding::Catch, |this| this.statements(&attempt.body)).ends;
        let (completed, mut handled) = (replace(&mut self.open, raised), Ends::new());
        for (at, ast::ExceptHandler::ExceptHandler(clause)) in attempt.handlers.iter().enumerate() {
            let test = self.clause(clause);
            if attempt.is_star {
                // The rest of an exception group goes on to the later clauses, come what may.
                self.leads = Some("it starts a handler");
                let raised =
                    self.inside(Surrounding::Catch, |this| this.statements(&clause.body)).ends;
                handled.extend(self.open.iter().filter(|_| at + 1 == attempt.handlers.len()));
                self.open.extend(raised);
                handled.extend(
                    (at > 0 && at + 1 == attempt.handlers.len())
                        .then_some((test, When::Test(false))),
                );
            } else {
                self.statements(&clause.body);
                handled.append(&mut self.open);
            }
            self.open.extend(clause.type_.as_ref().map(|_| (test, When::Test(false))));
        }
        let unmatched = replace(&mut self.open, completed);
        self.leap(Leap::Raise, unmatched);
        self.leads = Some("it is no longer protected");
        self.statements(&attempt.orelse);
        self.join(handled);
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
        self.binding_test(range, mentions, [format!("it is {text}"), format!("it is not {text}")])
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
        let is_certain = !body.names(&[Kind::Read]).contains(class.name.as_str())
            && self.contexts.iter().all(|context| matches!(context.kind, Surrounding::Loop(_)));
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
