//! Computing values on the stack of operands, and loading and storing them.

use super::Machine;
use super::calls::Frame;
use crate::ir::{Access, Place, Term, VarId};
use crate::run::{Cause, Value};

impl<'a> Machine<'a> {
    pub(super) fn pop(&mut self) -> Result<Value<'a>, Cause> {
        let operand = self.operands.pop().expect("every operator has its operands");
        operand.map_err(|var| {
            let routine = self.frame().routine;
            Cause::Unset(self.routines[routine].function.variables[var].clone())
        })
    }

    pub(super) fn pop_several(&mut self, count: usize) -> Result<Vec<Value<'a>>, Cause> {
        let mut values = (0..count).map(|_| self.pop()).collect::<Result<Vec<_>, _>>()?;
        values.reverse();
        Ok(values)
    }

    pub(super) fn evaluate(
        &mut self,
        frame: Frame,
        term: &'a Term,
    ) -> Result<Result<Value<'a>, VarId>, Cause> {
        Ok(Ok(match term {
            Term::Var(var) => {
                return Ok(self.memory.slots[frame.first_slot + var.index()].ok_or(*var));
            }
            Term::AddressOf(var) => Value::Address(frame.serial, frame.first_slot + var.index()),
            Term::Constant(constant) => constant.into(),
            Term::Unary(op) => self.pop()?.unary(*op)?,
            Term::Binary(op) => {
                // Of two that are unset, the left is reported.
                let (right, left) = (self.pop(), self.pop());
                left?.binary(*op, right?)?
            }
            Term::Load(access) => match self.address(frame, access, false)? {
                Value::Array(array, index) => self.memory.element(array, index)?,
                address => {
                    self.slot(address)?.ok_or(Cause::Unset("the variable pointed to".into()))?
                }
            },
            Term::Call(name, _) | Term::Symbol(name) | Term::Opaque(name, _) => {
                return Err(Cause::NotModelled(name.to_string()));
            }
        }))
    }

    /// Takes the operands of a load or a store. A store makes an unset variable a new array.
    fn address(
        &mut self,
        frame: Frame,
        access: &Access,
        is_store: bool,
    ) -> Result<Value<'a>, Cause> {
        match access {
            Access::Field(_) => Err(Cause::NotModelled("fields".into())),
            Access::Pointer => self.pop(),
            Access::Index => {
                let index = self.pop()?;
                if let (true, Some(&Err(var))) = (is_store, self.operands.last()) {
                    let array = self.memory.new_array(Default::default())?;
                    self.memory.slots[frame.first_slot + var.index()] = Some(array);
                    self.operands.pop();
                    self.operands.push(Ok(array));
                }
                match (self.pop()?, index.integer()) {
                    (Value::Array(array, offset), Some(index)) => {
                        Ok(Value::Array(array, offset.wrapping_add(index)))
                    }
                    (base, _) => Err(Cause::NotModelled(format!("indexing {base} with {index}"))),
                }
            }
        }
    }

    fn slot(&mut self, address: Value) -> Result<&mut Option<Value<'a>>, Cause> {
        match address {
            Value::Address(serial, slot)
                if self.frames.binary_search_by_key(&serial, |frame| frame.serial).is_ok() =>
            {
                Ok(&mut self.memory.slots[slot])
            }
            Value::Address(..) => {
                Err(Cause::NotModelled("a pointer into a call that has returned".into()))
            }
            other => Err(Cause::NotModelled(format!("the memory at {other}"))),
        }
    }

    pub(super) fn store(
        &mut self,
        frame: Frame,
        place: &Place,
        value: Value<'a>,
    ) -> Result<(), Cause> {
        match place {
            Place::Var(var) => self.memory.slots[frame.first_slot + var.index()] = Some(value),
            Place::Memory(load) => {
                let Some(Term::Load(access)) = load.terms.last() else {
                    unreachable!("a place in memory ends in a load")
                };
                match self.address(frame, access, true)? {
                    Value::Array(array, index) => self.memory.set_element(array, index, value)?,
                    address => *self.slot(address)? = Some(value),
                }
            }
        }
        Ok(())
    }
}
