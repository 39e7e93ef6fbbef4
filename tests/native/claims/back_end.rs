//! SSA form, next uses, dead stores, registers and runs.

use tacflow::allocation::{self, Allocation};
use tacflow::cfg::{BlockId, Cfg};
use tacflow::dataflow::Side;
use tacflow::ir::{Action, Flow, Function, StmtId, VarId, VarSet, is_temporary};
use tacflow::ssa::{OperationGraph, Phi, Site, Ssa, ValueId};

use super::Check;
use super::blocks::holds;
use super::scene::{Ids, Said, closure, ids, members};
use super::tour::{Answer, REGISTERS};

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} writes {}", |s| s.block_writes(s.block(0), s.var(1))),
    ("{} has a phi for {}, which counts as a write", |s| s.phi(s.block(0), s.var(1)).is_some_and(|phi| phi.value.is_some())),
    ("{} is where versions of {} meet, though its phi is pruned", |s| s.phi(s.block(0), s.var(1)).is_some_and(|phi| phi.value.is_none())),
    ("{}, so on its frontier that version meets another.", |s| s.cfg.edges.iter().any(|edge| s.is_frontier(s.current(), edge))),
    ("{} {gets|each get} a phi.", |s| s.on_frontier(|phi| phi.value.is_some() && phi.placed_at + 1 == s.done as usize)),
    ("{} would get one, but {} is not live there, so it is pruned.",
        |s| s.on_frontier(|phi| phi.value.is_none()) && s.all(0, |block| !s.study.live.result(block, Side::In).contains(s.var(1)))),
    ("{} {has|have} been dealt with already.", |s| s.on_frontier(|phi| phi.placed_at + 1 < s.done as usize)),
    ("The stacks are as {} left them, its parent in the dominator tree.",
        |s| s.blocks_where(|other| other != s.current() && s.dominates(other, s.current())) == s.blocks_where(|other| s.dominates(other, s.block(0)))),
    ("Each stack starts with the variable's value on entry.", |s| s.current() == Cfg::ENTRY),
    ("{} is unreachable, so it starts from the values on entry, and gives no new phi an operand.",
        |s| !s.is_reached(s.block(0)) && s.ssa().phis.iter().flatten().flat_map(|phi| &phi.operands).all(|operand| operand.0 != Some(s.block(0)))),
    ("Its phis push {}.", |s| s.ids(0) == s.values_from(&[Site::Phi(s.current())])),
    ("Reads take the top of their stack, and its writes push {}.", |s| s.ids(0) == s.pushed()),
    ("Its write pushes {}.", |s| s.ids(0) == s.pushed()),
    ("The tops of the stacks become its operands of the phis in {}.", |s| {
        let has_operand = |phi: &Phi| phi.value.is_some() && phi.operands.iter().any(|operand| operand.0 == Some(s.current()));
        s.ids(0) == s.blocks_where(|block| s.ssa().phis[block].iter().any(has_operand))
    }),
    ("{} reads the top of each stack: {}.", |s| s.all(1, |value: ValueId| s.ssa().uses()[value].contains(&Site::Statement(s.id(0))))),
    ("{} takes nothing from the stacks.", |s| s.function.named_reads(s.id(0)).is_empty()),
    ("Since other code or a pointer can reach {0}, {it stays|they stay} in memory.", |s| s.all(0, |var: VarId| match s.answer {
        Answer::Registers(allocation) => allocation.colouring.register[var].is_none(),
        _ => s.ssa().values.iter().filter(|value| value.var == var).count() == 1,
    })),
    ("a phi in {}", |s| s.sites().contains(&Site::Phi(s.block(0)))),
    ("{} in {}", |s| s.sites().contains(&Site::Statement(s.id(0))) && s.cfg.block_of(s.id(0)) == s.block(1)),
    ("It is defined by {}.", |s| match s.sites()[0] {
        Site::Entry => s.words(0) == "the function's entry",
        Site::Phi(block) => s.clause().block(0) == block,
        Site::Statement(id) => s.clause().id(0) == id,
    }),
    ("Its uses: {}.", |s| (s.words(0) == "none") == (s.sites().len() == 1)),
    ("{} has a longest chain of {} of {}.", |s| {
        let operations = OperationGraph::of(s.function, s.ssa(), &s.cfg.blocks[s.block(0)]).operations;
        let mut lengths: Vec<usize> = Vec::new();
        for operation in &operations {
            lengths.push(1 + operation.inputs.iter().filter_map(|input| Some(lengths[input.operation()?])).max().unwrap_or(0));
        }
        (s.number(1), s.number(2)) == (lengths.into_iter().max().unwrap_or(0), operations.len())
    }),

    ("At its end, temporaries are dead and all other names live.", |s| s.ends_with(|var| !is_temporary(&s.function.variables[var]))),
    ("At its end, the names in its out set are live.", |s| s.ends_with(|var| s.study.live.result(s.current(), Side::Out).contains(var))),
    ("{} dead", |s| s.ids(0).is_subset(&s.any_of(&[s.lit()], Function::writes))),
    ("{} live, with next use {}", |s| s.ids(0) == s.any_of(&[s.lit()], Function::reads) && s.id(1) == s.lit()),
    ("Each operand is tagged with what is known of it after this statement. Going on upward, the walk then marks {}.",
        |s| s.others("{} live, with").count() == usize::from(!s.any_of(&[s.lit()], Function::reads).is_empty())),
    ("It changes no mark, so the walk goes on.", |s| s.live_at(s.before(s.lit())) == s.live_at(s.after(s.lit()))),

    ("{} at {}", |s| s.function.reads(s.id(1)).contains(s.var(0)) && s.may_be_unset(s.var(0), s.id(1))),
    ("{} writes {}, but no path reads {it|them} before the next write or the exit.", |s| s.is_whole_write() && s.all(1, |var| !s.live_at(s.after(s.id(0))).contains(var))),
    ("{} writes {}, but only stores that are now gone read {it|them}.", |s| s.is_whole_write() && s.readers().is_subset(&s.gone())),
    ("{} writes {}, but that value was read only by {}, now gone.", |s| s.is_whole_write() && s.readers() == s.ids(2) && s.ids(2).is_subset(&s.gone())),
    ("If it would have stopped the run, by {}, that error goes with it.", |s| {
        let statement = &s.function.statements[s.lit()];
        let signs = if s.words(0) == "dividing by zero" { ['/', '%'] } else { ['[', '*'] };
        statement.effects().map_or(statement.text.contains(signs), |effects| effects.may_raise)
    }),
    ("The code in this graph prints nothing, returns nothing and calls nothing.", |s| s.function.statements.iter().all(|each| {
        !each.calls() && !matches!(each.action, Action::Print(..)) && !matches!(each.flow, Flow::Return(Some(_)))
    })),
    ("{} {writes|write} only what is dead, but may do more than that, and so {stays|stay}.",
        |s| s.all(0, |id: StmtId| !s.function.writes(id).is_empty() && !s.gone().contains(&id.index()))),

    ("{} is live along every path from {} to {} of that value.", |s| {
        let on_entry = s.study.liveness.on_entry(s.function, &s.study.live).contains(s.var(0));
        s.words(1).contains("entry") == on_entry && s.words(2).contains("exit") == s.study.liveness.at_exit.contains(s.var(0))
    }),
    ("It peaks at {}, where it takes {} to give each live variable its own.", |s| {
        let pressure = |id| s.live_at(s.before(id)).len().max(s.live_at(s.after(id)).len());
        s.function.statements.indices().all(|id| pressure(id) <= s.number(1) && s.list(0).contains(&id.index()) == (pressure(id) == s.number(1)))
    }),
    ("{} has a value on entry", |s| s.function.parameters.contains(&s.var(0)) || s.study.liveness.on_entry(s.function, &s.study.live).contains(s.var(0))),
    ("{} writes {} while others are live", |s| s.function.writes(s.id(0)).contains(s.var(1))),
    ("{}, so it interferes with {}.", |s| {
        let cause = s.clause();
        let (var, others) = match cause.claim.nouns.len() {
            1 => (cause.var(0), s.allocation().graph.on_entry.clone()),
            _ => (cause.var(1), s.live_at(s.after(cause.id(0)))),
        };
        s.ids(1).is_subset(&members(&others.within(&s.allocation().graph.neighbours[var])))
    }),
    ("{} interferes with {}, since one is written while the other is live, or both at once.",
        |s| s.ids(1).is_subset(&members(&s.allocation().graph.neighbours[s.var(0)]))),
    ("{} interferes with nothing.", |s| s.allocation().graph.neighbours[s.var(0)].is_empty()),
    ("{} has {} left, fewer than {}, so a register will be free for it whatever they get. It goes on the stack.",
        |s| s.degree(s.var(0), s.var(0)) == s.number(1) && s.number(1) < s.number(2) && s.allocation().colouring.register[s.var(0)].is_some()),
    ("Every variable left has {} or more neighbours. {} is the cheapest to spill for its degree.", |s| {
        let price = |var| s.allocation().colouring.cost[var] / s.degree(var, s.var(1)) as f64;
        s.left_with(s.var(1)).iter().all(|var| s.degree(var, s.var(1)) >= s.number(0) && price(var) >= price(s.var(1)))
    }),
    ("{} comes off the stack.", |s| s.left_with(s.var(0)).contains(s.var(0))),
    ("{} has R{}", |s| s.taken().contains(&(s.var(0), s.number(1)))),
    ("Of its neighbours, {}.", |s| s.others("{} has R{}").count() == s.taken().len()),
    ("No neighbour has a register yet.", |s| s.taken().is_empty()),
    ("R{} is the first that is free.", |s| s.first_free() == Some(s.number(0))),
    ("R{} is free, so it need not spill after all.", |s| s.first_free() == Some(s.number(0)) && s.degree(s.popped(), s.popped()) >= REGISTERS),
    ("No register is free, so it is kept in memory.", |s| s.first_free().is_none()),
    ("Kept in memory for want of a register: {}.", |s| {
        let has_none = |&var: &VarId| s.allocation().colouring.register[var].is_none() && !s.function.in_memory().contains(var);
        s.ids(0) == ids(s.function.variables.indices().filter(has_none))
    }),

    ("{} = {}", |s| s.run()[s.ran() - 1].1[s.number(0)].as_deref() == Some(s.words(1))),
    ("{} leaves {}.", |s| s.is_subject(s.number(0)) && s.others("{} = {}").all(|value| s.subject().iter().any(|&id| s.function.writes(id).contains(value.var(0))))),
    ("{} gives no variable a value by name.", 
        |s| s.subject().iter().take_while(|&&id| id <= s.run()[s.ran() - 1].0).all(|&id| s.function.writes(id).is_empty())),
    ("Then the run is over.", |s| s.ran() == s.run().len() && s.cfg.blocks[s.current()].can_exit()),
    ("Control goes to {}.", |s| s.goes_to(s.block(0))),
    ("Since {}, control goes to {}.", |s| s.goes_to(s.block(1)) && s.edges(s.current(), s.block(1)).all(|edge| holds(&edge.departure, s.words(0)))),
    ("That is in a call that {} makes.", |s| s.statement(0).calls()),
];

