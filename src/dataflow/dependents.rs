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

/// The facts that some statements may change. A place counts once, however often it is written.
pub struct Changes<'a> {
    /// What the facts depend on.
    pub dependents: &'a Dependents,
    /// The facts.
    pub facts: FactSet,
    written: VarSet,
    /// The function's own arrays that have been stored into, and whether anything else has.
    stored: (VarSet, bool),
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
        let mut changes = self.changes();
        changes.add(statement);
        changes.facts
    }

    /// The changes of no statement.
    pub fn changes(&self) -> Changes<'_> {
        let (facts, written, stored) = Default::default();
        Changes { dependents: self, facts, written, stored }
    }

    /// Those of some `facts` that a statement's calls cannot change before it computes them.
    pub fn spared_by_calls(&self, statement: &Statement, facts: &FactSet) -> FactSet {
        let mut spared = facts.clone();
        if statement.calls() {
            spared.difference_with(&self.loading);
            self.variables
                .in_memory()
                .iter()
                .for_each(|var| spared.difference_with(&self.using[var]));
        }
        spared
    }
}

impl Changes<'_> {
    /// Adds those of a statement.
    pub fn add(&mut self, statement: &Statement) {
        let Dependents { using, loading, roaming, indexing, arrays, variables } = self.dependents;
        let Effects { writes, may_write, conduct, .. } = Effects::of(statement, variables);
        for var in writes.plus(&may_write).minus(&self.written).iter() {
            self.written.insert(var);
            self.facts.union_with(&using[var]);
        }
        let is_pointed_to = !writes.within(&variables.address_taken).is_empty();
        match (arrays.stored_into(statement), &mut self.stored) {
            (Some(array), (own, _)) if !own.contains(array) => {
                own.insert(array);
                self.facts.union_with(&roaming.plus(&indexing[array]));
            }
            (None, (_, anywhere @ false)) if conduct.stores || is_pointed_to => {
                *anywhere = true;
                self.facts.union_with(loading);
            }
            _ => {}
        }
    }
}
