//! Analyses over sets, whose every transfer is gen ∪ (arriving − kill). Such an analysis is data.

use std::borrow::Cow;
use std::rc::Rc;

use index_vec::{Idx, IndexVec};
use rustc_hash::FxHashMap;

use super::{Analysis, Direction, Solution, Strategy};
use crate::cfg::{Cfg, Edge, EdgeId};
use crate::ir::{BitSet, BlockId, PerBlock, StmtId, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

/// The equations of one function, over members of type `I`.
pub struct Problem<I> {
    /// Which way facts travel.
    pub direction: Direction,
    /// How the sets of two paths combine.
    pub meet: Meet,
    /// Every member.
    pub universe: BitSet<I>,
    /// What every set starts as.
    pub start: BitSet<I>,
    /// What holds at the function's entry, or at its exits.
    pub boundary: BitSet<I>,
    /// The gen and kill of each statement.
    pub of_statement: Box<dyn Fn(StmtId) -> Effect<BitSet<I>>>,
    /// Those of a run of statements, if there is a quicker way to them than one by one.
    pub of_run: Option<OfRun<I>>,
    /// Those of each edge that has any.
    pub of_edge: FxHashMap<EdgeId, Effect<BitSet<I>>>,
    /// Whether a block's kill leaves out its gen. The solution is the same either way.
    pub kill_omits_gen: bool,
    /// Whether an exception can leave a block before the block has done anything.
    pub leaves_early: bool,
}

/// Gives the gen and kill of some statements.
type OfRun<I> = Rc<dyn Fn(&[StmtId]) -> Effect<BitSet<I>>>;

/// How the sets of two paths combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meet {
    /// A fact holds if it does on some path.
    Union,
    /// A fact holds if it does on every path.
    Intersection,
}

/// What some statements add to the facts that pass through them, and what they take away.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effect<F> {
    /// What they add.
    pub generated: F,
    /// What they take away.
    pub killed: F,
}

/// The table of gen and kill by which an analysis with facts of type `F` is taught.
pub trait Summarised<F> {
    /// How the sets of two paths combine.
    fn meeting(&self) -> Meet;

    /// The gen and kill of a run of statements.
    fn effect_of(&self, statements: &[StmtId]) -> Effect<F>;

    /// Those of a block, which are computed once.
    fn local(&self, block: BlockId) -> &Effect<F>;
}

/// A [`Problem`] as an [`Analysis`].
pub struct GenKill<I> {
    problem: Problem<I>,
    locals: PerBlock<Effect<BitSet<I>>>,
}

impl<I: Idx> Effect<BitSet<I>> {
    /// These, and then those that facts come to `next`.
    fn then(self, next: &Self) -> Self {
        Self {
            generated: self.generated.minus(&next.killed).plus(&next.generated),
            killed: self.killed.plus(&next.killed),
        }
    }

    /// That of a statement, from those of its `parts` in the order in which they run.
    pub fn of_parts(parts: impl Iterator<Item = Self>, direction: Direction) -> Self {
        let compose = |earlier: Self, later: Self| match direction {
            Direction::Forward => earlier.then(&later),
            Direction::Backward => later.then(&earlier),
        };
        parts.reduce(compose).unwrap_or_default()
    }

    /// facts = gen ∪ (facts − kill)
    pub fn apply(&self, facts: &mut BitSet<I>) {
        facts.difference_with(&self.killed);
        facts.union_with(&self.generated);
    }
}

impl<I: Idx> Problem<I> {
    /// A problem in which nothing holds at the boundary, and nothing happens along edges. Its sets
    /// start empty under union, and full under intersection.
    pub fn new(
        direction: Direction,
        meet: Meet,
        universe: BitSet<I>,
        of_statement: impl Fn(StmtId) -> Effect<BitSet<I>> + 'static,
    ) -> Self {
        Self {
            direction,
            meet,
            start: if meet == Meet::Union { BitSet::new() } else { universe.clone() },
            universe,
            boundary: BitSet::new(),
            of_statement: Box::new(of_statement),
            of_run: None,
            of_edge: FxHashMap::default(),
            kill_omits_gen: direction == Direction::Forward,
            leaves_early: false,
        }
    }

    /// The same, where there is a quicker way to the effect of a run of statements than one by one.
    pub fn of_runs(
        direction: Direction,
        meet: Meet,
        universe: BitSet<I>,
        of_run: impl Fn(&[StmtId]) -> Effect<BitSet<I>> + 'static,
    ) -> Self {
        let of_run = Rc::new(of_run);
        let shared = Rc::clone(&of_run);
        Self {
            of_run: Some(shared),
            ..Self::new(direction, meet, universe, move |id| of_run(&[id]))
        }
    }

    /// The same, with what happens along its edges.
    pub fn with_edges(self, edges: impl Iterator<Item = (EdgeId, Effect<BitSet<I>>)>) -> Self {
        Self { of_edge: edges.filter(|(_, effect)| *effect != Effect::default()).collect(), ..self }
    }

