//! Rewritten programs, as three-address code that tacflow reads back and runs.

use std::ops::Range;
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
    let (bodies, remarks) = rewritten(&*study.at(Level::ThreeAddress)?, |function, remarks| {
        pipeline.apply(function, |Applied { topic, pass, .. }| {
            if traces {
                remarks.trace(topic.title, &*pass, &pass.log().rewrites().collect::<Vec<_>>());
            }
        })
    })?;
    Ok(remarks.above(&bodies))
}

/// What `rewrite` makes of every function, or of the one that the options pick, and has to say of that.
pub(super) fn rewritten(
    study: &Study,
    mut rewrite: impl FnMut(&Rc<Study>, &mut Remarks) -> Result<Rc<Body>, Refusal>,
) -> Result<(Vec<Rc<Body>>, Remarks), Refusal> {
    let mut bodies = study.program.bodies.clone();
    let mut remarks =
        Remarks { lines: Vec::new(), steps: TRACED_STEPS, statements: TRACED_STATEMENTS };
    if study.is_fragment() && !bodies.is_empty() && study.require_code().is_ok() {
        remarks.lines.push(
            "This program has no output, so every name but temporaries keeps its last value."
                .into(),
        );
    }
    for body in bodies.iter_mut().filter(|body| is_picked(study, body)) {
        *body = rewrite(&Study::of_body(&study.program, body, &study.options), &mut remarks)?;
    }
    Ok((bodies, remarks))
}

fn is_picked(study: &Study, body: &Rc<Body>) -> bool {
    study.options.function.is_none() || Rc::ptr_eq(body, &study.body)
}

/// The comments above a rewritten program.
pub(super) struct Remarks {
    lines: Vec<String>,
    /// How many steps a trace may still tell of, and how many statements it may go through to do so.
    steps: usize,
    statements: usize,
}

impl Remarks {
    /// Adds a heading, and a line for each of some `steps` while there is room.
    pub fn trace(&mut self, title: &str, stage: &dyn Rewriting, steps: &[Range<usize>]) {
        let (Study { program, body, .. }, size) =
            (&**stage.study(), stage.log().after.statements.len());
        let (told, untold) =
            steps.split_at(steps.len().min(self.steps).min(self.statements / size.max(1)));
        (self.steps, self.statements) =
            (self.steps - told.len(), self.statements - told.len() * size);
        let function =
            if program.bodies.len() > 1 { format!(" in {}", body.name) } else { String::new() };
        self.lines.push(format!("{title}{function}: {}", prose::count(steps.len(), "step")));
        for Narration { title, text, .. } in told.iter().map(|step| stage.step(step.clone())) {
            self.lines.push(format!("  {title}. {text}"));
        }
        if !untold.is_empty() {
            self.lines.push(format!("  {} more, past the limit of a trace", untold.len()));
        }
    }

    pub fn comments(&self) -> String {
        self.lines
            .iter()
            .map(|line| format!("// {}\n", line.replace(char::is_control, " ")))
            .collect()
    }

    /// The comments, and then some functions.
    pub fn above(&self, bodies: &[Rc<Body>]) -> String {
        self.comments() + &syntax::write(bodies, Labelling::AsListed)
    }
}
