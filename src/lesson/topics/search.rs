//! Depth-first search: the numbers that it gives the blocks, and the four kinds of edge.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use crate::cfg::{DepthFirst, Edge, EdgeClass, EdgeId, Event};
use crate::ir::{BlockId, BlockSet, PerBlock};
use crate::lesson::engine::prose::{self, called, opening};
use crate::lesson::engine::{
    About, Cell, Column, Content, Group, Kind, Lesson, Moment, Narration, Phases, Prose, Room, Row,
    Spotlight, Table, Tone, Topic, Window, say,
};
use crate::study::Study;

pub const TOPIC: Topic = Topic::new(
    "search",
    "Depth-first search",
    ABOUT,
    Kind::Lesson(|study, _| Ok(Box::new(Search::of(study)))),
);

const ABOUT: About = About {
    group: Group::ControlFlow,
    why: "One search finds every cycle, and the order in which analyses settle soonest.",
    keywords: "DFS spanning tree preorder reverse postorder numbering forward advancing back retreating cross edges",
    examples: &["four-kinds.tac"],
    terms: &[
        ("pre", "The block's place in the order in which the search finds them."),
        ("post", "Its place in the order in which the search finishes them."),
        ("reverse", "Its place in reverse postorder."),
    ],
};

const PURPOSE: &str = "The search goes as deep as it can from the entry, and tries a block's jump before its \
                       fall-through. Another order can give other numbers, and other kinds of edge.";

struct Search {
    study: Rc<Study>,
    search: DepthFirst,
    phases: Phases,
    /// The steps that find and finish each block, and the edge by which it is found.
    visits: PerBlock<([usize; 2], Option<EdgeId>)>,
    /// The step that tries each edge.
    tried: IndexVec<EdgeId, usize>,
    /// How many blocks are reached.
    reached: usize,
}

impl Search {
    fn of(study: &Rc<Study>) -> Self {
        let search = DepthFirst::of(&study.cfg);
        let mut visits: PerBlock<_> = index_vec![([usize::MAX; 2], None); study.cfg.blocks.len()];
        let mut tried: IndexVec<EdgeId, _> = index_vec![usize::MAX; study.cfg.edges.len()];
        for (step, &event) in search.events.iter().enumerate() {
            match event {
                Event::Discover(block, edge) => {
                    visits[block] = ([step; 2], edge);
                    edge.into_iter().for_each(|edge| tried[edge] = step);
                }
                Event::Pass(edge) => tried[edge] = step,
                Event::Finish(block) => visits[block].0[1] = step,
            }
        }
        let (phases, reached) = (
            Phases::default().then("Search", search.events.len()),
            search.pre.iter().flatten().count(),
        );
        Self { study: Rc::clone(study), search, phases, visits, tried, reached }
    }

    /// A block's pre and post, from 1, as far as so many steps have given them.
    fn numbers(&self, block: BlockId, done: usize) -> [Option<usize>; 2] {
        let ([found, finished], _) = self.visits[block];
        [(self.search.pre[block], found), (self.search.post[block], finished)]
            .map(|(number, step)| Some(number.filter(|_| step < done)? + 1))
    }

    fn class(&self, edge: EdgeId, done: usize) -> Option<EdgeClass> {
        self.search.classes[edge].filter(|_| self.tried[edge] < done)
    }

    /// The block that a step is at.
    fn block(&self, step: usize) -> BlockId {
        match self.search.events[step] {
            Event::Discover(block, _) | Event::Finish(block) => block,
            Event::Pass(edge) => self.study.cfg.edges[edge].from,
        }
    }

    fn step(&self, step: usize) -> Narration {
        let (study, block) = (&*self.study, self.block(step));
        let [pre, post] = self.numbers(block, step + 1).map(Option::unwrap_or_default);
        let (title, text) = match self.search.events[step] {
            Event::Discover(_, None) => (
                format!("Start at {}", called(study, block)),
                say!(study, "{} is found as number {}.", block, pre),
            ),
            Event::Discover(_, Some(edge)) => (
                format!("Tree edge {}", prose::edge(study, edge)),
                say!(study, "The search has not seen {}, so {} joins the tree.", block, edge)
                    .and(say!(study, "{} is found as number {}.", block, pre)),
            ),
            Event::Pass(edge) => self.pass(edge),
            Event::Finish(_) => (
                format!("{} is finished", opening(&called(study, block))),
                say!(
                    study,
                    "{} has no edge left to try, and is finished as number {}.",
                    block,
                    post
                ),
            ),
        };
        let parent = |&block: &BlockId| self.visits[block].1.map(|edge| study.cfg.edges[edge].from);
        let mut stack: Vec<_> = std::iter::successors(Some(block), parent).collect();
        stack.reverse();
        Narration::new(title, text)
            .with("stack", prose::path(study, &stack))
            .lighting(Spotlight::on(block))
    }

