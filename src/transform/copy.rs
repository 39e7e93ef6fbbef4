//! Copy propagation (Aho, Lam, Sethi and Ullman, section 9.1.5): after `x = y`, reads `y` for `x`
//! wherever that copy is available. The copy itself is left for `dce`.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::rounds::until_stable;
use crate::cfg::Cfg;
use crate::dataflow::{Assignments, FactId, FactSet};
use crate::ir::{
    BlockId, BlockSet, Body, Evaluation, Point, Rewrite, Rewriter, StmtId, Term, VarId, VarSet,
};
use crate::limits::Exceeded;

/// Why a statement changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It reads a variable where a copy into that is available.
    Propagate {
        /// The statement.
        reader: StmtId,
        /// Where it reads. For a phi, that is the bottom of a predecessor.
        at: Point,
        /// The variable that it reads.
        copy: VarId,
        /// What that is a copy of.
        source: VarId,
    },
    /// It copies a variable to itself.
    Idle(StmtId),
}

/// Propagates the copies of `body`, and then those that this has made.
pub fn propagate_copies(body: &Rc<Body>) -> Result<Rewrite<Reason>, Exceeded> {
    until_stable(body, round)
}

fn round(cfg: &Rc<Cfg>, rewriter: &mut Rewriter<Reason>) -> Result<(), Exceeded> {
    let (body, copies) = (&*cfg.body, Assignments::of(cfg, |value| value.as_var().is_some())?);
    let mut into: IndexVec<VarId, FactSet> = index_vec![FactSet::new(); body.variables.count()];
    copies.all.iter_enumerated().for_each(|(fact, &(var, _))| into[var].insert(fact));
    // A copy that this round has rewritten is no reason for anything until the next.
    let (mut cursor, mut stale) = (copies.solution.cursor(), FactSet::new());
    let mut source_of = |copy: VarId, at: Point, stale: &FactSet| {
        let wanted = Some(&into[copy]).filter(|facts| !facts.is_empty())?;
        let fact: FactId = wanted.within(cursor.seek(at)).iter().next()?;
        copies.all[fact].1.as_var().filter(|_| !stale.contains(fact))
    };
    for block in cfg.downward() {
        for (at, reader) in body.walk(block) {
            for copy in readable(body, reader) {
                let Some(source) = source_of(copy, at, &stale) else { continue };
                let evaluation = Evaluation::of(&rewriter.body().statements[reader]);
                let terms =
                    evaluation.substituted(&[Term::Var(copy)], &Term::Var(source), &body.variables);
                if terms != evaluation.terms {
                    let reason = Reason::Propagate { reader, at, copy, source };
                    rewriter.step(reason)?.update(reader, |statement| statement.set_terms(&terms));
                    stale.extend(copies.made_by[reader]);
                }
            }
            let assignment = rewriter.body().statements[reader].assignment();
            if assignment.is_some_and(|(var, value)| value.as_var() == Some(var)) {
                rewriter.step(Reason::Idle(reader))?.remove(reader);
            }
        }
        for (reader, copy) in phi_operands(cfg, block) {
            let at = body.bottom(block);
            if let Some(source) = source_of(copy, at, &stale) {
                let reason = Reason::Propagate { reader, at, copy, source };
                rewriter.step(reason)?.set_operand(reader, Some(block), Term::Var(source));
            }
        }
    }
    Ok(())
}

/// The variables whose values a statement reads by name.
pub fn readable(body: &Body, id: StmtId) -> Vec<VarId> {
    let all = Evaluation::of(&body.statements[id]);
    let read: VarSet = all.free().filter_map(|part| all.terms[part.end - 1].var()).collect();
    read.iter().collect()
}

/// The phis that read a variable at the bottom of `block`.
fn phi_operands(cfg: &Cfg, block: BlockId) -> Vec<(StmtId, VarId)> {
    let successors: BlockSet = cfg.successors(block).collect();
    let phis = successors.iter().flat_map(|next| cfg.body.entering(next, Some(block)));
    phis.filter_map(|(phi, _, operand)| Some((phi, operand?.var()?))).collect()
}
