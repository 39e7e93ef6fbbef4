//! Whole listings whose reading could go two ways, and the errors and fixes for broken ones.
//! Single statements are tested from the tables in `docs/notations.md`.

use serde_json::json;
use tacflow::syntax::{self};

use crate::support::*;
use tacflow::dataflow::{Effect, Summarised};
use tacflow::ir::print::Role;

/// Each block as `name use/def -> successors`, with a star if it can exit.
fn outline(text: &str, options: &serde_json::Value) -> String {
    let study = study_with(text, options);
    let blocks = study.cfg.blocks.iter_enumerated().map(|(id, block)| {
        let Effect { generated, killed } = study.liveness().unwrap().analysis.local(id).clone();
        let [uses, defs] =
            [generated, killed].map(|set| study.body.variables.names_of(&set).join(","));
        let successors: String =
            study.cfg.successors(id).map(|next| format!(">{}", study.name(next))).collect();
        format!(
            "{} {uses}/{defs} {successors}{}",
            study.name(id),
            if block.can_exit() { "*" } else { "" }
        )
    });
    blocks.collect::<Vec<_>>().join("; ")
}

#[test]
fn doubtful_listings_are_read_as_documented() {
    let listings = [
        // Two targets, over several lines, as GCC prints them.
        (
            "<bb 2> [local count: 7]:\nif (a > 0)\n goto <bb 3>; [50.00%]\nelse\n goto <bb 4>; [INV]\n<bb 3> :\na = -a;\n<bb 4> :\nreturn a;",
            "B0 a/ >B1>B2; B1 a/a >B2; B2 a/ *",
        ),
        ("x = a[INV]", "B0 a,INV/x *"),
        ("if a goto else\nelse: print b", "B0 a/ >B1>B1; B1 b/ *"),
        ("if goto goto goto\ngoto: goto = 1", "B0 goto/ >B1>B1; B1 /goto *"),
        // A word that is assigned is a variable, also before the assignment.
        ("x = true\ntrue = null", "B0 true/x,true *"),
        ("end ← 3\nprint end", "B0 /end *"),
        ("x = 1\nhalt ← leader", "B0 /x *"),
        // Labels, as opposed to line numbers.
        ("A: B: x = 1", "B0 / >B1; B1 /x *"),
        ("L1: x = 1\nL2: y = x\nL3: if y goto L4", "B0 /x,y *"),
        ("L1\tx = 1\n\tif x goto L1", "B0 /x >B0*"),
        ("10: x = 1\n20:\n30: if x goto 20", "B0 /x >B1; B1 x/ >B1*"),
        ("1: int x\n2: x = y\n3: goto 1", "B0 y/x >B0"),
        ("label 7\ngoto 7", "B0 / >B0"),
        ("x = 1\nif x goto calling program\nprint y", "B0 /x >B1*; B1 y/ *"),
        // Headings and names.
        ("B3:\nx = 1\nB7:\ngoto B3", "B3 /x >B7; B7 / >B3"),
        ("B1 (1) x = 1\n(2) y = x\nB2 (3) goto B1\nB9", "B1 /x,y >B2; B2 / >B1"),
        (
            "ENTRY -> B1\nB1\nif a < b\nB1 -> B2, B3\nB2\nc < 0 ?\nB2 -> B1, B2, B3\nB3\nreturn d\nB3 -> EXIT\nEXIT",
            "B1 a,b/ >B2>B3; B2 c/ >B1>B2>B3; B3 d/ *",
        ),
        ("B1\nif a goto B1\nB1 -> B1, B2\nB2\nB2 -> EXIT", "B1 a/ >B1>B2; B2 / *"),
        ("B1\nB1 -> B2, B3\nB2\nB3\ny = x", "B1 / >B2>B3; B2 / >B3; B3 x/y *"),
        // Titles that could be read as code.
        ("Exercise (a)\nx = b", "B0 b/x *"),
        ("Code:\n1. x = 1\n2. goto 1", "B0 /x >B0"),
        ("Again:\n1. x = 1\n2. goto Again", "B0 /x >B0"),
        ("t ¬ a + b\nif ¬t goto end\nx ¬ (Node*) t", "B0 a,b/t >B1*; B1 t/x *"),
        ("Output code\nx = b", "B0 b/x *"),
        ("Output code\ncode = b", "B0 code,b/code *"),
        // A call through a variable reads it. A function may share its name with a variable.
        ("t1 = *p\nL: x = call t1, 2", "B0 p/t1 >B1; B1 t1/x *"),
        ("t1 = *p\nL: x = 1\n(call, t1, 2, x)", "B0 p/t1 >B1; B1 t1/x *"),
        ("int g (int f, int a) {\nx = f (a);\n}", "B0 f,a/x *"),
        ("max = max(a, b)\nL: max = max(c, 1)", "B0 a,b/max >B1; B1 c/max *"),
        // Semicolons.
        ("x = a\n; goto L\ny = x\nL:", "B0 a/x,y >B1; B1 / *"),
        ("add r1, r2 => r3 ; r3 = a + b", "B0 r1,r2/r3 *"),
        ("x = 1 ; set x, then wait\ny = x ; y = 2x", "B0 /x,y *"),
        ("x = 1; y = z\nprint w", "B0 z,w/x,y *"),
        // PARAM.
        ("FUNCTION f :\nPARAM a\nPARAM b\nt = call g, 1", "B0 b/t *"),
        ("FUNCTION f :\nPARAM a\nt = CALL g\nFUNCTION g :\nRETURN #1", "B0 /t *"),
        ("func f:\nparam a\nt = 1\nparam t\ncall g, 2", "B0 a/t *"),
        // Pointers.
        ("p = &x\nx = 1\nL:\n*p = y\nM:\nf()", "B0 x/p,x >B1; B1 p,y/ >B2; B2 x/ *"),
        ("q = &p->next\np = 0\nL:\nf()", "B0 p/q,p >B1; B1 / *"),
        // Words that are no variables.
        ("v := M[p]\nM[p+4] := v", "B0 p/v *"),
        ("M = 3\nv := M[p]\nw = Mem[p][2]", "B0 p,Mem/M,v,w *"),
        ("buf = int[size]", "B0 size/buf *"),
        ("def(r5)\nkeep ← r5\nuse(keep)\ndef r6\nuse r6, r7", "B0 r7/r5,keep,r6 *"),
        ("p <- alloc n\nv <- ref p\nfree p", "B0 n/p,v *"),
        ("(RD, _, _, k)", "B0 /k *"),
        ("x = 1\nBODY;\nprint x", "B0 /x *"),
        // Other ways to write a function, a label or a margin.
        ("LABEL half\nPARAM k\nk = 8\nRETURN k", "B0 /k *"),
        ("FUNC_BEGIN f\nDECL int k\nk = j\nFUNC_END f", "B0 j/k *"),
        ("func Box.size:\nreturn n", "B0 n/ *"),
        ("if k > 3 goto Fin\nk = 0\nFin", "B0 k/ >B2>B1; B1 /k >B2; B2 / *"),
        ("Step 1: k = k + 1\ngoto Step 1", "B0 k/k >B0"),
        (
            "10\nTop: if k > 3 goto Out\n11\nk = k + 1\n12\ngoto Top\n13\nOut: print k",
            "B0 k/ >B2>B1; B1 k/k >B0; B2 k/ *",
        ),
        ("| n | code | live |\n| 1 | k = m + 1 | j |", "B0 m/k *"),
        // Graphs without code.
        ("A -> B, C\nB -> D\nC -> D", "A / >B>C; B / >D; C / >D; D / *"),
        ("A --> B\nB --> C D", "A / >B; B / >C>D; C / *; D / *"),
        ("A->B A->C B->D", "A / >B>C; B / >D; C / *; D / *"),
        ("1: 2 3\n2: 3", "1 / >2>3; 2 / >3; 3 / *"),
        ("ENTRY -> A\nA -> B, EXIT\nB -> A", "A / >B*; B / >A"),
        ("digraph { D [shape=box]; A -> B; B -> D; }", "A / >B; D / *; B / >D"),
        ("| n | code |\n|---|---|\n| 1 | `k = m + 1` |", "B0 m/k *"),
        ("p = &x\nL: v <- ref p", "B0 x/p >B1; B1 p,x/v *"),
        ("1 2\n2 3", "1 / >2; 2 / >3; 3 / *"),
        ("(1,2), (2,3), (2,1)", "1 / >2; 2 / >3>1; 3 / *"),
        ("digraph G { a -> b -> a; b -> c [label=\"x\"]; }", "a / >b; b / >a>c; c / *"),
        // Bril.
        (
            "@main(c: bool) {\n x: int = frob c @g .a;\n print y;\n.a:\n}",
            "B0 c/x >B2>B1; B1 y/ >B2; B2 / *",
        ),
    ];
    for (text, expected) in listings {
        assert_eq!(outline(text, &json!({})), expected, "\n{text}");
    }
}

