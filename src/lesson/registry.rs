//! Every topic there is. The page, the command and the package all read this one list.

use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use super::Pipeline;
use super::engine::{Lesson, Syllabus, Topic};
use super::topics::analyses::values::{constants, numbers};
use super::topics::analyses::{facts, faint, liveness, own};
use super::topics::loops::{control, dominators, frequencies, frontiers, natural, post};
use super::topics::optimise::{
    cleanup, compare, copy, cse, dead_stores, fold, licm, lvn, motion, pipeline, pre, rotate, sccp,
    strength,
};
use super::topics::registers::{self, ranges, webs};
use super::topics::ssa::{construction, destruction, operations};
use super::topics::testing::{complexity, criteria, paths};
use super::topics::{blocks, critical_edges, lowering, next_use, run, search, slice, stages};
use crate::dataflow::Direction;
use crate::lesson::engine::{About, Stage};
use crate::limits::{Edition, PIPELINE_PASSES};
use crate::study::{Refusal, Study};
use crate::syntax::Level;

/// The topic that shows the graph alone.
pub const BLOCKS: Topic = blocks::TOPIC;
/// The topic that is shown first.
pub const LIVENESS: Topic = liveness::TOPIC;

/// The topic that solves the [rules](Syllabus::rules) that the user gives.
pub const OWN: Topic = own::OWN;

/// The topic whose strip of passes makes the versions that the others can show.
pub const PIPELINE: Topic = pipeline::TOPIC;

/// The passes that are applied unless others are named.
///
/// None of them makes a run evaluate more operations. `licm` can take invariants out of a `while`
/// loop only after `rotate`.
pub const DEFAULT_PASSES: [&str; 10] =
    ["fold", "lvn", "cse", "copy", "rotate", "licm", "cse", "copy", "dce", "cleanup"];

/// The topics of this build, in the order of a course.
pub const TOPICS: &[Topic] = if Edition::Full.is_here() { ALL } else { &[LIVENESS] };

const ALL: &[Topic] = &[
    lowering::TOPIC,
    BLOCKS,
    next_use::TOPIC,
    operations::TOPIC,
    search::TOPIC,
    dominators::TOPIC,
    frontiers::TOPIC,
    post::TOPIC,
    control::TOPIC,
    natural::TOPIC,
    critical_edges::TOPIC,
    frequencies::TOPIC,
    run::TOPIC,
    paths::TOPIC,
    complexity::TOPIC,
    criteria::BASIS,
    criteria::EDGE_PAIRS,
    criteria::PRIME,
    criteria::DU_PAIRS,
    criteria::DU_PATHS,
    LIVENESS,
    facts::REACHING,
    facts::AVAILABLE,
    facts::BUSY,
    own::COPIES,
    own::ASSIGNED,
    faint::TOPIC,
    OWN,
    constants::TOPIC,
    numbers::SIGNS,
    numbers::PARITY,
    numbers::INTERVALS,
    slice::TOPIC,
    motion::ANTICIPATED,
    motion::WILL_BE_AVAILABLE,
    motion::POSTPONABLE,
    motion::USED,
    construction::MINIMAL,
    construction::PRUNED,
    destruction::TOPIC,
    lvn::TOPIC,
    fold::TOPIC,
    copy::TOPIC,
    cse::TOPIC,
    dead_stores::TOPIC,
    cleanup::TOPIC,
    sccp::TOPIC,
    rotate::TOPIC,
    licm::TOPIC,
    strength::TOPIC,
    pre::TOPIC,
    PIPELINE,
    compare::TOPIC,
    ranges::TOPIC,
    webs::TOPIC,
    registers::COLOURING,
    registers::LINEAR_SCAN,
];

/// The topic called `name`.
pub fn topic(name: &str) -> Option<&'static Topic> {
    TOPICS.iter().find(|topic| topic.name == name)
}

/// The data-flow analyses, with their names.
pub fn analyses() -> impl Iterator<Item = (&'static str, &'static Topic)> + Clone {
    TOPICS.iter().filter(|topic| topic.is_analysis()).map(|topic| (topic.name, topic))
}

/// The topics that have questions, with their names.
pub fn practised() -> impl Iterator<Item = (&'static str, &'static Topic)> + Clone {
    TOPICS.iter().filter(|topic| !topic.stages.is_empty()).map(|topic| (topic.name, topic))
}

/// The passes, with the names that they have as passes.
pub fn passes() -> impl Iterator<Item = (&'static str, &'static Topic)> + Clone {
    TOPICS.iter().filter_map(|topic| Some((topic.pass()?.name, topic)))
}

