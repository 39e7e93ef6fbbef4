//! Lazy code motion.

use super::cse::reuse;
use super::evidence::{self, availability, change, not_available, of_decision};
use super::motion;
use crate::dataflow::{Direction, Expressions, Motion, Search};
use crate::ir::{Arrays, BlockSet, Expr, Point, Rewrite, StmtId};
use crate::lesson::engine::prose::{called, code, count};
use crate::lesson::engine::{
    About, Card, Group, Narration, Needs, Optimisation, Prompt, Prose, Spotlight, Topic, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::pre::{Reason, move_lazily};

pub const TOPIC: Topic = super::topic::<Rewrite<Reason>>("pre", ABOUT, Needs::NoPhis);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "A value that only some paths have can be given to the rest, and then be computed no more.",
    keywords: "PRE partial redundancy elimination lazy code motion LCM earliest latest",
    examples: &["partly.tac"],
    terms: &[],
};

impl Optimisation for Rewrite<Reason> {
    type Reason = Reason;

    const TITLE: &str = "Lazy code motion";
    const PURPOSE: &str = "An expression is computed into a temporary as late as it can be while no path \
        computes it twice that need not, and none computes it that did not. Four analyses find those places.";
    const NOTHING: &str = "no partial redundancy that can be removed";
    const QUESTION: &str = "Where must an expression be computed, and where can it be read?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        move_lazily(&study.body, &study.premises())
    }

    fn rewrite(&self) -> &Self {
        self
    }

    fn phase(&self, entry: usize) -> String {
        match self.reasons[entry] {
            Reason::Split(_) => "Split",
            Reason::Compute(..) | Reason::Reuse(..) => "Move",
            Reason::Unsplit(_) => "Tidy",
        }
        .into()
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        match self.reasons[entry] {
            Reason::Split(edges) => Narration::new(
                format!("A block for {}", count(edges, "edge")),
                "Code may have to run on just one of the edges into a join, so each that is not a plain jump gets a block.",
            ),
            Reason::Reuse(id, ref value, holder) => reuse(now, id, value, holder),
            Reason::Compute(id, ref value) => {
                let (terms, block) = (&*value.terms, now.body.homes[id]);
                let (search, is_own) = (
                    onward(now, now.body.before(id).next(), value, |_| false),
                    computes(now, id, value),
                );
                let text = match is_own {
                    true => say!(
                        now,
                        "{} is a latest place for {}, and a later computation can reuse its value.",
                        id,
                        terms
                    ),
                    false => say!(
                        now,
                        "Every path from {} computes {} before it changes, so no path gains a computation there. It can wait no longer, since the next block has other ways in.",
                        block,
                        terms
                    ),
                };
                let lit = evidence::along(now, id, &search, &code(now, terms));
                let spotlight = Spotlight {
                    statements: Vec::new(),
                    evidence: search
                        .decisions
                        .iter()
                        .filter(|it| it.holds)
                        .filter_map(|it| it.statement)
                        .collect(),
                    ..lit
                };
                let spotlight = if is_own {
                    Spotlight { trail: Default::default(), ..spotlight }
                } else {
                    spotlight
                };
                Narration::new(
                    format!("{} is computed in {}", code(now, terms), called(now, block)),
                    text,
                )
                .lighting(spotlight)
            }
            Reason::Unsplit(ref blocks) => {
                let empty: BlockSet = blocks.iter().copied().collect();
                let text =
                    say!(now, "Nothing has been put in {}, so {it goes|they go} again.", &empty);
                Narration::new(
                    "Tidying up",
                    text.or(|| "Each new block that stays has code of its own.".into()),
                )
            }
        }
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        let is_flat =
            |value: &Expr| value.terms[1..].iter().rev().skip(1).all(|term| term.arity() == 0);
        let Some(value) =
            Expressions::movable_in(&now.body.statements[id]).into_iter().find(is_flat)
        else {
            return Some(not_available(now, id)?.0);
        };
        let (terms, search) = (&*value.terms, availability(now, id, &value));
        let Some(computed) = search.nearest(true) else {
            let text = say!(
                now,
                "No path brings the value of {} to {}, so it is redundant on none.",
                terms,
                id
            );
            let changed = search.decisions.iter().find(|it| it.statement.is_some());
            let how = changed
                .and_then(|it| Some(say!(now, "On one, {}.", change(now, it.statement?, terms))));
            return Some(evidence::citing(text.and(how), changed.and_then(|it| it.statement)));
        };
        let motion = Motion::of(&now.cfg, now.premises().traits.calls_may_stop);
        let fact = motion.expressions.all.position(|other| *other == value)?;
        let is_barrier = |id: StmtId| motion.barriers[id].contains(fact);
        let text = say!(
            now,
            "One path brings the value of {} from {}, but not every path does.",
            terms,
            computed.statement?
        );
        // Somewhere between the two, computing it for the other paths would be computing it too soon.
        let tops = now.cfg.blocks_along(now.body.homes[id], &computed.path).into_iter().skip(1);
        let search =
            tops.rev().map(|block| (block, onward(now, Point::top(block), &value, is_barrier)));
        let mut search = search.filter(|(_, search)| search.nearest(false).is_some());
        let Some((block, search)) = search.next() else {
            return Some(
                text.and(say!(
                    now,
                    "{} can stop a run, so it is not moved back to the way round a loop.",
                    terms
                ))
                .into(),
            );
        };
        let decision = search.nearest(false)?;
        let cause: Prose = match decision.statement {
            Some(barrier) if is_barrier(barrier) => say!(
                now,
                "It cannot be computed on the way into {}, since it must not overtake {}.",
                block,
                barrier
            ),
            _ => say!(
                now,
                "It cannot be computed on the way into {}, since a path from there has no use for that value.",
                block
            ),
        };
        Some(of_decision(now, text.and(cause), decision))
    }

    fn prompt(&self, _given: &Study) -> Option<Prompt> {
        Some(Prompt::Companions(motion::NAMES.into()))
    }
}

fn computes(now: &Study, id: StmtId, value: &Expr) -> bool {
    Expressions::movable_in(&now.body.statements[id]).contains(value)
}

/// The first statement on each path from a point that computes `value`, may change it or `bars` it.
fn onward(now: &Study, from: Point, value: &Expr, bars: impl Fn(StmtId) -> bool) -> Search {
    let (body, arrays) = (&*now.body, Arrays::of(&now.body));
    Search::of(&now.cfg, from, Direction::Backward, |id| {
        let ends = bars(id)
            || arrays.change(&body.statements[id], &value.terms, &body.variables).is_some();
        computes(now, id, value).then_some(true).or(ends.then_some(false))
    })
}
