//! Marking, exercises and exports. The exports need Graphviz's `dot` on PATH.

use assert_cmd::Command;
use proptest::prelude::*;
use serde_json::json;
use tacflow::output::Gradebook;
use tacflow::practice::{Difficulty, exercise};

use crate::command::tacflow;
use crate::model::programs;
use crate::running::{inputs, run_with};
use crate::support::*;

const LOOP: &str = "i = 0\nL: a[i] = s\ni = i + 1\nif i < n goto L\nprint a";
const RIGHT: &str = "B0: use={} def={i} in={a s n} out={i a s n}\nB1: use={i a s n} def={i} in={i a s n} out={i a s n}\nB2: use={a} def={} in={a} out={}\n";
const AWKWARD: &str = "t_1 = %t0 + $x\nif t_1 == \"<b>&amp; \\\\ \\\"}{ | ~\" goto <D.12>\nprint größe, 変数\n<D.12>: return t_1";

fn marks(program: &str, answers: &str) -> String {
    let files = [("file".into(), Ok(answers.into()))];
    Gradebook::of(&study(program), &Default::default(), false, files.into_iter()).unwrap().text()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn what_liveness_prints_gets_full_marks_however_it_is_typed(program in programs()) {
        let study = study(&program.to_string());
        let mut printed = Vec::new();
        let sets = tacflow::output::report::Sets::of(&study, &tacflow::lesson::registry::LIVENESS, &Default::default()).unwrap();
        sets.write_trace(&mut printed).and_then(|()| sets.write_result(&mut printed)).unwrap();
        let printed = String::from_utf8(printed).unwrap();
        let sloppy = printed.replace("{}", "∅").replace("=", " = ").replace("a b", "b,a").replace("use", "USE").replace('\n', "\r\n\r\n");
        for answers in [printed, format!("Name: Sam\n{sloppy}")] {
            prop_assert_eq!(marks(&program.to_string(), &answers), format!("file: {0}/{0}\n", 4 * study.cfg.blocks.len()));
        }
    }

    #[test]
    fn an_exercise_is_small_and_runs_to_its_end(seed: u32, level in 0..3_usize) {
        let text = exercise(seed, [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard][level]);
        let study = study(&text);
        prop_assert!((3..=12).contains(&study.cfg.blocks.len()) && study.cfg.blocks.iter().all(|block| block.reachable));
        let (output, error) = run_with(&text, &inputs(&[("a", "3"), ("b", "2"), ("n", "4")]), 1000);
        prop_assert_eq!((output.len(), error), (1, None), "{}", text);
    }
}

#[test]
fn a_seed_always_gives_the_same_exercise() {
    insta::assert_snapshot!(exercise(2027, Difficulty::Hard));
}

#[test]
fn a_wrong_answer_is_diagnosed() {
    let mistakes = [
        (
            "def={i} in={i a s n} out={i a s n}",
            "def={i} in={i a s n} out={a}",
            "file: 11/12",
            "also leads back to B1, along the back edge",
        ),
        ("in={a} out={}", "in={} out={a}", "file: 10/12", "in and out are swapped"),
        ("use={i a s n}", "use={a s n}", "file: 11/12", "Line 2 reads i before any write"),
        (
            "def={i} in={i a",
            "def={i a} in={i a",
            "file: 11/12",
            "stores into a, which is not a write",
        ),
        (
            "def={i} in={i a",
            "def={} in={i a",
            "file: 11/12",
            "every set would be right under another convention: def holds only",
        ),
        ("B2: use={a} def={} in={a} out={}\n", "", "file: 8/12", "use(B2) is missing"),
        (
            "B0:",
            "pass 1\nB1: out={i a s n}\nB0:",
            "file: 12/12",
            "too early: it is the value after pass 2",
        ),
        ("use={a} ", "use={a q} ", "file: 11/12", "q is not a variable"),
    ];
    for (right, wrong, score, diagnosis) in mistakes {
        let found = marks(LOOP, &RIGHT.replace(right, wrong));
        assert!(found.starts_with(score) && found.contains(diagnosis), "{wrong}: {found}");
    }
    assert!(marks("x = x + 1", "B0: use={} def={x} in={x} out={}").contains("as x = x + 1 does"));
    assert!(
        marks("read n", "B0: use={n} def={n} in={} out={}")
            .contains("Line 1 writes n, and nothing")
    );
}