/// The one of some topics that is called `name`, or else a message that lists them.
pub fn pick(
    topics: impl Iterator<Item = (&'static str, &'static Topic)> + Clone,
    name: &str,
) -> Result<&'static Topic, String> {
    topics.clone().find_map(|(own, topic)| (own == name).then_some(topic)).ok_or_else(|| {
        format!(
            "{name} is not one of: {}",
            topics.map(|(own, _)| own).collect::<Vec<_>>().join(", ")
        )
    })
}

/// The passes that have these `names`.
pub fn passes_named<T: AsRef<str>>(names: &[T]) -> Result<Vec<&'static Topic>, String> {
    names.iter().map(|name| pick(passes(), name.as_ref())).collect()
}

/// A topic, as data.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct TopicEntry {
    /// What links and the command call it.
    pub name: &'static str,
    /// What people call it.
    pub title: &'static str,
    /// Its group, and how it is introduced.
    #[serde(flatten)]
    pub about: About,
    /// What can be asked about it in practice.
    pub stages: &'static [Stage],
    /// If it is solved in passes, the way that its facts travel.
    pub flows: Option<Direction>,
    /// Whether `dataflow` takes it.
    pub is_analysis: bool,
    /// Whether it is the [`PIPELINE`].
    pub is_pipeline: bool,
    /// The same analysis as rules, if it can be that.
    pub rules: Option<&'static str>,
    /// What `optimize` calls it, if it is a pass.
    pub pass: Option<&'static str>,
}

/// Every topic, as data.
pub fn entries() -> Vec<TopicEntry> {
    let entry = |topic @ &Topic { name, title, about, stages, flows, rules, .. }: &Topic| {
        let pass = topic.pass().map(|pass| pass.name);
        let (is_analysis, is_pipeline) = (topic.is_analysis(), name == PIPELINE.name);
        TopicEntry { name, title, about, stages, flows, is_analysis, is_pipeline, rules, pass }
    };
    TOPICS.iter().map(entry).collect()
}

impl Syllabus {
    /// The plain syllabus of a topic.
    pub fn of(topic: &Topic) -> Self {
        Self { topic: Some(topic.name.into()), ..Self::default() }
    }

    /// Its topic, if this build has that.
    pub fn topic(&self) -> Option<&'static Topic> {
        topic(self.topic.as_deref().unwrap_or(LIVENESS.name))
    }

    /// A build that has it, if any does.
    pub fn edition(&self) -> Edition {
        let is_plain = self.stage.is_none() && self.version == 0;
        if self.topic().is_some() && is_plain { Edition::Core } else { Edition::Full }
    }

    /// Its pipeline.
    pub fn pipeline(&self) -> Result<Pipeline, Refusal> {
        let passes = match &self.passes {
            Some(names) if names.len() > PIPELINE_PASSES => {
                Err(format!("A pipeline has a limit of {PIPELINE_PASSES} passes"))
            }
            Some(names) => passes_named(names),
            None => passes_named(&DEFAULT_PASSES),
        };
        Ok(Pipeline { passes: passes.map_err(Refusal::because)?, repeats: self.repeats })
    }

    /// The function that its topic is about: that of `study`, or else a version that the pipeline makes
    /// of it, with the title of the last pass that went into that.
    pub fn version_of(
        &self,
        study: &Rc<Study>,
    ) -> Result<(Rc<Study>, Option<&'static str>), Refusal> {
        let is_pipeline = self.topic.as_deref() == Some(PIPELINE.name);
        if !Edition::Full.is_here() || self.version == 0 || self.stage.is_some() || is_pipeline {
            return Ok((Rc::clone(study), None));
        }
        let (study, mut last, mut left) = (study.at(Level::ThreeAddress)?, None, self.version);
        self.pipeline()?.apply(&study, |stage| {
            if left > 0 {
                (last, left) =
                    (Some((stage.topic.title, Rc::clone(&stage.pass.log().after))), left - 1);
            }
        })?;
        let Some((title, body)) = last else { return Ok((study, None)) };
        let version = study.reread(&body.swept().into())?;
        match version.cfg.blocks.is_empty() {
            true => {
                Err(Refusal::because(format!("Nothing is left of this function after {title}")))
            }
            false => Ok((version, Some(title))),
        }
    }

    /// The lesson about `study`, whose function must have a statement.
    pub fn open(&self, study: &Rc<Study>) -> Result<Box<dyn Lesson>, Refusal> {
        match (self.stage, self.topic()) {
            (Some(stage), _) if Edition::Full.is_here() => stages::open(study, stage, self.words),
            (_, Some(topic)) => topic.open(study, self),
            (_, None) => Err(Refusal::because("There is no such topic")),
        }
    }
}
