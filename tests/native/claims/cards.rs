//! Why a member is or is not in a set: the paths that the cards cite.

use crate::support::ENTRY;
use tacflow::cfg::Edge;
use tacflow::dataflow::Analysis;
use tacflow::dataflow::Side;
use tacflow::ir::{Action, BlockId, Point, StmtId, Term, VarId};

use super::Check;
use super::scene::{Ids, Said, closure, ids, members};
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} reads {}", |s| s.body.named_reads(s.id(0)).contains(s.var(1)) || s.is_phi_operand()),
    ("{} may read {} through {}", |s| s.reads_through(s.id(0), s.var(1), s.words(2))),
    ("{} leaves the function, and other code can still read {}",
        |s| s.cfg.blocks[s.block(0)].can_exit() && s.body.variables.globals.plus(&s.body.variables.captured).contains(s.var(1))),
    ("{} leaves the function, where {} is set to be live",
        |s| s.cfg.blocks[s.block(0)].can_exit() && s.study.options.live_out.is_some() && s.study.at_exit.contains(s.var(1))),
    ("{}, and nothing on the way {} it.", |s| s.is_clear_to_read(&[s.point().block], s.words(1))),
    ("{}: {}, and nothing on the way {} it.", |s| s.path(0).is_some_and(|path| s.is_clear_to_read(&path, s.words(2)))),
    ("No path from here reads {} before it is written again, at {}.", |s| s.dies(s.list(1), &[])),
    ("No path from here reads {} before the function is left, from {}.", |s| s.dies(&[], s.list(1))),
    ("No path from here reads {} before it is written again, at {}, or the function is left, from {}.", |s| s.dies(s.list(1), s.list(2))),
    ("Every path from here loops forever without reading {}.", |s| s.dies(&[], &[])),

    ("{}: {}.", |s| s.path(0).is_some()),
    ("the function's {} {} {}, and nothing on the way {} it",
        |s| (s.words(0) == "entry") == s.is_forward() && members(&s.solved().solution.analysis.boundary()).contains(&s.number(2)) && s.holds_here() && s.is_clear_from(None, |id| s.kills(id))),
        ("No statement settles it for {}: it is left over from how the sets started.",
        |s| s.topic.name == "own" && s.holds_here() == s.after_visits(0, ENTRY, Side::In).contains(&s.number(0))
            && s.nearest(|id| s.generates(id) || s.kills(id)).iter().all(|&id| s.settles(id.into()) != s.holds_here())),
    ("{} {} {}, and nothing on the way {} it",
        |s| (s.generates(s.id(0)) || s.solved().names[s.number(2)].statement == Some(s.id(0))) && s.holds_here() && s.is_clear_from(Some(s.id(0)), |id| s.kills(id))),
    ("there is nothing between here and the function's {} that {} {}",
        |s| (s.words(0) == "entry") == s.is_forward() && !s.holds_here() && s.is_clear_from(None, |id| s.generates(id))),
    ("{} {} {}, and nothing between there and here {} it",
        |s| s.kills(s.id(0)) && !s.holds_here() && s.is_clear_from(Some(s.id(0)), |id| s.generates(id))),
    ("That path cannot run, since {} is unreachable, but the equations count it like any other.",
        |s| !s.is_reached(s.block(0)) && s.cited_path()[0] == s.block(0)),
    ("No path from here {} {} before it comes to {}.", |s| !s.is_forward() && !s.holds_here() && s.ids(2) == s.nearest(|id| s.generates(id) || s.kills(id))),
    ("{} {} {}, and nothing between here and there {} it", |s| s.generates(s.id(0)) && s.holds_here() && s.is_clear_from(Some(s.id(0)), |id| s.kills(id))),
    ("No path brings {} here: going back, the search stops at {}.", |s| {
        let stops = |id: StmtId| s.kills(id) || s.body.statements[id].summary().is_some_and(|effects| !effects.binds.is_empty());
        !s.holds_here() && s.all(1, |id: StmtId| id == s.body.statements.next_idx() || stops(id))
    }),
    ("Every path between here and the function's {} {} {}, with no change between there and here: at {}.",
        |s| s.holds_here() && s.all(3, |id| s.settles(id)) && s.ids(3) == s.nearest(|id| s.generates(id) || s.kills(id))),
    ("No path leads between here and the function's {}, so nothing decides it.", |s| !s.nearest(|_| false).contains(&s.body.statements.len())),

    ("{} sets {}", |s| s.touches(s.id(0)) && s.named_in(1, &s.known_at(s.after(s.id(0)))).is_some()),
    ("Every path from the entry sets {}, with no change between there and here: at {}.",
        |s| s.named_in(0, &s.known_at(s.point())).is_some() && s.all(1, |id| s.named_in(0, &s.known_at(s.after(id))).is_some()) && s.ids(1) == s.last_writes()),
    ("The paths to here bring {} different values: {}.", |s| {
        let values: Ids = s.last_writes().iter().map(|&id| s.constant(s.var(0), &s.known_at(s.after(id.into()))).unwrap()).collect();
        values.len() > 1 && s.others("{} sets {}").all(|set| s.last_writes().contains(&set.number(0)))
    }),
    ("nothing between the entry and here writes {}, which may be anything on entry", |s| s.is_clear_from(None, |id| s.touches(id))),
    ("{}, and nothing between there and here writes {}",
        |s| s.phi_ahead().is_some() || s.is_clear_from(Some(s.clause().id(0)), |id| s.touches(id))),
    ("{} may write {}", |s| s.body.possible_writes(s.id(0)).contains(s.var(1))),
    ("the phi at {} gets no one constant for {} from all its edges", |s| matches!(s.statement(0).action, Action::Phi(..)) && s.leaves_unknown()),
    ("{} computes {} from {}, which {is|are} not constant there", |s| s.is_held_up(s.id(0), 2, &s.known_at(s.before(s.id(0))))),
    ("{} gives {} a value that cannot be worked out without running it", |s| s.body.writes(s.id(0)).contains(s.var(1)) && s.leaves_unknown()),
];

