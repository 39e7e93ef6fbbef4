//! The graph in Graphviz's DOT language.

use std::io::{self, Write};

use crate::cfg::{Departure, EdgeKind};
use crate::study::Study;

/// Writes the control-flow graph. Nodes are identified by index, so no name needs to be valid DOT.
pub fn cfg(study: &Study, entry_and_exit: bool, out: &mut dyn Write) -> io::Result<()> {
    let Study { function, cfg, .. } = study;
    writeln!(out, "digraph \"{}\" {{", escape(&function.name))?;
    writeln!(out, "  node [shape=box, fontname=\"monospace\"];")?;
    writeln!(out, "  edge [fontname=\"monospace\"];")?;
    let entry_and_exit = study.has_terminals(entry_and_exit);
    if entry_and_exit && !cfg.blocks.is_empty() {
        for (node, text) in ["entry", "exit"].into_iter().zip(study.terminals()) {
            let shape = if text.is_empty() { "point, width=0.2" } else { "oval" };
            writeln!(out, "  {node} [label=\"{}\", shape={shape}];", escape(&text))?;
        }
        writeln!(out, "  entry -> b0;")?;
    }
    for (id, block) in cfg.blocks.iter_enumerated() {
        let (remark, style) = match block.reachable {
            true => ("", ""),
            false => (" (unreachable)", ", color=gray50, fontcolor=gray40"),
        };
        write!(out, "  b{} [label=\"{}{remark}\\n", id.index(), escape(&block.name))?;
        for statement in block.statements() {
            write!(out, "{}\\l", escape(&function.statements[statement].labelled_text()))?;
        }
        writeln!(out, "\"{style}];")?;
        for exit in block.exits.iter().filter(|_| entry_and_exit) {
            writeln!(out, "  b{} -> exit{};", id.index(), label(study, exit))?;
        }
    }
    for edge in &cfg.edges {
        writeln!(
            out,
            "  b{} -> b{}{};",
            edge.from.index(),
            edge.to.index(),
            label(study, &edge.departure)
        )?;
    }
    writeln!(out, "}}")
}

fn label(study: &Study, departure: &Departure) -> String {
    match departure.kind {
        EdgeKind::Exception => " [style=dashed]".into(),
        _ => study
            .condition(departure)
            .map(|text| format!(" [label=\" {}\"]", escape(text)))
            .unwrap_or_default(),
    }
}

/// Text for a quoted string. Graphviz reads backslashes and HTML entities there.
pub(super) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, " ")
}
