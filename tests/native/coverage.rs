//! What each criterion asks for, against its definition, and the tests that are to cover it.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::json;
use tacflow::Study;
use tacflow::cfg::{Cfg, cyclomatic_complexity};
use tacflow::coverage::{Coverage, Criterion, DefUse, Requirement, Route};
use tacflow::ir::{BlockId, VarId};
use tacflow::output::report::CoverageReport;

use crate::claims::closure;
use crate::command::tacflow;
use crate::model::programs;
use crate::structure::drawn;
use crate::support::*;

type Blocks = Vec<BlockId>;

fn listings() -> impl Strategy<Value = String> {
    prop_oneof![
        drawn(),
        programs().prop_map(|program| program.to_string()),
        programs().prop_map(|program| format!("func f(a, b):\n{program}"))
    ]
}

/// Every simple path among the reachable blocks.
pub fn simple_paths(cfg: &Cfg) -> BTreeSet<Blocks> {
    let mut all: Vec<Blocks> = cfg
        .blocks
        .indices()
        .filter(|&block| cfg.blocks[block].reachable)
        .map(|block| vec![block])
        .collect();
    let mut done = 0;
    while let Some(path) = all.get(done).cloned() {
        let last = path[path.len() - 1];
        let onward = cfg
            .successors(last)
            .filter(|next| !path[1..].contains(next) && (path.len() == 1 || last != path[0]));
        all.extend(
            onward.collect::<BTreeSet<_>>().into_iter().map(|next| [&path[..], &[next]].concat()),
        );
        done += 1;
    }
    all.into_iter().collect()
}

fn tours(path: &[BlockId], part: &[BlockId]) -> bool {
    path.windows(part.len()).any(|window| window == part)
}

fn writes(study: &Study, block: BlockId, var: VarId) -> bool {
    study.body.each(block).any(|id| study.body.writes(id).contains(var))
}

/// Whether some stretch of a path from the entry meets a requirement.
pub fn meets(
    study: &Study,
    criterion: Criterion,
    Requirement { route, carries, .. }: &Requirement,
    path: &[BlockId],
) -> bool {
    let Some(DefUse { var, definition, .. }) = carries else {
        return if criterion == Criterion::Basis {
            path == route.blocks
        } else {
            tours(path, &route.blocks)
        };
    };
    let starts = (0..if definition.is_some() { path.len() } else { 1 })
        .filter(|&at| path[at] == route.blocks[0]);
    let mut stretches =
        starts.flat_map(|start| (start + 1..path.len()).map(move |end| &path[start..=end]));
    stretches.any(|part| match criterion {
        Criterion::Du => part == route.blocks,
        _ => {
            part[part.len() - 1] == route.end()
                && !part[1..part.len() - 1].iter().any(|&block| writes(study, block, *var))
        }
    })
}

fn du_paths(study: &Study) -> BTreeSet<(VarId, Blocks)> {
    let body = &study.body;
    let is_du = |(var, path): &(VarId, Blocks)| {
        let [first, between @ .., last] = &path[..] else { return false };
        let touch =
            body.each(*last).find(|&id| body.named_reads(id).plus(&body.writes(id)).contains(*var));
        (writes(study, *first, *var) || *first == ENTRY && body.variables.parameters.contains(var))
            && !between.iter().any(|&block| writes(study, block, *var))
            && touch.is_some_and(|id| body.named_reads(id).contains(*var))
    };
    simple_paths(&study.cfg)
        .into_iter()
        .flat_map(|path| body.variables.each().map(move |var| (var, path.clone())))
        .filter(is_du)
        .collect()
}

/// The requirements on all pages, once each page's tests have been checked.
fn all(study: &Study, criterion: Criterion) -> Vec<Requirement> {
    let (cfg, mut all) = (&study.cfg, Vec::new());
    loop {
        let Coverage { requirements, tests, is_truncated, .. } =
            study.coverage(criterion, all.len()).unwrap();
        let is_path = |route: &Route| {
            route
                .edges
                .iter()
                .zip(route.blocks.windows(2))
                .all(|(&edge, ends)| [cfg.edges[edge].from, cfg.edges[edge].to] == ends)
        };
        for (route, covers) in &tests {
            assert!(
                is_path(route) && route.blocks[0] == ENTRY && cfg.blocks[route.end()].can_exit()
            );
            assert!(
                criterion == Criterion::Basis
                    || covers.iter().eq(requirements.indices().filter(|&need| meets(
                        study,
                        criterion,
                        &requirements[need],
                        &route.blocks
                    )))
            );
            assert!(
                covers.iter().any(|need| tests
                    .iter()
                    .filter(|(_, other)| other.contains(need))
                    .count()
                    == 1),
                "a test is needless"
            );
        }
        for (need, Requirement { route, .. }) in requirements.iter_enumerated() {
            let can_finish = closure([route.end()], |block| cfg.successors(block))
                .into_iter()
                .any(|block| cfg.blocks[block].can_exit());
            assert!(
                is_path(route)
                    && can_finish == tests.iter().any(|(_, covers)| covers.contains(need))
            );
        }
        all.extend(requirements);
        if !is_truncated {
            return all;
        }
    }
}

fn sorted<T: Ord>(things: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut things = Vec::from_iter(things);
    things.sort();
    things
}

