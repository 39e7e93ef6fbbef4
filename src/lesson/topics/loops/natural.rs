//! Back edges, each natural loop collected block by block, and the cycles that are not loops.

use std::rc::Rc;

use super::Graph;
use super::card::LONGEST_TAG;
use crate::cfg::{EdgeId, Irreducible, ListedLoop, Loops};
use crate::ir::{BlockId, BlockSet};
use crate::lesson::engine::prose::{self, called, count, or_none};
use crate::lesson::engine::{
    About, Card, Column, Content, Group, Kind, Lesson, Link, Moment, Naming, Narration, Phases,
    Prompt, Prose, Region, Room, Row, Selection, SetView, Spotlight, Table, Tone, Topic, Window,
    say,
};
use crate::limits::{Budget, Exceeded};
use crate::study::Study;

pub const TOPIC: Topic = Topic::new(
    "loops",
    "Natural loops",
    ABOUT,
    Kind::Lesson(|study, _| Ok(Box::new(NaturalLoops::of(study)?))),
);

const ABOUT: About = About {
    group: Group::ControlFlow,
    why: "A program spends most of its time in loops, so an optimiser looks there first.",
    keywords: "back edges header nesting depth reducible irreducible cycles",
    examples: &["nested.tac", "two-ways-in.tac"],
    terms: &[
        ("depth", "How many loops it is in, counting itself. Loops with one header count as one."),
        ("exits", "The ways out of the loop."),
    ],
};

const PURPOSE: &str = "A back edge goes to a block that dominates its source. That block is the \
                       header of a natural loop, which also holds every block that reaches the \
                       back edge without passing the header.";

/// Loops nested deeper than this get no region of their own, since there is no room for one.
const DEEPEST_REGION: usize = 4;

struct NaturalLoops {
    graph: Graph,
    phases: Phases,
    back_edges: Vec<EdgeId>,
    /// The loops, outermost first, each with the step that starts it.
    loops: Vec<(ListedLoop, usize)>,
    /// The step of the first irreducible cycle.
    cycles_start: usize,
    regions: Vec<Region>,
    /// The step after which each region is drawn.
    region_steps: Vec<usize>,
}

impl NaturalLoops {
    fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let (graph, cfg) = (Graph::of(study)?, &study.cfg);
        let found = &graph.loops;
        let mut back_edges: Vec<_> =
            found.natural.iter().flat_map(|each| &each.back_edges).copied().collect();
        back_edges.sort();
        let mut order = found.listed(cfg, study.options.loop_per_edge, &mut Budget::default())?;
        order.sort_by_key(|listed| found.natural[listed.id].depth);

        // A loop takes a step for each block, and one more to sum up.
        let (mut loops, mut regions, mut region_steps) = (Vec::new(), Vec::new(), Vec::new());
        let mut step = back_edges.len();

