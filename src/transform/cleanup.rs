//! Tidies the graph, as Cooper and Torczon's *Clean* does (section 10.2): it removes what cannot be
//! reached, shortens jumps, and merges blocks, until nothing changes. The function must have no phis.

use std::rc::Rc;

use index_vec::index_vec;

use super::rounds::until_stable;
use crate::cfg::{Cfg, postorder};
use crate::ir::{BlockId, Body, Flow, PerBlock, Rewrite, Rewriter, StmtId, Target};
use crate::limits::Exceeded;

/// Why the program changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// No path from the entry reaches this block.
    Unreachable(BlockId),
    /// A way out of the first block leads to the second, which only passes control on.
    Bypass(BlockId, BlockId),
    /// This branch goes to the same place either way.
    SameWays(StmtId),
    /// This branch jumps over a block that has only a jump, so its test can be turned round.
    Turn(StmtId, BlockId),
    /// This statement jumps to the block below it.
    Below(StmtId),
    /// The first block is the only way into the second, and leads nowhere else.
    Merge(BlockId, BlockId),
}

/// Tidies `body`.
pub fn clean_up(body: &Rc<Body>) -> Result<Rewrite<Reason>, Exceeded> {
    until_stable(body, |cfg, rewriter| {
        // Each kind of change spoils what the later kinds know of the graph.
        let mut tidier = Tidier::of(cfg, rewriter);
        for rule in [Tidier::unreachable, Tidier::bypass, Tidier::shorten, Tidier::merge] {
            if !tidier.rewriter.has_changed(&cfg.body) {
                rule(&mut tidier)?;
            }
        }
        Ok(())
    })
}

/// Where a block passes control on to, if that is all that it does.
pub fn passes_on(body: &Body, block: BlockId) -> Option<Target> {
    let is_idle = body.each(block).all(|id| body.statements[id].is_idle());
    let to = sole_way(body, block).filter(|&to| is_idle && to != Target::At(block))?;
    // A label at the very end is as short a way out as any.
    (to != Target::Exit || body.terminator(block).is_some()).then_some(to)
}

/// Where a block goes, if it does so without a test.
pub fn sole_way(body: &Body, block: BlockId) -> Option<Target> {
    match *body.flow(block) {
        Flow::Next => Some(body.blocks[block].next),
        Flow::Goto(to) => Some(to),
        _ => None,
    }
}

/// Whether a block ends in a two-way test that could be left out.
fn has_harmless_test(body: &Body, block: BlockId) -> bool {
    let is_branch = body.flow(block).outcomes(body.blocks[block].next).is_some();
    let effects = body.terminator(block).filter(|_| is_branch).map(|jump| body.effects(jump));
    effects.is_some_and(|it| it.conduct.is_pure() && it.trap.is_none())
}

struct Tidier<'a> {
    cfg: &'a Cfg,
    rewriter: &'a mut Rewriter<Reason>,
    /// The neighbours that each block has in the text, once the removed ones are left out.
    above: PerBlock<Option<BlockId>>,
    below: PerBlock<Option<BlockId>>,
}

impl<'a> Tidier<'a> {
    fn of(cfg: &'a Cfg, rewriter: &'a mut Rewriter<Reason>) -> Self {
        let (mut above, mut below) =
            (index_vec![None; cfg.blocks.len()], index_vec![None; cfg.blocks.len()]);
        let order: Vec<_> =
            cfg.body.layout().filter(|&it| !cfg.body.blocks[it].is_removed).collect();
        for pair in order.windows(2) {
            (above[pair[1]], below[pair[0]]) = (Some(pair[0]), Some(pair[1]));
        }
        Self { cfg, rewriter, above, below }
    }

    /// Unreachable blocks can lead to each other, so they go in one step.
    fn unreachable(&mut self) -> Result<(), Exceeded> {
        let Cfg { body, blocks, .. } = self.cfg;
        let lost = body.layout().filter(|&it| !blocks[it].reachable && !body.blocks[it].is_removed);
        for (nth, block) in lost.enumerate() {
            match nth {
                0 => self.rewriter.step(Reason::Unreachable(block))?,
                _ => self.rewriter.part(Reason::Unreachable(block))?,
            };
            self.remove(block);
        }
        Ok(())
    }

