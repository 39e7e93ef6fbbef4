//! The analyses of one function, each worked out at most once.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Study;
use crate::cfg::{self, Dominators, Frequencies, Loops};
use crate::dataflow::{self, Constants, Facts, Liveness, Pose, Solution};
use crate::ir::{BlockSet, PerBlock, StmtId, VarId, VarSet};
use crate::limits::{Budget, Exceeded};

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
            let (problem, names) = pose(&self.cfg, &self.ignored, budget)?;
            Ok(Facts {
                names,
                solution: problem.solve(&self.cfg, self.options.strategy(), budget)?,
            })
        })
    }

    /// Constant propagation.
    pub fn constants(&self) -> Result<Rc<Solution<Constants>>, Exceeded> {
        self.cached("constants", |budget| {
            Solution::of(
                Constants::of(&self.cfg, &self.ignored, budget)?,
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
