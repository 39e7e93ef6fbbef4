//! Checks that a function is in SSA form. It shares no code with the construction.

use index_vec::{IndexVec, index_vec};

use crate::cfg::{Cfg, Dominators};
use crate::ir::{Action, Function, StmtId, Term, VarId};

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
pub fn verify(function: &Function, cfg: &Cfg) -> Result<(), Violation> {
    let mut writer: IndexVec<VarId, Option<StmtId>> = index_vec![None; function.variables.len()];
    for id in function.statements.indices() {
        for var in function.writes(id).minus(function.in_memory()).iter() {
            if writer[var].replace(id).is_some() || function.parameters.contains(&var) {
                return Err(Violation::SecondWrite(id, var));
            }
        }
    }

    let dominators = Dominators::of(cfg);
    // Whether `var` has been written on every path to the end of `at`, or else to its start.
    let is_written = |var: VarId, at: Option<StmtId>, by_its_end: bool| match (writer[var], at) {
        (None, _) => true,
        (Some(_), None) => false,
        (Some(write), Some(at)) => match (cfg.block_of(write), cfg.block_of(at)) {
            (same, block) if same == block => write < at || write == at && by_its_end,
            (other, block) => dominators.dominates(other, block) || !cfg.blocks[block].reachable,
        },
    };
    for (id, statement) in function.statements.iter_enumerated() {
        let mut reads: Vec<_> =
            function.named_reads(id).iter().map(|var| (var, Some(id), false)).collect();
        if let Action::Phi(_, operands) = &statement.action {
            reads.extend(operands.iter().filter_map(|(from, term)| {
                if let Term::Var(var) = term { Some((*var, *from, true)) } else { None }
            }));
        }
        if let Some(&(var, ..)) =
            reads.iter().find(|&&(var, at, by_its_end)| !is_written(var, at, by_its_end))
        {
            return Err(Violation::NotDominated(id, var));
        }
    }
    Ok(())
}
