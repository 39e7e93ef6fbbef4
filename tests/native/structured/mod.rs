//! Structured code: its families, its meaning against GCC's, and its three-address code.

pub mod c;
mod families;
mod meaning;
mod reading;
mod translation;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use tacflow::output::program;
use tacflow::run::Inputs;

use crate::running::run_of;
use crate::support::*;

/// Any shape of three-address code.
pub fn translations() -> impl Strategy<Value = Value> {
    let one_of = |values: &'static [&'static str]| select(values);
    (
        one_of(&["jumps", "values"]),
        one_of(&["ifFalse", "pair", "twoWay"]),
        one_of(&["top", "bottom"]),
        one_of(&["indices", "bytes"]),
        one_of(&["labels", "from1", "from100"]),
        one_of(&["direct", "temporary"]),
    )
        .prop_map(|(conditions, branches, test, addressing, targets, results)| {
            json!({
                "conditions": conditions, "branches": branches, "loopTest": test,
                "addressing": addressing, "targets": targets, "results": results,
            })
        })
}

pub fn lowered(text: &str, translation: &Value) -> String {
    program::lower(&study_with(text, &json!({ "translation": translation }))).unwrap()
}

/// What a program prints and returns. It must come to its end.
pub fn outcome(text: &str, inputs: &Inputs) -> (String, Value) {
    let (printed, report) = run_of(&study(text), inputs, u64::MAX);
    assert!(report.error.is_none(), "{:?} in:\n{text}", report.error);
    (printed, report.returned)
}
