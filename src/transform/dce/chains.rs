//! All the rounds at once, for a chain of dead stores that would take one for each link.
//!
//! Removing a dead store lets no other write reach further. So a write goes one round after the last
//! of the statements that read it, and never if it feeds itself, or feeds one that never goes.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::NodeIndexable;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cfg::Cfg;
use crate::ir::{BlockId, StmtId, Term, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// What a link takes in the graph, with its share of the nodes.
const LINK_BYTES: usize = 200;

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Source {
    Write(StmtId),
    /// Whatever a variable holds at the top of a block.
    Top(BlockId, VarId),
}

/// Those of the `faint` statements that some round removes, each after its round, counted from 1.
pub fn rounds_of(cfg: &Cfg, faint: &[StmtId]) -> Result<Vec<(usize, StmtId)>, Exceeded> {
    let faint_set: FxHashSet<_> = faint.iter().copied().collect();
    let graph = links(cfg, &faint_set)?;
    // The last round in which anything needs a source. One that is always needed has none.
    let mut lasts: FxHashMap<Source, usize> = FxHashMap::default();
    // Readers come before what they read.
    for component in kosaraju_scc(&graph) {
        let inside: FxHashSet<_> = component.iter().copied().collect();
        let mut readers = component.iter().flat_map(|&source| graph.neighbors(source));
        let writes = component.iter().any(|source| matches!(source, Source::Write(_)));
        let latest = readers.try_fold(0, |latest, reader| match inside.contains(&reader) {
            true => (!writes).then_some(latest),
            false => Some(latest.max(*lasts.get(&reader)?)),
        });
        if let Some(latest) = latest {
            lasts.extend(component.iter().map(|&source| (source, latest + usize::from(writes))));
        }
    }
    let with_round = |&id: &StmtId| Some((*lasts.get(&Source::Write(id))?, id));
    let mut rounds: Vec<_> = faint.iter().filter_map(with_round).collect();
    rounds.sort_by_key(|&(round, _)| round);
    Ok(rounds)
}

/// An edge from each source to what takes its value, as far as that leads to a faint statement.
fn links(cfg: &Cfg, faint: &FxHashSet<StmtId>) -> Result<DiGraphMap<Source, ()>, Exceeded> {
    let (body, mut graph, mut budget) = (&cfg.body, DiGraphMap::new(), Budget::default());
    let tracked: VarSet = faint.iter().flat_map(|&id| body.statements[id].assigned()).collect();
    let mut latest = FxHashMap::default();
    let source = |latest: &FxHashMap<_, _>, block, var| {
        latest.get(&(block, var)).map_or(Source::Top(block, var), |&id| Source::Write(id))
    };
    for (block, id) in body.layout().flat_map(|block| body.each(block).map(move |id| (block, id))) {
        let effects = body.effects(id);
        if faint.contains(&id) {
            let reader = graph.add_node(Source::Write(id));
            for var in
                effects.reads.within(&tracked).iter().filter(|_| !body.statements[id].is_phi())
            {
                graph.add_edge(source(&latest, block, var), reader, ());
            }
        }
        latest.extend(effects.writes.within(&tracked).iter().map(|var| ((block, var), id)));
    }
    for edge in &cfg.edges {
        for (phi, _, operand) in body.entering(edge.to, Some(edge.from)) {
            if let Some(var) = operand.and_then(Term::var).filter(|_| faint.contains(&phi)) {
                graph.add_edge(source(&latest, edge.from, var), Source::Write(phi), ());
            }
        }
    }
    // The graph's own list of nodes is the worklist.
    let mut done = 0;
    while done < graph.node_count() {
        if let top @ Source::Top(block, var) = graph.from_index(done) {
            for from in cfg.predecessors(block) {
                budget.keep(LINK_BYTES)?;
                graph.add_edge(source(&latest, from, var), top, ());
            }
        }
        done += 1;
    }
    Ok(graph)
}
