//! One run of a function, on which to count what a rewrite saves or costs.

use std::rc::Rc;

use super::run::asked;
use crate::ir::{Body, StmtId};
use crate::limits::PAGE_STEPS;
use crate::run::{Comparison, Inputs, Machine, Tally, Verdict};
use crate::study::Study;

/// What the user has `typed`, if a run comes to its end on that.
pub fn own_input(study: &Study, typed: &[(String, String)]) -> Option<Inputs> {
    let (mut own, asked) = (Inputs::default(), asked(study, &*study.liveness().ok()?));
    typed
        .iter()
        .filter(|(name, _)| asked.contains(name))
        .try_for_each(|(name, text)| own.set(name, text))
        .ok()?;
    run(study, &study.body, &own, |_| ()).and(Some(own))
}

/// Of the inputs on which two programs agreed, the one that took the most work.
pub fn longest_input(comparison: &Comparison) -> Option<Inputs> {
    let agreed = comparison.trials.iter().filter(|it| it.verdict == Verdict::Agree);
    Some(agreed.max_by_key(|it| it.tallies[0].statements)?.inputs.clone())
}

/// Runs `body` for the function of `study`, if that comes to an end. It tells `visit` each statement of
/// the outermost call.
pub fn run(
    study: &Study,
    body: &Rc<Body>,
    inputs: &Inputs,
    mut visit: impl FnMut(StmtId),
) -> Option<Tally> {
    let functions = study.program.with(body);
    let mut machine = Machine::new(&functions, body, inputs, 10 * PAGE_STEPS).ok()?;
    while let Some(point) = machine.position() {
        visit(body.at(point));
        machine.step_over().ok()?;
    }
    Some(machine.tally)
}