    fn pass(&self, edge: EdgeId) -> (String, Prose) {
        let (study, Edge { from, to, .. }) = (&*self.study, self.study.cfg.edges[edge].clone());
        let (kind, text) = match self.search.classes[edge] {
            Some(EdgeClass::Back) => {
                let only_retreats = (!study.dominators().dominates(to, from)).then(|| {
                    say!(study, "But {} does not dominate {}, so it closes no natural loop, and some books call it only retreating.", to, from)
                });
                (
                    "Back",
                    say!(study, "{} is still on the stack, so this edge closes a cycle.", to)
                        .and(only_retreats),
                )
            }
            Some(EdgeClass::Forward) => (
                "Forward",
                say!(
                    study,
                    "{} is finished, and was found after {}, so it lies below that in the tree.",
                    to,
                    from
                ),
            ),
            _ => (
                "Cross",
                say!(
                    study,
                    "{} was finished before {} was found, so neither lies below the other in the tree.",
                    to,
                    from
                ),
            ),
        };
        (format!("{kind} edge {}", prose::edge(study, edge)), text)
    }

    fn answer(&self) -> Narration {
        let cfg = &self.study.cfg;
        let count = |class| {
            format!(
                "{} {}",
                self.search.classes.iter().filter(|&&it| it == Some(class)).count(),
                EdgeClass::name(class)
            )
        };
        let missed: BlockSet =
            cfg.blocks.indices().filter(|&block| !cfg.blocks[block].reachable).collect();
        let text = Prose::from(PURPOSE).and(say!(self.study, "It never comes to {}.", &missed));
        Narration::new(format!("Edges: {}", EdgeClass::ALL.map(count).join(", ")), text)
            .with("reverse postorder", prose::sequence(&self.study, &cfg.downward(), " "))
    }
}

impl Lesson for Search {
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
        let mut narration = match moment.step() {
            Some(step) => self.step(step),
            None if *moment == Moment::Start => Narration::new(TOPIC.title, PURPOSE),
            None => self.answer(),
        };
        let lit = |edge| {
            let class = self.class(edge, moment.done(&self.phases))?;
            Some((
                edge,
                if class == EdgeClass::Tree { Tone::Evidence } else { Tone::Source },
                Some(class.name().into()),
            ))
        };
        narration.spotlight.edges.extend(self.tried.indices().filter_map(lit));
        narration
            .spotlight
            .meanings
            .extend([(Tone::Evidence, "the tree"), (Tone::Source, "the other edges")]);
        narration
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (study, done) = (&*self.study, moment.done(&self.phases));
        let row = |index: usize| {
            let (block, [pre, post]) = (BlockId::new(index), self.numbers(index.into(), done));
            let edges = study.cfg.blocks[block].outgoing.iter();
            let edges = edges.filter_map(|&edge| {
                Some(format!(
                    "{} to {}",
                    self.class(edge, done)?.name(),
                    study.name(study.cfg.edges[edge].to)
                ))
            });
            let numbers = [pre, post, post.map(|post| self.reached + 1 - post)]
                .map(|number| Cell::from(number.map(|it| it.to_string())));
            Row::of_block(
                study,
                block,
                numbers.into_iter().chain([Some(prose::list(edges)).into()]),
            )
        };
        let columns = ["pre", "post", "reverse", "edges"].map(Column::titled).into();
        Table::new(TOPIC.title, columns, study.cfg.blocks.len(), window, row)
            .at(moment.step().map(|step| self.block(step).index()))
    }

    fn room(&self, _block: BlockId) -> Room {
        Room {
            tag: 2 * self.reached.to_string().len() + 3,
            caption: "forward".len(),
            ..Room::default()
        }
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        let [pre, post] = self.numbers(block, moment.done(&self.phases));
        Content {
            tag: pre
                .map(|pre| format!("{pre} / {}", post.map_or("…".into(), |post| post.to_string()))),
            ..Content::default()
        }
    }

    fn question(&self, _step: u64, _part: Option<usize>) -> Narration {
        Narration::asking("What does the search do next?", None)
    }
}
