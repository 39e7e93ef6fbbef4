//! What running a program costs, against the original and the key.

use std::rc::Rc;

use crate::ir::{BinaryOp, Term};
use crate::limits::PAGE_STEPS;
use crate::practice::Fault;
use crate::run::{Comparison, Inputs, Machine, Tally, Verdict};
use crate::study::Study;
use crate::syntax::Level;

/// What a rewrite saves. A program that hides its work from the pass still has that to pay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Nothing,
    /// The operators that runs evaluate.
    Operations,
    /// The statements that they go through.
    Statements,
    /// The multiplications that stand in loops.
    Products,
}

impl Effort {
    /// The share of so many points that the last program loses, by how far it falls back from the second
    /// to the first; and an input that shows it.
    pub fn wasted(
        self,
        studies: [&Rc<Study>; 3],
        comparison: &Comparison,
        worth: usize,
    ) -> Option<(usize, Fault)> {
        let studies =
            studies.map(|study| study.at(Level::ThreeAddress).unwrap_or(Rc::clone(study)));
        let of_run = |inputs, count: fn(Tally) -> u64| {
            let counts = studies
                .each_ref()
                .map(|it| behaviour(it, inputs).ok().map(|(_, tally)| count(tally)));
            Some(([counts[0]?, counts[1]?, counts[2]?], format!("With {}, it", typed(inputs))))
        };
        let inputs =
            comparison.trials.iter().filter(|it| it.verdict == Verdict::Agree).map(|it| &it.inputs);
        let (counts, what): (Vec<_>, _) = match self {
            Self::Nothing => return None,
            Self::Operations => {
                (inputs.filter_map(|it| of_run(it, |it| it.operations)).collect(), "operations")
            }
            Self::Statements => {
                (inputs.filter_map(|it| of_run(it, |it| it.statements)).collect(), "statements")
            }
            Self::Products => (
                vec![(studies.each_ref().map(|it| products(it)), "It".into())],
                "products in its loops",
            ),
        };
        let [original, best, own] =
            [0, 1, 2].map(|at| counts.iter().map(|(all, _)| all[at]).sum::<u64>());
        let (excess, gain) = (own.checked_sub(best)? * worth as u64, original.saturating_sub(best));
        let lost = match self {
            // A jump more or less is a matter of layout.
            Self::Statements => (2 * excess + gain).checked_div(2 * gain)?,
            _ => (excess / gain.max(1)).max(excess.min(1)),
        };
        let ([_, best, own], lead) =
            counts.iter().filter(|(all, _)| all[2] > all[1]).min_by_key(|(all, _)| all[2])?;
        let remark = format!(
            "It gives the same results, but saves too little. {lead} takes {own} {what}, where {best} will do."
        );
        (lost > 0).then(|| (usize::try_from(lost).unwrap_or(worth), Fault::saying(remark, "")))
    }
}

fn products(study: &Study) -> u64 {
    let (body, loops) = (&study.body, study.loops());
    let looped = body.all().filter(|&id| loops.innermost[body.homes[id]].is_some());
    let terms = looped.flat_map(|id| body.statements[id].terms());
    terms
        .filter(|term| matches!(term, Term::Binary(BinaryOp::Multiply | BinaryOp::ShiftLeft)))
        .count() as u64
}

/// What a run prints and returns.
type Results = (String, Option<String>);

/// The results of a run and how much it does, or why it does not come to its end.
pub fn behaviour(study: &Study, inputs: &Inputs) -> Result<(Results, Tally), String> {
    let mut machine = Machine::new(&study.program.bodies, &study.body, inputs, PAGE_STEPS)
        .map_err(|it| it.cause.to_string())?;
    while machine.position().is_some() {
        machine.step_over().map_err(|it| it.cause.to_string())?;
    }
    let result = machine.result.map(|value| value.to_string());
    Ok(((std::mem::take(&mut machine.output), result), machine.tally))
}

/// `3 n=5`, or `-` for none.
pub fn typed(inputs: &Inputs) -> String {
    let (unnamed, named): (Vec<_>, Vec<_>) = inputs.listed().partition(|(name, _)| name.is_none());
    let word = |(name, value): (Option<_>, String)| {
        name.map_or(value.clone(), |name| format!("{name}={value}"))
    };
    let words: Vec<_> = unnamed.into_iter().chain(named).map(word).collect();
    if words.is_empty() { "-".into() } else { words.join(" ") }
}
