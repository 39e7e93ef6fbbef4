//! The expressions of a function, and what changes their values.
//!
//! An expression is an operator or a load with a variable in it, and no call. The comparison that
//! a jump tests is part of the jump, and is not one. Any two places in memory may be the same.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Direction, Effect, FactId, FactSet, Meet, Named, Numbered, Problem};
use crate::ir::print::Printer;
use crate::ir::{Body, Effects, Expr, Flow, Statement, StmtId, Term, VarId, VarSet};

/// A longer expression is not tracked, though its parts are.
const MOST_TERMS: usize = 31;

/// The expressions of one function, numbered in order of first appearance.
pub struct Expressions {
    /// Each expression.
    pub all: IndexVec<FactId, Expr>,
    /// Those that each part of each statement is certain to compute.
    computed: IndexVec<StmtId, SmallVec<[FactSet; 1]>>,
    using: IndexVec<VarId, FactSet>,
    /// Those that load from memory.
    loading: FactSet,
    body: Rc<Body>,
}

impl Expressions {
    /// Finds them. An `ignored` name counts as a constant.
    pub fn of(body: &Rc<Body>, ignored: &VarSet) -> Self {
        let mut this = Self {
            all: IndexVec::new(),
            computed: IndexVec::new(),
            using: index_vec![FactSet::new(); body.variables.count()],
            loading: FactSet::new(),
            body: Rc::clone(body),
        };
        let mut ids = FxHashMap::default();
        for statement in &body.statements {
            let of_part = |(part, is_certain)| {
                let number =
                    |terms: Vec<_>| *ids.entry(terms).or_insert_with_key(|terms| this.add(terms));
                let found: FactSet = within(part, ignored).into_iter().map(number).collect();
                if is_certain { found } else { FactSet::new() }
            };
            let computed = statement.parts().map(of_part).collect();
            this.computed.push(computed);
        }
        this
    }

    /// The problem in which `effect` gives the gen and kill of each part of a statement, from what
    /// it computes.
    pub fn pose(
        self,
        direction: Direction,
        meet: Meet,
        effect: fn(&Self, &Statement, &FactSet) -> Effect<FactSet>,
    ) -> Numbered {
        let named = |expression: &Expr| {
            let text = Printer::of(&self.body).terms(&expression.terms).text;
            Named { name: text.replace(" xor ", "⊕").replace(' ', "").into(), ..Named::default() }
        };
        let (names, universe) =
            (self.all.iter().map(named).collect(), self.all.indices().collect());
        let of_statement = move |id: StmtId| {
            let parts = self.body.statements[id].parts().zip(&self.computed[id]);
            let effects = parts.map(|((part, _), computed)| effect(&self, part, computed));
            let compose = |earlier, later| {
                let [first, second]: [Effect<FactSet>; 2] = if direction == Direction::Forward {
                    [earlier, later]
                } else {
                    [later, earlier]
                };
                Effect {
                    generated: first.generated.minus(&second.killed).plus(&second.generated),
                    killed: first.killed.plus(&second.killed),
                }
            };
            effects.reduce(compose).unwrap_or_default()
        };
        (Problem::new(direction, meet, universe, of_statement), names)
    }

    /// Those whose value a statement may change.
    pub fn changed_by(&self, statement: &Statement) -> FactSet {
        let Effects { writes, may_write, conduct, .. } =
            Effects::of(statement, &self.body.variables);
        let changes_memory =
            conduct.stores || !writes.within(&self.body.variables.address_taken).is_empty();
        self.depending_on(&writes.plus(&may_write), changes_memory)
    }

    /// Those that a statement's calls may change, perhaps before it computes them.
    pub fn changed_by_calls(&self, statement: &Statement) -> FactSet {
        match statement.calls() {
            true => self.depending_on(&self.body.variables.in_memory(), true),
            false => FactSet::new(),
        }
    }

    fn depending_on(&self, variables: &VarSet, or_on_memory: bool) -> FactSet {
        let mut found = if or_on_memory { self.loading.clone() } else { FactSet::new() };
        variables.iter().for_each(|var| found.union_with(&self.using[var]));
        found
    }

    fn add(&mut self, terms: &[&Term]) -> FactId {
        let id = self.all.push(Expr { terms: terms.iter().copied().cloned().collect() });
        for term in terms {
            match term {
                Term::Var(var) => self.using[*var].insert(id),
                Term::Load(_) => self.loading.insert(id),
                _ => {}
            }
        }
        id
    }
}

/// The expressions in a statement of one part.
fn within<'a>(statement: &'a Statement, ignored: &VarSet) -> Vec<Vec<&'a Term>> {
    let mut terms: Vec<_> = statement.terms().collect();
    terms.pop_if(|last| {
        matches!(statement.flow, Flow::Branch { .. }) && !matches!(last, Term::Load(_))
    });
    let starts = Expr::starts(terms.iter().copied()).into_iter().enumerate();
    let parts = starts.map(|(end, start)| &terms[start..=end]);
    parts.filter(|part| is_tracked(part, ignored)).map(<[_]>::to_vec).collect()
}

fn is_tracked(terms: &[&Term], ignored: &VarSet) -> bool {
    (2..=MOST_TERMS).contains(&terms.len())
        && !matches!(terms.last(), Some(Term::Convert(_, None)))
        && terms.iter().filter_map(|term| term.var()).any(|var| !ignored.contains(var))
        && !terms
            .iter()
            .any(|term| matches!(term, Term::Call(..) | Term::Builtin(_) | Term::Opaque(_)))
}
