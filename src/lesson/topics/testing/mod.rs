//! The topics of a course on testing: paths, complexity, and what tests must cover.

pub mod complexity;
pub mod coverage;
pub mod criteria;
pub mod paths;

use crate::cfg::EdgeId;
use crate::study::Study;

/// What must hold along a path from the entry, which may go on to leave the function.
fn conditions(study @ Study { cfg, .. }: &Study, edges: &[EdgeId], leaves: bool) -> String {
    let last = edges.last().map_or(cfg.entry(), |&edge| cfg.edges[edge].to);
    let exit = Some(&cfg.blocks[last].exits[..]).filter(|exits| leaves && exits.len() == 1);
    let ways =
        edges.iter().map(|&edge| &cfg.edges[edge].departure).chain(exit.into_iter().flatten());
    let holds: Vec<_> = ways.filter_map(|way| study.condition(way)).take(101).collect();
    match holds.len() {
        0 => "none".into(),
        101.. => holds[..100].join(", then ") + ", …",
        _ => holds.join(", then "),
    }
}
