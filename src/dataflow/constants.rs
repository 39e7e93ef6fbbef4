//! Constant propagation: a variable has one value on every path. Nothing is constant on entry,
//! since any variable can be an input.
//!
//! Arithmetic is the interpreter's own. Both ways of every branch count as possible. A phi takes
//! its value along each edge into its block, so the meet there decides whether it is constant.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;
use std::slice;

use super::{
    Analysis, Direction, Effect, Fact, Meet, Members, Solution, Strategy, Summarised, Values,
};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{
    Action, BlockId, Constant, Effects, PerBlock, Place, Statement, StmtId, Term, Value, VarId,
    VarSet,
};
use crate::limits::{Budget, Exceeded};

/// The equations of one function.
pub struct Constants {
    cfg: Rc<Cfg>,
    ignored: VarSet,
    locals: PerBlock<Effect<Values<Flat>>>,
}

/// What is known of one variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flat {
    /// It has this value.
    Is(Constant),
    /// It may have any. The solver leaves such a variable out, and kill lists it.
    Any,
}

impl Analysis for Constants {
    type Fact = Values<Flat>;

    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn initial(&self) -> Self::Fact {
        Values::TOP
    }

    fn boundary(&self) -> Self::Fact {
        let nothing = Values::default();
        self.cfg.body.first.map(|entry| self.entering(entry, None, &nothing)).unwrap_or(nothing)
    }

    fn meet(&self, known: &mut Self::Fact, other: &Self::Fact) {
        known.meet(other, |_, _| None);
    }

    fn transfer(&self, statement: StmtId, known: &mut Self::Fact) {
        self.apply(&self.cfg.body.statements[statement], known);
    }

    fn cross<'a>(&self, edge: EdgeId, known: &'a Self::Fact) -> Cow<'a, Self::Fact> {
        let Edge { from, to, .. } = self.cfg.edges[edge];
        Cow::Owned(self.entering(to, Some(from), known))
    }
}

impl Summarised for Constants {
    fn meeting(&self) -> Meet {
        Meet::Intersection
    }

    /// gen is what they assign whatever holds before them. Given more, a transfer can find more.
    fn effect_of(&self, statements: &[StmtId]) -> Effect<Self::Fact> {
        let mut effect = Effect::<Self::Fact>::default();
        for &id in statements {
            let mut own = Values::default();
            self.transfer(id, &mut own);
            for var in self.cfg.body.statements[id]
                .parts()
                .flat_map(|(part, _)| self.written(part).iter().collect::<Vec<_>>())
            {
                effect.generated.set(var, own.get(var).cloned());
                effect.killed.set(var, Some(Flat::Any));
            }
        }
        effect
    }

    fn local(&self, block: BlockId) -> &Effect<Self::Fact> {
        &self.locals[block]
    }
}

impl Constants {
    /// The equations for every variable that is not `ignored`.
    pub fn of(cfg: &Rc<Cfg>, ignored: &VarSet, budget: &mut Budget) -> Result<Self, Exceeded> {
        let mut this =
            Self { cfg: Rc::clone(cfg), ignored: ignored.clone(), locals: PerBlock::new() };
        for block in &cfg.body.blocks {
            let local = this.effect_of(&block.statements);
            budget.keep(local.generated.heap_bytes() + local.killed.heap_bytes())?;
            this.locals.push(local);
        }
        Ok(this)
    }

    /// The solution alone, with no gen and kill to teach it by.
    pub fn solve(cfg: &Rc<Cfg>) -> Result<Solution<Self>, Exceeded> {
        let this = Self { cfg: Rc::clone(cfg), ignored: VarSet::new(), locals: PerBlock::new() };
        Solution::of(this, cfg, Strategy::default(), &mut Budget::default())
    }

    /// Carries what is known through any statement over the function's variables.
    pub fn apply(&self, statement: &Statement, known: &mut Values<Flat>) {
        if known.is_top() {
            return;
        }
        for (part, is_certain) in statement.parts() {
            let value = assigned(part, known).filter(|_| is_certain);
            self.written(part).iter().for_each(|var| known.set(var, None));
            self.assign(known, value);
        }
    }

    /// The variables that a statement may write. A phi has done so already.
    fn written(&self, statement: &Statement) -> VarSet {
        let effects = Effects::of(statement, &self.cfg.body.variables);
        match statement.is_phi() {
            true => VarSet::new(),
            false => effects.writes.plus(&effects.may_write).minus(&self.ignored),
        }
    }

    /// What is known once the phis of `block` have taken their operands, all at once.
    fn entering(
        &self,
        block: BlockId,
        from: Option<BlockId>,
        known: &Values<Flat>,
    ) -> Values<Flat> {
        let phis = self.cfg.body.entering(block, from).filter(|_| !known.is_top());
        let mut after = known.clone();
        self.assign(
            &mut after,
            phis.map(|(_, var, operand)| {
                (var, operand.and_then(|term| fold(slice::from_ref(term), known)))
            }),
        );
        after
    }

    fn assign(
        &self,
        known: &mut Values<Flat>,
        values: impl IntoIterator<Item = (VarId, Option<Constant>)>,
    ) {
        for (var, value) in values.into_iter().filter(|&(var, _)| !self.ignored.contains(var)) {
            known.set(var, value.map(Flat::Is));
        }
    }
}

/// The variable that a statement assigns, and its value if that follows from what is `known`.
fn assigned(statement: &Statement, known: &Values<Flat>) -> Option<(VarId, Option<Constant>)> {
    let Action::Assign(Place::Var(var), value) = &statement.action else { return None };
    Some((*var, fold(&value.terms, known)))
}

fn fold(terms: &[Term], known: &Values<Flat>) -> Option<Constant> {
    Constant::fold(terms, |var| known.constant(var))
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
