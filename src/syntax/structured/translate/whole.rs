//! Expressions as they are written: each statement stays one, over the user's own variables. One
//! that does several things in turn becomes a [`Compound`].

use std::mem;

use super::Translator;
use crate::ir::{
    Access, Action, Builtin, Compound, Expr, Flow, Form, Part, Place, Span, Statement, Target,
    Term, UnaryOp, VarId,
};
use crate::syntax::structured::tree::{Assignment, Node, Shape, Symbol, Type};

/// No more than so many `++` of one statement are put off to its end.
const MOST_DEFERRED: usize = 8;

type Terms = Vec<Term>;

impl Translator<'_> {
    /// What a statement does, unless that is only to a hidden variable.
    pub(super) fn whole_action(&self, node: &Node) -> Option<Action> {
        let mut parts = Parts::of(self, node);
        parts.discard(node);
        let mut all = parts.finish();
        match &all[..] {
            [] => None,
            [Part { is_certain: true, code }] if !code.is_terminator() => {
                all.pop().map(|only| only.code.action)
            }
            _ => Some(self.compound(all, self.origin.span)),
        }
    }

    /// What a test does first, and what it then tests.
    pub(super) fn whole_test(&self, node: &Node) -> (Action, Expr) {
        let mut parts = Parts::of(self, node);
        parts.test(node);
        let is_hidden = |operand: &Node| matches!(operand.shape, Shape::Variable(symbol) if !self.variables.contains_key(&symbol));
        match parts.finish() {
            only if only.len() == 1
                && !node.has_parts()
                && !node.shape.children().any(is_hidden) =>
            {
                (Action::Nothing, only[0].code.flow.value().cloned().unwrap_or_default())
            }
            all => (self.compound(all, node.span), Term::unknown().into()),
        }
    }

    /// The same, for a value that is returned or switched on.
    pub(super) fn whole_value(&self, node: &Node) -> (Action, Expr) {
        let mut parts = Parts::of(self, node);
        let value = parts.terms(node);
        if parts.done.is_empty() && parts.deferred.is_empty() {
            return (Action::Nothing, value.into());
        }
        parts.evaluate(value);
        (self.compound(parts.finish(), node.span), Term::unknown().into())
    }

    fn compound(&self, parts: Vec<Part>, span: Span) -> Action {
        Action::Compound(Compound { parts, text: self.quoted(span).into() }.into())
    }

    /// What a call comes to. A function of the library touches only its arguments.
    fn called(&self, term: &Term) -> Term {
        let Term::Call(name, _) = term else { return term.clone() };
        let form = match &**name {
            _ if self.defined.contains(&**name) => return term.clone(),
            "printf" | "puts" | "putchar" | "assert" | "fprintf" => Form::Use,
            "abs" | "labs" | "fabs" | "sqrt" | "pow" | "floor" | "ceil" | "min" | "max"
            | "strlen" | "strcmp" => Form::Function,
            "scanf" | "gets" | "fgets" | "sprintf" | "strcpy" | "strcat" | "memset" | "memcpy" => {
                Form::Instruction
            }
            _ => return term.clone(),
        };
        Term::opaque(form, name, term.arity())
    }
}

impl Node {
    fn has_parts(&self) -> bool {
        self.writes || self.is_lazy
    }

    fn mentions(&self, symbol: Symbol) -> usize {
        let own = usize::from(matches!(self.shape, Shape::Variable(own) if own == symbol));
        own + self.shape.children().map(|child| child.mentions(symbol)).sum::<usize>()
    }
}

/// The parts of one statement, as they are found.
struct Parts<'a> {
    translator: &'a Translator<'a>,
    whole: &'a Node,
    done: Vec<Part>,
    /// What `x++` does, where nothing else names `x` and so the old value can be used by name.
    deferred: Vec<Part>,
    is_certain: bool,
    /// What an uncertain operand has written so far. Reading it there takes nothing from outside.
    written: Vec<VarId>,
    given: [Terms; 2],
}

impl<'a> Parts<'a> {
    fn of(translator: &'a Translator, whole: &'a Node) -> Self {
        Self {
            translator,
            whole,
            done: Vec::new(),
            deferred: Vec::new(),
            is_certain: true,
            written: Vec::new(),
            given: Default::default(),
        }
    }

    fn finish(mut self) -> Vec<Part> {
        self.done.append(&mut self.deferred);
        self.done
    }

    fn add(&mut self, code: impl Into<Statement>) {
        let part = Part { code: code.into(), is_certain: self.is_certain };
        self.written.extend(part.code.assigned().filter(|_| !part.is_certain));
        self.done.push(part);
    }

