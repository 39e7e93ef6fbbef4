//! The function as it stood after any number of the edits of a log, ready to be analysed.

use std::cell::RefCell;
use std::rc::Rc;

use crate::ir::{Body, Log};
use crate::study::Study;

/// Keeps the last that it was asked for, since the next is most often a little later.
#[derive(Default)]
pub struct Rewind(RefCell<Option<(usize, Rc<Study>)>>);

impl Rewind {
    /// What so many `edits` of `log` make of the function that it started from.
    pub fn to(&self, first: &Rc<Study>, log: &Log, edits: usize) -> Rc<Study> {
        let earlier = self.0.take().filter(|&(done, _)| done <= edits);
        let (done, mut study) = earlier.unwrap_or((0, Rc::clone(first)));
        if done < edits {
            let mut body = Body::clone(&study.body);
            log.edits[done..edits].iter().for_each(|edit| edit.apply(&mut body));
            study = first.rewritten(&body.into());
        }
        self.0.replace(Some((edits, Rc::clone(&study))));
        study
    }
}
