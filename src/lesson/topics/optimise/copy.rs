//! Copy propagation.

use super::evidence::{self, along, change, citing, last_writes, of_decision};
use super::facts::{self, Names};
use super::fold::unwritten;
use crate::dataflow::{Assignments, Direction, Search};
use crate::ir::{Action, Effects, Expr, Point, Rewrite, StmtId, Term, VarId};
use crate::lesson::engine::prose::{code, opening, place};
use crate::lesson::engine::{
    About, Card, Equality, Group, Narration, Needs, Optimisation, Topic, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::copy::{Reason, propagate_copies, readable};

pub const TOPIC: Topic = super::topic::<Rewrite<Reason>>("copy", ABOUT, Needs::Nothing);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "Reading the original for its copy can leave the copy with nothing to do.",
    keywords: "copy propagation copies moves available",
    examples: &["copies.tac"],
    terms: &[],
};

impl Optimisation for Rewrite<Reason> {
    type Reason = Reason;

    const TITLE: &str = "Copy propagation";
    const PURPOSE: &str = "After x = y, a line can read y for x, if every path to it has made that copy and \
        has changed neither since. The copy stays until it is removed as a dead store.";
    const NOTHING: &str = "no copy to propagate";
    const QUESTION: &str = "Which line can read an original for its copy?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        propagate_copies(&study.body)
    }

    fn rewrite(&self) -> &Self {
        self
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        let names = &now.body.variables;
        match self.reasons[entry] {
            Reason::Idle(id) => {
                let text = say!(now, "{} copies a variable to itself.", id);
                Narration::new(opening(&format!("{} does nothing", place(now, id))), text)
                    .lighting(evidence::on(now, id, Vec::new()))
            }
            Reason::Propagate { reader, at, copy, source } => {
                let search = last_writes(now, at, copy, |_| true);
                let makers = search.makers().unwrap_or_default();
                let text = match now.body.statements[reader].is_phi() {
                    true => say!(
                        now,
                        "Every path to the bottom of {} copies {} to {}, at {}, and changes neither after that.",
                        at.block,
                        source,
                        copy,
                        makers
                    ),
                    false => say!(
                        now,
                        "Every path to {} copies {} to {}, at {}, and changes neither after that.",
                        reader,
                        source,
                        copy,
                        makers
                    ),
                };
                let title = format!(
                    "{} can read {} for {}",
                    place(now, reader),
                    &names[source],
                    &names[copy]
                );
                let fact = format!("{}={}", &names[copy], &names[source]);
                Narration::new(opening(&title), text).lighting(along(now, reader, &search, &fact))
            }
        }
    }

    fn facts(&self, now: &Study, entry: usize) -> Option<Vec<Equality>> {
        let Reason::Propagate { at, .. } = self.reasons[entry] else { return None };
        let copies = Assignments::of(&now.cfg, |value| value.as_var().is_some()).ok()?;
        let name = |(var, value): &(VarId, Expr)| {
            format!("{}={}", &now.body.variables[*var], code(now, &value.terms)).into()
        };
        Some(facts::available(
            now,
            &copies.solution,
            &Names(copies.all.iter().map(name).collect()),
            at,
        ))
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        let body = &*now.body;
        let mut reads: Vec<_> =
            readable(body, id).into_iter().map(|var| (var, body.before(id))).collect();
        if let Action::Phi(_, operands) = &body.statements[id].action {
            let runs = operands.iter().filter_map(|(from, it)| {
                Some((it.var()?, from.filter(|&it| now.cfg.blocks[it].reachable)?))
            });
            reads.extend(runs.map(|(var, from)| (var, body.bottom(from))));
        }
        let is_copied = |var| {
            body.all().any(|other| now.cfg.reaches(other) && source(now, other, var).is_some())
        };
        match reads.iter().find(|&&(var, _)| is_copied(var)) {
            Some(&(var, at)) => obstacle(now, id, var, at),
            None if reads.is_empty() => {
                Some(say!(now, "{} reads no variable that another could stand in for.", id).into())
            }
            None => {
                let read: Vec<_> = reads.iter().map(|&(var, _)| var).collect();
                Some(say!(now, "No line that can run makes {} a copy of a variable.", read).into())
            }
        }
    }
}

/// What a statement copies to `var`, if it does that.
fn source(now: &Study, id: StmtId, var: VarId) -> Option<VarId> {
    now.body.statements[id].assignment().filter(|&(own, _)| own == var)?.1.as_var()
}

/// Why no copy into `var` is of use to a statement that reads it `at` a point.
fn obstacle(now: &Study, id: StmtId, var: VarId, at: Point) -> Option<Card> {
    let (body, search) =
        (&*now.body, last_writes(now, at, var, |id| source(now, id, var).is_some()));
    if let Some(decision) = search.nearest(false) {
        let text = match decision.statement {
            Some(writer) => {
                say!(now, "{} may have its value from {}, which is no copy.", var, writer)
            }
            None => unwritten(now, var),
        };
        return Some(of_decision(now, text, decision));
    }
    let copies = search.makers()?;
    let original = source(now, copies[0], var)?;
    if let Some(&other) = copies.iter().find(|&&other| source(now, other, var) != Some(original)) {
        let text = say!(
            now,
            "{} and {} copy different variables to {}, and either can come last.",
            copies[0],
            other,
            var
        );
        return Some(citing(text, [copies[0], other]));
    }
    let is_filled = |id| {
        Assignments::arrays_made_by(&body.statements[id]).any(|it| it == var || it == original)
    };
    let search = Search::of(&now.cfg, at, Direction::Forward, |other| {
        let Effects { writes, may_write, .. } = body.effects(other);
        let ends = writes.plus(&may_write).contains(original) || is_filled(other);
        (ends || copies.contains(&other)).then_some(!ends)
    });
    let Some(decision) = search.nearest(false) else {
        let is_late = body.statements[id].terms().any(|term| !term.conduct().is_pure());
        return is_late.then(|| {
            say!(now, "{} reads {} after a call or the like, which may change memory.", id, var)
                .into()
        });
    };
    let culprit = decision.statement?;
    let how = match is_filled(culprit) {
        true => {
            say!(now, "{} stores into one of the two, which may give that a new array", culprit)
        }
        false => change(now, culprit, &[Term::Var(original)]),
    };
    Some(of_decision(
        now,
        say!(now, "{} is a copy of {}, but after that {}.", var, original, how),
        decision,
    ))
}
