//! A statement does something ([`Action`]) and then says where control goes ([`Flow`]).

use std::rc::Rc;
use std::slice;

use super::{Access, Arm, BlockId, Compound, Expr, Summary, Term, VarId, VarSet};

/// One statement. `T` is what its jumps go to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement<T = Target> {
    /// What it does.
    pub action: Action,
    /// Where control goes afterwards.
    pub flow: Flow<T>,
}

/// What a statement does before control moves on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// The statement is a label alone.
    Label,
    /// The statement only lists its block's successors, as the arrows of a drawing would.
    Arrows,
    /// A pass has taken the statement out. It keeps its place, so that it can be shown struck out.
    Removed,
    /// Nothing: `nop`, `...`, or a plain jump.
    Nothing,
    /// `x = a + b`, `a[i] = x`.
    Assign(Place, Expr),
    /// Computes a value and drops it, as a call on its own does.
    Evaluate(Expr),
    /// `param x`: passes a value to a later call.
    Argument(Expr),
    /// `print a, b`, and whether the values share a line, as in Bril.
    Print(Rc<[Expr]>, bool),
    /// `x = phi(a, b)`. An operand is read on its edge, and not by this statement.
    Phi(VarId, Operands),
    /// `read x, y`.
    Read(Rc<[Place]>),
    /// Something of which only a summary is known.
    Summary(Rc<Summary>),
    /// Several things in turn.
    Compound(Rc<Compound>),
}

/// A phi's operands, in order of the block that control comes from, which is none for the
/// function's entry. Coming from any other leaves the variable unset.
pub type Operands<From = BlockId> = Vec<(Option<From>, Term)>;

/// Where a value is put.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// A variable.
    Var(VarId),
    /// Memory, given as the expression that would load from it.
    Memory(Expr),
}

/// Where control goes after a statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flow<T = Target> {
    /// To whatever comes next.
    Next,
    /// `goto L`.
    Goto(T),
    /// A conditional jump.
    Branch {
        /// What is tested.
        test: Expr,
        /// The outcome that takes the jump: false for `ifFalse`.
        jump_on: bool,
        /// Where the jump goes.
        target: T,
        /// Where the other outcome goes, if not to what comes next.
        otherwise: Option<T>,
    },
    /// A many-way branch. If no arm is taken, control goes on to what comes next.
    Switch {
        /// What is tested.
        value: Expr,
        /// Its ways out, of which one may be the default.
        arms: Box<[Arm<T>]>,
    },
    /// To any one of the targets, for reasons that the listing does not give.
    AnyOf {
        /// Where it may jump.
        targets: Box<[T]>,
        /// Whether it may go on to what comes next too.
        or_next: bool,
    },
    /// Back to the caller.
    Return(Option<Expr>),
    /// The whole program stops, perhaps with a status.
    Halt(Option<Expr>),
}

/// Where a jump lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target<At = BlockId> {
    /// In the same function.
    At(At),
    /// Outside it.
    Exit,
}

impl<At> Target<At> {
    /// Where in the function it is, unless it is outside.
    pub fn inside(self) -> Option<At> {
        if let Self::At(at) = self { Some(at) } else { None }
    }

    /// The same target, by another kind of place.
    pub fn map<To>(self, convert: impl FnOnce(At) -> To) -> Target<To> {
        self.inside().map_or(Target::Exit, |at| Target::At(convert(at)))
    }
}

impl<T> From<Action> for Statement<T> {
    fn from(action: Action) -> Self {
        Self { action, flow: Flow::Next }
    }
}

impl<T> From<Flow<T>> for Statement<T> {
    fn from(flow: Flow<T>) -> Self {
        Self { action: Action::Nothing, flow }
    }
}

impl<T> Statement<T> {
    /// `to = from`
    pub fn copy(to: VarId, from: Term) -> Self {
        Self::assign(to, from.into())
    }

    /// `to = value`
    pub fn assign(to: VarId, value: Expr) -> Self {
        Action::Assign(Place::Var(to), value).into()
    }

    /// Its summary, if that is all that is known of it.
    pub fn summary(&self) -> Option<&Summary> {
        if let Action::Summary(summary) = &self.action { Some(summary) } else { None }
    }

    /// Whether it is a phi.
    pub fn is_phi(&self) -> bool {
        matches!(self.action, Action::Phi(..))
    }

    /// Whether it only holds a place, as a label does.
    pub fn is_blank(&self) -> bool {
        matches!(self.action, Action::Label | Action::Removed)
    }

    /// Whether it ends its block, by a jump, a return or a halt.
    pub fn is_terminator(&self) -> bool {
        !matches!(self.flow, Flow::Next)
    }

