//! Cyclomatic complexity, worked three ways, over the reachable blocks and one EXIT node.

use std::rc::Rc;

use crate::cfg::{DepthFirst, EdgeClass, EdgeId};
use crate::ir::BlockId;
use crate::lesson::engine::prose::{self, called};
use crate::lesson::engine::{
    About, Absent, Cell, Column, Group, Kind, Lesson, Moment, Narration, Noun, Phases, Prose, Row,
    Spotlight, Table, Tone, Topic, Window, say,
};
use crate::study::Study;

pub const TOPIC: Topic = Topic::new(
    "complexity",
    "Cyclomatic complexity",
    ABOUT,
    Kind::Lesson(|study, _| Ok(Box::new(Complexity::of(study)))),
);

const ABOUT: About = About {
    group: Group::Testing,
    why: "One number says how tangled a function is, and how many tests its basis takes.",
    keywords: "McCabe V(G) regions predicate nodes decisions metric",
    examples: &["largest.tac"],
    terms: &[],
};

const PURPOSE: &str = "The cyclomatic complexity is the number of independent paths through a function. \
                       It can be counted in three ways, over the reachable blocks and one EXIT node.";

struct Complexity {
    study: Rc<Study>,
    phases: Phases,
    blocks: Vec<BlockId>,
    /// Those with several ways out.
    decisions: Vec<BlockId>,
    /// The ways out that a spanning tree leaves over: each block, with its edge unless that goes to EXIT.
    closers: Vec<(BlockId, Option<EdgeId>)>,
}

impl Complexity {
    fn of(study: &Rc<Study>) -> Self {
        let (cfg, search) = (&study.cfg, DepthFirst::of(&study.cfg));
        let blocks: Vec<_> =
            cfg.blocks.indices().filter(|&block| cfg.blocks[block].reachable).collect();
        let decisions: Vec<_> =
            blocks.iter().copied().filter(|&block| cfg.blocks[block].ways_out() > 1).collect();
        let spare = cfg
            .edges
            .indices()
            .filter(|&edge| search.classes[edge].is_some_and(|class| class != EdgeClass::Tree));
        let exits = blocks.iter().filter(|&&block| cfg.blocks[block].can_exit()).skip(1);
        let closers: Vec<_> = spare
            .map(|edge| (cfg.edges[edge].from, Some(edge)))
            .chain(exits.map(|&block| (block, None)))
            .collect();
        let phases = Phases::default()
            .then("Edges and nodes", 1)
            .then("Decisions", decisions.len())
            .then("Regions", closers.len());
        Self { study: Rc::clone(study), phases, blocks, decisions, closers }
    }

    fn ways_out(&self, blocks: &[BlockId]) -> usize {
        blocks.iter().map(|&block| self.study.cfg.blocks[block].ways_out()).sum()
    }

