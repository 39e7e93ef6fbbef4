//! The passes that move work out of loops: `licm` and `strength`.

use std::collections::BTreeSet;

use tacflow::dataflow::Side;
use tacflow::ir::{BinaryOp, BlockId, Constant, Flow, Hazard, Place, Point, StmtId, Term, VarId};
use tacflow::run::Machine;

use super::super::Check;
use super::super::scene::{Said, closure};
use crate::running::inputs;
use crate::support::*;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("What {} reads of the loop at {} comes from {} alone, which {is|are} invariant.", |s| s.is_invariant(s.block(1), s.id(0)) && s.feeders(s.block(1), s.id(0)) == s.ends(2)),
    ("The loop at {1} changes nothing that {0} reads.", |s| s.code_of(s.block(1)).all(|id| !s.may_change(id, &s.evaluated(s.id(0))))),
    ("{} runs whenever the loop at {} does, is the one write of its variable there, and comes before every read of that.", |s| {
        let (id, header, var) = (s.id(0), s.block(1), s.written(s.id(0)));
        s.loop_at(header).into_iter().all(|block| !s.leaves(header, block) || s.dominates(s.body.homes[id], block))
            && s.code_of(header).all(|other| other == id || !s.may_write(other, var))
            && !s.first_from(Point::top(header), |other| other == id || s.body.reads(other).contains(var)).into_iter().flatten().any(|other| other != id)
    }),
    ("Every way into the loop at {} now goes through one new block, which the ways back do not.", |s| {
        let (after, inside) = (&s.now().after, s.loop_at(s.block(0)));
        let new = after.body.blocks.last_idx();
        after.cfg.predecessors(s.block(0)).filter(|from| !inside.contains(from)).eq([new]) && !after.body.is_entry(s.block(0)) && after.cfg.predecessors(new).all(|from| !inside.contains(&from))
    }),
    ("{} does not dominate {}, where the loop can end, so a run may never come to {}.", |s| s.body.homes[s.id(2)] == s.block(0) && !s.dominates(s.block(0), s.block(1)) && s.in_some_loop(|header| s.leaves(header, s.block(1)))),
    ("{} does not dominate {}, which leads round again, so a run may never come to {}.", |s| s.body.homes[s.id(2)] == s.block(0) && !s.dominates(s.block(0), s.block(1)) && s.in_some_loop(|header| s.edges(s.block(1), header).count() > 0)),
    ("The call at {} can come before {}, and a call can end this program.", |s| s.statement(0).calls() && s.can_precede(s.id(0), s.id(1)) && s.any_statement(|it| matches!(it.flow, Flow::Halt(_)))),
    ("{} has had to stay in the inner loop at {}.", |s| s.code_of(s.block(1)).any(|id| id == s.id(0))),
    ("{} may write {} too, in the same loop.", |s| s.id(0) != s.line() && s.may_write(s.id(0), s.var(1)) && s.written(s.line()) == s.var(1) && s.shares_loop(s.id(0))),
    ("{} can read {} before {} has written it, and so see an earlier value.", |s| s.body.reads(s.id(0)).contains(s.var(1)) && s.written(s.id(2)) == s.var(1) && s.can_precede(s.id(0), s.id(2))),
    ("{} reads the value of {}, which stays in the loop.", |s| s.body.reads(s.id(0)).contains(s.written(s.id(1))) && s.shares_loop(s.id(1))),
    ("{} can stop a run, and so must not overtake the input, output or call at {}.", |s| Hazard::of(&s.evaluated(s.id(0))).is_some() && s.body.effects(s.id(1)).conduct.talks && s.can_precede(s.id(1), s.id(0))),
    ("{} can stop a run, and so must not overtake the cycle through {}, which may never end.", |s| {
        let home = s.body.homes[s.id(0)];
        Hazard::of(&s.evaluated(s.id(0))).is_some() && !s.dominates(home, s.block(1)) && s.cfg.successors(s.block(1)).any(|next| s.reach(next, None).contains(&s.block(1)))
    }),
    ("A pointer can reach {}, so {} is a store, and stores stay.", |s| s.body.variables.address_taken.contains(s.var(0)) && s.written(s.id(1)) == s.var(0)),
    ("{} does not just work out a variable from operators and loads.", |s| s.statement(0).assignment().is_none() || !s.statement(0).terms().all(Term::is_understood)),
    ("{} reads {}, which {} may write in the loop, and that is not invariant.", |s| s.body.reads(s.id(0)).contains(s.var(1)) && s.may_write(s.id(2), s.var(1)) && s.shares_loop(s.id(2)) && !s.is_invariant(s.innermost(), s.id(2))),
    ("{} reads {}, which may come from {} in the loop, or from elsewhere.", |s| {
        let writes = s.last_before(s.id(0), |id| s.may_write(id, s.var(1)));
        writes.len() > 1 && writes.contains(&Some(s.id(2))) && s.shares_loop(s.id(2))
    }),
    ("{} is not invariant, since in the loop {}.", |s| s.shares_loop(s.clause().id(0)) && s.may_change(s.clause().id(0), &s.evaluated(s.id(0)))),
    ("{} is a copy, and {} stores into one of its two variables, which may give that a new array.", |s| {
        let (var, value) = s.statement(0).assignment().unwrap();
        s.statement(1).places().iter().filter_map(Place::holder).any(|it| it == var || Some(it) == value.as_var())
    }),

    ("The loop at {} writes {} only at {}, by adding or taking away an invariant.", |s| {
        s.code_of(s.block(0)).filter(|&id| s.may_write(id, s.var(1))).map(Some).collect::<BTreeSet<_>>() == s.ends(2) && s.all(2, |id| s.is_step(s.block(0), id, s.var(1)))
    }),
    ("{} is the one write of {} in the loop at {}, and makes it {}.", |s| s.code_of(s.block(2)).filter(|&id| s.may_write(id, s.var(1))).eq([s.id(0)]) && s.always(s.study, s.id(0), s.var(1), &s.terms(3))),
    ("A new temporary starts as {} before the loop at {}, and steps after each write of {}, so it always has that value.", |s| {
        let after = &s.now().after;
        let mut steps = s.loop_at(s.block(1)).into_iter().flat_map(|block| after.body.each(block)).filter(|&id| id >= s.body.statements.len());
        s.terms(0).contains(&Term::Var(s.var(2))) && steps.all(|id| s.always(after, id, after.body.statements[id].assignment().unwrap().0, &s.terms(0)))
    }),
    ("{} comes to {}, which {} holds already.", |s| [s.written(s.id(0)), s.var(2)].into_iter().all(|var| s.always(s.study, s.id(0), var, &s.terms(1)))),
    ("{} rises with {}, and is taken not to overflow.", |s| s.study.options.small_integers && s.rises()),
    ("{} rises with {}, which stays between constants at which it does not overflow.", |s| s.rises() && s.evaluated(s.line()).iter().any(|it| it.constant().is_some())),
    ("The loop at {} now reads {} only to step it, and it is not live after the loop.", |s| {
        !s.outlives(s.block(0), s.var(1)) && s.code_of(s.block(0)).all(|id| !s.body.reads(id).contains(s.var(1)) || s.is_step(s.block(0), id, s.var(1)))
    }),
    ("{} needs {} anyway, so testing a temporary would save nothing.", |s| s.body.reads(s.id(0)).contains(s.var(1)) && s.id(0) != s.line() && s.shares_loop(s.id(0))),
    ("{} is live after the loop at {}, so testing a temporary would save nothing.", |s| s.outlives(s.block(1), s.var(0))),
    ("No temporary of the loop at {} is known to rise with {}.", |s| s.code_of(s.block(0)).filter(|&id| s.is_step(s.block(0), id, s.var(1))).all(|id| {
        // The temporaries step just after it.
        let next = s.body.code(s.body.homes[id])[s.after(id).offset];
        let [ours, theirs] = [id, next].map(|id| s.evaluated(id));
        ours.len() == 1 || ours[1].constant().is_none() || theirs[1].constant().is_none() || ours[2] != theirs[2]
    })),
    ("{} does not compare {} with an invariant integer that can be scaled to match.", |s| s.evaluated(s.id(0)).contains(&Term::Var(s.var(1)))),
    ("Scaling the sides of {} could overflow, and change how it comes out: they are not known to stay within small constants.", |s| {
        !s.study.options.small_integers && matches!(s.evaluated(s.id(0))[2], Term::Binary(op) if op.is_comparison())
    }),
    ("{} comes to {}, which takes no multiplication.", |s| s.always(s.study, s.id(0), s.written(s.id(0)), &s.terms(1))),
    ("{} is not known to be an integer, and sums of floats round differently from products.", |s| !s.body.variables.integers.contains(s.var(0)) || s.body.all().any(|id| s.may_write(id, s.var(0))) || s.body.variables.is_in_memory(s.var(0))),
    ("{} derives no induction variable from another.", |s| s.now().after.body.statements[s.id(0)] == *s.statement(0)),
    ("Both operands of {} change in the loop.", |s| s.evaluated(s.id(0))[..2].iter().all(|it| s.code_of(s.innermost()).any(|id| s.may_write(id, it.var().unwrap())))),
    ("{} is no induction variable there: {} may write it, and that is no even step.", |s| s.may_write(s.id(1), s.var(0)) && s.shares_loop(s.id(1)) && (s.body.variables.is_in_memory(s.var(0)) || !s.is_step(s.innermost(), s.id(1), s.var(0)))),
    ("At {}, {} may not have been worked out since {} last changed.", |s| {
        let inside: Vec<_> = s.code_of(s.innermost()).collect();
        s.last_before(s.id(0), |id| !inside.contains(&id) || s.may_write(id, s.var(1)) || s.may_write(id, s.var(2))).into_iter().any(|id| id.is_none_or(|id| !inside.contains(&id) || !s.may_write(id, s.var(1))))
    }),
];

