//! Why a variable is live at a point, or why it is not.
//!
//! This is the definition of liveness run as a breadth-first search. It does not consult the
//! solver's sets.

use std::collections::VecDeque;

use index_vec::index_vec;

use super::{Analysis, Liveness};
use crate::cfg::{Cfg, EdgeId, EdgeKind};
use crate::ir::{BlockId, PerBlock, Point, StmtId, Term, VarId};

/// The evidence for or against a variable being live.
#[derive(Debug, PartialEq, Eq)]
pub enum Why {
    /// A path with as few edges as any leads to a read, with no write on the way.
    Live {
        /// The edges of the path. There are none if it stays in its block.
        path: Vec<EdgeId>,
        /// What is at its end.
        ending: Ending,
    },
    /// No path reaches a read.
    Dead {
        /// What ends the paths. There is nothing if they all loop forever.
        cuts: Vec<Cut>,
        /// The edges that those paths follow.
        edges: Vec<EdgeId>,
    },
}

/// What makes a variable live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// This statement reads it.
    Read(StmtId),
    /// This block leaves the function, and the variable is live at exit.
    Exit(BlockId),
}

/// What ends a path before any read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// This statement writes the variable.
    Write(StmtId),
    /// This block leaves the function.
    Exit(BlockId),
}

impl Liveness {
    /// Searches forward from `start` for a read of `var`, which must not be ignored.
    pub fn why(&self, var: VarId, start: Point) -> Why {
        let (cfg, body) = (&*self.cfg, &*self.cfg.body);
        let mut entered_by: PerBlock<Option<EdgeId>> = index_vec![None; cfg.blocks.len()];
        let (mut cuts, mut edges) = (Vec::new(), Vec::new());
        let mut queue = VecDeque::from([(start, None)]);
        while let Some((Point { block, offset }, entrance)) = queue.pop_front() {
            let path = |entered_by: &_| path_to(entrance, start.block, entered_by, cfg);
            let touches = |&id: &StmtId| {
                let effects = body.effects(id);
                effects.reads.contains(var) || effects.writes.contains(var)
            };
            let first = body.each(block).skip(offset).find(touches);
            match first {
                Some(id) if body.effects(id).reads.contains(var) => {
                    return Why::Live { path: path(&entered_by), ending: Ending::Read(id) };
                }
                Some(id) => cuts.push(Cut::Write(id)),
                None if !cfg.blocks[block].can_exit() => {}
                None if self.analysis.boundary().contains(var) => {
                    return Why::Live { path: path(&entered_by), ending: Ending::Exit(block) };
                }
                None => cuts.push(Cut::Exit(block)),
            }
            // An exception can come before the write.
            let is_open = |&edge: &EdgeId| {
                first.is_none() || cfg.edges[edge].departure.kind == EdgeKind::Exception
            };
            for edge in cfg.blocks[block].outgoing.iter().copied().filter(is_open) {
                let next = cfg.edges[edge].to;
                edges.push(edge);
                let mut phis = body.entering(next, Some(block));
                if let Some((phi, ..)) =
                    phis.find(|&(.., operand)| operand == Some(&Term::Var(var)))
                {
                    return Why::Live {
                        path: [path(&entered_by), vec![edge]].concat(),
                        ending: Ending::Read(phi),
                    };
                } else if cfg.written_along(edge).contains(var) {
                    cuts.extend(body.last(block).map(Cut::Write));
                } else if entered_by[next].is_none() {
                    entered_by[next] = Some(edge);
                    queue.push_back((Point { block: next, offset: 0 }, Some(edge)));
                }
            }
        }
        // The search may have come round to the block that it started in.
        cuts.sort_by_cached_key(|cut| match cut {
            Cut::Write(id) => id.index(),
            Cut::Exit(block) => body.statements.len() + block.index(),
        });
        cuts.dedup();
        Why::Dead { cuts, edges }
    }
}

/// The edges from `start` up to and including `last`.
fn path_to(
    last: Option<EdgeId>,
    start: BlockId,
    entered_by: &PerBlock<Option<EdgeId>>,
    cfg: &Cfg,
) -> Vec<EdgeId> {
    let previous = |&edge: &EdgeId| {
        let from = cfg.edges[edge].from;
        entered_by[from].filter(|_| from != start)
    };
    let mut path: Vec<_> = std::iter::successors(last, previous).collect();
    path.reverse();
    path
}
