//! Propagating what is known of values: constants, signs, parity or intervals.
//!
//! Nothing is known on entry, since any variable can be an input. A phi takes its value along each
//! edge into its block, so the meet there decides what is known of it.

use std::borrow::Cow;
use std::fmt::Display;
use std::rc::Rc;
use std::slice;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::conditions::Conditions;
use super::widening::{Widener, Widening};
use super::{Analysis, Direction, Members, Side, Solution, Values};
use crate::cfg::{Cfg, Departure, Edge, EdgeId};
use crate::ir::{Action, BlockId, Effects, Place, Statement, StmtId, Term, VarId, VarSet};

/// What can be known of one variable. A variable of which nothing is known has none.
pub trait Domain: Clone + Eq + Display + 'static {
    /// What stands for knowing nothing, where something must.
    const UNKNOWN: Self;

    /// Whether a value can grow for ever, and so must be widened.
    const CLIMBS: bool = false;

    /// What holds of a variable that is one or the other.
    fn join(&self, other: &Self) -> Option<Self>;

    /// What is known of an expression.
    fn evaluate(
        terms: &[Term],
        known: &Values<Self>,
        scope: &Scope,
    ) -> Result<Option<Self>, DividesByZero>;

    /// Adds what follows from a `test` having an `outcome`. If it cannot, the point is not reached.
    fn assume(_test: &[Term], _outcome: bool, _known: &mut Values<Self>, _scope: &Scope) {}

    /// Takes each bound that `next` has moved on to one of some `landmarks`, or else to infinity.
    fn widen(&self, next: &Self, _landmarks: &[i64]) -> Option<Self> {
        self.join(next)
    }

    /// Takes the bounds of `next` for those that widening may have made.
    fn narrow(&self, next: &Self, _landmarks: &[i64]) -> Self {
        next.clone()
    }
}

/// Why an expression has no value on any run.
#[derive(Clone, Copy, Debug)]
pub struct DividesByZero;

/// Which values are followed.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The variables that are left out.
    pub ignored: VarSet,
    /// Those that may hold a float. Any other is taken to hold an integer.
    pub floats: VarSet,
    /// Whether a load or a call may give a float.
    pub has_floats: bool,
}

/// The conventions of the analyses of values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Abstraction {
    /// What ⊤ stands for. By default it is "not reached" for constants, and else "unknown".
    pub top: Option<Top>,
    /// Whether both ways of every branch count as possible, and teach nothing.
    pub ignore_conditions: bool,
    /// Where intervals are widened.
    pub widening: Widening,
    /// Whether they are widened to the function's constants before infinity.
    pub to_constants: bool,
    /// Whether they are left as widening leaves them.
    pub no_narrowing: bool,
}

/// Which end of a lattice is called ⊤. The other is ⊥.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Top {
    /// A point that no path has reached, as in books on compilers.
    Unreached,
    /// A variable that may be anything, as in books on abstract interpretation.
    Unknown,
}

/// The equations of one function.
pub struct Propagation<D> {
    cfg: Rc<Cfg>,
    scope: Scope,
    conditions: Conditions,
    widener: Widener<D>,
}

impl<D: Domain> Analysis for Propagation<D> {
    type Fact = Values<D>;

    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn initial(&self) -> Values<D> {
        Values::UNREACHED
    }

    fn boundary(&self) -> Values<D> {
        let nothing = Values::default();
        self.cfg.body.first.map(|entry| self.entering(entry, None, &nothing)).unwrap_or(nothing)
    }

    fn meet(&self, known: &mut Values<D>, other: &Values<D>) {
        known.meet(other, D::join);
    }

    fn transfer(&self, statement: StmtId, known: &mut Values<D>) {
        self.apply(&self.cfg.body.statements[statement], known);
    }

