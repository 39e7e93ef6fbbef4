//! Where phis go: on the frontier of each block that writes a variable, and so on from there,
//! since a phi is a write too.

use index_vec::{IndexVec, index_vec};

use super::{Reason, Ssa};
use crate::dataflow::Side;
use crate::ir::{Action, BlockId, PerBlock, Point, Rewriter, Term, VarId};
use crate::limits::{Budget, Exceeded};

pub fn place(ssa: Ssa, rewriter: &mut Rewriter<Reason>) -> Result<(), Exceeded> {
    let (body, mut budget) = (&*ssa.cfg.body, Budget::default());
    // Each mark is the last variable for which it held, so none needs clearing.
    let mut has_phi: PerBlock<Option<VarId>> = index_vec![None; body.blocks.len()];
    let mut is_listed = has_phi.clone();
    let mut next_phi: PerBlock<Point> =
        body.blocks.indices().map(|block| body.after_phis(block)).collect();
    for (var, Sites { writing: mut worklist, with_phi }) in sites(ssa).into_iter_enumerated() {
        worklist.iter().for_each(|&block| is_listed[block] = Some(var));
        with_phi.iter().for_each(|&block| has_phi[block] = Some(var));
        let mut done = 0;
        while let Some(&block) = worklist.get(done) {
            done += 1;
            if !ssa.frontiers[block].is_empty() {
                rewriter.step(Reason::Frontier(var, block))?;
            }
            for join in ssa.frontiers[block].iter() {
                budget.visit()?;
                if has_phi[join].replace(var) == Some(var) {
                    continue;
                }
                let at = next_phi[join];
                next_phi[join] = at.next();
                add_phi(ssa, rewriter, var, at);
                if is_listed[join].replace(var) != Some(var) {
                    worklist.push(join);
                }
            }
        }
    }
    Ok(())
}

/// The blocks that write one variable, and those that already have a phi for it.
#[derive(Clone, Default)]
struct Sites {
    writing: Vec<BlockId>,
    with_phi: Vec<BlockId>,
}

fn sites(ssa: Ssa) -> IndexVec<VarId, Sites> {
    let body = &*ssa.cfg.body;
    let mut sites: IndexVec<VarId, Sites> = index_vec![Sites::default(); body.variables.count()];
    for block in body.layout() {
        for statement in body.each(block).map(|id| &body.statements[id]) {
            for var in statement.assigned().filter(|&var| !body.variables.is_in_memory(var)) {
                let Sites { writing, with_phi } = &mut sites[var];
                if writing.last() != Some(&block) {
                    writing.push(block);
                }
                if statement.is_phi() {
                    with_phi.push(block);
                }
            }
        }
    }
    sites
}

/// Adds `x = phi(x, x)`, with an operand for each way in that can be taken. If it is pruned it is
/// taken out again at once, but its block is still where versions meet.
fn add_phi(Ssa { cfg, live, .. }: Ssa, rewriter: &mut Rewriter<Reason>, var: VarId, at: Point) {
    let is_pruned = live.is_some_and(|live| !live.result(at.block, Side::In).contains(var));
    let entry = cfg.body.is_entry(at.block).then_some(None);
    let reached = cfg.predecessors(at.block).filter(|&from| cfg.blocks[from].reachable);
    let sources = entry.into_iter().chain(reached.map(Some)).take_while(|_| !is_pruned);
    let mut operands: Vec<_> = sources.map(|from| (from, Term::Var(var))).collect();
    // Parallel edges bring the same version, so they share an operand.
    operands.dedup();
    let phi = rewriter.insert(at, Action::Phi(var, operands));
    if is_pruned {
        rewriter.remove(phi);
    }
}
