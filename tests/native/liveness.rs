//! Blocks, liveness and the solver's trace, against their slow definitions.

use std::collections::{BTreeSet, VecDeque};

use proptest::prelude::*;
use serde_json::{Value, json};
use tacflow::Study;
use tacflow::dataflow::{self, Cut, Ending, Side, Why};
use tacflow::ir::{BlockId, Point, VarSet};
use tacflow::limits::{Budget, Exceeded};

use crate::model::{Op, Program, Var, conventions, programs};
use crate::support::*;

type Names = BTreeSet<Var>;

fn is_live_at_exit(var: &str, options: &Value) -> bool {
    match options["liveOut"].as_str() {
        Some(kind) => kind == "all" || !var.starts_with('t'),
        None => options["liveOut"].as_array().is_some_and(|names| names.contains(&var.into())),
    }
}

/// The textbook solver, which copies every set and skips no visit.
struct Textbook<'a> {
    program: &'a Program,
    options: &'a Value,
    blocks: Vec<std::ops::Range<usize>>,
    sets: Vec<[Names; 2]>,
    /// Each visit's block, and its in and out afterwards.
    visits: Vec<(usize, [Names; 2])>,
}

impl<'a> Textbook<'a> {
    fn solve(program: &'a Program, options: &'a Value) -> Self {
        let ops = &program.0;
        let ends_block = |op: Op| op.target().is_some() || matches!(op, Op::Return(_));
        let is_leader = |&at: &usize| {
            at == 0
                || options["leaders"] == "statements"
                || ends_block(ops[at - 1])
                || ops.iter().any(|op| op.target() == Some(at))
        };
        let bounds: Vec<_> = (0..ops.len()).filter(is_leader).chain([ops.len()]).collect();
        let blocks: Vec<_> = bounds.windows(2).map(|pair| pair[0]..pair[1]).collect();
        let mut solver = Self {
            program,
            options,
            sets: vec![Default::default(); blocks.len()],
            blocks,
            visits: vec![],
        };

        let mut queue = VecDeque::from(solver.order());
        if options["order"] == "worklist" {
            while let Some(block) = queue.pop_front() {
                let [in_changed, out_changed] = solver.visit(block);
                let predecessors = (0..solver.blocks.len())
                    .filter(|&p| in_changed && solver.successors(p).contains(&block));
                for next in predecessors
                    .chain((out_changed && options["update"] == "inFirst").then_some(block))
                {
                    if !queue.contains(&next) {
                        queue.push_back(next);
                    }
                }
            }
            return solver;
        }
        loop {
            let changes: Vec<_> = queue.iter().map(|&block| solver.visit(block)).collect();
            if !changes.iter().any(|&[top, bottom]| top || bottom && options["stop"] != "inChange")
            {
                return solver;
            }
        }
    }

    fn successors(&self, block: usize) -> Vec<usize> {
        let next = self.program.next(self.blocks[block].end - 1);
        next.into_iter()
            .filter_map(|at| self.blocks.iter().position(|block| block.start == at))
            .collect()
    }

    fn search(&self, block: usize, seen: &mut BTreeSet<usize>, finished: &mut Vec<usize>) {
        if seen.insert(block) {
            self.successors(block).into_iter().for_each(|next| self.search(next, seen, finished));
            finished.push(block);
        }
    }

    fn order(&self) -> Vec<usize> {
        let (mut seen, mut postorder) = (BTreeSet::new(), vec![]);
        self.search(0, &mut seen, &mut postorder);
        let unreachable = (0..self.blocks.len()).filter(|block| !seen.contains(block));
        match self.options["order"].as_str() {
            Some("forward") => (0..self.blocks.len()).collect(),
            Some("postorder") => postorder.into_iter().chain(unreachable).collect(),
            Some("reversePostorder") => postorder.into_iter().rev().chain(unreachable).collect(),
            _ => (0..self.blocks.len()).rev().collect(),
        }
    }