    fn cross<'a>(&self, edge: EdgeId, known: &'a Values<D>) -> Cow<'a, Values<D>> {
        let Edge { from, to, departure } = &self.cfg.edges[edge];
        Cow::Owned(self.entering(*to, Some(*from), &self.leaving(departure, known)))
    }

    fn widen(
        &self,
        block: BlockId,
        changes: usize,
        earlier: &Values<D>,
        met: Values<D>,
    ) -> Values<D> {
        self.widener.widen(block, changes, earlier, met)
    }

    fn narrows(&self) -> bool {
        self.widener.narrows
    }

    fn narrow(&self, block: BlockId, earlier: &Values<D>, met: Values<D>) -> Values<D> {
        self.widener.narrow(block, earlier, met)
    }
}

impl<D: Domain> Propagation<D> {
    /// The equations for the variables in `scope`.
    pub fn of(cfg: &Rc<Cfg>, scope: Scope, abstraction: Abstraction) -> Self {
        let conditions = match abstraction.ignore_conditions {
            true => Conditions::default(),
            false => Conditions::of(&cfg.body),
        };
        Self { cfg: Rc::clone(cfg), scope, conditions, widener: Widener::of(cfg, abstraction) }
    }

    /// Whether sets are widened at `block`, sooner or later.
    pub fn widens_at(&self, block: BlockId) -> bool {
        self.widener.blocks.contains(block)
    }

    /// Carries what is known through any statement over the function's variables.
    pub fn apply(&self, statement: &Statement, known: &mut Values<D>) {
        for (part, is_certain) in statement.parts().filter(|(part, _)| !part.is_phi()) {
            if known.is_unreached() {
                return;
            }
            let Effects { writes, may_write, .. } = Effects::of(part, &self.cfg.body.variables);
            // A call may change a variable before the rest of its expression reads it.
            may_write.iter().for_each(|var| known.set(var, None));
            match &part.action {
                Action::Assign(Place::Var(var), value) if is_certain => {
                    match D::evaluate(&value.terms, known, &self.scope) {
                        Ok(value) => self.scope.assign(known, *var, value),
                        Err(DividesByZero) => *known = Values::UNREACHED,
                    }
                }
                _ => writes.iter().for_each(|var| known.set(var, None)),
            }
        }
    }

    /// What is known once control has left a block in a certain way.
    pub fn leaving(&self, departure: &Departure, known: &Values<D>) -> Values<D> {
        self.conditions.given(departure, known, &self.scope)
    }

    /// The variables that a statement may write. A phi has done so already.
    pub fn written(&self, id: StmtId) -> VarSet {
        let Effects { writes, may_write, .. } = self.cfg.body.effects(id);
        match self.cfg.body.statements[id].is_phi() {
            true => VarSet::new(),
            false => writes.plus(&may_write).minus(&self.scope.ignored),
        }
    }

    /// What is known once the phis of `block` have taken their operands, all at once.
    fn entering(&self, block: BlockId, from: Option<BlockId>, known: &Values<D>) -> Values<D> {
        let mut after = known.clone();
        for (_, var, operand) in
            self.cfg.body.entering(block, from).filter(|_| !known.is_unreached())
        {
            let value = |term| D::evaluate(slice::from_ref(term), known, &self.scope).ok()?;
            self.scope.assign(&mut after, var, operand.and_then(value));
        }
        after
    }
}

impl<D: Domain> Solution<Propagation<D>> {
    /// What is known wherever the function is left.
    pub fn at_exit(&self) -> Values<D> {
        let mut known = Values::UNREACHED;
        for exit in self.cfg.blocks.iter().flat_map(|block| &block.exits) {
            known
                .meet(&self.analysis.leaving(exit, self.result(exit.way.from, Side::Out)), D::join);
        }
        known
    }
}

impl Scope {
    /// Says what is known of `var`, unless that is left out.
    pub(super) fn assign<D: Domain>(&self, known: &mut Values<D>, var: VarId, value: Option<D>) {
        known.set(var, value.filter(|_| !self.ignored.contains(var)));
    }
}
