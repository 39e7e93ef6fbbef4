//! Inputs on which two programs differ.

use std::rc::Rc;

use super::Asker;
use super::effort::{behaviour, typed};
use super::programs::written;
use crate::lesson::prose;
use crate::limits::JUDGED_STEPS;
use crate::practice::{Fault, Part};
use crate::run::Inputs;
use crate::study::Refusal;
use crate::syntax::{self, Level};

/// Asks for inputs that tell the program from each of some others: the rival, or else copies of it with
/// one operator changed.
pub fn difference(asker: &mut Asker) -> Result<(), Refusal> {
    const CHANGES: [(&str, &str); 9] = [
        (" < ", " <= "),
        (" >= ", " > "),
        (" > ", " >= "),
        (" <= ", " < "),
        (" + ", " - "),
        (" * ", " + "),
        (" - ", " + "),
        (" == ", " != "),
        (" != ", " == "),
    ];
    const MOST_RIVALS: usize = 3;
    let original = asker.listed.at(Level::ThreeAddress)?;
    let own = written(&original);
    let mutants = CHANGES
        .iter()
        .flat_map(|(old, new)| own.match_indices(old).take(2).map(move |(at, _)| (at, old, new)));
    let mutants = mutants.map(|(at, old, new)| {
        let (start, text) = (
            own[..at].rfind('\n').map_or(0, |end| end + 1),
            format!("{}{new}{}", &own[..at], &own[at + old.len()..]),
        );
        let [before, now] = [&own, &text]
            .map(|text| prose::in_quotes(text[start..].lines().next().unwrap_or("").trim()));
        (format!("{now} in place of {before}"), text)
    });
    let rival = Some(asker.syllabus.rival.clone()).filter(|rival| !rival.trim().is_empty());
    let rivals: Box<dyn Iterator<Item = (String, String)>> = match rival {
        Some(text) => Box::new([(text.clone(), text)].into_iter()),
        None => Box::new(mutants),
    };
    asker.ask_for("For each second program, give an input, as n=5 a=[3,1], on which it prints or returns something else.");
    let mut shown = Vec::new();
    for (description, text) in rivals {
        let Ok(theirs) = original
            .counterpart(&syntax::read(&text, None).into())
            .and_then(|it| it.at(Level::Plain))
        else {
            continue;
        };
        let Some(difference) =
            original.compare(&theirs, JUDGED_STEPS).ok().and_then(|found| found.difference)
        else {
            continue;
        };
        let (answer, original) = (typed(&difference.inputs), Rc::clone(&original));
        let judge = move |text: &str| {
            let remark = match text.parse::<Inputs>().map(|inputs| {
                [&original, &theirs]
                    .map(|study| behaviour(study, &inputs).map(|(results, _)| results))
            }) {
                _ if text.trim().is_empty() => "It is blank.".into(),
                Err(cause) => format!("It cannot be read: {cause}."),
                Ok([Err(cause), _]) => {
                    format!("The original does not come to its end on that: {cause}.")
                }
                Ok([ours, theirs]) if ours == theirs => {
                    "Both print and return the same on that.".into()
                }
                Ok(_) => return None,
            };
            Some(Fault::saying(remark, ""))
        };
        if judge(&answer).is_none() {
            shown.push(format!("Program {}: {description}", shown.len() + 1));
            asker.free(format!("input({})", shown.len()), Part::Solutions, answer, judge);
        }
        if shown.len() == MOST_RIVALS {
            break;
        }
    }
    (asker.quiz.exhibit, asker.quiz.study) = (Some(shown.join("\n")), original);
    Ok(())
}
