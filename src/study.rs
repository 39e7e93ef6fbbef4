//! One function of a text, analysed under one set of options. Every report and lesson starts here.

use std::collections::HashMap;
use std::rc::Rc;

use thiserror::Error;

use crate::cfg::{BlockId, Cfg, Departure};
use crate::dataflow::{self, Liveness, Trace};
use crate::ir::{Function, Span, VarSet};
use crate::limits::{Budget, Exceeded};
use crate::options::{BadOptions, LiveOut, Options};
use crate::syntax::{self, Diagnostic, Language, Reading};

/// A function with its graph and its solved liveness.
#[derive(Debug)]
pub struct Study {
    /// The whole text, as it was read.
    pub reading: Rc<Reading>,
    /// The options in force.
    pub options: Options,
    /// The function that the options pick. It has no statements if the text has none.
    pub function: Rc<Function>,
    /// Its control-flow graph.
    pub cfg: Cfg,
    /// Its liveness equations.
    pub liveness: Liveness,
    /// How the solver got to their solution.
    pub live: Trace<VarSet>,
    /// Notes on the text and on the options.
    pub notes: Vec<Diagnostic>,
}

/// Why there is no [`Study`].
#[derive(Debug, Error)]
pub enum Refusal {
    /// The options are at fault.
    #[error(transparent)]
    Options(#[from] BadOptions),
    /// The program has errors or is past a limit. These are all its diagnostics.
    #[error("{}", .0.iter().find(|d| d.is_error()).map_or("", |d| &d.message))]
    Program(Vec<Diagnostic>),
}

impl From<Exceeded> for Refusal {
    fn from(limit: Exceeded) -> Self {
        Self::Program(vec![limit.into()])
    }
}

impl Study {
    /// Analyses a text that has been read.
    pub fn of(reading: &Rc<Reading>, options: &Options) -> Result<Self, Refusal> {
        options.check()?;
        if reading.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Refusal::Program(reading.diagnostics.clone()));
        }
        Ok(Self::of_function(
            reading,
            pick_function(reading, options.function.as_deref())?,
            options,
        )?)
    }

    /// Analyses one function of a text that has no errors.
    pub fn of_function(
        reading: &Rc<Reading>,
        function: Rc<Function>,
        options: &Options,
    ) -> Result<Self, Exceeded> {
        let cfg = Cfg::of(
            &function,
            options.leaders,
            options.separate_conditions,
            options.first_block.into(),
        );

        let mut notes = reading.diagnostics.clone();
        notes.extend(renamed_blocks(&function, &cfg));
        let (ignored, _) = look_up(&function, &options.ignore);
        let mut at_exit = live_at_exit(&function, options.live_out.as_ref(), &mut notes);
        at_exit.union_with(&function.escaping());

        let budget = &mut Budget::default();
        let liveness = Liveness::of(&function, &cfg, options.def, &at_exit, ignored, budget)?;
        let live = dataflow::solve(&liveness, &cfg, options.strategy(), budget)?;
        Ok(Self {
            reading: Rc::clone(reading),
            options: options.clone(),
            function,
            cfg,
            liveness,
            live,
            notes,
        })
    }

    /// The same function under other options, which must be sound.
    pub fn under(study: &Rc<Self>, options: &Options) -> Result<Rc<Self>, Exceeded> {
        if *options == study.options {
            return Ok(Rc::clone(study));
        }
        Ok(Self::of_function(&study.reading, Rc::clone(&study.function), options)?.into())
    }

    /// The same with every name in its sets, as SSA, dead stores and registers need them.
    pub fn with_nothing_ignored(study: &Rc<Self>) -> Result<Rc<Self>, Exceeded> {
        Self::under(study, &Options { ignore: Vec::new(), ..study.options.clone() })
    }

    /// What an edge says: the condition that holds along it or, as Python courses have it, True or
    /// False.
    pub fn condition<'a>(&self, departure: &'a Departure) -> Option<&'a str> {
        let guard = departure.guard.as_ref()?;
        Some(match (self.reading.language, guard.outcome) {
            (Language::Python, true) => "True",
            (Language::Python, false) => "False",
            _ => &guard.holds,
        })
    }

    /// Whether ENTRY and EXIT are drawn, when the user `asks` for them or not. Python always has
    /// them.
    pub fn has_terminals(&self, asks: bool) -> bool {
        asks || self.reading.language == Language::Python
    }

    /// What ENTRY and EXIT say. In Python the one lists the parameters, and the other is a filled
    /// node.
    pub fn terminals(&self) -> [String; 2] {
        if self.reading.language != Language::Python {
            return ["ENTRY", "EXIT"].map(String::from);
        }
        let parameters: Vec<_> = self
            .function
            .parameters
            .iter()
            .map(|&var| self.function.variables[var].as_str())
            .collect();
        let list = if self.function.name.starts_with('<') {
            String::new()
        } else {
            format!("({})", parameters.join(", "))
        };
        [self.function.name.clone() + &list, String::new()]
    }

    /// Refuses `feature`, which needs to know what every statement computes, for Python.
    pub fn require_listing(&self, feature: &str) -> Result<(), Refusal> {
        if self.reading.language != Language::Python {
            return Ok(());
        }
        let message = format!(
            "{feature} is for three-address code and Bril: of Python, tacflow knows only what each \
             statement reads and writes"
        );
        Err(Refusal::Program(vec![Diagnostic::error(Span::default(), message)]))
    }

    /// The name of a block.
    pub fn name(&self, block: BlockId) -> &str {
        &self.cfg.blocks[block].name
    }
}

