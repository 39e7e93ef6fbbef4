//! What the registry knows of a topic, and what a user can choose about it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::rewriting::Replay;
use super::{Lesson, Rewriting, Solved};
use crate::dataflow::Direction;
use crate::ir::Statement;
use crate::limits::{Edition, Exceeded};
use crate::registers::Pick;
use crate::study::{Refusal, Study, Words};
use crate::syntax::Level;
use crate::transform::ssa;

/// One sequence of steps.
#[derive(Clone, Copy, Debug)]
pub struct Topic {
    /// What links and the command call it.
    pub name: &'static str,
    /// What people call it.
    pub title: &'static str,
    /// How it is introduced.
    pub about: About,
    /// What can be asked about it in practice.
    pub stages: &'static [Stage],
    /// For a topic that is solved in passes, the way that its facts travel.
    pub flows: Option<Direction>,
    /// If it must know what each statement computes, what a refusal calls it.
    pub needs_values: Option<&'static str>,
    /// The same analysis as [rules](crate::dataflow::rules) that a user can change, if it can be that.
    pub rules: Option<&'static str>,
    /// Whether it can take an interference graph with no program.
    pub takes_conflicts: bool,
    /// What it is about, given the function as the user has it.
    pub subject: fn(&Rc<Study>) -> Result<Rc<Study>, Refusal>,
    /// What it is.
    pub kind: Kind,
}

/// What a newcomer is told of a topic.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
pub struct About {
    /// Where the page lists it.
    #[tsify(type = "string")]
    pub group: Group,
    /// One sentence on why anyone cares.
    pub why: &'static str,
    /// Other words that courses use for it, to find it by.
    pub keywords: &'static str,
    /// Files in `www/examples/`. The first shows it at its best.
    pub examples: &'static [&'static str],
    /// What the headings of its sets and columns mean.
    pub terms: &'static [(&'static str, &'static str)],
}

/// Topics that belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Group {
    Translate,
    #[serde(rename = "Control flow")]
    ControlFlow,
    #[serde(rename = "Paths and tests")]
    Testing,
    #[serde(rename = "Data flow")]
    DataFlow,
    #[serde(rename = "SSA")]
    Ssa,
    Optimise,
    Registers,
}

impl Group {
    /// Every group in the order of a course, with what it is about.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Translate, "From code to a graph"),
        (Self::ControlFlow, "What must run before what"),
        (Self::Testing, "What tests must go through"),
        (Self::DataFlow, "What holds at each point"),
        (Self::Ssa, "One write for each name"),
        (Self::Optimise, "The same results for less work"),
        (Self::Registers, "Many variables, few places"),
    ];
}

/// Works a topic out for one function.
pub type Open<T, E = Exceeded> = fn(&Rc<Study>, &Syllabus) -> Result<Box<T>, E>;

/// What a topic is.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A lesson of its own.
    Lesson(Open<dyn Lesson>),
    /// A data-flow analysis, which has reports and a worksheet too.
    Analysis(Open<dyn Solved, Refusal>),
    /// A change to the program, whose lesson replays its log.
    Pass(Pass),
    /// A lesson of its own, on this function and others, any of which can be refused.
    Survey(Open<dyn Lesson, Refusal>),
}

/// Applies a pass to one function.
pub type Apply = fn(&Rc<Study>) -> Result<Box<dyn Rewriting>, Exceeded>;

/// A pass, with the words for its reasons.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// What `--passes` calls it.
    pub name: &'static str,
    /// Applies it.
    pub run: Apply,
    /// The form that it needs a function in.
    pub needs: Needs,
    /// What its lesson applies it to, given the user's function.
    pub subject: fn(&Rc<Study>) -> Result<Rc<Study>, Exceeded>,
}

/// The form that a pass needs a function in. A pipeline converts one that is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Needs {
    Nothing,
    NoPhis,
    Ssa,
}

impl Needs {
    /// Whether the function of `study` is in that form.
    pub fn are_met(self, study: &Study) -> bool {
        match self {
            Self::Nothing => true,
            Self::NoPhis => !study.body.statements.iter().any(Statement::is_phi),
            Self::Ssa => ssa::verify(&study.cfg).is_ok(),
        }
    }
}

impl Topic {
    /// A topic that suits every language.
    pub const fn new(name: &'static str, title: &'static str, about: About, kind: Kind) -> Self {
        Self {
            name,
            title,
            about,
            stages: &[Stage::Questions],
            flows: None,
            needs_values: None,
            rules: None,
            takes_conflicts: false,
            subject: |study| Ok(Rc::clone(study)),
            kind,
        }
    }

    /// A data-flow analysis.
    pub const fn analysis(
        name: &'static str,
        title: &'static str,
        about: About,
        flows: Direction,
        solve: Open<dyn Solved, Refusal>,
    ) -> Self {
        Self { flows: Some(flows), ..Self::new(name, title, about, Kind::Analysis(solve)) }
    }

