//! Dead stores: assignments to a variable that is not live after them.
//!
//! Removing one takes its reads away too, which can make another dead. So it goes in rounds, each
//! on fresh liveness, until one finds nothing.

use crate::cfg::Cfg;
use crate::dataflow::{self, Def, Liveness, Strategy};
use crate::ir::{Action, Builtin, Flow, Function, Place, Statement, StmtId, Term, VarSet};
use crate::limits::{Budget, Exceeded};

/// Looking at a statement in a round costs about as much as so many block visits.
const VISITS_PER_STATEMENT: u64 = 10;

/// The dead stores of one function.
#[derive(Debug, Default)]
pub struct DeadStores {
    /// Those that each round removed, in source order.
    pub rounds: Vec<Vec<StmtId>>,
    /// Statements that write a dead variable, but stay because they do something else too.
    pub kept: Vec<StmtId>,
}

impl DeadStores {
    /// Finds them. `at_exit` is what is live when the function is left.
    pub fn of(
        function: &Function,
        cfg: &Cfg,
        at_exit: &VarSet,
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        let (mut function, mut rounds) = (function.clone(), Vec::new());
        loop {
            budget.visits(function.statements.len() as u64 * VISITS_PER_STATEMENT)?;
            // Each round's sets are dropped before the next, so each has the memory to itself.
            let this_round = &mut Budget::default();
            let liveness =
                Liveness::of(&function, cfg, Def::Anywhere, at_exit, VarSet::new(), this_round)?;
            let live = dataflow::solve(&liveness, cfg, Strategy::default(), this_round)?;
            let mut dead = Vec::new();
            for block in cfg.blocks.indices() {
                liveness.walk_back(&function, cfg, block, &live, |id, writes, after| {
                    dead.extend(
                        (!writes.is_empty() && writes.iter().all(|var| !after.contains(var)))
                            .then_some(id),
                    );
                });
            }
            dead.sort();
            let (removed, kept): (Vec<_>, _) =
                dead.into_iter().partition(|&id| only_writes(&function.statements[id]));
            if removed.is_empty() {
                return Ok(Self { rounds, kept });
            }
            for &id in &removed {
                let action = &mut function.statements[id].action;
                // A phi keeps its place, so that those after it are still at the top of their
                // block.
                *action =
                    if matches!(action, Action::Phi(..)) { Action::Label } else { Action::Nothing };
            }
            rounds.push(removed);
        }
    }
}

/// Whether writing its variable is all that a statement does. Calls, input and operations that
/// tacflow does not know may do more.
fn only_writes(statement: &Statement) -> bool {
    let may_do_more = |term: &Term| match term {
        Term::Call(..) | Term::Builtin(Builtin::Allocate | Builtin::Free | Builtin::HandOver) => {
            true
        }
        Term::Opaque(name, _) => &**name != "...",
        _ => false,
    };
    statement.effects().is_some_and(|effects| effects.only_writes)
        || matches!(statement.action, Action::Assign(Place::Var(_), _) | Action::Phi(..))
            && !statement.terms().any(may_do_more)
}

/// Whether a function prints, returns a value, makes a call or writes a global. One that does none
/// is likely a fragment, whose results are wanted by code that is not shown.
pub fn has_output(function: &Function) -> bool {
    function.statements.iter_enumerated().any(|(id, statement)| {
        statement.effects().is_some_and(|effects| effects.acts)
            || matches!(statement.action, Action::Print(..))
            || matches!(statement.flow, Flow::Return(Some(_)))
            || statement.calls()
            || statement
                .terms()
                .any(|term| matches!(term, Term::Opaque(name, _) if &**name == "use"))
            || function.writes(id).iter().any(|var| function.globals().contains(var))
    })
}
