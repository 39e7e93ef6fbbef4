//! Conditions as jumps.

use super::{Level, Rule, Translator};
use crate::ir::{Action, Flow, Statement, Term, UnaryOp, Value};
use crate::syntax::structured::tree::{Node, Origin, Shape, Storage, Test};
use crate::syntax::{Branches, Conditions};

/// The holes of a condition's jumps: first those for when it is false, and then for true.
pub type Exits = [Vec<usize>; 2];

impl Translator<'_> {
    /// A whole test. Where no jump is taken, control falls through with the outcome `falls`.
    pub(super) fn test(&mut self, test: &Test, falls: bool) -> Exits {
        self.traced(&test.origin, |this| this.condition(&test.node, falls))
    }

    pub(super) fn condition(&mut self, node: &Node, falls: bool) -> Exits {
        let separates = match self.level {
            Level::AsWritten { separates_tests } => separates_tests && node.is_lazy,
            Level::Plain => node.is_lazy,
            Level::ThreeAddress => !self.is_computed(node),
        };
        match &node.shape {
            Shape::Logic(is_and, operands) if separates => self.logic(*is_and, operands, falls),
            Shape::Apply(Term::Unary(UnaryOp::Not), operand) if separates => {
                let [truths, falses] = self.condition(&operand[0], !falls);
                self.conclude(Rule::Not, node, [falses, truths])
            }
            _ => {
                let exits = self.comparison(node, falls);
                self.conclude(Rule::Test, node, exits)
            }
        }
    }

    /// `a && b && …`. Each operand that does not settle it leads to the next.
    fn logic(&mut self, is_and: bool, operands: &[Node], falls: bool) -> Exits {
        let (onward, settled) = (usize::from(is_and), usize::from(!is_and));
        let mut exits = self.condition(&operands[0], is_and);
        for (at, operand) in operands.iter().enumerate().skip(1) {
            let start = self.expect(&exits[onward]);
            let mut own =
                self.condition(operand, if at + 1 == operands.len() { falls } else { is_and });
            let earlier = std::mem::replace(&mut exits[onward], std::mem::take(&mut own[onward]));
            self.patch(&earlier, start);
            exits[settled].append(&mut own[settled]);
            let lists = [("truelist", &exits[1][..]), ("falselist", &exits[0][..])];
            self.step(
                if is_and { Rule::And } else { Rule::Or },
                operands[0].span.to(operand.span),
                &lists,
            );
        }
        exits
    }

    fn conclude(&mut self, rule: Rule, node: &Node, exits: Exits) -> Exits {
        self.step(rule, node.span, &[("truelist", &exits[1]), ("falselist", &exits[0])]);
        exits
    }

    /// A condition that is tested as a whole.
    fn comparison(&mut self, node: &Node, falls: bool) -> Exits {
        let (mut exits, branches, start) =
            (Exits::default(), self.conventions.branches, self.here());
        if let Shape::Constant(constant) = &node.shape
            && self.level == Level::ThreeAddress
        {
            let outcome = Value::from(constant).is_true();
            if outcome != falls || branches != Branches::IfFalse {
                exits[usize::from(outcome)].push(self.jump(node.span));
            }
            return exits;
        }
        let is_comparison = matches!(&node.shape, Shape::Chain(_, links) if links[links.len() - 1].op.is_comparison());
        let (action, test) = match self.level {
            Level::AsWritten { .. } => self.whole_test(node),
            _ if is_comparison && self.conventions.conditions == Conditions::Jumps => {
                (Action::Nothing, self.value(node))
            }
            _ => (Action::Nothing, self.operand(node)),
        };
        let jump_on = !falls || branches != Branches::IfFalse;
        let target = *exits[usize::from(jump_on)].push_mut(self.hole());
        let otherwise = (branches == Branches::TwoWay).then(|| *exits[0].push_mut(self.hole()));
        self.emit(
            Statement { action, flow: Flow::Branch { test, jump_on, target, otherwise } },
            node.span,
        );
        self.trace(start, &Origin { span: node.span, ..Origin::default() });
        if branches == Branches::Pair {
            exits[0].push(self.jump(node.span));
        }
        exits
    }

    /// Whether `node` is a truth value that is computed without a jump. An operand of `&&` or `||`
    /// that may not be evaluated can be only if that does no harm.
    pub(super) fn is_computed(&self, node: &Node) -> bool {
        self.conventions.conditions == Conditions::Values
            && match &node.shape {
                Shape::Logic(_, operands) => {
                    operands[1..].iter().all(|operand| self.is_harmless(operand))
                }
                _ => node.shape.children().all(|child| !child.is_lazy || self.is_computed(child)),
            }
    }

    fn is_harmless(&self, node: &Node) -> bool {
        use crate::ir::BinaryOp::{Divide, Power, Remainder};
        let is_itself = match &node.shape {
            Shape::Variable(symbol) => {
                let variable = &self.unit.variables[*symbol];
                !variable.starts_unset || variable.storage != Storage::Local
            }
            Shape::Chain(_, links) => {
                links.iter().all(|link| !matches!(link.op, Divide | Remainder | Power))
            }
            Shape::Constant(_)
            | Shape::Logic(..)
            | Shape::Apply(Term::Unary(_) | Term::Convert(..), _) => true,
            _ => false,
        };
        is_itself
            && node.ty.pointee().is_none()
            && node.shape.children().all(|child| self.is_harmless(child))
    }
}
