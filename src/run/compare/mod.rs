//! Compares two programs by running both on the same seeded inputs. That can show that they differ,
//! and never that they are the same.
//!
//! The first is the reference. Where it stops with an error, the second may go on.

mod arrays;
mod observe;
mod samples;
mod shrink;

use std::rc::Rc;

use self::observe::Run;
use self::samples::Sampler;
use super::{Cause, Inputs, Tally};
use crate::ir::{Body, VarSet};
use crate::limits::{self, Exceeded};

/// One run may take this share of the steps, unless it is the only one.
const RUNS_PER_BUDGET: u64 = 100;

/// The second program may take so many times as many steps as the first.
const SLACK: u64 = 8;

/// An input is given more elements at most so many times.
const MOST_EXTENSIONS: usize = 6;

/// One of the two programs.
#[derive(Clone, Copy)]
pub struct Contender<'a> {
    /// Its functions.
    pub functions: &'a [Rc<Body>],
    /// The one to run.
    pub entry: &'a Body,
    /// The variables of that which are live at exit.
    pub kept: &'a VarSet,
}

/// What came of comparing two programs.
#[derive(Debug)]
pub struct Comparison {
    /// The inputs that were tried. If the programs differ on one, it is the last.
    pub trials: Vec<Trial>,
    /// How they differ, on an input that has been made small.
    pub difference: Option<Difference>,
}

/// One input.
#[derive(Debug)]
pub struct Trial {
    /// The input.
    pub inputs: Inputs,
    /// What came of it.
    pub verdict: Verdict,
    /// How much each program did.
    pub tallies: [Tally; 2],
}

/// What came of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Both came to their end, with the same results.
    Agree,
    /// The first reached a limit, and they agreed until then.
    OutOfSteps,
    /// The first came to its end, and the second reached a limit: it may be slow, or never end.
    Outlasts,
    /// The first stopped with this error, and they agreed until then.
    Error(Cause),
    /// They differ in this.
    Differ(Aspect),
}

/// What two runs can differ in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// This line of what they print, counted from 1.
    Output(usize),
    /// The second stops with this error, and the first comes to its end.
    Error(Cause),
    /// What they return.
    Result,
    /// What they leave in this variable or element: `x`, `a[3]`.
    Left(String),
}

/// The first place at which two runs part.
#[derive(Debug)]
pub struct Difference {
    /// The input.
    pub inputs: Inputs,
    /// What differs.
    pub aspect: Aspect,
    /// What each has there, if anything.
    pub values: [Option<String>; 2],
    /// The line of each program that is answerable for that, if any is.
    pub lines: [Option<usize>; 2],
}

/// Runs the two programs, within a budget of steps.
struct Bench<'a> {
    pair: [Contender<'a>; 2],
    steps_per_run: u64,
    steps_left: u64,
}

impl Comparison {
    /// Tries inputs until the programs differ, or there have been enough, or the `steps` are spent.
    /// With `small_integers`, no input is large.
    pub fn of(pair: [Contender; 2], steps: u64, small_integers: bool) -> Result<Self, Exceeded> {
        let mut sampler = Sampler::of(pair, small_integers)?;
        let runs = if sampler.has_inputs() { RUNS_PER_BUDGET } else { 2 };
        let mut bench = Bench { pair, steps_per_run: steps / runs, steps_left: steps };
        let mut trials = Vec::new();
        while trials.len() < limits::COMPARED_INPUTS
            && bench.steps_left > 0
            && let Some(inputs) = sampler.next()
        {
            let trial = trials.push_mut(bench.try_extending(inputs, &mut sampler));
            if let Verdict::Differ(aspect) = &trial.verdict {
                bench.steps_left = steps;
                let inputs = shrink::shrink(trial.inputs.clone(), aspect, &mut bench);
                return Ok(Self { difference: bench.locate(inputs), trials });
            }
        }
        Ok(Self { trials, difference: None })
    }

    /// Whether the programs agree, unless the runs do not say: none came to its end, or on some input
    /// only the first did.
    pub fn agrees(&self) -> Option<bool> {
        match self.difference {
            Some(_) => Some(false),
            None => (self.counts()[0] > 0 && self.outlasted().count() == 0).then_some(true),
        }
    }

    /// The inputs on which only the first program came to its end.
    pub fn outlasted(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|it| it.verdict == Verdict::Outlasts)
    }

    /// How many inputs agreed, how many ran out of steps, and how many stopped with an error.
    pub fn counts(&self) -> [usize; 3] {
        let count =
            |is: fn(&Verdict) -> bool| self.trials.iter().filter(|it| is(&it.verdict)).count();
        [
            count(|it| *it == Verdict::Agree),
            count(|it| matches!(it, Verdict::OutOfSteps | Verdict::Outlasts)),
            count(|it| matches!(it, Verdict::Error(_))),
        ]
    }
}

impl Bench<'_> {
    fn runs<'b>(&mut self, inputs: &'b Inputs) -> [Run<'b>; 2]
    where
        Self: 'b,
    {
        let first = Run::of(self.pair[0], inputs, self.steps_per_run, None);
        let allowed = match first.is_cut_short() {
            true => self.steps_per_run,
            false => self.steps_per_run.max(SLACK * first.tally().statements),
        };
        let runs = [first, Run::of(self.pair[1], inputs, allowed, None)];
        self.steps_left = self.steps_left.saturating_sub(runs.iter().map(Run::cost).sum());
        runs
    }

    fn trial(&mut self, inputs: Inputs) -> Trial {
        let mut runs = self.runs(&inputs);
        let (verdict, tallies) = (observe::judge(&mut runs).0, runs.each_ref().map(Run::tally));
        drop(runs);
        Trial { inputs, verdict, tallies }
    }

    /// Nothing says how long an array is, so one that turns out too short is made longer.
    fn try_extending(&mut self, inputs: Inputs, sampler: &mut Sampler) -> Trial {
        let mut trial = self.trial(inputs);
        for _ in 0..MOST_EXTENSIONS {
            match trial.verdict {
                Verdict::Error(Cause::UnsetElement(index) | Cause::UnsetAddress(index))
                    if sampler.extend(&mut trial.inputs, index) =>
                {
                    trial = self.trial(trial.inputs)
                }
                _ => break,
            }
        }
        trial
    }

    fn locate(&mut self, inputs: Inputs) -> Option<Difference> {
        let mut runs = self.runs(&inputs);
        let (Verdict::Differ(aspect), spot) = observe::judge(&mut runs) else { return None };
        if spot.is_some() {
            let steps = SLACK * self.steps_per_run;
            runs = self.pair.map(|contender| Run::of(contender, &inputs, steps, spot.as_ref()));
        }
        let [(ours, our_line), (theirs, their_line)] = runs.map(|run| run.evidence(&aspect));
        Some(Difference { inputs, aspect, values: [ours, theirs], lines: [our_line, their_line] })
    }
}