    /// The operands and operators that the statement evaluates.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.inner_parts().iter().flat_map(|part| part.code.own_terms()).chain(self.own_terms())
    }

    fn own_terms(&self) -> impl Iterator<Item = &Term> {
        let addresses = self.places().iter().flat_map(|place| match place {
            Place::Var(_) => &[],
            // A store computes the address, but does not perform the final load.
            Place::Memory(load) => &load.terms[..load.terms.len() - 1],
        });
        let values = match &self.action {
            Action::Assign(_, value) | Action::Evaluate(value) | Action::Argument(value) => {
                slice::from_ref(value)
            }
            Action::Print(values, _) => values,
            _ => &[],
        };
        addresses.chain(values.iter().chain(self.flow.value()).flat_map(|value| &*value.terms))
    }

    /// Where the statement puts values, after evaluating all its [`Self::terms`].
    pub fn places(&self) -> &[Place] {
        match &self.action {
            Action::Assign(place, _) => slice::from_ref(place),
            Action::Read(places) => places,
            _ => &[],
        }
    }

    /// The variables that it names and is certain to write.
    pub fn assigned(&self) -> impl Iterator<Item = VarId> {
        let by_phi = if let Action::Phi(var, _) = self.action { Some(var) } else { None };
        let certain = self.inner_parts().iter().filter(|part| part.is_certain);
        let by_parts = certain.flat_map(|part| part.code.places());
        by_parts.chain(self.places()).filter_map(Place::var).chain(by_phi)
    }

    /// The variables among its operands, if it is a phi.
    pub fn operands(&self) -> VarSet {
        let Action::Phi(_, operands) = &self.action else { return VarSet::new() };
        operands.iter().filter_map(|(_, value)| value.var()).collect()
    }

    /// Whether it calls a function.
    pub fn calls(&self) -> bool {
        self.terms().any(|term| matches!(term, Term::Call(..)))
    }

    /// The variable and the value, if assigning that is all that it does.
    pub fn assignment(&self) -> Option<(VarId, &Expr)> {
        match &self.action {
            Action::Assign(Place::Var(var), value) if !self.is_terminator() => Some((*var, value)),
            _ => None,
        }
    }

    /// Whether it does nothing, unless that is to jump.
    pub fn is_idle(&self) -> bool {
        self.is_blank() || matches!(self.action, Action::Nothing | Action::Arrows)
    }
}

impl Place {
    /// The variable, unless it is memory.
    pub fn var(&self) -> Option<VarId> {
        if let Self::Var(var) = *self { Some(var) } else { None }
    }

    /// The variable whose element it is: `a` for `a[i]` and for `a[i][j]`.
    pub fn array(&self) -> Option<VarId> {
        let Self::Memory(load) = self else { return None };
        if let [array] = Expr::arrays(&load.terms).last()? { array.var() } else { None }
    }

    /// The variable whose element or field it is. If that has no value, the store gives it one.
    pub fn holder(&self) -> Option<VarId> {
        match self {
            Self::Memory(load)
                if let [Term::Var(var), .., Term::Load(Access::Index | Access::Field(_))] =
                    *load.terms =>
            {
                Some(var)
            }
            _ => None,
        }
    }
}

impl<T> Flow<T> {
    /// What it tests, returns or stops with.
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Self::Branch { test, .. } | Self::Switch { value: test, .. } => Some(test),
            Self::Return(value) | Self::Halt(value) => value.as_ref(),
            Self::Next | Self::Goto(_) | Self::AnyOf { .. } => None,
        }
    }

    /// Everywhere that the statement can jump, in the order written.
    pub fn targets(&self) -> impl Iterator<Item = &T> {
        let (listed, otherwise): (&[T], _) = match self {
            Self::Goto(target) => (slice::from_ref(target), None),
            Self::Branch { target, otherwise, .. } => (slice::from_ref(target), otherwise.as_ref()),
            Self::AnyOf { targets, .. } => (targets, None),
            Self::Next | Self::Switch { .. } | Self::Return(_) | Self::Halt(_) => (&[], None),
        };
        listed.iter().chain(otherwise).chain(self.arms().iter().map(|arm| &arm.target))
    }

    /// The target that comes so far down its [`targets`](Self::targets).
    pub fn target_mut(&mut self, index: usize) -> Option<&mut T> {
        match (self, index) {
            (Self::Goto(target) | Self::Branch { target, .. }, 0) => Some(target),
            (Self::Branch { otherwise, .. }, 1) => otherwise.as_mut(),
            (Self::AnyOf { targets, .. }, _) => targets.get_mut(index),
            (Self::Switch { arms, .. }, _) => arms.get_mut(index).map(|arm| &mut arm.target),
            _ => None,
        }
    }

    /// Its arms, if it is a `switch`.
    pub fn arms(&self) -> &[Arm<T>] {
        if let Self::Switch { arms, .. } = self { arms } else { &[] }
    }

    /// Whether it tests a value to decide where to go.
    pub fn is_test(&self) -> bool {
        matches!(self, Self::Branch { .. } | Self::Switch { .. })
    }

    /// Whether control can go on to what comes next.
    pub fn falls_through(&self) -> bool {
        match self {
            Self::Next => true,
            Self::Branch { otherwise, .. } => otherwise.is_none(),
            Self::Switch { arms, .. } => arms.iter().all(|arm| !arm.cases.is_empty()),
            Self::AnyOf { or_next, .. } => *or_next,
            Self::Goto(_) | Self::Return(_) | Self::Halt(_) => false,
        }
    }

    /// The same flow with other targets. `convert` gets them in the order written.
    pub fn map<To>(&self, mut convert: impl FnMut(&T) -> To) -> Flow<To> {
        match self {
            Self::Next => Flow::Next,
            Self::Goto(target) => Flow::Goto(convert(target)),
            Self::Branch { test, jump_on, target, otherwise } => Flow::Branch {
                test: test.clone(),
                jump_on: *jump_on,
                target: convert(target),
                otherwise: otherwise.as_ref().map(convert),
            },
            Self::Switch { value, arms } => {
                let arm =
                    |arm: &Arm<T>| Arm { cases: arm.cases.clone(), target: convert(&arm.target) };
                Flow::Switch { value: value.clone(), arms: arms.iter().map(arm).collect() }
            }
            Self::AnyOf { targets, or_next } => {
                Flow::AnyOf { targets: targets.iter().map(convert).collect(), or_next: *or_next }
            }
            Self::Return(value) => Flow::Return(value.clone()),
            Self::Halt(status) => Flow::Halt(status.clone()),
        }
    }
}
