//! Spill code, the last steps, and the answer.

use tacflow::ir::{Action, Body, Edit, Place, Statement, StmtId, VarId, VarSet};
use tacflow::lesson::Rewriting;

use super::super::Check;
use super::super::scene::{Said, ids, members};
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} has several webs, which need not share a register. {} {is a name|are names} for one each.", |s| {
        s.all(1, |part: VarId| s.body.variables.unversioned(part) == s.body.variables.unversioned(s.var(0)))
            && s.list(1).len() + usize::from(s.demand().nodes.contains(s.var(0))) > 1
    }),
    ("{} has no register, so it lives in the slot {}.", |s| s.own_round().outcome().register[s.var(0)].is_none() && s.words(1) == format!("spill[{}]", s.number(1))),
    ("The value that {} has on entry goes there at once.", |s| s.next_body().all().any(|id| id >= s.body.statements.len() && s.is_store(id) && s.next_body().named_reads(id).contains(s.var(0)))),
    ("{} {reads|read} {}, so a load comes before.", |s| s.all(0, |id| s.body.named_reads(id).contains(s.var(1)) && s.added_beside(id, -1).any(|it| !s.is_store(it)))),
    ("{} {writes|write} {}, so a store comes after.", |s| s.all(0, |id| s.body.writes(id).contains(s.var(1)) && s.added_beside(id, 1).any(|it| s.is_store(it)))),
    ("{} may give {} a new array, so a store comes after.", |s| s.all(0, |id: StmtId| {
        s.body.statements[id].places().iter().any(|it| it.holder() == Some(s.var(1))) && s.added_beside(id, 1).any(|it| s.is_store(it))
    })),

    ("Nothing spills in this round, so each variable is replaced by its register.", |s| s.demand().nodes.iter().all(|var| s.own_round().outcome().register[var].is_some())),
    ("{} {gets its value|get their values} from outside, by name, and {is|are} then copied to {its register|their registers}.", |s| s.all(0, |var: VarId| {
        let is_read = s.body.statements.iter().any(|it| matches!(it.action, Action::Read(_)) && it.assigned().any(|own| own == var));
        (is_read || s.live.on_entry().contains(var)) && s.added().any(|it| it.assignment().is_some_and(|(_, from)| from.as_var() == Some(var)))
    })),
    ("{} {is|are} live at exit, so {its name gets its|their names get their} last value there.", |s| s.all(0, |var| s.turn().done.study.at_exit.contains(var) && s.is_given(var))),
    ("This program has no output, so each value that may be the last of {} is copied to that name.", |s| s.has_no_output() && s.all(0, |var| s.is_given(var))),
    ("{} now {copies|copy} a register to itself, and {goes|go}.", |s| s.all(0, |id: StmtId| {
        let (to, from) = s.body.statements[id].assignment().unwrap();
        s.own_round().outcome().register[to] == s.own_round().outcome().register[from.as_var().unwrap()] && s.turn().done.log().edits.contains(&Edit::Remove(id))
    })),

    ("Kept in memory for want of a register: {}.", |s| {
        let has_none = |round: &'_ tacflow::registers::Round| round.demand.nodes.iter().filter(|&var| round.outcome().register[var].is_none()).collect::<VarSet>().minus(&round.demand.carriers);
        s.ids(0) == members(&VarSet::union_of(s.turn().done.allocation.rounds.iter().map(has_none)))
    }),
    ("The greatest pressure is {}.", |s| {
        let points = s.body.all().flat_map(|id| [s.before(id), s.after(id)]);
        points.map(|at| s.live_at(at).within(&s.demand().nodes).len()).max().unwrap_or(0) == s.number(0)
    }),
    ("{} needs {} at once, so no spilling can make do with {}", |s| {
        let fixed: VarSet = s.demand().fixed.keys().copied().collect();
        let count = |own: VarSet, at| ids(own.within(&s.demand().nodes).iter().chain(s.live_at(at).within(&fixed).iter())).len();
        let needs = [count(s.body.named_reads(s.id(0)), s.before(s.id(0))), count(s.body.writes(s.id(0)), s.after(s.id(0)))];
        needs.contains(&s.number(1)) && s.number(1) > s.number(2)
    }),
];

impl<'a> Said<'a> {
    /// The function as the next round finds it.
    fn next_body(&self) -> &'a Body {
        self.turn().done.allocation.rounds[self.turn().round + 1].demand.body()
    }

    fn is_store(&self, id: StmtId) -> bool {
        matches!(self.next_body().statements[id].action, Action::Assign(Place::Memory(_), _))
    }

    /// The statements that this round has added just above or just below one.
    fn added_beside(&self, id: StmtId, direction: isize) -> impl Iterator<Item = StmtId> {
        let (body, at) = (self.next_body(), self.next_body().before(id));
        let beside = (1..).map_while(move |far| {
            body.code(at.block).get(at.offset.checked_add_signed(far * direction)?).copied()
        });
        beside.take_while(|&it| it >= self.body.statements.len())
    }

    /// The statements that the last steps add.
    fn added(&self) -> impl Iterator<Item = &'a Statement> {
        self.turn().done.log().after.statements.iter().skip(self.body.statements.len())
    }

    fn is_given(&self, var: VarId) -> bool {
        self.added().any(|it| it.assigned().eq([var]))
    }
}
