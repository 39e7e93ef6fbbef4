//! Changing what a statement evaluates.
//!
//! A statement's [terms](Statement::terms) are one list in postfix order, in which every expression
//! is an unbroken stretch. So a pass can work on that list, whatever kind of statement it is.

use std::ops::Range;
use std::rc::Rc;
use std::slice;

use super::{Access, Action, Expr, Flow, Form, Place, Statement, Term, VarId, Variables};

/// What one statement evaluates.
#[derive(Debug)]
pub struct Evaluation {
    /// Its terms.
    pub terms: Vec<Term>,
    /// For each, where the expression that ends with it starts.
    pub starts: Vec<usize>,
    /// The terms that stand for a place and not for its value, as `a` does in `a[i] = x`.
    anchors: Vec<usize>,
    /// How many terms come before the first that can do anything but compute.
    pub calm: usize,
}

impl Evaluation {
    /// What `statement` evaluates.
    pub fn of(statement: &Statement) -> Self {
        let terms: Vec<_> = statement.terms().cloned().collect();
        let calm = terms.iter().position(|term| !term.conduct().is_pure()).unwrap_or(terms.len());
        let mut this = Self { starts: Expr::starts(&terms), terms, anchors: Vec::new(), calm };
        let mut end = 0;
        for place in statement.places() {
            if let Place::Memory(Expr { terms }) = place {
                end += terms.len() - 1;
                this.anchor(&terms[terms.len() - 1], end);
            }
        }
        for at in 0..this.terms.len() {
            if matches!(&this.terms[at], Term::Opaque(it) if it.form == Form::FieldAddress) {
                this.anchor(&Term::Load(Access::Field("".into())), at);
            }
        }
        this
    }

    /// Whether the expression that ends `at` a term may be replaced by another of the same value.
    pub fn is_free(&self, at: usize) -> bool {
        !self.anchors.contains(&at)
    }

    /// The expressions that may be, operands first.
    pub fn free(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        (0..self.terms.len()).filter(|&at| self.is_free(at)).map(|at| self.starts[at]..at + 1)
    }

    /// The terms with `by` for each free `part`. What memory can change is left alone after a call.
    pub fn substituted(&self, part: &[Term], by: &Term, variables: &Variables) -> Vec<Term> {
        let is_steady = !part.iter().chain([by]).any(|term| term.is_in_memory(variables));
        let (mut terms, mut done) = (Vec::new(), 0);
        for found in self.free().filter(|found| is_steady || found.end <= self.calm) {
            if self.terms[found.clone()] == *part {
                terms.extend(self.terms[done..found.start].iter().chain([by]).cloned());
                done = found.end;
            }
        }
        [&terms, &self.terms[done..]].concat()
    }

    /// Anchors what an element or a field is in, where its operands `end` before that term.
    fn anchor(&mut self, access: &Term, mut end: usize) {
        let mut access = access;
        while let Term::Load(Access::Index | Access::Field(_)) = access {
            end = if access.arity() == 2 { self.starts[end - 1] - 1 } else { end - 1 };
            self.anchors.push(end);
            access = &self.terms[end];
        }
    }
}

impl Term {
    /// Whether a store or a call can change its value.
    pub fn is_in_memory(&self, variables: &Variables) -> bool {
        self.conduct().loads || self.var().is_some_and(|var| variables.is_in_memory(var))
    }
}

impl Statement {
    /// Gives it other [terms](Self::terms), which must make up as many expressions.
    pub fn set_terms(&mut self, mut terms: &[Term]) {
        let mut take = |count: usize| {
            let start = (0..count).fold(terms.len(), |end, _| Expr::start_of_last(&terms[..end]));
            terms.split_off(start..).expect("it is within them")
        };
        if let Some(value) = self.flow.value_mut() {
            value.terms = take(1).into();
        }
        let values = match &mut self.action {
            Action::Assign(_, value) | Action::Evaluate(value) | Action::Argument(value) => {
                slice::from_mut(value)
            }
            Action::Print(values, _) => Rc::make_mut(values),
            _ => &mut [],
        };
        values.iter_mut().rev().for_each(|value| value.terms = take(1).into());
        for place in self.places_mut().iter_mut().rev() {
            if let Place::Memory(load) = place {
                let access = &load.terms[load.terms.len() - 1..];
                load.terms = [take(access[0].arity()), access].concat().into();
            }
        }
    }

    /// Puts another variable for each that it reads by value. A phi's operands stay.
    pub fn rename_reads(&mut self, rename: impl Fn(VarId) -> VarId) {
        let term = |term: &Term| term.var().map_or_else(|| term.clone(), |v| Term::Var(rename(v)));
        self.set_terms(&self.terms().map(term).collect::<Vec<_>>());
    }

    /// Puts another variable for each that it is [certain to write](Self::assigned).
    pub fn rename_writes(&mut self, mut rename: impl FnMut(VarId) -> VarId) {
        for place in self.places_mut() {
            if let Place::Var(var) = place {
                *var = rename(*var);
            }
        }
        if let Action::Phi(var, _) = &mut self.action {
            *var = rename(*var);
        }
    }

    fn places_mut(&mut self) -> &mut [Place] {
        match &mut self.action {
            Action::Assign(place, _) => slice::from_mut(place),
            Action::Read(places) => Rc::make_mut(places),
            _ => &mut [],
        }
    }
}

impl Flow {
    fn value_mut(&mut self) -> Option<&mut Expr> {
        match self {
            Self::Branch { test, .. } | Self::Switch { value: test, .. } => Some(test),
            Self::Return(value) | Self::Halt(value) => value.as_mut(),
            Self::Next | Self::Goto(_) | Self::AnyOf { .. } => None,
        }
    }
}
