//! What the solver needs to know about an analysis.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use serde::Serialize;
use tsify::Tsify;

use super::Fact;
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{BlockId, Body, Point, StmtId};

/// An analysis is its equations, and nothing else. They must be monotone, and widen where facts
/// could grow for ever, or solving may not end.
pub trait Analysis {
    /// What is known at a point.
    type Fact: Fact;

    /// Which way facts travel.
    fn direction(&self) -> Direction;

    /// The value that every set starts with. For the best solution, meeting it with a fact gives
    /// that fact.
    fn initial(&self) -> Self::Fact;

    /// What holds where facts enter the function: at its entry, or at its exits.
    fn boundary(&self) -> Self::Fact;

    /// Combines what two paths say.
    fn meet(&self, fact: &mut Self::Fact, other: &Self::Fact);

    /// Carries a fact through one statement.
    fn transfer(&self, statement: StmtId, fact: &mut Self::Fact);

    /// Carries a fact through a run of statements, in the direction that facts travel.
    fn carry(&self, statements: &[StmtId], fact: &mut Self::Fact) {
        match self.direction() {
            Direction::Forward => statements.iter().for_each(|&id| self.transfer(id, fact)),
            Direction::Backward => statements.iter().rev().for_each(|&id| self.transfer(id, fact)),
        }
    }

    /// Carries a fact through a whole block, for an analysis that has a quicker way.
    fn carry_through(&self, _block: BlockId, statements: &[StmtId], fact: &mut Self::Fact) {
        self.carry(statements, fact);
    }

    /// Carries a fact across an edge.
    fn cross<'a>(&self, _edge: EdgeId, fact: &'a Self::Fact) -> Cow<'a, Self::Fact> {
        Cow::Borrowed(fact)
    }

    /// Whether this analysis takes `edge` to leave from the top of its block too, and not only from
    /// the bottom.
    fn leaves_early(&self, _edge: &Edge) -> bool {
        false
    }

    /// What `block` keeps of the facts that have `met` there, given its `earlier` set and how often
    /// that has changed. It takes in both.
    fn widen(
        &self,
        _block: BlockId,
        _changes: usize,
        _earlier: &Self::Fact,
        met: Self::Fact,
    ) -> Self::Fact {
        met
    }

    /// Whether the solver is to win back what widening gave away, once nothing changes.
    fn narrows(&self) -> bool {
        false
    }

    /// What `block` keeps of the facts that have `met` there while it does. It lies between both.
    fn narrow(&self, _block: BlockId, _earlier: &Self::Fact, met: Self::Fact) -> Self::Fact {
        met
    }
}

/// Which way facts travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    /// Along the edges.
    Forward,
    /// Against the edges.
    Backward,
}

impl Direction {
    /// The side of a block at which facts from its neighbours meet.
    pub fn meet_side(self) -> Side {
        match self {
            Self::Forward => Side::In,
            Self::Backward => Side::Out,
        }
    }

    /// The side that the transfer function computes, and that neighbours read.
    pub fn transfer_side(self) -> Side {
        self.reversed().meet_side()
    }

    /// The neighbours that `block` takes facts from, each with the edge between them.
    pub fn sources(self, cfg: &Cfg, block: BlockId) -> impl Iterator<Item = (EdgeId, BlockId)> {
        let edges = match self {
            Self::Forward => &cfg.blocks[block].incoming,
            Self::Backward => &cfg.blocks[block].outgoing,
        };
        edges.iter().map(move |&id| match self {
            Self::Forward => (id, cfg.edges[id].from),
            Self::Backward => (id, cfg.edges[id].to),
        })
    }

    /// The neighbours that take facts from `block`.
    pub fn dependents(self, cfg: &Cfg, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.reversed().sources(cfg, block).map(|(_, neighbour)| neighbour)
    }

    /// Whether facts from outside the function reach `block` directly.
    pub fn is_boundary(self, cfg: &Cfg, block: BlockId) -> bool {
        match self {
            Self::Forward => cfg.body.is_entry(block),
            Self::Backward => cfg.blocks[block].can_exit(),
        }
    }

    fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

/// The top or the bottom of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// Before its first statement.
    In,
    /// After its last statement.
    Out,
}

impl Side {
    /// In, and then out.
    pub const BOTH: [Self; 2] = [Self::In, Self::Out];

    /// The point at this side of `block`.
    pub fn of(self, body: &Body, block: BlockId) -> Point {
        if self == Self::In { Point::top(block) } else { body.bottom(block) }
    }

    /// `in` or `out`.
    pub fn name(self) -> &'static str {
        match self {
            Self::In => "in",
            Self::Out => "out",
        }
    }
}

/// One value for each [`Side`] of a block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sides<T>([T; 2]);

impl<T> Sides<T> {
    /// Computes both values.
    pub fn from_fn(value: impl FnMut(Side) -> T) -> Self {
        Self(Side::BOTH.map(value))
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}
