//! Available assignments: every path to a point has run `x = e`, and has changed neither `x` nor
//! the value of `e` since. Where `e` is a variable, these are the available copies.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::{
    Dependents, Direction, Effect, FactId, FactSet, GenKill, Meet, Problem, Solution, Strategy,
};
use crate::cfg::Cfg;
use crate::ir::{Arrays, Expr, Place, Statement, StmtId, Term, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// Some of a function's assignments, and where each is available.
pub struct Assignments {
    /// Each, in order of first appearance.
    pub all: IndexVec<FactId, (VarId, Expr)>,
    /// The one that each statement makes.
    pub made_by: Rc<IndexVec<StmtId, Option<FactId>>>,
    /// Where they are available. Code that cannot run has no say in it.
    pub solution: Solution<GenKill<FactId>>,
}

impl Assignments {
    /// Solves for the assignments of values that are `wanted`.
    pub fn of(cfg: &Rc<Cfg>, wanted: impl Fn(&Expr) -> bool) -> Result<Self, Exceeded> {
        let (body, arrays) = (&cfg.body, Arrays::of(&cfg.body));
        let mut dependents = Dependents::new(&body.variables, arrays.clone());
        let (mut all, mut ids, mut copies) =
            (IndexVec::new(), FxHashMap::default(), FactSet::new());
        let mut made_by: IndexVec<StmtId, _> = index_vec![None; body.statements.len()];
        for id in body.all().filter(|&id| cfg.reaches(id)) {
            let statement = &body.statements[id];
            let Some((var, value)) = statement.assignment() else { continue };
            if wanted(value) && arrays.change(statement, &value.terms, &body.variables).is_none() {
                made_by[id] = Some(*ids.entry((var, value)).or_insert_with(|| {
                    let fact = all.push((var, value.clone()));
                    dependents.add(fact, &[&value.terms[..], &[Term::Var(var)]].concat());
                    copies.extend(value.as_var().and(Some(fact)));
                    fact
                }));
            }
        }
        let (made_by, graph) = (Rc::new(made_by), Rc::clone(cfg));
        let makers = Rc::clone(&made_by);
        let of_run = move |statements: &[StmtId]| {
            let (mut generated, mut changes, mut made) =
                (FactSet::new(), dependents.changes(), VarSet::new());
            for &id in statements.iter().rev().filter(|&&id| graph.reaches(id)) {
                generated.extend(makers[id].filter(|&fact| !changes.facts.contains(fact)));
                let statement = &graph.body.statements[id];
                changes.add(statement);
                for array in Self::arrays_made_by(statement).collect::<VarSet>().minus(&made).iter()
                {
                    made.insert(array);
                    changes.facts.union_with(&dependents.using[array].within(&copies));
                }
            }
            Effect { generated, killed: changes.facts }
        };
        let universe = all.indices().collect();
        let problem = Problem::of_runs(Direction::Forward, Meet::Intersection, universe, of_run);
        let solution = problem.solve(cfg, Strategy::default(), &mut Budget::default())?;
        Ok(Self { all, made_by, solution })
    }

    /// A store into a variable that has no value gives it an array, which a copy of it does not get.
    /// These are the variables to which a statement may do that.
    pub fn arrays_made_by(statement: &Statement) -> impl Iterator<Item = VarId> {
        statement.places().iter().filter_map(Place::holder)
    }
}
