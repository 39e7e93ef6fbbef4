//! Random programs, with their meaning worked out apart from the code under test.
//!
//! Jumps go anywhere, so the graphs have unreachable blocks, irreducible cycles, parallel edges
//! and loops back to the entry.

use std::collections::BTreeSet;
use std::fmt;

use proptest::prelude::*;

pub const NAMES: [&str; 6] = ["a", "b", "c", "t1", "t11", "x"];

pub type Var = &'static str;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Var(Var),
    Int(u8),
}

/// A jump's target is a statement's index. One past the last leaves the function.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Copy(Var, Value),
    Binary(Var, Value, &'static str, Value),
    Load(Var, Value),
    Store(Value, Value),
    Print(Value),
    Goto(usize),
    If(Value, &'static str, Value, usize),
    IfFalse(Value, usize),
    Return(Value),
}

/// The array that every load and store goes to.
pub const ARRAY: Var = "m";

#[derive(Clone)]
pub struct Program(pub Vec<Op>);

pub fn programs() -> impl Strategy<Value = Program> {
    let var = || prop::sample::select(&NAMES[..]);
    let value =
        move || prop_oneof![3 => var().prop_map(Value::Var), 1 => (0..4_u8).prop_map(Value::Int)];
    let sign = |signs: &'static [&'static str]| prop::sample::select(signs);
    let target = || 0..1000_usize;
    let op = prop_oneof![
        3 => (var(), value()).prop_map(|(to, from)| Op::Copy(to, from)),
        5 => (var(), value(), sign(&["+", "-", "*"]), value()).prop_map(|(to, a, op, b)| Op::Binary(to, a, op, b)),
        1 => (var(), value()).prop_map(|(to, index)| Op::Load(to, index)),
        1 => (value(), value()).prop_map(|(index, value)| Op::Store(index, value)),
        2 => value().prop_map(Op::Print),
        1 => target().prop_map(Op::Goto),
        3 => (value(), sign(&["<", "<=", "==", "!=", ">="]), value(), target()).prop_map(|(a, op, b, to)| Op::If(a, op, b, to)),
        1 => (value(), target()).prop_map(|(test, to)| Op::IfFalse(test, to)),
        1 => value().prop_map(Op::Return),
    ];
    prop::collection::vec(op, 1..24).prop_map(|mut ops| {
        let targets = ops.len() + 1;
        for op in &mut ops {
            if let Op::Goto(to) | Op::If(.., to) | Op::IfFalse(_, to) = op {
                *to %= targets;
            }
        }
        Program(ops)
    })
}

impl Op {
    pub fn reads(self) -> BTreeSet<Var> {
        let values = match self {
            Op::Copy(_, a) | Op::Print(a) | Op::IfFalse(a, _) | Op::Return(a) => vec![a],
            Op::Binary(_, a, _, b) | Op::If(a, _, b, _) => vec![a, b],
            Op::Load(_, index) => vec![Value::Var(ARRAY), index],
            Op::Store(index, value) => vec![Value::Var(ARRAY), index, value],
            Op::Goto(_) => vec![],
        };
        values
            .into_iter()
            .filter_map(|value| if let Value::Var(name) = value { Some(name) } else { None })
            .collect()
    }

    pub fn writes(self) -> Option<Var> {
        if let Op::Copy(to, _) | Op::Binary(to, ..) | Op::Load(to, _) = self {
            Some(to)
        } else {
            None
        }
    }

    pub fn target(self) -> Option<usize> {
        if let Op::Goto(to) | Op::If(.., to) | Op::IfFalse(_, to) = self { Some(to) } else { None }
    }
}

impl Program {
    /// Where control can go after statement `at`, jump first. The length stands for the exit.
    pub fn next(&self, at: usize) -> Vec<usize> {
        match self.0[at] {
            Op::Goto(to) => vec![to],
            Op::If(.., to) | Op::IfFalse(_, to) => vec![to, at + 1],
            Op::Return(_) => vec![self.0.len()],
            _ => vec![at + 1],
        }
    }

    /// The definition of liveness: some path from just before `start` reaches a read of `var`,
    /// with no write on the way.
    pub fn is_live(&self, var: &str, start: usize, is_live_at_exit: bool) -> bool {
        let (mut seen, mut stack) = (BTreeSet::new(), vec![start]);
        while let Some(at) = stack.pop() {
            match self.0.get(at) {
                None if is_live_at_exit => return true,
                Some(op) if op.reads().contains(var) => return true,
                Some(op) if op.writes() != Some(var) && seen.insert(at) => {
                    stack.extend(self.next(at))
                }
                _ => {}
            }
        }
        false
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Var(name) => write!(f, "{name}"),
            Value::Int(value) => write!(f, "{value}"),
        }
    }
}

/// One statement to a line, numbered from 1.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (number, op) in (1..).zip(&self.0) {
            write!(f, "{number}: ")?;
            match *op {
                Op::Copy(to, from) => writeln!(f, "{to} = {from}"),
                Op::Binary(to, a, sign, b) => writeln!(f, "{to} = {a} {sign} {b}"),
                Op::Load(to, index) => writeln!(f, "{to} = {ARRAY}[{index}]"),
                Op::Store(index, value) => writeln!(f, "{ARRAY}[{index}] = {value}"),
                Op::Print(value) => writeln!(f, "print {value}"),
                Op::Goto(to) => writeln!(f, "goto {}", to + 1),
                Op::If(a, sign, b, to) => writeln!(f, "if {a} {sign} {b} goto {}", to + 1),
                Op::IfFalse(test, to) => writeln!(f, "ifFalse {test} goto {}", to + 1),
                Op::Return(value) => writeln!(f, "return {value}"),
            }?;
        }
        Ok(())
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

/// Every combination of conventions that is allowed, as JSON.
pub fn conventions() -> impl Strategy<Value = serde_json::Value> {
    let one_of = |values: &'static [&'static str]| prop::sample::select(values);
    let pairs = prop::sample::select(
        &[("outFirst", "anyChange"), ("outFirst", "inChange"), ("inFirst", "anyChange")][..],
    );
    let live_out = prop::sample::select(vec![
        serde_json::json!(null),
        "all".into(),
        "nonTemporaries".into(),
        ["a", "t1"].into(),
    ]);
    let orders = one_of(&["backward", "forward", "postorder", "reversePostorder", "worklist"]);
    (one_of(&["labels", "statements"]), orders, one_of(&["anywhere", "beforeUse"]), pairs, live_out).prop_map(
        |(leaders, order, def, (update, stop), live_out)| {
            serde_json::json!({ "leaders": leaders, "order": order, "def": def, "update": update, "stop": stop, "liveOut": live_out })
        },
    )
}
