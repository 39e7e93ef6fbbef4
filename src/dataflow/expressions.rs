//! The expressions of a function, and what changes their values.
//!
//! An expression is an operator or a load with a variable in it, and no call. The comparison that
//! a jump tests is part of the jump, and is not one. Any two places in memory may be the same.

use std::collections::HashMap;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{FactId, FactSet};
use crate::ir::{Flow, Function, StmtId, Term, VarId, VarSet};

/// A longer expression is not tracked, though its parts are.
const MOST_TERMS: usize = 31;

/// The expressions of one function, numbered in order of first appearance.
pub struct Expressions {
    /// Each expression, in postfix order.
    pub all: IndexVec<FactId, Vec<Term>>,
    /// Those that each statement computes.
    pub computed: IndexVec<StmtId, FactSet>,
    using: IndexVec<VarId, FactSet>,
    /// Those that load from memory.
    loading: FactSet,
    function: Rc<Function>,
}

impl Expressions {
    /// Finds them. An `ignored` name counts as a constant.
    pub fn of(function: &Rc<Function>, ignored: &VarSet) -> Self {
        let using = index_vec![FactSet::new(); function.variables.len()];
        let mut this = Self {
            all: IndexVec::new(),
            computed: IndexVec::new(),
            using,
            loading: FactSet::new(),
            function: Rc::clone(function),
        };
        let mut ids = HashMap::new();
        for statement in &function.statements {
            let terms: Vec<_> = statement.terms().collect();
            let is_test = |at: usize| {
                at + 1 == terms.len()
                    && matches!(statement.flow, Flow::Branch { .. })
                    && !matches!(terms[at], Term::Load(_))
            };
            let (mut starts, mut computed) = (Vec::new(), FactSet::new());
            for (at, term) in terms.iter().enumerate() {
                let start = starts.drain(starts.len() - term.arity()..).next().unwrap_or(at);
                starts.push(start);
                let parts = &terms[start..=at];
                if (2..=MOST_TERMS).contains(&parts.len())
                    && !is_test(at)
                    && !matches!(term, Term::Convert(_, None))
                    && parts
                        .iter()
                        .any(|part| matches!(part, Term::Var(var) if !ignored.contains(*var)))
                    && !parts.iter().any(|part| {
                        matches!(part, Term::Call(..) | Term::Builtin(_) | Term::Opaque(..))
                    })
                {
                    computed.insert(
                        *ids.entry(format!("{parts:?}")).or_insert_with(|| this.add(parts)),
                    );
                }
            }
            this.computed.push(computed);
        }
        this
    }

    /// Those whose value a statement may change.
    pub fn changed_by(&self, id: StmtId) -> FactSet {
        let (statement, writes) = (&self.function.statements[id], self.function.writes(id));
        let mut changed = self.changed_by_calls(id);
        if statement.stores()
            || writes.iter().any(|var| self.function.address_taken().contains(var))
        {
            changed.union_with(&self.loading);
        }
        writes
            .iter()
            .chain(self.function.possible_writes(id).iter())
            .for_each(|var| changed.union_with(&self.using[var]));
        changed
    }

    /// Those that a statement's calls may change, perhaps before it computes them.
    pub fn changed_by_calls(&self, id: StmtId) -> FactSet {
        if !self.function.statements[id].calls() {
            return FactSet::new();
        }
        let mut changed = self.loading.clone();
        self.function.in_memory().iter().for_each(|var| changed.union_with(&self.using[var]));
        changed
    }

    fn add(&mut self, parts: &[&Term]) -> FactId {
        let id = self.all.push(parts.iter().copied().cloned().collect());
        for part in parts {
            match part {
                Term::Var(var) => self.using[*var].insert(id),
                Term::Load(_) => self.loading.insert(id),
                _ => {}
            }
        }
        id
    }
}
