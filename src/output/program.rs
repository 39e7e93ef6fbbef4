//! Rewritten programs, as three-address code that tacflow reads back and runs.

use std::rc::Rc;

use crate::ir::{Body, VarSet};
use crate::lesson::{Narration, Rewriting, prose};
use crate::lesson::{Pipeline, Topic};
use crate::limits::TRACED_STEPS;
use crate::study::{Refusal, Study};
use crate::syntax;
use crate::syntax::{Labelling, Level};
use crate::transform::ssa::SsaForm;

/// The program of `study`, with `body` for the function of that name.
pub fn with(study: &Study, body: &Rc<Body>) -> String {
    let is_as_lowered =
        study.program.level == Some(Level::ThreeAddress) && Rc::ptr_eq(body, &study.body);
    let is_numbered = is_as_lowered && study.options.translation.targets.first_number().is_some();
    syntax::write(
        &study.program.with(body),
        if is_numbered { Labelling::Numbered } else { Labelling::AsListed },
    )
}

/// The program as three-address code.
pub fn lower(study: &Rc<Study>) -> Result<String, Refusal> {
    let lowered = study.lowered()?;
    Ok(with(&lowered, &lowered.body))
}

/// Every function in SSA form, or just the one that the options pick.
pub fn ssa(study: &Rc<Study>, form: SsaForm) -> Result<String, Refusal> {
    study.require_values("SSA form")?;
    let (study, mut bodies) = (&study.at(Level::Plain)?, Vec::new());
    for body in study.program.bodies.iter().filter(|body| is_picked(study, body)) {
        let function = Study::of_body(&study.program, body, &study.options).with_nothing_ignored();
        bodies.push(function.in_ssa(form, &VarSet::new())?.rewrite.log.after);
    }
    Ok(syntax::write(&bodies, Labelling::EveryBlock))
}

/// The program once `passes` have been applied to every function, or to the one that the options
/// pick. With `traces`, comments above it give the reason for each step.
pub fn optimize(
    study: &Rc<Study>,
    passes: &[&'static Topic],
    traces: bool,
) -> Result<String, Refusal> {
    let study = &study.at(Level::ThreeAddress)?;
    let (mut bodies, mut remarks, mut room) =
        (study.program.bodies.clone(), Vec::new(), TRACED_STEPS);
    if study.is_fragment() && !bodies.is_empty() {
        remarks.push(
            "This program has no output, so every name but temporaries keeps its last value."
                .into(),
        );
    }
    for body in bodies.iter_mut().filter(|body| is_picked(study, body)) {
        let Pipeline { stages, result } =
            Pipeline::of(&Study::of_body(&study.program, body, &study.options), passes)?;
        for (topic, stage) in stages.iter().filter(|_| traces) {
            let title = match study.program.bodies.len() {
                1 => topic.title.into(),
                _ => format!("{} in {}", topic.title, body.name),
            };
            remarks.extend(trace(&title, &**stage, &mut room));
        }
        *body = result;
    }
    let comments: String = remarks
        .iter()
        .map(|line| format!("// {}\n", line.replace(char::is_control, " ")))
        .collect();
    Ok(comments + &syntax::write(&bodies, Labelling::AsListed))
}

fn is_picked(study: &Study, body: &Rc<Body>) -> bool {
    study.options.function.is_none() || Rc::ptr_eq(body, &study.body)
}

/// A heading, and a line for each step that changed something, while there is `room`.
fn trace(title: &str, stage: &dyn Rewriting, room: &mut usize) -> Vec<String> {
    let log = stage.log();
    let steps: Vec<_> = log.steps().filter(|step| !log.edits_in(step).is_empty()).collect();
    let (told, untold) = steps.split_at(steps.len().min(*room));
    *room -= told.len();
    let mut lines = vec![format!("{title}: {}", prose::count(steps.len(), "step"))];
    for Narration { title, text, .. } in told.iter().map(|step| stage.step(step.clone())) {
        lines.push(format!("  {title}. {text}"));
    }
    if !untold.is_empty() {
        lines.push(format!("  {} more, past the limit of 5,000 for a trace", untold.len()));
    }
    lines
}
