//! A small set of tests for some requirements. The smallest is NP-hard to find.
//!
//! Each test sets out for the longest requirement that is still open, and takes in more on its way out
//! as long as it need not repeat a block. A test that later ones make needless is dropped.

use std::cmp::Reverse;

use index_vec::{IndexVec, index_vec};

use super::routes::{Route, Routes, Sweep};
use super::{Coverage, Criterion, Need};
use crate::cfg::EdgeId;
use crate::ir::{BitSet, BlockSet};

impl Coverage {
    pub(super) fn suite(&self, routes: &Routes) -> Vec<(Route, BitSet<Need>)> {
        let all = self.requirements.iter_enumerated();
        if self.criterion == Criterion::Basis {
            return all
                .map(|(need, it)| (it.route.clone(), [need].into_iter().collect()))
                .collect();
        }
        let mut order: Vec<_> = all.filter(|(_, it)| routes.can_finish(it.route.end())).collect();
        order.sort_by_key(|(_, it)| Reverse(it.route.edges.len()));
        let mut open: BitSet<Need> = order.iter().map(|&(need, _)| need).collect();
        let (mut tests, mut times): (_, IndexVec<Need, usize>) =
            (Vec::new(), index_vec![0; self.requirements.len()]);
        for (need, requirement) in order {
            if !open.contains(need) {
                continue;
            }
            let (mut route, mut used) = (routes.to(requirement.route.blocks[0]), BlockSet::new());
            let (mut next, mut marked) = (Some(requirement.route.edges.clone()), 0);
            while let Some(edges) = next {
                route.follow(&self.cfg, &edges);
                used.extend(route.blocks[marked..].iter().copied());
                marked = route.blocks.len();
                next = self.sequel(&route, &used, &open);
            }
            let route = routes.finished(route);
            let covered = self.covered_by(&route.blocks);
            open.difference_with(&covered);
            covered.iter().for_each(|need| times[need] += 1);
            tests.push((route, covered));
        }
        tests.retain(|(_, covered)| {
            let is_needed = covered.iter().any(|need| times[need] == 1);
            covered.iter().filter(|_| !is_needed).for_each(|need| times[need] -= 1);
            is_needed
        });
        tests
    }

    /// The edges from the end of `route` through the nearest `open` requirement that no `used` block
    /// is in the way of.
    fn sequel(&self, route: &Route, used: &BlockSet, open: &BitSet<Need>) -> Option<Vec<EdgeId>> {
        let (mut sweep, mut block) = (Sweep::from(&self.cfg, route.end()), route.end());
        loop {
            let mut candidates = self.starting[block]
                .iter()
                .filter(|&&need| open.contains(need))
                .map(|&need| &self.requirements[need].route);
            if let Some(found) = candidates.find(|it| {
                !it.edges.is_empty() && !it.blocks[1..].iter().any(|&block| used.contains(block))
            }) {
                return Some([sweep.way_to(block), found.edges.clone()].concat());
            }
            sweep.go_on(block, |block| !used.contains(block));
            block = sweep.next()?;
        }
    }
}
