//! What a step lights up, and what it leaves out.

use serde::Serialize;
use tsify::Tsify;

use crate::cfg::{Cfg, EdgeId};
use crate::ir::{BitSet, BlockId, BlockSet, Body, Span, StmtId};

/// What stands out in the graph and in the source.
#[derive(Debug, Default)]
pub struct Spotlight {
    /// The block that the step is about. It scrolls into view.
    pub current: Option<BlockId>,
    /// Statements that stand out.
    pub statements: Vec<StmtId>,
    /// Statements that are the reason for what is said of those.
    pub evidence: Vec<StmtId>,
    /// Edges that are part of that reason, by their ends, with a caption for all of them. A pass names
    /// them so, since the edges of a graph that it changes do not keep their ids.
    pub trail: (Vec<[BlockId; 2]>, Option<String>),
    /// Edges that are drawn faintly.
    pub faint: BitSet<EdgeId>,
    /// A stretch of the text that stands out, in place of their lines.
    pub source: Option<Span>,
    /// Other blocks that stand out.
    pub blocks: Vec<(BlockId, Tone)>,
    /// Edges that stand out, each perhaps with a caption in place of its label.
    pub edges: Vec<(EdgeId, Tone, Option<String>)>,
    /// What the legend calls a tone, if it has a meaning of its own here.
    pub meanings: Vec<(Tone, &'static str)>,
    /// Statements that are struck through.
    pub struck: BitSet<StmtId>,
    /// Blocks that are shaded.
    pub shaded: BlockSet,
    /// Words to put on blocks, in place of their own tags.
    pub tags: Vec<(BlockId, String)>,
    /// How many of the lesson's regions are drawn.
    pub regions: usize,
    /// What of the graph is not there at this step.
    pub absent: Absent,
}

impl Spotlight {
    /// The spotlight on one block.
    pub fn on(block: BlockId) -> Self {
        Self { current: Some(block), ..Self::default() }
    }

    /// The same, with these blocks lit too.
    pub fn with_blocks(mut self, blocks: impl IntoIterator<Item = BlockId>, tone: Tone) -> Self {
        self.blocks.extend(blocks.into_iter().map(|block| (block, tone)));
        self
    }

    /// The same, with these edges lit too.
    pub fn with_edges(mut self, edges: impl IntoIterator<Item = EdgeId>, tone: Tone) -> Self {
        self.edges.extend(edges.into_iter().map(|edge| (edge, tone, None)));
        self
    }

    /// The same, where the legend calls `tone` by these `words`.
    pub fn meaning(mut self, tone: Tone, words: &'static str) -> Self {
        self.meanings.push((tone, words));
        self
    }
}

/// The parts of a graph that are not there yet, or no longer.
#[derive(Clone, Debug, Default)]
pub struct Absent {
    /// These blocks.
    pub blocks: BlockSet,
    /// These edges.
    pub edges: BitSet<EdgeId>,
    /// The ways out of the function from these blocks.
    pub exits: BlockSet,
    /// The blocks that a pass has removed. They stay in view, dimmed.
    pub removed: BlockSet,
    /// Whether it is still to be seen which blocks are reachable.
    pub reachability: bool,
}

impl Absent {
    /// All but the first so many blocks and edges, and the exits of so many `finished` blocks.
    pub fn beyond(cfg: &Cfg, blocks: usize, edges: usize, finished: usize) -> Self {
        Self {
            blocks: cfg.blocks.indices().skip(blocks).collect(),
            edges: cfg.edges.indices().skip(edges).collect(),
            exits: cfg.blocks.indices().skip(finished).collect(),
            reachability: true,
            removed: BlockSet::new(),
        }
    }

    /// The first block that is there.
    pub fn entry(&self, body: &Body) -> Option<BlockId> {
        body.layout().find(|&block| !self.blocks.contains(block))
    }
}

/// The way in which something stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Tone {
    /// The step is about it.
    Current,
    /// The step takes facts from it, or across it.
    Source,
    /// It is evidence for the answer on the card.
    Evidence,
}
