//! Dominance frontiers, block by block.

use std::rc::Rc;

use super::Graph;
use super::card::LONGEST_TAG;
use crate::ir::{BlockId, BlockSet};
use crate::lesson::engine::prose::called;
use crate::lesson::engine::{
    About, Card, Content, Figure, Group, Kind, Lesson, Moment, Naming, Narration, Phases,
    Prominence, Room, Selection, SetView, Spotlight, Table, Tone, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;

pub const TOPIC: Topic = Topic::new(
    "frontiers",
    "Dominance frontiers",
    ABOUT,
    Kind::Lesson(|study, _| Ok(Box::new(Frontiers::of(study)?))),
);

const ABOUT: About = About {
    group: Group::ControlFlow,
    why: "Where a block's dominance ends, its values meet others, and that is where phis go.",
    keywords: "DF join points phi placement",
    examples: &["largest.tac", "nested.tac"],
    terms: &[(
        "frontier",
        "The blocks that this one does not strictly dominate, though it dominates a \
                 predecessor of theirs.",
    )],
};

const PURPOSE: &str = "A block's dominance frontier is where its dominance ends: each block that \
                       it does not strictly dominate, but one of whose predecessors it dominates. \
                       Phis go there.";

struct Frontiers {
    graph: Graph,
    phases: Phases,
}

impl Frontiers {
    fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        Ok(Self {
            graph: Graph::of(study)?,
            phases: Phases::default().then("Frontiers", study.cfg.blocks.len()),
        })
    }

    fn set(&self, moment: &Moment, block: BlockId) -> Option<SetView> {
        (block < moment.done(&self.phases))
            .then(|| self.graph.view(&self.graph.frontiers[block]).selecting(block))
    }

    fn step(&self, block: BlockId) -> Narration {
        let (study, graph) = (&*self.graph.study, &self.graph);
        let (dominated, frontier) = (graph.dominators.dominated(block), &graph.frontiers[block]);
        let outgoing = dominated.iter().flat_map(|&inside| &study.cfg.blocks[inside].outgoing);
        let crossing: Vec<_> =
            outgoing.copied().filter(|&edge| frontier.contains(study.cfg.edges[edge].to)).collect();

        let text = match dominated {
            [] => say!(
                study,
                "{} is unreachable, so it dominates nothing and has no frontier.",
                block
            ),
            [_] => say!(study, "{} dominates only itself.", block),
            _ => say!(
                study,
                "{} dominates {}.",
                block,
                &dominated.iter().copied().collect::<BlockSet>()
            ),
        };
        let onward = say!(
            study,
            "From there, {} {reaches|each reach} a block that it does not strictly dominate.",
            crossing.clone()
        )
        .or(|| {
            say!(study, "No edge leads from there to a block that it does not strictly dominate.")
        });
        let itself = frontier.contains(block).then(|| {
            say!(study, "No block strictly dominates itself, so it is in its own frontier.")
        });
        let text = text.and((!dominated.is_empty()).then_some(onward)).and(itself);
        Narration::new(format!("Frontier of {}", called(study, block)), text)
            .with(format!("DF({})", study.name(block)), self.graph.view(frontier))
            .lighting(
                Spotlight { current: Some(block), ..self.graph.dominion(block) }
                    .with_edges(crossing, Tone::Source),
            )
    }
}

impl Lesson for Frontiers {
    fn study(&self) -> &Rc<Study> {
        &self.graph.study
    }

    fn lacks(&self) -> Option<&'static str> {
        self.graph
            .frontiers
            .iter()
            .all(BlockSet::is_empty)
            .then_some("no block where paths from the entry join")
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        moment.step().map_or_else(
            || Narration::new("Dominance frontiers", PURPOSE),
            |step| self.step(BlockId::new(step)),
        )
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let strictly = |block| {
            self.graph
                .view(&self.graph.dominators.dominated(block).iter().skip(1).copied().collect())
                .selecting(block)
        };
        let cells = |block| vec![Some(strictly(block)).into(), self.set(moment, block).into()];
        self.graph
            .table("Dominance frontiers", &["strictly dominates", "frontier"], window, cells)
            .at(moment.step())
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        self.graph.card(selection)
    }

    fn room(&self, block: BlockId) -> Room {
        Room {
            top: vec![self.graph.study.body.widths(&self.graph.frontiers[block])],
            set_name: 2,
            tag: LONGEST_TAG,
            ..Room::default()
        }
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        Content { top: self.set(moment, block).map(|set| ("DF".into(), set)), ..Content::default() }
    }

    fn figure(&self, moment: &Moment, _selection: Option<Selection>) -> Option<Figure> {
        let tree = self.graph.tree(
            "Dominator tree",
            &self.graph.dominators,
            None,
            moment.step().map(BlockId::new),
            |_| true,
        )?;
        Some(Figure { prominence: Prominence::Background, ..tree })
    }
}
