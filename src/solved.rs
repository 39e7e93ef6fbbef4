//! One of the analyses besides liveness, solved for a function, with names for its facts.

use std::collections::HashSet;
use std::rc::Rc;

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::cfg::PerBlock;
use crate::dataflow::{
    Available, Busy, Constants, Effect, Expressions, FactId, FactSet, Known, Reaching, Rules, Trace,
};
use crate::ir::{StmtId, VarId, is_definition_name};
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
    /// `x@3`, `d1`, `a+b` or `x=5`. It has no spaces, since those separate the members of a set.
    pub name: String,
    /// The variable of a definition or a constant.
    pub var: Option<VarId>,
    /// The statement of a definition.
    pub statement: Option<StmtId>,
    /// Whether it is `⊤` or `x=*`, which never hold at a point that is reached.
    pub is_notation: bool,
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
        let budget = &mut Budget::default();
        // Facts are named after solving, since that is how constants are found.
        let (rules, names): (Rc<dyn Rules>, Box<dyn FnOnce() -> _>) = match analysis {
            AnalysisName::Reaching => {
                let rules = Rc::new(Reaching::of(function, cfg, ignored, budget)?);
                (rules.clone(), Box::new(move || definitions(study, &rules)))
            }
            AnalysisName::Available => {
                let rules = Rc::new(Available(Expressions::of(function, ignored)));
                (rules.clone(), Box::new(move || expressions(study, &rules.0)))
            }
            AnalysisName::Busy => {
                let rules = Rc::new(Busy(Expressions::of(function, ignored)));
                (rules.clone(), Box::new(move || expressions(study, &rules.0)))
            }
            AnalysisName::Constants => {
                let rules = Rc::new(Constants::of(function, cfg, ignored));
                (rules.clone(), Box::new(move || constants(study, &rules)))
            }
        };
        let (locals, trace) = rules.solve(cfg, study.options.strategy(), budget)?;
        Ok(Self { study: Rc::clone(study), analysis, rules, facts: names(), locals, trace })
    }
}

fn definitions(Study { function, .. }: &Study, rules: &Reaching) -> IndexVec<FactId, Named> {
    let mut taken = HashSet::new();
    let named = |&(statement, var): &(Option<StmtId>, VarId)| {
        let place = statement.map_or("entry".into(), |id| function.statements[id].known_as());
        // Where the listing names its definitions, a statement's one certain write has that name.
        let is_named = is_definition_name(&place)
            && statement.is_some_and(|id| function.writes(id).iter().eq([var]));
        let mut name =
            if is_named { place } else { format!("{}@{place}", function.variables[var]) };
        // Several statements can share a line.
        if !taken.insert(name.clone()) {
            name += &format!("#{}", taken.len());
            taken.insert(name.clone());
        }
        Named { name, var: Some(var), statement, is_notation: false }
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
        as_written: true,
    };
    let name =
        |terms: &Vec<_>| print::text(&printer.terms(terms)).replace(" xor ", "⊕").replace(' ', "");
    found.all.iter().map(|terms| Named { name: name(terms), ..Named::default() }).collect()
}

fn constants(Study { function, .. }: &Study, rules: &Constants) -> IndexVec<FactId, Named> {
    let about = |var: VarId, value: String| Named {
        name: format!("{}={value}", function.variables[var]),
        var: Some(var),
        ..Named::default()
    };
    let named = |fact| match fact {
        Known::Unreached => Named { name: "⊤".into(), is_notation: true, ..Named::default() },
        Known::Any(var) => Named { is_notation: true, ..about(var, "*".into()) },
        Known::Value(var, value @ Value::Boolean(_)) => about(var, format!("{value:#}")),
        Known::Value(var, value) => about(var, value.to_string()),
    };
    rules.facts().into_iter().map(named).collect()
}
