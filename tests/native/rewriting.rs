//! Every pass, proved by running.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use tacflow::Study;
use tacflow::cfg::Cfg;
use tacflow::ir::{
    self, Action, Body, Edit, Flaw, Log, Place, Point, Rewriter, Statement, Term, VarId, VarSet,
};
use tacflow::lesson::{Applied, Pipeline, registry};
use tacflow::output::program;
use tacflow::run::Inputs;
use tacflow::syntax::{self, Labelling};
use tacflow::transform::ssa::{self, SsaForm};

use crate::behaviour::{Terms, difference};
use crate::command::tacflow;
use crate::model::{self, ARRAY, NAMES};
use crate::printing::assert_read_back;
use crate::running::{given, inputs, run_with, values};
use crate::spellings::styles;
use crate::structure::drawn;
use crate::support::*;
use crate::wide;

pub fn passes(names: &str) -> Pipeline {
    Pipeline {
        passes: registry::passes_named(&names.split(',').collect::<Vec<_>>()).unwrap(),
        repeats: false,
    }
}

pub fn optimized(text: &str, names: &str) -> String {
    program::optimize(&study(text), &passes(names), false).unwrap()
}

pub fn any_passes() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(
        select(registry::passes().map(|(name, _)| name).collect::<Vec<_>>()),
        1..5,
    )
}

/// Inputs for the wide programs. Each name can be read a few times, and some are left unset.
pub fn wide_inputs() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    (values(), prop::option::weighted(0.2, select(&NAMES[..]))).prop_map(|(values, unset)| {
        let repeated = |(name, value): (_, String)| {
            (name, if name == ARRAY { value } else { format!("{value},2,1,0,3") })
        };
        values
            .into_iter()
            .filter(|&(name, _)| Some(name) != unset)
            .map(repeated)
            .chain([("g", "4".into())])
            .collect()
    })
}

/// The log is all that the pass did, and it leaves a sound body that has what the pass is for.
fn check_log(name: &str, log: &Log) {
    let mut body = Body::clone(&log.before);
    log.edits.iter().for_each(|edit| edit.apply(&mut body));
    assert_eq!(
        (&body.blocks, &body.statements, ir::verify(&body)),
        (&log.after.blocks, &log.after.statements, Ok(()))
    );
    let cfg = Cfg::of(&log.after);
    match name {
        "unssa" => assert!(!body.statements.iter().any(Statement::is_phi)),
        "split-edges" => assert!(!cfg.edges.indices().any(|edge| cfg.is_critical(edge))),
        _ => {}
    }
}

/// Applies each pass to what the last one left, and compares the runs before and after it.
pub fn check_passes(first: &Rc<Study>, names: &[&str], inputs: &Inputs, watched: &[&str]) {
    for Applied { topic, pass, .. } in passes(&names.join(",")).stages(first).unwrap().0 {
        let (name, log) = (&topic.pass().unwrap().name, pass.log());
        if log.edits.is_empty() {
            continue;
        }
        check_log(name, log);
        let bodies = [&log.before, &log.after].map(|body| Rc::new(body.swept()));
        assert_eq!(ir::verify(&bodies[1]), Ok(()));
        assert_read_back(&first.program.with(&bodies[1]), Labelling::EveryBlock);
        let [before, after] = bodies.map(|body| program::with(first, &body));
        let moves_code = !["ssa", "pruned-ssa", "unssa", "split-edges", "dce"].contains(name);
        // Only dead code takes an error with it.
        let is_gone = |line: &&str| {
            before.lines().filter(|other| other == line).count()
                > after.lines().filter(|other| other == line).count()
        };
        let removed = (1..)
            .zip(before.lines())
            .filter(|(_, line)| ["dce", "lvn"].contains(name) && is_gone(line));
        let removed_lines = &removed.map(|(number, _)| number).collect::<Vec<_>>();
        let studies = [study(&before), study(&after)];
        let is_named =
            |name: &&str| studies.iter().all(|study| study.body.variables.named(name).is_some());
        let watched = &watched.iter().copied().filter(is_named).collect::<Vec<_>>();
        let found = difference(
            [(&studies[0], inputs), (&studies[1], inputs)],
            &Terms { watched, removed_lines, moves_code },
        );
        assert!(found.is_none(), "{name}: {found:?}\n{before}\n{after}");
    }
}

/// SSA form in which each copy's source is read in its place. That is what makes copies get lost, and phis swap.
pub fn with_copies_folded(text: &str) -> String {
    let study = study(text);
    let body = study.in_ssa(SsaForm::Pruned, &VarSet::new()).unwrap().rewrite.log.after;
    let mut rewriter = Rewriter::new(&body);
    rewriter.step(()).unwrap();
    for id in body.statements.indices() {
        let Action::Assign(Place::Var(copy), value) = rewriter.body().statements[id].action.clone()
        else {
            continue;
        };
        let is_plain =
            |&source: &VarId| [copy, source].iter().all(|&var| !body.variables.is_in_memory(var));
        let Some(source) = value.as_var().filter(is_plain) else { continue };
        for other in body.statements.indices() {
            rewriter.update(other, |statement| {
                statement.rename_reads(|var| if var == copy { source } else { var });
                if let Action::Phi(_, operands) = &mut statement.action {
                    operands
                        .iter_mut()
                        .filter(|(_, term)| *term == Term::Var(copy))
                        .for_each(|(_, term)| *term = Term::Var(source));
                }
            });
        }
        rewriter.remove(id);
    }
    program::with(&study, rewriter.body())
}

