//! The Blocks lesson: find each leader, then add each edge.

use std::rc::Rc;

use super::leaders::{leader_rule, rules, why_leader, why_not_leader};
use crate::cfg::{Departure, EdgeId, EdgeKind, Leader};
use crate::ir::{Action, BlockId, Flow, PerBlock, StmtId};
use crate::lesson::engine::prose::{self, called, count, opening, place};
use crate::lesson::engine::{
    About, Absent, Card, Column, Group, Kind, Lesson, Moment, Narration, Noun, Phases, Prose, Row,
    Selection, Spotlight, Stage, Table, Tone, Topic, Window, block_card, extent, say,
};
use crate::study::Study;

pub const TOPIC: Topic = Topic::new(
    "blocks",
    "Basic blocks",
    ABOUT,
    Kind::Lesson(|study, _| Ok(Box::new(Blocks::of(study)))),
)
.practised_in(&[Stage::Leaders]);

const ABOUT: About = About {
    group: Group::Translate,
    why: "Every analysis works on a graph of straight runs of code, so finding those comes \
          first.",
    keywords: "leaders control-flow graph CFG flow graph edges partition unreachable",
    examples: &[
        "largest.tac",
        "numbered.tac",
        "unreachable.tac",
        "two-edges.tac",
        "picture.tac",
        "functions.tac",
        "grades.c",
        "triangle.bril",
        "average.py",
    ],
    terms: &[
        ("leader because", "A leader is the first statement of a block."),
        ("successors", "The blocks that can run next."),
    ],
};

struct Blocks {
    study: Rc<Study>,
    leaders: PerBlock<Leader>,
    phases: Phases,
    /// The steps of the second phase, block by block.
    ways: Vec<Outlet>,
}

/// A way out of a block.
#[derive(Clone, Copy)]
struct Outlet {
    from: BlockId,
    leads: Leads,
    /// How many edges there are once this step is done.
    edges_so_far: usize,
}

#[derive(Clone, Copy)]
enum Leads {
    Along(EdgeId),
    /// Out of the function, by this one of the block's exits.
    Out(usize),
    /// The block's arrows list no successor.
    Nowhere,
}

impl Blocks {
    fn of(study: &Rc<Study>) -> Self {
        let (mut ways, mut edges_so_far) = (Vec::new(), 0);
        for (from, block) in study.cfg.blocks.iter_enumerated() {
            let edges = block.outgoing.iter().map(|&edge| Leads::Along(edge));
            let mut leads: Vec<_> = edges.chain((0..block.exits.len()).map(Leads::Out)).collect();
            if leads.is_empty() {
                leads.push(Leads::Nowhere);
            }
            for leads in leads {
                edges_so_far += usize::from(matches!(leads, Leads::Along(_)));
                ways.push(Outlet { from, leads, edges_so_far });
            }
        }
        let phases =
            Phases::default().then("Leaders", study.cfg.blocks.len()).then("Edges", ways.len());
        Self { study: Rc::clone(study), leaders: study.leaders().into(), phases, ways }
    }

    /// The way that a step of the second phase adds.
    fn way(&self, step: u64) -> Option<Outlet> {
        (step as usize).checked_sub(self.study.cfg.blocks.len()).map(|index| self.ways[index])
    }

    /// How many blocks and edges there are so far, and how many blocks have all their ways out.
    fn built(&self, moment: &Moment) -> [usize; 3] {
        let blocks = self.study.cfg.blocks.len();
        let done = moment.news(&self.phases).end as usize;
        let ways = done.saturating_sub(blocks);
        [
            done.min(blocks),
            ways.checked_sub(1).map_or(0, |last| self.ways[last].edges_so_far),
            self.ways.get(ways).map_or(blocks, |next| next.from.index()),
        ]
    }

    /// A block's last statement.
    fn last(&self, block: BlockId) -> StmtId {
        self.study.body.last(block).unwrap_or(self.leaders[block].statement)
    }

