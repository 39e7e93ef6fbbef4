//! Dead stores, and reads that may find no value.

use tacflow::ir::print::Printer;
use tacflow::ir::{Action, Edit, Flow, StmtId, Term, VarId, is_temporary};

use super::Check;
use super::scene::{Ids, Said, closure, ids, members};
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} at {}", |s| s.body.reads(s.id(1)).plus(&s.statement(1).operands()).contains(s.var(0)) && s.may_be_unset(s.var(0), s.id(1))),
    ("{} writes {}, but no path reads {it|them} before the next write or the exit.", |s| s.is_whole_write() && s.all(1, |var| !s.live_at(s.after(s.id(0))).contains(var))),
    ("{} writes {}, but only stores that are now gone read {it|them}.", |s| s.is_whole_write() && s.readers().is_subset(&s.gone())),
    ("{} writes {}, but that value was read only by {}, now gone.", |s| s.is_whole_write() && s.readers() == s.ids(2) && s.ids(2).is_subset(&s.gone())),
    ("If it would have stopped the run, by {}, that error goes with it.", |s| {
        let signs = if s.words(0) == "dividing by zero" { ['/', '%'] } else { ['[', '*'] };
        let statement = &s.body.statements[s.lit()];
        statement.summary().map_or_else(|| Printer::of(s.body).action(statement).text.contains(signs), |summary| summary.may_raise)
    }),
    ("This program prints nothing, returns nothing and calls nothing, so every name but temporaries is taken to be live at exit.", |s| {
        s.has_no_output() && s.body.variables.each().all(|var| is_temporary(&s.body.variables[var]) || s.study.at_exit.contains(var))
    }),
    ("{} {writes|write} only what is dead, but may do more than that, and so {stays|stay}.", |s| s.all(0, |id: StmtId| !s.body.writes(id).is_empty() && !s.body.effects(id).conduct.is_pure() && !s.gone().contains(&id.index()))),
];

impl Said<'_> {
    pub fn has_no_output(&self) -> bool {
        self.study.program.bodies.iter().flat_map(|body| &body.statements).all(|each| {
            !each.calls()
                && !matches!(each.action, Action::Print(..))
                && !matches!(each.flow, Flow::Return(Some(_)))
        })
    }

    fn next_statements(&self, id: StmtId) -> Vec<StmtId> {
        let block = self.body.homes[id];
        let is_last = id == self.body.last(block).unwrap();
        let blocks: Vec<_> = if is_last {
            self.cfg.successors(block).collect()
        } else {
            self.cfg.handlers(block).collect()
        };
        let leaders = blocks.into_iter().map(|to| self.body.code(to)[0]);
        leaders.chain((!is_last).then_some(id + 1)).collect()
    }

    /// What can run after `starts`, those included, before a write of `var` is past.
    fn until_written(&self, starts: Vec<StmtId>, var: VarId) -> Vec<StmtId> {
        let onward = |id: StmtId| match self.body.writes(id).contains(var) {
            true => {
                let handlers = self.cfg.handlers(self.body.homes[id]);
                handlers.map(|to| self.body.code(to)[0]).collect()
            }
            false => self.next_statements(id),
        };
        closure(starts, onward).into_iter().collect()
    }

    fn may_be_unset(&self, var: VarId, at: StmtId) -> bool {
        let can_unbind = self
            .body
            .statements
            .iter()
            .filter_map(|each| each.summary())
            .any(|it| it.unbinds.contains(var))
            || self
                .body
                .listing
                .statements
                .iter()
                .any(|each| each.text.starts_with("except") && each.text.contains(" as "));
        can_unbind || self.until_written(vec![StmtId::new(0)], var).contains(&at)
    }

    fn is_whole_write(&self) -> bool {
        self.ids(1) == members(&self.body.writes(self.id(0)))
    }

    /// The statements that can read what the first noun writes. A phi reads at the end of a predecessor.
    fn readers(&self) -> Ids {
        let of = |var| {
            let onward = self.until_written(self.next_statements(self.id(0)), var);
            let passed = onward.iter().copied().filter(|&id| !self.body.writes(id).contains(var));
            let left = passed
                .chain([self.id(0)])
                .filter(|&id| self.body.last(self.body.homes[id]) == Some(id));
            let phis = left.map(|id| self.body.homes[id]).flat_map(|from| {
                self.cfg.successors(from).flat_map(move |to| self.body.entering(to, Some(from)))
            });
            let phis =
                phis.filter(|(.., operand)| *operand == Some(&Term::Var(var))).map(|(phi, ..)| phi);
            ids(onward.iter().copied().filter(|&id| self.body.reads(id).contains(var)).chain(phis))
        };
        self.body.writes(self.id(0)).iter().flat_map(of).collect()
    }

    /// The dead stores that the steps so far have removed.
    fn gone(&self) -> Ids {
        ids(self.log().edits[..self.done as usize].iter().filter_map(Edit::statement))
    }
}
