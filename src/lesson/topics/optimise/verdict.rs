//! What comparing two programs found, in words. The page and the command say the same.

use crate::ir::print::shortened;
use crate::lesson::engine::prose::{self, count};
use crate::lesson::engine::{Noun, Prose, say};
use crate::run::{Aspect, Comparison, Difference, Inputs, Verdict};
use crate::study::Study;

/// A value is cut off after so many characters.
const LONGEST: usize = 200;

/// A sketch of an input leaves out an array of more characters than this.
const LONGEST_ARRAY: usize = 24;

/// `Same results on 200 inputs`
pub fn headline(comparison: &Comparison) -> String {
    match (comparison.agrees(), comparison.outlasted().count()) {
        (Some(false), _) => "The programs differ".into(),
        (Some(true), _) => format!("Same results on {}", count(comparison.counts()[0], "input")),
        (None, 0) => "No run came to its end".into(),
        (None, outlasted) => {
            format!("Only the first came to its end on {}", count(outlasted, "input"))
        }
    }
}

/// All that was found, of the function of `study` and a second program.
pub fn findings(study: &Study, comparison: &Comparison) -> Prose {
    if let Some(difference) = &comparison.difference {
        return parting(study, difference);
    }
    let [agreed, cut_short, failed] = comparison.counts();
    let error = comparison.trials.iter().find_map(|trial| match &trial.verdict {
        Verdict::Error(cause) => {
            Some(say!(study, "The first such error was: {}.", &*cause.to_string()))
        }
        _ => None,
    });
    let outlasted = comparison.outlasted().next().map(|trial| {
        say!(study, "With {}, the first ends after {}, and the second was given up after {}: it may never end.",
            &*described(study, &trial.inputs),
            Noun::count(trial.tallies[0].statements as usize, "statement"),
            trial.tallies[1].statements as usize)
    });
    let overlap = comparison
        .trials
        .first()
        .filter(|trial| trial.inputs.arrays() > 1)
        .map(|_| say!(study, "In no input were two names given the same array."));
    say!(
        study,
        "Of {} tried, {} agreed, {} ran out of steps, and {} stopped the first program with an error.",
        Noun::count(comparison.trials.len(), "input"),
        agreed,
        cut_short,
        failed
    )
        .and(outlasted).and(error).and(overlap)
    .and("That is no proof: they may differ on an input that was not tried.")
}

/// `n = 3; a = [1,2]; 4, 5 to read`
pub fn described(study: &Study, inputs: &Inputs) -> String {
    spelled(study, inputs, |value| value)
}

/// The same without the elements of long arrays.
pub fn sketched(study: &Study, inputs: &Inputs) -> String {
    spelled(study, inputs, |value| match value.starts_with('[') && value.len() > LONGEST_ARRAY {
        true => "[…]".into(),
        false => value,
    })
}

fn spelled(study: &Study, inputs: &Inputs, shown: fn(String) -> String) -> String {
    let variables = &study.body.variables;
    let mut parameters = variables.parameters.iter().map(|&var| &variables[var]);
    let (mut named, mut read) = (Vec::new(), Vec::new());
    for (name, value) in inputs.listed() {
        match name.or_else(|| parameters.next()) {
            Some(name) => named.push(format!("{name} = {}", shown(value))),
            None => read.push(value),
        }
    }
    named.extend((!read.is_empty()).then(|| format!("{} to read", read.join(", "))));
    if named.is_empty() { "no input".into() } else { named.join("; ") }
}

fn parting(study: &Study, Difference { inputs, aspect, values, lines }: &Difference) -> Prose {
    let side = |nth: usize| {
        let value = values[nth].as_ref().map(|value| shortened(value, LONGEST));
        let value = match (aspect, value) {
            (_, None) => "nothing".into(),
            (Aspect::Output(_), Some(text)) => prose::in_quotes(&text),
            (_, Some(value)) => value,
        };
        lines[nth].map_or(value.clone(), |line| format!("{value} (at its line {line})"))
    };
    let (ours, theirs) = (&*side(0), &*side(1));
    let how = match aspect {
        Aspect::Output(line) => say!(
            study,
            "as line {} of the output the first prints {}, and the second {}",
            *line,
            ours,
            theirs
        ),
        Aspect::Result => say!(study, "the first returns {}, and the second {}", ours, theirs),
        Aspect::Left(place) => {
            say!(study, "in {} the first leaves {}, and the second {}", &**place, ours, theirs)
        }
        Aspect::Error(cause) => {
            let place = lines[1].map(|line| format!(" at its line {line}")).unwrap_or_default();
            say!(
                study,
                "the first comes to its end, and the second stops{}",
                &*format!("{place}: {cause}")
            )
        }
    };
    say!(study, "With {}, {}.", &*described(study, inputs), how)
}
