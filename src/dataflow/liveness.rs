//! Live variables.
//!
//! ```text
//! out(B) = ⋃ in(S), over the successors S of B
//! in(B)  = use(B) ∪ (out(B) − def(B))
//! ```
//!
//! What is live into an exception handler is also live throughout the blocks that it protects.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Analysis, Direction, Side, Trace};
use crate::cfg::{BlockId, Cfg, Edge, EdgeId, PerBlock};
use crate::ir::{Function, StmtId, VarSet};
use crate::limits::{Budget, Exceeded};

/// The liveness equations of one function.
#[derive(Debug)]
pub struct Liveness {
    /// Each block's use and def, computed once.
    pub locals: PerBlock<Local>,
    /// What is live wherever the function is left.
    pub at_exit: VarSet,
    /// What is read along an edge by the phis of its target, and written by the test that it
    /// leaves.
    pub on_edges: HashMap<EdgeId, Local>,
    /// The names that are left out of every set.
    pub ignored: VarSet,
}

/// A variable is live if some path reads it before writing it.
impl Analysis for Liveness {
    type Fact = VarSet;
    const DIRECTION: Direction = Direction::Backward;

    fn initial(&self) -> VarSet {
        VarSet::new()
    }

    fn boundary(&self) -> VarSet {
        self.at_exit.clone()
    }

    fn meet(&self, out: &mut VarSet, successor_in: &VarSet) {
        out.union_with(successor_in);
    }

    fn transfer(&self, block: BlockId, live: &mut VarSet) {
        self.locals[block].carry_back(live);
    }

    /// A phi's operand is live out of its own predecessor only, and a `for` writes its target only
    /// on the way into its body.
    fn cross<'a>(&self, edge: EdgeId, live: &'a VarSet) -> Cow<'a, VarSet> {
        let mut live = Cow::Borrowed(live);
        if let Some(local) = self.on_edges.get(&edge) {
            local.carry_back(live.to_mut());
        }
        live
    }

    /// An exception can come before the block has written anything.
    fn leaves_early(&self, edge: &Edge) -> bool {
        edge.is_exception()
    }
}

/// What a run of statements reads and writes, as seen from outside it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Local {
    /// The variables that are read before any write.
    pub uses: VarSet,
    /// The variables that are written. See [`Def`].
    pub defs: VarSet,
}

/// Which written variables are in def. Both give the same in and out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Def {
    /// Those written anywhere in the block.
    #[default]
    Anywhere,
    /// Those written before any read.
    BeforeUse,
}

/// A place between two statements of a block, or at either end of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    /// The block.
    pub block: BlockId,
    /// How many of its statements come before the point.
    pub offset: usize,
}

impl Local {
    /// Turns what is live after the statements into what is live before them.
    pub fn carry_back(&self, live: &mut VarSet) {
        live.difference_with(&self.defs);
        live.union_with(&self.uses);
    }
}

impl Liveness {
    /// Sets up the equations.
    pub fn of(
        function: &Function,
        cfg: &Cfg,
        def: Def,
        at_exit: &VarSet,
        ignored: VarSet,
        budget: &mut Budget,
    ) -> Result<Self, Exceeded> {
        let on_edge = |(id, edge): (EdgeId, &Edge)| {
            let uses = function
                .phi_reads(cfg.blocks[edge.to].leader.statement, Some(cfg.blocks[edge.from].last));
            (id, Local { uses: uses.minus(&ignored), defs: cfg.written_along(id, function) })
        };
        let on_edges = cfg
            .edges
            .iter_enumerated()
            .map(on_edge)
            .filter(|(_, local)| *local != Local::default())
            .collect();
        let mut liveness =
            Self { locals: PerBlock::new(), on_edges, at_exit: at_exit.minus(&ignored), ignored };
        for block in &cfg.blocks {
            let local = liveness.local(function, block.statements(), def);
            budget.keep(local.uses.heap_bytes() + local.defs.heap_bytes())?;
            liveness.locals.push(local);
        }
        Ok(liveness)
    }

    /// The use and def of a run of statements.
    pub fn local(
        &self,
        function: &Function,
        statements: impl Iterator<Item = StmtId>,
        def: Def,
    ) -> Local {
        let Local { mut uses, mut defs } = Local::default();
        for statement in statements {
            uses.union_with(&function.reads(statement).minus(&defs));
            defs.union_with(&function.writes(statement));
        }
        if def == Def::BeforeUse {
            defs.difference_with(&uses);
        }
        uses.difference_with(&self.ignored);
        defs.difference_with(&self.ignored);
        Local { uses, defs }
    }

    /// What one statement reads and writes.
    pub fn statement(&self, function: &Function, statement: StmtId) -> Local {
        self.local(function, std::iter::once(statement), Def::Anywhere)
    }

    /// What is live on entry to the function.
    pub fn on_entry(&self, function: &Function, live: &Trace<VarSet>) -> VarSet {
        if function.statements.is_empty() {
            return VarSet::new();
        }
        let mut on_entry = function.phi_reads(StmtId::new(0), None).minus(&self.ignored);
        on_entry.union_with(live.result(Cfg::ENTRY, Side::In));
        on_entry
    }

    /// What is live throughout `block`, since a handler of its exceptions needs it.
    pub fn protected(cfg: &Cfg, block: BlockId, solved: &Trace<VarSet>) -> VarSet {
        let mut needed = VarSet::new();
        cfg.handlers(block).for_each(|handler| needed.union_with(solved.result(handler, Side::In)));
        needed
    }

    /// Calls `visit` for each statement of a block, last first, with what it writes and what is
    /// finally live after it.
    pub fn walk_back(
        &self,
        function: &Function,
        cfg: &Cfg,
        block: BlockId,
        solved: &Trace<VarSet>,
        mut visit: impl FnMut(StmtId, &VarSet, &VarSet),
    ) {
        let mut live = solved.result(block, Side::Out).clone();
        let protected = Self::protected(cfg, block, solved);
        for id in cfg.blocks[block].statements().rev() {
            let local = self.statement(function, id);
            visit(id, &local.defs, &live);
            local.carry_back(&mut live);
            live.union_with(&protected);
        }
    }

    /// What is finally live at `point`.
    pub fn at(
        &self,
        function: &Function,
        cfg: &Cfg,
        point: Point,
        solved: &Trace<VarSet>,
    ) -> VarSet {
        let mut live = solved.result(point.block, Side::Out).clone();
        self.local(
            function,
            cfg.blocks[point.block].statements().skip(point.offset),
            Def::Anywhere,
        )
        .carry_back(&mut live);
        live.union_with(&Self::protected(cfg, point.block, solved));
        live
    }
}
