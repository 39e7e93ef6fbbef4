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
    Action, Condition, Effects, Errand, Flow, Function, Passage, Statement, StmtId, Tags, Target,
    VarId, VarSet,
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

/// A way on from a statement that has no target yet, and what happens along it.
#[derive(Clone, Debug)]
pub struct End {
    pub from: StmtId,
    pub when: When,
    /// As in a [`Passage`].
    pub resumes: Vec<(StmtId, Errand)>,
    pub starts: Option<Errand>,
    pub unbinds: VarSet,
    /// Whether it leaves a `with`, which runs the context manager's code.
    pub runs_code: bool,
}

pub type Ends = Vec<End>;

impl When {
    /// The loose end that leaves `from` at this time.
    pub fn leaving(self, from: StmtId) -> End {
        let (resumes, unbinds) = Default::default();
        End { from, when: self, resumes, starts: None, unbinds, runs_code: false }
    }
}

/// A compound statement that is open, and the loose ends that it has collected.
#[derive(Debug)]
pub struct Context {
    pub kind: Surrounding,
    pub ends: Ends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surrounding {
    /// A loop, with its test. It collects its `break`s.
    Loop(StmtId),
    /// A `try` with `except` clauses. It collects exceptions.
    Catch,
    /// An `except` clause, whose name loses its value however the clause is left.
    Handler(VarId),
    /// A `with`, which may swallow an exception or pass it on.
    Suppress,
    /// A `try` with `finally`. It collects everything.
    Finally,
}

pub struct Draft {
    statement: Statement,
    pub effects: Effects,
    ways: Vec<(End, Target)>,
    /// What it tests, if it is a test.
    pub condition: Option<Condition>,
    /// Where it goes, if it is a `break`, a `continue` or a `return`.
    pub leap: Option<Errand>,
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
        builder.connect(open, Target::Exit);
        let Self { module, drafts, scope, .. } = builder;
        let variables = scope.into_names();
        let (statements, captured) = finish(drafts, &variables.indices().collect());
        let mut function = Function::new(name, parameters, variables, statements);
        function.captured = captured;
        for var in
            names.shared.iter().filter_map(|name| function.variable(name)).collect::<Vec<_>>()
        {
            function.share(var, false);
        }
        module.parsed.functions[slot] = function;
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
        let may_raise = mentions.runs_code;
        let mut effects = Effects { acts: mentions.calls, may_raise, ..Effects::default() };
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
            if mentions.deleted.contains(&name) {
                effects.unbinds.insert(var);
            }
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
            condition: None,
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
        self.connect(open, Target::Statement(id));
        self.leap(Errand::Raise, vec![When::Exception.leaving(id)]);
        id
    }

    /// Whether an exception here can be caught, swallowed, or held up by a `finally`.
    pub fn is_guarded(&self) -> bool {
        let guards = [Surrounding::Catch, Surrounding::Suppress, Surrounding::Finally];
        self.contexts.iter().any(|context| guards.contains(&context.kind))
    }

    /// Says that a statement can run other code without showing it, as a truth test can.
    pub fn runs_code(&mut self, id: StmtId) {
        self.drafts[id].runs_code = true;
    }

    pub fn connect(&mut self, ends: Ends, target: Target) {
        for end in ends {
            if let (true, Target::Statement(next)) = (end.runs_code, target) {
                self.runs_code(next);
            }
            self.drafts[end.from].ways.push((end, target));
        }
    }

    /// Sends loose ends out through the surrounding statements, to the first that takes them.
    pub fn leap(&mut self, errand: Errand, mut ends: Ends) {
        for index in (0..self.contexts.len()).rev() {
            let context = &mut self.contexts[index];
            context.kind.leave(&mut ends);
            match (context.kind, errand) {
                (Surrounding::Loop(test), Errand::Continue) => {
                    return self.connect(ends, Target::Statement(test));
                }
                (Surrounding::Suppress, Errand::Raise) => context.ends.extend_from_slice(&ends),
                (Surrounding::Loop(_), Errand::Break) | (Surrounding::Catch, Errand::Raise) => {
                    return context.ends.extend(ends);
                }
                (Surrounding::Finally, _) => {
                    return context
                        .ends
                        .extend(ends.into_iter().map(|end| End { starts: Some(errand), ..end }));
                }
                _ => {}
            }
        }
        if let (Errand::Break | Errand::Continue, Some(end)) = (errand, ends.first()) {
            let error = Diagnostic::error(
                self.drafts[end.from].statement.span,
                "this is not valid Python: it is outside any loop",
            );
            self.module.parsed.diagnostics.push(error);
        }
        self.connect(ends, Target::Exit);
    }

    /// Adds statements inside a compound one, and returns what that collected.
    pub fn inside(&mut self, kind: Surrounding, add: impl FnOnce(&mut Self)) -> Ends {
        self.contexts.push(Context { kind, ends: Vec::new() });
        add(self);
        kind.leave(&mut self.open);
        self.contexts.pop().expect("it was pushed above").ends
    }
}

impl Surrounding {
    /// Notes on `ends` what happens as they leave it.
    fn leave(self, ends: &mut Ends) {
        for end in ends {
            match self {
                Self::Handler(name) => end.unbinds.insert(name),
                Self::Suppress => end.runs_code = true,
                Self::Loop(_) | Self::Catch | Self::Finally => {}
            }
        }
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
        let handlers = ways.iter().filter_map(|(end, target)| {
            if let (When::Exception, Target::Statement(handler)) = (end.when, *target) {
                Some(handler)
            } else {
                None
            }
        });
        effects.handlers = handlers.collect();
        effects.handlers.sort();
        effects.handlers.dedup();
        effects.passages = passages(ways);
        Statement { action: Action::Effects(Box::new(effects)), flow, ..statement }
    };
    (drafts.into_iter_enumerated().map(statement).collect(), readable)
}

/// Why control takes each way, unless that makes no difference to any.
fn passages(ways: Vec<(End, Target)>) -> Vec<Passage> {
    let is_plain =
        |end: &End| end.resumes.is_empty() && end.starts.is_none() && end.unbinds.is_empty();
    if ways.iter().all(|(end, _)| is_plain(end)) {
        return Vec::new();
    }
    let passage = |(End { when, resumes, starts, unbinds, .. }, to)| Passage {
        to,
        is_exception: when == When::Exception,
        resumes,
        starts,
        unbinds,
    };
    ways.into_iter().map(passage).collect()
}

fn flow(draft: &mut Draft, next: Target) -> Flow {
    let targets = |wanted: &[When]| {
        let mut targets: Vec<_> = draft
            .ways
            .iter()
            .filter(|(end, _)| wanted.contains(&end.when))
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
    if let (&[yes], &[no], Some(condition)) = (&on_true[..], &on_false[..], draft.condition.take())
    {
        let condition = Box::new(condition);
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
        [Target::Exit] if draft.leap == Some(Errand::Return) => Flow::Return(None),
        [only] if only == next && draft.leap.is_none() => Flow::Next,
        [only] => Flow::Goto(only),
        _ => Flow::AnyOf {
            or_next: all.contains(&next),
            targets: all.into_iter().filter(|&target| target != next).collect(),
        },
    }
}
