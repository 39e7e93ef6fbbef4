//! Paths, complexity and coverage.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Asker;
use crate::cfg::{self, PathSearch};
use crate::coverage::{Coverage, Criterion, Requirement};
use crate::ir::{BitSet, BlockId, VarId};
use crate::lesson::{Lesson, Moment, Prose, prose, say};
use crate::practice::reading::{self, Members};
use crate::practice::{Fault, Part};
use crate::study::{Refusal, Study};

/// Nobody lists more paths than this by hand, so they are not asked for.
const MOST_PATHS: usize = 60;

const HOW: &str = "Write a path as B0->B1->B2, with commas between paths.";

pub fn simple(asker: &mut Asker) -> Result<(), Refusal> {
    let (study, mut right) = (asker.study(), Vec::new());
    let mut search = PathSearch::new(&study.cfg);
    while let Some(path) = search.next_path().filter(|_| right.len() <= MOST_PATHS) {
        right.push(reading::path(&study, &path.blocks(&study.cfg)));
    }
    right.sort();
    asker.ask_for(Prose::from("Give each path from the entry that repeats no block, and that ends at an exit or can go no further.").and(HOW));
    if right.len() <= MOST_PATHS {
        let study = Rc::clone(&study);
        let question = asker.list("paths", &Members::Paths, right, move |path, is_missing| {
            let blocks = reading::blocks(&study, path)?;
            let (first, last) = (blocks[0], blocks[blocks.len() - 1]);
            Some(broken(&study, &blocks).or(|| repeated(&blocks)).or(|| {
                match study.cfg.successors(last).find(|next| !blocks.contains(next)) {
                    _ if first != study.cfg.entry() => say!(study, "{} is not the entry.", first),
                    _ if study.cfg.blocks[last].can_exit() => {
                        say!(study, "The function can be left from {}.", last)
                    }
                    Some(next) if !is_missing => {
                        say!(study, "{} is no exit, and can go on to {}.", last, next)
                    }
                    _ => Prose::default(),
                }
            }))
        });
        question.choices = Rc::default();
    }
    Ok(())
}

/// Names two blocks in a row that no edge joins, if there are any.
fn broken(study: &Study, blocks: &[BlockId]) -> Prose {
    let gap =
        blocks.windows(2).find(|pair| !study.cfg.successors(pair[0]).any(|next| next == pair[1]));
    gap.map(|pair| say!(study, "No edge goes from {} to {}.", pair[0], pair[1])).into()
}

fn repeated(blocks: &[BlockId]) -> Prose {
    (BTreeSet::from_iter(blocks).len() < blocks.len())
        .then_some("A block comes twice on it.")
        .into()
}

pub fn complexity(asker: &mut Asker) -> Result<(), Refusal> {
    let (study, told) = (asker.study(), asker.told());
    let reachable = || study.cfg.blocks.iter().filter(|block| block.reachable);
    let (edges, complexity) = (
        reachable().map(cfg::Node::ways_out).sum::<usize>(),
        cfg::cyclomatic_complexity(&study.cfg),
    );
    asker.introduce();
    asker.ask_for("Count EXIT among the nodes, and an edge to it from each block that can leave.");
    for (name, right) in [("nodes", reachable().count() + 1), ("edges", edges)] {
        let told = told.clone();
        asker.value(name.into(), &right, &[], move || told(&|_| true));
    }
    asker.ask_for("A block with n ways out is n − 1 decisions, and the complexity is one more than all the decisions.");
    for (name, right) in [("decisions", complexity - 1), ("complexity", complexity)] {
        let lesson = Rc::clone(&asker.lesson);
        let steps = move || {
            (0..lesson.phases().steps())
                .map(|step| lesson.narrate(&Moment::Step(step, None)))
                .filter(|step| step.title.starts_with("The decision"))
                .map(|step| step.text)
                .collect::<Prose>()
                .or(|| say!(lesson.study(), "No block that can be reached has a second way out."))
        };
        asker.value(name.into(), &right, &[], steps);
    }
    Ok(())
}

