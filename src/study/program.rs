//! All the functions of one text.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Options, Refusal};
use crate::cfg::Cutting;
use crate::ir::Body;
use crate::limits::Exceeded;
use crate::syntax::{Level, Lowering, Reading, Translated, Unit};
use crate::transform::Traits;

/// Some functions that can call each other.
#[derive(Debug, Default)]
pub struct Program {
    /// The text that they came from, which may be empty.
    pub reading: Rc<Reading>,
    /// The functions, in source order.
    pub bodies: Vec<Rc<Body>>,
    /// How far it has been taken apart, if it is structured code.
    pub level: Option<Level>,
    /// If that is to three-address code, how each function came to be.
    pub logs: Vec<Lowering>,
    has_output: OnceCell<bool>,
    traits: OnceCell<Traits>,
}

impl Program {
    /// The functions of a text, in blocks.
    pub fn of(reading: &Rc<Reading>, cutting: Cutting) -> Self {
        let bodies = reading.functions.iter().map(|listing| cutting.cut(listing).into()).collect();
        let level = reading.unit.is_some().then_some(Level::AsWritten { separates_tests: false });
        Self { reading: Rc::clone(reading), bodies, level, ..Self::default() }
    }

    /// The same, for structured code at some `level`.
    pub fn translated(
        reading: &Rc<Reading>,
        unit: &Unit,
        level: Level,
        options: &Options,
    ) -> Result<Self, Exceeded> {
        let Translated { functions, logs, .. } =
            unit.translate(&reading.source, level, options.translation)?;
        let bodies = functions
            .into_iter()
            .map(|listing| options.cutting().cut(&listing.into()).into())
            .collect();
        Ok(Self {
            reading: Rc::clone(reading),
            bodies,
            level: Some(level),
            logs,
            ..Self::default()
        })
    }

    /// The function that is `wanted`, or else `main`, or else the first.
    pub fn pick(&self, wanted: Option<&str>) -> Result<Rc<Body>, Refusal> {
        let named =
            |name: &str| self.bodies.iter().find(|body| body.name == name.trim_start_matches('@'));
        match wanted {
            None => Ok(named("main").or(self.bodies.first()).cloned().unwrap_or_default()),
            Some(name) => named(name).cloned().ok_or_else(|| {
                let names = self.names().join(", ");
                Refusal::because(format!("there is no function {name}; this text has: {names}"))
            }),
        }
    }

    /// The names of its functions.
    pub fn names(&self) -> Vec<&str> {
        self.bodies.iter().map(|body| body.name.as_str()).collect()
    }

    /// Its functions, with `body` for the one of that name.
    pub fn with(&self, body: &Rc<Body>) -> Vec<Rc<Body>> {
        self.bodies
            .iter()
            .map(|own| Rc::clone(if own.name == body.name { body } else { own }))
            .collect()
    }

    /// What holds of all its functions together.
    pub fn traits(&self) -> Traits {
        *self.traits.get_or_init(|| Traits::of(&self.bodies))
    }

    /// Whether any of its functions [has output](Body::has_output).
    pub fn has_output(&self) -> bool {
        *self.has_output.get_or_init(|| self.bodies.iter().any(|body| body.has_output()))
    }
}
