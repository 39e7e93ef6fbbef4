//! The one way to change a body.
//!
//! A pass says why it is about to make some edits, and then makes them. Both are logged, so one
//! lesson can replay any pass.

mod blocks;

use std::rc::Rc;

use super::{
    Action, BlockId, Body, Edit, Entry, Evaluation, Log, Namer, Point, Statement, StmtId, Target,
    Term, VarId,
};
use crate::limits::{Budget, Exceeded};

/// Analysing a statement afresh costs about as much as so many block visits.
const VISITS_PER_STATEMENT: u64 = 10;

/// Moving so many statements or operands aside counts as one visit.
const MOVES_PER_VISIT: usize = 256;

/// Edits a body, for reasons of type `R`.
#[derive(Debug)]
pub struct Rewriter<R> {
    log: Log,
    reasons: Vec<R>,
    rounds: Vec<usize>,
    variable_names: Namer,
    block_names: Namer,
    last_block: Option<BlockId>,
    budget: Budget,
    /// The limit that the edits so far have gone past, if any.
    outcome: Result<(), Exceeded>,
}

/// What a pass did, and why.
#[derive(Debug)]
pub struct Rewrite<R> {
    /// What it did.
    pub log: Log,
    /// The reason for each entry of the log.
    pub reasons: Vec<R>,
    /// The entry at which each round starts, if the pass goes in rounds.
    rounds: Vec<usize>,
}

impl<R> Rewrite<R> {
    /// The round that an entry is in, counted from 1.
    pub fn round_of(&self, entry: usize) -> usize {
        self.rounds.partition_point(|&start| start <= entry)
    }
}

impl<R> Rewriter<R> {
    /// Starts on `body`, which itself stays as it is.
    pub fn new(body: &Rc<Body>) -> Self {
        let (before, after) = (Rc::clone(body), Rc::clone(body));
        // A block that is called `7` is as good as `B7` to whoever reads the graph.
        let block_names = body
            .blocks
            .iter()
            .flat_map(|block| [block.name.clone(), format!("B{}", block.name).into()]);
        Self {
            log: Log { before, after, edits: Vec::new(), entries: Vec::new() },
            reasons: Vec::new(),
            rounds: Vec::new(),
            variable_names: Namer::avoiding(body.variables.names.iter().cloned()),
            block_names: Namer::avoiding(block_names),
            last_block: body.layout().last(),
            budget: Budget::default(),
            outcome: Ok(()),
        }
    }

    /// The body as it now stands. Later edits do not change a clone of this.
    pub fn body(&self) -> &Rc<Body> {
        &self.log.after
    }

    /// Starts a step. The edits that follow are made for `reason`.
    pub fn step(&mut self, reason: R) -> Result<&mut Self, Exceeded> {
        self.enter(reason, false)
    }

    /// Starts a further part of the same step.
    pub fn part(&mut self, reason: R) -> Result<&mut Self, Exceeded> {
        self.enter(reason, true)
    }

    /// All that was done.
    pub fn finish(self) -> Result<Rewrite<R>, Exceeded> {
        self.outcome.map(|()| Rewrite { log: self.log, reasons: self.reasons, rounds: self.rounds })
    }

    /// Starts a round, and gives the body for it to analyse.
    pub fn round(&mut self) -> Result<Rc<Body>, Exceeded> {
        self.look_at(self.body().statements.len())?;
        if self.rounds.last() != Some(&self.reasons.len()) {
            self.rounds.push(self.reasons.len());
        }
        Ok(Rc::clone(self.body()))
    }

    /// Whether it has made an edit since `body` was [its own](Self::body).
    pub fn has_changed(&self, body: &Rc<Body>) -> bool {
        !Rc::ptr_eq(self.body(), body)
    }

    /// Accounts for analysing so many statements.
    pub fn look_at(&mut self, statements: usize) -> Result<(), Exceeded> {
        self.outcome.and_then(|()| self.budget.visits(statements as u64 * VISITS_PER_STATEMENT))
    }

    /// Adds a variable called `name`, or something like it if that is taken.
    pub fn add_variable(&mut self, name: String) -> VarId {
        let name = self.variable_names.primed(name);
        self.name_variable(name)
    }

    /// Adds a temporary.
    pub fn add_temporary(&mut self) -> VarId {
        let name = self.variable_names.numbered("t");
        self.name_variable(name)
    }

    /// Adds a statement.
    pub fn insert(&mut self, at: Point, statement: impl Into<Statement>) -> StmtId {
        let id = self.body().statements.next_idx();
        self.charge_for(self.body().code(at.block).len() - at.offset);
        self.edit(Edit::Insert(id, at, statement.into()));
        id
    }

    /// Changes a statement, unless `change` leaves it as it is.
    pub fn update(&mut self, id: StmtId, change: impl FnOnce(&mut Statement)) {
        let mut statement = self.body().statements[id].clone();
        change(&mut statement);
        if statement != self.body().statements[id] {
            self.edit(Edit::Replace(id, statement));
        }
    }

    /// Makes a statement read `by` for an expression. See [`Evaluation::substituted`].
    pub fn substitute(&mut self, id: StmtId, part: &[Term], by: &Term) {
        let Body { statements, variables, .. } = &**self.body();
        let terms = Evaluation::of(&statements[id]).substituted(part, by, variables);
        self.update(id, |statement| statement.set_terms(&terms));
    }

    /// Adds a statement just before another.
    pub fn insert_before(&mut self, id: StmtId, statement: Statement) -> StmtId {
        self.charge_for(self.body().code(self.body().homes[id]).len());
        self.insert(self.body().before(id), statement)
    }

    /// Gives a phi its operand for when control comes `from` a block or from the entry.
    pub fn set_operand(&mut self, phi: StmtId, from: Option<BlockId>, value: Term) {
        self.edit(Edit::SetOperand(phi, from, Some(value)));
    }

    /// Takes a statement out.
    pub fn remove(&mut self, id: StmtId) {
        self.edit(Edit::Remove(id));
    }

    fn enter(&mut self, reason: R, continues: bool) -> Result<&mut Self, Exceeded> {
        self.outcome.and_then(|()| self.budget.keep(size_of::<(R, Entry)>()))?;
        let start = self.log.edits.len();
        self.log.entries.push(Entry { edits: start..start, continues });
        self.reasons.push(reason);
        Ok(self)
    }

    fn edit(&mut self, edit: Edit) {
        let mut bytes = size_of::<Edit>();
        if let Edit::Insert(..) = edit {
            bytes += size_of::<Statement>();
        }
        if let Edit::Insert(.., statement) | Edit::Replace(_, statement) = &edit {
            bytes += statement.flow.targets().count() * size_of::<Target>();
            bytes += statement.terms().count() * size_of::<Term>();
            if let Action::Phi(_, operands) = &statement.action {
                bytes += 2 * size_of_val(&operands[..]);
            }
        }
        self.outcome = self.outcome.and_then(|()| self.budget.keep(bytes));
        edit.apply(Rc::make_mut(&mut self.log.after));
        self.log.edits.push(edit);
        self.log.entries.last_mut().expect("an edit needs a reason").edits.end += 1;
    }

    fn charge_for(&mut self, moves: usize) {
        let visits = (moves / MOVES_PER_VISIT) as u64;
        self.outcome = self.outcome.and_then(|()| self.budget.visits(visits));
    }

    fn name_variable(&mut self, name: Rc<str>) -> VarId {
        self.edit(Edit::AddVariable(name));
        self.body().variables.names.last_idx()
    }
}
