//! Signs, parity and intervals: against runs, against their equations, and against every path.

use std::rc::Rc;

use proptest::prelude::*;
use serde_json::{Value, json};
use tacflow::Study;
use tacflow::cfg::{DepthFirst, PathSearch};
use tacflow::dataflow::{
    Analysis, Domain, Flat, Interval, Members, Number, Parity, Propagation, Side, Sign, Solution,
    Values, over_all_paths,
};
use tacflow::ir::{self, BinaryOp};
use tacflow::run::{Inputs, Machine};
use tacflow::syntax::Level;

use crate::analyses::sets;
use crate::command::tacflow;
use crate::model::conventions;
use crate::running::inputs;
use crate::support::*;

const ARITHMETIC: [&str; 13] =
    ["+", "+", "+", "-", "-", "*", "/", "%", "&", "|", "xor", "<<", ">>"];
const COMPARISONS: [&str; 6] = ["<", "<=", "==", "!=", ">", ">="];

/// Listings in which much is known: small constants, counters, and tests of every shape.
pub fn programs() -> impl Strategy<Value = String> {
    let pick = |from: &'static [&'static str]| prop::sample::select(from);
    let var = move || pick(&["a", "b", "c", "x"]);
    let operand =
        move || prop_oneof![var().prop_map(String::from), (-3..9).prop_map(|n: i32| n.to_string())];
    let comparison = move || {
        (var(), pick(&COMPARISONS), operand()).prop_map(|(a, op, b)| format!("{a} {op} {b}"))
    };
    let test = move || {
        prop_oneof![
            5 => comparison(),
            1 => var().prop_map(String::from),
            1 => (var(), pick(&["% 2", "& 1"]), pick(&["==", "!="]), 0..2).prop_map(|(a, part, op, b)| format!("({a} {part}) {op} {b}")),
            1 => (comparison(), pick(&["&&", "||"]), comparison()).prop_map(|(a, op, b)| format!("{a} {op} !({b})")),
        ]
    };
    let statement = prop_oneof![
        4 => (var(), operand()).prop_map(|(to, from)| format!("{to} = {from}")),
        5 => (var(), operand(), pick(&ARITHMETIC), operand()).prop_map(|(to, a, op, b)| format!("{to} = {a} {op} {b}")),
        2 => (var(), -1..3).prop_map(|(var, by)| format!("{var} = {var} + {by}")),
        1 => (var(), pick(&["-", "~", "!"]), var()).prop_map(|(to, op, from)| format!("{to} = {op}{from}")),
        2 => (var(), test()).prop_map(|(to, test)| format!("{to} = {test}")),
        5 => (pick(&["if", "ifFalse"]), test()).prop_map(|(word, test)| format!("{word} {test} goto #")),
        1 => Just("goto #".into()),
    ];
    prop::collection::vec((statement, 0..100_usize), 1..16).prop_map(|lines| {
        let line = |(at, (text, to)): (usize, &(String, usize))| {
            format!(
                "{}: {}\n",
                at + 1,
                text.replace('#', &(1 + to % (lines.len() + 1)).to_string())
            )
        };
        lines.iter().enumerate().map(line).collect()
    })
}

/// The conventions of the solver, and those of values.
pub fn abstractions() -> impl Strategy<Value = Value> {
    let widening = prop::sample::select(&["loopHeads", "loopHeads", "everywhere", "late"][..]);
    let top = prop::sample::select(&[None, Some("unknown"), Some("unreached")][..]);
    (conventions(), widening, top, any::<[bool; 2]>(), 0..4).prop_map(|(mut options, widening, top, [to_constants, no_narrowing], deaf)| {
        options["values"] = json!({ "widening": widening, "top": top, "toConstants": to_constants, "noNarrowing": no_narrowing, "ignoreConditions": deaf == 0 });
        options
    })
}

fn holds<N: Number>(number: N, value: i64) -> bool {
    number.join(&N::of(value)).unwrap_or(N::ANY) == number
}

fn takes_in<D: Domain>(wider: &Values<D>, other: &Values<D>) -> bool {
    let mut joined = wider.clone();
    joined.meet(other, D::join);
    joined == *wider
}

/// Every value that a run takes lies inside what is known of it, until one is large enough to wrap.
pub fn assert_holds_in_a_run<N: Number>(study: &Rc<Study>, inputs: &Inputs, steps: u64) {
    let solution = study.numbers::<N>().unwrap();
    let (mut machine, mut cursor) = (
        Machine::new(&study.program.bodies, &study.body, inputs, steps).unwrap(),
        solution.cursor(),
    );
    while let Some(point) = machine.position() {
        let values = study.body.variables.each().filter_map(|var| machine.variable(var)?.integer());
        if values.into_iter().any(|value| value.unsigned_abs() > 1 << 30) {
            break;
        }
        let known = cursor.seek(point);
        assert!(!known.is_unreached(), "{point:?} is reached");
        for (var, &number) in
            known.iter().filter(|_| !study.body.statements[study.body.at(point)].is_phi())
        {
            let value = machine.variable(var).and_then(ir::Value::integer);
            assert!(
                value.is_none() && machine.variable(var).is_none()
                    || value.is_some_and(|value| holds(number, value)),
                "{}={number} at {point:?}, but is {:?}",
                &study.body.variables[var],
                machine.variable(var)
            );
        }
        if machine.step_over().is_err() {
            break;
        }
    }
}

