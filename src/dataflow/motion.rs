//! The four analyses of lazy code motion (Knoop, Rüthing and Steffen), as Aho, Lam, Sethi and Ullman
//! give them in section 9.5. Each takes its gen and kill from those before it.
//!
//! ```text
//! anticipated   in  = use ∪ (out − kill)
//! available     out = (anticipated.in ∪ in) − kill     earliest = anticipated.in − available.in
//! postponable   out = (earliest ∪ in) − use            latest = where postponing must stop
//! used          in  = (use ∪ out) − latest
//! ```
//!
//! Each statement is a node, and each edge into a join must end in one that does nothing. The book
//! takes expressions to be harmless. Here one that can stop a run is not anticipated across output,
//! a call or the way round a loop, and none is across a call that can end the program.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{
    Analysis, Direction, Effect, Expressions, FactId, FactSet, GenKill, Meet, Problem, Side,
    Solution, Strategy,
};
use crate::cfg::Cfg;
use crate::ir::{BlockId, BlockSet, Expr, Hazard, StmtId};
use crate::limits::{Budget, Exceeded};

/// A set of expressions for each statement.
pub type PerStatement = IndexVec<StmtId, FactSet>;

/// The analyses of one graph.
pub struct Motion {
    /// The expressions that may move: those of one operator.
    pub expressions: Expressions,
    /// Those that cannot be moved up across each statement, though it does not change them.
    pub barriers: PerStatement,
    cfg: Rc<Cfg>,
    budget: Budget,
}

impl Motion {
    /// Gets ready to analyse `cfg`.
    pub fn of(cfg: &Rc<Cfg>, calls_may_stop: bool) -> Self {
        let body = &cfg.body;
        let is_flat =
            |it: &Expr| it.terms.last().is_some_and(|op| op.arity() + 1 == it.terms.len());
        let expressions = Expressions::movable(cfg, is_flat);
        let all = expressions.all.indices();
        let risky: FactSet =
            all.clone().filter(|&it| Hazard::of(&expressions.all[it].terms).is_some()).collect();
        let (mut barriers, mut above): (PerStatement, _) =
            (index_vec![FactSet::new(); body.statements.len()], BlockSet::new());
        for block in cfg.downward() {
            above.insert(block);
            let goes_round = cfg.successors(block).any(|next| above.contains(next));
            for id in body.each(block) {
                let conduct = body.effects(id).conduct;
                if conduct.calls && calls_may_stop {
                    barriers[id] = all.clone().collect();
                } else if conduct.talks || goes_round && body.last(block) == Some(id) {
                    barriers[id] = risky.clone();
                }
            }
        }
        Self { expressions, barriers, cfg: Rc::clone(cfg), budget: Budget::default() }
    }

    /// Every path from here computes the expression before anything changes it.
    pub fn anticipated(&mut self) -> Result<Problem<FactId>, Exceeded> {
        self.pose(Direction::Backward, Meet::Intersection, |this, id| Effect {
            generated: this.uses(id).clone(),
            killed: this.kills(id).plus(&this.barriers[id]),
        })
    }

    /// The expression would be available here if it were computed wherever it is anticipated.
    pub fn available(&mut self) -> Result<Problem<FactId>, Exceeded> {
        let anticipated = self.at(Side::In, Self::anticipated)?;
        self.available_given(&anticipated)
    }

    /// Every path to here has passed an earliest place for the expression, and no use of it since.
    pub fn postponable(&mut self) -> Result<Problem<FactId>, Exceeded> {
        let earliest = self.earliest()?;
        self.postponable_given(&earliest)
    }

    /// Some path from here uses the expression before it comes to a latest place for it.
    pub fn used(&mut self) -> Result<Problem<FactId>, Exceeded> {
        let latest = self.latest()?;
        self.used_given(&latest)
    }

    /// For each statement, the expressions for which it is a latest place, and those that are used
    /// after it.
    pub fn places(&mut self) -> Result<[PerStatement; 2], Exceeded> {
        let latest = self.latest()?;
        let used = self.at(Side::Out, |this| this.used_given(&latest))?;
        Ok([latest, used])
    }

    fn available_given(&mut self, anticipated: &PerStatement) -> Result<Problem<FactId>, Exceeded> {
        self.pose(Direction::Forward, Meet::Intersection, |this, id| {
            let killed = this.kills(id);
            Effect { generated: anticipated[id].minus(&killed), killed }
        })
    }

