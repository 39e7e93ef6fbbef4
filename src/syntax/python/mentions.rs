//! Every mention of a name in a piece of code, in the order in which Python gets to it.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Identifier, Pattern, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::FxHashSet;

/// What a mention does to its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Reads a value from before the statement.
    Read,
    Write,
    /// A write that may not happen, as under `and`, `or` or a conditional.
    MayWrite,
    /// Code that runs later may read it.
    Capture,
    /// Code that runs later may write it.
    CaptureToWrite,
    /// A nested function declares it global, and may read or write it.
    CaptureGlobal,
    /// `x: int`, which makes it local and does nothing else.
    Declare,
    Global,
    Nonlocal,
    /// A read of what the same statement has just written.
    Reread,
}

#[derive(Clone, Copy, Debug)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub range: TextRange,
    pub kind: Kind,
}

#[derive(Debug, Default)]
pub struct Mentions<'a> {
    pub found: Vec<Mention<'a>>,
    /// Whether other code may run, through a call, an operator, a property or an iterator.
    pub runs_code: bool,
    /// Whether it calls, awaits or yields in plain sight.
    pub calls: bool,
    /// Whether it can look at every variable, as `locals()` and `eval` can.
    pub reads_all: bool,
    /// Whether it has `super()`, which reads the function's first parameter.
    pub has_super: bool,
    /// The names that it deletes.
    pub deleted: Vec<&'a str>,
    /// The names of the comprehensions and lambdas that are open.
    shadowed: Vec<&'a str>,
    written: FxHashSet<&'a str>,
    is_conditional: bool,
    is_deferred: bool,
    skips_functions: bool,
}

impl<'a> Mentions<'a> {
    /// The mentions that `visit` finds.
    pub fn of(visit: impl FnOnce(&mut Self)) -> Self {
        let mut mentions = Self::default();
        visit(&mut mentions);
        mentions
    }

