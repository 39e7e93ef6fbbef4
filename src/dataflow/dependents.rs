//! Which facts a statement kills, where each fact is about the value of some terms.
//!
//! It answers [`Arrays::change`] for all the facts at once.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{FactId, FactSet};
use crate::ir::{Arrays, Effects, Statement, Term, VarId, VarSet, Variables};

/// The facts that depend on each variable, and on memory.
pub struct Dependents {
    /// Those that read each variable.
    pub using: IndexVec<VarId, FactSet>,
    loading: FactSet,
    /// Those that load from anywhere but the function's own arrays.
    roaming: FactSet,
    /// Those that load from each of those arrays.
    indexing: IndexVec<VarId, FactSet>,
    arrays: Arrays,
    variables: Rc<Variables>,
}

impl Dependents {
    /// No facts yet. Places in two of the `arrays` are never the same.
    pub fn new(variables: &Rc<Variables>, arrays: Arrays) -> Self {
        let using: IndexVec<_, _> = index_vec![FactSet::new(); variables.count()];
        let (loading, roaming) = Default::default();
        let variables = Rc::clone(variables);
        Self { indexing: using.clone(), using, loading, roaming, arrays, variables }
    }

    /// Notes that `fact` depends on the value of some terms.
    pub fn add(&mut self, fact: FactId, terms: &[Term]) {
        terms.iter().filter_map(Term::var).for_each(|var| self.using[var].insert(fact));
        for array in self.arrays.loaded_by(terms) {
            self.loading.insert(fact);
            array.map_or(&mut self.roaming, |array| &mut self.indexing[array]).insert(fact);
        }
    }

    /// Those whose value a statement may change.
    pub fn changed_by(&self, statement: &Statement) -> FactSet {
        let Effects { writes, may_write, conduct, .. } = Effects::of(statement, &self.variables);
        let mut changed = self.reading(&writes.plus(&may_write));
        let is_pointed_to = !writes.within(&self.variables.address_taken).is_empty();
        if let Some(array) = self.arrays.stored_into(statement) {
            changed.union_with(&self.roaming.plus(&self.indexing[array]));
        } else if conduct.stores || is_pointed_to {
            changed.union_with(&self.loading);
        }
        changed
    }

    /// Those that a statement's calls may change, perhaps before it computes them.
    pub fn changed_by_calls(&self, statement: &Statement) -> FactSet {
        match statement.calls() {
            true => self.reading(&self.variables.in_memory()).plus(&self.loading),
            false => FactSet::new(),
        }
    }

    fn reading(&self, variables: &VarSet) -> FactSet {
        let mut found = FactSet::new();
        variables.iter().for_each(|var| found.union_with(&self.using[var]));
        found
    }
}
