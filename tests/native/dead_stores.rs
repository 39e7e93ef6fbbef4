//! Dead stores: which go, and in which round.

use std::rc::Rc;

use proptest::prelude::*;
use serde_json::json;
use tacflow::Study;
use tacflow::cfg::Cfg;
use tacflow::ir::{Action, BlockSet, Rewriter};
use tacflow::output::program;
use tacflow::output::report::RegistersReport;
use tacflow::transform::dce::{Dead, remove_dead_stores};
use tacflow::transform::ssa::SsaForm;

use crate::model::{Op, programs};
use crate::support::*;

/// What is put in z0 goes down a chain that is dead, so its own stores go in late rounds.
fn chain() -> String {
    (0..7).map(|link| format!("\nz{} = z{link}", link + 1)).collect()
}

/// The slow way: rounds on fresh liveness, until one finds nothing.
fn round_by_round(mut now: Rc<Study>) -> Vec<Dead> {
    let mut all = Vec::new();
    for round in 1.. {
        let (body, live) = (&now.body, now.liveness().unwrap());
        let mut rewriter = Rewriter::new(body);
        for (at, id) in body.layout().flat_map(|block| body.walk(block)) {
            let effects = body.effects(id);
            let is_dead = effects.writes.within(&live.at(at.next())).is_empty();
            if effects.conduct.is_pure() && !effects.writes.is_empty() && is_dead {
                all.push(Dead { statement: id, round: Some(round) });
                match body.statements[id].is_terminator() {
                    true => rewriter.step(()).unwrap().update(id, |it| it.action = Action::Nothing),
                    false => rewriter.step(()).unwrap().remove(id),
                }
            }
        }
        if !rewriter.has_changed(body) {
            break;
        }
        now = now.rewritten(rewriter.body());
    }
    all
}

/// Where each block leads, and whether to the exit.
fn ways(cfg: &Cfg) -> Vec<(BlockSet, bool)> {
    let of_block = |block| (cfg.successors(block).collect(), cfg.blocks[block].can_exit());
    cfg.body.layout().map(of_block).collect()
}

/// Python with handlers, and with loops that write a variable along an edge.
fn python() -> impl Strategy<Value = String> {
    let name = || prop::sample::select(&["a", "b", "c", "d"][..]);
    let simple = prop_oneof![
        4 => (name(), name()).prop_map(|(to, from)| format!("{to} = {from}")),
        3 => name().prop_map(|to| format!("{to} = 1")),
        3 => name().prop_map(|from| format!("z0 = {from}{}", chain())),
        1 => name().prop_map(|from| format!("print({from})")),
        1 => Just("print()".to_string()),
    ];
    let run = |each| prop::collection::vec(each, 1..5).prop_map(|all: Vec<String>| all.join("\n"));
    run(simple.boxed()).prop_recursive(3, 12, 2, move |inner| {
        let compound = (0..5, name(), inner.clone(), inner.clone());
        let compound = compound.prop_map(|(kind, name, first, second)| {
            let [first, second] = [first, second].map(|it| it.replace('\n', "\n "));
            match kind {
                0 => format!("for {name} in e:\n {first}\nelse:\n {second}"),
                1 => format!("if e:\n {first}\nelse:\n {second}"),
                2 => format!("try:\n {first}\nfinally:\n {second}"),
                _ => format!("try:\n {first}\nexcept E:\n {second}"),
            }
        });
        run(prop_oneof![inner, compound].boxed())
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_dead_stores_that_are_reported_are_those_that_go_and_none_is_left(program in programs()) {
        let study = study_with(&program.to_string(), &json!({ "liveOut": [] }));
        let mut cleaned = program.clone();
        for line in RegistersReport::of(&study, 1).unwrap().dead_stores {
            cleaned.0[line - 1] = Op::Goto(line);
        }
        let left = remove_dead_stores(&study.body, &study.at_exit).unwrap().rewrite.log.after;
        let assignments = left.statements.iter().filter(|it| it.assigned().next().is_some());
        prop_assert_eq!(assignments.count(), cleaned.0.iter().filter(|op| op.writes().is_some()).count());
        prop_assert!(cleaned.0.iter().enumerate().all(|(at, op)| op.writes().is_none_or(|var| cleaned.is_live(var, at + 1, false))));
    }

    #[test]
    fn each_has_the_round_that_fresh_liveness_gives_it(program in programs(), in_ssa: bool) {
        let bury = |line: &str| format!("L{}{}\n", line.replace("print ", "z0 = "), if line.contains("print ") { chain() } else { String::new() });
        let text = program.to_string().replace("goto ", "goto L").lines().map(bury).collect::<String>();
        let text = format!("{text}L{}:", program.0.len() + 1);
        let text = if in_ssa { program::ssa(&study(&text), SsaForm::Pruned).unwrap() } else { text };
        let study = study_with(&text, &json!({ "liveOut": [] }));
        let found = remove_dead_stores(&study.body, &study.at_exit).unwrap().rewrite;
        prop_assert_eq!(found.reasons, round_by_round(study));
    }

    #[test]
    fn so_has_each_in_python(body in python(), is_wanted: bool) {
        let text = format!("def f(a, b, c, d, e):\n {}", body.replace('\n', "\n "));
        let wanted = if is_wanted { json!(["a"]) } else { json!([]) };
        let study = study_with(&text, &json!({ "function": "f", "liveOut": wanted }));
        let found = remove_dead_stores(&study.body, &study.at_exit).unwrap().rewrite;
        prop_assert_eq!(ways(&Cfg::of(&found.log.after)), ways(&study.cfg), "\n{}", text);
        prop_assert_eq!(found.reasons, round_by_round(study), "\n{}", text);
    }
}