impl<'a> Said<'a> {
    fn ssa(&self) -> &'a Ssa {
        let Answer::Ssa(renamed) = self.answer else { panic!("this topic has no SSA form") };
        &renamed.ssa
    }

    fn block_writes(&self, block: BlockId, var: VarId) -> bool {
        self.cfg.blocks[block].statements().any(|id| self.function.writes(id).contains(var))
    }

    fn phi(&self, block: BlockId, var: VarId) -> Option<&'a Phi> {
        self.ssa().phis[block].iter().find(|phi| phi.var == var)
    }

    /// Whether each block of the first noun is on the frontier, with a phi of the given sort.
    fn on_frontier(&self, holds: impl Fn(&Phi) -> bool) -> bool {
        let var = Self { claim: &self.prose.claims()[0], ..*self }.var(1);
        self.all(0, |block| {
            self.cfg
                .edges
                .iter()
                .any(|edge| edge.to == block && self.is_frontier(self.current(), edge))
                && self.phi(block, var).map_or_else(
                    || self.claim.wording.contains("already") && self.block_writes(block, var),
                    &holds,
                )
        })
    }

    fn values_from(&self, sites: &[Site]) -> Ids {
        ids(self
            .ssa()
            .values
            .indices()
            .filter(|&value| sites.contains(&self.ssa().values[value].site)))
    }

    fn pushed(&self) -> Ids {
        self.values_from(&self.subject().into_iter().map(Site::Statement).collect::<Vec<_>>())
    }

    /// Where the value that was picked is made, and then where it is used.
    fn sites(&self) -> Vec<Site> {
        let value = self.picked.member.unwrap();
        [vec![self.ssa().values[value].site], self.ssa().uses()[value].clone()].concat()
    }

    /// Whether the walk's first step, if it has been taken, tags its operands as `is_live` says.
    fn ends_with(&self, is_live: impl Fn(VarId) -> bool) -> bool {
        self.told.get(1).into_iter().flat_map(|step| &step.equation).all(|line| {
            let Some(name) = line.left.strip_suffix(" after") else { return true };
            format!("{:?}", line.right).contains("dead")
                != is_live(self.function.variable(name).unwrap())
        })
    }

    fn next_statements(&self, id: StmtId) -> Vec<StmtId> {
        let block = self.cfg.block_of(id);
        let is_last = id == self.cfg.blocks[block].last;
        let blocks: Vec<_> = if is_last {
            self.cfg.successors(block).collect()
        } else {
            self.cfg.handlers(block).collect()
        };
        let leaders = blocks.into_iter().map(|to| self.cfg.blocks[to].leader.statement);
        leaders.chain((!is_last).then_some(id + 1)).collect()
    }

    /// What can run after `starts`, those included, before a write of `var` is past.
    fn until_written(&self, starts: Vec<StmtId>, var: VarId) -> Vec<StmtId> {
        let onward = |id: StmtId| match self.function.writes(id).contains(var) {
            true => {
                let handlers = self.cfg.handlers(self.cfg.block_of(id));
                handlers.map(|to| self.cfg.blocks[to].leader.statement).collect()
            }
            false => self.next_statements(id),
        };
        closure(starts, onward).into_iter().collect()
    }

    fn may_be_unset(&self, var: VarId, at: StmtId) -> bool {
        let can_unbind = self
            .function
            .statements
            .iter()
            .filter_map(|each| each.effects())
            .any(|it| it.unbinds.contains(var))
            || self
                .function
                .statements
                .iter()
                .any(|each| each.text.starts_with("except") && each.text.contains(" as "));
        can_unbind || self.until_written(vec![StmtId::new(0)], var).contains(&at)
    }

    fn is_whole_write(&self) -> bool {
        self.ids(1) == members(&self.function.writes(self.id(0)))
    }

    /// The statements that can read what the first noun writes.
    fn readers(&self) -> Ids {
        let reads = |id: StmtId, var| {
            !matches!(self.function.statements[id].action, Action::Phi(..))
                && self.function.reads(id).contains(var)
        };
        let of = |var| {
            let onward = self.until_written(self.next_statements(self.id(0)), var);
            onward.into_iter().filter(move |&id| reads(id, var))
        };
        ids(self.function.writes(self.id(0)).iter().flat_map(of))
    }

    /// The dead stores that earlier steps have removed.
    fn gone(&self) -> Ids {
        let found = allocation::dead_stores(self.study).unwrap().unwrap();
        ids(found.rounds.concat().into_iter().take(self.done as usize))
    }

    fn allocation(&self) -> &'a Allocation {
        let Answer::Registers(allocation) = self.answer else {
            panic!("this topic has no registers")
        };
        allocation
    }

    /// The variables that are still in the graph when `var` is taken out.
    fn left_with(&self, var: VarId) -> VarSet {
        let stack = self.allocation().colouring.stack.iter().map(|removal| removal.var);
        stack.skip_while(|&other| other != var).collect()
    }

    fn degree(&self, var: VarId, when: VarId) -> usize {
        self.allocation().graph.neighbours[var].within(&self.left_with(when)).len()
    }

    fn popped(&self) -> VarId {
        self.others("comes off the stack").next().unwrap().var(0)
    }

    fn taken(&self) -> Vec<(VarId, usize)> {
        let Allocation { graph, colouring, .. } = self.allocation();
        let coloured = graph.neighbours[self.popped()].within(&self.left_with(self.popped()));
        coloured.iter().filter_map(|var| Some((var, colouring.register[var]?))).collect()
    }

    fn first_free(&self) -> Option<usize> {
        (0..REGISTERS).find(|register| self.taken().iter().all(|(_, taken)| taken != register))
    }

    fn run(&self) -> &'a [(StmtId, Vec<Option<String>>)] {
        let Answer::Run(run) = self.answer else { panic!("this topic has no run") };
        run
    }

    /// How many statements have run. A step is one visit to a block.
    fn ran(&self) -> usize {
        let mut visits =
            (0..self.run().len()).filter(|&at| self.before(self.run()[at].0).offset == 0);
        let whole = self.cfg.blocks[self.current()].statements().len();
        let start = visits.nth(self.done as usize - 1).unwrap();
        self.run().len().min(start + self.part.map_or(whole, |part| part + 1))
    }

    /// If the next statement fails, the run does not record it.
    fn goes_to(&self, block: BlockId) -> bool {
        self.edges(self.current(), block).count() > 0
            && self.run().get(self.ran()).is_none_or(|(next, _)| self.cfg.block_of(*next) == block)
    }
}
