//! Statements. Each hands on its next list: the holes that wait for whatever follows it.

use std::mem;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Level, Rule, Translator};
use crate::ir::{self, Action, Arm, Constant, Expr, Flow, Span, Term};
use crate::syntax::structured::tree::{Ending, Loop, Node, Origin, Statement, Test};
use crate::syntax::{Branches, LoopTest, Targets};

type Holes = Vec<usize>;

impl<'a> Translator<'a> {
    pub(super) fn function(&mut self) {
        let (next, end) = (self.sequence(&self.function.body), self.here());
        let span = self
            .log
            .steps
            .last()
            .map(|last| last.span)
            .filter(|_| self.function.span == Span::default())
            .unwrap_or(self.function.span);
        self.patch(&next, end);
        self.origin = Origin::default();
        match self.function.ending {
            _ if !self.is_reached() || self.level < Level::Plain => {}
            Ending::Fragment | Ending::Return if self.level == Level::Plain => {}
            Ending::Fragment if self.landing != Some(end) => {}
            Ending::Fragment => {
                self.emit(
                    if self.conventions.targets == Targets::Labels {
                        Action::Label
                    } else {
                        Action::Nothing
                    },
                    span,
                );
                self.step(Rule::Next, span, &[]);
            }
            _ => {
                self.emit(Flow::Return(self.result()), span);
                self.step(Rule::Return, span, &[]);
            }
        }
    }

    /// What the function returns where it does not say.
    fn result(&self) -> Option<Expr> {
        match self.function.ending {
            Ending::ReturnZero => Some(Term::Constant(Constant::Integer(0)).into()),
            Ending::ReturnNamed(symbol) => Some(Term::Var(self.variables[&symbol]).into()),
            Ending::Fragment | Ending::Return => None,
        }
    }

    fn sequence(&mut self, statements: &'a [Statement]) -> Holes {
        let mut next = Holes::new();
        for statement in statements {
            match *statement {
                Statement::Arrival(label) => next.append(&mut self.labels[label].1),
                Statement::Goto(label, None) => {
                    let own = self.is_reached().then(|| self.skip());
                    self.labels[label].1.extend(next.drain(..).chain(own));
                }
                _ => {
                    self.arrive(&next);
                    next = self.statement(statement);
                }
            }
        }
        next
    }

    /// Fills `holes` with the next line.
    pub(super) fn arrive(&mut self, holes: &[usize]) {
        if !holes.is_empty() {
            self.patch(holes, self.here());
            self.step(Rule::Next, self.lines[self.holes[holes[0]].0].origin.span, &[]);
        }
    }

    /// Adds a jump over what is written next.
    pub(super) fn skip(&mut self) -> usize {
        let span = self.origin.span;
        let hole = self.jump(span);
        self.step(Rule::Skip, span, &[("nextlist", &[hole])]);
        hole
    }

    /// Translates what `origin` says. If that takes one line, the line shows the user's own text.
    pub(super) fn traced<T>(
        &mut self,
        origin: &Origin,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.origin = Origin { made: None, ..origin.clone() };
        let (start, outcome) = (self.here(), translate(self));
        self.trace(start, origin);
        outcome
    }

