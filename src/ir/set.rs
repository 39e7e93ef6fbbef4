//! A bit set that stores only its non-zero words.
//!
//! A long program has many thousands of temporaries and few of them in any one set, so dense
//! sets would cost blocks × names.

use std::{fmt, iter, marker::PhantomData};

use index_vec::Idx;
use smallvec::SmallVec;

const WORD_BITS: usize = u64::BITS as usize;

/// Members `64 × position` to `64 × position + 63`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Word {
    position: usize,
    bits: u64,
}

impl Word {
    fn holding(member: impl Idx) -> Self {
        Self { position: member.index() / WORD_BITS, bits: 1 << (member.index() % WORD_BITS) }
    }
}

/// A set of typed indices, which iterates in ascending order.
#[derive(PartialEq, Eq)]
pub struct BitSet<I> {
    /// Sorted by position, and never zero, so equal sets have equal words.
    /// Most sets have one word, which then takes no allocation.
    words: SmallVec<[Word; 1]>,
    members: PhantomData<I>,
}

impl<I> Clone for BitSet<I> {
    /// One copy of memory, where a derived clone would go word by word.
    fn clone(&self) -> Self {
        Self { words: SmallVec::from_slice(&self.words), members: PhantomData }
    }
}

impl<I: Idx> BitSet<I> {
    /// The empty set.
    pub fn new() -> Self {
        Self { words: SmallVec::new(), members: PhantomData }
    }

    /// Whether the set has no members.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// How many members the set has.
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.bits.count_ones() as usize).sum()
    }

    /// The memory that the members take.
    pub fn heap_bytes(&self) -> usize {
        if self.words.spilled() { self.words.capacity() * size_of::<Word>() } else { 0 }
    }

    /// Gives back the memory that removed members took.
    pub fn shrink_to_fit(&mut self) {
        self.words.shrink_to_fit();
    }

    /// Whether `member` is in the set.
    pub fn contains(&self, member: I) -> bool {
        let word = Word::holding(member);
        self.find(word.position).is_ok_and(|at| self.words[at].bits & word.bits != 0)
    }

    /// The members, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = I> + '_ {
        self.words.iter().flat_map(|&Word { position, mut bits }| {
            iter::from_fn(move || {
                let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                Some(I::from_usize(position * WORD_BITS + lowest))
            })
        })
    }

    /// Adds `member`.
    pub fn insert(&mut self, member: I) {
        let word = Word::holding(member);
        match self.find(word.position) {
            Ok(at) => self.words[at].bits |= word.bits,
            Err(at) => self.words.insert(at, word),
        }
    }

    /// Takes `member` out, if it is there.
    pub fn remove(&mut self, member: I) {
        let Word { position, bits } = Word::holding(member);
        self.remove_bits(position, bits);
    }

    /// self = self ∪ other
    pub fn union_with(&mut self, other: &Self) {
        self.merge(other, |ours, theirs| ours | theirs);
    }

    /// Adds the members of `other` that are absent, and removes those that are present.
    pub fn toggle(&mut self, other: &Self) {
        self.merge(other, |ours, theirs| ours ^ theirs);
    }

    /// self = self − other
    pub fn difference_with(&mut self, other: &Self) {
        match other.words[..] {
            [] => {}
            // One statement writes little, however much is live.
            [Word { position, bits }] => self.remove_bits(position, bits),
            _ => self.filter(other, |ours, theirs| ours & !theirs),
        }
    }

    /// self ∪ other, as a new set.
    pub fn plus(&self, other: &Self) -> Self {
        let mut all = self.clone();
        all.union_with(other);
        all
    }

    /// self = self ∩ other
    pub fn intersect_with(&mut self, other: &Self) {
        self.filter(other, |ours, theirs| ours & theirs);
    }

    /// self − other, as a new set.
    pub fn minus(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.difference_with(other);
        rest
    }

    /// self ∩ other, as a new set.
    pub fn within(&self, other: &Self) -> Self {
        let mut common = self.clone();
        common.intersect_with(other);
        common
    }

    /// The union of some sets.
    pub fn union_of(sets: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::new();
        sets.into_iter().for_each(|set| all.union_with(&set));
        all
    }

    fn find(&self, position: usize) -> Result<usize, usize> {
        self.words.binary_search_by_key(&position, |word| word.position)
    }

    /// The same, where it is known not to be before `start`. In dense sets it is right there.
    fn find_from(&self, start: usize, position: usize) -> Result<usize, usize> {
        match self.words.get(start) {
            Some(word) if word.position == position => Ok(start),
            _ => self.find(position),
        }
    }

    fn remove_bits(&mut self, position: usize, bits: u64) {
        if let Ok(at) = self.find(position) {
            self.words[at].bits &= !bits;
            if self.words[at].bits == 0 {
                self.words.remove(at);
            }
        }
    }

    /// Applies an operation that leaves a word of either set alone where the other has none.
    fn merge(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        if self.is_empty() {
            return self.clone_from(other);
        }
        let mut missing = SmallVec::<[(usize, Word); 4]>::new();
        let (mut emptied, mut next) = (false, 0);
        for &word in &other.words {
            match self.find_from(next, word.position) {
                Ok(at) => {
                    self.words[at].bits = combine(self.words[at].bits, word.bits);
                    emptied |= self.words[at].bits == 0;
                    next = at + 1;
                }
                Err(at) => missing.push((at, word)),
            }
        }
        self.insert_words(&missing);
        if emptied {
            self.words.retain(|word| word.bits != 0);
        }
    }

    /// Puts each word before the one that is now at its index. No word moves more than once.
    fn insert_words(&mut self, new: &[(usize, Word)]) {
        let mut end = self.words.len();
        self.words.reserve_exact(new.len());
        self.words.extend(new.iter().map(|&(_, word)| word));
        for (earlier, &(at, word)) in new.iter().enumerate().rev() {
            self.words.copy_within(at..end, at + earlier + 1);
            (self.words[at + earlier], end) = (word, at);
        }
    }

    /// Applies an operation that can only remove members.
    fn filter(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        let mut next = 0;
        self.words.retain_mut(|word| {
            let found = other.find_from(next, word.position);
            next = found.map_or(next, |at| at + 1);
            word.bits = combine(word.bits, found.map_or(0, |at| other.words[at].bits));
            word.bits != 0
        });
    }
}

impl<I: Idx> Default for BitSet<I> {
    fn default() -> Self {
        Self::new()
    }
}

impl<I: Idx> Extend<I> for BitSet<I> {
    fn extend<T: IntoIterator<Item = I>>(&mut self, members: T) {
        members.into_iter().for_each(|member| self.insert(member));
    }
}

impl<I: Idx> FromIterator<I> for BitSet<I> {
    fn from_iter<T: IntoIterator<Item = I>>(members: T) -> Self {
        let mut set = Self::new();
        set.extend(members);
        set
    }
}

impl<I: Idx> fmt::Debug for BitSet<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
