//! Values, and the operators on them. Integers have 64 bits and wrap.
//!
//! The interpreter and constant propagation both compute with [`Term::compute`], so they agree.

use std::cmp::Ordering;
use std::fmt;

use thiserror::Error;

use super::{BinaryOp, Constant, Scalar, Term, UnaryOp, VarId};

/// Why an operator has no result.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum Fault {
    #[error("division by zero")]
    DivisionByZero,
    #[error("the interpreter does not model {0}")]
    NotModelled(String),
}

/// A place in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// The number of the object that it is in.
    pub object: u32,
    /// Tells that object from others that had the same number before they ended.
    pub generation: u32,
    /// How far into the object it is.
    pub offset: i64,
}

impl Pointer {
    /// The place so many elements on.
    pub fn plus(self, elements: i64) -> Self {
        Self { offset: self.offset.wrapping_add(elements), ..self }
    }

    fn is_in_same_object(self, other: Self) -> bool {
        (self.object, self.generation) == (other.object, other.generation)
    }
}

impl Term {
    /// Its value, if it is a literal or an operator. `pop` gives its operands, last first.
    pub fn compute<'a, E: From<Fault>>(
        &'a self,
        mut pop: impl FnMut() -> Result<Value<'a>, E>,
    ) -> Result<Option<Value<'a>>, E> {
        Ok(Some(match *self {
            Self::Constant(ref constant) => constant.into(),
            Self::Unary(op) => pop()?.unary(op)?,
            Self::Convert(to, _) => pop()?.convert(to)?,
            Self::Binary(op) => {
                // If both fail, the left is reported.
                let (right, left) = (pop(), pop());
                left?.binary(op, right?)?
            }
            _ => return Ok(None),
        }))
    }
}

impl Constant {
    /// What `terms` come to, if that is a number or a truth value and takes only what is `known`.
    pub fn fold<'a>(terms: &'a [Term], known: impl Fn(VarId) -> Option<&'a Self>) -> Option<Self> {
        let mut stack = Vec::new();
        for term in terms {
            let pop = || Ok::<_, Fault>(stack.pop().expect("every operator has its operands"));
            let value = match term.var() {
                Some(var) => known(var)?.into(),
                None => term.compute(pop).ok()??,
            };
            stack.push(value);
        }
        match stack.pop()? {
            Value::Integer(value) => Some(Self::Integer(value)),
            Value::Float(value) => Some(Self::Float(value)),
            Value::Boolean(value) => Some(Self::Boolean(value)),
            _ => None,
        }
    }
}

/// What a variable holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// An integer.
    Integer(i64),
    /// A float.
    Float(f64),
    /// The result of a comparison. In arithmetic it is 1 or 0.
    Boolean(bool),
    /// A character.
    Character(char),
    /// A string of any other length.
    Text(&'a str),
    /// `null`.
    Null,
    /// A place in memory. An array is the place at which it starts.
    Pointer(Pointer),
    /// What Bril's `undef` gives.
    Undefined,
}

impl<'a> From<&'a Constant> for Value<'a> {
    fn from(constant: &'a Constant) -> Self {
        match constant {
            Constant::Integer(value) => Self::Integer(*value),
            Constant::Float(value) => Self::Float(*value),
            Constant::Boolean(value) => Self::Boolean(*value),
            Constant::Text(text) => text.parse().map_or(Self::Text(text), Self::Character),
            Constant::Null => Self::Null,
        }
    }
}

