//! Small cases whose answers are known.

use serde_json::json;
use tacflow::lesson::{Equality, Item, Moment, Syllabus, registry};
use tacflow::output::program;
use tacflow::output::report::DagReport;

use super::{by_default, operations};
use crate::rewriting::{optimized, passes};
use crate::running::inputs;
use crate::support::*;

/// One statement after another, without labels.
fn brief(text: &str) -> String {
    let lines =
        text.lines().map(str::trim).filter(|line| !line.ends_with(':') && !line.starts_with("//"));
    lines.collect::<Vec<_>>().join("; ")
}

fn after(text: &str, names: &str, options: &serde_json::Value) -> String {
    brief(
        &program::optimize(&study_with(&text.replace("; ", "\n"), options), &passes(names), false)
            .unwrap(),
    )
}

#[test]
fn each_example_is_told_as_before() {
    let examples = [
        ("lvn", "numbering"),
        ("fold", "known"),
        ("copy", "copies"),
        ("cse", "lookup"),
        ("dce", "faint"),
        ("cleanup", "tangled"),
        ("sccp", "hopeful"),
        ("rotate", "while"),
        ("licm", "invariant"),
        ("strength", "offsets"),
        ("pre", "partly"),
    ];
    let traced = examples.map(|(name, file)| {
        let text = read(&root().join(format!("www/examples/{file}.tac")));
        program::optimize(&study(&text), &passes(name), true).unwrap()
    });
    insta::assert_snapshot!(traced.join("\n"));
}

#[test]
fn a_block_is_rebuilt_for_what_is_live_after_it() {
    let block = "p = q * r; q = p - s; r = q * r; s = p - s";
    assert_eq!(
        after(block, "lvn", &json!({ "liveOut": ["p", "r", "s"] })),
        "p = q * r; s = p - s; r = s * r"
    );
    assert_eq!(after(block, "lvn", &json!({})), "p = q * r; q = p - s; r = q * r; s = q");
    assert_eq!(
        after("x = a + b; x = 0; y = b + a; z = y * 2; print z", "lvn", &json!({})),
        "y = a + b; z = y * 2; print(z)"
    );
}

#[test]
fn the_plain_dag_uses_no_identity_and_a_store_kills_loads() {
    let size = |text: &str| {
        let nodes = DagReport::of(&study(text)).unwrap().blocks.remove(0).nodes;
        (nodes.len(), nodes.iter().map(|node| node.operands.len()).sum::<usize>())
    };
    assert_eq!(size("x = a + b\ny = a + b\nz = b + a\nw = z * 1"), (6, 6));
    assert_eq!(size("x = a[i]\nz = a[i]"), (3, 2));
    assert_eq!(size("x = a[i]\na[j] = y\nz = a[i]"), (7, 7));
}

#[test]
fn a_square_of_an_integer_is_a_product() {
    let text = "print x ** 2, (x + 1) ** 2";
    assert_eq!(after(text, "fold", &json!({ "smallIntegers": true })), "print(x * x, (x + 1) ^ 2)");
    assert_eq!(after(text, "fold", &json!({})), "print(x ^ 2, (x + 1) ^ 2)");
}

#[test]
fn a_store_to_a_constant_address_reads_back() {
    let folded = after("p = 100; *p = 4; print *p", "fold,dce", &json!({}));
    assert_eq!(folded, "*100 = 4; print(*100)");
    assert_eq!(after(&folded, "cleanup", &json!({})), folded);
}

#[test]
fn a_test_goes_if_its_ways_meet_after_a_jump() {
    let text = "if c goto B; goto B; A: print 2; B: print 3; if d goto A";
    assert_eq!(after(text, "cleanup", &json!({})), "goto B; print(2); print(3); if d goto A");
}

#[test]
fn an_identity_is_used_only_where_it_holds() {
    for name in ["fold", "lvn"] {
        let small = &json!({ "smallIntegers": true });
        assert_eq!(
            after("print x * 1, x + 0, x * 0, x - x", name, &json!({})),
            "print(x, x, x * 0, x - x)"
        );
        assert_eq!(after("print x * 1, x + 0, x * 0, x - x", name, small), "print(x, x, 0, 0)");
        assert_eq!(
            after("y = x * 0.5; print y + 0, y * 0", name, small),
            "y = x * 0.5; print(y + 0, y * 0)"
        );
        assert_eq!(after("print 1 / 0, 0.0 / 0.0", name, &json!({})), "print(1 / 0, 0.0 / 0.0)");
    }
}

#[test]
fn only_arrays_that_the_function_makes_are_told_apart() {
    let body = "x = a[0]; b[0] = 1; y = a[0]; print x, y";
    assert!(after(body, "cse", &json!({})).contains("y = a[0]"));
    assert!(
        after(&format!("a = alloc 2; b = alloc 2; a[0] = 5; {body}"), "cse", &json!({}))
            .contains("y = x")
    );
    assert!(
        after(&format!("a = alloc 2; b = a; a[0] = 5; {body}"), "cse", &json!({}))
            .contains("y = a[0]")
    );
}

