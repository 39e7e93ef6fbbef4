//! Guesses which inputs are arrays. A wrong guess only makes runs stop with an error.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Access, Action, Arguments, BinaryOp, Body, Builtin, Expr, Place, Term, VarId};

/// A variable of a program: its function, unless it is a global, and its name.
type Name<'a> = (Option<&'a str>, &'a str);

fn name_in(body: &Body, var: VarId) -> Name<'_> {
    (Some(&*body.name).filter(|_| !body.variables.globals.contains(var)), &body.variables[var])
}

/// The globals and the variables of `entry` that are used as arrays or pointers, or are copied or
/// passed to one that is.
pub fn arrays<'a>(functions: &'a [Rc<Body>], entry: &Body) -> FxHashSet<&'a str> {
    let callees: FxHashMap<_, _> = functions.iter().map(|it| (&*it.name, it)).collect();
    let (mut found, mut sources) = (Vec::new(), FxHashMap::<Name, Vec<Name>>::default());
    for body in functions {
        let name = |var: VarId| name_in(body, var);
        found.extend(body.variables.arrays.iter().map(name));
        let mut pushed = Vec::new();
        for statement in &body.statements {
            let stores = statement.places().iter().filter_map(|it| {
                if let Place::Memory(load) = it { Some(&*load.terms) } else { None }
            });
            found.extend(
                stores
                    .filter_map(|load| base(load).filter(|_| is_access(&load[load.len() - 1])))
                    .map(name),
            );
            let terms: Vec<_> = statement.terms().cloned().collect();
            for (at, term) in terms.iter().enumerate() {
                let operands = || operands(&terms[..=at]).into_iter().map(base);
                match term {
                    _ if is_access(term) => found.extend(operands().next().flatten().map(name)),
                    Term::Call(callee, arguments) if let Some(theirs) = callees.get(&**callee) => {
                        let passed = match arguments {
                            Arguments::Listed(_) => operands().collect(),
                            _ => std::mem::take(&mut pushed),
                        };
                        for (&parameter, source) in theirs.variables.parameters.iter().zip(passed) {
                            sources
                                .entry(name_in(theirs, parameter))
                                .or_default()
                                .extend(source.map(name));
                        }
                    }
                    _ => {}
                }
            }
            match &statement.action {
                Action::Argument(value) => pushed.push(base(&value.terms)),
                Action::Assign(Place::Var(var), value) if !value.terms.iter().any(is_access) => {
                    sources.entry(name(*var)).or_default().extend(base(&value.terms).map(name))
                }
                Action::Phi(var, _) => sources
                    .entry(name(*var))
                    .or_default()
                    .extend(statement.operands().iter().map(name)),
                _ => {}
            }
        }
    }
    let mut arrays = FxHashSet::default();
    while let Some(name @ (function, variable)) = found.pop() {
        arrays.extend(function.is_none_or(|it| *it == *entry.name).then_some(variable));
        found.extend(sources.remove(&name).unwrap_or_default());
    }
    arrays
}

/// Whether the first operand of a term is an array or a pointer.
fn is_access(term: &Term) -> bool {
    matches!(
        term,
        Term::Load(Access::Index | Access::Pointer)
            | Term::Builtin(Builtin::Length | Builtin::Element)
    )
}

/// The operands of the last of some terms.
fn operands(terms: &[Term]) -> Vec<&[Term]> {
    let (mut rest, mut found) = (&terms[..terms.len() - 1], Vec::new());
    for _ in 0..terms[terms.len() - 1].arity() {
        found.extend(rest.split_off(Expr::start_of_last(rest)..));
    }
    found.into_iter().rev().collect()
}

/// The variable that an expression starts from, if it could be the pointer of a sum.
fn base(terms: &[Term]) -> Option<VarId> {
    let is_sum = matches!(
        terms,
        [_] | [.., Term::Binary(BinaryOp::Add | BinaryOp::Subtract) | Term::Load(_)]
    );
    terms.first()?.var().filter(|_| is_sum)
}
