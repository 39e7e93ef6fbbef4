//! Stretches of source text.

use std::ops::Range;

/// A range of bytes in the source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    // Half the size of a `Range<usize>`: there is one for every token.
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        let narrow = |offset| u32::try_from(offset).expect("inputs are far smaller than 4 GB");
        Self { start: narrow(start), end: narrow(end) }
    }

    /// The empty span at `offset`.
    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// The offset of the first byte.
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The offset just past the last byte.
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// The span as a range, for slicing the source.
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}
