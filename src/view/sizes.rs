//! Sizes every block for the most that a lesson will put in it.

use super::captions::notes;
use super::{Drawing, Metrics, code};
use crate::ir::{BlockId, Body, PerBlock};
use crate::lesson::{Lesson, Room, SetView, columns};
use crate::study::Study;

/// A column of blocks is at least this wide. Blocks that are side by side can be narrower.
const NARROWEST_COLUMN: f64 = 270.0;
const NARROWEST_BESIDE: f64 = 160.0;
/// Large sets widen the blocks up to this, and then take up to so many rows.
const WIDEST_FOR_SETS: f64 = 440.0;
const MOST_ROWS: usize = 4;

/// The sizes of all the blocks.
#[derive(Debug)]
pub struct Sizes {
    pub metrics: Metrics,
    /// Every block is as wide as the widest.
    pub width: f64,
    /// The height of the tallest.
    pub tallest: f64,
    /// The digits of a line number, where those are drawn.
    pub gutter: Option<usize>,
    /// The length of the longest caption, such as `out(B12)`, that may stand in for a label.
    pub caption: usize,
    pub blocks: PerBlock<BlockSize>,
}

#[derive(Debug)]
pub struct BlockSize {
    /// How many rows of members it has above and below its statements.
    pub rows: [usize; 2],
    /// How many lines of code it has.
    pub lines: usize,
    pub height: f64,
}

impl Sizes {
    pub fn of(lesson: &dyn Lesson, drawing: Drawing) -> Self {
        let Body { blocks, listing, .. } = &*lesson.study().body;
        let room = |block| match lesson.room(block) {
            Room { tag, caption, .. } if drawing.outline => {
                Room { tag, caption, ..Room::default() }
            }
            room => room,
        };
        let rooms: PerBlock<Room> = blocks.indices().map(room).collect();
        let longest = |length: fn(&Room) -> usize| rooms.iter().map(length).max().unwrap_or(0);
        let longest_name = blocks.iter().map(|block| columns(&block.name)).max().unwrap_or(0);
        // A statement such as 4b has no number in the editor, so it needs one here.
        let lettered = || listing.statements.iter().filter(|each| each.tags.part.is_some());
        let has_gutter = (drawing.line_numbers || lettered().next().is_some()) && !drawing.outline;
        let longest_number =
            lettered().chain(listing.statements.last()).map(|each| each.known_as().len()).max();
        let mut sizes = Self {
            metrics: Metrics::new(longest_name, longest(|room| room.set_name)),
            width: 0.0,
            tallest: 0.0,
            gutter: longest_number.filter(|_| has_gutter),
            caption: longest(|room| room.caption).max(longest_name + "out()".len()),
            blocks: PerBlock::new(),
        };
        let narrowest = match drawing {
            Drawing { outline: true, .. } => 0.0,
            Drawing { side_by_side: true, .. } => NARROWEST_BESIDE,
            _ => NARROWEST_COLUMN,
        };
        let widths =
            rooms.iter_enumerated().map(|(id, room)| sizes.inner_width(lesson, id, room, drawing));
        sizes.width = (widths.fold(0.0, f64::max) + 2.0 * sizes.metrics.side).max(narrowest).ceil();
        sizes.blocks = rooms
            .iter_enumerated()
            .map(|(id, room)| sizes.block(lesson.study(), id, room, drawing))
            .collect();
        sizes.tallest = sizes.blocks.iter().map(|block| block.height).fold(0.0, f64::max);
        sizes
    }

    /// Wide enough for every statement and note, and for the largest set to fit in two rows.
    fn inner_width(
        &self,
        lesson: &dyn Lesson,
        block: BlockId,
        room: &Room,
        drawing: Drawing,
    ) -> f64 {
        let (metrics, study) = (&self.metrics, lesson.study());
        let lines = study.body.each(block).filter(|_| !drawing.outline);
        let mut lines = lines.map(|id| code::width(lesson, id, self.gutter));
        let first = lines.next().unwrap_or(0);
        let code = lines.fold(first, usize::max);
        // A tag shares the top row with the name, or else the first line with its statement.
        let beside_tag = if room.top.is_empty() { metrics.heading } else { metrics.code(first) };
        let tag = if room.tag > 0 { metrics.small_text(room.tag + 3) } else { 0.0 };
        let notes =
            notes(study, block, drawing).map(|note| metrics.small_text(columns(&note.text)));
        let set = |members: &Vec<usize>| {
            let widest = metrics.chip(members.iter().max().map_or(0, |widest| widest + 1));
            let half = self.chips(members).sum::<f64>() / 2.0;
            (half + metrics.heading)
                .min(WIDEST_FOR_SETS)
                .max((widest + metrics.heading).min(2.0 * WIDEST_FOR_SETS))
        };
        let sets = room.top.iter().chain(&room.bottom).map(set);
        sets.chain(notes).chain([metrics.code(code), beside_tag + tag]).fold(0.0, f64::max)
    }

    fn block(&self, study: &Study, block: BlockId, room: &Room, drawing: Drawing) -> BlockSize {
        let metrics = &self.metrics;
        let rows_of = |members: &Vec<usize>| {
            SetView::row_count(self.chips(members), metrics.chip_room(self.width)).min(MOST_ROWS)
        };
        let [top, bottom] = [&room.top, &room.bottom].map(|sets| sets.iter().map(rows_of).max());
        // The top part holds the block's name, so it is always there.
        let rows = [top.unwrap_or(1), bottom.unwrap_or(0)];
        let lines = if drawing.outline { 0 } else { study.body.code(block).len() };
        let middle = match lines + notes(study, block, drawing).count() {
            0 => 0.0,
            count => count as f64 * metrics.line + 2.0 * metrics.pad,
        };
        BlockSize { rows, lines, height: metrics.band(rows[0]) + middle + metrics.band(rows[1]) }
    }

    /// The room for each member of a set. Any may come to carry a mark.
    fn chips(&self, members: &[usize]) -> impl Iterator<Item = f64> {
        members.iter().map(|characters| self.metrics.chip(characters + 1))
    }
}
