//! The functions that the wasm package promises to its users.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

use js_sys::{Array, Error, JSON, Reflect, TypeError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_wasm_bindgen::Serializer;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::lesson::{Pipeline, Syllabus, registry};
use crate::limits;
use crate::output::program;
use crate::output::report::{
    Allocate, CompareReport, CoverageReport, DagReport, DiagnosticReport, PathsReport,
    RegistersReport, Report, RunReport, Sets, StructureReport,
};
use crate::run::Inputs;
use crate::study::Preset;
use crate::syntax::Reading;
use crate::{Options, Refusal, Study, syntax};

#[wasm_bindgen(typescript_custom_section)]
const ANALYSIS_ERROR: &str = "/** What is thrown for a program that has errors. */
export interface AnalysisError extends Error { diagnostics: DiagnosticReport[]; output?: string[] }

/** Options, which may start from a preset such as \"dragon\". */
export type PresetOptions = Options & { preset?: string };";

/// Finds the blocks and edges of a program, and its live variables after every pass.
///
/// Throws an `AnalysisError` for a program that has errors, and a `TypeError` for bad options.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn analyze(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
) -> Result<JsValue, JsValue> {
    with_study(src, options, |study| Ok(to_js(&Report::of(study)?)))
}

/// Solves a data-flow analysis. By default it is that of the `rules`, or else reaching definitions.
#[wasm_bindgen(unchecked_return_type = "DataflowReport")]
pub fn dataflow(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "string")] analysis: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "string")] rules: &JsValue,
) -> Result<JsValue, JsValue> {
    let (name, rules): (Option<String>, Option<String>) = (from_js(analysis)?, from_js(rules)?);
    let usual = if rules.is_some() { registry::OWN.name } else { "reaching" };
    let topic =
        registry::pick(registry::analyses(), name.as_deref().unwrap_or(usual)).map_err(misuse)?;
    with_study(src, options, |study| {
        Ok(to_js(&Sets::of(study, topic, &Syllabus { rules, ..Syllabus::default() })?.report()?))
    })
}

/// Finds a program's dominators, frontiers, loops, critical edges and block frequencies.
#[wasm_bindgen(unchecked_return_type = "StructureReport")]
pub fn structure(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
) -> Result<JsValue, JsValue> {
    with_study(src, options, |study| Ok(to_js(&StructureReport::of(study)?)))
}

/// Lists up to 1,000 paths, after the first `skip`: those from the entry, or else those of a `kind`
/// with tests for them and what some `runs` cover. A run is given as `"n=5 a=[3,1]"`.
#[wasm_bindgen(unchecked_return_type = "PathsReport & Partial<CoverageReport>")]
pub fn paths(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "number")] skip: Option<usize>,
    #[wasm_bindgen(unchecked_optional_param_type = "Criterion | \"simple\"")] kind: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "string[]")] runs: &JsValue,
) -> Result<JsValue, JsValue> {
    let criterion = if kind == "simple" { None } else { from_js(kind)? };
    let (skip, runs) =
        (skip.unwrap_or(0), from_js::<Option<Vec<String>>>(runs)?.unwrap_or_default());
    with_study(src, options, |study| match criterion {
        Some(criterion) => Ok(to_js(&CoverageReport::of(study, criterion, skip, &runs)?)),
        None => Ok(to_js(&PathsReport::of(study, skip)?)),
    })
}

/// Writes structured code as three-address code, which tacflow reads back.
#[wasm_bindgen(unchecked_return_type = "string")]
pub fn lower(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
) -> Result<JsValue, JsValue> {
    with_study(src, options, |study| Ok(program::lower(study)?.into()))
}

/// Writes a program in SSA form, as text that tacflow reads back. By default it is minimal.
#[wasm_bindgen(unchecked_return_type = "string")]
pub fn ssa(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "SsaForm")] form: &JsValue,
) -> Result<JsValue, JsValue> {
    let form = from_js(form)?;
    with_study(src, options, |study| Ok(program::ssa(study, form)?.into()))
}

