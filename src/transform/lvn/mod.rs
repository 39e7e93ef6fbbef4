//! Local value numbering (Cooper and Torczon, section 8.4.1), and a block rebuilt from its DAG (Aho,
//! Lam, Sethi and Ullman, section 8.5.7).
//!
//! The block keeps its order. Each statement reads a value from the variable that has held it longest,
//! and computes none that is at hand. What is then dead goes, and a value that is only computed to be
//! copied is computed straight into the copy.

mod dag;
mod numbering;

pub use dag::{Dag, Finding, Label, Node, NodeId, Numbered};

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::dag::Piece;
use super::{Kinds, Premises};
use crate::cfg::Cfg;
use crate::dataflow::Side;
use crate::ir::{
    Arrays, BitSet, BlockId, Effects, Expr, Flow, Rewrite, Rewriter, Statement, StmtId, Term,
    VarId, VarSet,
};
use crate::limits::Exceeded;

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It numbers a statement, which comes so far down [`Dag::lines`].
    Number(BlockId, usize),
    /// A value that this statement computes is wanted again when no variable holds it, so a new
    /// temporary keeps it.
    Keep(StmtId),
    /// This statement can read values that are at hand.
    Reuse(StmtId),
    /// Nothing reads what this statement writes.
    Dead(StmtId),
    /// The first statement computes what the second only copies.
    Direct(StmtId, StmtId),
}

/// Numbers and rebuilds each block of `cfg`.
pub fn number_values(cfg: &Rc<Cfg>, premises: &Premises) -> Result<Rewrite<Reason>, Exceeded> {
    let (body, live, mut rewriter) =
        (&*cfg.body, premises.liveness(cfg)?, Rewriter::new(&cfg.body));
    let (arrays, kinds) = (Arrays::of(body), Kinds::of(&live, premises));
    for block in body.layout() {
        let dag = Dag::of(body, block, &arrays, Some(&kinds));
        for (at, line) in dag.lines.iter().enumerate() {
            if !line.pieces.is_empty() || !line.names.is_empty() {
                rewriter.step(Reason::Number(block, at))?;
            }
        }
        rebuild(&dag, &mut rewriter)?;
        remove_dead(block, live.result(block, Side::Out), &mut rewriter)?;
        compute_directly(block, live.result(block, Side::Out), &mut rewriter)?;
    }
    rewriter.finish()
}

fn rebuild(dag: &Dag, rewriter: &mut Rewriter<Reason>) -> Result<(), Exceeded> {
    let pieces = dag.lines.iter().flat_map(|line| &line.pieces);
    let lost: BitSet<NodeId> = pieces
        .filter_map(|it| if let Piece::Lost(node) = *it { Some(node) } else { None })
        .collect();
    let mut keepers = FxHashMap::default();
    for &Numbered { id, is_turned, ref pieces, .. } in &dag.lines {
        let (mut terms, mut is_begun) = (Vec::new(), false);
        for piece in pieces {
            match piece {
                Piece::Lost(node) => terms.push(Term::Var(keepers[node])),
                Piece::Term(term, node) => {
                    terms.push(term.clone());
                    let Some(node) = node.filter(|&node| lost.contains(node)) else { continue };
                    if !std::mem::replace(&mut is_begun, true) {
                        rewriter.step(Reason::Keep(id))?;
                    }
                    let (keeper, value) =
                        (rewriter.add_temporary(), terms.split_off(Expr::start_of_last(&terms)));
                    rewriter.insert_before(id, Statement::assign(keeper, value.into()));
                    keepers.insert(node, keeper);
                    terms.push(Term::Var(keeper));
                }
            }
        }
        let mut statement = rewriter.body().statements[id].clone();
        statement.set_terms(&terms);
        if let Flow::Branch { jump_on, .. } = &mut statement.flow {
            *jump_on ^= is_turned;
        }
        let is_idle =
            statement.assignment().is_some_and(|(var, value)| value.as_var() == Some(var));
        if !is_begun && (is_idle || statement != rewriter.body().statements[id]) {
            rewriter.step(Reason::Reuse(id))?;
        }
        match is_idle {
            true => rewriter.remove(id),
            false => rewriter.update(id, |old| *old = statement),
        }
    }
    Ok(())
}