pub fn criterion(asker: &mut Asker) -> Result<(), Refusal> {
    let criterion = match asker.quiz.topic.name {
        "basisPaths" => Criterion::Basis,
        "edgePairs" => Criterion::EdgePairs,
        "primePaths" => Criterion::Prime,
        "defUsePairs" => Criterion::DuPairs,
        _ => Criterion::Du,
    };
    asker.quiz.study = Rc::clone(asker.lesson.study());
    let coverage = Rc::new(asker.study().coverage(criterion, 0)?);
    asker.introduce();
    if coverage.tests.is_empty() || coverage.is_truncated {
        return Ok(());
    } else if criterion == Criterion::Basis {
        asker.ask_for(Prose::from("Give any basis.").and(HOW));
    } else {
        requirements(asker, &coverage);
        asker.ask_for(
            Prose::from("For tests, give any paths from the entry to an exit that cover them all.")
                .and(HOW),
        );
    }
    tests(asker, coverage);
    Ok(())
}

fn requirements(asker: &mut Asker, coverage: &Coverage) {
    let (study, criterion) = (asker.study(), coverage.criterion);
    asker.ask_for(match criterion {
        Criterion::DuPairs => "For each variable, give its pairs as B0->B2: the block of the write, and then that of the read.",
        Criterion::Du => "For each variable, give its du-paths.",
        _ => "Give them all.",
    });
    let variable = |it: &Requirement| it.carries.as_ref().map(|carried| carried.var);
    for var in BTreeSet::from_iter(coverage.requirements.iter().map(variable)) {
        let written = |Requirement { route, .. }: &Requirement| match criterion {
            Criterion::DuPairs => reading::path(&study, &[route.blocks[0], route.end()]),
            _ => reading::path(&study, &route.blocks),
        };
        let own: Vec<_> = (0..)
            .zip(&coverage.requirements)
            .filter(|(_, it)| variable(it) == var)
            .map(|(step, it)| (written(it), step))
            .collect();
        let (study, lesson): (_, Rc<dyn Lesson>) = (Rc::clone(&study), Rc::clone(&asker.lesson));
        let (right, name): (Vec<_>, _) = (
            own.iter().map(|(path, _)| path.clone()).collect(),
            var.map_or("paths".into(), |var| format!("paths({})", &study.body.variables[var])),
        );
        let why = move |path: &str, _| match own.iter().find(|(other, _)| other == path) {
            Some(&(_, step)) => Some(lesson.narrate(&Moment::Step(step, None)).text),
            None => Some(unwanted(&study, criterion, var, &reading::blocks(&study, path)?)),
        };
        if right.len() <= MOST_PATHS {
            asker.list(&name, &Members::Paths, right, why).choices = Rc::default();
        }
    }
}

/// Why some blocks are no requirement.
fn unwanted(
    study @ Study { cfg, body, .. }: &Study,
    criterion: Criterion,
    var: Option<VarId>,
    blocks: &[BlockId],
) -> Prose {
    let (first, last) = (blocks[0], blocks[blocks.len() - 1]);
    let inner = &blocks[usize::from(first == last && blocks.len() > 1)..];
    let shape = match criterion {
        Criterion::DuPairs => Prose::default(),
        Criterion::EdgePairs => broken(study, blocks),
        _ => broken(study, blocks).or(|| repeated(inner)),
    };
    let writer = |block, var| body.each(block).find(|&id| body.effects(id).writes.contains(var));
    shape.or(|| match (criterion, var) {
        _ if !cfg.blocks[first].reachable => say!(study, "No path from the entry gets to {}.", first),
        (Criterion::Prime, _) => {
            let after = cfg.successors(last).find(|next| !blocks[1..].contains(next)).map(|next| say!(study, "It is still simple with {} after it.", next));
            let before = cfg.predecessors(first).find(|&from| cfg.blocks[from].reachable && !blocks[..blocks.len() - 1].contains(&from));
            after.or(before.map(|from| say!(study, "It is still simple with {} before it.", from))).into()
        }
        (_, None) => "An edge pair has three blocks.".into(),
        (_, Some(var)) => match blocks.get(1..blocks.len() - 1).and_then(|between| between.iter().find_map(|&block| writer(block, var))) {
            Some(id) if criterion == Criterion::Du => say!(study, "On the way, {} writes {} again.", id, var),
            _ if writer(first, var).is_none() && first != cfg.entry() => say!(study, "No statement of {} writes {}.", first, var),
            _ => "It must go from a definition to another block, or round to its own, and there be read before it is written again.".into(),
        },
    })
}