    /// Adds the evaluation of `value`, unless nothing is left of that.
    fn evaluate(&mut self, value: Terms) {
        if value != [Term::unknown()] {
            self.add(Action::Evaluate(value.into()));
        }
    }

    /// Does `what` as something that may not be done.
    fn perhaps(&mut self, what: impl FnOnce(&mut Self)) {
        let (was_certain, written) =
            (mem::replace(&mut self.is_certain, false), self.written.len());
        what(self);
        self.is_certain = was_certain;
        self.written.truncate(written);
    }

    fn test(&mut self, node: &Node) {
        match &node.shape {
            Shape::Logic(_, all) => {
                self.test(&all[0]);
                self.perhaps(|this| all[1..].iter().for_each(|operand| this.test(operand)));
            }
            Shape::Apply(Term::Unary(UnaryOp::Not), operand) if node.is_lazy => {
                self.test(&operand[0])
            }
            _ => {
                let test = self.terms(node).into();
                self.add(Flow::Branch {
                    test,
                    jump_on: true,
                    target: Target::Exit,
                    otherwise: None,
                });
            }
        }
    }

    fn discard(&mut self, node: &Node) {
        match &node.shape {
            Shape::Assign(assignment) => drop(self.assign(assignment, false)),
            Shape::Sequence(all) => all.iter().for_each(|each| self.discard(each)),
            _ => {
                let value = self.terms(node);
                self.evaluate(value);
            }
        }
    }

    /// Adds the parts of `node`, and returns what is left to evaluate after them.
    fn terms(&mut self, node: &Node) -> Terms {
        match &node.shape {
            Shape::Constant(constant) => return vec![Term::Constant(constant.clone())],
            Shape::Variable(symbol) => {
                let var =
                    self.translator.variables.get(symbol).filter(|var| !self.written.contains(var));
                return vec![var.map_or_else(Term::unknown, |&var| Term::Var(var))];
            }
            Shape::Old => return self.given[0].clone(),
            Shape::Operand => return self.given[1].clone(),
            Shape::Apply(Term::Builtin(Builtin::Length), array) => {
                return self.applied(Term::Load(Access::Field("length".into())), array);
            }
            Shape::Apply(term, operands) => {
                return self.applied(self.translator.called(term), operands);
            }
            Shape::Chain(first, links) => {
                let first = self.terms(first);
                return links.iter().fold(first, |mut left, link| {
                    let right = self.after(&mut left, |this| this.terms(&link.right));
                    left.extend(right.into_iter().chain([Term::Binary(link.op)]));
                    left
                });
            }
            Shape::Sequence(all) => {
                all[..all.len() - 1].iter().for_each(|each| self.discard(each));
                return self.terms(&all[all.len() - 1]);
            }
            Shape::Assign(assignment) => return self.assign(assignment, true),
            Shape::Element(both) => {
                let mut terms = self.applied(Term::Load(Access::Index), &both[..]);
                // A string is indexed as it is, though a run makes an array of it first.
                terms.retain(|term| *term != Term::Builtin(Builtin::Characters));
                return terms;
            }
            Shape::Pointee(pointer) => {
                return self.applied(Term::Load(Access::Pointer), std::slice::from_ref(pointer));
            }
            Shape::Field(..) if matches!(node.ty, Type::Array(..)) => return self.address(node),
            Shape::Field(owner, name, _) => {
                return self
                    .applied(Term::Load(Access::Field(name.clone())), std::slice::from_ref(owner));
            }
            Shape::Address(place) => return self.address(place),
            Shape::Scaled(_, count, _) => return self.terms(count),
            Shape::Elements(all) => {
                return self.applied(Term::opaque(Form::New(0), "array", all.len()), all);
            }
            Shape::Input => return vec![Term::opaque(Form::Use, "input", 0)],
            Shape::Logic(..) => self.test(node),
            Shape::Choice(all) => {
                self.test(&all[0]);
                all[1..].iter().for_each(|arm| self.perhaps(|this| this.discard(arm)));
            }
            Shape::Read(all) => self.read(all),
            Shape::Print(all, on_one_line) => {
                let values = self.each(all).into_iter().map(Expr::from).collect();
                self.add(Action::Print(values, *on_one_line));
            }
        }
        vec![Term::unknown()]
    }

    /// What `later` gives. If that has parts, what was left of an `earlier` operand goes before them.
    fn after<T>(&mut self, earlier: &mut Terms, later: impl FnOnce(&mut Self) -> T) -> T {
        let (start, outcome) = (self.done.len(), later(self));
        if self.done.len() > start && !matches!(earlier[..], [Term::Constant(_)]) {
            let code = Action::Evaluate(mem::replace(earlier, vec![Term::unknown()]).into()).into();
            self.done.insert(start, Part { code, is_certain: self.is_certain });
        }
        outcome
    }

