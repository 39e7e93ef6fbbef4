//! The tables. Their rows are in the order of the blocks, and in comes before out, at every step.

use super::subject::{Set, Subject};
use super::{DataFlow, Solved};
use crate::dataflow::{Members, Side};
use crate::ir::BlockId;
use crate::lesson::engine::{
    Cell, Column, Item, Moment, Naming, Row, SetView, Table, TableKind, Window,
};

/// The matrix has columns for so many blocks, around the current one.
const MOST_BLOCKS: usize = 24;

impl<S: Subject> DataFlow<S> {
    pub(super) fn final_table(&self, window: &Window) -> Table {
        let mut columns = self.local_columns();
        columns.extend(Side::BOTH.map(|side| self.solved_column(side)));
        let row = |index| {
            let block = BlockId::new(index);
            let solved = Side::BOTH.map(|side| {
                self.view(self.trace().result(block, side), SetView::BRIEF)
                    .selecting(self.point(block, side))
            });
            let locals =
                self.locals(block).into_iter().flatten().map(|set| self.view(set, SetView::BRIEF));
            Row::of_block(&self.study, block, locals.chain(solved).map(|set| Some(set).into()))
        };
        Table::new(self.terms.title, columns, self.study.cfg.blocks.len(), window, row)
    }

    /// The passes so far, as they would be on paper.
    pub(super) fn working_table(&self, moment: &Moment, window: &Window) -> Table {
        let (passes, has_locals) =
            (self.passes(), window.kind == TableKind::Sets && self.subject.summary().is_some());
        let visits = passes.visits(&moment.news(&self.phases));
        let fixed = if has_locals { self.local_columns() } else { Vec::new() };
        let (rounds, mut columns) = passes.columns(
            &visits,
            window,
            fixed,
            &Side::BOTH.map(|side| self.solved_column(side)),
        );
        // In the newest pair of columns, any member may come to carry a mark.
        if self.only_grows() || self.subject.lattice().is_some() {
            let newest = columns.iter_mut().rev().take(2);
            newest.flat_map(|column| &mut column.longest).for_each(|width| *width += 1);
        }
        let row = |index| {
            let block = BlockId::new(index);
            let turn = passes.trace.schedule.turn_of(block);
            let locals = self
                .locals_at(moment, block, turn as u64)
                .map_or([None, None], |sets| sets.map(Some));
            let solved = rounds.clone().flat_map(|round| Side::BOTH.map(|side| (round, side))).map(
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
    pub(super) fn sets_at(
        &self,
        moment: &Moment,
        block: BlockId,
    ) -> [(&'static str, Option<Set<S>>); 2] {
        let done = moment.news(&self.phases).end;
        let Some(locals) = self.locals(block).filter(|_| done <= self.passes().first_step) else {
            return Side::BOTH.map(|side| {
                (side.name(), Some(self.trace().after(self.news(moment, side).end, block, side)))
            });
        };
        let is_found = (self.trace().schedule.turn_of(block) as u64) < done;
        [0, 1].map(|which| (self.terms.local_names[which], is_found.then(|| locals[which].clone())))
    }

    /// `1` or `0` or, where a fact is a value, that.
    fn bit(&self, set: &Set<S>, fact: usize) -> String {
        self.subject
            .lattice()
            .map_or_else(|| u8::from(set.has(fact)).to_string(), |it| it.value(set, fact))
    }

    pub(super) fn current(&self, moment: &Moment) -> Option<usize> {
        if let Moment::Step(step, _) = *moment { Some(self.block_of(step).index()) } else { None }
    }

    fn local_columns(&self) -> Vec<Column> {
        let named = self.local_names().iter().zip(self.longest());
        named
            .map(|(name, longest)| Column { longest: longest.clone(), ..Column::titled(name) })
            .collect()
    }

    fn solved_column(&self, side: Side) -> Column {
        Column { longest: self.longest()[2].clone(), ..Column::titled(side.name()) }
    }
}
