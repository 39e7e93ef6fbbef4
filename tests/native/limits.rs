//! The worst shapes of input. Under a cap on memory and processor time, every command and
//! every lesson ends in an answer or in a refusal that names its limit.

use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use serde_json::json;
use tacflow::view::{Response, Session};

use crate::command::TACFLOW;
use crate::lessons::topics;

const COMMANDS: [&str; 24] = [
    "dataflow --analysis faint",
    "dataflow --analysis intervals",
    "paths --kind prime",
    "paths --kind du",
    "allocate -k 4",
    "allocate -k 4 --method linear-scan --by-web",
    "lower",
    "optimize",
    "dag",
    "optimize --trace --passes split-edges,ssa,dce,unssa",
    "analyze",
    "cfg",
    "cfg --format svg",
    "cfg --format dot",
    "structure",
    "paths",
    "ssa",
    "registers -k 4",
    "run --max-steps 100000",
    "worksheet",
    "dataflow --analysis reaching",
    "dataflow --analysis available",
    "dataflow --analysis busy",
    "dataflow --analysis constants",
];

const LOW_LEVEL: &str = "low-level code already";

/// What a command prints, or its refusal. The caps are 2 GB of address space and two minutes.
fn capped(command: &str, arguments: &str, program: &str) -> Result<String, String> {
    let script = format!("ulimit -v 2000000 -t 120; exec \"$0\" {arguments}");
    let mut shell = assert_cmd::Command::new("bash");
    let output = shell.args(["-c", &script, command]).write_stdin(program).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(format!("{errors:.400}{:.400}", String::from_utf8_lossy(&output.stdout))),
        _ => panic!("{arguments}: {}: {errors:.400}", output.status),
    }
}

fn check(program: &str, answers: &str) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, answers).unwrap();
    capped(TACFLOW, &format!("check - '{}'", file.path().display()), program)
}

/// Checks every command and lesson, and gives what `liveness` prints.
fn survive(program: &str) -> Result<String, String> {
    for command in COMMANDS {
        if let Err(refusal) = capped(TACFLOW, &format!("{command} -"), program) {
            assert!(
                refusal.contains("limit")
                    || refusal.contains(LOW_LEVEL)
                    || command.starts_with("run"),
                "{command}: {refusal}"
            );
        }
    }
    let marks = check(program, "B0: use={a} def={b} in={c} out={d}").unwrap_err();
    assert!(marks.contains("limit") || marks.contains("should be"), "check: {marks}");
    let tests = env::current_exe().unwrap();
    let lessons =
        capped(tests.to_str().unwrap(), "--ignored --nocapture limits::every_lesson", program);
    assert!(lessons.unwrap().contains("1 passed"));
    capped(TACFLOW, "liveness -", program)
}

