//! The block order that frequencies suggest, by greedy chaining in the manner of Pettis and Hansen:
//! the busiest edges become fall-throughs.

use index_vec::index_vec;

use super::{Cfg, Frequencies};
use crate::ir::{BlockId, PerBlock};

/// Every block: the entry's chain first, then the other chains, busiest first.
pub fn suggested_order(cfg: &Cfg, frequencies: &Frequencies) -> Vec<BlockId> {
    let ways = frequencies.predictions.iter().flat_map(|prediction| &prediction.ways);
    let mut edges: Vec<_> = ways
        .filter_map(|&(edge, share)| Some((&cfg.edges[edge?], share)))
        .map(|(edge, share)| (edge, share * frequencies.of_block[edge.from]))
        .collect();
    edges.sort_by(|(_, a), (_, b)| b.total_cmp(a));

    let mut next: PerBlock<Option<BlockId>> = index_vec![None; cfg.blocks.len()];
    let mut is_head: PerBlock<bool> = index_vec![true; cfg.blocks.len()];
    // For the head or the tail of a chain, its other end.
    let mut other_end: PerBlock<BlockId> = cfg.blocks.indices().collect();
    for (edge, _) in edges.into_iter().filter(|(edge, _)| cfg.blocks[edge.from].reachable) {
        let (tail, head) = (edge.from, edge.to);
        if next[tail].is_none() && is_head[head] && head != cfg.entry() && other_end[tail] != head {
            (next[tail], is_head[head]) = (Some(head), false);
            let (first, last) = (other_end[tail], other_end[head]);
            (other_end[first], other_end[last]) = (last, first);
        }
    }
    let mut heads: Vec<_> = cfg.blocks.indices().filter(|&block| is_head[block]).collect();
    if let [_entry, rest @ ..] = &mut heads[..] {
        rest.sort_by(|&a, &b| frequencies.of_block[b].total_cmp(&frequencies.of_block[a]));
    }
    heads
        .into_iter()
        .flat_map(|head| std::iter::successors(Some(head), |&block| next[block]))
        .collect()
}
