//! A function, ready to be called.

use index_vec::IndexVec;

use crate::ir::{Expr, Function, Place, Statement, StmtId, Term, VarId};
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
    /// `a[i][j] = x`. One that is not there yet is made.
    pub makes_array: bool,
}

impl<'a> Routine<'a> {
    /// `function`, with no globals and no inputs yet.
    pub fn of(function: &'a Function) -> Self {
        let terms = function.statements.iter().map(due).collect();
        Self { function, terms, globals: Vec::new(), given: Vec::new() }
    }
}

fn due(statement: &Statement) -> Vec<Due<'_>> {
    let mut terms: Vec<_> =
        statement.terms().map(|term| Due { term, makes_array: false }).collect();
    if let [Place::Memory(place)] = statement.places() {
        for array in Expr::arrays(&place.terms) {
            terms[array.len() - 1].makes_array = true;
        }
    }
    terms
}
