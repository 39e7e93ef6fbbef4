//! The Loops lesson: one topic for each thing that the shape of the graph can tell.

mod card;
pub mod control;
pub mod dominators;
pub mod frequencies;
pub mod frontiers;
pub mod natural;
pub mod post;

use std::rc::Rc;

use crate::cfg::{Dominators, Frequencies, Loops};
use crate::ir::{BlockId, BlockSet, PerBlock};
use crate::lesson::engine::{
    Cell, Column, Figure, FigureEdge, FigureNode, FigureStyle, Link, Naming, Prominence, Row,
    SetView, Table, Tone, Window,
};
use crate::limits::Exceeded;
use crate::study::Study;

/// What every topic of the lesson works from.
struct Graph {
    study: Rc<Study>,
    dominators: Rc<Dominators>,
    post: Rc<Dominators>,
    frontiers: Rc<PerBlock<BlockSet>>,
    loops: Rc<Loops>,
    frequencies: Rc<Frequencies>,
}

impl Graph {
    fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        Ok(Self {
            study: Rc::clone(study),
            dominators: study.dominators(),
            post: study.post_dominators(),
            frontiers: study.frontiers()?,
            loops: study.loops(),
            frequencies: study.frequencies()?,
        })
    }

    /// See [`Lesson::lacks`](crate::lesson::Lesson::lacks).
    fn lacks(&self) -> Option<&'static str> {
        self.study.cfg.edges.is_empty().then_some("no edge")
    }

    fn view(&self, set: &BlockSet) -> SetView {
        self.study.body.view(set, SetView::BRIEF)
    }

    /// A table with a row for each block, in source order.
    fn table(
        &self,
        caption: &str,
        titles: &[&str],
        window: &Window,
        cells: impl Fn(BlockId) -> Vec<Cell>,
    ) -> Table {
        let row =
            |index| Row::of_block(&self.study, BlockId::new(index), cells(BlockId::new(index)));
        let columns = titles.iter().map(|title| Column::titled(title)).collect();
        let blocks = self.study.cfg.blocks.len();
        // A set of blocks takes a line for about every seven.
        Table::new(caption, columns, blocks, window, row).lines_if_long(blocks.div_ceil(7).min(3))
    }

    /// A tree of dominators, with the edges up from the blocks that are `linked`. If it has a
    /// `root` that is no block, that is drawn too.
    fn tree(
        &self,
        title: &str,
        tree: &Dominators,
        root: Option<&str>,
        current: Option<BlockId>,
        linked: impl Fn(BlockId) -> bool,
    ) -> Option<Figure> {
        let blocks = Some(tree.preorder()).filter(|blocks| blocks.len() <= Figure::MOST_NODES)?;
        let tone = |block| (Some(block) == current).then_some(Tone::Current);
        let node = |&block: &BlockId| FigureNode {
            text: self.study.name(block).into(),
            link: Link::Block(block).to_string(),
            selects: Some(block.into()),
            tone: tone(block),
            ..FigureNode::default()
        };
        let edge = |(to, &block): (usize, &BlockId)| {
            let from = blocks
                .iter()
                .position(|&other| Some(other) == tree.immediate(block))
                .or(root.map(|_| blocks.len()))?;
            Some(FigureEdge {
                from,
                to,
                tone: tone(block),
                hidden: !linked(block),
                ..FigureEdge::default()
            })
        };
        let root =
            root.map(|name| FigureNode { text: name.into(), round: true, ..FigureNode::default() });
        let (nodes, edges) = (
            blocks.iter().map(node).chain(root).collect(),
            blocks.iter().enumerate().filter_map(edge).collect(),
        );
        Some(Figure {
            title: title.into(),
            style: FigureStyle::Layered,
            prominence: Prominence::Answer,
            nodes,
            edges,
        })
    }
}
