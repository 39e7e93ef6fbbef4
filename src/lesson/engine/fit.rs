//! Wraps a table's sets so that the table is no wider than its pane.

use super::{Column, Item, SetView, Table, columns};

/// In characters: the column of the rows' names, and the padding of each other column.
const NAMES: usize = 7;
const PADDING: usize = 2;
/// A set is wrapped no narrower than this. The table then scrolls sideways.
const NARROWEST: usize = 8;
/// What is allowed for a column of sets that cannot all be measured.
const UNMEASURED: usize = 24;
/// The most lines of a row, where all rows are as high as the highest.
const MOST_LINES: usize = 8;
/// Earlier passes stay in the table as long as a set takes no more than about so many lines.
const COMFORTABLE_LINES: usize = 3;

/// The length of a set on one line, given the widths of its members.
pub fn length(members: &[usize]) -> usize {
    (members.iter().sum::<usize>() + members.len()).saturating_sub(1)
}

/// How many more times the columns `repeated` fit in `width`, beside the columns `fixed`.
pub fn times(width: usize, fixed: &[Column], repeated: &[Column]) -> usize {
    let room = |column: &Column| {
        let length = length(&column.longest);
        length.min(NARROWEST).max(length.div_ceil(COMFORTABLE_LINES)).max(3) + PADDING
    };
    let total = |columns: &[Column]| columns.iter().map(room).sum::<usize>();
    width.saturating_sub(NAMES + total(fixed)) / total(repeated)
}

/// The room that one column needs, in characters.
#[derive(Clone, Copy)]
struct Need {
    /// With its sets wrapped as tightly as they can be.
    least: usize,
    /// With nothing wrapped.
    most: usize,
}

impl Table {
    /// Shares `width` characters out among the columns, and wraps every set to its column's share.
    pub fn fitted(mut self, width: usize) -> Self {
        let needs: Vec<_> = (0..self.columns.len()).map(|column| self.need(column)).collect();
        let shares = |cap: usize| needs.iter().map(move |need| cap.min(need.most).max(need.least));
        let fits =
            |&cap: &usize| NAMES + shares(cap).map(|share| share + PADDING).sum::<usize>() <= width;
        let cap = (NARROWEST..width).take_while(fits).last().unwrap_or(NARROWEST);

        for (column, share) in shares(cap).enumerate() {
            let Column { longest, width, .. } = &mut self.columns[column];
            self.lines = self.lines.map(|least| least.max(lines(longest, share)).min(MOST_LINES));
            *width = if longest.is_empty() { 0 } else { share };
        }
        let lines = self.lines.unwrap_or(usize::MAX);
        for row in &mut self.rows {
            for (cell, share) in row.cells.iter_mut().zip(shares(cap)) {
                if let Some(Item::Set(set)) = &mut cell.value {
                    *set = std::mem::take(set).wrapped(with_space(share), lines, with_space);
                }
            }
        }
        self
    }

    fn items(&self, column: usize) -> impl Iterator<Item = &Item> {
        self.rows.iter().filter_map(move |row| row.cells[column].value.as_ref())
    }

    /// The sets that decide a column's size. Those in view do not, or scrolling would change it.
    fn measured(&self, column: usize) -> impl Iterator<Item = Vec<usize>> {
        let sets = self.items(column).filter(|_| self.is_whole()).filter_map(|item| match item {
            Item::Set(set) => Some(set.widths().collect()),
            Item::Text(_) => None,
        });
        sets.chain([self.columns[column].longest.clone()])
    }

    fn need(&self, column: usize) -> Need {
        let Column { title, longest, .. } = &self.columns[column];
        let is_unmeasured = !self.is_whole() && longest.is_empty();
        let mut need = Need { least: columns(title), most: 0 };
        for item in self.items(column) {
            match item {
                Item::Text(text) => need.least = need.least.max(columns(text)),
                Item::Set(_) if is_unmeasured => need.most = UNMEASURED,
                Item::Set(_) => {}
            }
        }
        for members in self.measured(column) {
            need.least = members.iter().copied().fold(need.least, usize::max);
            need.most = need.most.max(length(&members));
        }
        need
    }
}

fn lines(members: &[usize], width: usize) -> usize {
    SetView::row_count(members.iter().copied().map(with_space), with_space(width))
}

fn with_space(characters: usize) -> f64 {
    characters as f64 + 1.0
}
