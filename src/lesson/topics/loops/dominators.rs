//! Dominator sets pass by pass, and then the tree.

use std::ops::Range;
use std::rc::Rc;

use super::Graph;
use super::card::{LONGEST_TAG, about_dominators_of};
use crate::dataflow::{self, Direction, Dominance, Side, Stop, Strategy, Trace};
use crate::ir::{BlockId, BlockSet};
use crate::lesson::engine::passes::Passes;
use crate::lesson::engine::prose::called;
use crate::lesson::engine::{
    About, Card, Cell, Column, Content, Equality, Figure, Group, Kind, Lesson, Moment, Naming,
    Narration, Noun, Phases, Prose, Room, Selection, SetView, Spotlight, Stage, Table, Tone, Topic,
    Window, say,
};
use crate::limits::{Budget, Exceeded};
use crate::study::Study;

pub const TOPIC: Topic = Topic {
    flows: Some(Direction::Forward),
    ..Topic::new(
        "dominators",
        "Dominators",
        ABOUT,
        Kind::Lesson(|study, _| Ok(Box::new(DominatorSets::of(study)?))),
    )
}
.practised_in(&[Stage::Dominators, Stage::Questions]);

const ABOUT: About = About {
    group: Group::ControlFlow,
    why: "Knowing what must have run already is how a compiler finds loops and builds SSA form.",
    keywords: "dominance tree idom immediate dominator",
    examples: &["largest.tac", "nested.tac", "two-ways-in.tac"],
    terms: &[
        ("dom", "The blocks that lie on every path from the entry to this one."),
        ("dominators", "The blocks that lie on every path from the entry to this one."),
        ("immediate", "The closest dominator besides the block itself: its parent in the tree."),
    ],
};

/// The sets take blocks × blocks bits, so in a larger graph the lesson goes straight to the tree.
const MOST_BLOCKS_FOR_SETS: usize = 2000;

struct DominatorSets {
    graph: Graph,
    sets: Option<Trace<BlockSet>>,
    strategy: Strategy,
    phases: Phases,
    /// The blocks that have an immediate dominator, in source order.
    linked: Vec<BlockId>,
}

