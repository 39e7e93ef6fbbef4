//! Widening, which makes the passes end on a lattice with endless chains, and narrowing, which wins
//! back some of what that loses. Both are as in Cousot and Cousot.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::propagation::{Abstraction, Domain};
use super::{Members, Values};
use crate::cfg::{Cfg, DepthFirst};
use crate::ir::{BlockId, BlockSet, Constant, Statement};

/// Where intervals are widened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Widening {
    /// Where a back edge of the depth-first search ends. Every cycle has such a block.
    #[default]
    LoopHeads,
    /// At every block.
    Everywhere,
    /// At loop heads, but only once a set has changed 100 times.
    Late,
}

/// See [`Widening::Late`].
const PATIENCE: usize = 100;

/// Widens and narrows the sets of one function.
pub struct Widener<D> {
    /// Where it does.
    pub blocks: BlockSet,
    pub narrows: bool,
    /// How often a set may change before it is widened.
    patience: usize,
    /// The bounds to try before infinity, in ascending order.
    landmarks: Vec<i64>,
    domain: PhantomData<D>,
}

impl<D: Domain> Widener<D> {
    pub fn of(
        cfg: &Cfg,
        Abstraction { widening, to_constants, no_narrowing, .. }: Abstraction,
    ) -> Self {
        let blocks = match widening {
            _ if !D::CLIMBS => BlockSet::new(),
            Widening::Everywhere => cfg.blocks.indices().collect(),
            Widening::LoopHeads | Widening::Late => {
                DepthFirst::of(cfg).back_edges().map(|edge| cfg.edges[edge].to).collect()
            }
        };
        let statements = cfg.body.statements.iter().filter(|_| D::CLIMBS && to_constants);
        let constants = statements.flat_map(Statement::terms).filter_map(|term| term.constant());
        let mut landmarks: Vec<_> = constants
            .filter_map(|it| if let Constant::Integer(value) = *it { Some(value) } else { None })
            .collect();
        landmarks.sort_unstable();
        let patience = if widening == Widening::Late { PATIENCE } else { 0 };
        Self {
            blocks,
            narrows: D::CLIMBS && !no_narrowing,
            patience,
            landmarks,
            domain: PhantomData,
        }
    }

    pub fn widen(
        &self,
        block: BlockId,
        changes: usize,
        earlier: &Values<D>,
        mut met: Values<D>,
    ) -> Values<D> {
        if self.blocks.contains(block) && changes >= self.patience {
            met.meet(earlier, |next, earlier| earlier.widen(next, &self.landmarks));
        }
        met
    }

    pub fn narrow(&self, block: BlockId, earlier: &Values<D>, mut met: Values<D>) -> Values<D> {
        if self.blocks.contains(block) {
            for (var, next) in met.without(earlier).iter() {
                met.set(
                    var,
                    Some(
                        earlier
                            .get(var)
                            .map_or_else(|| next.clone(), |it| it.narrow(next, &self.landmarks)),
                    ),
                );
            }
        }
        met
    }
}
