//! The wasm's exports, called in a real browser.

#![cfg(target_arch = "wasm32")]

use js_sys::{Array, Error, JSON, Object, Reflect};
use serde_json::{Value, json};
use tacflow::output::report::Report;
use tacflow::wasm::{allocate, analyze, compare, dag, lower, optimize, run_report, topics};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const SUM_LOOP: &str = include_str!("programs/core/sum-loop.tac");

fn js(value: &Value) -> JsValue {
    JSON::parse(&value.to_string()).unwrap()
}

fn json(value: &JsValue) -> Value {
    serde_json::from_str(&String::from(JSON::stringify(value).unwrap())).unwrap()
}

fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap()
}

#[wasm_bindgen_test]
fn every_pass_has_the_expected_sets() {
    let found = json(&analyze(&SUM_LOOP.into(), &JsValue::UNDEFINED).unwrap());
    let expected: Value =
        serde_json::from_str(include_str!("programs/core/sum-loop.json")).unwrap();
    let sets = |report: &Value| -> Vec<Value> {
        let passes = report["liveness"]["passes"].as_array().unwrap();
        passes.iter().map(|pass| json!([pass["in"], pass["out"]])).collect()
    };
    assert_eq!(sets(&found), sets(&expected));
    assert_eq!(
        found["blocks"][1]["statements"],
        json!([{ "line": 3, "number": null, "text": "L1: if i >= n goto L3" }])
    );
    assert_eq!(
        found["edges"][0],
        json!({ "from": 0, "to": 1, "kind": "fallthrough", "condition": null })
    );
}

#[wasm_bindgen_test]
fn the_result_is_plain_data_equal_to_what_the_command_prints() {
    let options = json!({ "firstBlock": 1, "order": "forward", "liveOut": ["i"] });
    let found = analyze(&SUM_LOOP.into(), &js(&options)).unwrap();
    let study = tacflow::analyze(SUM_LOOP, &serde_json::from_value(options).unwrap()).unwrap();
    assert_eq!(json(&found), serde_json::to_value(Report::of(&study).unwrap()).unwrap());
    assert_eq!(Object::get_prototype_of(&found), Object::get_prototype_of(&Object::new()));
    assert!(Array::is_array(&field(&found, "blocks")));
}

#[wasm_bindgen_test]
fn a_bad_program_throws_an_error_that_lists_every_diagnostic() {
    let error = analyze(&"x = \ngoto nowhere".into(), &JsValue::NULL).unwrap_err();
    assert_eq!(error.dyn_ref::<Error>().unwrap().message(), "line 1: = has no value after it");
    let diagnostics = json(&field(&error, "diagnostics"));
    assert_eq!(
        (&diagnostics[1]["severity"], &diagnostics[1]["line"], &diagnostics[1]["column"]),
        (&json!("error"), &json!(2), &json!(6))
    );
}

#[wasm_bindgen_test]
fn bad_arguments_throw_type_errors() {
    let bad = [
        json!({ "leader": "labels" }),
        json!({ "order": "sideways" }),
        json!({ "firstBlock": 2 }),
        json!({ "update": "inFirst", "stop": "inChange" }),
    ];
    for options in bad {
        assert_eq!(
            field(&analyze(&"".into(), &js(&options)).unwrap_err(), "name"),
            "TypeError",
            "{options}"
        );
    }
    assert_eq!(field(&analyze(&7.into(), &JsValue::UNDEFINED).unwrap_err(), "name"), "TypeError");
}

#[wasm_bindgen_test]
fn empty_input_gives_empty_lists() {
    let found = json(&analyze(&"".into(), &JsValue::UNDEFINED).unwrap());
    assert_eq!([&found["blocks"], &found["edges"], &found["liveness"]["passes"]], [&json!([]); 3]);
}

