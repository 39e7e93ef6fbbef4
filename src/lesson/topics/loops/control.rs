//! Control dependence, one edge of a branch at a time.

use std::rc::Rc;

use super::Graph;
use crate::cfg::{ControlDependence, Edge, EdgeId};
use crate::ir::{BlockId, BlockSet};
use crate::lesson::engine::prose::{self, called};
use crate::lesson::engine::{
    About, Card, CardLine, Figure, FigureEdge, FigureNode, FigureStyle, Group, Kind, Lesson, Link,
    Moment, Narration, Phases, Prominence, Prose, Selection, Spotlight, Table, Tone, Topic, Window,
    say,
};
use crate::limits::Exceeded;
use crate::study::Study;

pub const TOPIC: Topic = Topic::new(
    "controlDependence",
    "Control dependence",
    ABOUT,
    Kind::Lesson(|study, _| Ok(Box::new(Dependences::of(study)?))),
);

const ABOUT: About = About {
    group: Group::ControlFlow,
    why: "To move, remove or slice code, one must know which branches decide whether it runs.",
    keywords: "CDG post-dominance frontier Ferrante",
    examples: &["largest.tac"],
    terms: &[("depends on", "The blocks whose branch decides whether this one runs.")],
};

const PURPOSE: &str = "A block depends on a branch if one way of the branch is sure to lead to it, while \
                       another can avoid it.";

struct Dependences {
    graph: Graph,
    control: Rc<ControlDependence>,
    /// The edges out of reachable blocks that have a choice.
    edges: Vec<EdgeId>,
    phases: Phases,
}

impl Dependences {
    fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let (cfg, control) = (&study.cfg, study.control_dependence()?);
        let has_choice = |block: BlockId| {
            cfg.blocks[block].reachable
                && (cfg.blocks[block].ways_out() > 1 || control.escapes.contains(block))
        };
        let edges: Vec<_> =
            cfg.edges.indices().filter(|&edge| has_choice(cfg.edges[edge].from)).collect();
        Ok(Self {
            graph: Graph::of(study)?,
            phases: Phases::default().then("Edges", edges.len()),
            control,
            edges,
        })
    }

    /// The edges on which a block has been found to depend by `moment`.
    fn found(&self, moment: &Moment, block: BlockId) -> impl Iterator<Item = &Edge> {
        let last = self.edges[..moment.done(&self.phases)].last().copied();
        self.control.edges[block]
            .iter()
            .take_while(move |&edge| Some(edge) <= last)
            .map(|edge| &self.graph.study.cfg.edges[edge])
    }

    fn step(&self, id: EdgeId) -> Narration {
        let (study, edge) = (&*self.graph.study, &self.graph.study.cfg.edges[id]);
        let dependents: Vec<_> = self.control.dependents(edge).collect();
        let found = match self.control.post.immediate(edge.from) {
            Some(rejoin) if rejoin == edge.to => say!(
                study,
                "{} post-dominates {}, so it runs either way, and nothing depends on this edge.",
                edge.to,
                edge.from
            ),
            Some(rejoin) => say!(
                study,
                "The ways out of {} meet again at {}. The walk up the post-dominator tree from {} to there passes {}, which therefore {depends|depend} on this edge.",
                edge.from,
                rejoin,
                edge.to,
                dependents.clone()
            ),
            None => say!(
                study,
                "The ways out of {} meet again only at EXIT. The walk up the post-dominator tree from {} to there passes {}, which therefore {depends|depend} on this edge.",
                edge.from,
                edge.to,
                dependents.clone()
            ),
        };
        let escape = self
            .control
            .escapes
            .contains(edge.from)
            .then(|| self.escaping(&[edge.from].into_iter().collect()));
        let spotlight = Spotlight::on(edge.from)
            .with_edges([id], Tone::Source)
            .with_blocks(dependents, Tone::Evidence);
        Narration::new(format!("Edge {}", prose::edge(study, id)), Prose::from(escape).and(found))
            .lighting(spotlight.meaning(Tone::Evidence, "what depends on it"))
    }

    fn escaping(&self, blocks: &BlockSet) -> Prose {
        say!(
            self.graph.study,
            "No exit can be reached from {}, so {it is|each is} taken to have a way out.",
            blocks
        )
    }

    fn answer(&self) -> Narration {
        let study = &*self.graph.study;
        let free = study.cfg.blocks.indices().filter(|&block| {
            study.cfg.blocks[block].reachable && self.control.edges[block].is_empty()
        });
        let always = say!(study, "{} {depends|depend} on no branch.", &free.collect::<BlockSet>());
        Narration::new(
            TOPIC.title,
            Prose::from(PURPOSE).and(self.escaping(&self.control.escapes)).and(always),
        )
    }

    /// The control dependence graph. What runs whenever the function does hangs from ENTRY.
    fn dependence_graph(&self) -> Option<Figure> {
        let (study, cfg) = (&*self.graph.study, &self.graph.study.cfg);
        let blocks =
            Some(cfg.blocks.indices()).filter(|blocks| blocks.len() <= Figure::MOST_NODES)?;
        let node = |block: BlockId| FigureNode {
            text: study.name(block).into(),
            link: Link::Block(block).to_string(),
            selects: Some(block.into()),
            ..FigureNode::default()
        };
        let edge =
            |from: usize, to: BlockId| FigureEdge { from, to: to.index(), ..FigureEdge::default() };
        let mut edges: Vec<_> = self
            .control
            .post
            .chain(cfg.entry())
            .map(|block| edge(cfg.blocks.len(), block))
            .collect();
        for block in blocks.clone() {
            edges.extend(
                self.control.branches(cfg, block).iter().map(|branch| edge(branch.index(), block)),
            );
        }
        let nodes = blocks
            .map(node)
            .chain([FigureNode { text: "ENTRY".into(), round: true, ..FigureNode::default() }])
            .collect();
        let (title, style) = ("Control dependence graph".into(), FigureStyle::Layered);
        (edges.len() <= Figure::MOST_EDGES).then_some(Figure {
            title,
            style,
            prominence: Prominence::Answer,
            nodes,
            edges,
        })
    }
}

