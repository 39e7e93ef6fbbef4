//! Renaming: a walk down the dominator tree with a stack of versions for each variable. The top
//! of the stack is the closest write that dominates where the walk is.

use index_vec::IndexVec;

use super::{Site, Ssa, Value, ValueId};
use crate::cfg::{BlockId, Cfg};
use crate::ir::{Function, StmtId, Term, VarId};
use crate::limits::{Budget, Exceeded};

pub fn rename(
    ssa: &mut Ssa,
    function: &Function,
    cfg: &Cfg,
    is_kept: &dyn Fn(BlockId, VarId) -> bool,
    budget: &mut Budget,
) -> Result<(), Exceeded> {
    ssa.values = function
        .variables
        .indices()
        .map(|var| Value { var, version: 0, site: Site::Entry })
        .collect();
    let unreachable = cfg.blocks.indices().filter(|&block| !cfg.blocks[block].reachable);
    ssa.order = ssa.dominators.preorder().iter().copied().chain(unreachable).collect();
    let stacks = function.variables.indices().map(|var| vec![Ssa::on_entry(var)]).collect();
    let mut walk = Walk {
        function,
        cfg,
        is_kept,
        stacks,
        versions: function.variables.iter().map(|_| 0).collect(),
        pushed: Vec::new(),
        ssa,
    };
    if !cfg.blocks.is_empty() {
        walk.fill_operands(None, Cfg::ENTRY, budget)?;
    }

    // The blocks from the root down to here, each with how many pushes came before its own.
    let mut path: Vec<(BlockId, usize)> = Vec::new();
    for block in walk.ssa.order.clone() {
        while let Some((_, pushes)) =
            path.pop_if(|&mut (above, _)| !walk.ssa.dominators.dominates(above, block))
        {
            walk.pop_to(pushes);
        }
        path.push((block, walk.pushed.len()));
        walk.block(block);
        for next in cfg.successors(block) {
            walk.fill_operands(Some(block), next, budget)?;
        }
    }
    ssa.phis.iter_mut().flatten().for_each(|phi| phi.operands.sort());
    Ok(())
}

struct Walk<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    is_kept: &'a dyn Fn(BlockId, VarId) -> bool,
    ssa: &'a mut Ssa,
    stacks: IndexVec<VarId, Vec<ValueId>>,
    versions: IndexVec<VarId, u32>,
    /// The variables whose stacks have been pushed on, in order.
    pushed: Vec<VarId>,
}

impl Walk<'_> {
    fn block(&mut self, block: BlockId) {
        for index in 0..self.ssa.phis[block].len() {
            let var = self.ssa.phis[block][index].var;
            self.ssa.phis[block][index].value =
                (self.is_kept)(block, var).then(|| self.push(var, Site::Phi(block)));
        }
        for id in self.cfg.blocks[block].statements() {
            for var in self.function.named_reads(id).iter() {
                self.ssa.reads.insert((id, var), self.top(var));
            }
            for var in self.function.writes(id).iter() {
                let stays = self.function.in_memory().contains(var);
                let value =
                    if stays { Ssa::on_entry(var) } else { self.push(var, Site::Statement(id)) };
                self.ssa.writes.insert((id, var), value);
            }
        }
    }

    /// Gives the phis of `to` their operands for the way in from `from`, or from the entry.
    fn fill_operands(
        &mut self,
        from: Option<BlockId>,
        to: BlockId,
        budget: &mut Budget,
    ) -> Result<(), Exceeded> {
        let counts = from.is_none_or(|from| self.cfg.blocks[from].reachable);
        budget.keep(self.ssa.phis[to].len() * 4 * size_of::<(Option<BlockId>, ValueId)>())?;
        for phi in self.ssa.phis[to].iter_mut().filter(|phi| counts && (self.is_kept)(to, phi.var))
        {
            // Parallel edges bring the same version, so they share an operand.
            if phi.operands.last().is_none_or(|&(last, _)| last != from) {
                phi.operands.push((from, self.stacks[phi.var][self.stacks[phi.var].len() - 1]));
            }
        }
        let source: Option<StmtId> = from.map(|from| self.cfg.blocks[from].last);
        for (id, _, operand) in self.function.phis(self.cfg.blocks[to].leader.statement, source) {
            if let Some(Term::Var(var)) = operand {
                self.ssa.source_operands.insert((id, source), self.top(*var));
            }
        }
        Ok(())
    }

    fn top(&self, var: VarId) -> ValueId {
        self.stacks[var][self.stacks[var].len() - 1]
    }

    fn push(&mut self, var: VarId, site: Site) -> ValueId {
        self.versions[var] += 1;
        let value = self.ssa.values.push(Value { var, version: self.versions[var], site });
        self.stacks[var].push(value);
        self.pushed.push(var);
        value
    }

    fn pop_to(&mut self, pushes: usize) {
        for var in self.pushed.drain(pushes..) {
            self.stacks[var].pop();
        }
    }
}
