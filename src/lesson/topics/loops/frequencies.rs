//! Branch probabilities, and the block frequencies and block order that follow from them.

use std::rc::Rc;

use index_vec::index_vec;

use super::Graph;
use super::card::LONGEST_TAG;
use crate::cfg::{self, EdgeId, Frequencies, Heuristic};
use crate::ir::{BlockId, PerBlock};
use crate::lesson::engine::prose::{self, called, estimate};
use crate::lesson::engine::{
    About, Card, Content, Group, Kind, Lesson, Moment, Narration, Noun, Phases, Prose, Room,
    Selection, Spotlight, Table, Tone, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;

pub const TOPIC: Topic = Topic::new(
    "frequencies",
    "Block frequencies",
    ABOUT,
    Kind::Lesson(|study, _| Ok(Box::new(BlockFrequencies::of(study)?))),
);

const ABOUT: About = About {
    group: Group::ControlFlow,
    why: "A guess at what runs most tells a compiler where its effort pays.",
    keywords: "branch prediction probability heuristics hot cold profile layout Wu Larus",
    examples: &["nested.tac", "largest.tac"],
    terms: &[],
};

const PURPOSE: &str = "Without running a program, a compiler can guess how often each block runs. \
                       The branch heuristics of Wu and Larus give each edge a probability; the \
                       entry runs once, and what flows into a block flows out.";

struct BlockFrequencies {
    graph: Graph,
    phases: Phases,
    /// The reachable blocks that branch.
    branches: Vec<BlockId>,
    /// The reachable blocks, in reverse postorder.
    flow_order: Vec<BlockId>,
    /// The step after which each block's frequency is known.
    known_at: PerBlock<usize>,
    suggested: Vec<BlockId>,
    hottest: f64,
}

impl BlockFrequencies {
    fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let (graph, cfg) = (Graph::of(study)?, &study.cfg);
        let branches: Vec<_> = cfg
            .blocks
            .indices()
            .filter(|&block| cfg.blocks[block].reachable && cfg.blocks[block].ways_out() > 1)
            .collect();
        let flow_order: Vec<_> = cfg::postorder(cfg).into_iter().rev().collect();
        let mut known_at: PerBlock<usize> = index_vec![branches.len(); cfg.blocks.len()];
        for (step, &block) in (branches.len()..).zip(&flow_order) {
            known_at[block] = step;
        }
        let phases = Phases::default()
            .then("Branches", branches.len())
            .then("Frequencies", flow_order.len());
        let suggested = cfg::suggested_order(cfg, &graph.frequencies);
        let hottest = graph.frequencies.of_block.iter().copied().fold(1.0, f64::max);
        Ok(Self { graph, phases, branches, flow_order, known_at, suggested, hottest })
    }

    fn current(&self, moment: &Moment) -> Option<BlockId> {
        self.branches.iter().chain(&self.flow_order).nth(moment.step()?).copied()
    }

    fn way(&self, way: Option<EdgeId>) -> &str {
        way.map_or("EXIT", |edge| self.graph.study.name(self.graph.study.cfg.edges[edge].to))
    }

    fn branch(&self, block: BlockId) -> Narration {
        let (study, prediction) = (&*self.graph.study, &self.graph.frequencies.predictions[block]);
        let reason = |&(heuristic, way): &(Heuristic, Option<EdgeId>)| {
            let rule = heuristic_rule(heuristic);
            let way = Noun::listing(way, |edge| self.way(Some(edge)).into()).or("EXIT");
            say!(study, "{}: {} for {}.", rule, &*percent(heuristic.confidence()), way)
        };
        let raises = study.cfg.handlers(block).next().is_some();
        let choices = study.cfg.blocks[block].ways_out() - study.cfg.handlers(block).count();
        let conclusion = match prediction.reasons.len() {
            0 if choices > 1 && !raises => {
                say!(study, "No heuristic tells its ways apart, so they are equally likely.")
            }
            0 | 1 => Prose::default(),
            _ => say!(study, "The guesses combine by multiplying their odds."),
        };
        let text = prediction.reasons.iter().map(reason).collect::<Prose>().and(conclusion).and(
            raises.then_some(
                "An exception is taken to be a hundred times less likely than going on.",
            ),
        );
        let narration = Narration::new(format!("The branch in {}", called(study, block)), text)
            .lighting(Spotlight::on(block));
        prediction.ways.iter().take(6).fold(narration, |narration, &(way, share)| {
            narration.with(format!("{} → {}", study.name(block), self.way(way)), percent(share))
        })
    }

    fn flow(&self, block: BlockId) -> Narration {
        let (study, graph) = (&*self.graph.study, &self.graph);
        let (cfg, frequencies) = (&study.cfg, &graph.frequencies);
        let is_forward = |&edge: &EdgeId| {
            cfg.blocks[cfg.edges[edge].from].reachable
                && !graph.dominators.dominates(block, cfg.edges[edge].from)
        };
        let incoming: Vec<_> =
            cfg.blocks[block].incoming.iter().copied().filter(is_forward).collect();
        let term = |&edge: &EdgeId| {
            let from = cfg.edges[edge].from;
            let share = frequencies.predictions[from]
                .ways
                .iter()
                .find(|&&(way, _)| way == Some(edge))
                .map_or(1.0, |&(_, share)| share);
            estimate(frequencies.of_block[from])
                + &if share < 1.0 { format!(" × {}", percent(share)) } else { String::new() }
        };
        let more = (incoming.len() > 6).then(|| "…".into());
        let sum = if block == study.cfg.entry() {
            "1".into()
        } else {
            incoming.iter().take(6).map(term).chain(more).collect::<Vec<_>>().join(" + ")
        };

        let name = called(study, block);
        let sources: Vec<_> = incoming.iter().map(|&edge| cfg.edges[edge].from).collect();
        let source = say!(study, "Flow comes into {} from {}.", block, sources)
            .or(|| say!(study, "The function is entered once."));
        let trips = graph.loops.headed_by(block).map(|id| frequencies.trips[id]);
        let looping = match trips {
            _ if frequencies.capped[block] => say!(
                study,
                "Almost all of it comes round again, so the trips are capped at {}.",
                Frequencies::MOST_TRIPS as usize
            ),
            Some(trips) => say!(
                study,
                "{} heads a loop in which {} of the flow comes back, so its trips for each entry \
                 come to {}.",
                block,
                &*percent(1.0 - 1.0 / trips),
                &*estimate(trips)
            ),
            None => Prose::default(),
        };
        Narration::new(format!("Frequency of {name}"), source.and(looping))
            .with(
                format!("freq({})", study.name(block)),
                trips.map_or(sum.clone(), |trips| format!("({sum}) × {}", estimate(trips))),
            )
            .with("", self.graph.frequency(block))
            .lighting(
                Spotlight::on(block)
                    .with_blocks(incoming.iter().map(|&edge| cfg.edges[edge].from), Tone::Source),
            )
    }
}

