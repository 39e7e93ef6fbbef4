//! Strength reduction and induction-variable elimination (Aho, Sethi and Ullman, section 10.7),
//! outermost loops first.
//!
//! A derived induction variable `c * i + d` gets a temporary that is set before the loop, and steps
//! whenever `i` does. Its own write becomes a copy of that. Sums of floats round differently from
//! products, so all must be integers. The function must have no phis.

mod induction;
mod replacement;

pub use induction::{Basic, Derived, Induction, Miss, Triple};
pub use replacement::Obstacle;

use std::rc::Rc;

use self::induction::combine;
use super::loops::{append, by_depth};
use super::{Kind, Kinds, Premises};
use crate::ir::{
    Access, BinaryOp, BlockId, Body, Evaluation, Expr, Place, Rewrite, Rewriter, Statement, StmtId,
    Term, VarId,
};
use crate::limits::Exceeded;

/// What a step does, in the loop that has this header.
#[derive(Clone, Debug)]
pub enum Reason {
    /// It finds a basic induction variable.
    Basic(BlockId, Basic),
    /// It finds a derived one.
    Derived(BlockId, Derived),
    /// It gives the loop a preheader.
    Preheader(BlockId),
    /// It starts a temporary that keeps in step with a triple.
    Track(BlockId, Triple),
    /// It makes a derived variable a copy of that temporary.
    Reduce(BlockId, Derived, VarId),
    /// It makes a test of a basic variable one of the temporary for a triple.
    ReplaceTest(BlockId, StmtId, Triple),
    /// It leaves a test of a basic variable as it is.
    KeepTest(BlockId, StmtId, VarId, Obstacle),
    /// It removes the increments of a basic variable that nothing else reads.
    Eliminate(BlockId, VarId),
}

/// Why a derived induction variable is not reduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It takes no multiplication.
    NoProduct,
    /// This variable, which it depends on, may not be an integer.
    MayBeFloat(VarId),
}

/// Reduces the strength of the loops of `body`.
pub fn reduce_strength(body: &Rc<Body>, premises: &Premises) -> Result<Rewrite<Reason>, Exceeded> {
    by_depth(body, premises, true, |nest, loops, rewriter| {
        let kinds = &Kinds::of(&nest.live, premises);
        rewriter.look_at(nest.cfg.body.statements.len())?;
        loops.iter().try_for_each(|&id| {
            let survey = nest.survey(id);
            let induction = &Induction::of(&survey);
            rewriter.look_at(induction.cost.get() / 10)?;
            Reducer { induction, kinds, rewriter, preheader: None, temporaries: Vec::new() }.run()
        })
    })
}

/// Why `derived` is not to be reduced, if it is not.
pub fn refusal(induction: &Induction, kinds: &Kinds, derived: &Derived) -> Option<Refusal> {
    let (survey, triple) = (induction.survey, &derived.triple);
    if matches!(triple.factor.as_integer(), Some(-1..=1)) {
        return Some(Refusal::NoProduct);
    }
    let doubted = |value: &Expr| {
        let is_doubtful = |term: &&Term| kinds.of_term(term, None) != Kind::Integer;
        value.terms.iter().filter(is_doubtful).find_map(Term::var)
    };
    // A float would stop the run where it is used as an index, so there it need not be known.
    let is_shown = || {
        !derived.is_multiplied_out
            && is_address(survey.body(), derived)
            && survey.escape(derived.statement, true).is_none()
    };
    let mut steps = induction.basic(triple.basic)?.increments.iter();
    let doubt = steps.find_map(|(_, step)| doubted(step));
    doubt.or_else(|| doubted(&triple.formula()).filter(|_| !is_shown())).map(Refusal::MayBeFloat)
}

/// Whether the block of a derived variable goes on to use it as an index or an address.
fn is_address(body: &Body, derived: &Derived) -> bool {
    let at = body.before(derived.statement);
    let is_use = |terms: &[Term]| matches!(terms, [Term::Var(var), Term::Load(Access::Index | Access::Pointer | Access::Memory(_))] if *var == derived.var);
    body.code(at.block)[at.offset + 1..].iter().map(|&id| &body.statements[id]).any(|statement| {
        let mut places = statement.places().iter();
        Evaluation::of(statement).terms.windows(2).any(is_use)
            || places
                .any(|it| matches!(it, Place::Memory(load) if load.terms.windows(2).any(is_use)))
    })
}

