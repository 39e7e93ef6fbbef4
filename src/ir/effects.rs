//! What a statement does, as far as any analysis or pass needs to know.
//!
//! Pointers are not followed. Once `&x` appears anywhere in a function, every call and every
//! load may read `x`, and every call and every store may write it. Calls are not followed either:
//! each may read and write every global.

use super::{
    Action, BinaryOp, Body, Builtin, Constant, Flow, Form, Place, Statement, StmtId, Term, VarSet,
    Variables,
};

/// What a statement does. All its reads come before its writes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// The variables that it reads by name.
    pub named: VarSet,
    /// Those that it may read, by name or not.
    pub reads: VarSet,
    /// Those that it is certain to write.
    pub writes: VarSet,
    /// Those that it may write or may leave alone.
    pub may_write: VarSet,
    /// What it does besides.
    pub conduct: Conduct,
    /// How it may stop a run in which all its variables are set.
    pub trap: Option<Hazard>,
}

/// What an operation may do besides reading and writing variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conduct {
    /// Whether it may load from memory.
    pub loads: bool,
    /// Whether it may store to memory, or free some.
    pub stores: bool,
    /// Whether it makes a new object.
    pub allocates: bool,
    /// Whether it may take input, give output or pass an argument.
    pub talks: bool,
    /// Whether it calls a function, which can reach the globals too.
    pub calls: bool,
}

/// A way in which a statement may stop a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// By dividing by zero.
    Division,
    /// By loading from where there is no value.
    Load,
    /// By raising an exception.
    Exception,
    /// In whatever else it does: a store, an allocation, a call or input.
    Conduct,
}

/// All that is known of a statement of a high-level language. All its reads come first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// What it reads by name.
    pub reads: VarSet,
    /// What the code that it runs may read.
    pub may_read: VarSet,
    /// What it is certain to write.
    pub writes: VarSet,
    /// What it may write.
    pub may_write: VarSet,
    /// What it writes along its true edge alone, as a `for` does its target.
    pub binds: VarSet,
    /// Those of its writes that leave a variable without a value, as `del` does.
    pub unbinds: VarSet,
    /// If it is a test, what holds when it is false and when it is true, in the source's words.
    pub outcomes: [Box<str>; 2],
    /// Whether it may raise an exception.
    pub may_raise: bool,
    /// Whether writing its variables is all that it does.
    pub only_writes: bool,
    /// Whether it calls something or returns a value.
    pub acts: bool,
}

impl Conduct {
    /// Whether it leaves no trace, so that it need not be done if its value is not wanted.
    pub fn is_pure(self) -> bool {
        !(self.stores || self.allocates || self.talks)
    }

    /// What this and `other` may do together.
    pub fn and(self, other: Self) -> Self {
        Self {
            loads: self.loads || other.loads,
            stores: self.stores || other.stores,
            allocates: self.allocates || other.allocates,
            talks: self.talks || other.talks,
            calls: self.calls || other.calls,
        }
    }
}

impl Term {
    /// What evaluating it may do, once it has its operands.
    pub fn conduct(&self) -> Conduct {
        let nothing = Conduct::default();
        let anything = Conduct { loads: true, stores: true, talks: true, ..nothing };
        match self {
            Self::Call(..) => Conduct { calls: true, ..anything },
            Self::Builtin(Builtin::Move) => Conduct { loads: true, stores: true, ..nothing },
            Self::Load(_) | Self::Builtin(Builtin::TakeOver | Builtin::Length) => {
                Conduct { loads: true, ..nothing }
            }
            Self::Builtin(Builtin::Free | Builtin::HandOver) => Conduct { stores: true, ..nothing },
            Self::Builtin(Builtin::Allocate | Builtin::Filled | Builtin::Characters) => {
                Conduct { allocates: true, ..nothing }
            }
            Self::Opaque(opaque) => match opaque.form {
                Form::New(_) => Conduct { allocates: true, ..nothing },
                Form::Use => Conduct { talks: true, ..nothing },
                Form::Instruction => anything,
                _ => nothing,
            },
            _ => nothing,
        }
    }
}

impl Statement {
    /// What it may do itself, once it has evaluated its terms.
    pub fn own_conduct(&self) -> Conduct {
        Conduct {
            stores: self.places().iter().any(|place| matches!(place, Place::Memory(_))),
            talks: matches!(self.action, Action::Print(..) | Action::Read(_) | Action::Argument(_)),
            ..Conduct::default()
        }
    }
}

