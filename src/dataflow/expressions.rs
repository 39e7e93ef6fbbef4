//! The expressions of a function.
//!
//! An expression is an operator or a load with a variable in it, and no call. The comparison that
//! a jump tests is part of the jump, and is not one.

use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Changes, Dependents, Direction, Effect, FactId, FactSet, Meet, Named, Numbered, Problem,
};
use crate::cfg::Cfg;
use crate::ir::print::Printer;
use crate::ir::{Arrays, Body, Evaluation, Expr, Flow, Statement, StmtId, Term, VarSet};

/// A longer expression is not tracked, though its parts are.
const MOST_TERMS: usize = 31;

/// What one part of a statement adds to gen, of what it computes. Parts are taken against the flow of
/// facts, and each adds its changes to those of the parts that were taken before it.
type Adds = fn(&Statement, &FactSet, &mut Changes) -> FactSet;

/// The expressions of one function, numbered in order of first appearance.
pub struct Expressions {
    /// Each expression.
    pub all: IndexVec<FactId, Expr>,
    /// What changes their values.
    pub dependents: Dependents,
    /// Those that each part of each statement is certain to compute.
    pub(super) computed: IndexVec<StmtId, SmallVec<[FactSet; 1]>>,
    body: Rc<Body>,
}

impl Expressions {
    /// Finds them. An `ignored` name counts as a constant, and any two places in memory may be the
    /// same.
    pub fn of(body: &Rc<Body>, ignored: &VarSet) -> Self {
        Self::found_by(body, Arrays::default(), |_, part| within(part, ignored, |_, _| true))
    }

    /// Finds those that are [movable](Self::movable_in), in code that can run, and `wanted`.
    pub fn movable(cfg: &Cfg, wanted: impl Fn(&Expr) -> bool) -> Self {
        Self::found_by(&cfg.body, Arrays::of(&cfg.body), |id, statement| {
            let mut found = if cfg.reaches(id) { Self::movable_in(statement) } else { Vec::new() };
            found.retain(&wanted);
            found
        })
    }

    /// The expressions of a statement that could be computed just before it, operands first.
    pub fn movable_in(statement: &Statement) -> Vec<Expr> {
        within(statement, &VarSet::new(), |all, end| end < all.calm && all.is_free(end))
    }

    /// Those that a statement of one part computes.
    pub fn computed_by(&self, id: StmtId) -> &FactSet {
        &self.computed[id][0]
    }

    /// What each is called.
    pub fn names(&self) -> IndexVec<FactId, Named> {
        let named = |expression: &Expr| {
            let text = Printer::of(&self.body).terms(&expression.terms).text;
            Named { name: text.replace(" xor ", "⊕").replace(' ', "").into(), ..Named::default() }
        };
        self.all.iter().map(named).collect()
    }

    /// The problem of the expressions that hold on every path, each of which some part `adds`.
    pub fn pose(self, direction: Direction, adds: Adds) -> Numbered {
        let (names, universe) = (self.names(), self.all.indices().collect());
        let of_run = move |statements: &[StmtId]| self.effect(statements, direction, adds);
        (Problem::of_runs(direction, Meet::Intersection, universe, of_run), names)
    }

    /// The gen and kill of a run of statements.
    pub fn effect(
        &self,
        statements: &[StmtId],
        direction: Direction,
        adds: Adds,
    ) -> Effect<FactSet> {
        let parts = |&id: &StmtId| self.body.statements[id].parts().zip(&self.computed[id]);
        let mut parts: SmallVec<[_; 4]> = statements.iter().flat_map(parts).collect();
        if direction == Direction::Forward {
            parts.reverse();
        }
        let mut changes = self.dependents.changes();
        let added =
            parts.into_iter().map(|((part, _), computed)| adds(part, computed, &mut changes));
        Effect { generated: FactSet::union_of(added), killed: changes.facts }
    }

    fn found_by(
        body: &Rc<Body>,
        arrays: Arrays,
        find: impl Fn(StmtId, &Statement) -> Vec<Expr>,
    ) -> Self {
        let (mut all, mut ids) = (IndexVec::new(), FxHashMap::default());
        let mut dependents = Dependents::new(&body.variables, arrays);
        let mut number = |expression: Expr| {
            *ids.entry(expression).or_insert_with_key(|expression: &Expr| {
                dependents.add(all.next_idx(), &expression.terms);
                all.push(expression.clone())
            })
        };
        let of_statement = |(id, statement): (StmtId, &Statement)| {
            let of_part = |(part, is_certain)| {
                let found: FactSet = find(id, part).into_iter().map(&mut number).collect();
                if is_certain { found } else { FactSet::new() }
            };
            statement.parts().map(of_part).collect()
        };
        let computed = body.statements.iter_enumerated().map(of_statement).collect();
        Self { all, dependents, computed, body: Rc::clone(body) }
    }
}

/// The expressions in a statement of one part that end at a term that `counts`.
fn within(
    statement: &Statement,
    ignored: &VarSet,
    counts: impl Fn(&Evaluation, usize) -> bool,
) -> Vec<Expr> {
    let all = Evaluation::of(statement);
    let is_jumps = matches!(statement.flow, Flow::Branch { .. })
        && !matches!(all.terms.last(), Some(Term::Load(_)));
    let ends = (0..all.terms.len() - usize::from(is_jumps)).filter(|&end| counts(&all, end));
    let parts = ends.map(|end| &all.terms[all.starts[end]..=end]);
    parts.filter(|part| is_tracked(part, ignored)).map(|part| Expr { terms: part.into() }).collect()
}

fn is_tracked(terms: &[Term], ignored: &VarSet) -> bool {
    (2..=MOST_TERMS).contains(&terms.len())
        && !matches!(terms.last(), Some(Term::Convert(_, None)))
        && terms.iter().filter_map(Term::var).any(|var| !ignored.contains(var))
        && terms.iter().all(Term::is_understood)
}
