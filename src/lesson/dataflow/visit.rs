//! One visit to a block: its meet and its transfer, whole or statement by statement.

use std::ops::Range;

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::cfg::{BlockId, EdgeId, EdgeKind};
use crate::dataflow::{Direction, Point, Side};
use crate::ir::StmtId;
use crate::lesson::passes::Progress;
use crate::lesson::prose::{self, called, members, opening, place, sentences};
use crate::lesson::{Equality, Item, Narration, SetView};

impl<S: Subject> DataFlow<S> {
    /// In a visit taken statement by statement, the part that is the meet.
    fn meet_part(&self, block: BlockId) -> usize {
        let meets_first = self.passes().sides()[0] == self.subject.direction().meet_side();
        if meets_first { 0 } else { self.study.cfg.blocks[block].statements().len() }
    }

    /// Whether a visit to `block` has updated `side` once `part` is done.
    pub(super) fn has_updated(&self, block: BlockId, part: usize, side: Side) -> bool {
        let (meet, statements) =
            (self.meet_part(block), self.study.cfg.blocks[block].statements().len());
        part >= if side == self.subject.direction().meet_side() {
            meet
        } else {
            statements - usize::from(meet > 0)
        }
    }

    /// The handlers whose in sets hold throughout `block`.
    fn handlers(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.study.cfg.handlers(block).filter(|_| self.subject.direction() == Direction::Backward)
    }

    /// The set at `point`, where `value` gives the sets of the blocks.
    pub(super) fn carried_to(
        &self,
        point: Point,
        value: impl Fn(BlockId, Side) -> Set<S>,
    ) -> Set<S> {
        let mut set = value(point.block, self.subject.direction().meet_side());
        let block = &self.study.cfg.blocks[point.block];
        let split = block.leader.statement + point.offset;
        let statements = match self.subject.direction() {
            Direction::Forward => block.leader.statement..split,
            Direction::Backward => split..block.last + 1,
        };
        self.subject.carry(statements, &mut set);
        self.handlers(point.block).for_each(|handler| set.union_with(&value(handler, Side::In)));
        set
    }

    pub(super) fn narrate_visit(&self, visit: u64, part: Option<usize>) -> Narration {
        let passes = self.passes();
        let block = passes.trace.schedule.block(visit);
        let meet_side = passes.direction.meet_side();
        let meet_part = self.meet_part(block);
        let mut spotlight = passes.spotlight(visit, part.is_none_or(|part| part == meet_part));

        let halves = match part {
            None => passes
                .sides()
                .map(|side| if side == meet_side { self.meet(visit) } else { self.transfer(visit) })
                .into(),
            Some(part) if part == meet_part => vec![self.meet(visit)],
            Some(part) => {
                let done = part - usize::from(meet_part == 0);
                let offset = match passes.direction {
                    Direction::Forward => done,
                    Direction::Backward => {
                        self.study.cfg.blocks[block].statements().len() - 1 - done
                    }
                };
                spotlight.statements.push(self.study.cfg.blocks[block].leader.statement + offset);
                vec![self.statement(visit, Point { block, offset })]
            }
        };
        let (texts, equations): (Vec<_>, Vec<_>) = halves.into_iter().unzip();
        let equation = equations.into_iter().flatten().chain(passes.worklist(visit)).collect();
        Narration { title: passes.title(visit), text: sentences(texts), equation, spotlight }
    }

    fn meet(&self, visit: u64) -> (String, Vec<Equality>) {
        let (passes, cfg) = (self.passes(), &self.study.cfg);
        let (block, direction) = (passes.trace.schedule.block(visit), passes.direction);
        let arriving = |(edge, source)| {
            let side = direction.transfer_side();
            let sent = passes.read_by(visit, source, side);
            let mut arrived = self.subject.cross(edge, sent.clone());
            if direction == Direction::Forward
                && cfg.edges[edge].departure.kind == EdgeKind::Exception
            {
                arrived.union_with(&passes.read_by(visit, source, Side::In));
            }
            (
                passes.set_name(source, side)
                    + if arrived == sent { "" } else { " with the edge's own effect" },
                arrived,
            )
        };
        let (name, boundary) = self.subject.boundary();
        let has_sources = direction.sources(cfg, block).next().is_some();
        let boundary = (direction.is_boundary(cfg, block) && (has_sources || !boundary.is_empty()))
            .then(|| (name.into(), boundary));
        let result = passes.across(&(visit..visit + 1), block, direction.meet_side());
        let operands = direction.sources(cfg, block).map(arriving).chain(boundary);
        let left = passes.set_name(block, direction.meet_side());
        (
            self.about_meet(visit, &result),
            passes.meet_equation(left, self.subject.meet_sign(), operands, &result),
        )
    }

