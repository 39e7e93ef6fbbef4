//! Several passes, one after another.

use std::rc::Rc;

use super::engine::{Rewriting, Topic};
use crate::ir::Body;
use crate::study::{Refusal, Study};

/// What some passes did to one function.
pub struct Pipeline {
    /// Each pass, with its log. Each starts where the one before it ended.
    pub stages: Vec<(&'static Topic, Box<dyn Rewriting>)>,
    /// What the last left.
    pub result: Rc<Body>,
}

impl Pipeline {
    /// Applies those of `topics` that are passes. All keep the same variables live at exit.
    pub fn of(study: &Rc<Study>, topics: &[&'static Topic]) -> Result<Self, Refusal> {
        study.require_values("Rewriting")?;
        let (mut study, mut stages) = (study.for_rewriting(), Vec::new());
        for (topic, pass) in topics.iter().filter_map(|&topic| Some((topic, topic.pass()?))) {
            let stage = (pass.run)(&study)?;
            study = study.rewritten(&stage.log().after);
            stages.push((topic, stage));
        }
        Ok(Self { stages, result: Rc::clone(&study.body) })
    }
}
