//! Edge pairs, and simple paths: those on which no block comes twice, unless it is both the first and
//! the last.

use super::routes::{Route, Routes};
use super::{Page, Stop};
use crate::cfg::strong_components;
use crate::ir::{BlockId, BlockSet};

/// An edge that is in no pair is listed by itself.
pub fn edge_pairs(
    routes @ Routes { cfg, distinct, .. }: &Routes,
    page: &mut Page,
) -> Result<(), Stop> {
    for block in routes.blocks() {
        let is_entered = cfg.predecessors(block).any(|from| cfg.blocks[from].reachable);
        for &first in &distinct[block] {
            let seconds = &distinct[cfg.edges[first].to];
            if seconds.is_empty() && !is_entered {
                page.add(|| Route::along(cfg, block, &[first]).into())?;
            }
            for &second in seconds {
                page.budget.visit()?;
                page.add(|| Route::along(cfg, block, &[first, second]).into())?;
            }
        }
    }
    Ok(())
}

/// A prime path is a cycle, or else has all the predecessors of its first block and all the
/// successors of its last on it already.
pub fn prime_paths(routes @ Routes { cfg, .. }: &Routes, page: &mut Page) -> Result<(), Stop> {
    let components = strong_components(cfg);
    for start in routes.blocks() {
        explore(routes, start, page, |route, on_it, page| {
            let is_shut = || {
                cfg.predecessors(start)
                    .all(|from| on_it.contains(from) || !cfg.blocks[from].reachable)
            };
            let is_stuck = cfg.successors(route.end()).all(|to| to != start && on_it.contains(to));
            if route.is_cycle() || is_stuck && is_shut() {
                page.add(|| route.clone().into())?;
            }
            // Once it has left the component of its start, it cannot take in another predecessor.
            Ok(components[route.end()] == components[start] || is_shut())
        })?;
    }
    Ok(())
}

/// Shows `look` each simple path from `start`, with its blocks. It says whether to try longer ones.
pub fn explore(
    Routes { cfg, distinct, .. }: &Routes,
    start: BlockId,
    page: &mut Page,
    mut look: impl FnMut(&Route, &BlockSet, &mut Page) -> Result<bool, Stop>,
) -> Result<(), Stop> {
    let (mut route, mut on_it) = (Route::along(cfg, start, &[]), BlockSet::from_iter([start]));
    let mut untried = Vec::from_iter(look(&route, &on_it, page)?.then(|| distinct[start].iter()));
    while let Some(edges) = untried.last_mut() {
        page.budget.visit()?;
        let Some(&edge) = edges.next() else {
            untried.pop();
            route.edges.pop();
            route
                .blocks
                .pop()
                .into_iter()
                .filter(|&block| block != start)
                .for_each(|block| on_it.remove(block));
            continue;
        };
        let next = cfg.edges[edge].to;
        if next == start || !on_it.contains(next) {
            route.follow(cfg, &[edge]);
            on_it.insert(next);
            let goes_on = look(&route, &on_it, page)? && next != start;
            untried.push(if goes_on { distinct[next].iter() } else { [].iter() });
        }
    }
    Ok(())
}
