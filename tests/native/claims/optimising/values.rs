//! Runs one block on arbitrary values, so that two expressions agree just if they have the same value.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use tacflow::ir::{Arrays, BlockId, Body, Constant, Expr, Flow, Place, StmtId, Term, Value, VarId};

#[derive(Default)]
pub struct Values {
    /// The value of each term of each statement.
    pub terms: BTreeMap<StmtId, Vec<String>>,
    /// The operands of each statement that is no plain assignment.
    pub effects: Vec<(StmtId, Vec<String>)>,
    variables: BTreeMap<VarId, Constant>,
    /// The last store to each of the function's own arrays, and to anywhere else.
    stores: BTreeMap<Option<VarId>, (usize, StmtId)>,
}

fn arbitrary(seed: impl Hash) -> Constant {
    Constant::Integer((rustc_hash::FxBuildHasher.hash_one(seed) % 1_000_003) as i64 + 5)
}

impl Values {
    pub fn of(body: &Body, block: BlockId) -> Self {
        Self::given(body, block, &Arrays::of(body))
    }

    pub fn given(body: &Body, block: BlockId, arrays: &Arrays) -> Self {
        let mut this = Self::default();
        for (time, id) in
            body.each(block).enumerate().filter(|&(_, id)| !body.statements[id].is_blank())
        {
            let statement = &body.statements[id];
            let (terms, mut stack, mut all): (Vec<_>, Vec<Constant>, _) =
                (statement.terms().cloned().collect(), Vec::new(), Vec::new());
            for (at, term) in terms.iter().enumerate() {
                let operands = stack.split_off(stack.len() - term.arity());
                let nth = terms[..at].iter().filter(|it| !it.is_understood()).count();
                let value = match term {
                    Term::Var(var) => this.variable(*var),
                    Term::Load(_) => {
                        let own = arrays.holding(&terms[Expr::start_of_last(&terms[..=at])..=at]);
                        let seen = this
                            .stores
                            .iter()
                            .filter(|(array, _)| own.is_none() || [None, own].contains(array));
                        arbitrary((
                            term,
                            &operands,
                            seen.map(|(_, last)| last).max().map(|last| last.1),
                        ))
                    }
                    _ if !term.is_understood() => arbitrary((id, nth)),
                    _ => {
                        let whole: Vec<_> = operands
                            .iter()
                            .cloned()
                            .map(Term::Constant)
                            .chain([term.clone()])
                            .collect();
                        Constant::fold(&whole, |_| None).unwrap_or_else(|| arbitrary(&whole))
                    }
                };
                if term.conduct().stores {
                    this.stores.insert(None, (time, id));
                    this.variables.extend(
                        body.variables
                            .in_memory()
                            .iter()
                            .map(|var| (var, arbitrary((id, nth, var)))),
                    );
                }
                all.push(Value::from(&value).to_string());
                stack.push(value);
            }
            if let Flow::Branch { jump_on, .. } = statement.flow {
                let test = stack.last_mut().unwrap();
                *test = Constant::Boolean(Value::from(&*test).is_true() == jump_on);
            }
            if statement.assignment().is_none() || !body.effects(id).conduct.is_pure() {
                this.effects
                    .push((id, stack.iter().map(|it| Value::from(it).to_string()).collect()));
            }
            for place in statement.places() {
                if let Place::Memory(load) = place {
                    this.stores.insert(arrays.holding(&load.terms), (time, id));
                    this.variables.extend(
                        body.variables.address_taken.iter().map(|var| (var, arbitrary((id, var)))),
                    );
                }
            }
            for var in statement.assigned() {
                let value = statement
                    .assignment()
                    .map_or_else(|| arbitrary((id, var, 0)), |_| stack[0].clone());
                if body.variables.address_taken.contains(var) && value != this.variable(var) {
                    this.stores.insert(None, (time, id));
                }
                this.variables.insert(var, value);
            }
            this.terms.insert(id, all);
        }
        this
    }

    pub fn variable(&self, var: VarId) -> Constant {
        self.variables.get(&var).cloned().unwrap_or_else(|| arbitrary(var))
    }
}
