//! The control/data-flow graph in DOT: a cluster of operations for each block, def-use edges within
//! and across them, dashed edges for the order of memory and output, and grey ones for control.

use std::rc::Rc;

use super::dot_text as escape;
use crate::cfg::BlockId;
use crate::renamed::Renamed;
use crate::ssa::{Form, Input, OperationGraph, Site, ValueId};
use crate::study::{Refusal, Study};

/// The most characters in an operation's label.
const LABEL_WIDTH: usize = 60;

/// The graph of the study's function, in pruned SSA form.
pub fn dataflow_dot(study: &Rc<Study>) -> Result<String, Refusal> {
    study.require_listing("A data-flow graph")?;
    let renamed = Renamed::of(study, Form::Pruned)?;
    let graph_of = |block| OperationGraph::of(&study.function, &renamed.ssa, block);
    let graphs = study.cfg.blocks.iter().map(graph_of).collect();
    let writer = Writer { renamed, graphs };

    // An edge inside a cluster would pull both its ends in, so all edges come last.
    let mut lines =
        vec!["newrank=true;".into(), "node [shape=box, fontname=\"monospace\"];".into()];
    lines.extend(writer.inputs());
    lines.extend(study.cfg.blocks.indices().flat_map(|block| writer.cluster(block)));
    lines.extend(study.cfg.blocks.indices().flat_map(|block| writer.edges(block)));
    Ok(format!("digraph \"{}\" {{\n  {}\n}}\n", escape(&study.function.name), lines.join("\n  ")))
}

struct Writer {
    renamed: Renamed,
    graphs: Vec<OperationGraph>,
}

impl Writer {
    /// The node of the operation that makes `value`, if one does.
    fn maker(&self, value: ValueId) -> Option<String> {
        let block = self.renamed.ssa.block_of(value, &self.renamed.study.cfg)?.index();
        Some(format!("b{block}_{}", self.graphs[block].makers.get(&value)?))
    }

    /// The node that `value` comes from.
    fn source(&self, value: ValueId) -> String {
        self.maker(value).unwrap_or_else(|| format!("v{}", usize::from(value)))
    }

    /// A node for each value that is read, and is made by neither an operation nor a phi.
    fn inputs(&self) -> Vec<String> {
        let Renamed { ssa, names, .. } = &self.renamed;
        let uses = ssa.uses();
        ssa.values
            .indices()
            .filter(|&value| !matches!(ssa.values[value].site, Site::Phi(_)))
            .filter(|&value| self.maker(value).is_none() && !uses[value].is_empty())
            .map(|value| node(&self.source(value), &names[value], ", shape=oval"))
            .collect()
    }

    fn cluster(&self, block: BlockId) -> Vec<String> {
        let Renamed { study, ssa, names, .. } = &self.renamed;
        let b = block.index();
        let heading = node(&format!("b{b}"), &study.cfg.blocks[block].name, ", shape=plaintext");
        let phis = ssa.phis[block].iter().filter_map(|phi| phi.value).map(|value| {
            node(&self.source(value), &format!("{} = phi", names[value]), ", shape=oval")
        });
        let operations = self.graphs[b].operations.iter().enumerate().map(|(index, operation)| {
            node(&format!("b{b}_{index}"), &self.renamed.operation(operation, LABEL_WIDTH), "")
        });
        let mut lines = vec![format!("subgraph cluster_{b} {{")];
        lines.extend([heading].into_iter().chain(phis).chain(operations).map(|n| format!("  {n}")));
        lines.push("}".into());
        lines
    }

    /// The edges into the block's phis and operations, and the edges of control out of it.
    fn edges(&self, block: BlockId) -> Vec<String> {
        let b = block.index();
        let mut lines = Vec::new();
        for phi in &self.renamed.ssa.phis[block] {
            let Some(to) = phi.value.map(|value| self.source(value)) else { continue };
            for &(_, operand) in &phi.operands {
                lines.push(format!("{} -> {to} [constraint=false];", self.source(operand)));
            }
        }
        for (index, operation) in self.graphs[b].operations.iter().enumerate() {
            lines.extend(operation.inputs.iter().map(|input| match *input {
                Input::Entering(value) => format!("{} -> b{b}_{index};", self.source(value)),
                Input::Result(earlier) => format!("b{b}_{earlier} -> b{b}_{index};"),
                Input::After(earlier) => format!("b{b}_{earlier} -> b{b}_{index} [style=dashed];"),
            }));
        }
        for next in self.renamed.study.cfg.successors(block) {
            lines.push(format!("b{b} -> b{} [color=gray60, penwidth=2];", next.index()));
        }
        lines
    }
}

fn node(name: &str, label: &str, more: &str) -> String {
    format!("{name} [label=\"{}\"{more}];", escape(label))
}
