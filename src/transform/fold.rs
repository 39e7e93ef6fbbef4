//! Constant propagation and folding (Aho, Lam, Sethi and Ullman, sections 8.5.4 and 9.4).
//!
//! A variable that has one value on every path is replaced by it, an operator on constants by its
//! result, and a branch on a constant by the way that it goes. A lost edge can make more variables
//! constant, so it goes in rounds.

use std::rc::Rc;

use super::algebra::{self, Law, Outcome};
use super::rounds::until_stable;
use super::{Kind, Kinds, Premises};
use crate::dataflow::{Constants, Side};
use crate::ir::{
    BinaryOp, BlockId, BlockSet, Body, Constant, Evaluation, Flow, Rewrite, Rewriter, StmtId,
    Target, Term, VarId, Way,
};
use crate::limits::Exceeded;

/// Why a statement changes.
#[derive(Clone, Debug)]
pub enum Reason {
    /// What it evaluates can be put more simply.
    Simplify(StmtId, Grounds),
    /// It tests a constant, and so always goes here.
    Decide(StmtId, Target),
}

/// What went into simplifying one statement.
#[derive(Clone, Debug, Default)]
pub struct Grounds {
    /// The variables that are replaced, with their values.
    pub constants: Vec<(VarId, Constant)>,
    /// How many operators are worked out.
    pub folded: usize,
    /// The identities that fit, each with the kind of its `x`. Only some may be applied.
    pub laws: Vec<(Law, Kind)>,
}

/// Folds `body` until nothing is left to fold.
pub fn fold_constants(body: &Rc<Body>, premises: &Premises) -> Result<Rewrite<Reason>, Exceeded> {
    until_stable(body, |cfg, rewriter| {
        let (solution, kinds) =
            (Constants::solve(cfg)?, Kinds::of(&premises.liveness(cfg)?, premises));
        // A branch that has been decided may cut off the blocks below it.
        let mut reached: BlockSet = cfg.body.first.into_iter().collect();
        for block in cfg.downward() {
            if !reached.contains(block) {
                continue;
            }
            let mut known = solution.result(block, Side::In).clone();
            for id in cfg.body.each(block) {
                let value = |var| known.constant(var).cloned();
                let (terms, grounds) = simplify(&cfg.body, id, value, Some(&kinds));
                apply(rewriter, id, &terms, || Reason::Simplify(id, grounds))?;
                solution.analysis.apply(&rewriter.body().statements[id], &mut known);
            }
            decide(rewriter, block, Reason::Decide)?;
            reached.extend(rewriter.body().successors(block).filter_map(Target::inside));
        }
        Ok(())
    })
}

/// Gives a statement these `terms` for a `reason`, unless it has them.
pub(super) fn apply<R>(
    rewriter: &mut Rewriter<R>,
    id: StmtId,
    terms: &[Term],
    reason: impl FnOnce() -> R,
) -> Result<(), Exceeded> {
    if !rewriter.body().statements[id].terms().eq(terms) {
        rewriter.step(reason())?.update(id, |statement| statement.set_terms(terms));
    }
    Ok(())
}

/// If `block` ends in a test of a constant, sends it the one way that it goes.
pub(super) fn decide<R>(
    rewriter: &mut Rewriter<R>,
    block: BlockId,
    reason: fn(StmtId, Target) -> R,
) -> Result<(), Exceeded> {
    let (body, flow) = (rewriter.body(), rewriter.body().flow(block));
    let way = flow.value().and_then(|test| match &*test.terms {
        [Term::Constant(value)] => flow.way_on(value),
        _ => None,
    });
    let (Some(target), Some(jump)) = (way, body.terminator(block)) else { return Ok(()) };
    let (to, next) = (body.end_of(Way { from: block, target }), body.blocks[block].next);
    let flow = if target.is_some() { Flow::Goto(to) } else { Flow::Next };
    rewriter.step(reason(jump, to))?.set_flow(block, flow, next);
    Ok(())
}

