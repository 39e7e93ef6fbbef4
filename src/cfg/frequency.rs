//! How often each block runs for one run of the function, given its branches' probabilities.
//!
//! As in Wu and Larus, loops are solved innermost first: one unit of flow is sent in at the header,
//! and the share p that comes back gives 1 / (1 − p) trips. Two things differ from the paper. A
//! solved loop is replaced by where its flow leaves, so the work does not grow with depth. And
//! flow goes round an irreducible cycle until it has drained, so it is conserved there too.

use std::collections::BTreeMap;

use index_vec::{IndexVec, index_vec};

use super::{Cfg, Dominators, LoopId, Loops, Prediction, postorder};
use crate::ir::{BlockId, PerBlock};
use crate::limits::{Budget, Exceeded};

/// Less flow than this is not sent round an irreducible cycle again.
const NEGLIGIBLE: f64 = 1e-14;

/// Estimated frequencies. Flow is conserved, except where it is capped or saturated.
#[derive(Debug)]
pub struct Frequencies {
    /// How often each block runs. An unreachable block gets 0.
    pub of_block: PerBlock<f64>,
    /// How often each loop's header runs each time that the loop is entered.
    pub trips: IndexVec<LoopId, f64>,
    /// Whether a block heads a loop, or is in an irreducible cycle, whose trips were capped.
    pub capped: PerBlock<bool>,
    /// Each block's ways out.
    pub predictions: PerBlock<Prediction>,
}

/// Flow that goes to a block or, with none, out of the function.
type Outflow = Vec<(Option<BlockId>, f64)>;

impl Frequencies {
    /// The most trips that a loop is taken to make.
    pub const MOST_TRIPS: f64 = 1000.0;
    /// The frequency at which a block saturates.
    pub const HIGHEST: f64 = 1e12;

    /// Estimates the frequencies.
    pub fn of(
        cfg: &Cfg,
        loops: &Loops,
        post: &Dominators,
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        let predictions =
            cfg.blocks.indices().map(|block| Prediction::of(block, cfg, loops, post)).collect();
        let mut rank: PerBlock<usize> = index_vec![0; cfg.blocks.len()];
        for (position, block) in postorder(cfg).into_iter().rev().enumerate() {
            rank[block] = position;
        }
        let result = Self {
            of_block: index_vec![0.0; rank.len()],
            trips: IndexVec::new(),
            capped: index_vec![false; rank.len()],
            predictions,
        };
        let mut flow = Flow {
            cfg,
            loops,
            rank,
            result,
            entries: index_vec![0.0; loops.natural.len()],
            outflow: IndexVec::new(),
            budget,
        };
        for id in loops.natural.indices() {
            flow.solve_loop(id)?;
        }
        flow.spread(None, vec![(cfg.body.first, 1.0)])?;
        Ok(flow.finish())
    }

    /// Whether a block's true estimate is [`Self::HIGHEST`] or more.
    pub fn is_saturated(&self, block: BlockId) -> bool {
        self.of_block[block] >= Self::HIGHEST
    }
}

struct Flow<'a> {
    cfg: &'a Cfg,
    loops: &'a Loops,
    /// Each block's place in reverse postorder.
    rank: PerBlock<usize>,
    /// Until the end, a frequency is for one trip of the block's innermost loop.
    result: Frequencies,
    /// How often each loop is entered in one trip of the loop around it.
    entries: IndexVec<LoopId, f64>,
    /// Where the flow leaves each solved loop, for one entry.
    outflow: IndexVec<LoopId, Outflow>,
    budget: &'a mut Budget,
}

impl Flow<'_> {
    fn solve_loop(&mut self, id: LoopId) -> Result<(), Exceeded> {
        let header = self.loops.natural[id].header;
        self.result.of_block[header] = 1.0;
        let (returning, mut leaving) = self.spread(Some(id), self.ways(header).collect())?;

        let is_capped = 1.0 - returning < 1.0 / Frequencies::MOST_TRIPS;
        let trips = if is_capped { Frequencies::MOST_TRIPS } else { 1.0 / (1.0 - returning) };
        // Whatever enters a capped loop still leaves it, if it can.
        let total: f64 = leaving.iter().map(|&(_, share)| share).sum();
        for (_, share) in &mut leaving {
            *share = if is_capped && total > 0.0 { *share / total } else { *share * trips };
        }
        self.budget.keep(size_of_val(&leaving[..]))?;
        self.result.capped[header] = is_capped;
        self.result.trips.push(trips);
        self.outflow.push(leaving);
        Ok(())
    }

    fn ways(&self, block: BlockId) -> impl Iterator<Item = (Option<BlockId>, f64)> {
        let ways = self.result.predictions[block].ways.iter();
        ways.map(|&(edge, share)| (edge.map(|edge| self.cfg.edges[edge].to), share))
    }

    /// Spreads flow through one trip of a loop, or through the function outside all loops. Returns
    /// how much comes back to the header, and what leaves.
    fn spread(
        &mut self,
        region: Option<LoopId>,
        mut sent: Outflow,
    ) -> Result<(f64, Outflow), Exceeded> {
        let header = region.map(|id| self.loops.natural[id].header);
        let (mut returning, mut leaving) = (0.0, Vec::new());
        // Flow waits by component, then by lap of an irreducible cycle, then in reverse postorder,
        // so in a reducible graph every block is dealt with once.
        let mut waiting = BTreeMap::new();
        let (mut component, mut lap, mut rank) = (None, 0, 0);
        loop {
            for (target, amount) in sent.drain(..) {
                self.budget.visit()?;
                match target.filter(|&block| region.is_none_or(|id| self.loops.contains(id, block)))
                {
                    None => leaving.push((target, amount)),
                    Some(_) if target == header => returning += amount,
                    Some(block) => {
                        let is_in_cycle = self.loops.component[block] == component;
                        let lap =
                            if is_in_cycle { lap + u32::from(self.rank[block] <= rank) } else { 0 };
                        if f64::from(lap) >= Frequencies::MOST_TRIPS {
                            self.result.capped[block] = true;
                        } else if lap == 0 || amount > NEGLIGIBLE {
                            *waiting
                                .entry((self.loops.component[block], lap, self.rank[block], block))
                                .or_default() += amount;
                        }
                    }
                }
            }
            let Some((key, amount)): Option<(_, f64)> = waiting.pop_first() else {
                return Ok((returning, leaving));
            };
            let block;
            (component, lap, rank, block) = key;
            let scaled = |(target, share): (Option<BlockId>, f64)| (target, share * amount);
            if let Some(inner) = self.loops.headed_by(block) {
                self.entries[inner] += amount;
                sent.extend(self.outflow[inner].iter().copied().map(scaled));
            } else {
                self.result.of_block[block] += amount;
                sent.extend(self.ways(block).map(scaled));
            }
        }
    }

    /// Multiplies each block's share of a trip by the trips that its loop makes in all.
    fn finish(mut self) -> Frequencies {
        let mut total_trips = self.result.trips.clone();
        for (id, this) in self.loops.natural.iter_enumerated().rev() {
            let outer = this.parent.map_or(1.0, |parent| total_trips[parent]);
            total_trips[id] = (outer * self.entries[id] * total_trips[id]).min(f64::MAX);
        }
        for (block, frequency) in self.result.of_block.iter_mut_enumerated() {
            let trips = self.loops.innermost[block].map_or(1.0, |id| total_trips[id]);
            *frequency = (*frequency * trips).min(Frequencies::HIGHEST);
        }
        self.result
    }
}
