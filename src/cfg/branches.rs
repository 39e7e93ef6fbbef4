//! Guesses which way each branch goes, without running the program.
//!
//! This follows Wu and Larus, "Static Branch Frequency and Program Profile Analysis" (1994), who
//! give each of Ball and Larus's heuristics a probability and combine those that apply. A branch
//! with a back edge is decided by that alone. Their pointer and guard heuristics are left out,
//! since a listing has no types and no registers.

use super::{Cfg, Dominators, EdgeId, EdgeKind, Loops};
use crate::ir::{
    Action, BinaryOp, BlockId, Body, Conduct, Constant, Expr, Flow, Place, StmtId, Term, UnaryOp,
};

/// The paper has no exceptions. We take one to be a hundred times less likely than going on.
const EXCEPTION_WEIGHT: f64 = 0.01;

/// A rule of thumb about branches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    /// A back edge is taken.
    LoopBranch,
    /// An edge out of a loop is not taken.
    LoopExit,
    /// An edge into a loop is taken.
    LoopHeader,
    /// `x < 0`, `x <= 0` and `x == constant` are false.
    Opcode,
    /// A way that leads to a call is not taken.
    Call,
    /// A way that returns is not taken.
    Return,
    /// A way that stores to memory is not taken.
    Store,
}

impl Heuristic {
    /// Every one.
    pub const ALL: [Self; 7] = [
        Self::LoopBranch,
        Self::LoopExit,
        Self::LoopHeader,
        Self::Opcode,
        Self::Call,
        Self::Return,
        Self::Store,
    ];

    /// How often it was right in the paper's measurements.
    pub fn confidence(self) -> f64 {
        match self {
            Self::LoopBranch => 0.88,
            Self::LoopExit => 0.80,
            Self::LoopHeader => 0.75,
            Self::Opcode => 0.84,
            Self::Call => 0.78,
            Self::Return => 0.72,
            Self::Store => 0.55,
        }
    }
}

/// How likely each way out of one block is.
#[derive(Debug)]
pub struct Prediction {
    /// Each edge out, and then `None` for leaving the function, with its probability.
    pub ways: Vec<(Option<EdgeId>, f64)>,
    /// The heuristics that applied, each with the way that it favours.
    pub reasons: Vec<(Heuristic, Option<EdgeId>)>,
}

impl Prediction {
    /// Predicts a two-way branch by the heuristics. Any other block's ways are equally likely.
    pub fn of(block: BlockId, cfg: &Cfg, loops: &Loops, post: &Dominators) -> Self {
        let (raising, edges): (Vec<_>, Vec<_>) = cfg.blocks[block]
            .outgoing
            .iter()
            .partition(|&&edge| cfg.edges[edge].departure.kind == EdgeKind::Exception);
        let (raising, edges) = (
            raising.into_iter().map(|edge| (Some(edge), EXCEPTION_WEIGHT)),
            edges.into_iter().map(Some),
        );
        let ways: Vec<_> = edges.chain(cfg.blocks[block].can_exit().then_some(None)).collect();
        let [first, second] = ways[..] else {
            return Self::weighed(
                ways.into_iter().map(|way| (way, 1.0)).chain(raising),
                Vec::new(),
            );
        };
        let branch = Branch { block, cfg, loops, post };
        let (mut reasons, mut odds) = (Vec::new(), 1.0);
        for heuristic in Heuristic::ALL {
            // A heuristic applies if it tells the two ways apart.
            let favours_first = branch.favours(heuristic, first);
            if favours_first != branch.favours(heuristic, second) {
                // The paper's Dempster-Shafer rule comes to multiplying the odds.
                let ratio = heuristic.confidence() / (1.0 - heuristic.confidence());
                odds *= if favours_first { ratio } else { 1.0 / ratio };
                reasons.push((heuristic, if favours_first { first } else { second }));
                if heuristic == Heuristic::LoopBranch {
                    break;
                }
            }
        }
        Self::weighed(
            [(first, odds / (odds + 1.0)), (second, 1.0 / (odds + 1.0))].into_iter().chain(raising),
            reasons,
        )
    }

    fn weighed(
        ways: impl Iterator<Item = (Option<EdgeId>, f64)>,
        reasons: Vec<(Heuristic, Option<EdgeId>)>,
    ) -> Self {
        let mut ways: Vec<_> = ways.collect();
        let total: f64 = ways.iter().map(|&(_, weight)| weight).sum();
        ways.iter_mut().for_each(|(_, weight)| *weight /= total);
        Self { ways, reasons }
    }
}

struct Branch<'a> {
    block: BlockId,

    cfg: &'a Cfg,
    loops: &'a Loops,
    post: &'a Dominators,
}

