//! A run that can be looked at after any number of statements.
//!
//! It keeps a copy of the machine every so often, and goes on from the nearest. The more a machine
//! holds, the further apart its copies are, so all of them together stay small.

use std::rc::Rc;

use self_cell::self_cell;

use super::{Inputs, Machine, Stopped};
use crate::ir::{Body, Point};

/// Copies are at least so many statements apart, and so many for each value that they hold.
const LEAST_GAP: u64 = 20_000;
const GAP_PER_VALUE: u64 = 10;

/// The last so many lines of output are kept.
const LINES_KEPT: usize = 10_000;

/// What to run.
pub struct Script {
    /// Every function.
    pub functions: Vec<Rc<Body>>,
    /// The one in which the run starts.
    pub entry: Rc<Body>,
    /// What it is given.
    pub inputs: Inputs,
    /// The most statements that it may take.
    pub step_limit: u64,
}

/// A run, at one moment.
#[derive(Clone)]
pub struct Replay<'a> {
    /// The machine, with its latest output alone.
    pub machine: Machine<'a>,
    /// How many lines it printed before those.
    pub earlier_lines: usize,
    /// How many statements its outermost call has finished.
    finished: usize,
    /// The length past which its output is next cut down.
    room: usize,
}

impl Replay<'_> {
    fn step(&mut self) -> Result<(), Stopped> {
        self.machine.step_over()?;
        self.finished += 1;
        if self.machine.output.len() > self.room {
            self.trim();
        }
        Ok(())
    }

    fn trim(&mut self) {
        let output = &mut self.machine.output;
        if let Some((at, _)) = output.rmatch_indices('\n').nth(LINES_KEPT) {
            self.earlier_lines += output.drain(..=at).filter(|&c| c == '\n').count();
        }
        // What is kept is gone over again only once it has doubled.
        self.room = 2 * output.len().max(LINES_KEPT);
    }
}

struct Copies<'a> {
    on_the_way: Vec<Replay<'a>>,
    /// It has also tried the statement that failed, whose calls may have printed something.
    last: Replay<'a>,
    outcome: Result<(), Stopped>,
}

self_cell!(
    struct Kept {
        owner: Script,
        #[covariant]
        dependent: Copies,
    }
);

/// A run that has been made.
pub struct Recording(Kept);

impl Recording {
    /// Runs a script, and tells `note` of each statement that the outermost call finishes. It fails
    /// if the run cannot even start.
    pub fn of(script: Script, mut note: impl FnMut(Point)) -> Result<Self, Stopped> {
        let kept = Kept::try_new(script, |Script { functions, entry, inputs, step_limit }| {
            let machine = Machine::new(functions, entry, inputs, *step_limit)?;
            let mut last = Replay { machine, earlier_lines: 0, finished: 0, room: LINES_KEPT };
            let (mut on_the_way, mut copied_at) = (vec![last.clone()], 0);
            let mut outcome = Ok(());
            while let Some(point) = last.machine.position().filter(|_| outcome.is_ok()) {
                let gap = LEAST_GAP.max(GAP_PER_VALUE * last.machine.size() as u64);
                if last.machine.tally.statements >= copied_at + gap {
                    copied_at = last.machine.tally.statements;
                    on_the_way.push(last.clone());
                }
                outcome = last.step().map(|()| note(point));
            }
            last.trim();
            Ok(Copies { on_the_way, last, outcome })
        });
        kept.map(Self)
    }

    /// Why it did not finish, if it did not.
    pub fn stopped(&self) -> Option<&Stopped> {
        self.0.borrow_dependent().outcome.as_ref().err()
    }

    /// The run as it ended.
    pub fn end(&self) -> &Replay<'_> {
        &self.0.borrow_dependent().last
    }

    /// The run once its outermost call has finished so many statements, of those that it did.
    pub fn after(&self, statements: usize) -> Replay<'_> {
        let copies = &self.0.borrow_dependent().on_the_way;
        let nearest = copies.partition_point(|copy| copy.finished <= statements) - 1;
        let mut replay = copies[nearest].clone();
        while replay.finished < statements && replay.step().is_ok() {}
        replay.trim();
        replay
    }
}
