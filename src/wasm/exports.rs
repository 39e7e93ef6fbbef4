//! The functions that the wasm package promises to its users.

use js_sys::{Error, JSON, Reflect, TypeError};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::to_js;
use crate::report::{DiagnosticReport, PathsReport, Report, StructureReport};
use crate::{Options, Refusal, Study, syntax};

#[wasm_bindgen(typescript_custom_section)]
const ANALYSIS_ERROR: &str = "/** What is thrown for a program that has errors. */
export interface AnalysisError extends Error { diagnostics: DiagnosticReport[] }";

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

/// Analyses `src`, and hands the result to `report`. A refusal from either becomes an exception.
fn with_study(
    src: &JsValue,
    options: &JsValue,
    report: impl FnOnce(&Study) -> Result<JsValue, Refusal>,
) -> Result<JsValue, JsValue> {
    let text = src.as_string().ok_or_else(|| TypeError::new("the program must be a string"))?;
    let options: Options =
        if options.is_null_or_undefined() { Options::default() } else { from_js(options)? };
    let reading = syntax::read(&text, options.language).into();
    let refusal = match Study::of(&reading, &options).and_then(|study| report(&study)) {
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

/// Goes by way of JSON, since serde-wasm-bindgen would pass over a misspelled option in silence.
fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T, JsValue> {
    let json = JSON::stringify(value)?.as_string().unwrap_or_default();
    serde_json::from_str(&json).map_err(|error| {
        let message = error.to_string();
        TypeError::new(message.rsplit_once(" at line ").map_or(&message, |(cause, _)| cause)).into()
    })
}
