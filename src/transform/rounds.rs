//! Repeating a rule, each time on a fresh graph.

use std::rc::Rc;

use crate::cfg::Cfg;
use crate::ir::{Body, Rewrite, Rewriter};
use crate::limits::Exceeded;

/// Applies `round` to `body` until it changes nothing.
pub fn until_stable<R>(
    body: &Rc<Body>,
    mut round: impl FnMut(&Rc<Cfg>, &mut Rewriter<R>) -> Result<(), Exceeded>,
) -> Result<Rewrite<R>, Exceeded> {
    let mut rewriter = Rewriter::new(body);
    loop {
        let before = rewriter.round()?;
        round(&Cfg::of(&before).into(), &mut rewriter)?;
        if !rewriter.has_changed(&before) {
            return rewriter.finish();
        }
    }
}
