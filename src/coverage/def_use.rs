//! Def-use pairs and du-paths.
//!
//! A definition is a certain write, or a parameter or a global on entry, and a use is a read by name.
//! A use of a value in the block that has just defined it asks nothing of a path, and is not listed.

use rustc_hash::FxHashMap;

use super::routes::{Route, Routes, Sweep};
use super::simple::explore;
use super::{Page, Requirement, Stop};
use crate::dataflow::{Liveness, Side};
use crate::ir::{BlockId, StmtId, VarId};

/// A definition, and the uses of it in one block.
#[derive(Clone, Debug)]
pub struct DefUse {
    /// The variable.
    pub var: VarId,
    /// The statement that writes it, or none for the function's entry.
    pub definition: Option<StmtId>,
    /// The statements that read it.
    pub uses: Vec<StmtId>,
}

/// What each block does with each variable.
#[derive(Default)]
pub struct Touches {
    /// The reads that come before any write.
    uses: FxHashMap<(BlockId, VarId), Vec<StmtId>>,
    last_writes: FxHashMap<(BlockId, VarId), StmtId>,
}

impl Touches {
    pub fn of(Liveness { cfg, .. }: &Liveness) -> Self {
        let mut this = Self::default();
        for id in cfg.body.all().filter(|&id| cfg.reaches(id)) {
            let (block, effects) = (cfg.body.homes[id], cfg.body.effects(id));
            for var in
                effects.named.iter().filter(|&var| !this.last_writes.contains_key(&(block, var)))
            {
                this.uses.entry((block, var)).or_default().push(id);
            }
            this.last_writes.extend(effects.writes.iter().map(|var| ((block, var), id)));
        }
        this
    }

    pub fn writes(&self, block: BlockId, var: VarId) -> bool {
        self.last_writes.contains_key(&(block, var))
    }

    pub fn pairs(
        &self,
        Routes { cfg, .. }: &Routes,
        live: &Liveness,
        page: &mut Page,
    ) -> Result<(), Stop> {
        for (start, definition, var) in self.definitions(live) {
            let (mut sweep, is_live) =
                (Sweep::from(cfg, start), |block| live.result(block, Side::In).contains(var));
            sweep.go_on(start, is_live);
            while let Some(block) = sweep.next() {
                page.budget.visit()?;
                self.list(
                    definition,
                    var,
                    block,
                    || Route::along(cfg, start, &sweep.way_to(block)),
                    page,
                )?;
                if !self.writes(block, var) {
                    sweep.go_on(block, is_live);
                }
            }
        }
        Ok(())
    }

    pub fn paths(&self, routes: &Routes, live: &Liveness, page: &mut Page) -> Result<(), Stop> {
        for (start, definition, var) in self.definitions(live) {
            explore(routes, start, page, |route, _, page| {
                let (block, has_left) = (route.end(), !route.edges.is_empty());
                if has_left {
                    self.list(definition, var, block, || route.clone(), page)?;
                }
                Ok(live.result(block, Side::Out).contains(var)
                    && !(has_left && self.writes(block, var)))
            })?;
        }
        Ok(())
    }

    /// The definitions that get to the end of their blocks, in order.
    fn definitions(
        &self,
        Liveness { cfg, analysis, .. }: &Liveness,
    ) -> Vec<(BlockId, Option<StmtId>, VarId)> {
        let variables = &cfg.body.variables;
        let given = variables.globals.plus(&variables.parameters.iter().copied().collect());
        let on_entry = cfg.body.first.into_iter().flat_map(|entry| {
            given
                .iter()
                .filter(move |&var| !self.writes(entry, var))
                .map(move |var| (entry, None, var))
        });
        let mut all: Vec<_> = on_entry
            .chain(self.last_writes.iter().map(|(&(block, var), &id)| (block, Some(id), var)))
            .collect();
        all.retain(|&(.., var)| analysis.universe().contains(var));
        all.sort_unstable();
        all
    }

    /// Lists a path from a definition to `block`, if that uses it.
    fn list(
        &self,
        definition: Option<StmtId>,
        var: VarId,
        block: BlockId,
        route: impl FnOnce() -> Route,
        page: &mut Page,
    ) -> Result<(), Stop> {
        let Some(uses) = self.uses.get(&(block, var)) else { return Ok(()) };
        page.add(|| Requirement {
            carries: Some(DefUse { var, definition, uses: uses.clone() }),
            ..route().into()
        })
    }
}
