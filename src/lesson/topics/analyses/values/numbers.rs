//! What the Data flow lesson says about signs, parity and intervals.

use std::rc::Rc;

use super::{Lattice, named_by_lattice};
use crate::dataflow::{
    Abstraction, Analysis, Direction, Interval, Members, Number, Parity, Propagation, Sign,
    Solution, Top, Values, Widening,
};
use crate::ir::{Point, StmtId, VarSet};
use crate::lesson::engine::{
    About, Card, DataFlow, Group, Link, Naming, Notation, Noun, Prose, Solved, Subject, Syllabus,
    Terms, Topic, Valued, prose, say,
};
use crate::study::{Refusal, Study};

const ON_SIGNS: About = about(
    "A sign is enough to show that an index is not negative, or a divisor not zero.",
    "abstract interpretation lattice positive negative zero MOP",
    &["signs.tac"],
);

pub const SIGNS: Topic =
    Topic::analysis("signs", "Signs", ON_SIGNS, Direction::Forward, |study, syllabus| {
        let purpose = "x=+ is known only where x is above zero on every run, and likewise x=0 and x=-. \
                   Integers are taken to be unbounded.";
        open(
            study,
            syllabus,
            Terms { purpose, ..Terms::of(&SIGNS) },
            vec![Sign::Negative, Sign::Zero, Sign::Positive],
        )
    })
    .needing_values("This analysis")
    .on_plain_code();

const ON_PARITY: About = about(
    "Even or odd is the smallest thing that can be known of a number without running anything.",
    "abstract interpretation lattice even odd",
    &["halving.tac"],
);

pub const PARITY: Topic = Topic::analysis("parity", "Parity", ON_PARITY, Direction::Forward, |study, syllabus| {
    let purpose = "x=even is known only where x is even on every run, and likewise x=odd. Integers are \
                   taken to be unbounded.";
    open(study, syllabus, Terms { purpose, ..Terms::of(&PARITY) }, vec![Parity::Even, Parity::Odd])
})
.needing_values("This analysis")
.on_plain_code();

const ON_INTERVALS: About = about(
    "Bounds on an index can prove a check needless, but a loop makes them climb without end.",
    "abstract interpretation lattice range bounds widening narrowing Cousot",
    &["climbing.tac"],
);

pub const INTERVALS: Topic = Topic::analysis("intervals", "Intervals", ON_INTERVALS, Direction::Forward, |study, syllabus| {
    let purpose = "x=[0,9] is known only where x lies from 0 to 9 on every run. Integers are taken to be \
                   unbounded.";
    let samples = [(0, 0), (1, 1), (2, 2), (0, 1), (1, 2), (0, 2)].map(|(low, high)| Interval::between(low, high));
    open(study, syllabus, Terms { purpose, ..Terms::of(&INTERVALS) }, samples.into())
})
.needing_values("This analysis")
.on_plain_code();

/// A step tells of at most so many statements.
const MOST_TOLD: usize = 4;

const fn about(
    why: &'static str,
    keywords: &'static str,
    examples: &'static [&'static str],
) -> About {
    let terms = &[
        ("in", "What is known at the top of the block."),
        ("out", "What is known at the bottom of the block."),
    ];
    About { group: Group::DataFlow, why, keywords, examples, terms }
}

fn open<N: Number>(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    terms: Terms,
    samples: Vec<N>,
) -> Result<Box<dyn Solved>, Refusal> {
    let terms = Terms { adjectives: ["known", "unknown"], ..terms };
    Ok(DataFlow::on(
        KnownNumbers { lattice: Lattice::new(study, study.numbers()?, true, samples), terms },
        syllabus,
    ))
}

struct KnownNumbers<N: Number> {
    lattice: Lattice<N>,
    terms: Terms,
}

