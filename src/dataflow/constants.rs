//! Constant propagation. A fact says that a variable has one value on every path; a variable with
//! no fact is not constant. Nothing is constant on entry, since any variable can be an input.
//!
//! Arithmetic is the interpreter's own. Both ways of every branch count as possible. A phi takes
//! its value along each edge into its block, so the meet there decides whether it is constant.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{Direction, Effect, FactId, FactSet, Rules};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{Action, Constant, Function, Place, StmtId, Term, VarId, VarSet};
use crate::run::Value;

/// The rules, for one function. Facts are numbered as they are found.
pub struct Constants {
    function: Rc<Function>,
    cfg: Cfg,
    ignored: VarSet,
    found: RefCell<Found>,
}

/// What a member of a set stands for.
#[derive(Clone, Copy, Debug)]
pub enum Known {
    /// ⊤: no path has reached the point yet.
    Unreached,
    /// Every fact about a variable. Only kill holds these, since what it kills depends on what
    /// enters.
    Any(VarId),
    /// That a variable has a value.
    Value(VarId, Value<'static>),
}

struct Found {
    facts: IndexVec<FactId, Known>,
    ids: HashMap<(VarId, String), FactId>,
    of_variable: IndexVec<VarId, FactSet>,
}

impl Constants {
    /// The only member of ⊤, the set of a block that no path has reached yet.
    pub const UNREACHED: FactId = FactId::from_raw_unchecked(0);

    /// The member that stands for every fact about `var`.
    pub fn any(var: VarId) -> FactId {
        Self::UNREACHED + 1 + var.index()
    }

    /// The rules for every variable that is not `ignored`.
    pub fn of(function: &Rc<Function>, cfg: &Cfg, ignored: &VarSet) -> Self {
        let found = Found {
            facts: [Known::Unreached]
                .into_iter()
                .chain(function.variables.indices().map(Known::Any))
                .collect(),
            ids: HashMap::new(),
            of_variable: index_vec![FactSet::new(); function.variables.len()],
        };
        Self {
            function: Rc::clone(function),
            cfg: cfg.clone(),
            ignored: ignored.clone(),
            found: found.into(),
        }
    }

    /// Every fact found so far.
    pub fn facts(&self) -> IndexVec<FactId, Known> {
        self.found.borrow().facts.clone()
    }

    /// The value of an expression where `facts` hold, if that is a constant.
    fn value(&self, terms: &[Term], facts: &FactSet) -> Option<Value<'static>> {
        let found = self.found.borrow();
        let mut stack: Vec<Value> = Vec::new();
        for term in terms {
            let value = match term {
                Term::Var(var) => {
                    let mut known = facts.clone();
                    known.intersect_with(&found.of_variable[*var]);
                    let Known::Value(_, value) = found.facts[known.iter().next()?] else {
                        return None;
                    };
                    value
                }
                Term::Constant(Constant::Integer(value)) => Value::Integer(*value),
                Term::Constant(Constant::Float(value)) => Value::Float(*value),
                Term::Constant(Constant::Boolean(value)) => Value::Boolean(*value),
                Term::Unary(op) => stack.pop()?.unary(*op).ok()?,
                Term::Convert(to, _) => stack.pop()?.convert(*to).ok()?,
                Term::Binary(op) => {
                    let right = stack.pop()?;
                    stack.pop()?.binary(*op, right).ok()?
                }
                _ => return None,
            };
            stack.push(value);
        }
        stack.pop()
    }

    /// The variables that a statement may write.
    fn written(&self, id: StmtId) -> VarSet {
        if matches!(self.function.statements[id].action, Action::Phi(..)) {
            return VarSet::new();
        }
        let mut written = self.function.writes(id);
        written.union_with(&self.function.possible_writes(id));
        written.minus(&self.ignored)
    }

    /// What a statement does when `facts` hold before it.
    fn given(&self, id: StmtId, facts: &FactSet) -> Effect {
        let assigned = match &self.function.statements[id].action {
            Action::Assign(Place::Var(var), expr) => {
                self.value(&expr.terms, facts).map(|value| (*var, value))
            }
            _ => None,
        };
        self.assigning(assigned, &self.written(id))
    }

    /// What the phis at `head` do when control comes `from` a statement after which `facts` hold.
    fn entering(&self, head: StmtId, from: Option<StmtId>, facts: &FactSet) -> Effect {
        let phis = || self.function.phis(head, from);
        let value = |(_, var, operand): (_, _, Option<&Term>)| {
            Some((var, self.value(std::slice::from_ref(operand?), facts)?))
        };
        let assigned: Vec<_> = phis().filter_map(value).collect();
        self.assigning(assigned, &phis().map(|(_, var, _)| var).collect())
    }

    /// Kills every fact about what is `written`, and generates one for each value that is
    /// `assigned`.
    fn assigning(
        &self,
        assigned: impl IntoIterator<Item = (VarId, Value<'static>)>,
        written: &VarSet,
    ) -> Effect {
        let Found { facts, ids, of_variable } = &mut *self.found.borrow_mut();
        let mut effect = Effect::default();
        for (var, value) in assigned.into_iter().filter(|&(var, _)| !self.ignored.contains(var)) {
            let fact = *ids
                .entry((var, format!("{value:?}")))
                .or_insert_with(|| facts.push(Known::Value(var, value)));
            of_variable[var].insert(fact);
            effect.generated.insert(fact);
        }
        for var in written.iter() {
            effect.killed.union_with(&of_variable[var]);
        }
        effect
    }
}

impl Rules for Constants {
    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn needs_every_path(&self) -> bool {
        true
    }

    fn initial(&self) -> FactSet {
        [Self::UNREACHED].into_iter().collect()
    }

    fn boundary(&self) -> FactSet {
        self.entering(StmtId::new(0), None, &FactSet::new()).generated
    }

    fn along(&self, edge: EdgeId, facts: &FactSet) -> Option<Effect> {
        let Edge { from, to, .. } = self.cfg.edges[edge];
        let (head, from) = (self.cfg.blocks[to].leader.statement, self.cfg.blocks[from].last);
        let has_phis = self.function.phis(head, None).next().is_some();
        (has_phis && !facts.contains(Self::UNREACHED))
            .then(|| self.entering(head, Some(from), facts))
    }

    /// What it generates whatever holds before it. Given more, [`Self::carry`] can find more.
    fn effect(&self, statement: StmtId) -> Effect {
        self.given(statement, &FactSet::new())
    }

    fn summary(&self, statements: Range<StmtId>) -> Effect {
        let mut total = Effect::default();
        for id in StmtId::each(statements) {
            self.effect(id).apply(&mut total.generated);
            self.written(id).iter().for_each(|var| total.killed.insert(Self::any(var)));
        }
        total
    }

    fn meet(&self, facts: &mut FactSet, other: &FactSet) {
        if facts.contains(Self::UNREACHED) {
            facts.clone_from(other);
        } else if !other.contains(Self::UNREACHED) {
            facts.intersect_with(other);
        }
    }

    fn carry(&self, statements: Range<StmtId>, _effect: &Effect, facts: &mut FactSet) {
        if !facts.contains(Self::UNREACHED) {
            StmtId::each(statements).for_each(|id| self.given(id, facts).apply(facts));
        }
    }
}
