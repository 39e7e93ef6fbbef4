//! The last steps: each variable becomes its register, and values cross the function's edges.
//!
//! Whoever runs the function knows its inputs and results by name, so those names stay, and are
//! copied to and from registers.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::allocator::Allocator;
use super::{Allocation, Reason, Round, arrays};
use crate::cfg::{Cfg, Node};
use crate::dataflow::{Direction, Effect, Meet, Problem, Strategy};
use crate::ir::{Action, Body, Flow, Place, Statement, StmtId, Term, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// One of the last steps.
#[derive(Clone, Debug)]
pub enum Finishing {
    /// Each variable is replaced by its register.
    Rename,
    /// These inputs are moved into their registers: on entry, or where they are read.
    MoveIn(VarSet),
    /// These variables are live at exit, and are given their values there.
    MoveOut(VarSet),
    /// These variables are to be kept, and are given each value that may be their last.
    Keep(VarSet),
    /// These statements now copy a register to itself, and are removed.
    Drop(Vec<StmtId>),
}

/// What a statement of the result may be that more registers, or better luck with them, would have saved.
enum Traffic {
    Load,
    Store,
    Copy,
}

impl Allocation {
    /// How many of some statements of the result are loads, stores and copies.
    pub fn traffic(&self, statements: impl Iterator<Item = StmtId>) -> [usize; 3] {
        let (body, registers) =
            (&*self.rewrite.log.after, self.registers.clone().unwrap_or_default());
        let (arrays, mut counts) = (body.slot_arrays(), [0; 3]);
        let is_slot =
            |terms: &[Term]| matches!(*terms, [Term::Var(array), _, _] if arrays.contains(array));
        for id in statements {
            let kind = match &body.statements[id].action {
                Action::Assign(Place::Memory(load), _) if is_slot(&load.terms) => Traffic::Store,
                Action::Assign(_, value) if is_slot(&value.terms) => Traffic::Load,
                Action::Assign(Place::Var(to), value)
                    if registers.contains(*to)
                        && value.as_var().is_some_and(|from| registers.contains(from)) =>
                {
                    Traffic::Copy
                }
                _ => continue,
            };
            counts[kind as usize] += 1;
        }
        counts
    }
}

impl Allocator<'_> {
    /// Finishes after a `round` in which nothing spills. Returns the variables that are registers.
    pub(super) fn finish(&mut self, round: &Round) -> Result<VarSet, Exceeded> {
        let (demand, body) = (&*round.demand, round.demand.body());
        let (open, last_writes) = (demand.open(), self.last_writes()?);
        let on_entry = demand.live.on_entry().within(&open);
        let reads: Vec<_> = body
            .all()
            .filter(|&id| matches!(body.statements[id].action, Action::Read(_)))
            .collect();
        let read: VarSet = reads.iter().flat_map(|&id| body.statements[id].assigned()).collect();

        // A register can take over the name of a variable that will no longer be mentioned.
        let mut named = on_entry.plus(&read).plus(self.task.at_exit).plus(self.task.kept);
        named.extend(body.variables.parameters.iter().copied());
        let homes = self.rename(round, &open.minus(&named))?;
        let home = |var: VarId| homes.get(&var).copied().unwrap_or(var);

        let inputs = on_entry.plus(&read.within(&open));
        if !inputs.is_empty() {
            self.rewriter.step(Reason::Finish(Finishing::MoveIn(inputs)))?;
        }
        let move_in = |var: VarId| Statement::copy(home(var), Term::Var(var));
        on_entry.iter().for_each(|var| self.on_entry(demand, move_in(var)));
        for id in reads {
            let own: Vec<_> = body.effects(id).writes.within(&open).iter().map(move_in).collect();
            own.into_iter().rev().for_each(|statement| self.insert_after(id, statement));
        }
        self.move_out(home)?;
        self.keep(&last_writes)?;
        self.drop_idle_copies()?;
        Ok(demand.nodes.iter().map(home).collect())
    }

    /// Returns the register of each node, as a variable. It may be one of those that are `spare`.
    fn rename(
        &mut self,
        round: &Round,
        spare: &VarSet,
    ) -> Result<BTreeMap<VarId, VarId>, Exceeded> {
        let (body, rewriter) =
            (round.demand.body(), self.rewriter.step(Reason::Finish(Finishing::Rename))?);
        let mut registers: BTreeMap<_, _> =
            self.fixed.iter().map(|(&var, &number)| (number, var)).collect();
        let spare: BTreeMap<_, _> = spare.iter().map(|var| (&body.variables[var], var)).collect();
        let mut homes = BTreeMap::new();
        for (var, number) in
            round.outcome().register.iter_enumerated().filter_map(|(var, it)| Some((var, (*it)?)))
        {
            let register = registers.entry(number).or_insert_with(|| {
                let name = self.task.bank.name(number);
                spare.get(&*name).copied().unwrap_or_else(|| rewriter.add_variable(name))
            });
            homes.insert(var, *register);
        }
        let home = |var: VarId| homes.get(&var).copied().unwrap_or(var);
        for id in body.all() {
            rewriter.update(id, |statement| {
                statement.rename_reads(home);
                if !matches!(statement.action, Action::Read(_)) {
                    statement.rename_writes(home);
                }
            });
        }
        Ok(homes)
    }

    fn move_out(&mut self, home: impl Fn(VarId) -> VarId) -> Result<(), Exceeded> {
        let results = self.results.iter().filter(|(var, _)| !self.fixed.contains_key(var));
        let value = |web: VarId| {
            self.slots.get(&web).cloned().unwrap_or_else(|| Term::Var(home(web)).into())
        };
        let copies: Vec<_> =
            results.map(|(&var, &web)| Statement::assign(var, value(web))).collect();
        let cfg = Cfg::of(self.rewriter.body());
        if copies.is_empty() || !cfg.blocks.iter().any(Node::can_exit) {
            return Ok(());
        }
        self.rewriter.step(Reason::Finish(Finishing::MoveOut(
            copies.iter().flat_map(Statement::assigned).collect(),
        )))?;
        for way in cfg.blocks.iter().flat_map(|block| &block.exits).map(|exit| exit.way) {
            let block = match cfg.body.flow(way.from) {
                Flow::Next | Flow::Goto(_) | Flow::Return(_) | Flow::Halt(_) => way.from,
                _ => self.rewriter.split(way),
            };
            self.rewriter.look_at(copies.len())?;
            for copy in &copies {
                self.rewriter.insert(self.rewriter.body().before_terminator(block), copy.clone());
            }
        }
        Ok(())
    }

    /// The statements that may give a kept variable its last value, each with that variable and with
    /// which of its [written](Self::written) variables that is.
    fn last_writes(&self) -> Result<Vec<(StmtId, VarId, usize)>, Exceeded> {
        let (body, variables) = (self.task.body, &self.task.body.variables);
        let mut kept = self
            .task
            .kept
            .minus(self.task.at_exit)
            .minus(&variables.in_memory())
            .minus(&body.slot_arrays());
        self.fixed.keys().for_each(|&register| kept.remove(register));
        if kept.is_empty() {
            return Ok(Vec::new());
        }
        let own = Rc::clone(body);
        let of_statement =
            move |id| Effect { generated: VarSet::new(), killed: own.effects(id).writes };
        let problem = Problem {
            boundary: kept.clone(),
            ..Problem::new(Direction::Backward, Meet::Union, kept, of_statement)
        };
        let lasting =
            problem.solve(&Cfg::of(body).into(), Strategy::default(), &mut Budget::default())?;
        let (mut cursor, mut found) = (lasting.cursor(), Vec::new());
        for (at, id) in body.layout().flat_map(|block| body.walk(block).rev()) {
            let after = cursor.seek(at.next());
            let own = self
                .written(body, id)
                .into_iter()
                .enumerate()
                .filter(|&(_, var)| after.contains(var));
            found.extend(own.map(|(nth, var)| (id, var, nth)));
        }
        Ok(found)
    }

    /// The variables that a statement writes, and then any to which it may give a new array.
    fn written(&self, body: &Body, id: StmtId) -> Vec<VarId> {
        let statement = &body.statements[id];
        statement
            .assigned()
            .chain(arrays::holder(statement).filter(|_| self.makers.contains(id)))
            .collect()
    }

    fn keep(&mut self, last_writes: &[(StmtId, VarId, usize)]) -> Result<(), Exceeded> {
        let sourced = last_writes
            .iter()
            .map(|&(id, var, nth)| (id, var, self.written(self.rewriter.body(), id)[nth]));
        let due: Vec<_> = sourced.filter(|(_, var, source)| var != source).collect();
        if !due.is_empty() {
            self.rewriter.step(Reason::Finish(Finishing::Keep(
                due.iter().map(|&(_, var, _)| var).collect(),
            )))?;
        }
        due.into_iter().for_each(|(id, var, source)| {
            self.insert_after(id, Statement::copy(var, Term::Var(source)))
        });
        Ok(())
    }

    fn drop_idle_copies(&mut self) -> Result<(), Exceeded> {
        let body = self.rewriter.body();
        let is_idle = |&id: &StmtId| {
            let copy = body.statements[id]
                .assignment()
                .filter(|(var, value)| value.as_var() == Some(*var));
            copy.is_some_and(|(var, _)| !body.variables.is_in_memory(var))
        };
        let idle: Vec<_> = body.all().filter(is_idle).collect();
        if !idle.is_empty() {
            self.rewriter.step(Reason::Finish(Finishing::Drop(idle.clone())))?;
        }
        idle.into_iter().for_each(|id| self.rewriter.remove(id));
        Ok(())
    }

    fn insert_after(&mut self, id: StmtId, statement: Statement) {
        self.rewriter.insert(self.rewriter.body().before(id).next(), statement);
    }
}
