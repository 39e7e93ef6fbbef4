//! Dead stores, struck out round by round.

use std::collections::HashMap;
use std::rc::Rc;

use crate::allocation;
use crate::cfg::{BlockSet, Cfg};
use crate::dataflow::{Ending, Point, Why};
use crate::ir::{Action, StmtId, VarId};
use crate::lesson::prose::{self, count, opening, place, sentences};
use crate::lesson::{
    Card, Column, Lesson, Link, Moment, Narration, Phases, Prompt, Row, Selection, Spotlight,
    Table, Window, blocks,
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
    warning: String,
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
        let (plain, early) = allocation::read_before_write(study)?;
        let entry = Point { block: Cfg::ENTRY, offset: 0 };
        // Only the first few are named, so only their reads are looked for.
        let read = |(at, var): (usize, VarId)| match (at < 6)
            .then(|| plain.liveness.why(&plain.function, &plain.cfg, var, entry))
        {
            Some(Why::Live { ending: Ending::Read(id), .. }) => {
                format!("{} ({})", plain.function.variables[var], place(&plain, id))
            }
            _ => plain.function.variables[var].clone(),
        };
        let warning = if early.is_empty() {
            String::new()
        } else {
            format!(
                "Written somewhere, but may be read before any write: {}.",
                prose::list(early.iter().enumerate().map(read))
            )
        };
        Ok(Self { study: Study::with_nothing_ignored(study)?, phases, found, steps, warning })
    }

    fn written(&self, id: StmtId) -> String {
        prose::members(&*self.study.function, &self.study.function.writes(id))
    }

    fn reason(&self, (id, round): (StmtId, usize)) -> String {
        let (function, name) = (&self.study.function, self.written(id));
        if round == 1 {
            return format!(
                "no path reads {name} before it is written again or the function is left"
            );
        }
        let earlier: HashMap<_, _> =
            self.steps.iter().copied().filter(|&(_, other)| other < round).collect();
        let readers = self.readers(id).into_iter().filter(|reader| earlier.contains_key(reader));
        match prose::list(readers.map(|reader| place(&self.study, reader))) {
            readers
                if readers.is_empty()
                    || matches!(function.statements[id].action, Action::Phi(..)) =>
            {
                format!("only stores that are now gone read {name}")
            }
            readers => format!("this {name} was read only by {readers}, now gone"),
        }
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
        let Some(found) = &self.found else {
            let text = "This listing prints nothing, returns nothing and calls nothing, so it is \
                        likely a fragment whose results are used later. Say which they are, or \
                        every one of them would be struck out.";
            return Narration::new(
                "What is live at exit?",
                sentences([text.into(), self.warning.clone()]),
            );
        };
        let kept = prose::list(found.kept.iter().map(|&id| place(&self.study, id)));
        let kept = if kept.is_empty() {
            kept
        } else {
            format!("A call or an input stays even if its result is dead, as at {kept}.")
        };
        let rounds = if self.steps.is_empty() {
            String::new()
        } else {
            format!(", in {}", count(found.rounds.len(), "round"))
        };
        Narration::new(
            count(self.steps.len(), "dead store") + &rounds,
            sentences([PURPOSE.into(), kept, self.warning.clone()]),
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
                let text = format!(
                    "{} writes {}, but {}.",
                    opening(&place(&self.study, id)),
                    self.written(id),
                    self.reason(step)
                );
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

    fn inspect(&self, selection: Selection) -> Option<Card> {
        Some(blocks::card(&self.study, selection.block_in(&self.study.cfg)?))
    }

    fn prompt(&self) -> Option<Prompt> {
        (!has_output(&self.study.function)).then_some(Prompt::LiveAtExit)
    }
}
