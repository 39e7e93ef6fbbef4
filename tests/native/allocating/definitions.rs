//! Each part of the allocator against its slow definition.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::json;
use tacflow::Study;
use tacflow::ir::{StmtId, Term, VarId};
use tacflow::registers::{Method, Step, Webs, Work, chains, fewest_registers};

use super::model::Model;
use super::{allocating, picks, programs, rules};
use crate::claims::closure;
use crate::support::*;

/// Graphs on the names of the random programs and some more, with moves and costs.
pub fn graphs() -> impl Strategy<Value = String> {
    const NODES: [&str; 9] = ["a", "b", "c", "x", "t1", "t11", "d", "f", "g"];
    let pair = || prop::sample::subsequence(&NODES[..], 2);
    (prop::collection::vec(pair(), 1..30), prop::collection::vec(pair(), 0..8), pair()).prop_map(
        |(edges, moves, dear)| {
            let lines = |pairs: &[Vec<&str>], sign| {
                pairs.iter().map(|it| format!("{} {sign} {}\n", it[0], it[1])).collect::<String>()
            };
            format!(
                "{}{}cost {} = 3, {} = 10",
                lines(&edges, "--"),
                lines(&moves, "="),
                dear[0],
                dear[1]
            )
        },
    )
}

/// The statements that can read what a definition gives `var`, and none for the exit.
pub fn reads_of(study: &Study, definition: Option<StmtId>, var: VarId) -> BTreeSet<Option<StmtId>> {
    let (body, cfg) = (&*study.body, &*study.cfg);
    let start =
        definition.map_or((cfg.entry(), 0), |id| (body.homes[id], body.before(id).offset + 1));
    let at = |(block, offset): (_, usize)| body.code(block).get(offset).copied();
    let points = closure([start], |(block, offset)| match at((block, offset)) {
        Some(id) => Vec::from_iter((!body.writes(id).contains(var)).then_some((block, offset + 1))),
        None => cfg.successors(block).map(|next| (next, 0)).collect(),
    });
    let ends = points.iter().filter(|&&point| at(point).is_none()).map(|&(block, _)| block);
    let arrivals =
        ends.clone().flat_map(|from| cfg.successors(from).map(move |to| (to, Some(from))));
    let phis = arrivals
        .chain(definition.is_none().then_some((cfg.entry(), None)))
        .flat_map(|(to, from)| body.entering(to, from));
    let phis =
        phis.filter(|(.., operand)| operand.and_then(Term::var) == Some(var)).map(|(phi, ..)| phi);
    let reads =
        points.iter().filter_map(|&point| at(point)).filter(|&id| body.reads(id).contains(var));
    let exit =
        ends.into_iter().any(|block| cfg.blocks[block].can_exit()) && study.at_exit.contains(var);
    reads.chain(phis).map(Some).chain(exit.then_some(None)).collect()
}

/// The entry, and each statement that may write `var`.
pub fn definitions_of(study: &Study, var: VarId) -> Vec<Option<StmtId>> {
    let writes =
        |&id: &StmtId| study.body.writes(id).plus(&study.body.possible_writes(id)).contains(var);
    [None].into_iter().chain(study.body.all().filter(writes).map(Some)).collect()
}

/// Whether the nodes from the `next` on can have some of `k` colours.
fn can_colour(model: &Model, nodes: &[VarId], colours: &mut Vec<usize>, k: usize) -> bool {
    let Some(&next) = nodes.get(colours.len()) else { return true };
    (0..k.min(colours.len() + 1)).any(|colour| {
        let fits = nodes
            .iter()
            .zip(&*colours)
            .all(|(&other, &own)| own != colour || !model.clash(&[next].into(), &[other].into()));
        colours.push(colour);
        let works = fits && can_colour(model, nodes, colours, k);
        colours.pop();
        works
    })
}

