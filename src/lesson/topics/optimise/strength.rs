//! Induction variables, their reduction, and test replacement.

use std::ops::Range;

use super::evidence::{self, HOW_TO_PROMISE, citing};
use super::licm::{in_loop, preheader};
use super::rotate::in_no_loop;
use crate::ir::print::Printer;
use crate::ir::{BlockId, Body, Rewrite, StmtId, Term, VarId};
use crate::lesson::engine::prose::{code, opening, place};
use crate::lesson::engine::{
    About, Card, Column, Group, Link, Moment, Narration, Needs, Optimisation, Prose, Row,
    Spotlight, Table, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::Kinds;
use crate::transform::loops::Nest;
use crate::transform::strength::{
    Basic, Derived, Induction, Miss, Obstacle, Reason, Refusal, Triple, reduce_strength, refusal,
};

pub const TOPIC: Topic = super::topic::<Rewrite<Reason>>("strength", ABOUT, Needs::NoPhis);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "A product that grows evenly round a loop can be kept up to date by adding.",
    keywords: "strength reduction induction variables elimination triples linear function test replacement",
    examples: &["offsets.tac"],
    terms: &[
        ("triple", "(i, c, d) says that the variable is c * i + d, for the basic variable i."),
        (
            "kept in",
            "The temporary that steps with the basic variable, and so always has that value.",
        ),
    ],
};

impl Optimisation for Rewrite<Reason> {
    type Reason = Reason;

    const TITLE: &str = "Strength reduction";
    const PURPOSE: &str = "A basic induction variable i changes only by adding an invariant. A derived one is \
        c * i + d, and a temporary that steps whenever i does can give it that without multiplying.";
    const NOTHING: &str = "no product of an induction variable to reduce";
    const QUESTION: &str = "Which variable steps evenly, and what follows from that?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        reduce_strength(&study.body, &study.premises())
    }

    fn rewrite(&self) -> &Self {
        self
    }

    fn phase(&self, entry: usize) -> String {
        match self.reasons[entry] {
            Reason::Basic(..) | Reason::Derived(..) => "Find",
            Reason::Preheader(_) | Reason::Track(..) | Reason::Reduce(..) => "Reduce",
            Reason::ReplaceTest(..) | Reason::KeepTest(..) | Reason::Eliminate(..) => "Tests",
        }
        .into()
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        let names = &now.body.variables;
        let step = |header, id, title: String, text| {
            Narration::new(opening(&title), text).lighting(in_loop(
                now,
                header,
                evidence::on(now, id, Vec::new()),
            ))
        };
        match self.reasons[entry] {
            Reason::Basic(header, Basic { var, ref increments }) => {
                let writes: Vec<_> = increments.iter().map(|&(id, _)| id).collect();
                let text = say!(
                    now,
                    "The loop at {} writes {} only at {}, by adding or taking away an invariant.",
                    header,
                    var,
                    writes.clone()
                );
                let mut narration = step(
                    header,
                    writes[0],
                    format!("{} is a basic induction variable", &names[var]),
                    text,
                );
                narration.spotlight.statements = writes;
                narration
            }
            Reason::Derived(header, Derived { var, statement, ref triple, .. }) => {
                let text = say!(
                    now,
                    "{} is the one write of {} in the loop at {}, and makes it {}.",
                    statement,
                    var,
                    header,
                    &*triple.formula().terms
                );
                let title = format!("{} is derived from {}", &names[var], &names[triple.basic]);
                step(header, statement, title, text).with("triple", written(&now.body, triple))
            }
            Reason::Preheader(header) => preheader(now, header),
            Reason::Track(header, ref triple) => {
                let formula = triple.formula();
                let text = say!(
                    now,
                    "A new temporary starts as {} before the loop at {}, and steps after each write of {}, so it always has that value.",
                    &*formula.terms,
                    header,
                    triple.basic
                );
                let title = format!("A temporary for {}", code(now, &formula.terms));
                Narration::new(title, text).lighting(in_loop(now, header, Spotlight::on(header)))
            }
            Reason::Reduce(header, Derived { statement, ref triple, .. }, temporary) => {
                let text = say!(
                    now,
                    "{} comes to {}, which {} holds already.",
                    statement,
                    &*triple.formula().terms,
                    temporary
                );
                step(header, statement, format!("{} can be a copy", place(now, statement)), text)
            }
            Reason::ReplaceTest(header, test, ref triple) => {
                let text = replaced_test(now, triple);
                step(header, test, format!("{} can test the temporary", place(now, test)), text)
            }
            Reason::KeepTest(header, test, var, obstacle) => step(
                header,
                test,
                format!("{} stays", place(now, test)),
                kept_test(now, header, (test, var), obstacle),
            ),
            Reason::Eliminate(header, var) => {
                let text = say!(
                    now,
                    "The loop at {} now reads {} only to step it, and it is not live after the loop.",
                    header,
                    var
                );
                Narration::new(format!("{} need not step", &names[var]), text).lighting(in_loop(
                    now,
                    header,
                    Spotlight::on(header),
                ))
            }
        }
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        let premises = now.premises();
        let nest = Nest::of(&now.body, &premises).ok()?;
        let Some(innermost) = nest.loops.innermost[now.body.homes[id]] else {
            return Some(in_no_loop(now, id).into());
        };
        let survey = nest.survey(innermost);
        for reason in &self.reasons {
            if let Reason::KeepTest(header, test, var, obstacle) = *reason
                && (test, header) == (id, survey.header)
                && now.body.effects(id).reads.contains(var)
                && !matches!(obstacle, Obstacle::Reader(reader) if !now.body.effects(reader).reads.contains(var))
            {
                return Some(kept_test(now, header, (test, var), obstacle).into());
            }
        }
        let induction = Induction::of(&survey);
        let text = match induction.derive(id) {
            Ok(derived) => match refusal(&induction, &Kinds::of(&nest.live, &premises), &derived)? {
                Refusal::NoProduct => say!(now, "{} comes to {}, which takes no multiplication.", id, &*derived.triple.formula().terms),
                Refusal::MayBeFloat(var) => say!(now, "{} is not known to be an integer, and sums of floats round differently from products.", var)
                    .and((!premises.traits.has_floats && !premises.small_integers).then_some(HOW_TO_PROMISE)),
            },
            Err(Miss::Form) => say!(now, "{} derives no induction variable from another.", id)
                .and("That takes adding, subtracting or multiplying by an integer or an invariant."),
            Err(Miss::Both) => say!(now, "Both operands of {} change in the loop.", id),
            Err(Miss::Operand(var, writer)) => {
                return Some(citing(say!(now, "{} is no induction variable there: {} may write it, and that is no even step.", var, writer), [writer]));
            }
            Err(Miss::Rival(rival)) => {
                return Some(citing(say!(now, "{} may write {} too, in the same loop.", rival, now.body.statements[id].assignment()?.0), [rival]));
            }
            Err(Miss::OutOfStep(var, basic)) => say!(now, "At {}, {} may not have been worked out since {} last changed.", id, var, basic),
        };
        Some(text.into())
    }

    fn table(
        &self,
        _given: &Study,
        moment: &Moment,
        news: Range<usize>,
        window: &Window,
    ) -> Option<Table> {
        let (body, done) = (&*self.log.after, &self.reasons[..news.end]);
        let found = done.iter().enumerate().filter_map(|(entry, reason)| match reason {
            Reason::Basic(header, Basic { var, .. }) => Some((entry, *header, *var, None)),
            Reason::Derived(header, derived) => Some((entry, *header, derived.var, Some(derived))),
            _ => None,
        });
        let found: Vec<_> = found.collect();
        let row = |index: usize| {
            let (entry, header, var, derived) = found[index];
            let own = Triple { basic: var, factor: 1.into(), offset: 0.into() };
            let keeper = done[entry..].iter().find_map(|reason| match reason {
                Reason::Reduce(at, it, temporary) if (*at, it.var) == (header, var) => {
                    Some(body.variables[*temporary].into())
                }
                _ => None,
            });
            let kind = if derived.is_some() { "derived" } else { "basic" };
            let cells = [
                body.blocks[header].name.to_string(),
                kind.into(),
                written(body, derived.map_or(&own, |it| &it.triple)),
            ];
            Row {
                link: Link::Variable(&body.variables[var]).to_string(),
                seeks: Some(entry as u64 + 1),
                ..Row::named(
                    &body.variables[var],
                    cells.map(Some).into_iter().chain([keeper]).map(Into::into),
                )
            }
        };
        let columns = ["loop", "kind", "triple", "kept in"].map(Column::titled).into();
        let current =
            moment.step().and(found.iter().position(|&(entry, ..)| entry + 1 == news.end));
        Some(
            Table::new("Induction variables", columns, found.len(), window, row)
                .by("Variable")
                .at(current),
        )
    }
}

