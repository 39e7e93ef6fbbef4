//! The solver by itself, so that the benchmark can time it in wasm without the reading.

use tacflow::limits::Budget;
use tacflow::{Study, dataflow};
use wasm_bindgen::prelude::*;

/// A program whose equations are ready to be solved.
#[wasm_bindgen]
pub struct Equations(Study);

#[wasm_bindgen]
impl Equations {
    /// Reads a program.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsError> {
        Ok(Self(tacflow::analyze(text, &Default::default())?))
    }

    /// Solves liveness, recording the trace, and gives the number of passes.
    pub fn solve(&self) -> Result<Option<usize>, JsError> {
        let Study { liveness, cfg, options, .. } = &self.0;
        let trace = dataflow::solve(liveness, cfg, options.strategy(), &mut Budget::default())?;
        Ok(trace.schedule.passes())
    }
}
