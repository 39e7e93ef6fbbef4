//! The solver by itself, so that the benchmark can time it in wasm without the reading.

use std::rc::Rc;

use tacflow::dataflow::{self, Liveness, Strategy};
use tacflow::limits::Budget;
use wasm_bindgen::prelude::*;

/// A program whose equations are ready to be solved.
#[wasm_bindgen]
pub struct Equations(Rc<Liveness>);

#[wasm_bindgen]
impl Equations {
    /// Reads a program.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsError> {
        Ok(Self(tacflow::analyze(text, &Default::default())?.liveness()?))
    }

    /// Solves liveness, recording the trace, and gives the number of passes.
    pub fn solve(&self) -> Result<Option<usize>, JsError> {
        let Liveness { analysis, cfg, .. } = &*self.0;
        let trace = dataflow::solve(analysis, cfg, Strategy::default(), &mut Budget::default())?;
        Ok(trace.schedule.passes())
    }
}
