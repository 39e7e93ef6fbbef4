//! Several passes, one after another.

use std::rc::Rc;

use super::engine::{Needs, Rewriting, Topic};
use super::topics::ssa::{construction, destruction};
use crate::ir::Body;
use crate::limits::PIPELINE_ROUNDS;
use crate::study::{Refusal, Study};

/// Some passes to apply in turn. All keep the same variables live at exit.
#[derive(Clone, Debug)]
pub struct Pipeline {
    /// Their topics.
    pub passes: Vec<&'static Topic>,
    /// Whether they are repeated until they change nothing, or for [`PIPELINE_ROUNDS`].
    pub repeats: bool,
}

/// What one pass did to one function. It starts where the one before it ended.
pub struct Applied {
    /// The pass.
    pub topic: &'static Topic,
    /// Its place in the pipeline. A conversion into or out of SSA form has that of the pass that
    /// needs it.
    pub place: usize,
    /// Which time through the pipeline this is, counted from 1.
    pub round: usize,
    /// What it did.
    pub pass: Rc<dyn Rewriting>,
}

impl Pipeline {
    /// Applies the passes to the function of `study`, and hands each over as it is done.
    pub fn apply(
        &self,
        study: &Rc<Study>,
        mut done: impl FnMut(Applied),
    ) -> Result<Rc<Body>, Refusal> {
        study.require_values("Rewriting")?;
        let mut study = study.for_rewriting();
        for round in 1..=if self.repeats { PIPELINE_ROUNDS } else { 1 } {
            let before = Rc::clone(&study);
            for (place, &topic) in self.passes.iter().enumerate() {
                let conversion =
                    match topic.pass().map(|pass| pass.needs).filter(|it| !it.are_met(&study)) {
                        Some(Needs::Ssa) => Some(&construction::PRUNED),
                        Some(_) => Some(&destruction::TOPIC),
                        None => None,
                    };
                for topic in conversion.into_iter().chain([topic]) {
                    let Some(pass) = topic.pass() else { continue };
                    let pass: Rc<dyn Rewriting> = (pass.run)(&study)?.into();
                    if !pass.log().edits.is_empty() {
                        study = study.rewritten(&pass.log().after.swept().into());
                    }
                    done(Applied { topic, place, round, pass });
                }
            }
            if Rc::ptr_eq(&before, &study) {
                break;
            }
        }
        Ok(Rc::clone(&study.body))
    }

    /// The same, keeping them all.
    pub fn stages(&self, study: &Rc<Study>) -> Result<(Vec<Applied>, Rc<Body>), Refusal> {
        let mut stages = Vec::new();
        let result = self.apply(study, |stage| stages.push(stage))?;
        Ok((stages, result))
    }
}
