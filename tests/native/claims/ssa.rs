//! Into SSA form and out of it.

use crate::support::ENTRY;
use std::ops::Range;

use tacflow::dataflow::{OperationGraph, Side};
use tacflow::ir::{Action, BlockId, Body, Edit, Log, Statement, StmtId, Term, VarId, VarSet};
use tacflow::lesson::Tone;
use tacflow::transform::ssa::SsaForm;

use super::Check;
use super::scene::{Ids, Said, ids, members};
use super::tour::Answer;
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} writes {}", |s| s.block_writes(s.block(0), s.var(1))),
    ("{} has a phi for {}, which counts as a write", |s| s.new_phi(s.block(0), s.var(1)).is_some_and(|(_, is_kept)| is_kept)),
    ("{} is where versions of {} meet, though its phi is pruned", |s| s.new_phi(s.block(0), s.var(1)).is_some_and(|(_, is_kept)| !is_kept)),
    ("{}, so on its frontier that version meets another.", |s| s.cfg.edges.iter().any(|edge| s.is_frontier(s.current(), edge))),
    ("{} {gets|each get} a phi.", |s| s.on_frontier(|edit, is_kept| is_kept && s.edits().contains(&edit))),
    ("{} would get one, but {} is not live there, so it is pruned.", |s| s.on_frontier(|_, is_kept| !is_kept) && s.all(0, |block| !s.live.result(block, Side::In).contains(s.var(1)))),
    ("{} {has|have} been dealt with already.", |s| s.on_frontier(|edit, _| edit < s.edits().start)),
    ("The stacks are as {} left them, its parent in the dominator tree.", |s| s.blocks_where(|other| other != s.current() && s.dominates(other, s.current())) == s.blocks_where(|other| s.dominates(other, s.block(0)))),
    ("Each stack starts with the variable's value on entry.", |s| s.current() == ENTRY),
    ("{} is unreachable, so it starts from the values on entry, and gives no new phi an operand.", |s| !s.is_reached(s.block(0))
        && s.cfg.blocks.indices().flat_map(|block| s.result().entering(block, Some(s.block(0)))).all(|(phi, _, operand)| operand.is_none() || !s.is_new(phi))),
    ("Its phis push {}.", |s| s.ids(0) == s.versions(s.result().phis(s.current()).filter(|&phi| s.is_new(phi)))),
    ("Reads take the top of their stack, and its writes push {}.", |s| s.ids(0) == s.versions(s.body.each(s.current()))),
    ("Its write pushes {}.", |s| s.ids(0) == s.versions([s.lit()])),
    ("The tops of the stacks become its operands of the phis in {}.", |s| s.ids(0) == s.blocks_where(|block| s.log().after.entering(block, Some(s.current())).any(|(.., operand)| operand.and_then(Term::var).is_some()))),
    ("{} reads the top of each stack: {}.", |s| s.ids(1) == members(&s.result().named_reads(s.id(0)).minus(&s.body.variables.in_memory()))),
    ("{} takes nothing from the stacks.", |s| s.body.named_reads(s.id(0)).minus(&s.body.variables.in_memory()).is_empty()),
    ("Since other code or a pointer can reach {0}, {it stays|they stay} in memory.", |s| s.all(0, |var: VarId| match s.answer {
        Answer::Registers(turn) => turn.done.allocation.rounds.iter().all(|round| round.outcome().register[var].is_none()),
        _ => s.body.statements.indices().all(|id| s.body.writes(id).contains(var) == s.result().writes(id).contains(var)),
    })),
    ("{} can leave the function, where {} {is|are} live. So on the way out, {its last version is|their last versions are} copied back to {that name|those names}.", |s| s.cfg.blocks[s.block(0)].can_exit()
        && s.ids(1).is_subset(&members(&s.study.at_exit)) && s.ids(1) == ids(s.inserted(s.edits()).flat_map(|(_, copy)| copy.assigned()))),
    ("This program has no output and nothing is set to be live at exit, so no version is copied back to its variable's own name.", |s| s.has_no_output()
        && s.study.options.live_out.is_none() && s.inserted(0..s.log().edits.len()).all(|(_, statement)| statement.is_phi())),
    ("a phi in {}", |s| s.result().phis(s.block(0)).any(|phi| s.is_new(phi) && s.has_picked(phi))),
    ("{} in {}", |s| s.has_picked(s.id(0)) && s.result().homes[s.id(0)] == s.block(1)),
    ("It is defined by {}.", |s| match s.result().statements.position(|statement| statement.assigned().any(|var| var == s.version() && var >= s.log().before.variables.count())) {
        None => s.words(0) == "the function's entry",
        Some(id) => s.clause().number(0) == if s.clause().claim.nouns.len() == 1 { s.result().homes[id].index() } else { id.index() },
    }),
    ("Its uses: {}.", |s| (s.words(0) == "none") != s.result().statements.indices().any(|id| s.uses_picked(id))),
    ("{} has a longest chain of {} of {}.", |s| {
        let operations = OperationGraph::of(s.result(), s.block(0)).operations;
        let mut lengths: Vec<usize> = Vec::new();
        for operation in &operations {
            lengths.push(1 + operation.inputs.iter().filter_map(|input| Some(lengths[input.operation()?])).max().unwrap_or(0));
        }
        (s.number(1), s.number(2)) == (lengths.into_iter().max().unwrap_or(0), operations.len())
    }),

    ("The program as written has no phis, so this starts from its pruned SSA form.", |s| s.body.listing.phis.is_empty() && s.body.statements.iter().any(Statement::is_phi)),
    ("No two versions of a live variable meet here, so there is none to take out.", |s| !s.study.in_ssa(SsaForm::Pruned, &VarSet::new()).unwrap().rewrite.log.after.statements.iter().any(Statement::is_phi)),
    ("{} starts the function but is reached again, so copies at its top would run then too.", |s| s.way_in() == (None, s.block(0)) && s.block(0) == ENTRY && s.ways_in(ENTRY) > 1),
    ("{} has other ways out and {} other ways in, so copies in either would run on other edges too.", |s| s.way_in() == (Some(s.block(0)), s.block(1)) && s.ways_out(s.block(0)) > 1 && s.ways_in(s.block(1)) > 1),
    ("{} ends in a statement that must run first, and {} has other ways in.", |s| s.way_in() == (Some(s.block(0)), s.block(1)) && s.body.statements[s.body.terminator(s.block(0)).unwrap()].terms().count() > 0 && s.ways_in(s.block(1)) > 1),
    ("At the bottom of {} they would overwrite {}, whose old {value is|values are} still to be read: the lost-copy problem.", |s| s.all(1, |var| {
        let (from, node) = (s.block(0), &s.cfg.blocks[s.block(0)]);
        let mut others = node.outgoing.iter().filter(|&&edge| edge != s.narration().spotlight.edges[0].0);
        s.operand(var).is_some_and(|operand| *operand != Term::Var(var))
            && (others.any(|&edge| s.across(edge, &members(s.live.result(s.cfg.edges[edge].to, Side::In))).contains(&var.index()))
                || s.body.reads(s.body.last(from).unwrap()).contains(var)
                || node.can_exit() && s.study.at_exit.contains(var))
    })),
    ("So they get a new block, {}.", |s| s.lies_on_way_in(s.block(0))),
    ("The copies go in {}, which was made for them.", |s| s.lies_on_way_in(s.block(0)) && s.copies_are_in(s.block(0))),
    ("{} has no other way in, so the copies go at its top.", |s| s.way_in().1 == s.block(0) && s.ways_in(s.block(0)) == 1 && s.copies_are_in(s.block(0))),
    ("{} has no other way out, so the copies go at its bottom.", |s| s.way_in().0 == Some(s.block(0)) && s.ways_out(s.block(0)) == 1 && s.copies_are_in(s.block(0))),
    ("The phi for {} becomes {}.", |s| s.does_work_of_phi()),
    ("No copy that is still to come reads {}, so its phi becomes {}.", |s| s.does_work_of_phi() && s.copies_after(s.id(1)).all(|id| !s.result().reads(id).contains(s.var(0)))),
    ("Each copy that is left writes what another has still to read: the swap problem. So {1} saves {0} for whichever reads it.", |s| {
        let left: Vec<_> = s.copies_after(s.id(1)).flat_map(|id| s.result().statements[id].assigned()).filter(|&var| s.operand(var).is_some()).collect();
        s.result().reads(s.id(1)).iter().eq([s.var(0)]) && left.iter().all(|&var| left.iter().any(|&other| other != var && s.operand(other) == Some(&Term::Var(var))))
    }),
    ("Each way into {} has the copies that it needs, so no phi is needed for {}.", |s| {
        let sources = s.cfg.predecessors(s.block(0)).map(Some).chain([None]);
        let mut needed = sources.flat_map(|from| s.body.entering(s.block(0), from)).filter(|(_, var, operand)| operand.is_some_and(|term| *term != Term::Var(*var)));
        s.ids(1) == ids(s.body.phis(s.block(0)).flat_map(|phi| s.body.statements[phi].assigned()))
            && needed.all(|(_, var, _)| s.inserted(0..s.edits().start).any(|(_, copy)| copy.assigned().eq([var])))
    }),
    ("{} {is|are} new, for copies that had no other place.", |s| s.ids(0) == ids(s.result().blocks.indices().skip(s.body.blocks.len()))),
    ("{} {breaks a cycle|break cycles} of copies.", |s| s.ids(0) == ids(s.result().variables.each().skip(s.body.variables.count()))),
];

