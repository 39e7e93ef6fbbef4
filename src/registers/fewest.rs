//! The fewest registers with which nothing spills: the chromatic number of the interference graph.
//!
//! A clique gives a lower bound, and colouring in smallest-last order an upper one. A search closes
//! the gap, most constrained node first, for as long as that is quick.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use index_vec::{IndexVec, index_vec};

use super::{Graph, Register};
use crate::ir::{BitSet, VarId, VarSet};

/// A clique is grown from each of so many of the nodes that are the last to be peeled off.
const SEEDS: usize = 20;
/// The search takes on at most so many nodes, and so many tries.
const MOST_SEARCHED: usize = 100;
const MOST_TRIES: usize = 20_000;

type Neighbours = IndexVec<VarId, VarSet>;
type Colours = IndexVec<VarId, Option<Register>>;

/// The bounds on that number, for a graph before any step. Most often they are the same.
pub fn fewest_registers(graph: &Graph) -> RangeInclusive<usize> {
    let (mut near, fixed) = (graph.near.clone(), graph.demand.fixed.keys().copied());
    for node in fixed.clone() {
        near[node].extend(fixed.clone().filter(|&other| other != node));
    }
    let order = peeled(&near, &graph.left);
    let mut colours: Colours = index_vec![None; near.len()];
    for &(node, _) in order.iter().rev() {
        let taken = taken(&near, &colours, node);
        colours[node] = (0..).map(Register::new).find(|&colour| !taken.contains(colour));
    }
    let mut most = colours.iter().flatten().max().map_or(0, |highest| highest.index() + 1);
    let seeds = order.iter().rev().take(SEEDS);
    let mut least = seeds.map(|&(seed, _)| clique(&near, &order, seed)).max().unwrap_or(0);

    let mut tries = MOST_TRIES;
    while least < most {
        // A node that was peeled off with fewer neighbours than there are colours will find one.
        let core: Vec<_> = order
            .iter()
            .skip_while(|&&(_, degree)| degree < least)
            .map(|&(node, _)| node)
            .collect();
        let found = (core.len() <= MOST_SEARCHED)
            .then(|| search(&near, &core, &mut index_vec![None; near.len()], least, &mut tries));
        match found.flatten() {
            Some(true) => most = least,
            Some(false) => least += 1,
            None => break,
        }
    }
    least..=most
}

/// The nodes as the one with the fewest neighbours is taken out each time, each with that number.
fn peeled(near: &Neighbours, nodes: &VarSet) -> Vec<(VarId, usize)> {
    let mut degree: IndexVec<VarId, usize> = near.iter().map(VarSet::len).collect();
    let mut left: BTreeSet<_> = nodes.iter().map(|node| (degree[node], node)).collect();
    let mut order = Vec::new();
    while let Some((least, node)) = left.pop_first() {
        order.push((node, least));
        for other in near[node].iter() {
            if left.remove(&(degree[other], other)) {
                degree[other] -= 1;
                left.insert((degree[other], other));
            }
        }
    }
    order
}

/// The size of a clique that has `seed` in it.
fn clique(near: &Neighbours, order: &[(VarId, usize)], seed: VarId) -> usize {
    let (mut size, mut common) = (1, near[seed].clone());
    for &(node, _) in order.iter().rev() {
        if common.contains(node) {
            size += 1;
            common.intersect_with(&near[node]);
        }
    }
    size
}

fn taken(near: &Neighbours, colours: &Colours, node: VarId) -> BitSet<Register> {
    near[node].iter().filter_map(|other| colours[other]).collect()
}

/// Whether the rest of the `core` can be given some of `k` colours, unless the `tries` run out.
fn search(
    near: &Neighbours,
    core: &[VarId],
    colours: &mut Colours,
    k: usize,
    tries: &mut usize,
) -> Option<bool> {
    *tries = tries.checked_sub(1)?;
    let coloured: Vec<_> = core.iter().filter_map(|&node| Some((node, colours[node]?))).collect();
    let barred = |node: VarId| -> BitSet<Register> {
        coloured
            .iter()
            .filter(|&&(other, _)| near[node].contains(other))
            .map(|&(_, colour)| colour)
            .collect()
    };
    let open =
        core.iter().filter(|&&node| colours[node].is_none()).map(|&node| (node, barred(node)));
    let Some((node, barred)) = open.max_by_key(|(_, barred)| barred.len()) else {
        return Some(true);
    };
    // The colours that no node has yet are all alike, so one of them is enough to try.
    let used = coloured.iter().map(|&(_, colour)| colour.index() + 1).max().unwrap_or(0);
    for colour in (0..k.min(used + 1)).map(Register::new).filter(|&colour| !barred.contains(colour))
    {
        colours[node] = Some(colour);
        if search(near, core, colours, k, tries)? {
            return Some(true);
        }
    }
    colours[node] = None;
    Some(false)
}
