//! The function that a topic is about if it cannot take phis.

use std::rc::Rc;

use crate::ir::{Action, Body, Point, Rewriter};
use crate::lesson::engine::Needs;
use crate::limits::Exceeded;
use crate::study::{Refusal, Study};
use crate::transform::unssa::remove_phis;

/// The function of `study` with its phis made copies, under the same conventions.
pub fn as_copies(study: &Rc<Study>) -> Result<Rc<Study>, Refusal> {
    if Needs::NoPhis.are_met(study) {
        return Ok(Rc::clone(study));
    }
    Ok(filled(study, &remove_phis(&study.cfg)?.log.after.swept().into())?)
}

/// A `body` for the function of `study`, with a statement to step through in each block. One that had
/// only phis has been left with none.
pub fn filled(study: &Study, body: &Rc<Body>) -> Result<Rc<Study>, Exceeded> {
    let mut filler = Rewriter::new(body);
    for block in study.body.layout().filter(|&block| body.code(block).is_empty()) {
        filler.step(())?.insert(Point::top(block), Action::Nothing);
    }
    let mut body = Rc::unwrap_or_clone(filler.finish()?.log.after);
    body.renumber_blocks();
    Ok(study.rewritten(&body.into()))
}