    fn visit(&mut self, block: usize) -> [bool; 2] {
        let before = self.sets[block].clone();
        for side in if self.options["update"] == "inFirst" { [0, 1] } else { [1, 0] } {
            self.sets[block][side] =
                if side == 0 { self.live_in(block) } else { self.live_out(block) };
        }
        self.visits.push((block, self.sets[block].clone()));
        [0, 1].map(|side| before[side] != self.sets[block][side])
    }

    fn live_in(&self, block: usize) -> Names {
        self.program.0[self.blocks[block].clone()].iter().rev().fold(
            self.sets[block][1].clone(),
            |mut live, op| {
                live.retain(|&var| op.writes() != Some(var));
                &live | &op.reads()
            },
        )
    }

    fn live_out(&self, block: usize) -> Names {
        let exits = self.program.next(self.blocks[block].end - 1).contains(&self.program.0.len());
        let all = self.program.0.iter().flat_map(|op| op.reads().into_iter().chain(op.writes()));
        let at_exit = all.filter(|var| exits && is_live_at_exit(var, self.options));
        self.successors(block)
            .into_iter()
            .flat_map(|next| self.sets[next][0].clone())
            .chain(at_exit)
            .collect()
    }
}

fn names<'a>(study: &'a Study, set: &VarSet) -> BTreeSet<&'a str> {
    study.body.variables.names_of(set).into_iter().collect()
}

/// The number of edges on a shortest path from `point` to a read, found one length at a time.
fn shortest(study: &Study, program: &Program, var: &str, point: Point, at_exit: bool) -> usize {
    let mut frontier = vec![point];
    for length in 0.. {
        let mut next = vec![];
        for Point { block, offset } in frontier {
            let ops = study.body.each(block).skip(offset).map(|id| program.0[id.index()]);
            match ops.into_iter().find(|op| op.reads().contains(var) || op.writes() == Some(var)) {
                Some(op) if op.reads().contains(var) => return length,
                None if at_exit && study.cfg.blocks[block].can_exit() => return length,
                None => {
                    next.extend(study.cfg.successors(block).map(|block| Point { block, offset: 0 }))
                }
                Some(_) => {}
            }
        }
        next.sort_by_key(|point| point.block);
        next.dedup();
        frontier = next;
    }
    unreachable!()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_visit_matches_the_textbook_solver(program in programs(), options in conventions()) {
        let (study, textbook) = (study_with(&program.to_string(), &options), Textbook::solve(&program, &options));
        prop_assert_eq!(study.cfg.blocks.len(), textbook.blocks.len());
        prop_assert_eq!(study.liveness().unwrap().trace.schedule.visits(), textbook.visits.len() as u64);
        for (visit, (block, sets)) in (0..).zip(&textbook.visits) {
            let id = study.liveness().unwrap().trace.schedule.block(visit);
            prop_assert_eq!(id.index(), *block);
            prop_assert_eq!(study.cfg.successors(id).map(BlockId::index).collect::<Vec<_>>(), textbook.successors(*block));
            prop_assert_eq!(&[Side::In, Side::Out].map(|side| names(&study, &study.liveness().unwrap().trace.after(visit + 1, id, side))), sets);
        }
    }

    #[test]
    fn live_means_that_a_path_reaches_a_read(program in programs(), options in conventions()) {
        let study = study_with(&program.to_string(), &options);
        let (Study { body, cfg, .. }, live) = (&*study, study.liveness().unwrap());
        for (block, offset) in body.layout().flat_map(|id| (0..=body.code(id).len()).map(move |offset| (id, offset))) {
            let point = Point { block, offset };
            let found = match offset {
                0 => live.result(block, Side::In).clone(),
                _ => live.at(point),
            };
            let statement = body.code(block)[0].index() + offset;
            let starts = if offset == 0 { vec![statement] } else { program.next(statement - 1) };
            for (var, name) in body.variables.names.iter_enumerated() {
                let at_exit = is_live_at_exit(name, &options);
                let is_live = starts.iter().any(|&start| program.is_live(name, start, at_exit));
                prop_assert_eq!(found.contains(var), is_live, "{} at {:?}", name, point);
                match live.why(var, point) {
                    Why::Live { path, ending } => {
                        prop_assert!(is_live);
                        prop_assert_eq!(path.len(), shortest(&study, &program, name, point, at_exit));
                        let end = path.iter().try_fold(block, |at, &edge| (cfg.edges[edge].from == at).then_some(cfg.edges[edge].to));
                        prop_assert_eq!(end, Some(match ending { Ending::Read(id) => body.homes[id], Ending::Exit(block) => block }));
                    }
                    Why::Dead { cuts, .. } => {
                        prop_assert!(!is_live);
                        for cut in cuts {
                            let is_real = match cut {
                                Cut::Write(id) => program.0[id.index()].writes() == Some(name),
                                Cut::Exit(block) => cfg.blocks[block].can_exit(),
                            };
                            prop_assert!(is_real);
                        }
                    }
                }
            }
        }
    }
}

