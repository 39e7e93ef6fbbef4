//! What can be seen of a run, and where two runs first differ in that.

use std::collections::BTreeSet;

use super::{Aspect, Contender, Verdict};
use crate::ir::Value;
use crate::run::inputs::Given;
use crate::run::memory::at_address;
use crate::run::{Cause, Inputs, Machine, Stopped, Tally};

/// Arrays of arrays are compared to this depth, since one may hold itself.
const DEEPEST: usize = 3;

/// A run that is over.
pub struct Run<'a> {
    contender: Contender<'a>,
    inputs: &'a Inputs,
    /// There is none if it could not even start.
    machine: Option<Machine<'a>>,
    end: Result<(), Stopped>,
    /// For each statement that printed, how much had been printed after it, and its line.
    printers: Vec<(usize, Option<usize>)>,
    last_line: Option<usize>,
    /// Whether a function that it called ended the program.
    ends_in_call: bool,
    /// The last value of the spot that was watched, and the line that gave it that.
    watched: (Option<String>, Option<usize>),
}

/// Somewhere that a run can leave a value: a root, or an element of the array there, and so on.
#[derive(Clone)]
pub struct Spot {
    root: Root,
    indices: Vec<i64>,
}

#[derive(Clone)]
enum Root {
    Result,
    Variable(String),
    /// The array that was given under a name, whoever holds it now.
    Input(String, Given),
    Flat,
}

impl<'a> Run<'a> {
    /// Runs a program for at most so many `steps`, with an eye on a `watched` spot.
    pub fn of(
        contender: Contender<'a>,
        inputs: &'a Inputs,
        steps: u64,
        watched: Option<&Spot>,
    ) -> Self {
        let started = Machine::new(contender.functions, contender.entry, inputs, steps);
        let mut run = Self {
            contender,
            inputs,
            end: started.as_ref().map(|_| ()).map_err(Stopped::clone),
            machine: started.ok(),
            printers: Vec::new(),
            last_line: None,
            ends_in_call: false,
            watched: (None, None),
        };
        run.watch(watched);
        while run.end.is_ok()
            && let Some(machine) = run.machine.as_mut().filter(|it| it.position().is_some())
        {
            let printed = machine.output.len();
            (run.last_line, run.ends_in_call) = (machine.line(), machine.is_in_call());
            run.end = machine.step();
            if machine.output.len() > printed {
                run.printers.push((machine.output.len(), run.last_line));
            }
            run.watch(watched);
        }
        run
    }

    pub fn tally(&self) -> Tally {
        self.machine.as_ref().map(|machine| machine.tally).unwrap_or_default()
    }

    /// What it took, in steps. Getting the functions ready counts too.
    pub fn cost(&self) -> u64 {
        let size: usize = self.contender.functions.iter().map(|body| body.statements.len()).sum();
        let ran = match self.end {
            Err(Stopped { cause: Cause::StepLimit(steps), .. }) => steps,
            _ => self.tally().statements,
        };
        ran + size as u64
    }

    /// Whether it reached a limit of the interpreter's.
    pub fn is_cut_short(&self) -> bool {
        let cause = self.end.as_ref().err().map(|stopped| &stopped.cause);
        matches!(cause, Some(Cause::StepLimit(_) | Cause::CallDepth | Cause::Memory))
    }

    /// What it has where two runs differ, and the line that is answerable for that.
    pub fn evidence(self, aspect: &Aspect) -> (Option<String>, Option<usize>) {
        match *aspect {
            Aspect::Output(number) => {
                let mut lines = self.output().split_inclusive('\n');
                let start: usize = lines.by_ref().take(number - 1).map(str::len).sum();
                let Some(text) = lines.next() else { return (None, self.last_line) };
                let printer = self.printers.iter().find(|&&(end, _)| end >= start + text.len());
                (Some(text.trim_end_matches('\n').into()), printer.and_then(|&(_, line)| line))
            }
            Aspect::Error(_) => (None, self.last_line),
            Aspect::Result => (self.watched.0, self.last_line),
            Aspect::Left(_) => self.watched,
        }
    }

    fn output(&self) -> &str {
        self.machine.as_ref().map_or("", |machine| &machine.output)
    }

    fn watch(&mut self, spot: Option<&Spot>) {
        let Some(spot) = spot else { return };
        let value = self.at(spot).map(|value| value.to_string());
        if value != self.watched.0 {
            self.watched = (value, self.last_line);
        }
    }

