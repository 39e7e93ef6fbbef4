//! Static single assignment form, by the construction of Cytron et al.: phis go on iterated
//! dominance frontiers, and then a walk down the dominator tree gives every write its own name.
//!
//! Every variable has a version on entry, which keeps the variable's own name: a parameter, an
//! input, or a value that is not yet set. Globals and variables whose address is taken stay in
//! memory, and are not renamed.

mod graph;
mod placement;
mod renaming;
mod verify;

pub use graph::{Input, Operation, OperationGraph};
pub use verify::{Violation, verify};

use std::collections::HashMap;

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::cfg::{self, BlockId, BlockSet, Cfg, Dominators, PerBlock};
use crate::dataflow::{Side, Trace};
use crate::ir::{Function, StmtId, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

index_vec::define_index_type! {
    /// One version of a variable. The entry versions come first, in the order of their variables,
    /// and the rest in the order in which renaming makes them.
    pub struct ValueId = u32;
}

/// Which phis to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Form {
    /// One wherever two versions meet.
    #[default]
    Minimal,
    /// Only those whose variable is live there.
    Pruned,
}

/// A function in SSA form, as tables beside the original.
#[derive(Debug)]
pub struct Ssa {
    /// The dominator tree.
    pub dominators: Dominators,
    /// The dominance frontiers.
    pub frontiers: PerBlock<BlockSet>,
    /// Each step of placement: a variable, and a block whose frontier was given phis for it.
    pub placements: Vec<(VarId, BlockId)>,
    /// The phis that were added to each block, in the order of their variables.
    pub phis: PerBlock<Vec<Phi>>,
    /// Every version.
    pub values: IndexVec<ValueId, Value>,
    /// The blocks in the order in which they were renamed. The unreachable ones come last.
    pub order: Vec<BlockId>,
    /// The version of each variable that a statement reads.
    pub reads: HashMap<(StmtId, VarId), ValueId>,
    /// The version of each variable that a statement writes.
    pub writes: HashMap<(StmtId, VarId), ValueId>,
    /// For a phi that the source already had, the version that comes from each statement.
    pub source_operands: HashMap<(StmtId, Option<StmtId>), ValueId>,
}

/// A phi that placement called for.
#[derive(Debug)]
pub struct Phi {
    /// Its variable.
    pub var: VarId,
    /// The step that placed it.
    pub placed_at: usize,
    /// The version that it makes. A phi that was pruned makes none.
    pub value: Option<ValueId>,
    /// The version that comes from each reachable predecessor, or else from the entry.
    pub operands: Vec<(Option<BlockId>, ValueId)>,
}

/// One version of a variable.
#[derive(Clone, Debug)]
pub struct Value {
    /// The variable.
    pub var: VarId,
    /// Its number among that variable's versions. The entry version is 0.
    pub version: u32,
    /// Where it is made.
    pub site: Site,
}

/// Where a version is made or used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// On entry to the function.
    Entry,
    /// By an added phi of this block.
    Phi(BlockId),
    /// By a statement.
    Statement(StmtId),
}

impl Ssa {
    /// Builds SSA form. With the function's liveness it is pruned, and without it minimal.
    pub fn of(
        function: &Function,
        cfg: &Cfg,
        live: Option<&Trace<VarSet>>,
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        let dominators = Dominators::of(cfg);
        let frontiers = cfg::frontiers(cfg, &dominators, budget)?;
        let (placements, phis) = placement::place(function, cfg, &frontiers, budget)?;
        let (values, order, reads, writes, source_operands) = Default::default();
        let mut ssa = Self {
            dominators,
            frontiers,
            placements,
            phis,
            values,
            order,
            reads,
            writes,
            source_operands,
        };
        let is_kept =
            |block, var| live.is_none_or(|live| live.result(block, Side::In).contains(var));
        renaming::rename(&mut ssa, function, cfg, &is_kept, budget)?;
        Ok(ssa)
    }

    /// The version that `var` has on entry, which is its only one if it stays in memory.
    pub fn on_entry(var: VarId) -> ValueId {
        ValueId::new(var.index())
    }

    /// The block in which a version is made, unless it is made on entry.
    pub fn block_of(&self, value: ValueId, cfg: &Cfg) -> Option<BlockId> {
        self.values[value].site.block(cfg)
    }

    /// Where each version is used.
    pub fn uses(&self) -> IndexVec<ValueId, Vec<Site>> {
        let mut uses: IndexVec<ValueId, Vec<Site>> =
            index_vec::index_vec![Vec::new(); self.values.len()];
        let by_statements = self.reads.iter().map(|(&(id, _), &value)| (id, value));
        let mut by_statements: Vec<_> = by_statements
            .chain(self.source_operands.iter().map(|(&(id, _), &value)| (id, value)))
            .collect();
        by_statements.sort();
        by_statements.into_iter().for_each(|(id, value)| uses[value].push(Site::Statement(id)));
        for (block, phis) in self.phis.iter_enumerated() {
            phis.iter()
                .flat_map(|phi| &phi.operands)
                .for_each(|&(_, value)| uses[value].push(Site::Phi(block)));
        }
        uses.iter_mut().for_each(Vec::dedup);
        uses
    }
}

impl Site {
    /// The block that the site is in.
    pub fn block(self, cfg: &Cfg) -> Option<BlockId> {
        match self {
            Self::Entry => None,
            Self::Phi(block) => Some(block),
            Self::Statement(id) => Some(cfg.block_of(id)),
        }
    }
}
