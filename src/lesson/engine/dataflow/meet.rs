//! The meet of a visit: what arrives from each neighbour, and which of them made a difference.

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::cfg::{EdgeId, EdgeKind};
use crate::dataflow::{Analysis, Direction, Members, Side};
use crate::ir::BlockId;
use crate::lesson::engine::passes::Progress;
use crate::lesson::engine::{Equality, Noun, Prose, say};

/// A step tells of at most so many neighbours.
const MOST_TOLD: usize = 3;

impl<S: Subject> DataFlow<S> {
    /// The sets that meet in a visit, with their names.
    pub(super) fn operands(&self, visit: u64) -> impl Iterator<Item = (String, Set<S>)> {
        let (passes, cfg) = (self.passes(), &self.study.cfg);
        let (block, direction) = (passes.trace.schedule.block(visit), passes.direction);
        let operand = move |(edge, source): (EdgeId, BlockId)| {
            let (side, arrived) = (direction.transfer_side(), self.arriving(visit, edge, source));
            let is_as_sent = arrived == passes.read_by(visit, source, side);
            let is_learnt =
                self.subject.lattice().is_some() && cfg.body.phis(block).next().is_none();
            let remark =
                match is_learnt.then(|| self.study.condition(&cfg.edges[edge].departure)).flatten()
                {
                    _ if is_as_sent => String::new(),
                    Some(holds) => format!(" given {holds}"),
                    None => " with the edge's own effect".into(),
                };
            (passes.set_name(source, side) + &remark, arrived)
        };
        let (name, boundary) = (self.terms.boundary, self.analysis().boundary());
        let has_sources = direction.sources(cfg, block).next().is_some();
        let boundary = (direction.is_boundary(cfg, block)
            && (has_sources || !boundary.is_nothing()))
        .then(|| (name.into(), boundary));
        direction.sources(cfg, block).map(operand).chain(boundary)
    }

    pub(super) fn meet(&self, visit: u64) -> (Prose, Vec<Equality>) {
        let passes = self.passes();
        let (block, direction) = (passes.trace.schedule.block(visit), passes.direction);
        let result = passes.across(&(visit..visit + 1), block, direction.meet_side());
        let left = passes.set_name(block, direction.meet_side());
        let text = match passes.previous_visit(visit) {
            Some(previous) => self.since(previous, visit, &result),
            None => self.neighbours(block).and(self.still_waiting(visit)),
        };
        let (more, equation) = match self.subject.lattice() {
            Some(lattice) => self.meet_values(lattice, visit),
            None => (
                Prose::default(),
                passes.meet_equation(left, self.subject.meet_sign(), self.operands(visit), &result),
            ),
        };
        (text.and(more), equation)
    }

    /// What `visit` takes from `source`, across `edge`.
    fn arriving(&self, visit: u64, edge: EdgeId, source: BlockId) -> Set<S> {
        let passes = self.passes();
        let across =
            |side| self.analysis().cross(edge, &passes.read_by(visit, source, side)).into_owned();
        let mut arrived = across(passes.direction.transfer_side());
        if passes.direction == Direction::Forward
            && self.analysis().leaves_early(&self.study.cfg.edges[edge])
        {
            self.analysis().meet(&mut arrived, &across(Side::In));
        }
        arrived
    }

    /// Names a neighbour whose set the first visit to a block reads before it is computed.
    fn still_waiting(&self, visit: u64) -> Option<Prose> {
        let passes = self.passes();
        let (schedule, side) = (&passes.trace.schedule, passes.direction.transfer_side());
        let visited = &schedule.blocks()[..visit as usize + usize::from(side == passes.sides()[0])];
        let sources = passes.direction.sources(&self.study.cfg, schedule.block(visit));
        let (_, source) = sources.take(8).find(|(_, source)| !visited.contains(source))?;
        let is_empty = passes.read_by(visit, source, side).is_nothing();
        let value = if is_empty { "empty" } else { "at its starting value" };
        Some(say!(
            self.study,
            "{} has not been computed yet, so it is still {}.",
            (source, side),
            value
        ))
    }