/// Applies some passes, and writes the program as text that tacflow reads back. With `trace`,
/// comments above it give the reason for each step. With `repeat`, they go on until nothing changes.
#[wasm_bindgen(unchecked_return_type = "string")]
pub fn optimize(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "string[]")] passes: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "boolean")] trace: Option<bool>,
    #[wasm_bindgen(unchecked_optional_param_type = "boolean")] repeat: Option<bool>,
) -> Result<JsValue, JsValue> {
    let passes = match from_js::<Option<Vec<String>>>(passes)? {
        Some(names) => registry::passes_named(&names),
        None => registry::passes_named(&registry::DEFAULT_PASSES),
    };
    let pipeline = Pipeline { passes: passes.map_err(misuse)?, repeats: repeat.unwrap_or(false) };
    with_study(src, options, |study| {
        Ok(program::optimize(study, &pipeline, trace.unwrap_or(false))?.into())
    })
}

/// Builds the plain DAG of each block.
#[wasm_bindgen(unchecked_return_type = "DagReport")]
pub fn dag(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
) -> Result<JsValue, JsValue> {
    with_study(src, options, |study| Ok(to_js(&DagReport::of(study)?)))
}

/// Runs two programs on the same inputs, and says whether they differ on any.
#[wasm_bindgen(unchecked_return_type = "CompareReport")]
pub fn compare(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "string")] other: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
) -> Result<JsValue, JsValue> {
    let study = with_study(src, options, |study| Ok(Rc::clone(study)))?;
    let reading = Rc::new(syntax::read(&text_of(other)?, None));
    let rival = study.counterpart(&reading).map_err(|refusal| thrown(&refusal, &reading))?;
    let report = CompareReport::of(&study, &rival);
    Ok(to_js(&report.map_err(|refusal| thrown(&refusal, &study.program.reading))?))
}

/// Lists the topics, in the order of a course.
#[wasm_bindgen(unchecked_return_type = "TopicEntry[]")]
pub fn topics() -> JsValue {
    to_js(&registry::entries())
}

/// Finds a program's dead stores and interference, and assigns `k` registers. By default k is 3.
#[wasm_bindgen(unchecked_return_type = "RegistersReport")]
pub fn registers(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "number")] k: Option<usize>,
) -> Result<JsValue, JsValue> {
    with_study(src, options, |study| {
        Ok(to_js(&RegistersReport::of(&study.at(syntax::Level::ThreeAddress)?, k.unwrap_or(3))?))
    })
}

/// Allocates `k` registers, by default 3, and gives the program with what that cost. With `trace`,
/// comments above the program give the reason for each step.
#[wasm_bindgen(unchecked_return_type = "AllocationReport")]
pub fn allocate(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "number")] k: Option<usize>,
    #[wasm_bindgen(unchecked_optional_param_type = "Method")] method: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "boolean")] trace: Option<bool>,
) -> Result<JsValue, JsValue> {
    let allocate =
        Allocate { k: k.unwrap_or(3), method: from_js(method)?, traces: trace.unwrap_or(false) };
    with_any_text(src, options, |study| Ok(to_js(&allocate.report(study)?)))
}

/// What a run is given. Each value is written as for the command's `--set`.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct RunInputs {
    #[tsify(type = "Record<string, string | number | boolean | number[]>")]
    set: BTreeMap<String, Value>,
    #[tsify(type = "(string | number | boolean | number[])[]")]
    arguments: Vec<Value>,
    max_steps: Option<u64>,
}

impl RunInputs {
    /// The inputs, and the most steps to take.
    fn read(value: &JsValue) -> Result<(Inputs, u64), JsValue> {
        let Self { set, arguments, max_steps } = from_js(value)?;
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let mut inputs = Inputs::default();
        set.iter().try_for_each(|(name, value)| inputs.set(name, &text(value))).map_err(misuse)?;
        arguments.iter().try_for_each(|value| inputs.push(&text(value))).map_err(misuse)?;
        Ok((inputs, max_steps.unwrap_or(u64::MAX).min(limits::RUN_STEPS)))
    }
}

/// Runs a program, and returns the lines that it prints. If it stops on an error, that is thrown
/// as an `AnalysisError` whose `output` has the lines printed until then.
#[wasm_bindgen(unchecked_return_type = "string[]")]
pub fn run(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "RunInputs")] inputs: &JsValue,
) -> Result<JsValue, JsValue> {
    let (inputs, step_limit) = RunInputs::read(inputs)?;
    let output = Array::new();
    with_study(src, options, |study| {
        let report = RunReport::of(study, &inputs, step_limit)?;
        report.output.lines().for_each(|line| _ = output.push(&line.into()));
        report.outcome().map(|()| output.clone().into())
    })
    .or_else(|error| {
        Reflect::set(&error, &"output".into(), &output)?;
        Err(error)
    })
}

