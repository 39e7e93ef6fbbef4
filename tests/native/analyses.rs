//! The analyses besides liveness, against their definitions by paths and against the interpreter.

use std::collections::BTreeSet;
use std::rc::Rc;

use proptest::prelude::*;
use serde_json::json;
use tacflow::Study;
use tacflow::dataflow::Side;
use tacflow::ir::Point;
use tacflow::lesson::registry;
use tacflow::run::{Inputs, Machine};

use crate::lessons::{Page, written};
use crate::model::{ARRAY, Op, Program, Value, conventions, programs};
use crate::running::{given, values};
use crate::support::*;

/// Each constant that is known into a block is the variable's value whenever a run gets there.
pub fn assert_constants_hold(study: &Rc<Study>, inputs: &Inputs) {
    let known = sets(study, "constants", Side::In);
    let mut machine = Machine::new(&study.program.bodies, &study.body, inputs, 200).unwrap();
    while let Some(Point { block, offset }) = machine.position() {
        for fact in known[block.index()].iter().filter(|_| offset == 0) {
            let (name, value) = fact.split_once('=').unwrap();
            assert_eq!(
                machine.describe(study.body.variables.named(name).unwrap(), 0),
                Some(value.into())
            );
        }
        if machine.step_over().is_err() {
            break;
        }
    }
}

pub fn sets(study: &Rc<Study>, analysis: &str, side: Side) -> Vec<BTreeSet<String>> {
    let solved = registry::topic(analysis).unwrap().solve(study, &Default::default()).unwrap();
    let set = |block| solved.after(solved.schedule().visits(), block, side);
    study.body.layout().map(|block| set(block).iter().map(ToString::to_string).collect()).collect()
}

/// The points that control gets to from `starts`, going through only the statements that `passes`.
fn reach(program: &Program, starts: Vec<usize>, passes: impl Fn(Op) -> bool) -> BTreeSet<usize> {
    let (mut seen, mut stack) = (BTreeSet::new(), starts);
    while let Some(at) = stack.pop() {
        if seen.insert(at) && program.0.get(at).is_some_and(|&op| passes(op)) {
            stack.extend(program.next(at));
        }
    }
    seen
}

fn expression(op: Op) -> Option<String> {
    match op {
        Op::Binary(_, Value::Int(_), _, Value::Int(_)) => None,
        Op::Binary(_, a, sign, b) => Some(format!("{a}{sign}{b}")),
        Op::Load(_, index) => Some(format!("{ARRAY}[{index}]")),
        _ => None,
    }
}

/// Whether `op` may change the value of what `source` computes.
fn changes(op: Op, source: Op) -> bool {
    op.writes().is_some_and(|var| source.reads().contains(var))
        || matches!((op, source), (Op::Store(..), Op::Load(..)))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn each_analysis_meets_its_path_definition(program in programs(), options in conventions()) {
        let study: Rc<_> = study_with(&program.to_string(), &options);
        let [reaching, available, busy] = ["reaching", "available", "busy"].map(|name| sets(&study, name, Side::In));
        let (ops, end) = (&program.0, program.0.len());
        for (block, point) in study.body.blocks.iter().map(|block| block.statements[0].index()).enumerate() {
            let reaches = |(at, op): (usize, &Op)| {
                let var = op.writes()?;
                reach(&program, program.next(at), |other| other.writes() != Some(var)).contains(&point).then(|| format!("{var}@{}", at + 1))
            };
            prop_assert_eq!(&reaching[block], &ops.iter().enumerate().filter_map(reaches).collect());

            for (source, name) in ops.iter().filter_map(|&op| Some((op, expression(op)?))) {
                let computes = |op| expression(op).as_ref() == Some(&name);
                let spoilers = (0..end).filter(|&at| changes(ops[at], source)).flat_map(|at| program.next(at)).chain([0]).collect();
                prop_assert_eq!(available[block].contains(&name), !reach(&program, spoilers, |op| !computes(op)).contains(&point), "{}", name);
                let escapes = reach(&program, vec![point], |op| !computes(op)).into_iter().any(|at| at == end || changes(ops[at], source) && !computes(ops[at]));
                prop_assert_eq!(busy[block].contains(&name), !escapes, "{}", name);
            }
        }
    }

    #[test]
    fn copies_assigned_and_faint_meet_their_path_definitions(program in programs(), mut options in conventions(), is_wanted: bool) {
        options["liveOut"] = if is_wanted { json!(["a"]) } else { json!([]) };
        let study: Rc<_> = study_with(&program.to_string(), &options);
        let [copies, assigned, faint] = ["copies", "assigned", "faint"].map(|name| sets(&study, name, Side::In));
        let (ops, end, names) = (&program.0, program.0.len(), &study.body.variables.names);
        // The assignments that matter grow from none, until no more is needed by one that does.
        let mut matters: Vec<_> = ops.iter().map(|op| op.writes().is_none()).collect();
        let is_needed = |matters: &[bool], var: &str, starts| {
            let mut onward = reach(&program, starts, |op| op.writes() != Some(var)).into_iter();
            onward.any(|at| if at == end { is_wanted && var == "a" } else { matters[at] && ops[at].reads().contains(var) })
        };
        while let Some(at) = (0..end).find(|&at| !matters[at] && is_needed(&matters, ops[at].writes().unwrap(), program.next(at))) {
            matters[at] = true;
        }
        for (block, point) in study.body.blocks.iter().map(|block| block.statements[0].index()).enumerate() {
            let holding = |holds: &dyn Fn(&str) -> bool| names.iter().filter(|name| holds(name)).map(ToString::to_string).collect::<BTreeSet<_>>();
            prop_assert_eq!(&faint[block], &holding(&|var| !is_needed(&matters, var, vec![point])));
            prop_assert_eq!(&assigned[block], &holding(&|var| !reach(&program, vec![0], |op| op.writes() != Some(var)).contains(&point)));
            let available = ops.iter().filter_map(|&op| {
                let Op::Copy(to, Value::Var(from)) = op else { return None };
                let is_it = |op| matches!(op, Op::Copy(a, Value::Var(b)) if (a, b) == (to, from));
                let spoils = |&at: &usize| !is_it(ops[at]) && ops[at].writes().is_some_and(|var| var == to || var == from);
                let spoilers = (0..end).filter(spoils).flat_map(|at| program.next(at)).chain([0]).collect();
                (to != from && !reach(&program, spoilers, |op| !is_it(op)).contains(&point)).then(|| format!("{to}={from}"))
            });
            prop_assert_eq!(&copies[block], &available.collect());
        }
    }

    #[test]
    fn every_constant_is_the_value_in_a_run(program in programs(), options in conventions(), values in values()) {
        let (study, inputs): (Rc<_>, _) = (study_with(&program.to_string(), &options), given(&values));
        let known = sets(&study, "constants", Side::In);
        prop_assert_eq!(&known, &sets(&study_with(&program.to_string(), &json!({ "leaders": options["leaders"] })), "constants", Side::In));
        assert_constants_hold(&study, &inputs);
    }
}

