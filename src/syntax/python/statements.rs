//! The control flow of each kind of statement.

use std::mem::{replace, take};

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::builder::{Builder, End, Ends, Surrounding, When};
use super::condition;
use super::condition::Condition;
use super::mentions::{Kind, Mentions};
use crate::ir::{Errand, StmtId, Target};

pub const AFTER_COMPOUND: &str = "ways meet here after a compound statement";

impl<'a> Builder<'_, 'a> {
    /// A function's or a class's statements. Its docstring is not one.
    pub fn body(&mut self, body: &'a [Stmt]) {
        let has_docstring =
            matches!(body.first(), Some(Stmt::Expr(first)) if first.value.is_string_literal_expr());
        self.statements(&body[usize::from(has_docstring)..]);
    }

    pub fn statements(&mut self, statements: &'a [Stmt]) {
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
            Stmt::FunctionDef(function) => self.definition(function),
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
                self.drafts[id].summary.acts |=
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
                let is_probe =
                    self.is_guarded() && (mentions.runs_code || mentions.has(Kind::Read));
                let is_plain = !mentions.calls
                    && !is_probe
                    && !mentions.has(Kind::MayWrite)
                    && assigns_names_only(statement);
                let id = self.simple(statement.range(), mentions);
                // A global or a class attribute among the targets is no variable, but is still
                // written.
                let summary = &mut self.drafts[id].summary;
                summary.only_writes = is_plain && summary.writes.len() == targets;
            }
        }
    }

    pub fn simple(&mut self, range: TextRange, mentions: Mentions<'a>) -> StmtId {
        let id = self.add(range, mentions);
        self.open.push(When::Always.leaving(id));
        id
    }

    pub fn text_of(&mut self, code: &impl Ranged) -> String {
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
    pub fn binding_test(
        &mut self,
        range: TextRange,
        mentions: Mentions<'a>,
        outcomes: Condition,
    ) -> StmtId {
        let id = self.add(range, mentions);
        self.drafts[id].summary.binds = take(&mut self.drafts[id].summary.writes);
        self.branch(id, outcomes);
        id
    }

    pub fn join(&mut self, ends: Ends) {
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
        self.connect(again, Target::At(test));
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

    fn definition(&mut self, function: &'a ast::StmtFunctionDef) {
        let body = Mentions::of(|mentions| mentions.visit_body(&function.body));
        let mentions = Mentions::of(|mentions| mentions.definition(function, &body));
        self.simple(up_to(function, &*function.parameters), mentions);
        let name = self
            .module
            .unique_name(format!("{}{}", self.prefix, function.name), function.name.range);
        Builder::function(
            self.module,
            name,
            Some(&function.parameters),
            &function.body,
            &self.names.of_function(function, &body),
        );
    }

    /// A class's body runs where the class is defined.
    fn class(&mut self, class: &'a ast::StmtClassDef) {
        let body = Mentions::without_closures(&class.body);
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
pub fn fails(test: StmtId) -> End {
    When::Test(false).leaving(test)
}

/// From the start of a statement to the end of one of its parts.
pub fn up_to(statement: &impl Ranged, part: &impl Ranged) -> TextRange {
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