fn remove_dead(
    block: BlockId,
    live_out: &VarSet,
    rewriter: &mut Rewriter<Reason>,
) -> Result<(), Exceeded> {
    let mut live = live_out.clone();
    for id in rewriter.body().code(block).to_vec().into_iter().rev() {
        let Effects { reads, writes, conduct, .. } = rewriter.body().effects(id);
        let assignment = rewriter.body().statements[id].assignment();
        if assignment.is_some_and(|(var, _)| conduct.is_pure() && !live.contains(var)) {
            rewriter.step(Reason::Dead(id))?.remove(id);
        } else {
            live.difference_with(&writes);
            live.union_with(&reads);
        }
    }
    Ok(())
}

/// How the value that one statement writes is used in its block. Places are offsets there.
#[derive(Clone, Default)]
struct Life {
    readers: Vec<usize>,
    outlives_block: bool,
    /// Where its variable is next written.
    end: Option<usize>,
}

fn lives(rewriter: &Rewriter<Reason>, code: &[StmtId], live_out: &VarSet) -> Vec<Life> {
    let (mut lives, mut below) = (vec![Life::default(); code.len()], FxHashMap::default());
    let at_bottom = |var| Life { outlives_block: live_out.contains(var), ..Life::default() };
    for (at, &id) in code.iter().enumerate().rev() {
        let Effects { named, writes, .. } = rewriter.body().effects(id);
        for var in writes.iter() {
            let overwritten = Life { end: Some(at), ..Life::default() };
            lives[at] = below.insert(var, overwritten).unwrap_or_else(|| at_bottom(var));
        }
        named
            .iter()
            .for_each(|var| below.entry(var).or_insert_with(|| at_bottom(var)).readers.push(at));
    }
    lives
}

/// Makes `t = e … x = t` into `x = e`, where x is free from the first on, and is not overwritten while
/// `t` is still read.
fn compute_directly(
    block: BlockId,
    live_out: &VarSet,
    rewriter: &mut Rewriter<Reason>,
) -> Result<(), Exceeded> {
    let code = rewriter.body().code(block).to_vec();
    let lives = lives(rewriter, &code, live_out);
    // Where each variable was last computed, and last read or written.
    let (mut computed, mut touched) = (FxHashMap::<VarId, usize>::default(), FxHashMap::default());
    for (at, &id) in code.iter().enumerate() {
        let (body, Effects { named, writes, .. }) = (rewriter.body(), rewriter.body().effects(id));
        let assignment =
            body.statements[id].assignment().filter(|it| !body.variables.is_in_memory(it.0));
        let computes = assignment.filter(|(_, value)| value.as_var().is_none()).map(|(var, _)| var);
        if let Some((copy, value)) = assignment
            && let Some(source) = value.as_var()
            && let Some(&origin) = computed.get(&source)
            && let Life { readers, outlives_block: false, .. } = &lives[origin]
            && touched.get(&copy).is_none_or(|&last| last <= origin)
            && lives[at].end.is_none_or(|end| readers[0] <= end)
        {
            let rename = |var| if var == source { copy } else { var };
            rewriter.step(Reason::Direct(code[origin], id))?.remove(id);
            rewriter.update(code[origin], |statement| statement.rename_writes(rename));
            for &reader in readers.iter().rev() {
                rewriter.update(code[reader], |statement| statement.rename_reads(rename));
            }
            computed.remove(&source);
        }
        writes.iter().for_each(|var| _ = computed.remove(&var));
        computed.extend(computes.map(|var| (var, at)));
        touched.extend(named.plus(&writes).iter().map(|var| (var, at)));
    }
    Ok(())
}
