//! The control/data-flow graph in DOT: a cluster of operations for each block, def-use edges within
//! and across them, dashed edges for the order of memory and output, and grey ones for control.

use std::collections::HashMap;
use std::rc::Rc;

use super::dot::{NODES, digraph, node};
use crate::dataflow::{Input, OperationGraph};
use crate::ir::{BlockId, Body, PerBlock, Statement, VarId, VarSet};
use crate::study::{Refusal, Study};
use crate::transform::ssa::SsaForm;

/// The most characters in an operation's label.
const LABEL_WIDTH: usize = 60;

/// The graph of the study's function, in pruned SSA form.
pub fn dataflow_dot(study: &Rc<Study>) -> Result<String, Refusal> {
    study.require_values("A data-flow graph")?;
    let study = study.at(crate::syntax::Level::Plain)?;
    let body =
        &*study.with_nothing_ignored().in_ssa(SsaForm::Pruned, &VarSet::new())?.rewrite.log.after;
    let graphs: PerBlock<_> =
        body.blocks.indices().map(|block| OperationGraph::of(body, block)).collect();
    let makers = graphs.iter_enumerated().flat_map(|(block, graph)| {
        graph.makers.iter().map(move |(&version, &index)| (version, operation(block, index)))
    });
    let writer = Writer { body, makers: makers.collect(), graphs: &graphs };
    // An edge inside a cluster would pull both its ends in, so all edges come last.
    let mut lines = vec!["newrank=true;".into(), NODES.into()];
    lines.extend(writer.inputs());
    lines.extend(body.layout().flat_map(|block| writer.cluster(block)));
    for block in body.layout() {
        lines.extend(writer.edges(block));
        let control = |next: BlockId| {
            format!("b{} -> b{} [color=gray60, penwidth=2];", block.index(), next.index())
        };
        lines.extend(study.cfg.successors(block).map(control));
    }
    Ok(digraph(&body.name, &lines))
}

struct Writer<'a> {
    body: &'a Body,
    graphs: &'a PerBlock<OperationGraph>,
    /// The node of the operation that makes each version, where one does.
    makers: HashMap<VarId, String>,
}

fn operation(block: BlockId, index: usize) -> String {
    format!("b{}_{index}", block.index())
}

impl Writer<'_> {
    /// The node that a version comes from.
    fn source(&self, version: VarId) -> String {
        self.makers.get(&version).cloned().unwrap_or_else(|| format!("v{}", version.index()))
    }

    /// A node for each version that is read, and is made by neither an operation nor a phi.
    fn inputs(&self) -> Vec<String> {
        let statements = &self.body.statements;
        let mut read = VarSet::union_of(statements.iter().map(Statement::operands));
        read.extend(self.graphs.iter().flat_map(OperationGraph::entering));
        let inputs = read.minus(&statements.iter().flat_map(Statement::assigned).collect());
        inputs
            .iter()
            .map(|var| node(&self.source(var), &self.body.variables[var], ", shape=oval"))
            .collect()
    }

    fn cluster(&self, block: BlockId) -> Vec<String> {
        let (body, b) = (self.body, block.index());
        let heading = node(&format!("b{b}"), &body.blocks[block].name, ", shape=plaintext");
        let phis = body.entering(block, None).map(|(_, var, _)| {
            node(&self.source(var), &format!("{} = phi", &body.variables[var]), ", shape=oval")
        });
        let operations = self.graphs[block].operations.iter().enumerate();
        let operations = operations
            .map(|(index, each)| node(&operation(block, index), &each.text(body, LABEL_WIDTH), ""));
        let mut lines = vec![format!("subgraph cluster_{b} {{")];
        lines.extend([heading].into_iter().chain(phis).chain(operations).map(|n| format!("  {n}")));
        lines.push("}".into());
        lines
    }

    /// The edges into the block's phis and operations.
    fn edges(&self, block: BlockId) -> Vec<String> {
        let mut lines = Vec::new();
        for (phi, var, _) in self.body.entering(block, None) {
            for operand in self.body.statements[phi].operands().iter() {
                lines.push(format!(
                    "{} -> {} [constraint=false];",
                    self.source(operand),
                    self.source(var)
                ));
            }
        }
        for (index, each) in self.graphs[block].operations.iter().enumerate() {
            let to = operation(block, index);
            lines.extend(each.inputs.iter().map(|input| match *input {
                Input::Entering(version) => format!("{} -> {to};", self.source(version)),
                Input::Result(earlier) => format!("{} -> {to};", operation(block, earlier)),
                Input::After(earlier) => {
                    format!("{} -> {to} [style=dashed];", operation(block, earlier))
                }
            }));
        }
        lines
    }
}
