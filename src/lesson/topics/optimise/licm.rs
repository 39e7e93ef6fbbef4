//! Loop-invariant code motion: marking, the conditions, and the preheader.

use std::collections::BTreeMap;
use std::ops::Range;

use super::evidence::{self, change, citing, with_path};
use super::rotate::in_no_loop;
use crate::cfg::path_avoiding;
use crate::dataflow::{Direction, Search};
use crate::ir::{BlockId, Point, Rewrite, StmtId, Term};
use crate::lesson::engine::prose::{self, called, opening, place};
use crate::lesson::engine::{
    About, Card, Column, Group, Link, Moment, Narration, Needs, Optimisation, Prose, Row,
    Spotlight, Table, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::licm::{Invariant, Marking, Obstacle, Reason, Variation, move_invariants};
use crate::transform::loops::{Escape, Nest};

pub const TOPIC: Topic = super::topic::<Rewrite<Reason>>("licm", ABOUT, Needs::NoPhis);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "What gives the same value every time round a loop can be computed once, before it.",
    keywords: "LICM loop invariant code motion hoisting preheader",
    examples: &["invariant.tac", "while.tac"],
    terms: &CONDITIONS,
};

/// In the order of [`condition`].
const CONDITIONS: [(&str, &str); 5] = [
    ("runs", "It runs whenever the loop does: its block dominates every exit."),
    ("one write", "Nothing else in the loop writes its variable."),
    ("no early read", "No read can see the value that its variable had before."),
    ("operands", "The invariants that it reads have moved."),
    ("safe", "If it can stop a run, it overtakes no output, call or inner cycle."),
];

impl Optimisation for Rewrite<Reason> {
    type Reason = Reason;