/// The shape of the loop in Appel's *Modern Compiler Implementation*: a chain of six, with the
/// fifth jumping back to the second.
#[test]
fn a_six_statement_loop_takes_the_published_numbers_of_passes() {
    use crate::model::Value::{Int, Var};
    let program = Program(vec![
        Op::Copy("x", Int(3)),
        Op::Binary("b", Var("x"), "*", Var("x")),
        Op::Binary("a", Var("a"), "-", Var("b")),
        Op::Binary("x", Var("b"), "-", Int(1)),
        Op::If(Var("x"), "!=", Int(2), 1),
        Op::Return(Var("a")),
    ]);
    for (order, update, passes) in [("backward", "outFirst", 3), ("forward", "inFirst", 7)] {
        let options = json!({ "leaders": "statements", "order": order, "update": update });
        assert_eq!(
            study_with(&program.to_string(), &options).liveness().unwrap().trace.schedule.passes(),
            Some(passes)
        );
        assert_eq!(Textbook::solve(&program, &options).visits.len(), 6 * passes);
    }
}

#[test]
fn def_before_use_leaves_out_what_is_read_first() {
    let text = "x = x + 1\ny = x\nprint y";
    assert_eq!(report(text)["blocks"][0]["def"], json!(["x", "y"]));
    assert_eq!(report_with(text, &json!({ "def": "beforeUse" }))["blocks"][0]["def"], json!(["y"]));
}

#[test]
fn ignored_names_are_in_no_set() {
    let found = report_with("i = N\nN = i\nprint k", &json!({ "ignore": ["N"], "liveOut": "all" }));
    assert_eq!(
        (&found["blocks"][0]["use"], &found["blocks"][0]["def"]),
        (&json!(["k"]), &json!(["i"]))
    );
    assert_eq!(found["liveness"]["passes"][1]["out"], json!([["i", "k"]]));
}

#[test]
fn a_pass_lists_the_blocks_that_it_changed() {
    let found = report(&read(&root().join("tests/programs/core/sum-loop.tac")));
    assert_eq!(
        pluck(&found["liveness"]["passes"], "changed"),
        json!([[0, 1, 2, 3, 4, 5], [1, 2, 3, 4], []])
    );
}

#[test]
fn only_visits_that_can_change_something_are_computed_and_a_budget_bounds_them() {
    // A chain of backward jumps: x moves down one block in each pass.
    let chain: String = (1..1000).map(|n| format!("L{n}: goto L{}\n", n - 1)).collect();
    let live = study(&format!("L0: return x\n{chain}")).liveness().unwrap();
    assert_eq!(live.trace.schedule.passes(), Some(1001));

    let solve = |bytes, visits| {
        dataflow::solve(
            &live.analysis,
            &live.cfg,
            Default::default(),
            &mut Budget::new(bytes, visits),
        )
        .err()
    };
    assert_eq!(solve(1 << 20, 1999), None);
    assert_eq!(solve(1 << 20, 1998), Some(Exceeded::Visits));
    assert_eq!(solve(1 << 10, 1999), Some(Exceeded::Memory));
}