#[test]
#[ignore = "the other tests here run it under the caps, with a program on standard input"]
fn every_lesson_is_shown_in_a_small_screen_or_names_a_limit() {
    let mut session = Session::default();
    session.edit(&io::read_to_string(io::stdin()).unwrap(), Default::default());
    for (topic, step) in topics().into_iter().flat_map(|topic| [(topic, 7), (topic, u32::MAX)]) {
        let request = json!({
            "syllabus": { "topic": topic }, "position": { "step": step, "part": 0 },
            "viewport": { "x": -500, "y": 0, "width": 1500, "height": 1000 },
            "rows": { "start": 0, "end": 24 }, "tableWidth": 140, "lines": { "start": 1, "end": 50 },
        });
        let request = serde_json::from_value(request).unwrap();
        let screen = loop {
            match session.respond(&request) {
                Response::Ask(question) => session.place(question, String::new()),
                response => break serde_json::to_value(response).unwrap()["screen"].take(),
            }
        };

        let size = screen.to_string().len();
        assert!(screen.is_object() && size < 2_000_000, "{topic} takes {size} bytes");
        if let Some(reason) = screen["unavailable"].as_str() {
            let causes = ["limit", "up to", LOW_LEVEL];
            assert!(causes.iter().any(|cause| reason.contains(cause)), "{topic}: {reason}");
        }
    }
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn past_a_limit_of_reading() {
    for (program, limit) in [
        ("x".repeat((8 << 20) + 1), "8 MB"),
        ("x = 1\n".repeat(250_001), "250,000 statements"),
        (format!("x = {}1{}", "(".repeat(100_000), ")".repeat(100_000)), "200 levels"),
        ("while (a) {".repeat(100_000) + &"}".repeat(100_000), "200 levels"),
    ] {
        assert!(survive(&program).unwrap_err().contains(limit), "{limit}");
    }
}

#[test]
fn one_line_of_8_megabytes() {
    let sets = survive(&format!("print x, \"{}\"", "a".repeat((8 << 20) - 20))).unwrap();
    assert!(sets.starts_with("B0: use={x} def={} in={x} out={}"));
}

#[test]
fn a_hundred_thousand_labels() {
    let sets = survive(&(lines(100_000, |n| format!("L{n}: x = 1")) + "return y")).unwrap();
    assert!(sets.starts_with("B0: use={} def={x} in={y} out={y}"));
}

#[test]
fn backward_jumps_that_need_a_pass_each() {
    let chain = lines(20_000, |n| format!("L{}: goto L{n}", n + 1));
    let sets = survive(&format!("goto L20000\nL0: return x\n{chain}")).unwrap();
    assert!(sets.starts_with("B0: use={} def={} in={x} out={x}"));
    assert!(sets.ends_with("passes: 20002\n"));
}

#[test]
fn thousands_of_variables_live_at_once() {
    let program =
        lines(3000, |n| format!("v{n} = {n}")) + "L:" + &lines(3000, |n| format!("print v{n}"));
    let sets = survive(&program).unwrap();
    let all: Vec<_> = (0..3000).map(|n| format!("v{n}")).collect();
    assert!(sets.contains(&format!("in={{}} out={{{}}}", all.join(" "))));
}

#[test]
fn loops_nested_five_thousand_deep() {
    let program = lines(5000, |n| format!("L{n}: i = i + 1"))
        + &lines(5000, |n| format!("if i goto L{}", 4999 - n));
    assert!(survive(&program).unwrap().starts_with("B0: use={i} def={i} in={i} out={i}"));
}

#[test]
fn every_block_jumping_to_one_label() {
    let sets = survive(&(lines(50_000, |_| "if c goto end".into()) + "end: return r")).unwrap();
    assert!(sets.starts_with("B0: use={c} def={} in={c r} out={c r}"));
}

#[test]
fn structured_code_that_is_long_where_it_could_be_deep() {
    let program = [
        format!("x = a{};", " + b".repeat(5000)),
        format!("if (x{}) x++;", " && c".repeat(3000)),
        lines(3000, |n| format!("if (x == {n}) x = 1; else")) + "x = 2;",
        format!("switch (x) {{\n{}}}\nreturn x;", lines(3000, |n| format!("case {n}: x--;"))),
    ];
    assert!(survive(&program.join("\n")).unwrap().starts_with("B0: use={a b c} def={x}"));
}

#[test]
fn one_variable_written_by_every_line() {
    let program = "x = x + 1\n".repeat(200_000);
    let sets = capped(TACFLOW, "dataflow --analysis reaching -", &program).unwrap();
    assert!(sets.contains("gen={x@200000} kill={x@1 x@2 ") && sets.contains("out={x@200000}"));
    let program = lines(200_000, |n| format!("x = x + {}", n + 1));
    for (analysis, generated) in [("available", "{} "), ("busy", "{x+1} ")] {
        let sets = capped(TACFLOW, &format!("dataflow --analysis {analysis} -"), &program).unwrap();
        assert!(sets[..60].contains(generated) && sets.contains(" x+200000}"), "{analysis}");
    }
}

#[test]
fn a_chain_of_dead_stores_in_one_block_or_in_many() {
    let chain = |lead: &str| {
        lines(20_000, |n| format!("{}t{} = t{n}", lead.replace('#', &n.to_string()), n + 1))
    };
    let python = "--function f";
    for (program, flags) in [
        (chain("") + "return c", ""),
        (chain("if c goto L#\nL#: ") + "return c", ""),
        (format!("def f(c):\n for t0 in c:\n{} return c", chain("  ")), python),
        (format!("def f(t0):\n{} try: g()\n except E: return 0", chain(" ")), python),
    ] {
        let report = capped(TACFLOW, &format!("registers -k 4 --format json {flags} -"), &program);
        let report: serde_json::Value = serde_json::from_str(&report.unwrap()).unwrap();
        assert_eq!(report["deadStores"].as_array().unwrap().len(), 20_000, "{program:.40}");
    }
}

#[test]
fn the_most_answers_to_the_largest_program_all_wrong() {
    let all = lines(499, |n| format!("print v{n}"));
    let program =
        format!("goto L198\nL0: {all}") + &lines(198, |n| format!("L{}: goto L{n}", n + 1));
    let passes = |count| {
        lines(count, |pass| {
            format!("pass {}\n", pass + 1) + &lines(200, |n| format!("B{n}: in={{v1}}"))
        })
    };
    assert!(check(&program, &passes(25)).unwrap_err().contains(": 0/800"));
    assert!(check(&program, &passes(26)).unwrap_err().contains("limit of 5,000 sets"));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut command = Command::new(TACFLOW);
    command
        .args(["liveness", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"return x").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
