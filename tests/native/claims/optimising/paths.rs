//! The passes that go by what holds along paths: `fold`, `copy`, `cse`, `dce` and `pre`.

use tacflow::dataflow::{Constants, Expressions, Motion};
use tacflow::ir::print::Printer;
use tacflow::ir::{Action, Constant, Evaluation, Hazard, Place, Point, StmtId, Term, VarId};

use super::super::Check;
use super::super::scene::Said;
use crate::optimising::{last, needed};
use crate::support::*;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} is added to {}.", |s| s.id(0) >= s.body.statements.len() && s.is_now_written(s.id(0), s.words(0)) && s.now().after.body.homes[s.id(0)] == s.block(1)),
    ("{} becomes {}.", |s| s.is_now_written(s.id(0), s.words(1))),
        ("{} moves to {}.", |s| {
        let (after, old) = (&s.now().after.body, &s.body.statements[s.id(0)]);
        let is_copy = |id: StmtId| id >= s.body.statements.len() && after.statements[id].terms().eq(old.terms()) && after.statements[id].assigned().eq(old.assigned());
        after.statements[s.id(0)].is_blank() && after.each(s.block(1)).any(is_copy)
    }),
("{} goes.", |s| s.now().after.body.statements[s.id(0)].is_blank()),
    ("A later step rewrites {}.", |s| s.now().after.body.rewritten.contains(s.id(0))),
    ("No path from the entry reaches {}, so it never runs.", |s| !s.is_reached(s.body.homes[s.id(0)])),
    ("The program as written has phis, so this starts by making them copies.", |s| !s.body.listing.phis.is_empty() && !s.body.statements.iter().any(tacflow::ir::Statement::is_phi)),
    ("The program as written is not in SSA form, so this starts by putting it in that.", |s| {
        let listed = s.study.under(&s.study.options);
        s.topic.name == "sccp" && tacflow::transform::ssa::verify(&listed.cfg).is_err()
    }),
    ("That is along {}.", |s| s.path(0).is_some_and(|path| s.joins_up(&path))),

    ("{} gives {} a new value", |s| s.body.writes(s.id(0)).contains(s.var(1))),
    ("the call at {} may change {}", |s| s.statement(0).calls() && s.terms(1).iter().any(|it| it.is_in_memory(&s.body.variables))),
    ("the store at {} may change {}", |s| s.body.effects(s.id(0)).conduct.stores && s.terms(1).iter().any(|it| it.is_in_memory(&s.body.variables))),

    ("On every path to {}, {} is {}, from {}.", |s| {
        s.last_before(s.id(0), |id| s.may_write(id, s.var(1))) == s.ends(3) && s.all(3, |id| s.gives(id, s.var(1)).as_deref() == Some(s.words(2)))
    }),
    ("{} tests a constant, so it always goes to {}.", |s| s.goes_only(Some(s.block(1)))),
    ("{} tests a constant, so it always leaves the function.", |s| s.goes_only(None)),
    ("{} is a phi, whose operands this pass leaves alone.", |s| s.statement(0).is_phi()),
    ("The division at {} has no value to work out, and is left for the run.", |s| {
        let terms: Vec<_> = s.statement(0).terms().cloned().collect();
        terms.windows(3).any(|it| it[0].constant().is_some() && it[1].constant().is_some() && it[2].arity() == 2 && Constant::fold(it, |_| None).is_none_or(|it| matches!(it, Constant::Float(value) if value.is_nan())))
    }),
    ("{} has no operand that a number can stand in for, and nothing to work out.", |s| {
        let all = Evaluation::of(s.statement(0));
        let is_plain = |at: usize| all.terms[at].var().is_none() || all.terms[at].is_in_memory(&s.body.variables) && at >= all.calm;
        s.now().after.body.statements[s.id(0)] == *s.statement(0) && all.free().all(|part| is_plain(part.end - 1))
    }),
    ("{} may have its value from {}, which gives it no one number.", |s| s.reaches_line(Some(s.id(1)), s.var(0)) && s.gives(s.id(1), s.var(0)).is_none_or(|it| it.contains(['/', '"', '\'']) || it == "null")),
    ("{} may have its value from the function's entry, where it can be anything.", |s| s.reaches_line(None, s.var(0))),
    ("{} is {} if control comes from {}, but {} from {}.", |s| {
        s.words(1) != s.words(3) && [(1, 2), (3, 4)].into_iter().all(|(value, id)| s.reaches_line(Some(s.id(id)), s.var(0)) && s.gives(s.id(id), s.var(0)).as_deref() == Some(s.words(value)))
    }),
    ("The identity {} applies.", |s| s.has_operator_of(s.words(0))),
    ("{} is not used, since its x may be a truth value, which this program prints as one.", |s| s.has_operator_of(s.words(0)) && s.any_statement(|it| matches!(it.action, Action::Print(_, true)))),
    ("{} is not used, since this program has floats, and its x may be one.", |s| s.has_operator_of(s.words(0)) && s.study.program.traits().has_floats),
    ("{} is not used, since its x comes from outside and may be a float.", |s| s.has_operator_of(s.words(0)) && ["= 0", "= x * x"].into_iter().any(|it| s.words(0).ends_with(it))),

    ("{} copies a variable to itself.", |s| s.statement(0).assignment().is_some_and(|(var, value)| value.as_var() == Some(var))),
    ("Every path to {} copies {} to {}, at {}, and changes neither after that.", |s| s.is_assigned(s.before(s.id(0)), &[Term::Var(s.var(1))])),
    ("Every path to the bottom of {} copies {} to {}, at {}, and changes neither after that.", |s| s.is_assigned(s.body.bottom(s.block(0)), &[Term::Var(s.var(1))])),
    ("{} reads no variable that another could stand in for.", |s| { let all = Evaluation::of(s.statement(0)); all.free().all(|part| all.terms[part.end - 1].var().is_none()) }),
    ("No line that can run makes {} a copy of a variable.", |s| s.all(0, |var| s.body.all().all(|id| !s.is_reached(s.body.homes[id]) || s.copied(id, var).is_none()))),
    ("{} may have its value from {}, which is no copy.", |s| s.reaches_line(Some(s.id(1)), s.var(0)) && s.copied(s.id(1), s.var(0)).is_none()),
    ("{} and {} copy different variables to {}, and either can come last.", |s| {
        s.copied(s.id(0), s.var(2)).unwrap() != s.copied(s.id(1), s.var(2)).unwrap() && (0..2).all(|noun| s.reaches_line(Some(s.id(noun)), s.var(2)))
    }),
    ("{} reads {} after a call or the like, which may change memory.", |s| {
        let all = Evaluation::of(s.statement(0));
        all.terms[all.calm..].contains(&Term::Var(s.var(1)))
    }),
    ("{} stores into one of the two, which may give that a new array", |s| s.statement(0).places().iter().any(|it| Place::holder(it).is_some())),
    ("{} is a copy of {}, but after that {}.", |s| {
        let culprit = s.clause().id(0);
        s.points_read().into_iter().any(|at| {
            last(s.study, at, |id| s.may_write(id, s.var(0))).into_iter().all(|id| id.and_then(|id| s.copied(id, s.var(0))) == Some(s.var(1)))
                && last(s.study, at, |id| id == culprit || s.may_write(id, s.var(0))).contains(&Some(culprit))
        })
    }),

    ("Every path to {} computes {} into {}, at {}, and changes neither after that.", |s| s.computes(s.id(0), &s.terms(1)) && s.is_assigned(s.before(s.id(0)), &s.terms(1))),
    ("{} is available at {}, so {} {keeps|keep} it in a temporary for that to read.", |s| {
        let terms = s.terms(0);
        s.last_to_decide(s.id(1), &terms).into_iter().all(|id| id.is_some_and(|id| !s.may_change(id, &terms))) && s.all(2, |id| s.computes(id, &terms))
    }),
    ("{} has no expression that could be computed ahead of it.", |s| Expressions::movable_in(s.statement(0)).is_empty()),
    ("No other line computes {}.", |s| { let terms = s.terms(0); s.body.all().all(|id| s.computes(id, &terms) == (id == s.line())) }),
    ("{} is not available: {}, and nothing computes it after that.", |s| {
        s.may_change(s.clause().id(0), &s.terms(0)) && s.last_to_decide(s.line(), &s.terms(0)).contains(&Some(s.clause().id(0)))
    }),
    ("{} is not available: one path from the entry does not compute it.", |s| s.last_to_decide(s.line(), &s.terms(0)).contains(&None)),

    ("{} is a latest place for {}, and a later computation can reuse its value.", |s| {
        let terms = s.terms(1);
        let onward = s.first_from(s.after(s.id(0)), |id| s.computes(id, &terms) || s.may_change(id, &terms));
        s.computes(s.id(0), &terms) && !s.may_change(s.id(0), &terms) && onward.into_iter().flatten().any(|id| s.computes(id, &terms))
    }),
    ("Every path from {} computes {} before it changes, so no path gains a computation there. It can wait no longer, since the next block has other ways in.", |s| {
        let terms = s.terms(1);
        let onward = s.first_from(s.body.bottom(s.block(0)), |id| s.computes(id, &terms) || s.may_change(id, &terms));
        onward.into_iter().all(|id| id.is_some_and(|id| s.computes(id, &terms))) && s.cfg.successors(s.block(0)).all(|next| s.cfg.ways_in(next) > 1)
    }),
    ("Nothing has been put in {}, so {it goes|they go} again.", |s| s.all(0, |block| s.body.each(block).all(|id| s.body.statements[id].is_idle()) && s.now().after.body.blocks[block].is_removed)),
    ("No path brings the value of {} to {}, so it is redundant on none.", |s| {
        s.last_to_decide(s.id(1), &s.terms(0)).into_iter().flatten().all(|id| s.may_change(id, &s.terms(0)))
    }),
    ("On one, {}.", |s| s.last_to_decide(s.line(), &s.others("No path brings").next().unwrap().terms(0)).contains(&Some(s.clause().id(0)))),
    ("One path brings the value of {} from {}, but not every path does.", |s| {
        let (terms, ends) = (s.terms(0), s.last_to_decide(s.line(), &s.terms(0)));
        ends.contains(&Some(s.id(1))) && !s.may_change(s.id(1), &terms) && ends.into_iter().any(|id| id.is_none_or(|id| s.may_change(id, &terms)))
    }),
    ("{} can stop a run, so it is not moved back to the way round a loop.", |s| {
        let is_on_cycle = |block| s.cfg.successors(block).any(|next| s.reach(next, None).contains(&block));
        let mut above = s.body.layout().filter(|&block| s.reach(block, None).contains(&s.body.homes[s.line()]));
        Hazard::of(&s.terms(0)).is_some() && above.any(is_on_cycle)
    }),
    ("It cannot be computed on the way into {}, since it must not overtake {}.", |s| {
        let terms = s.others("One path brings").next().unwrap().terms(0);
        let motion = Motion::of(&s.study.cfg, s.study.program.traits().calls_may_stop);
        let is_barred = motion.barriers[s.id(1)].iter().any(|fact| *motion.expressions.all[fact].terms == terms);
        is_barred && s.first_from(Point::top(s.block(0)), |id| id == s.id(1) || s.computes(id, &terms)).contains(&Some(s.id(1)))
    }),
    ("It cannot be computed on the way into {}, since a path from there has no use for that value.", |s| {
        let terms = s.others("One path brings").next().unwrap().terms(0);
        s.first_from(Point::top(s.block(0)), |id| s.computes(id, &terms) || s.may_change(id, &terms)).into_iter().any(|id| id.is_none_or(|id| !s.computes(id, &terms)))
    }),

    ("{} writes {}, which is faint: no path leads from that value to output, a store, a test or the exit.", |s| !needed(s.study).contains(&s.id(0)) && s.all(1, |var| s.body.writes(s.id(0)).contains(var))),
    ("{} reads it the next time round, but feeding itself does not make it needed.", |s| {
        let id = s.id(0);
        id == s.lit() && s.body.writes(id).iter().any(|var| s.body.reads(id).plus(&s.statement(0).operands()).contains(var))
    }),
    ("It is read by {}, whose own {result is|results are} faint.", |s| s.all(0, |id| {
        !needed(s.study).contains(&id) && !s.body.reads(id).plus(&s.body.statements[id].operands()).within(&s.body.writes(s.lit())).is_empty()
    })),
    ("{} is there for more than the variables that it writes.", |s| s.body.writes(s.id(0)).is_empty() || s.statement(0).flow.value().is_some() || !s.body.effects(s.id(0)).conduct.is_pure()),
    ("{} may read the value that {} gives {}.", |s| s.body.reads(s.id(0)).contains(s.var(2)) && s.first_use(s.id(1), s.var(2)).contains(&Some(s.id(0)))),
    ("The value that {} gives {} can last to the exit, where that is live.", |s| s.study.at_exit.contains(s.var(1)) && s.first_use(s.id(0), s.var(1)).contains(&None)),
    ("{} is live just after {}.", |s| s.live_at(s.after(s.id(1))).contains(s.var(0))),
];

