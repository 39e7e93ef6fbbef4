//! The optimisations: that each keeps what a run does, does all that it should, and saves work.

mod comparing;
mod complete;
mod programs;
mod worked;

pub use comparing::mutants;
pub use complete::{last, needed};
pub use programs::programs;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use tacflow::lesson::registry::{self, DEFAULT_PASSES};
use tacflow::output::program;
use tacflow::output::report::RunReport;
use tacflow::run::Inputs;

use crate::model::{self, ARRAY};
use crate::rewriting::{any_passes, check_passes, optimized, passes, wide_inputs};
use crate::running::given;
use crate::support::*;
use crate::wide;

/// The operations of a run, if it comes to its end.
pub fn operations(text: &str, inputs: &Inputs, steps: u64) -> Option<u64> {
    let report = RunReport::of(&study(text), inputs, steps).unwrap();
    report.error.is_none().then_some(report.operations)
}

pub fn by_default(text: &str) -> String {
    optimized(text, &DEFAULT_PASSES.join(","))
}

fn any_program() -> impl Strategy<Value = String> {
    prop_oneof![4 => programs(), 1 => wide::programs(), 1 => model::programs().prop_map(|it| it.to_string())]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn each_pass_alone_keeps_what_a_run_does(text in programs(), values in wide_inputs(), small: bool) {
        // Small integers are a promise that every input is given, too.
        let options = json!({ "liveOut": ["a", ARRAY], "smallIntegers": small && values.len() == model::NAMES.len() + 2 });
        for (name, _) in registry::passes() {
            check_passes(&study_with(&text, &options), &[name], &given(&values), &["g", "a", ARRAY]);
        }
    }

    #[test]
    fn so_do_passes_in_any_order(text in programs(), first in any_passes(), more in any_passes(), values in wide_inputs(), leaders in select(&["labels", "targets", "statements"][..])) {
        check_passes(&study_with(&text, &json!({ "leaders": leaders, "liveOut": [ARRAY] })), &[first, more].concat(), &given(&values), &["g", ARRAY]);
    }

    #[test]
    fn an_input_may_be_a_float(text in programs(), mut values in wide_inputs(), name in select(&["fold", "lvn", "strength"][..])) {
        values.iter_mut().filter(|(name, _)| ["b", "c"].contains(name)).for_each(|(_, value)| *value = "0.1,0.7".into());
        // Adding 0 to −0.0 is the one identity that an undeclared float can tell.
        prop_assume!(!text.contains("+ 0") && !text.contains("0 +"));
        check_passes(&study(&text), &[name], &given(&values), &["g"]);
    }

    #[test]
    fn no_run_evaluates_more_operations_after_the_default_passes_or_after_pre(text in any_program(), values in wide_inputs()) {
        let inputs = given(&values);
        let Some(before) = operations(&text, &inputs, 3000) else { return Ok(()) };
        let count = |text: &str| operations(text, &inputs, 100_000).unwrap();
        let repeated = tacflow::lesson::Pipeline { repeats: true, ..passes(&DEFAULT_PASSES.join(",")) };
        prop_assert!(count(&by_default(&text)) <= before);
        prop_assert!(count(&program::optimize(&study(&text), &repeated, false).unwrap()) <= before);
        prop_assert!(count(&optimized(&text, "pre")) <= before);
        prop_assert_eq!(count(&optimized(&text, "rotate")), before);
    }
}
