//! Critical edges, and the offer to split them in the source.

use std::ops::Range;
use std::rc::Rc;

use super::Graph;
use super::card::LONGEST_TAG;
use crate::cfg::{BlockId, Cfg, EdgeId, EdgeKind};
use crate::ir::Target;
use crate::lesson::prose::{self, count};
use crate::lesson::{
    Card, Column, Lesson, Link, Moment, Narration, Noun, Phases, Room, Row, Selection, Spotlight,
    Table, Tone, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::syntax::{self, Fix, Way};

const PURPOSE: &str = "An edge is critical if its source has several ways out and its target \
                       several ways in. Code that must run on that edge alone fits in neither \
                       block, so the edge has to be split by a new one.";

pub struct CriticalEdges {
    graph: Graph,
    phases: Phases,
    critical: Vec<EdgeId>,
    splitting: Vec<Fix>,
}

impl CriticalEdges {
    pub fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let cfg = &study.cfg;
        let critical: Vec<_> = cfg.edges.indices().filter(|&edge| cfg.is_critical(edge)).collect();
        let ways: Vec<_> = critical.iter().map(|&edge| way(study, edge)).collect();
        let splitting = syntax::split_edges(&study.reading, &study.function, &ways);
        Ok(Self {
            graph: Graph::of(study)?,
            phases: Phases::default().then("Edges", cfg.edges.len()),
            critical,
            splitting,
        })
    }

    /// How many ways there are out of an edge's source, and into its target.
    fn ways(&self, id: EdgeId) -> (usize, usize) {
        let cfg = &self.graph.study.cfg;
        let edge = &cfg.edges[id];
        (cfg.blocks[edge.from].ways_out(), cfg.ways_in(edge.to))
    }

    fn step(&self, id: EdgeId) -> Narration {
        let study = &*self.graph.study;
        let (edge, (out, into)) = (&study.cfg.edges[id], self.ways(id));
        let mut outward = say!(study, "{} has {} out", edge.from, Noun::count(out, "way"));
        if study.cfg.blocks[edge.from].can_exit() {
            outward = say!(study, "{}, counting its exit", outward);
        }
        let mut inward = say!(study, "{} has {} in", edge.to, Noun::count(into, "way"));
        if edge.to == Cfg::ENTRY {
            inward = say!(study, "{}, counting the function's entry", inward);
        }
        let (verdict, room) = match (out, into) {
            (1, _) => (
                "is not critical",
                say!(study, "Code for this edge can go at the bottom of {}.", edge.from),
            ),
            (_, 1) => (
                "is not critical",
                say!(study, "Code for this edge can go at the top of {}.", edge.to),
            ),
            _ => ("is critical", say!(study, "Code in either block would run on other edges too.")),
        };
        Narration::new(
            format!("{} {verdict}", prose::edge(study, id)),
            say!(study, "{}, and {}.", outward, inward).and(room),
        )
        .lighting(
            Spotlight::on(edge.from)
                .with_blocks([edge.to], Tone::Source)
                .with_edges([id], Tone::Current),
        )
    }
}

/// Which of its statement's ways on an edge is.
fn way(Study { function, cfg, .. }: &Study, id: EdgeId) -> Way {
    let block = &cfg.blocks[cfg.edges[id].from];
    // The block's jump edges are in the order of those of its targets that are statements.
    let mut inside = function.statements[block.last]
        .flow
        .targets()
        .enumerate()
        .filter(|(_, target)| **target != Target::Exit);
    let target = inside.nth((id - block.outgoing[0]).index()).map(|(index, _)| index);
    (block.last, target.filter(|_| cfg.edges[id].departure.kind == EdgeKind::Jump))
}

impl Lesson for CriticalEdges {
    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn changed(&self, steps: Range<u64>) -> bool {
        self.critical.iter().any(|edge| steps.contains(&(edge.index() as u64)))
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let mut narration = match moment.step() {
            Some(step) => self.step(EdgeId::new(step)),
            None if *moment == Moment::Start => Narration::new("Critical edges", PURPOSE),
            None => Narration::new(count(self.critical.len(), "critical edge"), PURPOSE),
        };
        let found = self.critical.iter().take_while(|&&edge| edge < moment.done(&self.phases));
        narration
            .spotlight
            .edges
            .extend(found.map(|&edge| (edge, Tone::Source, Some("critical".into()))));
        narration
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let study = &*self.graph.study;
        let row = |index: usize| {
            let id = EdgeId::new(index);
            let (out, into) = self.ways(id);
            let cells = [
                out.to_string(),
                into.to_string(),
                if study.cfg.is_critical(id) { "critical" } else { "no" }.into(),
            ];
            Row {
                link: Link::Edge(id).to_string(),
                seeks: Some(index as u64 + 1),
                ..Row::named(prose::edge(study, id), cells.map(|text| Some(text).into()))
            }
        };
        let columns = ["ways out", "ways in", "critical?"].map(Column::titled).into();
        Table::new("Edges", columns, moment.done(&self.phases), window, row)
            .by("Edge")
            .at(moment.step())
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let edge = EdgeId::new(step as usize);
        let question = format!("Is {} critical?", prose::edge(&self.graph.study, edge));
        Narration::new(question, "").lighting(self.step(edge).spotlight)
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        self.graph.card(selection)
    }

    fn room(&self, _block: BlockId) -> Room {
        Room { tag: LONGEST_TAG, caption: "critical".len(), ..Room::default() }
    }

    fn offer(&self) -> Option<(String, &[Fix])> {
        let title =
            format!("Split {} in the source", prose::agree(self.critical.len(), "it", "them"));
        (!self.splitting.is_empty()).then_some((title, &self.splitting))
    }
}
