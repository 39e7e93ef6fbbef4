//! Dead stores, struck out round by round.

use std::rc::Rc;

use crate::allocation;
use crate::cfg::{BlockSet, Edge};
use crate::ir::{Action, BitSet, Hazard, StmtId};
use crate::lesson::prose::{self, count, place};
use crate::lesson::{
    Card, Column, Lesson, Link, Moment, Narration, Phases, Prompt, Prose, Row, Selection,
    Spotlight, Table, Window, blocks, say,
};
use crate::limits::Exceeded;
use crate::registers::{DeadStores, has_output};
use crate::study::Study;

const PURPOSE: &str = "A store is dead if its variable is not live after it. Removing it takes its \
                       reads away too, which can make another store dead.";
/// With more rounds than this, they share one stretch of the timeline.
const MOST_ROUNDS_APART: usize = 6;

pub struct Dead {
    study: Rc<Study>,
    phases: Phases,
    /// Unless the function has no output, and nothing says what is live at exit.
    found: Option<DeadStores>,
    /// Each removal, with its round from 1.
    steps: Vec<(StmtId, usize)>,
    /// A sentence on the variables that may be read before any write.
    warning: Prose,
}

impl Dead {
    pub fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let found = allocation::dead_stores(study)?;
        let rounds = found.as_ref().map_or(&[][..], |found| &found.rounds);
        let steps: Vec<_> = (1..)
            .zip(rounds)
            .flat_map(|(round, ids)| ids.iter().map(move |&id| (id, round)))
            .collect();
        let phases = match rounds.len() {
            ..=MOST_ROUNDS_APART => {
                (1..).zip(rounds).fold(Phases::default(), |phases, (round, ids)| {
                    phases.then(&format!("Round {round}"), ids.len())
                })
            }
            many => Phases::default().then(&format!("Rounds 1–{many}"), steps.len()),
        };
        let reads = allocation::read_before_write(study)?.into_iter();
        let reads: Vec<_> = reads.map(|(var, id)| say!(study, "{} at {}", var, id)).collect();
        let warning = say!(study, "Written somewhere, but may have no value when read: {}.", reads);
        Ok(Self { study: Study::with_nothing_ignored(study)?, phases, found, steps, warning })
    }

    fn step(&self, (id, round): (StmtId, usize)) -> Prose {
        let study @ Study { function, cfg, .. } = &*self.study;
        let written = function.writes(id);
        // Phis and handlers read along edges, where no search of the statements finds them.
        let reads_on_edges = cfg.edges.iter().any(Edge::is_exception)
            || function.statements.iter().any(|each| matches!(each.action, Action::Phi(..)));
        let gone: BitSet<StmtId> =
            self.steps.iter().filter(|step| step.1 < round).map(|step| step.0).collect();
        let reason = if round == 1 {
            say!(
                study,
                "{} writes {}, but no path reads {it|them} before the next write or the exit.",
                id,
                &written
            )
        } else if reads_on_edges || written.len() > 1 {
            say!(
                study,
                "{} writes {}, but only stores that are now gone read {it|them}.",
                id,
                &written
            )
        } else {
            let readers: Vec<_> =
                self.readers(id).into_iter().filter(|&reader| gone.contains(reader)).collect();
            say!(
                study,
                "{} writes {}, but that value was read only by {}, now gone.",
                id,
                &written,
                readers
            )
        };
        let hazard = function.statements[id].hazard().map(|hazard| match hazard {
            Hazard::Division => "dividing by zero",
            Hazard::Load => "loading from where there is no value",
            Hazard::Exception => "raising an exception",
        });
        reason.and(hazard.map(|how| {
            say!(study, "If it would have stopped the run, by {}, that error goes with it.", how)
        }))
    }

    /// The statements that can read what `id` writes.
    fn readers(&self, id: StmtId) -> Vec<StmtId> {
        let Study { function, cfg, .. } = &*self.study;
        let Some(var) = function.writes(id).iter().next() else { return Vec::new() };
        let start = cfg.block_of(id);
        let (mut readers, mut seen) = (Vec::new(), BlockSet::new());
        let mut stack = vec![(start, (id - cfg.blocks[start].leader.statement).index() + 1)];
        while let Some((block, offset)) = stack.pop() {
            let is_overwritten = cfg.blocks[block].statements().skip(offset).any(|other| {
                readers.extend(function.reads(other).contains(var).then_some(other));
                function.writes(other).contains(var)
            });
            for next in cfg.successors(block).filter(|_| !is_overwritten) {
                stack.extend((!seen.contains(next)).then_some((next, 0)));
                seen.insert(next);
            }
        }
        readers.sort();
        readers.dedup();
        readers
    }

    fn answer(&self) -> Narration {
        let study = &*self.study;
        let Some(found) = &self.found else {
            let text = say!(
                study,
                "The code in this graph prints nothing, returns nothing and calls nothing."
            ).and(
        "So it is likely a fragment whose results are used later. Say which they are, or every \
         one of them would be struck out.",
    );
            return Narration::new("What is live at exit?", text.and(self.warning.clone()));
        };
        let kept = say!(
            study,
            "{} {writes|write} only what is dead, but may do more than that, and so {stays|stay}.",
            found.kept.clone()
        );
        let rounds = if self.steps.is_empty() {
            String::new()
        } else {
            format!(", in {}", count(found.rounds.len(), "round"))
        };
        Narration::new(
            count(self.steps.len(), "dead store") + &rounds,
            Prose::from(PURPOSE).and(kept).and(self.warning.clone()),
        )
    }
}

impl Lesson for Dead {
    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let mut narration = match moment.step().map(|step| self.steps[step]) {
            Some(step @ (id, round)) => {
                let text = self.step(step);
                Narration::new(format!("Round {round}: {} is dead", place(&self.study, id)), text)
                    .lighting(Spotlight {
                        statements: vec![id],
                        ..Spotlight::on(self.study.cfg.block_of(id))
                    })
            }
            None if *moment == Moment::Start && self.found.is_some() => {
                Narration::new("Dead stores", PURPOSE)
            }
            None => self.answer(),
        };
        narration.spotlight.struck =
            self.steps[..moment.done(&self.phases)].iter().map(|&(id, _)| id).collect();
        narration
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let row = |index: usize| {
            let (id, round) = self.steps[index];
            let cells =
                [prose::quoted(&self.study, id), round.to_string()].map(|text| Some(text).into());
            Row {
                link: Link::Statement(id).to_string(),
                seeks: Some(index as u64 + 1),
                ..Row::named(prose::number(&self.study, id), cells)
            }
        };
        Table::new(
            "Dead stores",
            ["statement", "round"].map(Column::titled).into(),
            moment.done(&self.phases),
            window,
            row,
        )
        .by("Line")
        .at(moment.step())
    }

    fn question(&self, _step: u64, _part: Option<usize>) -> Narration {
        Narration::asking("Which store is dead now?", None)
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        Some(blocks::card(&self.study, selection.block_in(&self.study.cfg)?))
    }

    fn prompt(&self) -> Option<Prompt> {
        (!has_output(&self.study.function)).then_some(Prompt::LiveAtExit)
    }
}
