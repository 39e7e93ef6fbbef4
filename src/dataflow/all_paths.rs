//! The meet over all paths: each path is followed by itself, and only the results are combined.
//!
//! The fixed point combines paths wherever they join, and can know less.

use index_vec::index_vec;

use super::{Analysis, Side, Sides};
use crate::cfg::{Cfg, DepthFirst};
use crate::ir::PerBlock;

/// It is worked out for at most so many statements, and so many different facts at one point.
const MOST_STATEMENTS: usize = 1000;
const MOST_FACTS: usize = 256;

/// The sets of a forward `analysis`, unless the graph has a cycle or is too large.
pub fn over_all_paths<A: Analysis>(analysis: &A, cfg: &Cfg) -> Option<PerBlock<Sides<A::Fact>>> {
    if cfg.body.statements.len() > MOST_STATEMENTS
        || DepthFirst::of(cfg).back_edges().next().is_some()
    {
        return None;
    }
    let mut sets = index_vec![Sides::from_fn(|_| analysis.initial()); cfg.blocks.len()];
    let mut arriving: PerBlock<Vec<A::Fact>> = index_vec![Vec::new(); cfg.blocks.len()];
    arriving[cfg.body.first?].push(analysis.boundary());
    for block in cfg.downward() {
        for mut fact in std::mem::take(&mut arriving[block]) {
            analysis.meet(&mut sets[block][Side::In], &fact);
            analysis.carry(cfg.body.code(block), &mut fact);
            analysis.meet(&mut sets[block][Side::Out], &fact);
            for &edge in &cfg.blocks[block].outgoing {
                let (next, waiting) =
                    (analysis.cross(edge, &fact), &mut arriving[cfg.edges[edge].to]);
                if !waiting.contains(&next) {
                    (waiting.len() < MOST_FACTS).then(|| waiting.push(next.into_owned()))?;
                }
            }
        }
    }
    Some(sets)
}
