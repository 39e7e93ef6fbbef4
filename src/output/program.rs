//! Rewritten programs, as three-address code that tacflow reads back and runs.

use std::rc::Rc;

use crate::ir::{Body, VarSet};
use crate::lesson::{Applied, Narration, Pipeline, Rewriting, prose};
use crate::limits::{TRACED_STATEMENTS, TRACED_STEPS};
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

/// The program once a `pipeline` has been applied to every function, or to the one that the options
/// pick. With `traces`, comments above it give the reason for each step.
pub fn optimize(study: &Rc<Study>, pipeline: &Pipeline, traces: bool) -> Result<String, Refusal> {
    let study = &study.at(Level::ThreeAddress)?;
    let (mut bodies, mut remarks, mut room) = (
        study.program.bodies.clone(),
        Vec::new(),
        Room { steps: TRACED_STEPS, statements: TRACED_STATEMENTS },
    );
    if study.is_fragment() && !bodies.is_empty() {
        remarks.push(
            "This program has no output, so every name but temporaries keeps its last value."
                .into(),
        );
    }
    for body in bodies.iter_mut().filter(|body| is_picked(study, body)) {
        let function = Study::of_body(&study.program, body, &study.options);
        *body = pipeline.apply(&function, |Applied { topic, pass, .. }| {
            let title = match study.program.bodies.len() {
                1 => topic.title.into(),
                _ => format!("{} in {}", topic.title, function.body.name),
            };
            remarks.extend(if traces { trace(&title, &*pass, &mut room) } else { Vec::new() });
        })?;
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

/// What a trace may still tell of, and go through to do so.
struct Room {
    steps: usize,
    statements: usize,
}

/// A heading, and a line for each step that changed something, while there is `room`.
fn trace(title: &str, stage: &dyn Rewriting, room: &mut Room) -> Vec<String> {
    let (steps, size): (Vec<_>, _) =
        (stage.log().rewrites().collect(), stage.log().after.statements.len());
    let (told, untold) =
        steps.split_at(steps.len().min(room.steps).min(room.statements / size.max(1)));
    *room =
        Room { steps: room.steps - told.len(), statements: room.statements - told.len() * size };
    let mut lines = vec![format!("{title}: {}", prose::count(steps.len(), "step"))];
    for Narration { title, text, .. } in told.iter().map(|step| stage.step(step.clone())) {
        lines.push(format!("  {title}. {text}"));
    }
    if !untold.is_empty() {
        lines.push(format!("  {} more, past the limit of a trace", untold.len()));
    }
    lines
}
