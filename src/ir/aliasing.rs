//! What can change the value of an expression.
//!
//! Two places in memory may be the same, unless they lie in two arrays that the function makes.

use super::{Access, Body, Effects, Expr, Place, Statement, Term, VarId, VarSet, Variables};

/// The variables that never hold anything but an array that is made for them.
#[derive(Clone, Debug, Default)]
pub struct Arrays(VarSet);

/// How a statement may change the value of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It writes a variable that the expression reads, by name or through a pointer.
    Write(VarId),
    /// It stores to memory.
    Store,
    /// It calls a function.
    Call,
}

impl Arrays {
    /// Those of `body`.
    pub fn of(body: &Body) -> Self {
        let mut others = body.variables.in_memory();
        others.extend(body.variables.parameters.iter().copied());
        let mut made = VarSet::new();
        for statement in &body.statements {
            let last = statement.assignment().and_then(|(_, value)| value.terms.last());
            match last.is_some_and(|term| term.conduct().allocates) {
                true => made.extend(statement.assigned()),
                false => others.extend(statement.assigned()),
            }
        }
        Self(made.minus(&others))
    }

    /// The one of them in which a place lies, given the terms that would load from there.
    pub fn holding(&self, load: &[Term]) -> Option<VarId> {
        let [operands @ .., Term::Load(Access::Index)] = load else { return None };
        let [Term::Var(array)] = operands[..Expr::start_of_last(operands)] else { return None };
        self.0.contains(array).then_some(array)
    }

    /// The one of them into which a statement stores, if it can store nowhere else.
    pub fn stored_into(&self, statement: &Statement) -> Option<VarId> {
        let [Place::Memory(load)] = statement.places() else { return None };
        self.holding(&load.terms).filter(|_| statement.terms().all(|it| !it.conduct().stores))
    }

    /// For each load of an expression, the one of them that it is from.
    pub fn loaded_by(&self, terms: &[Term]) -> impl Iterator<Item = Option<VarId>> {
        let loads = (0..terms.len()).filter(|&at| terms[at].conduct().loads);
        loads.map(|at| self.holding(&terms[..=at]))
    }

    /// How `statement` may change the value of an expression, if it can.
    pub fn change(
        &self,
        statement: &Statement,
        terms: &[Term],
        variables: &Variables,
    ) -> Option<Change> {
        let Effects { writes, may_write, conduct, .. } = Effects::of(statement, variables);
        let mut read = terms.iter().filter_map(Term::var);
        let loads = self.loaded_by(terms).next().is_some();
        let pointed_to = || writes.within(&variables.address_taken).iter().find(|_| loads);
        if let Some(var) = read.clone().find(|&var| writes.contains(var)).or_else(pointed_to) {
            return Some(Change::Write(var));
        }
        let into = self.stored_into(statement);
        let may_be_same = |from: Option<VarId>| from.zip(into).is_none_or(|(a, b)| a == b);
        let is_hit = read.any(|var| may_write.contains(var))
            || conduct.stores && self.loaded_by(terms).any(may_be_same);
        is_hit.then_some(if conduct.calls { Change::Call } else { Change::Store })
    }
}
