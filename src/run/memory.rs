//! Everything that a pointer can point to. A place is an object and an offset into it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Cause;
use super::inputs::Given;
use crate::ir::{Pointer, Value};
use crate::limits;

/// Even an empty object takes as much room as so many values do.
const OVERHEAD: usize = 8;
/// An array of arrays is written out to this depth, since it may hold itself.
const DEEPEST_SHOWN: usize = 4;
/// And it is copied to this depth.
const DEEPEST_COPIED: usize = 8;

/// The place that a number stands for where it is used as an address.
pub fn at_address(offset: i64) -> Pointer {
    Pointer { object: 0, generation: 0, offset }
}

/// What an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// What numbers address. There is one.
    Flat,
    /// An array in which any index will do.
    Array,
    /// An array of so many elements, from `alloc`.
    Allocated(i64),
    /// A variable that is a global, or whose address is taken.
    Variable,
}

#[derive(Clone, Debug)]
struct Object<'a> {
    kind: Kind,
    generation: u32,
    /// Only what has been written.
    cells: BTreeMap<i64, Value<'a>>,
    /// What all else holds, if anything.
    otherwise: Option<Value<'a>>,
}

#[derive(Clone, Debug)]
pub struct Memory<'a> {
    objects: Vec<Object<'a>>,
    /// The numbers of the objects that have ended.
    unused: Vec<u32>,
    /// How many values the run holds, here and elsewhere.
    pub held: usize,
    /// The array that each input first became.
    admitted: Vec<(Rc<BTreeMap<i64, Value<'static>>>, Pointer)>,
}

impl Default for Memory<'_> {
    fn default() -> Self {
        let flat =
            Object { kind: Kind::Flat, generation: 0, cells: BTreeMap::new(), otherwise: None };
        Self { objects: vec![flat], unused: Vec::new(), held: 0, admitted: Vec::new() }
    }
}

impl<'a> Memory<'a> {
    /// Accounts for so many more values.
    pub fn hold(&mut self, values: usize) -> Result<(), Cause> {
        self.held += values;
        if self.held > limits::RUN_VALUES { Err(Cause::Memory) } else { Ok(()) }
    }

    /// Accounts for so many fewer.
    pub fn release(&mut self, values: usize) {
        self.held -= values;
    }

    /// The start of a new object.
    pub fn create(&mut self, kind: Kind) -> Result<Pointer, Cause> {
        self.hold(OVERHEAD)?;
        let object = self.unused.pop().unwrap_or_else(|| {
            self.objects.push(Object {
                kind,
                generation: 0,
                cells: BTreeMap::new(),
                otherwise: None,
            });
            self.objects.len() as u32 - 1
        });
        let created = &mut self.objects[object as usize];
        (created.kind, created.otherwise) = (kind, None);
        Ok(Pointer { object, generation: created.generation, offset: 0 })
    }

    /// A new array whose elements all hold `value` or, if that is an array, each a copy of it.
    pub fn filled(&mut self, size: i64, value: Value<'a>) -> Result<Pointer, Cause> {
        let start = self.create(Kind::Allocated(size))?;
        match value {
            Value::Pointer(row) => (0..size).try_for_each(|index| {
                let copy = self.duplicate(row, DEEPEST_COPIED)?;
                self.store(start.plus(index), Value::Pointer(copy))
            })?,
            _ => self.objects[start.object as usize].otherwise = Some(value),
        }
        Ok(start)
    }

    fn duplicate(&mut self, original: Pointer, levels: usize) -> Result<Pointer, Cause> {
        let levels = levels
            .checked_sub(1)
            .ok_or_else(|| Cause::not_modelled("an array of so many dimensions"))?;
        let copy = self.create(self.kind(original)?)?;
        let Object { cells, otherwise, .. } = &self.objects[original.object as usize];
        let (cells, otherwise) = (cells.clone(), *otherwise);
        self.objects[copy.object as usize].otherwise = otherwise;
        for (index, mut value) in cells {
            if let Value::Pointer(inner) = &mut value {
                *inner = self.duplicate(*inner, levels)?;
            }
            self.store(copy.plus(index), value)?;
        }
        Ok(copy)
    }

    /// Makes so many elements at one place as they are at another.
    pub fn copy(&mut self, to: Pointer, from: Pointer, size: i64) -> Result<(), Cause> {
        for index in 0..size {
            self.check_bounds(to.plus(index))?;
            match self.get(from.plus(index))? {
                Some(value) => self.store(to.plus(index), value)?,
                None => self.unset(to.plus(index)),
            }
        }
        Ok(())
    }

    /// How many elements an array was made with or, if it can grow, has up to its last.
    pub fn length(&self, start: Pointer) -> Result<i64, Cause> {
        let last = self.objects[start.object as usize].cells.last_key_value();
        Ok(match self.kind(start)? {
            Kind::Allocated(size) => size,
            _ => last.map_or(0, |(index, _)| index.saturating_add(1)),
        })
    }

