//! A basis set, by the baseline method: a first path, and then one for each other way that a
//! decision can go.
//!
//! Decisions are turned in order of their distance from the entry, and each path then takes a shortest
//! way out. So no earlier path has taken the edge that it turns to.

use super::routes::Routes;
use super::{Page, Requirement, Stop};

pub fn list(routes @ Routes { cfg, .. }: &Routes, page: &mut Page) -> Result<(), Stop> {
    if let Some(entry) = cfg.body.first.filter(|&entry| routes.can_finish(entry)) {
        page.add(|| routes.finished(routes.to(entry)).into())?;
    }
    for &block in &routes.outward {
        let is_turn =
            |&edge: &_| Some(edge) != routes.onward[block] && routes.can_finish(cfg.edges[edge].to);
        for edge in cfg.blocks[block].outgoing.iter().copied().filter(is_turn) {
            page.add(|| {
                let mut route = routes.to(block);
                route.follow(cfg, &[edge]);
                Requirement { adds: Some(edge), ..routes.finished(route).into() }
            })?;
        }
    }
    Ok(())
}