impl Value<'_> {
    /// Whether a branch on it takes its true way.
    pub fn is_true(self) -> bool {
        self != Self::Null && self.float() != Some(0.0)
    }

    /// Its value as an integer, if it is one or is a truth value.
    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Integer(value) => Some(value),
            Self::Boolean(value) => Some(value.into()),
            _ => None,
        }
    }

    /// Its value as a float, if it is any kind of number.
    pub fn float(self) -> Option<f64> {
        if let Self::Float(value) = self {
            Some(value)
        } else {
            self.integer().map(|value| value as f64)
        }
    }

    /// `op self`
    pub fn unary(self, op: UnaryOp) -> Result<Self, Fault> {
        let result = match (op, self) {
            (UnaryOp::Not, _) => Some(Self::Boolean(!self.is_true())),
            (UnaryOp::ToFloat, _) => self.float().map(Self::Float),
            (UnaryOp::Negate, Self::Float(value)) => Some(Self::Float(-value)),
            (UnaryOp::ToInteger, Self::Float(value)) => Some(Self::Integer(value as i64)),
            (UnaryOp::Negate, _) => self.integer().map(|value| Self::Integer(value.wrapping_neg())),
            (UnaryOp::BitNot, _) => self.integer().map(|value| Self::Integer(!value)),
            (UnaryOp::ToInteger, _) => self.integer().map(Self::Integer),
        };
        result.ok_or_else(|| Fault::NotModelled(format!("this operator on {self}")))
    }

    /// The value that a variable of type `to` holds once it is given this one.
    pub fn convert(self, to: Scalar) -> Result<Self, Fault> {
        let whole = || self.unary(UnaryOp::ToInteger).ok()?.integer();
        let result = match (to, self) {
            (Scalar::Truth, _) => Some(Self::Boolean(self.is_true())),
            (_, Self::Pointer(_)) => Some(self),
            (Scalar::Double, _) => self.float().map(Self::Float),
            (Scalar::Signed(bits), Self::Character(character)) => {
                return Self::Integer(u32::from(character).into()).convert(Scalar::Signed(bits));
            }
            (Scalar::Single, _) => self.float().map(|value| Self::Float((value as f32).into())),
            (Scalar::Signed(bits), _) => {
                whole().map(|value| Self::Integer(value << (64 - bits) >> (64 - bits)))
            }
            // From 2⁶³ on, an unsigned value would be taken for a negative one.
            (Scalar::Unsigned(bits), _) => whole()
                .map(|value| value & (u64::MAX >> (64 - bits)).cast_signed())
                .filter(|&value| value >= 0)
                .map(Self::Integer),
            // Every integer type but a truth value's holds these.
            (Scalar::Unknown, Self::Integer(0..=127)) => Some(self),
            (Scalar::Unknown, _) => {
                let what = format!("{self} in a variable whose type is not given");
                return Err(Fault::NotModelled(what));
            }
        };
        result.ok_or_else(|| Fault::NotModelled(format!("{self} as a value of type {to}")))
    }

    /// `self op other`
    pub fn binary(self, op: BinaryOp, other: Self) -> Result<Self, Fault> {
        let result = match (op, self, other) {
            (BinaryOp::And, ..) => Some(Self::Boolean(self.is_true() && other.is_true())),
            (BinaryOp::Or, ..) => Some(Self::Boolean(self.is_true() || other.is_true())),
            _ if let (Some(a), Some(b)) = (self.integer(), other.integer()) => {
                Some(on_integers(a, op, b)?)
            }
            _ if let (Some(a), Some(b)) = (self.float(), other.float()) => on_floats(a, op, b),
            (BinaryOp::Equal, ..) => Some(Self::Boolean(self == other)),
            (BinaryOp::NotEqual, ..) => Some(Self::Boolean(self != other)),
            (_, Self::Character(a), Self::Character(b)) => compare(op, Some(a.cmp(&b))),
            (BinaryOp::Subtract, Self::Pointer(a), Self::Pointer(b)) if a.is_in_same_object(b) => {
                Some(Self::Integer(a.offset.wrapping_sub(b.offset)))
            }
            (_, Self::Pointer(a), Self::Pointer(b)) if a.is_in_same_object(b) => {
                compare(op, Some(a.offset.cmp(&b.offset)))
            }
            (BinaryOp::Add, Self::Pointer(at), by) | (BinaryOp::Add, by, Self::Pointer(at)) => {
                by.integer().map(|by| Self::Pointer(at.plus(by)))
            }
            (BinaryOp::Subtract, Self::Pointer(at), by) => {
                by.integer().map(|by| Self::Pointer(at.plus(by.wrapping_neg())))
            }
            _ => None,
        };
        result.ok_or_else(|| Fault::NotModelled(format!("this operator on {self} and {other}")))
    }
}

