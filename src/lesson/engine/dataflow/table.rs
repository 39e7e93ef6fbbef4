//! The table: the working in the order of a pass, as it would be on paper, and then the answer.

use std::ops::Range;

use super::DataFlow;
use super::subject::Subject;
use crate::dataflow::{Meet, Side, Summarised};
use crate::ir::BlockId;
use crate::lesson::engine::{Cell, Column, Item, Moment, Row, SetView, Table, Window};

impl<S: Subject> DataFlow<S> {
    pub(super) fn final_table(&self, window: &Window) -> Table {
        let mut columns = self.local_columns();
        columns.extend([Side::In, Side::Out].map(|side| self.solved_column(side)));
        let row = |index| {
            let block = BlockId::new(index);
            Row::of_block(&self.study, block, self.final_row(block))
        };
        Table::new(self.terms.title, columns, self.study.cfg.blocks.len(), window, row)
    }

    pub(super) fn working_table(&self, moment: &Moment, window: &Window) -> Table {
        let passes = self.passes();
        let visits = passes.visits(&moment.news(&self.phases));
        let each_round = passes.sides().map(|side| self.solved_column(side));
        let (rounds, mut columns) =
            passes.columns(&visits, window.width, self.local_columns(), &each_round);
        // In the newest pair of columns, any member may come to carry a `+`.
        if self.analysis().meeting() == Meet::Union || self.folds() {
            let newest = columns.iter_mut().rev().take(2);
            newest.flat_map(|column| &mut column.longest).for_each(|width| *width += 1);
        }
        let row = |turn: usize| {
            let cells = self.working_row(moment, turn, rounds.clone());
            Row::of_block(&self.study, self.block_of(turn as u64), cells)
        };
        let current = if let Moment::Step(step, _) = *moment {
            Some(passes.trace.schedule.turn_of(self.block_of(step)))
        } else {
            None
        };
        Table::new(self.terms.title, columns, self.study.cfg.blocks.len(), window, row).at(current)
    }

    fn local_columns(&self) -> Vec<Column> {
        let named = self.terms.local_names.into_iter().zip(self.longest());
        named
            .map(|(name, longest)| Column { longest: longest.clone(), ..Column::titled(name) })
            .collect()
    }

    fn solved_column(&self, side: Side) -> Column {
        Column { longest: self.longest()[2].clone(), ..Column::titled(side.name()) }
    }

    fn final_row(&self, block: BlockId) -> Vec<Cell> {
        let solved = [Side::In, Side::Out].map(|side| {
            self.subject
                .view(self.trace().result(block, side), SetView::BRIEF)
                .selecting(self.point(block, side))
        });
        let locals = self.locals(block).map(|set| self.subject.view(set, SetView::BRIEF));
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
