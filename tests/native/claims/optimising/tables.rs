//! Value numbering, against a run of the block on arbitrary values.

use tacflow::dataflow::Side;
use tacflow::ir::{Arrays, Expr, StmtId, Term, Value};
use tacflow::output::report::DagReport;

use super::super::Check;
use super::super::scene::Said;
use super::values::Values;
use crate::support::*;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} has no operator or load to look up.", |s| { let all = tacflow::ir::Evaluation::of(s.statement(0)); all.free().all(|part| { let term = &all.terms[part.end - 1]; term.arity() == 0 || !term.is_understood() }) }),
    ("{} is a new value: the table does not have its operator on those operands.", |s| {
        let terms = s.terms(0);
        let is_after_call = s.body.statements[s.line()].terms().any(|term| !term.conduct().is_pure());
        let decider = s.above().into_iter().rev().find(|&id| s.computes(id, &terms) || s.may_change(id, &terms) || s.body.effects(id).conduct.stores);
        is_after_call || decider.is_none_or(|id| s.may_change(id, &terms) || s.body.effects(id).conduct.stores)
    }),
    ("{} is a new value: {} may have changed memory since it was last loaded.", |s| {
        let effects = s.body.effects(s.id(1));
        (s.above().contains(&s.id(1)) || s.id(1) == s.line()) && (effects.conduct.stores || !effects.writes.within(&s.body.variables.address_taken).is_empty())
    }),
    ("{} is in the table: {} has computed that value.", |s| s.values_of(0).iter().any(|value| s.numbered().terms[&s.id(1)].contains(value))),
    ("{} is of constants, and comes to {}.", |s| s.values_of(0).contains(&Value::from(s.terms(1)[0].constant().unwrap()).to_string())),
    ("{} needs no node of its own, since {}.", |s| {
        let all = &s.numbered().terms[&s.line()];
        s.has_operator_of(s.words(1)) && s.values_of(0).iter().any(|value| if s.words(1).ends_with('0') { value == "0" } else { all.iter().filter(|it| *it == value).count() > 1 })
    }),
    ("{} may be written at {}, and so {leaves its|leave their} old {node|nodes}.", |s| s.all(0, |var| {
        (s.may_write(s.id(1), var) || s.body.effects(s.id(1)).conduct.stores) && s.above().iter().any(|&id| s.body.writes(id).contains(var))
    })),
    ("{} computes {} too, but then {}.", |s| {
        let place = |id| s.above().iter().position(|&it| it == id).unwrap();
        s.computes(s.id(0), &s.terms(1)) && s.may_change(s.clause().id(0), &s.terms(1)) && place(s.id(0)) <= place(s.clause().id(0))
    }),
    ("A value that {} computes is wanted again when no variable holds it, so a temporary keeps it.", |s| s.is_block_kept()),
    ("{} can take each value from the variable that has held it longest, or as a constant.", |s| s.is_block_kept()),
    ("{} tests the opposite of a value that is at hand, so it can test that, and jump on the other outcome.", |s| s.is_block_kept()),
    ("What {} writes is not read in the rest of {}, and is not live after it.", |s| s.body.homes[s.id(0)] == s.block(1) && s.body.writes(s.id(0)).within(&s.live_at(s.after(s.id(0)))).is_empty()),
    ("{} only copies the value of {}, whose own name is not needed, so that can compute it under the other.", |s| {
        s.statement(0).assignment().unwrap().1.as_var() == Some(s.statement(1).assignment().unwrap().0) && s.is_block_kept()
    }),
    ("The plain DAG of {} has {} and {}, leaves included.", |s| {
        let name = s.study.name(s.block(0));
        let nodes = DagReport::of(s.study).unwrap().blocks.into_iter().find(|block| block.name == name).unwrap().nodes;
        (nodes.len(), nodes.iter().map(|node| node.operands.len()).sum()) == (s.number(1), s.number(2))
    }),
    ("With constants folded and the identities, that of {} has {} and {}.", |s| s.number(2) <= s.clause().number(2) && s.number(1) <= s.clause().number(1)),
];

impl Said<'_> {
    fn numbered(&self) -> Values {
        Values::of(self.body, self.body.homes[self.line()])
    }

    fn above(&self) -> Vec<StmtId> {
        self.body.code(self.body.homes[self.line()])[..self.before(self.line()).offset].to_vec()
    }

    /// The value of each occurrence in the line of the expression that a noun writes.
    fn values_of(&self, noun: usize) -> Vec<String> {
        let (terms, part): (Vec<Term>, _) =
            (self.body.statements[self.line()].terms().cloned().collect(), self.terms(noun));
        let ends = Expr::starts(&terms)
            .into_iter()
            .enumerate()
            .filter(|&(end, start)| terms[start..=end] == part);
        ends.map(|(end, _)| self.numbered().terms[&self.line()][end].clone()).collect()
    }

    /// Whether the step leaves the block with the same effects, and the same in what is live after it.
    fn is_block_kept(&self) -> bool {
        let (block, arrays) = (self.body.homes[self.line()], Arrays::of(self.body));
        let [before, after] =
            [self.body, &self.now().after.body].map(|body| Values::given(body, block, &arrays));
        let value = |values: &Values, var| Value::from(&values.variable(var)).to_string();
        before.effects == after.effects
            && self
                .live
                .result(block, Side::Out)
                .iter()
                .all(|var| value(&before, var) == value(&after, var))
    }
}
