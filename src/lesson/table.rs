//! The table beside the graph. Its rows are all of one height, so the page can scroll through any
//! number of them while it holds only a few.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

use super::{Item, Link, Selection, SetView};
use crate::cfg::BlockId;
use crate::study::Study;

/// A set is wrapped at so many characters, onto at most so many lines.
const WIDEST_CELL: usize = 24;
const MOST_LINES: usize = 6;

/// A table, and some of its rows.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    /// What it shows.
    pub caption: String,
    /// The heading over the rows' names.
    pub corner: String,
    /// Its columns, after that of the rows' names.
    pub columns: Vec<Column>,
    /// How many lines of text each row is high.
    pub lines: usize,
    /// How many rows there are in all.
    pub row_count: usize,
    /// The index of the first of [`Self::rows`].
    pub first_row: usize,
    /// The row that the step is about. It scrolls into view.
    pub current_row: Option<usize>,
    /// The rows that were asked for.
    pub rows: Vec<Row>,
}

/// A column.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Column {
    /// A heading that it may share with its neighbours, such as `Pass 2`.
    pub group: String,
    /// Its own heading.
    pub title: String,
    /// Its least width, in characters.
    pub width: usize,
}

/// A row.
#[derive(Debug, Serialize, Tsify)]
pub struct Row {
    /// Its name.
    pub name: String,
    /// What lights up with it.
    pub link: String,
    /// What else lights up when it is pointed at.
    pub points: String,
    /// What a click on its name selects.
    pub selects: Option<Selection>,
    /// The step to which a click on its name moves the player.
    pub seeks: Option<u64>,
    /// One cell for each column.
    pub cells: Vec<Cell>,
}

/// A cell.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Cell {
    /// Nothing, until the cell is filled in.
    pub value: Option<Item>,
    /// Whether it is dimmed, as one that only repeats what the previous pass had is.
    pub repeats: bool,
    /// The piece of a bar that runs through it.
    pub bar: Option<Bar>,
}

/// A piece of a bar that runs down a column.
#[derive(Debug, Serialize, Tsify)]
pub struct Bar {
    /// Whether it comes in from the row above.
    pub above: bool,
    /// Whether it goes on to the row below.
    pub below: bool,
    /// What lights up with it.
    pub link: String,
}

impl Table {
    /// A table of `row_count` rows, of which `row` makes those in `wanted`.
    pub fn new(
        caption: &str,
        columns: Vec<Column>,
        row_count: usize,
        wanted: Range<usize>,
        row: impl Fn(usize) -> Row,
    ) -> Self {
        let wanted = wanted.start.min(row_count)..wanted.end.min(row_count);
        let (caption, corner) = (caption.into(), "Block".into());
        Self {
            caption,
            corner,
            columns,
            lines: 1,
            row_count,
            first_row: wanted.start,
            current_row: None,
            rows: wanted.map(row).collect(),
        }
    }

    /// The same table, with another heading over the rows' names.
    pub fn by(self, corner: &str) -> Self {
        Self { corner: corner.into(), ..self }
    }

    /// The same table, with `row` as its current row.
    pub fn at(self, row: Option<usize>) -> Self {
        Self { current_row: row, ..self }
    }

    /// Makes each row `lines` high, and wraps every set to fit.
    pub fn wrapped(mut self, lines: usize) -> Self {
        self.lines = lines;
        for cell in self.rows.iter_mut().flat_map(|row| &mut row.cells) {
            if let Some(Item::Set(set)) = &mut cell.value {
                *set = std::mem::take(set).wrapped(WIDEST_CELL as f64 + 1.0, lines, with_space);
            }
        }
        self
    }
}

impl Row {
    /// The row of a block, which a click selects.
    pub fn of_block(study: &Study, block: BlockId, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self {
            link: Link::Block(block).to_string(),
            selects: Some(block.into()),
            ..Self::named(study.name(block), cells)
        }
    }

    /// A row that is linked to nothing.
    pub fn named(name: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self {
            name: name.into(),
            link: String::new(),
            points: String::new(),
            selects: None,
            seeks: None,
            cells: cells.into_iter().collect(),
        }
    }
}

impl Column {
    /// A column that is as wide as its cells make it.
    pub fn titled(title: &str) -> Self {
        Self { title: title.into(), ..Self::default() }
    }
}

impl<T: Into<Item>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        Self { value: value.map(Into::into), ..Self::default() }
    }
}

/// The room that some sets need in a table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// The width of the widest, in characters.
    pub width: usize,
    /// The lines of the longest, with a `+` before every member.
    pub lines: usize,
}

impl Extent {
    /// The room for sets whose members have these widths.
    pub fn of(sets: impl Iterator<Item = Vec<usize>>) -> Self {
        sets.fold(Self { width: 0, lines: 1 }, |extent, widths| {
            let rows = SetView::rows(
                widths.iter().map(|width| with_space(width + 1)),
                WIDEST_CELL as f64 + 1.0,
            );
            let width = (widths.iter().sum::<usize>() + widths.len()).saturating_sub(1);
            Self {
                width: extent.width.max(width).min(WIDEST_CELL),
                lines: extent.lines.max(rows.last().map_or(1, |last| last + 1)).min(MOST_LINES),
            }
        })
    }
}

fn with_space(characters: usize) -> f64 {
    characters as f64 + 1.0
}
