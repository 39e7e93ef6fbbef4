//! All the rounds at once, for a chain of dead stores that would take one for each link.
//!
//! Removing a dead store lets no other write reach further. So a write goes one round after the last
//! of the statements that read it, and never if it feeds itself, or feeds one that never goes.

use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::NodeIndexable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{faint_writes, only_writes};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{BlockId, StmtId, Term, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// What a link takes in the graph, with its share of the nodes.
const LINK_BYTES: usize = 200;

/// Where a value comes from, or goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    Write(StmtId),
    /// Whatever a variable holds at the top of a block.
    Top(BlockId, VarId),
    /// The exit, and every statement that no round can remove.
    Needed,
}

/// The statements that some round may remove.
struct Suspects {
    statements: Vec<StmtId>,
    /// Whether they are faint, so that nothing else reads what they write.
    are_faint: bool,
}

impl Suspects {
    fn of(cfg: &Rc<Cfg>, at_exit: &VarSet) -> Result<Self, Exceeded> {
        // Faint variables take no account of what happens along an edge, other than phis.
        let is_plain =
            |(id, edge): (EdgeId, &Edge)| !edge.is_exception() && cfg.written_along(id).is_empty();
        let are_faint = cfg.edges.iter_enumerated().all(is_plain);
        let statements = match are_faint {
            true => faint_writes(cfg, at_exit)?,
            false => cfg.body.all().filter(|&id| only_writes(&cfg.body, id)).collect(),
        };
        Ok(Self { statements, are_faint })
    }
}

/// The statements that some round removes, each after its round, counted from 1.
pub fn rounds_of(cfg: &Rc<Cfg>, at_exit: &VarSet) -> Result<Vec<(usize, StmtId)>, Exceeded> {
    let suspects = Suspects::of(cfg, at_exit)?;
    let graph = links(cfg, &suspects, at_exit)?;
    // The last round in which anything needs a node. One that is always needed has none.
    let mut lasts: FxHashMap<Node, usize> = FxHashMap::default();
    // Readers come before what they read.
    for component in kosaraju_scc(&graph).into_iter().filter(|it| *it != [Node::Needed]) {
        let inside: FxHashSet<_> = component.iter().copied().collect();
        let mut readers = component.iter().flat_map(|&node| graph.neighbors(node));
        let writes = component.iter().any(|node| matches!(node, Node::Write(_)));
        let latest = readers.try_fold(0, |latest, reader| match inside.contains(&reader) {
            true => (!writes).then_some(latest),
            false => Some(latest.max(*lasts.get(&reader)?)),
        });
        if let Some(latest) = latest {
            lasts.extend(component.iter().map(|&node| (node, latest + usize::from(writes))));
        }
    }
    let with_round = |&id: &StmtId| Some((*lasts.get(&Node::Write(id))?, id));
    let mut rounds: Vec<_> = suspects.statements.iter().filter_map(with_round).collect();
    rounds.sort_by_key(|&(round, _)| round);
    Ok(rounds)
}

/// The writes to each variable in each block, from the top down.
#[derive(Default)]
struct Writes(FxHashMap<(BlockId, VarId), Vec<StmtId>>);

impl Writes {
    /// All that a variable holds in a block, from the bottom up.
    fn held(&self, block: BlockId, var: VarId) -> impl Iterator<Item = Node> {
        let writes = self.0.get(&(block, var)).into_iter().flatten();
        writes.rev().map(|&id| Node::Write(id)).chain([Node::Top(block, var)])
    }

    fn latest(&self, block: BlockId, var: VarId) -> Node {
        self.held(block, var).next().expect("there is always the top")
    }
}

/// An edge from each value to what takes it, as far as that bears on a suspect.
fn links(
    cfg: &Cfg,
    Suspects { statements, are_faint }: &Suspects,
    at_exit: &VarSet,
) -> Result<DiGraphMap<Node, ()>, Exceeded> {
    let (body, mut graph, mut writes) = (&cfg.body, DiGraphMap::new(), Writes::default());
    let tracked = VarSet::union_of(statements.iter().map(|&id| body.effects(id).writes));
    let suspects: FxHashSet<_> =
        statements.iter().map(|&id| graph.add_node(Node::Write(id))).collect();
    let needed = (!are_faint).then_some(Node::Needed);
    let reader = |id| suspects.get(&Node::Write(id)).copied().or(needed);
    let mut budget = Budget::default();
    let mut link = |graph: &mut DiGraphMap<_, _>, source, reader| {
        graph.add_edge(source, reader, ());
        budget.keep(LINK_BYTES)
    };
    for block in body.layout() {
        for id in body.each(block) {
            let effects = body.effects(id);
            if let Some(reader) = reader(id).filter(|_| !body.statements[id].is_phi()) {
                for var in effects.reads.within(&tracked).iter() {
                    link(&mut graph, writes.latest(block, var), reader)?;
                }
            }
            for var in effects.writes.within(&tracked).iter() {
                writes.0.entry((block, var)).or_default().push(id);
            }
        }
        if let Some(exit) = needed.filter(|_| cfg.blocks[block].can_exit()) {
            for var in at_exit.within(&tracked).iter() {
                link(&mut graph, writes.latest(block, var), exit)?;
            }
        }
    }
    for edge in &cfg.edges {
        for (phi, _, operand) in body.entering(edge.to, Some(edge.from)) {
            if let Some((var, reader)) = operand.and_then(Term::var).zip(reader(phi)) {
                link(&mut graph, writes.latest(edge.from, var), reader)?;
            }
        }
    }
    // The graph's own list of nodes is the worklist.
    let mut done = 0;
    while done < graph.node_count() {
        if let top @ Node::Top(block, var) = graph.from_index(done) {
            let incoming = cfg.blocks[block].incoming.iter();
            for &id in incoming.filter(|&&id| !cfg.written_along(id).contains(var)) {
                let edge = &cfg.edges[id];
                // An exception can come anywhere in its block.
                let count = if edge.is_exception() { usize::MAX } else { 1 };
                for source in writes.held(edge.from, var).take(count) {
                    link(&mut graph, source, top)?;
                }
            }
        }
        done += 1;
    }
    Ok(graph)
}
