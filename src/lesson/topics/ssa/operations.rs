//! The control/data-flow graph of high-level synthesis: each block opened up into its operations.

use std::rc::Rc;

use super::versions::Versions;
use crate::dataflow::{Input, Liveness, OperationGraph, Side};
use crate::ir::{BlockId, VarId};
use crate::lesson::engine::prose::{self, called, count, or_none};
use crate::lesson::engine::{
    About, Card, Column, Figure, FigureEdge, FigureNode, FigureStyle, Group, Kind, Lesson, Link,
    Moment, Narration, Noun, Phases, Prominence, Prose, Row, Selection, Spotlight, Syllabus, Table,
    Tone, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::ssa::SsaForm;

pub const TOPIC: Topic = Topic::new("operations", "Data-flow graphs", ABOUT, Kind::Lesson(open))
    .needing_values("A data-flow graph")
    .on_plain_code();

const ABOUT: About = About {
    group: Group::Translate,
    why: "Operations that do not wait for each other can run at the same time.",
    keywords: "CDFG dependence graph scheduling critical path high-level synthesis parallelism",
    examples: &["straight.tac", "array-store.tac"],
    terms: &[
        ("entering", "The values that the block reads from elsewhere."),
        ("leaving", "The values that it makes for later blocks."),
        ("longest chain", "The most operations that must run one after another."),
    ],
};

const PURPOSE: &str = "Within a block, an operation need only wait for its operands and, along the \
                       dashed edges, for earlier memory accesses and output. The longest chain is \
                       the least time that the block can take.";
const NODE_WIDTH: usize = 28;

struct Operations {
    versions: Versions,
    phases: Phases,
    /// The block that is open until another is picked: the longest.
    longest: BlockId,
    /// What is live in the function in SSA form.
    live: Rc<Liveness>,
}

fn open(study: &Rc<Study>, _: &Syllabus) -> Result<Box<dyn Lesson>, Exceeded> {
    let study = study.with_nothing_ignored();
    let renamed = study.in_ssa(SsaForm::Pruned, &study.at_exit)?;
    let versions = Versions::of(&study, &renamed.rewrite.log);
    let phases = Phases::default().then("Blocks", versions.study.cfg.blocks.len());
    let longest = study.body.longest_block().unwrap_or(study.cfg.entry());
    Ok(Box::new(Operations { live: versions.study.liveness()?, versions, phases, longest }))
}

impl Operations {
    fn graph(&self, block: BlockId) -> OperationGraph {
        OperationGraph::of(&self.study().body, block)
    }

    /// The versions that `block` makes and that are live out of it, with their makers.
    fn leaving(&self, block: BlockId, graph: &OperationGraph) -> Vec<(VarId, usize)> {
        let live = self.live.result(block, Side::Out).iter();
        live.filter_map(|version| Some((version, *graph.makers.get(&version)?))).collect()
    }

    fn names(&self, values: impl IntoIterator<Item = VarId>) -> String {
        or_none(prose::list(values.into_iter().map(|value| &self.study().body.variables[value])))
    }

    /// The values that enter and leave a block, and its longest chain.
    fn summary(&self, block: BlockId) -> [String; 3] {
        let graph = self.graph(block);
        let leaving = self.leaving(block, &graph).into_iter().map(|(value, _)| value);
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
    fn study(&self) -> &Rc<Study> {
        &self.versions.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let spotlight = Spotlight::default().meaning(Tone::Source, "the longest chain");
        let Some(block) = moment.step().map(BlockId::new) else {
            let text = Prose::from(PURPOSE)
                .and("Pick a block to open it, and a value to follow it to another block.");
            return Narration::new("Data-flow graphs", text).lighting(spotlight);
        };
        let (study, [entering, leaving, _]) = (self.study(), self.summary(block));
        let graph = self.graph(block);
        let (chain, all) =
            (graph.longest_chain().len(), Noun::count(graph.operations.len(), "operation"));
        Narration::new(
            format!("Inside {}", called(study, block)),
            say!(study, "{} has a longest chain of {} of {}.", block, chain, all),
        )
        .with("entering", entering)
        .with("leaving", leaving)
        .lighting(Spotlight { current: Some(block), ..spotlight })
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let study = self.study();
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
        selection.member.and_then(|_| self.versions.card(selection))
    }

    fn figure(&self, moment: &Moment, selection: Option<Selection>) -> Option<Figure> {
        let study @ Study { body, cfg, .. } = &**self.study();
        let block = selection
            .and_then(|picked| picked.block_in(cfg))
            .or(moment.step().map(BlockId::new))
            .unwrap_or(self.longest);
        let graph =
            Some(self.graph(block)).filter(|graph| graph.operations.len() <= Figure::MOST_NODES)?;
        let (chain, entering, leaving) =
            (graph.longest_chain(), graph.entering(), self.leaving(block, &graph));

        let operations = graph.operations.iter().enumerate().map(|(index, operation)| FigureNode {
            text: operation.text(body, NODE_WIDTH),
            link: Link::Statement(operation.statement).to_string(),
            tone: chain.contains(&index).then_some(Tone::Source),
            ..FigureNode::default()
        });
        // A value that enters leads to the block that makes it, and one that leaves to its first
        // use.
        let value = |value: VarId, elsewhere: Option<BlockId>| FigureNode {
            text: body.variables[value].into(),
            link: Link::Variable(&body.variables[value]).to_string(),
            selects: Some(Selection {
                member: Some(value.index()),
                ..elsewhere.unwrap_or(block).into()
            }),
            round: true,
            ..FigureNode::default()
        };
        let first_use = |value: VarId| {
            self.versions.users[value].iter().map(|&id| body.homes[id]).find(|&user| user != block)
        };
        let values = entering
            .iter()
            .map(|&id| value(id, self.versions.home(id)))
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
        let title = format!("Inside {}", called(study, block));
        Some(Figure {
            title,
            style: FigureStyle::Layered,
            prominence: Prominence::Answer,
            nodes: operations.chain(values).collect(),
            edges: inputs.chain(outputs).collect(),
        })
    }
}
