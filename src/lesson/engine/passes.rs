//! The solver's passes as a lesson shows them, whatever the analysis: the sets at a moment, the
//! equation of a visit's meet, and the columns that fill in as they would on paper.

use std::ops::Range;

use super::prose::{self, count};
use super::{
    Cell, Column, Equality, Item, Naming, Narration, Noun, Phases, Prose, SetView, Spotlight,
    TableKind, Tone, Window, fit, say,
};
use crate::cfg::Edge;
use crate::dataflow::{Direction, Members, Order, Side, Stop, Strategy, Trace, Update};
use crate::ir::{BlockId, BlockSet};
use crate::study::Study;

/// An equation spells out at most so many of the sets that meet.
const MOST_OPERANDS: usize = 6;

/// A trace, and what it takes to talk about it.
pub struct Passes<'a, F> {
    pub study: &'a Study,
    pub trace: &'a Trace<F>,
    pub naming: &'a dyn Naming<F>,
    pub direction: Direction,
    pub strategy: Strategy,
    /// The lesson's step at which the first visit is.
    pub first_step: u64,
    /// Whether the lesson shows only the out sets, as that on dominators does.
    pub has_one_set: bool,
}

/// A set before and after what is new at a moment.
pub struct Progress<F> {
    pub before: F,
    pub now: F,
}

impl<'a, F: Members> Passes<'a, F> {
    /// The passes of an analysis that was solved under the conventions of `study`.
    pub fn new(
        study: &'a Study,
        trace: &'a Trace<F>,
        naming: &'a dyn Naming<F>,
        direction: Direction,
    ) -> Self {
        let strategy = study.options.strategy();
        Self { study, trace, naming, direction, strategy, first_step: 0, has_one_set: false }
    }

    /// Those of `visits` that changed a set that is shown.
    pub fn changing(&self, visits: Range<u64>) -> impl Iterator<Item = u64> {
        let is_shown = |&visit: &u64| {
            !self.has_one_set || {
                let Progress { before, now } =
                    self.across(&(visit..visit + 1), self.trace.schedule.block(visit), Side::Out);
                before != now
            }
        };
        self.trace.changing(visits).iter().copied().filter(is_shown)
    }

    /// Adds the passes to a lesson's phases.
    pub fn extend(&self, phases: Phases) -> Phases {
        let length = self.trace.schedule.blocks().len();
        match self.trace.schedule.passes() {
            Some(passes) => phases.then_numbered("Pass", length, passes),
            None => phases.then("Worklist", length),
        }
    }

    /// The visits among `steps`.
    pub fn visits(&self, steps: &Range<u64>) -> Range<u64> {
        let visit =
            |step: u64| step.saturating_sub(self.first_step).min(self.trace.schedule.visits());
        visit(steps.start)..visit(steps.end)
    }

    /// A visit's two sides, in the order in which it updates them.
    pub fn sides(&self) -> [Side; 2] {
        let (meet, transfer) = (self.direction.meet_side(), self.direction.transfer_side());
        match self.strategy.update {
            Update::OutFirst => [meet, transfer],
            Update::InFirst => [transfer, meet],
        }
    }

    /// A set before and after some visits.
    pub fn across(&self, visits: &Range<u64>, block: BlockId, side: Side) -> Progress<F> {
        let [before, now] =
            [visits.start, visits.end].map(|done| self.trace.after(done, block, side));
        Progress { before, now }
    }

    /// The value of a set that `visit` reads.
    pub fn read_by(&self, visit: u64, block: BlockId, side: Side) -> F {
        let is_updated = block == self.trace.schedule.block(visit) && side == self.sides()[0];
        self.trace.after(visit + u64::from(is_updated), block, side)
    }

    pub fn view(&self, progress: &Progress<F>) -> SetView {
        self.naming.view_since(&progress.before, &progress.now, SetView::BRIEF)
    }

    /// The last line of an equation. What is new is marked, and what is gone with nothing in its place
    /// is named after it.
    pub fn outcome(&self, progress: &Progress<F>) -> Vec<Item> {
        let Progress { before, now } = progress;
        let lost = before.without(now).ids().filter(|&id| !now.has(id)).collect();
        let lost = Noun::of_indices(lost, &|id| self.naming.text(before, id).to_string()).words;
        let remark = (!lost.is_empty()).then(|| format!(", losing {lost}").into());
        [self.view(progress).into()].into_iter().chain(remark).collect()
    }

    /// `in(B1)`
    pub fn set_name(&self, block: BlockId, side: Side) -> String {
        format!("{}({})", side.name(), self.study.name(block))
    }

