//! The induction variables of one loop.
//!
//! A *basic* one changes only by `i = i + c`, where c is invariant. A *derived* one has one write in
//! the loop, which gives it `c * i + d` for a basic `i`: its triple is (i, c, d).

use rustc_hash::FxHashMap;

use crate::dataflow::{Direction, Search};
use crate::ir::{BinaryOp, Constant, Expr, StmtId, Term, UnaryOp, VarId};
use crate::transform::algebra::{Law, Outcome};
use crate::transform::loops::Survey;

/// A triple with more terms than this is not followed.
const MOST_TERMS: usize = 24;

/// A basic induction variable.
#[derive(Clone, Debug)]
pub struct Basic {
    /// The variable.
    pub var: VarId,
    /// Each of its writes in the loop, with what that adds.
    pub increments: Vec<(StmtId, Expr)>,
}

/// `factor * basic + offset`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the formula says it all")]
pub struct Triple {
    pub basic: VarId,
    pub factor: Expr,
    pub offset: Expr,
}

/// A derived induction variable.
#[derive(Clone, Debug)]
pub struct Derived {
    /// The variable.
    pub var: VarId,
    /// Its one write in the loop.
    pub statement: StmtId,
    /// What that gives it.
    pub triple: Triple,
    /// Whether it took multiplying out a sum with a variable in it, which a pointer would not allow.
    pub is_multiplied_out: bool,
}

/// Why a statement derives no induction variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It is no sum, difference or product of two operands, one of which changes in the loop.
    Form,
    /// It reads a variable that this statement writes, so that that is no induction variable.
    Operand(VarId, StmtId),
    /// Both its operands change.
    Both,
    /// This statement may write its variable too, or that is in memory.
    Rival(StmtId),
    /// The derived variable that it reads may be out of step with its basic one.
    OutOfStep(VarId, VarId),
}

/// All those of one loop.
pub struct Induction<'a> {
    /// The loop.
    pub survey: &'a Survey<'a>,
    /// The basic ones, in the order of their first writes.
    pub basic: Vec<Basic>,
    /// The derived ones, in the order of their writes.
    pub derived: Vec<Derived>,
    /// How many statements the searches for them looked at.
    pub cost: std::cell::Cell<usize>,
    /// Where each variable comes in its list.
    places: [FxHashMap<VarId, usize>; 2],
}

impl<'a> Induction<'a> {
    /// Finds them.
    pub fn of(survey: &'a Survey) -> Self {
        let (basic, derived, cost, places) = Default::default();
        let (mut this, body) = (Self { survey, basic, derived, cost, places }, survey.body());
        for &id in &survey.statements {
            let Some((var, _)) = body.statements[id].assignment() else { continue };
            let writers = survey.writers(var);
            if writers[0] == id && !body.variables.is_in_memory(var) {
                let increment = |&id: &StmtId| Some((id, this.step(id, var)?));
                if let Some(increments) = writers.iter().map(increment).collect() {
                    this.places[0].insert(var, this.basic.len());
                    this.basic.push(Basic { var, increments });
                }
            }
        }
        for &id in &survey.statements {
            if let Ok(derived) = this.derive(id) {
                this.places[1].insert(derived.var, this.derived.len());
                this.derived.push(derived);
            }
        }
        this
    }

    /// The basic induction variable that `var` is, if it is one.
    pub fn basic(&self, var: VarId) -> Option<&Basic> {
        self.places[0].get(&var).map(|&at| &self.basic[at])
    }

    /// Whether a term is an integer, or a variable that the loop does not write.
    pub fn is_invariant(&self, term: &Term) -> bool {
        matches!(term, Term::Constant(Constant::Integer(_)))
            || term.var().is_some_and(|var| self.survey.writers(var).is_empty())
    }

    /// What a statement adds to `var`. It may be `var = t`, just after `t = var + c`.
    pub fn step(&self, id: StmtId, var: VarId) -> Option<Expr> {
        let body = self.survey.body();
        let (_, mut value) = body.statements[id].assignment().filter(|&(own, _)| own == var)?;
        if let Some(source) = value.as_var() {
            let at = body.before(id);
            let previous = body.code(at.block)[at.offset.checked_sub(1)?];
            value = body.statements[previous]
                .assignment()
                .filter(|it| it.0 == source && source != var)?
                .1;
        }
        let step = match &*value.terms {
            [Term::Var(own), step, Term::Binary(BinaryOp::Add | BinaryOp::Subtract)]
            | [step, Term::Var(own), Term::Binary(BinaryOp::Add)]
                if *own == var && self.is_invariant(step) =>
            {
                Expr::from(step.clone())
            }
            _ => return None,
        };
        Some(if value.terms[2] == Term::Binary(BinaryOp::Add) { step } else { negated(&step) })
    }

