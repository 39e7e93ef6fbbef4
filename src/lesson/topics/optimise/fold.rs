//! Constant propagation and folding.

use std::rc::Rc;

use super::evidence::{self, along, citing, identity, last_writes, of_decision};
use crate::dataflow::{Constants, Solution};
use crate::ir::{Constant, Hazard, Rewrite, StmtId, Target, Term, VarId};
use crate::lesson::engine::prose::{code, opening, place};
use crate::lesson::engine::{
    About, Card, Equality, Group, Naming, Narration, Needs, Optimisation, Prose, SetView, Topic,
    say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::copy::readable;
use crate::transform::fold::{Grounds, Reason, fold_constants, simplify};
use crate::transform::{Kinds, algebra};

pub const TOPIC: Topic = super::topic::<Rewrite<Reason>>("fold", ABOUT, Needs::Nothing);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "What can be worked out once, by the compiler, need not be on every run.",
    keywords: "fold constant propagation algebraic simplification identities branch",
    examples: &["known.tac", "settings.tac"],
    terms: &[],
};

/// A step tells of so many variables, and of so many identities.
const MOST_TOLD: usize = 3;

impl Optimisation for Rewrite<Reason> {
    type Reason = Reason;

    const TITLE: &str = "Constant folding";
    const PURPOSE: &str = "A variable that has the same value on every path is replaced by that value. An \
        operator on constants is worked out, and a branch on a constant goes one way.";
    const NOTHING: &str = "nothing to fold";
    const QUESTION: &str = "What can be worked out now?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        fold_constants(&study.body, &study.premises())
    }

    fn rewrite(&self) -> &Self {
        self
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        match self.reasons[entry] {
            Reason::Simplify(id, ref grounds) => simplification(now, id, grounds),
            Reason::Decide(id, to) => decision(now, id, to),
        }
    }

    fn facts(&self, now: &Study, entry: usize) -> Option<Vec<Equality>> {
        let Reason::Simplify(id, ref grounds) = self.reasons[entry] else { return None };
        let known =
            constants(now).filter(|_| !grounds.constants.is_empty())?.at(now.body.before(id));
        Some(vec![Equality::new(
            "known here",
            [now.body.variables.view(&known, SetView::BRIEF).into()],
        )])
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        let statement = &now.body.statements[id];
        let kinds = Kinds::of(&*now.liveness().ok()?, &now.premises());
        let known = constants(now)?.at(now.body.before(id));
        let (terms, Grounds { laws, .. }) =
            simplify(&now.body, id, |var| known.constant(var).cloned(), Some(&kinds));
        let is_decided =
            matches!(&terms[..], [Term::Constant(value)] if statement.flow.way_on(value).is_some());
        if is_decided || !statement.terms().eq(&terms) {
            return None;
        }
        let refused = laws.into_iter().find(|&(law, kind)| kind > law.limit);
        let mut card =
            match readable(&now.body, id).into_iter().find_map(|var| variable(now, id, var)) {
                Some(card) => card,
                None if statement.is_phi() => {
                    say!(now, "{} is a phi, whose operands this pass leaves alone.", id).into()
                }
                None if terms.iter().all(|it| it.var().is_none())
                    && Hazard::of(&terms) == Some(Hazard::Division) =>
                {
                    say!(
                        now,
                        "The division at {} has no value to work out, and is left for the run.",
                        id
                    )
                    .into()
                }
                None => say!(
                    now,
                    "{} has no operand that a number can stand in for, and nothing to work out.",
                    id
                )
                .into(),
            };
        card.text = card.text.and(refused.map(|(law, kind)| identity(now, law, kind)));
        Some(card)
    }
}

fn simplification(
    now: &Study,
    id: StmtId,
    Grounds { constants, folded, laws }: &Grounds,
) -> Narration {
    let (mut text, mut spotlight) = (Prose::default(), evidence::on(now, id, Vec::new()));
    for (var, value) in constants.iter().take(MOST_TOLD).rev() {
        let (search, value) = (
            last_writes(now, now.body.before(id), *var, |_| true),
            [Term::Constant(value.clone())],
        );
        let makers = search.makers().unwrap_or_default();
        text = say!(now, "On every path to {}, {} is {}, from {}.", id, *var, &value[..], makers)
            .and(text);
        let earlier = std::mem::take(&mut spotlight.evidence);
        spotlight = along(
            now,
            id,
            &search,
            &format!("{}={}", &now.body.variables[*var], code(now, &value)),
        );
        spotlight.evidence.extend(earlier);
    }
    let worked_out =
        (*folded > 0).then_some("An operator on constants is worked out as a run would.");
    let applied = laws.iter().filter(|&&(law, kind)| kind <= law.limit).take(MOST_TOLD);
    let identities: Prose = applied.map(|&(law, kind)| identity(now, law, kind)).collect();
    let what = match (constants.is_empty(), *folded) {
        (false, 0) if identities.is_empty() => "reads a constant",
        (_, 1..) => "can be worked out",
        _ => "can be simpler",
    };
    Narration::new(
        opening(&format!("{} {what}", place(now, id))),
        text.and(worked_out).and(identities),
    )
    .lighting(spotlight)
}

/// The step that sends a test of a constant one way.
pub fn decision(now: &Study, id: StmtId, to: Target) -> Narration {
    let text = match to {
        Target::At(block) => say!(now, "{} tests a constant, so it always goes to {}.", id, block),
        Target::Exit => say!(now, "{} tests a constant, so it always leaves the function.", id),
    };
    Narration::new(opening(&format!("{} goes one way", place(now, id))), text)
        .lighting(evidence::on(now, id, Vec::new()))
}

fn constants(now: &Study) -> Option<Rc<Solution<Constants>>> {
    now.cached("constants alone", |_| Constants::solve(&now.cfg)).ok()
}

/// Why a variable is no constant where a statement reads it, unless it is one.
fn variable(now: &Study, id: StmtId, var: VarId) -> Option<Card> {
    let solution = constants(now)?;
    let given = |id| -> Option<Constant> {
        solution.at(now.body.before(id).next()).constant(var).cloned().filter(algebra::is_literal)
    };
    let search = last_writes(now, now.body.before(id), var, |id| given(id).is_some());
    if let Some(decision) = search.nearest(false) {
        let text = match decision.statement {
            Some(writer) => say!(
                now,
                "{} may have its value from {}, which gives it no one number.",
                var,
                writer
            ),
            None => unwritten(now, var),
        };
        return Some(of_decision(now, text, decision));
    }
    let writers = search.makers()?;
    let other = *writers.iter().find(|&&writer| given(writer) != given(writers[0]))?;
    let [first, second] =
        [writers[0], other].map(|id| Vec::from_iter(given(id).map(Term::Constant)));
    let text = say!(
        now,
        "{} is {} if control comes from {}, but {} from {}.",
        var,
        &first[..],
        writers[0],
        &second[..],
        other
    );
    Some(citing(text, [writers[0], other]))
}

/// Says that a variable may still have the value that it had on entry.
pub fn unwritten(now: &Study, var: VarId) -> Prose {
    say!(now, "{} may have its value from the function's entry, where it can be anything.", var)
}