impl DominatorSets {
    fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let (graph, cfg) = (Graph::of(study)?, &study.cfg);
        // Each block has the one set, so only that can keep the passes going.
        let strategy =
            Strategy { order: study.options.order, stop: Stop::InChange, ..Strategy::default() };
        let solve = || dataflow::solve(&Dominance(cfg), cfg, strategy, &mut Budget::default());
        let sets = (cfg.blocks.len() <= MOST_BLOCKS_FOR_SETS).then(solve).transpose()?;
        let linked: Vec<_> = cfg
            .blocks
            .indices()
            .filter(|&block| graph.dominators.immediate(block).is_some())
            .collect();
        let mut lesson = Self { graph, sets, strategy, phases: Phases::default(), linked };
        let passes = lesson.passes().map(|passes| passes.extend(Phases::default()));
        lesson.phases = passes.unwrap_or_default().then("Tree", lesson.linked.len());
        Ok(lesson)
    }

    fn passes(&self) -> Option<Passes<'_, BlockSet>> {
        let study = &*self.graph.study;
        let passes = Passes::new(study, self.sets.as_ref()?, &*study.body, Direction::Forward);
        Some(Passes { strategy: self.strategy, has_one_set: true, ..passes })
    }

    /// The passes, while a moment is still among them.
    fn passes_at(&self, moment: &Moment) -> Option<Passes<'_, BlockSet>> {
        self.passes().filter(|_| *moment != Moment::Answer && self.links_done(moment) == 0)
    }

    /// How many edges the tree has so far.
    fn links_done(&self, moment: &Moment) -> usize {
        (moment.news(&self.phases).end + self.linked.len() as u64)
            .saturating_sub(self.phases.steps()) as usize
    }

    fn is_linked(&self, moment: &Moment, block: BlockId) -> bool {
        self.linked[..self.links_done(moment)].binary_search(&block).is_ok()
    }

    fn current(&self, moment: &Moment) -> Option<BlockId> {
        let &Moment::Step(step, _) = moment else { return None };
        match self.passes_at(moment) {
            Some(passes) => Some(passes.trace.schedule.block(step)),
            None => Some(self.linked[self.links_done(moment) - 1]),
        }
    }

    fn visit(&self, passes: &Passes<BlockSet>, visit: u64) -> Narration {
        let (study, block) = (passes.study, passes.trace.schedule.block(visit));
        let dom = |block| format!("dom({})", study.name(block));
        if !study.cfg.blocks[block].reachable {
            let text = say!(
                study,
                "{} is unreachable, so it has no dominators, and does not count as anyone's \
                 predecessor.",
                block
            );
            return Narration::new(passes.title(visit), text).lighting(Spotlight::on(block));
        }
        let mut spotlight = passes.spotlight(visit, block != study.cfg.entry());
        spotlight
            .edges
            .iter_mut()
            .for_each(|(edge, _, caption)| *caption = Some(dom(study.cfg.edges[*edge].from)));
        let result = passes.across(&(visit..visit + 1), block, Side::Out);
        let is_source =
            |&source: &BlockId| study.cfg.blocks[source].reachable && block != study.cfg.entry();
        let mut sources: Vec<_> = study.cfg.predecessors(block).filter(is_source).collect();
        sources.dedup();
        let operands =
            sources.iter().map(|&source| (dom(source), passes.read_by(visit, source, Side::Out)));
        let mut equation = passes.meet_equation(dom(block), "∩", operands, &result);
        let lines = equation.len();
        for Equality { right, .. } in &mut equation[..lines - 1] {
            right.insert(0, format!("{{{}}} ∪ (", study.name(block)).into());
            right.push(")".into());
        }
        equation.extend(passes.worklist(visit));

        let lost = result.before.minus(&result.now);
        let own = || Noun::listing([block], dom);
        let rule = match sources[..] {
            [] => say!(
                study,
                "{} is the entry: a path can start here, so only it dominates itself.",
                block
            ),
            [only] => say!(
                study,
                "{} is reached only from {}, so it has the same dominators, and itself.",
                block,
                only
            ),
            _ => say!(
                study,
                "{} is reached from {}. Only what dominates all of them dominates it, besides \
         itself.",
                block,
                sources
            ),
        };
        let change = say!(study, "{} loses {}.", own(), Noun::members(&*study.body, &lost));
        let text = rule.and(change.or(|| say!(study, "{} stays as it was.", own())));
        Narration { title: passes.title(visit), text, equation, spotlight, output: None }
    }

    fn link(&self, block: BlockId) -> Narration {
        let (study, dominators) = (&*self.graph.study, &self.graph.dominators);
        let strict: BlockSet = dominators.chain(block).skip(1).collect();
        let parent = dominators.immediate(block).unwrap_or(block);
        let text = match strict.len() {
            1 => say!(
                study,
                "Only {} strictly dominates {}, so that is its parent in the tree.",
                parent,
                block
            ),
            _ => say!(
                study,
                "Of the blocks that strictly dominate {1}, the closest is {0}: all the others \
                 dominate it too. That is its parent in the tree.",
                parent,
                block
            ),
        };
        Narration::new(format!("Immediate dominator of {}", called(study, block)), text)
            .with(format!("dom({}) − {{{0}}}", study.name(block)), self.graph.view(&strict))
            .with(format!("idom({})", study.name(block)), study.name(parent))
            .lighting(Spotlight::on(block).with_blocks([parent], Tone::Source))
    }

    fn set(&self, moment: &Moment, block: BlockId) -> SetView {
        let set =
            match self.passes_at(moment).filter(|_| self.graph.study.cfg.blocks[block].reachable) {
                Some(passes) => passes.trace.after(moment.news(&self.phases).end, block, Side::Out),
                None => self.graph.dominators.set(block),
            };
        self.graph.view(&set).selecting(about_dominators_of(block))
    }
}

impl Lesson for DominatorSets {
    fn study(&self) -> &Rc<Study> {
        &self.graph.study
    }

