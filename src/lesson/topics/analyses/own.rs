//! The analyses that are given by rules: two of tacflow's, and the user's own.

use std::rc::Rc;

use super::{facts, liveness};
use crate::dataflow::rules::Rules;
use crate::dataflow::{Direction, Facts, Meet};
use crate::lesson::engine::{About, Group, Solved, Syllabus, Terms, Topic};
use crate::lesson::topics::phis;
use crate::limits::Budget;
use crate::study::{Refusal, Study};

const COPY_RULES: &str =
    "facts: copies\ndirection: forward\nmeet: intersection\ngen: made\nkill: changed\n";

const ON_COPIES: About = About {
    group: Group::DataFlow,
    why: "Where x = y is sure to hold still, y can be read in place of x.",
    keywords: "copy propagation reaching copies gen kill",
    examples: &["copies.tac"],
    terms: &[
        ("gen", "The copies that the block makes and then leaves alone."),
        ("kill", "The others, of which it may write either side."),
        ("in", "The copies that are available at the top of the block."),
        ("out", "The copies that are available at the bottom of the block."),
    ],
};

pub const COPIES: Topic = Topic::analysis("copies", "Available copies", ON_COPIES, Direction::Forward, |study, syllabus| {
    let terms = Terms {
        adjectives: ["available", "not available"],
        nothing: "no copy",
        purpose: "The copy x=y is available where every path has made it, and has written neither x \
                  nor y since.",
        setting: "Facts flow forward and meet by intersection. Every set starts full, and no copy \
                  is available on entry.",
        local_rule: "gen holds the copies that a block makes and then leaves alone, and kill the \
                     others of which it may write a side.",
        verbs: ["makes", "may undo"],
        letter: 'c',
        ..Terms::of(&COPIES)
    };
    open(study, syllabus, &COPY_RULES.parse()?, terms)
})
.spelt_out(COPY_RULES)
.needing_values("This analysis");

const ASSIGNED_RULES: &str = "facts: variables\ndirection: forward\nmeet: intersection\nboundary: given\ngen: made\nkill: nothing\n";

const ON_ASSIGNED: About = About {
    group: Group::DataFlow,
    why: "Java and C# refuse a program that may read a variable before giving it a value.",
    keywords: "definite assignment initialised uninitialized must",
    examples: &["unset.tac"],
    terms: &[
        ("gen", "The variables that the block is certain to write."),
        ("kill", "Nothing takes a value away."),
        ("in", "The variables that every path to the top of the block has assigned."),
        ("out", "The same at its bottom."),
    ],
};

pub const ASSIGNED: Topic = Topic::analysis(
    "assigned",
    "Definitely assigned variables",
    ON_ASSIGNED,
    Direction::Forward,
    |study, syllabus| {
        let terms = Terms {
            adjectives: ["definitely assigned", "not definitely assigned"],
            purpose: "A variable is definitely assigned where every path has written it.",
            setting: "Facts flow forward and meet by intersection. Every set starts full, and only \
                  parameters and globals are assigned on entry.",
            local_rule: "gen holds what a block is certain to write, and kill is always empty.",
            verbs: ["assigns", "unsets"],
            letter: 'v',
            ..Terms::of(&ASSIGNED)
        };
        open(study, syllabus, &ASSIGNED_RULES.parse()?, terms)
    },
)
.spelt_out(ASSIGNED_RULES)
.needing_values("This analysis");

const ON_OWN: About = About {
    group: Group::DataFlow,
    why: "Any choice of facts, direction, meet, gen and kill is solved in the same way.",
    keywords: "custom rules define framework monotone given typed table",
    examples: &["largest.tac"],
    terms: &[
        ("gen", "The facts that the block adds."),
        ("kill", "The facts that it takes away."),
        ("in", "The facts that hold at the top of the block."),
        ("out", "The facts that hold at the bottom of the block."),
    ],
};

/// It starts as liveness.
pub const OWN: Topic = Topic {
    subject: phis::as_copies,
    ..Topic::analysis("own", "Your own analysis", ON_OWN, Direction::Backward, |study, syllabus| {
        let rules: Rules = syllabus.rules.as_deref().unwrap_or(liveness::RULES).parse()?;
        let (purpose, boundary) = match (rules.direction, rules.meet) {
            (Direction::Forward, Meet::Union) => ("Facts flow forward and meet by union.", "entry"),
            (Direction::Forward, Meet::Intersection) => {
                ("Facts flow forward and meet by intersection.", "entry")
            }
            (Direction::Backward, Meet::Union) => {
                ("Facts flow backward and meet by union.", "exit")
            }
            (Direction::Backward, Meet::Intersection) => {
                ("Facts flow backward and meet by intersection.", "exit")
            }
        };
        let terms = Terms {
            nothing: "no fact of this kind",
            purpose,
            setting: "Unless the rules say otherwise, nothing holds at the boundary, and the sets \
                      start empty for union and full for intersection.",
            local_rule: "gen and kill are as the rules give them.",
            boundary,
            letter: 'f',
            ..Terms::of(&OWN)
        };
        open(study, syllabus, &rules, terms)
    })
    .spelt_out(liveness::RULES)
    .needing_values("This analysis")
};

fn open(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    rules: &Rules,
    terms: Terms,
) -> Result<Box<dyn Solved>, Refusal> {
    let budget = &mut Budget::default();
    let posed = rules.pose(&study.cfg, &study.at_exit, &study.ignored, budget)?;
    let solved = Facts::of(posed, &study.cfg, study.options.strategy(), budget)?;
    Ok(facts::lesson(study, syllabus, solved.into(), terms))
}
