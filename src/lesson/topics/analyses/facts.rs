//! What the Data flow lesson says about numbered facts, such as definitions and expressions.

use std::rc::Rc;

use super::why_fact;
use crate::dataflow;
use crate::dataflow::{
    Direction, FactId, FactSet, Facts, GenKill, Named, Pose, Solution, Summarised,
};
use crate::ir::{Point, StmtId, is_definition_name};
use crate::lesson::engine::{
    About, Card, DataFlow, Group, Link, Naming, Notation, Solved, Subject, Syllabus, Terms, Topic,
};
use crate::study::{Refusal, Study};

const ON_REACHING: About = About {
    group: Group::DataFlow,
    why: "To know what a variable may hold, a compiler must know which writes can get there.",
    keywords: "gen kill forward bit vectors use-def ud chains definitions",
    examples: &["largest.tac", "invoice.tac"],
    terms: &[
        ("gen", "The block's definitions that get to its end."),
        ("kill", "The other definitions of the variables that it is certain to write."),
        ("in", "The definitions that reach the point at the top of the block."),
        ("out", "The definitions that reach the point at the bottom of the block."),
    ],
};

pub const REACHING: Topic = Topic::analysis(
    "reaching",
    "Reaching definitions",
    ON_REACHING,
    Direction::Forward,
    |study, syllabus| {
        let terms = Terms {
            adjectives: ["reaching", "not reaching"],
            nothing: "no definition",
            purpose: "A definition is a write to a variable, known by its number, as d1, or by its \
                      variable and line, as x@3. It reaches a point if some path gets there \
                      without writing that variable again.",
            setting: "Facts flow forward and meet by union. Every set starts empty, and only \
                  parameters and globals are defined on entry.",
            local_rule: "gen holds a block's definitions that get to its end, and kill the other \
                     definitions of what it is certain to write.",
            verbs: ["makes", "overwrites"],
            ..Terms::of(&REACHING)
        };
                open(study, syllabus, dataflow::reaching, terms)
    },
)
.spelt_out("facts: definitions\ndirection: forward\nmeet: union\nboundary: given\ngen: made\nkill: changed\n");

const ON_AVAILABLE: About = About {
    group: Group::DataFlow,
    why: "A value that every path has computed already need not be computed again.",
    keywords: "gen kill forward intersection common subexpressions CSE redundant",
    examples: &["repeated.tac"],
    terms: &[
        ("gen", "The expressions that the block computes and then leaves alone."),
        ("kill", "Those whose value it may change, and does not compute again."),
        ("in", "The expressions that are available at the top of the block."),
        ("out", "The expressions that are available at the bottom of the block."),
    ],
};

pub const AVAILABLE: Topic = Topic::analysis("available", "Available expressions", ON_AVAILABLE, Direction::Forward, |study, syllabus| {
    let terms = Terms {
        adjectives: ["available", "not available"], nothing: "no expression",
        purpose: "An expression is available where every path has computed it, and has not changed \
                  its value since.",
        setting: "Facts flow forward and meet by intersection. Every set starts full, and nothing \
                  is available on entry.",
        local_rule: "gen holds what a block computes and then leaves alone, and kill what it may \
                     change and does not compute again.",
        verbs: ["computes", "may change"],
        ..Terms::of(&AVAILABLE)
    };
    open(study, syllabus, dataflow::available, terms)
})
.spelt_out("facts: expressions\ndirection: forward\nmeet: intersection\ngen: made except changed\nkill: changed\n")
.needing_values("This analysis");

const ON_BUSY: About = About {
    group: Group::DataFlow,
    why: "A value that every path is going to compute can be computed once, earlier.",
    keywords: "anticipated anticipable hoisting backward intersection gen kill",
    examples: &["both-ways.tac"],
    terms: &[
        ("gen", "The expressions that the block computes before it changes them."),
        ("kill", "Those whose value it may change."),
        ("in", "The expressions that are very busy at the top of the block."),
        ("out", "The expressions that are very busy at the bottom of the block."),
    ],
};

