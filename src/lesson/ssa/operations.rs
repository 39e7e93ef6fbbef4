//! The control/data-flow graph of high-level synthesis: each block opened up into its operations.

use std::rc::Rc;

use index_vec::IndexVec;

use crate::cfg::BlockId;
use crate::lesson::prose::{self, called, count, or_none};
use crate::lesson::{
    Card, Column, Figure, FigureEdge, FigureNode, FigureStyle, Lesson, Line, Link, Moment,
    Narration, Noun, Phases, Prominence, Prose, Room, Row, Selection, Spotlight, Table, Tone,
    Window, say,
};
use crate::limits::Exceeded;
use crate::renamed::Renamed;
use crate::ssa::{Form, Input, OperationGraph, Phi, Site, ValueId};
use crate::study::Study;

const PURPOSE: &str = "Within a block, an operation need only wait for its operands and, along the \
                       dashed edges, for earlier memory accesses and output. The longest chain is \
                       the least time that the block can take.";
const NODE_WIDTH: usize = 28;

pub struct Operations {
    renamed: Renamed,
    phases: Phases,
    uses: IndexVec<ValueId, Vec<Site>>,
    /// The block that is open until another is picked: the longest.
    longest: BlockId,
}

impl Operations {
    pub fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let (renamed, blocks) = (Renamed::of(study, Form::Pruned)?, &study.cfg.blocks);

        Ok(Self {
            uses: renamed.ssa.uses(),
            renamed,
            phases: Phases::default().then("Blocks", blocks.len()),
            longest: study.cfg.longest_block(),
        })
    }

    fn graph(&self, block: BlockId) -> OperationGraph {
        OperationGraph::of(
            &self.renamed.study.function,
            &self.renamed.ssa,
            &self.renamed.study.cfg.blocks[block],
        )
    }

    fn phis(&self, block: BlockId) -> Vec<&Phi> {
        self.renamed.ssa.phis[block].iter().filter(|phi| phi.value.is_some()).collect()
    }

    fn names(&self, values: impl IntoIterator<Item = ValueId>) -> String {
        or_none(prose::list(values.into_iter().map(|value| self.renamed.names[value].as_str())))
    }

    /// The values that enter and leave a block, and its longest chain.
    fn summary(&self, block: BlockId) -> [String; 3] {
        let graph = self.graph(block);
        let leaving = self.renamed.leaving(block, &graph).into_iter().map(|(value, _)| value);
        [
            self.names(graph.entering()),
            self.names(leaving),
            format!(
                "{} of {}",
                graph.longest_chain().len(),
                count(graph.operations.len(), "operation")
            ),
        ]
    }
}

impl Lesson for Operations {
    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let Some(block) = moment.step().map(BlockId::new) else {
            return Narration::new(
                "Data-flow graphs",
                Prose::from(PURPOSE)
                    .and("Pick a block to open it, and a value to follow it to another block."),
            );
        };
        let (study, [entering, leaving, _]) = (&*self.renamed.study, self.summary(block));
        let graph = self.graph(block);
        let (chain, all) =
            (graph.longest_chain().len(), Noun::count(graph.operations.len(), "operation"));
        Narration::new(
            format!("Inside {}", called(study, block)),
            say!(study, "{} has a longest chain of {} of {}.", block, chain, all),
        )
        .with("entering", entering)
        .with("leaving", leaving)
        .lighting(Spotlight::on(block))
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let study = &*self.renamed.study;
        let row = |index| {
            Row::of_block(
                study,
                BlockId::new(index),
                self.summary(BlockId::new(index)).map(|text| Some(text).into()),
            )
        };
        Table::new(
            "Blocks",
            ["entering", "leaving", "longest chain"].map(Column::titled).into(),
            moment.done(&self.phases),
            window,
            row,
        )
        .at(moment.step())
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        // Picking a block just opens it.
        selection.member.and_then(|_| super::card(&self.renamed, &self.uses, selection))
    }

    fn room(&self, block: BlockId) -> Room {
        super::room(&self.renamed, block, &self.phis(block))
    }

    fn line(&self, _moment: &Moment, block: BlockId, row: usize) -> Option<Line> {
        Some(super::line(&self.renamed, block, &self.phis(block), row, super::FINISHED))
    }

    fn figure(&self, moment: &Moment, selection: Option<Selection>) -> Option<Figure> {
        let (renamed, cfg) = (&self.renamed, &self.renamed.study.cfg);
        let block = selection
            .and_then(|picked| picked.block_in(cfg))
            .or(moment.step().map(BlockId::new))
            .unwrap_or(self.longest);
        let graph =
            Some(self.graph(block)).filter(|graph| graph.operations.len() <= Figure::MOST_NODES)?;
        let (chain, entering, leaving) =
            (graph.longest_chain(), graph.entering(), renamed.leaving(block, &graph));

        let operations = graph.operations.iter().enumerate().map(|(index, operation)| FigureNode {
            text: renamed.operation(operation, NODE_WIDTH),
            link: Link::Statement(operation.statement).to_string(),
            tone: chain.contains(&index).then_some(Tone::Source),
            ..FigureNode::default()
        });
        // A value that enters leads to the block that makes it, and one that leaves to its first
        // use.
        let value = |value: ValueId, elsewhere: Option<BlockId>| FigureNode {
            text: renamed.names[value].clone(),
            link: Link::Variable(&renamed.names[value]).to_string(),
            selects: Some(Selection {
                member: Some(value.index()),
                ..elsewhere.unwrap_or(block).into()
            }),
            round: true,
            ..FigureNode::default()
        };
        let first_use = |value: ValueId| {
            self.uses[value].iter().filter_map(|site| site.block(cfg)).find(|&user| user != block)
        };
        let values = entering
            .iter()
            .map(|&id| value(id, renamed.ssa.block_of(id, cfg)))
            .chain(leaving.iter().map(|&(id, _)| value(id, first_use(id))));

        let first_value = graph.operations.len();
        let inputs = graph
            .operations
            .iter()
            .enumerate()
            .flat_map(|(to, operation)| operation.inputs.iter().map(move |&input| (input, to)));
        let inputs = inputs.map(|(input, to)| {
            let from = match input {
                Input::Entering(id) => first_value + entering.partition_point(|&other| other < id),
                Input::Result(earlier) | Input::After(earlier) => earlier,
            };
            let tone = chain.windows(2).any(|pair| pair == [from, to]).then_some(Tone::Source);
            FigureEdge { from, to, tone, dashed: matches!(input, Input::After(_)), hidden: false }
        });
        let outputs = (first_value + entering.len()..)
            .zip(&leaving)
            .map(|(to, &(_, from))| FigureEdge { from, to, ..FigureEdge::default() });
        let title = format!("Inside {}", called(&renamed.study, block));
        Some(Figure {
            title,
            style: FigureStyle::Layered,
            prominence: Prominence::Answer,
            nodes: operations.chain(values).collect(),
            edges: inputs.chain(outputs).collect(),
        })
    }
}
