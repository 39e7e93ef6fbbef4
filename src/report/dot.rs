//! The graph in Graphviz's DOT language.

use std::io::{self, Write};

use crate::cfg::Departure;
use crate::study::Study;

/// Writes the control-flow graph. Nodes are identified by index, so no name needs to be valid DOT.
pub fn cfg(study: &Study, entry_and_exit: bool, out: &mut dyn Write) -> io::Result<()> {
    let Study { function, cfg, .. } = study;
    writeln!(out, "digraph \"{}\" {{", escape(&function.name))?;
    writeln!(out, "  node [shape=box, fontname=\"monospace\"];")?;
    writeln!(out, "  edge [fontname=\"monospace\"];")?;
    if entry_and_exit && !cfg.blocks.is_empty() {
        writeln!(
            out,
            "  entry [label=\"ENTRY\", shape=oval];\n  exit [label=\"EXIT\", shape=oval];"
        )?;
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
            writeln!(out, "  b{} -> exit{};", id.index(), label(exit))?;
        }
    }
    for edge in &cfg.edges {
        writeln!(
            out,
            "  b{} -> b{}{};",
            edge.from.index(),
            edge.to.index(),
            label(&edge.departure)
        )?;
    }
    writeln!(out, "}}")
}

fn label(departure: &Departure) -> String {
    departure
        .guard
        .as_ref()
        .map(|guard| format!(" [label=\" {}\"]", escape(&guard.holds)))
        .unwrap_or_default()
}

/// Text for a quoted string. Graphviz reads backslashes and HTML entities there.
pub(super) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, " ")
}
