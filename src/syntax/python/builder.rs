//! Lays one function's statements out in source order, and joins them up.
//!
//! A statement's ways on are not known when it is added. They wait as loose ends until the
//! statement that they lead to comes along.

use index_vec::IndexVec;
use ruff_python_ast::{Parameters, Stmt};
use ruff_text_size::TextRange;
use rustc_hash::FxHashSet;

use super::Module;
use super::mentions::{Kind, Mention, Mentions};
use super::scopes::Names;
use crate::ir::{
    Action, Condition, Effects, Expr, Flow, Function, Statement, StmtId, Tags, Target, VarId,
    VarSet,
};
use crate::syntax::scope::Scope;
use crate::syntax::{Diagnostic, Role};

/// When control takes a loose end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    Test(bool),
    Exception,
}

pub type Ends = Vec<(StmtId, When)>;

/// A way of leaving the statements around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leap {
    Break,
    Continue,
    Return,
    Raise,
}

/// A compound statement that is open, and the loose ends that it has collected.
#[derive(Debug)]
pub struct Context {
    pub kind: Surrounding,
    pub ends: Ends,
    /// The leaps that must go on once a `finally` is done.
    pub leaps: Vec<Leap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surrounding {
    /// A loop, with its test. It collects its `break`s.
    Loop(StmtId),
    /// A `try` with `except` clauses. It collects exceptions.
    Catch,
    /// A `with`, which may swallow an exception or pass it on.
    Suppress,
    /// A `try` with `finally`. It collects everything.
    Finally,
}

pub struct Draft {
    statement: Statement,
    pub effects: Effects,
    ways: Vec<(When, Target)>,
    /// For a test, what holds when it is true and when it is false.
    pub outcomes: Option<[String; 2]>,
    pub leap: Option<Leap>,
    runs_code: bool,
    reads_all: bool,
    /// What closures can reach from this statement on, to read and to write.
    captures: [VarSet; 2],
}

pub struct Builder<'m, 'a> {
    pub module: &'m mut Module<'a>,
    pub names: &'m Names<'a>,
    /// What goes before the names of the functions defined here, such as `Class.method.`.
    pub prefix: String,
    /// Inside a class body, the names that it declares global or nonlocal.
    pub class: Option<FxHashSet<&'a str>>,
    pub drafts: IndexVec<StmtId, Draft>,
    /// What leads to the next statement.
    pub open: Ends,
    /// Why the next statement starts a block, if it must.
    pub leads: Option<&'static str>,
    pub contexts: Vec<Context>,
    scope: Scope,
    has_parameters: bool,
}

impl<'m, 'a> Builder<'m, 'a> {
    /// Adds a function to the module, and after it the functions that are nested in it.
    pub fn function(
        module: &'m mut Module<'a>,
        name: String,
        parameters: Option<&'a Parameters>,
        body: &'a [Stmt],
        names: &'m Names<'a>,
    ) {
        let slot = module.parsed.functions.len();
        module.parsed.functions.push(Function::default());
        let prefix = if names.is_module { String::new() } else { format!("{name}.") };
        let (drafts, open, contexts, scope) = Default::default();
        let has_parameters = parameters.is_some_and(|parameters| !parameters.is_empty());
        let mut builder = Self {
            module,
            names,
            prefix,
            class: None,
            drafts,
            open,
            leads: None,
            contexts,
            scope,
            has_parameters,
        };
        let parameters = parameters
            .into_iter()
            .flatten()
            .map(|parameter| builder.variable(parameter.name(), parameter.name().range))
            .collect();
        builder.body(body);
        let open = std::mem::take(&mut builder.open);
        builder.connect(&open, Target::Exit);

        let Self { module, drafts, scope, .. } = builder;
        let variables = scope.into_names();
        let (statements, escaping) = finish(drafts, &variables.indices().collect());
        module.parsed.functions[slot] = Function::new(name, parameters, variables, statements);
        module.parsed.functions[slot].escaping = escaping;
    }

