//! Spill code: a variable gets a slot, a load before each read, and a store after each write.
//!
//! Each statement gets a carrier of its own for it. An input needs none, since it can go straight from
//! its name to the slot.

use rustc_hash::FxHashMap;

use super::allocator::Allocator;
use super::{Demand, Reason};
use crate::ir::{Action, Effects, Expr, Place, SLOTS, Statement, StmtId, Term, VarId, VarSet};
use crate::limits::Exceeded;

/// One part of spilling a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spill {
    /// It gets the slot that has this number. A value that it has on entry goes there at once.
    Slot(usize),
    /// This statement reads it or writes it.
    Mention(StmtId),
}

impl Allocator<'_> {
    pub(super) fn spill(
        &mut self,
        round: usize,
        demand: &Demand,
        spilled: &VarSet,
    ) -> Result<(), Exceeded> {
        let (body, on_entry) = (demand.body(), demand.live.on_entry());
        let mut mentions: FxHashMap<VarId, Vec<StmtId>> = FxHashMap::default();
        for id in body.all() {
            let Effects { named, writes, .. } = body.effects(id);
            named
                .plus(&writes)
                .within(spilled)
                .iter()
                .for_each(|var| mentions.entry(var).or_default().push(id));
        }
        for var in spilled.iter() {
            self.rewriter.step(Reason::Spill(round, var, Spill::Slot(self.slots.len())))?;
            let array =
                *self.slot_array.get_or_insert_with(|| self.rewriter.add_variable(SLOTS.into()));
            let slot = Expr::slot(array, self.slots.len());
            if on_entry.contains(var) {
                self.on_entry(demand, store(&slot, var));
            }
            for id in mentions.remove(&var).unwrap_or_default() {
                self.rewriter.part(Reason::Spill(round, var, Spill::Mention(id)))?;
                self.carry(id, var, &slot, demand.made_by(id) == Some(var));
            }
            self.nodes.remove(var);
            self.slots.insert(var, slot);
        }
        Ok(())
    }

    /// Makes a statement take `var` from its `slot`, and put it back if it writes it or `makes` its array.
    fn carry(&mut self, id: StmtId, var: VarId, slot: &Expr, makes: bool) {
        let body = self.rewriter.body();
        let Effects { named, writes, .. } = body.effects(id);
        let is_input = matches!(body.statements[id].action, Action::Read(_));
        let (mut at, mut source) = (body.before(id), var);
        if named.contains(var) || !is_input {
            let carrier = self.versions.add(&mut self.rewriter, var);
            let renamed = |other| if other == var { carrier } else { other };
            self.nodes.insert(carrier);
            self.carriers.insert(carrier);
            if named.contains(var) {
                self.rewriter.insert(at, Statement::assign(carrier, slot.clone()));
                at = at.next();
            }
            self.rewriter.update(id, |statement| {
                statement.rename_reads(renamed);
                if !is_input {
                    statement.rename_writes(renamed);
                }
            });
            source = if is_input && writes.contains(var) { var } else { carrier };
        }
        if writes.contains(var) || makes {
            self.rewriter.insert(at.next(), store(slot, source));
        }
    }
}

fn store(slot: &Expr, var: VarId) -> Statement {
    Action::Assign(Place::Memory(slot.clone()), Term::Var(var).into()).into()
}