    /// Ends the object that `pointer` is in.
    pub fn destroy(&mut self, pointer: Pointer) {
        let object = &mut self.objects[pointer.object as usize];
        object.generation += 1;
        self.held -= OVERHEAD + std::mem::take(&mut object.cells).len();
        self.unused.push(pointer.object);
    }

    /// Ends an array, as the program asks.
    pub fn free(&mut self, pointer: Pointer) -> Result<(), Cause> {
        match (self.kind(pointer)?, pointer.offset) {
            (Kind::Allocated(_) | Kind::Array, 0) => self.destroy(pointer),
            _ => return Err(Cause::BadFree),
        }
        Ok(())
    }

    /// What `pointer` points into, unless that has ended.
    pub fn kind(&self, pointer: Pointer) -> Result<Kind, Cause> {
        let object = &self.objects[pointer.object as usize];
        if object.generation == pointer.generation { Ok(object.kind) } else { Err(Cause::Dangling) }
    }

    /// What is at `pointer`, if anything has been put there.
    pub fn get(&self, pointer: Pointer) -> Result<Option<Value<'a>>, Cause> {
        self.check_bounds(pointer)?;
        let object = &self.objects[pointer.object as usize];
        Ok(object.cells.get(&pointer.offset).copied().or(object.otherwise))
    }

    pub fn load(&self, pointer: Pointer) -> Result<Value<'a>, Cause> {
        self.get(pointer)?.ok_or_else(|| match self.objects[pointer.object as usize].kind {
            Kind::Flat => Cause::UnsetAddress(pointer.offset),
            Kind::Variable => Cause::Unset("the variable pointed to".into()),
            Kind::Array | Kind::Allocated(_) => Cause::UnsetElement(pointer.offset),
        })
    }

    pub fn store(&mut self, pointer: Pointer, value: Value<'a>) -> Result<(), Cause> {
        self.check_bounds(pointer)?;
        let earlier = self.objects[pointer.object as usize].cells.insert(pointer.offset, value);
        self.hold(earlier.is_none().into())
    }

    /// Leaves nothing at `pointer`.
    pub fn unset(&mut self, pointer: Pointer) {
        let earlier = self.objects[pointer.object as usize].cells.remove(&pointer.offset);
        self.release(earlier.is_some().into());
    }

    fn check_bounds(&self, pointer: Pointer) -> Result<(), Cause> {
        match (self.kind(pointer)?, pointer.offset) {
            (Kind::Allocated(size), index) if !(0..size).contains(&index) => {
                Err(Cause::OutOfBounds { index, size })
            }
            (Kind::Variable, offset) if offset != 0 => {
                Err(Cause::not_modelled("the memory next to a variable"))
            }
            _ => Ok(()),
        }
    }

    /// The value of an input. An array is a new one each time.
    pub fn admit(&mut self, given: &Given) -> Result<Value<'a>, Cause> {
        match given {
            Given::Value(value) => Ok(*value),
            Given::Array(elements) => {
                let start = self.create(Kind::Array)?;
                self.fill(start, elements)?;
                if self.admitted_as(given).is_none() {
                    self.admitted.push((Rc::clone(elements), start));
                }
                Ok(Value::Pointer(start))
            }
        }
    }

    /// The array that an input first became, if it has.
    pub fn admitted_as(&self, given: &Given) -> Option<Pointer> {
        let Given::Array(elements) = given else { return None };
        self.admitted.iter().find(|(own, _)| Rc::ptr_eq(own, elements)).map(|&(_, start)| start)
    }

    /// The places that have been written in the object of `pointer`, counted from there.
    pub fn written(&self, pointer: Pointer) -> impl Iterator<Item = i64> {
        let cells =
            self.kind(pointer).ok().map(|_| self.objects[pointer.object as usize].cells.keys());
        cells.into_iter().flatten().map(move |offset| offset.wrapping_sub(pointer.offset))
    }

    pub fn fill(&mut self, start: Pointer, with: &BTreeMap<i64, Value<'a>>) -> Result<(), Cause> {
        with.iter().try_for_each(|(&index, &value)| self.store(start.plus(index), value))
    }

    /// A value in words, with the elements of an array for as long as there is `room` for more.
    pub fn describe(&self, value: Value, room: &mut usize) -> String {
        self.describe_within(value, room, DEEPEST_SHOWN)
    }

    fn describe_within(&self, value: Value, room: &mut usize, levels: usize) -> String {
        let array = match value {
            Value::Pointer(start @ Pointer { offset: 0, .. })
                if levels > 0
                    && matches!(self.kind(start), Ok(Kind::Array | Kind::Allocated(_))) =>
            {
                &self.objects[start.object as usize]
            }
            _ => return value.to_string(),
        };
        let mut shown = Vec::new();
        for (position, (&index, &element)) in (0..).zip(&array.cells) {
            if *room == 0 {
                shown.push("…".into());
                break;
            }
            *room -= 1;
            let element = self.describe_within(element, room, levels - 1);
            shown.push(if index == position { element } else { format!("{index}: {element}") });
        }
        format!("[{}]", shown.join(", "))
    }
}