    /// In postorder, the block that is bypassed has been dealt with already.
    fn bypass(&mut self) -> Result<(), Exceeded> {
        for block in postorder(self.cfg) {
            for &edge in &self.cfg.blocks[block].outgoing {
                let (body, way) = (self.rewriter.body(), self.cfg.edges[edge].departure.way);
                let idle = self.cfg.edges[edge].to;
                let Some(to) = passes_on(body, idle).filter(|_| idle != block) else { continue };
                // Falling through to a jump takes no more jumps than making that jump here.
                let is_worthwhile = way.target.is_some()
                    || body.terminator(idle).is_none()
                    || has_harmless_test(body, block) && body.flow(block).targets().eq([&to]);
                if is_worthwhile {
                    self.rewriter.step(Reason::Bypass(block, idle))?.lead(way, to);
                }
            }
        }
        Ok(())
    }

    fn shorten(&mut self) -> Result<(), Exceeded> {
        for block in self.cfg.downward() {
            let body = self.rewriter.body();
            let Some(jump) = body.terminator(block) else { continue };
            let (flow, next, below) =
                (body.flow(block), body.blocks[block].next, self.onward(block));
            let Some((test, ways)) = flow.outcomes(next) else {
                if *flow == Flow::Goto(below) {
                    self.rewriter.step(Reason::Below(jump))?.set_flow(block, Flow::Next, below);
                }
                continue;
            };
            let test = test.clone();
            if ways[0] == ways[1] {
                if has_harmless_test(body, block) {
                    let flow = if ways[0] == below { Flow::Next } else { Flow::Goto(ways[0]) };
                    self.rewriter.step(Reason::SameWays(jump))?.set_flow(block, flow, below);
                }
            } else if let Some((skipped, to)) = self.jumped_over(block, ways) {
                let ways = ways.map(|way| if way == below { to } else { way });
                let next = self.onward(skipped);
                self.rewriter.step(Reason::Turn(jump, skipped))?;
                self.rewriter.set_flow(block, Flow::branch(test, ways, next), next);
                self.remove(skipped);
            } else if flow.targets().any(|&to| to == below) {
                let flow = Flow::branch(test, ways, below);
                self.rewriter.step(Reason::Below(jump))?.set_flow(block, flow, below);
            }
        }
        Ok(())
    }

    /// The block below a branch and where that jumps, if one of the `ways` goes there and the other
    /// just past it.
    fn jumped_over(&self, block: BlockId, ways: [Target; 2]) -> Option<(BlockId, Target)> {
        let skipped = self.below[block].filter(|&it| self.cfg.ways_in(it) == 1)?;
        let is_spanned =
            ways.contains(&Target::At(skipped)) && ways.contains(&self.onward(skipped));
        Some((skipped, passes_on(self.rewriter.body(), skipped).filter(|_| is_spanned)?))
    }

    fn merge(&mut self) -> Result<(), Exceeded> {
        for block in self.cfg.downward() {
            while let body = self.rewriter.body()
                && !body.blocks[block].is_removed
                && let Some(Target::At(second)) = sole_way(body, block)
                && self.cfg.ways_in(second) == 1
            {
                self.absorb(block, second)?;
            }
        }
        Ok(())
    }

    fn absorb(&mut self, block: BlockId, second: BlockId) -> Result<(), Exceeded> {
        let body = self.rewriter.body();
        let code = body.each(second).map(|id| body.statements[id].clone());
        let code: Vec<_> = code.filter(|statement| !statement.is_blank()).collect();
        let next = body.blocks[second].next;
        self.rewriter.step(Reason::Merge(block, second))?.set_flow(block, Flow::Next, next);
        self.remove(second);
        for statement in code {
            self.rewriter.insert(self.rewriter.body().bottom(block), statement);
        }
        // Where the second block fell through to may not be below the first.
        let (flow, below) = (self.rewriter.body().flow(block), self.onward(block));
        let flow = match flow.outcomes(next) {
            _ if next == below => return Ok(()),
            Some((test, ways)) => Flow::branch(test.clone(), ways, below),
            None if *flow != Flow::Next => return Ok(()),
            None if next == Target::Exit => Flow::Return(None),
            None => Flow::Goto(next),
        };
        self.rewriter.set_flow(block, flow, below);
        Ok(())
    }

    /// What comes after a block in the text.
    fn onward(&self, block: BlockId) -> Target {
        self.below[block].map_or(Target::Exit, Target::At)
    }

    fn remove(&mut self, block: BlockId) {
        self.rewriter.remove_block(block);
        let (above, below) = (self.above[block], self.below[block]);
        above.into_iter().for_each(|above| self.below[above] = below);
        below.into_iter().for_each(|below| self.above[below] = above);
    }
}
