//! Runs statements one at a time.

mod builtins;
mod calls;
mod operands;
mod routine;
mod variables;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use self::calls::Frame;
use self::operands::Operand;
use self::routine::Routine;
use self::variables::Slot;
use super::memory::Memory;
use super::{Cause, Inputs, Value};
use crate::ir::{
    Action, Expr, Flow, Function, Place, Span, Statement, StmtId, Target, Term, VarId,
};

use crate::limits;

/// Printing so many elements of an array counts as one more step.
const ELEMENTS_PER_STEP: usize = 16;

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
    /// The variables of every open call.
    slots: Vec<Slot<'a>>,
    memory: Memory<'a>,
    /// The operands of the statements in progress.
    operands: Vec<Operand<'a>>,
    /// What Bril's `set` has handed over, by the depth of its call and by name.
    handed_over: BTreeMap<(usize, String), Value<'a>>,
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

impl<'a> Machine<'a> {
    /// A run of `entry`, which must be one of `functions` and have a statement.
    pub fn new(
        functions: &'a [Rc<Function>],
        entry: &'a Function,
        inputs: &'a Inputs,
        step_limit: u64,
    ) -> Result<Self, Stopped> {
        let mut machine = Self {
            routines: functions.iter().map(|function| Routine::of(function)).collect(),
            by_name: functions
                .iter()
                .enumerate()
                .map(|(index, function)| (function.name.as_str(), index))
                .collect(),
            inputs,
            frames: Vec::new(),
            slots: Vec::new(),
            memory: Memory::default(),
            handed_over: BTreeMap::new(),
            operands: Vec::new(),
            arguments: Vec::new(),
            taken: HashMap::new(),
            positional_taken: entry.parameters.len().min(inputs.positional.len()),
            steps_left: step_limit,
            step_limit,
            output: Vec::new(),
            result: None,
        };
        machine.start(entry).map_err(|cause| stopped(&entry.statements[0], cause))?;
        Ok(machine)
    }

    fn start(&mut self, entry: &Function) -> Result<(), Cause> {
        self.link(entry)?;
        let given = &self.inputs.positional[..self.positional_taken];
        let arguments: Result<Vec<_>, _> =
            given.iter().map(|given| self.memory.admit(given)).collect();
        self.open(self.by_name[entry.name.as_str()], &arguments?)
    }

    /// The statement that the outermost call runs next, unless the run is over.
    pub fn next_statement(&self) -> Option<StmtId> {
        self.frames[0].at
    }

    /// The value of one of the outermost call's variables, in words, with the first `elements` of
    /// an array.
    pub fn describe(&self, var: VarId, mut elements: usize) -> Option<String> {
        self.variable(var).map(|value| self.memory.describe(value, &mut elements))
    }

    /// The value of one of the outermost call's variables.
    pub fn variable(&self, var: VarId) -> Option<Value<'a>> {
        self.value_of(self.frames[0], var)
    }

    /// Overwrites one of the outermost call's variables.
    pub fn set_variable(&mut self, var: VarId, value: Value<'a>) -> Result<(), Cause> {
        self.assign(self.frames[0], var, value)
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

    fn spend(&mut self, steps: u64) -> Result<(), Cause> {
        self.steps_left =
            self.steps_left.checked_sub(steps).ok_or(Cause::StepLimit(self.step_limit))?;
        Ok(())
    }

    fn advance(&mut self, frame: Frame, id: StmtId, statement: &'a Statement) -> Result<(), Cause> {
        if frame.term == 0 {
            self.spend(1)?;
        }
        for at in frame.term..self.routines[frame.routine].terms[id].len() {
            let due = self.routines[frame.routine].terms[id][at];
            if let Term::Call(name, arguments) = due.term {
                self.frame().term = at + 1;
                return self.call(name, *arguments);
            }
            let value = self.evaluate(frame, due)?;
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

    fn act(&mut self, frame: Frame, id: StmtId, action: &'a Action) -> Result<(), Cause> {
        match action {
            Action::Label | Action::Arrows | Action::Nothing | Action::Phi(..) => {
                self.enter_phis(frame, id)?
            }
            Action::Assign(place, _) => {
                let value = self.pop_to_copy()?;
                self.store(frame, place, value)?;
            }
            Action::Effects(_) => return Err(Cause::NotModelled("this language".into())),
            Action::Evaluate(_) => drop(self.pop()?),
            Action::Argument(_) => {
                self.memory.hold(1)?;
                let value = self.pop()?;
                self.arguments.push(value);
            }
            Action::Print(values, on_one_line) => self.print(values, *on_one_line)?,
            Action::Read(places) => {
                for place in places {
                    let value = self.read(frame, place)?;
                    self.store(frame, place, value)?;
                }
            }
        }
        Ok(())
    }

    fn print(&mut self, operands: &[Expr], on_one_line: bool) -> Result<(), Cause> {
        let (mut texts, mut room) = (Vec::new(), limits::RUN_VALUES);
        for value in self.pop_several(operands.len())? {
            texts.push(match value {
                Value::Undefined => return Err(Cause::Undefined),
                Value::Pointer(_) => self.memory.describe(value, &mut room),
                _ if on_one_line => format!("{value:#}"),
                _ => value.to_string(),
            });
        }
        if on_one_line {
            self.output.push(texts.join(" "))
        } else {
            self.output.extend(texts)
        }
        self.spend(((limits::RUN_VALUES - room) / ELEMENTS_PER_STEP) as u64)
    }

    /// At the top of a block, all its phis take their operands at once. An unset one stays unset.
    fn enter_phis(&mut self, frame: Frame, id: StmtId) -> Result<(), Cause> {
        let function = self.routines[frame.routine].function;
        let value = |operand: Option<&'a Term>| match operand? {
            Term::Var(var) => self.value_of(frame, *var),
            Term::Constant(constant) => Some(constant.into()),
            _ => None,
        };
        let values: Vec<_> = function
            .phis(id, frame.previous)
            .map(|(_, var, operand)| (var, value(operand)))
            .collect();
        for (var, value) in values {
            match &mut self.slots[frame.first_slot + var.index()] {
                Slot::Value(held) => *held = value,
                Slot::InMemory(home) => {
                    self.memory.store(*home, value.unwrap_or(Value::Undefined))?
                }
            }
        }
        Ok(())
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
}

fn stopped(statement: &Statement, cause: Cause) -> Stopped {
    Stopped { span: statement.span, line: statement.line, cause }
}
