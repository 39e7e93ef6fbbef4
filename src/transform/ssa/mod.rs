//! Static single assignment form, by the construction of Cytron et al.: phis go on iterated
//! dominance frontiers, and then a walk down the dominator tree gives every write its own name.
//!
//! Every variable has a version on entry, which keeps the variable's own name: a parameter, an
//! input, or a value that is not yet set. Globals and variables whose address is taken stay in
//! memory, and are not renamed.

mod placement;
mod renaming;
mod verify;

pub use verify::{Violation, verify};

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::cfg::{Cfg, Dominators};
use crate::dataflow::Liveness;
use crate::ir::{BlockId, BlockSet, PerBlock, Rewrite, Rewriter, StmtId, VarId, VarSet};
use crate::limits::Exceeded;

/// Which phis to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum SsaForm {
    /// One wherever two versions meet.
    #[default]
    Minimal,
    /// Only those whose variable is live there.
    Pruned,
}

/// What a step does. Renaming a block is one step, with a part for each of three kinds of reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A block writes a variable or has a phi for it, so its frontier gets phis.
    Frontier(VarId, BlockId),
    /// The walk comes to a block, whose new phis push their versions.
    Arrive(BlockId),
    /// A statement reads the tops of the stacks, and pushes what it writes.
    Rename(StmtId),
    /// The tops of the stacks become a block's operands of its successors' phis.
    Leave(BlockId),
    /// A block can leave the function, so the versions that are live there are copied back to the
    /// variables' own names.
    Results(BlockId),
}

/// What the construction works from.
#[derive(Clone, Copy)]
pub struct Ssa<'a> {
    /// The graph.
    pub cfg: &'a Cfg,
    /// Its dominator tree.
    pub dominators: &'a Dominators,
    /// Its dominance frontiers.
    pub frontiers: &'a PerBlock<BlockSet>,
    /// With the function's liveness the form is pruned, and without it minimal.
    pub live: Option<&'a Liveness>,
    /// The variables that must hold their last values, under their own names, at exit.
    pub results: &'a VarSet,
}

/// What the construction did.
#[derive(Debug)]
pub struct Renamed {
    /// Its steps.
    pub rewrite: Rewrite<Reason>,
    /// The versions of each of the original variables, in the order in which they were made.
    pub versions: IndexVec<VarId, Vec<VarId>>,
}

impl Ssa<'_> {
    /// Puts the function into SSA form.
    pub fn construct(self) -> Result<Renamed, Exceeded> {
        let mut rewriter = Rewriter::new(&self.cfg.body);
        placement::place(self, &mut rewriter)?;
        let versions = renaming::rename(self, &mut rewriter)?;
        Ok(Renamed { rewrite: rewriter.finish()?, versions })
    }
}
