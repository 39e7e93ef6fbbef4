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
            (Builtin::Filled, &[Value::Integer(size @ 0..), value]) => {
                Value::Pointer(self.memory.filled(size, value)?)
            }
            (Builtin::Characters, [text]) => {
                let text = text.to_string();
                let start = self.memory.filled(text.len() as i64 + 1, Value::Integer(0))?;
                let bytes =
                    (0..).zip(text.bytes().map(|byte| Value::Integer(byte.cast_signed().into())));
                self.memory.fill(start, &bytes.collect())?;
                Value::Pointer(start)
            }
            (Builtin::Length, &[Value::Pointer(start)]) => {
                Value::Integer(self.memory.length(start)?)
            }
            (Builtin::Move, &[Value::Pointer(to), Value::Pointer(from), Value::Integer(size)]) => {
                self.spend(size.unsigned_abs())?;
                self.memory.copy(to, from, size)?;
                Value::Pointer(to)
            }
            (Builtin::Allocate | Builtin::Filled, [size, ..]) => {
                return Err(Cause::BadSize(size.to_string()));
            }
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
