//! Runs statements one at a time.

mod builtins;
mod calls;
mod library;
mod operands;
mod routine;
mod shortcut;
mod variables;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::calls::Frame;
use self::operands::Operand;
use self::routine::Routine;
use self::variables::Slot;
use super::memory::Memory;

use super::{Cause, Inputs};
use crate::ir::{
    Action, Arm, BlockId, Body, Builtin, Flow, INITIALISER, Place, Point, Span, StmtId, Target,
    Term, UnaryOp, Value, VarId,
};
use crate::limits;

/// Printing so many elements of an array counts as one more step.
const ELEMENTS_PER_STEP: usize = 16;

/// A run that could not go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stopped {
    /// The text of the statement at which it stopped, which is empty if a pass made that.
    pub span: Span,
    /// That statement's line, or else 0.
    pub line: usize,
    /// Why.
    pub cause: Cause,
}

/// How much a run has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The statements that it has finished. A label is none.
    pub statements: u64,
    /// The arithmetic, comparison and logic operators that it has evaluated.
    pub operations: u64,
}

/// A run in progress.
#[derive(Clone)]
pub struct Machine<'a> {
    routines: Rc<[Routine<'a>]>,
    by_name: Rc<FxHashMap<&'a str, usize>>,
    inputs: &'a Inputs,
    frames: Vec<Frame>,
    /// The variables of every open call.
    slots: Vec<Slot<'a>>,
    pub(super) memory: Memory<'a>,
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
    /// What has been printed and not yet taken away.
    pub output: String,
    /// How much it has done.
    pub tally: Tally,
    /// What the outermost call returned, or the status with which the program stopped.
    pub result: Option<Value<'a>>,
}

impl<'a> Machine<'a> {
    /// A run of `entry`, which must be one of `functions`.
    pub fn new(
        functions: &'a [Rc<Body>],
        entry: &'a Body,
        inputs: &'a Inputs,
        step_limit: u64,
    ) -> Result<Self, Stopped> {
        let mut machine = Self {
            routines: functions.iter().map(|function| Routine::of(function)).collect(),
            by_name: Rc::new(
                functions.iter().map(|function| function.name.as_str()).zip(0..).collect(),
            ),
            inputs,
            frames: Vec::new(),
            slots: Vec::new(),
            memory: Memory::default(),
            handed_over: BTreeMap::new(),
            operands: Vec::new(),
            arguments: Vec::new(),
            taken: HashMap::new(),
            positional_taken: entry.variables.parameters.len().min(inputs.positional.len()),
            steps_left: step_limit,
            step_limit,
            output: String::new(),
            tally: Tally::default(),
            result: None,
        };
        machine.start(entry).map_err(|cause| stopped(entry, StmtId::new(0), cause))?;
        Ok(machine)
    }

    fn start(&mut self, entry: &Body) -> Result<(), Cause> {
        self.link(entry)?;
        if let Some(&routine) = self.by_name.get(INITIALISER).filter(|_| entry.name != INITIALISER)
        {
            self.open(routine, &[])?;
            while self.position().is_some() {
                self.step().map_err(|stopped| stopped.cause)?;
            }
            self.frames.clear();
            (self.tally, self.result) = Default::default();
        }
        self.give_globals()?;
        let given = &self.inputs.positional[..self.positional_taken];
        let arguments: Result<Vec<_>, _> =
            given.iter().map(|given| self.memory.admit(given)).collect();
        self.open(self.by_name[entry.name.as_str()], &arguments?)
    }

    /// The point before the statement that the outermost call runs next, unless the run is over.
    pub fn position(&self) -> Option<Point> {
        self.frames[0].at
    }

    /// The line of the statement that the innermost call runs next, if that has one.
    pub fn line(&self) -> Option<usize> {
        let frame = self.frames.last()?;
        let body = self.routines[frame.routine].body;
        Some(body.origin(body.at(frame.at?))?.line)
    }

    /// How many values it holds, which is what a copy of it costs.
    pub(super) fn size(&self) -> usize {
        self.memory.held + self.output.len() / size_of::<Value>()
    }

