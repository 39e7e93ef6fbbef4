//! What is known at a point. Sets are one kind of fact, and [`Values`](super::Values) the other.

use index_vec::Idx;

use crate::ir::BitSet;

/// A value whose history can be kept as changes rather than copies.
pub trait Fact: Clone + PartialEq {
    /// The change that [`Self::apply`] needs to turn `earlier` into this value. By default it is
    /// the whole value.
    fn change_from(&self, _earlier: &Self) -> Self {
        self.clone()
    }

    /// Makes a change.
    fn apply(&mut self, change: &Self) {
        self.clone_from(change);
    }

    /// The memory that the value takes, and shares with no other.
    fn heap_bytes(&self) -> usize;
}

/// A fact that people read as a set. Its members have numbers, and the default has none.
pub trait Members: Fact + Default {
    /// The numbers of its members, in ascending order.
    fn ids(&self) -> impl Iterator<Item = usize>;

    /// Whether a member has this number.
    fn has(&self, id: usize) -> bool;

    /// How many members it has.
    fn count(&self) -> usize;

    /// Its members that `other` lacks.
    fn without(&self, other: &Self) -> Self;

    /// The member that has this number, if it has one.
    fn only(&self, id: usize) -> Self;

    /// Whether it stands for a point that no path has reached yet. It then has no members.
    fn is_unreached(&self) -> bool {
        false
    }

    /// Whether it is the empty set.
    fn is_nothing(&self) -> bool {
        *self == Self::default()
    }

    /// Its members that `other` has too.
    fn shared_with(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }
}

/// A set's change is the members that came or went.
impl<I: Idx> Fact for BitSet<I> {
    fn change_from(&self, earlier: &Self) -> Self {
        let mut change = self.clone();
        change.toggle(earlier);
        change.shrink_to_fit();
        change
    }

    fn apply(&mut self, change: &Self) {
        self.toggle(change);
    }

    fn heap_bytes(&self) -> usize {
        self.heap_bytes()
    }
}

impl<I: Idx> Members for BitSet<I> {
    fn ids(&self) -> impl Iterator<Item = usize> {
        self.iter().map(Idx::index)
    }

    fn has(&self, id: usize) -> bool {
        self.contains(I::from_usize(id))
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn without(&self, other: &Self) -> Self {
        self.minus(other)
    }

    fn only(&self, id: usize) -> Self {
        self.iter().filter(|member| member.index() == id).collect()
    }
}