/// Asks for paths from the entry to an exit. Each requirement that they cover, or each dimension that they
/// span, is a point.
fn tests(asker: &mut Asker, coverage: Rc<Coverage>) {
    let (study, is_basis) = (asker.study(), coverage.criterion == Criterion::Basis);
    let wanted = BitSet::union_of(coverage.tests.iter().map(|(_, covers)| covers.clone()));
    let answer: Vec<_> =
        coverage.tests.iter().map(|(route, _)| reading::path(&study, &route.blocks)).collect();
    let routes: Vec<_> = coverage.tests.iter().map(|(route, _)| route.blocks.clone()).collect();
    // Blocks cannot tell parallel edges apart.
    let worth = if is_basis { independent(&routes).count() } else { wanted.len() };
    let answer =
        if is_basis { independent(&routes).map(|at| answer[at].clone()).collect() } else { answer };
    let lesson = Rc::clone(&asker.lesson);
    let shown = Rc::clone(&study);
    let judge_paths = move |paths: &[Vec<BlockId>]| {
        if is_basis {
            let kept: Vec<_> = independent(paths).collect();
            let remark = match (0..paths.len()).find(|at| !kept.contains(at)) {
                Some(at) => format!(
                    "{} can be made from the paths before it.",
                    reading::path(&shown, &paths[at])
                ),
                None if kept.len() < worth => format!(
                    "That is {}, and a basis has more.",
                    prose::count(kept.len(), "independent path")
                ),
                None => return None,
            };
            return Some(Fault {
                points: (2 * kept.len()).saturating_sub(paths.len()).min(worth - 1),
                ..Fault::saying(remark, "")
            });
        }
        let missed =
            wanted.minus(&BitSet::union_of(paths.iter().map(|blocks| coverage.covered_by(blocks))));
        let cause = lesson.narrate(&Moment::Step(missed.iter().next()?.index() as u64, None)).text;
        Some(Fault {
            points: worth - missed.len(),
            ..Fault::saying(
                format!("They miss {} of the {worth}, such as this one.", missed.len()),
                cause,
            )
        })
    };
    let judge = move |text: &str| {
        let all =
            Members::Paths.read(&study, text).into_iter().map(|path| test_path(&study, &path));
        let (paths, broken): (Vec<_>, Vec<_>) = all.partition(Result::is_ok);
        let (paths, fault) = (
            Vec::from_iter(paths.into_iter().flatten()),
            broken.first().cloned().and_then(Result::err),
        );
        let lack = judge_paths(&paths);
        let points =
            lack.as_ref().map_or(worth, |it: &Fault| it.points).saturating_sub(broken.len());
        Some(Fault { points, ..fault.or(lack)? })
    };
    let question = asker.free(
        if is_basis { "basis" } else { "tests" }.into(),
        Part::Solutions,
        answer.join(", "),
        judge,
    );
    question.worth = worth;
}

/// The blocks of a path from the entry to an exit, or why it is none.
fn test_path(study: &Study, path: &str) -> Result<Vec<BlockId>, Fault> {
    let unknown = || Fault::saying(format!("{path} names a block that there is not."), "");
    let blocks = reading::blocks(study, path).ok_or_else(unknown)?;
    let (first, last) = (blocks[0], blocks[blocks.len() - 1]);
    let cause = broken(study, &blocks).or(|| match study.cfg.blocks[last].can_exit() {
        _ if first != study.cfg.entry() => say!(study, "{} is not the entry.", first),
        false => say!(study, "The function cannot be left from {}.", last),
        true => Prose::default(),
    });
    match cause.is_empty() {
        true => Ok(blocks),
        false => Err(Fault::saying(format!("{path} is no path from the entry to an exit."), cause)),
    }
}

/// The paths that no earlier ones can be combined into, by elimination modulo a prime. A path is how
/// often it takes each edge, and where it ends.
fn independent(paths: &[Vec<BlockId>]) -> impl Iterator<Item = usize> {
    const PRIME: i64 = (1 << 31) - 1;
    let steps = |path: &[BlockId]| {
        (0..path.len()).map(|at| (path[at], path.get(at + 1).copied())).collect::<Vec<_>>()
    };
    let all: BTreeSet<_> = paths.iter().flat_map(|path| steps(path)).collect();
    let mut kept: Vec<(usize, Vec<i64>)> = Vec::new();
    (0..paths.len()).filter(move |&at| {
        let own = steps(&paths[at]);
        let mut row: Vec<_> =
            all.iter().map(|step| own.iter().filter(|&it| it == step).count() as i64).collect();
        for (pivot, earlier) in &kept {
            row = row
                .iter()
                .zip(earlier)
                .map(|(a, b)| (a * earlier[*pivot] - b * row[*pivot]) % PRIME)
                .collect();
        }
        row.iter().position(|&entry| entry != 0).map(|pivot| kept.push((pivot, row))).is_some()
    })
}