#[test]
fn folding_pointers_calls_and_exceptions_give_the_right_sets() {
    let cases = [
        (
            "constants",
            "a = 2\nif c goto L\nb = a * 3\nd = 1\ngoto M\nL: b = 6\nd = 2\nM: e = b + 1",
            "a=2 b=6 e=7",
        ),
        ("constants", "p = &x\nx = 1\ny = 2\n*p = 3\nz = y / 0", "y=2"),
        (
            "constants",
            "A: x.1 = 6\nif c goto C\nB: x.2 = 6\nC: x.3 = phi(A: x.1, B: x.2)\ny = x.3",
            "x.1=6 x.3=6 y=6",
        ),
        ("available", "@main(a: float, b: float) {\nc: float = fadd a b;\n}", "a+b"),
        (
            "reaching",
            "B1\nd1: i = m\nd2: j = n\nB1 -> B2\nB2\nd3: i = i + 1\nB2 -> B2, EXIT",
            "d2 d3",
        ),
        ("available", "p = &x\nt = x + 1\nu = m[i]\nv = y + 1\nf()", "y+1"),
        ("available", "p = &x\nu = *p\nx = 1\nif a + 1 < b goto end", "a+1"),
        ("reaching", "func f(n):\np = &x\nx = 1\n*p = 2", "n@entry p@2 x@3 x@4"),
        ("reaching", "import g\nx = 0\ntry:\n x = 1\n x = 2\nexcept E:\n pass", "g@1 x@2 x@4 x@5"),
        ("reaching", "import g\nx = 0\nfor x in g:\n y = x\npass", "g@1 x@2 x@3 y@4"),
    ];
    for (analysis, text, expected) in cases {
        let last = sets(&study(text), analysis, Side::Out).pop().unwrap();
        assert_eq!(last.into_iter().collect::<Vec<_>>().join(" "), expected, "\n{text}");
    }
}

#[test]
fn each_analysis_has_its_own_why() {
    let text = "t = a + b\nk = 1\nif c goto L\na = 0\nk = 1\nL: u = a + b";
    let asked = [
        ("reaching", 2, 0, 1),
        ("reaching", 1, 2, 1),
        ("available", 2, 0, 0),
        ("busy", 0, 1, 0),
        ("constants", 2, 0, 3),
    ];
    let answers = asked.map(|(topic, block, offset, member)| {
        let card = Page::open(text, &json!({}), topic, "block")
            .card(json!({ "block": block, "offset": offset, "member": member }));
        format!("{} {}", written(&card["title"]), written(&card["text"]))
    });
    insta::assert_snapshot!(answers.join("\n"));
}

#[test]
fn a_symbolic_offset_is_a_constant_in_an_expression() {
    let study = study("loadAI r0, @x => r1\naddI r1, four => r2");
    let out = &sets(&study, "available", Side::Out)[0];
    assert_eq!(Vec::from_iter(out), ["*(r0+@x)", "r0+@x", "r1+@four"]);
}

#[test]
fn the_kill_of_constant_propagation_names_variables() {
    let (_, printed, _) =
        crate::command::tacflow("dataflow --analysis constants -", "x = 1\ny = x + 1");
    assert!(printed.starts_with("B0: gen={x=1} kill={x=* y=*} in={} out={x=1 y=2}"), "{printed}");
}