/// `(i, 4, 0)`
fn written(body: &Body, Triple { basic, factor, offset }: &Triple) -> String {
    let parts = [&[Term::Var(*basic)][..], &factor.terms, &offset.terms];
    format!("({})", parts.map(|terms| Printer::of(body).terms(terms).text).join(", "))
}

/// Why a test of a basic variable can be one of the temporary that has this `triple`.
fn replaced_test(now: &Study, triple: &Triple) -> Prose {
    let (formula, basic) = (&*triple.formula().terms, triple.basic);
    let safety = match now.options.small_integers {
        true => say!(now, "{} rises with {}, and is taken not to overflow.", formula, basic),
        false => say!(
            now,
            "{} rises with {}, which stays between constants at which it does not overflow.",
            formula,
            basic
        ),
    };
    safety.and("So the test comes out the same if both its sides are scaled in that way.")
}

fn kept_test(
    now: &Study,
    header: BlockId,
    (test, var): (StmtId, VarId),
    obstacle: Obstacle,
) -> Prose {
    match obstacle {
        Obstacle::Reader(reader) => say!(now, "{} needs {} anyway, so testing a temporary would save nothing.", reader, var),
        Obstacle::LiveAfter => say!(now, "{} is live after the loop at {}, so testing a temporary would save nothing.", var, header),
        Obstacle::NoMultiple => say!(now, "No temporary of the loop at {} is known to rise with {}.", header, var),
        Obstacle::Bound => say!(now, "{} does not compare {} with an invariant integer that can be scaled to match.", test, var),
        Obstacle::Overflow => say!(now, "Scaling the sides of {} could overflow, and change how it comes out: they are not known to stay within small constants.", test)
            .and(HOW_TO_PROMISE),
    }
}
