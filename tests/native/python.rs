//! Python's graphs and sets, and their proof against the real interpreter, which must be 3.11 or
//! later and on PATH as `python3`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;

use serde_json::{Value, json};
use tacflow::cfg::Dominators;
use tacflow::dataflow::{self, Dominance, Side, Why};
use tacflow::ir::{BlockId, Point};
use tacflow::output::report::{PathsReport, RegistersReport};
use tacflow::syntax::{self, Language};
use tacflow::{Options, Study};

use tacflow::lesson::registry;

use crate::lessons::{Page, topics, transcript};
use crate::support::*;

fn python(arguments: &[&str]) -> String {
    let output = Command::new("python3")
        .args(arguments)
        .current_dir(root())
        .output()
        .expect("python3 is on PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn function(body: &str) -> Rc<Study> {
    study_with(
        &format!("def f(a, b):\n {}", body.replace('\n', "\n ")),
        &json!({ "function": "f" }),
    )
}

#[test]
fn the_standard_library_builds_and_its_sets_agree_with_a_search() {
    let folder =
        PathBuf::from(python(&["-c", "import os; print(os.path.dirname(os.__file__))"]).trim());
    for path in files(&folder, "py") {
        let reading = syntax::read(
            &String::from_utf8_lossy(&std::fs::read(&path).unwrap()),
            Some(Language::Python),
        );
        assert_eq!(reading.diagnostics, [], "{path:?}");
        let program = Rc::new(tacflow::study::Program::of(&reading.into(), Default::default()));
        for body in program.bodies.iter().filter(|body| body.first.is_some()) {
            let live = Study::of_body(&program, body, &Options::default()).liveness().unwrap();
            for var in body.variables.each().take(8) {
                let is_live = matches!(live.why(var, Point::top(ENTRY)), Why::Live { .. });
                assert_eq!(
                    is_live,
                    live.result(ENTRY, Side::In).contains(var),
                    "{path:?} {}",
                    body.name
                );
            }
        }
    }
}

/// Every line that Python runs and that has a statement of ours is reached by one edge, or by
/// going on within a block, from the one before.
#[test]
fn every_move_that_python_makes_is_in_the_graph() {
    let text = read(&root().join("tests/python/traced.py"));
    let traces: Value = serde_json::from_str(&python(&["tests/python/traced.py"])).unwrap();
    for (name, runs) in traces.as_object().unwrap() {
        let Study { body, cfg, .. } =
            &*study_with(&text, &json!({ "function": name, "leaders": "statements" }));
        let line = |block: BlockId| body.listing.statements[body.last(block).unwrap()].line as u64;
        let moves: BTreeSet<_> =
            cfg.edges.iter().map(|edge| (line(edge.from), line(edge.to))).collect();
        for run in runs.as_array().unwrap() {
            let mut lines: Vec<_> =
                run.as_array().unwrap().iter().filter_map(Value::as_u64).collect();
            lines.retain(|&seen| cfg.blocks.indices().any(|block| line(block) == seen));
            // Python goes back to a `with` line to leave it, and ends `except*` on an earlier line.
            let is_bookkeeping = |&(at, &seen): &(usize, &u64)| {
                let source = text.lines().nth(seen as usize - 1).unwrap().trim();
                lines[..at].contains(&seen) && (source.starts_with("with ") || name == "groups")
            };
            let lines: Vec<_> = lines
                .iter()
                .enumerate()
                .filter(|each| !is_bookkeeping(each))
                .map(|(_, &seen)| seen)
                .collect();
            assert_eq!(lines[0], line(ENTRY));
            for pair in lines.windows(2).filter(|pair| pair[0] != pair[1]) {
                assert!(
                    moves.contains(&(pair[0], pair[1])),
                    "{name} went from line {} to {}: {lines:?}",
                    pair[0],
                    pair[1]
                );
            }
        }
    }
}

#[test]
fn what_is_live_on_entry_follows_pythons_scoping() {
    let bodies = [
        ("a += 1", "a"),
        ("a, *b = g()\nreturn a, b, len, GLOBAL", ""),
        ("x, b[x] = a\nreturn x", "a b"),
        ("a: int\nb: int = 1\nreturn a + b", "a"),
        ("if (a := g()) and a > 0: return a", ""),
        ("g() and (a := 1) and a\nreturn b", "b"),
        ("g() or (a := 1)\nreturn a", "a"),
        ("x = (a := 1) if g() else 0\nreturn a", "a"),
        ("[(b := i) for i in a]\nreturn b", "a b"),
        ("import a.path, x as b\nreturn a, b", ""),
        ("del a\nb = 1", "a"),
        ("return [a for a in range(3)], {b: 1 for b in b}", "b"),
        ("return lambda a, k=b: a + k", "b"),
        ("return f'{a:{b}}'", "a b"),
        ("global x\nx = a\nreturn x", "a"),
        ("return locals()", "a b"),
        ("return super().m()", "a"),
        ("class C(a):\n b = 1\nreturn C, b", "a b"),
        // Closures.
        ("def g(): return a\nreturn g", "a"),
        ("def g(a): return a\nreturn g", ""),
        ("print()\na = 1\ndef g(): return a\nreturn g", ""),
        ("def g(): return a\nh()\na = 1", "a"),
        ("def g():\n global a\n return a\nreturn g", ""),
        // Control flow.
        ("for a in b: pass\nreturn a", "a b"),
        ("for a in b: print(a)", "b"),
        ("while True:\n a = g()\n if a: break\nreturn a", ""),
        ("try:\n g()\n a = 1\nexcept E:\n return a", "a"),
        ("try:\n return g()\nexcept E:\n return a", "a"),
        ("try:\n a = g()\nfinally:\n print(a, b)", "a b"),
        ("try:\n raise A()\nexcept B:\n a = 1\nreturn a", ""),
        ("try:\n g()\nexcept E as a:\n return a", ""),
        ("try:\n g()\nexcept* E:\n a = 1\nexcept* F:\n print(a)", "a"),
        ("with suppress(E):\n a = g()\nreturn a", "a"),
        ("with open(b) as h:\n a = h.read()\nreturn a", "b"),
        ("match g():\n case [a]: return a\n case _: b = 1\nreturn b", ""),
        ("match g():\n case [a]: pass\nreturn a", "a"),
        ("assert g(), a", "a"),
    ];
    for (body, expected) in bodies {
        let study = function(body);
        assert_eq!(
            study
                .body
                .variables
                .names_of(study.liveness().unwrap().result(ENTRY, Side::In))
                .join(" "),
            expected,
            "\n{body}"
        );
    }
}

#[test]
fn a_store_is_called_dead_just_where_it_is() {
    let bodies: [(&str, &[usize]); 12] = [
        ("for i in a:\n x = i\n y = x\nreturn 0", &[3, 4]),
        ("if a:\n x = 1\nelse:\n x = 2\nreturn 0", &[3, 5]),
        ("try:\n if a: return 1\nfinally:\n x = 1\nreturn 0", &[5]),
        ("try:\n v = a['k']\nexcept KeyError:\n return False\nreturn True", &[]),
        ("s = 1\nwith a as c:\n c.callback(lambda: s)\n s = 2\ns = None", &[]),
        ("x = 1\nreturn dir()", &[]),
        ("x = 1\ndef g(): return x\nx = 2\nreturn g()", &[2]),
        ("x = 0\ntry:\n g()\n x = 1\nexcept E:\n print(x)", &[]),
        ("it = (x for _ in a)\nx = 1\nfor v in it: print(v)\nx = 2", &[]),
        ("for i in a:\n x = 1\n b()\n x = 2\n b = lambda: x\nreturn 0", &[]),
        ("global y\nx = y = 1\na += [1]\nreturn 0", &[]),
        ("x = 1\ndel x\ny = a\nreturn 0", &[4]),
    ];
    for (body, expected) in bodies {
        assert_eq!(
            RegistersReport::of(&function(body), 2).unwrap().dead_stores,
            expected,
            "\n{body}"
        );
    }
    let counter =
        "def outer():\n n = 0\n def bump():\n  nonlocal n\n  n = 1\n  return 0\n return bump";
    let inner = study_with(counter, &json!({ "function": "outer.bump" }));
    assert!(RegistersReport::of(&inner, 2).unwrap().dead_stores.is_empty());
}

#[test]
fn a_name_is_called_unset_only_where_it_can_be() {
    let bodies = [
        ("e = 0\ntry:\n a()\nexcept ValueError as e:\n pass\nreturn e", "e"),
        ("del a\nreturn a", "a"),
        ("for x in a:\n pass\nreturn x", "x"),
        ("with a:\n b()\n x = 1\nreturn x", "x"),
        ("with a:\n x = 1\nreturn x", ""),
        ("try:\n b()\nfinally:\n for i in a: print(i)\nreturn 0", ""),
        ("try:\n try:\n  b()\n finally:\n  y = 1\nexcept E:\n return y", ""),
        ("def g():\n nonlocal n\n n = 1\ng()\nprint(n)\nn = 2", ""),
        ("if a:\n x = 1\nreturn x", "x"),
        ("for x in a:\n n = len(x)\n print(sum(n * y for y in x))", ""),
        ("try:\n r = b(a)\nfinally:\n a = 0\nreturn r", ""),
    ];
    for (body, expected) in bodies {
        let study = function(body);
        assert_eq!(
            RegistersReport::of(&study, 2).unwrap().read_before_write.join(" "),
            expected,
            "\n{body}"
        );
    }
}

#[test]
fn a_path_leaves_a_finally_as_it_came_in_and_is_listed_once() {
    let study = function("try:\n if a:\n  return 1\n b()\nfinally:\n a = 0\nreturn 2");
    let lines = |blocks: &[usize]| {
        let statements = blocks.iter().flat_map(|&id| study.body.each(id.into()));
        statements.map(|id| study.body.listing.statements[id].line).collect::<Vec<_>>()
    };
    let paths: Vec<_> =
        PathsReport::of(&study, 0).unwrap().paths.iter().map(|path| lines(&path.blocks)).collect();
    assert_eq!(paths.iter().collect::<BTreeSet<_>>().len(), paths.len());
    assert!(paths.iter().any(|path| path.contains(&8)));
    assert!(paths.iter().all(|path| path.contains(&8) <= path.contains(&5)), "{paths:?}");
}

#[test]
fn the_stepped_dominators_of_a_handler_agree_with_the_tree() {
    let cfg = &function("try:\n a()\nexcept E:\n b()").cfg;
    let sets = dataflow::solve(&Dominance(cfg), cfg, Default::default(), &mut Default::default());
    let (sets, tree) = (sets.unwrap(), Dominators::of(cfg));
    assert!(cfg.blocks.indices().all(|block| *sets.result(block, Side::Out) == tree.set(block)));
}

#[test]
fn every_function_has_a_graph_under_its_full_name() {
    let text = "class C:\n  @property\n  def m(self):\n    async def inner(): return self\n  @m.setter\n  def m(self, v): pass\nprint(C, n)";
    let module = report(text);
    assert_eq!(module["functions"], json!(["<module>", "C.m", "C.m.inner", "C.m:6"]));
    assert_eq!((&module["language"], &module["variables"]), (&json!("python"), &json!(["C", "n"])));
    let edges = &report_with("x = 1\nif (x):\n  y = 2", &json!({ "separateConditions": true }));
    assert_eq!(pluck(&edges["edges"], "condition"), json!([null, "True"]));
    assert_eq!(edges["blocks"][1]["statements"][0]["text"], "if (x)");
}

#[test]
fn pasted_code_may_be_indented_or_fenced_and_errors_have_places() {
    let text = read(&root().join("www/examples/average.py"));
    let indented: String = text.lines().map(|line| format!("    {line}\r\n")).collect();
    let options = json!({ "function": "average" });
    for pasted in [indented, format!("\u{FEFF}```python\n{text}```\n")] {
        assert_eq!(
            essence(&report_with(&pasted, &options)),
            essence(&report_with(&text, &options))
        );
    }
    let found = errors("def f():\n  x = = 1\n  return 1 +\n");
    assert_eq!(
        found.iter().map(|error| (error.line, error.column)).collect::<Vec<_>>(),
        [(2, 7), (3, 13)]
    );
    assert_eq!(errors("import os\nbreak")[0].line, 2);
}

#[test]
fn no_break_spaces_count_as_spaces() {
    let clean = "if a:\n    if b:\n        x = 1\n    x = y\nprint(x)\n";
    // The two indents of four have different lengths in bytes, and the first is as long as eight.
    let pasted = "if a:\n~~~~if~b:\n        x =\u{202F}1\n~ ~ x = y\nprint(x)\n";
    let indented: String = pasted.lines().map(|line| format!("~ {line}\n")).collect();
    let expected = report(clean);
    for text in [pasted, &indented] {
        let found = report(&text.replace('~', "\u{A0}"));
        assert_eq!(found["liveness"], expected["liveness"]);
        assert_eq!(pluck(&found["edges"], "to"), pluck(&expected["edges"], "to"));
    }
}

#[test]
fn deep_nesting_is_refused_before_anything_recurses() {
    let many = |piece: &str| piece.repeat(100_000);
    let indented: String = (0..300).map(|depth| format!("{}if x:\n", " ".repeat(depth))).collect();
    let texts = [
        many("("),
        many("-") + "x",
        "x".to_owned() + &many("+x"),
        "x".to_owned() + &many(".a()"),
        many("lambda a, b: ") + "0",
        many("1 if x or y else ") + "0",
        many("f'{"),
        many("yield 1, "),
        indented,
    ];
    for text in texts {
        let error = errors(&format!("import os\n{text}")).remove(0);
        assert!(error.message.contains("limit of 200") && error.line > 1, "{error:?}");
    }
}

#[test]
fn the_lessons_work_on_python_or_say_why_not() {
    let text = read(&root().join("www/examples/average.py"));
    insta::assert_snapshot!(transcript(
        &Page::open(&text, &json!({}), "liveness", "block").play()[9..17]
    ));
    let needs_no_values = |name: &&str| registry::topic(name).unwrap().needs_values.is_none();
    for topic in topics().into_iter().filter(needs_no_values).filter(|&it| it != "lower") {
        assert!(Page::open(&text, &json!({}), topic, "statement").play().len() > 1);
    }
    let refusal = tacflow::output::program::ssa(&study(&text), Default::default()).unwrap_err();
    assert!(
        refusal
            .to_string()
            .starts_with("SSA form is for three-address code, structured code and Bril")
    );
}

#[test]
fn a_break_is_a_jump_even_to_the_next_statement() {
    let found = report("while c:\n    break\nprint(c)");
    assert_eq!(pluck(&found["edges"], "kind"), json!(["jump", "fallthrough", "jump"]));
}
