//! Leaders, edges and paths.

use crate::support::ENTRY;
use tacflow::cfg::{Departure, EdgeKind, Leaders};
use tacflow::ir::{Action, BlockId, Flow, StmtId, Target};
use tacflow::lesson::{Narration, Tone};

use super::Check;
use super::scene::{Ids, Said, ids};

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("A block starts at the first statement, at every label or jump target, and after every jump or return.",
        |s| s.leaders_are(|id| s.always_leads(id) || s.body.listing.statements[id].tags.label.is_some())),
    ("A block starts at the first statement, at every jump target, and after every jump or return.",
        |s| s.leaders_are(|id| s.always_leads(id))),
    ("One also starts {}.", |s| s.body.statements.indices().any(|id| s.leads_for(id, s.words(0)))),
    ("Every statement is a node of its own.",
        |s| s.cfg.blocks.len() == s.body.statements.len() || s.others("But a label").count() == 1),
    ("But a label on its own starts the node of the statement after it, and phis and arrows join the statement above them.",
        |s| s.body.statements.indices().all(|id| s.is_leader(id) || s.joins(id))),
    ("{} is a leader: {}.", |s| s.is_leader(s.id(0))),
    ("it is the first statement", |s| s.leader() == 0),
    ("it is under the heading {}", |s| s.body.listing.statements[s.leader()].tags.heading.as_deref() == Some(s.words(0))),
    ("{} jumps to it", |s| s.jumps(s.id(0), s.leader())),
    ("control comes to it from {}", |s| s.goes_on_to(s.id(0)) == Some(Target::At(s.leader()))),
    ("control does not come to it from {}, which is before it",
        |s| s.id(0) + 1 == s.leader() && s.goes_on_to(s.id(0)) != Some(Target::At(s.leader())) && !s.jumps(s.id(0), s.leader())),
    ("it has a label of its own", |s| s.body.listing.statements[s.leader()].tags.heading.is_some()),
    ("it has the label {}", |s| s.body.listing.statements[s.leader()].tags.label.as_deref() == Some(s.words(0))),
    ("it comes right after a {}", |s| match s.body.statements[s.leader() - 1].flow {
        Flow::Next => false,
        Flow::Return(_) => s.words(0) == "return",
        Flow::Halt(_) => s.words(0) == "halt",
        _ => s.words(0) == "jump",
    }),
    ("every statement is a node of its own", |s| s.study.options.leaders == Leaders::Statements),
    ("each test has a block of its own", |s| s.leads_for(s.leader(), "at every test")),
    ("{} is not a leader: a label, a phi or a line of arrows is not a node by itself.",
        |s| !s.is_leader(s.id(0)) && s.joins(s.id(0))),
    ("{} is not a leader: nothing jumps to its label, {}, and it follows no jump.",
        |s| !s.is_leader(s.id(0)) && !s.always_leads(s.id(0)) && s.body.listing.statements[s.id(0)].tags.label.as_deref() == Some(s.words(1))),
    ("{} is not a leader: nothing jumps to it, and it follows no jump.", |s| !s.is_leader(s.id(0)) && !s.always_leads(s.id(0))),
    ("It starts {}.", |s| s.body.code(s.block(0))[0] == s.leader()),
    ("{} is this statement alone.", |s| s.body.each(s.block(0)).eq([s.leader()])),
    ("{} runs from here to {}.", |s| (s.body.code(s.block(0))[0], s.body.last(s.block(0))) == (s.leader(), Some(s.id(1)))),
    ("Each block runs from its leader up to the next. They are at {}.",
        |s| s.ids(0) == ids(s.body.statements.indices().filter(|&id| s.is_leader(id)))),
    ("With ENTRY and EXIT counted there are {} nodes and {} edges.", |s| {
        let ways: usize = s.cfg.blocks.iter().map(|block| block.outgoing.len() + block.exits.len()).sum();
        (s.number(0), s.number(1)) == (s.cfg.blocks.len() + 2, ways + 1)
    }),
    ("{} {is|are} unreachable: no path from the entry gets there.", |s| s.ids(0) == s.blocks_where(|block| !s.is_reached(block))),

    ("That makes {} from {} to {}, and each stays.", |s| (2..=s.edges(s.block(1), s.block(2)).count()).contains(&s.number(0))),
    ("{} has no successor.", |s| s.cfg.successors(s.block(0)).count() == 0),
    ("Any statement of {} may raise an exception, and control then goes to {}.", |s| s.goes_by(EdgeKind::Exception)),
    ("{} lists {} as a successor", |s| s.statement(0).action == Action::Arrows && s.may_go_on()),
    ("{} may go on to {}", |s| s.may_go_on()),
    ("{} jumps to {}, the leader of {}", |s| s.jumps(s.id(0), s.id(1)) && s.body.code(s.block(2))[0] == s.id(1)),
    ("{} is not a jump, so control falls through to {}", |s| s.statement(0).flow == Flow::Next && s.is_next(s.id(0), s.block(1))),
    ("{} ends a body, so control goes on to {} with no jump written",
        |s| s.statement(0).flow == Flow::Next && s.is_next(s.id(0), s.block(1)) && s.body.code(s.block(1))[0] != s.id(0) + 1),
    ("{} does not jump, and control falls through to {}", |s| s.statement(0).flow.falls_through() && s.is_next(s.id(0), s.block(1))),
    ("{} returns", |s| matches!(s.statement(0).flow, Flow::Return(_))),
    ("{} makes a call, and control does not come back", |s| matches!(s.statement(0).flow, Flow::Halt(_)) && s.statement(0).calls()),
    ("{} stops the program", |s| matches!(s.statement(0).flow, Flow::Halt(_))),
    ("{} may leave the function", |s| s.statement(0).flow.targets().any(|&to| to == Target::Exit)),
    ("{} jumps out of the function", |s| s.statement(0).flow.targets().any(|&to| to == Target::Exit)),
    ("{} goes on, and there is nothing after it",
        |s| s.goes_on_to(s.id(0)) == Some(Target::Exit)),
    ("When {}, {}.", |s| {
        let falls = ["falls through", "goes on"].iter().any(|words| s.words(1).contains(words));
        let block = &s.cfg.blocks[s.current()];
        let mut ways = block.outgoing.iter().map(|&edge| &s.cfg.edges[edge].departure).chain(&block.exits);
        ways.any(|way| s.holds(way, s.words(0)) && (way.kind == EdgeKind::Fallthrough) == falls)
    }),

    ("{} falls through to {}.", |s| s.goes_by(EdgeKind::Fallthrough)),
    ("{} jumps to {}.", |s| s.goes_by(EdgeKind::Jump)),
    ("{} jumps back to {}.", |s| s.goes_by(EdgeKind::Jump) && s.block(1) < s.block(0)),
    ("{} jumps back to its own top.", |s| s.edges(s.block(0), s.block(0)).any(|edge| edge.departure.kind == EdgeKind::Jump)),
    ("{} may raise an exception that goes to {}.", |s| s.goes_by(EdgeKind::Exception)),
    ("{} leaves the function.", |s| s.can_exit() && s.successors().is_empty()),
    ("{} can go to {}, or leave the function.", |s| s.can_exit() && s.ids(1) == s.successors()),
    ("{} leads to {}.", |s| !s.can_exit() && s.ids(1) == s.successors()),
    ("{} is the entry.", |s| s.block(0) == ENTRY && s.predecessors().is_empty()),
    ("{} is the entry, and is also reached from {}.", |s| s.block(0) == ENTRY && s.ids(1) == s.predecessors()),
    ("Nothing leads to {}.", |s| s.block(0) != ENTRY && s.predecessors().is_empty()),
    ("{} is reached from {}.", |s| s.ids(1) == s.predecessors()),

    ("{} leads to {} when {}.", |s| s.edges(s.block(0), s.block(1)).any(|edge| s.study.condition(&edge.departure).as_deref() == Some(s.words(2)))),
    ("{} can go on to {}.", |s| s.successors().contains(&s.number(1))),
    ("That is not yet on the path, so it goes on the stack.",
        |s| s.stack(s.narration()).iter().position(|&block| block == s.current()) == Some(s.stack(s.narration()).len() - 1)),
    ("{} leads to {}, which is already on the path.",
        |s| s.successors().contains(&s.number(1)) && s.stack(s.narration()).contains(&s.block(1))),
    ("{} can leave the function, so the stack is a path.", |s| s.can_exit() && s.stack(s.narration()).last() == Some(&s.block(0))),
    ("{} can go nowhere that is not already on the path, so the stack is a path.",
        |s| s.open_ways(s.block(0)).all(|next| s.stack(s.narration()).contains(&next))),
    ("{} has nothing left to try, so it comes off the stack.", |s| s.has_tried_all(&[s.stack(s.narration()), vec![s.block(0)]].concat())),
    ("The entry has nothing left to try, so the search is over.", |s| s.has_tried_all(&[ENTRY])),
    ("No path that exits takes {}, so a test of each would still miss {that branch|those branches}.", |s| {
        let mut search = tacflow::cfg::PathSearch::new(s.cfg);
        let exiting = std::iter::from_fn(|| search.next_path()).filter(|path| path.end == tacflow::cfg::PathEnd::Exit);
        s.ids(0).is_disjoint(&ids(exiting.flat_map(|path| path.edges)))
    }),
];

