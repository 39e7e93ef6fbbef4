//! What one round of allocation is given, and what it comes to, by either method.

use std::collections::BTreeMap;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::{Bank, Register, arrays};
use crate::cfg::{Dominators, Loops};
use crate::dataflow::Liveness;
use crate::ir::{Action, BitSet, BlockId, Body, Effects, StmtId, VarId, VarSet};

/// A read or a write costs ten times as much for each loop around it, up to this depth.
const DEEPEST_COUNTED: usize = 30;

/// What wants a register in one function.
pub struct Demand {
    /// Its live variables.
    pub live: Rc<Liveness>,
    /// The registers.
    pub bank: Bank,
    /// The variables that want one, and those that are one.
    pub nodes: VarSet,
    /// Those that are one, each with its number.
    pub fixed: BTreeMap<VarId, Register>,
    /// Those that only carry a value to or from a slot. Spilling one would gain nothing.
    pub carriers: VarSet,
    /// The stores that may give their variable a new array, and so count as writing it.
    pub makers: BitSet<StmtId>,
    /// What it would cost to keep each variable in memory.
    pub cost: IndexVec<VarId, f64>,
    loops: Loops,
}

/// What a round comes to.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The register of each variable that has one.
    pub register: IndexVec<VarId, Option<Register>>,
    /// The variables that wanted one and have none.
    pub spilled: VarSet,
}

/// A statement that needs more registers at once than there are, whatever is spilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortage {
    /// The statement.
    pub statement: StmtId,
    /// How many it needs.
    pub needs: usize,
}

impl Demand {
    /// That of some `nodes`, of which none is special.
    pub fn of(live: Rc<Liveness>, nodes: VarSet, bank: Bank) -> Self {
        let (body, loops) =
            (Rc::clone(&live.cfg.body), Loops::of(&live.cfg, &Dominators::of(&live.cfg)));
        let (fixed, carriers, makers) = Default::default();
        let cost = body
            .listing
            .conflicts
            .as_ref()
            .map_or_else(|| index_vec![0.0; body.variables.count()], |typed| typed.cost.clone());
        let mut this = Self { live, bank, nodes, fixed, carriers, makers, cost, loops };
        for id in body.all() {
            let (Effects { named, writes, .. }, weight) =
                (body.effects(id), this.weight(body.homes[id]));
            named.iter().chain(writes.iter()).for_each(|var| this.cost[var] += weight);
        }
        this
    }

    /// The function.
    pub fn body(&self) -> &Body {
        &self.live.cfg.body
    }

    /// What a read or a write in `block` costs.
    pub fn weight(&self, block: BlockId) -> f64 {
        10_f64.powi(self.loops.depth(block).min(DEEPEST_COUNTED) as i32)
    }

    /// The nodes that are not registers.
    pub fn open(&self) -> VarSet {
        self.nodes.minus(&self.fixed.keys().copied().collect())
    }

    /// The variable to which a statement may give a new array.
    pub fn made_by(&self, id: StmtId) -> Option<VarId> {
        arrays::holder(&self.body().statements[id]).filter(|_| self.makers.contains(id))
    }

    /// The nodes that must outlive a statement's call, given what is live `after` it.
    pub fn across(&self, id: StmtId, after: &VarSet) -> VarSet {
        if !self.body().statements[id].calls() {
            return VarSet::new();
        }
        let across = after.minus(&self.body().effects(id).writes).within(&self.nodes);
        across
            .iter()
            .filter(|var| !self.carriers.contains(*var) && !self.fixed.contains_key(var))
            .collect()
    }

    /// The nodes that are registers which a call overwrites.
    pub fn clobbered(&self) -> VarSet {
        let clobbered =
            self.fixed.iter().filter(|(_, number)| self.bank.clobbered.contains(number));
        clobbered.map(|(&var, _)| var).collect()
    }

    /// Calls `visit` with each statement, and the variables that are live before it and after it.
    pub fn around(&self, mut visit: impl FnMut(StmtId, &VarSet, &VarSet)) {
        let (body, mut cursor) = (self.body(), self.live.cursor());
        for (point, id) in body.layout().flat_map(|block| body.walk(block).rev()) {
            let after = cursor.seek(point.next()).clone();
            visit(id, cursor.seek(point), &after);
        }
    }

    /// The most nodes that are live at once.
    pub fn pressure(&self) -> usize {
        let (mut most, count) = (0, |live: &VarSet| live.within(&self.nodes).len());
        self.around(|_, before, after| most = most.max(count(before)).max(count(after)));
        most
    }

    /// The first of the statements that need the most registers, if that is too many. A statement
    /// needs one for each operand, and then one for its result, beside the registers that are live.
    pub fn shortage(&self) -> Option<Shortage> {
        let (body, mut worst) = (self.body(), None::<Shortage>);
        let fixed: VarSet = self.fixed.keys().copied().collect();
        self.around(|statement, before, after| {
            let Effects { named, mut writes, .. } = body.effects(statement);
            if let Action::Read(_) = body.statements[statement].action {
                // What is read can go straight to a slot.
                writes.intersect_with(&fixed);
            }
            let count = |own: VarSet, live: &VarSet| {
                own.within(&self.nodes).plus(&fixed.within(live)).len()
            };
            let needs = count(named, before).max(count(writes, after));
            if worst.is_none_or(|it| (needs, it.statement) > (it.needs, statement)) {
                worst = Some(Shortage { statement, needs });
            }
        });
        worst.filter(|it| it.needs > self.bank.k)
    }

    /// An outcome in which only the registers themselves have one.
    pub fn blank(&self) -> Outcome {
        let register =
            self.body().variables.each().map(|var| self.fixed.get(&var).copied()).collect();
        Outcome { register, spilled: VarSet::new() }
    }
}
