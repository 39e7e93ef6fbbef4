//! Computing values on the stack of operands, and loading and storing them.

use super::calls::Frame;
use super::routine::Due;
use crate::ir::{Access, Form, Place, Pointer, Term, Value, VarId};
use crate::run::memory::{Kind, at_address};
use crate::run::{Cause, Machine};

/// A value, or the variable that turned out to have none. That is an error only once it is used.
pub type Operand<'a> = Result<Value<'a>, VarId>;

impl<'a> Machine<'a> {
    pub(super) fn pop_operand(&mut self) -> Operand<'a> {
        self.operands.pop().expect("every operator has its operands")
    }

    /// Takes an operand that must be set, but may come from `undef`.
    pub(super) fn pop_to_copy(&mut self) -> Result<Value<'a>, Cause> {
        self.pop_operand().map_err(|var| {
            let frame = *self.frame();
            let variables = &self.routines[frame.routine].body.variables;
            match self.blamed_for(frame, var) {
                source if source == var => Cause::Unset(variables[var].into()),
                source => Cause::CopyOfUnset(variables[var].into(), variables[source].into()),
            }
        })
    }

    pub(super) fn pop(&mut self) -> Result<Value<'a>, Cause> {
        match self.pop_to_copy()? {
            Value::Undefined => Err(Cause::Undefined),
            value => Ok(value),
        }
    }

    pub(super) fn pop_several(&mut self, count: usize) -> Result<Vec<Value<'a>>, Cause> {
        let mut values = (0..count).map(|_| self.pop_to_copy()).collect::<Result<Vec<_>, _>>()?;
        values.reverse();
        Ok(values)
    }

    pub(super) fn evaluate(&mut self, frame: Frame, due: Due<'a>) -> Result<Operand<'a>, Cause> {
        Ok(Ok(match due.term {
            &Term::Var(var) => match self.value_of(frame, var) {
                Some(value) => value,
                None if due.makes_array => {
                    let array = Value::Pointer(self.memory.create(Kind::Array)?);
                    self.assign(frame, var, array)?;
                    array
                }
                None => return Ok(Err(var)),
            },
            &Term::AddressOf(var) if due.makes_array => self.array_at(self.home(frame, var))?,
            &Term::AddressOf(var) => Value::Pointer(self.home(frame, var)),

            Term::Load(access) => {
                let place = self.place(access)?;
                match due.slot_of {
                    _ if due.makes_array => self.array_at(place)?,
                    Some(slots) => return Ok(self.memory.get(place)?.ok_or(slots)),
                    None => self.memory.load(place)?,
                }
            }
            &Term::Builtin(builtin) => {
                let operands = self.pop_several(builtin.arity())?;
                self.builtin(builtin, &operands)?
            }
            term => match term.compute(|| self.pop())? {
                Some(value) => value,
                None => return Err(Cause::not_modelled(name_of(term))),
            },
        }))
    }

    /// Copies an operand to a spill slot. Like a variable, that is left unset if the operand is.
    pub(super) fn spill(&mut self) -> Result<(), Cause> {
        let (operand, slot) = (self.pop_operand(), self.place(&Access::Index)?);
        self.memory.unset(slot);
        operand.map_or(Ok(()), |value| self.memory.store(slot, value))
    }

    /// Takes the operands of a load or a store.
    fn place(&mut self, access: &Access) -> Result<Pointer, Cause> {
        match access {
            Access::Field(_) => Err(Cause::not_modelled("fields")),
            Access::Pointer | Access::Memory(_) => match self.pop()? {
                Value::Pointer(place) => Ok(place),
                Value::Integer(address) => Ok(at_address(address)),
                other => Err(Cause::not_modelled(format!("the memory at {other}"))),
            },
            Access::Index => {
                let (index, array) = (self.pop(), self.pop());
                self.element(array?, index?)
            }
        }
    }

    /// Where `array[index]` is. The address of a variable stands for the array in it.
    pub(super) fn element(&mut self, array: Value, index: Value) -> Result<Pointer, Cause> {
        let Value::Pointer(mut start) = array else {
            return Err(Cause::NotAnArray(array.to_string()));
        };
        if self.memory.kind(start)? == Kind::Variable
            && let Value::Pointer(inside) = self.array_at(start)?
        {
            start = inside;
        }
        let index =
            index.integer().ok_or_else(|| Cause::not_modelled(format!("the index {index}")));
        Ok(start.plus(index?))
    }

    /// What is at `place`, which gets a new array if it has nothing.
    fn array_at(&mut self, place: Pointer) -> Result<Value<'a>, Cause> {
        if self.memory.get(place)?.is_none() {
            let array = self.memory.create(Kind::Array)?;
            self.memory.store(place, Value::Pointer(array))?;
        }
        self.memory.load(place)
    }

    pub(super) fn store(
        &mut self,
        frame: Frame,
        to: &Place,
        value: Value<'a>,
    ) -> Result<(), Cause> {
        match to {
            &Place::Var(var) => self.assign(frame, var, value),
            Place::Memory(load) => {
                let Some(Term::Load(access)) = load.terms.last() else {
                    unreachable!("a place in memory ends in a load")
                };
                let place = self.place(access)?;
                self.memory.store(place, value)
            }
        }
    }
}

/// What to call an operation that has no value.
fn name_of(term: &Term) -> String {
    match term {
        Term::Opaque(opaque) => match opaque.form {
            Form::Cast => format!("the cast to {}", opaque.name),
            Form::FieldAddress => "fields".into(),
            Form::New(_) => format!("new {}", opaque.name),
            _ => opaque.name.to_string(),
        },
        Term::Symbol(name) => name.to_string(),
        _ => "this operation".into(),
    }
}
