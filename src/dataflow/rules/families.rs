//! The kinds of fact that a program has, and what each statement does with them.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::Kind;
use crate::dataflow::reaching::Definitions;
use crate::dataflow::{Dependents, Expressions, FactId, FactSet, Named};
use crate::ir::{Arrays, Body, Effects, Statement, StmtId, Term, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// The facts of one kind in one function.
pub struct Family {
    pub names: IndexVec<FactId, Named>,
    /// Those that the function is given, or that are wanted after it.
    pub given: FactSet,
    /// What each part of a statement does with them.
    pub deeds: Box<dyn Fn(StmtId) -> Vec<Deeds>>,
}

/// What a statement does with some facts.
#[derive(Default)]
pub struct Deeds {
    /// The variables that it may read, their definitions and the copies into them; or the
    /// expressions that it computes from the values that it finds.
    pub used: FactSet,
    /// The variables that it is certain to write; or its own definitions, expressions or copy.
    pub made: FactSet,
    /// The variables that it is certain to write and their definitions; or the expressions and the
    /// copies that it may change.
    pub changed: FactSet,
}

impl Family {
    /// `leaving` is what is live at exit, for facts that start from there.
    pub fn of(
        kind: Kind,
        body: &Rc<Body>,
        leaving: Option<&VarSet>,
        ignored: &VarSet,
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        Ok(match kind {
            Kind::Variables => variables(Rc::clone(body), leaving, ignored),
            Kind::Definitions => {
                definitions(Rc::clone(body), leaving, Definitions::of(body, ignored, budget)?)
            }
            Kind::Expressions => expressions(Rc::clone(body), Expressions::of(body, ignored)),
            Kind::Copies => copies(Rc::clone(body), ignored),
        })
    }
}

fn variables(body: Rc<Body>, leaving: Option<&VarSet>, ignored: &VarSet) -> Family {
    let (variables, mut names) = (&*body.variables, IndexVec::new());
    let number = |var| {
        let named = Named { name: Rc::clone(&variables.names[var]), ..Named::default() };
        (!ignored.contains(var)).then(|| names.push(named))
    };
    let ids: IndexVec<VarId, Option<FactId>> = variables.each().map(number).collect();
    let facts = move |set: &VarSet| set.iter().filter_map(|var| ids[var]).collect::<FactSet>();
    let on_entry = variables.globals.plus(&variables.parameters.iter().copied().collect());
    let given = facts(leaving.unwrap_or(&on_entry));
    let deeds = move |id| {
        let Effects { reads, writes, .. } = body.effects(id);
        vec![Deeds { used: facts(&reads), made: facts(&writes), changed: facts(&writes) }]
    };
    Family { names, given, deeds: Box::new(deeds) }
}

fn definitions(body: Rc<Body>, leaving: Option<&VarSet>, all: Definitions) -> Family {
    let (names, given) = (
        all.names(&body),
        leaving.map_or_else(|| all.made_by(None).collect(), |live| all.of_any(live)),
    );
    let deeds = move |id| {
        let Effects { reads, writes, .. } = body.effects(id);
        vec![Deeds {
            used: all.of_any(&reads),
            made: all.made_by(Some(id)).collect(),
            changed: all.of_any(&writes),
        }]
    };
    Family { names, given, deeds: Box::new(deeds) }
}

fn expressions(body: Rc<Body>, all: Expressions) -> Family {
    let names = all.names();
    let deeds = move |id: StmtId| {
        let of_part = |((part, _), computed): ((&Statement, bool), &FactSet)| Deeds {
            used: all.dependents.spared_by_calls(part, computed),
            made: computed.clone(),
            changed: all.dependents.changed_by(part),
        };
        body.statements[id].parts().zip(&all.computed[id]).map(of_part).collect()
    };
    Family { names, given: FactSet::new(), deeds: Box::new(deeds) }
}

/// Two statements that copy the same variable into the same other make one fact.
fn copies(body: Rc<Body>, ignored: &VarSet) -> Family {
    let copy = |part: &Statement| {
        let (to, value) = part.assignment()?;
        value.as_var().filter(|&from| from != to).map(|from| [to, from])
    };
    let (variables, mut ids, mut names) = (&body.variables, FxHashMap::default(), IndexVec::new());
    let mut dependents = Dependents::new(variables, Arrays::default());
    let mut into: IndexVec<VarId, FactSet> = index_vec![FactSet::new(); variables.count()];
    let all = body.statements.iter().flat_map(Statement::parts).filter_map(|(part, _)| copy(part));
    for ends @ [to, from] in all.filter(|ends| !ends.iter().any(|&var| ignored.contains(var))) {
        ids.entry(ends).or_insert_with(|| {
            let name = format!("{}={}", &variables[to], &variables[from]).into();
            let fact = names.push(Named { name, ..Named::default() });
            dependents.add(fact, &ends.map(Term::Var));
            into[to].insert(fact);
            fact
        });
    }
    let deeds = move |id: StmtId| {
        let of_part = |(part, is_certain): (&Statement, bool)| Deeds {
            used: FactSet::union_of(
                Effects::of(part, &body.variables).reads.iter().map(|var| into[var].clone()),
            ),
            made: copy(part)
                .filter(|_| is_certain)
                .and_then(|ends| ids.get(&ends).copied())
                .into_iter()
                .collect(),
            changed: dependents.changed_by(part),
        };
        body.statements[id].parts().map(of_part).collect()
    };
    Family { names, given: FactSet::new(), deeds: Box::new(deeds) }
}
