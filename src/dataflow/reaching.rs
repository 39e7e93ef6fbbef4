//! Reaching definitions: a write reaches a point if some path gets there with no certain write to
//! the same variable on the way. A possible write is a definition too, but kills none.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{Direction, Effect, FactId, FactSet, Rules};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{Function, StmtId, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// The rules, for one function.
pub struct Reaching {
    /// Each definition's statement and variable, in order. That of a parameter or a global on
    /// entry has no statement.
    pub definitions: IndexVec<FactId, (Option<StmtId>, VarId)>,
    of_variable: IndexVec<VarId, FactSet>,
    function: Rc<Function>,
    cfg: Cfg,
}

impl Reaching {
    /// Numbers the definitions of every variable that is not `ignored`.
    pub fn of(
        function: &Rc<Function>,
        cfg: &Cfg,
        ignored: &VarSet,
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        let (mut definitions, mut of_variable) =
            (IndexVec::new(), index_vec![FactSet::new(); function.variables.len()]);
        for statement in [None].into_iter().chain(function.statements.indices().map(Some)) {
            let (mut written, certain) = match statement {
                None => (function.globals().clone(), function.parameters.iter().copied().collect()),
                Some(id) => (function.possible_writes(id), function.writes(id)),
            };
            written.union_with(&certain);
            for var in written.minus(ignored).iter() {
                // It will need a name too.
                budget.keep(128)?;
                of_variable[var].insert(definitions.push((statement, var)));
            }
        }
        Ok(Self { definitions, of_variable, function: Rc::clone(function), cfg: cfg.clone() })
    }

    fn made_by(&self, statement: Option<StmtId>) -> impl Iterator<Item = FactId> {
        let first = self.definitions.raw.partition_point(|&(other, _)| other < statement);
        (first..self.definitions.len())
            .map(FactId::new)
            .take_while(move |&id| self.definitions[id].0 == statement)
    }

    /// What a statement's definitions of the `chosen` variables do, if those in `certain` kill.
    fn defining(
        &self,
        statement: StmtId,
        chosen: impl Fn(VarId) -> bool,
        certain: &VarSet,
    ) -> Effect {
        let generated: FactSet =
            self.made_by(Some(statement)).filter(|&id| chosen(self.definitions[id].1)).collect();
        let mut killed = FactSet::new();
        certain.iter().for_each(|var| killed.union_with(&self.of_variable[var]));
        Effect { killed: killed.minus(&generated), generated }
    }
}

impl Rules for Reaching {
    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn needs_every_path(&self) -> bool {
        false
    }

    fn initial(&self) -> FactSet {
        FactSet::new()
    }

    fn boundary(&self) -> FactSet {
        self.made_by(None).collect()
    }

    fn effect(&self, statement: StmtId) -> Effect {
        let is_on_edge = |var| {
            self.function.statements[statement]
                .effects()
                .is_some_and(|effects| effects.binds.contains(var))
        };
        self.defining(statement, |var| !is_on_edge(var), &self.function.writes(statement))
    }

    /// An exception can come before the block has killed anything.
    fn leaves_early(&self, edge: &Edge) -> bool {
        edge.is_exception()
    }

    fn along(&self, id: EdgeId, _facts: &FactSet) -> Option<Effect> {
        let block = &self.cfg.blocks[self.cfg.edges[id].from];
        if self.cfg.edges[id].is_exception() {
            // It can come right after any of the block's definitions.
            return Some(Effect {
                generated: block.statements().flat_map(|id| self.made_by(Some(id))).collect(),
                killed: FactSet::new(),
            });
        }
        let written = self.cfg.written_along(id, &self.function);
        (!written.is_empty())
            .then(|| self.defining(block.last, |var| written.contains(var), &written))
    }
}
