//! A whole text in SSA form, and its control/data-flow graph.

use std::fmt::Write;
use std::rc::Rc;

use super::dot_text as escape;
use crate::renamed::{ENTRY, Renamed};
use crate::ssa::{Form, Input, OperationGraph, Site, Ssa, ValueId};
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

/// The control/data-flow graph in DOT: a cluster of operations for each block, def-use edges within
/// and across them, dashed edges for the order of memory and output, and grey ones for control.
pub fn dataflow_dot(study: &Rc<Study>) -> Result<String, Refusal> {
    study.require_listing("A data-flow graph")?;
    let renamed = Renamed::of(study, Form::Pruned)?;
    let (function, cfg, ssa) = (&study.function, &study.cfg, &renamed.ssa);
    let graphs: Vec<_> =
        cfg.blocks.iter().map(|block| OperationGraph::of(function, ssa, block)).collect();
    let maker = |value: ValueId| match (ssa.values[value].site, ssa.block_of(value, cfg)) {
        (Site::Statement(_), Some(block))
            if let Some(index) = graphs[block.index()].makers.get(&value) =>
        {
            format!("b{}_{index}", block.index())
        }
        _ => format!("v{}", usize::from(value)),
    };
    let (mut nodes, mut edges) = (String::new(), String::new());
    let mut line = |is_edge: bool, text: String| {
        writeln!(if is_edge { &mut edges } else { &mut nodes }, "  {text}")
            .expect("a string takes any text")
    };

    let uses = ssa.uses();
    for value in ssa.values.indices().filter(|&value| {
        maker(value).starts_with('v')
            && !matches!(ssa.values[value].site, Site::Phi(_))
            && !uses[value].is_empty()
    }) {
        line(
            false,
            format!("{} [label=\"{}\", shape=oval];", maker(value), escape(&renamed.names[value])),
        );
    }
    for ((id, block), graph) in cfg.blocks.iter_enumerated().zip(&graphs) {
        let b = id.index();
        line(
            false,
            format!(
                "subgraph cluster_{b} {{\n    b{b} [label=\"{}\", shape=plaintext];",
                escape(&block.name)
            ),
        );
        for (phi, value) in ssa.phis[id].iter().filter_map(|phi| Some((phi, phi.value?))) {
            line(
                false,
                format!(
                    "  {} [label=\"{} = phi\", shape=oval];",
                    maker(value),
                    escape(&renamed.names[value])
                ),
            );
            phi.operands.iter().for_each(|&(_, operand)| {
                line(true, format!("{} -> {} [constraint=false];", maker(operand), maker(value)))
            });
        }
        for (index, operation) in graph.operations.iter().enumerate() {
            line(
                false,
                format!(
                    "  b{b}_{index} [label=\"{}\"];",
                    escape(&renamed.operation(operation, 60))
                ),
            );
            for input in &operation.inputs {
                line(
                    true,
                    match *input {
                        Input::Entering(value) => format!("{} -> b{b}_{index};", maker(value)),
                        Input::Result(earlier) => format!("b{b}_{earlier} -> b{b}_{index};"),
                        Input::After(earlier) => {
                            format!("b{b}_{earlier} -> b{b}_{index} [style=dashed];")
                        }
                    },
                );
            }
        }
        line(false, "}".into());
        cfg.successors(id).for_each(|next| {
            line(true, format!("b{b} -> b{} [color=gray60, penwidth=2];", next.index()))
        });
    }
    Ok(format!(
        "digraph \"{}\" {{\n  newrank=true;\n  node [shape=box, fontname=\"monospace\"];\n{nodes}{edges}}}\n",
        escape(&function.name)
    ))
}
