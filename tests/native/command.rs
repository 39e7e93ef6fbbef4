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
