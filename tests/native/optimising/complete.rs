//! Each pass leaves nothing that its definition says it removes.

use std::collections::BTreeSet;

use proptest::prelude::*;
use tacflow::Study;
use tacflow::dataflow::{self, Side};
use tacflow::ir::print::Printer;
use tacflow::ir::{Constant, Flow, Point, StmtId, Term};

use super::{operations, programs};
use crate::claims::{Values, closure};
use crate::model;
use crate::rewriting::{optimized, passes};
use crate::running::{given, values};
use crate::support::*;

/// Three-address code with no calls, over few enough names that much recurs.
fn plain() -> impl Strategy<Value = String> {
    let fewer = |text: String| {
        text.replace("t11", "a").replace("t1", "b").replace('x', "c").replace(" - ", " + ")
    };
    model::programs().prop_map(move |program| fewer(program.to_string()))
}

fn running(study: &Study) -> impl Iterator<Item = (Point, StmtId)> {
    study.cfg.downward().into_iter().flat_map(|block| study.body.walk(block))
}

/// The last statement that `stops` on each path to a point, or none for the entry.
pub fn last(
    study: &Study,
    from: Point,
    stops: impl Fn(StmtId) -> bool,
) -> BTreeSet<Option<StmtId>> {
    let Study { body, cfg, .. } = study;
    let above = |(block, offset): (_, usize)| Some(body.code(block)[offset.checked_sub(1)?]);
    let points =
        closure([(from.block, from.offset)], |(block, offset)| match above((block, offset)) {
            Some(id) => Vec::from_iter((!stops(id)).then(|| (block, offset - 1))),
            None => cfg
                .predecessors(block)
                .filter(|&it| cfg.blocks[it].reachable)
                .map(|it| (it, body.code(it).len()))
                .collect(),
        });
    let ends = points.into_iter().map(|point| (above(point), body.is_entry(point.0)));
    ends.filter(|&(id, is_entry)| id.map_or(is_entry, &stops)).map(|(id, _)| id).collect()
}

