//! A whole text in SSA form.

use std::rc::Rc;

use crate::renamed::{ENTRY, Renamed};
use crate::ssa::{Form, Ssa};
use crate::study::{Refusal, Study};
use crate::syntax::print;

/// Every function of the text, or the one that the options pick, as three-address code that
/// tacflow reads back.
pub fn text(study: &Rc<Study>, form: Form) -> Result<String, Refusal> {
    study.require_listing("SSA form")?;
    let functions = &study.reading.functions;
    let mut parts = Vec::new();
    for function in functions.iter().filter(|function| {
        study.options.function.is_none() || Rc::ptr_eq(function, &study.function)
    }) {
        let renamed = Renamed::of(
            &Study::of_function(&study.reading, Rc::clone(function), &study.options)?.into(),
            form,
        )?;
        let parameters: Vec<_> = function
            .parameters
            .iter()
            .map(|&var| renamed.names[Ssa::on_entry(var)].as_str())
            .collect();
        let is_bare = function.name.starts_with('<')
            || functions.len() == 1 && function.name == "main" && parameters.is_empty();
        let header = if is_bare {
            String::new()
        } else {
            format!("func {}({}):\n", renamed.callee(&function.name), parameters.join(", "))
        };
        parts.push(header + &body(&renamed));
    }
    Ok(parts.join("\n"))
}

fn body(renamed: &Renamed) -> String {
    let mut text = if renamed.needs_entry_block() { format!("{ENTRY}:\n") } else { String::new() };
    for (id, block) in renamed.study.cfg.blocks.iter_enumerated() {
        let phis = renamed.ssa.phis[id]
            .iter()
            .filter(|phi| phi.value.is_some())
            .map(|phi| renamed.phi(phi, true, |_| true));
        text += &format!("{}:\n", renamed.labels[id]);
        for line in phis.chain(block.statements().flat_map(|id| renamed.statement(id, true))) {
            text += &format!("    {}\n", print::text(&line));
        }
    }
    text
}
