//! Dominators, loops, frequencies and paths, against their slow definitions.

use std::collections::BTreeSet;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use proptest::prelude::*;
use serde_json::json;
use tacflow::cfg::{self, Cfg, EdgeId, Frequencies, Path, PathEnd, PathSearch};
use tacflow::dataflow::{self, Dominance, Side};
use tacflow::ir::BlockId;
use tacflow::output::report::{PathsReport, StructureReport};

use crate::lessons::{Page, written};
use crate::model::programs;
use crate::support::*;

type Blocks = BTreeSet<BlockId>;

/// Any graph at all, typed in as a picture.
pub fn drawn() -> impl Strategy<Value = String> {
    (1..11_usize).prop_flat_map(|count| {
        prop::collection::vec(prop::collection::vec(0..=count, 1..4), count).prop_map(
            move |blocks| {
                let name = |&block: &usize| {
                    if block == count { "EXIT".into() } else { format!("B{block}") }
                };
                let arrows = |(block, to): (usize, &Vec<usize>)| {
                    format!(
                        "B{block}\nB{block} -> {}\n",
                        to.iter().map(name).collect::<Vec<_>>().join(", ")
                    )
                };
                blocks.iter().enumerate().map(arrows).collect()
            },
        )
    })
}

fn listings() -> impl Strategy<Value = String> {
    prop_oneof![drawn(), programs().prop_map(|program| program.to_string())]
}

/// The blocks that `start` reaches, itself included, along the edges that are `allowed`.
fn reach(cfg: &Cfg, start: BlockId, allowed: impl Fn(EdgeId) -> bool) -> Blocks {
    let (mut seen, mut stack) = (Blocks::new(), vec![start]);
    while let Some(block) = stack.pop() {
        if seen.insert(block) {
            stack.extend(
                cfg.blocks[block]
                    .outgoing
                    .iter()
                    .filter(|&&edge| allowed(edge))
                    .map(|&edge| cfg.edges[edge].to),
            );
        }
    }
    seen
}

fn reach_avoiding(cfg: &Cfg, start: BlockId, avoided: BlockId) -> Blocks {
    if start == avoided {
        Blocks::new()
    } else {
        reach(cfg, start, |edge| cfg.edges[edge].to != avoided)
    }
}

fn dominates(cfg: &Cfg, a: BlockId, b: BlockId) -> bool {
    cfg.blocks[b].reachable && !reach_avoiding(cfg, ENTRY, a).contains(&b)
}