    fn variable(&mut self, name: &str, range: TextRange) -> VarId {
        let span = self.module.span(range);
        self.module.marks_in(span).iter_mut().for_each(|mark| mark.role = Role::Variable);
        self.scope.variable(name)
    }

    /// Adds a statement, to which all the open ends lead. Nothing leads on from it yet.
    pub fn add(&mut self, range: TextRange, mentions: Mentions<'a>) -> StmtId {
        let mut mentions = match &self.class {
            Some(declared) => mentions.in_class(declared),
            None => mentions,
        };
        mentions.found.sort_by_key(|mention| mention.range.start());
        let mut effects = Effects { acts: mentions.calls, ..Effects::default() };
        let mut captures: [VarSet; 2] = Default::default();
        if mentions.has_super && self.has_parameters {
            effects.reads.insert(VarId::new(0));
        }
        for &Mention { name, range, kind } in &mentions.found {
            if !self.names.variables.contains(name)
                || kind == Kind::CaptureGlobal && !self.names.is_module
            {
                continue;
            }
            let var = self.variable(name, range);
            // Code outside this function can reach a shared variable at any time.
            if self.names.shared.contains(name) {
                captures.iter_mut().for_each(|set| set.insert(var));
            }
            match kind {
                Kind::Read => effects.reads.insert(var),
                Kind::Write => effects.writes.insert(var),
                Kind::MayWrite => effects.may_write.insert(var),
                Kind::Capture => captures[0].insert(var),
                Kind::CaptureToWrite | Kind::CaptureGlobal => {
                    captures.iter_mut().for_each(|set| set.insert(var))
                }
                Kind::Declare | Kind::Global | Kind::Nonlocal | Kind::Reread => {}
            }
        }

        let span = self.module.balanced(range);
        let (text, line) =
            (self.module.text(span).into(), self.module.source.line_of(span.start()));
        let tags = Tags { leads: self.leads.take(), ..Tags::default() };
        let statement = Statement {
            action: Action::Nothing,
            flow: Flow::Next,
            tags,
            text,
            span,
            target_spans: Box::new([]),
            line,
        };
        let (runs_code, reads_all) = (mentions.runs_code, mentions.reads_all);
        let id = self.drafts.push(Draft {
            statement,
            effects,
            ways: Vec::new(),
            outcomes: None,
            leap: None,
            runs_code,
            reads_all,
            captures: Default::default(),
        });
        // In a loop, a closure from one trip is there for the whole of the next.
        let outermost_loop = self.contexts.iter().find_map(|context| {
            if let Surrounding::Loop(test) = context.kind { Some(test) } else { None }
        });
        self.drafts[outermost_loop.unwrap_or(id)]
            .captures
            .iter_mut()
            .zip(&captures)
            .for_each(|(all, new)| all.union_with(new));

        let open = std::mem::take(&mut self.open);
        self.connect(&open, Target::Statement(id));
        self.leap(Leap::Raise, vec![(id, When::Exception)]);
        id
    }

    /// Says that a statement can run other code without showing it, as a truth test can.
    pub fn runs_code(&mut self, id: StmtId) {
        self.drafts[id].runs_code = true;
    }

    pub fn connect(&mut self, ends: &Ends, target: Target) {
        ends.iter().for_each(|&(id, when)| self.drafts[id].ways.push((when, target)));
    }

    /// Sends loose ends out through the surrounding statements, to the first that takes them.
    pub fn leap(&mut self, leap: Leap, ends: Ends) {
        for index in (0..self.contexts.len()).rev() {
            let context = &mut self.contexts[index];
            match (context.kind, leap) {
                (Surrounding::Loop(test), Leap::Continue) => {
                    return self.connect(&ends, Target::Statement(test));
                }
                (Surrounding::Suppress, Leap::Raise) => context.ends.extend(&ends),
                (Surrounding::Loop(_), Leap::Break)
                | (Surrounding::Catch, Leap::Raise)
                | (Surrounding::Finally, _) => {
                    context.leaps.extend((!context.leaps.contains(&leap)).then_some(leap));
                    return context.ends.extend(ends);
                }
                _ => {}
            }
        }
        if let (Leap::Break | Leap::Continue, Some(&(id, _))) = (leap, ends.first()) {
            let error = Diagnostic::error(
                self.drafts[id].statement.span,
                "this is not valid Python: it is outside any loop",
            );
            self.module.parsed.diagnostics.push(error);
        }
        self.connect(&ends, Target::Exit);
    }

