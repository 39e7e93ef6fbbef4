//! Variables that may have no value: some path gets to a point with no write since the entry, or
//! since the value was taken away.
//!
//! What leaves a `finally` body depends on why control came into it, so a fact is a set for each
//! combination of [`Errands`]. Without a `finally` there is just the one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Analysis, Direction, Fact, Side, Solution, Strategy};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{Action, Errands, StmtId, VarId, VarSet, Variables};
use crate::limits::{Budget, Exceeded};

/// Each of the `watched` variables that may be read while it has no value, with its first such
/// read.
pub fn unset_reads(
    cfg: &Rc<Cfg>,
    watched: &VarSet,
    budget: &mut Budget,
) -> Result<BTreeMap<VarId, StmtId>, Exceeded> {
    let solution = Solution::of(Unset { cfg, watched }, cfg, Strategy::default(), budget)?;
    let (body, mut cursor, mut reads) = (&cfg.body, solution.cursor(), BTreeMap::new());
    let mut note = |id: StmtId, var: VarId, unset: &ByErrands| {
        if unset.0.values().any(|set| set.contains(var)) {
            reads.entry(var).or_insert(id);
        }
    };
    let on_entry = solution.analysis.boundary();
    for (point, id) in body.layout().flat_map(|block| body.walk(block)) {
        if let Action::Phi(_, operands) = &body.statements[id].action {
            for (from, var) in
                operands.iter().filter_map(|(from, value)| Some((from, value.var()?)))
            {
                note(id, var, from.map_or(&on_entry, |from| solution.result(from, Side::Out)));
            }
        }
        body.effects(id).named.iter().for_each(|var| note(id, var, cursor.seek(point)));
    }
    Ok(reads)
}

struct Unset<'a> {
    cfg: &'a Cfg,
    watched: &'a VarSet,
}

#[derive(Clone, Default, PartialEq)]
struct ByErrands(BTreeMap<Errands, VarSet>);

impl Analysis for Unset<'_> {
    type Fact = ByErrands;

    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn initial(&self) -> ByErrands {
        ByErrands::default()
    }

    fn boundary(&self) -> ByErrands {
        let Variables { parameters, globals, .. } = &*self.cfg.body.variables;
        let unset = self.watched.minus(&parameters.iter().copied().collect()).minus(globals);
        ByErrands([(Errands::default(), unset)].into())
    }

    fn meet(&self, unset: &mut ByErrands, other: &ByErrands) {
        other.0.iter().for_each(|(errands, set)| unset.add(errands.clone(), set));
    }

    fn transfer(&self, id: StmtId, unset: &mut ByErrands) {
        let writes = self.cfg.body.effects(id).writes;
        for set in unset.0.values_mut() {
            set.difference_with(&writes);
            if let Some(summary) = self.cfg.body.statements[id].summary() {
                // A write that may happen is given the benefit of the doubt.
                set.difference_with(&summary.may_write);
                set.union_with(&summary.unbinds);
            }
        }
    }

    fn cross<'a>(&self, edge: EdgeId, unset: &'a ByErrands) -> Cow<'a, ByErrands> {
        let (passages, mut after) =
            (&self.cfg.edges[edge].departure.passages, ByErrands::default());
        let mut bound = self.cfg.written_along(edge);
        let Edge { from, .. } = self.cfg.edges[edge];
        if self.cfg.edges[edge].is_exception() {
            // Plain assignments at the top of the block are done before anything can raise.
            let body = &self.cfg.body;
            let summaries = body.each(from).map_while(|id| body.statements[id].summary());
            summaries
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

impl ByErrands {
    fn add(&mut self, errands: Errands, set: &VarSet) {
        self.0.entry(errands).or_default().union_with(set);
    }
}

impl Fact for ByErrands {
    fn heap_bytes(&self) -> usize {
        self.0.values().map(|set| size_of::<(Errands, VarSet)>() + set.heap_bytes()).sum()
    }
}
