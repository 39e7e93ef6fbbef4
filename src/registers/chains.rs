//! Def-use and use-def chains, each found by a walk from one of its ends.
//!
//! A possible write is a definition but ends no chain, and a phi reads at the bottom of the block that
//! control comes from. The function must have no exception handlers.

use crate::cfg::Cfg;
use crate::ir::{Action, BitSet, BlockSet, Effects, Point, StmtId, Term, VarId};

/// The other ends of a chain.
#[derive(Debug, Default)]
pub struct Chain {
    /// The statements.
    pub statements: BitSet<StmtId>,
    /// Whether the function's entry is one, or for a def-use chain its exit.
    pub leaves: bool,
}

/// The statements that can read what a `definition` gives `var`, or else the value that it has on entry.
pub fn uses(cfg: &Cfg, definition: Option<StmtId>, var: VarId) -> Chain {
    let (body, mut chain, mut seen) = (&*cfg.body, Chain::default(), BlockSet::new());
    let phis = |block, from| {
        let reading =
            body.entering(block, from).filter(|(.., value)| value.and_then(Term::var) == Some(var));
        reading.map(|(phi, ..)| phi)
    };
    let mut stack = vec![definition.map_or(Point::top(cfg.entry()), |id| body.before(id).next())];
    if definition.is_none() {
        chain.statements.extend(phis(cfg.entry(), None));
    }
    'paths: while let Some(Point { block, offset }) = stack.pop() {
        for &id in &body.code(block)[offset..] {
            let Effects { reads, writes, .. } = body.effects(id);
            chain.statements.extend(reads.contains(var).then_some(id));
            if writes.contains(var) {
                continue 'paths;
            }
        }
        chain.leaves |= cfg.blocks[block].can_exit();
        for next in cfg.successors(block) {
            chain.statements.extend(phis(next, Some(block)));
            stack.extend((!seen.contains(next)).then_some(Point::top(next)));
            seen.insert(next);
        }
    }
    chain
}

/// The statements whose value for `var` a `reader` can read.
pub fn definitions(cfg: &Cfg, reader: StmtId, var: VarId) -> Chain {
    let (body, mut chain, mut seen) = (&*cfg.body, Chain::default(), BlockSet::new());
    let mut stack = vec![body.before(reader)];
    if let Action::Phi(_, operands) = &body.statements[reader].action {
        let sources =
            operands.iter().filter(|(_, value)| value.var() == Some(var)).map(|&(from, _)| from);
        chain.leaves = sources.clone().any(|from| from.is_none());
        stack = sources.flatten().map(|from| body.bottom(from)).collect();
    }
    'paths: while let Some(Point { block, offset }) = stack.pop() {
        for &id in body.code(block)[..offset].iter().rev() {
            let Effects { writes, may_write, .. } = body.effects(id);
            chain.statements.extend(writes.plus(&may_write).contains(var).then_some(id));
            if writes.contains(var) {
                continue 'paths;
            }
        }
        chain.leaves |= body.is_entry(block);
        for previous in cfg.predecessors(block) {
            stack.extend((!seen.contains(previous)).then(|| body.bottom(previous)));
            seen.insert(previous);
        }
    }
    chain
}
