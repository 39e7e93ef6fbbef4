//! What the Data flow lesson says about constants: what folds, and why the rest does not.

use std::rc::Rc;

use super::why_constant::{Inquiry, obstacles};
use super::{Lattice, named_by_lattice};
use crate::dataflow::{
    Analysis, Constants, Direction, Effect, Fact, Flat, Meet, Members, Solution, Summarised, Values,
};
use crate::ir::{BlockId, Constant, PerBlock, Point, StmtId, VarId, VarSet};
use crate::lesson::engine::{
    About, Card, DataFlow, Group, Link, Mention, Naming, Notation, Noun, Prose, Subject, Terms,
    Topic, Valued, prose, say,
};
use crate::limits::{Budget, Exceeded};
use crate::study::Study;

pub const TOPIC: Topic = Topic::analysis(
    "constants",
    "Constant propagation",
    ABOUT,
    Direction::Forward,
    |study, syllabus| Ok(DataFlow::on(KnownConstants::of(study)?, syllabus)),
)
.needing_values("This analysis");

const ABOUT: About = About {
    group: Group::DataFlow,
    why: "What has the same value on every run can be worked out once, by the compiler.",
    keywords: "constants folding lattice top bottom NAC Kildall MOP all paths",
    examples: &["settings.tac", "either-order.tac"],
    terms: &[
        ("gen", "The constants that the block assigns, whatever holds before it."),
        ("kill", "x=* stands for every fact about x, which the block may write."),
        ("in", "The variables that are known to be constant at the top of the block."),
        ("out", "The variables that are known to be constant at the bottom of the block."),
    ],
};

/// A step tells of at most so many statements that do not fold.
const MOST_TOLD: usize = 2;

struct KnownConstants {
    lattice: Lattice<Flat>,
    locals: PerBlock<Effect<Values<Flat>>>,
}

impl KnownConstants {
    fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let (solution, mut locals, mut budget) =
            (study.constants()?, PerBlock::new(), Budget::default());
        for block in &study.body.blocks {
            let local = solution.analysis.effect_of(&block.statements);
            budget.keep(local.generated.heap_bytes() + local.killed.heap_bytes())?;
            locals.push(local);
        }
        let samples = [-1, 0, 1].map(|value| Flat::Is(Constant::Integer(value)));
        Ok(Self { lattice: Lattice::new(study, solution, false, samples.into()), locals })
    }

    /// Why the phis among some statements are in neither gen nor kill, if there are any.
    fn about_phis(&self, statements: &[StmtId]) -> Option<&'static str> {
        let has_phi = statements.iter().any(|&id| self.study().body.statements[id].is_phi());
        has_phi.then_some("A phi does its work earlier, on each edge into the block.")
    }
}

impl Naming<Values<Flat>> for KnownConstants {
    named_by_lattice!(Flat);
}

impl Summarised<Values<Flat>> for KnownConstants {
    fn meeting(&self) -> Meet {
        Meet::Intersection
    }

    fn effect_of(&self, statements: &[StmtId]) -> Effect<Values<Flat>> {
        self.solution().analysis.effect_of(statements)
    }

    fn local(&self, block: BlockId) -> &Effect<Values<Flat>> {
        &self.locals[block]
    }
}

impl Subject for KnownConstants {
    type Analysis = Constants;

    fn study(&self) -> &Rc<Study> {
        &self.lattice.study
    }

    fn solution(&self) -> &Solution<Constants> {
        &self.lattice.solution
    }

    fn summary(&self) -> Option<&dyn Summarised<Values<Flat>>> {
        Some(self)
    }

    fn lattice(&self) -> Option<&dyn Valued<Values<Flat>>> {
        Some(&self.lattice)
    }

    fn setting(&self) -> Prose {
        Prose::from("Facts flow forward and meet by intersection.").and(self.lattice.ends())
    }

    fn terms(&self) -> Terms {
        Terms {
            adjectives: ["known", "not constant"],
            purpose: "x=5 is known only where every path gives x that value. A variable that is not \
                      listed counts as not constant.",

            local_rule: "gen holds the constants that a block assigns outright, and kill has x=*, \
                         every fact about x, for each x that it may write. A visit adds folded: \
                         what it can work out from the facts that enter.",
            verbs: ["sets", "kills"],
            ..Terms::of(&TOPIC)
        }
    }

    fn notations(&self) -> &'static [Notation] {
        &[Notation::Names]
    }

    fn lacking(&self, known: &Values<Flat>) -> Values<Flat> {
        self.lattice.unknown_in(known)
    }

    fn why(&self, var: usize, point: Point) -> Card {
        Inquiry { study: self.study(), solution: self.solution(), var: VarId::new(var) }.card(point)
    }

    fn asked_as(&self, known: &Values<Flat>, var: usize) -> Rc<str> {
        self.lattice.asked_as(known, var)
    }

    fn folded(
        &self,
        statements: &[StmtId],
        arriving: &Values<Flat>,
    ) -> Option<(Values<Flat>, Prose)> {
        let (study, analysis) = (&**self.study(), &self.solution().analysis);
        let (mut known, mut folds, mut failures) = (arriving.clone(), Vec::new(), Vec::new());
        for &id in statements.iter().filter(|_| !arriving.is_unreached()) {
            let unknown = obstacles(&study.body, id, &known);
            if failures.len() < MOST_TOLD && !unknown.is_empty() {
                failures.push(say!(
                    study,
                    "{} does not fold, since {} {is|are} not constant there.",
                    id,
                    &unknown
                ));
            }
            analysis.transfer(id, &mut known);
            let (statement, outright) =
                (&study.body.statements[id], analysis.effect_of(&[id]).generated);
            let assigned: VarSet = statement
                .assigned()
                .filter(|&var| !statement.is_phi() && outright.get(var).is_none())
                .collect();
            folds
                .extend(assigned.iter().filter_map(|var| Some((id, var, known.get(var)?.clone()))));
        }
        let folded = known.without(&analysis.effect_of(statements).generated);
        folds.retain(|(_, var, value)| folded.get(*var) == Some(value));
        let clause = |(id, var, value): &(StmtId, VarId, Flat)| {
            let statement = Noun::listing([*id], |id| prose::quoted(study, id));
            let fact = Noun::members(self, &[(*var, value.clone())].into_iter().collect());
            match study.body.statements[*id].compound() {
                Some(_) => say!(study, "{} leaves {}", statement, fact),
                None => say!(study, "{} folds to {}", statement, fact),
            }
        };
        let told =
            say!(study, "With what is known, {}.", folds.iter().map(clause).collect::<Vec<_>>());
        let folded = folds.into_iter().map(|(_, var, value)| (var, value)).collect();
        Some((folded, told.and(failures.into_iter().collect::<Prose>())))
    }

    fn about_locals(&self, block: BlockId) -> Prose {
        let deeds = self.deeds(block.noun(self.study()), &self.locals[block]);
        deeds.and(self.local_rule()).and(self.about_phis(self.study().body.code(block)))
    }

    fn about_statement(&self, point: Point) -> Prose {
        let id = self.study().body.at(point);
        self.deeds(id.noun(self.study()), &self.solution().analysis.effect_of(&[id]))
            .and(self.about_phis(&[id]))
    }
}