    fn leader(&self, id: BlockId, part: Option<usize>) -> Narration {
        let (study, leader) = (&*self.study, &self.leaders[id]);
        let (statement, name) = (study.body.code(id)[part.unwrap_or(0)], called(study, id));
        let narration = if statement == leader.statement {
            let rules: Vec<_> = rules(study, leader).into_iter().map(|(rule, _)| rule).collect();
            let extent = match self.last(id) == statement {
                _ if part.is_some() => say!(study, "It starts {}.", id),
                true => say!(study, "{} is this statement alone.", id),
                false => say!(study, "{} runs from here to {}.", id, self.last(id)),
            };
            Narration::new(
                format!("Leader of {name}: {}", rules.join(", ")),
                why_leader(study, leader).and(extent),
            )
        } else {
            let title = format!("{} stays in {name}", opening(&place(study, statement)));
            Narration::new(title, why_not_leader(study, statement))
        };
        narration.lighting(Spotlight { statements: vec![statement], ..Spotlight::on(id) })
    }

    fn edge(&self, Outlet { from, leads, .. }: Outlet) -> Narration {
        let (study, block) = (&*self.study, &self.study.cfg.blocks[from]);
        let name = opening(&called(study, from));
        let spotlight = Spotlight { statements: vec![self.last(from)], ..Spotlight::on(from) };
        match leads {
            Leads::Along(id) => {
                let edge = &study.cfg.edges[id];
                let rule = match edge.departure.kind {
                    EdgeKind::Exception => "Exception",
                    EdgeKind::Jump => "Jump",
                    EdgeKind::Fallthrough => "Fall-through",
                };
                let earlier = block
                    .outgoing
                    .iter()
                    .filter(|&&other| other <= id && study.cfg.edges[other].to == edge.to);
                let parallel = Some(earlier.count()).filter(|&edges| edges > 1).map(|edges| {
                    say!(
                        study,
                        "That makes {} from {} to {}, and each stays.",
                        Noun::count(edges, "edge"),
                        from,
                        edge.to
                    )
                });
                let text = self.departure(from, &edge.departure, Some(edge.to)).and(parallel);
                Narration::new(format!("{rule} edge {}", prose::edge(study, id)), text).lighting(
                    spotlight.with_edges([id], Tone::Source).with_blocks([edge.to], Tone::Source),
                )
            }
            Leads::Out(exit) => {
                let text = self
                    .departure(from, &block.exits[exit], None)
                    .and("That makes no edge to any block; where EXIT is drawn, it leads there.");
                Narration::new(format!("{name} leaves the function"), text).lighting(spotlight)
            }
            Leads::Nowhere => Narration::new(
                format!("{name} has no way out"),
                say!(study, "{} has no successor.", from),
            )
            .lighting(spotlight),
        }
    }

    /// How and when control goes from a block `to` another, or else out of the function.
    fn departure(&self, from: BlockId, departure: &Departure, to: Option<BlockId>) -> Prose {
        let (study, id) = (&*self.study, self.last(from));
        let last = &study.body.statements[id];
        let how = match (departure.kind, &last.flow, to) {
            (EdgeKind::Exception, _, Some(to)) => {
                return say!(
                    study,
                    "Any statement of {} may raise an exception, and control then goes to {}.",
                    from,
                    to
                );
            }
            (.., Some(to)) if last.action == Action::Arrows => {
                say!(study, "{} lists {} as a successor", id, to)
            }
            (_, Flow::AnyOf { .. }, Some(to)) => say!(study, "{} may go on to {}", id, to),
            (EdgeKind::Jump, _, Some(to)) => {
                say!(study, "{} jumps to {}, the leader of {}", id, self.leaders[to].statement, to)
            }
            (_, Flow::Next, Some(to)) if study.body.listing.onward_from(id).is_some() => {
                say!(study, "{} ends a body, so control goes on to {} with no jump written", id, to)
            }
            (_, Flow::Next, Some(to)) => {
                say!(study, "{} is not a jump, so control falls through to {}", id, to)
            }
            (.., Some(to)) => {
                say!(study, "{} does not jump, and control falls through to {}", id, to)
            }
            (_, Flow::Return(_), None) => say!(study, "{} returns", id),
            (_, Flow::Halt(_), None) if last.calls() => {
                say!(study, "{} makes a call, and control does not come back", id)
            }
            (_, Flow::Halt(_), None) => say!(study, "{} stops the program", id),
            (_, Flow::AnyOf { .. }, None) => say!(study, "{} may leave the function", id),
            (EdgeKind::Fallthrough, _, None) => {
                say!(study, "{} goes on, and there is nothing after it", id)
            }
            (.., None) => say!(study, "{} jumps out of the function", id),
        };
        match &departure.guard {
            Some(guard) => say!(study, "When {}, {}.", &*study.holds(guard), how),
            None => say!(study, "{}.", how),
        }
    }

