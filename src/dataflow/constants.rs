//! Constant propagation: a variable has one value on every path.
//!
//! Arithmetic is the interpreter's own. Both ways of every branch count as possible.

use std::fmt;
use std::rc::Rc;

use super::propagation::DividesByZero;
use super::{
    Abstraction, Analysis, Domain, Effect, Propagation, Scope, Solution, Strategy, Values,
};
use crate::cfg::Cfg;
use crate::ir::{Constant, StmtId, Term, Value, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// The equations of one function.
pub type Constants = Propagation<Flat>;

/// What is known of one variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flat {
    /// It has this value.
    Is(Constant),
    /// It may have any. The solver leaves such a variable out, and kill lists it.
    Any,
}

impl Domain for Flat {
    const UNKNOWN: Self = Self::Any;

    fn join(&self, other: &Self) -> Option<Self> {
        (self == other).then(|| self.clone())
    }

    fn evaluate(
        terms: &[Term],
        known: &Values<Self>,
        _: &Scope,
    ) -> Result<Option<Self>, DividesByZero> {
        Ok(Constant::fold(terms, |var| known.constant(var)).map(Self::Is))
    }
}

impl Constants {
    /// The equations for every variable that is not `ignored`.
    pub fn ignoring(cfg: &Rc<Cfg>, ignored: &VarSet) -> Self {
        let scope = Scope { ignored: ignored.clone(), ..Scope::default() };
        Self::of(cfg, scope, Abstraction { ignore_conditions: true, ..Abstraction::default() })
    }

    /// The solution for every variable.
    pub fn solve(cfg: &Rc<Cfg>) -> Result<Solution<Self>, Exceeded> {
        Solution::of(
            Self::ignoring(cfg, &VarSet::new()),
            cfg,
            Strategy::default(),
            &mut Budget::default(),
        )
    }

    /// gen is what some statements assign whatever holds before them. Given more, a transfer can
    /// find more.
    pub fn effect_of(&self, statements: &[StmtId]) -> Effect<Values<Flat>> {
        let mut effect = Effect::<Values<Flat>>::default();
        for &id in statements {
            let mut own = Values::default();
            self.transfer(id, &mut own);
            for var in self.written(id).iter() {
                effect.generated.set(var, own.get(var).cloned());
                effect.killed.set(var, Some(Flat::Any));
            }
        }
        effect
    }
}

impl Values<Flat> {
    /// The value of `var`, if it has just one.
    pub fn constant(&self, var: VarId) -> Option<&Constant> {
        if let Flat::Is(value) = self.get(var)? { Some(value) } else { None }
    }
}

/// `5`, `true` or `*`.
impl fmt::Display for Flat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(Constant::Boolean(value)) => value.fmt(f),
            Self::Is(value) => Value::from(value).fmt(f),
            Self::Any => f.write_str("*"),
        }
    }
}
