//! Removes dead stores: assignments to a variable that is not live after them.
//!
//! Removing one takes its reads away too, which can make another dead. So it goes in rounds, each
//! on fresh liveness, until one finds nothing.

use std::rc::Rc;

use crate::cfg::Cfg;
use crate::dataflow::{self, Def, Strategy};
use crate::ir::{Body, Rewrite, Rewriter, StmtId, VarSet};
use crate::limits::{Budget, Exceeded};

/// Looking at a statement in a round costs about as much as so many block visits.
const VISITS_PER_STATEMENT: u64 = 10;

/// Why a statement is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dead {
    /// The statement.
    pub statement: StmtId,
    /// The round that finds nothing that it writes to be live after it, counted from 1.
    pub round: usize,
}

/// What the pass did.
#[derive(Debug)]
pub struct DeadStores {
    /// Its steps, of which each removes one statement.
    pub rewrite: Rewrite<Dead>,
    /// Statements that write only what is dead, but stay because they do something else too.
    pub kept: Vec<StmtId>,
}

/// Removes the dead stores of `body`.
pub fn remove_dead_stores(body: &Rc<Body>, at_exit: &VarSet) -> Result<DeadStores, Exceeded> {
    let (mut rewriter, mut budget, mut round) = (Rewriter::new(body), Budget::default(), 0);
    loop {
        round += 1;
        budget.visits(body.statements.len() as u64 * VISITS_PER_STATEMENT)?;
        let only_writes = |&id: &StmtId| {
            body.effects(id).conduct.is_pure() && !body.statements[id].is_terminator()
        };
        let (removed, kept): (Vec<_>, _) =
            dead_writes(rewriter.body(), at_exit)?.into_iter().partition(only_writes);
        if removed.is_empty() {
            return Ok(DeadStores { rewrite: rewriter.finish()?, kept });
        }
        for statement in removed {
            rewriter.step(Dead { statement, round })?.remove(statement);
        }
    }
}

/// The statements that write only what is not live after them, from top to bottom.
fn dead_writes(body: &Rc<Body>, at_exit: &VarSet) -> Result<Vec<StmtId>, Exceeded> {
    let cfg = Rc::new(Cfg::of(body));
    let problem = dataflow::liveness(&cfg, Def::Anywhere, at_exit, &VarSet::new());
    let live = problem.solve(&cfg, Strategy::default(), &mut Budget::default())?;
    let (mut cursor, mut dead) = (live.cursor(), Vec::new());
    for block in body.layout() {
        let first = dead.len();
        for (point, id) in body.walk(block).rev() {
            let writes = body.effects(id).writes;
            if !writes.is_empty() && writes.within(cursor.seek(point.next())).is_empty() {
                dead.push(id);
            }
        }
        dead[first..].reverse();
    }
    Ok(dead)
}
