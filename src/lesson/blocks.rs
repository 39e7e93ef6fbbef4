//! The Blocks lesson: find each leader, then add each edge.

use std::rc::Rc;

use super::prose::{self, agree, called, count, opening, or_none, place, sentences};
use super::{
    Built, Card, CardLine, Column, Lesson, Moment, Narration, Phases, Row, Selection, Spotlight,
    Table, Tone, Window,
};
use crate::cfg::{BlockId, Cfg, Departure, EdgeId, EdgeKind, Leader, Leaders};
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

    fn start(&self) -> Narration {
        let rule = match self.study.options.leaders {
            Leaders::Labels => {
                "the first statement, every label or jump target, and every statement after a jump"
            }
            Leaders::Targets => {
                "the first statement, every jump target, and every statement after a jump"
            }
            Leaders::Statements => "with one node for each statement, every statement is one",
        };
        Narration::new(
            "Blocks and edges",
            format!(
                "A basic block is a run of statements that control enters only at the top and \
                 leaves only at the bottom. Each starts at a leader: {rule}."
            ),
        )
    }

    /// Every rule that makes `leader` one: its name, and how it applies here.
    fn rules(&self, leader: &Leader) -> Vec<(&'static str, String)> {
        let study = &*self.study;
        let statements = &study.function.statements;
        let tags = &statements[leader.statement].tags;
        let mut rules = Vec::new();
        if leader.is_first {
            rules.push(("first statement", "it is the first statement".into()));
        }
        if let Some(heading) = &tags.heading {
            rules.push(("heading", format!("it is under the heading {heading}")));
        }
        if let Some(jumper) = leader.target_of {
            rules.push(("jump target", format!("{} jumps to it", place(study, jumper))));
        } else if let Some(label) = tags.label.as_ref().filter(|_| leader.is_labelled) {
            rules.push(("label", format!("it has the label {label}")));
        }
        if leader.follows_jump {
            let (rule, what) = match statements[leader.statement - 1].flow {
                Flow::Return(_) => ("after a return", "a return"),
                Flow::Halt => ("after a halt", "a halt"),
                _ => ("after a jump", "a jump"),
            };
            rules.push((rule, format!("it comes right after {what}")));
        }
        if let Some(reason) = tags.leads.filter(|_| rules.is_empty()) {
            rules.push(("the code's own structure", reason.into()));
        } else if rules.is_empty() && study.options.leaders != Leaders::Statements {
            rules.push(("test", "each test has a block of its own".into()));
        } else if rules.is_empty() {
            rules.push(("every statement", "every statement is a node of its own".into()));
        }
        rules
    }

    fn leader(&self, id: BlockId, part: Option<usize>) -> Narration {
        let study = &*self.study;
        let block = &study.cfg.blocks[id];
        let (first, name) = (block.leader.statement, called(study, id));
        let statement = first + part.unwrap_or(0);
        let this = opening(&place(study, statement));
        let mut narration = if statement == first {
            let (rules, reasons): (Vec<_>, Vec<_>) = self.rules(&block.leader).into_iter().unzip();
            let extent = match block.last == first {
                _ if part.is_some() => format!("It starts {name}."),
                true => format!("{} is this statement alone.", opening(&name)),
                false => {
                    format!("{} runs from here to {}.", opening(&name), place(study, block.last))
                }
            };
            Narration::new(
                format!("Leader of {name}: {}", rules.join(", ")),
                format!("{this} is a leader: {}. {extent}", prose::list(reasons)),
            )
        } else {
            let reason =
                match (study.options.leaders, &study.function.statements[statement].tags.label) {
                    (Leaders::Statements, _) => {
                        "a label, a phi or a line of arrows is not a node by itself".into()
                    }
                    (_, Some(label)) => {
                        format!("nothing jumps to its label, {label}, and it follows no jump")
                    }
                    (_, None) => "nothing jumps to it, and it follows no jump".into(),
                };
            Narration::new(
                format!("{this} stays in {name}"),
                format!("It is not a leader: {reason}."),
            )
        };
        narration.spotlight =
            Spotlight { current: Some(id), statements: vec![statement], ..Spotlight::default() };
        narration
    }

    fn edge(&self, Way { from, leads, .. }: Way) -> Narration {
        let study = &*self.study;
        let block = &study.cfg.blocks[from];
        let (last, name) = (&study.function.statements[block.last], called(study, from));
        let subject = |departure: &Departure| match &departure.guard {
            Some(guard) => format!("When {}, {}", guard.holds, place(study, block.last)),
            None => opening(&place(study, block.last)),
        };
        let mut spotlight =
            Spotlight { current: Some(from), statements: vec![block.last], ..Spotlight::default() };
        let (title, text) = match leads {
            Leads::Along(id) => {
                let edge = &study.cfg.edges[id];
                let (to, subject) = (called(study, edge.to), subject(&edge.departure));
                let leader = place(study, study.cfg.blocks[edge.to].leader.statement);
                let (rule, text) = match (edge.departure.kind, &edge.departure.guard) {
                    _ if last.action == Action::Arrows => {
                        ("Jump", format!("{subject} lists {to} as a successor."))
                    }
                    (EdgeKind::Exception, _) => (
                        "Exception",
                        format!(
                            "Any statement of {name} may raise an exception, and control then goes \
                             to {to}."
                        ),
                    ),
                    (EdgeKind::Jump, _) => {
                        ("Jump", format!("{subject} jumps to {leader}, the leader of {to}."))
                    }
                    (_, Some(_)) => (
                        "Fall-through",
                        format!("{subject} does not jump, and control falls through to {to}."),
                    ),
                    (_, None) => (
                        "Fall-through",
                        format!("{subject} is not a jump, so control falls through to {to}."),
                    ),
                };
                let is_parallel = block
                    .outgoing
                    .iter()
                    .any(|&other| other < id && study.cfg.edges[other].to == edge.to);
                let remark = if is_parallel {
                    "That makes two edges between the same blocks, and both stay."
                } else {
                    ""
                };
                spotlight.edges.push((id, Tone::Source, None));
                spotlight.blocks.push((edge.to, Tone::Source));
                (
                    format!("{rule} edge {} → {}", study.name(from), study.name(edge.to)),
                    sentences([text, remark.into()]),
                )
            }
            Leads::Out(exit) => {
                let how = match (&last.flow, block.exits[exit].kind) {
                    (Flow::Return(_), _) => "returns",
                    (Flow::Halt, _) => "stops the program",
                    (_, EdgeKind::Jump | EdgeKind::Exception) => "jumps out of the function",
                    (_, EdgeKind::Fallthrough) => "goes on, and there is nothing after it",
                };
                let text = format!(
                    "{} {how}. That makes no edge to any block; where EXIT is drawn, it leads \
                     there.",
                    subject(&block.exits[exit])
                );
                (format!("{} leaves the function", opening(&name)), text)
            }
            Leads::Nowhere => (
                format!("{} has no way out", opening(&name)),
                "Its arrows list no successor.".into(),
            ),
        };
        Narration { spotlight, ..Narration::new(title, text) }
    }

    fn answer(&self) -> Narration {
        let cfg = &self.study.cfg;
        let (nodes, arrows) = cfg.totals_with_entry_and_exit();
        let rule = match self.study.options.leaders {
            Leaders::Labels => {
                "A block starts at the first statement, at every label or jump target, and after \
                 every jump."
            }
            Leaders::Targets => {
                "A block starts at the first statement, at every jump target, and after every jump."
            }
            Leaders::Statements => "Every statement is a node of its own.",
        };
        let unreachable: Vec<_> =
            cfg.blocks.indices().filter(|&block| !cfg.blocks[block].reachable).collect();
        let remark = (!unreachable.is_empty()).then(|| {
            let names = opening(&prose::blocks(&self.study, unreachable.iter().copied()));
            format!(
                "{names} {} unreachable: no path from the entry gets there.",
                agree(unreachable.len(), "is", "are")
            )
        });
        Narration::new(
            format!("{}, {}", count(cfg.blocks.len(), "block"), count(cfg.edges.len(), "edge")),
            sentences([
                format!(
                    "The graph shows every way that control can move through the program. {rule}"
                ),
                format!("With ENTRY and EXIT counted there are {nodes} nodes and {arrows} edges."),
                remark.unwrap_or_default(),
            ]),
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
            Moment::Start => self.start(),
            Moment::Step(step, part) => match self.way(*step) {
                Some(way) => self.edge(way),
                None => self.leader(BlockId::new(*step as usize), *part),
            },
            Moment::Phase(steps) if steps.start == 0 => {
                let leaders = cfg.blocks.iter().map(|block| block.leader.statement);
                let text = format!(
                    "Each block runs from its leader up to the next. They are at {}.",
                    prose::list(leaders.clone().map(|id| place(&self.study, id)))
                );
                let spotlight = Spotlight { statements: leaders.collect(), ..Spotlight::default() };
                Narration { spotlight, ..Narration::new(count(cfg.blocks.len(), "leader"), text) }
            }
            Moment::Phase(_) => Narration::new(
                count(cfg.edges.len(), "edge"),
                "A block's last statement decides its edges: a conditional jump has two, goto has \
                 one, return has none, and anything else falls through.",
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
                self.rules(&block.leader).into_iter().map(|(rule, _)| rule).collect();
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

    fn inspect(&self, selection: Selection) -> Option<Card> {
        let id = selection.block_in(&self.study.cfg)?;
        let reasons =
            self.rules(&self.study.cfg.blocks[id].leader).into_iter().map(|(_, reason)| reason);
        let leader = opening(&place(&self.study, self.study.cfg.blocks[id].leader.statement));
        Some(Card {
            text: format!("{leader} is its leader: {}.", prose::list(reasons)),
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
    Card { title: opening(&called(study, id)), text: String::new(), lines, spotlight }
}
