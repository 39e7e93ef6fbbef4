//! The Data flow lesson: each block's local sets, and then the passes.
//!
//! The steps are the same for every analysis. A [`Subject`] supplies the sets and the words.

mod card;
mod constants;
mod facts;
mod liveness;
mod local;
mod meet;
mod subject;
mod table;
mod visit;
mod why_fact;
pub mod why_live;

use std::ops::Range;
use std::rc::Rc;

pub use self::liveness::Words;
use self::subject::{Set, Subject};
use super::passes::Passes;

use super::{
    Card, Content, Equality, Item, Lesson, Moment, Narration, OrderCost, Phases, Prose, Room,
    Selection, Table, Window,
};
use crate::cfg::BlockId;
use crate::dataflow::{Direction, Order, Point, Side, Strategy};
use crate::solved::Solved;
use crate::study::Study;

/// The lesson on live variables.
pub fn liveness(study: &Rc<Study>, words: Words) -> Box<dyn Lesson> {
    Box::new(DataFlow::on(study, liveness::LiveVariables { study: Rc::clone(study), words }))
}

/// The lesson on another analysis.
pub fn other(solved: Solved) -> Box<dyn Lesson> {
    Box::new(DataFlow::on(&Rc::clone(&solved.study), solved))
}

struct DataFlow<S> {
    study: Rc<Study>,
    subject: S,
    phases: Phases,
    /// The widths of the members of the largest gen, the largest kill and the largest solved set.
    longest: [Vec<usize>; 3],
}

impl<S: Subject> DataFlow<S> {
    fn on(study: &Rc<Study>, subject: S) -> Self {
        let blocks = || study.cfg.blocks.indices();
        let longest = |sets: &mut dyn Iterator<Item = Set<S>>| {
            subject.widths(&sets.max_by_key(Set::<S>::len).unwrap_or_default())
        };
        let local =
            |which: usize| longest(&mut blocks().map(|block| subject.locals(block)[which].clone()));
        let mut solved = blocks()
            .flat_map(|block| [Side::In, Side::Out].map(|side| subject.largest(block, side)));
        let longest = [local(0), local(1), longest(&mut solved)];

        let locals =
            Phases::default().then(&subject.local_names().join(" / "), study.cfg.blocks.len());
        let mut lesson =
            Self { study: Rc::clone(study), subject, phases: Phases::default(), longest };
        lesson.phases = lesson.passes().extend(locals);
        lesson
    }

    fn passes(&self) -> Passes<'_, S::Member> {
        let passes =
            Passes::new(&self.study, self.subject.trace(), &self.subject, self.subject.direction());
        Passes { first_step: self.study.cfg.blocks.len() as u64, ..passes }
    }

    /// The block that a step is about. Local sets are found in the order of a pass.
    fn block_of(&self, step: u64) -> BlockId {
        let visit = step.checked_sub(self.passes().first_step).unwrap_or(step);
        self.subject.trace().schedule.block(visit)
    }

    fn point(&self, block: BlockId, side: Side) -> Point {
        let offset =
            if side == Side::In { 0 } else { self.study.cfg.blocks[block].statements().len() };
        Point { block, offset }
    }

    /// The visits that are new for one side of a block. Part of the way through a visit, a side
    /// may still be waiting for its turn.
    fn news(&self, moment: &Moment, side: Side) -> Range<u64> {
        let visits = self.passes().visits(&moment.news(&self.phases));
        match *moment {
            Moment::Step(step, Some(part))
                if !self.has_updated(self.block_of(step), part, side) =>
            {
                visits.start..visits.start
            }
            _ => visits,
        }
    }

    /// `in(B) = use(B) ∪ (out(B) − def(B))`, without its left side.
    fn transfer_formula(&self, block: &str) -> Item {
        let [generated, killed] = self.subject.local_names();
        let from = self.subject.direction().meet_side().name();
        let folded =
            if self.subject.folds() { format!(" ∪ folded({block})") } else { String::new() };
        format!("{generated}({block}){folded} ∪ ({from}({block}) − {killed}({block}))").into()
    }

    fn start(&self) -> Narration {
        let direction = self.subject.direction();
        let (meet, transfer) = (direction.meet_side().name(), direction.transfer_side().name());
        let sign = self.subject.meet_sign();
        let neighbours = match direction {
            Direction::Forward => format!("{sign} out(P), each predecessor P"),
            Direction::Backward => format!("{sign} in(S), each successor S"),
        };
        let equation = vec![
            Equality::new(format!("{meet}(B)"), [neighbours.into()]),
            Equality::new(format!("{transfer}(B)"), [self.transfer_formula("B")]),
        ];
        let text = Prose::from(self.subject.purpose()).and(self.subject.setting());
        Narration { equation, ..Narration::new(self.subject.title(), text) }
    }

    fn answer(&self) -> Narration {
        let passes = self.passes();
        let text = Prose::from(self.subject.purpose()).and(passes.rule());
        Narration::new(passes.tally(), text.and("Pick a member of a set to ask why."))
    }
}

