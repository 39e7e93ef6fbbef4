//! Worked cases: what a statement touches, which reader a text goes to, and what is said of it.

use serde_json::json;
use tacflow::syntax::{self, Language};

use crate::docs::{code, rows};
use crate::running::{inputs, run_with};
use crate::support::*;

#[test]
fn a_statement_reads_and_writes_what_the_table_says() {
    for row in rows("| Written | Reads first | Always writes |") {
        for statement in code(&row[0]) {
            let found = report_with(&statement, &json!({ "language": "structured" }));
            let set = |field: &str| {
                let names = sort_names(found["blocks"][0][field].clone());
                serde_json::from_value::<Vec<String>>(names).unwrap().join(" ")
            };
            assert_eq!([set("use"), set("def")], row[1..3], "{statement}");
        }
    }
}

#[test]
fn each_family_in_the_table_is_recognised() {
    for text in rows("| Family | Looks like |").iter().flat_map(|row| code(&row[1])) {
        assert_eq!(study(&text).program.reading.language, Language::Structured, "{text}");
    }
}

#[test]
fn a_text_that_two_readers_accept_goes_to_the_right_one() {
    let cases = [
        ("scanf(\"%d\", &x);\ny = x + 1;", Language::Structured),
        ("y = 1;\nSystem.out.println(y);", Language::Structured),
        ("var x;\nx = input;\noutput x;", Language::Structured),
        ("#define N 4\ny = N * 2;", Language::Structured),
        ("x := 1; while x < n do x := 2 * x", Language::Structured),
        ("x := 1 ; if all is well, this is the start", Language::Tac),
        ("x = input;\ny = x;", Language::Tac),
        ("x = a + b * c", Language::Tac),
        ("x := 1;\ny := x ^ 2;", Language::Tac),
        ("L: if x < n then goto M else goto L\nM: return x", Language::Tac),
        ("int f(int n) {\nL: n = n - 1;\nif (n > 0) goto L;\nreturn n;\n}", Language::Tac),
        ("while x < n:\n    x = x + 1", Language::Python),
        ("if a:\n    b = {1: 2}\nelse:\n    b = 3;", Language::Python),
        ("for i in range(3):\n    s = s ^ i", Language::Python),
    ];
    for (text, language) in cases {
        assert_eq!(study(text).program.reading.language, language, "{text}");
    }
}

#[test]
fn errors_come_all_at_once_and_a_missing_brace_points_at_the_open_one() {
    let text = "int f(int n) {\n  int s = 0;\n  while (n > 0) {\n    s = s + ;\n    if (n % 2 {\n      break;\n    }\n    n == n - 1\n  return s;\n}";
    let found = errors(text).into_iter().map(|error| (error.line, error.column, error.message));
    let expected = [
        (3, 17, "this { is never closed"),
        (4, 11, "an operand is missing after +"),
        (5, 8, "this ( is never closed"),
        (8, 5, "n == n - 1 is not a statement: == compares, and = assigns"),
    ];
    assert_eq!(
        found.collect::<Vec<_>>(),
        expected.map(|(line, column, message)| (line, column, message.into()))
    );
}

#[test]
fn what_could_be_read_in_two_ways_gets_a_note() {
    for row in rows("| Written | The note says |") {
        for text in code(&row[0]) {
            let notes = syntax::read(&text, None).diagnostics;
            assert!(
                matches!(&notes[..], [only] if !only.is_error() && only.message.contains(&row[1])),
                "{text}: {notes:?}"
            );
        }
    }
}

#[test]
fn what_a_run_cannot_model_has_sets_and_stops_the_run() {
    let cases = [
        "union u { int i; float f; } v;\nint main(void) { v.f = 1; return v.i; }",
        "int one(void) { return 1; }\nint main(void) { int (*f)(void) = one; return f(); }",
        "int main(void) { unsigned long big = 0; big--; return big > 5; }",
        "int main(void) { double d = 1; return *(int *) &d; }",
        "int main(void) { int below = -1; return below < sizeof(int); }",
        "int main(void) { long double d = 1; return d / 3 > 0; }",
        "x = 0;\nwhile (*) { x++; }",
    ];
    for text in cases {
        assert!(study(text).liveness().is_ok());
        let (printed, error) = run_with(text, &inputs(&[]), 1000);
        assert!(
            printed.is_empty() && error.is_some_and(|error| !error.contains("limit")),
            "{text}"
        );
    }
}

#[test]
fn programs_of_other_families_print_what_their_last_line_says() {
    for path in files(&root().join("tests/programs/structured"), "txt") {
        let text = read(&path);
        let (_, expected) = text.trim_end().rsplit_once("// prints ").unwrap();
        for form in [text.clone(), super::lowered(&text, &json!({}))] {
            let (printed, _) = super::outcome(&form, &inputs(&[]));
            assert_eq!(printed.trim_end().replace('\n', " / "), expected, "{path:?}\n{form}");
        }
    }
}

#[test]
fn a_statement_over_several_lines_is_shown_without_their_numbers_and_comments() {
    let text = "1 while (x > 0 && // so far\n2        y > 0)\n3   x = x -\n4       y;";
    let study = study(text);
    let shown: Vec<_> = study.body.listing.statements.iter().map(|each| &*each.text).collect();
    assert_eq!(shown, ["while (x > 0 && y > 0)", "x = x - y"]);
}

#[test]
fn a_misspelt_keyword_never_starts_a_function() {
    let cases = [
        "s = 0;\nforall (i) { s = s + b; }\nprint(s);",
        "whlie (x > 0) {\n  x = x - 1;\n}",
        "int f(int x) {\n  int y = 0;\n  unless (x) { y = y + 1; }\n  return y;\n}",
    ];
    for (text, language) in
        cases.iter().flat_map(|text| [(text, None), (text, Some(Language::Tac))])
    {
        let found = syntax::read(text, language).diagnostics;
        assert!(
            found.iter().any(|each| each.message.contains("is not a keyword")),
            "{text}: {found:?}"
        );
    }
}

#[test]
fn an_edge_is_labelled_in_the_users_own_terms() {
    let text = "int f(String s, int[] all) {\nfor (int k : all)\nif (s.charAt(k) > 0) return k;\n}";
    let labels = pluck(&report(text)["edges"], "condition");
    assert_eq!(sort_names(labels), json!(["all has more", "s[k] <= 0", "s[k] > 0"]));
}