    /// The same, for languages whose values are known. A refusal calls it `feature`.
    pub const fn needing_values(self, feature: &'static str) -> Self {
        Self { needs_values: Some(feature), ..self }
    }

    /// The same, for which structured code is split up into statements that can be run.
    pub const fn on_plain_code(self) -> Self {
        Self { subject: |study| study.at(Level::Plain), ..self }
    }

    /// The same, for which structured code is taken as three-address code.
    pub const fn on_three_address_code(self) -> Self {
        Self { subject: |study| study.at(Level::ThreeAddress), ..self }
    }

    /// The same, which these `rules` spell out.
    pub const fn spelt_out(self, rules: &'static str) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// The same, which is practised in other stages than the usual one, or in none.
    pub const fn practised_in(self, stages: &'static [Stage]) -> Self {
        Self { stages, ..self }
    }

    /// Its pass, if it is one.
    pub fn pass(&self) -> Option<Pass> {
        if let Kind::Pass(pass) = self.kind { Some(pass) } else { None }
    }

    /// Whether it is a data-flow analysis.
    pub fn is_analysis(&self) -> bool {
        matches!(self.kind, Kind::Analysis(_))
    }

    /// Its lesson on `study`, whose function must have a statement.
    pub fn open(&self, study: &Rc<Study>, syllabus: &Syllabus) -> Result<Box<dyn Lesson>, Refusal> {
        self.admit(study)?;
        let study = &(self.subject)(study)?;
        Ok(match self.kind {
            Kind::Lesson(open) => open(study, syllabus)?,
            Kind::Analysis(solve) => solve(study, syllabus)?,
            Kind::Survey(open) => open(study, syllabus)?,
            Kind::Pass(_) if !Edition::Full.is_here() => unreachable!("this build has no pass"),
            Kind::Pass(Pass { run, subject, .. }) => Box::new(Replay::of(run(&subject(study)?)?)),
        })
    }

    /// Its sets, if it is an analysis.
    pub fn solve(
        &self,
        study: &Rc<Study>,
        syllabus: &Syllabus,
    ) -> Result<Box<dyn Solved>, Refusal> {
        self.admit(study)?;
        let Kind::Analysis(solve) = self.kind else {
            return Err(Refusal::because(format!("{} is not a data-flow analysis", self.name)));
        };
        // Its members are written by name, and none is left out.
        let Syllabus { words, rules, .. } = syllabus.clone();
        solve(&(self.subject)(study)?, &Syllabus { words, rules, ..Syllabus::default() })
    }

    fn admit(&self, study: &Study) -> Result<(), Refusal> {
        if !self.takes_conflicts {
            study.require_code()?;
        }
        self.needs_values.map_or(Ok(()), |feature| study.require_values(feature))
    }
}

/// Everything that decides what the steps are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Syllabus {
    /// The name of a topic. By default it is liveness.
    pub topic: Option<String>,
    /// What to call a block's local sets.
    pub words: Words,
    /// How to write the sets of an analysis.
    pub notation: Notation,
    /// A variable or a fact. The sets of an analysis then show no other.
    pub follow: Option<String>,
    /// How many paths to pass over, or how many steps to run for.
    pub skip: usize,
    /// How many registers there are. By default, 3.
    pub registers: Option<usize>,
    /// The block to find next uses in. By default, the longest.
    pub block: Option<usize>,
    /// Whether next uses start from "temporaries dead, all others live", and not from the out set.
    pub temporaries_dead: bool,
    /// In practice, what is being asked.
    pub stage: Option<Stage>,
    /// The inputs of a run: each name, and what was typed for it.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub inputs: Vec<(String, String)>,
    /// The passes of the pipeline, if they are not the usual ones.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub passes: Option<Vec<String>>,
    /// Whether it is repeated until nothing changes.
    pub repeats: bool,
    /// How many of its stages are applied before any other topic is shown.
    pub version: usize,
    /// The program to compare with.
    pub rival: String,
    /// The student's own choices in colouring.
    #[cfg_attr(not(feature = "full"), serde(skip))]
    pub picks: Vec<Pick>,
    /// The user's own analysis, unless it is still the one to start from.
    pub rules: Option<String>,
    /// The statement to slice from. By default, the last that gives a result.
    pub statement: Option<usize>,
    /// Runs that tick off what they cover: the inputs of one on each line.
    pub runs: String,
}

/// A way to write the sets of an analysis. One that does not suit an analysis gives names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Notation {
    /// `x@3`, `a+b`
    #[default]
    Names,
    /// `d1`, `e2`
    Numbers,
    /// Names, unless there are so many definitions that numbers read better.
    Fitting,
    /// `01101`
    Bits,
}

/// What is being asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    /// All the questions of the topic. Any other stage has a topic of its own.
    Questions,
    /// The leaders.
    Leaders,
    /// use and def.
    Locals,
    /// in and out after each pass.
    Passes,
    /// in and out in the end.
    Final,
    /// Dominators.
    Dominators,
}
