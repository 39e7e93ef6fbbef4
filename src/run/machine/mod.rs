//! Runs statements one at a time.

mod calls;
mod operands;

use std::collections::HashMap;
use std::rc::Rc;

use self::calls::{Frame, Routine};
use super::memory::Memory;
use super::{Cause, Inputs, Value};
use crate::ir::{Action, Flow, Function, Place, Span, Statement, StmtId, Target, Term, VarId};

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
}

fn stopped(statement: &Statement, cause: Cause) -> Stopped {
    Stopped { span: statement.span, line: statement.line, cause }
}