/// What a heuristic holds, as a sentence without its stop.
pub fn heuristic_rule(heuristic: Heuristic) -> &'static str {
    match heuristic {
        Heuristic::LoopBranch => "A back edge is usually taken",
        Heuristic::LoopExit => "Control usually stays in a loop",
        Heuristic::LoopHeader => "A way into a loop is usually taken",
        Heuristic::Opcode => "A value is seldom negative or equal to one constant",
        Heuristic::Call => "A way to a call is seldom taken",
        Heuristic::Return => "A way that returns is seldom taken",
        Heuristic::Store => "A way to a store is a little less likely",
    }
}

fn percent(share: f64) -> String {
    format!("{}%", estimate(100.0 * share))
}

impl Lesson for BlockFrequencies {
    fn study(&self) -> &Rc<Study> {
        &self.graph.study
    }

    fn lacks(&self) -> Option<&'static str> {
        self.graph.lacks()
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let study = &*self.graph.study;
        let mut narration = match moment.step().zip(self.current(moment)) {
            Some((step, block)) if step < self.branches.len() => self.branch(block),
            Some((_, block)) => self.flow(block),
            None if *moment == Moment::Start => Narration::new("Block frequencies", PURPOSE),
            None => Narration::new(
                "Block frequencies",
                Prose::from(PURPOSE).and(
    "To order the blocks in memory, the busiest edges are made fall-throughs first, where \
     their blocks are still free.",
),
            )
            .with("order", prose::sequence(study, &self.suggested, ", ")),
        };
        let predicted = self
            .branches
            .iter()
            .take(moment.done(&self.phases))
            .flat_map(|&block| &self.graph.frequencies.predictions[block].ways);
        narration.spotlight.edges.extend(
            predicted
                .filter_map(|&(edge, share)| Some((edge?, Tone::Source, Some(percent(share))))),
        );
        if narration.spotlight.blocks.is_empty() {
            narration.spotlight.meanings.push((Tone::Source, "a branch's chances"));
        }
        narration
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let done = moment.done(&self.phases);
        let cells = |block: BlockId| {
            let ways = self.graph.frequencies.predictions[block].ways.iter().take(3);
            let ways: Vec<_> =
                ways.map(|&(way, share)| format!("{} {}", self.way(way), percent(share))).collect();
            let is_predicted = self.branches.binary_search(&block).is_ok_and(|step| step < done);
            let place = (*moment == Moment::Answer)
                .then(|| self.suggested.iter().position(|&other| other == block))
                .flatten();
            vec![
                is_predicted.then(|| ways.join(", ")).into(),
                (self.known_at[block] < done).then(|| self.graph.frequency(block)).into(),
                place.map(|place| (place + 1).to_string()).into(),
            ]
        };
        self.graph
            .table("Frequencies", &["branches to", "frequency", "place in order"], window, cells)
            .at(self.current(moment).map(BlockId::index))
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        self.graph.card(selection)
    }

    fn room(&self, block: BlockId) -> Room {
        Room { tag: LONGEST_TAG.max(self.graph.frequency(block).len() + 1), ..Room::default() }
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        if self.known_at[block] >= moment.done(&self.phases) {
            return Content::default();
        }
        let heat = self.graph.frequencies.of_block[block].ln_1p() / self.hottest.ln_1p();
        Content {
            tag: Some(format!("×{}", self.graph.frequency(block))),
            heat: Some(heat),
            ..Content::default()
        }
    }
}
