//! The backward slice of a statement: all that it depends on, through values or through control.
//!
//! Any load may read what any store has written, and a call does both. The function must have no
//! phis and no exception handlers.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cfg::{Cfg, ControlDependence};
use crate::ir::{
    Action, Arguments, BitSet, BlockId, BlockSet, Effects, Point, StmtId, Term, VarId,
};
use crate::limits::{Budget, Exceeded};

/// What one statement is to another that depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tie {
    /// It may write a variable that the other reads.
    Variable(VarId),
    /// It may store what the other loads.
    Memory,
    /// It may pass an argument to the other's call.
    Argument,
    /// Its branch decides whether the other runs.
    Control,
}

/// The statements that `criterion` depends on, nearest first. Each comes with the one that brought
/// it in, and how.
pub fn slice(
    cfg: &Cfg,
    control: &ControlDependence,
    criterion: StmtId,
    budget: &mut Budget,
) -> Result<Vec<(StmtId, Tie, StmtId)>, Exceeded> {
    let mut slicer = Slicer { members: [criterion].into_iter().collect(), ..Slicer::default() };
    for (point, id) in cfg.body.layout().flat_map(|block| cfg.body.walk(block)) {
        let Effects { writes, may_write, conduct, .. } = cfg.body.effects(id);
        let passes = cfg.body.statements[id]
            .parts()
            .any(|(part, _)| matches!(part.action, Action::Argument(_)));
        let others = may_write
            .iter()
            .map(Tie::Variable)
            .chain(conduct.stores.then_some(Tie::Memory))
            .chain(passes.then_some(Tie::Argument));
        for (tie, is_certain) in writes
            .iter()
            .map(|var| (Tie::Variable(var), true))
            .chain(others.map(|tie| (tie, false)))
        {
            budget.keep(64)?;
            slicer.writers.entry((point.block, tie)).or_default().push((point.offset, is_certain));
        }
    }
    let (mut next, mut done) = (Some(criterion), 0..);
    while let Some(id) = next {
        let Effects { reads, conduct, .. } = cfg.body.effects(id);
        let takes = cfg.body.statements[id]
            .terms()
            .any(|term| matches!(term, Term::Call(_, Arguments::Pushed { .. })));
        for tie in reads
            .iter()
            .map(Tie::Variable)
            .chain(conduct.loads.then_some(Tie::Memory))
            .chain(takes.then_some(Tie::Argument))
        {
            slicer.add_writers(cfg, id, tie, budget)?;
        }
        slicer.add_branches(cfg, control, id);
        next = done.next().and_then(|at| Some(slicer.found.get(at)?.0));
    }
    Ok(slicer.found)
}

#[derive(Default)]
struct Slicer {
    found: Vec<(StmtId, Tie, StmtId)>,
    members: BitSet<StmtId>,
    /// Where a block writes something, and whether for certain.
    writers: FxHashMap<(BlockId, Tie), Vec<(usize, bool)>>,
    /// The writes and the blocks from which the search for something has gone on already.
    passed: FxHashSet<(StmtId, Tie)>,
    searched: FxHashMap<Tie, BlockSet>,
}

impl Slicer {
    fn add(&mut self, id: StmtId, tie: Tie, dependent: StmtId) {
        if !self.members.contains(id) {
            self.members.insert(id);
            self.found.push((id, tie, dependent));
        }
    }

    /// Whether the search for something comes to `block` for the first time.
    fn enters(&mut self, block: BlockId, tie: Tie) -> bool {
        let searched = self.searched.entry(tie).or_default();
        let is_new = !searched.contains(block);
        searched.insert(block);
        is_new
    }

    fn add_writers(
        &mut self,
        cfg: &Cfg,
        reader: StmtId,
        tie: Tie,
        budget: &mut Budget,
    ) -> Result<(), Exceeded> {
        let mut stack = vec![cfg.body.before(reader)];
        'paths: while let Some(Point { block, offset }) = stack.pop() {
            budget.visit()?;
            let above = self
                .writers
                .get(&(block, tie))
                .map_or(0, |all| all.partition_point(|&(at, _)| at < offset));
            for nth in (0..above).rev() {
                let (offset, is_certain) = self.writers[&(block, tie)][nth];
                let writer = cfg.body.at(Point { block, offset });
                self.add(writer, tie, reader);
                if is_certain || !self.passed.insert((writer, tie)) {
                    continue 'paths;
                }
            }
            let sources = cfg
                .predecessors(block)
                .filter(|&from| cfg.blocks[from].reachable && self.enters(from, tie));
            stack.extend(sources.map(|from| cfg.body.bottom(from)));
        }
        Ok(())
    }

    /// A block that is only taken to be an exit decides nothing, but what it depends on does.
    fn add_branches(&mut self, cfg: &Cfg, control: &ControlDependence, dependent: StmtId) {
        let mut stack = vec![cfg.body.homes[dependent]];
        while let Some(block) = stack.pop() {
            if !self.enters(block, Tie::Control) {
                continue;
            }
            for branch in control.branches(cfg, block).iter() {
                match cfg.body.last(branch).filter(|_| cfg.blocks[branch].ways_out() > 1) {
                    Some(jump) => self.add(jump, Tie::Control, dependent),
                    None => stack.push(branch),
                }
            }
        }
    }
}
