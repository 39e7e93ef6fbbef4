//! The Blocks lesson: find each leader, then add each edge.

use std::rc::Rc;

use super::leaders::{leader_rule, rules, why_leader, why_not_leader};
use super::prose::{self, called, count, opening, or_none, place};
use super::{
    Built, Card, CardLine, Column, Lesson, Moment, Narration, Noun, Phases, Prose, Row, Selection,
    Spotlight, Table, Tone, Window, say,
};
use crate::cfg::{BlockId, Cfg, Departure, EdgeId, EdgeKind};
use crate::ir::{Action, Flow};
use crate::study::Study;

pub struct Blocks {
    study: Rc<Study>,
    phases: Phases,
    /// The steps of the second phase, block by block.
    ways: Vec<Way>,
}

/// A way out of a block.
#[derive(Clone, Copy)]
struct Way {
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
    pub fn of(study: &Rc<Study>) -> Self {
        let (mut ways, mut edges_so_far) = (Vec::new(), 0);
        for (from, block) in study.cfg.blocks.iter_enumerated() {
            let edges = block.outgoing.iter().map(|&edge| Leads::Along(edge));
            let mut leads: Vec<_> = edges.chain((0..block.exits.len()).map(Leads::Out)).collect();
            if leads.is_empty() {
                leads.push(Leads::Nowhere);
            }
            for leads in leads {
                edges_so_far += usize::from(matches!(leads, Leads::Along(_)));
                ways.push(Way { from, leads, edges_so_far });
            }
        }
        let phases =
            Phases::default().then("Leaders", study.cfg.blocks.len()).then("Edges", ways.len());
        Self { study: Rc::clone(study), phases, ways }
    }

    /// The way that a step of the second phase adds.
    fn way(&self, step: u64) -> Option<Way> {
        (step as usize).checked_sub(self.study.cfg.blocks.len()).map(|index| self.ways[index])
    }

    fn built(&self, moment: &Moment) -> Built {
        let blocks = self.study.cfg.blocks.len();
        let done = moment.news(&self.phases).end as usize;
        let ways = done.saturating_sub(blocks);
        Built {
            blocks: done.min(blocks),
            edges: ways.checked_sub(1).map_or(0, |last| self.ways[last].edges_so_far),
            finished: self.ways.get(ways).map_or(blocks, |next| next.from.index()),
        }
    }

    fn leader(&self, id: BlockId, part: Option<usize>) -> Narration {
        let (study, block) = (&*self.study, &self.study.cfg.blocks[id]);
        let (statement, name) = (block.leader.statement + part.unwrap_or(0), called(study, id));
        let narration = if statement == block.leader.statement {
            let rules: Vec<_> =
                rules(study, &block.leader).into_iter().map(|(rule, _)| rule).collect();
            let extent = match block.last == statement {
                _ if part.is_some() => say!(study, "It starts {}.", id),
                true => say!(study, "{} is this statement alone.", id),
                false => say!(study, "{} runs from here to {}.", id, block.last),
            };
            Narration::new(
                format!("Leader of {name}: {}", rules.join(", ")),
                why_leader(&self.study, &block.leader).and(extent),
            )
        } else {
            let title = format!("{} stays in {name}", opening(&place(study, statement)));
            Narration::new(title, why_not_leader(study, statement))
        };
        narration.lighting(Spotlight { statements: vec![statement], ..Spotlight::on(id) })
    }