    /// Whether the outermost call is waiting for another.
    pub fn is_in_call(&self) -> bool {
        self.frames.len() > 1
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
    #[inline]
    pub fn step(&mut self) -> Result<(), Stopped> {
        self.take_shortcut().map_or_else(|| self.step_in_general(), Ok)
    }

    /// The same without any shortcut, which defines what a shortcut must do.
    pub fn step_in_general(&mut self) -> Result<(), Stopped> {
        let frame = *self.frame();
        let (Some(point), body) = (frame.at, self.routines[frame.routine].body) else {
            return Ok(());
        };
        self.advance(frame, point).map_err(|cause| stopped(body, body.at(point), cause))
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the outermost frame stays to the end")
    }

    fn spend(&mut self, steps: u64) -> Result<(), Cause> {
        self.steps_left =
            self.steps_left.checked_sub(steps).ok_or(Cause::StepLimit(self.step_limit))?;
        Ok(())
    }

    fn advance(&mut self, frame: Frame, point: Point) -> Result<(), Cause> {
        let body = self.routines[frame.routine].body;
        let (id, block) = (body.at(point), point.block);
        let statement = &body.statements[id];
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
            self.tally.operations += u64::from(is_operation(due.term));
        }
        // The value that the flow tests or returns is on top of those of the action.
        let tested = statement.flow.value().map(|_| self.pop()).transpose()?;
        if point.offset == 0 {
            self.enter_phis(frame, block)?;
        }
        self.act(frame, &statement.action)?;
        self.tally.statements +=
            u64::from(!statement.is_blank() && statement.action != Action::Arrows);
        let next = body.blocks[block].next;
        let target = match &statement.flow {
            Flow::Next if point.next() != body.bottom(block) => {
                *self.frame() = Frame { at: Some(point.next()), term: 0, ..frame };
                return Ok(());
            }
            Flow::Next => next,
            Flow::Goto(target) => *target,
            Flow::Branch { jump_on, target, .. }
                if tested.is_some_and(Value::is_true) == *jump_on =>
            {
                *target
            }
            Flow::Branch { otherwise, .. } => otherwise.unwrap_or(next),
            Flow::Switch { arms, .. } => arm_for(arms, tested)?.unwrap_or(next),
            Flow::AnyOf { targets, or_next: false } if targets.len() == 1 => targets[0],
            Flow::AnyOf { .. } => {
                return Err(Cause::not_modelled("a choice of successors that has no condition"));
            }
            Flow::Return(_) => return self.close(tested),
            Flow::Halt(_) => {
                self.frames.truncate(1);
                return self.close(tested);
            }
        };
        self.go(Some(block), target)
    }

    /// Moves the innermost call `from` a block `to` another, and on past any that are empty.
    fn go(&mut self, mut from: Option<BlockId>, mut to: Target) -> Result<(), Cause> {
        let frame = *self.frame();
        let body = self.routines[frame.routine].body;
        while let Target::At(block) = to {
            if !body.code(block).is_empty() {
                *self.frame() =
                    Frame { at: Some(Point::top(block)), previous: from, term: 0, ..frame };
                return Ok(());
            }
            self.spend(1)?;
            (from, to) = (Some(block), body.blocks[block].next);
        }
        self.close(None)
    }

    fn act(&mut self, frame: Frame, action: &'a Action) -> Result<(), Cause> {
        match action {
            Action::Label
            | Action::Arrows
            | Action::Removed
            | Action::Nothing
            | Action::Phi(..) => {}
            Action::Assign(Place::Var(var), _) => {
                let operand = self.pop_operand().map_err(|source| self.blamed_for(frame, source));
                self.copy(frame, *var, operand)?;
            }
            Action::Assign(place, _) if self.routines[frame.routine].is_slot(place) => {
                self.spill()?
            }
            Action::Assign(place, _) => {
                let value = self.pop_to_copy()?;
                self.store(frame, place, value)?;
            }
            Action::Summary(_) | Action::Compound(_) => {
                return Err(Cause::not_modelled("this language"));
            }
            Action::Evaluate(_) => drop(self.pop()?),
            Action::Argument(_) => {
                self.memory.hold(1)?;
                let value = self.pop()?;
                self.arguments.push(value);
            }
            Action::Print(operands, on_one_line) => {
                let values = self.pop_several(operands.len())?;
                self.print(&values, *on_one_line)?
            }
            Action::Read(places) => {
                for place in places.iter() {
                    let value = self.read(frame, place)?;
                    self.store(frame, place, value)?;
                }
            }
        }
        Ok(())
    }

