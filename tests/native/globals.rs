//! Variables that functions share.

use proptest::prelude::*;
use serde_json::json;
use tacflow::dataflow::Side;
use tacflow::output::report::RegistersReport;
use tacflow::run::Inputs;
use tacflow::transform::ssa::SsaForm;

use crate::analyses::{assert_constants_hold, sets};
use crate::behaviour::assert_same_output;
use crate::model::{Op, Program, programs};
use crate::running::{given, in_ssa, run_with, values};
use crate::support::*;

const BUMP: &str =
    "func bump():\nn = n + 1\nprint 1\nreturn\nfunc main():\nn = 0\ncall bump, 0\nprint n";

fn globals(text: &str, function: &str) -> String {
    let variables = &study_with(text, &json!({ "function": function })).body.variables;
    variables.names_of(&variables.globals).join(" ")
}

/// The program as `main`, where each `print` is a call that prints and changes the global `x`.
fn with_calls(program: &Program) -> String {
    let call = |(op, line): (&Op, &str)| match op {
        Op::Print(_) => line.replace("print ", "show(") + ")\n",
        _ => format!("{line}\n"),
    };
    let main: String = program.0.iter().zip(program.to_string().lines()).map(call).collect();
    format!("global x\nfunc show(v):\nprint v, x\nx = x + 1\nfunc main():\n{main}")
}

#[test]
fn a_name_that_one_function_reads_first_and_another_writes_is_global() {
    assert_eq!(run_with(BUMP, &Inputs::default(), 100), (vec!["1".into(), "1".into()], None));
    let bump = study_with(BUMP, &json!({ "function": "bump" }));
    assert!(RegistersReport::of(&bump, 2).unwrap().dead_stores.is_empty());
    assert!(sets(&study(BUMP), "constants", Side::Out)[0].is_empty());
    assert!(report(BUMP)["diagnostics"].to_string().contains("n is taken to be global"));
}

#[test]
fn a_listing_can_say_which_names_are_shared() {
    let listings = [
        (BUMP.into(), "n"),
        (BUMP.replace("n = 0", "local n\nn = 0"), ""),
        (BUMP.replace(" n", " t1").replace("\nn =", "\nt1 ="), ""),
        (BUMP.replace("bump()", "bump(n)"), ""),
        (BUMP.replace("n = n + 1", "n = 1"), ""),
        ("f:\nBeginFunc 4\nReturn n\nEndFunc\nmain:\nBeginFunc 4\nn = 5\nPushParam n\nx = LCall f\nEndFunc".into(), ""),
        (format!("global n\n{}", BUMP.replace("n = n + 1", "n = 1")), "n"),
        ("@f {\nprint n;\n}\n@main {\nn: int = const 1;\ncall @f;\n}".into(), ""),
    ];
    for (text, expected) in listings {
        assert_eq!(globals(&text, "main"), expected, "\n{text}");
    }
}

#[test]
fn a_version_does_not_take_the_name_of_a_global() {
    let text = "global x.1\nfunc f():\nx.1 = 7\nfunc main():\nx = 1\nf()\nprint x";
    assert_eq!(run_with(&in_ssa(text, SsaForm::Pruned), &Inputs::default(), 100).0, ["1"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_constant_of_a_global_survives_a_call(program in programs(), values in values()) {
        assert_constants_hold(&study(&with_calls(&program)), &given(&values));
    }

    #[test]
    fn rewriting_a_program_with_a_global_prints_the_same(program in programs(), values in values()) {
        let (text, inputs) = (with_calls(&program), given(&values));
        assert_same_output(&text, &inputs, &in_ssa(&text, SsaForm::Pruned), &inputs);
    }
}