impl<S: Subject> Lesson for DataFlow<S> {
    fn phases(&self) -> &Phases {
        &self.phases
    }

    /// One part for each statement and, in a visit, one for the meet.
    fn parts(&self, step: u64) -> usize {
        self.study.cfg.blocks[self.block_of(step)].statements().len()
            + usize::from(step >= self.passes().first_step)
    }

    fn changed(&self, steps: Range<u64>) -> bool {
        let passes = self.passes();
        steps.start < passes.first_step || !passes.trace.changing(passes.visits(&steps)).is_empty()
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let passes = self.passes();
        match (moment, passes.visits(&moment.news(&self.phases)).next()) {
            (Moment::Start, _) => self.start(),
            (Moment::Answer, _) => self.answer(),
            (Moment::Step(step, part), None) => self.narrate_local(self.block_of(*step), *part),
            (Moment::Step(_, part), Some(visit)) => self.narrate_visit(visit, *part),
            (Moment::Phase(_), None) => {
                Narration::new(self.subject.local_names().join(" and "), self.subject.local_rule())
            }
            (Moment::Phase(_), Some(visit)) => {
                passes.summary(passes.trace.schedule.round_of(visit))
            }
        }
    }

    fn room(&self, block: BlockId) -> Room {
        let [generated, killed] = self.subject.locals(block);
        let widths = |local, side| {
            [local, &self.subject.largest(block, side)].map(|set| self.subject.widths(set)).into()
        };
        Room {
            top: widths(generated, Side::In),
            bottom: widths(killed, Side::Out),
            set_name: self.subject.local_names().map(str::len).into_iter().fold(3, usize::max),
            ..Room::default()
        }
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        let passes = self.passes();
        let [top, bottom] = if moment.news(&self.phases).end > passes.first_step {
            [Side::In, Side::Out].map(|side| {
                let set = passes.view(&passes.across(&self.news(moment, side), block, side));
                Some((side.name().into(), set.selecting(self.point(block, side))))
            })
        } else {
            let [generated, killed] = self.subject.local_names().map(String::from);
            let sets = self.locals_at(moment, block, passes.trace.schedule.turn_of(block) as u64);
            sets.map_or([None, None], |[first, second]| {
                [Some((generated, first)), Some((killed, second))]
            })
        };
        Content { top, bottom, ..Content::default() }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        if *moment == Moment::Answer {
            self.final_table(window)
        } else {
            self.working_table(moment, window)
        }
    }

    fn compare_orders(&self) -> Vec<OrderCost> {
        let (blocks, own) = (&self.study.cfg.blocks, self.subject.trace());
        let cost = |order| {
            let trace = self
                .subject
                .solve(Strategy { order: Some(order), ..self.study.options.strategy() })
                .ok()?;
            let same = blocks.indices().all(|block| {
                [Side::In, Side::Out]
                    .iter()
                    .all(|&side| trace.result(block, side) == own.result(block, side))
            });
            Some(OrderCost {
                order,
                passes: trace.schedule.passes(),
                visits: trace.schedule.visits(),
                same,
            })
        };
        [
            Order::Backward,
            Order::Forward,
            Order::Postorder,
            Order::ReversePostorder,
            Order::Worklist,
        ]
        .into_iter()
        .filter_map(cost)
        .collect()
    }

    fn inspect(&self, moment: &Moment, selection: Selection) -> Option<Card> {
        self.card(moment, selection)
    }
}
