//! A body as it stood after any number of the edits of a log.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use crate::cfg::{Cfg, Departure, EdgeId};
use crate::ir::print::Printer;
use crate::ir::{Action, BlockId, Body, Edit, Log, Statement, StmtId, Target, Way};
use crate::lesson::engine::{Absent, Line};
use crate::study::Study;

/// The numbers of edits after which something is there.
type Life = Range<usize>;

pub struct History {
    /// The function at the end, with every edge that it has had. The first keep their ids.
    pub stage: Rc<Study>,
    /// The edits to each statement.
    edits: IndexVec<StmtId, Vec<usize>>,
    /// What is not there throughout.
    blocks: Vec<(BlockId, Life)>,
    edges: HashMap<EdgeId, Life>,
    exits: HashMap<BlockId, Life>,
    /// The blocks that are removed, each with the number of edits after which it is.
    removals: Vec<(BlockId, usize)>,
}

/// Follows the ways out of each block as the edits are made.
struct Tracker {
    union: Cfg,
    edges: HashMap<EdgeId, Life>,
    exits: HashMap<BlockId, Life>,
    /// How many of the first edges out of a block have ended. One that takes in a long chain of
    /// blocks has had an edge to each.
    ended: HashMap<BlockId, usize>,
}

impl History {
    pub fn of(study: &Study, log: &Log) -> Self {
        let mut edits: IndexVec<StmtId, Vec<usize>> =
            index_vec![Vec::new(); log.after.statements.len()];
        for (at, id) in
            log.edits.iter().enumerate().filter_map(|(at, edit)| Some((at, edit.statement()?)))
        {
            edits[id].push(at);
        }
        let union = Cfg { body: Rc::clone(&log.after), ..Cfg::clone(&study.cfg) };
        let mut tracker =
            Tracker { union, edges: HashMap::new(), exits: HashMap::new(), ended: HashMap::new() };
        let (mut body, mut blocks, mut removals) =
            (Body::clone(&log.before), Vec::new(), Vec::new());
        // Only between entries is the body whole.
        for entry in log.entries.iter().filter(|entry| !entry.edits.is_empty()) {
            let (life, mut touched) = (entry.edits.end..usize::MAX, Vec::new());
            for edit in &log.edits[entry.edits.clone()] {
                edit.apply(&mut body);
                touched.extend(match *edit {
                    Edit::AddBlock(..) => {
                        let block = tracker.union.blocks.push(Default::default());
                        blocks.push((block, life.clone()));
                        Some(block)
                    }
                    Edit::Redirect(block, _) => Some(block),
                    Edit::RemoveBlock(block) => {
                        removals.push((block, life.start));
                        Some(block)
                    }
                    Edit::Retarget(id, index, to) => {
                        let way = Way { from: body.homes[id], target: Some(index) };
                        (!tracker.retarget(way, to, entry.edits.end)).then_some(way.from)
                    }
                    _ => edit
                        .statement()
                        .map(|id| body.homes[id])
                        .filter(|&block| body.last(block) == edit.statement()),
                });
            }
            touched.into_iter().for_each(|block| tracker.follow(&body, block, entry.edits.end));
        }
        let Tracker { mut union, edges, exits, .. } = tracker;
        // A block that a pass cuts off was not unreachable all along.
        let reached = Cfg::of(&log.after).blocks;
        for (block, _) in &blocks {
            union.blocks[*block].reachable =
                reached[*block].reachable || log.after.blocks[*block].is_removed;
        }
        Self { stage: study.with_graph(union), edits, blocks, edges, exits, removals }
    }

    /// The edge between two blocks that is there after so many edits, if one is.
    pub fn edge(&self, [from, to]: [BlockId; 2], done: usize) -> Option<EdgeId> {
        let cfg = &self.stage.cfg;
        let is_there = |edge: &EdgeId| self.edges.get(edge).is_none_or(|life| life.contains(&done));
        cfg.blocks[from]
            .outgoing
            .iter()
            .copied()
            .filter(is_there)
            .find(|&edge| cfg.edges[edge].to == to)
    }

    /// Whether a block has been removed after so many edits.
    pub fn is_removed(&self, block: BlockId, done: usize) -> bool {
        self.stage.body.blocks[block].is_removed
            && self.removals.iter().any(|&it| it.0 == block && it.1 <= done)
    }

    /// The edits to a statement.
    pub fn edits_to(&self, id: StmtId) -> &[usize] {
        &self.edits[id]
    }

    /// How a statement stands after some `edits`, with what they have taken out of it struck out.
    pub fn revision(&self, log: &Log, id: StmtId, edits: &Range<usize>) -> Line {
        let is_revised = |&edit: &usize| {
            edits.contains(&edit)
                && matches!(log.edits[edit], Edit::Replace(..) | Edit::Retarget(..))
        };
        let printed = |done| {
            Some(
                Printer::of(&log.after)
                    .statement(&self.statement(log, id, done)?, log.after.homes[id]),
            )
        };
        let is_one = self.edits[id].iter().any(is_revised);
        match is_one.then(|| printed(edits.start).zip(printed(edits.end))).flatten() {
            Some((old, new)) => Line::Written(new.revising(&old)),
            None => self.line(log, id, edits.end),
        }
    }

