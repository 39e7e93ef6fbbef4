//! Live variables: some path from a point reads the variable before writing it.
//!
//! ```text
//! out(B) = ⋃ in(S), over the successors S of B
//! in(B)  = use(B) ∪ (out(B) − def(B))
//! ```
//!
//! What is live into an exception handler is also live throughout the blocks that it protects.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Direction, Effect, GenKill, Meet, Problem, Side, Solution};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{BlockId, Body, VarId, VarSet};

/// The live variables of one function. A block's gen is its use, and its kill is its def.
pub type Liveness = Solution<GenKill<VarId>>;

/// Which written variables are in def. Both give the same in and out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Def {
    /// Those written anywhere in the block.
    #[default]
    Anywhere,
    /// Those written before any read.
    BeforeUse,
}

/// The equations, for every variable that is not `ignored`.
pub fn liveness(cfg: &Cfg, def: Def, at_exit: &VarSet, ignored: &VarSet) -> Problem<VarId> {
    let (body, left_out) = (Rc::clone(&cfg.body), ignored.clone());
    let of_statement = move |statement| {
        let effects = body.effects(statement);
        Effect {
            generated: effects.reads.minus(&left_out),
            killed: effects.writes.minus(&left_out),
        }
    };
    // A phi's operand is live out of its own predecessor only, and a `for` writes its target only
    // on the way into its body.
    let of_edge = |(id, edge): (EdgeId, &Edge)| {
        let generated = read_by_phis(&cfg.body, edge.to, Some(edge.from)).minus(ignored);
        (id, Effect { generated, killed: cfg.written_along(id) })
    };
    let variables = cfg.body.variables.each().collect::<VarSet>().minus(ignored);
    Problem {
        boundary: at_exit.minus(ignored),
        kill_omits_gen: def == Def::BeforeUse,
        leaves_early: true,
        ..Problem::new(Direction::Backward, Meet::Union, variables, of_statement)
    }
    .with_edges(cfg.edges.iter_enumerated().map(of_edge))
}

fn read_by_phis(body: &Body, block: BlockId, from: Option<BlockId>) -> VarSet {
    body.entering(block, from).filter_map(|(.., operand)| operand?.var()).collect()
}

impl Liveness {
    /// What is live on entry to the function.
    pub fn on_entry(&self) -> VarSet {
        let Some(entry) = self.cfg.body.first else { return VarSet::new() };
        let by_phis = read_by_phis(&self.cfg.body, entry, None).within(self.analysis.universe());
        by_phis.plus(self.result(entry, Side::In))
    }

    /// What is live throughout `block`, since a handler of its exceptions needs it.
    pub fn protected(&self, block: BlockId) -> VarSet {
        VarSet::union_of(self.cfg.handlers(block).map(|to| self.result(to, Side::In).clone()))
    }
}
