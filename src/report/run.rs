//! A whole run.

use crate::run::{Inputs, Machine, Stopped};
use crate::study::{Refusal, Study};
use crate::syntax::Diagnostic;

/// Runs the function of `study`, and hands each line that it prints to `print`.
pub fn run<E: From<Refusal>>(
    study: &Study,
    inputs: &Inputs,
    step_limit: u64,
    mut print: impl FnMut(String) -> Result<(), E>,
) -> Result<(), E> {
    study.require_listing("Running")?;
    if study.function.statements.is_empty() {
        return Ok(());
    }
    let refusal = |stopped: Stopped| {
        Refusal::Program(vec![Diagnostic::error(stopped.span, stopped.cause.to_string())])
    };
    let mut machine = Machine::new(&study.reading.functions, &study.function, inputs, step_limit)
        .map_err(refusal)?;
    while machine.next_statement().is_some() {
        machine.step().map_err(refusal)?;
        if !machine.output.is_empty() {
            machine.output.drain(..).try_for_each(&mut print)?;
        }
    }
    Ok(())
}
