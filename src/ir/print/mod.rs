//! Writes statements as three-address code that is read back with the same meaning.

mod code;
mod expression;

pub use code::{Code, Role, shortened};

use std::rc::Rc;

use index_vec::IndexVec;

use super::{
    Action, BinaryOp, BlockId, Body, Builtin, Case, Constant, Expr, Flow, Form, Operands, PerBlock,
    Place, Statement, Target, Term, UnaryOp, VarId,
};

/// What a phi calls the way in from outside the function.
pub const ENTRY: &str = "entry";
/// What a jump calls the way out of it.
pub const EXIT: &str = "EXIT";

/// Writes the statements of one body.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    body: &'a Body,
    spelling: Option<&'a Spelling<'a>>,
}

/// How a whole text spells things, so that it is read as it is meant.
pub struct Spelling<'a> {
    /// Each variable.
    pub variables: IndexVec<VarId, Rc<str>>,
    /// The label of each block that has one.
    pub labels: PerBlock<Option<Rc<str>>>,
    /// The way out of the function.
    pub exit: &'static str,
    /// A function, if it is not spelled as it is named.
    pub function: &'a dyn Fn(&str) -> Option<Rc<str>>,
    /// Whether a call's last argument is passed first.
    pub pushes_in_reverse: bool,
}

impl<'a> Printer<'a> {
    /// For people, with the names and casts that the user wrote, and blocks by their names.
    pub fn of(body: &'a Body) -> Self {
        Self { body, spelling: None }
    }

    /// For a text that is to be read back.
    pub fn spelled(body: &'a Body, spelling: &'a Spelling<'a>) -> Self {
        Self { body, spelling: Some(spelling) }
    }

    /// A statement of `block`, on one line.
    pub fn statement(self, statement: &Statement, block: BlockId) -> Code {
        if let Some(compound) = statement.compound() {
            return Code::default().plain(&compound.text);
        }
        let (action, flow) = (self.action(statement), self.flow(&statement.flow, block));
        let between = if action.is_empty() || flow.is_empty() { "" } else { "; " };
        action.plain(between).then(&flow)
    }

    /// What a statement does. That is empty if it only jumps or holds a place.
    pub fn action(self, statement: &Statement) -> Code {
        let code = Code::default();
        match &statement.action {
            Action::Nothing if !statement.is_terminator() => code.keyword("nop"),
            Action::Nothing | Action::Label | Action::Arrows | Action::Removed => code,
            Action::Summary(_) | Action::Compound(_) => code.plain("..."),
            Action::Assign(place, value) => self.place(place).plain(" = ").then(&self.expr(value)),
            Action::Evaluate(value) => self.evaluation(value),
            Action::Argument(value) => {
                let is_reversed = self.spelling.is_some_and(|text| text.pushes_in_reverse);
                code.keyword(if is_reversed { "arg " } else { "param " }).then(&self.expr(value))
            }
            Action::Print(values, on_one_line) => code
                .keyword(if *on_one_line { "println" } else { "print" })
                .bracketed(values.iter().map(|value| self.expr(value))),
            Action::Read(places) => {
                code.keyword("read ").list(places.iter().map(|p| self.place(p)))
            }
            Action::Phi(var, operands) => self.phi(*var, operands),
        }
    }

    /// Where control goes from the bottom of `block`. That is empty if it just goes on.
    pub fn flow(self, flow: &Flow, block: BlockId) -> Code {
        let (code, label) = (Code::default(), |&target: &Target| self.label(target));
        match flow {
            Flow::Next => code,
            Flow::Goto(target) => code.keyword("goto ").then(&label(target)),
            Flow::Branch { test, jump_on, target, otherwise } => {
                let code = code.keyword(if *jump_on { "if " } else { "ifFalse " });
                // `if false * x` would be read as `ifFalse *x`.
                let code = match &*test.terms {
                    [Term::Constant(Constant::Boolean(_)), _, ..] => {
                        code.bracketed([self.expr(test)])
                    }
                    _ => code.then(&self.expr(test)),
                };
                let jump = |code: Code, words, target| code.keyword(words).then(&label(target));
                let code = jump(code, " goto ", target);
                otherwise.iter().fold(code, |code, target| jump(code, " else goto ", target))
            }
            Flow::Switch { value, arms } => {
                let arms = arms.iter().map(|arm| {
                    Code::default()
                        .keyword(&Case::heading(&arm.cases))
                        .keyword(": goto ")
                        .then(&label(&arm.target))
                });
                code.keyword("switch ").bracketed([self.expr(value)]).plain(" ").list(arms)
            }
            Flow::AnyOf { targets, or_next } => {
                let next = or_next.then_some(&self.body.blocks[block].next);
                label(&Target::At(block)).plain(" -> ").list(targets.iter().chain(next).map(label))
            }
            Flow::Return(None) => code.keyword("return"),
            Flow::Return(Some(value)) => code.keyword("return ").then(&self.expr(value)),
            Flow::Halt(None) => code.keyword("halt"),
            Flow::Halt(Some(status)) => code.keyword("exit").bracketed([self.expr(status)]),
        }
    }

