//! Graph coverage, as in Ammann and Offutt: what a criterion asks tests to go through, a few paths
//! from the entry to an exit that do, and how much of it a run covers.
//!
//! Only reachable blocks count. Two edges between the same blocks count as one, except in a basis.

mod basis;
mod def_use;
mod routes;
mod runs;
mod simple;
mod suite;

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use serde::Deserialize;
use tsify::Tsify;

pub use self::def_use::DefUse;
use self::def_use::Touches;
pub use self::routes::Route;
use self::routes::Routes;
pub use self::runs::runs;
use crate::cfg::{Cfg, EdgeId};
use crate::dataflow::Liveness;
use crate::ir::{BitSet, BlockId, PerBlock};
use crate::limits::{self, Budget, Exceeded};

/// Long paths are cut off sooner than at 1,000, once they have so many blocks together.
const MOST_BLOCKS: usize = 500_000;

/// What tests are to cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Criterion {
    /// Independent paths from the entry to an exit, of which every other is a combination.
    Basis,
    /// Every two edges in a row.
    EdgePairs,
    /// Every simple path that is part of no other.
    Prime,
    /// Each definition with each block whose use it reaches, by any one path.
    DuPairs,
    /// Every simple path from a definition to a use that it reaches.
    Du,
}

index_vec::define_index_type! {
    /// A requirement among those of one [`Coverage`].
    pub struct Need = u32;
}

/// One thing that tests must go through.
#[derive(Debug)]
pub struct Requirement {
    /// The path. For a def-use pair it is a shortest of those that would do.
    pub route: Route,
    /// The value that it carries, if the criterion is about values.
    pub carries: Option<DefUse>,
    /// In a basis, the edge that it is the first to take.
    pub adds: Option<EdgeId>,
}

/// Up to 1,000 requirements of one criterion, and tests for them.
pub struct Coverage {
    /// The criterion.
    pub criterion: Criterion,
    /// The requirements.
    pub requirements: IndexVec<Need, Requirement>,
    /// How many come before these.
    pub skipped: usize,
    /// Whether more may come after them.
    pub is_truncated: bool,
    /// Paths from the entry to an exit, each with what it covers. None can be left out.
    pub tests: Vec<(Route, BitSet<Need>)>,
    cfg: Rc<Cfg>,
    touches: Touches,
    /// The requirements that start at each block.
    starting: PerBlock<Vec<Need>>,
}

/// Collects the requirements that are wanted, and stops the search once it has them.
struct Page {
    skip: usize,
    found: Vec<Requirement>,
    blocks: usize,
    budget: Budget,
}

/// Why a search stopped: at a limit, or else since the page was full.
type Stop = Option<Exceeded>;

impl Page {
    fn add(&mut self, make: impl FnOnce() -> Requirement) -> Result<(), Stop> {
        if let Some(rest) = self.skip.checked_sub(1) {
            self.skip = rest;
            return Ok(());
        } else if self.found.len() == limits::PATHS || self.blocks >= MOST_BLOCKS {
            return Err(None);
        }
        let requirement = make();
        self.blocks += requirement.route.blocks.len();
        self.found.push(requirement);
        Ok(())
    }
}

impl Criterion {
    /// Whether it is about definitions and uses. The function must then have no phis and no
    /// exception handlers.
    pub fn follows_values(self) -> bool {
        matches!(self, Self::DuPairs | Self::Du)
    }
}

impl From<Route> for Requirement {
    fn from(route: Route) -> Self {
        Self { route, carries: None, adds: None }
    }
}

impl Coverage {
    /// The requirements after the first `skipped`. Those about values need what is `live`.
    pub fn of(
        cfg: &Rc<Cfg>,
        criterion: Criterion,
        live: Option<&Liveness>,
        skipped: usize,
    ) -> Result<Self, Exceeded> {
        let mut page =
            Page { skip: skipped, found: Vec::new(), blocks: 0, budget: Budget::default() };
        let (routes, touches) = (Routes::of(cfg), live.map(Touches::of).unwrap_or_default());
        let outcome = match (criterion, live) {
            (Criterion::Basis, _) => basis::list(&routes, &mut page),
            (Criterion::EdgePairs, _) => simple::edge_pairs(&routes, &mut page),
            (Criterion::Prime, _) => simple::prime_paths(&routes, &mut page),
            (Criterion::DuPairs, Some(live)) => touches.pairs(&routes, live, &mut page),
            (Criterion::Du, Some(live)) => touches.paths(&routes, live, &mut page),
            (_, None) => Ok(()),
        };
        if let (Err(Some(limit)), true) = (outcome, page.found.is_empty()) {
            return Err(limit);
        }
        let requirements: IndexVec<Need, _> = page.found.into();
        let mut starting: PerBlock<Vec<Need>> = index_vec![Vec::new(); cfg.blocks.len()];
        requirements
            .iter_enumerated()
            .for_each(|(need, it)| starting[it.route.blocks[0]].push(need));
        let (is_truncated, cfg) = (outcome.is_err(), Rc::clone(cfg));
        let mut this = Self {
            criterion,
            requirements,
            skipped,
            is_truncated,
            tests: Vec::new(),
            cfg,
            touches,
            starting,
        };
        this.tests = this.suite(&routes);
        Ok(this)
    }

    /// What is covered by going through these blocks, from the entry on.
    pub fn covered_by(&self, blocks: &[BlockId]) -> BitSet<Need> {
        let mut covered = BitSet::new();
        for (at, &block) in blocks.iter().enumerate() {
            for &need in &self.starting[block] {
                if !covered.contains(need)
                    && self.is_met(&self.requirements[need], &blocks[at..], at == 0)
                {
                    covered.insert(need);
                }
            }
        }
        covered
    }

    /// Whether a path that starts where `requirement` does meets it from there.
    fn is_met(
        &self,
        Requirement { route, carries, .. }: &Requirement,
        path: &[BlockId],
        is_whole: bool,
    ) -> bool {
        match (self.criterion, carries) {
            (Criterion::Basis, _) => is_whole && path == route.blocks,
            (_, Some(DefUse { definition: None, .. })) if !is_whole => false,
            (Criterion::DuPairs, Some(DefUse { var, .. })) => {
                let mut onward = path[1..].iter().copied();
                onward.find(|&block| block == route.end() || self.touches.writes(block, *var))
                    == Some(route.end())
            }
            _ => path.starts_with(&route.blocks),
        }
    }
}