    fn answer(&self) -> Narration {
        let (study, cfg) = (&*self.study, &self.study.cfg);
        let (nodes, arrows) = cfg.totals_with_entry_and_exit();
        let unreachable: Vec<_> =
            cfg.blocks.indices().filter(|&block| !cfg.blocks[block].reachable).collect();
        let text =
            Prose::from("The graph shows every way that control can move through the program.")
                .and(leader_rule(study))
                .and(say!(
                    study,
                    "With ENTRY and EXIT counted there are {} nodes and {} edges.",
                    nodes,
                    arrows
                ))
                .and(say!(
                    study,
                    "{} {is|are} unreachable: no path from the entry gets there.",
                    unreachable
                ));
        Narration::new(
            format!("{}, {}", count(cfg.blocks.len(), "block"), count(cfg.edges.len(), "edge")),
            text,
        )
    }
}

impl Lesson for Blocks {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn parts(&self, step: u64) -> usize {
        self.study.body.blocks.raw.get(step as usize).map_or(1, |block| block.statements.len())
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let cfg = &self.study.cfg;
        let mut narration = match moment {
            Moment::Start => {
                let text = Prose::from(
                    "A basic block is a run of statements that control enters only at the top and \
                     leaves only at the bottom. Its first statement is its leader.",
                );
                Narration::new("Blocks and edges", text.and(leader_rule(&self.study)))
            }
            Moment::Step(step, part) => match self.way(*step) {
                Some(way) => self.edge(way),
                None => self.leader(BlockId::new(*step as usize), *part),
            },
            Moment::Phase(steps) if steps.start == 0 => {
                let leaders: Vec<_> = self.leaders.iter().map(|leader| leader.statement).collect();
                let text = say!(
                    self.study,
                    "Each block runs from its leader up to the next. They are at {}.",
                    leaders.clone()
                );
                let spotlight = Spotlight { statements: leaders, ..Spotlight::default() };
                Narration { spotlight, ..Narration::new(count(cfg.blocks.len(), "leader"), text) }
            }
            Moment::Phase(_) => Narration::new(
                count(cfg.edges.len(), "edge"),
                "A block's last statement decides its edges: a conditional jump has two, goto has \
                 one, return has none, and a plain statement falls through.",
            ),
            Moment::Answer => return self.answer(),
        };
        let [blocks, edges, finished] = self.built(moment);
        narration.spotlight.absent = Absent::beyond(cfg, blocks, edges, finished);
        narration
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (study, [blocks, edges, finished]) = (&*self.study, self.built(moment));
        let row = |index: usize| {
            let id = BlockId::new(index);
            let block = &study.cfg.blocks[id];
            let rules: Vec<_> =
                rules(study, &self.leaders[id]).into_iter().map(|(rule, _)| rule).collect();
            let added = block.outgoing.iter().filter(|edge| edge.index() < edges);
            let exit = (block.can_exit() && index < finished).then_some("exit");
            let successors: Vec<_> = added
                .map(|&edge| study.name(study.cfg.edges[edge].to))
                .take(12)
                .chain(exit)
                .collect();
            let more = if block.outgoing.len() > 12 { " …" } else { "" };
            let cells = [extent(study, id), rules.join(", "), successors.join(" ") + more];
            Row::of_block(study, id, cells.map(|text| Some(text).into()))
        };
        let columns = ["lines", "leader because", "successors"].map(Column::titled).into();
        let current_row = match *moment {
            Moment::Step(step, _) => {
                Some(self.way(step).map_or(step as usize, |way| way.from.index()))
            }
            _ => None,
        };
        Table {
            current_row,
            ..Table::new("Blocks and their successors", columns, blocks, window, row)
        }
    }

    fn question(&self, step: u64, part: Option<usize>) -> Narration {
        let study = &*self.study;
        match (self.way(step), part) {
            (Some(Outlet { from, .. }), _) => Narration::asking(
                format!("Where can control go from {}?", called(study, from)),
                Some(from),
            ),
            (None, Some(part)) => {
                let statement = study.body.blocks[step as usize].statements[part];
                Narration::asking(format!("Is {} a leader?", place(study, statement)), None)
            }
            (None, None) => Narration::asking("Which is the next leader?", None),
        }
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        let id = selection.block_in(&self.study.cfg)?;
        Some(Card {
            text: why_leader(&self.study, &self.leaders[id]),
            ..block_card(&self.study, id, &Absent::default())
        })
    }
}