/// Loops in which a few variables are copied to each other.
pub fn shuffles() -> impl Strategy<Value = String> {
    let name = || select(&NAMES[..4]);
    let line = prop_oneof![
        6 => (name(), name()).prop_map(|(to, from)| format!("{to} = {from}")),
        1 => name().prop_map(|name| format!("{name} = {name} + 1")),
        1 => name().prop_map(|name| format!("print {name}")),
        1 => (name(), select(&["L", "M"][..])).prop_map(|(name, to)| format!("x = x + 1; if x < {name} goto {to}")),
    ];
    prop::collection::vec(line, 1..10).prop_map(|lines| {
        format!("L: {}\nx = x + 1\nif x < 3 goto L\nM: print a, b, c, t1", lines.join("\n"))
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_passes_keep_what_a_run_does(text in wide::programs(), names in any_passes(), values in wide_inputs(), leaders in select(&["labels", "targets", "statements"][..])) {
        check_passes(&study_with(&text, &json!({ "leaders": leaders, "liveOut": ["a", ARRAY] })), &names, &given(&values), &["g", "a", ARRAY]);
    }

    #[test]
    fn ssa_form_has_one_write_for_each_name_and_it_dominates_the_reads(text in wide::programs(), name in select(&["ssa", "pruned-ssa"][..])) {
        for body in &study(&optimized(&text, name)).program.bodies {
            prop_assert_eq!(ssa::verify(&Cfg::of(body)), Ok(()));
        }
    }

    #[test]
    fn no_copy_is_lost_and_no_swap_is_spoilt(text in prop_oneof![shuffles(), wide::programs()], mut names in any_passes(), values in wide_inputs()) {
        names.insert(names.len() - 1, "unssa");
        check_passes(&study(&with_copies_folded(&text)), &names, &given(&values), &["g"]);
    }

    #[test]
    fn a_fragment_keeps_all_but_its_temporaries(mut program in model::programs(), names in any_passes(), values in values()) {
        for op in program.0.iter_mut().filter(|op| matches!(op, model::Op::Print(_) | model::Op::Return(_))) {
            *op = model::Op::Copy("t1", model::Value::Int(0));
        }
        check_passes(&study(&program.to_string()), &names, &given(&values), &["a", "b", "c", "x", ARRAY]);
    }

    #[test]
    fn splitting_leaves_no_critical_edge_in_the_text(text in prop_oneof![drawn(), (model::programs(), styles()).prop_map(|(program, style)| style.spell(&program))]) {
        let (before, split) = (study(&text), optimized(&text, "split-edges"));
        let critical = |cfg: &Cfg| cfg.edges.indices().filter(|&edge| cfg.is_critical(edge)).count();
        let after = study(&split);
        prop_assert_eq!((critical(&after.cfg), after.cfg.blocks.len()), (0, before.cfg.blocks.len() + critical(&before.cfg)), "\n{}", split);
    }
}

#[test]
fn ssa_keeps_exits_addresses_and_allocations() {
    let printed = optimized("p = &a[i]\nq = new T\nuse(p, q)\nexit(0)", "ssa");
    assert_eq!(printed, "    p.1 = &a[i]\n    q.1 = new T\n    use(p.1, q.1)\n    exit(0)\n");
}

#[test]
fn splitting_an_edge_into_a_phi_keeps_its_operands_apart() {
    let text = "x1 = 1\nif c goto J\nx2 = 2\nJ: x3 = phi(x1, x2)\nprint x3";
    for (test, expected) in [("1", "1"), ("0", "2")] {
        assert_eq!(
            run_with(&optimized(text, "split-edges"), &inputs(&[("c", test)]), 100),
            (vec![expected.into()], None)
        );
    }
}

#[test]
fn a_trace_is_comments_above_the_same_program() {
    let text = "x = 1\ny = x / z\nprint z";
    let (_, traced, _) = tacflow("optimize --trace --passes dce,ssa -", text);
    insta::assert_snapshot!(traced);
    assert_eq!(
        syntax::write(&study(&traced).program.bodies, Labelling::AsListed),
        optimized(text, "dce,ssa")
    );
}

#[test]
fn the_verifier_finds_what_a_careless_pass_leaves() {
    let body = &study("A: x = 1\nif x goto A\nB: y = phi(A: x)\nprint y").body;
    let flaw = |edit: Edit| {
        let mut body = Body::clone(body);
        edit.apply(&mut body);
        ir::verify(&body).unwrap_err()
    };
    let (new, [a, b], x) = (body.statements.next_idx(), [0.into(), 1.into()], VarId::new(0));
    assert_eq!(
        flaw(Edit::Insert(new, body.bottom(a), Action::Nothing.into())),
        Flaw::EarlyTerminator(1.into())
    );
    assert_eq!(
        flaw(Edit::Insert(new, Point::top(b), Action::Nothing.into())),
        Flaw::LatePhi(2.into())
    );
    assert_eq!(
        flaw(Edit::SetOperand(2.into(), Some(b), Some(Term::Var(x)))),
        Flaw::Operand(2.into())
    );
    assert_eq!(
        flaw(Edit::Replace(0.into(), Statement::copy(x, Term::Var(9.into())))),
        Flaw::Term(0.into())
    );
    assert_eq!(flaw(Edit::Redirect(b, ir::Target::At(9.into()))), Flaw::Target(b));
    assert_eq!(flaw(Edit::AddVariable("x".into())), Flaw::VariableName(2.into()));
}
