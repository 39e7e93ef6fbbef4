//! One function under one set of conventions. Every report and lesson starts here.

mod cache;
mod catalogue;
mod names;
mod options;
mod program;

pub use catalogue::{Choice, Choices, Conventions, PRESETS, Preset};
pub use options::{BadOptions, LiveOut, Options, VariableKind, Words};
pub use program::Program;

use std::rc::Rc;

use thiserror::Error;

use self::cache::Cache;
use crate::cfg::{Cfg, Departure, EdgeKind, Guard, Leader};
use crate::dataflow::rules::BadRules;
use crate::ir::print::Printer;
use crate::ir::{Action, BlockId, Body, Case, Span, VarSet};
use crate::limits::{Edition, Exceeded};
use crate::run::{Comparison, Contender};
use crate::syntax::{self, Diagnostic, Labelling, Language, Level, Manner, Reading, Unit};
use crate::transform::Premises;

/// A function with its graph. Each analysis of it is worked out when it is first asked for.
pub struct Study {
    /// The program that it is part of.
    pub program: Rc<Program>,
    /// The options in force.
    pub options: Options,
    /// The function. It has no blocks if the text has no statements.
    pub body: Rc<Body>,
    /// Its control-flow graph.
    pub cfg: Rc<Cfg>,
    /// What is live wherever it is left, with the globals.
    pub at_exit: VarSet,
    /// The names that are left out of every data-flow set.
    pub ignored: VarSet,
    cache: Cache,
}

/// Why there is no answer.
#[derive(Debug, Error)]
pub enum Refusal {
    /// The options are at fault.
    #[error(transparent)]
    Options(#[from] BadOptions),
    /// Working it out would go past a limit.
    #[error(transparent)]
    Limit(#[from] Exceeded),
    /// The program has errors, or is too large to read. These are all its diagnostics.
    #[error("{}", .0.iter().find(|d| d.is_error()).map_or("", |d| &d.message))]
    Program(Vec<Diagnostic>),
}

impl From<BadRules> for Refusal {
    fn from(fault: BadRules) -> Self {
        if let BadRules::Limit(limit) = fault {
            limit.into()
        } else {
            Self::because(fault.to_string())
        }
    }
}

impl Refusal {
    /// A refusal that is about the whole program.
    pub fn because(message: impl Into<String>) -> Self {
        Self::Program(vec![Diagnostic::error(Span::default(), message)])
    }

    /// What to show beside the text.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        match self {
            Self::Program(diagnostics) => diagnostics.clone(),
            _ => vec![Diagnostic::error(Span::default(), self.to_string())],
        }
    }
}

