//! Spill slots: `spill[0]`, `spill[1]` and so on.
//!
//! To an analysis they are the elements of an array. To a run they are part of the call's frame.

use super::{Access, Body, Constant, Expr, Place, Term, VarId, VarSet};

/// What the array of slots is called, with primes after it if that name is taken.
pub const SLOTS: &str = "spill";

impl Expr {
    /// `array[number]`
    pub fn slot(array: VarId, number: usize) -> Self {
        Self::apply(Term::Load(Access::Index), [Term::Var(array).into(), (number as i64).into()])
    }
}

impl Body {
    /// Its arrays of slots: locals that are called [`SLOTS`], and are only ever indexed by a number.
    pub fn slot_arrays(&self) -> VarSet {
        let variables = &*self.variables;
        let is_named = |&var: &VarId| {
            variables[var].trim_end_matches('\'') == SLOTS
                && !variables.is_in_memory(var)
                && !variables.parameters.contains(&var)
        };
        let mut arrays: VarSet = variables.each().filter(is_named).collect();
        for statement in &self.statements {
            if arrays.is_empty() {
                break;
            }
            let mut terms: Vec<_> = statement.terms().collect();
            if let [Place::Memory(load)] = statement.places() {
                terms.insert(load.terms.len() - 1, &load.terms[load.terms.len() - 1]);
            }
            let is_indexed = |at: usize| {
                matches!(
                    terms[at + 1..],
                    [Term::Constant(Constant::Integer(_)), Term::Load(Access::Index), ..]
                )
            };
            let bare =
                (0..terms.len()).filter(|&at| !is_indexed(at)).filter_map(|at| terms[at].var());
            arrays.difference_with(&bare.chain(statement.assigned()).collect());
            arrays.difference_with(&statement.operands());
        }
        arrays
    }
}
