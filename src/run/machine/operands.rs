//! Computing values on the stack of operands, and loading and storing them.

use super::Machine;
use super::calls::Frame;
use super::routine::Due;
use crate::ir::{Access, Place, Term, VarId};
use crate::run::memory::Kind;
use crate::run::{Cause, Pointer, Value};

/// A value, or the variable that turned out to have none. That is an error only once it is used.
pub type Operand<'a> = Result<Value<'a>, VarId>;

impl<'a> Machine<'a> {
    /// Takes an operand that is only to be copied.
    pub(super) fn pop_to_copy(&mut self) -> Result<Value<'a>, Cause> {
        let operand = self.operands.pop().expect("every operator has its operands");
        operand.map_err(|var| Cause::Unset(self.name(var)))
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

    fn name(&mut self, var: VarId) -> String {
        let routine = self.frame().routine;
        self.routines[routine].function.variables[var].clone()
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
            Term::Constant(constant) => constant.into(),
            &Term::Unary(op) => self.pop()?.unary(op)?,
            &Term::Convert(to, _) => self.pop()?.convert(to)?,
            &Term::Binary(op) => {
                // Of two that are unset, the left is reported.
                let (right, left) = (self.pop(), self.pop());
                left?.binary(op, right?)?
            }
            Term::Load(access) => {
                let place = self.place(access)?;
                if due.makes_array { self.array_at(place)? } else { self.memory.load(place)? }
            }
            &Term::Builtin(builtin) => {
                let operands = self.pop_several(builtin.arity())?;
                self.builtin(builtin, &operands)?
            }
            Term::Call(name, _) | Term::Symbol(name) | Term::Opaque(name, _) => {
                return Err(Cause::NotModelled(name.to_string()));
            }
        }))
    }

    /// Takes the operands of a load or a store.
    fn place(&mut self, access: &Access) -> Result<Pointer, Cause> {
        match access {
            Access::Field(_) => Err(Cause::NotModelled("fields".into())),
            Access::Pointer | Access::Memory(_) => match self.pop()? {
                Value::Pointer(place) => Ok(place),
                Value::Integer(address) => Ok(Pointer::at_address(address)),
                other => Err(Cause::NotModelled(format!("the memory at {other}"))),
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
        let index = index.integer().ok_or_else(|| Cause::NotModelled(format!("the index {index}")));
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
