//! Sets as the page shows them.

use index_vec::Idx;
use serde::Serialize;
use tsify::Tsify;

use super::{Link, Selection};
use crate::ir::BitSet;
use crate::layout::columns;

/// A set, or as much of it as there is room for.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct SetView {
    /// The first members.
    pub members: Vec<Member>,
    /// How many more there are.
    pub more: usize,
    /// What a click on the set selects. A click on a member adds the member.
    pub selects: Option<Selection>,
}

/// A member of a set.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    /// Its index, for a [`Selection`].
    pub id: usize,
    /// Its name.
    pub text: String,
    /// What lights up with it.
    pub link: String,
    /// Whether this step added it.
    pub fresh: bool,
    /// Whether a new row starts here.
    pub starts_row: bool,
}

/// How to show the members of one kind of set.
pub trait Naming<I: Idx> {
    /// A member's name.
    fn text(&self, member: I) -> &str;

    /// What lights up with a member.
    fn link(&self, member: I) -> Link<'_>;

    /// The first `most` members of `set`.
    fn view(&self, set: &BitSet<I>, most: usize) -> SetView {
        self.view_since(set, set, most)
    }

    /// Like [`Self::view`], with the members that were not in `earlier` marked as new.
    fn view_since(&self, earlier: &BitSet<I>, set: &BitSet<I>, most: usize) -> SetView {
        let member = |member: I| Member {
            id: member.index(),
            text: self.text(member).into(),
            link: self.link(member).to_string(),
            fresh: !earlier.contains(member),
            starts_row: false,
        };
        let members = set.iter().take(most).map(member).collect();
        SetView { members, more: set.len().saturating_sub(most), selects: None }
    }

    /// The widths, in characters, of as many members as a block or a cell could show.
    fn widths(&self, set: &BitSet<I>) -> Vec<usize> {
        let mut widths = Vec::with_capacity(set.len().min(SetView::BRIEF + 1));
        widths.extend(set.iter().take(SetView::BRIEF + 1).map(|member| columns(self.text(member))));
        widths
    }
}

impl SetView {
    /// The most members that a block, a cell or an equation shows.
    pub const BRIEF: usize = 48;
    /// The most members that a card shows.
    pub const FULL: usize = 2000;

    /// The same set, and a click on it selects `selection`.
    pub fn selecting(self, selection: impl Into<Selection>) -> Self {
        Self { selects: Some(selection.into()), ..self }
    }

    /// How many characters each member takes, with its `+` if it has one.
    pub fn widths(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| columns(&member.text) + usize::from(member.fresh))
    }

    /// Breaks the set into at most `rows` rows that are `width` wide. What does not fit is counted
    /// in [`Self::more`]. `measure` gives the room for a name of so many characters.
    pub fn wrapped(mut self, width: f64, rows: usize, measure: impl Fn(usize) -> f64) -> Self {
        let widths: Vec<f64> = self.widths().map(&measure).collect();
        let row_of: Vec<usize> = Self::rows(widths.iter().copied(), width).collect();
        let mut kept = row_of.partition_point(|&row| row < rows);
        if kept < widths.len() || self.more > 0 {
            // The last row needs room for "… 120 more" too.
            let last_row = row_of.partition_point(|&row| row + 1 < rows);
            while kept > last_row
                && widths[last_row..kept].iter().sum::<f64>() + measure(10) > width
            {
                kept -= 1;
            }
        }
        self.more += widths.len() - kept;
        self.members.truncate(kept);
        for (at, member) in self.members.iter_mut().enumerate().skip(1) {
            member.starts_row = row_of[at] > row_of[at - 1];
        }
        self
    }

    /// How many rows some things take when rows are `width` wide. No things still take one.
    pub fn row_count(widths: impl Iterator<Item = f64>, width: f64) -> usize {
        Self::rows(widths, width).last().map_or(1, |last| last + 1)
    }

    /// The row, from 0, that each of some things falls in when rows are `width` wide.
    fn rows(widths: impl Iterator<Item = f64>, width: f64) -> impl Iterator<Item = usize> {
        widths.scan((0, 0.0), move |(row, used), next| {
            if *used > 0.0 && *used + next > width {
                (*row, *used) = (*row + 1, 0.0);
            }
            *used += next;
            Some(*row)
        })
    }
}
