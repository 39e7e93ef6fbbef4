//! Live ranges, webs, and allocation by either method.

mod allocating;
mod answer;
mod building;
mod code;
mod colouring;
mod driving;
mod picture;
pub mod ranges;
mod scan;
pub mod webs;

pub use allocating::Allocating;

use std::rc::Rc;

use crate::lesson::engine::{About, Group, Kind, Lesson, Replay, Syllabus, Topic};
use crate::limits::Exceeded;
use crate::registers::Method;
use crate::study::Study;

pub const COLOURING: Topic = Topic {
    takes_conflicts: true,
    ..Topic::new(
        "colouring",
        "Colouring",
        ABOUT_COLOURING,
        Kind::Lesson(|study, syllabus| open(study, syllabus, Method::Colouring)),
    )
    .on_three_address_code()
};

const ABOUT_COLOURING: About = About {
    group: Group::Registers,
    why: "Variables that are never live together can share a register.",
    keywords: "coloring register allocation interference graph spill code Chaitin Briggs George Appel simplify \
               select coalescing freeze precoloured chromatic",
    examples: &["crowded.tac", "moves.tac", "conflicts.txt"],
    terms: &[
        ("interferes with", "The variables that it cannot share a register with."),
        ("degree", "How many neighbours its node has in the graph now."),
        (
            "cost",
            "What spilling it costs: its reads and writes, each counted ten times for each loop around it.",
        ),
    ],
};

pub const LINEAR_SCAN: Topic = Topic::new(
    "linearScan",
    "Linear scan",
    ABOUT_SCAN,
    Kind::Lesson(|study, syllabus| open(study, syllabus, Method::LinearScan)),
)
.on_three_address_code();

const ABOUT_SCAN: About = About {
    group: Group::Registers,
    why: "One pass over the live intervals hands out registers far sooner than colouring does, and often as well.",
    keywords: "register allocation live intervals active list expire Poletto Sarkar JIT spill",
    examples: &["intervals.tac", "crowded.tac"],
    terms: &[],
};

fn open(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    method: Method,
) -> Result<Box<dyn Lesson>, Exceeded> {
    Ok(Box::new(Replay::of(Box::new(Allocating::of(study, syllabus, method)?))))
}
