//! Objects and offsets in a run, and the values that Bril adds.

use tacflow::transform::ssa::SsaForm;

use crate::running::{in_ssa, inputs, run_with};
use crate::support::study;

fn outcome(text: &str) -> String {
    let (mut lines, error) = run_with(text, &inputs(&[]), 1000);
    lines.extend(error);
    lines.join("\n")
}

fn bril(body: &str) -> String {
    format!("@main {{\n{}\n}}", body.replace("; ", ";\n"))
}

const TWO_CELLS: &str =
    "one: int = const 1; two: int = const 2; p: ptr<int> = alloc two; q: ptr<int> = ptradd p one; ";

#[test]
fn a_pointer_is_an_object_and_an_offset() {
    let programs = [
        (bril(&format!("{TWO_CELLS}store q two; store p one; v: int = load q; print v; free p;")), "2"),
        ("a[1, 2] = 3\na[2, 1] = 4\nprint a[1, 2]".into(), "3"),
        ("a[0] = 4\np = &a\nq = p + 4\n*q = *p\nprint a[4]".into(), "4"),
        ("p = 100\nM[p + 4] = 7\nq = 104\nprint M[q]".into(), "7"),
        ("p = alloc 2\n*p = 5\nq = p + 1\n*q = 6\nprint *p, p[1]\nfree p".into(), "5\n6"),
        ("loadI 1024 => r1\nloadI 7 => r2\nstore r2 => r1\noutput 1024".into(), "7"),
        ("loadI 1 => r1\nloadI 7 => r2\ncomp r1, r2 => cc\ncbr_LT cc -> A, B\nA: write r2\nB: nop".into(), "7"),
        ("x = -9223372036854775808\nprint x".into(), "-9223372036854775808"),
    ];
    for (text, expected) in programs {
        assert_eq!(
            [outcome(&text), outcome(&in_ssa(&text, SsaForm::Pruned))],
            [expected; 2],
            "\n{text}"
        );
    }
}

#[test]
fn a_misuse_of_memory_stops_the_run_at_its_line() {
    let misuses = [
        ("r: ptr<int> = ptradd p two; store r one;", "line 7", "outside"),
        ("v: int = load q;", "line 6", "is not set"),
        ("free p; store q one;", "line 7", "freed"),
        ("free q;", "line 6", "free"),
    ];
    for (body, line, cause) in misuses {
        let error = outcome(&bril(&format!("{TWO_CELLS}{body}")));
        assert!(error.starts_with(line) && error.contains(cause), "{body}: {error}");
    }
}

#[test]
fn bril_prints_and_converts_as_its_specification_says() {
    let programs = [
        (
            "x: float = const 25000000000; y: float = const 3; print x y;",
            "2.50000000000000000e+10 3.00000000000000000",
        ),
        ("x: float = const 0.00000000000025; print x;", "2.49999999999999995e-13"),
        (
            "z: float = const 0; o: float = const 1; x: float = fdiv o z; n: float = fdiv z z; print x n z;",
            "Infinity NaN 0.00000000000000000",
        ),
        (
            "t: char = const '\\t'; a: char = const 'a'; n: int = char2int a; print a t n;",
            "a \t 97",
        ),
        (
            "x: float = const 1; b: int = float2bits x; y: float = bits2float b; print b y;",
            "4607182418800017408 1.00000000000000000",
        ),
        ("u: int = undef; set x u; v: int = const 4; set x v; x: int = get; print x;", "4"),
    ];
    for (body, expected) in programs {
        assert_eq!(outcome(&bril(body)), expected, "{body}");
    }
    let (printed, _) = run_with("@main(x: float) {\nprint x;\n}", &inputs(&[("x", "3")]), 10);
    assert_eq!(printed, ["3.00000000000000000"]);
}

#[test]
fn an_input_is_for_the_function_that_is_run() {
    let text = "func f():\nlocal k\nprint k\nfunc main():\nprint k\nf()";
    let (printed, error) = run_with(text, &inputs(&[("k", "3")]), 100);
    assert_eq!(printed, ["3"]);
    assert!(error.unwrap().starts_with("line 3: k is read but is not set"));
    let error = run_with("print a[0]", &inputs(&[("a", "3, 1, 4")]), 100).1.unwrap();
    assert!(error.contains("has brackets, as in [3, 1, 4]"), "{error}");
}

#[test]
fn an_input_is_a_name_that_no_statement_assigns() {
    for (text, expected) in [
        ("p = &x\n*p = 1\nprint x, y", ["x", "y"]),
        ("p = &x;\nwhile (c && (x = y)) { *p = 2; }\nreturn x;", ["c", "y"]),
    ] {
        let body = &study(text).body;
        let mut names: Vec<_> = body.inputs().iter().map(|var| &body.variables[var]).collect();
        names.sort_unstable();
        assert_eq!(names, expected, "{text}");
    }
}
