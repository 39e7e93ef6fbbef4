//! Seeded inputs for two programs: small numbers, the programs' own constants and their neighbours,
//! and the ends of the integers.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fastrand::Rng;

use super::Contender;
use super::arrays::arrays;
use crate::cfg::Cfg;
use crate::dataflow::{self, Def, Strategy};
use crate::ir::{Action, Case, Constant, INITIALISER, Statement, Term, Value, VarId};
use crate::limits::{Budget, Exceeded};
use crate::run::Inputs;
use crate::run::inputs::Given;

const SEED: u64 = 1;

/// How many values there are for `read` statements.
const READS: usize = 24;

/// An array that is too short gets so many more elements on either side of the one that it lacks.
const MARGIN: i64 = 48;

const BOUNDARIES: [i64; 8] =
    [0, -1, 127, 256, i32::MAX as i64, i32::MIN as i64, i64::MAX, i64::MIN];

/// What an input is.
#[derive(Clone, Copy)]
enum Shape {
    Integer,
    Float,
    /// A first value, and more for the `read`s of the same name.
    Stream,
    Array,
}

/// Makes inputs.
pub struct Sampler {
    named: BTreeMap<String, Shape>,
    positional: Vec<Shape>,
    /// The constants that the programs have, with their neighbours.
    constants: Vec<i64>,
    small_integers: bool,
    random: Rng,
    made: usize,
}

impl Sampler {
    /// Finds what the first program takes. The second must make do with that.
    pub fn of(pair: [Contender; 2], small_integers: bool) -> Result<Self, Exceeded> {
        let statements =
            || pair.iter().flat_map(|it| it.functions).flat_map(|body| &body.statements);
        let (arrays, variables) =
            (arrays(pair[0].functions, pair[0].entry), &*pair[0].entry.variables);
        let shape = |name: &str| if arrays.contains(name) { Shape::Array } else { Shape::Integer };
        let parameter = |&var: &VarId| {
            if variables.floats.contains(var) { Shape::Float } else { shape(&variables[var]) }
        };
        let mut positional: Vec<_> = variables.parameters.iter().map(parameter).collect();
        let mut named: BTreeMap<String, _> =
            taken_by_name(pair[0])?.into_iter().map(|name| (name.into(), shape(name))).collect();
        let memory = statements().flat_map(|it| it.terms().filter_map(Term::memory_name));
        named.extend(memory.map(|name| (name.into(), Shape::Array)));
        let mut reads = false;
        for body in pair.iter().flat_map(|it| it.functions) {
            for statement in
                body.statements.iter().filter(|it| matches!(it.action, Action::Read(_)))
            {
                reads = true;
                for var in statement.assigned() {
                    named
                        .entry(body.variables.unversioned(var).into())
                        .and_modify(|it| *it = Shape::Stream);
                }
            }
        }
        positional.extend([Shape::Integer; READS].into_iter().filter(|_| reads));
        let literals = statements().flat_map(Statement::terms).filter_map(|term| match term {
            &Term::Constant(Constant::Integer(value)) => Some(value),
            _ => None,
        });
        let cases = statements().flat_map(|it| it.flow.arms()).flat_map(|arm| &arm.cases);
        let cases = cases
            .filter_map(|it| if let Case::Between(first, _) = *it { Some(first) } else { None });
        let near =
            literals.chain(cases).flat_map(|it| [it.saturating_sub(1), it, it.saturating_add(1)]);
        let near = near.filter(|value| !small_integers || value.unsigned_abs() < 1 << 20);
        let constants = near.collect::<BTreeSet<_>>().into_iter().collect();
        Ok(Self {
            named,
            positional,
            constants,
            small_integers,
            random: Rng::with_seed(SEED),
            made: 0,
        })
    }

    /// Whether the programs take anything.
    pub fn has_inputs(&self) -> bool {
        !self.named.is_empty() || !self.positional.is_empty()
    }

    /// The next input. Programs that take nothing have just one.
    pub fn next(&mut self) -> Option<Inputs> {
        self.made += 1;
        let positional =
            self.positional.clone().into_iter().flat_map(|it| self.given(it)).collect();
        let named =
            self.named.clone().into_iter().map(|(name, it)| (name, self.given(it))).collect();
        (self.has_inputs() || self.made == 1).then_some(Inputs { named, positional })
    }

    /// Gives each array the elements around `index`. Returns whether any lacked that one.
    pub fn extend(&mut self, inputs: &mut Inputs, index: i64) -> bool {
        let mut was_short = false;
        for given in inputs.named.values_mut().flatten().chain(&mut inputs.positional) {
            let Given::Array(elements) = given else { continue };
            was_short |= !elements.contains_key(&index);
            for index in index.saturating_sub(MARGIN)..=index.saturating_add(MARGIN) {
                Rc::make_mut(elements).entry(index).or_insert_with(|| self.integer());
            }
        }
        was_short
    }

    fn given(&mut self, shape: Shape) -> Vec<Given> {
        match shape {
            Shape::Integer => vec![Given::Value(self.integer())],
            Shape::Float => {
                let tenths = self.random.i32(-30..100) as f64 / 10.0;
                let value = if self.random.bool() {
                    tenths
                } else {
                    self.integer().float().unwrap_or(tenths)
                };
                // It must suit a parameter of single precision too.
                vec![Given::Value(Value::Float((value as f32).into()))]
            }
            Shape::Stream => (0..READS).map(|_| Given::Value(self.integer())).collect(),
            Shape::Array => {
                let elements = (0..self.random.i64(1..13)).map(|index| (index, self.integer()));
                vec![Given::Array(Rc::new(elements.collect()))]
            }
        }
    }

    /// The first two inputs are all 0 and all 1. Of the rest, a third have only small numbers, so that
    /// loops end and values meet, and only a third have boundary values.
    fn integer(&mut self) -> Value<'static> {
        let pool = match (self.made % 3, self.random.u8(0..10)) {
            (1 | 2, 0..4) => &self.constants[..],
            (2, 4..6) if !self.small_integers => &BOUNDARIES,
            _ => &[],
        };
        let small = if self.random.u8(0..5) == 0 { -4..0 } else { 0..10 };
        Value::Integer(match self.made {
            ..=2 => self.made as i64 - 1,
            _ => self.random.choice(pool).copied().unwrap_or_else(|| self.random.i64(small)),
        })
    }
}

/// The variables that are live on entry but are no parameters, and the globals, unless the program
/// gives those their first values itself.
fn taken_by_name<'a>(
    Contender { functions, entry, kept }: Contender<'a>,
) -> Result<Vec<&'a str>, Exceeded> {
    let (cfg, variables) = (Rc::new(Cfg::of(&Rc::new(entry.clone()))), &*entry.variables);
    let problem = dataflow::liveness(&cfg, Def::Anywhere, kept, &variables.globals);
    let live = problem.solve(&cfg, Strategy::default(), &mut Budget::default())?.on_entry();
    let mut names =
        variables.names_of(&live.minus(&variables.parameters.iter().copied().collect()));
    if functions.iter().all(|body| body.name != INITIALISER) {
        names.extend(
            functions.iter().flat_map(|body| body.variables.names_of(&body.variables.globals)),
        );
    }
    Ok(names)
}
