//! Programs that make the lessons say all that they can.

use std::path::Path;

use proptest::prelude::*;
use serde_json::{Value, json};

use tacflow::study::PRESETS;
use tacflow::transform::ssa::SsaForm;

use crate::model::{NAMES, programs};
use crate::rewriting::{shuffles, with_copies_folded};
use crate::running::in_ssa;
use crate::structure::drawn;
use crate::support::*;

/// Random listings: plain, with calls, pointers and a global, in SSA form, and drawn.
pub fn listings() -> impl Strategy<Value = String> {
    const MORE: [&str; 12] = [
        "f(#)",
        "# = f()",
        "p = &#",
        "*p = #",
        "# = *p",
        "# = a / c",
        "# = 2",
        "# = 2",
        "g = #",
        "# = g",
        "read #",
        "halt",
    ];
    let change = (0..24_usize, prop::sample::select(&MORE[..]), prop::sample::select(&NAMES[..]));
    let richer =
        (programs(), prop::collection::vec(change, 1..8)).prop_map(|(program, changes)| {
            let mut lines: Vec<_> = program.to_string().lines().map(String::from).collect();
            for (at, statement, name) in changes {
                let at = at % lines.len();
                lines[at] = format!("{}: {}", at + 1, statement.replace('#', name));
            }
            format!("global g\n{}\n", lines.join("\n"))
        });
    prop_oneof![
            3 => programs().prop_map(|program| program.to_string()),
            3 => richer,
            1 => programs().prop_map(|program| in_ssa(&program.to_string(), SsaForm::Pruned)),
            1 => shuffles().prop_map(|text| with_copies_folded(&text)),
    1 => drawn(),
        ]
}

/// A random Python function, `f`. Its body is in a loop, so that `break` may come anywhere.
pub fn python() -> impl Strategy<Value = String> {
    const SIMPLE: [&str; 12] = [
        "a = 1",
        "b = a + c",
        "c = g(b)",
        "a += b",
        "print(c)",
        "return a",
        "break",
        "continue",
        "raise E",
        "del c",
        "h = lambda: b",
        "c = a[0]",
    ];
    const COMPOUND: [&str; 9] = [
        "if a:#",
        "if (c := b) > 0:#else:#",
        "while b < c:#",
        "for c in a:#else:#",
        "try:#except E:#",
        "try:#except E as c:#else:#",
        "try:#finally:#",
        "with a as b:#",
        "match a:\n case [c]:\n  b = c\nif b:#",
    ];
    nested(&SIMPLE, &COMPOUND).prop_map(|body| {
        let body = [format!("while a:{}", indented(&body)), "return b".into()];
        format!("def f(a, b):{}", indented(&body))
    })
}

/// A random function in C, in the same way. It may end in its loop.
pub fn structured() -> impl Strategy<Value = String> {
    const SIMPLE: [&str; 16] = [
        "a = 1;",
        "b = a + c * 2;",
        "c = h(b);",
        "a += b;",
        "print(c);",
        "return a;",
        "break;",
        "continue;",
        "m[a++] = c;",
        "b = c = 2;",
        "a = b ? c++ : a + b;",
        "b && (c = a + b);",
        "g = m[b];",
        "scanf(\"%d\", &x);",
        "c = 2, b = c + 1;",
        "exit(1);",
    ];
    const COMPOUND: [&str; 9] = [
        "if (a) {#}",
        "if (b > 0 && m[b]) {#} else {#}",
        "if ((c = b) > 0 || !a--) {#} else if (x) {#}",
        "while (b < c) {#}",
        "do {#} while (--c);",
        "for (int c = 0; c < x; c++) {#}",
        "for (;;) {#}",
        "switch (a) {\ncase 1:#case 2: case 3:#}",
        "switch (b++ % 2) {\ndefault:#case 0:#}",
    ];
    (nested(&SIMPLE, &COMPOUND), prop::sample::select(&["", "return b;"][..])).prop_map(
        |(body, last)| {
            format!("int g;\nint f(int a, int b) {{\nwhile (a) {{{}}}\n{last}}}", indented(&body))
        },
    )
}

fn indented(body: &[String]) -> String {
    format!("\n {}\n", body.join("\n").replace('\n', "\n "))
}

/// Some statements. Each `#` of a `compound` one is a body.
fn nested(
    simple: &'static [&str],
    compound: &'static [&str],
) -> impl Strategy<Value = Vec<String>> {
    let simple = prop::sample::select(simple).prop_map(String::from);
    let statement = simple.prop_recursive(2, 8, 2, move |inner| {
        let bodies = prop::collection::vec(prop::collection::vec(inner, 1..3), 3);
        (prop::sample::select(compound), bodies).prop_map(|(form, bodies)| {
            bodies
                .iter()
                .fold(form.to_string(), |form, body| form.replacen('#', &indented(body), 1))
        })
    });
    prop::collection::vec(statement, 1..4)
}

/// The conventions of each preset, and the orders that none of them has.
pub fn presets() -> impl Iterator<Item = Value> {
    let others = [
        json!({ "leaders": "targets", "order": "postorder", "liveOut": "all" }),
        json!({ "order": "worklist" }),
    ];
    PRESETS.iter().map(|preset| json!(preset.to_options())).chain(others)
}

/// The page's examples and some odd programs, each with the options that it needs.
pub fn corpus() -> impl Iterator<Item = (String, Value)> {
    let folders = [root().join("www/examples"), root().join("tests/programs/claims")];
    let paths = folders.into_iter().flat_map(|folder| {
        ["tac", "py", "c", "txt"].map(|extension| files(&folder, extension)).concat()
    });
    paths.map(|path| with_options(&path))
}

/// Programs that give the optimisations odd things to say.
pub fn hard_to_optimise() -> impl Iterator<Item = (String, Value)> {
    files(&root().join("tests/programs/optimising"), "tac")
        .into_iter()
        .map(|path| with_options(&path))
}

/// Programs and conventions that give intervals odd things to say.
pub fn odd_values() -> [(String, Value); 5] {
    let counting = || read(&root().join("www/examples/climbing.tac"));
    [
        (counting(), json!({ "order": "worklist" })),
        (counting(), json!({ "values": { "widening": "everywhere", "noNarrowing": true } })),
        ("a = 0\nb = 1 / a".into(), json!({})),
        ("a = 1\nif c goto L\na = 3\nL: if a == 2 goto M\nreturn\nM: print a".into(), json!({})),
        ("if a > 0 goto L\nb = 1\nL: b = a * 2".into(), json!({})),
    ]
}

fn with_options(path: &Path) -> (String, Value) {
    let own = path.with_extension("json");
    (read(path), if own.exists() { read_json(&own) } else { json!({}) })
}
