//! A function, ready to be called.

use index_vec::{IndexVec, index_vec};

use super::shortcut::Shortcut;

use crate::ir::{
    Access, Body, Expr, Place, Point, Pointer, Statement, StmtId, Term, VarId, VarSet, Variables,
};
use crate::run::inputs::Given;

#[derive(Clone)]
pub struct Routine<'a> {
    pub body: &'a Body,
    /// Its own variables that a pointer can reach.
    pub addressed: VarSet,
    /// Its arrays of spill slots, which last as long as a call does.
    pub slots: VarSet,
    /// What each statement evaluates.
    pub terms: IndexVec<StmtId, Vec<Due<'a>>>,
    /// The quicker way to run each statement that has one.
    pub shortcuts: IndexVec<StmtId, Option<Shortcut>>,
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
    /// If it loads from a spill slot, the array of those. An empty slot is like an unset variable.
    pub slot_of: Option<VarId>,
}

impl<'a> Routine<'a> {
    /// `body`, with no globals and no inputs yet.
    pub fn of(body: &'a Body) -> Self {
        let Variables { arrays, address_taken, globals, .. } = &*body.variables;
        let slots = body.slot_arrays();
        let terms: IndexVec<_, Vec<Due>> =
            body.statements.iter().map(|statement| due(statement, arrays, &slots)).collect();
        let mut shortcuts = index_vec![None; terms.len()];
        for block in body.layout().filter(|&block| body.phis(block).next().is_none()) {
            for (offset, id) in body.each(block).enumerate() {
                if terms[id].iter().all(|due| !due.makes_array) {
                    shortcuts[id] = Shortcut::at(body, Point { block, offset });
                }
            }
        }
        Self {
            body,
            slots,
            addressed: address_taken.minus(globals),
            terms,
            shortcuts,
            globals: Vec::new(),
            given: Vec::new(),
        }
    }

    /// Whether a place is one of its spill slots.
    pub fn is_slot(&self, place: &Place) -> bool {
        !self.slots.is_empty() && place.holder().is_some_and(|array| self.slots.contains(array))
    }
}

fn due<'a>(statement: &'a Statement, arrays: &VarSet, slots: &VarSet) -> Vec<Due<'a>> {
    let is_array = |term: &Term| matches!(*term, Term::AddressOf(var) if arrays.contains(var));
    let mut terms: Vec<_> = statement
        .terms()
        .map(|term| Due { term, makes_array: is_array(term), slot_of: None })
        .collect();
    for at in 0..terms.len() {
        let Some(array) = terms[at].term.var().filter(|&var| slots.contains(var)) else { continue };
        terms[at].makes_array = true;
        if let Some(load @ Due { term: Term::Load(Access::Index), .. }) = terms.get_mut(at + 2) {
            load.slot_of = Some(array);
        }
    }
    if let [Place::Memory(place)] = statement.places() {
        for array in Expr::arrays(&place.terms) {
            terms[array.len() - 1].makes_array = true;
        }
    }
    terms
}