    /// What holds when `test` has an `outcome`: `i >= n`, `x != 0` or, if it `is_boolean`, `not c`.
    pub fn condition(self, test: &Expr, mut outcome: bool, is_boolean: bool) -> String {
        let mut terms = &*test.terms;
        while let [operand @ .., Term::Unary(UnaryOp::Not)] = terms {
            (terms, outcome) = (operand, !outcome);
        }
        let [operands @ .., last] = terms else { return outcome.to_string() };
        let with = |operands: &[Term], more: &[Term]| self.terms(&[operands, more].concat()).text;
        match *last {
            Term::Binary(op) if let Some(opposite) = op.opposite() => {
                with(operands, &[Term::Binary(if outcome { op } else { opposite })])
            }
            Term::Builtin(holds @ Builtin::Holds(_)) => {
                let relation = holds.name().trim_start_matches("cbr_");
                format!(
                    "{} is {}{relation}",
                    with(operands, &[]),
                    if outcome { "" } else { "not " }
                )
            }
            Term::Var(var) if is_boolean => {
                format!("{}{}", if outcome { "" } else { "not " }, self.variable(var))
            }
            Term::Binary(BinaryOp::And | BinaryOp::Or)
            | Term::Opaque(_)
            | Term::Symbol(_)
            | Term::Constant(_) => match outcome {
                true => with(terms, &[]),
                false => format!("not ({})", with(terms, &[])),
            },
            _ => {
                let op = if outcome { BinaryOp::NotEqual } else { BinaryOp::Equal };
                with(terms, &[Term::Constant(Constant::Integer(0)), Term::Binary(op)])
            }
        }
    }

    /// An expression, given in postfix order, with only the brackets that it needs.
    pub fn terms(self, terms: &[Term]) -> Code {
        match terms {
            [Term::Var(var)] => Code::default().add(self.variable(*var), Role::Variable),
            _ => expression::write(self, terms),
        }
    }

    fn expr(self, value: &Expr) -> Code {
        self.terms(&value.terms)
    }

    fn variable(self, var: VarId) -> &'a str {
        self.spelling.map_or_else(|| &self.body.variables[var], |text| &text.variables[var])
    }

    fn label(self, target: Target) -> Code {
        let name = match (target, self.spelling) {
            (Target::At(block), Some(text)) => text.labels[block].as_deref().expect("it is named"),
            (Target::At(block), None) => &self.body.blocks[block].name,
            (Target::Exit, text) => text.map_or(EXIT, |text| text.exit),
        };
        Code::default().add(name, Role::Label)
    }

    fn place(self, place: &Place) -> Code {
        match place {
            Place::Var(var) => self.terms(&[Term::Var(*var)]),
            Place::Memory(load) => self.expr(load),
        }
    }

    fn evaluation(self, value: &Expr) -> Code {
        match &*value.terms {
            [.., Term::Call(..)] => self.expr(value),
            [.., Term::Opaque(opaque)] if opaque.form == Form::Use => self.expr(value),
            [pointer @ Term::Var(_), Term::Builtin(Builtin::Free)] => {
                Code::default().keyword("free ").then(&self.terms(std::slice::from_ref(pointer)))
            }
            _ => Code::default().keyword("use").bracketed([self.expr(value)]),
        }
    }

    /// `x = phi(B1: a, B4: b)`
    fn phi(self, var: VarId, operands: &Operands) -> Code {
        let operand = |(from, value): &(Option<BlockId>, Term)| {
            let entry = || Code::default().add(ENTRY, Role::Label);
            let source = from.map_or_else(entry, |from| self.label(Target::At(from)));
            source.add(": ", Role::Label).then(&self.terms(std::slice::from_ref(value)))
        };
        self.place(&Place::Var(var))
            .plain(" = ")
            .keyword("phi")
            .bracketed(operands.iter().map(operand))
    }
}