#[test]
fn the_default_passes_take_invariants_out_of_while_loops() {
    for test in ["i < n", "i < n && s < 1000", "i < n || i < 2"] {
        let text = format!(
            "int f(int n, int a, int b) {{ int s = 0; for (int i = 0; {test}; i++) s += a / b * a; return s; }}"
        );
        let count = |text: &str, n| {
            operations(text, &inputs(&[("n", n), ("a", "7"), ("b", "2")]), 10_000).unwrap()
        };
        let (lowered, result) = (program::lower(&study(&text)).unwrap(), by_default(&text));
        assert_eq!(count(&lowered, "10") - count(&result, "10"), 2 * 9, "{result}");
    }
}

#[test]
fn a_division_does_not_move_to_where_it_need_not_run() {
    let guarded = "L: if d == 0 goto M; x = n / d; M: i = i + 1; if i < 9 goto L; print i";
    let after_output = "L: print i; x = n / d; i = i + x; if i < 9 goto L";
    for (text, name) in
        [guarded, after_output].into_iter().flat_map(|text| [(text, "licm"), (text, "pre")])
    {
        let result = after(text, name, &json!({}));
        assert!(
            result.starts_with("if d == 0") || result.starts_with("print(i)"),
            "{name}: {result}"
        );
    }
}

#[test]
fn a_test_is_replaced_only_if_nothing_can_overflow() {
    let text = |limit| format!("i = 0; L: t = 8 * i; print t; i = i + 1; if i < {limit} goto L");
    assert!(after(&text("10"), "strength", &json!({})).ends_with("t1 = t1 + 8; if t1 < 80 goto L"));
    for limit in ["n", "2000000000000000000"] {
        assert!(
            after(&text(limit), "strength", &json!({}))
                .ends_with(&format!("if i < {limit} goto L"))
        );
    }
    assert!(
        after(&text("n"), "strength", &json!({ "smallIntegers": true }))
            .ends_with("if t1 < t2 goto L")
    );
}

#[test]
fn two_counters_that_meet_are_both_eliminated() {
    let text = "lo = first; hi = last; L: lo = lo + 1; hi = hi - 1; t1 = 8 * lo; t2 = 8 * hi; xs[t1] = xs[t2]; if lo < hi goto L";
    assert_eq!(
        after(text, "strength,copy,dce", &json!({ "smallIntegers": true, "liveOut": [] })),
        "t3 = 8 * first; t4 = 8 * last; t3 = t3 + 8; t4 = t4 - 8; xs[t3] = xs[t4]; if t3 < t4 goto L"
    );
}

#[test]
fn a_pass_converts_a_function_that_is_not_in_its_form() {
    let (stages, _) = passes("sccp,sccp,copy,licm")
        .stages(&study("L: x = x + 1\nif x < 9 goto L\nprint x"))
        .unwrap();
    let names: Vec<_> = stages.iter().map(|stage| stage.topic.pass().unwrap().name).collect();
    assert_eq!(names, ["pruned-ssa", "sccp", "sccp", "copy", "unssa", "licm"]);
    assert!(
        !optimized("L: x = phi(entry: 0, L: y)\ny = x + 1\nif y < 9 goto L\nprint y", "rotate")
            .contains("phi")
    );
}

#[test]
fn a_step_shows_the_sets_that_it_rests_on() {
    let sets = |text: &str, topic: &str, step: u64| {
        let lesson = Syllabus::of(registry::topic(topic).unwrap()).open(&study(text)).unwrap();
        let written = |item: &Item| match item {
            Item::Text(text) => text.clone(),
            Item::Set(set) => {
                format!(
                    "{{{}}}",
                    set.members.iter().map(|it| &*it.text).collect::<Vec<_>>().join(" ")
                )
            }
        };
        let lines = lesson.narrate(&Moment::Step(step, None)).equation;
        let line = |it: &Equality| {
            format!("{} = {}", it.left, it.right.iter().map(written).collect::<String>())
        };
        lines.iter().map(line).collect::<Vec<_>>()
    };
    let text = "t = 4 * i; x = a[t]; y = x; if x goto L; a[0] = 1; L: u = 4 * i; k = 2; print k, y";
    assert_eq!(
        sets(text, "cse", 0),
        ["in(B2) = out(B0) ∩ out(B1)", " = {4*i a[t]} ∩ {4*i}", "available here = {4*i}"]
    );
    assert_eq!(sets(text, "copy", 0)[2], "available here = {y=x}");
    assert_eq!(sets(text, "fold", 0), ["known here = {k=2}"]);
    assert_eq!(sets(text, "deadStores", 0), ["live after it = {y}"]);
}
