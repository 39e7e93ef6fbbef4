//! A function in blocks.
//!
//! Jumps, phis and handlers refer to blocks, and no edit renumbers anything, so an id means the
//! same before and after any number of passes.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{
    Action, BitSet, BlockId, Flow, Listed, Listing, PerBlock, Statement, StmtId, Target, Term,
    Unwinding, VarId, Variables,
};

/// One function.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Its name.
    pub name: String,
    /// Its variables.
    pub variables: Rc<Variables>,
    /// Its blocks. [`Self::layout`] has their order.
    pub blocks: PerBlock<Block>,
    /// The block that it starts in, unless it is empty.
    pub first: Option<BlockId>,
    /// Its statements. Each block lists its own.
    pub statements: IndexVec<StmtId, Statement>,
    /// The block that each statement is in.
    pub homes: IndexVec<StmtId, BlockId>,
    /// Whether the blocks have the listing's own names.
    pub has_given_names: bool,
    /// What it was read from, which may be empty. A listed statement has the same id in both.
    pub listing: Rc<Listing>,
    /// The listed statements that a pass has changed.
    pub rewritten: BitSet<StmtId>,
}

/// A run of statements that control enters only at the top and leaves only at the bottom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// `B0`, or the name that the listing gives it.
    pub name: Rc<str>,
    /// Its phis, then its instructions, and last its terminator if it has one.
    pub statements: Vec<StmtId>,
    /// Where control goes if no terminator takes it elsewhere. That need not be [`Self::below`].
    pub next: Target,
    /// The block that is written after it.
    pub below: Option<BlockId>,
    /// The statement of the listing at which it started, unless a pass made it.
    pub leader: Option<StmtId>,
    /// Whether only a convention starts it, such as one node for each statement.
    pub is_implied: bool,
    /// What exceptions and `finally` bodies add to its ways out.
    pub unwinding: Option<Box<Unwinding>>,
    /// Whether a pass has taken it out. It keeps its place, but has no way in or out.
    pub is_removed: bool,
}

/// A place between two statements of a block, or at either end of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    /// The block.
    pub block: BlockId,
    /// How many of its statements come before the point.
    pub offset: usize,
}

/// One of a block's ways out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way {
    /// The block.
    pub from: BlockId,
    /// Which target of its terminator, counted from 0. With none, it is [`Block::next`].
    pub target: Option<usize>,
}

impl Point {
    /// The point before a block's first statement.
    pub fn top(block: BlockId) -> Self {
        Self { block, offset: 0 }
    }

    /// The point past the next statement.
    pub fn next(self) -> Self {
        Self { offset: self.offset + 1, ..self }
    }
}

impl Body {
    /// The blocks, in the order in which they are written.
    pub fn layout(&self) -> impl Iterator<Item = BlockId> {
        std::iter::successors(self.first, |&block| self.blocks[block].below)
    }

    /// Whether the function starts in `block`.
    pub fn is_entry(&self, block: BlockId) -> bool {
        self.first == Some(block)
    }

    /// A block's statements, in order.
    pub fn code(&self, block: BlockId) -> &[StmtId] {
        &self.blocks[block].statements
    }

    /// The same, one by one.
    pub fn each(
        &self,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = StmtId> + ExactSizeIterator + Clone {
        self.code(block).iter().copied()
    }

    /// The same, each with the point before it.
    pub fn walk(&self, block: BlockId) -> impl DoubleEndedIterator<Item = (Point, StmtId)> {
        self.each(block).enumerate().map(move |(offset, id)| (Point { block, offset }, id))
    }

    /// A block's last statement, unless it has none.
    pub fn last(&self, block: BlockId) -> Option<StmtId> {
        self.code(block).last().copied()
    }

    /// The statement that ends `block` by a jump, a return or a halt.
    pub fn terminator(&self, block: BlockId) -> Option<StmtId> {
        self.last(block).filter(|&id| self.statements[id].is_terminator())
    }

    /// Where control goes at the bottom of `block`.
    pub fn flow(&self, block: BlockId) -> &Flow {
        self.last(block).map_or(&Flow::Next, |id| &self.statements[id].flow)
    }

    /// Where `block` can go on to, jumps first. Exceptions, returns and halts are left out.
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = Target> {
        let flow = self.flow(block);
        let goes_on = flow.falls_through() && !self.blocks[block].is_removed;
        flow.targets().copied().chain(goes_on.then_some(self.blocks[block].next))
    }

    /// Where a way out leads.
    pub fn end_of(&self, Way { from, target }: Way) -> Target {
        let jump = target.and_then(|index| self.flow(from).targets().nth(index));
        jump.copied().unwrap_or(self.blocks[from].next)
    }

    /// The statements of every block, from top to bottom.
    pub fn all(&self) -> impl Iterator<Item = StmtId> {
        self.layout().flat_map(|block| self.each(block))
    }

    /// How many statements it has, not counting labels.
    pub fn size(&self) -> usize {
        self.all().filter(|&id| !self.statements[id].is_blank()).count()
    }

    /// The phis of `block`.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = StmtId> {
        let is_at_top =
            |&id: &StmtId| self.statements[id].is_blank() || self.statements[id].is_phi();
        self.each(block).take_while(is_at_top).filter(|&id| self.statements[id].is_phi())
    }