        for listed in order {
            let (start, whole) = (step, &found.natural[listed.id]);
            step += listed.size + 1;
            // Loops with one header share a region, which comes with the last of them.
            if whole.depth <= DEEPEST_REGION && listed.back_edges.last() == whole.back_edges.last()
            {
                regions
                    .push(Region { blocks: found.blocks(cfg, listed.id), depth: whole.depth - 1 });
                region_steps.push(step - 1);
            }
            loops.push((listed, start));
        }
        let phases = Phases::default()
            .then("Back edges", back_edges.len())
            .then("Loops", step - back_edges.len())
            .then("Irreducible", found.irreducible.len());
        Ok(Self { graph, phases, back_edges, loops, cycles_start: step, regions, region_steps })
    }

    fn found(&self) -> &Loops {
        &self.graph.loops
    }

    fn back_edge(&self, id: EdgeId) -> Narration {
        let study = &*self.graph.study;
        let edge = &study.cfg.edges[id];
        let reason = match edge.from == edge.to {
            true => "Every block dominates itself".into(),
            false => say!(study, "{} dominates {}", edge.to, edge.from),
        };
        let text = say!(
            study,
            "{}, so this edge is a back edge, and {} is a loop's header.",
            reason,
            edge.to
        );
        Narration::new(format!("Back edge {}", prose::edge(study, id)), text)
            .with(
                format!("dom({})", study.name(edge.from)),
                self.graph.view(&self.graph.dominators.set(edge.from)),
            )
            .lighting(
                Spotlight::on(edge.from)
                    .with_blocks([edge.to], Tone::Source)
                    .with_edges([id], Tone::Source),
            )
    }

    /// The step that adds a loop's block number `index`, of which the header is number 0.
    fn collect(&self, listed: &ListedLoop, index: usize) -> Narration {
        let (study, this) = (&*self.graph.study, &self.found().natural[listed.id]);
        let collection = Loops::collection(&study.cfg, &listed.back_edges);
        let members = |count: usize| {
            collection
                .iter()
                .take(count)
                .map(|&edge| study.cfg.edges[edge].from)
                .chain([this.header])
                .collect::<BlockSet>()
        };
        let (now, header) = (members(index), self.name(listed, |header| called(study, header)));
        let before = if index == 0 { BlockSet::new() } else { members(index - 1) };

        let (text, spotlight) = match index.checked_sub(1).map(|index| collection.get(index)) {
            None => (
                say!(study, "The loop starts as its header, {}.", this.header)
                    .and("The search for the rest goes backward, and stops there."),
                Spotlight::on(this.header),
            ),
            Some(Some(&edge)) => {
                let (block, next) = (study.cfg.edges[edge].from, study.cfg.edges[edge].to);
                let text = match next == this.header {
                    true => say!(study, "{} has a back edge to the header, so it joins.", block),
                    false => say!(
                        study,
                        "{} leads to {}, which is in the loop, so it joins.",
                        block,
                        next
                    ),
                };
                (text, Spotlight::on(block).with_edges([edge], Tone::Source))
            }
            Some(None) => {
                let depth = match this.parent.map(|parent| self.found().natural[parent].header) {
                    Some(outer) => {
                        say!(study, "It is at depth {}, inside the loop of {}.", this.depth, outer)
                    }
                    None => say!(study, "It is at depth 1."),
                };
                let text =
                    say!(study, "No other reachable block leads into it except at the header.")
                        .and(depth)
                        .and(say!(study, "Its exits: {}.", &*self.exits(&now)));
                let edges = Loops::exits(&study.cfg, &now).into_iter().filter_map(|(_, edge)| edge);
                (text, Spotlight::on(this.header).with_edges(edges, Tone::Source))
            }
        };
        let set = study.body.view_since(&before, &now, SetView::BRIEF);
        Narration::new(format!("The loop of {header}"), text)
            .with("loop", set)
            .lighting(Spotlight { shaded: now, ..spotlight })
    }

    /// What a loop is known by: its back edge if each has a loop of its own, or else its header.
    fn name(&self, listed: &ListedLoop, of_header: impl Fn(BlockId) -> String) -> String {
        match self.graph.study.options.loop_per_edge {
            true => prose::edge(&self.graph.study, listed.back_edges[0]),
            false => of_header(self.found().natural[listed.id].header),
        }
    }

    fn exits(&self, blocks: &BlockSet) -> String {
        let study = &*self.graph.study;
        let name = |(from, edge): (BlockId, Option<EdgeId>)| {
            edge.map_or_else(
                || format!("{} → EXIT", study.name(from)),
                |edge| prose::edge(study, edge),
            )
        };
        or_none(prose::list(Loops::exits(&study.cfg, blocks).into_iter().map(name)))
    }

    fn cycle(&self, Irreducible { blocks, entries }: &Irreducible) -> Narration {
        let cfg = &self.graph.study.cfg;
        let incoming = entries.iter().flat_map(|block| &cfg.blocks[block].incoming).copied();
        let ways_in = incoming.filter(|&edge| {
            let (from, to) = (cfg.edges[edge].from, cfg.edges[edge].to);
            cfg.blocks[from].reachable
                && !blocks.contains(from)
                && !self.graph.dominators.dominates(to, from)
        });
        let text = say!(
            self.graph.study,
            "{} form a cycle that can be entered at {}. None of them dominates the rest, so it has \
             no header and is not a natural loop.",
            blocks,
            entries
        );
        let spotlight = Spotlight {
            shaded: blocks.clone(),
            current: entries.iter().next(),
            ..Spotlight::default()
        };
        Narration::new("An irreducible cycle", text).lighting(
            spotlight.with_blocks(entries.iter(), Tone::Source).with_edges(ways_in, Tone::Source),
        )
    }

    fn answer(&self) -> Narration {
        let cycles = &self.found().irreducible;
        let (extra, verdict) = match cycles.len() {
            0 => (
                String::new(),
                say!(
                    self.graph.study,
                    "The graph is reducible: without its back edges, the entry reaches no cycle."
                ),
            ),
            many => (
                format!(", {}", count(many, "irreducible cycle")),
                say!(
                    self.graph.study,
                    "The graph is irreducible: the shaded blocks lie on a cycle with more than one \
                     entry, which is not a natural loop."
                ),
            ),
        };
        let spotlight = Spotlight {
            shaded: cycles.iter().flat_map(|cycle| cycle.blocks.iter()).collect(),
            ..Spotlight::default()
        };
        Narration::new(
            count(self.loops.len(), "natural loop") + &extra,
            Prose::from(PURPOSE).and(verdict),
        )
        .lighting(
            spotlight
                .with_edges(self.back_edges.iter().copied(), Tone::Source)
                .meaning(Tone::Source, "a back edge"),
        )
    }

    /// How many rows of the table are complete once so many steps are done.
    fn rows_done(&self, steps: usize) -> usize {
        let natural = self.loops.partition_point(|(listed, start)| start + listed.size < steps);
        natural + steps.saturating_sub(self.cycles_start)
    }
}

