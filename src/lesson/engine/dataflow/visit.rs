//! One visit to a block, whole or statement by statement, and its transfer.

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::dataflow::{Direction, Effect, Members, Side};
use crate::ir::{BlockId, Point, StmtId};
use crate::lesson::engine::passes::Progress;
use crate::lesson::engine::{
    Equality, Item, Mention, Naming, Narration, Noun, Prose, SetView, prose, say,
};

impl<S: Subject> DataFlow<S> {
    /// In a visit taken statement by statement, the part that is the meet.
    fn meet_part(&self, block: BlockId) -> usize {
        let meets_first = self.passes().sides()[0] == self.direction().meet_side();
        if meets_first { 0 } else { self.study.body.code(block).len() }
    }

    /// The point before the statement that one `part` of a visit is about, unless that is the meet.
    pub(super) fn point_of(&self, block: BlockId, part: usize) -> Option<Point> {
        let meet_part = self.meet_part(block);
        let done = (part != meet_part).then(|| part - usize::from(meet_part == 0))?;
        let offset = match self.direction() {
            Direction::Forward => done,
            Direction::Backward => self.study.body.code(block).len() - 1 - done,
        };
        Some(Point { block, offset })
    }

    /// What holds at `point` as `visit` goes through its block.
    pub(super) fn during(&self, visit: u64, point: Point) -> Set<S> {
        let passes = self.passes();
        let sets = |block, side| passes.read_by(visit, block, side);
        self.subject.solution().cursor_over(sets).seek(point).clone()
    }

    /// Whether a visit to `block` has updated `side` once `part` is done.
    pub(super) fn has_updated(&self, block: BlockId, part: usize, side: Side) -> bool {
        let (meet, statements) = (self.meet_part(block), self.study.body.code(block).len());
        part >= if side == self.direction().meet_side() {
            meet
        } else {
            statements - usize::from(meet > 0)
        }
    }

    pub(super) fn narrate_visit(&self, visit: u64, part: Option<usize>) -> Narration {
        let passes = self.passes();
        let block = passes.trace.schedule.block(visit);
        let meet_side = passes.direction.meet_side();
        let point = part.and_then(|part| self.point_of(block, part));
        let mut spotlight = passes.spotlight(visit, point.is_none());
        spotlight.statements.extend(point.map(|point| self.study.body.at(point)));
        let half = |side| if side == meet_side { self.meet(visit) } else { self.transfer(visit) };
        let halves = match (part, point) {
            (None, _) => passes.sides().map(half).into(),
            (_, None) => vec![self.meet(visit)],
            (_, Some(point)) => vec![self.statement(visit, point)],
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
        let (study, own, statements) = (&*self.study, (block, side), self.study.body.code(block));
        let members = |set: Set<S>| Noun::members(&self.subject, &set);
        let text = match passes.previous_visit(visit) {
            Some(_) if result.now == result.before => say!(study, "{} stays as it was.", own),
            Some(_) if self.subject.summary().is_some() && !result.before.is_unreached() => {
                say!(study, "{} gains {}.", own, members(result.now.without(&result.before))).and(
                    say!(study, "{} loses {}.", own, members(result.before.without(&result.now))),
                )
            }
            _ => {
                self.subject.about_transfer(block.noun(study), statements, [&arriving, &result.now])
            }
        };
        let (filled_in, folding) =
            self.filled_in(study.name(block), statements, self.locals(block), &arriving);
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
        let (id, after) = (self.study.body.at(point), point.next());
        let ([from, to], [from_name, to_name]) = match passes.direction {
            Direction::Forward => ([point, after], ["before", "after"]),
            Direction::Backward => ([after, point], ["after", "before"]),
        };
        let during = |visit, point| self.during(visit, point);
        let before = passes.previous_visit(visit).map(|previous| during(previous, to));
        let (arriving, result) = (
            during(visit, from),
            Progress { before: before.unwrap_or_default(), now: during(visit, to) },
        );
        let Effect { generated, killed } = self.subject.effect_of(&[id]);
        let ([gen_name, kill_name], line) =
            (self.terms.local_names, prose::number(&self.study, id));
        let folded = if self.folds() { " ∪ folded" } else { "" };
        let locals = self.subject.summary().and(Some([&generated, &killed]));
        let formula = match locals {
            Some(_) => format!("{gen_name}{folded} ∪ ({from_name} {line} − {kill_name})"),
            None => format!("transfer({line}, {from_name} {line})"),
        };
        let (filled_in, folding) = self.filled_in(&line, &[id], locals, &arriving);
        let equation = vec![
            Equality::new(format!("{to_name} {line}"), [formula.into()]),
            filled_in,
            Equality::new("", passes.outcome(&result)),
        ];
        let text =
            self.subject.about_transfer(id.noun(&self.study), &[id], [&arriving, &result.now]);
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
        for handler in self.subject.solution().handlers(passes.trace.schedule.block(visit)) {
            let name = passes.set_name(handler, Side::In);
            text = text.and(say!(
                self.study,
                "An exception may come before any write, so all of {} is live too.",
                (handler, Side::In)
            ));
            equation[0].right.push(format!(" ∪ {name}").into());
            equation[1].right.extend([
                " ∪ ".into(),
                self.view(&passes.read_by(visit, handler, Side::In), SetView::BRIEF).into(),
            ]);
        }
        (text, equation)
    }

    /// `= {i} ∪ ({i sum} − {i})` for some statements, and a sentence on anything that they fold.
    fn filled_in(
        &self,
        name: &str,
        statements: &[StmtId],
        locals: Option<[&Set<S>; 2]>,
        arriving: &Set<S>,
    ) -> (Equality, Prose) {
        let set = |set: &Set<S>| Item::from(self.view(set, SetView::BRIEF));
        let Some([generated, killed]) = locals else {
            return (
                Equality::new("", [format!("transfer({name}, ").into(), set(arriving), ")".into()]),
                Prose::default(),
            );
        };
        let (folded, remark) = self.subject.folded(statements, arriving).unzip();
        let mut items = vec![set(generated)];
        items.extend(folded.iter().flat_map(|folded| [" ∪ ".into(), set(folded)]));
        items.extend([" ∪ (".into(), set(arriving), " − ".into(), set(killed), ")".into()]);
        (Equality::new("", items), remark.into())
    }
}
