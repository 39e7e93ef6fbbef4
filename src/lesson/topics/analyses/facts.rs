//! What the Data flow lesson says about definitions and expressions.

use std::rc::Rc;

use super::why_fact;
use crate::dataflow;
use crate::dataflow::{Direction, FactId, FactSet, Facts, GenKill, Named, Pose, Solution};
use crate::ir::Point;
use crate::lesson::engine::{Card, DataFlow, Link, Naming, Solved, Subject, Terms, Topic};
use crate::limits::Exceeded;
use crate::study::Study;

pub const REACHING: Topic = Topic::analysis(
    "reaching",
    "Reaching definitions",
    Direction::Forward,
    |study, _| {
        let terms = Terms {
            adjectives: ["reaching", "not reaching"],
            purpose: "A definition, such as x@3 for the write to x on line 3, reaches a point if some \
                  path gets there without writing its variable again.",
            setting: "Facts flow forward and meet by union. Every set starts empty, and only \
                  parameters and globals are defined on entry.",
            local_rule: "gen holds a block's definitions that get to its end, and kill the other \
                     definitions of what it is certain to write.",
            verbs: ["makes", "overwrites"],
            ..Terms::of(&REACHING)
        };
        open(study, dataflow::reaching, terms)
    },
);

pub const AVAILABLE: Topic = Topic::analysis("available", "Available expressions", Direction::Forward, |study, _| {
    let terms = Terms {
        adjectives: ["available", "not available"],
        purpose: "An expression is available where every path has computed it, and has not changed \
                  its value since.",
        setting: "Facts flow forward and meet by intersection. Every set starts full, and nothing \
                  is available on entry.",
        local_rule: "gen holds what a block computes and then leaves alone, and kill what it may \
                     change and does not compute again.",
        verbs: ["computes", "may change"],
        ..Terms::of(&AVAILABLE)
    };
    open(study, dataflow::available, terms)
})
.needing_values("This analysis");

pub const BUSY: Topic = Topic::analysis("busy", "Very busy expressions", Direction::Backward, |study, _| {
    let terms = Terms {
        adjectives: ["very busy", "not very busy"],
        purpose: "An expression is very busy where every path onward computes it before its value \
                  changes.",
        setting: "Facts flow backward and meet by intersection. Every set starts full, and nothing \
                  is very busy at exit.",
        local_rule: "gen holds what a block computes before changing it, and kill what it may \
                     change.",
        verbs: ["computes", "may change"],
        ..Terms::of(&BUSY)
    };
    open(study, dataflow::busy, terms)
})
.needing_values("This analysis");

fn open(study: &Rc<Study>, pose: Pose, terms: Terms) -> Result<Box<dyn Solved>, Exceeded> {
    Ok(DataFlow::on(NumberedFacts {
        study: Rc::clone(study),
        facts: study.facts(terms.title, pose)?,
        terms,
    }))
}

struct NumberedFacts {
    study: Rc<Study>,
    facts: Rc<Facts>,
    terms: Terms,
}

impl Naming<FactSet> for NumberedFacts {
    fn text(&self, _set: &FactSet, fact: usize) -> Rc<str> {
        Rc::clone(&self.facts.names[fact].name)
    }

    fn link(&self, fact: usize) -> Link<'_> {
        match self.facts.names[fact] {
            Named { statement: Some(id), .. } => Link::Statement(id),
            Named { var: Some(var), .. } => Link::Variable(&self.study.body.variables[var]),
            Named { ref name, .. } => Link::Variable(name),
        }
    }
}

impl Subject for NumberedFacts {
    type Analysis = GenKill<FactId>;

    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn solution(&self) -> &Solution<GenKill<FactId>> {
        &self.facts.solution
    }

    fn terms(&self) -> Terms {
        self.terms
    }

    fn lacking(&self, set: &FactSet) -> FactSet {
        self.facts.solution.analysis.universe().minus(set)
    }

    fn why(&self, fact: usize, point: Point) -> Card {
        why_fact::card(&self.study, &self.facts, &self.terms, FactId::new(fact), point)
    }
}