    /// What the phis of `block` do when control comes `from` a block or from the entry: each
    /// statement, its variable, and its operand.
    pub fn entering(
        &self,
        block: BlockId,
        from: Option<BlockId>,
    ) -> impl Iterator<Item = (StmtId, VarId, Option<&Term>)> {
        self.phis(block).filter_map(move |id| {
            let Action::Phi(var, operands) = &self.statements[id].action else { return None };
            let at = operands.binary_search_by_key(&from, |&(source, _)| source).ok();
            Some((id, *var, at.map(|at| &operands[at].1)))
        })
    }

    /// The statement that follows `point`.
    pub fn at(&self, point: Point) -> StmtId {
        self.code(point.block)[point.offset]
    }

    /// The point before a statement.
    pub fn before(&self, id: StmtId) -> Point {
        let block = self.homes[id];
        // Until a pass inserts a statement, a block's ids are in order.
        let offset = self.code(block).binary_search(&id).ok();
        let offset = offset.or_else(|| self.each(block).position(|other| other == id));
        Point { block, offset: offset.expect("a statement is in its home") }
    }

    /// The point after a block's last statement.
    pub fn bottom(&self, block: BlockId) -> Point {
        Point { block, offset: self.code(block).len() }
    }

    /// The point after a block's label and phis.
    pub fn after_phis(&self, block: BlockId) -> Point {
        let is_code = |id: StmtId| !self.statements[id].is_blank() && !self.statements[id].is_phi();
        let offset = self.each(block).position(is_code).unwrap_or(self.code(block).len());
        Point { block, offset }
    }

    /// The point before a block's terminator, or else its bottom.
    pub fn before_terminator(&self, block: BlockId) -> Point {
        let offset = self.code(block).len() - usize::from(self.terminator(block).is_some());
        Point { block, offset }
    }

    /// How a statement was listed, unless a pass made it.
    pub fn origin(&self, id: StmtId) -> Option<&Listed> {
        self.listing.statements.get(id)
    }

    /// The same, if it still says just that.
    pub fn as_listed(&self, id: StmtId) -> Option<&Listed> {
        self.origin(id).filter(|_| !self.rewritten.contains(id))
    }

    /// The first of the blocks that have the most statements.
    pub fn longest_block(&self) -> Option<BlockId> {
        self.blocks.indices().rev().max_by_key(|&block| self.code(block).len())
    }

    /// The same function, in which what passes have removed no longer holds a place. Statements keep
    /// their ids, and blocks do unless one has been removed.
    pub fn swept(&self) -> Self {
        let mut body = self.clone();
        for block in &mut body.blocks {
            block.statements.retain(|&id| self.statements[id].action != Action::Removed);
        }
        if self.blocks.iter().any(|block| block.is_removed) {
            body.renumber_blocks();
        }
        body
    }

    /// Drops the removed blocks, and numbers the rest from top to bottom.
    pub fn renumber_blocks(&mut self) {
        let order: Vec<_> = self.layout().filter(|&block| !self.blocks[block].is_removed).collect();
        // What was in a removed block is in none, so any will do as its home.
        let mut renumbered: PerBlock<_> = index_vec![BlockId::new(0); self.blocks.len()];
        order.iter().enumerate().for_each(|(new, &old)| renumbered[old] = new.into());
        let target = |to: &Target| to.map(|block| renumbered[block]);
        let block = |(new, &old): (usize, &BlockId)| Block {
            next: target(&self.blocks[old].next),
            below: (new + 1 < order.len()).then(|| (new + 1).into()),
            ..self.blocks[old].clone()
        };
        self.blocks = order.iter().enumerate().map(block).collect();
        self.first = self.blocks.indices().next();
        self.homes.iter_mut().for_each(|home| *home = renumbered[*home]);
        for statement in &mut self.statements {
            statement.flow = statement.flow.map(target);
            if let Action::Phi(_, operands) = &mut statement.action {
                operands.iter_mut().for_each(|(from, _)| *from = from.map(|it| renumbered[it]));
                operands.sort_by_cached_key(|&(from, _)| from);
            }
        }
    }
}
