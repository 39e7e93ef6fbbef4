//! Variables that may have no value: some path gets to a point with no write since the entry, or
//! since the value was taken away.
//!
//! What leaves a `finally` body depends on why control came into it, so a fact is a set for each
//! combination of [`Errands`]. Without a `finally` there is just the one.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Analysis, Direction, Fact, Side, Strategy, solve};
use crate::cfg::{BlockId, Cfg, Edge, EdgeId};
use crate::ir::{Action, Errands, Function, StmtId, Term, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// Each of the `watched` variables that may be read while it has no value, with its first such
/// read.
pub fn unset_reads(
    function: &Function,
    cfg: &Cfg,
    watched: &VarSet,
    budget: &mut Budget,
) -> Result<BTreeMap<VarId, StmtId>, Exceeded> {
    let analysis = Unset { function, cfg, watched };
    let trace = solve(&analysis, cfg, Strategy::default(), budget)?;
    let mut reads = BTreeMap::new();
    let mut note = |id: StmtId, read: &VarSet, unset: &VarSet| {
        for var in read.iter().filter(|&var| unset.contains(var)) {
            reads.entry(var).or_insert(id);
        }
    };
    for (block, statements) in cfg.blocks.iter_enumerated() {
        let mut unset = trace.result(block, Side::In).any();
        for id in statements.statements() {
            if let Action::Phi(_, operands) = &function.statements[id].action {
                for (from, operand) in operands {
                    let Term::Var(var) = *operand else { continue };
                    let arriving = from.map_or_else(
                        || analysis.boundary().any(),
                        |from| trace.result(cfg.block_of(from), Side::Out).any(),
                    );
                    note(id, &[var].into_iter().collect(), &arriving);
                }
            }
            note(id, &function.named_reads(id), &unset);
            analysis.step(id, &mut unset);
        }
    }
    Ok(reads)
}

struct Unset<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    watched: &'a VarSet,
}

#[derive(Clone, Default, PartialEq)]
struct ByErrands(BTreeMap<Errands, VarSet>);

impl Analysis for Unset<'_> {
    type Fact = ByErrands;
    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self) -> ByErrands {
        ByErrands::default()
    }

    fn boundary(&self) -> ByErrands {
        let parameters = self.function.parameters.iter().copied().collect();
        let unset = self.watched.minus(&parameters).minus(self.function.globals());
        ByErrands([(Errands::default(), unset)].into())
    }

    fn meet(&self, unset: &mut ByErrands, other: &ByErrands) {
        other.0.iter().for_each(|(errands, set)| unset.add(errands.clone(), set));
    }

    fn transfer(&self, block: BlockId, unset: &mut ByErrands) {
        for set in unset.0.values_mut() {
            self.cfg.blocks[block].statements().for_each(|id| self.step(id, set));
        }
    }

    fn cross<'a>(&self, edge: EdgeId, unset: &'a ByErrands) -> Cow<'a, ByErrands> {
        let (passages, mut after) =
            (&self.cfg.edges[edge].departure.passages, ByErrands::default());
        let mut bound = self.cfg.written_along(edge, self.function);
        let Edge { from, .. } = self.cfg.edges[edge];
        if self.cfg.edges[edge].is_exception() {
            // Plain assignments at the top of the block are done before anything can raise.
            let effects = self.cfg.blocks[from]
                .statements()
                .map_while(|id| self.function.statements[id].effects());
            effects
                .take_while(|each| each.only_writes)
                .for_each(|each| bound.union_with(&each.writes));
        }
        for (errands, set) in &unset.0 {
            let set = set.minus(&bound);
            if passages.is_empty() {
                after.add(errands.clone(), &set);
            }
            for passage in passages {
                if let Some(errands) = errands.after(std::slice::from_ref(passage)) {
                    after.add(errands.clone(), &set);
                    after.add(errands, &passage.unbinds);
                }
            }
        }
        Cow::Owned(after)
    }

    /// An exception can come before the block has written anything.
    fn leaves_early(&self, edge: &Edge) -> bool {
        edge.is_exception()
    }
}

impl Unset<'_> {
    fn step(&self, id: StmtId, unset: &mut VarSet) {
        unset.difference_with(&self.function.writes(id));
        if let Some(effects) = self.function.statements[id].effects() {
            // A write that may happen is given the benefit of the doubt.
            unset.difference_with(&effects.may_write);
            unset.union_with(&effects.unbinds);
        }
    }
}

impl ByErrands {
    fn add(&mut self, errands: Errands, set: &VarSet) {
        self.0.entry(errands).or_default().union_with(set);
    }

    /// What may have no value, on whatever errands.
    fn any(&self) -> VarSet {
        let mut all = VarSet::new();
        self.0.values().for_each(|set| all.union_with(set));
        all
    }
}

/// Nothing steps through this analysis, so a change is simply the new value.
impl Fact for ByErrands {
    fn change_from(&self, _earlier: &Self) -> Self {
        self.clone()
    }

    fn apply(&mut self, change: &Self) {
        self.clone_from(change);
    }

    fn heap_bytes(&self) -> usize {
        self.0.values().map(|set| size_of::<(Errands, VarSet)>() + set.heap_bytes()).sum()
    }
}