#[test]
fn numbering_the_blocks_from_the_other_number_costs_nothing() {
    let renumbered = RIGHT.replace("B2", "B3").replace("B1", "B2").replace("B0", "B1");
    let note = "  Note: its blocks are numbered from B1, so its B1 is B0 here.\n";
    assert_eq!(marks(LOOP, &renumbered), format!("file: 12/12\n{note}"));
    let slipped = marks(LOOP, &renumbered.replace("use={a} ", "use={} "));
    assert!(slipped.starts_with(&format!("file: 11/12\n{note}  use(B2) should be")), "{slipped}");
}

#[test]
fn only_a_jump_is_told_that_it_ends_its_block() {
    let told = |leaders| marks(LOOP, &format!("leaders: {leaders}\n{RIGHT}"));
    assert!(told("1 2 4 5").contains("A jump ends its block"));
    assert!(told("1 2 3 5").ends_with("and it follows no jump.\n"));
    assert!(told("1 2 5 9").contains("No statement is numbered 9"));
}

#[test]
fn an_error_carried_forward_costs_once() {
    // s is left out of one use set, and so out of everything above it.
    let forgotten = marks(LOOP, &RIGHT.replace(" s", ""));
    assert!(
        forgotten.starts_with("file: 11/12") && forgotten.matches("It costs no point").count() == 4,
        "{forgotten}"
    );
    // A name that goes round the loop by itself breaks no equation, and still costs a point.
    let circular = marks(
        &format!("z = 1\n{LOOP}"),
        &RIGHT
            .replace("def={i} in={a", "def={z i} in={a")
            .replace("={i a s n} out", "={z i a s n} out")
            .replace("out={i", "out={z i"),
    );
    assert!(circular.starts_with("file: 11/12"), "{circular}");
}

#[test]
fn a_file_that_shows_no_work_has_nothing_carried_forward() {
    let empty = ["B0", "B1", "B2"]
        .map(|name| format!("{name}: use={{}} def={{}} in={{}} out={{}}\n"))
        .concat();
    assert!(marks(LOOP, &empty).starts_with("file: 3/12"));
    let everything = empty.replace("{}", "{i a s n}");
    assert!(marks(LOOP, &everything).starts_with("file: 4/12"));
    // Each of these follows from the one before, but none is right.
    let made_up = "B0: use={q} def={q} in={q r} out={q r}\nB1: use={q} def={q} in={q r} out={q r}\nB2: use={r} def={r} in={r} out={r}";
    assert!(marks(LOOP, made_up).starts_with("file: 0/12"));
    assert!(marks(LOOP, &empty.replace("{}", "")).starts_with("file: cannot be read"));
}

#[test]
fn right_answers_are_right_in_every_layout() {
    for (plain, typed) in [
        ("B1: ", "B1\n"),
        ("B1: ", "Block 1\n"),
        ("B", "Block B"),
        ("B", "- B"),
        ("\nB1", "  B1"),
        ("i a ", "i,\n  a "),
        ("=", ": "),
        (" in=", " live-in="),
        (" out=", ", Live out = "),
        ("} ", "}\n"),
        ("}\n", "}. // done\n"),
        ("{i a s n}", "i, a, s, n"),
        (" in={a} ", "\nin(B2) = use(B2) ∪ (out(B2) − def(B2)) = {a} ∪ ({} - {}) = {a}\n"),
        (" out={i a s n}\nB2", "\nout(B1) = in(B1) ∪ in(B2) = {i a s n}\nB2"),
    ] {
        assert_eq!(marks(LOOP, &RIGHT.replace(plain, typed)), "file: 12/12\n", "{typed}");
    }
    let unquoted = "Block,use,def,in,out\nB0,{},{i},{a, s, n},{i,a,s,n}\nB1,{i,a,s,n},{i},{i,a,s,n},{i,a,s,n}\nB2,{a},{},{a},{}";
    assert_eq!(marks(LOOP, unquoted), "file: 12/12\n");
    assert!(marks(LOOP, "in,out,block\n{a},{},B2").starts_with("file: 2/12"));
    assert!(marks(LOOP, &RIGHT.replace("use", "reads")).contains("cannot be read: line 1"));
    let coloured = marks(LOOP, &RIGHT.replace("B1", "\x1B[32mB1"));
    assert!(coloured.contains("cannot be read: it has a terminal's colour codes"), "{coloured}");
}

