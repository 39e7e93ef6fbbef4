//! One random program, spelled in many notations, gives one result.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::model::{ARRAY, Op, Program, Value, programs};
use crate::support::*;

/// In each template `{}` stands for what it wraps.
#[derive(Clone, Debug)]
pub struct Style {
    /// A line number if `first` is some, and otherwise a label.
    margin: &'static str,
    first: Option<usize>,
    form: Form,
    assign: &'static str,
    goto: &'static str,
    condition: &'static str,
    if_false: &'static str,
    print: &'static str,
    literal: &'static str,
    ending: &'static str,
    above: &'static str,
    typeset: bool,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Infix,
    Quadruple,
}

/// How a line is marked and, for line numbers, the first of them.
fn margins() -> impl Strategy<Value = (&'static str, Option<usize>)> {
    let numbers = (
        select(&["({}) ", "{}: ", "{}. ", "{}) ", "{} ", "{}\t", "| {} | ", "{}:"][..]),
        select(&[0, 1, 100, 1001][..]).prop_map(Some),
    );
    let labels = (
        select(&["{}: ", "{}:\n", "{} :", "label {}\n", "LABEL {} :\n", "{}:\n\n\t"][..]),
        Just(None),
    );
    prop_oneof![numbers, labels]
}

prop_compose! {
    pub fn styles()(
        (margin, first) in margins(),
        form in prop_oneof![4 => Just(Form::Infix), 1 => Just(Form::Quadruple)],
        assign in select(&[" = ", "=", " := ", " <- ", " ← "][..]),
        goto in select(&["goto {}", "goto ({})", "goto({})", "GOTO {}", "jump {}", "Jmp {}"][..]),
        condition in select(&["if {}", "if ({})", "IF({})"][..]),
        if_false in select(&[
            "ifFalse {}", "iffalse {}", "if_false {}", "if false {}", "if not {}", "IfZ {}",
            "ifn ({})",
        ][..]),
        print in select(&["print {}", "WRITE {}", "output {}", "print({})"][..]),
        literal in select(&["{}", "#{}", "{}.0"][..]),
        ending in select(&[
            "", ";", " ;", " // a = b", " /* goto 1 */", "  # note", " ; the next step",
            "   ← leader", "\r",
        ][..]),
        above in select(&[
            "", "Exercise 4: find the blocks\n=====\n", "func main():\n", "```\n",
            "\u{FEFF};; Function main\n",
        ][..]),
        typeset in any::<bool>(),
    ) -> Style {
        Style {
            margin, first, form, assign, goto, condition, if_false, print, literal, ending, above,
            typeset,
        }
    }
}

fn fill(template: &str, inside: impl std::fmt::Display) -> String {
    template.replace("{}", &inside.to_string())
}

impl Style {
    fn target(&self, program: &Program, at: usize) -> String {
        match self.first {
            Some(first) => (first + at).to_string(),
            None if at == program.0.len() => "done".into(),
            None => format!("L{at}"),
        }
    }

    fn value(&self, value: Value) -> String {
        match value {
            Value::Var(name) if self.typeset => name.replace('1', "₁"),
            Value::Var(name) => name.into(),
            Value::Int(value) => fill(self.literal, value),
        }
    }

    fn sign(&self, sign: &'static str) -> &'static str {
        let typeset = [("-", "–"), ("*", "×"), ("<=", "≤"), (">=", "≥"), ("!=", "≠"), ("==", "=")];
        typeset
            .into_iter()
            .find(|&(plain, _)| self.typeset && plain == sign)
            .map_or(sign, |(_, fancy)| fancy)
    }

    fn statement(&self, program: &Program, op: Op) -> String {
        let (v, assign) = (|value| self.value(value), self.assign);
        let target = op.target().map(|at| self.target(program, at)).unwrap_or_default();
        let goto = fill(self.goto, &target);
        let (infix, quadruple) = match op {
            Op::Copy(to, a) => {
                (format!("{to}{assign}{}", v(a)), format!("(:=, {}, _, {to})", v(a)))
            }
            Op::Binary(to, a, sign, b) => {
                let (a, sign, b) = (v(a), self.sign(sign), v(b));
                (format!("{to}{assign}{a} {sign} {b}"), format!("({sign}, {a}, {b}, {to})"))
            }
            Op::Load(to, i) => (
                format!("{to}{assign}{ARRAY} [ {} ]", v(i)),
                format!("(=[], {ARRAY}, {}, {to})", v(i)),
            ),
            Op::Store(i, a) => (
                format!("{ARRAY}[{}]{assign}{}", v(i), v(a)),
                format!("([]=, {}, {}, {ARRAY})", v(a), v(i)),
            ),
            Op::Print(a) => (fill(self.print, v(a)), format!("(write, -, -, {})", v(a))),
            Op::Goto(_) => (goto, format!("(j, _, _, {target})")),
            Op::If(a, sign, b, _) => {
                let (a, sign, b) = (v(a), self.sign(sign), v(b));
                (
                    format!("{} {goto}", fill(self.condition, format!("{a} {sign} {b}"))),
                    format!("(j{sign}, {a}, {b}, {target})"),
                )
            }
            Op::IfFalse(a, _) => (
                format!("{} {goto}", fill(self.if_false, v(a))),
                format!("(jz, {}, , {target})", v(a)),
            ),
            Op::Return(a) => (format!("return {}", v(a)), format!("(ret, {}, _, _)", v(a))),
        };
        match self.form {
            Form::Infix => infix,
            Form::Quadruple => quadruple,
        }
    }

    pub fn spell(&self, program: &Program) -> String {
        let line = |(at, &op): (usize, &Op)| {
            let has_margin =
                self.first.is_some() || program.0.iter().any(|op| op.target() == Some(at));
            let margin = if has_margin {
                fill(self.margin, self.target(program, at))
            } else {
                String::new()
            };
            format!("{margin}{}{}\n", self.statement(program, op), self.ending)
        };
        self.above.to_string() + &program.0.iter().enumerate().map(line).collect::<String>()
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_spelling_gives_the_same_result(program in programs(), style in styles(), by_statement: bool) {
        let options = json!({ "leaders": if by_statement { "statements" } else { "labels" } });
        let result = |text: &str| {
            let mut result = sort_names(essence(&report_with(text, &options)));
            result["names"].take();
            result
        };
        let spelled = style.spell(&program);
        prop_assert_eq!(result(&spelled), result(&program.to_string()), "\n{}", spelled);
    }
}
