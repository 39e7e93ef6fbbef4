//! The few functions of C's library that a run knows.

use crate::ir::{BinaryOp, Value};
use crate::run::format::Conversion;
use crate::run::{Cause, Machine};

/// Printing or searching so many characters counts as one more step.
const CHARACTERS_PER_STEP: usize = 64;

impl<'a> Machine<'a> {
    /// Calls the function `name`, if it is one of them.
    pub(super) fn library(
        &mut self,
        name: &str,
        arguments: &[Value<'a>],
    ) -> Result<Value<'a>, Cause> {
        let number = |value: &Value| {
            value.float().ok_or_else(|| Cause::not_modelled(format!("{name} of {value}")))
        };
        let smaller =
            |a: &Value<'a>, b: &Value<'a>| a.binary(BinaryOp::Less, *b).map(Value::is_true);
        Ok(match (name, arguments) {
            ("printf", [format, values @ ..]) => {
                let format = self.string(*format)?;
                let text = self.formatted(&format, values)?;
                self.put(&text)?
            }
            ("print", values) => {
                self.print(values, false)?;
                Value::Null
            }
            ("puts", &[text]) => {
                let line = self.string(text)? + "\n";
                self.put(&line)?
            }
            ("putchar", &[code]) => {
                self.put(&character(code)?)?;
                code
            }
            ("strlen", &[text]) => Value::Integer(self.string(text)?.len() as i64),
            ("strcmp", &[a, b]) => Value::Integer(self.string(a)?.cmp(&self.string(b)?) as i64),
            ("assert", [holds]) if holds.is_true() => Value::Null,
            ("assert", [_]) => return Err(Cause::Assertion),
            ("abs" | "labs", [value]) if let Some(whole) = value.integer() => {
                Value::Integer(whole.wrapping_abs())
            }
            ("abs" | "fabs", [value]) => Value::Float(number(value)?.abs()),
            ("sqrt", [value]) => Value::Float(number(value)?.sqrt()),
            ("floor", [value]) => Value::Float(number(value)?.floor()),
            ("ceil", [value]) => Value::Float(number(value)?.ceil()),
            ("pow", [base, power]) => Value::Float(number(base)?.powf(number(power)?)),
            ("min", [a, b]) => *if smaller(b, a)? { b } else { a },
            ("max", [a, b]) => *if smaller(a, b)? { b } else { a },
            _ => return Err(Cause::UnknownFunction(name.into())),
        })
    }

    /// Prints `text`, and gives its length.
    fn put(&mut self, text: &str) -> Result<Value<'a>, Cause> {
        self.spend((text.len() / CHARACTERS_PER_STEP) as u64)?;
        self.output += text;
        Ok(Value::Integer(text.len() as i64))
    }

    /// A string, or the bytes from a place in memory up to a zero.
    fn string(&mut self, value: Value) -> Result<String, Cause> {
        let Value::Pointer(start) = value else { return Ok(value.to_string()) };
        let mut bytes = Vec::new();
        while let Some(byte) =
            self.memory.load(start.plus(bytes.len() as i64))?.integer().filter(|&byte| byte != 0)
        {
            bytes.push(byte as u8);
            self.spend(u64::from(bytes.len() % CHARACTERS_PER_STEP == 0))?;
        }
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// Besides C's conversions, `%b` is a truth value as Java prints it, and `%v` any value.
    fn formatted(&mut self, mut format: &str, mut values: &[Value<'a>]) -> Result<String, Cause> {
        let mut text = String::new();
        while let Some((plain, after)) = format.split_once('%') {
            let unknown = || {
                let end = after.find(|c: char| c.is_ascii_alphabetic() && !"hlL".contains(c));
                Cause::not_modelled(format!(
                    "the format %{}",
                    end.map_or(after, |end| &after[..=end])
                ))
            };
            let mut next = || values.split_off_first().copied().ok_or(Cause::TooFewToPrint);
            let conversion;
            (conversion, format) =
                Conversion::read(after, || next().ok()?.integer()).ok_or_else(unknown)?;
            text += plain;
            text += &match conversion.letter {
                '%' => "%".into(),
                'n' => "\n".into(),
                'c' => conversion.text(&character(next()?)?),
                'b' => conversion.text(&next()?.is_true().to_string()),
                's' => conversion.text(&self.string(next()?)?),
                'v' => {
                    conversion.text(&self.memory.describe(next()?, &mut { CHARACTERS_PER_STEP }))
                }
                _ => conversion.number(next()?).ok_or_else(unknown)?,
            };
        }
        Ok(text + format)
    }
}

fn character(code: Value) -> Result<String, Cause> {
    match (code, code.integer()) {
        (Value::Character(character), _) => Ok(character.into()),
        (_, Some(code @ 0..128)) => Ok(char::from(code as u8).into()),
        _ => Err(Cause::not_modelled(format!("the character whose code is {code}"))),
    }
}
