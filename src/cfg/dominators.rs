//! Dominators and post-dominators, by the simple version of Lengauer and Tarjan's algorithm, in
//! O(E log N) time. Unreachable blocks have no dominators, and are ignored as predecessors.

use std::ops::Range;

use index_vec::index_vec;

use super::Cfg;
use crate::ir::{BlockId, BlockSet, PerBlock};

/// The dominator tree, or the post-dominator tree.
///
/// Its root is the function's entry or exit, which is not a block. A block whose parent is that
/// root has no immediate dominator.
#[derive(Debug)]
pub struct Dominators {
    immediate: PerBlock<Option<BlockId>>,
    /// The tree's blocks, each before the blocks that it dominates.
    preorder: Vec<BlockId>,
    /// What each block dominates, as a stretch of `preorder`. It is empty outside the tree.
    subtree: PerBlock<Range<usize>>,
}

impl Dominators {
    /// A dominates B if every path from the entry to B passes through A.
    pub fn of(cfg: &Cfg) -> Self {
        let search = Search::new(cfg, cfg.body.first.into_iter(), |block| cfg.successors(block));
        Self::numbered(search.solve(|block| cfg.predecessors(block)), cfg.blocks.len())
    }

    /// A post-dominates B if every path from B to an exit passes through A. A block that reaches
    /// no exit has no post-dominator.
    pub fn post(cfg: &Cfg) -> Self {
        Self::post_with(cfg, &BlockSet::new())
    }

    /// The same, where some `more` blocks are taken to be exits.
    pub fn post_with(cfg: &Cfg, more: &BlockSet) -> Self {
        let exits = cfg
            .blocks
            .indices()
            .filter(|&block| cfg.blocks[block].can_exit() || more.contains(block));
        let search = Search::new(cfg, exits, |block| cfg.predecessors(block));
        Self::numbered(search.solve(|block| cfg.successors(block)), cfg.blocks.len())
    }

    /// The closest strict dominator of `block`.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.immediate[block]
    }

    /// Whether `a` dominates `b`. Every block in the tree dominates itself.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.has(b) && self.subtree[a].contains(&self.subtree[b].start)
    }

    /// Whether `block` is in the tree.
    pub fn has(&self, block: BlockId) -> bool {
        !self.subtree[block].is_empty()
    }

    /// The dominators of `block`, from itself up to the root.
    pub fn chain(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(self.has(block).then_some(block), |&block| self.immediate[block])
    }

    /// `block`, and then the blocks that it strictly dominates.
    pub fn dominated(&self, block: BlockId) -> &[BlockId] {
        &self.preorder[self.subtree[block].clone()]
    }

    /// The blocks whose immediate dominator is `block`, in source order.
    pub fn children(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let child_at =
            move |at: usize| self.subtree[block].contains(&at).then(|| self.preorder[at]);
        std::iter::successors(child_at(self.subtree[block].start + 1), move |&child| {
            child_at(self.subtree[child].end)
        })
    }

    /// The tree's blocks, each before its children.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// The dominators of `block`, as a set.
    pub fn set(&self, block: BlockId) -> BlockSet {
        self.chain(block).collect()
    }

    /// Numbers the tree. `links` has each of its blocks with its parent, parents first.
    fn numbered(links: Vec<(BlockId, Option<BlockId>)>, block_count: usize) -> Self {
        let mut immediate: PerBlock<_> = index_vec![None; block_count];
        let mut size: PerBlock<usize> = index_vec![0; block_count];
        for &(block, parent) in links.iter().rev() {
            immediate[block] = parent;
            size[block] += 1;
            if let Some(parent) = parent {
                size[parent] += size[block];
            }
        }
        // Where each subtree starts within its parent's, with children in source order.
        let mut offset: PerBlock<usize> = index_vec![0; block_count];
        let (mut used, mut used_at_root): (PerBlock<usize>, _) = (index_vec![1; block_count], 0);
        for (block, parent) in immediate.iter_enumerated() {
            let used = parent.map_or(&mut used_at_root, |parent| &mut used[parent]);
            offset[block] = *used;
            *used += size[block];
        }
        let mut subtree: PerBlock<Range<usize>> = index_vec![0..0; block_count];
        let mut preorder = vec![BlockId::new(0); links.len()];
        for (block, parent) in links {
            let start = offset[block] + parent.map_or(0, |parent| subtree[parent].start);
            subtree[block] = start..start + size[block];
            preorder[start] = block;
        }
        Self { immediate, preorder, subtree }
    }
}

