//! Sets as the page shows them.

use std::fmt::Display;
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use super::{Link, Selection, columns};
use crate::dataflow::{Members, Values};
use crate::ir::{BlockId, BlockSet, Body, VarId, VarSet, Variables};

/// A set, or as much of it as there is room for.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct SetView {
    /// The first members.
    pub members: Vec<Member>,
    /// Whether it is that of a point which is not reached. The sign for that is then its only member.
    #[serde(skip)]
    pub is_unreached: bool,
    /// Whether its members are runs of bits, which take no braces.
    #[serde(rename = "isBits")]
    pub is_bits: bool,
    /// How many more there are.
    pub more: usize,
    /// What a click on the set selects. A click on a member adds the member.
    pub selects: Option<Selection>,
}

/// A member of a set.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    /// Its index, for a [`Selection`].
    pub id: usize,
    /// Its name.
    #[tsify(type = "string")]
    pub text: Rc<str>,
    /// What lights up with it.
    pub link: String,
    /// Whether this step added it.
    pub fresh: bool,
    /// Whether a new row starts here.
    pub starts_row: bool,
}

impl Member {
    /// The id of what is written in a set but is not one member, such as ⊤.
    pub const NO_ID: usize = u32::MAX as usize;
}

/// How to show the members of one kind of set.
pub trait Naming<F: Members> {
    /// The name of the member of `set` that has this number.
    fn text(&self, set: &F, id: usize) -> Rc<str>;

    /// What lights up with a member.
    fn link(&self, id: usize) -> Link<'_>;

    /// How the set of a point that no path has reached is written.
    fn unreached(&self) -> &'static str {
        "⊤"
    }

    /// One member of `set`, which may be `fresh`.
    fn member(&self, set: &F, id: usize, fresh: bool) -> Member {
        Member {
            id,
            text: self.text(set, id),
            link: self.link(id).to_string(),
            fresh,
            starts_row: false,
        }
    }

    /// The first `most` members of `set`.
    fn view(&self, set: &F, most: usize) -> SetView {
        self.view_since(set, set, most)
    }

    /// Like [`Self::view`], with the members that were not in `earlier` marked as new.
    fn view_since(&self, earlier: &F, set: &F, most: usize) -> SetView {
        let gained = set.without(earlier);
        let mut gained = gained.ids().peekable();
        let member = |id: usize| self.member(set, id, gained.next_if_eq(&id).is_some());
        let sign =
            || Member { id: Member::NO_ID, text: self.unreached().into(), ..Member::default() };
        let members =
            set.ids().take(most).map(member).chain(set.is_unreached().then(sign)).collect();
        SetView {
            members,
            is_unreached: set.is_unreached(),
            more: set.count().saturating_sub(most),
            ..SetView::default()
        }
    }

    /// The widths, in characters, of as many members as a block or a cell could show.
    fn widths(&self, set: &F) -> Vec<usize> {
        let mut widths = Vec::with_capacity(set.count().min(SetView::BRIEF + 1));
        widths.extend(set.ids().take(SetView::BRIEF + 1).map(|id| columns(&self.text(set, id))));
        widths
    }
}

impl Naming<VarSet> for Variables {
    fn text(&self, _set: &VarSet, var: usize) -> Rc<str> {
        Rc::clone(&self.names[var])
    }

    fn link(&self, var: usize) -> Link<'_> {
        Link::Variable(&self.names[var])
    }
}

/// `x=5`
impl<V: Clone + Eq + Display> Naming<Values<V>> for Variables {
    fn text(&self, known: &Values<V>, var: usize) -> Rc<str> {
        let value = known.get(VarId::new(var)).map(V::to_string).unwrap_or_default();
        format!("{}={value}", self.names[var]).into()
    }

    fn link(&self, var: usize) -> Link<'_> {
        Link::Variable(&self.names[var])
    }
}

impl Naming<BlockSet> for Body {
    fn text(&self, _set: &BlockSet, block: usize) -> Rc<str> {
        Rc::clone(&self.blocks[block].name)
    }

    fn link(&self, block: usize) -> Link<'_> {
        Link::Block(BlockId::new(block))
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

    /// How many characters each member takes, with its mark if it has one.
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
