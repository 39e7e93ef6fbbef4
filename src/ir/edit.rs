//! Changes to a body, as data.

use std::ops::Range;
use std::rc::Rc;

use super::{Action, Block, BlockId, Body, Point, Statement, StmtId, Target, Term};

/// One change. What it adds gets the next free id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Adds a variable.
    AddVariable(Rc<str>),
    /// Adds an empty block, below another or else as the entry, which goes on to a target.
    AddBlock(Rc<str>, Option<BlockId>, Target),
    /// Takes out a block that has nothing left in it.
    RemoveBlock(BlockId),
    /// Gives a block another [`Block::next`].
    Redirect(BlockId, Target),
    /// Adds a statement, which has this id.
    Insert(StmtId, Point, Statement),
    /// Puts another statement in the place of one.
    Replace(StmtId, Statement),
    /// Sends one of a jump's targets elsewhere.
    Retarget(StmtId, usize, Target),
    /// Gives a phi its operand for one source, or takes that away.
    SetOperand(StmtId, Option<BlockId>, Option<Term>),
    /// Takes a statement out.
    Remove(StmtId),
}

/// All that a pass did to a body.
#[derive(Clone, Debug)]
pub struct Log {
    /// What it was given.
    pub before: Rc<Body>,
    /// What the edits make of that.
    pub after: Rc<Body>,
    /// The edits, in order.
    pub edits: Vec<Edit>,
    /// The same in groups, each made for one reason. A group may be empty.
    pub entries: Vec<Entry>,
}

/// The edits that were made for one reason.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Which they are.
    pub edits: Range<usize>,
    /// Whether they are a further part of the same step as the entry before.
    pub continues: bool,
}

impl Edit {
    /// The statement that it adds or changes.
    pub fn statement(&self) -> Option<StmtId> {
        match *self {
            Self::Insert(id, ..)
            | Self::Replace(id, _)
            | Self::Retarget(id, ..)
            | Self::SetOperand(id, ..)
            | Self::Remove(id) => Some(id),
            Self::AddVariable(_)
            | Self::AddBlock(..)
            | Self::RemoveBlock(_)
            | Self::Redirect(..) => None,
        }
    }

    /// Makes the change to [its statement](Self::statement).
    pub fn revise(&self, statement: &mut Statement) {
        match (self, &mut statement.action) {
            (Self::Insert(.., new) | Self::Replace(_, new), _) => statement.clone_from(new),
            (Self::Remove(_), _) => *statement = Action::Removed.into(),
            (&Self::Retarget(_, index, to), _) => {
                *statement.flow.target_mut(index).expect("the jump has that target") = to;
            }
            (Self::SetOperand(_, from, value), Action::Phi(_, operands)) => {
                let first = operands.partition_point(|(source, _)| source < from);
                let is_there = operands.get(first).is_some_and(|(source, _)| source == from);
                let new = value.clone().map(|value| (*from, value));
                operands.splice(first..first + usize::from(is_there), new);
            }
            _ => {}
        }
    }

    /// Makes the change.
    pub fn apply(&self, body: &mut Body) {
        match *self {
            Self::AddVariable(ref name) => {
                Rc::make_mut(&mut body.variables).names.push(Rc::clone(name));
            }
            Self::AddBlock(ref name, above, next) => {
                let id = body.blocks.next_idx();
                let link = above.map_or(&mut body.first, |above| &mut body.blocks[above].below);
                let block = Block {
                    name: Rc::clone(name),
                    statements: Vec::new(),
                    next,
                    below: link.replace(id),
                    leader: None,
                    is_implied: false,
                    unwinding: None,
                    is_removed: false,
                };
                body.blocks.push(block);
            }
            Self::RemoveBlock(block) => body.blocks[block].is_removed = true,
            Self::Redirect(block, next) => body.blocks[block].next = next,
            Self::Insert(id, Point { block, offset }, ref statement) => {
                body.statements.push(statement.clone());
                body.homes.push(block);
                body.blocks[block].statements.insert(offset, id);
            }
            Self::Replace(id, _)
            | Self::Retarget(id, ..)
            | Self::SetOperand(id, ..)
            | Self::Remove(id) => {
                self.revise(&mut body.statements[id]);
                body.rewritten.insert(id);
            }
        }
    }
}

impl Log {
    /// Which edits some entries made.
    pub fn edits_in(&self, entries: &Range<usize>) -> Range<usize> {
        let start =
            |entry: usize| self.entries.get(entry).map_or(self.edits.len(), |e| e.edits.start);
        start(entries.start)..start(entries.end)
    }

    /// The entries of each step.
    pub fn steps(&self) -> impl Iterator<Item = Range<usize>> {
        self.entries.chunk_by(|_, next| next.continues).scan(0, |end, step| {
            *end += step.len();
            Some(*end - step.len()..*end)
        })
    }

    /// Those of the steps that change something.
    pub fn rewrites(&self) -> impl Iterator<Item = Range<usize>> {
        self.steps().filter(|step| !self.edits_in(step).is_empty())
    }
}