pub fn chromatic_number(model: &Model) -> usize {
    let nodes: Vec<_> = model.start.left.iter().collect();
    (0..).find(|&k| can_colour(model, &nodes, &mut Vec::new(), k)).unwrap()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn chains_lead_to_each_read_and_back_and_webs_are_those_that_meet(text in programs()) {
        let study = study_with(&text, &json!({ "liveOut": ["a"] }));
        let webs = Webs::of(&study.liveness().unwrap(), &mut Default::default()).unwrap();
        for var in study.body.variables.each() {
            let all: Vec<_> = definitions_of(&study, var).into_iter().map(|id| (id, reads_of(&study, id, var))).collect();
            for (definition, reads) in &all {
                let chain = chains::uses(&study.cfg, *definition, var);
                let exit = (chain.leaves && study.at_exit.contains(var)).then_some(None);
                prop_assert_eq!(&chain.statements.iter().map(Some).chain(exit).collect::<BTreeSet<_>>(), reads);
            }
            for reader in all.iter().flat_map(|(_, reads)| reads).flatten() {
                let chain = chains::definitions(&study.cfg, *reader, var);
                let reaching = all.iter().filter(|(_, reads)| reads.contains(&Some(*reader))).map(|(id, _)| *id);
                prop_assert!(chain.leaves.then_some(None).into_iter().chain(chain.statements.iter().map(Some)).eq(reaching.collect::<BTreeSet<_>>()));
            }
            // Code that cannot run can tie together reads that no definition reaches.
            if study.cfg.blocks.iter().any(|block| !block.reachable) {
                continue;
            }
            for (at, _) in all.iter().enumerate().filter(|(_, (id, reads))| id.is_some() || !reads.is_empty()) {
                let tied = closure([at], |at| (0..all.len()).filter(|&other| !all[other].1.is_disjoint(&all[at].1)).collect::<Vec<_>>());
                let web = webs.0.iter().find(|web| web.var == var && all[at].0.map_or(web.has_entry, |id| web.definitions.contains(&id))).unwrap();
                let own = web.has_entry.then_some(None).into_iter().chain(web.definitions.iter().copied().map(Some));
                prop_assert_eq!(own.collect::<BTreeSet<_>>(), tied.iter().map(|&it| all[it].0).collect::<BTreeSet<_>>());
                let reads: BTreeSet<_> = tied.iter().flat_map(|&it| all[it].1.clone()).collect();
                prop_assert_eq!(web.has_exit.then_some(None).into_iter().chain(web.uses.iter().copied().map(Some)).collect::<BTreeSet<_>>(), reads);
            }
        }
    }

    #[test]
    fn colouring_takes_the_first_kind_of_step_that_it_can(text in prop_oneof![3 => graphs(), 1 => programs()], rules in rules(), picks in picks(), k in 2..5_usize) {
        let study = study_with(&text, &json!({ "allocation": rules }));
        for round in &allocating(&study, k, Method::Colouring, &picks).allocation.rounds {
            let Work::Colouring(colouring) = &round.work else { unreachable!() };
            prop_assume!(round.demand.nodes.len() < 40);
            let mut model = Model::of(&colouring.start, &study.options.allocation, &[]);
            for (at, &step) in colouring.steps.iter().enumerate() {
                let (is_picked, left) = (colouring.picked.contains(&at), model.to_colour());
                let none_is_easy = left.iter().all(|node| model.degree(node) >= k);
                let is_allowed = match step {
                    Step::Simplify(var) => model.can_simplify(&model.node(var)),
                    Step::Coalesce(id) => model.can_coalesce(id) && (is_picked || !left.iter().any(|it| model.can_simplify(it))),
                    Step::Postpone(id) => !model.can_coalesce(id),
                    Step::Constrain(id) => model.clash(&model.ends(id)[0], &model.ends(id)[1]),
                    Step::Freeze(var) => model.degree(&model.node(var)) < k && (is_picked || model.is_stuck()),
                    Step::Spill(var) => none_is_easy && (is_picked || model.is_stuck() && left.iter().all(|it| model.price(it) >= model.price(&model.node(var)))),
                    Step::Select(var) => left.is_empty() && model.stack.last() == Some(&model.node(var)),
                };
                prop_assert!(is_allowed, "step {}, {:?}", at, step);
                model.apply(step);
            }
            prop_assert!(model.to_colour().is_empty() && model.stack.is_empty());
            for var in round.demand.nodes.iter() {
                let register = colouring.outcome.register[var];
                prop_assert_eq!((register, register.is_none()), (model.colours.get(&var).copied(), colouring.outcome.spilled.contains(var)));
            }
        }
    }

    #[test]
    fn the_fewest_registers_are_the_chromatic_number(text in graphs(), rules in rules()) {
        let study = study_with(&text, &json!({ "allocation": rules }));
        let done = allocating(&study, 3, Method::Colouring, &[]);
        let Some(Work::Colouring(colouring)) = done.allocation.rounds.first().map(|it| &it.work) else { return Ok(()) };
        let exact = chromatic_number(&Model::of(&colouring.start, &study.options.allocation, &[]));
        prop_assert_eq!(fewest_registers(&colouring.start), exact..=exact);
    }
}

/// Mycielski's graphs have no triangle, and each needs one more colour than the last.
pub fn mycielskian(colours: usize) -> String {
    let (mut nodes, mut edges) = (2, vec![(0, 1)]);
    for _ in 2..colours {
        let shadows: Vec<_> =
            edges.iter().flat_map(|&(a, b)| [(a + nodes, b), (a, b + nodes)]).collect();
        edges.extend(
            shadows.into_iter().chain((nodes..2 * nodes).map(|shadow| (shadow, 2 * nodes))),
        );
        nodes = 2 * nodes + 1;
    }
    edges.iter().map(|(a, b)| format!("n{a} -- n{b}\n")).collect()
}

#[test]
fn where_no_clique_tells_the_search_does_and_past_that_there_are_bounds() {
    let fewest = |colours| {
        let done = allocating(&study(&mycielskian(colours)), 3, Method::Colouring, &[]);
        let Work::Colouring(colouring) = &done.allocation.rounds[0].work else { unreachable!() };
        fewest_registers(&colouring.start)
    };
    assert_eq!([3, 4, 5].map(fewest), [3..=3, 4..=4, 5..=5]);
    assert_eq!(fewest(8), 2..=8);
}