impl Study {
    /// The function that the options pick from a text that has been read.
    pub fn of(reading: &Rc<Reading>, options: &Options) -> Result<Rc<Self>, Refusal> {
        options.check()?;
        if reading.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Refusal::Program(reading.diagnostics.clone()));
        }
        let program = Rc::new(Program::of(reading, options.cutting()));
        Self::of_body(&program, &program.pick(options.function.as_deref())?, options)
            .at(options.level())
    }

    /// The same function, taken apart at least as far as `level` if it is structured code.
    pub fn at(self: &Rc<Self>, level: Level) -> Result<Rc<Self>, Refusal> {
        match &self.program.reading.unit {
            Some(unit) if Edition::Full.is_here() && self.program.level < Some(level) => {
                self.translated(unit, level)
            }
            _ => Ok(Rc::clone(self)),
        }
    }

    /// The same function as three-address code that is made afresh, if it can be read as structured
    /// code.
    pub fn lowered(self: &Rc<Self>) -> Result<Rc<Self>, Refusal> {
        self.require_values("Translation")?;
        match self.program.reading.as_structured() {
            Some(unit) if self.program.level != Some(Level::ThreeAddress) => {
                self.translated(&unit, Level::ThreeAddress)
            }
            _ => Ok(Rc::clone(self)),
        }
    }

    fn translated(&self, unit: &Unit, level: Level) -> Result<Rc<Self>, Refusal> {
        let program =
            Rc::new(Program::translated(&self.program.reading, unit, level, &self.options)?);
        let name = Some(&*self.body.name).filter(|name| !name.is_empty());
        Ok(Self::of_body(&program, &program.pick(name)?, &self.options))
    }

    /// Whether it can be run, and written as a text that can.
    pub fn is_runnable(&self) -> bool {
        self.manner().has_values && self.program.level.is_none_or(|level| level >= Level::Plain)
    }

    /// Any body, as part of `program`. The options must be sound.
    pub fn of_body(program: &Rc<Program>, body: &Rc<Body>, options: &Options) -> Rc<Self> {
        Rc::new(Self {
            program: Rc::clone(program),
            options: options.clone(),
            body: Rc::clone(body),
            cfg: Cfg::of(body).into(),
            at_exit: names::live_at_exit(&body.variables, options.live_out.as_ref()),
            ignored: names::look_up(&body.variables, &options.ignore).0,
            cache: Cache::default(),
        })
    }

    /// The same function as a pass has left it, with the same variables live at exit.
    pub fn rewritten(&self, body: &Rc<Body>) -> Rc<Self> {
        self.with_graph(Cfg::of(body))
    }

    /// The same, given its graph.
    pub fn with_graph(&self, cfg: Cfg) -> Rc<Self> {
        Rc::new(Self { body: Rc::clone(&cfg.body), cfg: cfg.into(), ..self.copy() })
    }

    /// The function as it was listed, under other options, which must be sound.
    pub fn under(&self, options: &Options) -> Rc<Self> {
        Self::of_body(&self.program, &options.cutting().cut(&self.body.listing).into(), options)
    }

    /// The same with every name in its sets, as passes, registers and runs need them.
    pub fn with_nothing_ignored(self: &Rc<Self>) -> Rc<Self> {
        match self.ignored.is_empty() {
            true => Rc::clone(self),
            false => Rc::new(Self { ignored: VarSet::new(), ..self.copy() }),
        }
    }

    /// Whether nothing says what the program is for: it has no output, and `liveOut` is not set.
    pub fn is_fragment(&self) -> bool {
        self.options.live_out.is_none() && !self.program.has_output()
    }

    /// The same as passes take it. A [fragment](Self::is_fragment) keeps all but its temporaries.
    pub fn for_rewriting(self: &Rc<Self>) -> Rc<Self> {
        if !self.is_fragment() {
            return self.with_nothing_ignored();
        }
        // What an earlier pass has added is no result.
        let kept = Some(&LiveOut::Kind(VariableKind::NonTemporaries));
        let at_exit = names::live_at_exit(&self.body.listing.variables, kept);
        Rc::new(Self { at_exit, ignored: VarSet::new(), ..self.copy() })
    }

    /// What a pass may take for granted.
    pub fn premises(&self) -> Premises {
        let (at_exit, small_integers) = (self.at_exit.clone(), self.options.small_integers);
        Premises { at_exit, traits: self.program.traits(), small_integers }
    }

    /// Runs this function and that of a `rival` program on the same inputs, for about so many `steps`
    /// in all. What is live at exit here must be the same in both.
    pub fn compare(self: &Rc<Self>, rival: &Rc<Self>, steps: u64) -> Result<Comparison, Refusal> {
        self.require_values("Comparing").and(rival.require_values("Comparing"))?;
        let (ours, theirs) = (self.at(Level::Plain)?.for_rewriting(), rival.at(Level::Plain)?);
        if ours.program.bodies.is_empty() || theirs.program.bodies.is_empty() {
            return Err(Refusal::because("a program with no statements cannot be compared"));
        }
        let nothing = VarSet::new();
        let pair = [(&ours, &ours.at_exit), (&theirs, &nothing)].map(|(study, kept)| Contender {
            functions: &study.program.bodies,
            entry: &study.body,
            kept,
        });
        Ok(Comparison::of(pair, steps, self.options.small_integers)?)
    }

    /// The program with `body` for this function, as three-address code that is read afresh.
    pub fn reread(&self, body: &Rc<Body>) -> Result<Rc<Self>, Refusal> {
        let text = syntax::write(&self.program.with(body), Labelling::AsListed);
        self.counterpart(&syntax::read(&text, Some(Language::Tac)).into())
    }

    /// The function of this one's name in another text, or else that text's main one.
    pub fn counterpart(&self, reading: &Rc<Reading>) -> Result<Rc<Self>, Refusal> {
        let has_namesake = reading.functions.iter().any(|it| it.name == self.body.name);
        let function = has_namesake.then(|| self.body.name.clone());
        Self::of(
            reading,
            &Options { function, language: Some(reading.language), ..self.options.clone() },
        )
    }

    /// Notes on the text and on the options.
    pub fn notes(&self) -> Vec<Diagnostic> {
        let own =
            names::unused_headings(&self.body).into_iter().chain(names::unknown_results(self));
        self.program.reading.diagnostics.iter().cloned().chain(own).collect()
    }

    /// What can be done with its language.
    pub fn manner(&self) -> &'static Manner {
        self.program.reading.language.manner()
    }

    /// Refuses `feature`, which needs to know what every statement computes, if that is not known.
    pub fn require_values(&self, feature: &str) -> Result<(), Refusal> {
        let Manner { name, has_values: false, .. } = self.manner() else { return Ok(()) };
        Err(Refusal::because(format!(
            "{feature} is for three-address code, structured code and Bril: of {name}, tacflow knows only what each \
             statement reads and writes"
        )))
    }

    /// Refuses a text that is an interference graph with no program.
    pub fn require_code(&self) -> Result<(), Refusal> {
        let message = "This text is an interference graph with no program, which only the topic Colouring and \
                   tacflow allocate can take";
        self.body.listing.conflicts.as_ref().map_or(Ok(()), |_| Err(Refusal::because(message)))
    }

    /// The name of a block.
    pub fn name(&self, block: BlockId) -> &str {
        &self.body.blocks[block].name
    }

    /// Why each block of the listing starts where it does.
    pub fn leaders(&self) -> Vec<Leader> {
        self.options.leaders.find(&self.body.listing, self.options.separate_conditions)
    }

    /// What holds when a test has one outcome, such as `i < n`.
    pub fn holds(&self, Guard { statement, test, outcome, cases }: &Guard) -> String {
        let (printer, action) = (Printer::of(&self.body), &self.body.statements[*statement].action);
        match (action, cases) {
            (Action::Compound(compound), Some(cases)) => matching(&compound.text, cases),
            (_, Some(cases)) => matching(&printer.terms(&test.terms).text, cases),
            (Action::Summary(summary), _) => summary.outcomes[usize::from(*outcome)].to_string(),
            (Action::Compound(compound), _) if *outcome => compound.text.to_string(),
            (Action::Compound(compound), _) => format!("not ({})", compound.text),
            _ => printer.condition(test, *outcome, self.manner().has_boolean_tests),
        }
    }

    /// What holds when a way is taken, unless it always is.
    pub fn condition(&self, departure: &Departure) -> Option<String> {
        let raised =
            (departure.kind == EdgeKind::Exception).then(|| "an exception is raised".into());
        departure.guard.as_ref().map(|guard| self.holds(guard)).or(raised)
    }

    /// What the edge of a test says: the condition that holds along it, or the language's word for
    /// its outcome.
    pub fn edge_label(&self, departure: &Departure) -> Option<String> {
        let guard = departure.guard.as_ref()?;
        let word = self.manner().outcomes.map(|words| words[usize::from(guard.outcome)].into());
        word.or_else(|| Some(self.holds(guard)))
    }

    /// The same function, with nothing worked out yet.
    fn copy(&self) -> Self {
        Self {
            program: Rc::clone(&self.program),
            options: self.options.clone(),
            body: Rc::clone(&self.body),
            cfg: Rc::clone(&self.cfg),
            at_exit: self.at_exit.clone(),
            ignored: self.ignored.clone(),
            cache: Cache::default(),
        }
    }
}

/// `k is 1 or 2`, or `k matches no case`.
fn matching(value: &str, cases: &[Case]) -> String {
    let listed: Vec<_> = cases.iter().map(Case::to_string).collect();
    match cases {
        [] => format!("{value} matches no case"),
        _ => format!("{value} is {}", listed.join(" or ")),
    }
}