    fn about_meet(&self, visit: u64, result: &Progress<S::Member>) -> String {
        let (passes, cfg) = (self.passes(), &self.study.cfg);
        let (block, direction) = (passes.trace.schedule.block(visit), passes.direction);
        let (name, side) = (called(&self.study, block), direction.transfer_side());
        let own = passes.set_name(block, direction.meet_side());
        let sources = || direction.sources(cfg, block);

        let Some(previous) = passes.previous_visit(visit) else {
            let is_unvisited = |&(_, source): &(EdgeId, BlockId)| {
                let turns = visit as usize + usize::from(side == passes.sides()[0]);
                !passes.trace.schedule.blocks()[..turns].contains(&source)
            };
            let waiting = sources().take(8).find(is_unvisited).map(|(_, source)| {
                let value = if passes.read_by(visit, source, side).is_empty() {
                    "empty"
                } else {
                    "at its starting value"
                };
                format!(
                    "{} has not been computed yet, so it is still {value}.",
                    passes.set_name(source, side)
                )
            });
            return sentences([self.neighbours(block), waiting.unwrap_or_default()]);
        };
        let has_moved = |&(_, source): &(EdgeId, BlockId)| {
            passes.read_by(previous, source, side) != passes.read_by(visit, source, side)
        };
        let Some((edge, source)) = sources().find(has_moved) else {
            return format!(
                "Nothing that flows into {own} has changed since the last visit to {name}."
            );
        };
        let (theirs, then) =
            (passes.set_name(source, side), passes.read_by(previous, source, side));
        let (gained, lost) = (result.now.minus(&result.before), result.before.minus(&result.now));
        let effect = match (gained.is_empty(), lost.is_empty()) {
            (false, _) => format!("so {own} gains {} only now", members(&self.subject, &gained)),
            (_, false) => format!("so {own} loses {} only now", members(&self.subject, &lost)),
            _ => format!("but that makes no difference to {own}"),
        };
        let history = match then.is_empty() {
            true => format!("At the last visit to {name}, {theirs} was still empty"),
            false => format!("{theirs} has changed since the last visit to {name}"),
        };
        format!(
            "{} {}. {history}, {effect}.",
            opening(&called(&self.study, cfg.edges[edge].from)),
            self.goes(edge)
        )
    }

    /// `jumps back to B1`
    fn goes(&self, edge: EdgeId) -> String {
        let edge = &self.study.cfg.edges[edge];
        let to = called(&self.study, edge.to);
        match edge.departure.kind {
            EdgeKind::Exception => format!("may raise an exception that goes to {to}"),
            EdgeKind::Fallthrough => format!("falls through to {to}"),
            EdgeKind::Jump if edge.to == edge.from => "jumps back to its own top".into(),
            EdgeKind::Jump if edge.to < edge.from => format!("jumps back to {to}"),
            EdgeKind::Jump => format!("jumps to {to}"),
        }
    }

    /// Where the facts at a block's meet come from.
    fn neighbours(&self, id: BlockId) -> String {
        let (cfg, direction) = (&self.study.cfg, self.subject.direction());
        let name = opening(&called(&self.study, id));
        let mut others: Vec<_> = direction.sources(cfg, id).map(|(_, source)| source).collect();
        others.dedup();
        let listed = prose::blocks(&self.study, others.iter().copied());
        match (direction, direction.is_boundary(cfg, id), &cfg.blocks[id].outgoing[..]) {
            (Direction::Backward, true, []) => format!("{name} leaves the function."),
            (Direction::Backward, true, _) => {
                format!("{name} can go to {listed}, or leave the function.")
            }
            (Direction::Backward, false, []) => format!("{name} has no successor."),
            (Direction::Backward, false, &[only]) => format!("{name} {}.", self.goes(only)),
            (Direction::Backward, false, _) => format!("{name} leads to {listed}."),
            (Direction::Forward, true, _) if others.is_empty() => format!("{name} is the entry."),
            (Direction::Forward, true, _) => {
                format!("{name} is the entry, and is also reached from {listed}.")
            }
            (Direction::Forward, false, _) if others.is_empty() => {
                format!("Nothing leads to {}.", called(&self.study, id))
            }
            (Direction::Forward, false, _) => format!("{name} is reached from {listed}."),
        }
    }

