//! Chains and webs.

use std::collections::BTreeSet;

use tacflow::ir::{StmtId, VarId};

use super::super::Check;
use super::super::scene::{Said, closure};
use crate::allocating::{definitions_of, reads_of};
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("The value of {} from {} can be read at {}.", |s| s.reads_from(1) == s.chain(2)),
    ("The value of {} from {} is never read.", |s| s.reads_from(1).is_empty()),
    ("{} can read the value of {} from {}.", |s| s.chain(2) == s.reaching(s.id(0), s.var(1))),
    ("No write of {} reaches these reads.", |s| s.narration().spotlight.evidence.iter().all(|&id| s.reaching(id, s.var(0)).is_empty())),
    ("Shared reads tie these values of {} together, so they are one web.", |s| {
        let (var, own) = (s.var(0), &s.narration().spotlight.statements);
        let meets = |a| definitions_of(s.study, var).into_iter().filter(move |&b| !reads_of(s.study, a, var).is_disjoint(&reads_of(s.study, b, var)));
        let tied = closure([Some(own[0])], meets);
        own.iter().all(|&id| tied.contains(&Some(id))) || s.cfg.blocks.iter().any(|block| !block.reachable)
    }),
    ("{} {has|have} more than one web.", |s| s.all(0, |var| definitions_of(s.study, var).len() > 1 || s.cfg.blocks.iter().any(|block| !block.reachable))),
    ("No chain of a variable that it names starts or ends at {}.", |s| s.body.writes(s.id(0)).is_empty() && s.body.named_reads(s.id(0)).iter().all(|var| s.reaching(s.id(0), var).is_empty())),
];

impl Said<'_> {
    /// The statements that a noun lists, and none for the entry or the exit.
    fn chain(&self, noun: usize) -> BTreeSet<Option<StmtId>> {
        self.list(noun)
            .iter()
            .map(|&end| (end < self.body.statements.len()).then(|| end.into()))
            .collect()
    }

    fn reads_from(&self, noun: usize) -> BTreeSet<Option<StmtId>> {
        reads_of(self.study, self.chain(noun).pop_first().unwrap(), self.var(0))
    }

    fn reaching(&self, reader: StmtId, var: VarId) -> BTreeSet<Option<StmtId>> {
        definitions_of(self.study, var)
            .into_iter()
            .filter(|&it| reads_of(self.study, it, var).contains(&Some(reader)))
            .collect()
    }
}