    /// The induction variable that a statement derives.
    pub fn derive(&self, id: StmtId) -> Result<Derived, Miss> {
        use BinaryOp::{Add, Multiply, ShiftLeft, Subtract};
        let (survey, body) = (self.survey, self.survey.body());
        let (var, value) = body.statements[id].assignment().ok_or(Miss::Form)?;
        let [left, right, Term::Binary(op @ (Add | Subtract | Multiply | ShiftLeft))] =
            &*value.terms
        else {
            return Err(Miss::Form);
        };
        let changing = |term: &Term| term.var().filter(|_| !self.is_invariant(term));
        let (source, other, is_left) = match (changing(left), changing(right)) {
            (Some(source), None) if self.is_invariant(right) => (source, right, true),
            (None, Some(source)) if self.is_invariant(left) => (source, left, false),
            (Some(_), Some(_)) => return Err(Miss::Both),
            _ => return Err(Miss::Form),
        };
        let (Triple { basic, factor, offset }, was_multiplied_out) = self.triple_at(id, source)?;
        if let Some(&rival) = survey.writers(var).iter().find(|&&it| it != id) {
            return Err(Miss::Rival(rival));
        }
        let (op, other) = match (*op, Expr::from(other.clone())) {
            (ShiftLeft, by) if let Some(bits @ 0..63) = by.as_integer().filter(|_| is_left) => {
                (Multiply, (1 << bits).into())
            }
            (ShiftLeft, _) => return Err(Miss::Form),
            plain => plain,
        };
        let is_multiplied_out =
            was_multiplied_out || op == Multiply && offset.as_integer().is_none();
        let (factor, offset) = match op {
            Multiply => (combine(&factor, op, &other), combine(&offset, op, &other)),
            Subtract if !is_left => (negated(&factor), combine(&other, op, &offset)),
            _ => (factor, combine(&offset, op, &other)),
        };
        let fits = factor.terms.len() + offset.terms.len() <= MOST_TERMS;
        if !fits || body.variables.is_in_memory(var) || self.basic(var).is_some() {
            return Err(Miss::Form);
        }
        Ok(Derived {
            var,
            statement: id,
            triple: Triple { basic, factor, offset },
            is_multiplied_out,
        })
    }

    /// The triple that `var` has just before a statement, and whether it was multiplied out.
    fn triple_at(&self, id: StmtId, var: VarId) -> Result<(Triple, bool), Miss> {
        let survey = self.survey;
        if self.basic(var).is_some() {
            return Ok((Triple { basic: var, factor: 1.into(), offset: 0.into() }, false));
        }
        let Some(derived) = self.places[1].get(&var).map(|&at| &self.derived[at]) else {
            let writers = survey.writers(var);
            let spoiler = writers.iter().find(|&&id| self.step(id, var).is_none());
            return Err(Miss::Operand(var, *spoiler.unwrap_or(&writers[0])));
        };
        let steps = survey.writers(derived.triple.basic);
        let decides = |other| match other == derived.statement {
            true => Some(true),
            false => (!survey.has(other) || steps.contains(&other)).then_some(false),
        };
        let search =
            Search::of(&survey.nest.cfg, survey.body().before(id), Direction::Forward, decides);
        self.cost.update(|cost| cost + search.cost * steps.len());
        search.makers().ok_or(Miss::OutOfStep(var, derived.triple.basic))?;
        Ok((derived.triple.clone(), derived.is_multiplied_out))
    }
}

impl Triple {
    /// Its value where the basic variable is `at`.
    pub fn at(&self, at: &Expr) -> Expr {
        let scaled = combine(&self.factor, BinaryOp::Multiply, at);
        match self.offset.as_integer().and_then(i64::checked_neg) {
            Some(less @ 1..) => combine(&scaled, BinaryOp::Subtract, &less.into()),
            _ => combine(&scaled, BinaryOp::Add, &self.offset),
        }
    }

    /// Its value in terms of the basic variable.
    pub fn formula(&self) -> Expr {
        self.at(&Term::Var(self.basic).into())
    }
}

/// `left op right` on integers, as simply as it can be put.
pub fn combine(left: &Expr, op: BinaryOp, right: &Expr) -> Expr {
    let whole = Expr::apply(Term::Binary(op), [left.clone(), right.clone()]);
    let constants = [left, right].map(|it| it.as_integer().map(Constant::Integer));
    match Law::of(op, constants.each_ref().map(Option::as_ref), false).map(|law| law.gives) {
        _ if let Some(value) = Constant::fold(&whole.terms, |_| None) => {
            Term::Constant(value).into()
        }
        Some(Outcome::Left) => left.clone(),
        Some(Outcome::Right) => right.clone(),
        Some(Outcome::Zero) => 0.into(),
        None => whole,
    }
}

fn negated(value: &Expr) -> Expr {
    match value.as_integer() {
        Some(value) => value.wrapping_neg().into(),
        None => Expr::apply(Term::Unary(UnaryOp::Negate), [value.clone()]),
    }
}
