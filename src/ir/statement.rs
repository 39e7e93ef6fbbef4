//! A statement does something ([`Action`]) and then says where control goes ([`Flow`]).

use std::slice;

use super::{BinaryOp, Builtin, Constant, Expr, Passage, Span, StmtId, Term, VarId, VarSet};

/// One statement, with the label in front of it if it has one.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// What it does.
    pub action: Action,
    /// Where control goes afterwards.
    pub flow: Flow,
    /// What the listing calls it.
    pub tags: Tags,
    /// The statement as written, on one line, without its tags or comments.
    pub text: Box<str>,
    /// Where [`Self::text`] is in the source.
    pub span: Span,
    /// Where each of its jump targets is written.
    pub target_spans: Box<[Span]>,
    /// The source line on which it starts, counted from 1.
    pub line: usize,
}

/// The names that a listing can put in front of a statement.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    /// A heading such as `B2`, which starts and names a block.
    pub heading: Option<Box<str>>,
    /// The printed line number, which is not a label.
    pub number: Option<Box<str>>,
    /// A label.
    pub label: Option<Box<str>>,
    /// Why a block starts here under every convention, if one does.
    pub leads: Option<&'static str>,
}

/// What a statement does before control moves on.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The statement is a label alone.
    Label,
    /// The statement only lists its block's successors, as the arrows of a drawing would.
    Arrows,
    /// Nothing: `nop`, `...`, or a plain jump.
    Nothing,
    /// `x = a + b`, `a[i] = x`.
    Assign(Place, Expr),
    /// Computes a value and drops it, as a call on its own does.
    Evaluate(Expr),
    /// `param x`: passes a value to a later call.
    Argument(Expr),
    /// `print a, b`, and whether the values share a line, as in Bril.
    Print(Vec<Expr>, bool),
    /// `x = phi(a, b)`. Each operand goes with the statement that control comes from, or with none
    /// for the function's entry. It is read on that edge, and not by this statement.
    Phi(VarId, Vec<(Option<StmtId>, Term)>),
    /// `read x, y`.
    Read(Vec<Place>),
    /// Something of which only the effects are known.
    Effects(Box<Effects>),
}

/// What a statement of a high-level language does to variables. All its reads come first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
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
    /// Why control takes each of its ways on, if that matters for any of them.
    pub passages: Vec<Passage>,
    /// Whether it may raise an exception.
    pub may_raise: bool,
    /// Where an exception in it can be caught.
    pub handlers: Vec<StmtId>,
    /// Whether writing its variables is all that it does.
    pub only_writes: bool,
    /// Whether it calls something or returns a value.
    pub acts: bool,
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
}

/// Where a value is put.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// A variable.
    Var(VarId),
    /// Memory, given as the expression that would load from it.
    Memory(Expr),
}

/// Where control goes after a statement. While parsing, `T` is a name still to be looked up.
#[derive(Clone, Debug, PartialEq)]
pub enum Flow<T = Target> {
    /// To the next statement.
    Next,
    /// `goto L`.
    Goto(T),
    /// A conditional jump.
    Branch {
        /// What is tested.
        condition: Box<Condition>,
        /// The outcome that takes the jump: false for `ifFalse`.
        jump_on: bool,
        /// Where the jump goes.
        target: T,
        /// Where the other outcome goes, if not to the next statement.
        otherwise: Option<T>,
    },
    /// To any one of the targets, for reasons that the listing does not give.
    AnyOf {
        /// Where it may jump.
        targets: Vec<T>,
        /// Whether it may go on to the next statement too.
        or_next: bool,
    },
    /// Back to the caller.
    Return(Option<Expr>),
    /// The whole program stops.
    Halt,
}

/// Where a jump lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// On a statement of the same function.
    Statement(StmtId),
    /// Outside the function.
    Exit,
}

/// The test of a conditional jump.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The value tested.
    pub test: Expr,
    /// What holds when it is true, such as `i < n`.
    pub when_true: Box<str>,
    /// What holds when it is false, such as `i >= n`.
    pub when_false: Box<str>,
}

impl Statement {
    /// The label in front of [`Self::text`], unless the text is that label.
    pub fn label_in_front(&self) -> Option<&str> {
        self.tags.label.as_deref().filter(|_| self.action != Action::Label)
    }

