//! Dead stores and registers for one function.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::cfg::{Dominators, Loops};
use crate::dataflow;
use crate::ir::{StmtId, VarId};
use crate::limits::{Budget, Exceeded};
use crate::registers::{self, Colouring, DeadStores, Interference};
use crate::study::Study;

/// The dead stores of a function. There is no answer for a function without any output until the
/// options say what is live at exit, since otherwise its very results would be called dead.
pub fn dead_stores(study: &Rc<Study>) -> Result<Option<DeadStores>, Exceeded> {
    let Study { function, cfg, liveness, options, .. } = &*Study::with_nothing_ignored(study)?;
    let is_known = options.live_out.is_some() || registers::has_output(function);
    is_known
        .then(|| DeadStores::of(function, cfg, &liveness.at_exit, &mut Budget::default()))
        .transpose()
}

/// The variables that are written somewhere but may be read while they have no value, each with
/// its first such read.
pub fn read_before_write(study: &Rc<Study>) -> Result<BTreeMap<VarId, StmtId>, Exceeded> {
    let Study { function, cfg, liveness, live, .. } = &*Study::with_nothing_ignored(study)?;
    // Any other variable is written before every read, and is not worth carrying along.
    let watched =
        liveness.on_entry(function, live).minus(&function.inputs()).minus(function.address_taken());
    dataflow::unset_reads(function, cfg, &watched, &mut Budget::default())
}

/// A function's interference graph and its colouring.
#[derive(Debug)]
pub struct Allocation {
    /// The function, with no name ignored.
    pub study: Rc<Study>,
    /// Which variables cannot share a register.
    pub graph: Interference,
    /// Which register each has.
    pub colouring: Colouring,
}

impl Allocation {
    /// Allocates `k` registers.
    pub fn of(study: &Rc<Study>, k: usize) -> Result<Self, Exceeded> {
        let study = Study::with_nothing_ignored(study)?;
        let Study { function, cfg, liveness, live, .. } = &*study;
        let graph = Interference::of(function, cfg, liveness, live, &mut Budget::default())?;
        let colouring =
            Colouring::of(function, cfg, &Loops::of(cfg, &Dominators::of(cfg)), &graph, k);
        Ok(Self { study, graph, colouring })
    }
}