    const TITLE: &str = "Loop invariants";
    const PURPOSE: &str = "A line is invariant if each operand is a constant, is written only outside the loop, \
        or comes from one invariant line. It moves to a preheader if it meets five conditions.";
    const NOTHING: &str = "no invariant that can move";
    const QUESTION: &str = "Which line is invariant, and can it move?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        move_invariants(&study.body, &study.premises())
    }

    fn rewrite(&self) -> &Self {
        self
    }

    fn phase(&self, entry: usize) -> String {
        match &self.reasons[entry] {
            Reason::Mark(_, invariant) => format!("Mark {}", invariant.round),
            _ => "Move".into(),
        }
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        match self.reasons[entry] {
            Reason::Preheader(header) => preheader(now, header),
            Reason::Mark(header, ref invariant) => {
                let Invariant { statement: id, round, ref feeders, .. } = *invariant;
                let title = format!("Round {round}: {} is invariant", place(now, id));
                Narration::new(title, why_invariant(now, header, invariant)).lighting(in_loop(
                    now,
                    header,
                    evidence::on(now, id, feeders.clone()),
                ))
            }
            Reason::Judge(header, Invariant { statement: id, ref obstacles, .. }) => {
                let Card { text, spotlight, .. } = match obstacles.first() {
                    Some(&first) => obstacle(now, header, id, first),
                    None => say!(now, "{} runs whenever the loop at {} does, is the one write of its variable there, and comes before every read of that.", id, header).into(),
                };
                let title = format!(
                    "{} {}",
                    place(now, id),
                    if obstacles.is_empty() { "moves out" } else { "stays" }
                );
                let lit = Spotlight {
                    trail: spotlight.trail,
                    ..evidence::on(now, id, spotlight.evidence)
                };
                Narration::new(opening(&title), text).lighting(in_loop(now, header, lit))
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
        let marking = Marking::of(&survey, &mut |_| Ok(())).ok()?;
        if let Some(invariant) = marking.invariants.get(&id) {
            let mut card = obstacle(now, survey.header, id, *invariant.obstacles.first()?);
            card.text = Prose::from("It is invariant, but cannot move.").and(card.text);
            return Some(card);
        }
        let terms: Vec<Term> = now.body.statements[id].terms().cloned().collect();
        let (text, culprit) = match marking.feeders(id, &mut 0).err()? {
            Variation::NoValue => {
                return Some(
                    say!(now, "{} does not just work out a variable from operators and loads.", id)
                        .into(),
                );
            }
            Variation::Pointed(var) => {
                return Some(
                    say!(
                        now,
                        "A pointer can reach {}, so {} is a store, and stores stay.",
                        var,
                        id
                    )
                    .into(),
                );
            }
            Variation::Varies(var, writer) => (
                say!(
                    now,
                    "{} reads {}, which {} may write in the loop, and that is not invariant.",
                    id,
                    var,
                    writer
                ),
                writer,
            ),
            Variation::Several(var, writer) => (
                say!(
                    now,
                    "{} reads {}, which may come from {} in the loop, or from elsewhere.",
                    id,
                    var,
                    writer
                ),
                writer,
            ),
            Variation::Stored(store) => (
                say!(
                    now,
                    "{} is not invariant, since in the loop {}.",
                    id,
                    change(now, store, &terms)
                ),
                store,
            ),
            Variation::Filled(store) => (
                say!(
                    now,
                    "{} is a copy, and {} stores into one of its two variables, which may give that a new array.",
                    id,
                    store
                ),
                store,
            ),
        };
        Some(citing(text, [culprit]))
    }

    fn table(
        &self,
        given: &Study,
        moment: &Moment,
        news: Range<usize>,
        window: &Window,
    ) -> Option<Table> {
        // Each invariant is marked once and then judged once, and both come in the same order.
        let (mut marks, mut judged) = (Vec::new(), 0);
        for (entry, reason) in self.reasons[..news.end].iter().enumerate() {
            match reason {
                Reason::Mark(header, invariant) => marks.push((entry, *header, invariant)),
                Reason::Judge(..) => judged += 1,
                Reason::Preheader(_) => {}
            }
        }
        let row = |index: usize| {
            let (entry, header, &Invariant { statement, round, ref obstacles, .. }) = marks[index];
            let tick = |nth| {
                (index < judged).then(|| {
                    if obstacles.iter().any(|&it| condition(it) == nth) { "✗" } else { "✓" }.into()
                })
            };
            let cells =
                [Some(self.log.after.blocks[header].name.to_string()), Some(round.to_string())];
            Row {
                link: Link::Statement(statement).to_string(),
                seeks: Some(entry as u64 + 1),
                ..Row::named(
                    prose::number(given, statement),
                    cells.into_iter().chain((0..CONDITIONS.len()).map(tick)).map(Into::into),
                )
            }
        };
        let is_judging =
            moment.step().is_some() && matches!(self.reasons[news.end - 1], Reason::Judge(..));
        let current =
            moment.step().and(if is_judging { judged } else { marks.len() }.checked_sub(1));
        let columns = ["loop", "round"]
            .into_iter()
            .chain(CONDITIONS.map(|(name, _)| name))
            .map(Column::titled);
        Some(
            Table::new("Invariants", columns.collect(), marks.len(), window, row)
                .by("Line")
                .at(current),
        )
    }
}

/// Which of the [`CONDITIONS`] an obstacle breaks.
fn condition(obstacle: Obstacle) -> usize {
    match obstacle {
        Obstacle::Escape(_) | Obstacle::Inner(_) => 0,
        Obstacle::Rival(_) => 1,
        Obstacle::EarlyRead => 2,
        Obstacle::Feeder(_) => 3,
        Obstacle::Talk(_) | Obstacle::Cycle(_) => 4,
    }
}

fn obstacle(now: &Study, header: BlockId, id: StmtId, obstacle: Obstacle) -> Card {
    let (body, home) = (&*now.body, now.body.homes[id]);
    let (var, _) = body.statements[id].assignment().expect("an invariant is an assignment");
    let around = |text: Prose, block| {
        with_path(
            now,
            text.into(),
            &path_avoiding(&now.cfg, header, home, |it| it == block).unwrap_or_default(),
        )
    };
    match obstacle {
        Obstacle::Escape(Escape::Exit(exit)) => {
            let text = say!(now, "{} does not dominate {}, where the loop can end, so a run may never come to {}.", home, exit, id);
            let mut card = around(text, exit);
            card.text = card.text.and((exit == header).then_some("Rotating a loop that is tested at its top can cure that."));
            card
        }
        Obstacle::Escape(Escape::Round(latch)) => {
            around(say!(now, "{} does not dominate {}, which leads round again, so a run may never come to {}.", home, latch, id), latch)
        }
        Obstacle::Escape(Escape::Stop(call)) => citing(say!(now, "The call at {} can come before {}, and a call can end this program.", call, id), [call]),
        Obstacle::Inner(inner) => say!(now, "{} has had to stay in the inner loop at {}.", id, inner).into(),
        Obstacle::Rival(rival) => citing(say!(now, "{} may write {} too, in the same loop.", rival, var), [rival]),
        Obstacle::EarlyRead => {
            let search = Search::of(&now.cfg, Point::top(header), Direction::Backward, |other| {
                let effects = body.effects(other);
                effects.reads.contains(var).then_some(true).or(effects.writes.contains(var).then_some(false))
            });
            let reader = search.nearest(true).and_then(|decision| decision.statement);
let text = say!(now, "{} can read {} before {} has written it, and so see an earlier value.", Vec::from_iter(reader), var, id);
citing(text, reader)
        }
        Obstacle::Feeder(feeder) => citing(say!(now, "{} reads the value of {}, which stays in the loop.", id, feeder), [feeder]),
        Obstacle::Talk(other) => citing(say!(now, "{} can stop a run, and so must not overtake the input, output or call at {}.", id, other), [other]),
        Obstacle::Cycle(block) => say!(now, "{} can stop a run, and so must not overtake the cycle through {}, which may never end.", id, block).into(),
    }
}

/// The step that gives a loop its preheader.
pub fn preheader(now: &Study, header: BlockId) -> Narration {
    let text = say!(
        now,
        "Every way into the loop at {} now goes through one new block, which the ways back do not.",
        header
    );
    Narration::new(format!("A preheader for {}", called(now, header)), text).lighting(in_loop(
        now,
        header,
        Spotlight::on(header),
    ))
}

/// The same spotlight, with the blocks of a loop shaded.
pub fn in_loop(now: &Study, header: BlockId, spotlight: Spotlight) -> Spotlight {
    let loops = now.loops();
    Spotlight {
        shaded: loops.headed_by(header).map(|id| loops.blocks(&now.cfg, id)).unwrap_or_default(),
        ..spotlight
    }
}

fn why_invariant(now: &Study, header: BlockId, invariant: &Invariant) -> Prose {
    let (id, feeders) = (invariant.statement, invariant.feeders.clone());
    say!(
        now,
        "What {} reads of the loop at {} comes from {} alone, which {is|are} invariant.",
        id,
        header,
        feeders
    )
    .or(|| say!(now, "The loop at {1} changes nothing that {0} reads.", id, header))
}

/// The statements that are invariant in their innermost loop, each with why.
pub fn invariants(study: &Study) -> Result<BTreeMap<StmtId, Prose>, Exceeded> {
    let (premises, mut found) = (study.premises(), BTreeMap::new());
    let nest = Nest::of(&study.body, &premises)?;
    for own in nest.loops.natural.indices() {
        let survey = nest.survey(own);
        for (id, invariant) in Marking::of(&survey, &mut |_| Ok(()))?.invariants {
            if nest.loops.innermost[study.body.homes[id]] == Some(own) {
                found.insert(id, why_invariant(study, survey.header, &invariant));
            }
        }
    }
    Ok(found)
}