impl<N: Number> Lattice<N> {
    /// What a statement makes of the variables that it writes, given what is known `before` it.
    pub(super) fn outcome(&self, id: StmtId, before: &Values<N>, written: &VarSet) -> Prose {
        let (study, mut after) = (&*self.study, before.clone());
        self.solution.analysis.transfer(id, &mut after);
        let statement = Noun::listing([id], |id| prose::in_quotes(&prose::quoted(study, id)));
        if after.is_unreached() {
            return say!(study, "{} must divide by zero, so no run gets past it.", statement);
        }
        let among = |known: &Values<N>, set: &VarSet| {
            Noun::members(
                self,
                &set.iter().filter_map(|var| Some((var, *known.get(var)?))).collect(),
            )
        };
        let (given, found) = (among(before, &study.body.effects(id).named), among(&after, written));
        say!(study, "With {}, {} gives {}.", given.clone(), statement.clone(), found.clone())
            .or(|| say!(study, "{} gives {}.", statement.clone(), found))
            .or(|| {
                say!(
                    study,
                    "Even with {}, {} leaves {} unknown.",
                    given,
                    statement.clone(),
                    written
                )
            })
            .or(|| say!(study, "{} leaves {} unknown.", statement, written))
    }
}

impl<N: Number> Naming<Values<N>> for KnownNumbers<N> {
    named_by_lattice!(N);
}

impl<N: Number> Subject for KnownNumbers<N> {
    type Analysis = Propagation<N>;

    fn study(&self) -> &Rc<Study> {
        &self.lattice.study
    }

    fn solution(&self) -> &Solution<Propagation<N>> {
        &self.lattice.solution
    }

    fn terms(&self) -> Terms {
        self.terms
    }

    fn lattice(&self) -> Option<&dyn Valued<Values<N>>> {
        Some(&self.lattice)
    }

    fn meet_sign(&self) -> &'static str {
        if self.lattice.top == Top::Unknown { "⊔" } else { "⊓" }
    }

    fn setting(&self) -> Prose {
        let conditions = match self.study().options.values.ignore_conditions {
            true => "Facts flow forward, and both ways of every branch count as possible.",
            false => "Facts flow forward, and each edge of a branch adds what its condition says.",
        };
        let Abstraction { widening, to_constants, no_narrowing, .. } = self.study().options.values;
        let place = match widening {
            Widening::LoopHeads => "Sets are widened at loop heads.",
            Widening::Everywhere => "Sets are widened at every block.",
            Widening::Late => "A set at a loop head is widened once it has changed 100 times.",
        };
        let bound = match to_constants {
            true => {
                "A bound that moves goes to the next of the function's constants, or else to infinity."
            }
            false => "A bound that moves goes to infinity.",
        };
        let after = if no_narrowing { "There is no narrowing." } else { "Narrowing follows." };
        let widening = <N as Number>::CLIMBS.then(|| Prose::from(place).and(bound).and(after));
        Prose::from(conditions).and(self.lattice.ends()).and(widening)
    }

    fn notations(&self) -> &'static [Notation] {
        &[Notation::Names]
    }

    fn lacking(&self, known: &Values<N>) -> Values<N> {
        self.lattice.unknown_in(known)
    }

    fn why(&self, var: usize, point: Point) -> Card {
        self.lattice.why(var.into(), point)
    }

    fn asked_as(&self, known: &Values<N>, var: usize) -> Rc<str> {
        self.lattice.asked_as(known, var)
    }

    fn about_transfer(
        &self,
        who: Noun,
        statements: &[StmtId],
        [arriving, _]: [&Values<N>; 2],
    ) -> Prose {
        let (study, analysis) = (&**self.study(), &self.solution().analysis);
        if arriving.is_unreached() {
            return say!(study, "No path has reached {} yet.", who);
        }
        let (mut known, mut told) = (arriving.clone(), Vec::new());
        for &id in statements {
            let written = analysis.written(id);
            if told.len() < MOST_TOLD && !written.is_empty() && !known.is_unreached() {
                told.push(self.lattice.outcome(id, &known, &written));
            }
            analysis.transfer(id, &mut known);
        }
        let idle = || {
            if known == *arriving {
                say!(study, "{} lets the set through as it is.", who)
            } else {
                Prose::default()
            }
        };
        told.into_iter().collect::<Prose>().or(idle)
    }
}