fn pick_function(reading: &Reading, wanted: Option<&str>) -> Result<Rc<Function>, Refusal> {
    let functions = &reading.functions;
    let named = |name: &str| {
        functions.iter().find(|function| function.name == name.trim_start_matches('@'))
    };
    match wanted {
        None => Ok(named("main").or(functions.first()).cloned().unwrap_or_default()),
        Some(name) => named(name).cloned().ok_or_else(|| {
            let names: Vec<_> = functions.iter().map(|function| function.name.as_str()).collect();
            let message =
                format!("there is no function {name}; this text has: {}", names.join(", "));
            Refusal::Program(vec![Diagnostic::error(Span::default(), message)])
        }),
    }
}

/// The variables that `names` name, and the names that name none.
fn look_up<'a>(function: &Function, names: &'a [String]) -> (VarSet, Vec<&'a str>) {
    let mut unknown: HashMap<_, _> =
        names.iter().map(|name| (syntax::fold_name(name), name.as_str())).collect();
    let variables = function.variables.iter_enumerated();
    let found =
        variables.filter_map(|(var, name)| unknown.remove(name.as_str()).map(|_| var)).collect();
    let mut unknown: Vec<_> = unknown.into_values().collect();
    unknown.sort_unstable();
    (found, unknown)
}

fn live_at_exit(
    function: &Function,
    live_out: Option<&LiveOut>,
    notes: &mut Vec<Diagnostic>,
) -> VarSet {
    match live_out {
        None => VarSet::new(),
        Some(LiveOut::Kind(kind)) => function
            .variables
            .indices()
            .filter(|&var| kind.includes(&function.variables[var]))
            .collect(),
        Some(LiveOut::Names(names)) => {
            let (found, unknown) = look_up(function, names);
            notes.extend(unknown.into_iter().map(|name| {
                Diagnostic::note(
                    Span::default(),
                    format!(
                        "{name} is set to be live at exit, but this function has no such variable"
                    ),
                )
            }));
            found
        }
    }
}

/// A note for a listing that names only some of its blocks, whose names are then not used.
fn renamed_blocks(function: &Function, cfg: &Cfg) -> Option<Diagnostic> {
    let tags = |block: BlockId| &function.statements[cfg.blocks[block].leader.statement].tags;
    let is_renamed = |block| {
        tags(block).heading.as_deref().is_some_and(|heading| heading != cfg.blocks[block].name)
    };
    cfg.blocks.indices().find(|&block| is_renamed(block))?;
    let unnamed = cfg.blocks.indices().find(|&block| tags(block).heading.is_none())?;
    let message =
        "a block starts here without a heading, so the blocks do not take the headings' names";
    Some(Diagnostic::note(function.statements[cfg.blocks[unnamed].leader.statement].span, message))
}