pub const BUSY: Topic = Topic::analysis("busy", "Very busy expressions", ON_BUSY, Direction::Backward, |study, syllabus| {
    let terms = Terms {
        adjectives: ["very busy", "not very busy"], nothing: "no expression",
        purpose: "An expression is very busy where every path onward computes it before its value \
                  changes.",
        setting: "Facts flow backward and meet by intersection. Every set starts full, and nothing \
                  is very busy at exit.",
        local_rule: "gen holds what a block computes before changing it, and kill what it may \
                     change.",
        verbs: ["computes", "may change"],
        ..Terms::of(&BUSY)
    };
    open(study, syllabus, dataflow::busy, terms)
})
.spelt_out("facts: expressions\ndirection: backward\nmeet: intersection\ngen: used\nkill: changed\n")
.needing_values("This analysis");

/// Where the notation is left to fit, definitions are numbered if their names take more than so many characters.
const LONGEST_NAMED: usize = 120;

/// The lesson on a problem whose facts are numbered.
pub fn open(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    pose: impl Pose,
    terms: Terms,
) -> Result<Box<dyn Solved>, Refusal> {
    Ok(lesson(study, syllabus, study.facts(terms.title, pose)?, terms))
}

/// The same, once it is solved.
pub fn lesson(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    facts: Rc<Facts>,
    terms: Terms,
) -> Box<dyn Solved> {
    let are_definitions = facts.names.iter().any(|named| named.var.is_some());
    let is_long =
        || facts.names.iter().map(|named| named.name.len() + 1).sum::<usize>() > LONGEST_NAMED;
    let is_wanted = match syllabus.notation {
        Notation::Names => false,
        Notation::Numbers => true,
        Notation::Bits => are_definitions,
        Notation::Fitting => are_definitions && is_long(),
    };
    // A listing that has its own d1 and d2 keeps them.
    let is_numbered = is_wanted && !facts.names.iter().any(|named| is_definition_name(&named.name));
    let letter = is_numbered.then_some(if are_definitions { 'd' } else { terms.letter });
    DataFlow::on(NumberedFacts { study: Rc::clone(study), facts, terms, letter }, syllabus)
}

struct NumberedFacts {
    study: Rc<Study>,
    facts: Rc<Facts>,
    terms: Terms,
    /// What goes before a fact's number, if that stands for its name.
    letter: Option<char>,
}

impl Naming<FactSet> for NumberedFacts {
    fn text(&self, _set: &FactSet, fact: usize) -> Rc<str> {
        match self.letter {
            Some(letter) => format!("{letter}{}", fact + 1).into(),
            None => Rc::clone(&self.facts.names[fact].name),
        }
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

    fn summary(&self) -> Option<&dyn Summarised<FactSet>> {
        Some(&self.facts.solution.analysis)
    }

    fn terms(&self) -> Terms {
        self.terms
    }

    fn notations(&self) -> &'static [Notation] {
        &[Notation::Fitting, Notation::Names, Notation::Numbers, Notation::Bits]
    }

    fn lacking(&self, set: &FactSet) -> FactSet {
        self.facts.solution.analysis.universe().minus(set)
    }

    fn why(&self, fact: usize, point: Point) -> Card {
        let name = self.text(&FactSet::new(), fact);
        why_fact::card(&self.study, &self.facts, &self.terms, (FactId::new(fact), &name), point)
    }

    fn known_as(&self, _every: &FactSet, fact: usize) -> Vec<Rc<str>> {
        let Named { name, var, .. } = &self.facts.names[fact];
        [name]
            .into_iter()
            .chain(var.map(|var| &self.study.body.variables.names[var]))
            .cloned()
            .collect()
    }

    fn line_name(&self, id: StmtId) -> Option<Rc<str>> {
        let (letter, names) = (self.letter?, &self.facts.names.raw);
        let [first, end] =
            [id, id + 1].map(|id| names.partition_point(|named| named.statement < Some(id)));
        match end - first {
            0 => None,
            1 => Some(format!("{letter}{end}").into()),
            _ => Some(format!("{letter}{}–{end}", first + 1).into()),
        }
    }
}
