//! Small cases whose answers are known.

use serde_json::{Value, json};
use tacflow::output::report::RegistersReport;
use tacflow::registers::Method;

use super::{METHODS, checked, least_k};
use crate::command::tacflow;
use crate::lessons::{Page, transcript, written};
use crate::running::{inputs, run_with};
use crate::support::*;

fn example(file: &str) -> String {
    read(&root().join("www/examples").join(file))
}

/// One statement after another.
fn allocated(text: &str, k: usize, options: &Value) -> String {
    let program = checked(&study_with(text, options), k, Method::Colouring);
    program
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("//"))
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn each_example_is_told_as_before() {
    let shown = [
        ("crowded.tac", "colouring"),
        ("moves.tac", "colouring"),
        ("conflicts.txt", "colouring"),
        ("intervals.tac", "linearScan"),
        ("reused.tac", "webs"),
    ];
    let told = shown.map(|(file, topic)| {
        transcript(&Page::open(&example(file), &json!({}), topic, "block").play())
    });
    insta::assert_snapshot!(told.join("\n"));
}

#[test]
fn names_stay_only_at_the_edges_of_the_function() {
    let none = json!({});
    assert_eq!(allocated("y = x + 1\nz = y\nprint z", 1, &none), "R0 = x; R0 = R0 + 1; print(R0)");
    assert_eq!(allocated("read x\nprint x", 1, &none), "read x; R0 = x; print(R0)");
    assert_eq!(allocated("y = 1\ny = y + 2", 1, &none), "R0 = 1; R0 = R0 + 2; y = R0");
    assert_eq!(
        allocated("y = 1\nz = 2", 1, &json!({ "liveOut": ["y"] })),
        "R0 = 1; spill[0] = R0; R0 = 2; y = spill[0]"
    );
    assert_eq!(
        allocated("global g\np = &v\n*p = g\nprint v", 1, &none),
        "global g; R0 = &v; *R0 = g; print(v)"
    );
}

#[test]
fn a_name_that_a_register_or_the_slots_would_have_is_no_trouble() {
    let text = "R1 = R0 + 1\nspill = R1 * 2\nx = spill + R0\nprint x + R1";
    for method in METHODS {
        let once = checked(&study(text), 2, method);
        let twice = checked(&study(&once), 2, method);
        assert_eq!(
            [once, twice].map(|it| run_with(&it, &inputs(&[("R0", "3")]), 100)),
            [0; 2].map(|_| (vec!["15".into()], None))
        );
    }
}

#[test]
fn slots_are_part_of_a_calls_frame() {
    let text = "func f(n):\nspill[0] = n\nspill[1] = unset\nx = spill[1]\nif n == 0 goto L\nf(n - 1)\nL: return spill[0]
                func main():\ni = 0\nL: x = f(99)\ni = i + 1\nif i < 11500 goto L\nprint x";
    assert_eq!(run_with(text, &inputs(&[]), u64::MAX), (vec!["99".into()], None));
    assert!(run_with("x = spill[0]\nprint x", &inputs(&[]), 9).1.unwrap().contains("not set"));
}

#[test]
fn what_is_live_across_a_call_avoids_the_registers_that_it_overwrites() {
    let (text, options) = (
        "a = 1\nb = f()\nprint a + b",
        |clobbered| json!({ "allocation": { "clobbered": clobbered } }),
    );
    assert_eq!(allocated(text, 2, &options(vec!["R0"])), "R1 = 1; R0 = f(); print(R1 + R0)");
    assert!(allocated(text, 2, &options(vec!["R0", "R1"])).contains("spill[0] = "));
}

#[test]
fn a_copy_of_a_precoloured_register_vanishes_into_it() {
    let options = json!({ "allocation": { "precoloured": ["ax", "bx"] }, "liveOut": ["ax"] });
    assert_eq!(allocated("p = ax\nq = bx\ns = p + q\nax = s", 2, &options), "ax = ax + bx");
    let series = json!({ "allocation": { "precoloured": ["r2", "r1"], "clobbered": ["r3"] } });
    assert_eq!(
        allocated("p = r1 + r2\nprint p, r1, r2", 3, &series),
        "r3 = r1 + r2; print(r3, r1, r2)"
    );
}

#[test]
fn webs_can_need_fewer_registers_than_variables() {
    // Each two of the variables are live together somewhere, but never all three.
    let text = "a = 1\nb = 2\nprint a + b\nb = 3\nc = 4\nprint b + c\nc = 5\na = 6\nprint c + a";
    let spills = |by_web| {
        allocated(text, 2, &json!({ "allocation": { "byWeb": by_web } })).contains("spill")
    };
    assert_eq!([spills(false), spills(true)], [true, false]);
    assert_eq!(
        json!(RegistersReport::of(&study("x = x + 1\nprint x"), 1).unwrap().webs),
        json!([
            { "variable": "x", "definitions": [], "uses": [1], "onEntry": true, "atExit": false },
            { "variable": "x", "definitions": [1], "uses": [2], "onEntry": false, "atExit": false },
        ])
    );
}

#[test]
fn too_few_registers_or_bad_names_are_refused_with_the_cause() {
    let text = "global g\nx = a + g\nprint a, b, x, a";
    assert_eq!(least_k(&study(text)), Some(3));
    for (flags, cause) in [
        ("-k 2", "line 3 needs 3 registers at once, so no spilling can make do with 2"),
        ("-k 1 --precoloured a,b", "2 registers are precoloured, but k is only 1"),
        ("-k 3 --clobbered R3", "R3, which is not a register"),
        ("-k 3 --precoloured g", "g cannot be precoloured"),
    ] {
        let (status, _, error) = tacflow(&format!("allocate {flags} -"), text);
        assert!(status == 1 && error.contains(cause), "{error}");
    }
}

#[test]
fn a_student_takes_colouring_another_way() {
    let mut page = Page::open("a -- b, c\nb -- c\nc -- d\nd = e", &json!({}), "colouring", "block");
    let mut card = |member: usize| {
        page.request["selection"] = json!({ "block": 0, "member": member });
        page.at(&json!({ "step": 1, "part": 0 }))["card"].take()
    };
    assert!(
        written(&card(2)["text"])
            .starts_with("c has 3 neighbours, not fewer than 3, so it cannot be simplified")
    );
    assert_eq!(
        pluck(&card(3)["choices"], "label"),
        json!(["Freeze d next", "Coalesce it with e next"])
    );
    let choice = card(1)["choices"][0].take();
    page.request["syllabus"]["picks"] = choice["picks"].clone();
    let titles = [0, 1].map(|later| page.at(&json!({ "step": choice["seeks"].as_u64().unwrap() + later, "part": 0 }))["narration"]["title"].take());
    assert_eq!(titles, ["Simplify: b (your choice)", "Simplify: a"]);
}
