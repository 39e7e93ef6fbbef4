//! The edits that change the graph. They keep each phi's operands in step with its block's edges.

use super::{MOVES_PER_VISIT, Rewriter};
use crate::ir::{BlockId, BlockSet, Edit, Flow, Point, Target, Way};

/// A block for a jump goes below the first of so many blocks that nothing falls out of, or else at
/// the end.
const NEARBY: usize = 50;

impl<R> Rewriter<R> {
    /// Adds an empty block that goes on to `next`, below another or else as the entry.
    pub fn add_block(&mut self, above: Option<BlockId>, next: Target) -> BlockId {
        let (id, name) = (self.body().blocks.next_idx(), self.block_names.numbered("B"));
        self.edit(Edit::AddBlock(name, above, next));
        if above == self.last_block {
            self.last_block = Some(id);
        }
        id
    }

    /// Takes out a block, with all that is in it. No block that stays may lead to it.
    pub fn remove_block(&mut self, block: BlockId) {
        let successors = self.successors(block);
        for id in self.body().code(block).to_vec() {
            self.remove(id);
        }
        self.edit(Edit::RemoveBlock(block));
        successors.iter().for_each(|to| self.drop_operands(to, Some(block)));
    }

    /// Ends `block` in another way. Going on then leads to `next`. It may gain no edge to a phi.
    pub fn set_flow(&mut self, block: BlockId, flow: Flow, next: Target) {
        let before = self.successors(block);
        match self.body().terminator(block) {
            Some(jump) if flow == Flow::Next && self.body().statements[jump].is_idle() => {
                self.remove(jump)
            }
            Some(jump) => self.update(jump, |statement| statement.flow = flow),
            None if flow == Flow::Next => {}
            None => _ = self.insert(self.body().bottom(block), flow),
        }
        if self.body().blocks[block].next != next {
            self.edit(Edit::Redirect(block, next));
        }
        let lost = before.minus(&self.successors(block));
        lost.iter().for_each(|to| self.drop_operands(to, Some(block)));
    }

    /// Makes a way out lead elsewhere. The phis at either end are left as they are.
    pub fn lead(&mut self, Way { from, target }: Way, to: Target) {
        let Some(index) = target else { return self.edit(Edit::Redirect(from, to)) };
        let jump = self.body().terminator(from).expect("a way by a target has a jump");
        self.charge_for(self.body().flow(from).targets().count() * MOVES_PER_VISIT);
        self.edit(Edit::Retarget(jump, index, to));
    }

    /// Puts a new block on a way out. The phis at its end take their operands from there instead.
    pub fn split(&mut self, way: Way) -> BlockId {
        let to = self.body().end_of(way);
        let new = match way.target {
            None => self.add_block(Some(way.from), to),
            Some(_) => {
                let new = self.add_block(self.dead_end_near(way.from), to);
                self.insert(Point::top(new), Flow::Goto(to));
                new
            }
        };
        self.lead(way, Target::At(new));
        self.hand_over_operands(to, Some(way.from), new);
        new
    }

    /// Puts a new block on the way into the function.
    pub fn split_entry(&mut self) -> BlockId {
        let to = self.body().first.map_or(Target::Exit, Target::At);
        let new = self.add_block(None, to);
        self.hand_over_operands(to, None, new);
        new
    }

    fn successors(&self, block: BlockId) -> BlockSet {
        self.body().successors(block).filter_map(Target::inside).collect()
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

    fn drop_operands(&mut self, block: BlockId, from: Option<BlockId>) {
        let phis = self.body().entering(block, from).filter_map(|(phi, _, it)| it.and(Some(phi)));
        for phi in phis.collect::<Vec<_>>() {
            self.charge_for(self.body().blocks.len());
            self.edit(Edit::SetOperand(phi, from, None));
        }
    }
}
