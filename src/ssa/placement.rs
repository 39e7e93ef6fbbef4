//! Where phis go: on the frontier of each block that writes a variable, and so on from there,
//! since a phi is a write too.

use index_vec::{IndexVec, index_vec};

use super::Phi;
use crate::cfg::{BlockId, BlockSet, Cfg, PerBlock};
use crate::ir::{Action, Function, VarId};
use crate::limits::{Budget, Exceeded};

/// The steps taken, and each block's phis.
pub type Placed = (Vec<(VarId, BlockId)>, PerBlock<Vec<Phi>>);

pub fn place(
    function: &Function,
    cfg: &Cfg,
    frontiers: &PerBlock<BlockSet>,
    budget: &mut Budget,
) -> Result<Placed, Exceeded> {
    // The blocks that write each variable, and those that already have a phi for it.
    let mut sites: IndexVec<VarId, [Vec<BlockId>; 2]> =
        index_vec![Default::default(); function.variables.len()];
    for (id, block) in cfg.blocks.iter_enumerated() {
        for statement in block.statements() {
            for var in function.writes(statement).minus(function.in_memory()).iter() {
                sites[var][0].push(id);
                sites[var][1].extend(
                    matches!(function.statements[statement].action, Action::Phi(..)).then_some(id),
                );
            }
        }
    }

    let (mut steps, mut phis): Placed =
        (Vec::new(), cfg.blocks.iter().map(|_| Vec::new()).collect());
    // Each mark is the last variable for which it held, so none needs clearing.
    let mut has_phi: PerBlock<Option<VarId>> = index_vec![None; cfg.blocks.len()];
    let mut is_listed = has_phi.clone();
    for (var, [mut worklist, with_phi]) in sites.into_iter_enumerated() {
        worklist.dedup();
        worklist.iter().for_each(|&block| is_listed[block] = Some(var));
        with_phi.iter().for_each(|&block| has_phi[block] = Some(var));
        let mut done = 0;
        while let Some(&block) = worklist.get(done) {
            done += 1;
            for join in frontiers[block].iter() {
                budget.visit()?;
                if has_phi[join].replace(var) != Some(var) {
                    budget.keep(4 * size_of::<Phi>())?;
                    phis[join].push(Phi {
                        var,
                        placed_at: steps.len(),
                        value: None,
                        operands: Vec::new(),
                    });
                    worklist.extend((is_listed[join].replace(var) != Some(var)).then_some(join));
                }
            }
            steps.extend((!frontiers[block].is_empty()).then_some((var, block)));
        }
    }
    Ok((steps, phis))
}
