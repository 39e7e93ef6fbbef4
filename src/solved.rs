//! One of the analyses besides liveness, solved for a function, with names for its facts.

use std::collections::HashSet;
use std::rc::Rc;

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::cfg::PerBlock;
use crate::dataflow::{
    Available, Busy, Constants, Effect, Expressions, FactId, FactSet, Reaching, Rules, Trace,
};
use crate::ir::{StmtId, VarId, VarSet};
use crate::limits::Budget;
use crate::run::Value;
use crate::study::{Refusal, Study};
use crate::syntax::print::{self, Printer};

/// Which analysis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum AnalysisName {
    /// Reaching definitions.
    #[default]
    Reaching,
    /// Available expressions.
    Available,
    /// Very busy expressions.
    Busy,
    /// Constant propagation.
    Constants,
}

/// A fact, for people.
#[derive(Debug, Default)]
pub struct Named {
    /// `x@3`, `a+b` or `x=5`. It has no spaces, since those separate the members of a set.
    pub name: String,
    /// The variable of a definition or a constant.
    pub var: Option<VarId>,
    /// The statement of a definition.
    pub statement: Option<StmtId>,
}

/// A solved analysis.
pub struct Solved {
    /// The function.
    pub study: Rc<Study>,
    /// Which analysis it is.
    pub analysis: AnalysisName,
    /// Its rules.
    pub rules: Rc<dyn Rules>,
    /// Its facts.
    pub facts: IndexVec<FactId, Named>,
    /// Each block's gen and kill.
    pub locals: PerBlock<Effect>,
    /// How the solver got to its answer.
    pub trace: Trace<FactSet>,
}

impl Solved {
    /// Solves `analysis`.
    pub fn of(study: &Rc<Study>, analysis: AnalysisName) -> Result<Self, Refusal> {
        let (function, cfg, ignored) = (&study.function, &study.cfg, &study.liveness.ignored);
        if analysis != AnalysisName::Reaching {
            study.require_listing("This analysis")?;
        }
        let (budget, strategy) = (&mut Budget::default(), study.options.strategy());
        let (rules, facts): (Rc<dyn Rules>, _) = match analysis {
            AnalysisName::Reaching => {
                let rules = Reaching::of(function, cfg, ignored, budget)?;
                let facts = definitions(study, &rules);
                (Rc::new(rules), facts)
            }
            AnalysisName::Available | AnalysisName::Busy => {
                let found = Expressions::of(function, ignored);
                let facts = expressions(study, &found);
                (
                    if analysis == AnalysisName::Busy {
                        Rc::new(Busy(found))
                    } else {
                        Rc::new(Available(found))
                    },
                    facts,
                )
            }
            AnalysisName::Constants => {
                // Its facts are found by solving, and its kill sets are of those facts.
                let rules = Rc::new(Constants::of(function, ignored));
                <dyn Rules>::solve(&*rules, cfg, strategy, &mut Budget::default())?;
                let facts = constants(study, &rules);
                (rules, facts)
            }
        };
        let (locals, trace) = rules.solve(cfg, strategy, budget)?;
        let mut this = Self { study: Rc::clone(study), analysis, rules, facts, locals, trace };
        if analysis == AnalysisName::Constants {
            this.locals =
                cfg.blocks.iter().map(|block| this.effect_of(block.statements())).collect();
        }
        Ok(this)
    }

    /// The gen and kill to show for a run of statements.
    pub fn effect_of(&self, statements: impl DoubleEndedIterator<Item = StmtId>) -> Effect {
        if self.analysis != AnalysisName::Constants {
            return self.rules.summary(statements);
        }
        // Which constants are killed depends on what enters, so kill names whole variables.
        let (function, mut written) = (&self.study.function, VarSet::new());
        let first = self.facts.len() - function.variables.len();
        let generated = self
            .rules
            .summary(statements.inspect(|&id| {
                written.union_with(&function.writes(id));
                written.union_with(&function.possible_writes(id));
            }))
            .generated;
        written.difference_with(&self.study.liveness.ignored);
        Effect {
            generated,
            killed: written.iter().map(|var| FactId::new(first + var.index())).collect(),
        }
    }
}

fn definitions(Study { function, .. }: &Study, rules: &Reaching) -> IndexVec<FactId, Named> {
    let mut taken = HashSet::new();
    let named = |&(statement, var): &(Option<StmtId>, VarId)| {
        let place = statement.map_or("entry".into(), |id| function.statements[id].known_as());
        let mut name = format!("{}@{place}", function.variables[var]);
        // Several statements can share a line.
        if !taken.insert(name.clone()) {
            name += &format!("#{}", taken.len());
            taken.insert(name.clone());
        }
        Named { name, var: Some(var), statement }
    };
    rules.definitions.iter().map(named).collect()
}

fn expressions(Study { function, .. }: &Study, found: &Expressions) -> IndexVec<FactId, Named> {
    let name = |var: VarId| function.variables[var].clone();
    let printer = Printer {
        read: &name,
        written: &name,
        target: &|_| String::new(),
        callee: &str::to_string,
        pushes_in_reverse: false,
    };
    let name =
        |terms: &Vec<_>| print::text(&printer.terms(terms)).replace(" xor ", "⊕").replace(' ', "");
    found.all.iter().map(|terms| Named { name: name(terms), ..Named::default() }).collect()
}

/// The facts that were found, and then one that stands for all the facts about each variable.
fn constants(Study { function, .. }: &Study, rules: &Constants) -> IndexVec<FactId, Named> {
    let named = |fact: Option<(VarId, Value)>| {
        let name = match fact {
            None => "⊤".into(),
            Some((var, value @ Value::Boolean(_))) => {
                format!("{}={value:#}", function.variables[var])
            }
            Some((var, value)) => format!("{}={value}", function.variables[var]),
        };
        Named { name, var: fact.map(|(var, _)| var), statement: None }
    };
    let any = |(var, name)| Named { name: format!("{name}=*"), var: Some(var), statement: None };
    rules
        .facts()
        .into_iter()
        .map(named)
        .chain(function.variables.iter_enumerated().map(any))
        .collect()
}
