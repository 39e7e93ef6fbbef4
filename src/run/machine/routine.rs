//! A function, ready to be called.

use index_vec::IndexVec;

use crate::ir::{Body, Expr, Place, Pointer, Statement, StmtId, Term, VarId, VarSet, Variables};
use crate::run::inputs::Given;

pub struct Routine<'a> {
    pub body: &'a Body,
    /// Its own variables that a pointer can reach.
    pub addressed: VarSet,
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
    /// `body`, with no globals and no inputs yet.
    pub fn of(body: &'a Body) -> Self {
        let Variables { arrays, address_taken, globals, .. } = &*body.variables;
        let terms = body.statements.iter().map(|statement| due(statement, arrays)).collect();
        Self {
            body,
            addressed: address_taken.minus(globals),
            terms,
            globals: Vec::new(),
            given: Vec::new(),
        }
    }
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
