//! The optimisations, the pipeline that joins them, and comparing what they make.

pub mod cleanup;
pub mod compare;
pub mod copy;
pub mod cse;
pub mod dead_stores;
mod evidence;
mod facts;
pub mod fold;
pub mod licm;
pub mod lvn;
pub mod motion;
pub mod pipeline;
pub mod pre;
pub mod rotate;
pub mod sccp;
pub mod strength;
pub mod verdict;

use std::rc::Rc;

use crate::lesson::engine::{About, Explained, Kind, Needs, Optimisation, Pass, Topic};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::ssa::SsaForm;
use crate::transform::unssa::remove_phis;

/// The topic of an optimisation, which has the same name as its pass.
const fn topic<T: Optimisation>(name: &'static str, about: About, needs: Needs) -> Topic {
    let subject: fn(&Rc<Study>) -> _ = match needs {
        Needs::Nothing => |study| Ok(study.for_rewriting()),
        Needs::NoPhis => without_phis,
        Needs::Ssa => in_ssa,
    };
    let pass = Pass { name, run: Explained::<T>::run, needs, subject };
    Topic::new(name, T::TITLE, about, Kind::Pass(pass))
        .needing_values("This pass")
        .on_three_address_code()
}

/// The function as a pass takes it, with its phis made copies.
pub fn without_phis(study: &Rc<Study>) -> Result<Rc<Study>, Exceeded> {
    let study = study.for_rewriting();
    if Needs::NoPhis.are_met(&study) {
        return Ok(study);
    }
    Ok(study.rewritten(&remove_phis(&study.cfg)?.log.after.swept().into()))
}

fn in_ssa(study: &Rc<Study>) -> Result<Rc<Study>, Exceeded> {
    let study = study.for_rewriting();
    if Needs::Ssa.are_met(&study) {
        return Ok(study);
    }
    Ok(study.rewritten(
        &study.in_ssa(SsaForm::Pruned, &study.at_exit)?.rewrite.log.after.swept().into(),
    ))
}