/// Runs a program, and says what it printed and returned, how much it did, and what stopped it.
#[wasm_bindgen(js_name = runReport, unchecked_return_type = "RunReport")]
pub fn run_report(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "RunInputs")] inputs: &JsValue,
) -> Result<JsValue, JsValue> {
    let (inputs, step_limit) = RunInputs::read(inputs)?;
    // By way of JSON, an integer that JavaScript cannot hold becomes the nearest that it can.
    let report = with_study(src, options, |study| {
        Ok(super::json(&RunReport::of(study, &inputs, step_limit)?))
    })?;
    JSON::parse(&report)
}

/// The options that are given, and those of their preset for the rest.
fn read_options(value: &JsValue) -> Result<Options, JsValue> {
    let mut given: serde_json::Map<String, Value> = from_js(value)?;
    if let Some(name) = given.remove("preset") {
        let preset = Preset::named(name.as_str().unwrap_or_default()).map_err(misuse)?;
        for (key, value) in serde_json::json!(preset.options).as_object().into_iter().flatten() {
            given.entry(key).or_insert(value.clone());
        }
        if let (Value::Object(own), Value::Object(usual)) = (
            given.entry("translation").or_insert(serde_json::json!({})),
            serde_json::json!(preset.translation),
        ) {
            usual.into_iter().for_each(|(key, value)| _ = own.entry(key).or_insert(value));
        }
    }
    serde_json::from_value(given.into()).map_err(misuse)
}

fn misuse(cause: impl Display) -> JsValue {
    TypeError::new(&format!("{cause}")).into()
}

/// Analyses `src`, and hands the result to `report`. A refusal from either becomes an exception.
fn with_study<T>(
    src: &JsValue,
    options: &JsValue,
    report: impl FnOnce(&Rc<Study>) -> Result<T, Refusal>,
) -> Result<T, JsValue> {
    with_any_text(src, options, |study| study.require_code().and_then(|()| report(study)))
}

/// The same, where `src` may be an interference graph with no program.
fn with_any_text<T>(
    src: &JsValue,
    options: &JsValue,
    report: impl FnOnce(&Rc<Study>) -> Result<T, Refusal>,
) -> Result<T, JsValue> {
    let (text, options) = (text_of(src)?, read_options(options)?);
    let reading = syntax::read(&text, options.language).into();
    let outcome = Study::of(&reading, &options).and_then(|study| report(&study));
    outcome.map_err(|refusal| thrown(&refusal, &reading))
}

fn text_of(src: &JsValue) -> Result<String, JsValue> {
    src.as_string().ok_or_else(|| TypeError::new("the program must be a string").into())
}

/// The exception for a refusal of a text that has been read.
fn thrown(refusal: &Refusal, reading: &Reading) -> JsValue {
    if let Refusal::Options(cause) = refusal {
        return misuse(cause);
    }
    let diagnostics = refusal.diagnostics();
    let reports: Vec<_> = diagnostics
        .iter()
        .map(|diagnostic| DiagnosticReport::of(diagnostic, &reading.source))
        .collect();
    let first =
        diagnostics.iter().position(syntax::Diagnostic::is_error).map_or(1, |at| reports[at].line);
    let error = Error::new(&format!("line {first}: {refusal}"));
    Reflect::set(&error, &"diagnostics".into(), &to_js(&reports)).err().unwrap_or(error.into())
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).expect("reports hold only what JavaScript has")
}

/// Goes by way of JSON, since serde-wasm-bindgen would pass over a misspelled option in silence.
fn from_js<T: DeserializeOwned + Default>(value: &JsValue) -> Result<T, JsValue> {
    if value.is_null_or_undefined() {
        return Ok(T::default());
    }
    let json = JSON::stringify(value)?.as_string().unwrap_or_default();
    serde_json::from_str(&json).map_err(|error| {
        let message = error.to_string();
        TypeError::new(message.rsplit_once(" at line ").map_or(&message, |(cause, _)| cause)).into()
    })
}
