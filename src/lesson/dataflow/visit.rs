//! One visit to a block, whole or statement by statement, and its transfer.

use std::ops::Range;

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::cfg::BlockId;
use crate::dataflow::{Direction, Point, Side};
use crate::ir::StmtId;
use crate::lesson::passes::Progress;
use crate::lesson::{Equality, Item, Mention, Narration, Noun, Prose, SetView, prose, say};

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
        let (cfg, is_backward) = (&self.study.cfg, self.subject.direction() == Direction::Backward);
        let edges = cfg.blocks[block].outgoing.iter().filter(move |_| is_backward);
        edges.filter(|&&edge| self.subject.leaves_early(edge)).map(|&edge| cfg.edges[edge].to)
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
        Narration {
            title: passes.title(visit),
            text: texts.into_iter().collect(),
            equation,
            spotlight,
            output: None,
        }
    }

    fn transfer(&self, visit: u64) -> (Prose, Vec<Equality>) {
        let passes = self.passes();
        let block = passes.trace.schedule.block(visit);
        let (from, side) = (passes.direction.meet_side(), passes.direction.transfer_side());
        let arriving = passes.read_by(visit, block, from);
        let result = passes.across(&(visit..visit + 1), block, side);
        let (study, own, statements) =
            (&*self.study, (block, side), self.study.cfg.blocks[block].range());
        let members = |set: Set<S>| Noun::members(&self.subject, set.iter());
        let text = match passes.previous_visit(visit) {
            Some(_) if result.now == result.before => say!(study, "{} stays as it was.", own),
            Some(_) if !self.subject.is_unreached(&result.before) => {
                say!(study, "{} gains {}.", own, members(result.now.minus(&result.before))).and(
                    say!(study, "{} loses {}.", own, members(result.before.minus(&result.now))),
                )
            }
            _ => self.subject.about_transfer(
                block.noun(study),
                statements.clone(),
                [&arriving, &result.now],
            ),
        };
        let (filled_in, folding) =
            self.filled_in(statements, self.subject.locals(block), &arriving);
        let equation = vec![
            Equality::new(passes.set_name(block, side), [self.transfer_formula(study.name(block))]),
            filled_in,
            Equality::new("", passes.outcome(&result)),
        ];
        self.with_handlers(visit, text.and(folding), equation)
    }

    /// The transfer through the statement that follows `point`.
    fn statement(&self, visit: u64, point: Point) -> (Prose, Vec<Equality>) {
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
        let (filled_in, folding) = self.filled_in(id..id + 1, [&generated, &killed], &arriving);
        let equation = vec![
            Equality::new(format!("{to_name} {line}"), [formula.into()]),
            filled_in,
            Equality::new("", passes.outcome(&result)),
        ];
        let text =
            self.subject.about_transfer(id.noun(&self.study), id..id + 1, [&arriving, &result.now]);
        self.with_handlers(visit, text.and(folding), equation)
    }

    /// Adds what the block's handlers need to a transfer's sentence, formula and filled-in line.
    fn with_handlers(
        &self,
        visit: u64,
        mut text: Prose,
        mut equation: Vec<Equality>,
    ) -> (Prose, Vec<Equality>) {
        let passes = self.passes();
        for handler in self.handlers(passes.trace.schedule.block(visit)) {
            let name = passes.set_name(handler, Side::In);
            text = text.and(say!(
                self.study,
                "An exception may come before any write, so all of {} is live too.",
                (handler, Side::In)
            ));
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
        arriving: &Set<S>,
    ) -> (Equality, Prose) {
        let set = |set| Item::from(self.subject.view(set, SetView::BRIEF));
        let (mut items, mut remark) = (vec![set(generated)], Prose::default());
        let folded;
        if self.subject.folds() {
            (folded, remark) = self.subject.folded(statements, arriving);
            items.extend([" ∪ ".into(), set(&folded)]);
        }
        items.extend([" ∪ (".into(), set(arriving), " − ".into(), set(killed), ")".into()]);
        (Equality::new("", items), remark)
    }
}
