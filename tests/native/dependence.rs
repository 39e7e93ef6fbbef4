//! Depth-first search, control dependence, slices and loops by back edge, against their definitions.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::json;
use tacflow::Study;
use tacflow::cfg::{Cfg, DepthFirst, EdgeClass};
use tacflow::dataflow::{self, Tie};
use tacflow::ir::{Action, Arguments, BlockId, StmtId, Term};
use tacflow::lesson::registry;
use tacflow::output::report::StructureReport;

use crate::claims::{closure, listings};
use crate::structure::drawn;
use crate::support::*;

/// A recursive search: each block's numbers, and the blocks above it in the tree.
fn search(
    cfg: &Cfg,
    stack: &mut Vec<BlockId>,
    found: &mut Vec<(BlockId, Vec<BlockId>)>,
    finished: &mut Vec<BlockId>,
) {
    let block = stack[stack.len() - 1];
    found.push((block, stack.clone()));
    for next in cfg.successors(block) {
        if found.iter().all(|(seen, _)| *seen != next) {
            stack.push(next);
            search(cfg, stack, found, finished);
            stack.pop();
        }
    }
    finished.push(block);
}

/// Whether every path from `from` to an exit, or to a block that is taken for one, passes `through`.
pub fn post_dominates(study: &Study, through: BlockId, from: BlockId) -> bool {
    let (cfg, control, is_open) =
        (&study.cfg, study.control_dependence().unwrap(), |block: &BlockId| *block != through);
    let reached =
        closure(Some(from).filter(is_open), |block| cfg.successors(block).filter(is_open));
    !reached
        .into_iter()
        .any(|block| cfg.blocks[block].can_exit() || control.escapes.contains(block))
}

pub fn depends(study: &Study, block: BlockId, [from, to]: [BlockId; 2]) -> bool {
    study.cfg.blocks[from].reachable
        && post_dominates(study, block, to)
        && (block == from || !post_dominates(study, block, from))
}

/// Every statement that `id` depends on directly, and how.
pub fn ties(study: &Study, id: StmtId) -> Vec<(StmtId, Tie)> {
    let (cfg, body, effects) = (&study.cfg, &study.body, study.body.effects(id));
    let before = |id: StmtId| match body.before(id).offset {
        0 => cfg
            .predecessors(body.homes[id])
            .filter(|&from| cfg.blocks[from].reachable)
            .filter_map(|from| body.last(from))
            .collect(),
        offset => vec![body.code(body.homes[id])[offset - 1]],
    };
    let mut ties = Vec::new();
    for var in effects.reads.iter() {
        let earlier = closure(before(id), |id| {
            if body.writes(id).contains(var) { Vec::new() } else { before(id) }
        });
        ties.extend(
            earlier
                .into_iter()
                .filter(|&id| body.writes(id).plus(&body.possible_writes(id)).contains(var))
                .map(|id| (id, Tie::Variable(var))),
        );
    }
    let takes = body.statements[id]
        .terms()
        .any(|term| matches!(term, Term::Call(_, Arguments::Pushed { .. })));
    for earlier in closure(before(id), before) {
        ties.extend(
            (effects.conduct.loads && body.effects(earlier).conduct.stores)
                .then_some((earlier, Tie::Memory)),
        );
        ties.extend(
            (takes && matches!(body.statements[earlier].action, Action::Argument(_)))
                .then_some((earlier, Tie::Argument)),
        );
    }
    let branches = |block| {
        cfg.edges
            .iter()
            .filter(move |edge| depends(study, block, [edge.from, edge.to]))
            .map(|edge| edge.from)
            .collect::<Vec<_>>()
    };
    let is_real = |block: BlockId| cfg.blocks[block].ways_out() > 1;
    let deciders = closure(branches(body.homes[id]), |block| {
        if is_real(block) { Vec::new() } else { branches(block) }
    });
    ties.extend(
        deciders
            .into_iter()
            .filter(|&block| is_real(block))
            .map(|block| (body.last(block).unwrap(), Tie::Control)),
    );
    ties
}

