//! The table beside the graph. A long one has rows of one height, so the page can scroll through
//! any number of them while it holds only a few.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Item, Link, Selection};
use crate::ir::BlockId;
use crate::study::Study;

/// A table of up to so many rows is made whole, whatever is in view.
const MOST_ROWS_WHOLE: usize = 30;

/// What is wanted of a table.
#[derive(Clone, Debug, Default)]
pub struct Window {
    /// The rows in view.
    pub rows: Range<usize>,
    /// How many characters there is room for across.
    pub width: usize,
    /// Whether to leave out what the lesson has not come to, as in front of a class.
    pub hides_future: bool,
    /// Which table, of a lesson that has several.
    pub kind: TableKind,
}

/// The tables of an analysis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum TableKind {
    /// Each block's gen, kill, in and out.
    #[default]
    Sets,
    /// The latest passes side by side: at least two.
    Passes,
    /// A row for each fact, and columns for each block.
    Matrix,
}

impl Window {
    /// The rows to make of a table that has `row_count`.
    pub fn rows_of(&self, row_count: usize) -> Range<usize> {
        match row_count {
            ..=MOST_ROWS_WHOLE => 0..row_count,
            _ => self.rows.start.min(row_count)..self.rows.end.min(row_count),
        }
    }
}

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
    /// How many lines high every row is. In a whole table, each is as high as it needs to be.
    pub lines: Option<usize>,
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
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Column {
    /// A heading that it may share with its neighbours, such as `Pass 2`.
    pub group: String,
    /// Its own heading.
    pub title: String,
    /// Its least width, in characters.
    pub width: usize,
    /// The widths of the members of the longest set that it will hold, where that is known.
    #[serde(skip)]
    pub longest: Vec<usize>,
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
    /// A table of `row_count` rows, of which `row` makes those that `window` asks for.
    pub fn new(
        caption: &str,
        columns: Vec<Column>,
        row_count: usize,
        window: &Window,
        row: impl Fn(usize) -> Row,
    ) -> Self {
        let wanted = window.rows_of(row_count);
        let (caption, corner) = (caption.into(), "Block".into());
        Self {
            caption,
            corner,
            columns,
            lines: (row_count > MOST_ROWS_WHOLE).then_some(1),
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

    /// How many lines high the rows are, if there are too many of them to measure.
    pub fn lines_if_long(self, lines: usize) -> Self {
        Self { lines: self.lines.and(Some(lines)), ..self }
    }

    /// Whether all its rows are there, however it is scrolled.
    pub fn is_whole(&self) -> bool {
        self.lines.is_none()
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
