//! Gives each jump a vertical lane, so that no two share any stretch of one.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Only so many lanes are searched for a free stretch, which keeps the work near linear. A jump
/// that fits in none of them gets a lane to itself.
const SHARED_LANES: usize = 32;

/// The lane of each stretch, with 0 innermost. The shortest choose first, so a jump that is
/// nested in another runs inside it.
pub fn assign(stretches: &[RangeInclusive<usize>]) -> Vec<usize> {
    let mut shortest_first: Vec<usize> = (0..stretches.len()).collect();
    shortest_first.sort_by_cached_key(|&jump| stretches[jump].end() - stretches[jump].start());

    // For each shared lane, the start and end of every stretch that is taken.
    let mut taken = vec![BTreeMap::new(); SHARED_LANES];
    let mut outermost = SHARED_LANES - 1;
    let mut lanes = vec![0; stretches.len()];
    for jump in shortest_first {
        let (start, end) = stretches[jump].clone().into_inner();
        let is_free = |lane: &BTreeMap<usize, usize>| {
            lane.range(..=end).next_back().is_none_or(|(_, &last)| last < start)
        };
        lanes[jump] = match taken.iter().position(is_free) {
            Some(lane) => {
                taken[lane].insert(start, end);
                lane
            }
            None => {
                outermost += 1;
                outermost
            }
        };
    }
    lanes
}