impl Said<'_> {
    pub fn loop_at(&self, header: BlockId) -> BTreeSet<BlockId> {
        let latches: Vec<_> =
            self.cfg.predecessors(header).filter(|&from| self.dominates(header, from)).collect();
        self.loop_through(header, &latches)
    }

    /// The natural loop of some of the back edges to a header.
    pub fn loop_through(&self, header: BlockId, latches: &[BlockId]) -> BTreeSet<BlockId> {
        let above = |block| {
            self.cfg
                .predecessors(block)
                .filter(move |&from| block != header && self.cfg.blocks[from].reachable)
        };
        closure(latches.iter().copied().chain(latches.first().map(|_| header)), above)
    }

    pub fn leaves(&self, header: BlockId, block: BlockId) -> bool {
        let inside = self.loop_at(header);
        inside.contains(&block)
            && (self.cfg.blocks[block].can_exit()
                || self.cfg.successors(block).any(|to| !inside.contains(&to)))
    }

    fn code_of(&self, header: BlockId) -> impl Iterator<Item = StmtId> {
        self.loop_at(header).into_iter().flat_map(|block| self.body.each(block))
    }

    /// The headers of the loops around the line.
    fn around(&self) -> impl Iterator<Item = BlockId> {
        self.body
            .layout()
            .filter(|&header| self.loop_at(header).contains(&self.body.homes[self.line()]))
    }

    fn innermost(&self) -> BlockId {
        self.around().min_by_key(|&header| self.loop_at(header).len()).unwrap()
    }

    fn in_some_loop(&self, holds: impl Fn(BlockId) -> bool) -> bool {
        self.around().any(holds)
    }

    fn shares_loop(&self, other: StmtId) -> bool {
        self.in_some_loop(|header| self.code_of(header).any(|id| id == other))
    }

    fn can_precede(&self, other: StmtId, id: StmtId) -> bool {
        self.in_some_loop(|header| {
            self.first_from(Point::top(header), |it| it == other || it == id).contains(&Some(other))
        })
    }

    fn evaluated(&self, id: StmtId) -> Vec<Term> {
        self.body.statements[id].terms().cloned().collect()
    }

    fn written(&self, id: StmtId) -> VarId {
        self.body.statements[id].assignment().unwrap().0
    }

    /// The writes that reach a statement, of the variables that the loop writes.
    fn feeders(&self, header: BlockId, id: StmtId) -> BTreeSet<Option<StmtId>> {
        let operands = self.evaluated(id).into_iter().filter_map(|term| term.var());
        let changing =
            operands.filter(|&var| self.code_of(header).any(|other| self.may_write(other, var)));
        changing.flat_map(|var| self.last_before(id, |other| self.may_write(other, var))).collect()
    }

    /// The least set that the definition allows. A copy into or out of an array is in none.
    fn is_invariant(&self, header: BlockId, id: StmtId) -> bool {
        let (code, mut marked): (Vec<_>, _) = (self.code_of(header).collect(), BTreeSet::new());
        let filled: Vec<_> = code
            .iter()
            .flat_map(|&id| self.body.statements[id].places())
            .filter_map(Place::holder)
            .collect();
        let qualifies = |id: StmtId, marked: &BTreeSet<Option<StmtId>>| {
            let Some((var, value)) = self.body.statements[id].assignment() else { return false };
            let is_fed = |var| {
                let writes = self.last_before(id, |other| self.may_write(other, var));
                !code.iter().any(|&other| self.may_write(other, var))
                    || writes.len() == 1 && writes.is_subset(marked)
            };
            let stores = |&other: &StmtId| {
                self.body.effects(other).conduct.stores
                    || !self
                        .body
                        .writes(other)
                        .within(&self.body.variables.address_taken)
                        .is_empty()
            };
            let is_stored = |other: &StmtId| {
                stores(other)
                    && value.terms.iter().any(|it| it.conduct().loads)
                    && self.may_change(*other, &value.terms)
            };
            value.terms.iter().all(Term::is_understood)
                && value.terms.iter().filter_map(Term::var).all(is_fed)
                && !code.iter().any(is_stored)
                && !stores(&id)
                && value
                    .as_var()
                    .is_none_or(|source| !filled.contains(&source) && !filled.contains(&var))
        };
        while let Some(&next) =
            code.iter().find(|&&id| !marked.contains(&Some(id)) && qualifies(id, &marked))
        {
            marked.insert(Some(next));
        }
        marked.contains(&Some(id))
    }

    fn is_step(&self, header: BlockId, id: StmtId, var: VarId) -> bool {
        let mut terms = self.evaluated(id);
        if let [Term::Var(source)] = terms[..]
            && let Some(above) = self.before(id).offset.checked_sub(1)
        {
            let above = self.body.code(self.body.homes[id])[above];
            terms = self.body.statements[above]
                .assignment()
                .filter(|it| it.0 == source && source != var)
                .map_or(terms, |it| it.1.terms.to_vec());
        }
        let is_steady = |term: &Term| {
            matches!(term, Term::Constant(Constant::Integer(_)))
                || term
                    .var()
                    .is_some_and(|it| !self.code_of(header).any(|id| self.may_write(id, it)))
        };
        self.body.statements[id].assignment().is_some_and(|it| it.0 == var)
            && match &terms[..] {
                [Term::Var(own), by, Term::Binary(BinaryOp::Add | BinaryOp::Subtract)]
                    if *own == var =>
                {
                    is_steady(by)
                }
                [by, Term::Var(own), Term::Binary(BinaryOp::Add)] => *own == var && is_steady(by),
                _ => false,
            }
    }

    fn outlives(&self, header: BlockId, var: VarId) -> bool {
        let inside = self.loop_at(header);
        inside.iter().any(|&block| {
            self.cfg.blocks[block].can_exit() && self.study.at_exit.contains(var)
                || self
                    .cfg
                    .successors(block)
                    .any(|to| !inside.contains(&to) && self.live.result(to, Side::In).contains(var))
        })
    }

    /// Whether the formula of the first noun grows with the variable of the second.
    fn rises(&self) -> bool {
        let at = |value| {
            let values = [Constant::Integer(value), Constant::Integer(3)];
            let Some(Constant::Integer(result)) = Constant::fold(&self.terms(0), |var| {
                Some(&values[usize::from(var != self.var(1))])
            }) else {
                panic!()
            };
            result
        };
        at(1) < at(2)
    }

    /// Whether, on a run with integers, `var` equals a formula each time that a statement has run.
    fn always(&self, study: &tacflow::Study, id: StmtId, var: VarId, formula: &[Term]) -> bool {
        let given = inputs(&[
            ("a", "1,2"),
            ("b", "2,1"),
            ("c", "3,3"),
            ("x", "2,0"),
            ("g", "4"),
            ("n", "3"),
            ("t1", "1"),
            ("t11", "2"),
            ("m", "[1,2,0,3,1,2,0,3,1,1]"),
        ]);
        let functions = study.program.with(&study.body);
        let mut machine = Machine::new(&functions, &study.body, &given, 400).unwrap();
        while let Some(ran) = machine.position().map(|at| study.body.at(at))
            && machine.step_over().is_ok()
        {
            let values: Vec<_> = study
                .body
                .variables
                .each()
                .map(|it| machine.variable(it)?.integer().map(Constant::Integer))
                .collect();
            let expected = Constant::fold(formula, |it| values[it.index()].as_ref());
            if ran == id
                && expected.is_some()
                && values[var.index()].is_some()
                && expected != values[var.index()]
            {
                return false;
            }
        }
        true
    }
}
