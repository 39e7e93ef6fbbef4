//! Natural loops, how they nest, and the cycles that are not natural loops.
//!
//! A back edge goes to a block that dominates its source. All the back edges to one header make
//! one natural loop: the header, and every block that reaches one of them without passing it.
//! Unreachable blocks belong to no loop.

use index_vec::{IndexVec, index_vec};

use super::{Cfg, Dominators, EdgeId, postorder};
use crate::ir::{BlockId, BlockSet, PerBlock};
use crate::limits::{Budget, Exceeded};

index_vec::define_index_type! {
    /// A natural loop. An inner loop has a lower number than any loop around it.
    pub struct LoopId = u32;
}

/// The loops of one graph.
#[derive(Debug)]
pub struct Loops {
    /// The natural loops, innermost first.
    pub natural: IndexVec<LoopId, Loop>,
    /// The smallest loop that each block is in.
    pub innermost: PerBlock<Option<LoopId>>,
    /// The cycles that remain when the back edges are taken away. A graph with none is reducible.
    pub irreducible: Vec<Irreducible>,
    /// Without the back edges, each reachable block's strongly connected component. Components
    /// are numbered so that every edge between two leads to a higher number.
    pub component: PerBlock<Option<usize>>,
}

/// A natural loop.
#[derive(Debug)]
pub struct Loop {
    /// The one block through which it is entered.
    pub header: BlockId,
    /// The edges back to the header.
    pub back_edges: Vec<EdgeId>,
    /// The smallest loop around it.
    pub parent: Option<LoopId>,
    /// 1 for a loop that is in no other.
    pub depth: usize,
    /// How many blocks it has, those of inner loops included.
    pub size: usize,
    /// Its place in an order in which every loop's blocks are together.
    start: usize,
}

/// A natural loop as a course lists it: that of all the back edges to a header, or of one alone.
#[derive(Debug)]
pub struct ListedLoop {
    /// The loop of all the back edges.
    pub id: LoopId,
    /// Its own.
    pub back_edges: Vec<EdgeId>,
    /// How many blocks it has.
    pub size: usize,
}

/// A cycle with more than one way in. It has no header, so it is not a natural loop.
#[derive(Debug)]
pub struct Irreducible {
    /// Its blocks, with those of the natural loops that lie on it.
    pub blocks: BlockSet,
    /// Those at which it can be entered.
    pub entries: BlockSet,
}

impl Loops {
    /// Finds the loops, in near-linear time however deeply they nest.
    pub fn of(cfg: &Cfg, dominators: &Dominators) -> Self {
        let is_back_edge =
            |edge: EdgeId| dominators.dominates(cfg.edges[edge].to, cfg.edges[edge].from);
        let (component, irreducible) = components(cfg, is_back_edge);
        let mut loops = Self {
            natural: IndexVec::new(),
            innermost: index_vec![None; cfg.blocks.len()],
            irreducible,
            component,
        };

        // Each block stands for itself until a loop takes it in. Then the header stands for it.
        let mut stands_for: PerBlock<BlockId> = cfg.blocks.indices().collect();
        for &header in dominators.preorder().iter().rev() {
            let back_edges: Vec<_> = cfg.blocks[header]
                .incoming
                .iter()
                .copied()
                .filter(|&edge| is_back_edge(edge))
                .collect();
            if !back_edges.is_empty() {
                loops.collect(cfg, header, back_edges, &mut stands_for);
            }
        }
        loops.nest();
        for index in 0..loops.irreducible.len() {
            for block in loops.irreducible[index].blocks.clone().iter() {
                // A loop inside one that has been added already adds nothing.
                let is_outermost = |&id: &LoopId| {
                    let outer = loops.natural[id].parent.map(|parent| loops.natural[parent].header);
                    outer.is_none_or(|header| loops.component[header] != loops.component[block])
                };
                if let Some(id) = loops.headed_by(block).filter(is_outermost) {
                    let inner = loops.blocks(cfg, id);
                    loops.irreducible[index].blocks.union_with(&inner);
                }
            }
        }
        loops
    }

