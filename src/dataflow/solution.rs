//! A solved analysis, and what holds between the statements of a block.

use std::rc::Rc;

use super::{Analysis, Direction, Side, Strategy, Trace, solve};
use crate::cfg::Cfg;
use crate::ir::{BlockId, Point};
use crate::limits::{Budget, Exceeded};

/// An analysis of one graph, solved.
pub struct Solution<A: Analysis> {
    /// The graph.
    pub cfg: Rc<Cfg>,
    /// The equations.
    pub analysis: A,
    /// How the solver got to its answer.
    pub trace: Trace<A::Fact>,
}

/// Says what holds at any point. It is quickest when it moves through a block the way that facts
/// do, since it then goes on from where it is.
pub struct Cursor<'a, A: Analysis> {
    solution: &'a Solution<A>,
    /// The sets at the sides of the blocks.
    sets: Box<dyn Fn(BlockId, Side) -> A::Fact + 'a>,
    at: Option<Point>,
    fact: A::Fact,
}

impl<A: Analysis> Solution<A> {
    /// Solves `analysis`.
    pub fn of(
        analysis: A,
        cfg: &Rc<Cfg>,
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        Ok(Self { trace: solve(&analysis, cfg, strategy, budget)?, cfg: Rc::clone(cfg), analysis })
    }

    /// What holds at one side of a block.
    pub fn result(&self, block: BlockId, side: Side) -> &A::Fact {
        self.trace.result(block, side)
    }

    /// What holds at one point.
    pub fn at(&self, point: Point) -> A::Fact {
        self.cursor().seek(point).clone()
    }

    /// A cursor over the results.
    pub fn cursor(&self) -> Cursor<'_, A> {
        self.cursor_over(|block, side| self.result(block, side).clone())
    }

    /// A cursor over other `sets`, such as those of an earlier pass.
    pub fn cursor_over<'a>(
        &'a self,
        sets: impl Fn(BlockId, Side) -> A::Fact + 'a,
    ) -> Cursor<'a, A> {
        Cursor { solution: self, sets: Box::new(sets), at: None, fact: self.analysis.initial() }
    }

    /// The handlers whose in sets hold throughout `block`.
    pub fn handlers(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let is_backward = self.analysis.direction() == Direction::Backward;
        let edges = self.cfg.blocks[block].outgoing.iter().rev().map(|&edge| &self.cfg.edges[edge]);
        edges
            .take_while(move |edge| is_backward && self.analysis.leaves_early(edge))
            .map(|edge| edge.to)
    }
}

impl<A: Analysis> Cursor<'_, A> {
    /// What holds at `point`.
    pub fn seek(&mut self, point: Point) -> &A::Fact {
        let Solution { cfg, analysis, .. } = self.solution;
        let (block, side) = (point.block, analysis.direction().meet_side());
        let is_on_the_way = |at: &Point| match analysis.direction() {
            Direction::Forward => at.block == block && at.offset <= point.offset,
            Direction::Backward => at.block == block && at.offset >= point.offset,
        };
        let from = self.at.replace(point).filter(is_on_the_way).unwrap_or_else(|| {
            self.fact = (self.sets)(block, side);
            side.of(&cfg.body, block)
        });
        let between = from.offset.min(point.offset)..from.offset.max(point.offset);
        analysis.carry(&cfg.body.code(block)[between], &mut self.fact);
        for handler in self.solution.handlers(block) {
            analysis.meet(&mut self.fact, &(self.sets)(handler, Side::In));
        }
        &self.fact
    }
}
