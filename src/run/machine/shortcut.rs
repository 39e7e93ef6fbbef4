//! The commonest statements on integers and truth values, run without the stack of operands.
//!
//! A shortcut does just what the general way would. It is taken only if all goes well, so the
//! general way alone reports errors.

use super::variables::Slot;
use crate::ir::{
    Action, BinaryOp, Body, Constant, Flow, Place, Point, Statement, Target, Term, Value, VarId,
    on_integers,
};
use crate::run::Machine;

/// A jump, or else `x = y op z`, where the operator may be absent.
#[derive(Clone, Copy)]
pub struct Shortcut {
    left: Atom,
    right: Option<(BinaryOp, Atom)>,
    written: Option<VarId>,
    /// Where control goes if the value is false, and if it is true.
    onward: [Point; 2],
    is_counted: bool,
}

#[derive(Clone, Copy)]
enum Atom {
    Variable(VarId),
    Integer(i64),
}

/// An integer, and whether it is a truth value. Unlike a [`Value`], it fits in registers.
type Whole = (i64, bool);

impl Shortcut {
    /// That of the statement after `point`, if it has one. Its block must have no phis.
    pub fn at(body: &Body, point: Point) -> Option<Self> {
        let statement @ Statement { action, flow, .. } = &body.statements[body.at(point)];
        let written = match (action, flow) {
            (&Action::Assign(Place::Var(var), _), Flow::Next) => Some(var),
            (Action::Nothing | Action::Label | Action::Removed, _) => None,
            _ => return None,
        };
        let top = |target| match target {
            Target::At(block) if !body.code(block).is_empty() => Some(Point::top(block)),
            _ => None,
        };
        let next = body.blocks[point.block].next;
        let onward = match *flow {
            Flow::Next if point.next() != body.bottom(point.block) => [point.next(); 2],
            Flow::Next => [top(next)?; 2],
            Flow::Goto(target) => [top(target)?; 2],
            Flow::Branch { jump_on, target, otherwise, .. } => {
                let (jump, stay) = (top(target)?, top(otherwise.unwrap_or(next))?);
                if jump_on { [stay, jump] } else { [jump, stay] }
            }
            _ => return None,
        };
        let mut terms = statement.terms();
        let (left, right) = match [(); 4].map(|()| terms.next()) {
            [None, ..] => (Atom::Integer(0), None),
            [Some(only), None, ..] => (Atom::of(only)?, None),
            [Some(left), Some(right), Some(&Term::Binary(op)), None] => {
                (Atom::of(left)?, Some((op, Atom::of(right)?)))
            }
            _ => return None,
        };
        Some(Self { left, right, written, onward, is_counted: !statement.is_blank() })
    }
}

impl Atom {
    fn of(term: &Term) -> Option<Self> {
        match *term {
            Term::Var(var) => Some(Self::Variable(var)),
            Term::Constant(Constant::Integer(value)) => Some(Self::Integer(value)),
            _ => None,
        }
    }

    #[inline]
    fn value(&self, slots: &[Slot]) -> Option<Whole> {
        match *self {
            Self::Integer(value) => Some((value, false)),
            Self::Variable(var) => match &slots[var.index()] {
                Slot::Value(Some(value)) => whole(value),
                _ => None,
            },
        }
    }
}

#[inline]
fn whole(value: &Value) -> Option<Whole> {
    match *value {
        Value::Integer(value) => Some((value, false)),
        Value::Boolean(truth) => Some((truth.into(), true)),
        _ => None,
    }
}

impl Machine<'_> {
    /// Runs the next statement by its shortcut, or else changes nothing and gives `None`.
    #[inline]
    pub(super) fn take_shortcut(&mut self) -> Option<()> {
        let frame = self.frames.last_mut()?;
        let (routine, point) = (&self.routines[frame.routine], frame.at?);
        let shortcut = routine.shortcuts[routine.body.at(point)].as_ref()?;
        let steps_left = self.steps_left.checked_sub(1)?;
        let slots = &mut self.slots[frame.first_slot..];
        let left = shortcut.left.value(slots)?;
        let (value, is_truth) = match &shortcut.right {
            Some((op, right)) => whole(&on_integers(left.0, *op, right.value(slots)?.0).ok()?)?,
            None => left,
        };
        match shortcut.written.map(|var| &mut slots[var.index()]) {
            Some(Slot::InMemory(_)) => return None,
            Some(slot) if is_truth => *slot = Slot::Value(Some(Value::Boolean(value != 0))),
            Some(slot) => *slot = Slot::Value(Some(Value::Integer(value))),
            None => {}
        }
        let onward = shortcut.onward[usize::from(value != 0)];
        if onward.offset == 0 {
            frame.previous = Some(point.block);
        }
        (frame.at, self.steps_left) = (Some(onward), steps_left);
        self.tally.statements += u64::from(shortcut.is_counted);
        self.tally.operations += u64::from(shortcut.right.is_some());
        Some(())
    }
}