    fn lacks(&self) -> Option<&'static str> {
        self.graph.lacks()
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn changed(&self, steps: Range<u64>) -> bool {
        self.passes().is_none_or(|passes| {
            steps.end > passes.trace.schedule.visits() || passes.changing(steps).next().is_some()
        })
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        const PURPOSE: &str = "A dominates B if every path from the entry to B passes through A. \
                               It strictly dominates B if it is not B itself.";
        match (moment, self.passes_at(moment), self.current(moment)) {
            (Moment::Start, ..) => Narration::new(
                "Dominators",
                Prose::from(PURPOSE)
                    .and("Every set starts as all the blocks, and can only shrink."),
            )
            .with("dom(B)", "{B} ∪ (∩ dom(P), each predecessor P)"),
            (Moment::Step(visit, _), Some(passes), _) => self.visit(&passes, *visit),
            (Moment::Phase(visits), Some(passes), _) => {
                passes.summary(passes.trace.schedule.round_of(visits.start))
            }
            (.., Some(block)) => self.link(block),
            (Moment::Phase(_), ..) => Narration::new(
                "The dominator tree",
                "Each block hangs from its immediate dominator. Its dominators are itself and the \
                 blocks above it.",
            ),
            _ => {
                let (title, rule) = match self.passes() {
                    Some(passes) => (passes.tally(), passes.rule()),
                    None => (
                        "Dominators".into(),
                        "This graph is too large to step through the sets; the tree comes from \
                         Lengauer and Tarjan's algorithm."
                            .into(),
                    ),
                };
                Narration::new(
                    title,
                    Prose::from(PURPOSE).and(rule).and("Pick a block to see what it dominates."),
                )
            }
        }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (study, dominators) = (&*self.graph.study, &self.graph.dominators);
        let Some(passes) = self.passes_at(moment) else {
            let cells = |block| {
                let parent = dominators.immediate(block).map_or(Some("–"), |parent| {
                    self.is_linked(moment, block).then(|| study.name(parent))
                });
                vec![Some(self.set(moment, block)).into(), parent.into()]
            };
            return self
                .graph
                .table("Dominators", &["dominators", "immediate"], window, cells)
                .at(self.current(moment).map(BlockId::index));
        };
        let visits = moment.news(&self.phases);
        let all = study.cfg.blocks.indices().rev().take(SetView::BRIEF).collect();
        let column = Column { longest: study.body.widths(&all), ..Column::titled("dom") };
        let (rounds, columns) = passes.columns(&visits, window, Vec::new(), &[column]);

        let cells = |block: BlockId| {
            let turn = passes.trace.schedule.turn_of(block);
            let cell = |round| {
                if study.cfg.blocks[block].reachable {
                    passes.cell(&visits, round, turn, Side::Out)
                } else {
                    Cell::from(Some("–"))
                }
            };
            rounds.clone().map(cell).collect()
        };
        Table {
            columns,
            ..self
                .graph
                .table("Dominators", &[], window, cells)
                .at(self.current(moment).map(BlockId::index))
        }
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let mut question = self.narrate(&Moment::Step(step, None)).left_open();
        question.equation.retain(|line| !line.left.contains('−'));
        let Some(passes) = self.passes_at(&Moment::Step(step, None)) else { return question };
        let (study, block) = (passes.study, passes.trace.schedule.block(step));
        let sources =
            study.cfg.predecessors(block).filter(|&source| study.cfg.blocks[source].reachable);
        let given = |source| {
            (format!("dom({})", study.name(source)), passes.read_by(step, source, Side::Out))
        };
        passes.giving(question, sources.collect::<BlockSet>().iter().map(given))
    }

    fn inspect(&self, moment: &Moment, selection: Selection) -> Option<Card> {
        let card = self.graph.card(selection)?;
        let caveat =
            self.passes_at(moment).map(|_| "This is about the final sets, not those at this step.");
        Some(Card { text: Prose::from(caveat).and(card.text), ..card })
    }

    fn room(&self, _block: BlockId) -> Room {
        let cfg = &self.graph.study.cfg;
        let all = cfg.blocks.indices().rev().take(SetView::BRIEF).collect();
        // No member is ever new, so none needs room for its mark.
        let widths = cfg
            .body
            .widths(&all)
            .into_iter()
            .map(|width| width.saturating_sub(1))
            .take(16)
            .collect();
        Room { top: vec![widths], set_name: 3, tag: LONGEST_TAG, ..Room::default() }
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        Content { top: Some(("dom".into(), self.set(moment, block))), ..Content::default() }
    }

    fn figure(&self, moment: &Moment, _selection: Option<Selection>) -> Option<Figure> {
        let tree = &self.graph.dominators;
        self.passes_at(moment).is_none().then(|| {
            self.graph.tree("Dominator tree", tree, None, self.current(moment), |block| {
                self.is_linked(moment, block)
            })
        })?
    }
}
