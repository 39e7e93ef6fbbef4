//! GCC's dumps, against what GCC itself says of them. These need `gcc` on PATH.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tacflow::dataflow::Side;
use tacflow::output::report::RegistersReport;
use tacflow::run::{Inputs, Machine};

use crate::analyses::sets;

use crate::support::*;

pub fn output_of(command: &mut Command) -> String {
    let output = command.output().expect("gcc is on PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What GCC has made of a C file after a `pass`.
pub fn dump(file: &Path, pass: &str) -> String {
    let flags = ["-w", "-S", "-o", "/dev/null", &format!("-fdump-tree-{pass}=stdout")];
    output_of(Command::new("gcc").args(flags).arg(file))
}

fn dump_of(code: &str, pass: &str) -> String {
    let file = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
    std::fs::write(&file, code).unwrap();
    dump(file.path(), pass)
}

/// Checks each function's edges against its `succs` lines, and returns how many there are.
pub fn check_edges(dump: &str) -> usize {
    let check = |part: &str| {
        let name = part.split_once(' ').unwrap().0;
        let succs = part.lines().filter_map(|line| {
            let (from, to) = line.strip_prefix(";; ")?.split_once(" succs {")?;
            // GCC's block 1 is the exit.
            let to = to.split([' ', '}']).filter(|number| !["", "1"].contains(number));
            Some((format!("B{from}"), to.map(|number| format!("B{number}")).collect()))
        });
        let study = study_with(dump, &json!({ "function": name }));
        let ours = study.cfg.blocks.indices().map(|block| {
            let successors = study.cfg.successors(block).map(|next| study.name(next).to_string());
            (study.name(block).to_string(), successors.collect::<BTreeSet<_>>())
        });
        assert_eq!(ours.collect::<BTreeMap<_, _>>(), succs.collect(), "{part}");
    };
    dump.split(";; Function ").skip(1).map(check).count()
}

#[test]
fn every_edge_is_one_that_gcc_lists() {
    let file = root().join("tests/c/graphs.c");
    assert_eq!(check_edges(&dump(&file, "cfg")), 7);
    assert_eq!(study(&dump(&file, "gimple")).program.reading.functions.len(), 7);
}

#[test]
fn a_dump_computes_what_the_compiled_program_does() {
    let (file, folder) = (root().join("tests/c/values.c"), tempfile::tempdir().unwrap());
    let [show, program] = ["show.c", "values"].map(|name| folder.path().join(name));
    let printer = "#include <stdio.h>\nvoid show(long value) { printf(\"%ld\\n\", value); }";
    std::fs::write(&show, printer).unwrap();
    output_of(Command::new("gcc").args([&file, &show]).arg("-o").arg(&program));
    let expected = output_of(&mut Command::new(program));
    let keep_shown = |line: &str| match line.trim().strip_prefix("show (") {
        Some(value) => format!("shown = {};\n", value.trim_end_matches(");")),
        None => format!("{line}\n"),
    };
    for pass in ["gimple", "cfg"] {
        let study = study(&dump(&file, pass).lines().map(keep_shown).collect::<String>());
        let (body, inputs) = (&study.body, Inputs::default());
        let shown = body.variables.named("shown").unwrap();
        let mut machine = Machine::new(&study.program.bodies, body, &inputs, 1000).unwrap();
        let mut printed = String::new();
        while let Some(point) = machine.position() {
            machine.step_over().unwrap();
            if body.writes(body.at(point)).contains(shown) {
                printed += &(machine.describe(shown, 0).unwrap() + "\n");
            }
        }
        assert_eq!(printed, expected);
    }
}

#[test]
fn constants_fold_as_their_types_say() {
    let functions = [
        ("int f() { int a = 6, b = 3, c = a ^ b; return c; }", "c=5"),
        ("unsigned f() { unsigned u = 5; u = u - 1; return u; }", "u=4"),
        ("int f() { unsigned char c = 255; c++; return c; }", "c=0"),
    ];
    for (code, constant) in functions {
        let known = sets(&study(&dump_of(code, "cfg")), "constants", Side::Out);
        assert!(known[known.len() - 1].contains(constant), "{code}: {known:?}");
    }
}

#[test]
fn what_a_function_does_not_declare_is_global() {
    let code = "int g; void h(void);
        int f(int a) { static int n; int own; g = 1; own = 1; n = 1; h(); if (a) g = 7; return a; }";
    for pass in ["gimple", "cfg"] {
        let dump = dump_of(code, pass);
        let study = study(&dump);
        let dead = RegistersReport::of(&study, 2).unwrap().dead_stores;
        let dead = dead.iter().map(|line| dump.lines().nth(line - 1).unwrap().trim());
        assert_eq!(dead.collect::<Vec<_>>(), ["own = 1;"]);
        assert_eq!(sets(&study, "constants", Side::Out)[0], ["own=1".into()].into());
    }
}

#[test]
fn a_store_that_something_else_can_see_is_not_dead() {
    let functions = [
        "int g; int f() { g = 1; { int g = 2; h(g); } return g; }",
        "int i; int f() { for (int i = 0; i < 3; i++) h(); i = 7; return 0; }",
        "int f() { volatile int v = 1; v = 2; v = 3; return 0; }",
    ];
    for code in functions {
        let study = study(&dump_of(code, "gimple"));
        assert!(RegistersReport::of(&study, 2).unwrap().dead_stores.is_empty(), "{code}");
    }
    let hidden = study(&dump_of(functions[0], "gimple"));
    assert_eq!(hidden.body.variables.names.raw[..2], ["g".into(), "g'".into()]);
}

#[test]
fn a_jump_that_the_text_does_not_show_is_refused() {
    let dump = dump_of("int f(int n) { void *to = &&out; goto *to; out: return n; }", "gimple");
    assert!(errors(&dump)[0].message.contains("cannot follow"));
}
