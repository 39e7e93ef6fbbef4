//! Calls and returns. Calls are frames on a stack of our own, so the depth of a program's recursion
//! is not that of the interpreter's.

use crate::ir::{Action, Arguments, BlockId, Builtin, Point, Target, Value};
use crate::limits;
use crate::run::memory::Kind;
use crate::run::{Cause, Machine};

/// A call in progress.
#[derive(Clone, Copy)]
pub struct Frame {
    pub routine: usize,
    pub first_slot: usize,
    pub first_argument: usize,
    /// The point before the statement to run, unless the call is over.
    pub at: Option<Point>,
    /// The block that control came from.
    pub previous: Option<BlockId>,
    /// How many of that statement's terms have been evaluated.
    pub term: usize,
}

impl<'a> Machine<'a> {
    /// Calls the text's own function of that name, or else the builtin or the library's.
    pub(super) fn call(&mut self, name: &str, arguments: Arguments) -> Result<(), Cause> {
        if let Some(&routine) = self.by_name.get(name) {
            let wanted = self.routines[routine].body.variables.parameters.len();
            let values = self.take_arguments(name, arguments, Some(wanted))?;
            return self.open(routine, &values);
        }
        let builtin = Builtin::named(name);
        let values = self.take_arguments(name, arguments, builtin.map(Builtin::arity))?;
        let result = match builtin {
            Some(builtin) => self.builtin(builtin, &values)?,
            None => self.library(name, &values)?,
        };
        self.operands.push(Ok(result));
        Ok(())
    }

    fn take_arguments(
        &mut self,
        name: &str,
        arguments: Arguments,
        wanted: Option<usize>,
    ) -> Result<Vec<Value<'a>>, Cause> {
        let values = match arguments {
            Arguments::Listed(count) => self.pop_several(count as usize)?,
            Arguments::Pushed { count, reversed } => {
                let first = self.arguments.len().saturating_sub(
                    count.map(|count| count as usize).or(wanted).unwrap_or(usize::MAX),
                );
                let first = first.max(self.frame().first_argument);
                let mut values = self.arguments.split_off(first);
                self.memory.release(values.len());
                if reversed {
                    values.reverse();
                }
                values
            }
        };
        if let Some(wanted) = wanted.filter(|&wanted| wanted != values.len()) {
            return Err(Cause::Arguments { name: name.into(), wanted, given: values.len() });
        }
        Ok(values)
    }

    pub(super) fn open(&mut self, routine: usize, arguments: &[Value<'a>]) -> Result<(), Cause> {
        if self.frames.len() > limits::CALL_DEPTH {
            return Err(Cause::CallDepth);
        }
        let body = self.routines[routine].body;
        let frame = Frame {
            routine,
            first_slot: self.slots.len(),
            first_argument: self.arguments.len(),
            at: None,
            previous: None,
            term: 0,
        };
        self.memory.hold(body.variables.count())?;
        self.slots.resize(frame.first_slot + body.variables.count(), Default::default());
        for &(var, home) in &self.routines[routine].globals {
            self.slots[frame.first_slot + var.index()] = home.into();
        }
        for var in self.routines[routine].addressed.iter() {
            self.slots[frame.first_slot + var.index()] = self.memory.create(Kind::Variable)?.into();
        }
        for (var, given) in self.routines[routine].given.clone() {
            let value = self.memory.admit(given)?;
            self.assign_parameter(frame, var, value)?;
        }
        for (&var, &value) in body.variables.parameters.iter().zip(arguments) {
            self.assign_parameter(frame, var, value)?;
        }
        self.frames.push(frame);
        self.go(None, body.first.map_or(Target::Exit, Target::At))
    }

    pub(super) fn close(&mut self, result: Option<Value<'a>>) -> Result<(), Cause> {
        let frame = *self.frame();
        if self.frames.len() == 1 {
            (self.frames[0], self.result) = (Frame { at: None, term: 0, ..frame }, result);
            return Ok(());
        }
        let body = self.routines[frame.routine].body;
        for var in self.routines[frame.routine].addressed.iter() {
            self.memory.destroy(self.home(frame, var));
        }
        for var in self.routines[frame.routine].slots.iter() {
            if let Some(Value::Pointer(array)) = self.value_of(frame, var) {
                self.memory.destroy(array);
            }
        }
        self.memory.release(body.variables.count() + self.arguments.len() - frame.first_argument);
        self.slots.truncate(frame.first_slot);
        self.arguments.truncate(frame.first_argument);
        self.frames.pop();
        let depth = self.frames.len();
        self.memory.release(self.handed_over.split_off(&(depth + 1, String::new())).len());

        let caller = *self.frame();
        let routine = &self.routines[caller.routine];
        let is_dropped = caller.at.map(|point| routine.body.at(point)).is_some_and(|id| {
            matches!(routine.body.statements[id].action, Action::Evaluate(_))
                && caller.term == routine.terms[id].len()
        });
        let result = result.or(is_dropped.then_some(Value::Null));
        self.operands.push(Ok(result.ok_or_else(|| Cause::NoResult(body.name.clone()))?));
        Ok(())
    }
}
