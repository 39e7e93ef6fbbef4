//! The blocks that runs go through.

use std::rc::Rc;

use crate::ir::{BlockId, Body, Point};
use crate::limits::{PAGE_STEPS, TICKED_RUNS};
use crate::run::{Inputs, Machine};

/// For each line of `text` that is not blank: that line, and the blocks of `body` that a run on its
/// inputs goes through, or else why that does not come to an end.
pub fn runs<'a>(
    functions: &[Rc<Body>],
    body: &Rc<Body>,
    text: &'a str,
) -> Vec<(&'a str, Result<Vec<BlockId>, String>)> {
    let run = |nth: usize, line: &str| {
        if nth >= TICKED_RUNS {
            return Err(format!("there is a limit of {TICKED_RUNS} runs"));
        }
        let (inputs, mut blocks) = (line.parse::<Inputs>()?, Vec::new());
        let mut machine = Machine::new(functions, body, &inputs, PAGE_STEPS)
            .map_err(|it| it.cause.to_string())?;
        while let Some(Point { block, offset }) = machine.position() {
            blocks.extend((offset == 0).then_some(block));
            machine.step_over().map_err(|it| it.cause.to_string())?;
            machine.output.clear();
        }
        Ok(blocks)
    };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.enumerate().map(|(nth, line)| (line, run(nth, line))).collect()
}
