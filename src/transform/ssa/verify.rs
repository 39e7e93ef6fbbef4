//! Checks that a function is in SSA form. It shares no code with the construction.

use index_vec::{IndexVec, index_vec};

use crate::cfg::{Cfg, Dominators};
use crate::ir::{Action, BlockId, Point, StmtId, Term, VarId};

/// The first thing found that SSA form does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    /// A statement writes a variable that is a parameter, or that another statement writes.
    SecondWrite(StmtId, VarId),
    /// A statement reads a variable whose write does not dominate it.
    NotDominated(StmtId, VarId),
}

/// Checks single assignment, and that every write dominates its reads. A phi reads its operand at
/// the end of the predecessor. Variables in memory are passed over.
pub fn verify(cfg: &Cfg) -> Result<(), Violation> {
    let (body, variables) = (&*cfg.body, &*cfg.body.variables);
    let statements = || body.layout().flat_map(|block| body.walk(block));
    let mut written_at: IndexVec<VarId, Option<Point>> = index_vec![None; variables.count()];
    for (point, id) in statements() {
        for var in body.statements[id].assigned().filter(|&var| !variables.is_in_memory(var)) {
            if written_at[var].replace(point).is_some() || variables.parameters.contains(&var) {
                return Err(Violation::SecondWrite(id, var));
            }
        }
    }
    let dominators = Dominators::of(cfg);
    // Whether `var` has been written on every path to a point, or else to the function's entry.
    let is_written = |var: VarId, point: Option<Point>| match (written_at[var], point) {
        (None, _) => true,
        (Some(_), None) => false,
        (Some(write), Some(read)) if write.block == read.block => write.offset < read.offset,
        (Some(write), Some(read)) => {
            dominators.dominates(write.block, read.block) || !cfg.blocks[read.block].reachable
        }
    };
    for (point, id) in statements() {
        let mut reads: Vec<_> =
            body.effects(id).named.iter().map(|var| (var, Some(point))).collect();
        if let Action::Phi(_, operands) = &body.statements[id].action {
            let read = |(from, value): &(Option<BlockId>, Term)| {
                Some((value.var()?, from.map(|from| body.bottom(from))))
            };
            reads.extend(operands.iter().filter_map(read));
        }
        if let Some(&(var, _)) = reads.iter().find(|&&(var, point)| !is_written(var, point)) {
            return Err(Violation::NotDominated(id, var));
        }
    }
    Ok(())
}