fn compare(op: BinaryOp, ordering: Option<Ordering>) -> Option<Value<'static>> {
    holds(op, ordering).map(Value::Boolean)
}

#[inline]
fn holds(op: BinaryOp, ordering: Option<Ordering>) -> Option<bool> {
    Some(match op {
        BinaryOp::Equal => ordering.is_some_and(Ordering::is_eq),
        BinaryOp::NotEqual => ordering.is_none_or(Ordering::is_ne),
        BinaryOp::Less => ordering.is_some_and(Ordering::is_lt),
        BinaryOp::LessOrEqual => ordering.is_some_and(Ordering::is_le),
        BinaryOp::Greater => ordering.is_some_and(Ordering::is_gt),
        BinaryOp::GreaterOrEqual => ordering.is_some_and(Ordering::is_ge),
        _ => return None,
    })
}

/// `a op b`. Inlined, its result stays in registers, which makes a run several times as fast.
#[inline(always)]
pub fn on_integers(a: i64, op: BinaryOp, b: i64) -> Result<Value<'static>, Fault> {
    Ok(Value::Integer(match op {
        BinaryOp::And => return Ok(Value::Boolean(a != 0 && b != 0)),
        BinaryOp::Or => return Ok(Value::Boolean(a != 0 || b != 0)),
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => return Err(Fault::DivisionByZero),
        BinaryOp::Power if a == 0 && b < 0 => return Err(Fault::DivisionByZero),
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide => a.wrapping_div(b),
        BinaryOp::Remainder => a.wrapping_rem(b),
        // A negative power is 1 divided by the positive one, rounded toward zero.
        BinaryOp::Power if b < 0 && a.unsigned_abs() > 1 => 0,
        BinaryOp::Power => {
            let (high, low) = ((b.unsigned_abs() >> 32) as u32, b.unsigned_abs() as u32);
            a.wrapping_pow(high)
                .wrapping_pow(1 << 16)
                .wrapping_pow(1 << 16)
                .wrapping_mul(a.wrapping_pow(low))
        }
        BinaryOp::ShiftLeft => a.wrapping_shl(b as u32),
        BinaryOp::ShiftRight => a.wrapping_shr(b as u32),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        _ => {
            let holds = holds(op, Some(a.cmp(&b))).expect("every other operator compares");
            return Ok(Value::Boolean(holds));
        }
    }))
}

fn on_floats(a: f64, op: BinaryOp, b: f64) -> Option<Value<'static>> {
    Some(Value::Float(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder => a % b,
        BinaryOp::Power => a.powf(b),
        _ => return compare(op, a.partial_cmp(&b)),
    }))
}

/// A truth value shows as 1 or 0. With `{:#}`, values show as Bril prints them.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Boolean(value) if f.alternate() => write!(f, "{value}"),
            Self::Boolean(value) => write!(f, "{}", u8::from(value)),
            Self::Float(value) if value.is_infinite() => {
                write!(f, "{}Infinity", if value < 0.0 { "-" } else { "" })
            }
            Self::Float(value)
                if f.alternate() && value != 0.0 && value.abs().log10().abs() >= 10.0 =>
            {
                let sign = if value.abs() > 1.0 { "e+" } else { "e" };
                f.write_str(&format!("{value:.17e}").replace('e', sign))
            }
            Self::Float(value) if f.alternate() => write!(f, "{value:.17}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Text(text) => f.write_str(text),
            Self::Null => f.write_str("null"),
            Self::Character(character) => write!(f, "{character}"),
            Self::Pointer(_) => f.write_str("an address"),
            Self::Undefined => f.write_str("undefined"),
        }
    }
}