    /// Whether `block` is in a loop, or in one nested in it.
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        let Loop { start, size, .. } = self.natural[id];
        self.innermost[block]
            .is_some_and(|inner| (start..start + size).contains(&self.natural[inner].start))
    }

    /// The loop whose header is `block`.
    pub fn headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block].filter(|&id| self.natural[id].header == block)
    }

    /// How many loops `block` is in.
    pub fn depth(&self, block: BlockId) -> usize {
        self.innermost[block].map_or(0, |id| self.natural[id].depth)
    }

    /// The loops in the source order of their headers.
    pub fn in_source_order(&self) -> impl Iterator<Item = LoopId> {
        self.innermost.indices().filter_map(|block| self.headed_by(block))
    }

    /// The same loops, or else one for each back edge.
    pub fn listed(
        &self,
        cfg: &Cfg,
        per_edge: bool,
        budget: &mut Budget,
    ) -> Result<Vec<ListedLoop>, Exceeded> {
        let mut listed = Vec::new();
        for id in self.in_source_order() {
            let Loop { back_edges, size, .. } = &self.natural[id];
            if !per_edge || back_edges.len() == 1 {
                listed.push(ListedLoop { id, back_edges: back_edges.clone(), size: *size });
                continue;
            }
            budget.visits(back_edges.len() as u64 * *size as u64)?;
            let own = |&edge| ListedLoop {
                id,
                back_edges: vec![edge],
                size: Self::collection(cfg, &[edge]).len() + 1,
            };
            listed.extend(back_edges.iter().map(own));
        }
        Ok(listed)
    }

    /// A loop's blocks other than its header, as the textbook collects them: backward from its
    /// back edges. Each is given by the edge along which it was found, whose source it is.
    pub fn collection(cfg: &Cfg, back_edges: &[EdgeId]) -> Vec<EdgeId> {
        let mut found: BlockSet = [cfg.edges[back_edges[0]].to].into_iter().collect();
        let mut stack: Vec<_> = back_edges.iter().rev().copied().collect();
        let mut order = Vec::new();
        while let Some(edge) = stack.pop() {
            let block = cfg.edges[edge].from;
            if cfg.blocks[block].reachable && !found.contains(block) {
                found.insert(block);
                order.push(edge);
                stack.extend(cfg.blocks[block].incoming.iter().rev());
            }
        }
        order
    }

    /// All the blocks of a loop.
    pub fn blocks(&self, cfg: &Cfg, id: LoopId) -> BlockSet {
        Self::closed_by(cfg, &self.natural[id].back_edges)
    }

    /// All the blocks of the loop of some back edges to one header.
    pub fn closed_by(cfg: &Cfg, back_edges: &[EdgeId]) -> BlockSet {
        let body = Self::collection(cfg, back_edges).into_iter().map(|edge| cfg.edges[edge].from);
        body.chain([cfg.edges[back_edges[0]].to]).collect()
    }

    /// The ways out of a loop whose blocks are `blocks`: each block, and its edge unless it leaves
    /// the function.
    pub fn exits(cfg: &Cfg, blocks: &BlockSet) -> Vec<(BlockId, Option<EdgeId>)> {
        let edges = blocks.iter().flat_map(|block| &cfg.blocks[block].outgoing).copied();
        let leaving = edges.filter(|&edge| !blocks.contains(cfg.edges[edge].to));
        let returning = blocks.iter().filter(|&block| cfg.blocks[block].can_exit());
        leaving
            .map(|edge| (cfg.edges[edge].from, Some(edge)))
            .chain(returning.map(|block| (block, None)))
            .collect()
    }

    /// Walks backward from the back edges. An inner loop is crossed in one step, to its header.
    fn collect(
        &mut self,
        cfg: &Cfg,
        header: BlockId,
        back_edges: Vec<EdgeId>,
        stands_for: &mut PerBlock<BlockId>,
    ) {
        let mut stack: Vec<_> = back_edges.iter().map(|&edge| cfg.edges[edge].from).collect();
        let id = self.natural.push(Loop {
            header,
            back_edges,
            parent: None,
            depth: 1,
            size: 1,
            start: 0,
        });
        self.innermost[header] = Some(id);
        while let Some(mut block) = stack.pop() {
            while stands_for[block] != block {
                stands_for[block] = stands_for[stands_for[block]];
                block = stands_for[block];
            }
            if block == header || !cfg.blocks[block].reachable {
                continue;
            }
            stands_for[block] = header;
            self.natural[id].size += match self.innermost[block] {
                Some(inner) => {
                    self.natural[inner].parent = Some(id);
                    self.natural[inner].size
                }
                None => {
                    self.innermost[block] = Some(id);
                    1
                }
            };
            stack.extend(cfg.predecessors(block));
        }
    }

    /// Works out depths and places, outermost first.
    fn nest(&mut self) {
        let mut used: IndexVec<LoopId, usize> = index_vec![1; self.natural.len()];
        let mut used_outside = 0;
        for id in self.natural.indices().rev() {
            let (depth, base, used) = match self.natural[id].parent {
                Some(parent) => {
                    (self.natural[parent].depth, self.natural[parent].start, &mut used[parent])
                }
                None => (0, 0, &mut used_outside),
            };
            let this = &mut self.natural[id];
            (this.depth, this.start) = (depth + 1, base + *used);
            *used += this.size;
        }
    }
}

/// A number for each reachable block, which two share if each can reach the other.
pub fn strong_components(cfg: &Cfg) -> PerBlock<Option<usize>> {
    components(cfg, |_| false).0
}

/// Kosaraju's algorithm on the reachable blocks, without the back edges.
fn components(
    cfg: &Cfg,
    is_back_edge: impl Fn(EdgeId) -> bool,
) -> (PerBlock<Option<usize>>, Vec<Irreducible>) {
    let sources = |block: BlockId| {
        let edges = cfg.blocks[block].incoming.iter().filter(|&&edge| !is_back_edge(edge));
        edges.map(|&edge| cfg.edges[edge].from).filter(|&source| cfg.blocks[source].reachable)
    };
    let mut component: PerBlock<Option<usize>> = index_vec![None; cfg.blocks.len()];
    let mut irreducible = Vec::new();
    for (number, first) in postorder(cfg).into_iter().rev().enumerate() {
        let (mut stack, mut members) = (vec![first], Vec::new());
        while let Some(block) = stack.pop() {
            if component[block].is_none() {
                component[block] = Some(number);
                members.push(block);
                stack.extend(sources(block));
            }
        }
        if members.len() > 1 {
            let is_entry =
                |&block: &BlockId| sources(block).any(|source| component[source] != Some(number));
            let entries = members.iter().copied().filter(is_entry).collect();
            irreducible.push(Irreducible { blocks: members.into_iter().collect(), entries });
        }
    }
    (component, irreducible)
}
