//! Paths from the entry, on which no block comes twice.
//!
//! There can be exponentially many, so the search is lazy. Every branch of it ends in a path, and
//! so the next path is never further away than the graph is large.
//!
//! A path leaves a `finally` body only for where it was going when it came in. An exception that
//! takes the same blocks as an earlier path makes no new one.

use std::collections::VecDeque;

use index_vec::index_vec;
use serde::Serialize;
use tsify::Tsify;

use super::{Cfg, EdgeId, Node};
use crate::ir::{BlockId, Errands, PerBlock};
use crate::limits::{Budget, Exceeded};

/// A path from the entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// Its edges. Parallel edges make separate paths.
    pub edges: Vec<EdgeId>,
    /// Why it stops.
    pub end: PathEnd,
}

/// Why a path stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum PathEnd {
    /// It leaves the function.
    Exit,
    /// Its last block cannot leave, and every successor is already on the path.
    Loop,
}

/// One move of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Onto the entry, or along an edge.
    Enter(Option<EdgeId>),
    /// Not along this edge, whose target is already on the path.
    Skip(EdgeId),
    /// The stack is a path.
    Finish(PathEnd),
    /// Off this block, which has nothing left to try.
    Backtrack(BlockId),
}

/// A depth-first search, as an iterator over its moves. It follows jumps first.
#[derive(Debug)]
pub struct PathSearch<'a> {
    cfg: &'a Cfg,
    stack: Vec<Frame>,
    is_on_path: PerBlock<bool>,
    has_started: bool,
}

#[derive(Debug)]
struct Frame {
    block: BlockId,
    entered_by: Option<EdgeId>,
    /// How many of its edges have been tried.
    tried: usize,
    /// Whether a path has ended here or gone on from here.
    is_used: bool,
    /// Whether it has an edge back to the path.
    can_loop: bool,
    course: Course,
}

/// Where a path may go on to.
#[derive(Clone, Debug, Default)]
struct Course {
    errands: Errands,
    /// The errands of the earlier paths that have come along the same blocks.
    twins: Vec<Errands>,
}

impl Course {
    /// The course after `edge`, unless that is closed or leads to nothing new.
    fn along(&self, edge: EdgeId, cfg: &Cfg) -> Option<Self> {
        let after =
            |errands: &Errands, edge: EdgeId| errands.after(&cfg.edges[edge].departure.passages);
        let (this, errands) = (&cfg.edges[edge], after(&self.errands, edge)?);
        let mut twins: Vec<_> = self.twins.iter().filter_map(|twin| after(twin, edge)).collect();
        if this.is_exception() {
            let beside = cfg.blocks[this.from].outgoing.iter().copied();
            let beside = beside.filter(|&other| other != edge && cfg.edges[other].to == this.to);
            twins.extend(beside.filter_map(|other| after(&self.errands, other)));
        }
        (!twins.contains(&errands)).then_some(Self { errands, twins })
    }

    /// Whether leaving the function from `block` makes a new path.
    fn can_exit(&self, block: &Node) -> bool {
        let is_open = |errands: &Errands| {
            block.exits.iter().any(|exit| errands.after(&exit.passages).is_some())
        };
        is_open(&self.errands) && !self.twins.iter().any(is_open)
    }
}

impl<'a> PathSearch<'a> {
    /// A search that has not yet moved.
    pub fn new(cfg: &'a Cfg) -> Self {
        Self {
            cfg,
            stack: Vec::new(),
            is_on_path: index_vec![false; cfg.blocks.len()],
            has_started: cfg.blocks.is_empty(),
        }
    }

    /// Moves on to the end of the next path, and says how it ends.
    pub fn finish_next(&mut self) -> Option<PathEnd> {
        self.find_map(|step| if let Move::Finish(end) = step { Some(end) } else { None })
    }

