//! Expressions as statements that can be run.

use super::{Rule, Translator};
use crate::ir::{
    Access, Action, Arguments, BinaryOp, Builtin, Constant, Expr, Place, Scalar, Span, Term,
    UnaryOp, VarId,
};
use crate::syntax::structured::tree::{Node, Shape, Size, Storage};

/// With more operands than this still to come, they are not searched for what they assign.
const MOST_SEARCHED: usize = 16;

pub fn integer(value: i64) -> Expr {
    Term::Constant(Constant::Integer(value)).into()
}

impl Node {
    /// Whether it takes statements of its own, or may change something.
    pub(super) fn has_effects(&self) -> bool {
        self.writes || self.calls || self.is_lazy
    }

    /// The rule by which its value gets a temporary.
    fn rule(&self) -> Rule {
        match &self.shape {
            Shape::Apply(Term::Call(..), _) => Rule::Call,
            Shape::Apply(Term::Convert(Scalar::Double | Scalar::Signed(64), _), _) => {
                Rule::Conversion
            }
            Shape::Scaled(BinaryOp::Multiply, ..) => Rule::Offset,
            Shape::Address(_) => Rule::Address,
            _ if self.is_place() => {
                if self.ty.is_aggregate() {
                    Rule::Address
                } else {
                    Rule::Load
                }
            }
            Shape::Sequence(all) => all[all.len() - 1].rule(),
            _ => Rule::Operator,
        }
    }
}

