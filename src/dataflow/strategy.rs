//! The choices that change how the solver gets to its answer. None changes the answer,
//! unless the analysis widens.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Direction;
use crate::cfg::{Cfg, postorder};
use crate::ir::BlockId;

/// How to iterate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strategy {
    /// The order of visits. By default it is source order in the direction that facts travel.
    pub order: Option<Order>,
    /// Which of a block's two sets a visit updates first.
    pub update: Update,
    /// What ends the passes.
    pub stop: Stop,
}

/// The order in which blocks are visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Order {
    /// Last block to first.
    Backward,
    /// First block to last.
    Forward,
    /// Postorder of a search from the entry, jumps first. Unreachable blocks follow.
    Postorder,
    /// The reverse of that search's postorder. Unreachable blocks still follow.
    ReversePostorder,
    /// A queue without duplicates, which starts with every block. It has visits but no passes.
    Worklist,
}

/// Which set a visit updates first. For a forward analysis, in and out swap roles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Update {
    /// The meet, then the transfer function.
    #[default]
    OutFirst,
    /// The transfer function, on the previous visit's meet, and then the meet.
    InFirst,
}

/// What ends the passes. For a forward analysis, in and out swap roles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Stop {
    /// A pass that changes no in and no out.
    #[default]
    AnyChange,
    /// A pass that changes no in or, in a forward analysis, no out.
    InChange,
}

impl Strategy {
    /// Whether the passes are sure to end on the fixed point. If in is computed from the previous
    /// out, a pass can change an out and no in, although that in is still to change.
    pub fn is_sound(self) -> bool {
        (self.update, self.stop) != (Update::InFirst, Stop::InChange)
    }

    /// The order in force for an analysis that runs in `direction`.
    pub fn order_for(self, direction: Direction) -> Order {
        self.order.unwrap_or(match direction {
            Direction::Forward => Order::Forward,
            Direction::Backward => Order::Backward,
        })
    }

    /// Every block, in the order of one pass, or as the worklist starts.
    pub fn sequence(self, cfg: &Cfg, direction: Direction) -> Vec<BlockId> {
        let in_source_order = || cfg.body.layout().collect::<Vec<_>>();
        let unreachable = cfg.blocks.indices().filter(|&block| !cfg.blocks[block].reachable);
        match self.order_for(direction) {
            Order::Forward => in_source_order(),
            Order::Backward => in_source_order().into_iter().rev().collect(),
            Order::Postorder => postorder(cfg).into_iter().chain(unreachable).collect(),
            Order::ReversePostorder => {
                postorder(cfg).into_iter().rev().chain(unreachable).collect()
            }
            Order::Worklist => Self::default().sequence(cfg, direction),
        }
    }
}