impl Said<'_> {
    fn is_phi_operand(&self) -> bool {
        let Action::Phi(_, operands) = &self.statement(0).action else { return false };
        operands.iter().any(|(_, term)| *term == Term::Var(self.var(1)))
    }

    /// The statements along `path`, from `start` to `end`. An exception may leave a block at once.
    pub fn between(&self, start: Point, path: &[BlockId], end: Point) -> Option<Vec<StmtId>> {
        let passed = path.iter().enumerate().flat_map(|(at, &block)| {
            let (skipped, next) = (if at == 0 { start.offset } else { 0 }, path.get(at + 1));
            let taken = match next {
                None => end.offset,
                Some(&next) if self.edges(block, next).any(Edge::is_exception) => 0,
                Some(_) => usize::MAX,
            };
            self.body.each(block).take(taken).skip(skipped)
        });
        let is_ordered = path.len() > 1 || start.offset <= end.offset;
        (is_ordered && path[0] == start.block && path[path.len() - 1] == end.block)
            .then(|| passed.collect())
    }

    /// Whether nothing along `path` writes the variable before the read that the clause names.
    fn is_clear_to_read(&self, path: &[BlockId], verb: &str) -> bool {
        let read = self.clause();
        let (var, leaves) = (read.var(1), read.claim.wording.contains("leaves"));
        let end = match leaves {
            true => self.point_at(read.block(0), Side::Out),
            false if read.is_phi_operand() => {
                self.point_at(self.before(read.id(0)).block, Side::In)
            }
            false => self.before(read.id(0)),
        };
        let writes = |id| {
            self.body.writes(id).contains(var)
                || verb == "writes" && self.body.possible_writes(id).contains(var)
        };
        self.live_at(self.point()).contains(var)
            && self.between(self.point(), path, end).is_some_and(|way| !way.into_iter().any(writes))
    }

    /// Whether the variable is dead, and these are the writes and the exits that paths first meet.
    fn dies(&self, writes: &[usize], exits: &[usize]) -> bool {
        let var = self.var(0);
        let is_write = |id: StmtId| {
            let binds = self.body.statements[id].summary().is_some_and(|it| it.binds.contains(var));
            binds || self.body.writes(id).contains(var)
        };
        let onward = self.reach(self.point().block, None);
        let is_onward = |block| onward.contains(&block);
        let can_end = onward.iter().any(|&block| self.cfg.blocks[block].can_exit());
        !self.live_at(self.point()).contains(var)
            && writes.iter().all(|&id| is_write(id.into()) && is_onward(self.body.homes[id]))
            && exits
                .iter()
                .all(|&block| self.cfg.blocks[block].can_exit() && is_onward(block.into()))
            && (!writes.is_empty() || exits.is_empty() != can_end)
    }

    fn fact(&self) -> usize {
        self.picked.member.unwrap()
    }

    fn generates(&self, id: StmtId) -> bool {
        members(&self.solved().solution.analysis.of_statement(id).generated).contains(&self.fact())
    }

    /// Whether a statement makes the fact hold or, one past the last, the boundary does.
    fn settles(&self, id: StmtId) -> bool {
        match id == self.body.statements.next_idx() {
            true => members(&self.solved().solution.analysis.boundary()).contains(&self.fact()),
            false => self.generates(id),
        }
    }

    fn kills(&self, id: StmtId) -> bool {
        !self.generates(id)
            && members(&self.solved().solution.analysis.of_statement(id).killed)
                .contains(&self.fact())
    }

    fn asked(&self) -> VarId {
        self.fact().into()
    }

    pub fn touches(&self, id: StmtId) -> bool {
        self.body.writes(id).contains(self.asked())
            || self.body.possible_writes(id).contains(self.asked())
    }

    pub fn known_at(&self, Point { block, offset }: Point) -> Ids {
        let statements: Vec<_> = self.body.each(block).collect();
        let passed = if self.is_forward() { &statements[..offset] } else { &statements[offset..] };
        self.carry(passed, self.finally(block, self.meeting_side()))
    }

    pub fn holds_here(&self) -> bool {
        self.known_at(self.point()).contains(&self.fact())
    }

    fn leaves_unknown(&self) -> bool {
        self.constant(self.var(1), &self.known_at(self.after(self.id(0)))).is_none()
    }

    fn cited_path(&self) -> Vec<BlockId> {
        let cited = self.others("{}: {}.").find(|said| said.claim.wording == "{}: {}.");
        cited.map_or(vec![self.point().block], |said| said.path(0).unwrap())
    }

    /// Whether the cited path joins a statement, or else the boundary, to here with nothing `bad`.
    pub fn is_clear_from(&self, far: Option<StmtId>, bad: impl Fn(StmtId) -> bool) -> bool {
        let path = self.cited_path();
        let last = path[path.len() - 1];
        let way = match (self.is_forward(), far) {
            (true, Some(id)) => self.between(self.after(id), &path, self.point()),
            (true, None) => self.between(self.point_at(ENTRY, Side::In), &path, self.point()),
            (false, Some(id)) => self.between(self.point(), &path, self.before(id)),
            (false, None) if !self.cfg.blocks[last].can_exit() => None,
            (false, None) => self.between(self.point(), &path, self.point_at(last, Side::Out)),
        };
        way.is_some_and(|way| !way.into_iter().any(bad))
    }

    /// The statements that `stop` paths from here, against the flow. One past the last is the boundary.
    fn nearest(&self, stops: impl Fn(StmtId) -> bool) -> Ids {
        let boundary = self.body.statements.next_idx();
        let counts = |block: &BlockId| self.topic.name != "constants" || self.is_reached(*block);
        let beyond = |Point { block, offset }: Point| -> Vec<StmtId> {
            let (this, code) = (&self.cfg.blocks[block], self.body.code(block));
            match self.is_forward() {
                true if offset > 0 => vec![code[offset - 1]],
                false if offset < code.len() => vec![code[offset]],
                true => {
                    let lasts = self
                        .cfg
                        .predecessors(block)
                        .filter(counts)
                        .map(|from| self.body.last(from).unwrap());
                    lasts.chain((block == ENTRY).then_some(boundary)).collect()
                }
                false => {
                    let firsts = self.cfg.successors(block).map(|to| self.body.code(to)[0]);
                    firsts.chain(this.can_exit().then_some(boundary)).collect()
                }
            }
        };
        let is_end = |id: StmtId| id == boundary || stops(id);
        let passed = closure(beyond(self.point()), |id| match is_end(id) {
            true => Vec::new(),
            false => beyond(if self.is_forward() { self.before(id) } else { self.after(id) }),
        });
        ids(passed.into_iter().filter(|&id| is_end(id)))
    }

    /// A phi for the variable further down this block, whose value the edges have already brought.
    fn phi_ahead(&self) -> Option<StmtId> {
        let is_own = |&id: &StmtId| matches!(self.body.statements[id].action, Action::Phi(var, _) if var == self.asked());
        self.body.each(self.point().block).skip(self.point().offset).find(is_own)
    }

    fn last_writes(&self) -> Ids {
        self.phi_ahead().map_or_else(|| self.nearest(|id| self.touches(id)), |id| ids([id]))
    }
}
