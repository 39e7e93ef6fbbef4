//! Reaching definitions: a write reaches a point if some path gets there with no certain write to
//! the same variable on the way. A possible write is a definition too, but kills none.

use std::collections::HashSet;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{Direction, Effect, FactId, FactSet, Meet, Named, Numbered, Problem};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{Body, Listed, StmtId, VarId, VarSet, is_definition_name};
use crate::limits::{Budget, Exceeded};

/// The equations, for every variable that is not `ignored`.
pub fn reaching(cfg: &Cfg, ignored: &VarSet, budget: &mut Budget) -> Result<Numbered, Exceeded> {
    let (body, definitions) =
        (Rc::clone(&cfg.body), Rc::new(Definitions::of(&cfg.body, ignored, budget)?));
    let (all, names) = (Rc::clone(&definitions), definitions.names(&body));
    // A variable's definitions are gathered once for the run, however often it is written there.
    let of_run = move |statements: &[StmtId]| {
        let (mut generated, mut overwritten) = (Vec::new(), VarSet::new());
        for &id in statements.iter().rev() {
            let summary = body.statements[id].summary();
            let is_on_edge = |var| summary.is_some_and(|summary| summary.binds.contains(var));
            let lasts = |var| !overwritten.contains(var) && !is_on_edge(var);
            generated.extend(all.made_by(Some(id)).filter(|&made| lasts(all.all[made].1)));
            overwritten.union_with(&body.effects(id).writes);
        }
        all.effect(generated.into_iter().rev().collect(), &overwritten)
    };
    let of_edge = |(id, edge): (EdgeId, &Edge)| match &edge.departure.guard {
        Some(guard) => {
            let (written, made) =
                (cfg.written_along(id), definitions.made_by(Some(guard.statement)));
            let generated = made.filter(|&made| written.contains(definitions.all[made].1));
            (id, definitions.effect(generated.collect(), &written))
        }
        // An exception can come right after any of the block's definitions.
        None => {
            let raising = cfg.body.each(edge.from).filter(|_| edge.is_exception());
            let generated = raising.flat_map(|id| definitions.made_by(Some(id))).collect();
            (id, Effect { generated, killed: FactSet::new() })
        }
    };
    let problem = Problem {
        boundary: definitions.made_by(None).collect(),
        leaves_early: true,
        ..Problem::of_runs(Direction::Forward, Meet::Union, names.indices().collect(), of_run)
    };
    Ok((problem.with_edges(cfg.edges.iter_enumerated().map(of_edge)), names))
}

pub struct Definitions {
    /// Each one's statement and variable, in order. That of a parameter or a global on entry has no
    /// statement.
    all: IndexVec<FactId, (Option<StmtId>, VarId)>,
    of_variable: IndexVec<VarId, FactSet>,
}

impl Definitions {
    pub fn of(body: &Body, ignored: &VarSet, budget: &mut Budget) -> Result<Self, Exceeded> {
        let variables = &*body.variables;
        let mut this = Self {
            all: IndexVec::new(),
            of_variable: index_vec![FactSet::new(); variables.count()],
        };
        let on_entry = variables.globals.plus(&variables.parameters.iter().copied().collect());
        let by_statements = body.statements.indices().map(|id| {
            let effects = body.effects(id);
            (Some(id), effects.writes.plus(&effects.may_write))
        });
        for (statement, written) in [(None, on_entry)].into_iter().chain(by_statements) {
            for var in written.minus(ignored).iter() {
                // It will need a name too.
                budget.keep(128)?;
                this.of_variable[var].insert(this.all.push((statement, var)));
            }
        }
        Ok(this)
    }

    /// Every definition of some variables.
    pub fn of_any(&self, variables: &VarSet) -> FactSet {
        FactSet::union_of(variables.iter().map(|var| self.of_variable[var].clone()))
    }

    pub fn made_by(&self, statement: Option<StmtId>) -> impl Iterator<Item = FactId> {
        let first = self.all.raw.partition_point(|&(other, _)| other < statement);
        (first..self.all.len()).map(FactId::new).take_while(move |&id| self.all[id].0 == statement)
    }

    /// The effect of making some definitions, and of being certain to write some variables.
    fn effect(&self, generated: FactSet, certain: &VarSet) -> Effect<FactSet> {
        let mut killed = self.of_any(certain);
        killed.difference_with(&generated);
        Effect { generated, killed }
    }

    pub fn names(&self, body: &Body) -> IndexVec<FactId, Named> {
        let mut taken = HashSet::new();
        let named = |&(statement, var): &(Option<StmtId>, VarId)| {
            let place = statement.map_or("entry".into(), |id| {
                body.origin(id).map_or("new".into(), Listed::known_as)
            });
            // Where the listing names its definitions, a statement's one certain write has that name.
            let is_named = is_definition_name(&place)
                && statement.is_some_and(|id| body.effects(id).writes.iter().eq([var]));
            let mut name =
                if is_named { place } else { format!("{}@{place}", &body.variables[var]) };
            // Several statements can share a line.
            if !taken.insert(name.clone()) {
                name += &format!("#{}", taken.len());
                taken.insert(name.clone());
            }
            Named { name: name.into(), var: Some(var), statement }
        };
        self.all.iter().map(named).collect()
    }
}
