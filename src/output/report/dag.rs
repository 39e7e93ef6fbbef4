//! The plain DAG of each block: no operand is swapped, no constant folded and no identity used.

use std::io::{self, Write};
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use crate::ir::{Arrays, BlockId};
use crate::lesson::prose::count;
use crate::study::{Refusal, Study};
use crate::syntax::Level;
use crate::transform::lvn::{Dag, Node};

/// The DAGs of one function.
#[derive(Debug, Serialize, Tsify)]
pub struct DagReport {
    /// That of each block.
    pub blocks: Vec<BlockDag>,
}

/// The DAG of one block.
#[derive(Debug, Serialize, Tsify)]
pub struct BlockDag {
    /// The block's name.
    pub name: String,
    /// Its nodes, leaves included, operands first.
    pub nodes: Vec<DagNode>,
}

/// One node.
#[derive(Debug, Serialize, Tsify)]
pub struct DagNode {
    /// An operator, a constant, or a variable for the value that it had before.
    pub label: String,
    /// The indices of its operands.
    pub operands: Vec<usize>,
    /// The variables that the block leaves with its value.
    pub names: Vec<String>,
}

impl DagReport {
    /// Builds them. Structured code is taken as three-address code.
    pub fn of(study: &Rc<Study>) -> Result<Self, Refusal> {
        study.require_values("A DAG")?;
        let body = &*study.at(Level::ThreeAddress)?.body;
        let arrays = Arrays::of(body);
        let of_block = |block: BlockId| {
            let dag = Dag::of(body, block, &arrays, None);
            let node = |(node, names): (&Node, Vec<_>)| DagNode {
                label: node.label.text(body),
                operands: node.operands.iter().map(|operand| operand.index()).collect(),
                names: names.into_iter().map(|var| body.variables[var].into()).collect(),
            };
            let nodes = dag.nodes.iter().zip(dag.names(dag.lines.len())).map(node).collect();
            BlockDag { name: body.blocks[block].name.to_string(), nodes }
        };
        Ok(Self { blocks: body.layout().map(of_block).collect() })
    }

    /// Each block's counts, and then a line for each of its nodes.
    pub fn write_list(&self, out: &mut dyn Write) -> io::Result<()> {
        for BlockDag { name, nodes } in &self.blocks {
            let edges: usize = nodes.iter().map(|node| node.operands.len()).sum();
            writeln!(out, "{name}: {}, {}", count(nodes.len(), "node"), count(edges, "edge"))?;
            for (number, DagNode { label, operands, names }) in (1..).zip(nodes) {
                let operands: String =
                    operands.iter().map(|index| format!(" #{}", index + 1)).collect();
                let names = if names.is_empty() {
                    String::new()
                } else {
                    format!("  [{}]", names.join(", "))
                };
                writeln!(out, "  #{number}: {label}{operands}{names}")?;
            }
        }
        Ok(())
    }
}