impl Said<'_> {
    pub fn holds(&self, way: &Departure, condition: &str) -> bool {
        way.guard.as_ref().is_some_and(|guard| self.study.holds(guard) == condition)
    }
    fn leader(&self) -> StmtId {
        self.others("is a leader").next().unwrap().id(0)
    }

    fn is_leader(&self, id: StmtId) -> bool {
        self.before(id).offset == 0
    }

    fn jumps(&self, from: StmtId, to: StmtId) -> bool {
        self.body.listing.statements[from]
            .code
            .flow
            .targets()
            .any(|&target| target == Target::At(to))
    }

    fn always_leads(&self, id: StmtId) -> bool {
        id == 0
            || self.body.statements[id - 1].flow != Flow::Next
            || self.body.statements.indices().any(|from| self.jumps(from, id))
    }

    fn leads_for(&self, id: StmtId, place: &str) -> bool {
        let statement = &self.body.listing.statements[id];
        match place {
            "under every heading" | "at every statement in labelled brackets" => {
                statement.tags.heading.is_some()
            }
            "at every test" => {
                self.study.options.separate_conditions
                    && matches!(statement.code.flow, Flow::Branch { .. } | Flow::Switch { .. })
            }
            _ => {
                let mut others = self.body.statements.indices().filter(|&from| from + 1 != id);
                statement.tags.leads.is_some()
                    || id > 0 && self.goes_on_to(id - 1) != Some(Target::At(id))
                    || others.any(|from| self.goes_on_to(from) == Some(Target::At(id)))
            }
        }
    }

    /// Whether the leaders are those that `rule` gives, and the further rules of this paragraph.
    fn leaders_are(&self, rule: impl Fn(StmtId) -> bool) -> bool {
        let also = |id| self.others("One also starts").any(|s| s.leads_for(id, s.words(0)));
        self.body.statements.indices().all(|id| self.is_leader(id) == (rule(id) || also(id)))
    }

    fn joins(&self, id: StmtId) -> bool {
        let statements = &self.body.statements;
        matches!(statements[id].action, Action::Phi(..) | Action::Arrows)
            || statements[id - 1].action == Action::Label
    }

    fn goes_by(&self, kind: EdgeKind) -> bool {
        self.edges(self.block(0), self.block(1)).any(|edge| edge.departure.kind == kind)
    }

    fn may_go_on(&self) -> bool {
        self.edges(self.body.homes[self.id(0)], self.block(1)).count() > 0
    }

    fn is_next(&self, id: StmtId, block: BlockId) -> bool {
        self.goes_on_to(id) == Some(Target::At(self.body.code(block)[0]))
    }

    /// Where control goes from a statement when that does not jump, if it ever does not.
    fn goes_on_to(&self, id: StmtId) -> Option<Target<StmtId>> {
        let is_last = id == self.body.statements.last_idx();
        let next = if is_last { Target::Exit } else { Target::At(id + 1) };
        let onward = self.body.listing.onward_from(id).unwrap_or(next);
        self.body.statements[id].flow.falls_through().then_some(onward)
    }

    fn can_exit(&self) -> bool {
        self.cfg.blocks[self.block(0)].can_exit()
    }

    fn successors(&self) -> Ids {
        self.blocks_where(|to| self.edges(self.block(0), to).count() > 0)
    }

    fn predecessors(&self) -> Ids {
        self.blocks_where(|from| self.edges(from, self.block(0)).count() > 0)
    }

    fn stack(&self, step: &Narration) -> Vec<BlockId> {
        let lit = step.spotlight.edges.iter().filter(|edge| edge.1 == Tone::Evidence);
        self.cfg.blocks_along(ENTRY, &lit.map(|edge| edge.0).collect::<Vec<_>>())
    }

    /// The successors that any path may take. Those of a `finally` depend on how it was entered.
    fn open_ways(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let edges = self.cfg.blocks[block].outgoing.iter().map(|&edge| &self.cfg.edges[edge]);
        edges.filter(|edge| edge.departure.passages.is_empty()).map(|edge| edge.to)
    }

    fn has_tried_all(&self, stack: &[BlockId]) -> bool {
        let was_tried = |next| {
            let longer = [stack, &[next]].concat();
            stack.contains(&next) || self.told.iter().any(|step| self.stack(step) == longer)
        };
        self.open_ways(stack[stack.len() - 1]).all(was_tried)
    }
}
