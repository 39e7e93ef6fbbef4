//! Which lessons there are, and how each is opened.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{
    Lesson, Stage, Words, bare, blocks, dataflow, loops, next_use, paths, registers, run, ssa,
};
use crate::edition::Edition;
use crate::limits::Exceeded;
use crate::solved::{AnalysisName, Solved};
use crate::ssa::Form;
use crate::study::{Refusal, Study};

/// One sequence of steps. The page groups topics into its lessons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Topic {
    Blocks,
    #[default]
    Liveness,
    Reaching,
    Available,
    Busy,
    Constants,
    NextUse,
    Dominators,
    Frontiers,
    PostDominators,
    Loops,
    CriticalEdges,
    Frequencies,
    Paths,
    Ssa,
    PrunedSsa,
    Operations,
    DeadStores,
    LiveRanges,
    Colouring,
    Run,
}

impl Topic {
    /// Whether it is liveness or another analysis.
    pub fn is_data_flow(self) -> bool {
        self == Self::Liveness || self.analysis().is_some()
    }

    /// Its analysis, if that is one besides liveness.
    pub fn analysis(self) -> Option<AnalysisName> {
        Some(match self {
            Self::Reaching => AnalysisName::Reaching,
            Self::Available => AnalysisName::Available,
            Self::Busy => AnalysisName::Busy,
            Self::Constants => AnalysisName::Constants,
            _ => return None,
        })
    }
}

impl From<AnalysisName> for Topic {
    fn from(analysis: AnalysisName) -> Self {
        match analysis {
            AnalysisName::Reaching => Self::Reaching,
            AnalysisName::Available => Self::Available,
            AnalysisName::Busy => Self::Busy,
            AnalysisName::Constants => Self::Constants,
        }
    }
}

/// Everything that decides what the steps are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Syllabus {
    /// Which steps.
    pub topic: Topic,
    /// What to call a block's local sets.
    pub words: Words,
    /// How many paths to pass over, or how many steps to run for.
    pub skip: usize,
    /// How many registers there are. By default, 3.
    pub registers: Option<usize>,
    /// The block to find next uses in. By default, the longest.
    pub block: Option<usize>,
    /// Whether next uses start from "temporaries dead, all others live", and not from the out set.
    pub temporaries_dead: bool,
    /// In practice, what is being asked. The topic then does not matter.
    pub stage: Option<Stage>,
    /// The inputs of a run: each name, and what was typed for it.
    pub inputs: Vec<(String, String)>,
}

/// A sentence on why a topic cannot be shown for this program.
#[derive(Debug)]
pub struct Unavailable(pub String);

impl From<Exceeded> for Unavailable {
    fn from(limit: Exceeded) -> Self {
        Self(format!("This cannot be shown: {limit}."))
    }
}

impl From<Refusal> for Unavailable {
    fn from(refusal: Refusal) -> Self {
        Self(format!("{refusal}."))
    }
}

impl Syllabus {
    /// The smallest build that has the topic.
    pub fn edition(&self) -> Edition {
        if matches!(self.topic, Topic::Blocks | Topic::Liveness) && self.stage.is_none() {
            Edition::Core
        } else {
            Edition::Full
        }
    }

    /// The lesson about `study`, whose function must have a statement.
    pub fn open(&self, study: &Rc<Study>) -> Result<Box<dyn Lesson>, Unavailable> {
        Ok(match self.topic {
            _ if let Some(stage) = self.stage
                && Edition::Full.is_here() =>
            {
                Box::new(bare::Bare::of(study, stage, self.words)?)
            }
            Topic::Blocks => Box::new(blocks::Blocks::of(study)),
            Topic::Liveness => dataflow::liveness(study, self.words),
            _ if !Edition::Full.is_here() => {
                return Err(Unavailable("This build does not have that lesson.".into()));
            }
            Topic::Reaching | Topic::Available | Topic::Busy | Topic::Constants => {
                dataflow::other(Solved::of(study, self.topic.analysis().unwrap_or_default())?)
            }
            Topic::NextUse => {
                Box::new(next_use::NextUse::of(study, self.block, self.temporaries_dead))
            }
            Topic::Dominators => Box::new(loops::DominatorSets::of(study)?),
            Topic::Frontiers => Box::new(loops::Frontiers::of(study)?),
            Topic::PostDominators => Box::new(loops::PostDominators::of(study)?),
            Topic::Loops => Box::new(loops::NaturalLoops::of(study)?),
            Topic::CriticalEdges => Box::new(loops::CriticalEdges::of(study)?),
            Topic::Frequencies => Box::new(loops::BlockFrequencies::of(study)?),
            Topic::Ssa | Topic::PrunedSsa => {
                study.require_listing("SSA form")?;
                Box::new(ssa::Construction::of(
                    study,
                    if self.topic == Topic::Ssa { Form::Minimal } else { Form::Pruned },
                )?)
            }
            Topic::Operations => {
                study.require_listing("A data-flow graph")?;
                Box::new(ssa::Operations::of(study)?)
            }
            Topic::DeadStores => Box::new(registers::Dead::of(study)?),
            Topic::LiveRanges => Box::new(registers::Ranges::of(study)?),
            Topic::Colouring => {
                Box::new(registers::Colours::of(study, self.registers.unwrap_or(3).max(1))?)
            }
            Topic::Run => {
                study.require_listing("Running")?;
                Box::new(run::Run::of(study, &self.inputs, self.skip as u64)?)
            }
            Topic::Paths => Box::new(paths::Paths::of(study, self.skip)?),
        })
    }
}
