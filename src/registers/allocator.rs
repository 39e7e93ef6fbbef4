//! Register allocation to the end: rounds of handing out and spilling, and then the new names.
//!
//! It always ends. A round that spills turns at least one of the program's own variables into
//! carriers, which live for one statement and are never spilled. Once only carriers are left, they fit
//! if every statement does by itself, and that is checked first.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{
    Bank, Colouring, Demand, Finishing, Method, Outcome, Pick, Register, Rules, Scan, Shortage,
    Spill, Versions, Webs, arrays,
};
use crate::cfg::Cfg;
use crate::dataflow::{self, Def, Liveness, Strategy};
use crate::ir::{BitSet, Body, Expr, Point, Rewrite, Rewriter, Statement, StmtId, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// A round is kept, and takes about so many bytes for each statement.
const BYTES_PER_STATEMENT: usize = 400;

/// A function to allocate registers in. Unless it is only looked at, it must have no phis.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// The function.
    pub body: &'a Rc<Body>,
    /// What is live at its exit.
    pub at_exit: &'a VarSet,
    /// Other variables whose last values must be left under their names. They need no register for that.
    pub kept: &'a VarSet,
    /// The registers.
    pub bank: &'a Bank,
    /// The conventions.
    pub rules: &'a Rules,
    /// The method.
    pub method: Method,
    /// The student's own choices.
    pub picks: &'a [Pick],
    /// Whether it can be rewritten. If not, there is one round, which only says what spills.
    pub is_rewritable: bool,
}

/// What the allocator did.
pub struct Allocation {
    /// Its steps, of which most change nothing.
    pub rewrite: Rewrite<Reason>,
    /// Its rounds.
    pub rounds: Vec<Round>,
    /// If there are too few registers for a statement, which. It then stops after one round.
    pub shortage: Option<Shortage>,
    /// If it came to the end, the variables that stand for registers.
    pub registers: Option<VarSet>,
}

/// One round.
pub struct Round {
    /// What wanted a register.
    pub demand: Rc<Demand>,
    /// How they were handed out.
    pub work: Work,
}

/// How registers were handed out in one round.
#[expect(missing_docs, reason = "the names say it all")]
pub enum Work {
    Colouring(Box<Colouring>),
    Scan(Scan),
}

/// What a step does. Rounds are counted from 0.
#[derive(Clone, Debug)]
pub enum Reason {
    /// It says which nodes are registers.
    Fix,
    /// It gives each web of a variable a name.
    Split(VarId),
    /// In the first round, it finds the neighbours or the interval of a variable.
    Measure(VarId),
    /// It does so for all of a round's variables at once.
    MeasureAll(usize),
    /// It is this one of a round's steps or events.
    Work(usize, usize),
    /// After a round, it adds spill code for a variable.
    Spill(usize, VarId, Spill),
    /// It is part of giving the variables their registers' names.
    Finish(Finishing),
}

impl Round {
    /// What it comes to.
    pub fn outcome(&self) -> &Outcome {
        match &self.work {
            Work::Colouring(colouring) => &colouring.outcome,
            Work::Scan(scan) => &scan.outcome,
        }
    }

    /// The variables that it sends to slots.
    pub fn spilled(&self) -> VarSet {
        self.outcome().spilled.minus(&self.demand.carriers)
    }
}

impl Allocation {
    /// Allocates registers.
    pub fn of(task: Task) -> Result<Self, Exceeded> {
        let (mut allocator, mut rounds) = (Allocator::new(task)?, Vec::new());
        allocator.prepare()?;
        let mut budget = Budget::default();
        loop {
            let round = allocator.round(rounds.len(), &mut budget)?;
            let shortage = (task.is_rewritable && rounds.is_empty())
                .then(|| round.demand.shortage())
                .flatten();
            let registers = match round.spilled() {
                _ if !task.is_rewritable || shortage.is_some() => None,
                spilled if spilled.is_empty() => Some(allocator.finish(&round)?),
                spilled => {
                    allocator.spill(rounds.len(), &round.demand, &spilled)?;
                    rounds.push(round);
                    continue;
                }
            };
            rounds.push(round);
            return Ok(Self { rewrite: allocator.rewriter.finish()?, rounds, shortage, registers });
        }
    }

    /// The variables that were spilled, in any round.
    pub fn spilled(&self) -> VarSet {
        VarSet::union_of(self.rounds.iter().map(Round::spilled))
    }
}

/// What is carried from one round to the next.
pub(super) struct Allocator<'a> {
    pub task: Task<'a>,
    pub rewriter: Rewriter<Reason>,
    pub versions: Versions,
    /// See [`Demand`] for these.
    pub nodes: VarSet,
    pub fixed: BTreeMap<VarId, Register>,
    pub carriers: VarSet,
    pub makers: BitSet<StmtId>,
    /// Each variable that is live at exit, with the web of it that gets there.
    pub results: BTreeMap<VarId, VarId>,
    /// The slot of each variable that has been spilled.
    pub slots: BTreeMap<VarId, Expr>,
    pub slot_array: Option<VarId>,
    /// Where code can go that is to run once, on entry.
    pub entry: Option<Point>,
}

