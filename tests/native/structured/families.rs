//! One random program, spelled in every family, against liveness worked out on its tree.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use tacflow::dataflow::Side;
use tacflow::syntax::Language;

use crate::analyses::sets;
use crate::running::{inputs, run_of};
use crate::support::*;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
type Names = BTreeSet<String>;

#[derive(Clone, Debug)]
enum Statement {
    Assign(&'static str, String),
    Print(String),
    If(String, Vec<Self>, Vec<Self>),
    While(String, Vec<Self>),
}

fn programs() -> impl Strategy<Value = Vec<Statement>> {
    let operand = || select(&["a", "b", "c", "d", "1", "2"][..]);
    let applied = move |signs: &'static [&str]| {
        (select(&NAMES[..]), select(signs), operand())
            .prop_map(|(a, op, b)| format!("{a} {op} {b}"))
    };
    let value = move || prop_oneof![operand().prop_map(String::from), applied(&["+", "-"])];
    let test = move || {
        let comparison = || applied(&["<", ">", "=="]);
        let both = (comparison(), select(&["&&", "||"][..]), comparison());
        prop_oneof![3 => comparison(), 1 => both.prop_map(|(a, op, b)| format!("{a} {op} {b}"))]
    };
    let simple = prop_oneof![
        3 => (select(&NAMES[..]), value()).prop_map(|(var, value)| Statement::Assign(var, value)),
        1 => value().prop_map(Statement::Print),
    ];
    let statement = simple.prop_recursive(3, 14, 3, move |inner| {
        let body = |least| prop::collection::vec(inner.clone(), least..3);
        prop_oneof![
            (test(), body(1), body(0)).prop_map(|(test, yes, no)| Statement::If(test, yes, no)),
            (test(), body(1)).prop_map(|(test, body)| Statement::While(test, body)),
        ]
    });
    // Without a loop or a branch, it might be a listing.
    let list = prop::collection::vec(statement, 1..5);
    list.prop_filter("straight", |all| all.iter().any(|each| each.size() > 1))
}