#[test]
fn the_language_is_that_of_the_reader_that_accepts_the_text() {
    let texts = [
        ("with open(p) as f:\n  n = total // size\nprint(n)", "python"),
        ("while x // 2 > 0:\n  x = x - 1", "python"),
        ("if c == \"#\":\n  print(c)", "python"),
        ("if a: b = 1", "python"),
        ("a = 7\nb = 2\nq = a // b\nprint(q)", "python"),
        ("a = 7\nprint(a // 2)", "python"),
        ("x = 5\nx //= 2", "python"),
        ("x = None\nprint(x)", "python"),
        ("x = a + b // leader\nprint(x)", "tac"),
        ("match x:\n  case 1:\n    y = 2", "python"),
        ("\"\"\"About.\"\"\"\nxs = [1, 2]", "python"),
        ("from \"lib.bril\" import @f;\n@main {\n n: int = call @f;\n}", "bril"),
        ("x = a + b // the sum\nprint(x)", "tac"),
        ("top:\n  x = x - 1\n  if x goto top", "tac"),
    ];
    for (text, language) in texts {
        assert_eq!(report(text)["language"], language, "\n{text}");
    }
}

#[test]
fn what_cannot_be_read_for_certain_is_refused_with_its_cause() {
    let texts = [
        (
            "k := 0 ; start Top: k := k + 1 ; count up goto Top",
            "line breaks seem to have been lost",
        ),
        ("(1) k = 0 (2) k = k + 1", "line breaks seem to have been lost"),
        ("top:\nadd, k, k, 1\nbrlt, k, 9, top", "a quadruple without brackets"),
        ("| live in | code |\n| k | j = k |", "comes before the code"),
        ("A: goto B", "B is not defined"),
        ("1, =, k, 4", "a quadruple without brackets"),
        ("L1: x = 1\ngoto L2", "did you mean L1? If it means the end, add L2: there"),
        ("@main {\nk: int = const 1;\nspeculate;\n}", "speculate is not supported"),
        ("@main {\n.a:\nk: int = const 1;\nj: int = phi k .a j .b;\n.b:\njmp .a;\n}", "move it up"),
    ];
    for (text, cause) in texts {
        let message = &errors(text)[0].message;
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn the_rules_for_leaders_split_and_name_blocks_differently() {
    let text = "1. x = 1\n2. A:\n3. y = x\n4. B: if y goto B";
    assert_eq!(outline(text, &json!({ "firstBlock": 1 })), "B1 /x >B2; B2 x/y >B3; B3 y/ >B3*");
    assert_eq!(outline(text, &json!({ "leaders": "targets" })), "B0 /x,y >B1; B1 y/ >B1*");
    assert_eq!(outline(text, &json!({ "leaders": "statements" })), "1 /x >3; 3 x/y >4; 4 y/ >4*");
}

#[test]
fn each_function_has_its_own_variables_labels_and_numbers() {
    let text = "int f (int a, int *b) {\n1: L: return a;\n}\nfunc main:\n1: L: x = f(y, z)\ng:\nBeginFunc 4\nEndFunc";
    let main = report(text);
    assert_eq!(
        (&main["functions"], &main["function"]),
        (&json!(["f", "main", "g"]), &json!("main"))
    );
    assert_eq!(main["variables"], json!(["x", "y", "z"]));
    assert_eq!(report_with(text, &json!({ "function": "f" }))["parameters"], json!(["a", "b"]));
    let refusal = tacflow::analyze(text, &options(&json!({ "function": "h" }))).err().unwrap();
    assert_eq!(refusal.to_string(), "there is no function h; this text has: f, main, g");
}

#[test]
fn bril_in_json_reads_like_bril_in_text() {
    let json = r#"{ "functions": [{ "name": "main", "args": [{ "name": "n", "type": "int" }], "instrs": [
        { "op": "alloc", "dest": "p", "type": { "ptr": "int" }, "args": ["n"] },
        { "label": "top" },
        { "op": "const", "dest": "c", "type": "bool", "value": true },
        { "op": "br", "args": ["c"], "labels": ["top", "out"] },
        { "label": "out" },
        { "op": "call", "funcs": ["main"], "args": ["p"] }] }] }"#;
    let text = "@main(n: int) {\np: ptr<int> = alloc n;\n.top:\nc: bool = const true;\nbr c .top .out;\n.out:\ncall @main p;\n}";
    assert_eq!(report(json), report(text));
    assert_eq!(report(json)["language"], "bril");
    let broken =
        errors(&json.replace(r#""top", "out""#, r#""top", "nowhere""#).replace(r#"["p"]"#, "7"));
    assert_eq!(broken.iter().map(|error| error.line).collect::<Vec<_>>(), [5, 7]);
}

#[test]
fn empty_input_gives_empty_lists() {
    for text in ["", " \n\n", "// nothing yet"] {
        let found = report(text);
        for list in [
            &found["functions"],
            &found["variables"],
            &found["blocks"],
            &found["edges"],
            &found["liveness"]["passes"],
        ] {
            assert_eq!(list, &json!([]));
        }
    }
}

#[test]
fn edges_carry_what_holds_along_them() {
    let conditions = [
        ("if (i ≥ n)", ["i >= n", "i < n"]),
        ("ifFalse t", ["t == 0", "t != 0"]),
        ("if not a = b", ["a != b", "a == b"]),
        ("if a < b and c", ["a < b && c", "not (a < b && c)"]),
        ("if !a == b", ["!a == b", "!a != b"]),
    ];
    for (test, expected) in conditions {
        assert_eq!(
            pluck(&report(&format!("{test} goto L\nL:"))["edges"], "condition"),
            json!(expected)
        );
    }
}

#[test]
fn all_errors_come_at_once_with_columns_in_characters() {
    let found = errors("\u{FEFF}größe = 𝑥 +\ny = 1\ngoto nowhere\nz = (y\nprint y ?");
    let places: Vec<_> = found.iter().map(|error| (error.line, error.column)).collect();
    assert_eq!(places, [(1, 11), (3, 6), (4, 5), (5, 9)]);
}

#[test]
fn a_broken_first_line_is_not_taken_for_a_title() {
    for line in [
        "x + 1",
        "print a b",
        "x == 1",
        "if x",
        "a[i",
        "x ◄ 1",
        "frob r1 => r2",
        "(+, a, b)",
        "(+, a, b, x),",
        "(+, a, b, x",
        "add r1, r2, r3",
        "jz y, L1",
        "gotoL1",
        "t1 a + b",
        "++i",
        "push y",
        "retrun x",
        "y",
    ] {
        assert_eq!(errors(&format!("{line}\ny = 1\nz = 2"))[0].line, 1, "{line}");
    }
    assert_eq!(errors("just some words").len(), 1);
}

#[test]
fn every_fix_mends_its_error() {
    let mended = [
        ("loop: x = 1\ngoto lop", "loop: x = 1\ngoto loop"),
        ("End: x = 1\ngoto end", "End: x = 1\ngoto End"),
        ("goto away // far", "goto away // far\naway:"),
        ("x = 1 y = 2", "x = 1\ny = 2"),
        ("x = 1\nagain\ngoto 1", "x = 1\nagain:\ngoto 1"),
        ("x == 1", "x = 1"),
        ("x = a[i", "x = a[i]"),
        ("x = 1\nretrun x", "x = 1\nreturn x"),
        ("L: if a < b L", "L: if a < b goto L"),
        ("L: goto L forever", "L: goto L // forever"),
        ("@main {\n print x\n print y;\n}", "@main {\n print x;\n print y;\n}"),
        ("@main {\n jmp .far;\n}", "@main {\n jmp .far;\n.far:\n}"),
    ];
    for (broken, expected) in mended {
        let fix = syntax::read(broken, None)
            .diagnostics
            .into_iter()
            .flat_map(|d| d.fixes)
            .next()
            .expect(broken);
        let mut text = broken.to_string();
        text.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(text, expected);
        study(&text);
    }
}

#[test]
fn words_are_coloured_by_what_they_were_taken_for() {
    let text = "A title\n(1) end: print = read // why\n(2) if print goto end";
    let reading = syntax::read(text, None);
    let with_role = |role| -> Vec<_> {
        reading.marks.iter().filter(|m| m.role == role).map(|m| &text[m.span.range()]).collect()
    };
    assert_eq!(with_role(Role::Skipped), ["A title"]);
    assert_eq!(with_role(Role::Variable), ["print", "read", "print"]);
    assert_eq!(with_role(Role::Keyword), ["if", "goto"]);
    assert_eq!(with_role(Role::Label), ["end", ":", "end"]);
    assert_eq!(with_role(Role::Comment), ["// why"]);
}
