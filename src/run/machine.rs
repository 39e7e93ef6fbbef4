//! Runs statements one at a time. Calls are frames on a stack of our own, so the depth of a
//! program's recursion is not that of the interpreter's.

use std::collections::HashMap;
use std::rc::Rc;

use index_vec::IndexVec;

use super::inputs::Given;
use super::memory::Memory;
use super::{Cause, Inputs, Value};
use crate::ir::{
    Access, Action, Arguments, Flow, Function, Place, Span, Statement, StmtId, Target, Term, VarId,
};
use crate::limits;

/// A run that could not go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stopped {
    /// The statement at which it stopped.
    pub span: Span,
    /// That statement's line.
    pub line: usize,
    /// Why.
    pub cause: Cause,
}

/// A run in progress.
pub struct Machine<'a> {
    routines: Vec<Routine<'a>>,
    by_name: HashMap<&'a str, usize>,
    inputs: &'a Inputs,
    frames: Vec<Frame>,
    memory: Memory<'a>,
    /// The operands of the statements in progress. An unset variable is an error only once used.
    operands: Vec<Result<Value<'a>, VarId>>,
    /// The values of `param` statements that no call has taken yet.
    arguments: Vec<Value<'a>>,
    /// How many of the inputs for each name, and how many of the positional ones, have been read.
    taken: HashMap<&'a str, usize>,
    positional_taken: usize,
    steps_left: u64,
    step_limit: u64,
    /// The lines printed and not yet taken away.
    pub output: Vec<String>,
    /// What the outermost call returned.
    pub result: Option<Value<'a>>,
}

struct Routine<'a> {
    function: &'a Function,
    terms: IndexVec<StmtId, Vec<&'a Term>>,
    /// The variables that inputs give a value on entry.
    given: Vec<(VarId, &'a Given)>,
}

#[derive(Clone, Copy)]
struct Frame {
    routine: usize,
    /// Tells this call from earlier ones that had the same slots.
    serial: u64,
    first_slot: usize,
    first_argument: usize,
    /// The statement to run, unless the call is over, and the one before it.
    at: Option<StmtId>,
    previous: Option<StmtId>,
    /// How many of that statement's terms have been evaluated.
    term: usize,
}

