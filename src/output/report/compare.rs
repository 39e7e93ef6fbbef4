//! What comparing two programs found.

use std::io::{self, Write};
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use crate::lesson::verdict;
use crate::limits::COMPARED_STEPS;
use crate::run::{Aspect, Difference};
use crate::study::{Refusal, Study};

/// The outcome of running two programs on the same inputs.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct CompareReport {
    /// The outcome, in words.
    pub text: String,
    /// How many inputs were tried.
    pub tried: usize,
    /// On how many both came to their end, with the same results.
    pub agreed: usize,
    /// On how many one reached a limit.
    pub out_of_steps: usize,
    /// On how many the first stopped with an error.
    pub errors: usize,
    /// How they differ, if they do.
    pub difference: Option<DifferenceReport>,
}

/// Where two runs first part.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct DifferenceReport {
    /// Each input that has a name, as a run takes it.
    pub set: Vec<(String, String)>,
    /// The others.
    pub arguments: Vec<String>,
    /// `output`, `result`, `error`, or a variable or an element.
    pub what: String,
    /// What each program has there.
    pub values: [Option<String>; 2],
    /// The line of each that is answerable for that.
    pub lines: [Option<usize>; 2],
}

impl CompareReport {
    /// Compares the function of `study` with that of a `rival`.
    pub fn of(study: &Rc<Study>, rival: &Rc<Study>) -> Result<Self, Refusal> {
        let comparison = study.compare(rival, COMPARED_STEPS[1])?;
        let [agreed, out_of_steps, errors] = comparison.counts();
        Ok(Self {
            text: format!(
                "{}.\n{}",
                verdict::headline(&comparison),
                verdict::findings(study, &comparison)
            ),
            tried: comparison.trials.len(),
            agreed,
            out_of_steps,
            errors,
            difference: comparison.difference.map(DifferenceReport::of),
        })
    }

    /// The outcome, and the flags that make `tacflow run` repeat a difference.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.text)?;
        let Some(DifferenceReport { set, arguments, .. }) = &self.difference else { return Ok(()) };
        let named = set.iter().map(|(name, value)| format!("--set {name}={value}"));
        let positional = (!arguments.is_empty()).then(|| format!("-- {}", arguments.join(" ")));
        let flags: Vec<_> = named.chain(positional).collect();
        if flags.is_empty() {
            Ok(())
        } else {
            writeln!(out, "To see it, run both with: {}", flags.join(" "))
        }
    }
}

impl DifferenceReport {
    fn of(Difference { inputs, aspect, values, lines }: Difference) -> Self {
        let (named, positional): (Vec<_>, Vec<_>) =
            inputs.listed().partition(|(name, _)| name.is_some());
        Self {
            set: named
                .into_iter()
                .filter_map(|(name, value)| Some((name?.into(), value)))
                .collect(),
            arguments: positional.into_iter().map(|(_, value)| value).collect(),
            what: match aspect {
                Aspect::Output(_) => "output".into(),
                Aspect::Result => "result".into(),
                Aspect::Error(_) => "error".into(),
                Aspect::Left(place) => place,
            },
            values,
            lines,
        }
    }
}