    fn transfer(&self, visit: u64) -> (String, Vec<Equality>) {
        let passes = self.passes();
        let block = passes.trace.schedule.block(visit);
        let (from, side) = (passes.direction.meet_side(), passes.direction.transfer_side());
        let arriving = passes.read_by(visit, block, from);
        let result = passes.across(&(visit..visit + 1), block, side);
        let (own, locals) = (passes.set_name(block, side), self.subject.locals(block));

        let text = match passes.previous_visit(visit) {
            None => self.subject.about_transfer(
                &called(&self.study, block),
                locals,
                [&arriving, &result.now],
            ),
            Some(_) if result.now == result.before => format!("{own} stays as it was."),
            Some(_) => {
                let (gained, lost) =
                    (result.now.minus(&result.before), result.before.minus(&result.now));
                let (verb, moved) =
                    if gained.is_empty() { ("loses", lost) } else { ("gains", gained) };
                format!("{own} {verb} {}.", members(&self.subject, &moved))
            }
        };
        let statements = self.study.cfg.blocks[block].range();
        let (filled_in, folding) = self.filled_in(statements, locals, [&arriving, &result.now]);
        let equation = vec![
            Equality::new(own, [self.transfer_formula(self.study.name(block))]),
            filled_in,
            Equality::new("", passes.outcome(&result)),
        ];
        self.with_handlers(visit, sentences([text, folding]), equation)
    }

    /// The transfer through the statement that follows `point`.
    fn statement(&self, visit: u64, point: Point) -> (String, Vec<Equality>) {
        let passes = self.passes();
        let id = self.study.cfg.blocks[point.block].leader.statement + point.offset;
        let after = Point { offset: point.offset + 1, ..point };
        let ([from, to], [from_name, to_name]) = match passes.direction {
            Direction::Forward => ([point, after], ["before", "after"]),
            Direction::Backward => ([after, point], ["after", "before"]),
        };
        let passes = &passes;
        let entering = |visit| move |block, side| passes.read_by(visit, block, side);
        let arriving = self.carried_to(from, entering(visit));
        let before =
            passes.previous_visit(visit).map(|previous| self.carried_to(to, entering(previous)));
        let result = Progress {
            before: before.unwrap_or_default(),
            now: self.carried_to(to, entering(visit)),
        };

        let [generated, killed] = self.subject.locals_of(id..id + 1);
        let ([gen_name, kill_name], line) =
            (self.subject.local_names(), prose::number(&self.study, id));
        let folded = if self.subject.folds() { " ∪ folded" } else { "" };
        let formula = format!("{gen_name}{folded} ∪ ({from_name} {line} − {kill_name})");
        let (locals, facts) = ([&generated, &killed], [&arriving, &result.now]);
        let (filled_in, folding) = self.filled_in(id..id + 1, locals, facts);
        let equation = vec![
            Equality::new(format!("{to_name} {line}"), [formula.into()]),
            filled_in,
            Equality::new("", passes.outcome(&result)),
        ];
        let text = self.subject.about_transfer(&place(&self.study, id), locals, facts);
        self.with_handlers(visit, sentences([text, folding]), equation)
    }

    /// Adds what the block's handlers need to a transfer's sentence, formula and filled-in line.
    fn with_handlers(
        &self,
        visit: u64,
        mut text: String,
        mut equation: Vec<Equality>,
    ) -> (String, Vec<Equality>) {
        let passes = self.passes();
        for handler in self.handlers(passes.trace.schedule.block(visit)) {
            let name = passes.set_name(handler, Side::In);
            text += &format!(
                " An exception may come before any write, so all of {name} is {} too.",
                self.subject.adjective()
            );
            equation[0].right.push(format!(" ∪ {name}").into());
            equation[1].right.extend([
                " ∪ ".into(),
                self.subject.view(&passes.read_by(visit, handler, Side::In), SetView::BRIEF).into(),
            ]);
        }
        (text, equation)
    }

    /// `= {i} ∪ ({i sum} − {i})` for some statements, and a sentence on anything that they fold.
    fn filled_in(
        &self,
        statements: Range<StmtId>,
        [generated, killed]: [&Set<S>; 2],
        [arriving, leaving]: [&Set<S>; 2],
    ) -> (Equality, String) {
        let set = |set| Item::from(self.subject.view(set, SetView::BRIEF));
        let (mut items, mut remark) = (vec![set(generated)], String::new());
        let folded;
        if self.subject.folds() {
            (folded, remark) = self.subject.folded(statements, leaving);
            items.extend([" ∪ ".into(), set(&folded)]);
        }
        items.extend([" ∪ (".into(), set(arriving), " − ".into(), set(killed), ")".into()]);
        (Equality::new("", items), remark)
    }
}
