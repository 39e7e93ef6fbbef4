//! Critical edges, each examined and split in turn.

use std::ops::Range;
use std::rc::Rc;

use crate::cfg::EdgeId;
use crate::ir::{BlockId, Log, Rewrite};
use crate::lesson::engine::prose::{self, count};
use crate::lesson::engine::{
    About, Column, Group, Kind, Link, Moment, Narration, Needs, Noun, Pass, Prose, Rewriting, Room,
    Row, Spotlight, Table, Tone, Topic, Window, say,
};
use crate::study::Study;
use crate::transform::split_edges::{Examined, split_critical_edges};

pub const TOPIC: Topic = Topic::new("criticalEdges", "Critical edges", ABOUT, Kind::Pass(PASS));

const ABOUT: About = About {
    group: Group::ControlFlow,
    why: "Code that belongs on one edge needs a block of its own to go in.",
    keywords: "edge splitting split",
    examples: &["largest.tac", "two-edges.tac"],
    terms: &[
        ("ways out", "The edges out of the edge's source, and its exit if it has one."),
        ("ways in", "The edges into the edge's target, and the function's entry if it is there."),
    ],
};

const PASS: Pass = Pass {
    name: "split-edges",
    needs: Needs::Nothing,
    run: |study| {
        Ok(Box::new(CriticalEdges {
            study: Rc::clone(study),
            rewrite: split_critical_edges(&study.cfg)?,
        }))
    },
    subject: |study| Ok(Rc::clone(study)),
};

const PURPOSE: &str = "An edge is critical if its source has several ways out and its target \
                       several ways in. Code that must run on that edge alone fits in neither \
                       block, so the edge has to be split by a new one.";

struct CriticalEdges {
    study: Rc<Study>,
    rewrite: Rewrite<Examined>,
}

impl CriticalEdges {
    /// How many ways there are out of an edge's source, and into its target.
    fn ways(&self, id: EdgeId) -> (usize, usize) {
        let (cfg, edge) = (&self.study.cfg, &self.study.cfg.edges[id]);
        (cfg.blocks[edge.from].ways_out(), cfg.ways_in(edge.to))
    }

    fn name(&self, new: BlockId) -> String {
        self.rewrite.log.after.blocks[new].name.to_string()
    }

    fn spotlight(&self, id: EdgeId) -> Spotlight {
        let edge = &self.study.cfg.edges[id];
        Spotlight::on(edge.from)
            .with_blocks([edge.to], Tone::Source)
            .with_edges([id], Tone::Current)
    }
}

impl Rewriting for CriticalEdges {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn log(&self) -> &Log {
        &self.rewrite.log
    }

    fn phase(&self, _entry: usize) -> String {
        "Edges".into()
    }

    fn start(&self) -> Narration {
        Narration::new(TOPIC.title, PURPOSE)
    }

    fn step(&self, entries: Range<usize>) -> Narration {
        let (study, Examined { edge: id, split_by }) =
            (&*self.study, self.rewrite.reasons[entries.start]);
        let (edge, (out, into)) = (&study.cfg.edges[id], self.ways(id));
        let mut outward = say!(study, "{} has {} out", edge.from, Noun::count(out, "way"));
        if study.cfg.blocks[edge.from].can_exit() {
            outward = say!(study, "{}, counting its exit", outward);
        }
        let mut inward = say!(study, "{} has {} in", edge.to, Noun::count(into, "way"));
        if study.body.is_entry(edge.to) {
            inward = say!(study, "{}, counting the function's entry", inward);
        }
        let room = match (out, into) {
            (1, _) => say!(study, "Code for this edge can go at the bottom of {}.", edge.from),
            (_, 1) => say!(study, "Code for this edge can go at the top of {}.", edge.to),
            _ => say!(study, "Code in either block would run on other edges too."),
        };
        let split = say!(
            study,
            "So it gets a block of its own, {}.",
            Noun::listing(split_by, |new| self.name(new))
        );
        let verdict = if study.cfg.is_critical(id) { "is critical" } else { "is not critical" };
        let text = say!(study, "{}, and {}.", outward, inward).and(room).and(split);
        Narration::new(format!("{} {verdict}", prose::edge(study, id)), text).lighting(
            self.spotlight(id)
                .with_blocks(split_by, Tone::Evidence)
                .meaning(Tone::Evidence, "a new block"),
        )
    }

    fn question(&self, entry: usize) -> Narration {
        let edge = self.rewrite.reasons[entry].edge;
        Narration::new(format!("Is {} critical?", prose::edge(&self.study, edge)), "")
            .lighting(self.spotlight(edge))
    }

    fn answer(&self) -> Narration {
        let critical: Vec<_> = self
            .rewrite
            .reasons
            .iter()
            .filter(|each| self.study.cfg.is_critical(each.edge))
            .collect();
        let edges: Vec<_> = critical.iter().map(|each| each.edge).collect();
        let new: Vec<_> = critical.iter().filter_map(|each| each.split_by).collect();
        let split = say!(
            self.study,
            "{} {is|are} critical, and now {goes|go} through {}.",
            edges.clone(),
            Noun::listing(new.clone(), |new| self.name(new))
        );
        let spotlight = Spotlight {
            edges: edges
                .into_iter()
                .map(|edge| (edge, Tone::Source, Some("critical".into())))
                .collect(),
            ..Spotlight::default()
        };
        Narration::new(count(critical.len(), "critical edge"), Prose::from(PURPOSE).and(split))
            .lighting(
                spotlight.with_blocks(new, Tone::Evidence).meaning(Tone::Evidence, "a new block"),
            )
    }

    fn table(&self, moment: &Moment, news: Range<usize>, window: &Window) -> Option<Table> {
        let row = |index: usize| {
            let Examined { edge, split_by } = self.rewrite.reasons[index];
            let (out, into) = self.ways(edge);
            let verdict = if self.study.cfg.is_critical(edge) { "critical" } else { "no" };
            let cells = [
                out.to_string(),
                into.to_string(),
                verdict.into(),
                split_by.map(|new| self.name(new)).unwrap_or_default(),
            ];
            Row {
                link: split_by.map_or(Link::Edge(edge), Link::Block).to_string(),
                seeks: Some(index as u64 + 1),
                ..Row::named(prose::edge(&self.study, edge), cells.map(|text| Some(text).into()))
            }
        };
        let columns = ["ways out", "ways in", "critical?", "split by"].map(Column::titled).into();
        Some(Table::new("Edges", columns, news.end, window, row).by("Edge").at(moment.step()))
    }

    fn lacks(&self) -> Option<&'static str> {
        let cfg = &self.study.cfg;
        (!cfg.edges.indices().any(|edge| cfg.is_critical(edge))).then_some("no critical edge")
    }

    fn room(&self) -> Room {
        Room { caption: "critical".len(), ..Room::default() }
    }
}