    pub(super) fn trace(&mut self, start: usize, origin: &Origin) {
        if let [only] = &mut self.lines[start..]
            && self.level != Level::ThreeAddress
        {
            (only.origin.span, only.origin.made, only.is_whole) =
                (origin.span, origin.made.clone(), true);
            if let (Action::Compound(compound), Some(made)) = (&mut only.code.action, &origin.made)
            {
                Rc::make_mut(compound).text = made.text.as_str().into();
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement) -> Holes {
        match statement {
            Statement::If(arms, otherwise) => return self.branch(arms, otherwise),
            Statement::Loop(repeated) => return self.repetition(repeated),
            Statement::Switch(test, body) => return self.switch(test, body),
            Statement::Simple(node, origin) => self.traced(origin, |this| match node {
                Some(node) if this.level >= Level::Plain => this.discard(node),
                Some(node) => this
                    .whole_action(node)
                    .into_iter()
                    .for_each(|action| this.emit(action, origin.span)),
                None => {
                    this.emit(Action::Nothing, origin.span);
                    this.step(Rule::Nothing, origin.span, &[]);
                }
            }),
            Statement::Case(cases) => {
                let here = *self.landing.insert(self.here());
                self.cases.last_mut().into_iter().for_each(|open| open.push((cases, here)));
            }
            Statement::Label(label, name) => {
                let (_, waiting) =
                    mem::replace(&mut self.labels[*label], (Some(self.lines.len()), Holes::new()));
                self.arrive(&waiting);
                let here = *self.landing.insert(self.here());
                name.iter().for_each(|name| _ = self.named.entry(here).or_insert(name));
            }
            Statement::Goto(label, Some(origin)) => self.traced(origin, |this| {
                let hole = this.hole();
                this.emit(Flow::Goto(hole), origin.span);
                this.send(vec![hole], *label);
                this.step(Rule::Jump, origin.span, &[]);
            }),
            Statement::Return(value, origin) => self.leave(value.as_ref(), origin, Flow::Return),
            Statement::Halt(status, origin) => self.leave(status.as_ref(), origin, Flow::Halt),
            Statement::Arrival(_) | Statement::Goto(_, None) => {
                unreachable!("a sequence deals with these")
            }
        }
        Holes::new()
    }

    /// Fills `holes` with a label's line, or leaves them to wait for it.
    fn send(&mut self, holes: Holes, label: usize) {
        match self.labels[label].0 {
            Some(line) => self.patch(&holes, line),
            None => self.labels[label].1.extend(holes),
        }
    }

    fn leave(
        &mut self,
        value: Option<&Node>,
        origin: &Origin,
        flow: fn(Option<Expr>) -> Flow<usize>,
    ) {
        self.traced(origin, |this| {
            let (action, value) = value.map(|node| this.tested(node)).unzip();
            let value =
                value.or_else(|| this.result().filter(|_| matches!(flow(None), Flow::Return(_))));
            this.emit(
                ir::Statement { action: action.unwrap_or(Action::Nothing), flow: flow(value) },
                origin.span,
            );
            this.step(Rule::Return, origin.span, &[]);
        });
    }

    /// What a statement that tests or returns `node` does first, and the value.
    fn tested(&mut self, node: &Node) -> (Action, Expr) {
        if self.level >= Level::Plain {
            (Action::Nothing, self.operand(node))
        } else {
            self.whole_value(node)
        }
    }

    fn branch(&mut self, arms: &'a [(Test, Vec<Statement>)], otherwise: &'a [Statement]) -> Holes {
        if let ([(test, body)], []) = (arms, otherwise)
            && let [Statement::Goto(label, Some(jump))] = &body[..]
            && self.level == Level::ThreeAddress
            && self.conventions.branches == Branches::IfFalse
        {
            let [falses, truths] = self.test(test, false);
            self.send(truths, *label);
            self.step(Rule::Jump, jump.span, &[]);
            return falses;
        }
        let mut next = Holes::new();
        for (at, (test, body)) in arms.iter().enumerate() {
            let [falses, truths] = self.test(test, true);
            let start = self.expect(&truths);
            next.append(&mut self.sequence(body));
            let is_last = at + 1 == arms.len() && otherwise.is_empty();
            if !is_last && self.is_reached() {
                self.origin.span = test.origin.span;
                next.push(self.skip());
            }
            self.patch(&truths, start);
            if is_last {
                next.extend(falses)
            } else {
                self.patch(&falses, self.here())
            }
            self.step(Rule::Branch, test.origin.span, &[("nextlist", &next)]);
        }
        next.append(&mut self.sequence(otherwise));
        next
    }

    fn repetition(
        &mut self,
        Loop { origin, test, tests_first, repeats_on, body }: &'a Loop,
    ) -> Holes {
        let top = self.here();
        let [mut out, mut round] = test
            .as_ref()
            .filter(|_| *tests_first)
            .map(|test| self.test(test, true))
            .unwrap_or_default();
        let start = self.expect(&round);
        let mut next = self.sequence(body);
        let span = test.as_ref().map_or(origin.span, |test| test.origin.span);
        let last = test
            .as_ref()
            .filter(|_| !tests_first || self.conventions.loop_test == LoopTest::Bottom);
        if let Some(test) = last {
            self.arrive(&mem::take(&mut next));
            let mut exits = self.test(test, !repeats_on);
            round.append(&mut exits[usize::from(*repeats_on)]);
            out.append(&mut exits[usize::from(!repeats_on)]);
        } else {
            if self.here() == top && self.level != Level::ThreeAddress {
                // Even a loop with nothing in it needs a node to go round.
                self.traced(origin, |this| this.emit(Action::Nothing, span));
            }
            next.extend(self.is_reached().then(|| self.jump(span)));
        }
        self.patch(&round, start);
        self.patch(&next, top);
        self.step(
            if last.is_some() { Rule::Repeat } else { Rule::Loop },
            span,
            &[("nextlist", &out)],
        );
        out
    }

    fn switch(&mut self, test: &Test, body: &'a [Statement]) -> Holes {
        let line = self.traced(&test.origin, |this| {
            let (action, value) = this.tested(&test.node);
            this.emit(
                ir::Statement { action, flow: Flow::Switch { value, arms: Box::default() } },
                test.origin.span,
            );
            this.step(Rule::Switch, test.origin.span, &[]);
            this.here() - 1
        });
        // Until it has its arms, it must not seem to fall through.
        let flow = mem::replace(&mut self.lines[line].code.flow, Flow::Halt(None));
        self.cases.push(Vec::new());
        let mut next = self.sequence(body);
        let (mut arms, mut places) = (Vec::<Arm<usize>>::new(), FxHashMap::default());
        let new_arm = |this: &mut Self, arms: &mut Vec<Arm<usize>>, cases: &[ir::Case]| {
            this.holes.push((line, usize::MAX));
            arms.push_mut(Arm { cases: cases.into(), target: this.holes.len() - 1 }).target
        };
        for (cases, target) in self.cases.pop().unwrap_or_default() {
            let place = *places.entry(target).or_insert(arms.len());
            match arms.get_mut(place) {
                Some(same) if same.cases.is_empty() || cases.is_empty() => same.cases.clear(),
                Some(same) => same.cases.extend_from_slice(cases),
                None => {
                    let hole = new_arm(self, &mut arms, cases);
                    self.patch(&[hole], target);
                }
            }
        }
        if arms.iter().all(|arm| !arm.cases.is_empty()) {
            next.push(new_arm(self, &mut arms, &[]));
        }
        let value = flow.value().cloned().unwrap_or_default();
        self.lines[line].code.flow = Flow::Switch { value, arms: arms.into() };
        self.step(Rule::Cases, test.origin.span, &[("nextlist", &next)]);
        next
    }
}
