//! All that the page offers a choice of.

use serde::Serialize;
use tsify::Tsify;

use crate::dataflow::rules;
use crate::lesson::Group;
use crate::lesson::registry::{self, TopicEntry};
use crate::study::{Choices, PRESETS, Preset};

/// The topics, the presets, and the values of each convention.
#[derive(Debug, Serialize, Tsify)]
pub struct Catalogue {
    /// Each group of topics, with what it is about.
    #[tsify(type = "[string, string][]")]
    groups: [(Group, &'static str); Group::ALL.len()],
    topics: Vec<TopicEntry>,
    /// The passes that a pipeline starts with.
    pipeline: &'static [&'static str],
    presets: &'static [Preset],
    choices: Choices,
    /// Each line that the rules of an analysis can have, with what it most often says.
    #[tsify(type = "[string, string[]][]")]
    rules: &'static [(&'static str, &'static [&'static str])],
}

impl Default for Catalogue {
    fn default() -> Self {
        Self {
            groups: Group::ALL,
            topics: registry::entries(),
            pipeline: &registry::DEFAULT_PASSES,
            presets: PRESETS,
            choices: Choices::default(),
            rules: &rules::CHOICES,
        }
    }
}