fn all_paths(cfg: &Cfg, edges: &mut Vec<EdgeId>, paths: &mut Vec<Path>) {
    let blocks = cfg.blocks_along(ENTRY, edges);
    let last = &cfg.blocks[blocks[blocks.len() - 1]];
    let onward: Vec<_> =
        last.outgoing.iter().filter(|&&edge| !blocks.contains(&cfg.edges[edge].to)).collect();
    if last.can_exit() || onward.is_empty() {
        paths.push(Path {
            edges: edges.clone(),
            end: if last.can_exit() { PathEnd::Exit } else { PathEnd::Loop },
        });
    }
    for &edge in onward {
        edges.push(edge);
        all_paths(cfg, edges, paths);
        edges.pop();
    }
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn dominators_and_frontiers_meet_their_definitions(text in listings()) {
        let study = study(&text);
        let (cfg, dominators, post, frontiers) = (&study.cfg, study.dominators(), study.post_dominators(), study.frontiers().unwrap());
        let sets = dataflow::solve(&Dominance(cfg), cfg, Default::default(), &mut Default::default()).unwrap();
        let exits = |blocks: Blocks| blocks.iter().any(|&block| cfg.blocks[block].can_exit());
        for (a, b) in cfg.blocks.indices().flat_map(|a| cfg.blocks.indices().map(move |b| (a, b))) {
            let expected = dominates(cfg, a, b);
            prop_assert_eq!(dominators.dominates(a, b), expected);
            prop_assert_eq!(dominators.set(b).contains(a), expected);
            prop_assert_eq!(cfg.blocks[b].reachable && sets.result(b, Side::Out).contains(a), expected);
            prop_assert_eq!(cfg::path_avoiding(cfg, ENTRY, a, |block| block == b).is_some(), cfg.blocks[b].reachable && !expected);
            prop_assert_eq!(post.dominates(a, b), exits(reach(cfg, b, |_| true)) && !exits(reach_avoiding(cfg, b, a)));
            prop_assert_eq!(frontiers[a].contains(b), cfg.predecessors(b).any(|p| dominates(cfg, a, p)) && (a == b || !expected));
        }

        let mut graph = DiGraph::<(), ()>::from_edges(cfg.edges.iter().map(|edge| (edge.from.raw(), edge.to.raw())));
        while graph.node_count() < cfg.blocks.len() {
            graph.add_node(());
        }
        let theirs = simple_fast(&graph, NodeIndex::new(0));
        for block in cfg.blocks.indices() {
            prop_assert_eq!(dominators.immediate(block).map(BlockId::index), theirs.immediate_dominator(NodeIndex::new(block.index())).map(NodeIndex::index));
        }
    }

    #[test]
    fn loops_meet_their_definitions(text in listings()) {
        let study = study(&text);
        let (cfg, loops) = (&study.cfg, study.loops());
        let is_back = |edge: EdgeId| dominates(cfg, cfg.edges[edge].to, cfg.edges[edge].from);
        let reachable = || cfg.blocks.indices().filter(|&block| cfg.blocks[block].reachable);
        let natural = |header: BlockId| -> Blocks {
            let tails: Blocks = cfg.blocks[header].incoming.iter().filter(|&&edge| is_back(edge)).map(|&edge| cfg.edges[edge].from).collect();
            reachable().filter(|&block| !tails.is_empty() && (block == header || !reach_avoiding(cfg, block, header).is_disjoint(&tails))).collect()
        };
        for block in cfg.blocks.indices() {
            let id = loops.headed_by(block);
            prop_assert_eq!(id.map(|id| loops.blocks(cfg, id).iter().collect::<Blocks>()).unwrap_or_default(), natural(block));
            prop_assert_eq!(cfg.blocks.indices().filter(|&other| id.is_some_and(|id| loops.contains(id, other))).collect::<Blocks>(), natural(block));
            prop_assert_eq!(loops.depth(block), reachable().filter(|&header| natural(header).contains(&block)).count());
        }
        let forward = |start| reach(cfg, start, |edge| !is_back(edge));
        let on_cycle: Blocks = reachable().filter(|&a| forward(a).into_iter().any(|b| b != a && forward(b).contains(&a))).collect();
        let whole: Blocks = on_cycle.iter().flat_map(|&block| natural(block).into_iter().chain([block])).collect();
        prop_assert_eq!(loops.irreducible.iter().flat_map(|cycle| cycle.blocks.iter()).collect::<Blocks>(), whole);
        prop_assert!(loops.irreducible.iter().all(|cycle| cycle.entries.len() > 1));
    }

    #[test]
    fn flow_is_conserved_unless_it_is_capped(text in listings()) {
        let study = study(&text);
        let (cfg, frequencies) = (&study.cfg, study.frequencies().unwrap());
        let mut inflow = vec![0.0; cfg.blocks.len()];
        inflow[0] = 1.0;
        for (block, prediction) in frequencies.predictions.iter_enumerated() {
            prop_assert!((prediction.ways.iter().map(|&(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-12);
            for &(edge, share) in &prediction.ways {
                edge.into_iter().for_each(|edge| inflow[cfg.edges[edge].to.index()] += share * frequencies.of_block[block]);
            }
        }
        for (block, &frequency) in frequencies.of_block.iter_enumerated() {
            prop_assert!(frequency.is_finite() && (frequency > 0.0) == cfg.blocks[block].reachable);
            let is_conserved = (frequency - inflow[block.index()]).abs() <= 1e-8 * frequency.max(1.0);
            prop_assert!(is_conserved || frequencies.capped.iter().any(|&capped| capped), "{:?}", block);
        }
        let mut order = cfg::suggested_order(cfg, &frequencies);
        prop_assert_eq!(order[0], ENTRY);
        order.sort();
        prop_assert!(order.into_iter().eq(cfg.blocks.indices()));
    }

    #[test]
    fn the_lazy_search_finds_every_path(text in listings()) {
        let cfg = &study(&text).cfg;
        let mut expected = Vec::new();
        all_paths(cfg, &mut Vec::new(), &mut expected);
        let mut search = PathSearch::new(cfg);
        prop_assert_eq!(std::iter::from_fn(|| search.next_path()).collect::<Vec<_>>(), expected);
    }

}

#[test]
fn frequencies_follow_the_heuristics_and_stay_finite() {
    let structure =
        |text: &str| serde_json::to_value(StructureReport::of(&study(text)).unwrap()).unwrap();
    // One back edge, taken 88% of the time.
    let simple = structure("x = 0\nL: x = x + 1\nif x < n goto L\nprint x");
    assert!((simple["frequency"][1].as_f64().unwrap() - 1.0 / 0.12).abs() < 1e-9);

    let endless = structure("L: goto L\nprint x");
    assert_eq!((&endless["frequency"], &endless["capped"]), (&json!([1000.0, 0.0]), &json!([0])));

    let (heads, tails): (String, Vec<_>) =
        (0..500).map(|n| (format!("L{n}:\n"), format!("if c goto L{n}\n"))).unzip();
    let deep = structure(&(heads + &tails.into_iter().rev().collect::<String>()));
    assert_eq!(deep["frequency"][499], Frequencies::HIGHEST);
    assert!(deep["saturated"].as_array().unwrap().contains(&json!(499)));
}

#[test]
fn sixty_ifs_in_a_row_give_a_thousand_paths_at_a_time() {
    let study =
        study(&(0..60).map(|n| format!("if c goto L{n}\nx = 1\nL{n}:\n")).collect::<String>());
    let (first, later) =
        (PathsReport::of(&study, 0).unwrap(), PathsReport::of(&study, 999).unwrap());
    assert_eq!((first.paths.len(), first.truncated, first.complexity), (1000, true, 61));
    assert_eq!(first.paths[999].blocks, later.paths[0].blocks);
}

#[test]
fn a_card_shows_a_path_that_avoids_a_block() {
    let mut page = Page::open(
        &read(&root().join("www/examples/largest.tac")),
        &json!({}),
        "dominators",
        "block",
    );
    let card = page.card(json!({ "block": 3, "member": 4 }));
    assert_eq!(card["title"], "Why doesn't B3 dominate B4?");
    assert_eq!(card["text"], "B0 → B1 → B2 → B4 is a path from the entry that avoids B3.");
    let facts = page.card(json!({ "block": 2 }));
    let facts: Vec<_> = facts["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| format!("{}: {}", written(&line["label"]), written(&line["value"])))
        .collect();
    insta::assert_snapshot!(facts.join("\n"));
}

#[test]
fn a_loop_branch_takes_no_other_heuristic_and_zero_is_zero_however_it_is_written() {
    let second = |text: &str| study(text).frequencies().unwrap().of_block[BlockId::new(1)];
    for last in ["return i", "print i"] {
        assert!(
            (second(&format!("nop\nL: i = i + 1\nif i < n goto L\n{last}")) - 1.0 / 0.12).abs()
                < 1e-9
        );
    }
    let guarded = |test: &str| second(&format!("{test} goto L\ny = 1\nL: y = 2"));
    for test in ["if x == 0", "ifz x", "if x < 0", "if 0 > x", "if x == -1", "if x < 0.0"] {
        assert!((guarded(test) - 0.84).abs() < 1e-9, "{test}");
    }
    assert!((guarded("if x") - 0.16).abs() < 1e-9);
    assert!((second("if x < 0:\n y = 1\ny = 2") - 0.16).abs() < 1e-9);
}

#[test]
fn a_cycle_holds_its_inner_loops_and_leaving_the_function_is_an_exit() {
    let printed = |text: &str| crate::command::tacflow("structure -", text).1;
    let cycle = "if c goto B\nA: if y > 3 goto C\ny = y + 1\ngoto A\nC: if x > 9 goto E\nB: x = x + 2\ngoto A\nE: print x";
    assert!(printed(cycle).contains("irreducible cycle: blocks={B1 B2 B3 B4} entries={B1 B4}"));
    assert!(printed("L: n = n - 1\nif n < 0 goto end\ngoto L").contains("exits={B0->EXIT}"));
}