impl Translator<'_> {
    /// Its value, with its last operation still to be done.
    pub(super) fn value(&mut self, node: &Node) -> Expr {
        match &node.shape {
            Shape::Constant(constant) => Term::Constant(constant.clone()).into(),
            Shape::Old => self.given[0].clone(),
            Shape::Operand => self.given[1].clone(),
            Shape::Variable(_) | Shape::Element(_) | Shape::Pointee(_) | Shape::Field(..) => {
                self.load(node)
            }
            Shape::Address(place) => self.address(place),
            Shape::Apply(term, operands) => self.apply(term, operands, node.span),
            Shape::Chain(first, links) => {
                self.chain(first, links.iter().map(|link| (link.op, &link.right)))
            }
            Shape::Logic(is_and, all) if self.is_computed(node) => {
                let op = if *is_and { BinaryOp::And } else { BinaryOp::Or };
                self.chain(&all[0], all[1..].iter().map(|operand| (op, operand)))
            }
            Shape::Logic(..) => self.choose(
                node,
                [1, 0].map(|truth| Node::integer(truth, node.span)).each_ref(),
                true,
            ),
            Shape::Choice(all) => self.choose(&all[0], [&all[1], &all[2]], true),
            Shape::Sequence(all) => {
                all[..all.len() - 1].iter().for_each(|each| self.discard(each));
                self.value(&all[all.len() - 1])
            }
            Shape::Assign(assignment) => self.assign(assignment, node.span, true),
            Shape::Scaled(op, count, size) => self.scaled(*op, count, *size),
            Shape::Elements(all) => self.elements(all, node.span),
            Shape::Input => {
                let var = self.temporary();
                self.transput(Action::Read([Place::Var(var)].into()), node.span);
                Term::Var(var).into()
            }
            Shape::Read(all) | Shape::Print(all, _) => {
                self.discard(node);
                integer(all.len() as i64)
            }
        }
    }

    /// Its value, as an operand of something else.
    pub(super) fn operand(&mut self, node: &Node) -> Expr {
        let value = self.value(node);
        self.simplified(value, node.rule(), node.span)
    }

    /// `value`, or in three-address code a temporary that holds it.
    pub(super) fn simplified(&mut self, value: Expr, rule: Rule, span: Span) -> Expr {
        let is_simple = matches!(&*value.terms, [Term::Var(_) | Term::Constant(_)]);
        if self.splits && !is_simple { self.kept(value, rule, span) } else { value }
    }

    /// A new temporary that holds `value`.
    pub(super) fn kept(&mut self, value: Expr, rule: Rule, span: Span) -> Expr {
        let var = self.temporary();
        self.emit(Action::Assign(Place::Var(var), value), span);
        self.step(rule, span, &[]);
        Term::Var(var).into()
    }

    /// `value`, or a copy of it if evaluating what comes `later` could change it.
    pub(super) fn held(&mut self, value: Expr, later: &[Node], span: Span) -> Expr {
        let disturbs = |node: &Node| node.writes || node.is_lazy || node.calls && self.splits;
        let is_safe = match *value.terms {
            [Term::Constant(_) | Term::AddressOf(_)] => true,
            [Term::Var(var)] if var.index() >= self.symbols.len() => true,
            _ if later.len() > MOST_SEARCHED => false,
            [Term::Var(var)] => {
                !later.iter().any(|node| disturbs(node) && self.may_change(node, var))
            }
            _ => !later.iter().any(disturbs),
        };
        if is_safe { value } else { self.kept(value, Rule::Keep, span) }
    }

    fn may_change(&self, node: &Node, var: VarId) -> bool {
        let symbol = self.symbols[var.index()];
        let is_lasting =
            matches!(self.unit.variables[symbol].storage, Storage::Global | Storage::Static);
        let is_written = |place: &Node| {
            if let Shape::Variable(own) = place.shape {
                own == symbol
            } else {
                self.unit.points_to_variables
            }
        };
        let itself = match &node.shape {
            Shape::Assign(assignment) => is_written(&assignment.place),
            Shape::Read(places) => places.iter().any(is_written),
            Shape::Apply(Term::Call(..), _) => is_lasting || self.unit.points_to_variables,
            _ => false,
        };
        itself
            || node.shape.children().any(|child| child.has_effects() && self.may_change(child, var))
    }

    /// The values of `nodes`, from left to right.
    pub(super) fn operands(&mut self, nodes: &[Node]) -> Vec<Expr> {
        let last_with_effects = nodes.iter().rposition(Node::has_effects).unwrap_or(0);
        let one = |(at, node): (usize, &Node)| {
            let value = self.operand(node);
            self.held(value, &nodes[at + 1..=last_with_effects.max(at)], node.span)
        };
        nodes.iter().enumerate().map(one).collect()
    }

    fn chain<'n>(
        &mut self,
        first: &Node,
        links: impl Iterator<Item = (BinaryOp, &'n Node)>,
    ) -> Expr {
        let (mut terms, mut span, mut rule) =
            (self.value(first).terms.to_vec(), first.span, first.rule());
        for (op, right) in links {
            if self.splits || right.writes || right.is_lazy {
                let left = self.simplified(terms.into(), rule, span);
                terms = self.held(left, std::slice::from_ref(right), span).terms.to_vec();
            }
            terms.extend(self.operand(right).terms.iter().cloned().chain([Term::Binary(op)]));
            (span, rule) =
                (first.span.min(right.span).to(first.span.max(right.span)), Rule::Operator);
        }
        terms.into()
    }

    fn apply(&mut self, term: &Term, operands: &[Node], span: Span) -> Expr {
        let term = match term {
            Term::Convert(Scalar::Double, _) => Term::Unary(UnaryOp::ToFloat),
            Term::Convert(Scalar::Signed(64), _) => Term::Unary(UnaryOp::ToInteger),
            // Wrapping or rounding a result is part of the operation.
            Term::Convert(..) if matches!(operands[0].shape, Shape::Chain(..)) => {
                return Expr::apply(term.clone(), [self.value(&operands[0])]);
            }
            _ => term.clone(),
        };
        let values = self.operands(operands);
        match term {
            Term::Call(name, _)
                if self.level == super::Level::ThreeAddress
                    && !name.starts_with('.')
                    && &*name != "indirect" =>
            {
                let count = Some(values.len() as u32);
                values.into_iter().for_each(|value| self.emit(Action::Argument(value), span));
                Term::Call(name, Arguments::Pushed { count, reversed: false }).into()
            }
            Term::Builtin(Builtin::Length) if self.amount(Size::WORD) > 1 => {
                // An input's last element ends where the next would start.
                let bytes = self.kept(Expr::apply(term, values), Rule::Operator, span);
                let whole = Expr::apply(
                    Term::Binary(BinaryOp::Add),
                    [bytes, integer(Size::WORD.bytes - 1)],
                );
                Expr::apply(
                    Term::Binary(BinaryOp::Divide),
                    [self.kept(whole, Rule::Operator, span), integer(Size::WORD.bytes)],
                )
            }
            _ => Expr::apply(term, values),
        }
    }

    pub(super) fn scaled(&mut self, op: BinaryOp, count: &Node, size: Size) -> Expr {
        match (self.amount(size), &count.shape) {
            (1, _) => self.operand(count),
            (amount, Shape::Constant(Constant::Integer(count))) if op == BinaryOp::Multiply => {
                integer(count.wrapping_mul(amount))
            }
            (amount, _) => Expr::apply(Term::Binary(op), [self.operand(count), integer(amount)]),
        }
    }

    /// `test ? arms[0] : arms[1]`, whose value may not be `wanted`.
    fn choose(&mut self, test: &Node, arms: [&Node; 2], is_wanted: bool) -> Expr {
        let [falses, truths] = self.condition(test, true);
        let (start, result) = (self.expect(&truths), is_wanted.then(|| self.temporary()));
        let arm = |this: &mut Self, node: &Node| match result {
            Some(var) => {
                let value = this.value(node);
                this.emit(Action::Assign(Place::Var(var), value), node.span);
            }
            None => this.discard(node),
        };
        arm(self, arms[0]);
        let over = self.jump(test.span);
        self.patch(&truths, start);
        self.patch(&falses, self.here());
        self.step(Rule::Choice, test.span, &[("nextlist", &[over])]);
        arm(self, arms[1]);
        self.patch(&[over], self.here());
        self.step(Rule::Choice, test.span, &[]);
        result.map_or_else(|| integer(0), |var| Term::Var(var).into())
    }

    fn elements(&mut self, all: &[Node], span: Span) -> Expr {
        let stride = self.amount(Size::WORD);
        let array = Expr::apply(
            Term::Builtin(Builtin::Filled),
            [integer(all.len() as i64 * stride), integer(0)],
        );
        let array = self.kept(array, Rule::Operator, span);
        for (index, node) in (0..).zip(all) {
            let place =
                Expr::apply(Term::Load(Access::Index), [array.clone(), integer(index * stride)]);
            let value = self.operand(node);
            self.emit(Action::Assign(Place::Memory(place), value), node.span);
            self.step(Rule::Assignment, node.span, &[]);
        }
        array
    }

    /// Evaluates `node` for what it does.
    pub(super) fn discard(&mut self, node: &Node) {
        match &node.shape {
            Shape::Assign(assignment) => drop(self.assign(assignment, node.span, false)),
            Shape::Sequence(all) => all.iter().for_each(|each| self.discard(each)),
            Shape::Choice(all) => drop(self.choose(&all[0], [&all[1], &all[2]], false)),
            Shape::Read(places) => self.read(places, node.span),
            Shape::Print(all, on_one_line) => {
                let values = self.operands(all);
                self.transput(Action::Print(values.into(), *on_one_line), node.span);
            }
            Shape::Constant(_) | Shape::Variable(_) => {}
            _ => {
                let value = self.value(node);
                match value.terms.last() {
                    Some(last) if self.splits && last.conduct().is_pure() => {
                        drop(self.simplified(value, node.rule(), node.span))
                    }
                    _ => {
                        self.emit(Action::Evaluate(value), node.span);
                        self.step(Rule::Call, node.span, &[]);
                    }
                }
            }
        }
    }

    pub(super) fn transput(&mut self, action: Action, span: Span) {
        self.emit(action, span);
        self.step(Rule::Transput, span, &[]);
    }
}
