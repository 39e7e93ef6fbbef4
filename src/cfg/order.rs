//! Depth-first order of the reachable blocks.

use index_vec::index_vec;

use super::Cfg;
use crate::ir::{BlockId, PerBlock};

/// The reachable blocks, each listed when a depth-first search from the entry has finished with
/// it. The search follows a block's jump before its fall-through.
pub fn postorder(cfg: &Cfg) -> Vec<BlockId> {
    let mut order = Vec::new();
    let Some(entry) = cfg.body.first else { return order };
    let mut seen: PerBlock<bool> = index_vec![false; cfg.blocks.len()];
    seen[entry] = true;
    let mut stack = vec![(entry, cfg.successors(entry))];
    while let Some((block, successors)) = stack.last_mut() {
        if let Some(next) = successors.find(|&successor| !seen[successor]) {
            seen[next] = true;
            stack.push((next, cfg.successors(next)));
        } else {
            order.push(*block);
            stack.pop();
        }
    }
    order
}