    fn edge(&self, Way { from, leads, .. }: Way) -> Narration {
        let (study, block) = (&*self.study, &self.study.cfg.blocks[from]);
        let name = opening(&called(study, from));
        let spotlight = Spotlight { statements: vec![block.last], ..Spotlight::on(from) };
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
        let (study, id) = (&*self.study, self.study.cfg.blocks[from].last);
        let last = &study.function.statements[id];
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
                say!(
                    study,
                    "{} jumps to {}, the leader of {}",
                    id,
                    study.cfg.blocks[to].leader.statement,
                    to
                )
            }
            (_, Flow::Next, Some(to)) => {
                say!(study, "{} is not a jump, so control falls through to {}", id, to)
            }
            (.., Some(to)) => {
                say!(study, "{} does not jump, and control falls through to {}", id, to)
            }
            (_, Flow::Return(_), None) => say!(study, "{} returns", id),
            (_, Flow::Halt, None) if last.calls() => {
                say!(study, "{} makes a call, and control does not come back", id)
            }
            (_, Flow::Halt, None) => say!(study, "{} stops the program", id),
            (_, Flow::AnyOf { .. }, None) => say!(study, "{} may leave the function", id),
            (EdgeKind::Fallthrough, _, None) => {
                say!(study, "{} goes on, and there is nothing after it", id)
            }
            (.., None) => say!(study, "{} jumps out of the function", id),
        };
        match &departure.guard {
            Some(guard) => say!(study, "When {}, {}.", &*guard.holds, how),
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
    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn parts(&self, step: u64) -> usize {
        self.study.cfg.blocks.raw.get(step as usize).map_or(1, |block| block.statements().len())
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
                let leaders: Vec<_> =
                    cfg.blocks.iter().map(|block| block.leader.statement).collect();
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
        narration.spotlight.built = Some(self.built(moment));
        narration
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (study, built) = (&*self.study, self.built(moment));
        let row = |index: usize| {
            let id = BlockId::new(index);
            let block = &study.cfg.blocks[id];
            let rules: Vec<_> =
                rules(study, &block.leader).into_iter().map(|(rule, _)| rule).collect();
            let added = block.outgoing.iter().filter(|edge| edge.index() < built.edges);
            let exit = (block.can_exit() && index < built.finished).then_some("exit");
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
            ..Table::new("Blocks and their successors", columns, built.blocks, window, row)
        }
    }

    fn question(&self, step: u64, part: Option<usize>) -> Narration {
        let study = &*self.study;
        match (self.way(step), part) {
            (Some(Way { from, .. }), _) => Narration::asking(
                format!("Where can control go from {}?", called(study, from)),
                Some(from),
            ),
            (None, Some(part)) => {
                let statement = study.cfg.blocks[step as usize].leader.statement + part;
                Narration::asking(format!("Is {} a leader?", place(study, statement)), None)
            }
            (None, None) => Narration::asking("Which is the next leader?", None),
        }
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        let id = selection.block_in(&self.study.cfg)?;
        Some(Card {
            text: why_leader(&self.study, &self.study.cfg.blocks[id].leader),
            ..card(&self.study, id)
        })
    }
}

/// `4–5`
fn extent(study: &Study, id: BlockId) -> String {
    let block = &study.cfg.blocks[id];
    let [first, last] = [block.leader.statement, block.last].map(|id| prose::number(study, id));
    if first == last { first } else { format!("{first}–{last}") }
}

/// Where a block is, and what it is joined to.
pub fn card(study: &Study, id: BlockId) -> Card {
    let cfg = &study.cfg;
    let entry = (id == Cfg::ENTRY).then(|| "the entry".into());
    let exit = cfg.blocks[id].can_exit().then(|| "the exit".into());
    let predecessors =
        entry.into_iter().chain(cfg.predecessors(id).map(|block| called(study, block)));
    let successors = cfg.successors(id).map(|block| called(study, block)).chain(exit);
    let lines = vec![
        CardLine::new("lines", extent(study, id)),
        CardLine::new("predecessors", or_none(prose::list(predecessors))),
        CardLine::new("successors", or_none(prose::list(successors))),
    ];
    let spotlight = Spotlight { blocks: vec![(id, Tone::Evidence)], ..Spotlight::default() };
    Card { title: opening(&called(study, id)), text: Prose::default(), lines, spotlight }
}
