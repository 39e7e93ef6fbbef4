//! Global common subexpressions (Aho, Lam, Sethi and Ullman, section 9.1.4): an expression that is
//! available is not computed again.
//!
//! If one variable still holds its value on every path, that is read. Otherwise the computations
//! that make it available first put it in a new temporary.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::rounds::until_stable;
use crate::cfg::Cfg;
use crate::dataflow::{
    Assignments, Direction, Effect, Expressions, FactId, FactSet, GenKill, Meet, Problem, Search,
    Solution, Strategy, left_available,
};
use crate::ir::{BitSet, Body, Expr, Point, Rewrite, Rewriter, Statement, StmtId, Term, VarId};
use crate::limits::{Budget, Exceeded};

/// Why the program changes.
#[derive(Clone, Debug)]
pub enum Reason {
    /// A statement computes an available expression that no one variable holds, so these others
    /// keep it in a new temporary.
    Keep(StmtId, Expr, Vec<StmtId>),
    /// A statement computes an expression that this variable holds on every path.
    Reuse(StmtId, Expr, VarId),
}

/// A computation of an expression that is available.
struct Repeat {
    at: Point,
    statement: StmtId,
    expression: FactId,
}

/// Removes the common subexpressions of `body`.
pub fn eliminate_common_subexpressions(body: &Rc<Body>) -> Result<Rewrite<Reason>, Exceeded> {
    until_stable(body, round)
}

fn round(cfg: &Rc<Cfg>, rewriter: &mut Rewriter<Reason>) -> Result<(), Exceeded> {
    let expressions = Rc::new(recurring(cfg));
    let repeats = repeats(cfg, &expressions)?;
    if repeats.is_empty() {
        return Ok(());
    }
    let mut repeating: FxHashMap<&Expr, BitSet<StmtId>> = FxHashMap::default();
    for Repeat { statement, expression, .. } in &repeats {
        repeating.entry(&expressions.all[*expression]).or_default().insert(*statement);
    }
    let held = Assignments::of(cfg, |value| repeating.contains_key(value))?;
    let mut holders: FxHashMap<&Expr, FactSet> = FxHashMap::default();
    held.all
        .iter_enumerated()
        .for_each(|(fact, (_, e))| holders.entry(e).or_default().insert(fact));
    let mut round = Round { cfg, expressions: &expressions, rewriter, stale: FactSet::new() };
    let (mut cursor, mut spoilt) = (held.solution.cursor(), FactSet::new());
    let mut temporaries: FxHashMap<FactId, (VarId, BitSet<StmtId>)> = FxHashMap::default();
    for repeat @ &Repeat { at, statement, expression } in &repeats {
        let value = &expressions.all[expression];
        if round.stale.contains(expression) || !round.still_has(statement, value) {
            continue;
        }
        let holding = holders.get(value).map(|facts| facts.within(cursor.seek(at)));
        let holder = match holding.unwrap_or_default().minus(&spoilt).iter().next() {
            Some(fact) => held.all[fact].0,
            None => {
                let sources = round.first_computations(repeat, &repeating[value])?;
                let (temporary, keepers) =
                    round.keep(repeat, sources, temporaries.remove(&expression))?;
                spoilt.extend(keepers.iter().filter_map(|id| held.made_by[id]));
                temporaries.insert(expression, (temporary, keepers));
                temporary
            }
        };
        round.rewriter.step(Reason::Reuse(statement, value.clone(), holder))?;
        round.substitute(statement, expression, holder);
        spoilt.extend(held.made_by[statement]);
    }
    Ok(())
}

/// The expressions that more than one statement computes.
fn recurring(cfg: &Cfg) -> Expressions {
    let mut counts: FxHashMap<Expr, usize> = FxHashMap::default();
    for expression in cfg.body.statements.iter().flat_map(Expressions::movable_in) {
        *counts.entry(expression).or_default() += 1;
    }
    Expressions::movable(cfg, |expression| counts[expression] > 1)
}