    /// `Pass 2, block B4`
    pub fn title(&self, visit: u64) -> String {
        let schedule = &self.trace.schedule;
        let block = schedule.block(visit);
        let name = prose::called(self.study, block);
        let name = if name == self.study.name(block) { format!("block {name}") } else { name };
        let kind = if self.trace.narrows(visit) { " (narrowing)" } else { "" };
        match schedule.passes() {
            Some(_) => format!("Pass {}{kind}, {name}", schedule.round_of(visit) + 1),
            None => format!("Visit {}{kind}, {name}", visit + 1),
        }
    }

    /// The last visit before `visit` to the same block.
    pub fn previous_visit(&self, visit: u64) -> Option<u64> {
        let schedule = &self.trace.schedule;
        match schedule.passes() {
            Some(_) => visit.checked_sub(schedule.blocks().len() as u64),
            None => (0..visit).rfind(|&earlier| schedule.block(earlier) == schedule.block(visit)),
        }
    }

    /// Lights up a visit's block and, if it `meets`, where its facts come from.
    pub fn spotlight(&self, visit: u64, meets: bool) -> Spotlight {
        let block = self.trace.schedule.block(visit);
        let mut spotlight = Spotlight::on(block).meaning(Tone::Source, "where its facts come from");
        for (edge, source) in self.direction.sources(&self.study.cfg, block).filter(|_| meets) {
            spotlight.blocks.push((source, Tone::Source));
            spotlight.edges.push((
                edge,
                Tone::Source,
                Some(self.set_name(source, self.direction.transfer_side())),
            ));
        }
        spotlight
    }

    /// `left = a ∪ b`, then the same with the sets filled in, then the result.
    pub fn meet_equation(
        &self,
        left: String,
        sign: &str,
        operands: impl Iterator<Item = (String, F)>,
        result: &Progress<F>,
    ) -> Vec<Equality> {
        let mut operands = operands.peekable();
        let (mut names, mut values) = (Vec::new(), Vec::new());
        for (name, value) in operands.by_ref().take(MOST_OPERANDS) {
            names.extend([format!(" {sign} ").into(), name.into()]);
            values.extend([
                format!(" {sign} ").into(),
                self.naming.view(&value, SetView::BRIEF).into(),
            ]);
        }
        let rest = operands.peek().map(|_| Item::from(format!(" {sign} …")));
        let is_plural = names.len() > 2;
        let lines = [
            (!names.is_empty()).then(|| names.into_iter().skip(1).chain(rest.clone()).collect()),
            is_plural.then(|| values.into_iter().skip(1).chain(rest).collect()),
            Some(self.outcome(result)),
        ];
        let mut left = Some(left);
        lines
            .into_iter()
            .flatten()
            .map(|right| Equality::new(left.take().unwrap_or_default(), right))
            .collect()
    }

    /// A `question`, after the sets that it takes to answer it.
    pub fn giving(
        &self,
        mut question: Narration,
        given: impl Iterator<Item = (String, F)>,
    ) -> Narration {
        let line = |(name, set): (String, F)| {
            Equality::new(name, [self.naming.view(&set, SetView::BRIEF).into()])
        };
        // A meet can have any number of operands, and they come first.
        let mut lines: Vec<_> = given.map(line).collect();
        lines.drain(..lines.len().saturating_sub(MOST_OPERANDS + 3));
        question.equation.splice(..0, lines);
        question
    }

    /// What is on the worklist after `visit`, if there is one.
    pub fn worklist(&self, visit: u64) -> Option<Equality> {
        let queue = self.trace.schedule.queue_after(visit)?;
        let names: Vec<_> =
            queue.iter().take(SetView::BRIEF).map(|&block| self.study.name(block)).collect();
        let more = if queue.len() > names.len() { " …" } else { "" };
        Some(Equality::new("worklist", [format!("[{}{more}]", names.join(" ")).into()]))
    }

    /// `3 passes: 2 changed, 1 confirmed`
    pub fn tally(&self) -> String {
        let schedule = &self.trace.schedule;
        match schedule.passes() {
            Some(1) if self.changing(schedule.round(0)).next().is_some() => {
                format!("1 pass: it changed no {} set", self.direction.transfer_side().name())
            }
            Some(1) => "1 pass: it confirmed the starting sets".into(),
            Some(passes) if let Some(first) = self.trace.narrows_from => {
                let widening = schedule.round_of(first);
                format!("{passes} passes: {widening} to widen, {} to narrow", passes - widening)
            }
            Some(passes) => {
                format!("{}: {} changed, 1 confirmed", count(passes, "pass"), passes - 1)
            }
            None => {
                let changing = self.changing(0..schedule.visits()).count();
                format!("{}: {changing} changed a set", count(schedule.visits(), "visit"))
            }
        }
    }