    fn at(&mut self, Spot { root, indices }: &Spot) -> Option<Value<'a>> {
        let machine = self.machine.as_mut()?;
        let original = |machine: &mut Machine<'a>, given| match machine.memory.admitted_as(given) {
            Some(start) => Some(Value::Pointer(start)),
            None => machine.memory.admit(given).ok(),
        };
        let root = match root {
            Root::Result => machine.result,
            Root::Variable(name) if let Some(value) = machine.named(name) => value,
            // A program that does not name an input leaves it as it was.
            Root::Variable(name) => original(machine, self.inputs.named.get(name)?.first()?),
            Root::Input(_, given) => original(machine, given),
            Root::Flat => Some(Value::Pointer(at_address(0))),
        };
        indices.iter().try_fold(root?, |array, &index| match array {
            Value::Pointer(start) => machine.memory.get(start.plus(index)).ok()?,
            _ => None,
        })
    }

    /// Everywhere that it leaves something for others to see.
    fn roots(&self) -> Vec<Root> {
        let Contender { functions, entry, kept } = self.contender;
        let shared = functions.iter().map(|body| &*body.variables);
        let shared = shared.flat_map(|it| it.names_of(&it.globals.minus(&it.statics)));
        let own = entry.variables.names_of(&kept.minus(&entry.variables.statics));
        let names: BTreeSet<_> =
            shared.chain(own.into_iter().filter(|_| !self.ends_in_call)).collect();
        let parameters = entry.variables.parameters.iter().map(|&var| &entry.variables[var]);
        let named =
            self.inputs.named.iter().filter_map(|(name, all)| Some((&**name, all.first()?)));
        let arrays = parameters.zip(&self.inputs.positional).chain(named);
        let arrays = arrays.filter(|(_, given)| matches!(given, Given::Array(_)));
        let variables = names.into_iter().map(|name| Root::Variable(name.into()));
        let inputs = arrays.map(|(name, given)| Root::Input(name.into(), given.clone()));
        [Root::Result].into_iter().chain(variables).chain(inputs).chain([Root::Flat]).collect()
    }
}

/// What came of two runs, with the spot at which they differ if they do at one.
pub fn judge(runs: &mut [Run; 2]) -> (Verdict, Option<Spot>) {
    let [first, second] = &*runs;
    let (ours, theirs) = (first.output(), second.output());
    let common = ours.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count();
    // A run that has stopped short might have gone on to print the rest.
    let could_match = |run: &Run| run.end.is_err() && run.output().len() == common;
    if ours != theirs && !could_match(first) && !could_match(second) {
        let line = 1 + ours.bytes().take(common).filter(|&byte| byte == b'\n').count();
        return (Verdict::Differ(Aspect::Output(line)), None);
    }
    let verdict = match (&first.end, &second.end) {
        _ if first.is_cut_short() => Verdict::OutOfSteps,
        (Err(stopped), _) => Verdict::Error(stopped.cause.clone()),
        _ if second.is_cut_short() => Verdict::Outlasts,
        (_, Err(stopped)) => Verdict::Differ(Aspect::Error(stopped.cause.clone())),
        _ => {
            let mut spots =
                first.roots().into_iter().map(|root| Spot { root, indices: Vec::new() });
            let spot = spots.find_map(|spot| first_difference(runs, spot));
            return (spot.as_ref().map_or(Verdict::Agree, |it| Verdict::Differ(it.aspect())), spot);
        }
    };
    (verdict, None)
}

/// `spot`, or an element there, if the runs differ in it. A variable that the first leaves unset may
/// hold anything.
fn first_difference(runs: &mut [Run; 2], spot: Spot) -> Option<Spot> {
    let values = [runs[0].at(&spot), runs[1].at(&spot)];
    let [Some(Value::Pointer(ours)), Some(Value::Pointer(theirs))] = values else {
        let is_free =
            values[0].is_none() && matches!((&spot.root, &*spot.indices), (Root::Variable(_), []));
        let [ours, theirs] = values.map(|value| value.map(|value| value.to_string()));
        return (ours != theirs && !is_free).then_some(spot);
    };
    let machines = runs.iter().filter_map(|run| run.machine.as_ref()).zip([ours, theirs]);
    let written: BTreeSet<_> = machines.flat_map(|(it, start)| it.memory.written(start)).collect();
    let element =
        |index| Spot { root: spot.root.clone(), indices: [&spot.indices[..], &[index]].concat() };
    let mut elements = written.into_iter().filter(|_| spot.indices.len() < DEEPEST).map(element);
    elements.find_map(|element| first_difference(runs, element))
}

impl Spot {
    fn aspect(&self) -> Aspect {
        let root = match &self.root {
            Root::Result if self.indices.is_empty() => return Aspect::Result,
            Root::Result => "the returned array",
            Root::Variable(name) | Root::Input(name, _) => name,
            Root::Flat => "memory",
        };
        Aspect::Left(
            self.indices.iter().fold(root.into(), |text, index| format!("{text}[{index}]")),
        )
    }
}
