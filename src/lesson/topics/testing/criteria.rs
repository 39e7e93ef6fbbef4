//! A topic for each criterion. They have one lesson.

use std::rc::Rc;

use super::coverage::Covering;
use crate::coverage::Criterion;
use crate::ir::{Flow, Point, Rewriter, Target};
use crate::lesson::engine::{About, Group, Kind, Lesson, Open, Topic};
use crate::lesson::topics::phis;
use crate::limits::Exceeded;
use crate::study::{Refusal, Study};
use crate::syntax::Level;

pub const BASIS: Topic = topic(
    "basisPaths",
    "Basis paths",
    (
        "As many tests as the cyclomatic complexity can try each decision by itself.",
        "McCabe independent baseline white box",
    ),
    &["largest.tac"],
    |study, syllabus| Covering::open(study, syllabus, Criterion::Basis),
);

pub const EDGE_PAIRS: Topic = topic(
    "edgePairs",
    "Edge pairs",
    ("A fault may show only when one branch follows another.", "coverage test requirements branch"),
    &["largest.tac"],
    |study, syllabus| Covering::open(study, syllabus, Criterion::EdgePairs),
);

pub const PRIME: Topic = topic(
    "primePaths",
    "Prime paths",
    (
        "A loop has endless paths, but few that are prime, and those skip it and repeat it.",
        "coverage simple tour Ammann Offutt",
    ),
    &["largest.tac"],
    |study, syllabus| Covering::open(study, syllabus, Criterion::Prime),
);

pub const DU_PAIRS: Topic = topic(
    "defUsePairs",
    "Def-use pairs",
    (
        "A wrong value shows only if a test goes on to use it.",
        "coverage all-uses data flow testing du",
    ),
    &["largest.tac"],
    |study, syllabus| Covering::open(study, syllabus, Criterion::DuPairs),
)
.needing_values("This criterion");

pub const DU_PATHS: Topic = topic(
    "duPaths",
    "Du-paths",
    (
        "A value can get to a use in several ways, and any of them may be wrong.",
        "coverage all-du-paths def-clear data flow testing",
    ),
    &["largest.tac"],
    |study, syllabus| Covering::open(study, syllabus, Criterion::Du),
)
.needing_values("This criterion");

const fn topic(
    name: &'static str,
    title: &'static str,
    (why, keywords): (&'static str, &'static str),
    examples: &'static [&'static str],
    open: Open<dyn Lesson, Refusal>,
) -> Topic {
    let terms = &[("path", "The blocks that it goes through, in order.")];
    Topic::new(
        name,
        title,
        About { group: Group::Testing, why, keywords, examples, terms },
        Kind::Survey(open),
    )
}

/// What a criterion asks for, and what it calls one of those.
pub fn words(criterion: Criterion) -> (&'static str, &'static str) {
    match criterion {
        Criterion::Basis => (
            "A basis is a set of paths from the entry to an exit, of which none can be made by adding and \
             subtracting the edges of the others, and every other path can. There may be many, and this is one.",
            "basis path",
        ),
        Criterion::EdgePairs => ("An edge pair is a path of two edges.", "edge pair"),
        Criterion::Prime => (
            "A path is simple if no block comes twice on it, except that it may end where it starts. It is \
             prime if it is part of no longer simple path.",
            "prime path",
        ),
        Criterion::DuPairs => (
            "A def-use pair is a write to a variable, and a read that it can reach with no other write in \
             between. Any such path covers it. A read further down the same block needs no path, and is \
             not listed. Of the inputs, only parameters and globals count as defined.",
            "def-use pair",
        ),
        Criterion::Du => (
            "A du-path is a simple path from a write to a variable to a read of it, with no other write in \
             between. A read further down the same block needs no path, and is not listed. Of the inputs, \
             only parameters and globals count as defined.",
            "du-path",
        ),
    }
}

/// The function on whose graph a criterion is worked, with `runs` or without.
pub fn subject(
    study: &Rc<Study>,
    criterion: Criterion,
    has_runs: bool,
) -> Result<Rc<Study>, Refusal> {
    let mut study = Rc::clone(study);
    if has_runs {
        study.require_values("Running")?;
        study = study.at(Level::Plain)?;
    }
    if matches!(criterion, Criterion::EdgePairs | Criterion::Prime) {
        study = with_last_block(&study)?;
    } else if criterion.follows_values() {
        study.require_values("This criterion")?;
        study = phis::as_copies(&study)?;
    }
    Ok(study)
}

/// A branch that leaves the function is no edge, and so no path would have to take it. If there is one,
/// a last block is added for it to go to, and for whatever else runs off the end.
fn with_last_block(study: &Rc<Study>) -> Result<Rc<Study>, Exceeded> {
    let Study { cfg, body, .. } = &**study;
    let ways = cfg.blocks.iter().flat_map(|block| &block.exits).map(|exit| exit.way);
    let ways: Vec<_> = ways
        .filter(|way| !matches!(body.flow(way.from), Flow::Return(_) | Flow::Halt(_)))
        .collect();
    if !ways.iter().any(|way| {
        cfg.blocks[way.from].reachable
            && body.flow(way.from).targets().next().is_some()
            && cfg.blocks[way.from].ways_out() > 1
    }) {
        return Ok(Rc::clone(study));
    }
    let mut rewriter = Rewriter::new(body);
    let last = rewriter.step(())?.add_block(body.layout().last(), Target::Exit);
    rewriter.insert(Point::top(last), Flow::Return(None));
    ways.into_iter().for_each(|way| rewriter.lead(way, Target::At(last)));
    Ok(study.rewritten(&rewriter.finish()?.log.after))
}