impl Branch<'_> {
    fn favours(&self, heuristic: Heuristic, way: Option<EdgeId>) -> bool {
        let Self { block, cfg, loops, post } = *self;
        let body = &*cfg.body;
        let target = way.map(|edge| cfg.edges[edge].to);
        let heads_own_loop =
            |target| loops.headed_by(target).is_some_and(|id| loops.contains(id, block));
        let heads_new_loop = |target| loops.headed_by(target).is_some() && !heads_own_loop(target);
        // What control comes to either way says nothing about the branch.
        let optional = target.filter(|&target| !post.dominates(target, block));
        let does = |test: fn(Conduct) -> bool| {
            optional
                .is_some_and(|target| body.each(target).any(|id| test(body.effects(id).conduct)))
        };
        match heuristic {
            Heuristic::LoopBranch => target.is_some_and(heads_own_loop),
            Heuristic::LoopExit => {
                loops.innermost[block].zip(target).is_some_and(|(id, to)| loops.contains(id, to))
            }
            Heuristic::LoopHeader => optional.is_some_and(|target| {
                heads_new_loop(target)
                    || cfg.blocks[target].ways_out() == 1
                        && cfg.successors(target).any(heads_new_loop)
            }),
            Heuristic::Opcode => {
                let departure = way.map_or(&cfg.blocks[block].exits[..], |edge| {
                    std::slice::from_ref(&cfg.edges[edge].departure)
                });
                let outcome = departure[0].guard.as_ref().map(|guard| guard.outcome);
                outcome.is_some() && outcome == likely_outcome(body, block)
            }
            Heuristic::Call => !does(|conduct| conduct.calls),
            Heuristic::Store => !does(|conduct| conduct.stores && !conduct.calls),
            Heuristic::Return => target.is_some_and(|target| {
                !matches!(body.flow(target), Flow::Return(_) | Flow::Halt(_))
            }),
        }
    }
}

/// How the test that ends `block` likely comes out. Values are seldom negative, and seldom equal to
/// any one constant.
fn likely_outcome(body: &Body, block: BlockId) -> Option<bool> {
    let Flow::Branch { test, .. } = body.flow(block) else { return None };
    let (_, mut earlier) = body.code(block).split_last()?;
    let (mut test, mut is_plain) = (&*test.terms, true);
    loop {
        match test {
            [operand @ .., Term::Unary(UnaryOp::Not)] => (test, is_plain) = (operand, !is_plain),
            // `t = x < 0` and then `if t` is the test `x < 0`.
            _ if let Some((before, value @ [.., Term::Unary(UnaryOp::Not) | Term::Binary(_)])) =
                assigned(body, test, earlier) =>
            {
                (earlier, test) = (before, value);
            }
            _ => break,
        }
    }
    // Whether an operand is zero, if it is a constant.
    let is_zero = |operand| match assigned(body, operand, earlier)
        .map_or(operand, |(_, value)| value)
    {
        [Term::Constant(constant)] | [Term::Constant(constant), Term::Unary(UnaryOp::Negate)] => {
            Some(matches!(constant, Constant::Integer(0) | Constant::Float(0.0)))
        }
        _ => None,
    };
    let outcome = match test {
        [] | [Term::Constant(_)] | [.., Term::Binary(BinaryOp::And | BinaryOp::Or)] => None,
        [_, .., Term::Builtin(_) | Term::Opaque(..)] => None,
        [operands @ .., Term::Binary(op)] if op.is_comparison() => {
            let (left, right) = operands.split_at(Expr::start_of_last(operands));
            let zero = Some(true);
            match (op, is_zero(left), is_zero(right)) {
                (_, None, None) | (_, Some(_), Some(_)) => None,
                (BinaryOp::Equal | BinaryOp::NotEqual, ..) => Some(*op == BinaryOp::NotEqual),
                (_, left, right) if left == zero || right == zero => {
                    Some(matches!(op, BinaryOp::Less | BinaryOp::LessOrEqual) == (left == zero))
                }
                _ => None,
            }
        }
        // `if x` is `if x != 0`.
        _ => Some(true),
    };
    outcome.map(|outcome| outcome == is_plain)
}

/// If `operand` is a variable that `statements` assign: those before its last assignment, and the
/// value.
fn assigned<'a>(
    body: &'a Body,
    operand: &[Term],
    statements: &'a [StmtId],
) -> Option<(&'a [StmtId], &'a [Term])> {
    let [Term::Var(var)] = *operand else { return None };
    let at = statements
        .iter()
        .rposition(|&id| body.statements[id].places().contains(&Place::Var(var)))?;
    let Action::Assign(_, value) = &body.statements[statements[at]].action else { return None };
    Some((&statements[..at], &value.terms))
}