/// A depth-first search. Its nodes are numbered as they are found, and 0 is the root.
struct Search {
    /// Each block's number, or 0 if it was not found.
    number: PerBlock<usize>,
    /// For each node, its block and its parent. The root's entries mean nothing.
    block: Vec<BlockId>,
    parent: Vec<usize>,
    /// The blocks with an edge from the root.
    starts: BlockSet,
}

impl Search {
    fn new<I: Iterator<Item = BlockId>>(
        cfg: &Cfg,
        starts: impl Iterator<Item = BlockId>,
        next: impl Fn(BlockId) -> I,
    ) -> Self {
        let starts: BlockSet = starts.collect();
        let mut stack: Vec<_> = starts.iter().map(|block| (block, 0)).collect();
        let mut search = Self {
            number: index_vec![0; cfg.blocks.len()],
            block: vec![BlockId::new(0)],
            parent: vec![0],
            starts,
        };
        while let Some((block, parent)) = stack.pop() {
            if search.number[block] == 0 {
                let node = search.block.len();
                search.number[block] = node;
                search.block.push(block);
                search.parent.push(parent);
                stack.extend(next(block).map(|next| (next, node)));
            }
        }
        search
    }

    /// Each block that was found with its immediate dominator.
    fn solve<I: Iterator<Item = BlockId>>(
        self,
        previous: impl Fn(BlockId) -> I,
    ) -> Vec<(BlockId, Option<BlockId>)> {
        let count = self.block.len();
        let mut forest = Forest {
            ancestor: self.parent.clone(),
            best: (0..count).collect(),
            semi: (0..count).collect(),
            path: Vec::new(),
        };
        let mut dominator = vec![0; count];
        // The nodes that wait on each semidominator, as linked lists in which 0 is the end.
        let (mut first_waiting, mut next_waiting) = (vec![0; count], vec![0; count]);

        for node in (0..count).rev() {
            let mut waiting = first_waiting[node];
            while waiting != 0 {
                let best = forest.lowest(waiting, node);
                // Either the semidominator dominates, or the two nodes share a dominator.
                dominator[waiting] = if forest.semi[best] < node { best } else { node };
                waiting = next_waiting[waiting];
            }
            if node > 0 {
                let block = self.block[node];
                let sources =
                    previous(block).map(|block| self.number[block]).filter(|&source| source != 0);
                let candidates = sources.map(|source| {
                    let best = forest.lowest(source, node);
                    forest.semi[best]
                });
                let semi = candidates
                    .chain(self.starts.contains(block).then_some(0))
                    .fold(node, usize::min);
                forest.semi[node] = semi;
                next_waiting[node] = std::mem::replace(&mut first_waiting[semi], node);
            }
        }
        for node in 1..count {
            if dominator[node] != forest.semi[node] {
                dominator[node] = dominator[dominator[node]];
            }
        }
        let link = |node: usize| {
            (self.block[node], (dominator[node] != 0).then(|| self.block[dominator[node]]))
        };
        (1..count).map(link).collect()
    }
}

/// The part of the search tree that has been dealt with, with its paths compressed.
struct Forest {
    ancestor: Vec<usize>,
    /// The node with the lowest semidominator from a node up to, but without, its `ancestor`.
    best: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// Among `start` and its ancestors that are numbered after `current`, the one with the lowest
    /// semidominator.
    fn lowest(&mut self, start: usize, current: usize) -> usize {
        let mut node = start;
        while node > current && self.ancestor[node] > current {
            self.path.push(node);
            node = self.ancestor[node];
        }
        while let Some(node) = self.path.pop() {
            let above = self.ancestor[node];
            if self.semi[self.best[above]] < self.semi[self.best[node]] {
                self.best[node] = self.best[above];
            }
            self.ancestor[node] = self.ancestor[above];
        }
        self.best[start]
    }
}
