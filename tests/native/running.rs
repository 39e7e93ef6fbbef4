//! The interpreter, and proof by running: SSA, dead-store removal and register allocation leave
//! what a program prints as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proptest::prelude::*;
use serde_json::json;
use tacflow::cfg::Cfg;
use tacflow::dataflow::{Input, OperationGraph};
use tacflow::ir::{BlockId, Value, VarSet};
use tacflow::output::program;
use tacflow::output::report::{RegistersReport, RunReport};
use tacflow::run::{Inputs, Machine, Recording, Replay, Script};
use tacflow::transform::ssa::{self, SsaForm, Violation};
use tacflow::{Refusal, Study};

use crate::behaviour::assert_same_output;
use crate::model::{ARRAY, NAMES, Program, programs};
use crate::support::*;

const STEPS: u64 = 300;

/// The lines that are printed, and the error if the run stopped on one.
pub fn run_with(text: &str, inputs: &Inputs, steps: u64) -> (Vec<String>, Option<String>) {
    let (printed, report) = run_of(&study(text), inputs, steps);
    let error = report.error.map(|error| format!("line {}: {}", error.line, error.message));
    (printed.lines().map(String::from).collect(), error)
}

/// What is printed, and how the run ends.
pub fn run_of(study: &Rc<Study>, inputs: &Inputs, steps: u64) -> (String, RunReport) {
    let mut printed = String::new();
    let report = RunReport::printing(study, inputs, steps, |text| {
        printed.push_str(text);
        Ok::<(), Refusal>(())
    });
    (printed, report.unwrap())
}

/// The text in SSA form, which is checked to be that.
pub fn in_ssa(text: &str, form: SsaForm) -> String {
    let printed = program::ssa(&study(text), form).unwrap();
    for body in &study(&printed).program.bodies {
        assert_eq!(ssa::verify(&Cfg::of(body)), Ok(()), "\n{text}\n{printed}");
    }
    printed
}

pub fn inputs(given: &[(&str, &str)]) -> Inputs {
    let mut inputs = Inputs::default();
    given.iter().for_each(|(name, value)| inputs.set(name, value).unwrap());
    inputs
}

/// A value for every variable of the random programs.
pub fn values() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    let array = format!(
        "[{}]",
        (-60..60).map(|index| format!("{index}:{}", index % 5)).collect::<Vec<_>>().join(",")
    );
    prop::collection::vec(-3..4_i8, NAMES.len()).prop_map(move |values| {
        NAMES
            .into_iter()
            .zip(values.iter().map(i8::to_string))
            .chain([(ARRAY, array.clone())])
            .collect()
    })
}

pub fn given(values: &[(&str, String)]) -> Inputs {
    inputs(&values.iter().map(|(name, value)| (*name, value.as_str())).collect::<Vec<_>>())
}

