//! Calls and returns. Calls are frames on a stack of our own, so the depth of a program's recursion
//! is not that of the interpreter's.

use index_vec::IndexVec;

use super::Machine;
use crate::ir::{Action, Arguments, Function, StmtId, Term, VarId};
use crate::limits;
use crate::run::inputs::Given;
use crate::run::{Cause, Value};

/// A function, ready to be called.
pub struct Routine<'a> {
    pub function: &'a Function,
    pub terms: IndexVec<StmtId, Vec<&'a Term>>,
    /// The variables that inputs give a value on entry.
    pub given: Vec<(VarId, &'a Given)>,
}

/// A call in progress.
#[derive(Clone, Copy)]
pub struct Frame {
    pub routine: usize,
    /// Tells this call from earlier ones that had the same slots.
    pub serial: u64,
    pub first_slot: usize,
    pub first_argument: usize,
    /// The statement to run, unless the call is over, and the one before it.
    pub at: Option<StmtId>,
    pub previous: Option<StmtId>,
    /// How many of that statement's terms have been evaluated.
    pub term: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, name: &str, arguments: Arguments) -> Result<(), Cause> {
        let routine = *self.by_name.get(name).ok_or_else(|| Cause::UnknownFunction(name.into()))?;
        let wanted = self.routines[routine].function.parameters.len();
        let values = match arguments {
            Arguments::Listed(count) => self.pop_several(count)?,
            Arguments::Pushed { count, reversed } => {
                let first = self
                    .arguments
                    .len()
                    .saturating_sub(count.unwrap_or(wanted))
                    .max(self.frame().first_argument);
                let mut values = self.arguments.split_off(first);
                if reversed {
                    values.reverse();
                }
                values
            }
        };
        if values.len() != wanted {
            return Err(Cause::Arguments { name: name.into(), wanted, given: values.len() });
        }
        self.open(routine, &values)
    }

    pub(super) fn open(&mut self, index: usize, arguments: &[Value<'a>]) -> Result<(), Cause> {
        let (routine, first_slot) = (&self.routines[index], self.memory.slots.len());
        if self.frames.len() > limits::CALL_DEPTH {
            return Err(Cause::CallDepth);
        }
        self.memory.check_room(routine.function.variables.len())?;
        self.memory.slots.resize(first_slot + routine.function.variables.len(), None);
        for &(var, given) in &routine.given {
            self.memory.slots[first_slot + var.index()] = Some(self.memory.admit(given)?);
        }
        for (var, &value) in routine.function.parameters.iter().zip(arguments) {
            self.memory.slots[first_slot + var.index()] = Some(value);
        }
        let (serial, is_empty) = (
            self.frames
                .last()
                .map_or(0, |caller| caller.serial.max(self.step_limit - self.steps_left) + 1),
            routine.terms.is_empty(),
        );
        self.frames.push(Frame {
            routine: index,
            serial,
            first_slot,
            first_argument: self.arguments.len(),
            at: Some(StmtId::new(0)),
            previous: None,
            term: 0,
        });
        if is_empty { self.close(None) } else { Ok(()) }
    }

    pub(super) fn close(&mut self, result: Option<Value<'a>>) -> Result<(), Cause> {
        let frame = *self.frame();
        if self.frames.len() == 1 {
            (self.frames[0], self.result) = (Frame { at: None, term: 0, ..frame }, result);
            return Ok(());
        }
        self.frames.pop();
        self.memory.slots.truncate(frame.first_slot);
        self.arguments.truncate(frame.first_argument);
        let caller = *self.frame();
        let routine = &self.routines[caller.routine];
        let is_dropped = caller.at.is_some_and(|id| {
            matches!(routine.function.statements[id].action, Action::Evaluate(_))
                && caller.term == routine.terms[id].len()
        });
        let result = result.or(is_dropped.then_some(Value::Null));
        self.operands.push(Ok(result
            .ok_or_else(|| Cause::NoResult(self.routines[frame.routine].function.name.clone()))?));
        Ok(())
    }
}
