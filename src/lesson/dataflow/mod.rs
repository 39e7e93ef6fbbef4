//! The Data flow lesson: each block's local sets, and then the passes.
//!
//! The steps are the same for every analysis. A [`Subject`] supplies the sets and the words.

mod card;
mod facts;
mod liveness;
mod local;
mod subject;
mod visit;

use std::ops::Range;
use std::rc::Rc;

pub use self::liveness::Words;
use self::subject::Subject;
use super::passes::Passes;
use super::prose::sentences;
use super::table::Extent;
use super::{
    Card, Cell, Column, Content, Equality, Item, Lesson, Moment, Narration, OrderCost, Phases,
    Room, Row, Selection, SetView, Table,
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
    /// The room that gen, kill and the solved sets need in the table.
    extents: [Extent; 3],
}

impl<S: Subject> DataFlow<S> {
    fn on(study: &Rc<Study>, subject: S) -> Self {
        let blocks = || study.cfg.blocks.indices();
        let local = |which: usize| {
            Extent::of(blocks().map(|block| subject.widths(subject.locals(block)[which])))
        };
        let solved = blocks().flat_map(|block| {
            [Side::In, Side::Out].map(|side| subject.widths(&subject.largest(block, side)))
        });
        let extents = [local(0), local(1), Extent::of(solved)];

        let locals =
            Phases::default().then(&subject.local_names().join(" / "), study.cfg.blocks.len());
        let mut lesson =
            Self { study: Rc::clone(study), subject, phases: Phases::default(), extents };
        lesson.phases = lesson.passes().extend(locals);
        lesson
    }

    fn passes(&self) -> Passes<'_, S::Member> {
        Passes {
            study: &self.study,
            trace: self.subject.trace(),
            naming: &self.subject,
            direction: self.subject.direction(),
            strategy: self.study.options.strategy(),
            first_step: self.study.cfg.blocks.len() as u64,
        }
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
        let folded = if self.subject.folds() { "what folds ∪ " } else { "" };
        format!("{folded}{generated}({block}) ∪ ({from}({block}) − {killed}({block}))").into()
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
        let text = sentences([self.subject.purpose().into(), self.subject.setting()]);
        Narration { equation, ..Narration::new(self.subject.title(), text) }
    }

    fn answer(&self) -> Narration {
        let passes = self.passes();
        Narration::new(passes.tally(), sentences([self.subject.purpose().into(), passes.rule()]))
    }

    fn final_row(&self, block: BlockId) -> Vec<Cell> {
        let solved = [Side::In, Side::Out].map(|side| {
            self.subject
                .view(self.subject.trace().result(block, side), SetView::BRIEF)
                .selecting(self.point(block, side))
        });
        let locals = self.subject.locals(block).map(|set| self.subject.view(set, SetView::BRIEF));
        locals.into_iter().chain(solved).map(|set| Some(set).into()).collect()
    }

    fn working_row(&self, moment: &Moment, turn: usize, rounds: Range<usize>) -> Vec<Cell> {
        let passes = self.passes();
        let block = self.block_of(turn as u64);
        let locals =
            self.locals_at(moment, block, turn as u64).map_or([None, None], |sets| sets.map(Some));
        let solved = rounds.flat_map(|round| passes.sides().map(|side| (round, side))).map(
            |(round, side)| {
                let mut cell = passes.cell(&self.news(moment, side), round, turn, side);
                if let Some(Item::Set(set)) = &mut cell.value {
                    set.selects = Some(self.point(block, side).into());
                }
                cell
            },
        );
        locals.into_iter().map(Cell::from).chain(solved).collect()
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
                let (title, text) = passes.summary(passes.trace.schedule.round_of(visit));
                Narration::new(title, text)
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
            let turn = passes
                .trace
                .schedule
                .blocks()
                .iter()
                .position(|&other| other == block)
                .unwrap_or(0);
            let [generated, killed] = self.subject.local_names().map(String::from);
            let sets = self.locals_at(moment, block, turn as u64);
            sets.map_or([None, None], |[first, second]| {
                [Some((generated, first)), Some((killed, second))]
            })
        };
        Content { top, bottom, ..Content::default() }
    }

    fn table(&self, moment: &Moment, rows: Range<usize>) -> Table {
        let passes = self.passes();
        let [generated, killed, solved] = self.extents;
        let column =
            |title: &str, extent: Extent| Column { width: extent.width, ..Column::titled(title) };
        let names = self.subject.local_names();
        let mut columns = vec![column(names[0], generated), column(names[1], killed)];

        // The answer is listed in source order, and the working in the order of a pass.
        let is_answer = *moment == Moment::Answer;
        let rounds = passes.rounds(&passes.visits(&moment.news(&self.phases)), solved);
        columns.extend(match is_answer {
            true => vec![column("in", solved), column("out", solved)],
            false => passes.columns(rounds.clone(), &passes.sides()),
        });
        let row = |index: usize| {
            let block = if is_answer { BlockId::new(index) } else { self.block_of(index as u64) };
            let cells = if is_answer {
                self.final_row(block)
            } else {
                self.working_row(moment, index, rounds.clone())
            };
            Row::of_block(&self.study, block, cells)
        };
        let current_row = match *moment {
            Moment::Step(step, _) => passes
                .trace
                .schedule
                .blocks()
                .iter()
                .position(|&block| block == self.block_of(step)),
            _ => None,
        };
        let table =
            Table::new(self.subject.title(), columns, self.study.cfg.blocks.len(), rows, row);
        Table { current_row, ..table.wrapped(generated.lines.max(killed.lines).max(solved.lines)) }
    }

    fn question(&self, moment: &Moment) -> Narration {
        let Narration { title, equation, spotlight, .. } = self.narrate(moment);
        let Moment::Step(..) = moment else {
            return Narration::new("What comes next?", "Will anything change?");
        };
        let asked = equation.into_iter().filter(|line| !line.left.is_empty());
        asked
            .fold(Narration::new(title, "What are these now?"), |question, line| {
                question.with(line.left, "?")
            })
            .lighting(spotlight)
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

    fn inspect(&self, selection: Selection) -> Option<Card> {
        self.card(selection)
    }
}
