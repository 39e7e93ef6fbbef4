//! The analyses of one function, each worked out at most once.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Study;
use crate::cfg::{self, ControlDependence, Dominators, Frequencies, Loops};
use crate::coverage::{Coverage, Criterion};
use crate::dataflow::{
    self, Constants, Facts, Liveness, Number, Pose, Propagation, Scope, Solution, Tie,
};
use crate::ir::{BlockSet, PerBlock, StmtId, Term, VarId, VarSet};
use crate::limits::{Budget, Exceeded};
use crate::transform::{Kind, Kinds, Premises, Traits};

use crate::transform::ssa::{Renamed, Ssa, SsaForm};

/// Results by name.
#[derive(Default)]
pub struct Cache(RefCell<Vec<(&'static str, Rc<dyn Any>)>>);

impl Cache {
    fn get<T: Clone + 'static>(&self, name: &'static str, make: impl FnOnce() -> T) -> T {
        let known = self
            .0
            .borrow()
            .iter()
            .find_map(|(key, value)| value.downcast_ref().filter(|_| *key == name).cloned());
        known.unwrap_or_else(|| {
            let value = make();
            self.0.borrow_mut().push((name, Rc::new(value.clone())));
            value
        })
    }
}

impl Study {
    /// What `make` gives for this function, on a budget of its own, the first time that `name` is
    /// asked for. A refusal is remembered too.
    pub fn cached<T: 'static>(
        &self,
        name: &'static str,
        make: impl FnOnce(&mut Budget) -> Result<T, Exceeded>,
    ) -> Result<Rc<T>, Exceeded> {
        self.cache.get(name, || make(&mut Budget::default()).map(Rc::new))
    }

    /// Live variables.
    pub fn liveness(&self) -> Result<Rc<Liveness>, Exceeded> {
        self.cached("liveness", |budget| {
            let problem =
                dataflow::liveness(&self.cfg, self.options.def, &self.at_exit, &self.ignored);
            problem.solve(&self.cfg, self.options.strategy(), budget)
        })
    }

    /// The solution of the problem called `name`.
    pub fn facts(&self, name: &'static str, pose: impl Pose) -> Result<Rc<Facts>, Exceeded> {
        self.cached(name, |budget| {
            Facts::of(
                pose(&self.cfg, &self.ignored, budget)?,
                &self.cfg,
                self.options.strategy(),
                budget,
            )
        })
    }

    /// Constant propagation.
    pub fn constants(&self) -> Result<Rc<Solution<Constants>>, Exceeded> {
        self.cached("constants", |budget| {
            Solution::of(
                Constants::ignoring(&self.cfg, &self.ignored),
                &self.cfg,
                self.options.strategy(),
                budget,
            )
        })
    }

    /// Signs, parity or intervals.
    pub fn numbers<N: Number>(self: &Rc<Self>) -> Result<Rc<Solution<Propagation<N>>>, Exceeded> {
        self.cached("numbers", |budget| {
            // A truth value counts as 0 or 1, however it is printed.
            let traits = Traits { shows_truth: false, ..self.program.traits() };
            let mut scope = Scope {
                ignored: self.ignored.clone(),
                floats: VarSet::new(),
                has_floats: traits.has_floats,
            };
            if traits.has_floats {
                let kinds = Kinds::of(
                    &*self.with_nothing_ignored().liveness()?,
                    &Premises { traits, ..self.premises() },
                );
                scope.floats.extend(
                    self.body
                        .variables
                        .each()
                        .filter(|&var| kinds.of_terms(&[Term::Var(var)]) >= Kind::Float),
                );
            }
            Solution::of(
                Propagation::of(&self.cfg, scope, self.options.values),
                &self.cfg,
                self.options.strategy(),
                budget,
            )
        })
    }

    /// The dominator tree.
    pub fn dominators(&self) -> Rc<Dominators> {
        self.cache.get("dominators", || Dominators::of(&self.cfg).into())
    }

    /// The post-dominator tree.
    pub fn post_dominators(&self) -> Rc<Dominators> {
        self.cache.get("post-dominators", || Dominators::post(&self.cfg).into())
    }

    /// Each block's dominance frontier.
    pub fn frontiers(&self) -> Result<Rc<PerBlock<BlockSet>>, Exceeded> {
        self.cached("frontiers", |budget| cfg::frontiers(&self.cfg, &self.dominators(), budget))
    }

    /// The branches that decide whether each block runs.
    pub fn control_dependence(&self) -> Result<Rc<ControlDependence>, Exceeded> {
        self.cached("control dependence", |budget| {
            ControlDependence::of(&self.cfg, &self.post_dominators(), budget)
        })
    }

    /// The statements that can affect the `criterion`, as [`dataflow::slice`] gives them.
    pub fn slice(&self, criterion: StmtId) -> Result<Vec<(StmtId, Tie, StmtId)>, Exceeded> {
        dataflow::slice(&self.cfg, &*self.control_dependence()?, criterion, &mut Budget::default())
    }

    /// What a `criterion` asks tests to cover, after the first `skip`.
    pub fn coverage(&self, criterion: Criterion, skip: usize) -> Result<Coverage, Exceeded> {
        let live = criterion.follows_values().then(|| self.liveness()).transpose()?;
        Coverage::of(&self.cfg, criterion, live.as_deref(), skip)
    }

    /// Natural loops and irreducible cycles.
    pub fn loops(&self) -> Rc<Loops> {
        self.cache.get("loops", || Loops::of(&self.cfg, &self.dominators()).into())
    }

    /// How often each block is expected to run.
    pub fn frequencies(&self) -> Result<Rc<Frequencies>, Exceeded> {
        self.cached("frequencies", |budget| {
            Frequencies::of(&self.cfg, &self.loops(), &self.post_dominators(), budget)
        })
    }

    /// The variables that are written somewhere but may be read while they have no value, each with
    /// its first such read. Nothing may be ignored.
    pub fn unset_reads(&self) -> Result<Rc<BTreeMap<VarId, StmtId>>, Exceeded> {
        self.cached("unset reads", |budget| {
            // Any other variable is written before every read, and is not worth carrying along.
            let watched = self.liveness()?.on_entry().minus(&self.body.inputs());
            dataflow::unset_reads(
                &self.cfg,
                &watched.minus(&self.body.variables.address_taken),
                budget,
            )
        })
    }

    /// The function in SSA form, with `results` under their own names at exit. Nothing may be
    /// ignored.
    pub fn in_ssa(&self, form: SsaForm, results: &VarSet) -> Result<Renamed, Exceeded> {
        let live = (form == SsaForm::Pruned).then(|| self.liveness()).transpose()?;
        let (dominators, frontiers) = (&self.dominators(), &*self.frontiers()?);
        Ssa { cfg: &self.cfg, dominators, frontiers, live: live.as_deref(), results }.construct()
    }
}