impl<'a> Said<'a> {
    pub fn log(&self) -> &'a Log {
        let Answer::Rewrite(log) = self.answer else { panic!("this topic rewrites nothing") };
        log
    }

    /// The function in the end.
    pub fn result(&self) -> &'a Body {
        &self.log().after
    }

    /// The edits of the whole step that is on show.
    fn edits(&self) -> Range<usize> {
        self.log().edits_in(&self.log().steps().nth(self.done as usize - 1).unwrap())
    }

    fn inserted(
        &self,
        edits: Range<usize>,
    ) -> impl Iterator<Item = (StmtId, &'a Statement)> + use<'a> {
        self.log().edits[edits].iter().filter_map(|edit| match edit {
            Edit::Insert(id, _, statement) => Some((*id, statement)),
            _ => None,
        })
    }

    fn is_new(&self, id: StmtId) -> bool {
        id >= self.log().before.statements.len()
    }

    fn block_writes(&self, block: BlockId, var: VarId) -> bool {
        self.body.each(block).any(|id| self.body.writes(id).contains(var))
    }

    /// The edit that gives `block` a phi for `var`, and whether the phi is kept.
    fn new_phi(&self, block: BlockId, var: VarId) -> Option<(usize, bool)> {
        self.log().edits.iter().enumerate().find_map(|(edit, what)| match what {
            Edit::Insert(id, at, phi)
                if at.block == block && matches!(phi.action, Action::Phi(own, _) if own == var) =>
            {
                Some((edit, self.result().statements[*id].is_phi()))
            }
            _ => None,
        })
    }

    /// Whether each block of the first noun is on the frontier, with a phi of the given sort.
    fn on_frontier(&self, holds: impl Fn(usize, bool) -> bool) -> bool {
        let var = Self { claim: &self.prose.claims()[0], ..*self }.var(1);
        self.all(0, |block| {
            self.cfg
                .edges
                .iter()
                .any(|edge| edge.to == block && self.is_frontier(self.current(), edge))
                && match self.new_phi(block, var) {
                    Some((edit, is_kept)) => holds(edit, is_kept),
                    None => self.claim.wording.contains("already") && self.block_writes(block, var),
                }
        })
    }

    /// The new variables that some statements write.
    fn versions(&self, statements: impl IntoIterator<Item = StmtId>) -> Ids {
        let written = statements.into_iter().flat_map(|id| self.result().statements[id].assigned());
        ids(written.filter(|&var| var >= self.body.variables.count()))
    }

    fn version(&self) -> VarId {
        self.picked.member.unwrap().into()
    }

    fn uses_picked(&self, id: StmtId) -> bool {
        self.result()
            .named_reads(id)
            .plus(&self.result().statements[id].operands())
            .contains(self.version())
    }

    fn has_picked(&self, id: StmtId) -> bool {
        self.uses_picked(id) || self.result().writes(id).contains(self.version())
    }

    /// The two ends of the way into a block that is lit.
    fn way_in(&self) -> (Option<BlockId>, BlockId) {
        match self.narration().spotlight.edges[..] {
            [(edge, Tone::Source, _)] => (Some(self.cfg.edges[edge].from), self.cfg.edges[edge].to),
            _ => (None, ENTRY),
        }
    }

    /// What the phi for `var` takes on that way.
    fn operand(&self, var: VarId) -> Option<&'a Term> {
        let (from, to) = self.way_in();
        self.scene.body.entering(to, from).filter(|&(_, own, _)| own == var).last()?.2
    }

    fn lies_on_way_in(&self, new: BlockId) -> bool {
        let ((from, to), body) = (self.way_in(), self.result());
        let leads = |from, to| body.successors(from).any(|target| target.inside() == Some(to));
        new >= self.body.blocks.len()
            && leads(new, to)
            && from.map_or(body.is_entry(new), |from| leads(from, new))
    }

    fn copies_are_in(&self, block: BlockId) -> bool {
        self.inserted(self.edits()).all(|(id, _)| self.result().homes[id] == block)
    }

    fn copies_after(&self, id: StmtId) -> impl Iterator<Item = StmtId> {
        self.inserted(self.edits()).map(|(other, _)| other).filter(move |&other| other > id)
    }

    /// Whether the second noun gives the first its operand, or else what has saved that.
    fn does_work_of_phi(&self) -> bool {
        let (copy, operand) =
            (&self.result().statements[self.id(1)], self.operand(self.var(0)).unwrap());
        let saved = self.inserted(self.edits()).filter_map(|(_, save)| {
            save.assigned().find(|&var| {
                var >= self.body.variables.count() && *save == Statement::copy(var, operand.clone())
            })
        });
        saved
            .map(Term::Var)
            .chain([operand.clone()])
            .any(|source| *copy == Statement::copy(self.var(0), source))
    }
}
