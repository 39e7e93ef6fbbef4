//! Sparse conditional constant propagation, against a dense iteration of its equations.

use std::collections::{BTreeMap, BTreeSet};

use tacflow::Study;
use tacflow::cfg::EdgeId;
use tacflow::dataflow::Constants;
use tacflow::ir::print::Printer;
use tacflow::ir::{Action, BlockId, Constant, Term, VarId};

use super::super::Check;
use super::super::scene::Said;
use crate::support::*;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("The function starts in {}, so its lines are evaluated.", |s| s.body.is_entry(s.block(0))),
    ("{} can run. It is the first way found into {}, whose lines are now evaluated.", |s| s.can_run_into() && !s.body.is_entry(s.block(1))),
    ("{} can run. {} has been evaluated, so only its phis can learn from that.", |s| s.can_run_into() && s.cfg.ways_in(s.block(1)) > 1),
    ("{} reads a variable that has fallen, so it is evaluated again.", |s| s.body.named_reads(s.id(0)).plus(&s.statement(0).operands()).iter().any(|var| s.dense().values.contains_key(&var))),
    ("{} is {} so far", |s| s.final_value(s.var(0)).is_none_or(|value| value == s.words(1))),
    ("{} falls to ⊥", |s| s.dense().values[&s.var(0)].is_none()),
    ("{} is {} on every run.", |s| s.final_value(s.var(0)).as_deref() == Some(s.words(1))),
    ("{} is ⊥ from the start, since its value comes from outside or lies in memory.", |s| !followed(&s.now().given).contains(&s.var(0))),
    ("{} is ⊥: the phi at {} does not get one constant along the edges that can run.", |s| s.statement(1).is_phi() && s.varies_by()),
    ("{} is ⊥: what {} gives it cannot be worked out.", |s| !s.statement(1).is_phi() && s.varies_by()),
    ("Plain propagation does not find that {} {is|are} constant.", |s| s.all(0, |var| {
        let plain = Constants::solve(&s.study.cfg).unwrap();
        s.final_value(var).is_some() && s.body.all().filter(|&id| s.body.writes(id).contains(var)).all(|id| plain.at(s.after(id)).constant(var).is_none())
    })),
];

/// The edges that can run, and each variable that is not ⊤, with its constant if it has one.
#[derive(Clone, Default, PartialEq)]
struct Dense {
    edges: BTreeSet<EdgeId>,
    values: BTreeMap<VarId, Option<Constant>>,
}

fn followed(study: &Study) -> Vec<VarId> {
    let (body, on_entry) = (&study.body, study.liveness().unwrap().on_entry());
    let has_one_write =
        |&var: &VarId| body.all().filter(|&id| body.writes(id).contains(var)).count() == 1;
    body.variables
        .each()
        .filter(has_one_write)
        .filter(|&var| !body.variables.is_in_memory(var) && !on_entry.contains(var))
        .collect()
}

impl Dense {
    fn of(study: &Study) -> Self {
        let (Study { body, cfg, .. }, followed) = (study, followed(study));
        let values = body
            .variables
            .each()
            .filter(|var| !followed.contains(var))
            .map(|var| (var, None))
            .collect();
        let (mut this, mut before) = (Self { values, ..Self::default() }, None);
        while before.replace(this.clone()).as_ref() != Some(&this) {
            for block in body.layout() {
                let taken =
                    cfg.blocks[block].incoming.iter().filter(|edge| this.edges.contains(edge));
                let sources: Vec<_> = taken
                    .map(|&edge| Some(cfg.edges[edge].from))
                    .chain(body.is_entry(block).then_some(None))
                    .collect();
                if !sources.is_empty() {
                    this.visit(study, block, &sources);
                }
            }
        }
        this
    }

    fn visit(
        &mut self,
        Study { body, cfg, .. }: &Study,
        block: BlockId,
        sources: &[Option<BlockId>],
    ) {
        for (_, var, operand) in sources.iter().flat_map(|&from| body.entering(block, from)) {
            self.lower(
                var,
                operand.map_or(Some(None), |term| self.value(std::slice::from_ref(term))),
            );
        }
        for statement in body.each(block).map(|id| &body.statements[id]).filter(|it| !it.is_phi()) {
            let value = if let Action::Assign(_, value) = &statement.action {
                self.value(&value.terms)
            } else {
                Some(None)
            };
            statement.assigned().for_each(|var| self.lower(var, value.clone()));
        }
        let flow = body.flow(block);
        let Some(test) = flow
            .value()
            .filter(|_| flow.is_test())
            .map_or(Some(None), |test| self.value(&test.terms))
        else {
            return;
        };
        let way = test.and_then(|value| flow.way_on(&value));
        self.edges.extend(
            cfg.blocks[block]
                .outgoing
                .iter()
                .filter(|&&edge| way.is_none_or(|way| way == cfg.edges[edge].departure.way.target)),
        );
    }

    fn value(&self, terms: &[Term]) -> Option<Option<Constant>> {
        let is_known = terms.iter().filter_map(Term::var).all(|var| self.values.contains_key(&var));
        let value = Constant::fold(terms, |var| self.values.get(&var)?.as_ref());
        is_known.then(|| value.filter(|it| !matches!(it, Constant::Float(value) if value.is_nan())))
    }

    fn lower(&mut self, var: VarId, to: Option<Option<Constant>>) {
        if let Some(new) = to
            && *self.values.entry(var).or_insert(new.clone()) != new
        {
            self.values.insert(var, None);
        }
    }
}

impl Said<'_> {
    fn dense(&self) -> std::rc::Rc<Dense> {
        self.now().given.cached("dense", |_| Ok(Dense::of(&self.now().given))).unwrap()
    }

    fn final_value(&self, var: VarId) -> Option<String> {
        Some(
            Printer::of(self.body)
                .terms(&[Term::Constant(self.dense().values[&var].clone()?)])
                .text,
        )
    }

    fn can_run_into(&self) -> bool {
        let edge = EdgeId::from(self.number(0));
        self.dense().edges.contains(&edge) && self.cfg.edges[edge].to == self.block(1)
    }

    fn varies_by(&self) -> bool {
        self.final_value(self.var(0)).is_none()
            && self.body.writes(self.id(1)).contains(self.var(0))
    }
}