impl Lesson for NaturalLoops {
    fn study(&self) -> &Rc<Study> {
        &self.graph.study
    }

    fn lacks(&self) -> Option<&'static str> {
        let loops = &self.graph.loops;
        (loops.natural.is_empty() && loops.irreducible.is_empty()).then_some("no loop that can run")
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let mut narration = match moment.step() {
            None if *moment == Moment::Start => Narration::new("Natural loops", PURPOSE),
            None => self.answer(),
            Some(step) if step < self.back_edges.len() => self.back_edge(self.back_edges[step]),
            Some(step) if step >= self.cycles_start => {
                self.cycle(&self.found().irreducible[step - self.cycles_start])
            }
            Some(step) => {
                let (listed, start) =
                    &self.loops[self.loops.partition_point(|&(_, start)| start <= step) - 1];
                self.collect(listed, step - start)
            }
        };
        narration.spotlight.regions =
            self.region_steps.partition_point(|&step| step < moment.done(&self.phases));
        narration
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (study, found) = (&*self.graph.study, self.found());
        let row = |index: usize| {
            let (name, blocks, depth, end) = match self.loops.get(index) {
                Some((listed, start)) => (
                    self.name(listed, |header| study.name(header).into()),
                    Loops::closed_by(&study.cfg, &listed.back_edges),
                    found.natural[listed.id].depth.to_string(),
                    start + listed.size,
                ),
                None => {
                    let index = index - self.loops.len();
                    (
                        "none".to_string(),
                        found.irreducible[index].blocks.clone(),
                        "irreducible".into(),
                        self.cycles_start + index,
                    )
                }
            };
            let cells = [
                Some(self.graph.view(&blocks)).into(),
                Some(depth).into(),
                Some(self.exits(&blocks)).into(),
            ];
            let links: Vec<_> =
                blocks.iter().take(100).map(|block| Link::Block(block).to_string()).collect();
            Row { points: links.join(" "), seeks: Some(end as u64 + 1), ..Row::named(name, cells) }
        };
        let columns = ["blocks", "depth", "exits"].map(Column::titled).into();
        let lines =
            found.natural.iter().map(|each| each.size.div_ceil(6)).fold(1, usize::max).min(3);
        Table::new("Loops", columns, self.rows_done(moment.done(&self.phases)), window, row)
            .by(if study.options.loop_per_edge { "Back edge" } else { "Header" })
            .lines_if_long(lines)
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let question = match step as usize {
            step if step < self.back_edges.len() => "Which edge is a back edge?",
            step if step >= self.cycles_start => "Is there a cycle that is no natural loop?",
            step if self.loops.iter().any(|&(_, start)| start == step) => {
                "Where does the next loop start?"
            }
            _ => "Does another block join the loop?",
        };
        Narration::asking(question, None)
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        self.graph.card(selection)
    }

    fn room(&self, _block: BlockId) -> Room {
        Room { tag: LONGEST_TAG, ..Room::default() }
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        let (found, done) = (self.found(), moment.done(&self.phases));
        let first_back_edge = found
            .headed_by(block)
            .and_then(|id| self.back_edges.binary_search(&found.natural[id].back_edges[0]).ok());
        let is_entry = found
            .irreducible
            .iter()
            .take(done.saturating_sub(self.cycles_start))
            .any(|cycle| cycle.entries.contains(block));
        let tag = first_back_edge
            .is_some_and(|step| step < done)
            .then_some("header")
            .or(is_entry.then_some("entry"));
        Content { tag: tag.map(String::from), ..Content::default() }
    }

    /// The convention matters only where a header has several back edges.
    fn prompt(&self) -> Option<Prompt> {
        (self.back_edges.len() > self.found().natural.len()).then_some(Prompt::Loops)
    }

    fn regions(&self) -> &[Region] {
        &self.regions
    }
}