impl Lesson for Dependences {
    fn study(&self) -> &Rc<Study> {
        &self.graph.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn lacks(&self) -> Option<&'static str> {
        self.graph.lacks()
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        match moment.step() {
            Some(step) => self.step(self.edges[step]),
            None if *moment == Moment::Start => Narration::new(TOPIC.title, PURPOSE),
            None => self.answer(),
        }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let cells = |block| {
            let conditions = self
                .found(moment, block)
                .filter_map(|edge| self.graph.study.condition(&edge.departure));
            let when: Vec<_> = conditions
                .take(3)
                .chain((self.found(moment, block).count() > 3).then(|| "…".into()))
                .collect();
            vec![
                Some(self.graph.view(&self.found(moment, block).map(|edge| edge.from).collect()))
                    .into(),
                Some(when.join(", or ")).into(),
            ]
        };
        self.graph.table(TOPIC.title, &["depends on", "when"], window, cells)
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        let (study, block) = (&*self.graph.study, selection.block_in(&self.graph.study.cfg)?);
        let edges = self.control.edges[block].iter();
        let text = say!(
            study,
            "{} is sure to run after {}, and can be avoided by another way out of the same block.",
            block,
            edges.collect::<Vec<_>>()
        )
        .or(|| say!(study, "{} {depends|depend} on no branch.", block));
        let outgoing =
            study.cfg.blocks[block].outgoing.iter().filter(|_| study.cfg.blocks[block].reachable);
        let decided =
            outgoing.flat_map(|&edge| self.control.dependents(&study.cfg.edges[edge])).collect();
        let spotlight = Spotlight::default()
            .with_blocks([block], Tone::Evidence)
            .with_edges(self.control.edges[block].iter(), Tone::Evidence);
        let lines = vec![CardLine::new("it decides", self.graph.view(&decided))];
        Some(Card {
            title: format!("What decides whether {} runs?", called(study, block)),
            text,
            lines,
            spotlight,
            ..Card::default()
        })
    }

    fn figure(&self, moment: &Moment, _selection: Option<Selection>) -> Option<Figure> {
        if *moment == Moment::Answer {
            return self.dependence_graph();
        }
        let current = moment.step().map(|step| self.graph.study.cfg.edges[self.edges[step]].to);
        self.graph.tree("Post-dominator tree", &self.control.post, Some("EXIT"), current, |_| true)
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let (study, edge) = (&self.graph.study, self.edges[step as usize]);
        Narration::asking(
            format!("Which blocks depend on {}?", prose::edge(study, edge)),
            Some(study.cfg.edges[edge].from),
        )
    }
}
