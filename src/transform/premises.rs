//! What a pass may take for granted.
//!
//! A listing has no types, and `x * 0` is 0 only for an integer. So the passes that use algebra ask
//! what [`Kind`] of value each variable can have.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use crate::cfg::Cfg;
use crate::dataflow::{self, Def, Liveness, Strategy};
use crate::ir::{
    Action, BinaryOp, Body, Builtin, Constant, Flow, Place, Scalar, Statement, StmtId, Term,
    UnaryOp, VarId, VarSet,
};
use crate::limits::{Budget, Exceeded};

/// The functions of C's library that give a float for an integer.
const GIVE_FLOATS: [&str; 5] = ["sqrt", "pow", "floor", "ceil", "fabs"];

/// What a pass is told besides the function.
#[derive(Clone, Debug)]
pub struct Premises {
    /// The variables whose last values must be kept.
    pub at_exit: VarSet,
    /// What the whole program is like.
    pub traits: Traits,
    /// Whether every input is given, and is an integer too small for anything to overflow.
    pub small_integers: bool,
}

/// What holds of all the functions of a program together.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// Whether it makes a float, or has a parameter that is one.
    pub has_floats: bool,
    /// Whether it prints in a way that tells `true` from 1.
    pub shows_truth: bool,
    /// Whether a function that it calls can end the program.
    pub calls_may_stop: bool,
}

/// What a value can be. Each kind takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// It is set, and is an integer.
    Integer,
    /// It is a pointer or comes from outside, in a program that has no floats of its own.
    Given,
    /// It may be a float.
    Float,
    /// It may be a truth value, and be printed as one.
    Truth,
}

/// The kind of each variable, anywhere in one function.
pub struct Kinds {
    of_variable: IndexVec<VarId, Kind>,
    /// That of what is loaded, read or returned by a call.
    outside: Kind,
    traits: Traits,
}

impl Premises {
    /// The live variables of `cfg`.
    pub fn liveness(&self, cfg: &Rc<Cfg>) -> Result<Liveness, Exceeded> {
        let problem = dataflow::liveness(cfg, Def::Anywhere, &self.at_exit, &VarSet::new());
        problem.solve(cfg, Strategy::default(), &mut Budget::default())
    }
}

impl Traits {
    /// Those of the program that has these `functions`.
    pub fn of(functions: &[Rc<Body>]) -> Self {
        let statements = || functions.iter().flat_map(|body| &body.statements);
        let terms = || statements().flat_map(Statement::terms);
        let called: FxHashSet<_> = terms()
            .filter_map(|term| if let Term::Call(name, _) = term { Some(&**name) } else { None })
            .collect();
        let halts = |body: &Body| body.statements.iter().any(|it| matches!(it.flow, Flow::Halt(_)));
        let is_float_operand = |statement: &Statement| matches!(&statement.action, Action::Phi(_, all) if all.iter().any(|it| makes_float(&it.1)));
        Self {
            has_floats: terms().any(makes_float)
                || statements().any(is_float_operand)
                || GIVE_FLOATS.iter().any(|name| called.contains(name))
                || functions.iter().any(|body| !body.variables.floats.is_empty()),
            shows_truth: statements().any(|it| matches!(it.action, Action::Print(_, true))),
            calls_may_stop: functions
                .iter()
                .any(|body| called.contains(&*body.name) && halts(body)),
        }
    }
}

fn makes_float(term: &Term) -> bool {
    matches!(
        term,
        Term::Constant(Constant::Float(_))
            | Term::Unary(UnaryOp::ToFloat)
            | Term::Convert(Scalar::Single | Scalar::Double, _)
            | Term::Builtin(Builtin::BitsToFloat)
    )
}

impl Kinds {
    /// Gives each variable the least kind that takes in all that is ever written to it.
    pub fn of(live: &Liveness, premises: &Premises) -> Self {
        let (body, traits) = (&*live.cfg.body, premises.traits);
        let outside = match traits {
            Traits { shows_truth: true, .. } => Kind::Truth,
            Traits { has_floats: true, .. } => Kind::Float,
            _ if premises.small_integers => Kind::Integer,
            _ => Kind::Given,
        };
        let of_variable = index_vec![Kind::Integer; body.variables.count()];
        let mut this = Self { of_variable, outside, traits };
        let from_outside = live.on_entry().minus(&body.variables.integers);
        for var in from_outside.plus(&body.variables.in_memory()).iter() {
            this.of_variable[var] = outside;
        }
        let mut readers: IndexVec<VarId, Vec<StmtId>> =
            index_vec![Vec::new(); body.variables.count()];
        for id in body.all() {
            let read = body.effects(id).named.plus(&body.statements[id].operands());
            read.iter().for_each(|var| readers[var].push(id));
        }
        let mut waiting: Vec<_> = body.all().collect();
        while let Some(id) = waiting.pop() {
            let kind = this.written_by(&body.statements[id]);
            for var in body.statements[id].assigned() {
                if this.of_variable[var] < kind {
                    this.of_variable[var] = kind;
                    waiting.extend(&readers[var]);
                }
            }
        }
        this
    }

    /// The kind of an expression.
    pub fn of_terms(&self, terms: &[Term]) -> Kind {
        let mut stack = Vec::new();
        for term in terms {
            let operands = stack.drain(stack.len() - term.arity()..).max();
            stack.push(self.of_term(term, operands));
        }
        stack.pop().unwrap_or(Kind::Integer)
    }

    /// The kind of a term, given the widest kind among its `operands`.
    pub fn of_term(&self, term: &Term, operands: Option<Kind>) -> Kind {
        use BinaryOp::*;
        let truth = if self.traits.shows_truth { Kind::Truth } else { Kind::Integer };
        let number = if self.traits.has_floats { Kind::Float } else { Kind::Given };
        match term {
            _ if makes_float(term) => Kind::Float,
            Term::Var(var) => self.of_variable[*var],
            Term::Constant(Constant::Integer(_))
            | Term::Unary(UnaryOp::BitNot | UnaryOp::ToInteger)
            | Term::Binary(ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor)
            | Term::Builtin(Builtin::Length) => Kind::Integer,
            Term::Unary(UnaryOp::Negate)
            | Term::Binary(Add | Subtract | Multiply | Divide | Remainder | Power)
            | Term::Convert(Scalar::Signed(_) | Scalar::Unsigned(_), _) => {
                operands.map_or(number, |widest| widest.min(number))
            }
            Term::Constant(Constant::Boolean(_))
            | Term::Unary(_)
            | Term::Binary(_)
            | Term::Convert(Scalar::Truth, _) => truth,
            Term::Load(_) | Term::Call(..) => self.outside,
            _ => self.outside.max(Kind::Given),
        }
    }

    fn written_by(&self, statement: &Statement) -> Kind {
        match &statement.action {
            Action::Assign(Place::Var(_), value) => self.of_terms(&value.terms),

            Action::Phi(_, operands) => {
                let kinds = operands.iter().map(|(_, value)| self.of_term(value, None));
                kinds.max().unwrap_or(self.outside)
            }
            _ => self.outside,
        }
    }
}
