//! A program whose registers have been allocated, and what that cost.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use crate::lesson::{Allocating, Rewriting, Syllabus};
use crate::output::program::{self, Remarks};
use crate::registers::{Method, Register, Work, fewest_registers};
use crate::study::{Refusal, Study};
use crate::syntax::{Diagnostic, Level};

/// The result of allocating registers.
#[derive(Debug, Serialize, Tsify)]
pub struct AllocationReport {
    /// The program, as three-address code. For an interference graph by itself, a line for each node.
    pub program: String,
    /// What each function came to.
    pub functions: Vec<FunctionAllocation>,
}

/// What one function came to.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct FunctionAllocation {
    /// Its name.
    pub name: String,
    /// How many rounds it took.
    pub rounds: usize,
    /// The register of each variable that has one.
    #[tsify(type = "Record<string, string>")]
    pub assignment: BTreeMap<String, String>,
    /// The variables that were spilled.
    pub spilled: Vec<String>,
    /// How many of its statements read a slot.
    pub loads: usize,
    /// How many write one.
    pub stores: usize,
    /// How many copy one register to another.
    pub copies: usize,
    /// The most variables that wanted a register at once.
    pub pressure: usize,
    /// For colouring, bounds on the fewest registers with which nothing would spill.
    pub fewest: Option<[usize; 2]>,
}

/// What is asked of the allocator.
#[derive(Clone, Copy, Debug)]
pub struct Allocate {
    /// How many registers there are.
    pub k: usize,
    /// How to hand them out.
    pub method: Method,
    /// Whether comments above the program give the reason for each step.
    pub traces: bool,
}

impl Allocate {
    /// The program alone.
    pub fn program(self, study: &Rc<Study>) -> Result<String, Refusal> {
        self.each_function(study, |_| ())
    }

    /// The program, with its figures.
    pub fn report(self, study: &Rc<Study>) -> Result<AllocationReport, Refusal> {
        let mut functions = Vec::new();
        let program =
            self.each_function(study, |done| functions.push(FunctionAllocation::of(done)))?;
        Ok(AllocationReport { program, functions })
    }

    fn each_function(
        self,
        study: &Rc<Study>,
        mut visit: impl FnMut(&Allocating),
    ) -> Result<String, Refusal> {
        study.require_values("Allocation")?;
        if self.method == Method::LinearScan {
            study.require_code()?;
        }
        let (study, mut colours) = (&study.at(Level::ThreeAddress)?, None);
        let syllabus = Syllabus { registers: Some(self.k), ..Syllabus::default() };
        let (bodies, remarks) = program::rewritten(study, |function, remarks: &mut Remarks| {
            let done = Allocating::of(function, &syllabus, self.method)?;
            refuse_unless_possible(&done)?;
            if self.traces {
                remarks.trace(
                    "Allocation",
                    &done,
                    &done.log().steps().collect::<Vec<Range<usize>>>(),
                );
            }
            visit(&done);
            colours = study.require_code().is_err().then(|| colours_of(&done));
            Ok(done.log().after.swept().into())
        })?;
        Ok(match colours {
            Some(lines) => remarks.comments() + &lines,
            None => remarks.above(&bodies),
        })
    }
}

fn refuse_unless_possible(done: &Allocating) -> Result<(), Refusal> {
    if let Err(cause) = &done.bank {
        return Err(Refusal::because(cause.to_string()));
    } else if done.is_flow_graph() {
        return Err(Refusal::because(
            "this is read as a flow graph with no code: for an interference graph, write each edge as a -- b, or put edges: above the pairs",
        ));
    }
    let Some((shortage, cause)) = done.allocation.shortage.zip(done.obstacle()) else {
        return Ok(());
    };
    let span =
        done.study.body.origin(shortage.statement).map(|listed| listed.span).unwrap_or_default();
    Err(Refusal::Program(vec![Diagnostic::error(span, cause.to_string())]))
}

/// `a: R0`, for each node of a graph by itself.
fn colours_of(done: &Allocating) -> String {
    let (round, names) = (&done.allocation.rounds[0], &done.study.body.variables.names);
    let home = |register: Option<Register>| {
        register.map_or("spilled".into(), |number| round.demand.bank.name(number))
    };
    names
        .iter()
        .zip(&round.outcome().register)
        .map(|(name, &register)| format!("{name}: {}\n", home(register)))
        .collect()
}

impl FunctionAllocation {
    fn of(done: &Allocating) -> Self {
        let (allocation, after) = (&done.allocation, &done.allocation.rewrite.log.after);
        let (first, last) =
            (&allocation.rounds[0], &allocation.rounds[allocation.rounds.len() - 1]);
        let own = last.demand.nodes.minus(&last.demand.carriers);
        let home = |var| {
            Some((
                after.variables[var].into(),
                last.demand.bank.name(last.outcome().register[var]?),
            ))
        };
        let [loads, stores, copies] = allocation.traffic(after.all());
        Self {
            name: after.name.clone(),
            rounds: allocation.rounds.len(),
            assignment: own.iter().filter_map(home).collect(),
            spilled: allocation.spilled().iter().map(|var| after.variables[var].into()).collect(),
            loads,
            stores,
            copies,
            pressure: first.demand.pressure(),
            fewest: match &first.work {
                Work::Colouring(colouring) => {
                    Some(fewest_registers(&colouring.start).into_inner().into())
                }
                Work::Scan(_) => None,
            },
        }
    }
}