struct Reducer<'a> {
    induction: &'a Induction<'a>,
    kinds: &'a Kinds,
    rewriter: &'a mut Rewriter<Reason>,
    preheader: Option<BlockId>,
    /// Each triple that a temporary keeps in step with.
    temporaries: Vec<(Triple, VarId)>,
}

impl Reducer<'_> {
    fn run(mut self) -> Result<(), Exceeded> {
        let (induction, header) = (self.induction, self.induction.survey.header);
        for basic in &induction.basic {
            self.rewriter.step(Reason::Basic(header, basic.clone()))?;
        }
        for derived in &induction.derived {
            self.rewriter.step(Reason::Derived(header, derived.clone()))?;
        }
        for derived in &induction.derived {
            self.rewriter.look_at(induction.survey.statements.len() / 10)?;
            if refusal(induction, self.kinds, derived).is_none() {
                let temporary = self.track(&derived.triple)?;
                let copy = Statement::copy(derived.var, Term::Var(temporary));
                self.rewriter.step(Reason::Reduce(header, derived.clone(), temporary))?;
                self.rewriter.update(derived.statement, |statement| *statement = copy);
            }
        }
        for basic in &induction.basic {
            if self.temporaries.iter().any(|(triple, _)| triple.basic == basic.var) {
                self.replace_tests(basic)?;
            }
        }
        Ok(())
    }

    fn temporary(&self, triple: &Triple) -> Option<VarId> {
        self.temporaries.iter().find_map(|(own, temporary)| (own == triple).then_some(*temporary))
    }

    /// The temporary that keeps in step with `triple`, which is started if there is none.
    fn track(&mut self, triple: &Triple) -> Result<VarId, Exceeded> {
        let survey = self.induction.survey;
        if let Some(temporary) = self.temporary(triple) {
            return Ok(temporary);
        } else if self.preheader.is_none() {
            let rewriter = self.rewriter.step(Reason::Preheader(survey.header))?;
            self.preheader = Some(survey.add_preheader(rewriter));
        }
        self.rewriter.step(Reason::Track(survey.header, triple.clone()))?;
        let start = self.operand(&triple.formula());
        let temporary = start.var().expect("a product is worked out in a temporary");
        for (id, step) in &self.induction.basic(triple.basic).expect("it is basic").increments {
            let stride = combine(&triple.factor, BinaryOp::Multiply, step);
            let (op, stride) = match stride.as_integer().and_then(i64::checked_neg) {
                Some(less @ 1..) => (BinaryOp::Subtract, less.into()),
                _ => (BinaryOp::Add, stride),
            };
            let sum = vec![start.clone(), self.operand(&stride), Term::Binary(op)];
            let after = self.rewriter.body().before(*id).next();
            self.rewriter.insert(after, Statement::assign(temporary, sum.into()));
        }
        self.temporaries.push((triple.clone(), temporary));
        Ok(temporary)
    }

    /// One term for `value`. Each of its operators is worked out in the preheader, into a temporary.
    fn operand(&mut self, value: &Expr) -> Term {
        let mut stack = Vec::new();
        for term in &*value.terms {
            stack.push(term.clone());
            if term.arity() > 0 {
                let (temporary, preheader) = (self.rewriter.add_temporary(), self.preheader);
                let value = stack.split_off(stack.len() - 1 - term.arity());
                let statement = Statement::assign(temporary, value.into());
                append(self.rewriter, preheader.expect("a temporary has been started"), statement);
                stack.push(Term::Var(temporary));
            }
        }
        stack.pop().expect("an expression has a value")
    }

    fn are_integers(&self, terms: &[Term]) -> bool {
        let mut operands = terms.iter().filter(|term| term.arity() == 0);
        operands.all(|term| self.kinds.of_term(term, None) == Kind::Integer)
    }
}
