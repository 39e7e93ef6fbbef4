//! Every topic there is. The page, the command and the package all read this one list.

use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use super::engine::{Lesson, Syllabus, Topic};
use super::topics::analyses::{constants, facts, liveness};
use super::topics::loops::{dominators, frequencies, frontiers, natural, post};
use super::topics::registers::{colouring, ranges};
use super::topics::ssa::{construction, destruction, operations};
use super::topics::{blocks, critical_edges, dead_stores, lowering, next_use, paths, run, stages};
use crate::dataflow::Direction;
use crate::lesson::engine::{About, Stage};
use crate::limits::Edition;
use crate::study::{Refusal, Study};

/// The topic that shows the graph alone.
pub const BLOCKS: Topic = blocks::TOPIC;
/// The topic that is shown first.
pub const LIVENESS: Topic = liveness::TOPIC;

/// The passes that are applied unless others are named.
pub const DEFAULT_PASSES: [&str; 1] = ["dce"];

/// The topics of this build, in the order of a course.
pub const TOPICS: &[Topic] = if Edition::Full.is_here() { ALL } else { &[LIVENESS] };

const ALL: &[Topic] = &[
    lowering::TOPIC,
    BLOCKS,
    next_use::TOPIC,
    operations::TOPIC,
    dominators::TOPIC,
    frontiers::TOPIC,
    post::TOPIC,
    natural::TOPIC,
    critical_edges::TOPIC,
    frequencies::TOPIC,
    paths::TOPIC,
    run::TOPIC,
    LIVENESS,
    facts::REACHING,
    facts::AVAILABLE,
    facts::BUSY,
    constants::TOPIC,
    construction::MINIMAL,
    construction::PRUNED,
    destruction::TOPIC,
    dead_stores::TOPIC,
    ranges::TOPIC,
    colouring::TOPIC,
];

/// The topic called `name`.
pub fn topic(name: &str) -> Option<&'static Topic> {
    TOPICS.iter().find(|topic| topic.name == name)
}

/// The data-flow analyses, with their names.
pub fn analyses() -> impl Iterator<Item = (&'static str, &'static Topic)> + Clone {
    TOPICS.iter().filter(|topic| topic.is_analysis()).map(|topic| (topic.name, topic))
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
    /// What `optimize` calls it, if it is a pass.
    pub pass: Option<&'static str>,
}

/// Every topic, as data.
pub fn entries() -> Vec<TopicEntry> {
    let entry = |topic @ &Topic { name, title, about, stages, flows, .. }: &Topic| {
        let pass = topic.pass().map(|pass| pass.name);
        TopicEntry { name, title, about, stages, flows, is_analysis: topic.is_analysis(), pass }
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
        if self.topic().is_some() && self.stage.is_none() { Edition::Core } else { Edition::Full }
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
