//! Gives each `x=5` a number, so that the checks can take what is known of values for a set.

use std::cell::RefCell;

use tacflow::dataflow::{self, Flat, Members};
use tacflow::ir::VarId;
use tacflow::lesson::prose;

use super::scene::{Ids, Said};
use super::tour::Answer;

pub const TOP: usize = usize::MAX;
/// The low part of a number is the variable, which is what a claim has. The rest is the value.
const VARIABLES: usize = 1 << 20;

#[derive(Default)]
pub struct Values(RefCell<Vec<Flat>>);

pub fn variable(fact: usize) -> VarId {
    VarId::new(fact % VARIABLES)
}

impl Values {
    pub fn number(&self, var: VarId, value: &Flat) -> usize {
        let mut seen = self.0.borrow_mut();
        if !seen.contains(value) {
            seen.push(value.clone());
        }
        var.index() + VARIABLES * seen.iter().position(|other| other == value).unwrap()
    }

    pub fn value(&self, fact: usize) -> Flat {
        self.0.borrow()[fact / VARIABLES].clone()
    }

    pub fn set(&self, known: &dataflow::Values<Flat>) -> Ids {
        let facts =
            known.ids().map(VarId::new).map(|var| self.number(var, known.get(var).unwrap()));
        facts.chain(known.is_top().then_some(TOP)).collect()
    }

    pub fn known(&self, set: &Ids) -> dataflow::Values<Flat> {
        match set.contains(&TOP) {
            true => dataflow::Values::TOP,
            false => set.iter().map(|&fact| (variable(fact), self.value(fact))).collect(),
        }
    }
}

impl Said<'_> {
    /// Whether a noun names just the members of `set`, each with its right value.
    pub fn names_all(&self, noun: usize, set: &Ids) -> bool {
        let Answer::Constants(_, values) = self.answer else { return self.ids(noun) == *set };
        let mut facts: Vec<_> = set.iter().copied().filter(|&fact| fact != TOP).collect();
        facts.sort_by_key(|&fact| variable(fact));
        let text = |&fact: &usize| {
            format!("{}={}", &self.body.variables[variable(fact)], values.value(fact))
        };
        self.words(noun) == prose::list(facts.iter().map(text))
            && self.list(noun).iter().copied().eq(facts.iter().map(|&fact| variable(fact).index()))
    }

    /// The members of `set` that a noun names, if it names no others.
    pub fn named_in(&self, noun: usize, set: &Ids) -> Option<Ids> {
        let is_named = |&fact: &usize| fact != TOP && self.list(noun).contains(&(fact % VARIABLES));
        Some(set.iter().copied().filter(is_named).collect())
            .filter(|named| self.names_all(noun, named))
    }
}