/// The statements that something with an effect depends on, through any chain of reads.
pub fn needed(study: &Study) -> BTreeSet<StmtId> {
    let Study { body, cfg, at_exit, .. } = study;
    // Code that cannot run has reads too.
    let writers = |from: Point, var| {
        let points =
            closure([(from.block, from.offset)], |(block, offset): (_, usize)| {
                match offset.checked_sub(1) {
                    Some(above) => Vec::from_iter(
                        (!body.writes(body.code(block)[above]).contains(var))
                            .then_some((block, above)),
                    ),
                    None => cfg.predecessors(block).map(|it| (it, body.code(it).len())).collect(),
                }
            });
        let above = points
            .into_iter()
            .filter_map(|(block, offset)| Some(body.code(block)[offset.checked_sub(1)?]));
        above.filter(move |&id| body.writes(id).contains(var))
    };
    let acts = |&id: &StmtId| {
        body.writes(id).is_empty()
            || !body.effects(id).conduct.is_pure()
            || body.statements[id].is_terminator()
    };
    let exits = body.layout().filter(|&block| cfg.blocks[block].can_exit());
    let results = exits
        .flat_map(|block| at_exit.iter().flat_map(move |var| writers(body.bottom(block), var)));
    closure(body.all().filter(acts).chain(results), |id| {
        let mut reads: Vec<_> = body.reads(id).iter().map(|var| (body.before(id), var)).collect();
        for from in cfg.predecessors(body.homes[id]) {
            let own = body.entering(body.homes[id], Some(from)).filter(|&(phi, ..)| phi == id);
            reads
                .extend(own.filter_map(|(.., operand)| Some((body.bottom(from), operand?.var()?))));
        }
        reads.into_iter().flat_map(|(at, var)| writers(at, var)).collect::<Vec<_>>()
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn after_cse_nothing_available_is_computed_again(text in plain()) {
        let after = study(&optimized(&text, "cse"));
        let available = after.facts("available", dataflow::available).unwrap();
        for (at, id) in running(&after) {
            let Some((_, value)) = after.body.statements[id].assignment() else { continue };
            let name = Printer::of(&after.body).terms(&value.terms).text.replace(' ', "");
            prop_assert!(available.solution.at(at).iter().all(|fact| *available.names[fact].name != name), "{}", name);
        }
    }

    #[test]
    fn after_copy_no_read_has_a_copy_available(text in plain()) {
        let after = study(&optimized(&text, "copy"));
        let body = &*after.body;
        for (at, var) in running(&after).flat_map(|(at, id)| body.reads(id).iter().map(|var| (at, var)).collect::<Vec<_>>()) {
            for source in body.variables.each() {
                let ends = last(&after, at, |id| body.writes(id).iter().any(|it| it == var || it == source));
                let is_copy = |id: StmtId| body.statements[id].assignment() == Some((var, &Term::Var(source).into()));
                prop_assert!(!ends.into_iter().all(|end| end.is_some_and(is_copy)));
            }
        }
    }

    #[test]
    fn after_fold_or_sccp_no_constant_is_read_worked_out_or_tested(text in plain(), sparse: bool) {
        let after = study(&optimized(&text, if sparse { "sccp" } else { "fold" }));
        let constants = after.constants().unwrap();
        for (at, id) in running(&after) {
            let terms: Vec<_> = after.body.statements[id].terms().cloned().collect();
            prop_assert!(terms.iter().filter_map(Term::var).all(|var| constants.at(at).constant(var).is_none()));
            let is_inert = terms.len() == 1 && !after.body.statements[id].flow.is_test();
            prop_assert!(is_inert || terms.last().is_none_or(|it| it.arity() == 0 && terms.len() > 1) || Constant::fold(&terms, |_| None).is_none());
        }
    }

    #[test]
    fn after_dce_everything_is_needed(text in programs()) {
        let after = study(&optimized(&text, "dce"));
        prop_assert_eq!(needed(&after), after.body.all().collect());
    }

    #[test]
    fn after_cleanup_all_is_reached_and_no_jump_is_to_a_jump_or_to_the_next_line(text in prop_oneof![plain(), programs()]) {
        let Study { body, cfg, .. } = &*study(&optimized(&text, "cleanup"));
        for block in body.layout() {
            let only_jumps = |to| body.each(to).all(|id| body.statements[id].is_idle()) && matches!(*body.flow(to), Flow::Goto(on) if on.inside() != Some(to));
            prop_assert!(cfg.blocks[block].reachable);
            prop_assert!(body.flow(block).targets().all(|to| to.inside().is_none_or(|to| to == block || !only_jumps(to))));
            prop_assert!(*body.flow(block) != Flow::Goto(body.blocks[block].next));
            let is_sole = cfg.blocks[block].ways_out() == 1 && !body.flow(block).is_test();
            prop_assert!(!is_sole || cfg.successors(block).all(|next| cfg.ways_in(next) > 1));
        }
    }

    #[test]
    fn after_lvn_no_block_computes_a_value_twice_or_in_vain(text in plain()) {
        let after = study(&optimized(&text, "lvn")).for_rewriting();
        let before = study(&text).for_rewriting();
        for block in after.body.layout() {
            let (values, mut seen) = (Values::of(&after.body, block), BTreeSet::new());
            for (id, terms) in &values.terms {
                let Some((_, value)) = after.body.statements[*id].assignment() else { continue };
                // Different operands can give the same by chance, as 0 * a and 0 * b do.
                let operands: BTreeSet<_> = terms[..terms.len() - 1].iter().collect();
                let is_new = seen.insert((format!("{:?}", value.terms.last()), operands, terms.last()));
                prop_assert!(value.terms.len() == 1 || is_new);
            }
        }
        let (stages, _) = passes("lvn").stages(&before).unwrap();
        let body = stages[0].pass.log().after.swept();
        for block in body.layout() {
            let mut live = before.liveness().unwrap().result(block, Side::Out).clone();
            for id in body.each(block).rev() {
                prop_assert!(body.writes(id).minus(&live).is_empty());
                live = live.minus(&body.writes(id)).plus(&body.reads(id));
            }
        }
    }

    #[test]
    fn pre_saves_all_that_cse_and_licm_do(text in plain(), values in values()) {
        let count = |names| operations(&optimized(&text, names), &given(&values), 20_000);
        if operations(&text, &given(&values), 2000).is_some() {
            prop_assert!(count("pre").unwrap() <= count("cse").unwrap());
            prop_assert!(count("pre,copy,pre,copy,pre").unwrap() <= count("licm").unwrap());
        }
    }

    #[test]
    fn a_second_application_finds_nothing(text in programs()) {
        for name in ["fold", "copy", "cse", "dce", "cleanup", "licm", "pre"] {
            let (stages, _) = passes(&format!("{name},{name}")).stages(&study(&text)).unwrap();
            prop_assert_eq!(&stages[1].pass.log().edits, &[], "{}", name);
        }
    }
}