/// So that the returned value is compared too.
fn printing(program: &Program) -> String {
    program
        .to_string()
        .lines()
        .map(|line| match line.split_once("return ") {
            Some((number, value)) => format!("{number}print {value}; return\n"),
            None => format!("{line}\n"),
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn ssa_prints_the_same(program in programs(), values in values(), with_pointer: bool) {
        let pointer = if with_pointer { "p = &a\n*p = *p + 1\n" } else { "" };
        let (text, inputs) = (format!("{pointer}{}", printing(&program)), given(&values));
        let [minimal, pruned] = [SsaForm::Minimal, SsaForm::Pruned].map(|form| in_ssa(&text, form));
        for version in [&minimal, &pruned, &in_ssa(&pruned, SsaForm::Minimal)] {
            assert_same_output(&text, &inputs, version, &inputs);
        }
        // What is live on entry is the same, and a phi that pruning keeps has a live variable.
        let on_entry = |text: &str| sort_names(report(text)["liveness"]["passes"].as_array().unwrap().last().unwrap()["in"][0].clone());
        prop_assert_eq!(on_entry(&pruned), on_entry(&text));
    }

    #[test]
    fn phis_go_exactly_where_two_versions_meet(program in programs()) {
        let study = study(&program.to_string());
        let (body, cfg, after) = (&study.body, &study.cfg, study.in_ssa(SsaForm::Minimal, &VarSet::new()).unwrap().rewrite.log.after);
        for (var, join) in body.variables.each().flat_map(|var| cfg.blocks.indices().map(move |join| (var, join))) {
            // The writes and phis that reach the top of `join`, with none for the entry.
            let has_phi = |block: BlockId| after.entering(block, None).any(|(_, version, _)| after.variables.unversioned(version) == &body.variables[var]);
            let defines = |block| has_phi(block) || body.each(block).any(|id| body.writes(id).contains(var));
            let (mut reaching, mut seen, mut stack) = (BTreeSet::new(), BTreeSet::new(), vec![join]);
            while let Some(block) = stack.pop() {
                reaching.extend((block == 0).then_some(None));
                for source in cfg.predecessors(block).filter(|&source| cfg.blocks[source].reachable && seen.insert(source)) {
                    if defines(source) { reaching.insert(Some(source)); } else { stack.push(source) }
                }
            }
            let others = reaching.iter().filter(|&&source| source != Some(join) || !has_phi(join) || body.each(join).any(|id| body.writes(id).contains(var)));
            prop_assert_eq!(has_phi(join), others.count() > 1);
        }
    }

    #[test]
    fn a_recording_shows_what_running_to_there_does(limit in 1..100_000_usize, share in 0.0..=1.0) {
        let study = study("i = 0\nL: i = i + 1\nk = i % 7\na[k] = i\nprint i\ngoto L");
        let (functions, entry) = (study.program.bodies.to_vec(), Rc::clone(&study.body));
        let script = Script { functions, entry, inputs: Inputs::default(), step_limit: limit as u64 };
        let mut finished = 0;
        let recording = Recording::of(script, |_| finished += 1).unwrap();
        let (statements, inputs) = ((f64::from(finished) * share) as usize, Inputs::default());
        let mut machine = Machine::new(&study.program.bodies, &study.body, &inputs, u64::MAX).unwrap();
        (0..statements).for_each(|_| machine.step_over().unwrap());
        let Replay { machine: shown, earlier_lines, .. } = recording.after(statements);
        prop_assert_eq!((shown.position(), shown.tally), (machine.position(), machine.tally));
        prop_assert!(study.body.variables.each().all(|var| shown.describe(var, 9) == machine.describe(var, 9)));
        prop_assert!(machine.output.lines().skip(earlier_lines).eq(shown.output.lines()));
    }

    #[test]
    fn renaming_variables_to_their_registers_prints_the_same(program in programs(), values in values(), k in 1..6_usize) {
        let study: Rc<Study> = study(&program.to_string());
        let report = RegistersReport::of(&study, k).unwrap();
        let home = |name: &str| report.assignment.get(name).map_or(name.into(), |register| format!("R{register}"));
        let words = printing(&program).split_inclusive(|c: char| !c.is_alphanumeric()).map(|piece| {
            let (word, end) = piece.split_at(piece.len() - 1);
            home(word) + end
        }).collect::<String>();
        let mut in_registers = Inputs::default();
        for (name, value) in values.iter().filter(|(name, _)| program.is_live(name, 0, false)) {
            in_registers.set(&home(name), value).unwrap();
        }
        assert_same_output(&printing(&program), &given(&values), &words, &in_registers);
        prop_assert!(report.assignment.values().all(|&register| register < k));

        let names = &study.body.variables.names;
        let clashes = |a: &str, b: &str| {
            program.is_live(a, 0, false) && program.is_live(b, 0, false)
                || program.0.iter().enumerate().any(|(at, op)| op.writes() == Some(a) && program.is_live(b, at + 1, false))
        };
        let pairs = names.iter().enumerate().flat_map(|(at, a)| names.iter().skip(at + 1).map(move |b| [&**a, &**b]));
        prop_assert_eq!(&report.interference, &pairs.filter(|[a, b]| clashes(a, b) || clashes(b, a)).collect::<Vec<_>>());
        // A variable spills only if its neighbours hold every register.
        for spilled in &report.spilled {
            let neighbours = report.interference.iter().filter(|pair| pair.contains(spilled)).flatten();
            prop_assert_eq!(neighbours.filter_map(|name| report.assignment.get(name)).collect::<BTreeSet<_>>().len(), k);
        }
    }

    #[test]
    fn a_shortcut_does_what_the_general_way_does(program in programs(), values in values(), has_phis: bool) {
        let text = if has_phis { in_ssa(&printing(&program), SsaForm::Pruned) } else { printing(&program) };
        let (study, inputs) = (study(&text), given(&values));
        let mut quick = Machine::new(&study.program.bodies, &study.body, &inputs, STEPS).unwrap();
        let mut general = quick.clone();
        let state = |machine: &Machine| {
            let values: Vec<_> = study.body.variables.each().map(|var| machine.describe(var, 5)).collect();
            (machine.position(), machine.tally, machine.output.clone(), values)
        };
        while quick.position().is_some() {
            let outcome = quick.step();
            prop_assert_eq!((&outcome, state(&quick)), (&general.step_in_general(), state(&general)));
            if outcome.is_err() {
                break;
            }
        }
    }

    #[test]
    fn overwriting_every_dead_variable_at_every_point_changes_nothing(program in programs(), values in values()) {
        let (text, inputs) = (printing(&program), given(&values));
        let study = study(&text);
        let mut machine = Machine::new(&study.program.bodies, &study.body, &inputs, STEPS).unwrap();
        while let Some(point) = machine.position() {
            let live = study.liveness().unwrap().at(point);
            study.body.variables.each().filter(|&var| !live.contains(var)).for_each(|var| machine.set_variable(var, Value::Text("junk")).unwrap());
            if machine.step_over().is_err() {
                break;
            }
        }
        prop_assert_eq!(machine.output, run_of(&study, &inputs, STEPS).0);
    }
}

#[test]
fn programs_compute_what_they_should() {
    let programs = [
        (
            "print 9223372036854775807 + 1, -7 / 2, -7 mod 2, 2 ^ 3 ^ 2, -2 ^ 2, 2 ^ -1, 3 ^ 4294967297",
            "-9223372036854775808 -3 -1 512 -4 0 7473929035676909571",
        ),
        (
            "print 1 / 4.0, (int) 2.9, inttofloat 3, 1 < 2, not 5, 6 xor 3, \"a\\\"b\"\nprintln 1 < 2, 7",
            "0.25 2 3.0 1 0 5 a\"b true 7",
        ),
        ("a[8] = n\nb = a\nb[2] = a[8] + xs[1]\nprint a[2], *(a + 8), xs", "9 5 [3, 4]"),
        ("x = 1\np = &x\n*p = *p + 1\nprint x", "2"),
        ("read r\nread s, r\nprint r - s", "3"),
        (
            "func f(n):\nif n < 2 goto L\nreturn n * f(n - 1)\nL: return 1\nfunc main():\nprint f(5) + f(0)",
            "121",
        ),
        (
            "func sub:\nparam a\nparam b\nreturn a - b\nfunc main:\nparam 9\nparam 2\nx = call sub, 2\nprint x",
            "7",
        ),
        (
            "FUNCTION sub :\nPARAM a\nPARAM b\nt := a - b\nRETURN t\nFUNCTION main :\nARG #2\nARG #9\nx := CALL sub\nWRITE x",
            "7",
        ),
        ("func stop_all():\nhalt\nfunc main():\nprint 1\nstop_all()\nprint 2", "1"),
        // Phis take their operands all at once.
        ("i = 0\nL: a = phi(1, b)\nb = phi(2, a)\nprint a\ni = i + 1\nif i < 3 goto L", "1 2 1"),
        // New names collide with none of the user's.
        ("t1 = 1\nt1.1 = 2\nt11 = 3\nnot = 4\nprint t1, t1.1, t11, not", "1 2 3 4"),
        ("if n goto L\nunset = 1\nL: ifFalse n goto M\nunset = 2\nM: print unset", "2"),
    ];
    let inputs = inputs(&[("n", "5"), ("xs", "[3, 4]"), ("r", "1, 10"), ("s", "7")]);
    for (text, expected) in programs {
        for version in [text.into(), in_ssa(text, SsaForm::Minimal)] {
            let (lines, error) = run_with(&version, &inputs, 1000);
            assert_eq!((lines.join(" ").as_str(), error), (expected, None), "\n{version}");
        }
    }
}

#[test]
fn a_run_stops_with_the_line_and_the_cause() {
    let programs = [
        ("x = 0\nprint 1 / x", "line 2: division by zero"),
        ("x = 0\nprint y", "line 2: y is read but is not set"),
        ("a[0] = 1\nprint a[1]", "line 2: element 1 of this array is read but is not set"),
        ("nop\nf()", "line 2: f is an unknown function"),
        ("x = new Node", "line 1: the interpreter does not model new Node"),
        ("read x", "line 1: there is no input left for x"),
        ("L: goto L", "line 1: the run has reached the step limit of 100000"),
        ("func main():\nmain()", "line 2: calls nest deeper than the limit of 10,000"),
        ("func f(a):\nfunc main():\nf()", "line 3: the number of arguments is 0, but f takes 1"),
        (
            "func f():\nx = 1\nreturn &x\nfunc main():\np = f()\nprint *p",
            "line 6: this pointer is to an array that has been freed, or into a call that has returned",
        ),
    ];
    for (text, expected) in programs {
        let error = run_with(text, &Inputs::default(), 100_000).1.unwrap();
        assert!(error.starts_with(expected), "{text}: {error}");
    }
}

#[test]
fn a_phi_operand_is_live_out_of_its_own_predecessor_only() {
    let texts = [
        "if c goto B\nA: goto J\nB: nop\nJ:\nx = phi(a, b)\nprint x",
        "if c goto B\nA: goto J\nB: nop\nJ: x = φ(B: b, A: a)\nprint x",
        "@main {\nbr c .A .B;\n.A:\njmp .J;\n.B:\n.J:\nx: int = phi b .B a .A;\nprint x;\n}",
    ];
    for text in texts {
        let last = sort_names(report(text))["liveness"]["passes"][1].take();
        assert_eq!(
            (&last["out"], &last["in"][3]),
            (&json!([["a", "b"], ["a"], ["b"], []]), &json!([])),
            "{text}"
        );
    }
    assert!(
        errors("L: x = phi(a)\ngoto L")[0]
            .message
            .contains("one operand for each way into its block, and there are 2")
    );
}

#[test]
fn the_verifier_finds_both_kinds_of_violation() {
    let verdict = |text| ssa::verify(&study(text).cfg);
    assert_eq!(verdict("x = 1\nx = 2"), Err(Violation::SecondWrite(1.into(), 0.into())));
    assert_eq!(
        verdict("if c goto L\nx = 1\nL: print x"),
        Err(Violation::NotDominated(2.into(), 1.into()))
    );
    assert_eq!(
        verdict("nop\nL: x = phi(y, y)\ny = 1\ngoto L"),
        Err(Violation::NotDominated(1.into(), 1.into()))
    );
}

#[test]
fn operations_wait_for_operands_memory_and_output() {
    let graph = OperationGraph::of(
        &study("x = a * b + c\nm[0] = 1\ny = m[i]\nprint 1\nm[1] = 2\nprint x").body,
        0.into(),
    );
    let waits: Vec<Vec<_>> = graph
        .operations
        .iter()
        .map(|op| op.inputs.iter().copied().filter(|input| input.operation().is_some()).collect())
        .collect();
    let (result, after) = (Input::Result, Input::After);
    assert_eq!(
        waits,
        [
            vec![],
            vec![result(0)],
            vec![],
            vec![after(2)],
            vec![],
            vec![after(3)],
            vec![result(1), after(4)]
        ]
    );
    assert_eq!(graph.longest_chain(), [2, 3, 5]);
}

#[test]
fn free_waits_for_the_loads_before_it() {
    let graph = OperationGraph::of(
        &study("@main(p: ptr<int>) {\nv: int = load p;\nfree p;\n}").body,
        0.into(),
    );
    assert!(graph.operations[1].inputs.contains(&Input::After(0)));
}

#[test]
fn a_dead_store_that_may_fail_is_named() {
    let study = study("z = 0\nx = 1 / z\ny = z / 2\nprint 7");
    let found = RegistersReport::of(&study, 2).unwrap();
    assert_eq!((found.dead_stores, found.may_fail), (vec![1, 2, 3], vec![2]));
}

#[test]
fn dead_stores_spare_effects_and_the_results_of_a_fragment() {
    let found = |text: &str, options| {
        let study = study_with(text, &options);
        serde_json::to_value(RegistersReport::of(&study, 2).unwrap()).unwrap()
    };
    assert_eq!(
        found(
            "a = 1\nb = a\nc = f()\nread d\nm[0] = 1\nN = 2\nprint N",
            json!({ "ignore": ["N"] })
        )["deadStores"],
        json!([1, 2])
    );
    let fragment = "t = 1\nsum = sum + k";
    let asked = found(fragment, json!({}));
    assert_eq!(
        [&asked["deadStores"], &asked["needsLiveOut"], &asked["readBeforeWrite"]],
        [&json!([]), &json!(true), &json!(["sum"])]
    );
    assert_eq!(found(fragment, json!({ "liveOut": ["sum"] }))["deadStores"], json!([1]));
}

#[test]
fn the_variable_that_the_loop_does_not_touch_is_the_one_to_spill() {
    let study = study(
        "cold = 1\nhot = 0\ni = 9\nL: hot = hot + i\ni = i - 1\nif i goto L\nprint cold, cold + hot",
    );
    let report = RegistersReport::of(&study, 2).unwrap();
    assert_eq!(
        (report.spilled, report.assignment),
        (vec!["cold"], BTreeMap::from([("hot", 1), ("i", 0)]))
    );
}

#[test]
fn of_two_unset_operands_the_first_is_named() {
    let (_, error) = run_with("x = a + b", &inputs(&[]), 10);
    assert!(format!("{error:?}").contains("a is read"), "{error:?}");
}