    /// The number by which the user knows it: the listing's own if it has one, and else its line.
    pub fn known_as(&self) -> String {
        self.tags.number.as_deref().map_or_else(|| self.line.to_string(), String::from)
    }

    /// The text with its label in front.
    pub fn labelled_text(&self) -> String {
        match self.label_in_front() {
            Some(label) => format!("{label}: {}", self.text),
            None => self.text.to_string(),
        }
    }

    /// Its effects, if they are all that is known of it.
    pub fn effects(&self) -> Option<&Effects> {
        if let Action::Effects(effects) = &self.action { Some(effects) } else { None }
    }

    /// The operands and operators that the statement evaluates.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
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
            Action::Label
            | Action::Arrows
            | Action::Nothing
            | Action::Read(_)
            | Action::Phi(..)
            | Action::Effects(_) => &[],
        };
        let tested = match &self.flow {
            Flow::Branch { condition, .. } => Some(&condition.test),
            Flow::Return(value) => value.as_ref(),
            Flow::Next | Flow::Goto(_) | Flow::AnyOf { .. } | Flow::Halt => None,
        };
        addresses.chain(values.iter().chain(tested).flat_map(|value| &value.terms))
    }

    /// Whether it calls a function.
    pub fn calls(&self) -> bool {
        self.terms().any(|term| matches!(term, Term::Call(..)))
    }

    /// Whether it puts a value in memory, or frees some.
    pub fn stores(&self) -> bool {
        self.places().iter().any(|place| matches!(place, Place::Memory(_)))
            || self.terms().any(|term| *term == Term::Builtin(Builtin::Free))
    }

    /// How it may stop a run in which all its variables are set.
    pub fn hazard(&self) -> Option<Hazard> {
        if let Some(effects) = self.effects() {
            return effects.may_raise.then_some(Hazard::Exception);
        }
        let terms: Vec<_> = self.terms().collect();
        terms.windows(2).find_map(|pair| match pair {
            [_, Term::Load(_)] => Some(Hazard::Load),
            [Term::Constant(Constant::Integer(1..) | Constant::Float(_)), _] => None,
            [_, Term::Binary(BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::Power)] => {
                Some(Hazard::Division)
            }
            _ => None,
        })
    }

    /// Where the statement puts values, after evaluating all its [`Self::terms`].
    pub fn places(&self) -> &[Place] {
        match &self.action {
            Action::Assign(place, _) => slice::from_ref(place),
            Action::Read(places) => places,
            _ => &[],
        }
    }
}

impl Place {
    /// The variable whose element it is: `a` for `a[i]` and for `a[i][j]`.
    pub fn array(&self) -> Option<VarId> {
        let Self::Memory(load) = self else { return None };
        Expr::arrays(&load.terms).last().and_then(|array| match array {
            [Term::Var(var)] => Some(*var),
            _ => None,
        })
    }
}

impl<T> Flow<T> {
    /// Everywhere that the statement can jump, in the order written.
    pub fn targets(&self) -> impl Iterator<Item = &T> {
        let (listed, otherwise): (&[T], _) = match self {
            Self::Goto(target) => (slice::from_ref(target), None),
            Self::Branch { target, otherwise, .. } => (slice::from_ref(target), otherwise.as_ref()),
            Self::AnyOf { targets, .. } => (targets, None),
            Self::Next | Self::Return(_) | Self::Halt => (&[], None),
        };
        listed.iter().chain(otherwise)
    }

    /// Whether control can go on to the next statement.
    pub fn falls_through(&self) -> bool {
        matches!(
            self,
            Self::Next | Self::Branch { otherwise: None, .. } | Self::AnyOf { or_next: true, .. }
        )
    }

    /// The same flow with every target looked up.
    pub fn resolve(self, mut look_up: impl FnMut(T) -> Target) -> Flow {
        match self {
            Self::Next => Flow::Next,
            Self::Goto(target) => Flow::Goto(look_up(target)),
            Self::Branch { condition, jump_on, target, otherwise } => {
                let target = look_up(target);
                Flow::Branch { condition, jump_on, target, otherwise: otherwise.map(look_up) }
            }
            Self::AnyOf { targets, or_next } => {
                Flow::AnyOf { targets: targets.into_iter().map(look_up).collect(), or_next }
            }
            Self::Return(value) => Flow::Return(value),
            Self::Halt => Flow::Halt,
        }
    }
}
