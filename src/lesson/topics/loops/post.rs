//! Post-dominators, from the last block to the first.

use std::rc::Rc;

use super::Graph;
use super::card::LONGEST_TAG;
use crate::ir::BlockId;
use crate::lesson::engine::prose::called;
use crate::lesson::engine::{
    About, Card, Content, Figure, Group, Kind, Lesson, Moment, Narration, Phases, Room, Selection,
    Spotlight, Table, Tone, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;

pub const TOPIC: Topic = Topic::new(
    "postDominators",
    "Post-dominators",
    ABOUT,
    Kind::Lesson(|study, _| Ok(Box::new(PostDominators::of(study)?))),
);

const ABOUT: About = About {
    group: Group::ControlFlow,
    why: "What is certain to run later shows where the two sides of a branch come together \
          again.",
    keywords: "postdominators ipdom reverse dominance",
    examples: &["largest.tac", "branch.tac"],
    terms: &[
        ("post-dominators", "The blocks that lie on every path from this one to an exit."),
        ("immediate", "The first of them after the block itself."),
    ],
};

const PURPOSE: &str = "A post-dominates B if every path from B to an exit passes through A. These \
                       are the dominators of the graph with its edges reversed. A branch's ways \
                       meet again at its immediate post-dominator.";

struct PostDominators {
    graph: Graph,
    phases: Phases,
}

impl PostDominators {
    fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        Ok(Self {
            graph: Graph::of(study)?,
            phases: Phases::default().then("Post-dominators", study.cfg.blocks.len()),
        })
    }

    fn current(&self, moment: &Moment) -> Option<BlockId> {
        moment.step().map(|step| self.graph.study.cfg.blocks.last_idx() - step)
    }

    fn is_done(&self, moment: &Moment, block: BlockId) -> bool {
        block.index() + moment.done(&self.phases) >= self.graph.study.cfg.blocks.len()
    }

    fn immediate(&self, block: BlockId) -> &str {
        let post = &self.graph.post;
        post.immediate(block).map_or(if post.has(block) { "EXIT" } else { "–" }, |next| {
            self.graph.study.name(next)
        })
    }

    fn step(&self, block: BlockId) -> Narration {
        let (study, post) = (&*self.graph.study, &self.graph.post);
        let name = called(study, block);
        let text = match post.immediate(block) {
            None if !post.has(block) => {
                say!(study, "No path from {} reaches an exit, so it has no post-dominator.", block)
            }
            None => say!(study, "No other block lies on every path from {} to an exit.", block),
            Some(next) => say!(
                study,
                "Every path from {} to an exit passes through {}. The first of those is {}.",
                block,
                post.chain(block).skip(1).collect::<Vec<_>>(),
                next
            ),
        };
        Narration::new(format!("Post-dominators of {name}"), text)
            .with(format!("pdom({})", study.name(block)), self.graph.view(&post.set(block)))
            .with(format!("ipdom({})", study.name(block)), self.immediate(block))
            .lighting(Spotlight::on(block).with_blocks(post.chain(block), Tone::Source))
    }
}

impl Lesson for PostDominators {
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
        self.current(moment)
            .map_or_else(|| Narration::new("Post-dominators", PURPOSE), |block| self.step(block))
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let cells = |block| {
            let done = self.is_done(moment, block);
            vec![
                done.then(|| self.graph.view(&self.graph.post.set(block))).into(),
                done.then(|| self.immediate(block)).into(),
            ]
        };
        self.graph
            .table("Post-dominators", &["post-dominators", "immediate"], window, cells)
            .at(self.current(moment).map(BlockId::index))
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        self.graph.card(selection)
    }

    fn room(&self, block: BlockId) -> Room {
        Room {
            tag: LONGEST_TAG.max("ipdom ".len() + self.immediate(block).len()),
            ..Room::default()
        }
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        Content {
            tag: self.is_done(moment, block).then(|| format!("ipdom {}", self.immediate(block))),
            ..Content::default()
        }
    }

    fn figure(&self, moment: &Moment, _selection: Option<Selection>) -> Option<Figure> {
        self.graph.tree(
            "Post-dominator tree",
            &self.graph.post,
            Some("EXIT"),
            self.current(moment),
            |block| self.is_done(moment, block),
        )
    }
}
