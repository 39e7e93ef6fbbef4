//! Gives each critical edge a block of its own, so that there is a place for code that must run on
//! that edge alone.

use crate::cfg::{Cfg, EdgeId};
use crate::ir::{BlockId, Rewrite, Rewriter};
use crate::limits::Exceeded;

/// What was found of one edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Examined {
    /// The edge.
    pub edge: EdgeId,
    /// The block that it was given.
    pub split_by: Option<BlockId>,
}

/// Examines each edge in turn. A jump of which only a summary is known cannot be changed, so in
/// such a function nothing is.
pub fn split_critical_edges(cfg: &Cfg) -> Result<Rewrite<Examined>, Exceeded> {
    let mut rewriter = Rewriter::new(&cfg.body);
    let can_change = cfg.body.statements.iter().all(|statement| statement.summary().is_none());
    for edge in cfg.edges.indices() {
        let split_by =
            (can_change && cfg.is_critical(edge)).then(|| rewriter.body().blocks.next_idx());
        rewriter.step(Examined { edge, split_by })?;
        if split_by.is_some() {
            rewriter.split(cfg.edges[edge].departure.way);
        }
    }
    rewriter.finish()
}
