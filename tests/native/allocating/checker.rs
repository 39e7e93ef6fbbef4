//! Confirms that every read finds its value, in the manner of regalloc2's checker. It knows nothing of
//! liveness or interference.
//!
//! It runs the allocated function on symbols. Each place holds the set of the original variables whose
//! present value it has, and where paths meet, it has those that it has on all of them.

use std::collections::{BTreeMap, BTreeSet};

use tacflow::cfg::Cfg;
use tacflow::ir::print::Printer;
use tacflow::ir::{Action, BlockId, Body, Edit, Place, Statement, StmtId, Term, VarId};
use tacflow::lesson::{Allocating, Rewriting};
use tacflow::registers::{Bank, Method};

use super::allocating;
use crate::support::*;

/// By how a place is written: `R0`, `spill[1]`, or the name of an input or a result.
type Places = BTreeMap<String, BTreeSet<VarId>>;

struct Checker<'a> {
    before: &'a Body,
    after: &'a Body,
    bank: &'a Bank,
    precoloured: &'a [String],
    at_exit: Vec<VarId>,
}

pub fn check(done: &Allocating) -> Result<(), String> {
    check_body(done, &done.log().after)
}

fn check_body(done: &Allocating, after: &Body) -> Result<(), String> {
    let (before, cfg) = (&*done.study.body, Cfg::of(&after.clone().into()));
    let at_exit = done.study.at_exit.minus(&before.variables.in_memory()).iter().collect();
    let precoloured = &done.study.options.allocation.precoloured;
    let checker =
        Checker { before, after, bank: done.bank.as_ref().unwrap(), precoloured, at_exit };
    let on_entry: Places =
        before.variables.each().map(|var| (before.variables[var].into(), [var].into())).collect();

    let mut tops = BTreeMap::from_iter(after.first.map(|entry| (entry, on_entry)));
    let mut due: BTreeSet<_> = tops.keys().copied().collect();
    while let Some(block) = due.pop_first() {
        // A fault is found as soon as it can be, since the sets only shrink.
        let bottom = checker.block(block, tops[&block].clone(), cfg.blocks[block].can_exit())?;
        for next in cfg.successors(block) {
            let shared = |top: &Places| -> Places {
                top.iter()
                    .filter_map(|(place, held)| Some((place.clone(), held & bottom.get(place)?)))
                    .collect()
            };
            let met = tops.get(&next).map_or_else(|| bottom.clone(), shared);
            due.extend((tops.insert(next, met.clone()) != Some(met)).then_some(next));
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn block(&self, block: BlockId, mut places: Places, exits: bool) -> Result<Places, String> {
        for id in self.after.each(block) {
            match self.before.statements.get(id) {
                Some(original) => self.original(id, original, &mut places)?,
                None => self.added(id, &mut places),
            }
        }
        for &var in self.at_exit.iter().filter(|_| exits) {
            self.expect(&places, &self.before.variables[var], var, "at exit")?;
        }
        Ok(places)
    }

    fn text(&self, terms: &[Term]) -> String {
        Printer::of(self.after).terms(terms).text
    }

    fn expect(&self, places: &Places, place: &str, var: VarId, when: &str) -> Result<(), String> {
        match places.get(place).is_some_and(|held| held.contains(&var)) {
            true => Ok(()),
            false => Err(format!("{when}, {place} does not hold {}", &self.before.variables[var])),
        }
    }

    fn stays(&self, var: VarId) -> bool {
        self.before.variables.is_in_memory(var) || self.before.slot_arrays().contains(var)
    }

    /// The name of a variable of the result, which must be a register.
    fn register(&self, var: VarId) -> Result<String, String> {
        let name = &self.after.variables[var];
        let is_one =
            self.bank.all().any(|register| self.bank.name(register) == name.trim_end_matches('\''));
        is_one.then(|| name.into()).ok_or(format!("{name} is not a register"))
    }

    /// What the allocator adds may only move a value, or jump.
    fn added(&self, id: StmtId, places: &mut Places) {
        match &self.after.statements[id].action {
            Action::Assign(to, from) => {
                let to = match to {
                    Place::Var(var) => self.after.variables[*var].into(),
                    Place::Memory(slot) => self.text(&slot.terms),
                };
                places.insert(to, places.get(&self.text(&from.terms)).cloned().unwrap_or_default());
            }
            action => assert!(matches!(action, Action::Nothing | Action::Removed)),
        }
    }

    fn original(
        &self,
        id: StmtId,
        original: &Statement,
        places: &mut Places,
    ) -> Result<(), String> {
        let own = &self.after.statements[id];
        for (was, is) in original.terms().zip(own.terms()) {
            match (was.var().filter(|&var| !self.stays(var)), is.var()) {
                (Some(var), Some(home)) => {
                    self.expect(places, &self.register(home)?, var, &format!("at {id:?}"))?
                }
                _ => assert_eq!(was, is),
            }
        }
        if original.calls() {
            let array =
                own.places().iter().find_map(Place::holder).map(|var| &self.after.variables[var]);
            for name in self
                .bank
                .clobbered
                .iter()
                .map(|&it| self.bank.name(it))
                .filter(|name| Some(&**name) != array)
            {
                // Whether a precoloured variable can outlive a call is the program's own affair.
                places.entry(name).or_default().retain(|&var| {
                    self.precoloured.iter().any(|it| *it == self.before.variables[var])
                });
            }
        }
        let copied = original
            .assignment()
            .and_then(|(_, value)| value.as_var())
            .filter(|&var| !self.stays(var));
        let mut homes = own.assigned();
        for (var, home) in
            original.assigned().map(|var| (var, homes.next())).filter(|&(var, _)| !self.stays(var))
        {
            let has_source =
                |held: &BTreeSet<VarId>| copied.is_some_and(|source| held.contains(&source));
            for held in places.values_mut() {
                _ = if has_source(held) { held.insert(var) } else { held.remove(&var) };
            }
            let Some(home) = home else {
                assert!(copied.is_some(), "only a copy can vanish");
                continue;
            };
            let name = if let Action::Read(_) = own.action {
                self.after.variables[home].into()
            } else {
                self.register(home)?
            };
            let same = copied
                .and(own.assignment())
                .and_then(|(_, source)| places.get(&self.text(&source.terms)));
            places.insert(name, same.cloned().unwrap_or([var].into()));
        }
        Ok(())
    }
}

#[test]
fn it_finds_every_load_store_and_register_that_is_wrong() {
    let done = allocating(
        &study(&read(&root().join("www/examples/crowded.tac"))),
        3,
        Method::Colouring,
        &[],
    );
    let (after, registers) = (&*done.log().after, done.allocation.registers.clone().unwrap());
    let mut mutants = Vec::new();
    for id in after.all().filter(|&id| {
        after.statements[id].assigned().any(|var| registers.contains(var))
            || after.origin(id).is_none()
    }) {
        mutants.extend(after.origin(id).is_none().then_some(Edit::Remove(id)));
        for other in registers.iter() {
            let mut statement = after.statements[id].clone();
            statement.rename_writes(|_| other);
            mutants.extend(
                (statement != after.statements[id]).then_some(Edit::Replace(id, statement)),
            );
        }
    }
    assert!(mutants.len() > 15 && check(&done).is_ok());
    for edit in mutants {
        let mut body = after.clone();
        edit.apply(&mut body);
        assert!(check_body(&done, &body).is_err(), "{edit:?}");
    }
}