    /// What of the graph is not there after so many edits.
    pub fn absent(&self, done: usize) -> Absent {
        let is_absent = |life: &Life| !life.contains(&done);
        Absent {
            blocks: self
                .blocks
                .iter()
                .filter(|(_, life)| is_absent(life))
                .map(|(block, _)| *block)
                .collect(),
            edges: self
                .edges
                .iter()
                .filter(|(_, life)| is_absent(life))
                .map(|(edge, _)| *edge)
                .collect(),
            exits: self
                .exits
                .iter()
                .filter(|(_, life)| is_absent(life))
                .map(|(block, _)| *block)
                .collect(),
            removed: self
                .removals
                .iter()
                .filter(|&&(_, at)| at <= done)
                .map(|&(block, _)| block)
                .collect(),
            reachability: false,
        }
    }

    /// How a statement stands after so many edits. One that is removed stands as it last did.
    pub fn line(&self, log: &Log, id: StmtId, done: usize) -> Line {
        match self.statement(log, id, done) {
            None => Line::Absent,
            Some(_) if self.revisions(log, id, done).next().is_none() => Line::of(&log.before, id),
            Some(statement) => {
                Line::Written(Printer::of(&log.after).statement(&statement, log.after.homes[id]))
            }
        }
    }

    fn revisions<'a>(
        &'a self,
        log: &'a Log,
        id: StmtId,
        done: usize,
    ) -> impl Iterator<Item = &'a Edit> {
        let made = self.edits[id].iter().take_while(move |&&edit| edit < done);
        made.map(|&edit| &log.edits[edit]).filter(|edit| !matches!(edit, Edit::Remove(_)))
    }

    fn statement(&self, log: &Log, id: StmtId, done: usize) -> Option<Statement> {
        let mut statement = log.before.statements.get(id).cloned();
        for edit in self.revisions(log, id, done) {
            edit.revise(statement.get_or_insert(Action::Removed.into()));
        }
        statement
    }

    /// The width of a statement at its widest. A phi's operands only grow as they are filled in.
    pub fn line_room(&self, log: &Log, id: StmtId) -> usize {
        let is_whole = |(nth, edit): &(usize, &usize)| match log.edits[**edit] {
            // Only a `switch` has more, and then it is too long to be shown whole.
            Edit::Retarget(..) => *nth < 4,
            ref other => matches!(other, Edit::Replace(..)),
        };
        let whole = self.edits[id].iter().enumerate().filter(is_whole).map(|(_, &edit)| edit);
        let moments = whole.chain([0, usize::MAX]);
        moments.map(|done| self.line(log, id, done).width()).max().unwrap_or(0)
    }
}

impl Tracker {
    /// Makes one way lead elsewhere, unless it leaves the function. A `switch` has too many for
    /// all to be looked at each time.
    fn retarget(&mut self, way: Way, to: Target, done: usize) -> bool {
        let mut outgoing = self.union.blocks[way.from].outgoing.iter().copied();
        let old = outgoing.rfind(|&edge| self.union.edges[edge].departure.way == way);
        let is_there = |edge: &EdgeId| self.edges.get(edge).is_none_or(|life| life.end > done);
        let Some(old) = old.filter(|edge| is_there(edge) && to != Target::Exit) else {
            return false;
        };
        self.edges.entry(old).or_insert(0..usize::MAX).end = done;
        let new = self.union.connect(to, self.union.edges[old].departure.clone());
        self.edges.extend(new.map(|edge| (edge, done..usize::MAX)));
        true
    }

    /// Ends the ways out of `block` that `body` no longer has, and adds its new ones.
    fn follow(&mut self, body: &Body, block: BlockId, done: usize) {
        let key = |to: Target, departure: &Departure| {
            (to.inside(), departure.way.target, departure.kind as u8)
        };
        let is_there = |edge: &EdgeId| self.edges.get(edge).is_none_or(|life| life.end > done);
        let (outgoing, ended) =
            (&self.union.blocks[block].outgoing, self.ended.entry(block).or_default());
        *ended += outgoing[*ended..].iter().take_while(|edge| !is_there(edge)).count();
        let present = outgoing[*ended..].iter().copied().filter(is_there);
        let keyed = present.map(|id| {
            (key(Target::At(self.union.edges[id].to), &self.union.edges[id].departure), id)
        });
        let mut unmatched: HashMap<_, _> = keyed.collect();
        let ever_had_exit = self.union.blocks[block].can_exit();
        let had_exit = ever_had_exit && self.exits.get(&block).is_none_or(|life| life.end > done);
        let mut has_exit = false;
        for (to, departure) in Departure::all(body, block) {
            has_exit |= to == Target::Exit;
            let is_old = to == Target::Exit && ever_had_exit
                || unmatched.remove(&key(to, &departure)).is_some();
            if !is_old && let Some(edge) = self.union.connect(to, departure) {
                self.edges.insert(edge, done..usize::MAX);
            }
        }
        for edge in unmatched.into_values() {
            self.edges.entry(edge).or_insert(0..usize::MAX).end = done;
        }
        if had_exit != has_exit {
            let life =
                self.exits.entry(block).or_insert(if has_exit { done..done } else { 0..done });
            life.end = if has_exit { usize::MAX } else { done };
        }
    }
}
