//! The student's own choices of what colouring does next.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Graph, Step};
use crate::ir::VarId;

/// A choice, as it is stored. One that turns out not to be allowed is passed over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Pick {
    /// The round, from 0.
    pub round: usize,
    /// How many steps of that round come before it.
    pub step: usize,
    /// What is done.
    pub deed: Deed,
    /// A variable of the node that it is done to, or of each end of the move.
    pub names: Vec<String>,
}

/// What can be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "`Step` has them all")]
pub enum Deed {
    Simplify,
    Coalesce,
    Freeze,
    Spill,
}

/// Why something cannot be done to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    /// The node is no longer in the graph.
    Gone,
    /// It is a register.
    Fixed,
    /// It has k or more neighbours.
    Crowded,
    /// It has a move.
    Moves,
    /// It has none to freeze.
    NoMoves,
    /// This node has fewer than k neighbours, so nothing need spill yet.
    Easy(VarId),
    /// It only carries a value to or from a slot.
    Carrier,
}

impl Graph {
    /// What keeps a `deed` other than coalescing from being done to a node, if anything does.
    pub fn objection(&self, deed: Deed, node: VarId) -> Option<Objection> {
        let has_moves = !self.moves[node].is_empty();
        match deed {
            _ if !self.left.contains(node) => Some(Objection::Gone),
            _ if self.is_fixed(node) => Some(Objection::Fixed),
            Deed::Spill if self.is_easy(node) => Some(Objection::Easy(node)),
            Deed::Spill if self.cost(node).is_none() => Some(Objection::Carrier),
            Deed::Spill => self.left.minus(&self.significant).iter().next().map(Objection::Easy),
            _ if !self.is_easy(node) => Some(Objection::Crowded),
            Deed::Simplify => has_moves.then_some(Objection::Moves),
            Deed::Freeze | Deed::Coalesce => (!has_moves).then_some(Objection::NoMoves),
        }
    }

    /// The step that a pick asks for, if that is allowed.
    pub(super) fn allowed(&self, Pick { deed, names, .. }: &Pick) -> Option<Step> {
        let node =
            |nth: usize| Some(self.node_of(self.demand.body().variables.named(names.get(nth)?)?));
        let first = node(0)?;
        let step = match deed {
            Deed::Simplify => Step::Simplify(first),
            Deed::Freeze => Step::Freeze(first),
            Deed::Spill => Step::Spill(first),
            Deed::Coalesce => {
                let second = node(1).filter(|&second| second != first)?;
                let id = self.moves[first].within(&self.moves[second]).iter().next()?;
                return self.trial(id)?.passes.then_some(Step::Coalesce(id));
            }
        };
        self.objection(*deed, first).is_none().then_some(step)
    }
}
