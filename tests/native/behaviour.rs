//! Whether two programs do the same, even where they stop on an error or never stop.

use std::mem::discriminant;

use tacflow::Study;
use tacflow::ir::Fault;
use tacflow::run::{Cause, Inputs, Machine, Stopped};

use crate::support::*;

const STEPS: u64 = 150;
/// No pass makes a run of the random programs so many times as long or as short.
const SLACK: u64 = 60;

/// All that a run shows.
#[derive(Debug)]
pub struct Run {
    printed: String,
    /// What it returned, and then what it left in some variables and the arrays that they hold.
    results: Result<Vec<Option<String>>, Stopped>,
}

impl Run {
    fn of(study: &Study, inputs: &Inputs, watched: &[&str], steps: u64) -> Self {
        let mut machine = Machine::new(&study.program.bodies, &study.body, inputs, steps).unwrap();
        let mut outcome = Ok(());
        while outcome.is_ok() && machine.position().is_some() {
            outcome = machine.step();
        }
        let value = |name: &&str| machine.describe(study.body.variables.named(name)?, 200);
        let returned = machine.result.map(|value| value.to_string());
        let results =
            outcome.map(|()| [returned].into_iter().chain(watched.iter().map(value)).collect());
        Self { results, printed: machine.output }
    }

    /// Whether it stopped at a variable that has no value, or has one of the wrong kind.
    fn has_slipped(&self) -> bool {
        let cause = self.results.as_ref().err().map(|stopped| &stopped.cause);
        matches!(
            cause,
            Some(Cause::Unset(_) | Cause::CopyOfUnset(..) | Cause::Fault(Fault::NotModelled(_)))
        )
    }

    fn is_cut_short(&self) -> bool {
        matches!(self.results, Err(Stopped { cause: Cause::StepLimit(_), .. }))
    }

    /// Whether this is the whole of `other`, or its start if it was cut short.
    fn agrees_with(&self, other: &Self, any_error: bool) -> bool {
        let kind = |cause: &Cause| match cause {
            Cause::CopyOfUnset(..) => discriminant(&Cause::Unset(String::new())),
            _ => discriminant(cause),
        };
        let ends_alike = match (&self.results, &other.results) {
            (Err(_), Err(_)) if any_error => !other.is_cut_short(),
            (Err(ours), Err(theirs)) => kind(&ours.cause) == kind(&theirs.cause),
            (ours, theirs) => ours == theirs,
        };
        match self.is_cut_short() {
            true => other.printed.starts_with(&self.printed),
            false => ends_alike && self.printed == other.printed,
        }
    }
}

/// What is to be the same, besides what is printed and returned.
#[derive(Default)]
pub struct Terms<'a> {
    /// These variables, at the end.
    pub watched: &'a [&'a str],
    /// Any error, unless it is on one of these lines of the first program.
    pub removed_lines: &'a [usize],
    /// Whether operators may have been moved or dropped. Then one error may overtake another, and a
    /// run that never came to its end may slip sooner, later or not at all.
    pub moves_code: bool,
}

/// The runs on which two programs differ, if they do. Each in turn gets far more steps than the other.
pub fn difference([before, after]: [(&Study, &Inputs); 2], terms: &Terms) -> Option<[Run; 2]> {
    let run = |(study, inputs), steps| Run::of(study, inputs, terms.watched, steps);
    let (long_before, long_after) = (run(before, STEPS * SLACK), run(after, STEPS * SLACK));
    if long_before
        .results
        .as_ref()
        .is_err_and(|stopped| terms.removed_lines.contains(&stopped.line))
    {
        let goes_on =
            long_after.printed.starts_with(&long_before.printed) || long_after.is_cut_short();
        return (!goes_on).then_some([long_before, long_after]);
    }
    let printed = [&long_before.printed, &long_after.printed];
    let agree = match terms.moves_code {
        true if long_before.results.is_err()
            && (long_before.has_slipped() || long_after.has_slipped()) =>
        {
            printed[0].starts_with(printed[1]) || printed[1].starts_with(printed[0])
        }
        any_error => {
            run(before, STEPS).agrees_with(&long_after, any_error)
                && run(after, STEPS).agrees_with(&long_before, any_error)
        }
    };
    (!agree).then_some([long_before, long_after])
}

pub fn assert_same_output(original: &str, before: &Inputs, changed: &str, after: &Inputs) {
    let found =
        difference([(&study(original), before), (&study(changed), after)], &Terms::default());
    assert!(found.is_none(), "{found:?}\n{original}\n{changed}");
}

#[test]
fn a_difference_is_found_where_the_original_traps_or_loops_before_printing() {
    let pairs = [
        ("x = 1 / 0\nprint 1", "print 1"),
        ("x = 1 / 0", "L: goto L"),
        ("x = 1 / 0", "print y"),
        ("L: goto L", "nop"),
        ("L: goto L", "L: print 1\ngoto L"),
        ("L: goto L", "x = 1 / 0"),
        ("return 1", "return 2"),
        ("exit(1)", "halt"),
        ("g = 1", "g = 2"),
        ("m[0] = 1", "m[1] = 1"),
    ];
    let (inputs, terms) = (Inputs::default(), Terms { watched: &["g", "m"], ..Terms::default() });
    for (a, b) in pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a), (a, a)]) {
        assert_eq!(
            difference([(&study(a), &inputs), (&study(b), &inputs)], &terms).is_some(),
            a != b,
            "{a}\n{b}"
        );
    }
}
