//! Where variables are kept. Most have a slot in their call's frame. One that a pointer or another
//! function can reach is an object in memory.

use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

use super::calls::Frame;
use super::operands::Operand;
use super::routine::Routine;
use crate::ir::{Body, Pointer, UnaryOp, Value, VarId};
use crate::run::inputs::Given;
use crate::run::memory::{Kind, at_address};
use crate::run::{Cause, Machine};

/// One variable of one call.
#[derive(Clone, Copy)]
pub enum Slot<'a> {
    Value(Option<Value<'a>>),
    InMemory(Pointer),
    /// It is not set, since it is a copy of this variable, which was not.
    CopyOf(VarId),
}

impl Default for Slot<'_> {
    fn default() -> Self {
        Self::Value(None)
    }
}

impl From<Pointer> for Slot<'_> {
    fn from(home: Pointer) -> Self {
        Self::InMemory(home)
    }
}

impl<'a> Machine<'a> {
    /// Gives each global its place, and each input its variable. An input is for the function that
    /// the run starts in, unless that has no variable of its name.
    pub(super) fn link(&mut self, entry: &Body) -> Result<(), Cause> {
        let mut homes = HashMap::new();
        let given = |name: &str| self.inputs.named.get(name)?.first();
        let is_for_others: HashMap<_, _> = self
            .inputs
            .named
            .keys()
            .map(|name| (name.as_str(), entry.variables.named(name).is_none()))
            .collect();
        for (index, routine) in Rc::make_mut(&mut self.routines).iter_mut().enumerate() {
            let body = routine.body;
            for (var, name) in body.variables.names.iter_enumerated() {
                if body.variables.globals.contains(var) {
                    let key = (name, body.variables.statics.contains(var).then_some(index));
                    if let Entry::Vacant(entry) = homes.entry(key) {
                        entry.insert(self.memory.create(Kind::Variable)?);
                    }
                    routine.globals.push((var, homes[&key]));
                } else if let Some(given) = given(name)
                    && (body.name == entry.name || is_for_others[&**name])
                {
                    routine.given.push((var, given));
                }
            }
        }
        // An input with the name that the listing has for memory is what memory starts with.
        let due = self.routines.iter().flat_map(|routine| routine.terms.iter().flatten());
        if let Some(Given::Array(elements)) =
            due.filter_map(|due| due.term.memory_name()).find_map(given)
        {
            self.memory.fill(at_address(0), elements)?;
        }
        Ok(())
    }

    /// Gives the globals their inputs, which take the place of their first values.
    pub(super) fn give_globals(&mut self) -> Result<(), Cause> {
        for Routine { body, globals, .. } in self.routines.iter() {
            for &(var, home) in globals {
                if let Some(given) =
                    self.inputs.named.get(&body.variables[var]).and_then(|all| all.first())
                {
                    let value = self.memory.admit(given)?;
                    self.memory.store(home, value)?;
                }
            }
        }
        Ok(())
    }

    /// The value of the outermost call's variable of this name, or else of the global, if there is one.
    pub(in crate::run) fn named(&self, name: &str) -> Option<Option<Value<'a>>> {
        if let Some(var) = self.routines[self.frames[0].routine].body.variables.named(name) {
            return Some(self.variable(var));
        }
        self.routines.iter().find_map(|Routine { body, globals, .. }| {
            let &(_, home) = globals.iter().find(|&&(var, _)| &body.variables[var] == name)?;
            Some(self.memory.get(home).ok().flatten())
        })
    }

    pub(super) fn value_of(&self, frame: Frame, var: VarId) -> Option<Value<'a>> {
        match self.slots[frame.first_slot + var.index()] {
            Slot::Value(value) => value,
            Slot::InMemory(home) => self.memory.get(home).ok()?,
            Slot::CopyOf(_) => None,
        }
    }

    /// The variable because of which `var` is not set: itself, or what it is a copy of.
    pub(super) fn blamed_for(&self, frame: Frame, var: VarId) -> VarId {
        if let Slot::CopyOf(source) = self.slots[frame.first_slot + var.index()] {
            source
        } else {
            var
        }
    }

    /// Copies an operand, which need not be set: that is an error only once the copy is used. So a
    /// phi can become copies, although its variable is set on only some paths.
    pub(super) fn copy(
        &mut self,
        frame: Frame,
        var: VarId,
        operand: Operand<'a>,
    ) -> Result<(), Cause> {
        match (operand, &mut self.slots[frame.first_slot + var.index()]) {
            (Ok(value), _) => return self.assign(frame, var, value),
            (Err(_), Slot::InMemory(home)) => self.memory.unset(*home),
            (Err(source), slot) => *slot = Slot::CopyOf(source),
        }
        Ok(())
    }

    pub(super) fn assign(
        &mut self,
        frame: Frame,
        var: VarId,
        value: Value<'a>,
    ) -> Result<(), Cause> {
        match &mut self.slots[frame.first_slot + var.index()] {
            Slot::InMemory(home) => self.memory.store(*home, value)?,
            slot => *slot = Slot::Value(Some(value)),
        }
        Ok(())
    }

    /// A whole number that is given for a float becomes one.
    pub(super) fn assign_parameter(
        &mut self,
        frame: Frame,
        var: VarId,
        value: Value<'a>,
    ) -> Result<(), Cause> {
        let is_float = self.routines[frame.routine].body.variables.floats.contains(var);
        self.assign(frame, var, if is_float { value.unary(UnaryOp::ToFloat)? } else { value })
    }

    /// The address of a variable that is in memory.
    pub(super) fn home(&self, frame: Frame, var: VarId) -> Pointer {
        match self.slots[frame.first_slot + var.index()] {
            Slot::InMemory(home) => home,
            _ => unreachable!("a variable whose address is taken is in memory"),
        }
    }
}
