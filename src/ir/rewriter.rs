//! The one way to change a body.
//!
//! A pass says why it is about to make some edits, and then makes them. Both are logged, so one
//! lesson can replay any pass.

use std::rc::Rc;

use super::{
    Action, BlockId, Body, Edit, Entry, Flow, Log, Namer, Point, Statement, StmtId, Target, Term,
    VarId, Way,
};
use crate::limits::{Budget, Exceeded};

/// A block for a jump goes below the first of so many blocks that nothing falls out of, or else at
/// the end.
const NEARBY: usize = 50;

/// Moving so many statements or operands aside counts as one visit.
const MOVES_PER_VISIT: usize = 256;

/// Edits a body, for reasons of type `R`.
#[derive(Debug)]
pub struct Rewriter<R> {
    log: Log,
    reasons: Vec<R>,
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
        self.outcome.map(|()| Rewrite { log: self.log, reasons: self.reasons })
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

    /// Gives a phi its operand for when control comes `from` a block or from the entry.
    pub fn set_operand(&mut self, phi: StmtId, from: Option<BlockId>, value: Term) {
        self.edit(Edit::SetOperand(phi, from, Some(value)));
    }

    /// Takes a statement out.
    pub fn remove(&mut self, id: StmtId) {
        self.edit(Edit::Remove(id));
    }

    /// Puts a new block on a way out. The phis at its end take their operands from there instead.
    pub fn split(&mut self, Way { from, target }: Way) -> BlockId {
        let Some(index) = target else {
            let to = self.body().blocks[from].next;
            let new = self.add_block(Some(from), to);
            self.edit(Edit::Redirect(from, Target::At(new)));
            self.hand_over_operands(to, Some(from), new);
            return new;
        };
        let jump = self.body().terminator(from).expect("a way by a target has a jump");
        let to = *self.body().flow(from).targets().nth(index).expect("the jump has that target");
        let new = self.add_block(self.dead_end_near(from), to);
        self.insert(Point::top(new), Flow::Goto(to));
        self.charge_for(self.body().flow(from).targets().count() * MOVES_PER_VISIT);
        self.edit(Edit::Retarget(jump, index, Target::At(new)));
        self.hand_over_operands(to, Some(from), new);
        new
    }

    /// Puts a new block on the way into the function.
    pub fn split_entry(&mut self) -> BlockId {
        let to = self.body().first.map_or(Target::Exit, Target::At);
        let new = self.add_block(None, to);
        self.hand_over_operands(to, None, new);
        new
    }

    fn enter(&mut self, reason: R, continues: bool) -> Result<&mut Self, Exceeded> {
        self.outcome.and_then(|()| self.budget.keep(size_of::<(R, Entry)>()))?;
        let start = self.log.edits.len();
        self.log.entries.push(Entry { edits: start..start, continues });
        self.reasons.push(reason);
        Ok(self)
    }

    fn edit(&mut self, edit: Edit) {
        // The body holds as much again, and both lists have room to spare.
        let mut bytes = 3 * size_of::<Edit>();
        if let Edit::Insert(.., statement) | Edit::Replace(_, statement) = &edit {
            bytes += statement.flow.targets().count() * size_of::<Target>();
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

    fn add_block(&mut self, above: Option<BlockId>, next: Target) -> BlockId {
        let (id, name) = (self.body().blocks.next_idx(), self.block_names.numbered("B"));
        self.edit(Edit::AddBlock(name, above, next));
        if above == self.last_block {
            self.last_block = Some(id);
        }
        id
    }

    /// A block below which another can go without a jump having to be added round it.
    fn dead_end_near(&self, start: BlockId) -> Option<BlockId> {
        let body = self.body();
        let onward = std::iter::successors(Some(start), |&block| body.blocks[block].below);
        onward.take(NEARBY).find(|&block| !body.flow(block).falls_through()).or(self.last_block)
    }

    /// Gives the phis at `to` the same operands for `new` as for `old`, which loses them unless it
    /// still leads there.
    fn hand_over_operands(&mut self, to: Target, old: Option<BlockId>, new: BlockId) {
        let (Target::At(block), body) = (to, self.body()) else { return };
        let still_leads = old.is_some_and(|old| body.successors(old).any(|target| target == to));
        let operands =
            body.entering(block, old).filter_map(|(phi, _, value)| Some((phi, value?.clone())));
        for (phi, value) in operands.collect::<Vec<_>>() {
            self.set_operand(phi, Some(new), value);
            if !still_leads {
                self.charge_for(self.body().blocks.len());
                self.edit(Edit::SetOperand(phi, old, None));
            }
        }
    }
}
