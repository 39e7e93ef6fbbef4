//! Where values are kept: a slot for each variable of each open call, and arrays.

use std::collections::BTreeMap;

use super::inputs::Given;
use super::{Cause, Value};
use crate::limits;

#[derive(Debug, Default)]
pub struct Memory<'a> {
    pub slots: Vec<Option<Value<'a>>>,
    /// An array has only the elements that were written, so any index will do.
    arrays: Vec<BTreeMap<i64, Value<'a>>>,
    elements: usize,
}

impl<'a> Memory<'a> {
    /// Checks that there is room for so many more values.
    pub fn check_room(&self, more: usize) -> Result<(), Cause> {
        if self.slots.len() + self.elements + more > limits::RUN_VALUES {
            Err(Cause::Memory)
        } else {
            Ok(())
        }
    }

    pub fn new_array(&mut self, elements: BTreeMap<i64, Value<'a>>) -> Result<Value<'a>, Cause> {
        // Even an empty array takes as much room as a few elements do.
        self.elements += elements.len().max(8);
        self.check_room(0)?;
        self.arrays.push(elements);
        Ok(Value::Array(self.arrays.len() - 1, 0))
    }

    pub fn admit(&mut self, given: &Given) -> Result<Value<'a>, Cause> {
        match given {
            Given::Value(value) => Ok(*value),
            Given::Array(elements) => self.new_array(elements.clone()),
        }
    }

    pub fn element(&self, array: usize, index: i64) -> Result<Value<'a>, Cause> {
        self.arrays[array].get(&index).copied().ok_or(Cause::UnsetElement(index))
    }

    pub fn set_element(&mut self, array: usize, index: i64, value: Value<'a>) -> Result<(), Cause> {
        self.elements += usize::from(self.arrays[array].insert(index, value).is_none());
        self.check_room(0)
    }

    /// A value in words, with the first elements of an array.
    pub fn describe(&self, value: Value) -> String {
        const MOST_SHOWN: usize = 12;
        let Value::Array(array, 0) = value else { return value.to_string() };
        let element = |(position, (&index, value)): (i64, (&i64, &Value))| {
            if index == position { value.to_string() } else { format!("{index}: {value}") }
        };
        let shown: Vec<_> = (0..).zip(&self.arrays[array]).take(MOST_SHOWN).map(element).collect();
        format!(
            "[{}{}]",
            shown.join(", "),
            if self.arrays[array].len() > MOST_SHOWN { ", …" } else { "" }
        )
    }
}
