//! Makes an input as small as it can be while two programs still differ on it in the same way.

use std::mem::discriminant;
use std::rc::Rc;

use super::{Aspect, Bench, Verdict};
use crate::ir::Value;
use crate::run::Inputs;
use crate::run::inputs::Given;

/// It gives up after so many attempts.
const MOST_ATTEMPTS: usize = 3000;

pub fn shrink(inputs: Inputs, aspect: &Aspect, bench: &mut Bench) -> Inputs {
    let mut shrinker = Shrinker { inputs, aspect, bench, attempts: 0 };
    while shrinker.sweep() {}
    shrinker.inputs
}

struct Shrinker<'a, 'b> {
    inputs: Inputs,
    aspect: &'a Aspect,
    bench: &'a mut Bench<'b>,
    attempts: usize,
}

impl Shrinker<'_, '_> {
    /// Tries each way of making the input smaller, and says whether any worked.
    fn sweep(&mut self) -> bool {
        let (mut has_shrunk, parameters) =
            (false, self.bench.pair[0].entry.variables.parameters.len());
        for name in self.inputs.named.keys().cloned().collect::<Vec<_>>() {
            has_shrunk |= self.attempt(|inputs| inputs.named.remove(&name).is_some());
            while self.attempt(|inputs| inputs.named.get_mut(&name).is_some_and(|all| pop(all, 1)))
            {
            }
        }
        while self.attempt(|inputs| pop(&mut inputs.positional, parameters)) {}
        for nth in 0..each(&mut self.inputs).count() {
            has_shrunk |= self.drop_elements(nth);
        }
        for nth in 0..values(&mut self.inputs).count() {
            for simpler in
                [|_| 0, |_| 1, |value: i64| value / 2, |value: i64| value - value.signum()]
            {
                while self.attempt(|inputs| {
                    values(inputs).nth(nth).is_some_and(|it| simplify(it, simpler))
                }) {
                    has_shrunk = true;
                }
            }
        }
        has_shrunk
    }

    /// Takes ever shorter runs of elements out of an array.
    fn drop_elements(&mut self, nth: usize) -> bool {
        let Some(Given::Array(elements)) = each(&mut self.inputs).nth(nth) else { return false };
        let (indices, mut has_shrunk): (Vec<_>, _) = (elements.keys().copied().collect(), false);
        let sizes = std::iter::successors(Some(indices.len()), |size| Some(size / 2));
        for run in sizes.take_while(|&size| size > 0).flat_map(|size| indices.rchunks(size)) {
            has_shrunk |= self.attempt(|inputs| {
                let Some(Given::Array(elements)) = each(inputs).nth(nth) else { return false };
                run.iter().filter_map(|index| Rc::make_mut(elements).remove(index)).count() > 0
            });
        }
        has_shrunk
    }

    /// Keeps a `change` if it makes one, and the programs still differ in the same way.
    fn attempt(&mut self, change: impl FnOnce(&mut Inputs) -> bool) -> bool {
        if self.attempts == MOST_ATTEMPTS || self.bench.steps_left == 0 {
            return false;
        }
        let mut inputs = self.inputs.clone();
        if !change(&mut inputs) {
            return false;
        }
        self.attempts += 1;
        let trial = self.bench.trial(inputs);
        let is_same = match (&trial.verdict, self.aspect) {
            (Verdict::Differ(Aspect::Error(new)), Aspect::Error(old)) => {
                discriminant(new) == discriminant(old)
            }
            (Verdict::Differ(new), old) => discriminant(new) == discriminant(old),
            _ => false,
        };
        if is_same {
            self.inputs = trial.inputs;
        }
        is_same
    }
}

/// Takes off the last of `all`, if there are more than the `least`.
fn pop(all: &mut Vec<Given>, least: usize) -> bool {
    all.len() > least && all.pop().is_some()
}

fn each(inputs: &mut Inputs) -> impl Iterator<Item = &mut Given> {
    inputs.positional.iter_mut().chain(inputs.named.values_mut().flatten())
}

fn values(inputs: &mut Inputs) -> impl Iterator<Item = &mut Value<'static>> {
    each(inputs).flat_map(|given| match given {
        Given::Value(value) => vec![value],
        Given::Array(elements) => Rc::make_mut(elements).values_mut().collect(),
    })
}

/// Makes a number `simpler`, if that brings it nearer to zero.
fn simplify(value: &mut Value, simpler: fn(i64) -> i64) -> bool {
    let (new, is_nearer) = match *value {
        Value::Integer(old) => {
            (Value::Integer(simpler(old)), simpler(old).unsigned_abs() < old.unsigned_abs())
        }
        Value::Float(old) => {
            let new = simpler(old as i64) as f64;
            (Value::Float(new), new.abs() < old.abs())
        }
        _ => return false,
    };
    *value = new;
    is_nearer
}