    /// The rule behind the [tally](Self::tally).
    pub fn rule(&self) -> Prose {
        let (study, [first, second]) = (self.study, self.sides().map(Side::name));
        let order = match self.strategy.order_for(self.direction) {
            Order::Backward => "last to first",
            Order::Forward => "first to last",
            Order::Postorder => "in postorder",
            Order::ReversePostorder => "in reverse postorder",
            Order::Worklist => {
                return say!(
                    study,
                    "Every block starts on a first-in, first-out worklist, and rejoins it when a \
                                          set that it reads changes."
                )
                .and(self.trace.narrows_from.map(|visits| {
                    say!(
                        study,
                        "When it first runs empty, after {}, every block rejoins it, to narrow.",
                        Noun::count(visits as usize, "visit")
                    )
                }));
            }
        };
        let visits = match self.has_one_set {
            true => say!(study, "Each pass visits the blocks {}.", order),
            false => {
                say!(study, "Each pass visits the blocks {}, {} before {}.", order, first, second)
            }
        };
        let is_forward = self.direction == Direction::Forward;
        let watched = match self.strategy.stop {
            _ if self.has_one_set => "set",
            Stop::AnyChange => "set",
            Stop::InChange if !is_forward => "in set",
            Stop::InChange if study.cfg.edges.iter().any(Edge::is_exception) => {
                "set that another block reads"
            }
            Stop::InChange => "out set",
        };
        visits.and(match self.trace.narrows_from {
            Some(_) => say!(
                study,
                "Widening goes on until a pass changes no {}, and then so does narrowing.",
                watched
            ),
            None => say!(
                study,
                "The first pass that changes no {} is the last, and is counted.",
                watched
            ),
        })
    }

    /// What a whole round did.
    pub fn summary(&self, round: usize) -> Narration {
        let (study, schedule) = (self.study, &self.trace.schedule);
        let Some(passes) = schedule.passes() else {
            return Narration::new(
                self.tally(),
                say!(study, "The worklist is empty, so the sets are final."),
            );
        };
        let changed: BlockSet =
            self.changing(schedule.round(round)).map(|visit| schedule.block(visit)).collect();
        let text = match (changed.is_empty(), round + 1 == passes) {
            _ if self.trace.narrows_from == Some(schedule.round(round).end) => {
                say!(
                    study,
                    "This pass changed no set that another block reads, so widening is over. It overshot, so narrowing starts."
                )
            }
            (true, _) => {
                say!(study, "This pass changed nothing, which confirms that the sets are final.")
            }
            (false, true) => say!(
                study,
                "This pass changed no set that another block reads, so the sets are final."
            ),
            (false, false) => say!(study, "This pass changed {}, so another is needed.", &changed),
        };
        Narration::new(format!("Pass {}", round + 1), text)
    }

    /// The rounds that the table shows once `visits` are done, which are the latest that fit in
    /// the `window`, and its columns: `fixed`, and then `each_round` for each of them.
    pub fn columns(
        &self,
        visits: &Range<u64>,
        window: &Window,
        mut fixed: Vec<Column>,
        each_round: &[Column],
    ) -> (Range<usize>, Vec<Column>) {
        let schedule = &self.trace.schedule;
        let end = visits.end.checked_sub(1).map_or(1, |last| schedule.round_of(last) + 1);
        let least = if window.kind == TableKind::Passes { 2 } else { 1 };
        let rounds =
            end.saturating_sub(fit::times(window.width, &fixed, each_round).max(least))..end;
        for round in rounds.clone() {
            let group =
                schedule.passes().map_or("So far".into(), |_| format!("Pass {}", round + 1));
            fixed.extend(
                each_round.iter().map(|column| Column { group: group.clone(), ..column.clone() }),
            );
        }
        (rounds, fixed)
    }

    /// The cell of the block whose turn in a round is `turn`. `news` are the visits that are new
    /// for this set.
    pub fn cell(&self, news: &Range<u64>, round: usize, turn: usize, side: Side) -> Cell {
        let visits = self.trace.schedule.round(round);
        let block = self.trace.schedule.blocks()[turn];
        if visits.start + turn as u64 >= news.end {
            return Cell::default();
        }
        let done = news.end.min(visits.end);
        let repeats = round > 0
            && self.trace.after(visits.start, block, side) == self.trace.after(done, block, side);
        Cell {
            value: Some(self.view(&self.across(&(news.start.min(done)..done), block, side)).into()),
            repeats,
            bar: None,
        }
    }
}
