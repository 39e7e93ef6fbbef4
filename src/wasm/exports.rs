//! The functions that the wasm package promises to its users.

use std::collections::BTreeMap;
use std::rc::Rc;

use js_sys::{Array, Error, JSON, Reflect, TypeError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_wasm_bindgen::Serializer;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::limits::{self, Exceeded};
use crate::report::{
    self, DiagnosticReport, PathsReport, RegistersReport, Report, Sets, StructureReport,
};
use crate::run::Inputs;
use crate::solved::Solved;
use crate::{Options, Refusal, Study, syntax};

#[wasm_bindgen(typescript_custom_section)]
const ANALYSIS_ERROR: &str = "/** What is thrown for a program that has errors. */
export interface AnalysisError extends Error { diagnostics: DiagnosticReport[]; output?: string[] }";

/// Finds the blocks and edges of a program, and its live variables after every pass.
///
/// Throws an `AnalysisError` for a program that has errors, and a `TypeError` for bad options.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn analyze(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
) -> Result<JsValue, JsValue> {
    with_study(src, options, |study| Ok(to_js(&Report::of(study)?)))
}

/// Solves one of the analyses besides liveness. By default it is reaching definitions.
#[wasm_bindgen(unchecked_return_type = "DataflowReport")]
pub fn dataflow(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "AnalysisName")] analysis: &JsValue,
) -> Result<JsValue, JsValue> {
    let analysis = from_js(analysis)?;
    with_study(src, options, |study| Ok(to_js(&Sets::of(&Solved::of(study, analysis)?).report()?)))
}

/// Finds a program's dominators, frontiers, loops, critical edges and block frequencies.
#[wasm_bindgen(unchecked_return_type = "StructureReport")]
pub fn structure(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
) -> Result<JsValue, JsValue> {
    with_study(src, options, |study| Ok(to_js(&StructureReport::of(study)?)))
}

/// Lists up to 1,000 paths from a program's entry, after the first `skip`.
#[wasm_bindgen(unchecked_return_type = "PathsReport")]
pub fn paths(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "number")] skip: Option<usize>,
) -> Result<JsValue, JsValue> {
    with_study(src, options, |study| Ok(to_js(&PathsReport::of(study, skip.unwrap_or(0))?)))
}

/// Writes a program in SSA form, as text that tacflow reads back. By default it is minimal.
#[wasm_bindgen(unchecked_return_type = "string")]
pub fn ssa(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Form")] form: &JsValue,
) -> Result<JsValue, JsValue> {
    let form = from_js(form)?;
    with_study(src, options, |study| Ok(report::ssa::text(study, form)?.into()))
}

/// Finds a program's dead stores and interference, and assigns `k` registers. By default k is 3.
#[wasm_bindgen(unchecked_return_type = "RegistersReport")]
pub fn registers(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "number")] k: Option<usize>,
) -> Result<JsValue, JsValue> {
    with_study(src, options, |study| Ok(to_js(&RegistersReport::of(study, k.unwrap_or(3))?)))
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

/// Runs a program, and returns the lines that it prints. If it stops on an error, that is thrown
/// as an `AnalysisError` whose `output` has the lines printed until then.
#[wasm_bindgen(unchecked_return_type = "string[]")]
pub fn run(
    #[wasm_bindgen(unchecked_param_type = "string")] src: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "RunInputs")] inputs: &JsValue,
) -> Result<JsValue, JsValue> {
    let RunInputs { set, arguments, max_steps } = from_js(inputs)?;
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let mut inputs = Inputs::default();
    set.iter()
        .try_for_each(|(name, value)| inputs.set(name, &text(value)))
        .map_err(|cause| TypeError::new(&cause))?;
    arguments
        .iter()
        .try_for_each(|value| inputs.push(&text(value)))
        .map_err(|cause| TypeError::new(&cause))?;

    let output = Array::new();
    let print = |line: String| match u64::from(output.push(&line.into())) {
        ..=limits::SNAPSHOT_MEMBERS => Ok(()),
        _ => Err(Refusal::from(Exceeded::Snapshots)),
    };
    let step_limit = max_steps.unwrap_or(u64::MAX).min(limits::RUN_STEPS);
    with_study(src, options, |study| {
        report::run(study, &inputs, step_limit, print).map(|()| output.clone().into())
    })
    .or_else(|error| {
        Reflect::set(&error, &"output".into(), &output)?;
        Err(error)
    })
}

/// Analyses `src`, and hands the result to `report`. A refusal from either becomes an exception.
fn with_study(
    src: &JsValue,
    options: &JsValue,
    report: impl FnOnce(&Rc<Study>) -> Result<JsValue, Refusal>,
) -> Result<JsValue, JsValue> {
    let text = src.as_string().ok_or_else(|| TypeError::new("the program must be a string"))?;
    let options: Options = from_js(options)?;
    let reading = syntax::read(&text, options.language).into();
    let refusal = match Study::of(&reading, &options).and_then(|study| report(&study.into())) {
        Ok(value) => return Ok(value),
        Err(refusal) => refusal,
    };
    let Refusal::Program(diagnostics) = &refusal else {
        return Err(TypeError::new(&refusal.to_string()).into());
    };
    let reports: Vec<_> = diagnostics
        .iter()
        .map(|diagnostic| DiagnosticReport::of(diagnostic, &reading.source))
        .collect();
    let first =
        diagnostics.iter().position(syntax::Diagnostic::is_error).map_or(1, |at| reports[at].line);
    let error = Error::new(&format!("line {first}: {refusal}"));
    Reflect::set(&error, &"diagnostics".into(), &to_js(&reports))?;
    Err(error.into())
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