#[test]
fn check_goes_on_past_an_unreadable_file_and_writes_a_safe_gradebook() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("loop.tac", LOOP), ("=cmd.txt", RIGHT), ("photo.txt", "\0\0")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let check = |files: &[&str]| {
        Command::new(crate::command::TACFLOW)
            .current_dir(&folder)
            .args(["check", "--format", "csv", "loop.tac"])
            .args(files)
            .output()
            .unwrap()
    };
    assert!(check(&["=cmd.txt"]).status.success());
    let output = check(&["photo.txt", "absent.txt", "=cmd.txt"]);
    let rows: Vec<Vec<String>> =
        csv::Reader::from_reader(&output.stdout[..]).deserialize().map(Result::unwrap).collect();
    assert_eq!(
        (output.status.code(), &rows[0][..3], &rows[2][..3]),
        (
            Some(1),
            &["photo.txt", "", "12"].map(String::from)[..],
            &["'=cmd.txt", "12", "12"].map(String::from)[..]
        )
    );
    assert!(rows[1][3].starts_with("cannot be read"));
}

fn texts(svg: &str) -> String {
    let document = roxmltree::Document::parse_with_options(
        svg,
        roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() },
    )
    .unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn awkward_text_stays_text_in_svg_and_through_the_real_dot() {
    let through_dot = |dot: String| {
        let output = Command::new("dot")
            .arg("-Tsvg")
            .write_stdin(dot)
            .output()
            .expect("Graphviz's dot is on PATH");
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };
    for svg in [
        tacflow("cfg - --format svg --step 99", AWKWARD).1,
        through_dot(tacflow("cfg - --format dot --step 99", AWKWARD).1),
    ] {
        let found = texts(&svg);
        assert!(
            AWKWARD.lines().chain(["{%t0 $x größe 変数}"]).all(|line| found.contains(line)),
            "{found}"
        );
    }
    assert!(
        texts(&through_dot(tacflow("cfg - --format dot --dataflow", AWKWARD).1))
            .contains("t_1.1 = %t0 + $x")
    );
}

#[test]
fn tables_and_worksheets_escape_what_they_hold() {
    let formats = [
        "liveness - --format markdown",
        "liveness - --format latex",
        "dataflow - --analysis available --format csv",
    ];
    insta::assert_snapshot!(formats.map(|arguments| tacflow(arguments, AWKWARD).1).join("\n"));
    let (blank, key) = (tacflow("worksheet -", AWKWARD).1, tacflow("worksheet - --key", AWKWARD).1);
    assert!(
        key.contains("<td>{%t0 $x}</td>")
            && !blank.contains("<td>{")
            && !blank.contains("<b>")
            && blank.contains("&lt;D.12&gt;")
    );
    let json: serde_json::Value =
        serde_json::from_str(&tacflow("dataflow - --analysis busy --format json", AWKWARD).1)
            .unwrap();
    assert_eq!(json["passes"][0]["in"][0], json!(["%t0+$x"]));
}

#[test]
fn a_worksheet_asks_for_its_analysis_and_states_its_conventions() {
    let sheet = |arguments: &str| tacflow(&format!("worksheet - --key {arguments}"), LOOP).1;
    assert!(sheet("--def before-use").contains("def what it writes before any read"));
    assert!(sheet("--live-out s").contains("s is live at exit"));
    let reaching = sheet("--analysis reaching");
    assert!(
        reaching.contains("<h1>Reaching definitions: key")
            && reaching.contains("<td>{i@1 i@3}</td>")
    );
    assert!(reaching.contains(">3 i = i + 1</text>"), "the graph has line numbers");
}

#[test]
fn latex_and_tikz_keep_to_a_page() {
    let names: Vec<_> = (0..12).map(|n| format!("name{n}")).collect();
    let program = format!("{}print {}", "if a goto next\n".repeat(20), names.join(", "));
    let latex = tacflow("liveness - --format latex", &*program).1;
    // Each of two passes has tables of its own, whose two columns wrap, and takes three pages.
    assert_eq!(latex.matches("{@{}lp{13.7em}p{13.7em}@{}}").count(), 6, "{latex}");
    let tikz = tacflow("cfg - --format tikz", &*program).1;
    let numbers = |after| {
        tikz.split(after)
            .skip(1)
            .map(|rest| rest.split([',', 'p']).next().unwrap().parse::<f64>().unwrap())
    };
    let (scale, lowest) = (numbers("[scale=").next().unwrap(), numbers("pt,-").fold(0.0, f64::max));
    assert!((500.0..=540.0).contains(&(scale * lowest)), "{scale} × {lowest}");
    assert!(tacflow("cfg - --format tikz", LOOP).1.contains("[scale=1,"));
}