/// The sets solve the equations and, if nothing widens, are the least that do.
fn assert_solves<D: Domain>(solution: &Solution<Propagation<D>>) {
    let Solution { cfg, analysis, .. } = solution;
    let step = |out: &[Values<D>], block: ir::BlockId| {
        let mut met = if block == ENTRY { analysis.boundary() } else { Values::UNREACHED };
        cfg.blocks[block].incoming.iter().for_each(|&edge| {
            analysis.meet(&mut met, &analysis.cross(edge, &out[cfg.edges[edge].from.index()]))
        });
        met
    };
    let through = |block, mut known: Values<D>| {
        analysis.carry(cfg.body.code(block), &mut known);
        known
    };
    let found: Vec<_> =
        cfg.blocks.indices().map(|block| solution.result(block, Side::Out).clone()).collect();
    for block in cfg.blocks.indices() {
        let (top, met) = (solution.result(block, Side::In), step(&found, block));
        assert!(if analysis.widens_at(block) { takes_in(top, &met) } else { *top == met });
        assert!(through(block, top.clone()) == found[block.index()]);
    }
    let mut least: Vec<Values<D>> = vec![Values::UNREACHED; found.len()];
    for _ in 0..60 {
        least = cfg.blocks.indices().map(|block| through(block, step(&least, block))).collect();
    }
    assert!(if D::CLIMBS {
        found.iter().zip(&least).all(|(ours, least)| takes_in(ours, least))
    } else {
        found == least
    });
}

