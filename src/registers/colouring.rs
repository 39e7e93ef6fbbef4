//! Chaitin's colouring, with Briggs's optimism: a variable that is picked to spill still goes on
//! the stack, and spills only if no register is free when its turn comes.
//!
//! This is one round. A compiler would then add loads and stores for what spilled, and start again.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use index_vec::{IndexVec, index_vec};

use super::Interference;
use crate::cfg::Loops;
use crate::ir::{Body, Effects, VarId, VarSet};

/// A read or a write costs ten times as much for each loop around it, up to this depth.
const DEEPEST_COUNTED: usize = 30;

/// A register, or none, for every variable.
#[derive(Debug)]
pub struct Colouring {
    /// The variables as they were taken out of the graph. They get registers in the reverse order.
    pub stack: Vec<Removal>,
    /// Each variable's register, from 0. One that spills, or that stays in memory, has none.
    pub register: IndexVec<VarId, Option<usize>>,
    /// What it would cost to keep each variable in memory.
    pub cost: IndexVec<VarId, f64>,
}

/// One variable being taken out of the graph.
#[derive(Clone, Copy, Debug)]
pub struct Removal {
    /// The variable.
    pub var: VarId,
    /// How many neighbours it still had. With k or more, it was picked to spill.
    pub degree: usize,
}

impl Colouring {
    /// Colours `graph` with `k` registers.
    pub fn of(body: &Body, loops: &Loops, graph: &Interference, k: usize) -> Self {
        let mut cost: IndexVec<VarId, f64> = index_vec![0.0; body.variables.count()];
        for block in body.layout() {
            let weight = 10_f64.powi(loops.depth(block).min(DEEPEST_COUNTED) as i32);
            for Effects { named, writes, .. } in body.each(block).map(|id| body.effects(id)) {
                named.iter().chain(writes.iter()).for_each(|var| cost[var] += weight);
            }
        }
        let stack = simplify(&body.variables.in_memory(), graph, &cost, k);

        let mut register: IndexVec<VarId, Option<usize>> = index_vec![None; cost.len()];
        for &Removal { var, .. } in stack.iter().rev() {
            let taken: BTreeSet<_> =
                graph.neighbours[var].iter().filter_map(|other| register[other]).collect();
            register[var] = (0..k).find(|candidate| !taken.contains(candidate));
        }
        Self { stack, register, cost }
    }
}

/// Takes out the first variable with fewer than k neighbours or, if there is none, the one that is
/// cheapest to spill for its number of neighbours.
fn simplify(
    in_memory: &VarSet,
    graph: &Interference,
    cost: &IndexVec<VarId, f64>,
    k: usize,
) -> Vec<Removal> {
    // A variable that has been taken out has no degree.
    let mut degree: IndexVec<VarId, Option<usize>> = graph
        .neighbours
        .iter_enumerated()
        .map(|(var, others)| (!in_memory.contains(var)).then(|| others.minus(in_memory).len()))
        .collect();
    let mut easy: BTreeSet<_> =
        degree.indices().filter(|&var| degree[var].is_some_and(|degree| degree < k)).collect();
    // The bits of floats that are not negative are in the same order as the floats.
    let entry = |var: VarId, degree: usize| {
        Reverse(((cost[var] / degree.max(1) as f64).to_bits(), var, degree))
    };
    let mut cheapest: BinaryHeap<_> =
        degree.iter_enumerated().filter_map(|(var, degree)| Some(entry(var, (*degree)?))).collect();

    let mut stack = Vec::new();
    loop {
        let var = match easy.pop_first() {
            Some(var) => var,
            None => match cheapest.pop() {
                None => return stack,
                Some(Reverse((_, var, then))) if degree[var] == Some(then) => var,
                // It has lost neighbours since, which only makes it a worse pick.
                Some(Reverse((_, var, _))) => {
                    cheapest.extend(degree[var].map(|now| entry(var, now)));
                    continue;
                }
            },
        };
        stack.extend(degree[var].take().map(|degree| Removal { var, degree }));
        for other in graph.neighbours[var].iter() {
            if let Some(left) = &mut degree[other] {
                *left -= 1;
                easy.extend((*left + 1 == k).then_some(other));
            }
        }
    }
}