pub fn slice(study: &Study, criterion: StmtId) -> BTreeSet<StmtId> {
    closure([criterion], |id| ties(study, id).into_iter().map(|(id, _)| id))
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_search_numbers_blocks_and_classes_edges_as_a_recursive_one_does(text in prop_oneof![drawn(), listings()]) {
        let (study, mut found, mut finished) = (study(&text), Vec::new(), Vec::new());
        let (cfg, ours) = (&study.cfg, DepthFirst::of(&study.cfg));
        search(cfg, &mut vec![ENTRY], &mut found, &mut finished);
        let above = |block| found.iter().find(|(it, _)| *it == block).map(|(_, stack)| &stack[..]);
        for block in cfg.blocks.indices() {
            prop_assert_eq!(ours.pre[block], found.iter().position(|(it, _)| *it == block));
            prop_assert_eq!(ours.post[block], finished.iter().position(|&it| it == block));
        }
        for (id, edge) in cfg.edges.iter_enumerated() {
            let is_first = cfg.edges.position(|other| (other.from, other.to) == (edge.from, edge.to)) == Some(id);
            let class = |stack: &[BlockId]| match above(edge.to).unwrap() {
                _ if stack.contains(&edge.to) => EdgeClass::Back,
                [.., parent, _] if *parent == edge.from && is_first => EdgeClass::Tree,
                theirs if theirs.contains(&edge.from) => EdgeClass::Forward,
                _ => EdgeClass::Cross,
            };
            prop_assert_eq!(ours.classes[id], above(edge.from).map(class));
        }
    }

    #[test]
    fn control_dependence_meets_its_definition(text in prop_oneof![drawn(), listings()]) {
        let study = study(&text);
        let (cfg, control) = (&study.cfg, study.control_dependence().unwrap());
        let reaches = |block, goal: &dyn Fn(BlockId) -> bool| closure([block], |block| cfg.successors(block)).into_iter().any(goal);
        for block in cfg.blocks.indices() {
            let can_exit = reaches(block, &|it| cfg.blocks[it].can_exit());
            prop_assert!(!(can_exit && control.escapes.contains(block)));
            prop_assert!(can_exit || !cfg.blocks[block].reachable || reaches(block, &|it| control.escapes.contains(it)));
            let expected = cfg.edges.indices().filter(|&id| depends(&study, block, [cfg.edges[id].from, cfg.edges[id].to]));
            prop_assert!(control.edges[block].iter().eq(expected));
        }
    }

    #[test]
    fn a_slice_is_all_that_its_statement_depends_on(text in listings(), pick: usize) {
        let study = (registry::topic("slice").unwrap().subject)(&study(&text)).unwrap();
        let criterion = study.body.all().nth(pick % study.body.all().count()).unwrap();
        let found = dataflow::slice(&study.cfg, &study.control_dependence().unwrap(), criterion, &mut Default::default()).unwrap();
        prop_assert!(found.iter().all(|&(id, tie, dependent)| ties(&study, dependent).contains(&(id, tie))));
        prop_assert_eq!(found.iter().map(|&(id, ..)| id).chain([criterion]).collect::<BTreeSet<_>>(), slice(&study, criterion));
    }

    #[test]
    fn each_back_edge_can_have_a_loop_of_its_own(text in drawn()) {
        let study = study_with(&text, &json!({ "loopPerEdge": true }));
        let (cfg, dominators) = (&study.cfg, study.dominators());
        let mut expected: Vec<_> = cfg.edges.iter().filter(|edge| dominators.dominates(edge.to, edge.from)).map(|edge| {
            let inside = closure([edge.from, edge.to], |block| cfg.predecessors(block).filter(move |&from| block != edge.to && cfg.blocks[from].reachable));
            (edge.to.index(), inside.into_iter().map(BlockId::index).collect::<Vec<_>>())
        }).collect();
        expected.sort_by_key(|&(header, _)| header);
        prop_assert_eq!(Vec::from_iter(StructureReport::of(&study).unwrap().loops.into_iter().map(|it| (it.header, it.blocks))), expected);
    }
}

#[test]
fn a_slice_keeps_the_test_inside_a_loop_that_never_ends() {
    let study = study("x = 0\ny = 0\nL: if c goto M\nx = 1\nM: print x\ny = y + 1\ngoto L");
    let found = dataflow::slice(
        &study.cfg,
        &study.control_dependence().unwrap(),
        4.into(),
        &mut Default::default(),
    )
    .unwrap();
    assert_eq!(BTreeSet::from_iter(found.iter().map(|(id, ..)| id.index() + 1)), [1, 3, 4].into());
}