impl<'a> Machine<'a> {
    /// A run of `entry`, which must be one of `functions` and have a statement.
    pub fn new(
        functions: &'a [Rc<Function>],
        entry: &'a Function,
        inputs: &'a Inputs,
        step_limit: u64,
    ) -> Result<Self, Stopped> {
        let routine = |function: &'a Rc<Function>| {
            let given = function
                .variables
                .iter_enumerated()
                .filter_map(|(var, name)| Some((var, inputs.named.get(name)?.first()?)));
            Routine {
                function,
                terms: function.statements.iter().map(|s| s.terms().collect()).collect(),
                given: given.collect(),
            }
        };
        let mut machine = Self {
            routines: functions.iter().map(routine).collect(),
            by_name: functions
                .iter()
                .enumerate()
                .map(|(index, function)| (function.name.as_str(), index))
                .collect(),
            inputs,
            frames: Vec::new(),
            memory: Memory::default(),
            operands: Vec::new(),
            arguments: Vec::new(),
            taken: HashMap::new(),
            positional_taken: entry.parameters.len().min(inputs.positional.len()),
            steps_left: step_limit,
            step_limit,
            output: Vec::new(),
            result: None,
        };
        let arguments = inputs.positional[..machine.positional_taken]
            .iter()
            .map(|given| machine.memory.admit(given));
        let arguments: Result<Vec<_>, _> = arguments.collect();
        let opened = arguments
            .and_then(|arguments| machine.open(machine.by_name[entry.name.as_str()], &arguments));
        opened.map_err(|cause| stopped(&entry.statements[0], cause))?;
        Ok(machine)
    }

    /// The statement that the outermost call runs next, unless the run is over.
    pub fn next_statement(&self) -> Option<StmtId> {
        self.frames[0].at
    }

    /// The value of one of the outermost call's variables, in words.
    pub fn describe(&self, var: VarId) -> Option<String> {
        self.variable(var).map(|value| self.memory.describe(value))
    }

    /// The value of one of the outermost call's variables.
    pub fn variable(&self, var: VarId) -> Option<Value<'a>> {
        self.memory.slots[var.index()]
    }

    /// Overwrites one of the outermost call's variables.
    pub fn set_variable(&mut self, var: VarId, value: Value<'a>) {
        self.memory.slots[var.index()] = Some(value);
    }

    /// Runs the outermost call's next statement, with all the calls that it makes.
    pub fn step_over(&mut self) -> Result<(), Stopped> {
        self.step()?;
        while self.frames.len() > 1 || self.frames[0].term > 0 {
            self.step()?;
        }
        Ok(())
    }

    /// Runs the innermost call to the end of a statement, or to the start of a further call.
    pub fn step(&mut self) -> Result<(), Stopped> {
        let frame = *self.frame();
        let Some(id) = frame.at else { return Ok(()) };
        let statement = &self.routines[frame.routine].function.statements[id];
        self.advance(frame, id, statement).map_err(|cause| stopped(statement, cause))
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the outermost frame stays to the end")
    }

    fn advance(&mut self, frame: Frame, id: StmtId, statement: &'a Statement) -> Result<(), Cause> {
        if frame.term == 0 {
            self.steps_left =
                self.steps_left.checked_sub(1).ok_or(Cause::StepLimit(self.step_limit))?;
        }
        for at in frame.term..self.routines[frame.routine].terms[id].len() {
            let term = self.routines[frame.routine].terms[id][at];
            if let Term::Call(name, arguments) = term {
                self.frame().term = at + 1;
                return self.call(name, *arguments);
            }
            let value = self.evaluate(frame, term)?;
            self.operands.push(value);
        }
        // The value that the flow tests or returns is on top of those of the action.
        let tested = matches!(statement.flow, Flow::Branch { .. } | Flow::Return(Some(_)))
            .then(|| self.pop())
            .transpose()?;
        self.act(frame, id, &statement.action)?;
        let next = Some(id + 1)
            .filter(|&next| next < self.routines[frame.routine].terms.len())
            .map_or(Target::Exit, Target::Statement);
        let target = match &statement.flow {
            Flow::Next => next,
            Flow::Goto(target) => *target,
            Flow::Branch { jump_on, target, .. }
                if tested.is_some_and(Value::is_true) == *jump_on =>
            {
                *target
            }
            Flow::Branch { otherwise, .. } => otherwise.unwrap_or(next),
            Flow::AnyOf { targets, or_next: false } if targets.len() == 1 => targets[0],
            Flow::AnyOf { .. } => {
                return Err(Cause::NotModelled(
                    "a choice of successors that has no condition".into(),
                ));
            }
            Flow::Return(_) => return self.close(tested),
            Flow::Halt => {
                self.frames.truncate(1);
                return self.close(None);
            }
        };
        let Target::Statement(target) = target else { return self.close(None) };
        *self.frame() = Frame { at: Some(target), previous: Some(id), term: 0, ..frame };
        Ok(())
    }

    fn pop(&mut self) -> Result<Value<'a>, Cause> {
        let operand = self.operands.pop().expect("every operator has its operands");
        operand.map_err(|var| {
            let routine = self.frame().routine;
            Cause::Unset(self.routines[routine].function.variables[var].clone())
        })
    }

    fn pop_several(&mut self, count: usize) -> Result<Vec<Value<'a>>, Cause> {
        let mut values = (0..count).map(|_| self.pop()).collect::<Result<Vec<_>, _>>()?;
        values.reverse();
        Ok(values)
    }

    fn evaluate(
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
                let right = self.pop()?;
                self.pop()?.binary(*op, right)?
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

    fn store(&mut self, frame: Frame, place: &Place, value: Value<'a>) -> Result<(), Cause> {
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

    fn act(&mut self, frame: Frame, id: StmtId, action: &'a Action) -> Result<(), Cause> {
        match action {
            Action::Label | Action::Arrows | Action::Nothing | Action::Phi(..) => {
                self.enter_phis(frame, id)
            }
            Action::Assign(place, _) => {
                let value = self.pop()?;
                self.store(frame, place, value)?;
            }
            Action::Effects(_) => return Err(Cause::NotModelled("this language".into())),
            Action::Evaluate(_) => drop(self.pop()?),
            Action::Argument(_) => {
                self.memory.check_room(self.arguments.len())?;
                let value = self.pop()?;
                self.arguments.push(value);
            }
            Action::Print(values, on_one_line) => {
                let values = self.pop_several(values.len())?.into_iter();
                match on_one_line {
                    true => self.output.push(
                        values.map(|value| format!("{value:#}")).collect::<Vec<_>>().join(" "),
                    ),
                    false => self.output.extend(values.map(|value| self.memory.describe(value))),
                }
            }
            Action::Read(places) => {
                for place in places {
                    let value = self.read(frame, place)?;
                    self.store(frame, place, value)?;
                }
            }
        }
        Ok(())
    }

    /// At the top of a block, all its phis take their operands at once. An unset one stays unset.
    fn enter_phis(&mut self, frame: Frame, id: StmtId) {
        let function = self.routines[frame.routine].function;
        let value = |operand: Option<&'a Term>| match operand? {
            Term::Var(var) => self.memory.slots[frame.first_slot + var.index()],
            Term::Constant(constant) => Some(constant.into()),
            _ => None,
        };
        let values: Vec<_> = function
            .phis(id, frame.previous)
            .map(|(_, var, operand)| (var, value(operand)))
            .collect();
        for (var, value) in values {
            self.memory.slots[frame.first_slot + var.index()] = value;
        }
    }

    fn read(&mut self, frame: Frame, place: &Place) -> Result<Value<'a>, Cause> {
        let name = match place {
            Place::Var(var) => self.routines[frame.routine].function.variables[*var].as_str(),
            Place::Memory(_) => "this read",
        };
        // In SSA form, `read n.1` takes the inputs for n.
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let (given, taken) =
            match self.inputs.named.get_key_value(name).or(self.inputs.named.get_key_value(stem)) {
                Some((name, given)) => (given, self.taken.entry(name).or_default()),
                None => (&self.inputs.positional, &mut self.positional_taken),
            };
        *taken += 1;
        self.memory.admit(given.get(*taken - 1).ok_or_else(|| Cause::NoInput(name.into()))?)
    }

    fn call(&mut self, name: &str, arguments: Arguments) -> Result<(), Cause> {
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

    fn open(&mut self, index: usize, arguments: &[Value<'a>]) -> Result<(), Cause> {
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

    fn close(&mut self, result: Option<Value<'a>>) -> Result<(), Cause> {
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

fn stopped(statement: &Statement, cause: Cause) -> Stopped {
    Stopped { span: statement.span, line: statement.line, cause }
}
