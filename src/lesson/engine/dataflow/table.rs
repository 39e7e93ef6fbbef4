//! The tables. Their rows are in the order of the blocks, and in comes before out, at every step.

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::dataflow::{Meet, Members, Side, Summarised};
use crate::ir::BlockId;
use crate::lesson::engine::{
    Cell, Column, Item, Moment, Naming, Row, SetView, Table, TableKind, Window,
};

const SIDES: [Side; 2] = [Side::In, Side::Out];
/// The matrix has columns for so many blocks, around the current one.
const MOST_BLOCKS: usize = 24;

impl<S: Subject> DataFlow<S> {
    pub(super) fn final_table(&self, window: &Window) -> Table {
        let mut columns = self.local_columns();
        columns.extend(SIDES.map(|side| self.solved_column(side)));
        let row = |index| {
            let block = BlockId::new(index);
            let solved = SIDES.map(|side| {
                self.view(self.trace().result(block, side), SetView::BRIEF)
                    .selecting(self.point(block, side))
            });
            let locals = self.locals(block).map(|set| self.view(set, SetView::BRIEF));
            Row::of_block(
                &self.study,
                block,
                locals.into_iter().chain(solved).map(|set| Some(set).into()),
            )
        };
        Table::new(self.terms.title, columns, self.study.cfg.blocks.len(), window, row)
    }

    /// The passes so far, as they would be on paper.
    pub(super) fn working_table(&self, moment: &Moment, window: &Window) -> Table {
        let (passes, has_locals) = (self.passes(), window.kind == TableKind::Sets);
        let visits = passes.visits(&moment.news(&self.phases));
        let fixed = if has_locals { self.local_columns() } else { Vec::new() };
        let (rounds, mut columns) =
            passes.columns(&visits, window, fixed, &SIDES.map(|side| self.solved_column(side)));
        // In the newest pair of columns, any member may come to carry a mark.
        if self.analysis().meeting() == Meet::Union || self.folds() {
            let newest = columns.iter_mut().rev().take(2);
            newest.flat_map(|column| &mut column.longest).for_each(|width| *width += 1);
        }
        let row = |index| {
            let block = BlockId::new(index);
            let turn = passes.trace.schedule.turn_of(block);
            let locals = self
                .locals_at(moment, block, turn as u64)
                .map_or([None, None], |sets| sets.map(Some));
            let solved = rounds.clone().flat_map(|round| SIDES.map(|side| (round, side))).map(
                |(round, side)| {
                    let mut cell = passes.cell(&self.news(moment, side), round, turn, side);
                    if let Some(Item::Set(set)) = &mut cell.value {
                        set.selects = Some(self.point(block, side).into());
                    }
                    cell
                },
            );
            Row::of_block(
                &self.study,
                block,
                locals.into_iter().filter(|_| has_locals).map(Cell::from).chain(solved),
            )
        };
        Table::new(self.terms.title, columns, self.study.cfg.blocks.len(), window, row)
            .at(self.current(moment))
    }

    /// Which sets have each fact: gen and kill at first, and then in and out.
    pub(super) fn matrix(&self, moment: &Moment, window: &Window) -> Table {
        let (every, facts, count) = (self.every(), self.shown(), self.study.cfg.blocks.len());
        let first = self
            .current(moment)
            .unwrap_or(0)
            .saturating_sub(MOST_BLOCKS / 2)
            .min(count.saturating_sub(MOST_BLOCKS));
        let blocks = self.study.cfg.blocks.indices().skip(first).take(MOST_BLOCKS);
        let sets: Vec<_> =
            blocks.flat_map(|block| self.sets_at(moment, block).map(|set| (block, set))).collect();
        let row = |index: usize| {
            let fact = facts[index];
            let (name, own) = (
                self.subject.asked_as(every, fact),
                self.subject.known_as(every, fact).swap_remove(0),
            );
            let cells = sets.iter().map(|(_, (_, set))| Cell {
                repeats: set.as_ref().is_some_and(|set| !set.has(fact)),
                ..set.as_ref().map(|set| self.bit(set, fact)).into()
            });
            let name = if name == own { name.to_string() } else { format!("{name} {own}") };
            Row { link: self.link(fact).to_string(), ..Row::named(name, cells) }
        };
        let columns = sets.iter().map(|&(block, (title, _))| Column {
            group: self.study.name(block).into(),
            ..Column::titled(title)
        });
        Table::new(self.terms.title, columns.collect(), facts.len(), window, row).by("Fact")
    }

    /// The two sets that a block shows, each with its name, once it has been found.
    fn sets_at(&self, moment: &Moment, block: BlockId) -> [(&'static str, Option<Set<S>>); 2] {
        let done = moment.news(&self.phases).end;
        if done > self.passes().first_step {
            return SIDES.map(|side| {
                (side.name(), Some(self.trace().after(self.news(moment, side).end, block, side)))
            });
        }
        let is_found = (self.trace().schedule.turn_of(block) as u64) < done;
        [0, 1].map(|which| {
            (self.terms.local_names[which], is_found.then(|| self.locals(block)[which].clone()))
        })
    }

    /// `1` or `0` or, where a fact is a value, that.
    fn bit(&self, set: &Set<S>, fact: usize) -> String {
        match (set.has(fact), self.folds()) {
            _ if set.is_top() => SetView::TOP.into(),
            (true, true) => self.text(set, fact).to_string(),
            (false, true) => "–".into(),
            (has, false) => u8::from(has).to_string(),
        }
    }

    fn current(&self, moment: &Moment) -> Option<usize> {
        if let Moment::Step(step, _) = *moment { Some(self.block_of(step).index()) } else { None }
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
}