    fn print(&mut self, values: &[Value<'a>], on_one_line: bool) -> Result<(), Cause> {
        let (mut texts, mut room) = (Vec::new(), limits::RUN_VALUES);
        for &value in values {
            texts.push(match value {
                Value::Undefined => return Err(Cause::Undefined),
                Value::Pointer(_) => self.memory.describe(value, &mut room),
                _ if on_one_line => format!("{value:#}"),
                _ => value.to_string(),
            });
        }
        if on_one_line || !texts.is_empty() {
            self.output.extend([&texts.join(if on_one_line { " " } else { "\n" }), "\n"]);
        }
        self.spend(((limits::RUN_VALUES - room) / ELEMENTS_PER_STEP) as u64)
    }

    /// At the top of a block, all its phis take their operands at once. An unset one stays unset.
    fn enter_phis(&mut self, frame: Frame, block: BlockId) -> Result<(), Cause> {
        let operand = |(_, var, term): (_, VarId, Option<&'a Term>)| match term {
            Some(&Term::Var(source)) => {
                (var, self.value_of(frame, source).ok_or(self.blamed_for(frame, source)))
            }
            Some(Term::Constant(constant)) => (var, Ok(constant.into())),
            _ => (var, Err(var)),
        };
        let taken: Vec<_> = self.routines[frame.routine]
            .body
            .entering(block, frame.previous)
            .map(operand)
            .collect();
        taken.into_iter().try_for_each(|(var, operand)| self.copy(frame, var, operand))
    }

    fn read(&mut self, frame: Frame, place: &Place) -> Result<Value<'a>, Cause> {
        let variables = &self.routines[frame.routine].body.variables;
        // A version of n takes the inputs for n.
        let [name, stem] = place
            .var()
            .map_or(["this read"; 2], |var| [&variables[var], variables.unversioned(var)]);
        let (given, taken) =
            match self.inputs.named.get_key_value(name).or(self.inputs.named.get_key_value(stem)) {
                Some((name, given)) => (given, self.taken.entry(name).or_default()),
                None => (&self.inputs.positional, &mut self.positional_taken),
            };
        *taken += 1;
        self.memory.admit(given.get(*taken - 1).ok_or_else(|| Cause::NoInput(name.into()))?)
    }
}

/// Where a `switch` on a value jumps, if it does.
fn arm_for(arms: &[Arm<Target>], tested: Option<Value>) -> Result<Option<Target>, Cause> {
    let value = tested.and_then(|value| match value {
        Value::Character(character) => Some(u32::from(character).into()),
        _ => value.integer(),
    });
    for (arm, case) in arms.iter().flat_map(|arm| arm.cases.iter().map(move |case| (arm, case))) {
        if value
            .and_then(|value| case.takes(value))
            .ok_or_else(|| Cause::not_modelled(format!("whether case {case} is taken")))?
        {
            return Ok(Some(arm.target));
        }
    }
    Ok(arms.iter().find(|arm| arm.cases.is_empty()).map(|arm| arm.target))
}

/// Whether a term is an arithmetic, comparison or logic operator.
fn is_operation(term: &Term) -> bool {
    matches!(
        term,
        Term::Binary(_)
            | Term::Unary(UnaryOp::Negate | UnaryOp::Not | UnaryOp::BitNot)
            | Term::Builtin(Builtin::Compare)
    )
}

fn stopped(body: &Body, id: StmtId, cause: Cause) -> Stopped {
    let (span, line) = body.origin(id).map(|listed| (listed.span, listed.line)).unwrap_or_default();
    Stopped { span, line, cause }
}
