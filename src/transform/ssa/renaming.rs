//! Renaming: a walk down the dominator tree with a stack of versions for each variable. The top
//! of the stack is the closest write that dominates where the walk is.

use index_vec::{IndexVec, index_vec};

use super::{Reason, Ssa};
use crate::ir::{BlockId, BlockSet, Rewriter, Statement, StmtId, Term, VarId};
use crate::limits::Exceeded;

/// Renames every block, the unreachable ones last. Returns each variable's new versions.
pub fn rename(
    ssa: Ssa,
    rewriter: &mut Rewriter<Reason>,
) -> Result<IndexVec<VarId, Vec<VarId>>, Exceeded> {
    let Ssa { cfg, dominators, .. } = ssa;
    let stacks: IndexVec<VarId, Vec<VarId>> = index_vec![Vec::new(); cfg.body.variables.count()];
    let mut walk = Walk { ssa, rewriter, versions: stacks.clone(), stacks, pushed: Vec::new() };
    let unreachable = cfg.body.layout().filter(|&block| !cfg.blocks[block].reachable);
    // The blocks from the root down to here, each with how many pushes came before its own.
    let mut path: Vec<(BlockId, usize)> = Vec::new();
    let mut results = Vec::new();
    for block in dominators.preorder().iter().copied().chain(unreachable) {
        while let Some((_, pushes)) =
            path.pop_if(|&mut (above, _)| !dominators.dominates(above, block))
        {
            walk.pop_to(pushes);
        }
        path.push((block, walk.pushed.len()));
        walk.block(block)?;
        if cfg.blocks[block].can_exit() && cfg.blocks[block].reachable {
            let last = ssa.results.iter().map(|var| (var, walk.top(var)));
            results.push((block, last.filter(|(var, last)| var != last).collect::<Vec<_>>()));
        }
    }
    for (block, copies) in results.iter().filter(|(_, copies)| !copies.is_empty()) {
        walk.copy_back(*block, copies)?;
    }
    Ok(walk.versions)
}

struct Walk<'a> {
    ssa: Ssa<'a>,
    rewriter: &'a mut Rewriter<Reason>,
    /// Under each stack lies the variable itself.
    stacks: IndexVec<VarId, Vec<VarId>>,
    versions: IndexVec<VarId, Vec<VarId>>,
    /// The variables whose stacks have been pushed on, in order.
    pushed: Vec<VarId>,
}

impl Walk<'_> {
    fn block(&mut self, block: BlockId) -> Result<(), Exceeded> {
        let (cfg, before) = (self.ssa.cfg, &*self.ssa.cfg.body);
        self.rewriter.step(Reason::Arrive(block))?;
        let added = self.rewriter.body().phis(block).filter(|&id| id >= before.statements.len());
        for phi in added.collect::<Vec<_>>() {
            self.statement(phi);
        }
        for id in before.each(block) {
            self.rewriter.part(Reason::Rename(id))?;
            self.statement(id);
        }
        self.rewriter.part(Reason::Leave(block))?;
        for next in cfg.successors(block).collect::<BlockSet>().iter() {
            let operands = self.rewriter.body().entering(next, Some(block));
            let read = operands.filter_map(|(phi, _, operand)| Some((phi, operand?.var()?)));
            for (phi, var) in read.collect::<Vec<_>>() {
                let version = Term::Var(self.top(var));
                self.rewriter.set_operand(phi, Some(block), version);
            }
        }
        Ok(())
    }

    fn statement(&mut self, id: StmtId) {
        let mut statement = self.rewriter.body().statements[id].clone();
        statement.rename_reads(|var| self.top(var));
        statement.rename_writes(|var| self.push(var));
        self.rewriter.update(id, |old| *old = statement);
    }

    /// Makes `copies` on each way out of the function from `block`.
    fn copy_back(&mut self, block: BlockId, copies: &[(VarId, VarId)]) -> Result<(), Exceeded> {
        let node = &self.ssa.cfg.blocks[block];
        self.rewriter.step(Reason::Results(block))?;
        for exit in &node.exits {
            let is_only_way = node.outgoing.is_empty() && node.exits.len() == 1;
            let home = if is_only_way { block } else { self.rewriter.split(exit.way) };
            for &(var, last) in copies {
                let at = self.rewriter.body().before_terminator(home);
                self.rewriter.insert(at, Statement::copy(var, Term::Var(last)));
            }
        }
        Ok(())
    }

    fn top(&self, var: VarId) -> VarId {
        self.stacks[var].last().copied().unwrap_or(var)
    }

    /// A new version of `var`, unless that stays in memory.
    fn push(&mut self, var: VarId) -> VarId {
        let variables = &self.ssa.cfg.body.variables;
        if variables.is_in_memory(var) {
            return var;
        }
        // `x.1` cannot be taken for a version of `x1`.
        let version = self.rewriter.add_variable(format!(
            "{}.{}",
            &variables[var],
            self.versions[var].len() + 1
        ));
        self.versions[var].push(version);
        self.stacks[var].push(version);
        self.pushed.push(var);
        version
    }

    fn pop_to(&mut self, pushes: usize) {
        for var in self.pushed.drain(pushes..) {
            self.stacks[var].pop();
        }
    }
}
