//! Removes dead code: assignments to a variable that is not live after them, and then to one that
//! is [faint](StronglyLive).
//!
//! Removing a dead store takes its reads away too, which can make another dead. So it goes in rounds,
//! each on fresh liveness, until one finds nothing.

mod chains;

use std::rc::Rc;

use crate::cfg::Cfg;
use crate::dataflow::{self, Analysis, Def, Solution, Strategy, StronglyLive, has_own_purpose};
use crate::ir::{Body, Flow, Rewrite, Rewriter, StmtId, VarSet, Way};
use crate::limits::{Budget, Exceeded};

/// After so many rounds, all that more would find is found at once.
const MOST_ROUNDS: usize = 6;

/// Why a statement is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dead {
    /// The statement.
    pub statement: StmtId,
    /// The round that finds nothing that it writes to be live after it, counted from 1. With none,
    /// what it writes is faint.
    pub round: Option<usize>,
}

/// What the pass did.
#[derive(Debug)]
pub struct DeadStores {
    /// Its steps, of which each removes one statement.
    pub rewrite: Rewrite<Dead>,
    /// Statements that write only what is dead, but stay because they do something else too.
    pub kept: Vec<StmtId>,
}

/// Removes the dead stores of `body`, and no more.
pub fn remove_dead_stores(body: &Rc<Body>, at_exit: &VarSet) -> Result<DeadStores, Exceeded> {
    let mut rewriter = Rewriter::new(body);
    let kept = match rounds(&mut rewriter, at_exit)? {
        Some(kept) => kept,
        None => {
            let later = chains::rounds_of(&Cfg::of(&rewriter.round()?).into(), at_exit)?;
            for (round, statement) in later {
                discard(&mut rewriter, Dead { statement, round: Some(MOST_ROUNDS + round) })?;
            }
            dead_writes(rewriter.body(), at_exit)?
        }
    };
    Ok(DeadStores { rewrite: rewriter.finish()?, kept })
}

/// Removes the assignments to faint variables too. `body` must have no exception handlers.
pub fn remove_dead_code(body: &Rc<Body>, at_exit: &VarSet) -> Result<DeadStores, Exceeded> {
    let mut rewriter = Rewriter::new(body);
    let kept = rounds(&mut rewriter, at_exit)?;
    let faint = faint_writes(&Cfg::of(&rewriter.round()?).into(), at_exit)?;
    for &statement in &faint {
        discard(&mut rewriter, Dead { statement, round: None })?;
    }
    let kept = kept.filter(|_| faint.is_empty());
    let kept = kept.map_or_else(|| dead_writes(rewriter.body(), at_exit), Ok)?;
    Ok(DeadStores { rewrite: rewriter.finish()?, kept })
}

/// Goes through the first rounds. If one of them removes nothing, gives the dead writes that stay.
fn rounds(
    rewriter: &mut Rewriter<Dead>,
    at_exit: &VarSet,
) -> Result<Option<Vec<StmtId>>, Exceeded> {
    for round in 1..=MOST_ROUNDS {
        let body = rewriter.round()?;
        let (removed, kept): (Vec<_>, _) =
            dead_writes(&body, at_exit)?.into_iter().partition(|&id| only_writes(&body, id));
        if removed.is_empty() {
            return Ok(Some(kept));
        }
        drop(body);
        for statement in removed {
            discard(rewriter, Dead { statement, round: Some(round) })?;
        }
    }
    Ok(None)
}

/// Takes a store out. In Python, one that ends a body says where control goes next, and that stays.
fn discard(rewriter: &mut Rewriter<Dead>, dead: Dead) -> Result<(), Exceeded> {
    let body = rewriter.body();
    let (from, flow) = (body.homes[dead.statement], body.statements[dead.statement].flow.clone());
    rewriter.step(dead)?.remove(dead.statement);
    match flow {
        Flow::Next => {}
        Flow::Goto(to) => rewriter.lead(Way { from, target: None }, to),
        ways => _ = rewriter.insert(rewriter.body().bottom(from), ways),
    }
    Ok(())
}

/// Whether a statement writes variables and does nothing else.
fn only_writes(body: &Body, id: StmtId) -> bool {
    !has_own_purpose(body, id, &body.effects(id))
}

/// The statements that write only what is not live after them.
fn dead_writes(body: &Rc<Body>, at_exit: &VarSet) -> Result<Vec<StmtId>, Exceeded> {
    let cfg = Rc::new(Cfg::of(body));
    let problem = dataflow::liveness(&cfg, Def::Anywhere, at_exit, &VarSet::new());
    let live = problem.solve(&cfg, Strategy::default(), &mut Budget::default())?;
    Ok(statements_where(&live, |id, after| {
        let writes = body.effects(id).writes;
        !writes.is_empty() && writes.within(after).is_empty()
    }))
}

fn faint_writes(cfg: &Rc<Cfg>, at_exit: &VarSet) -> Result<Vec<StmtId>, Exceeded> {
    let analysis = StronglyLive { cfg, at_exit };
    let live = Solution::of(analysis, cfg, Strategy::default(), &mut Budget::default())?;
    Ok(statements_where(&live, |id, after| !live.analysis.matters(id, after)))
}

/// The statements that pass a `test` on the set after them, from top to bottom.
fn statements_where<A: Analysis<Fact = VarSet>>(
    live: &Solution<A>,
    test: impl Fn(StmtId, &VarSet) -> bool,
) -> Vec<StmtId> {
    let (body, mut cursor, mut found) = (&live.cfg.body, live.cursor(), Vec::new());
    for block in body.layout() {
        let (first, upward) = (found.len(), body.walk(block).rev());
        found.extend(upward.filter(|&(at, id)| test(id, cursor.seek(at.next()))).map(|(_, id)| id));
        found[first..].reverse();
    }
    found
}