    /// Adds statements inside a compound one, and returns what that collected.
    pub fn inside(&mut self, kind: Surrounding, add: impl FnOnce(&mut Self)) -> Context {
        self.contexts.push(Context { kind, ends: Vec::new(), leaps: Vec::new() });
        add(self);
        self.contexts.pop().expect("it was pushed above")
    }
}

/// The statements, and the variables that closures can still reach once the function is left.
fn finish(drafts: IndexVec<StmtId, Draft>, all: &VarSet) -> (IndexVec<StmtId, Statement>, VarSet) {
    let [mut readable, mut writable]: [VarSet; 2] = Default::default();
    let count = drafts.len();
    let statement = |(id, mut draft): (StmtId, Draft)| {
        readable.union_with(&draft.captures[0]);
        writable.union_with(&draft.captures[1]);
        let flow = flow(
            &mut draft,
            if id + 1 == count { Target::Exit } else { Target::Statement(id + 1) },
        );
        let Draft { statement, mut effects, ways, runs_code, reads_all, .. } = draft;
        if runs_code || reads_all {
            effects.may_read = if reads_all { all.clone() } else { readable.clone() };
            effects.may_write.union_with(&writable);
        }
        // An exception that nothing here catches is not drawn: any statement could raise one.
        let handlers = ways.iter().filter_map(|&way| {
            if let (When::Exception, Target::Statement(handler)) = way {
                Some(handler)
            } else {
                None
            }
        });
        effects.handlers = handlers.collect();
        effects.handlers.sort();
        effects.handlers.dedup();
        Statement { action: Action::Effects(Box::new(effects)), flow, ..statement }
    };
    (drafts.into_iter_enumerated().map(statement).collect(), readable)
}

fn flow(draft: &mut Draft, next: Target) -> Flow {
    let targets = |wanted: &[When]| {
        let mut targets: Vec<_> = draft
            .ways
            .iter()
            .filter(|(when, _)| wanted.contains(when))
            .map(|&(_, target)| target)
            .collect();
        targets.sort();
        targets.dedup();
        targets
    };
    let (all, on_true, on_false) = (
        targets(&[When::Always, When::Test(true), When::Test(false)]),
        targets(&[When::Test(true)]),
        targets(&[When::Test(false)]),
    );
    if let (&[yes], &[no], Some([when_true, when_false])) =
        (&on_true[..], &on_false[..], draft.outcomes.take())
    {
        let condition = Box::new(Condition {
            test: Expr::default(),
            when_true: when_true.into(),
            when_false: when_false.into(),
        });
        let (jump_on, target, other) = if yes == next { (false, no, yes) } else { (true, yes, no) };
        return Flow::Branch {
            condition,
            jump_on,
            target,
            otherwise: (other != next).then_some(other),
        };
    }
    // Without a true edge of its own, what a test binds is certain only if it cannot be false.
    let binds = std::mem::take(&mut draft.effects.binds);
    if on_false.is_empty() { &mut draft.effects.writes } else { &mut draft.effects.may_write }
        .union_with(&binds);
    match all[..] {
        [Target::Exit] if draft.leap == Some(Leap::Return) => Flow::Return(None),
        [only] if only == next && draft.leap.is_none() => Flow::Next,
        [only] => Flow::Goto(only),
        _ => Flow::AnyOf {
            or_next: all.contains(&next),
            targets: all.into_iter().filter(|&target| target != next).collect(),
        },
    }
}