/// The terms of a statement, given the `value` of some variables. With `kinds`, identities apply.
pub fn simplify(
    body: &Body,
    id: StmtId,
    value: impl Fn(VarId) -> Option<Constant>,
    kinds: Option<&Kinds>,
) -> (Vec<Term>, Grounds) {
    let all = Evaluation::of(&body.statements[id]);
    let mut folder =
        Folder { kinds, terms: Vec::new(), stack: Vec::new(), grounds: Grounds::default() };
    for (at, term) in all.terms.iter().enumerate() {
        let is_free = all.is_free(at) && (at < all.calm || !term.is_in_memory(&body.variables));
        match term.var().filter(|_| is_free).and_then(|var| Some((var, value(var)?))) {
            Some((var, value)) if algebra::is_literal(&value) => {
                folder.push(&Term::Constant(value.clone()));
                folder.grounds.constants.push((var, value));
            }
            _ => folder.push(term),
        }
    }
    folder.grounds.constants.sort_by_cached_key(|&(var, _)| var);
    folder.grounds.constants.dedup();
    (folder.terms, folder.grounds)
}

/// Simplifies terms as they come, operands first.
struct Folder<'a> {
    kinds: Option<&'a Kinds>,
    terms: Vec<Term>,
    /// Where each operand that is waiting starts, and its kind.
    stack: Vec<(usize, Kind)>,
    grounds: Grounds,
}

impl Folder<'_> {
    fn push(&mut self, term: &Term) {
        let operands = self.stack.split_off(self.stack.len() - term.arity());
        let start = operands.first().map_or(self.terms.len(), |&(start, _)| start);
        let widest = operands.iter().map(|&(_, kind)| kind).max();
        let mut kind = self.kinds.map_or(Kind::Truth, |kinds| kinds.of_term(term, widest));
        let constants: Option<Vec<_>> =
            self.terms[start..].iter().map(|term| term.constant().cloned()).collect();
        let constants = constants.filter(|all| !all.is_empty());
        if let Some(value) = constants.and_then(|all| algebra::evaluate(term, &all)) {
            self.terms.splice(start.., [Term::Constant(value)]);
            self.grounds.folded += 1;
        } else if let (&Term::Binary(op), &[_, (middle, _)], Some(widest)) =
            (term, &operands[..], widest)
            && self.kinds.is_some()
            && let Some(law) = self.law(op, start, middle)
        {
            self.grounds.laws.push((law, widest));
            match law.gives {
                _ if widest > law.limit => self.terms.push(term.clone()),
                _ if law == Law::SQUARE => {
                    self.terms[middle] = self.terms[start].clone();
                    self.terms.push(Term::Binary(BinaryOp::Multiply));
                }
                Outcome::Left => self.terms.truncate(middle),
                Outcome::Right => drop(self.terms.drain(start..middle)),
                Outcome::Zero => {
                    drop(self.terms.splice(start.., [Term::Constant(Constant::Integer(0))]))
                }
            }
            kind = kind.max(widest);
        } else {
            self.terms.push(term.clone());
        }
        self.stack.push((start, kind));
    }

    /// The identity for two operands. One that drops or repeats its `x` is for a lone variable.
    fn law(&self, op: BinaryOp, start: usize, middle: usize) -> Option<Law> {
        let (left, right) = (&self.terms[start..middle], &self.terms[middle..]);
        let constants = [left, right].map(|terms| terms[0].constant().filter(|_| terms.len() == 1));
        let are_lone =
            self.terms[start..].iter().all(|it| it.var().is_some() || it.constant().is_some());
        if op == BinaryOp::Power && constants[1] == Some(&Constant::Integer(2)) {
            return are_lone.then_some(Law::SQUARE);
        }
        let law = Law::of(op, constants, are_lone && left == right)?;
        (matches!(law.gives, Outcome::Left | Outcome::Right) || are_lone).then_some(law)
    }
}