#[wasm_bindgen_test]
fn the_deepest_expression_fits_on_the_wasm_stack() {
    let nested = |depth| {
        format!(
            "x = {}y{}",
            "a || b && c < d | e & f << g + h * k[".repeat(depth),
            "]".repeat(depth)
        )
    };
    assert!(analyze(&nested(200).into(), &JsValue::UNDEFINED).is_ok());
    let error = analyze(&nested(201).into(), &JsValue::UNDEFINED).unwrap_err();
    assert!(error.unchecked_into::<Error>().message().includes("limit of 200", 0));
}

#[wasm_bindgen_test]
fn a_preset_gives_the_options_that_are_left_out() {
    let first = |options| {
        json(&analyze(&"x = 1".into(), &js(&options)).unwrap())["blocks"][0]["name"].take()
    };
    assert_eq!(first(json!({ "preset": "dragon" })), "B1");
    assert_eq!(first(json!({ "preset": "dragon", "firstBlock": 0 })), "B0");
    let error = analyze(&"".into(), &js(&json!({ "preset": "wyvern" }))).unwrap_err();
    assert_eq!(field(&error, "name"), "TypeError");
}

#[wasm_bindgen_test]
fn a_program_is_rewritten_and_its_run_is_counted() {
    let (text, none) =
        ("x = 2 * 3\ny = 9007199254740993\nprint y + 1\nreturn y".into(), JsValue::UNDEFINED);
    let shorter = optimize(&text, &none, &js(&json!(["dce"])), None, None).unwrap();
    assert_eq!(json(&compare(&text, &shorter, &none).unwrap())["agreed"], 1);
    assert_eq!(
        json(&compare(&text, &"print 1".into(), &none).unwrap())["difference"]["what"],
        "output"
    );
    assert_eq!(json(&dag(&text, &none).unwrap())["blocks"][0]["nodes"][2]["names"], json!(["x"]));
    let [before, after] =
        [text, shorter].map(|text| json(&run_report(&text, &none, &none).unwrap()));
    assert_eq!([&before["operations"], &after["operations"]], [2, 1]);
    assert_eq!(after["output"], "9007199254740994\n");
    assert_eq!(json(&topics())[0]["name"], "lower");
}

#[wasm_bindgen_test]
fn structured_code_is_analysed_and_lowered() {
    let (text, options) = ("while (n) n--;".into(), js(&json!({ "language": "structured" })));
    assert_eq!(json(&analyze(&text, &options).unwrap())["variables"], json!(["n"]));
    assert_eq!(lower(&text, &options).unwrap().as_string().unwrap().matches("goto").count(), 2);
}

#[wasm_bindgen_test]
fn the_deepest_structured_code_fits_on_the_wasm_stack() {
    let options = js(&json!({ "language": "structured" }));
    let shapes = [
        ("if (a) ", "x = 1;", ""),
        ("while (a) ", "x = 1;", ""),
        ("switch (a) case 1: ", "x = 1;", ""),
        ("(", "x++", ")"),
        ("f(", "x", ")"),
        ("x = ", "1", ""),
        ("!", "x++", ""),
        ("a ? b : ", "x++", ""),
        ("a[", "x++", "]"),
    ];
    for (opening, inside, closing) in shapes {
        let nested = |depth| format!("{}{inside}{};", opening.repeat(depth), closing.repeat(depth));
        assert!(lower(&nested(195).into(), &options).is_ok(), "{opening}");
        let error = analyze(&nested(100_000).into(), &options).unwrap_err();
        assert!(error.unchecked_into::<Error>().message().includes("limit of 200", 0), "{opening}");
    }
}

#[wasm_bindgen_test]
fn registers_are_allocated_by_either_method() {
    let (text, options) =
        ("y = x\nprint y, x".into(), js(&json!({ "allocation": { "ties": "name" } })));
    let copies = |method| {
        json(&allocate(&text, &options, Some(2), &js(&json!(method)), None).unwrap())["functions"]
            [0]["copies"]
            .take()
    };
    assert_eq!([copies("colouring"), copies("linear-scan")], [0, 1]);
    let error = allocate(&text, &options, Some(1), &JsValue::UNDEFINED, None).unwrap_err();
    assert!(error.unchecked_into::<Error>().message().includes("needs 2 registers", 0));
}