/// Following each path by itself gives the meet over all paths, which the fixed point takes in.
fn assert_all_paths<D: Domain>(solution: &Solution<Propagation<D>>) {
    let Solution { cfg, analysis, .. } = solution;
    let Some(all) = over_all_paths(analysis, cfg) else {
        return assert!(DepthFirst::of(cfg).back_edges().count() > 0);
    };
    let (mut expected, mut search) =
        (vec![Values::UNREACHED; cfg.blocks.len()], PathSearch::new(cfg));
    while let Some(path) = search.next_path() {
        let mut known = analysis.boundary();
        for (at, block) in path.blocks(cfg).into_iter().enumerate() {
            analysis.carry(cfg.body.code(block), &mut known);
            analysis.meet(&mut expected[block.index()], &known);
            known = path
                .edges
                .get(at)
                .map_or(Values::UNREACHED, |&edge| analysis.cross(edge, &known).into_owned());
        }
    }
    assert!(cfg.blocks.indices().all(|block| all[block][Side::Out] == expected[block.index()]
        && takes_in(solution.result(block, Side::Out), &expected[block.index()])));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_value_in_a_run_lies_inside_its_sign_parity_and_interval(text in programs(), options in abstractions(), values: [[i8; 4]; 4]) {

        let study = study_with(&text, &options);
        for values in values.map(|each| each.map(|value| (value % 7).to_string())) {
            let inputs = inputs(&["a", "b", "c", "x"].into_iter().zip(values.iter().map(String::as_str)).collect::<Vec<_>>());
            assert_holds_in_a_run::<Sign>(&study, &inputs, 200);
            assert_holds_in_a_run::<Parity>(&study, &inputs, 200);
            assert_holds_in_a_run::<Interval>(&study, &inputs, 200);
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_sets_solve_their_equations_and_take_in_every_path(text in programs(), options in abstractions()) {
        fn check<D: Domain>(solution: &Solution<Propagation<D>>) {
            assert_solves(solution);
            assert_all_paths(solution);
        }
        let study = study_with(&text, &options);
        check::<Flat>(&study.constants().unwrap());
        check::<Sign>(&study.numbers().unwrap());
        check::<Parity>(&study.numbers().unwrap());
        check::<Interval>(&study.numbers().unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_same_holds_of_structured_code(text in crate::claims::structured()) {
        let study = study(&text).at(Level::Plain).unwrap();
        let inputs = inputs(&[("a", "1"), ("b", "2"), ("c", "0")]);
        assert_holds_in_a_run::<Parity>(&study, &inputs, 2000);
        assert_holds_in_a_run::<Interval>(&study, &inputs, 2000);
    }
}

#[test]
fn an_operator_on_intervals_gives_just_what_it_can_on_their_members() {
    use BinaryOp::*;
    let ranges = || (-4..=4).flat_map(|low| (low..=4).map(move |high| (low, high)));
    let hull = |values: Vec<i64>| values.into_iter().map(Interval::of).reduce(Interval::hull);
    for ((a, b), (c, d)) in ranges().flat_map(|left| ranges().map(move |right| (left, right))) {
        let (left, right) = (Interval::between(a, b), Interval::between(c, d));
        let results = |op| {
            (a..=b).flat_map(move |x| {
                (c..=d).filter_map(move |y| {
                    Some((
                        x,
                        ir::Value::Integer(x).binary(op, ir::Value::Integer(y)).ok()?.integer()?,
                    ))
                })
            })
        };
        for op in [Add, Subtract, Multiply, Divide] {
            assert_eq!(
                left.apply(op, right),
                hull(results(op).map(|(_, result)| result).collect()),
                "{left} {op:?} {right}"
            );
        }
        for op in [Remainder, Power, BitAnd, BitOr, BitXor] {
            assert!(
                results(op).all(|(_, result)| holds(left.apply(op, right).unwrap(), result)),
                "{left} {op:?} {right}"
            );
        }
        for op in [Less, LessOrEqual, Equal, NotEqual, Greater, GreaterOrEqual] {
            assert_eq!(
                left.given(op, right),
                hull(results(op).filter(|&(_, result)| result == 1).map(|(x, _)| x).collect()),
                "{left} {op:?} {right}"
            );
        }
    }
}

#[test]
fn worked_cases_end_with_the_right_values() {
    let count = "k = 0; while (k < 50) k++; print(k);";
    let cases = [
        ("intervals", json!({}), count, "k=[50,50]"),
        ("intervals", json!({ "noNarrowing": true }), count, "k=[50,∞]"),
        ("intervals", json!({ "noNarrowing": true, "toConstants": true }), count, "k=[50,50]"),
        ("intervals", json!({ "noNarrowing": true, "widening": "late" }), count, "k=[50,50]"),
        ("intervals", json!({ "widening": "everywhere" }), count, "k=[50,50]"),
        ("intervals", json!({ "ignoreConditions": true }), count, "k=[0,∞]"),
        (
            "intervals",
            json!({ "widening": "late" }),
            "k = 0\nL: k = k + 1\nif c goto L\nprint k",
            "c=[0,0] k=[1,∞]",
        ),
        (
            "intervals",
            json!({}),
            "k = 0\nL: t = k < 9\nifFalse t goto M\nk = k + 1\ngoto L\nM: print k",
            "k=[9,9] t=[0,0]",
        ),
        (
            "intervals",
            json!({}),
            "a = 4611686018427387904\nb = a * 4\nc = -b",
            "a=[4611686018427387904,4611686018427387904] b=[9223372036854775807,∞] c=[-∞,-9223372036854775807]",
        ),
        (
            "intervals",
            json!({}),
            "int f(int n) { int r = 0; switch (n) { case 2: case 5: r = n; } return r; }",
            "r=[0,5]",
        ),
        (
            "intervals",
            json!({}),
            "x = 0.5\nif x > 0 goto L\nreturn\nL: y = 1\nz = x * 0",
            "y=[1,1]",
        ),
        ("intervals", json!({}), "global g\ng = 1\nx = g + f() * 0", ""),
        (
            "signs",
            json!({}),
            "a = 5\nb = -3\nc = a * b\nd = a + b\ne = 0 * n\nf = a / a",
            "a=+ b=- c=- e=0",
        ),
        (
            "intervals",
            json!({}),
            "static void f() { char c = 'z'; c += 10; System.out.println(c); }",
            "c=[132,132]",
        ),
        ("signs", json!({}), "a = 0\nb = 1 / a", "⊥"),
        ("signs", json!({ "top": "unreached" }), "a = 0\nb = 1 / a", "⊤"),
        ("parity", json!({}), "a = 2 * n\nb = a + 1\nc = b * b\nd = a / 2", "a=even b=odd c=odd"),
        ("parity", json!({}), "if n % 2 == 1 goto L\nreturn\nL: print n", "n=odd"),
        ("parity", json!({}), "if n % 2 != 1 goto L\nreturn\nL: print n", ""),
    ];
    for (analysis, values, text, expected) in cases {
        let last = sets(&study_with(text, &json!({ "values": values })), analysis, Side::Out);
        let last = last.into_iter().rfind(|set| expected.len() == 3 || !set.contains("⊥")).unwrap();
        assert_eq!(Vec::from_iter(last).join(" "), expected, "{analysis} under {values}\n{text}");
    }
}

#[test]
fn the_command_says_what_is_known_at_exit_and_over_all_paths() {
    let (_, printed, _) = tacflow("dataflow --analysis intervals -", "k = 0; while (k < 50) k++;");
    assert!(printed.contains("exit: {k=[50,50]}\n"), "{printed}");
    let text = read(&root().join("www/examples/either-order.tac"));
    let report: Value =
        serde_json::from_str(&tacflow("dataflow --analysis constants --format json -", text).1)
            .unwrap();
    assert_eq!(
        (&report["allPaths"][3][1], &report["passes"][1]["out"][3]),
        (&json!(["span=10"]), &json!([]))
    );
}