/// Where some `expressions` are available. Code that cannot run has no say in it.
pub fn available(
    cfg: &Rc<Cfg>,
    expressions: &Rc<Expressions>,
) -> Result<Solution<GenKill<FactId>>, Exceeded> {
    let (graph, all) = (Rc::clone(cfg), Rc::clone(expressions));
    let of_run = move |statements: &[StmtId]| match statements.iter().all(|&id| graph.reaches(id)) {
        true => all.effect(statements, Direction::Forward, left_available),
        false => Effect::default(),
    };
    let universe = expressions.all.indices().collect();
    let problem = Problem::of_runs(Direction::Forward, Meet::Intersection, universe, of_run);
    problem.solve(cfg, Strategy::default(), &mut Budget::default())
}

/// Every repeat, from top to bottom. Within a statement, the longest comes first.
fn repeats(cfg: &Rc<Cfg>, expressions: &Rc<Expressions>) -> Result<Vec<Repeat>, Exceeded> {
    let available = available(cfg, expressions)?;
    let (mut cursor, mut repeats) = (available.cursor(), Vec::new());
    for (at, statement) in cfg.downward().into_iter().flat_map(|block| cfg.body.walk(block)) {
        let computed = expressions.computed_by(statement);
        if !computed.is_empty() {
            let mut found: Vec<_> = computed.within(cursor.seek(at)).iter().collect();
            found.sort_by_cached_key(|&it| usize::MAX - expressions.all[it].terms.len());
            repeats.extend(found.into_iter().map(|expression| Repeat {
                at,
                statement,
                expression,
            }));
        }
    }
    Ok(repeats)
}

struct Round<'a> {
    cfg: &'a Cfg,
    expressions: &'a Expressions,
    rewriter: &'a mut Rewriter<Reason>,
    /// The expressions that an edit has written another way, which must wait for the next round.
    stale: FactSet,
}

impl Round<'_> {
    fn still_has(&self, id: StmtId, value: &Expr) -> bool {
        Expressions::movable_in(&self.rewriter.body().statements[id]).contains(value)
    }

    /// On each path to a repeat, the last statement that computes its expression and is no repeat.
    fn first_computations(
        &mut self,
        repeat: &Repeat,
        repeating: &BitSet<StmtId>,
    ) -> Result<Vec<StmtId>, Exceeded> {
        let is_first = |id| {
            self.expressions.computed_by(id).contains(repeat.expression) && !repeating.contains(id)
        };
        let search =
            Search::of(self.cfg, repeat.at, Direction::Forward, |id| is_first(id).then_some(true));
        self.rewriter.look_at(search.cost / 10)?;
        Ok(search.makers().expect("the expression is available"))
    }

    /// Makes those `sources` that do not yet do so keep an expression in its temporary.
    fn keep(
        &mut self,
        repeat: &Repeat,
        mut sources: Vec<StmtId>,
        so_far: Option<(VarId, BitSet<StmtId>)>,
    ) -> Result<(VarId, BitSet<StmtId>), Exceeded> {
        let (value, (temporary, keepers)) =
            (&self.expressions.all[repeat.expression], so_far.unzip());
        let mut keepers = keepers.unwrap_or_default();
        sources.retain(|&id| !keepers.contains(id));
        if !sources.is_empty() {
            self.rewriter.step(Reason::Keep(repeat.statement, value.clone(), sources.clone()))?;
        }
        let temporary = temporary.unwrap_or_else(|| self.rewriter.add_temporary());
        for id in sources {
            self.rewriter.insert_before(id, Statement::assign(temporary, value.clone()));
            self.substitute(id, repeat.expression, temporary);
            keepers.insert(id);
        }
        Ok((temporary, keepers))
    }

    fn substitute(&mut self, id: StmtId, expression: FactId, holder: VarId) {
        let (all, value) = (&self.expressions.all, &self.expressions.all[expression]);
        let statement = &self.rewriter.body().statements[id];
        if statement.assignment() == Some((holder, value)) {
            return self.rewriter.remove(id);
        }
        self.rewriter.substitute(id, &value.terms, &Term::Var(holder));
        let overlaps =
            |&other: &FactId| other != expression && all[other].terms.len() != value.terms.len();
        self.stale.extend(self.expressions.computed_by(id).iter().filter(overlaps));
    }
}
