//! The two tests of conservative coalescing. Neither lets a merge make the graph harder to simplify.

use super::{Coalescing, Graph, MoveId};
use crate::ir::{VarId, VarSet};

/// What the tests that are in force say of two nodes that do not interfere.
#[derive(Debug)]
pub struct Trial {
    /// Briggs's: the significant neighbours that the merged node would have, which must be fewer
    /// than k.
    pub briggs: Option<VarSet>,
    /// George's, the way round that comes out best.
    pub george: Option<George>,
    /// Whether either passes.
    pub passes: bool,
}

/// George's test, which passes if one node brings the other no new significant neighbour.
#[derive(Debug)]
pub struct George {
    /// The one.
    pub from: VarId,
    /// The other.
    pub into: VarId,
    /// The significant neighbours that it would bring.
    pub brought: VarSet,
}

impl Graph {
    /// Tests a move, unless its ends cannot share a register.
    pub fn trial(&self, id: MoveId) -> Option<Trial> {
        let [a, b] = Some(self.ends(id)).filter(|&[a, b]| !self.clash(a, b))?;
        let (has_register, tests) = (self.is_fixed(a) || self.is_fixed(b), self.rules.coalescing);
        let [of_a, of_b] = [a, b].map(|end| self.near[end].within(&self.significant));

        let briggs = (!has_register && tests != Coalescing::George).then(|| {
            // A neighbour of both loses an edge by the merge.
            let eased = |&other: &VarId| self.degree(other) == self.k() && !self.is_fixed(other);
            of_a.plus(&of_b).minus(&of_a.within(&of_b).iter().filter(eased).collect())
        });
        let george = [(a, b, &of_a), (b, a, &of_b)]
            .into_iter()
            .filter(|&(from, ..)| {
                !self.is_fixed(from) && (has_register || tests != Coalescing::Briggs)
            })
            .map(|(from, into, own)| George {
                from,
                into,
                brought: own.iter().filter(|&it| !self.clash(it, into)).collect(),
            })
            .min_by_key(|george| george.brought.len());

        let passes = briggs.as_ref().is_some_and(|significant| significant.len() < self.k())
            || george.as_ref().is_some_and(|george| george.brought.is_empty());
        Some(Trial { briggs, george, passes })
    }
}