    /// Each way of counting once so many steps are `done`: its formula, that filled in, and the result.
    fn sums(&self, done: usize) -> [(&'static str, String, usize); 3] {
        let (edges, nodes) = (self.ways_out(&self.blocks), self.blocks.len() + 1);
        let decided = &self.decisions[..done.saturating_sub(1).min(self.decisions.len())];
        let (decisions, closed) =
            (self.ways_out(decided) - decided.len(), done.saturating_sub(1 + self.decisions.len()));
        [
            ("edges − nodes + 2", format!("{edges} − {nodes} + 2"), edges + 2 - nodes),
            ("decisions + 1", format!("{decisions} + 1"), decisions + 1),
            ("enclosed regions + 1", format!("{closed} + 1"), closed + 1),
        ]
    }

    /// Which way of counting a step belongs to.
    fn way(&self, step: usize) -> usize {
        usize::from(step > 0) + usize::from(step > self.decisions.len())
    }

    fn step(&self, step: usize) -> Narration {
        let study = &*self.study;
        let narration = match self.way(step) {
            0 => {
                let (blocks, edges) = (
                    Noun::count(self.blocks.len(), "reachable block"),
                    Noun::count(self.ways_out(&self.blocks), "edge"),
                );
                let text = say!(
                    study,
                    "The nodes are EXIT and {}. The graph has {}, with one to EXIT from each block that can leave.",
                    blocks,
                    edges
                );
                Narration::new("Edges and nodes", text)
            }
            1 => {
                let block = self.decisions[step - 1];
                let (ways, edges) =
                    (self.ways_out(&[block]), study.cfg.blocks[block].outgoing.iter().copied());
                let text = say!(
                    study,
                    "{} has {} ways out, which counts as {}.",
                    block,
                    ways,
                    Noun::count(ways - 1, "decision")
                );
                Narration::new(format!("The decision in {}", called(study, block)), text)
                    .lighting(Spotlight::on(block).with_edges(edges, Tone::Source))
            }
            _ => {
                let (block, edge) = self.closers[step - 1 - self.decisions.len()];
                let name = edge.map_or_else(
                    || format!("{} → EXIT", study.name(block)),
                    |edge| prose::edge(study, edge),
                );
                let text = say!(
                    study,
                    "The ends of {} are joined by other edges already, so drawing it encloses one more region.",
                    Noun::listing([block], |_| name.clone())
                );
                let later = self.closers[step - self.decisions.len()..]
                    .iter()
                    .filter_map(|&(_, edge)| edge);
                let spotlight = Spotlight {
                    absent: Absent { edges: later.collect(), ..Absent::default() },
                    ..Spotlight::on(block).with_edges(edge, Tone::Source)
                };
                Narration::new(
                    format!("Region {}", step - self.decisions.len()),
                    text.and("That holds of any drawing in which no edges cross."),
                )
                .lighting(spotlight)
            }
        };
        let (formula, filled, result) = &self.sums(step + 1)[self.way(step)];
        narration.with(*formula, format!("{filled} = {result}"))
    }

    fn answer(&self) -> Narration {
        let [by_edges, by_decisions, by_regions] =
            self.sums(self.phases.steps() as usize).map(|(.., result)| result);
        let verdict = match by_edges == by_decisions && by_edges == by_regions {
            true => say!(self.study, "All three give {}.", by_decisions),
            false => say!(
                self.study,
                "They differ here, since some block reaches no exit. The count of decisions gives {}.",
                by_decisions
            ),
        };
        let text = Prose::from(PURPOSE)
            .and(verdict)
            .and("The 1 that is added to the regions is the outside.");
        Narration::new(format!("Complexity {by_decisions}"), text).lighting(
            Spotlight::default()
                .with_blocks(self.decisions.iter().copied(), Tone::Source)
                .meaning(Tone::Source, "a decision"),
        )
    }
}

impl Lesson for Complexity {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn lacks(&self) -> Option<&'static str> {
        self.study.cfg.edges.is_empty().then_some("no edge")
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        match moment.step() {
            Some(step) => self.step(step),
            None if *moment == Moment::Start => Narration::new(TOPIC.title, PURPOSE),
            None => self.answer(),
        }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (done, ends) = (
            moment.done(&self.phases),
            [1, 1 + self.decisions.len(), self.phases.steps() as usize],
        );
        let row = |way: usize| {
            let (formula, filled, result) = &self.sums(done)[way];
            Row::named(
                *formula,
                [filled.clone(), result.to_string()]
                    .map(|text| Cell::from((done >= ends[way]).then_some(text))),
            )
        };
        Table::new(TOPIC.title, ["here", "result"].map(Column::titled).into(), 3, window, row)
            .by("Way")
            .at(moment.step().map(|step| self.way(step)))
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let questions = [
            "How many edges and nodes are there?",
            "Which block makes a decision?",
            "Which edge encloses another region?",
        ];
        Narration::asking(questions[self.way(step as usize)], None)
    }
}