    fn postponable_given(&mut self, earliest: &PerStatement) -> Result<Problem<FactId>, Exceeded> {
        self.pose(Direction::Forward, Meet::Intersection, |this, id| Effect {
            generated: earliest[id].minus(this.uses(id)),
            killed: this.uses(id).clone(),
        })
    }

    fn used_given(&mut self, latest: &PerStatement) -> Result<Problem<FactId>, Exceeded> {
        self.pose(Direction::Backward, Meet::Union, |this, id| Effect {
            generated: this.uses(id).minus(&latest[id]),
            killed: latest[id].clone(),
        })
    }

    fn earliest(&mut self) -> Result<PerStatement, Exceeded> {
        let anticipated = self.at(Side::In, Self::anticipated)?;
        let available = self.at(Side::In, |this| this.available_given(&anticipated))?;
        Ok(anticipated.iter().zip(&available).map(|(wanted, had)| wanted.minus(had)).collect())
    }

    /// latest = possible ∩ (use ∪ ¬⋂ possible(successor)), where possible = earliest ∪ postponable
    fn latest(&mut self) -> Result<PerStatement, Exceeded> {
        let earliest = self.earliest()?;
        let solution = self.solve(|this| this.postponable_given(&earliest))?;
        let mut possible = self.sets(&solution, Side::In)?;
        possible.iter_mut().zip(&earliest).for_each(|(set, more)| set.union_with(more));
        let Self { cfg, .. } = &*self;
        let at_top = |block: BlockId| match cfg.body.code(block).first() {
            Some(&first) => &possible[first],
            None => solution.result(block, Side::In),
        };
        let latest = |(id, own): (StmtId, &FactSet)| {
            let block = cfg.body.homes[id];
            let onward = cfg.successors(block).filter(|_| cfg.body.last(block) == Some(id));
            let stopped = onward.map(|next| own.minus(at_top(next)));
            FactSet::union_of(stopped.chain([self.uses(id).within(own)]))
        };
        Ok(possible.iter_enumerated().map(latest).collect())
    }

    fn uses(&self, id: StmtId) -> &FactSet {
        self.expressions.computed_by(id)
    }

    fn kills(&self, id: StmtId) -> FactSet {
        self.expressions.dependents.changed_by(&self.cfg.body.statements[id])
    }

    /// The problem with these effects, in which code that cannot run has none.
    fn pose(
        &mut self,
        direction: Direction,
        meet: Meet,
        effect: impl Fn(&Self, StmtId) -> Effect<FactSet>,
    ) -> Result<Problem<FactId>, Exceeded> {
        let mut effects = IndexVec::<StmtId, _>::new();
        for id in self.cfg.body.statements.indices() {
            let own = if self.cfg.reaches(id) { effect(self, id) } else { Effect::default() };
            self.budget.keep(own.generated.heap_bytes() + own.killed.heap_bytes())?;
            effects.push(own);
        }
        let universe = self.expressions.all.indices().collect();
        Ok(Problem::new(direction, meet, universe, move |id| effects[id].clone()))
    }

    fn solve(
        &mut self,
        pose: impl FnOnce(&mut Self) -> Result<Problem<FactId>, Exceeded>,
    ) -> Result<Solution<GenKill<FactId>>, Exceeded> {
        pose(self)?.solve(&self.cfg, Strategy::default(), &mut self.budget)
    }

    /// The solution of a problem, at one side of each statement.
    fn at(
        &mut self,
        side: Side,
        pose: impl FnOnce(&mut Self) -> Result<Problem<FactId>, Exceeded>,
    ) -> Result<PerStatement, Exceeded> {
        let solution = self.solve(pose)?;
        self.sets(&solution, side)
    }

    fn sets(
        &mut self,
        solution: &Solution<GenKill<FactId>>,
        side: Side,
    ) -> Result<PerStatement, Exceeded> {
        let (body, mut cursor) = (&self.cfg.body, solution.cursor());
        let mut sets: PerStatement = index_vec![FactSet::new(); body.statements.len()];
        for block in self.cfg.downward() {
            let mut statements: Vec<_> = body.walk(block).collect();
            if solution.analysis.direction() == Direction::Backward {
                statements.reverse();
            }
            for (point, id) in statements {
                sets[id] = cursor.seek(if side == Side::In { point } else { point.next() }).clone();
                self.budget.keep(sets[id].heap_bytes())?;
            }
        }
        Ok(sets)
    }
}