impl Said<'_> {
    pub fn any_statement(&self, is_so: impl Fn(&tacflow::ir::Statement) -> bool) -> bool {
        self.study.program.bodies.iter().flat_map(|body| &body.statements).any(is_so)
    }

    fn is_now_written(&self, id: StmtId, words: &str) -> bool {
        let body = &self.now().after.body;
        words
            == tacflow::lesson::prose::in_quotes(
                &Printer::of(body).statement(&body.statements[id], body.homes[id]).text,
            )
    }

    /// Whether a path has the line that is asked about at one end, or else avoids it.
    fn joins_up(&self, path: &[tacflow::ir::BlockId]) -> bool {
        let home = self.body.homes[self.line()];
        match self.prose.claims().iter().rev().nth(1).unwrap().wording {
            wording if wording.contains("does not dominate") => {
                !path.contains(&home) && path.last() == Some(&self.clause().block(1))
            }
            wording if wording.contains("on the way into") => path[0] == self.clause().block(0),
            _ if self.topic.name == "deadStores" => path[0] == home,
            _ => {
                self.is_reached(path[0])
                    && self.points_read().iter().any(|at| path.last() == Some(&at.block))
            }
        }
    }

    /// Where the line reads its operands.
    fn points_read(&self) -> Vec<Point> {
        let (id, home) = (self.line(), self.body.homes[self.line()]);
        match self.body.statements[id].is_phi() {
            true => self.cfg.predecessors(home).map(|from| self.body.bottom(from)).collect(),
            false => vec![self.before(id)],
        }
    }

    fn reaches_line(&self, write: Option<StmtId>, var: VarId) -> bool {
        self.points_read()
            .into_iter()
            .any(|at| last(self.study, at, |id| self.may_write(id, var)).contains(&write))
    }

    /// The constant that a statement leaves in `var`.
    fn gives(&self, id: StmtId, var: VarId) -> Option<String> {
        let value =
            Constants::solve(&self.study.cfg).unwrap().at(self.after(id)).constant(var).cloned()?;
        Some(Printer::of(self.body).terms(&[Term::Constant(value)]).text)
    }

    fn goes_only(&self, to: Option<tacflow::ir::BlockId>) -> bool {
        let (home, test) = (self.body.homes[self.id(0)], self.statement(0).flow.value().unwrap());
        let value = tacflow::ir::Value::from(test.terms[0].constant().unwrap());
        let edges = self.cfg.blocks[home]
            .outgoing
            .iter()
            .map(|&edge| (&self.cfg.edges[edge].departure, Some(self.cfg.edges[edge].to)));
        let ways: Vec<_> = edges
            .chain(self.cfg.blocks[home].exits.iter().map(|exit| (exit, None)))
            .map(|(way, to)| (way.guard.clone().unwrap(), to))
            .collect();
        let by_case = ways.iter().find(|(guard, _)| {
            guard
                .cases
                .iter()
                .flatten()
                .any(|case| case.takes(value.integer().unwrap()) == Some(true))
        });
        let otherwise = ways.iter().find(|(guard, _)| {
            guard.cases.as_ref().map_or(guard.outcome == value.is_true(), Vec::is_empty)
        });
        test.terms.len() == 1 && by_case.or(otherwise).unwrap().1 == to
    }

    pub fn has_operator_of(&self, law: &str) -> bool {
        let sign = law.split(' ').nth(1).unwrap();
        self.body.statements[self.line()]
            .terms()
            .any(|term| matches!(term, Term::Binary(op) if op.sign() == sign))
    }

    fn copied(&self, id: StmtId, var: VarId) -> Option<VarId> {
        self.body.statements[id].assignment().filter(|it| it.0 == var)?.1.as_var()
    }

    /// Whether the statements of the last noun assign `value` to the variable of the third, and are
    /// the last to touch either on the paths to a point.
    fn is_assigned(&self, at: Point, value: &[Term]) -> bool {
        let var = self.var(2);
        last(self.study, at, |id| self.may_write(id, var) || self.may_change(id, value))
            == self.ends(3)
            && self.all(3, |id: StmtId| {
                self.body.statements[id]
                    .assignment()
                    .is_some_and(|it| it.0 == var && *it.1.terms == *value)
                    && !self.may_change(id, value)
            })
    }

    fn last_to_decide(
        &self,
        id: StmtId,
        terms: &[Term],
    ) -> std::collections::BTreeSet<Option<StmtId>> {
        self.last_before(id, |other| self.computes(other, terms) || self.may_change(other, terms))
    }

    pub fn first_use(&self, id: StmtId, var: VarId) -> std::collections::BTreeSet<Option<StmtId>> {
        self.first_from(self.after(id), |other| {
            self.body.reads(other).plus(&self.body.writes(other)).contains(var)
        })
    }
}