    /// Works out each block's gen and kill, and then solves the equations.
    pub fn solve(
        self,
        cfg: &Rc<Cfg>,
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Result<Solution<GenKill<I>>, Exceeded> {
        let mut analysis =
            GenKill { problem: self, locals: PerBlock::with_capacity(cfg.blocks.len()) };
        for block in &cfg.body.blocks {
            let local = analysis.effect_of(&block.statements);
            budget.keep(local.generated.heap_bytes() + local.killed.heap_bytes())?;
            analysis.locals.push(local);
        }
        Solution::of(analysis, cfg, strategy, budget)
    }
}

impl<I: Idx> GenKill<I> {
    /// Every member.
    pub fn universe(&self) -> &BitSet<I> {
        &self.problem.universe
    }

    /// The gen and kill of one statement, before any convention.
    pub fn of_statement(&self, statement: StmtId) -> Effect<BitSet<I>> {
        (self.problem.of_statement)(statement)
    }

    /// What happens along an edge, if anything.
    pub fn along(&self, edge: EdgeId) -> Option<&Effect<BitSet<I>>> {
        self.problem.of_edge.get(&edge)
    }

    /// Against the flow of facts, a statement adds to gen what those nearer the end do not kill.
    fn one_by_one(&self, statements: &[StmtId]) -> Effect<BitSet<I>> {
        let Effect { mut generated, mut killed } = Effect::<BitSet<I>>::default();
        let mut add = |&id: &StmtId| {
            let next = self.of_statement(id);
            generated.union_with(&next.generated.minus(&killed));
            killed.union_with(&next.killed);
        };
        match self.direction() {
            Direction::Forward => statements.iter().rev().for_each(&mut add),
            Direction::Backward => statements.iter().for_each(&mut add),
        }
        Effect { generated, killed }
    }
}

impl<I: Idx> Analysis for GenKill<I> {
    type Fact = BitSet<I>;

    fn direction(&self) -> Direction {
        self.problem.direction
    }

    fn initial(&self) -> BitSet<I> {
        self.problem.start.clone()
    }

    fn boundary(&self) -> BitSet<I> {
        self.problem.boundary.clone()
    }

    fn meet(&self, facts: &mut BitSet<I>, other: &BitSet<I>) {
        match self.problem.meet {
            Meet::Union => facts.union_with(other),
            Meet::Intersection => facts.intersect_with(other),
        }
    }

    fn transfer(&self, statement: StmtId, facts: &mut BitSet<I>) {
        self.of_statement(statement).apply(facts);
    }

    fn carry_through(&self, block: BlockId, _statements: &[StmtId], facts: &mut BitSet<I>) {
        self.locals[block].apply(facts);
    }

    fn cross<'a>(&self, edge: EdgeId, facts: &'a BitSet<I>) -> Cow<'a, BitSet<I>> {
        let mut facts = Cow::Borrowed(facts);
        if let Some(effect) = self.along(edge) {
            effect.apply(facts.to_mut());
        }
        facts
    }

    fn leaves_early(&self, edge: &Edge) -> bool {
        self.problem.leaves_early && edge.is_exception()
    }
}

impl<I: Idx> Summarised<BitSet<I>> for GenKill<I> {
    fn meeting(&self) -> Meet {
        self.problem.meet
    }

    fn effect_of(&self, statements: &[StmtId]) -> Effect<BitSet<I>> {
        let mut effect = match &self.problem.of_run {
            Some(of_run) => of_run(statements),
            None => self.one_by_one(statements),
        };
        if self.problem.kill_omits_gen {
            effect.killed.difference_with(&effect.generated);
        }
        effect
    }

    fn local(&self, block: BlockId) -> &Effect<BitSet<I>> {
        &self.locals[block]
    }
}

index_vec::define_index_type! {
    /// A definition or an expression, as one analysis numbers them.
    pub struct FactId = u32;
}

/// A set of numbered facts.
pub type FactSet = BitSet<FactId>;

/// A numbered fact, for people.
#[derive(Debug, Default)]
pub struct Named {
    /// `x@3`, `d1` or `a+b`. It has no spaces, since those separate the members of a set.
    pub name: Rc<str>,
    /// The variable of a definition.
    pub var: Option<VarId>,
    /// The statement of a definition.
    pub statement: Option<StmtId>,
}

/// A problem whose facts it has numbered itself, with their names.
pub type Numbered = (Problem<FactId>, IndexVec<FactId, Named>);

/// Poses such a problem for a graph. The variables that are given are to be ignored.
pub trait Pose: FnOnce(&Cfg, &VarSet, &mut Budget) -> Result<Numbered, Exceeded> {}

impl<F: FnOnce(&Cfg, &VarSet, &mut Budget) -> Result<Numbered, Exceeded>> Pose for F {}

/// Such a problem, solved.
pub struct Facts {
    /// What its facts are called.
    pub names: IndexVec<FactId, Named>,
    /// Where they hold.
    pub solution: Solution<GenKill<FactId>>,
}

impl Facts {
    /// Solves a problem.
    pub fn of(
        (problem, names): Numbered,
        cfg: &Rc<Cfg>,
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        Ok(Self { names, solution: problem.solve(cfg, strategy, budget)? })
    }
}