    fn each(&mut self, nodes: &[Node]) -> Vec<Terms> {
        let last_with_parts = nodes.iter().rposition(Node::has_parts).unwrap_or(0);
        let one = |(at, node): (usize, &Node)| {
            let value = self.terms(node);
            let is_disturbed = at < last_with_parts && (nodes.len() > 2 || !self.defers(&nodes[1]));
            if is_disturbed && !matches!(value[..], [Term::Constant(_)]) {
                self.evaluate(value);
                return vec![Term::unknown()];
            }
            value
        };
        nodes.iter().enumerate().map(one).collect()
    }

    fn applied(&mut self, term: Term, operands: &[Node]) -> Terms {
        self.each(operands).into_iter().flatten().chain([term]).collect()
    }

    fn address(&mut self, place: &Node) -> Terms {
        let within = |this: &mut Self, whole: &Node| {
            if whole.ty.is_aggregate() && whole.is_place() {
                this.address(whole)
            } else {
                this.terms(whole)
            }
        };
        match &place.shape {
            // An array is not its variable's value, but where that points.
            Shape::Variable(symbol) if !matches!(place.ty, Type::Array(..)) => {
                vec![Term::AddressOf(self.translator.variables[symbol])]
            }
            Shape::Pointee(pointer) => self.terms(pointer),
            Shape::Element(both) => {
                let mut array = within(self, &both[0]);
                let index = self.after(&mut array, |this| this.terms(&both[1]));
                [array, index, vec![Term::Builtin(Builtin::Element)]].concat()
            }
            Shape::Field(owner, name, _) => {
                [within(self, owner), vec![Term::opaque(Form::FieldAddress, name, 1)]].concat()
            }
            _ => self.terms(place),
        }
    }

    /// The place that `node` names, unless it is a hidden variable.
    fn place(&mut self, node: &Node) -> Option<Place> {
        match &node.shape {
            Shape::Variable(symbol) => {
                self.translator.variables.get(symbol).map(|&var| Place::Var(var))
            }
            Shape::Field(owner, name, _) => Some(Place::Memory(
                self.applied(Term::Load(Access::Field(name.clone())), std::slice::from_ref(owner))
                    .into(),
            )),
            _ => Some(Place::Memory(self.terms(node).into())),
        }
    }

    fn read(&mut self, nodes: &[Node]) {
        for run in nodes.chunk_by(|a, b| {
            matches!((&a.shape, &b.shape), (Shape::Variable(_), Shape::Variable(_)))
        }) {
            let places = run.iter().filter_map(|node| self.place(node)).collect();
            self.add(Action::Read(places));
        }
    }

    /// Whether `node` is an `x++` that can wait for the end of the statement.
    fn defers(&self, node: &Node) -> bool {
        matches!(&node.shape, Shape::Assign(assignment) if self.can_wait(assignment))
    }

    fn can_wait(&self, assignment: &Assignment) -> bool {
        let Shape::Variable(symbol) = assignment.place.shape else { return false };
        assignment.gives_old
            && self.deferred.len() < MOST_DEFERRED
            && self.done.len() < MOST_DEFERRED
            && self.whole.mentions(symbol) == 1
    }

    fn assign(&mut self, assignment: &Assignment, is_wanted: bool) -> Terms {
        let Assignment { place: target, operand, combined, gives_old } = assignment;
        if matches!((&operand.shape, combined), (Shape::Input, None)) {
            self.read(std::slice::from_ref(target));
            return vec![Term::unknown()];
        }
        let mut value = self.terms(operand);
        let Some(place) = self.after(&mut value, |this| this.place(target)) else {
            if !matches!(operand.shape, Shape::Constant(_)) {
                self.evaluate(value);
            }
            return vec![Term::unknown()];
        };
        let old = match &place {
            Place::Var(_) => self.terms(target),
            Place::Memory(load) => load.terms.to_vec(),
        };
        if let Some(combined) = combined {
            self.given = [old.clone(), value];
            value = self.terms(combined);
        }
        let (var, action) = (place.var(), Action::Assign(place, value.into()));
        if is_wanted && self.can_wait(assignment) {
            self.deferred.push(Part { code: action.into(), is_certain: self.is_certain });
            return old;
        }
        self.add(action);
        vec![var.filter(|_| self.is_certain && !gives_old).map_or_else(Term::unknown, Term::Var)]
    }
}
