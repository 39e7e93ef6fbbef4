//! What the edges of a graph cannot say of a `finally` body, which has one copy: control leaves it
//! for wherever it was going when it came in.

use super::{StmtId, Target, VarSet};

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
pub struct Passage {
    /// Where it goes.
    pub to: Target,
    /// Whether it is an exception from within the statement.
    pub is_exception: bool,
    /// The `finally` bodies that it leaves, by their first statements, and the errand that it
    /// resumes after each.
    pub resumes: Vec<(StmtId, Errand)>,
    /// Its errand, if it enters a `finally` body.
    pub starts: Option<Errand>,
    /// The variables that lose their values on the way, as an `except` clause's name does.
    pub unbinds: VarSet,
}

/// The errands on which control may have entered each `finally` body that it is now in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Errands(Vec<(StmtId, Errand)>);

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
        let started: Vec<_> = open()
            .filter_map(|passage| match passage.to {
                Target::Statement(body) => Some((body, passage.starts?)),
                Target::Exit => None,
            })
            .collect();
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
