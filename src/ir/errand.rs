//! What the edges of a graph cannot say of a `finally` body, which has one copy: control leaves it
//! for wherever it was going when it came in.

use super::{BlockId, Target, VarSet};

/// What exceptions and `finally` bodies add to the ways on from a statement or a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unwinding<At = BlockId> {
    /// Where an exception in it can be caught.
    pub handlers: Vec<At>,
    /// Why control takes each of its ways on, if that matters for any of them.
    pub passages: Vec<Passage<At>>,
}

impl<At: Copy> Unwinding<At> {
    /// The same, by another kind of place.
    pub fn map<To>(&self, convert: impl Fn(At) -> To) -> Unwinding<To> {
        let passage = |passage: &Passage<At>| Passage {
            to: passage.to.map(&convert),
            is_exception: passage.is_exception,
            resumes: passage
                .resumes
                .iter()
                .map(|&(body, errand)| (convert(body), errand))
                .collect(),
            starts: passage.starts,
            unbinds: passage.unbinds.clone(),
        };
        Unwinding {
            handlers: self.handlers.iter().copied().map(&convert).collect(),
            passages: self.passages.iter().map(passage).collect(),
        }
    }
}

/// Where control is going while it runs a `finally` body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Errand {
    GoOn,
    Break,
    Continue,
    Return,
    Raise,
}

/// One reason for which control goes from a statement to a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage<At = BlockId> {
    /// Where it goes.
    pub to: Target<At>,
    /// Whether it is an exception from within the statement.
    pub is_exception: bool,
    /// The `finally` bodies that it leaves, by where they start, and the errand that it
    /// resumes after each.
    pub resumes: Vec<(At, Errand)>,
    /// Its errand, if it enters a `finally` body.
    pub starts: Option<Errand>,
    /// The variables that lose their values on the way, as an `except` clause's name does.
    pub unbinds: VarSet,
}

/// The errands on which control may have entered each `finally` body that it is now in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Errands(Vec<(BlockId, Errand)>);

impl Errands {
    /// Whether control can take `passage`.
    pub fn allow(&self, passage: &Passage) -> bool {
        passage.resumes.iter().all(|errand| self.0.contains(errand))
    }

    /// The errands after one of `passages`, which all go the same way, unless none can be taken.
    /// A way without any is always open.
    pub fn after(&self, passages: &[Passage]) -> Option<Self> {
        let open = || passages.iter().filter(|passage| self.allow(passage));
        if !passages.is_empty() && open().next().is_none() {
            return None;
        }
        let started: Vec<_> =
            open().filter_map(|passage| passage.to.inside().zip(passage.starts)).collect();
        let mut errands = self.0.clone();
        for (over, _) in open().flat_map(|passage| &passage.resumes).chain(&started) {
            errands.retain(|(body, _)| body != over);
        }
        errands.extend(started);
        errands.sort_unstable();
        errands.dedup();
        Some(Self(errands))
    }
}
