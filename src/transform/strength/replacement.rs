//! Test replacement: `i < n` becomes `s < c * n + d`, where `s` keeps in step with `c * i + d`. Then
//! `i` may be left with nothing to do.
//!
//! The two tests agree only if c is positive and nothing overflows.

use super::induction::{Basic, Induction, Triple};
use super::{Reason, Reducer};
use crate::dataflow::{Direction, Search, Side};
use crate::ir::{BinaryOp, Expr, Point, StmtId, Term, VarId};
use crate::limits::Exceeded;

/// Why the tests of a basic induction variable stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// This statement needs the variable anyway.
    Reader(StmtId),
    /// It is live after the loop.
    LiveAfter,
    /// No temporary is a positive, constant multiple of it.
    NoMultiple,
    /// The test is against something that changes, or that may not be an integer.
    Bound,
    /// Nothing shows that the multiples do not overflow.
    Overflow,
}

impl Reducer<'_> {
    /// Replaces the tests of `basic` if that is safe and would leave it with no other use.
    pub(super) fn replace_tests(&mut self, basic: &Basic) -> Result<(), Exceeded> {
        let (survey, var) = (self.induction.survey, basic.var);
        let readers = self.readers(var);
        let (tests, others): (Vec<_>, Vec<_>) =
            readers.iter().partition(|&&id| self.comparison(id).is_some());
        self.rewriter.look_at(survey.statements.len())?;
        let needed = others.iter().find(|&&id| !self.only_counts(id, basic)).copied();
        let obstacle =
            needed.map(Obstacle::Reader).or(self.is_live_after(var).then_some(Obstacle::LiveAfter));
        for &test in &tests {
            let replacement = obstacle.map_or_else(|| self.replacement(test, basic, &tests), Err);
            let (triple, sides) = match replacement {
                Ok(found) => found,
                Err(obstacle) => {
                    self.rewriter.step(Reason::KeepTest(survey.header, test, var, obstacle))?;
                    continue;
                }
            };
            self.rewriter.step(Reason::ReplaceTest(survey.header, test, triple))?;
            let mut terms: Vec<_> =
                self.rewriter.body().statements[test].terms().cloned().collect();
            for (at, side) in sides.iter().enumerate() {
                terms[at] = self.operand(side);
            }
            self.rewriter.update(test, |statement| statement.set_terms(&terms));
        }
        let own: Vec<_> = basic.increments.iter().map(|&(id, _)| id).collect();
        if obstacle.is_none() && self.readers(var) == own {
            self.rewriter.step(Reason::Eliminate(survey.header, var))?;
            own.into_iter().for_each(|id| self.rewriter.remove(id));
        }
        Ok(())
    }

    /// The statements of the loop that now read `var`.
    fn readers(&self, var: VarId) -> Vec<StmtId> {
        let reads = |&id: &StmtId| self.rewriter.body().effects(id).reads.contains(var);
        self.induction.survey.statements.iter().copied().filter(reads).collect()
    }

    /// Whether a statement reads a basic variable only to step it, or to derive another.
    fn only_counts(&self, id: StmtId, basic: &Basic) -> bool {
        let Induction { derived, .. } = self.induction;
        basic.increments.iter().any(|&(own, _)| own == id)
            || derived.iter().any(|it| it.statement == id)
    }

    fn is_live_after(&self, var: VarId) -> bool {
        let (survey, nest) = (self.induction.survey, self.induction.survey.nest);
        survey.exits.iter().any(|&block| {
            let mut outside =
                nest.cfg.successors(block).filter(|&to| !nest.loops.contains(survey.id, to));
            nest.cfg.blocks[block].can_exit() && nest.premises.at_exit.contains(var)
                || outside.any(|to| nest.live.result(to, Side::In).contains(var))
        })
    }

    /// The operands and the operator of a statement that only compares two things.
    fn comparison(&self, id: StmtId) -> Option<([Term; 2], BinaryOp)> {
        let statement = &self.rewriter.body().statements[id];
        let value = statement.assignment().map(|(_, value)| value);
        match &*value.or(statement.flow.value().filter(|_| statement.is_idle()))?.terms {
            [left, right, Term::Binary(op)] if op.is_comparison() && right.arity() == 0 => {
                Some(([left.clone(), right.clone()], *op))
            }
            _ => None,
        }
    }

    /// The triple by which to replace a test, and what its two sides become.
    fn replacement(
        &self,
        test: StmtId,
        basic: &Basic,
        tests: &[StmtId],
    ) -> Result<(Triple, [Expr; 2]), Obstacle> {
        let is_multiple = |triple: &&Triple| {
            triple.basic == basic.var && triple.factor.as_integer().is_some_and(|factor| factor > 0)
        };
        let (sides, _) = self.comparison(test).expect("it is a test");
        let mut obstacle = Obstacle::NoMultiple;
        for triple in self.temporaries.iter().map(|(triple, _)| triple).filter(is_multiple) {
            let scaled = |side: &Term| match side
                .var()
                .and_then(|var| self.temporary(&Triple { basic: var, ..triple.clone() }))
            {
                Some(temporary) => Some(Term::Var(temporary).into()),
                None => self.induction.is_invariant(side).then(|| triple.at(&side.clone().into())),
            };
            let are_integers = self.are_integers(&sides) && self.are_integers(&triple.offset.terms);
            match sides.each_ref().map(scaled) {
                [Some(_), Some(_)]
                    if !(self.induction.survey.nest.premises.small_integers
                        || self.fits(triple, basic, &sides, tests)) =>
                {
                    obstacle = Obstacle::Overflow
                }
                [Some(left), Some(right)] if are_integers => {
                    return Ok((triple.clone(), [left, right]));
                }
                _ => obstacle = Obstacle::Bound,
            }
        }
        Err(obstacle)
    }

    /// Whether a triple is sure not to overflow, at any value that either side of a test can have.
    fn fits(&self, triple: &Triple, basic: &Basic, sides: &[Term; 2], tests: &[StmtId]) -> bool {
        let scaled = |value: i64| {
            value.checked_mul(triple.factor.as_integer()?)?.checked_add(triple.offset.as_integer()?)
        };
        let range = tests.iter().find_map(|&test| self.range(basic, test));
        let fits = |side: &Term| match *side == Term::Var(basic.var) {
            true => range.is_some_and(|ends| ends.into_iter().all(|end| scaled(end).is_some())),
            false => Expr::from(side.clone()).as_integer().and_then(scaled).is_some(),
        };
        sides.iter().all(fits)
    }

    /// The least and the greatest value of a basic variable, if it starts at a constant and steps
    /// toward another, at which `test` ends the loop.
    fn range(&self, basic: &Basic, test: StmtId) -> Option<[i64; 2]> {
        let (survey, nest) = (self.induction.survey, self.induction.survey.nest);
        let (body, (limit, goes_up)) = (survey.body(), self.limit(basic.var, test)?);
        let mut stride: i64 = 0;
        for (id, step) in &basic.increments {
            let is_once = nest.loops.innermost[body.homes[*id]] == Some(survey.id)
                && nest.loops.irreducible.is_empty();
            stride = stride
                .checked_add(step.as_integer().filter(|&by| is_once && (by > 0) == goes_up)?)?;
        }
        let is_first =
            |id| (!survey.has(id) && body.effects(id).writes.contains(basic.var)).then_some(true);
        let starts = Search::of(&nest.cfg, Point::top(survey.header), Direction::Forward, is_first)
            .makers()?;
        let start = |&id: &StmtId| body.statements[id].assignment()?.1.as_integer();
        let ends: Vec<_> = starts.iter().map(start).chain([Some(limit)]).collect::<Option<_>>()?;
        // It can step once before the test that it passes, and once after.
        let slack = stride.checked_abs()?.checked_mul(2)?;
        Some([ends.iter().min()?.checked_sub(slack)?, ends.iter().max()?.checked_add(slack)?])
    }

    /// The constant past which `test` lets the loop go round no more, and whether that is above.
    fn limit(&self, var: VarId, test: StmtId) -> Option<(i64, bool)> {
        let (survey, nest) = (self.induction.survey, self.induction.survey.nest);
        let (body, block) = (survey.body(), survey.body().homes[test]);
        let (condition, ways) = body.flow(block).outcomes(body.blocks[block].next)?;
        let terms: Vec<_> = body.statements[test].terms().collect();
        let is_tested = match body.statements[test].assignment() {
            Some((own, _)) => {
                condition.as_var() == Some(own)
                    && body.code(block).iter().nth_back(1) == Some(&test)
            }
            None => true,
        };
        let stays = ways.map(|to| to.inside().is_some_and(|to| nest.loops.contains(survey.id, to)));
        let is_every_time = survey.latches().all(|latch| nest.dominators.dominates(block, latch));
        let [left, right, &Term::Binary(op)] = terms[..] else { return None };
        let op = match stays {
            [false, true] if is_tested && is_every_time => op,
            [true, false] if is_tested && is_every_time => op.opposite()?,
            _ => return None,
        };
        let is_left = *left == Term::Var(var);
        let limit = Expr::from(if is_left { right } else { left }.clone()).as_integer()?;
        match op {
            BinaryOp::Less | BinaryOp::LessOrEqual => Some((limit, is_left)),
            BinaryOp::Greater | BinaryOp::GreaterOrEqual => Some((limit, !is_left)),
            _ => None,
        }
    }
}
