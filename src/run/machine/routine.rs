//! A function, ready to be called.

use index_vec::IndexVec;

use crate::ir::{Access, Expr, Function, Place, Statement, StmtId, Term, VarId, VarSet};
use crate::run::Pointer;
use crate::run::inputs::Given;

pub struct Routine<'a> {
    pub function: &'a Function,
    /// What each statement evaluates.
    pub terms: IndexVec<StmtId, Vec<Due<'a>>>,
    /// Where each of its globals is.
    pub globals: Vec<(VarId, Pointer)>,
    /// Its other variables that inputs give a value on entry.
    pub given: Vec<(VarId, &'a Given)>,
}

/// A term to evaluate.
#[derive(Clone, Copy)]
pub struct Due<'a> {
    pub term: &'a Term,
    /// Whether it stands for an array that the statement stores into, as `a` and `a[i]` do in
    /// `a[i][j] = x`, or is the address of an array, which is that of its first element. One that
    /// is not there yet is made.
    pub makes_array: bool,
}

impl<'a> Routine<'a> {
    /// `function`, with no globals and no inputs yet.
    pub fn of(function: &'a Function) -> Self {
        let arrays = arrays(function);
        let terms = function.statements.iter().map(|statement| due(statement, &arrays)).collect();
        Self { function, terms, globals: Vec::new(), given: Vec::new() }
    }
}

/// The variables that are arrays themselves: they are indexed, and never given a value as a whole.
fn arrays(function: &Function) -> VarSet {
    if function.address_taken().is_empty() {
        return VarSet::new();
    }
    let mut given: VarSet = function.parameters.iter().copied().collect();
    let mut indexed = VarSet::new();
    for (id, statement) in function.statements.iter_enumerated() {
        given.union_with(&function.writes(id));
        let terms: Vec<_> = statement.terms().cloned().collect();
        for at in (0..terms.len()).filter(|&at| terms[at] == Term::Load(Access::Index)) {
            if let [.., Term::Var(var)] = terms[..Expr::start_of_last(&terms[..at])] {
                indexed.insert(var);
            }
        }
    }
    indexed.minus(&given)
}

fn due<'a>(statement: &'a Statement, arrays: &VarSet) -> Vec<Due<'a>> {
    let is_array = |term: &Term| matches!(*term, Term::AddressOf(var) if arrays.contains(var));
    let mut terms: Vec<_> =
        statement.terms().map(|term| Due { term, makes_array: is_array(term) }).collect();
    if let [Place::Memory(place)] = statement.places() {
        for array in Expr::arrays(&place.terms) {
            terms[array.len() - 1].makes_array = true;
        }
    }
    terms
}
