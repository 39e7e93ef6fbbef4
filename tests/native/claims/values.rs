//! Gives each `x=5` a number, so that the checks can take what is known of values for a set.

use std::cell::RefCell;
use std::rc::Rc;

use tacflow::cfg::EdgeId;
use tacflow::dataflow::{
    self, Analysis, Domain, Members, Propagation, Schedule, Side, Solution, Values,
};
use tacflow::ir::{BlockId, StmtId, VarId};
use tacflow::lesson::prose;

use super::scene::{Ids, Said};
use super::tour::Answer;

pub const UNREACHED: usize = usize::MAX;
/// The low part of a number is the variable, which is what a claim has. The rest is the value.
const VARIABLES: usize = 1 << 20;

pub fn variable(fact: usize) -> VarId {
    VarId::new(fact % VARIABLES)
}

/// An analysis of values, whichever it is, over such numbers.
pub trait Tracked {
    fn schedule(&self) -> &Schedule;
    fn narrows_from(&self) -> Option<u64>;
    fn value(&self, fact: usize) -> String;
    /// `x=*`
    fn unknown(&self, var: VarId) -> usize;
    fn after(&self, visits: u64, block: BlockId, side: Side) -> Ids;
    fn all_paths(&self, block: BlockId, side: Side) -> Ids;
    fn boundary(&self) -> Ids;
    fn transfer(&self, id: StmtId, set: &Ids) -> Ids;
    /// What an edge's condition makes of a set, before any phi.
    fn leaving(&self, edge: EdgeId, set: &Ids) -> Ids;
    fn across(&self, edge: EdgeId, set: &Ids) -> Ids;
    fn meet(&self, sets: &[Ids]) -> Ids;
}

pub fn tracked<D: Domain>(solution: Rc<Solution<Propagation<D>>>) -> Answer {
    Answer::Values(Box::new(Numbering { solution, seen: RefCell::default() }))
}

struct Numbering<D: Domain> {
    solution: Rc<Solution<Propagation<D>>>,
    seen: RefCell<Vec<D>>,
}

impl<D: Domain> Numbering<D> {
    fn number(&self, var: VarId, value: &D) -> usize {
        let mut seen = self.seen.borrow_mut();
        if !seen.contains(value) {
            seen.push(value.clone());
        }
        var.index() + VARIABLES * seen.iter().position(|other| other == value).unwrap()
    }

    fn set(&self, known: &Values<D>) -> Ids {
        known
            .iter()
            .map(|(var, value)| self.number(var, value))
            .chain(known.is_unreached().then_some(UNREACHED))
            .collect()
    }

    fn known(&self, set: &Ids) -> Values<D> {
        match set.contains(&UNREACHED) {
            true => Values::UNREACHED,
            false => set
                .iter()
                .map(|&fact| (variable(fact), self.seen.borrow()[fact / VARIABLES].clone()))
                .collect(),
        }
    }
}

impl<D: Domain> Tracked for Numbering<D> {
    fn schedule(&self) -> &Schedule {
        &self.solution.trace.schedule
    }

    fn narrows_from(&self) -> Option<u64> {
        self.solution.trace.narrows_from
    }

    fn value(&self, fact: usize) -> String {
        self.seen.borrow()[fact / VARIABLES].to_string()
    }

    fn unknown(&self, var: VarId) -> usize {
        self.number(var, &D::UNKNOWN)
    }

    fn after(&self, visits: u64, block: BlockId, side: Side) -> Ids {
        self.set(&self.solution.trace.after(visits, block, side))
    }

    fn all_paths(&self, block: BlockId, side: Side) -> Ids {
        self.set(
            &dataflow::over_all_paths(&self.solution.analysis, &self.solution.cfg).unwrap()[block]
                [side],
        )
    }

    fn boundary(&self) -> Ids {
        self.set(&self.solution.analysis.boundary())
    }

    fn transfer(&self, id: StmtId, set: &Ids) -> Ids {
        let mut known = self.known(set);
        self.solution.analysis.transfer(id, &mut known);
        self.set(&known)
    }

    fn leaving(&self, edge: EdgeId, set: &Ids) -> Ids {
        self.set(
            &self
                .solution
                .analysis
                .leaving(&self.solution.cfg.edges[edge].departure, &self.known(set)),
        )
    }

    fn across(&self, edge: EdgeId, set: &Ids) -> Ids {
        self.set(&self.solution.analysis.cross(edge, &self.known(set)))
    }

    fn meet(&self, sets: &[Ids]) -> Ids {
        let mut met = Values::UNREACHED;
        sets.iter().for_each(|set| met.meet(&self.known(set), D::join));
        self.set(&met)
    }
}

impl Said<'_> {
    /// Whether a noun names just the members of `set`, each with its right value.
    pub fn names_all(&self, noun: usize, set: &Ids) -> bool {
        let Answer::Values(values) = self.answer else { return self.ids(noun) == *set };
        let mut facts: Vec<_> = set.iter().copied().filter(|&fact| fact != UNREACHED).collect();
        facts.sort_by_key(|&fact| variable(fact));
        let text = |&fact: &usize| {
            format!("{}={}", &self.body.variables[variable(fact)], values.value(fact))
        };
        self.words(noun) == prose::list(facts.iter().map(text))
            && self.list(noun).iter().copied().eq(facts.iter().map(|&fact| variable(fact).index()))
    }

    /// The members of `set` that a noun names, if it names no others.
    pub fn named_in(&self, noun: usize, set: &Ids) -> Option<Ids> {
        let is_named =
            |&fact: &usize| fact != UNREACHED && self.list(noun).contains(&(fact % VARIABLES));
        Some(set.iter().copied().filter(is_named).collect())
            .filter(|named| self.names_all(noun, named))
    }
}