    /// What has changed since the `previous` visit. Each member that came or went is put down to a
    /// neighbour that brought it or dropped it.
    fn since(&self, previous: u64, visit: u64, result: &Progress<Set<S>>) -> Prose {
        let (passes, study) = (self.passes(), &*self.study);
        let (block, direction) = (passes.trace.schedule.block(visit), passes.direction);
        let own = (block, direction.meet_side());
        let moved = direction.sources(&study.cfg, block).filter_map(|(edge, source)| {
            let [before, now] = [previous, visit].map(|when| self.arriving(when, edge, source));
            (before != now).then_some((edge, source, before, now))
        });
        let (mut gained, mut lost) =
            (result.now.without(&result.before), result.before.without(&result.now));
        let (mut told, mut first) = (Vec::new(), None);
        for (edge, source, before, now) in moved {
            if self.subject.lattice().is_some() {
                return self.news_from(
                    previous,
                    visit,
                    (edge, source),
                    say!(study, "so {} is worked out again", own),
                );
            }
            first.get_or_insert((edge, source));
            let (brought, dropped) = (
                gained.shared_with(&now.without(&before)),
                lost.shared_with(&before.without(&now)),
            );
            (gained, lost) = (gained.without(&brought), lost.without(&dropped));
            let members = |set: &Set<S>| Noun::members(&self.subject, set);
            let effect = say!(study, "so {} now gains {} from {}", own, members(&brought), source)
                .or(|| {
                    say!(
                        study,
                        "so {} loses {}, which {} no longer brings",
                        own,
                        members(&dropped),
                        source
                    )
                });
            if !effect.is_empty() {
                told.push(self.news_from(previous, visit, (edge, source), effect));
            }
            if told.len() == MOST_TOLD || gained.is_nothing() && lost.is_nothing() {
                break;
            }
        }
        told.into_iter().collect::<Prose>().or(|| match first {
            Some(first) => self.news_from(
                previous,
                visit,
                first,
                say!(study, "but that makes no difference to {}", own),
            ),
            None => say!(
                study,
                "Nothing that flows into {} has changed since the last visit to {}.",
                own,
                block
            ),
        })
    }

    /// `B3 jumps back to B1. in(B1) has changed since the last visit to B3,` and then the `effect`.
    fn news_from(
        &self,
        previous: u64,
        visit: u64,
        (edge, source): (EdgeId, BlockId),
        effect: Prose,
    ) -> Prose {
        let (passes, study) = (self.passes(), &*self.study);
        let (block, side) = (passes.trace.schedule.block(visit), passes.direction.transfer_side());
        let [then, now] = [previous, visit].map(|when| passes.read_by(when, source, side));
        // What an exception brings can change with the in set alone.
        let theirs = (source, if then == now { Side::In } else { side });
        self.goes(edge).and(match then.is_nothing() && then != now {
            true => say!(
                study,
                "At the last visit to {}, {} was still empty, {}.",
                block,
                theirs,
                effect
            ),
            false => say!(
                study,
                "{1} has changed since the last visit to {0}, {2}.",
                block,
                theirs,
                effect
            ),
        })
    }

    fn goes(&self, edge: EdgeId) -> Prose {
        let (study, edge) = (&*self.study, &self.study.cfg.edges[edge]);
        let (from, to) = (edge.from, edge.to);
        match edge.departure.kind {
            EdgeKind::Exception => {
                say!(study, "{} may raise an exception that goes to {}.", from, to)
            }
            EdgeKind::Fallthrough => say!(study, "{} falls through to {}.", from, to),
            EdgeKind::Jump if to == from => say!(study, "{} jumps back to its own top.", from),
            EdgeKind::Jump if to < from => say!(study, "{} jumps back to {}.", from, to),
            EdgeKind::Jump => say!(study, "{} jumps to {}.", from, to),
        }
    }

    /// Where the facts at a block's meet come from.
    fn neighbours(&self, id: BlockId) -> Prose {
        let (study, direction) = (&*self.study, self.direction());
        let others: Vec<_> = direction.sources(&study.cfg, id).map(|(_, source)| source).collect();
        match (direction, direction.is_boundary(&study.cfg, id), others.len()) {
            (Direction::Backward, true, 0) => say!(study, "{} leaves the function.", id),
            (Direction::Backward, true, _) => {
                say!(study, "{} can go to {}, or leave the function.", id, others)
            }
            (Direction::Backward, false, 0) => say!(study, "{} has no successor.", id),
            (Direction::Backward, false, 1) => self.goes(study.cfg.blocks[id].outgoing[0]),
            (Direction::Backward, false, _) => say!(study, "{} leads to {}.", id, others),
            (Direction::Forward, true, 0) => say!(study, "{} is the entry.", id),
            (Direction::Forward, true, _) => {
                say!(study, "{} is the entry, and is also reached from {}.", id, others)
            }
            (Direction::Forward, false, 0) => say!(study, "Nothing leads to {}.", id),
            (Direction::Forward, false, _) => say!(study, "{} is reached from {}.", id, others),
        }
    }
}
