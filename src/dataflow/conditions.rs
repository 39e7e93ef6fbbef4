//! What the way that a branch goes tells of values.

use super::Values;
use super::propagation::{Domain, Scope};
use crate::cfg::{Departure, Guard};
use crate::ir::{
    BinaryOp, BlockId, Body, Case, Constant, Expr, PerBlock, StmtId, Term, UnaryOp, VarSet,
};

/// A longer test teaches nothing.
const MOST_TERMS: usize = 64;
/// The parts of a test are looked for among so many statements before it.
const LOOKED_BACK: usize = 16;

/// For each block, expressions that have the value which it branches on. By default there are none.
#[derive(Default)]
pub struct Conditions(PerBlock<Vec<Expr>>);

impl Conditions {
    pub fn of(body: &Body) -> Self {
        Self(body.blocks.indices().map(|block| tests(body, block)).collect())
    }

    /// What is known once control has left a block in a certain way.
    pub fn given<D: Domain>(
        &self,
        departure: &Departure,
        known: &Values<D>,
        scope: &Scope,
    ) -> Values<D> {
        let (Some(Guard { outcome, cases, .. }), Some(tests)) =
            (&departure.guard, self.0.get(departure.way.from))
        else {
            return known.clone();
        };
        let assuming = |comparisons: &[&[Term]]| {
            let mut known = known.clone();
            for (test, rest) in
                tests.iter().flat_map(|test| comparisons.iter().map(move |&rest| (test, rest)))
            {
                D::assume(&[&test.terms, rest].concat(), *outcome, &mut known, scope);
            }
            known
        };
        let with = |op, value| [Term::Constant(Constant::Integer(value)), Term::Binary(op)];
        let in_case = |case: &Case| match *case {
            Case::Between(first, last) if first == last => {
                assuming(&[&with(BinaryOp::Equal, first)])
            }
            Case::Between(first, last) => assuming(&[
                &with(BinaryOp::GreaterOrEqual, first),
                &with(BinaryOp::LessOrEqual, last),
            ]),
            Case::Named(_) => known.clone(),
        };
        let either = |mut one: Values<D>, other| {
            one.meet(&other, D::join);
            one
        };
        match cases {
            None => assuming(&[&[]]),
            Some(cases) => {
                cases.iter().map(in_case).reduce(either).unwrap_or_else(|| known.clone())
            }
        }
    }
}

/// The test that ends a block. If that is `t` after `t = k < 50`, then `k < 50` too.
fn tests(body: &Body, block: BlockId) -> Vec<Expr> {
    let is_plain =
        |&id: &StmtId| body.statements[id].is_idle() && body.effects(id).conduct.is_pure();
    let Some(test) = body.terminator(block).filter(is_plain).and(body.flow(block).value()) else {
        return Vec::new();
    };
    let (mut whole, mut changed) = (test.terms.to_vec(), VarSet::new());
    for id in body.each(block).rev().take(LOOKED_BACK) {
        let effects = body.effects(id);
        let assignment =
            body.statements[id].assignment().filter(|&(var, _)| !changed.contains(var));
        changed.union_with(&effects.writes.plus(&effects.may_write));
        if let Some((var, value)) = assignment
            && can_teach(value)
            && effects.conduct.is_pure()
            && effects.named.within(&changed).is_empty()
            && whole.len().max(value.terms.len()) <= MOST_TERMS
        {
            let spelt = |term: &Term| {
                if term.var() == Some(var) { value.terms.to_vec() } else { vec![term.clone()] }
            };
            whole = whole.iter().flat_map(spelt).collect();
        }
    }
    let mut tests = vec![test.clone(), whole.into()];
    tests.dedup();
    tests.retain(|test| test.terms.len() <= MOST_TERMS);
    tests
}

/// Whether knowing something of `value` can tell something of its operands.
fn can_teach(value: &Expr) -> bool {
    use BinaryOp::*;
    match value.terms.last() {
        Some(
            Term::Var(_) | Term::Unary(UnaryOp::Not) | Term::Binary(And | Or | Remainder | BitAnd),
        ) => true,
        Some(Term::Binary(op)) => op.is_comparison(),
        _ => false,
    }
}
