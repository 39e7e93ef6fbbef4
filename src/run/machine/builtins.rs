//! What each [`Builtin`] does.

use crate::ir::{BinaryOp, Builtin, Value};
use crate::run::memory::Kind;
use crate::run::{Cause, Machine};

impl<'a> Machine<'a> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        operands: &[Value<'a>],
    ) -> Result<Value<'a>, Cause> {
        Ok(match (builtin, operands) {
            (Builtin::Allocate, &[Value::Integer(size @ 0..)]) => {
                Value::Pointer(self.memory.create(Kind::Allocated(size))?)
            }
            (Builtin::Allocate, [size]) => return Err(Cause::BadSize(size.to_string())),
            (Builtin::Free, &[Value::Pointer(start)]) => {
                self.memory.free(start)?;
                Value::Null
            }
            (Builtin::Free, _) => return Err(Cause::BadFree),
            (Builtin::Element, &[array, index]) => Value::Pointer(self.element(array, index)?),
            (Builtin::Compare, &[a, b]) => {
                let holds = |op| a.binary(op, b).map(|outcome| i64::from(outcome.is_true()));
                Value::Integer(holds(BinaryOp::Greater)? - holds(BinaryOp::Less)?)
            }
            (Builtin::Holds(op), [code]) => code.binary(op, Value::Integer(0))?,
            (Builtin::CharacterToInteger, &[Value::Character(character)]) => {
                Value::Integer(u32::from(character).into())
            }
            (Builtin::IntegerToCharacter, &[Value::Integer(code)])
                if let Some(character) = code.try_into().ok().and_then(char::from_u32) =>
            {
                Value::Character(character)
            }
            (Builtin::FloatToBits, &[Value::Float(value)]) => {
                Value::Integer(value.to_bits().cast_signed())
            }
            (Builtin::BitsToFloat, &[Value::Integer(bits)]) => {
                Value::Float(f64::from_bits(bits.cast_unsigned()))
            }
            (Builtin::Undefined, []) => Value::Undefined,
            (Builtin::HandOver, &[name, value]) => {
                let earlier = self.handed_over.insert((self.frames.len(), name.to_string()), value);
                self.memory.hold(earlier.is_none().into())?;
                Value::Null
            }
            (Builtin::TakeOver, [name]) => {
                let value = self.handed_over.get(&(self.frames.len(), name.to_string()));
                *value.ok_or_else(|| Cause::Unset(format!("the shadow variable {name}")))?
            }
            _ => return Err(Cause::not_modelled(format!("{} of {}", builtin.name(), operands[0]))),
        })
    }
}
