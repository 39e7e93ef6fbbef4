//! Lays one function's statements out in source order, and joins them up.
//!
//! A statement's ways on are not known when it is added. They wait as loose ends until the
//! statement that they lead to comes along.

use index_vec::IndexVec;
use ruff_python_ast::{Parameters, Stmt};
use ruff_text_size::TextRange;
use rustc_hash::FxHashSet;

use super::Module;
use super::condition::Condition;
use super::mentions::{Kind, Mention, Mentions};
use super::scopes::Names;
use crate::ir::{
    Action, Errand, Flow, Landing, Listed, Listing, Passage, Statement, StmtId, Summary, Tags,
    Target, Unwinding, VarId, VarSet, Variables,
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
    statement: Listed,
    pub summary: Summary,
    ways: Vec<(End, Landing)>,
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
        module.parsed.functions.push(Listing::default());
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
        let globals = names.shared.iter().filter_map(|name| scope.get(name)).collect();
        module.parsed.functions[slot] =
            finish(name, Variables { globals, ..scope.finish(parameters) }, drafts);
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
        let mut summary = Summary { acts: mentions.calls, may_raise, ..Summary::default() };
        let mut captures: [VarSet; 2] = Default::default();
        if mentions.has_super && self.has_parameters {
            summary.reads.insert(VarId::new(0));
        }
        for &Mention { name, range, kind } in &mentions.found {
            if !self.names.variables.contains(name)
                || kind == Kind::CaptureGlobal && !self.names.is_module
            {
                continue;
            }
            let var = self.variable(name, range);
            if mentions.deleted.contains(&name) {
                summary.unbinds.insert(var);
            }
            // Code outside this function can reach a shared variable at any time.
            if self.names.shared.contains(name) {
                captures.iter_mut().for_each(|set| set.insert(var));
            }
            match kind {
                Kind::Read => summary.reads.insert(var),
                Kind::Write => summary.writes.insert(var),
                Kind::MayWrite => summary.may_write.insert(var),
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
        let statement = Listed { code: Action::Nothing.into(), tags, text, span, line, made: None };
        let (runs_code, reads_all) = (mentions.runs_code, mentions.reads_all);
        let id = self.drafts.push(Draft {
            statement,
            summary,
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
        self.connect(open, Target::At(id));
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

    pub fn connect(&mut self, ends: Ends, target: Landing) {
        for end in ends {
            if let (true, Target::At(next)) = (end.runs_code, target) {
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
                    return self.connect(ends, Target::At(test));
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

fn finish(name: String, mut variables: Variables, drafts: IndexVec<StmtId, Draft>) -> Listing {
    let [mut readable, mut writable]: [VarSet; 2] = Default::default();
    let (count, all, mut unwinding) =
        (drafts.len(), variables.each().collect::<VarSet>(), Vec::new());
    let statement = |(id, mut draft): (StmtId, Draft)| {
        readable.union_with(&draft.captures[0]);
        writable.union_with(&draft.captures[1]);
        let flow =
            flow(&mut draft, if id + 1 == count { Target::Exit } else { Target::At(id + 1) });
        let Draft { statement, mut summary, ways, runs_code, reads_all, .. } = draft;
        if runs_code || reads_all {
            summary.may_read = if reads_all { all.clone() } else { readable.clone() };
            summary.may_write.union_with(&writable);
        }
        // An exception that nothing here catches is not drawn: any statement could raise one.
        let raised = ways.iter().filter(|(end, _)| end.when == When::Exception);
        let mut handlers: Vec<_> = raised.filter_map(|(_, target)| target.inside()).collect();
        handlers.sort();
        handlers.dedup();
        let passages = passages(ways);
        if !handlers.is_empty() || !passages.is_empty() {
            unwinding.push((id, Unwinding { handlers, passages }));
        }
        Listed { code: Statement { action: Action::Summary(summary.into()), flow }, ..statement }
    };
    let statements = drafts.into_iter_enumerated().map(statement).collect();
    variables.captured = readable;
    Listing {
        conflicts: None,
        onward: Vec::new(),
        name,
        variables: variables.into(),
        statements,
        phis: Vec::new(),
        unwinding,
    }
}

/// Why control takes each way, unless that makes no difference to any.
fn passages(ways: Vec<(End, Landing)>) -> Vec<Passage<StmtId>> {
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

fn flow(draft: &mut Draft, next: Landing) -> Flow<Landing> {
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
        draft.summary.outcomes = condition.outcomes;
        let (jump_on, target, other) = if yes == next { (false, no, yes) } else { (true, yes, no) };
        return Flow::Branch {
            test: condition.test,
            jump_on,
            target,
            otherwise: (other != next).then_some(other),
        };
    }
    // Without a true edge of its own, what a test binds is certain only if it cannot be false.
    let binds = std::mem::take(&mut draft.summary.binds);
    if on_false.is_empty() { &mut draft.summary.writes } else { &mut draft.summary.may_write }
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