impl Body {
    /// What a statement does.
    pub fn effects(&self, id: StmtId) -> Effects {
        let statement = &self.statements[id];
        match &statement.action {
            Action::Summary(summary) => summary.effects(),
            Action::Compound(_) => {
                statement.parts().fold(Effects::default(), |so_far, (part, is_certain)| {
                    so_far.then(&Effects::of(part, &self.variables), is_certain)
                })
            }
            _ => Effects::of(statement, &self.variables),
        }
    }

    /// The variables that are not parameters, not globals, and not written by any statement.
    pub fn inputs(&self) -> VarSet {
        let variables = &*self.variables;
        let mut written = variables.globals.clone();
        written.extend(variables.parameters.iter().copied());
        for statement in &self.statements {
            written.extend(statement.parts().flat_map(|(part, _)| part.assigned()));
            if let Some(Summary { writes, may_write, binds, .. }) = statement.summary() {
                [writes, may_write, binds].into_iter().for_each(|set| written.union_with(set));
            }
        }
        variables.each().filter(|&var| !written.contains(var)).collect()
    }

    /// Whether the function prints, returns a value, makes a call or writes a global. One that does
    /// none is likely a fragment, whose results are wanted by code that is not shown.
    pub fn has_output(&self) -> bool {
        self.statements.iter_enumerated().any(|(id, statement)| {
            statement.summary().is_some_and(|summary| summary.acts)
                || statement.parts().any(|(part, _)| matches!(part.action, Action::Print(..)))
                || matches!(statement.flow, Flow::Return(Some(_)) | Flow::Halt(Some(_)))
                || statement.terms().any(|term| term.conduct().talks)
                || !self.effects(id).writes.within(&self.variables.globals).is_empty()
        })
    }
}

impl Effects {
    /// What a statement of one part does.
    pub fn of(statement: &Statement, variables: &Variables) -> Self {
        let (mut named, mut conduct, mut trap) = (VarSet::new(), statement.own_conduct(), None);
        let mut previous = None;
        for term in statement.terms() {
            match *term {
                Term::Var(var) | Term::AddressOf(var) => named.insert(var),
                _ => conduct = conduct.and(term.conduct()),
            }
            trap = trap.or(hazard(term, previous.replace(term)));
        }
        let reached = |through_pointers: bool| match conduct.calls {
            true => Some(variables.in_memory()),
            false => through_pointers.then(|| variables.address_taken.clone()),
        };
        let writes = statement.assigned().collect();
        Self {
            reads: reached(conduct.loads).map_or_else(|| named.clone(), |more| more.plus(&named)),
            may_write: reached(conduct.stores).map(|all| all.minus(&writes)).unwrap_or_default(),
            trap: trap.or((!conduct.is_pure()).then_some(Hazard::Conduct)),
            named,
            writes,
            conduct,
        }
    }

    /// These, and then those of a `later` part. What it reads of what is written by then is no read.
    fn then(mut self, later: &Self, is_certain: bool) -> Self {
        self.named.union_with(&later.named.minus(&self.writes));
        self.reads.union_with(&later.reads.minus(&self.writes));
        if is_certain {
            self.writes.union_with(&later.writes);
        }
        Self {
            may_write: self
                .may_write
                .plus(&later.may_write)
                .plus(&later.writes)
                .minus(&self.writes),
            conduct: self.conduct.and(later.conduct),
            trap: self.trap.or(later.trap),
            ..self
        }
    }
}

impl Hazard {
    /// How evaluating an expression may stop a run, if it calls nothing.
    pub fn of(terms: &[Term]) -> Option<Self> {
        terms.windows(2).find_map(|pair| hazard(&pair[1], Some(&pair[0])))
    }
}

/// How an operator may fail, where `previous` ends its last operand.
fn hazard(term: &Term, previous: Option<&Term>) -> Option<Hazard> {
    match (previous?, term) {
        (_, Term::Load(_)) => Some(Hazard::Load),
        (Term::Constant(Constant::Integer(1..) | Constant::Float(_)), _) => None,
        (_, Term::Binary(BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::Power)) => {
            Some(Hazard::Division)
        }
        _ => None,
    }
}

impl Summary {
    fn effects(&self) -> Effects {
        Effects {
            named: self.reads.clone(),
            reads: self.reads.plus(&self.may_read),
            writes: self.writes.clone(),
            may_write: self.may_write.plus(&self.binds).minus(&self.writes),
            conduct: Conduct { talks: !self.only_writes, ..Conduct::default() },
            trap: self.may_raise.then_some(Hazard::Exception),
        }
    }
}