/// The rank of some paths, as vectors that count their edges, by elimination modulo a prime.
fn rank(cfg: &Cfg, routes: &[Requirement]) -> usize {
    const PRIME: i64 = 1_000_003;
    let vector = |it: &Requirement| {
        cfg.edges
            .indices()
            .map(|edge| it.route.edges.iter().filter(|&&own| own == edge).count() as i64)
            .chain(cfg.blocks.indices().map(|block| i64::from(block == it.route.end())))
            .collect()
    };
    let (mut rows, mut rank): (Vec<Vec<i64>>, _) = (routes.iter().map(vector).collect(), 0);
    while let Some(row) = rows.pop() {
        let Some(pivot) = row.iter().position(|&entry| entry != 0) else { continue };
        rows = rows
            .iter()
            .map(|other| {
                other
                    .iter()
                    .zip(&row)
                    .map(|(a, b)| (a * row[pivot] - b * other[pivot]) % PRIME)
                    .collect()
            })
            .collect();
        rank += 1;
    }
    rank
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn each_criterion_lists_just_what_its_definition_says(text in listings()) {
        let study = study(&text);
        let (cfg, simple) = (&study.cfg, simple_paths(&study.cfg));
        let blocks = |criterion| sorted(all(&study, criterion).into_iter().map(|it| it.route.blocks));
        let parts: BTreeSet<_> = simple.iter().flat_map(|path| [&path[1..], &path[..path.len() - 1]]).collect();
        prop_assert_eq!(blocks(Criterion::Prime), sorted(simple.iter().filter(|path| !parts.contains(&path[..])).cloned()));

        let edges: Vec<_> = simple.iter().filter(|path| path.len() == 2).collect();
        let pairs: BTreeSet<Blocks> = edges.iter().flat_map(|edge| cfg.successors(edge[1]).map(|next| vec![edge[0], edge[1], next])).collect();
        let alone = edges.iter().filter(|edge| !pairs.iter().any(|pair| tours(pair, edge))).map(|edge| edge.to_vec());
        prop_assert_eq!(blocks(Criterion::EdgePairs), sorted(pairs.iter().cloned().chain(alone)));

        let (expected, carried) = (du_paths(&study), |criterion| all(&study, criterion).into_iter().map(|it| (it.carries.unwrap().var, it.route.blocks)));
        let ends = |(var, path): (VarId, Blocks)| (var, path[0], path[path.len() - 1]);
        prop_assert_eq!(sorted(carried(Criterion::Du)), sorted(expected.clone()));
        prop_assert_eq!(sorted(carried(Criterion::DuPairs).map(ends)), sorted(expected.into_iter().map(ends).collect::<BTreeSet<_>>()));
    }

    #[test]
    fn a_basis_is_independent_and_as_large_as_the_complexity(text in listings()) {
        let study = study(&text);
        let (cfg, basis) = (&study.cfg, all(&study, Criterion::Basis));
        prop_assert_eq!(rank(cfg, &basis), basis.len());
        let counts = |block: BlockId| cfg.blocks[block].reachable && study.post_dominators().has(block);
        let ways = cfg.edges.iter().filter(|edge| counts(edge.from) && counts(edge.to)).count() + cfg.blocks.indices().filter(|&block| counts(block) && cfg.blocks[block].can_exit()).count();
        prop_assert_eq!(basis.len(), ways + usize::from(ways > 0) - cfg.blocks.indices().filter(|&block| counts(block)).count());
        prop_assert!(basis.len() == cyclomatic_complexity(cfg) || cfg.blocks.indices().any(|block| cfg.blocks[block].reachable && !counts(block)));
    }
}

#[test]
fn lists_that_explode_come_a_page_at_a_time() {
    let diamonds: String = (0..40).map(|n| format!("if c goto L{n}\ny = {n}\nL{n}:\n")).collect();
    let study = study(&format!("x = 1\nA:\n{diamonds}print x\nif d goto A"));
    for criterion in [Criterion::Prime, Criterion::Du] {
        let [first, second] = [0, 999].map(|skip| study.coverage(criterion, skip).unwrap());
        assert!(first.is_truncated && second.is_truncated && first.requirements.len() == 1000);
        assert_eq!(first.requirements[999].route, second.requirements[0].route);
    }
    assert!(study.coverage(Criterion::EdgePairs, 0).unwrap().tests.len() < 12);
}

#[test]
fn runs_tick_off_what_they_cover() {
    let study = study(
        "int f(int n, int d) { int s = 0; while (n > 0 && s < 9) { s += n / d; n--; } return s; }",
    );
    let runs = ["n=0 d=1", "0 1", " d = 1, n = 0;", "n=1 d=0"].map(String::from);
    let runs = json!(CoverageReport::of(&study, Criterion::EdgePairs, 0, &runs).unwrap().runs);
    assert!(
        runs[0] == runs[1]
            && runs[0] == runs[2]
            && runs[0]["covers"].as_array().unwrap().len() == 1
    );
    assert_eq!(runs[3], json!({ "covers": [], "error": "division by zero" }));
    let (_, printed, _) = tacflow(
        "paths --kind du --run n=0 --run n=2 -",
        "s = 0\nL: if n <= 0 goto M\ns = s + n\nn = n - 1\ngoto L\nM: print s",
    );
    insta::assert_snapshot!(printed);
}

#[test]
fn a_branch_that_leaves_the_function_must_be_covered_too() {
    for text in [
        "void f(int n) { if (n > 0) print(n); }",
        "def f(n):\n if n > 0:\n  print(n)",
        "A -> B, EXIT\nB -> EXIT",
    ] {
        let study = study_with(text, &json!({ "function": text.contains("def").then_some("f") }));
        for criterion in [Criterion::Prime, Criterion::EdgePairs] {
            let tests = CoverageReport::of(&study, criterion, 0, &[]).unwrap().tests;
            assert_eq!(
                sorted(tests.into_iter().map(|test| test.blocks)),
                [vec![0, 1, 2], vec![0, 2]],
                "{text}"
            );
        }
    }
}
