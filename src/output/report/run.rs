//! A whole run.

use std::rc::Rc;

use serde::Serialize;
use serde_json::Value as Json;
use tsify::Tsify;

use super::DiagnosticReport;
use crate::ir::Value;
use crate::limits;
use crate::limits::Exceeded;
use crate::run::{Inputs, Machine, Stopped, Tally};
use crate::study::{Refusal, Study};
use crate::syntax::{Diagnostic, Level, Manner};

/// What a run did.
#[derive(Debug, Default, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct RunReport {
    /// All that it printed.
    pub output: String,
    /// What it returned, or the status with which it stopped.
    #[tsify(type = "number | boolean | string | null")]
    pub returned: Json,
    /// How many statements it ran.
    pub statements: u64,
    /// How many arithmetic, comparison and logic operators it evaluated.
    pub operations: u64,
    /// What stopped it early.
    pub error: Option<DiagnosticReport>,
    /// The same, to be shown beside the text.
    #[serde(skip)]
    stop: Option<Diagnostic>,
}

impl RunReport {
    /// Runs the function of `study`.
    pub fn of(study: &Rc<Study>, inputs: &Inputs, step_limit: u64) -> Result<Self, Refusal> {
        let mut output = String::new();
        let report = Self::printing(study, inputs, step_limit, |text| {
            output += text;
            if output.len() > limits::KEPT_OUTPUT {
                Err(Refusal::from(Exceeded::Output))
            } else {
                Ok(())
            }
        })?;
        Ok(Self { output, ..report })
    }

    /// The same, but what it prints is handed to `print` and not kept.
    pub fn printing<E: From<Refusal>>(
        study: &Rc<Study>,
        inputs: &Inputs,
        step_limit: u64,
        mut print: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<Self, E> {
        study.require_values("Running")?;
        let study = &*study.at(Level::Plain)?;
        if study.body.statements.is_empty() {
            return Ok(Self::default());
        }
        let mut machine = match Machine::new(&study.program.bodies, &study.body, inputs, step_limit)
        {
            Ok(machine) => machine,
            Err(stopped) => return Ok(Self::default().ending(study, Err(stopped))),
        };
        let mut outcome = Ok(());
        while outcome.is_ok() && machine.position().is_some() {
            outcome = machine.step();
            if !machine.output.is_empty() {
                print(&machine.output)?;
                machine.output.clear();
            }
        }
        let Tally { statements, operations } = machine.tally;
        let returned = machine.result.map_or(Json::Null, |value| json(value, study.manner()));
        Ok(Self { returned, statements, operations, ..Self::default() }.ending(study, outcome))
    }

    /// Whether the run came to its end.
    pub fn outcome(self) -> Result<(), Refusal> {
        self.stop.map_or(Ok(()), |stop| Err(Refusal::Program(vec![stop])))
    }

    fn ending(self, study: &Study, outcome: Result<(), Stopped>) -> Self {
        let stop = outcome
            .err()
            .map(|Stopped { span, cause, .. }| Diagnostic::error(span, cause.to_string()));
        let error =
            stop.as_ref().map(|stop| DiagnosticReport::of(stop, &study.program.reading.source));
        Self { error, stop, ..self }
    }
}

/// What JSON has no word for is written as a run prints it.
fn json(value: Value, manner: &Manner) -> Json {
    match value {
        Value::Boolean(truth) if manner.has_boolean_tests => truth.into(),
        Value::Float(number) if number.is_finite() => number.into(),
        Value::Null => Json::Null,
        _ => value.integer().map_or_else(|| value.to_string().into(), Json::from),
    }
}
