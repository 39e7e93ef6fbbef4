//! Analyses whose facts can be numbered, so that they differ only in a few rules.

use std::borrow::Cow;
use std::ops::Range;

use super::{Analysis, Direction, Strategy, Trace, solve};
use crate::cfg::{BlockId, Cfg, Edge, EdgeId, PerBlock};
use crate::ir::{BitSet, StmtId};
use crate::limits::{Budget, Exceeded};

index_vec::define_index_type! {
    /// A definition, an expression or a constant, as one analysis numbers them.
    pub struct FactId = u32;
}

/// A set of numbered facts.
pub type FactSet = BitSet<FactId>;

/// What some statements add to the facts that pass through them, and what they take away.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    /// What they add.
    pub generated: FactSet,
    /// What they take away.
    pub killed: FactSet,
}

impl Effect {
    /// facts = gen ∪ (facts − kill)
    pub fn apply(&self, facts: &mut FactSet) {
        facts.difference_with(&self.killed);
        facts.union_with(&self.generated);
    }
}

/// What sets one analysis apart from another.
pub trait Rules {
    /// Which way facts travel.
    fn direction(&self) -> Direction;

    /// Whether a fact must hold on every path, as opposed to some path.
    fn needs_every_path(&self) -> bool;

    /// The value that every set starts with.
    fn initial(&self) -> FactSet;

    /// What holds at the function's entry, or at its exits.
    fn boundary(&self) -> FactSet {
        FactSet::new()
    }

    /// The gen and kill of one statement.
    fn effect(&self, statement: StmtId) -> Effect;

    /// The gen and kill of a run of statements. Going forward, what is generated again after it was
    /// killed is not in kill.
    fn summary(&self, statements: Range<StmtId>) -> Effect {
        let mut total = Effect::default();
        let add = |id| {
            let next = self.effect(id);
            next.apply(&mut total.generated);
            total.killed.union_with(&next.killed);
        };
        match self.direction() {
            Direction::Backward => StmtId::each(statements).rev().for_each(add),
            Direction::Forward => {
                StmtId::each(statements).for_each(add);
                total.killed.difference_with(&total.generated);
            }
        }
        total
    }

    /// What happens to `facts` along an edge, if anything.
    fn along(&self, _edge: EdgeId, _facts: &FactSet) -> Option<Effect> {
        None
    }

    /// See [`Analysis::leaves_early`].
    fn leaves_early(&self, _edge: &Edge) -> bool {
        false
    }

    /// Combines what two paths say.
    fn meet(&self, facts: &mut FactSet, other: &FactSet) {
        if self.needs_every_path() { facts.intersect_with(other) } else { facts.union_with(other) }
    }

    /// Carries facts through statements whose gen and kill together are `effect`.
    fn carry(&self, _statements: Range<StmtId>, effect: &Effect, facts: &mut FactSet) {
        effect.apply(facts);
    }
}

impl dyn Rules + '_ {
    /// Each block's gen and kill, and the solver's trace.
    pub fn solve(
        &self,
        cfg: &Cfg,
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Result<(PerBlock<Effect>, Trace<FactSet>), Exceeded> {
        let mut locals = PerBlock::new();
        for block in &cfg.blocks {
            let local = self.summary(block.range());
            budget.keep(local.generated.heap_bytes() + local.killed.heap_bytes())?;
            locals.push(local);
        }
        let trace = match self.direction() {
            Direction::Forward => solve(
                &Equations::<true> { rules: self, cfg, locals: &locals },
                cfg,
                strategy,
                budget,
            ),
            Direction::Backward => solve(
                &Equations::<false> { rules: self, cfg, locals: &locals },
                cfg,
                strategy,
                budget,
            ),
        }?;
        Ok((locals, trace))
    }
}

struct Equations<'a, const FORWARD: bool> {
    rules: &'a dyn Rules,
    cfg: &'a Cfg,
    locals: &'a PerBlock<Effect>,
}

impl<const FORWARD: bool> Analysis for Equations<'_, FORWARD> {
    type Fact = FactSet;
    const DIRECTION: Direction = if FORWARD { Direction::Forward } else { Direction::Backward };

    fn initial(&self) -> FactSet {
        self.rules.initial()
    }

    fn boundary(&self) -> FactSet {
        self.rules.boundary()
    }

    fn meet(&self, facts: &mut FactSet, other: &FactSet) {
        self.rules.meet(facts, other);
    }

    fn transfer(&self, block: BlockId, facts: &mut FactSet) {
        self.rules.carry(self.cfg.blocks[block].range(), &self.locals[block], facts);
    }

    fn cross<'a>(&self, edge: EdgeId, facts: &'a FactSet) -> Cow<'a, FactSet> {
        let mut facts = Cow::Borrowed(facts);
        if let Some(effect) = self.rules.along(edge, &facts) {
            effect.apply(facts.to_mut());
        }
        facts
    }

    fn leaves_early(&self, edge: &Edge) -> bool {
        self.rules.leaves_early(edge)
    }
}