    /// The names that are mentioned in one of these ways.
    pub fn names(&self, kinds: &[Kind]) -> FxHashSet<&'a str> {
        self.found
            .iter()
            .filter(|mention| kinds.contains(&mention.kind))
            .map(|mention| mention.name)
            .collect()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.found.iter().any(|mention| mention.kind == kind)
    }

    /// The names that these statements, as the body of a function, have to themselves.
    pub fn locals(&self, parameters: Option<&'a ast::Parameters>) -> FxHashSet<&'a str> {
        let mut bound = self.names(&[Kind::Write, Kind::MayWrite, Kind::Declare]);
        bound.extend(parameters.into_iter().flatten().map(|parameter| parameter.name().as_str()));
        for declared in self.names(&[Kind::Global, Kind::Nonlocal]) {
            bound.remove(declared);
        }
        bound
    }

    /// The mentions of some statements, without what the functions that they define capture.
    pub fn without_closures(body: &'a [Stmt]) -> Self {
        let mut mentions = Self { skips_functions: true, ..Self::default() };
        mentions.visit_body(body);
        mentions
    }

    /// Visits a `def`, whose body has the mentions `inner`.
    pub fn definition(&mut self, function: &'a ast::StmtFunctionDef, inner: &Self) {
        function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        for parameters in function.type_params.iter() {
            self.deferred(|this| this.visit_type_params(parameters));
        }
        self.visit_parameters(&function.parameters);
        function.returns.iter().for_each(|annotation| self.visit_expr(annotation));
        self.closure(inner, Some(&function.parameters));
        self.calls |= !function.decorator_list.is_empty();
        self.write(&function.name);
    }

    pub fn write(&mut self, name: &'a Identifier) {
        self.mention(name.as_str(), name.range(), Kind::Write);
    }

    /// Visits code that may not run.
    pub fn conditionally(&mut self, visit: impl FnOnce(&mut Self)) {
        let before = (self.written.clone(), std::mem::replace(&mut self.is_conditional, true));
        visit(self);
        (self.written, self.is_conditional) = before;
    }

    /// What `class C(Base)` evaluates before its body.
    pub fn class_header(&mut self, class: &'a ast::StmtClassDef) {
        class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        class
            .type_params
            .iter()
            .for_each(|parameters| self.deferred(|this| this.visit_type_params(parameters)));
        class.arguments.iter().for_each(|arguments| self.visit_arguments(arguments));
        self.runs_code = true;
    }

    /// In a class body, a write makes an attribute, unless the name is declared to be the
    /// outside's.
    pub fn in_class(mut self, declared: &FxHashSet<&str>) -> Self {
        self.found.retain_mut(|mention| match mention.kind {
            Kind::Write | Kind::MayWrite => {
                mention.kind = Kind::CaptureToWrite;
                declared.contains(mention.name)
            }
            Kind::Global => {
                mention.kind = Kind::CaptureGlobal;
                true
            }
            Kind::Declare | Kind::Nonlocal => false,
            _ => true,
        });
        self
    }

    fn mention(&mut self, name: &'a str, range: TextRange, kind: Kind) {
        if kind != Kind::CaptureGlobal && self.shadowed.contains(&name) {
            return;
        }
        let kind = match kind {
            Kind::Read if self.is_deferred => Kind::Capture,
            Kind::Read if self.written.contains(name) => Kind::Reread,
            Kind::Write if self.is_conditional => Kind::MayWrite,
            _ => kind,
        };
        self.found.push(Mention { name, range, kind });
        if matches!(kind, Kind::Write | Kind::MayWrite) {
            self.written.insert(name);
            self.found.extend(self.is_deferred.then_some(Mention {
                name,
                range,
                kind: Kind::CaptureToWrite,
            }));
        }
    }

    /// Visits code that runs later, if at all.
    fn deferred(&mut self, visit: impl FnOnce(&mut Self)) {
        let was_deferred = std::mem::replace(&mut self.is_deferred, true);
        self.conditionally(visit);
        self.is_deferred = was_deferred;
    }

    /// A nested function or lambda captures every name that is not its own.
    fn closure(&mut self, inner: &Self, parameters: Option<&'a ast::Parameters>) {
        let (locals, globals) = (inner.locals(parameters), inner.names(&[Kind::Global]));
        for &Mention { name, range, kind } in &inner.found {
            match kind {
                _ if kind == Kind::CaptureGlobal || globals.contains(name) => {
                    self.mention(name, range, Kind::CaptureGlobal)
                }
                _ if locals.contains(name) => {}
                Kind::Nonlocal | Kind::CaptureToWrite => {
                    self.mention(name, range, Kind::CaptureToWrite)
                }
                _ => self.mention(name, range, Kind::Capture),
            }
        }
    }

    /// Only the first iterable is evaluated outside a comprehension, and for certain.
    fn comprehension(
        &mut self,
        generators: &'a [ast::Comprehension],
        results: &[Option<&'a Expr>],
        is_lazy: bool,
    ) {
        self.visit_expr(&generators[0].iter);
        let outside = self.shadowed.len();
        for generator in generators {
            self.shadowed.extend(
                Self::of(|target| target.visit_expr(&generator.target)).names(&[Kind::Write]),
            );
        }
        let visit = |this: &mut Self| {
            for (at, generator) in generators.iter().enumerate() {
                let parts =
                    [&generator.iter, &generator.target].into_iter().skip(usize::from(at == 0));
                parts.chain(&generator.ifs).for_each(|part| this.visit_expr(part));
            }
            results.iter().flatten().for_each(|result| this.visit_expr(result));
        };
        if is_lazy {
            self.deferred(visit)
        } else {
            self.conditionally(visit)
        }
        self.shadowed.truncate(outside);
    }

    /// Each operand after the first is evaluated only if those before it were.
    fn short_circuit(&mut self, operands: &'a [Expr]) {
        if let [first, rest @ ..] = operands {
            self.visit_expr(first);
            self.conditionally(|this| rest.iter().for_each(|operand| this.visit_expr(operand)));
        }
    }
}

impl<'a> Visitor<'a> for Mentions<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.written.clear();
        match statement {
            Stmt::FunctionDef(function) => {
                let body = if self.skips_functions { &[] } else { &function.body[..] };
                self.definition(function, &Self::of(|inner| inner.visit_body(body)));
            }
            Stmt::ClassDef(class) => {
                self.class_header(class);
                let body = Self::of(|inner| inner.visit_body(&class.body));
                let declared = body.names(&[Kind::Global, Kind::Nonlocal]);
                // A read of the class's own attribute does not call for a variable outside it.
                let attributes = body.locals(None);
                let outward = |mention: Mention<'a>| match mention.kind {
                    Kind::Read if attributes.contains(mention.name) => {
                        Mention { kind: Kind::Reread, ..mention }
                    }
                    _ => mention,
                };
                self.found.extend(body.in_class(&declared).found.into_iter().map(outward));
                self.write(&class.name);
            }
            Stmt::AugAssign(ast::StmtAugAssign { target, value, .. }) => {
                if let Expr::Name(name) = &**target {
                    self.mention(&name.id, name.range, Kind::Read);
                    self.visit_expr(value);
                    self.visit_expr(target);
                } else {
                    self.visit_expr(target);
                    self.visit_expr(value);
                }
                self.runs_code = true;
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, annotation, value: None, .. })
                if let Expr::Name(name) = &**target =>
            {
                self.mention(&name.id, name.range, Kind::Declare);
                self.visit_expr(annotation);
            }
            Stmt::TypeAlias(alias) => {
                self.deferred(|this| this.visit_expr(&alias.value));
                self.visit_expr(&alias.name);
            }
            Stmt::Global(global) => {
                global.names.iter().for_each(|name| self.mention(name, name.range, Kind::Global))
            }
            Stmt::Nonlocal(nonlocal) => nonlocal
                .names
                .iter()
                .for_each(|name| self.mention(name, name.range, Kind::Nonlocal)),
            // Python leaves assertions out when it is told to optimise.
            Stmt::Assert(assertion) => {
                self.conditionally(|this| this.visit_expr(&assertion.test));
                assertion
                    .msg
                    .iter()
                    .for_each(|message| self.conditionally(|this| this.visit_expr(message)));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let is_inert = expr.is_literal_expr()
            || matches!(expr, Expr::Name(_) | Expr::Lambda(_) | Expr::Named(_));
        let is_display = matches!(
            expr,
            Expr::Tuple(ast::ExprTuple { ctx: ExprContext::Load, .. })
                | Expr::List(ast::ExprList { ctx: ExprContext::Load, .. })
        );
        self.runs_code |= !is_inert && !is_display;
        self.calls |=
            matches!(expr, Expr::Call(_) | Expr::Await(_) | Expr::Yield(_) | Expr::YieldFrom(_));
        self.reads_all |= expr.as_call_expr().is_some_and(|call| {
            call.arguments.is_empty()
                && call.func.as_name_expr().is_some_and(|name| name.id == "dir")
        });
        match expr {
            Expr::Name(ast::ExprName { id, ctx, range, .. }) => {
                if ctx.is_del() {
                    self.deleted.push(id);
                }
                self.reads_all |= ctx.is_load()
                    && ["locals", "globals", "vars", "eval", "exec", "breakpoint"]
                        .contains(&id.as_str());
                self.has_super |= id == "super";
                // `del x` needs x to have a value, and ends it.
                if !ctx.is_store() {
                    self.mention(id, *range, Kind::Read);
                }
                if !ctx.is_load() {
                    self.mention(id, *range, Kind::Write);
                }
            }
            Expr::BoolOp(chain) => self.short_circuit(&chain.values),
            Expr::Compare(chain) => {
                self.visit_expr(&chain.left);
                self.short_circuit(&chain.comparators);
            }
            Expr::If(choice) => {
                self.visit_expr(&choice.test);
                for arm in [&choice.body, &choice.orelse] {
                    self.conditionally(|this| this.visit_expr(arm));
                }
            }
            Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|parameters| self.visit_parameters(parameters));
                self.closure(
                    &Self::of(|inner| inner.visit_expr(&lambda.body)),
                    lambda.parameters.as_deref(),
                );
            }
            Expr::ListComp(list) => self.comprehension(&list.generators, &[Some(&list.elt)], false),
            Expr::SetComp(set) => self.comprehension(&set.generators, &[Some(&set.elt)], false),
            Expr::DictComp(dict) => self.comprehension(
                &dict.generators,
                &[dict.key.as_deref(), Some(&dict.value)],
                false,
            ),
            Expr::Generator(lazy) => self.comprehension(&lazy.generators, &[Some(&lazy.elt)], true),
            _ => visitor::walk_expr(self, expr),
        }
    }

    fn visit_decorator(&mut self, decorator: &'a ast::Decorator) {
        self.runs_code = true;
        self.visit_expr(&decorator.expression);
    }

    /// `import os.path` binds `os`.
    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        let bound = alias.asname.as_ref().unwrap_or(&alias.name);
        self.runs_code = true;
        if let Some(name) = bound.as_str().split('.').next().filter(|&name| name != "*") {
            self.mention(name, TextRange::at(bound.start(), TextSize::of(name)), Kind::Write);
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        clause.name.iter().for_each(|name| self.write(name));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        visitor::walk_pattern(self, pattern);
        self.runs_code = true;
        if let Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.write(name);
        }
    }
}
