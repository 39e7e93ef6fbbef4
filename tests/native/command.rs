//! The `tacflow` command.

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::support::*;

pub const TACFLOW: &str = env!("CARGO_BIN_EXE_tacflow");

/// The exit code, standard output and standard error.
pub fn tacflow(arguments: &str, input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let output =
        Command::new(TACFLOW).args(arguments.split(' ')).write_stdin(input).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

#[test]
fn analyze_takes_every_option_as_a_flag() {
    let text = read(&root().join("www/examples/functions.tac"));
    let flags = "--leaders targets --first-block 1 --order reverse-postorder --def before-use --update in-first \
                 --stop any-change --live-out t,a --ignore b --function gcd --language tac";
    let options = json!({
        "leaders": "targets", "firstBlock": 1, "order": "reversePostorder", "def": "beforeUse", "update": "inFirst",
        "stop": "anyChange", "liveOut": ["t", "a"], "ignore": ["b"], "function": "gcd", "language": "tac",
    });
    let (code, stdout, _) = tacflow(&format!("analyze - {flags}"), text.clone());
    assert_eq!(
        (code, serde_json::from_str::<Value>(&stdout).unwrap()),
        (0, report_with(&text, &options))
    );
}

#[test]
fn a_bad_program_exits_1_with_the_place_and_line_of_every_error() {
    let (code, stdout, stderr) = tacflow("liveness -", "x = 1\ny = x +\ngoto away");
    assert_eq!((code, stdout.as_str()), (1, ""));
    for expected in ["<stdin>:2:7", "y = x +", "<stdin>:3:6", "goto away"] {
        assert!(stderr.contains(expected), "{stderr}");
    }
}

#[test]
fn bad_usage_exits_2() {
    for arguments in [
        "liveness",
        "frobnicate -",
        "cfg - --format png",
        "cfg - --first-block 2",
        "liveness - --update in-first --stop in-change",
    ] {
        assert_eq!(tacflow(arguments, "").0, 2, "{arguments}");
    }
}

#[test]
fn a_file_that_cannot_be_read_as_text_says_so() {
    let (code, _, stderr) = tacflow("cfg no-such-file.tac", "");
    assert!(code == 1 && stderr.contains("cannot read no-such-file.tac"), "{stderr}");
    let (code, _, stderr) = tacflow("cfg -", *b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    assert!(code == 1 && stderr.contains("not a text file"), "{stderr}");
    let (code, _, stderr) = tacflow("cfg -", *b"x = gr\xF6\xDFe");
    assert!(code == 1 && stderr.contains("save the file as UTF-8"), "{stderr}");
}

#[test]
fn a_file_that_powershell_wrote_is_read() {
    let utf16: Vec<u8> = "\u{FEFF}y = x\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(tacflow("liveness -", utf16).1, "B0: use={x} def={y} in={x} out={}\npasses: 2\n");
}

#[test]
fn a_run_as_json_has_its_output_its_result_and_its_counts() {
    let run = |text| {
        let (code, stdout, _) = tacflow("run --format json -", text);
        (code, serde_json::from_str::<Value>(&stdout).unwrap())
    };
    let expected = json!({ "output": "1\n2\n", "returned": 4, "statements": 8, "operations": 5, "error": null });
    assert_eq!(run("i = 0\nL: i = i + 1\nprint i\nif i < 2 goto L\nexit(i * 2)"), (0, expected));
    let (code, failed) = run("print 1\nx = 1 / 0");
    assert_eq!((code, &failed["output"], &failed["error"]["line"]), (1, &json!("1\n"), &json!(2)));
}

#[test]
fn a_preset_sets_the_conventions_and_a_flag_overrides_it() {
    let first = |flags: &str| tacflow(&format!("liveness - {flags}"), "x = x + 1").1;
    assert!(first("--preset dragon").starts_with("B1: use={x} def={} "));
    assert!(first("--preset dragon --def anywhere").starts_with("B1: use={x} def={x} "));
    assert!(first("--preset cooper").starts_with("B0: UEVar={x} VarKill={x} "));
    assert!(tacflow("cfg - --preset dragon", "nop").1.starts_with("ENTRY:"));
}

#[test]
fn what_liveness_prints_under_any_preset_gets_full_marks_under_it() {
    let path = root().join("www/examples/largest.tac");
    for preset in tacflow::study::PRESETS.iter().map(|preset| preset.name) {
        let key = tacflow(&format!("liveness {} --preset {preset}", path.display()), "").1;
        assert_eq!(
            tacflow(&format!("check {} - --preset {preset}", path.display()), key).0,
            0,
            "{preset}"
        );
    }
}

#[test]
fn topics_are_listed_by_name_or_in_full() {
    let listed: Value = serde_json::from_str(&tacflow("topics --format json", "").1).unwrap();
    assert_eq!(pluck(&listed, "name"), json!(tacflow("topics", "").1.lines().collect::<Vec<_>>()));
    assert_eq!([&listed[0]["title"], &listed[0]["group"]], ["Three-address code", "Translate"]);
}