impl<'a> Allocator<'a> {
    fn new(task: Task<'a>) -> Result<Self, Exceeded> {
        let (body, variables) = (task.body, &*task.body.variables);
        let mut nodes: VarSet = variables.parameters.iter().copied().collect();
        match body.listing.conflicts {
            Some(_) => nodes.extend(variables.each()),
            None => body
                .all()
                .map(|id| body.effects(id))
                .for_each(|it| nodes.union_with(&it.named.plus(&it.writes).plus(&it.may_write))),
        }
        let nodes =
            nodes.plus(task.at_exit).minus(&variables.in_memory()).minus(&body.slot_arrays());
        let mut allocator = Self {
            task,
            rewriter: Rewriter::new(body),
            versions: Versions::default(),
            fixed: task.bank.precoloured(variables),
            carriers: VarSet::new(),
            makers: BitSet::new(),
            results: task.at_exit.within(&nodes).iter().map(|var| (var, var)).collect(),
            slots: BTreeMap::new(),
            slot_array: None,
            entry: None,
            nodes,
        };
        allocator.nodes.extend(allocator.fixed.keys().copied());
        if task.is_rewritable && body.statements.iter().any(|it| arrays::holder(it).is_some()) {
            let live = allocator.liveness(&mut Budget::default())?;
            let inputs = live.on_entry().minus(&variables.parameters.iter().copied().collect());
            allocator.makers = arrays::makers(&live.cfg, inputs)?;
        }
        Ok(allocator)
    }

    /// Adds the registers that a call overwrites as nodes, and splits the variables into webs.
    fn prepare(&mut self) -> Result<(), Exceeded> {
        let Task { body, bank, rules, is_rewritable, .. } = self.task;
        let calls = body.all().any(|id| body.statements[id].calls());
        let is_new = |number: &Register| calls && self.fixed.values().all(|other| other != number);
        let clobbered: Vec<_> = bank.clobbered.iter().copied().filter(is_new).collect();
        if !self.fixed.is_empty() || !clobbered.is_empty() {
            self.rewriter.step(Reason::Fix)?;
        }
        for number in clobbered {
            let register = self.rewriter.add_variable(bank.name(number));
            self.nodes.insert(register);
            self.fixed.insert(register, number);
        }
        if !(rules.by_web && is_rewritable) {
            return Ok(());
        }
        let mut passing = Budget::default();
        for webs in Webs::of(&self.liveness(&mut passing)?, &mut passing)?.by_variable() {
            let var = webs[0].var;
            if webs.len() > 1 && self.nodes.contains(var) && !self.fixed.contains_key(&var) {
                let parts = self.versions.split(self.rewriter.step(Reason::Split(var))?, webs);
                self.nodes.remove(var);
                self.nodes.extend(parts.iter().copied());
                let exits = webs.iter().zip(parts).filter(|(web, _)| web.has_exit);
                self.results.extend(exits.map(|(_, part)| (var, part)));
            }
        }
        Ok(())
    }

    /// The liveness of the nodes, in the function as it stands.
    fn liveness(&mut self, budget: &mut Budget) -> Result<Liveness, Exceeded> {
        let cfg = Rc::new(Cfg::of(&self.rewriter.round()?));
        let ignored = cfg.body.variables.each().collect::<VarSet>().minus(&self.nodes);
        let problem = dataflow::liveness(
            &cfg,
            Def::Anywhere,
            &self.results.values().copied().collect(),
            &ignored,
        );
        budget.keep(BYTES_PER_STATEMENT * cfg.body.statements.len())?;
        problem.solve(&cfg, Strategy::default(), budget)
    }

    /// What the round keeps comes out of the `budget` that all rounds share.
    fn round(&mut self, number: usize, budget: &mut Budget) -> Result<Round, Exceeded> {
        let Task { bank, rules, method, picks, .. } = self.task;
        let mut demand =
            Demand::of(self.liveness(budget)?.into(), self.nodes.clone(), bank.clone());
        (demand.fixed, demand.carriers, demand.makers) =
            (self.fixed.clone(), self.carriers.clone(), self.makers.clone());
        let demand = Rc::new(demand);
        let (work, measured, steps) = match method {
            Method::Colouring => {
                let picks: Vec<_> = picks.iter().filter(|pick| pick.round == number).collect();
                let colouring = Colouring::of(&demand, rules, &picks, budget)?;
                let steps = colouring.steps.len();
                (Work::Colouring(colouring.into()), demand.open().iter().collect::<Vec<_>>(), steps)
            }
            Method::LinearScan => {
                let scan = Scan::of(&demand, budget)?;
                let (measured, steps) =
                    (scan.intervals.iter().map(|it| it.var).collect(), scan.events.len());
                (Work::Scan(scan), measured, steps)
            }
        };
        let measures = match number == 0 && demand.body().listing.conflicts.is_none() {
            true => measured.into_iter().map(Reason::Measure).collect(),
            false => vec![Reason::MeasureAll(number)],
        };
        for reason in measures.into_iter().chain((0..steps).map(|step| Reason::Work(number, step)))
        {
            self.rewriter.step(reason)?;
        }
        Ok(Round { demand, work })
    }

    /// Adds a statement that runs once on entry, after any that have been added so.
    pub fn on_entry(&mut self, demand: &Demand, statement: Statement) {
        let (cfg, rewriter) = (&demand.live.cfg, &mut self.rewriter);
        let at = self.entry.unwrap_or_else(|| match cfg.ways_in(cfg.entry()) {
            1 => Point::top(cfg.entry()),
            _ => Point::top(rewriter.split_entry()),
        });
        rewriter.insert(at, statement);
        self.entry = Some(at.next());
    }
}