    /// Moves on past so many paths.
    pub fn skip_paths(&mut self, mut count: usize, budget: &mut Budget) -> Result<(), Exceeded> {
        while count > 0
            && let Some(step) = self.next()
        {
            budget.visit()?;
            count -= usize::from(matches!(step, Move::Finish(_)));
        }
        Ok(())
    }

    /// The edges to the block on top of the stack.
    pub fn edges(&self) -> impl Iterator<Item = EdgeId> {
        self.stack.iter().filter_map(|frame| frame.entered_by)
    }

    /// Moves on to the next path.
    pub fn next_path(&mut self) -> Option<Path> {
        self.finish_next().map(|end| Path { edges: self.edges().collect(), end })
    }

    fn enter(&mut self, block: BlockId, entered_by: Option<EdgeId>, course: Course) -> Move {
        self.is_on_path[block] = true;
        let can_loop = self.cfg.blocks[block].ways_out() == 0;
        self.stack.push(Frame { block, entered_by, tried: 0, is_used: false, can_loop, course });
        Move::Enter(entered_by)
    }
}

impl Iterator for PathSearch<'_> {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        if !std::mem::replace(&mut self.has_started, true) {
            return Some(self.enter(self.cfg.entry(), None, Course::default()));
        }
        let frame = self.stack.last_mut()?;
        let block = &self.cfg.blocks[frame.block];
        if frame.course.can_exit(block) && !std::mem::replace(&mut frame.is_used, true) {
            return Some(Move::Finish(PathEnd::Exit));
        }
        while let Some(&edge) = block.outgoing.get(frame.tried) {
            frame.tried += 1;
            let Some(course) = frame.course.along(edge, self.cfg) else { continue };
            let next = self.cfg.edges[edge].to;
            if self.is_on_path[next] {
                frame.can_loop |= course.twins.is_empty();
                return Some(Move::Skip(edge));
            }
            frame.is_used = true;
            return Some(self.enter(next, Some(edge), course));
        }
        if frame.can_loop && !std::mem::replace(&mut frame.is_used, true) {
            return Some(Move::Finish(PathEnd::Loop));
        }
        let block = self.stack.pop()?.block;
        self.is_on_path[block] = false;
        Some(Move::Backtrack(block))
    }
}

impl Path {
    /// Its blocks, from the entry on.
    pub fn blocks(&self, cfg: &Cfg) -> Vec<BlockId> {
        cfg.blocks_along(cfg.entry(), &self.edges)
    }
}

/// E − N + 2, over the reachable blocks and one EXIT node. It is one more than the number
/// of decisions.
pub fn cyclomatic_complexity(cfg: &Cfg) -> usize {
    let reachable = cfg.blocks.iter().filter(|block| block.reachable);
    reachable.map(|block| block.ways_out().saturating_sub(1)).sum::<usize>()
        + usize::from(!cfg.blocks.is_empty())
}

/// A shortest path from `start` to a block that `is_goal`, on which `avoided` never comes.
pub fn path_avoiding(
    cfg: &Cfg,
    start: BlockId,
    avoided: BlockId,
    is_goal: impl Fn(BlockId) -> bool,
) -> Option<Vec<EdgeId>> {
    let mut entered_by: PerBlock<Option<EdgeId>> = index_vec![None; cfg.blocks.len()];
    let mut queue: VecDeque<_> = (start != avoided).then_some(start).into_iter().collect();
    while let Some(block) = queue.pop_front() {
        if is_goal(block) {
            let mut path: Vec<_> =
                std::iter::successors(entered_by[block], |&edge| entered_by[cfg.edges[edge].from])
                    .collect();
            path.reverse();
            return Some(path);
        }
        for &edge in &cfg.blocks[block].outgoing {
            let next = cfg.edges[edge].to;
            if next != avoided && next != start && entered_by[next].is_none() {
                entered_by[next] = Some(edge);
                queue.push_back(next);
            }
        }
    }
    None
}