/// How a family writes the whole, each kind of statement, and what comes between two.
struct Family {
    whole: &'static str,
    /// An assignment, output, `if`, `if` with `else`, and `while`. A `$` is a text, and a `#` a body.
    forms: [&'static str; 5],
    between: &'static str,
    /// `==`, `&&` and `||`.
    signs: [&'static str; 3],
}

const C: Family = Family {
    whole: "@",
    forms: [
        "$ = $;",
        "printf(\"%d\\n\", $);",
        "if ($) {#}",
        "if ($) {#} else {#}",
        "while ($) {#}",
    ],
    between: "\n",
    signs: ["==", "&&", "||"],
};
const WORDS: [&str; 3] = ["=", "and", "or"];
const INDENTED: Family =
    Family { forms: ["$ ← $", "print $", "if $#", "if $#else#", "while $#"], signs: WORDS, ..C };

const FAMILIES: [Family; 12] = [
    C,
    Family { whole: "void f(int a, int b, int c, int d)\n{#}", ..C },
    Family {
        whole: "void f(int a, int b, int c, int d) { @ }",
        forms: ["$=$;", "cout << $ << endl;", "if($){ @ }", "if($){ @ }else{ @ }", "for(;$;){ @ }"],
        between: " ",
        ..C
    },
    Family {
        whole: "class Main {\npublic static void f(int a, int b, int c, int d) {#}\n}",
        forms: [
            "$ = $;",
            "System.out.println($);",
            "if ($)\n{#}",
            "if ($)\n{#}\nelse\n{#}",
            "while ($)\n{#}",
        ],
        ..C
    },
    Family {
        whole: "f(a, b, c, d) {\n  var e;#}",
        forms: ["$ = $;", "output $;", C.forms[2], C.forms[3], C.forms[4]],
        ..C
    },
    Family {
        whole: "procedure f(a, b, c, d: integer);\nbegin#end;",
        forms: [
            "$ := $",
            "writeln($)",
            "if $ then begin#end",
            "if $ then\nbegin#end\nelse\nbegin#end",
            "while $ do begin#end",
        ],
        between: ";\n",
        signs: WORDS,
    },
    Family {
        forms: ["$ := $", "print $", "if $ then @ fi", "if $ then @ else @ fi", "while $ do @ od"],
        between: "; ",
        ..INDENTED
    },
    Family {
        forms: [
            "$ <- $",
            "PRINT $",
            "IF $ THEN\n@\nENDIF",
            "IF $ THEN\n@\nELSE \n@\nEND IF",
            "WHILE $ DO\n@\nEND WHILE",
        ],
        signs: ["=", "AND", "OR"],
        ..C
    },
    Family {
        forms: ["$ = $", "write $", "if $ then#end", "if $ then#else#end", "while $ do#end"],
        signs: ["==", "and", "or"],
        ..C
    },
    INDENTED,
    Family { whole: "SOME-WORK(a, b, c, d)#", ..INDENTED },
    Family {
        forms: [
            "[$ := $]^%",
            "[print $]^%",
            "if [$]^% then (@)",
            "if [$]^% then (@) else (@)",
            "while [$]^% do (@)",
        ],
        between: "; ",
        ..INDENTED
    },
];

impl Family {
    fn spell(&self, program: &[Statement]) -> String {
        let text = self.fill(self.whole, &[], &[program]);
        let mut labels = 1..;
        let labelled = text.split("^%").map(String::from);
        labelled.reduce(|text, rest| format!("{text}^{}{rest}", labels.next().unwrap())).unwrap()
    }

    /// A body is on lines of its own and indented at a `#`, and as it comes at an `@`.
    fn fill(&self, form: &str, texts: &[&str], bodies: &[&[Statement]]) -> String {
        let (mut texts, mut bodies) = (texts.iter(), bodies.iter());
        let mut body = || {
            let each = bodies.next().unwrap().iter().map(|statement| self.statement(statement));
            each.collect::<Vec<_>>().join(self.between)
        };
        let piece = |c| match c {
            '$' => C
                .signs
                .iter()
                .zip(self.signs)
                .fold(texts.next().unwrap().to_string(), |text, (c, own)| text.replace(c, own)),
            '#' => format!("\n  {}\n", body().replace('\n', "\n  ")),
            '@' => body(),
            other => other.into(),
        };
        form.chars().map(piece).collect::<String>().trim_end().into()
    }

    fn statement(&self, statement: &Statement) -> String {
        match statement {
            Statement::Assign(var, value) => self.fill(self.forms[0], &[var, value], &[]),
            Statement::Print(value) => self.fill(self.forms[1], &[value], &[]),
            Statement::If(test, yes, no) => {
                self.fill(self.forms[2 + usize::from(!no.is_empty())], &[test], &[yes, no])
            }
            Statement::While(test, body) => self.fill(self.forms[4], &[test], &[body]),
        }
    }
}

impl Statement {
    fn size(&self) -> usize {
        match self {
            Self::If(_, yes, no) => 1 + yes.iter().chain(no).map(Self::size).sum::<usize>(),
            Self::While(_, body) => 1 + body.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    /// What is live before it and before each statement in it, given what is live `after` it.
    fn live(&self, after: &Names) -> Vec<Names> {
        let read = |text: &str| -> Names {
            NAMES.into_iter().filter(|name| text.contains(name)).map(String::from).collect()
        };
        let (own, inner) = match self {
            Self::Assign(var, value) => (&(after - &read(var)) | &read(value), vec![]),
            Self::Print(value) => (after | &read(value), vec![]),
            Self::If(test, yes, no) => {
                let (yes, no) = (live(yes, after), live(no, after));
                (&(&yes[0] | no.first().unwrap_or(after)) | &read(test), [yes, no].concat())
            }
            Self::While(test, body) => {
                let leaving = after | &read(test);
                let own = &leaving | &live(body, &leaving)[0];
                let inner = live(body, &own);
                (own, inner)
            }
        };
        [vec![own], inner].concat()
    }
}

fn live(statements: &[Statement], after: &Names) -> Vec<Names> {
    statements.iter().rfold(Vec::new(), |later: Vec<Names>, statement| {
        [statement.live(later.first().unwrap_or(after)), later].concat()
    })
}

/// The same text with a number beside each line.
fn numbered(text: &str) -> String {
    text.lines().zip(1..).map(|(line, number)| format!("{number:>3}  {line}\n")).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_family_gives_the_same_graph_sets_and_run(program in programs()) {
        let given = inputs(&[("a", "1"), ("b", "2"), ("c", "0"), ("d", "3")]);
        let expected = live(&program, &Names::new());
        let spellings = FAMILIES.iter().map(|family| family.spell(&program));
        let mut first = None;
        for text in spellings.chain([C, INDENTED].map(|family| numbered(&family.spell(&program)))) {
            let study = study_with(&text, &json!({ "leaders": "statements" }));
            prop_assert_eq!(study.program.reading.language, Language::Structured, "\n{}", text);
            prop_assert_eq!(&sets(&study, "liveness", Side::In), &expected, "\n{}", text);
            prop_assert!(study.notes().is_empty(), "{:?}\n{}", study.notes(), text);

            let ways = study.cfg.blocks.indices().map(|block| study.cfg.successors(block).collect());
            let (printed, _) = run_of(&study, &given, 100);
            let found: (Vec<Vec<_>>, _) = (ways.collect(), printed);
            prop_assert_eq!(&found, &*first.get_or_insert_with(|| found.clone()), "\n{}", text);
        }
    }
}
