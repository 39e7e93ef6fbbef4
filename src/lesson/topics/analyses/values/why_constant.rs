//! The card that says why a variable is or is not constant.

use crate::dataflow::{
    Analysis, Constants, Decision, Direction, Flat, Members, Question, Solution, Values,
};
use crate::ir::{Action, Body, Place, Point, StmtId, Term, VarId, VarSet};
use crate::lesson::engine::{Card, Noun, Prose, say};
use crate::lesson::topics::analyses::why_fact::{along_path, evidence, places};
use crate::study::Study;

/// The operands of an assignment that are not constant, if nothing else keeps it from folding.
pub fn obstacles(body: &Body, id: StmtId, known: &Values<Flat>) -> VarSet {
    let Action::Assign(Place::Var(_), value) = &body.statements[id].action else {
        return VarSet::new();
    };
    let is_arithmetic = |term: &Term| {
        matches!(
            term,
            Term::Var(_) | Term::Constant(_) | Term::Unary(_) | Term::Binary(_) | Term::Convert(..)
        )
    };
    let operands = value.terms.iter().filter_map(Term::var).filter(|&var| known.get(var).is_none());
    if value.terms.iter().all(is_arithmetic) { operands.collect() } else { VarSet::new() }
}

/// A question about one variable.
pub struct Inquiry<'a> {
    pub study: &'a Study,
    pub solution: &'a Solution<Constants>,
    pub var: VarId,
}

impl Inquiry<'_> {
    /// Why the variable has its constant at `point`, or has none.
    pub fn card(&self, point: Point) -> Card {
        let Self { study: study @ Study { body, cfg, .. }, solution, var } = *self;
        let touches = |id: StmtId| {
            let effects = body.effects(id);
            effects.writes.contains(var) || effects.may_write.contains(var)
        };
        let is_constant_after = |id| self.after(id).get(var).is_some();
        let question = Question {
            direction: Direction::Forward,
            by_statement: &|id| touches(id).then(|| is_constant_after(id)),
            by_edge: &|_| None,
            at_boundary: solution.analysis.boundary().get(var).is_some(),
            counts: &|block| cfg.blocks[block].reachable,
        };
        // Before its phi, a variable already has the value that the edges bring.
        let ahead = body.each(point.block).skip(point.offset);
        let decisions =
            match ahead.filter(|&id| body.statements[id].is_phi()).find(|&id| touches(id)) {
                Some(id) => vec![Decision {
                    statement: Some(id),
                    holds: is_constant_after(id),
                    path: Vec::new(),
                }],
                None => question.decisions(cfg, point),
            };
        if let Some(against) = decisions.iter().position(|decision| !decision.holds) {
            let text =
                along_path(study, &decisions[against], self.finding(decisions[against].statement));
            return evidence(text, &decisions[against..=against]);
        }
        let findings = decisions.iter().take(7).map(|each| self.sets(each.statement));
        let text = say!(
            study,
            "Every path from the entry sets {}, with no change between there and here: at {}.",
            self.value_in(&solution.at(point)),
            places(study, "entry", &decisions)
        )
        .or(|| {
            say!(
                study,
                "The paths to here bring {} different values: {}.",
                var,
                findings.collect::<Vec<_>>()
            )
        });
        evidence(text, &decisions)
    }

    fn after(&self, id: StmtId) -> Values<Flat> {
        self.solution.at(self.study.body.before(id).next())
    }

    /// `x=1`, or nothing.
    fn value_in(&self, known: &Values<Flat>) -> Noun {
        Noun::members(&*self.study.body.variables, &known.only(self.var.index()))
    }

    /// `line 3 sets x=1`, if that is so.
    fn sets(&self, statement: Option<StmtId>) -> Prose {
        statement
            .map(|id| say!(self.study, "{} sets {}", id, self.value_in(&self.after(id))))
            .into()
    }

    /// What the last statement to write the variable on some path makes of it.
    fn finding(&self, statement: Option<StmtId>) -> Prose {
        let Self { study: study @ Study { body, .. }, solution, var } = *self;
        let Some(id) = statement else {
            return say!(
                study,
                "nothing between the entry and here writes {}, which may be anything on entry",
                var
            );
        };
        let unknown = obstacles(body, id, &solution.at(body.before(id)));
        let what = if !body.effects(id).writes.contains(var) {
            say!(study, "{} may write {}", id, var)
        } else if body.statements[id].is_phi() {
            say!(study, "the phi at {} gets no one constant for {} from all its edges", id, var)
        } else {
            say!(
                study,
                "{} computes {} from {}, which {is|are} not constant there",
                id,
                var,
                &unknown
            )
            .or(|| {
                say!(
                    study,
                    "{} gives {} a value that cannot be worked out without running it",
                    id,
                    var
                )
            })
        };
        say!(study, "{}, and nothing between there and here writes {}", what, var)
    }
}
