//! An analysis as data: which facts, which way, which meet, and what a statement generates and kills.
//!
//! gen and kill depend on the statement alone, and every set starts alike. So each fact only ever
//! comes or only ever goes, and the passes end whatever the rules are.

mod families;
mod read;
mod typed;

use std::rc::Rc;

use index_vec::IndexVec;
use thiserror::Error;

use self::families::{Deeds, Family};
pub use self::read::CHOICES;
use self::typed::Typed;
use super::{Direction, Effect, FactId, FactSet, Meet, Named, Numbered, Problem};
use crate::cfg::Cfg;
use crate::ir::{StmtId, VarSet};
use crate::limits::{Budget, Exceeded};

/// One analysis. [`str::parse`] reads it from the text that `docs/analyses.md` describes.
#[derive(Debug)]
pub struct Rules {
    /// Which way facts travel.
    pub direction: Direction,
    /// How the sets of two paths combine.
    pub meet: Meet,
    boundary: Option<Rule>,
    start: Option<Rule>,
    facts: Source,
}

/// Why some rules give no analysis.
#[derive(Debug, Error)]
pub enum BadRules {
    /// A line is at fault.
    #[error("Line {0} of the rules: {1}")]
    Line(usize, String),
    /// A line is missing.
    #[error("The rules {0}")]
    Lacking(String),
    /// Posing it would go past a limit.
    #[error(transparent)]
    Limit(#[from] Exceeded),
}

/// Where the facts come from.
#[derive(Debug)]
enum Source {
    /// From the program, with the rules for gen and for kill.
    Program(Kind, [Rule; 2]),
    /// From the rules themselves.
    Typed(Typed),
}

/// What the facts are.
#[derive(Clone, Copy, Debug)]
enum Kind {
    Variables,
    Definitions,
    Expressions,
    Copies,
}

/// A set of facts: from nothing, each of some sets is added, or else taken away.
#[derive(Debug)]
struct Rule {
    line: usize,
    steps: Vec<(bool, Operand)>,
}

#[derive(Debug, PartialEq, Eq)]
enum Operand {
    Nothing,
    All,
    /// What the function is given or, going backward, what is live at exit.
    Given,
    /// See [`Deeds`].
    Used,
    Made,
    Changed,
    Listed(Vec<String>),
}

/// A rule whose names have been looked up.
type Picker = Box<dyn Fn(&Deeds) -> FactSet>;

impl Rules {
    /// The equations for one function, which must have no exception handlers.
    pub fn pose(
        &self,
        cfg: &Cfg,
        at_exit: &VarSet,
        ignored: &VarSet,
        budget: &mut Budget,
    ) -> Result<Numbered, BadRules> {
        let (direction, body) = (self.direction, &cfg.body);
        let (names, given, of_statement): (_, _, Box<dyn Fn(StmtId) -> _>) = match &self.facts {
            Source::Typed(typed) => {
                let names = typed.names();
                let effects = typed.effects(body, &names)?;
                (
                    names,
                    FactSet::new(),
                    Box::new(move |id| effects.get(&id).cloned().unwrap_or_default()),
                )
            }
            Source::Program(kind, [generated, killed]) => {
                let leaving = (direction == Direction::Backward).then_some(at_exit);
                let Family { names, given, deeds } =
                    Family::of(*kind, body, leaving, ignored, budget)?;
                let (generated, killed) =
                    (generated.picker(&names, &given)?, killed.picker(&names, &given)?);
                let effect = move |deeds: &Deeds| Effect {
                    generated: generated(deeds),
                    killed: killed(deeds),
                };
                (
                    names,
                    given,
                    Box::new(move |id| Effect::of_parts(deeds(id).iter().map(&effect), direction)),
                )
            }
        };
        let mut problem =
            Problem::new(direction, self.meet, names.indices().collect(), of_statement);
        problem.kill_omits_gen &= matches!(self.facts, Source::Program(..));
        for (rule, set) in
            [(&self.boundary, &mut problem.boundary), (&self.start, &mut problem.start)]
        {
            if let Some(rule) = rule {
                *set = rule.picker(&names, &given)?(&Deeds::default());
            }
        }
        Ok((problem, names))
    }
}

impl Rule {
    fn picker(&self, names: &IndexVec<FactId, Named>, given: &FactSet) -> Result<Picker, BadRules> {
        let mut steps: Vec<(bool, Picker)> = Vec::new();
        let fixed = |set: FactSet| Box::new(move |_: &Deeds| set.clone());
        for (adds, operand) in &self.steps {
            let picker: Picker = match operand {
                Operand::Nothing => continue,
                Operand::All => fixed(names.indices().collect()),
                Operand::Given => fixed(given.clone()),
                Operand::Used => Box::new(|deeds| deeds.used.clone()),
                Operand::Made => Box::new(|deeds| deeds.made.clone()),
                Operand::Changed => Box::new(|deeds| deeds.changed.clone()),
                Operand::Listed(listed) => fixed(look_up(listed, names, self.line)?),
            };
            steps.push((*adds, picker));
        }
        Ok(Box::new(move |deeds| {
            let step = |set: FactSet, (adds, picker): &(bool, Picker)| {
                if *adds { picker(deeds).plus(&set) } else { set.minus(&picker(deeds)) }
            };
            steps.iter().fold(FactSet::new(), step)
        }))
    }
}

/// The facts that are `listed` on a line.
fn look_up(
    listed: &[String],
    names: &IndexVec<FactId, Named>,
    line: usize,
) -> Result<FactSet, BadRules> {
    let find = |name: &String| {
        names.position(|named| *named.name == **name).ok_or_else(|| {
            let some: Vec<Rc<str>> =
                names.iter().take(6).map(|named| Rc::clone(&named.name)).collect();
            let more = if names.len() > some.len() { ", …" } else { "" };
            BadRules::Line(
                line,
                format!("{name} is not one of the facts, which are {{{}{more}}}", some.join(", ")),
            )
        })
    };
    listed.iter().map(find).collect()
}
