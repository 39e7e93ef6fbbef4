//! The translation into three-address code.

use tacflow::ir::{StmtId, Target, VarSet, is_temporary};

use super::Check;
use super::scene::{Ids, Said, ids};
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} leaves the value in {}.",
        |s| s.statement(0).assigned().eq([s.var(1)]) && is_temporary(s.words(1)) && s.newly_lit().last() == Some(&s.number(0))),
    ("This takes {}.", |s| s.ids(0) == s.newly_lit()),
    ("{} {jumps|jump} to {}, which marks {}.",
        |s| s.all_jump_to(s.id(2)) && s.body.listing.statements[s.id(2)].tags.label.as_deref() == Some(s.words(1))),
    ("Backpatching sends {} to {}.", |s| s.all_jump_to(s.id(1))),
    ("No more than {} of the temporaries {is|are} needed at once.", |s| {
        let source = s.study.program.reading.source.text();
        let is_made = |name: &str| is_temporary(name) && !source.split(|c: char| !c.is_alphanumeric()).any(|word| word == name);
        let made: VarSet = s.body.variables.each().filter(|&var| is_made(&s.body.variables[var])).collect();
        let needed = |id| s.live_at(s.after(id)).plus(&s.body.writes(id)).within(&made).len();
        s.body.statements.indices().map(needed).max() == Some(s.number(0))
    }),
];

impl Said<'_> {
    /// The statements that this step is the first to light.
    fn newly_lit(&self) -> Ids {
        let earlier = self.told[..self.told.len() - 1].iter();
        &ids(self.narration().spotlight.statements.iter().copied())
            - &ids(earlier.flat_map(|step| step.spotlight.statements.iter().copied()))
    }

    fn all_jump_to(&self, target: StmtId) -> bool {
        let listed = &self.body.listing.statements;
        self.all(0, |id: StmtId| listed[id].code.flow.targets().any(|&to| to == Target::At(target)))
    }
}
