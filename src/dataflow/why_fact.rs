//! Why a numbered fact holds at a point or does not: a search against the flow of facts, for the
//! statements that last decided it.

use std::cell::Cell;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Direction;
use crate::cfg::{Cfg, EdgeId, EdgeKind};
use crate::ir::{BitSet, BlockId, Point, StmtId};

/// What decides a fact along one path.
#[derive(Debug)]
pub struct Decision {
    /// The statement, or none for the function's entry or exit.
    pub statement: Option<StmtId>,
    /// Whether the fact holds because of it.
    pub holds: bool,
    /// The edges between there and the point, in the order in which control takes them.
    pub path: Vec<EdgeId>,
}

/// How one fact is decided.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// Which way facts travel.
    pub direction: Direction,
    /// Whether a statement makes the fact hold, makes it not hold, or leaves it alone.
    pub by_statement: &'a dyn Fn(StmtId) -> Option<bool>,
    /// The same for an edge.
    pub by_edge: &'a dyn Fn(EdgeId) -> Option<bool>,
    /// Whether it holds at the boundary.
    pub at_boundary: bool,
    /// Whether facts from a block count.
    pub counts: &'a dyn Fn(BlockId) -> bool,
}

/// All that decides a fact at one point, along paths that can run. It does not hold at the boundary.
#[derive(Debug)]
pub struct Search {
    /// See [`Question::decisions`].
    pub decisions: Vec<Decision>,
    /// The edges between those and the point.
    pub edges: Vec<EdgeId>,
    /// How many statements were looked at.
    pub cost: usize,
}

impl Search {
    /// Searches from `point`, against the `direction` in which the fact travels.
    pub fn of(
        cfg: &Cfg,
        point: Point,
        direction: Direction,
        decides: impl Fn(StmtId) -> Option<bool>,
    ) -> Self {
        let cost = Cell::new(0);
        let question = Question {
            direction,
            by_statement: &|id| {
                cost.update(|cost| cost + 1);
                decides(id)
            },
            by_edge: &|_| None,
            at_boundary: false,
            counts: &|block| direction == Direction::Backward || cfg.blocks[block].reachable,
        };
        let (decisions, edges) = question.search(cfg, point);
        Self { decisions, edges, cost: cost.get() }
    }

    /// The nearest decision that the fact `holds`, or that it does not.
    pub fn nearest(&self, holds: bool) -> Option<&Decision> {
        self.decisions.iter().find(|decision| decision.holds == holds)
    }

    /// The statements that make it hold, in order, if they do on every path.
    pub fn makers(&self) -> Option<Vec<StmtId>> {
        let makers = self.decisions.iter().map(|it| it.statement.filter(|_| it.holds));
        Some(makers.collect::<Option<BitSet<_>>>()?.iter().collect())
    }
}

impl Question<'_> {
    /// The decisions on all paths, nearest first. Only the first for and the first against have
    /// their path filled in.
    pub fn decisions(&self, cfg: &Cfg, start: Point) -> Vec<Decision> {
        self.search(cfg, start).0
    }

    /// The same, with every edge on the way to them.
    fn search(&self, cfg: &Cfg, start: Point) -> (Vec<Decision>, Vec<EdgeId>) {
        let is_forward = self.direction == Direction::Forward;
        // Each step of the search: its edge, and the step before it.
        let mut steps: Vec<(EdgeId, Option<usize>)> = Vec::new();
        let mut seen = FxHashSet::default();
        let mut decisions: Vec<Decision> = Vec::new();
        let mut has_path = [false; 2];
        let mut queue = VecDeque::from([(start, None)]);
        while let Some((Point { block, offset }, step)) = queue.pop_front() {
            let mut decide =
                |steps: &[(EdgeId, Option<usize>)], step: Option<usize>, statement, holds: bool| {
                    let first = step.filter(|_| !has_path[usize::from(holds)]);
                    has_path[usize::from(holds)] = true;
                    let mut path: Vec<_> = std::iter::successors(first, |&at| steps[at].1)
                        .map(|at| steps[at].0)
                        .collect();
                    if !is_forward {
                        path.reverse();
                    }
                    decisions.push(Decision { statement, holds, path });
                };
            let statements = cfg.body.each(block);
            let decider = |id| Some((id, (self.by_statement)(id)?));
            let found = if is_forward {
                statements.take(offset).rev().find_map(decider)
            } else {
                statements.skip(offset).find_map(decider)
            };
            if let Some((id, holds)) = found {
                decide(&steps, step, Some(id), holds);
                continue;
            }
            if self.direction.is_boundary(cfg, block) {
                decide(&steps, step, None, self.at_boundary);
            }
            for (edge, source) in
                self.direction.sources(cfg, block).filter(|&(_, source)| (self.counts)(source))
            {
                steps.push((edge, step));
                // An exception can leave a block before any of its statements.
                let is_raised = cfg.edges[edge].departure.kind == EdgeKind::Exception;
                let offset = if is_forward && !is_raised { cfg.body.code(source).len() } else { 0 };
                if let Some(holds) = (self.by_edge)(edge) {
                    let maker = cfg
                        .body
                        .each(source)
                        .find(|&id| is_raised && (self.by_statement)(id) == Some(true));
                    decide(&steps, Some(steps.len() - 1), maker.or(cfg.body.last(source)), holds);
                } else if seen.insert((source, is_raised)) {
                    queue.push_back((Point { block: source, offset }, Some(steps.len() - 1)));
                }
            }
        }
        (decisions, steps.into_iter().map(|(edge, _)| edge).collect())
    }
}
