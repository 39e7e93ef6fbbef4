//! The four analyses of lazy code motion, each as a lesson on the graph that the pass makes for them.

use std::rc::Rc;

use crate::dataflow::{Direction, FactId, Motion, Problem};
use crate::lesson::engine::{About, Group, Open, Solved, Syllabus, Terms, Topic};
use crate::lesson::topics::analyses::facts;
use crate::lesson::topics::phis::filled;
use crate::limits::Exceeded;
use crate::study::{Refusal, Study};
use crate::syntax::Level;
use crate::transform::pre::with_blocks_on_edges;

/// Their names, in the order in which they are solved.
pub const NAMES: [&str; 4] = ["anticipated", "willBeAvailable", "postponable", "used"];

const ON_ANTICIPATED: About = about(
    "Lazy code motion may compute an expression only where every path is going to.",
    &[
        ("gen", "The expressions that the block computes before anything stops them."),
        ("kill", "Those that it may change, or that must not overtake it."),
        ("in", "The expressions that are anticipated at the top of the block."),
        ("out", "The expressions that are anticipated at the bottom of the block."),
    ],
);

pub const ANTICIPATED: Topic = topic(
    0,
    "Anticipated expressions",
    ON_ANTICIPATED,
    Direction::Backward,
    |study, syllabus| {
        let terms = Terms {
            adjectives: ["anticipated", "not anticipated"],
            purpose: "An expression is anticipated where every path onward computes it before it changes. This is the first analysis of lazy code motion, so each edge into a join has a block.",
            setting: "Facts flow backward and meet by intersection. Every set starts full, and nothing is anticipated at exit.",
            local_rule: "gen holds what a block computes before it stops it. It stops what it may change, and a division or a load at output, a call or a way back.",
            verbs: ["computes", "stops"],
            ..Terms::of(&ANTICIPATED)
        };
        open(study, syllabus, Motion::anticipated, terms)
    },
);

const ON_AVAILABLE: About = about(
    "Where an expression is anticipated but would not be available is the earliest place for it.",
    &[
        ("gen", "The expressions that are anticipated in the block, and not changed after that."),
        ("kill", "Those whose value it may change."),
        ("in", "The expressions that will be available at the top of the block."),
        ("out", "The expressions that will be available at the bottom of the block."),
    ],
);

pub const WILL_BE_AVAILABLE: Topic = topic(
    1,
    "Will-be-available expressions",
    ON_AVAILABLE,
    Direction::Forward,
    |study, syllabus| {
        let terms = Terms {
            adjectives: ["going to be available", "not going to be available"],
            purpose: "An expression will be available where every path has anticipated it, and has not changed it since. Where it is anticipated and will not be available is an earliest place for it.",
            setting: "Facts flow forward and meet by intersection. Every set starts full, and nothing is available on entry.",
            local_rule: "gen holds what a block anticipates and then leaves alone, and kill what it may change.",
            verbs: ["anticipates", "may change"],
            ..Terms::of(&WILL_BE_AVAILABLE)
        };
        open(study, syllabus, Motion::available, terms)
    },
);

const ON_POSTPONABLE: About = about(
    "A value that is computed as late as it can be ties up a register for the shortest time.",
    &[
        ("gen", "The expressions that have an earliest place in the block, and no use after that."),
        ("kill", "Those that it uses."),
        ("in", "The expressions that can be postponed to the top of the block."),
        ("out", "The expressions that can be postponed to the bottom of the block."),
    ],
);

pub const POSTPONABLE: Topic = topic(
    2,
    "Postponable expressions",
    ON_POSTPONABLE,
    Direction::Forward,
    |study, syllabus| {
        let terms = Terms {
            adjectives: ["postponable", "not postponable"],
            purpose: "An expression is postponable where every path has passed an earliest place for it, and no use since. Where postponing must stop is a latest place for it.",
            setting: "Facts flow forward and meet by intersection. Every set starts full, and nothing is postponable on entry.",
            local_rule: "A block defers an expression if it has an earliest place for it and no use after that. gen holds those, and kill what it uses.",
            verbs: ["defers", "uses"],
            ..Terms::of(&POSTPONABLE)
        };
        open(study, syllabus, Motion::postponable, terms)
    },
);

const ON_USED: About = about(
    "An expression needs a temporary only if something after its latest place will read that.",
    &[
        ("gen", "The expressions that the block uses before any latest place for them."),
        ("kill", "Those that have a latest place in it."),
        ("in", "The expressions whose temporary is wanted at the top of the block."),
        ("out", "The expressions whose temporary is wanted at the bottom of the block."),
    ],
);

pub const USED: Topic = topic(
    3,
    "Used expressions",
    ON_USED,
    Direction::Backward,
    |study, syllabus| {
        let terms = Terms {
            adjectives: ["used", "not used"],
            purpose: "An expression is used where some path onward reuses it before it comes to a latest place for it. Only a latest place after which it is used needs a temporary.",
            setting: "Facts flow backward and meet by union. Every set starts empty, and nothing is used at exit.",
            local_rule: "A block places an expression if it has a latest place for it. kill holds those, and gen what it reuses before that.",
            verbs: ["reuses", "places"],
            ..Terms::of(&USED)
        };
        open(study, syllabus, Motion::used, terms)
    },
);

const fn about(why: &'static str, terms: &'static [(&'static str, &'static str)]) -> About {
    let keywords = "lazy code motion LCM PRE partial redundancy earliest latest";
    About { group: Group::DataFlow, why, keywords, examples: &["partly.tac"], terms }
}

const fn topic(
    nth: usize,
    title: &'static str,
    about: About,
    flows: Direction,
    solve: Open<dyn Solved, Refusal>,
) -> Topic {
    Topic {
        subject,
        ..Topic::analysis(NAMES[nth], title, about, flows, solve).needing_values("This analysis")
    }
}

fn subject(study: &Rc<Study>) -> Result<Rc<Study>, Refusal> {
    study.require_values("This analysis")?;
    let study = super::without_phis(&study.at(Level::ThreeAddress)?)?;
    Ok(filled(&study, &with_blocks_on_edges(&study.body)?)?)
}

fn open(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    pose: fn(&mut Motion) -> Result<Problem<FactId>, Exceeded>,
    terms: Terms,
) -> Result<Box<dyn Solved>, Refusal> {
    let numbered = |_: &_, _: &_, _: &mut _| {
        let mut motion = Motion::of(&study.cfg, study.premises().traits.calls_may_stop);
        Ok((pose(&mut motion)?, motion.expressions.names()))
    };
    facts::open(study, syllabus, numbered, Terms { nothing: "no expression", ..terms })
}
