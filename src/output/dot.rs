//! Graphs in Graphviz's DOT language. Nodes are identified by index, so no name needs to be valid DOT.

use super::picture::set_text;
use crate::cfg::{Departure, EdgeKind};
use crate::ir::{BitSet, BlockId, StmtId};
use crate::lesson::{SetView, Spotlight};
use crate::study::Study;
use crate::view::{Snapshot, labels};

/// The control-flow graph as a lesson shows it.
pub fn write(snapshot: &Snapshot) -> String {
    let (study, terminals) = (snapshot.lesson.study(), &snapshot.diagram.terminals);
    let Spotlight { absent, current, struck, .. } =
        snapshot.lesson.narrate(&snapshot.moment).spotlight;
    let mut lines = vec![NODES.into(), "edge [fontname=\"monospace\"];".into()];
    if let Some(terminals) = terminals {
        for (name, text) in ["entry", "exit"].into_iter().zip(terminals) {
            lines.push(node(
                name,
                text,
                if text.is_empty() { ", shape=point, width=0.2" } else { ", shape=oval" },
            ));
        }
        lines
            .extend(absent.entry(&study.body).map(|block| format!("entry -> b{};", block.index())));
    }
    for id in study.body.layout().filter(|&id| !absent.blocks.contains(id)) {
        let (b, block) = (id.index(), &study.cfg.blocks[id]);
        let (remark, style) = match block.reachable {
            _ if current == Some(id) => ("", ", penwidth=3"),
            true => ("", ""),
            false => (" (unreachable)", ", color=gray50, fontcolor=gray40"),
        };
        let (name, text) = (escape(study.name(id)), contents(snapshot, id, &struck));
        lines.push(format!("b{b} [label=\"{name}{remark}\\n{text}\"{style}];"));
        let exits =
            block.exits.iter().filter(|_| terminals.is_some() && !absent.exits.contains(id));
        lines.extend(exits.map(|exit| format!("b{b} -> exit{};", label(study, exit))));
    }
    for (_, edge) in study.cfg.edges.iter_enumerated().filter(|&(id, _)| !absent.edges.contains(id))
    {
        lines.push(format!(
            "b{} -> b{}{};",
            edge.from.index(),
            edge.to.index(),
            label(study, &edge.departure)
        ));
    }
    digraph(&study.body.name, &lines)
}

/// A block's sets and statements, each on a line that is flush left.
fn contents(
    Snapshot { lesson, moment, diagram, .. }: &Snapshot,
    block: BlockId,
    struck: &BitSet<StmtId>,
) -> String {
    let (body, content) = (&lesson.study().body, lesson.content(moment, block));
    let set = |(name, set): (String, SetView)| format!("{name}: {}", set_text(&set, " "));
    let line = |id: StmtId| {
        let text = (!struck.contains(id)).then(|| lesson.line(moment, id).text(body, id));
        labels(*lesson, id) + &text.unwrap_or_default()
    };
    let code = body
        .each(block)
        .take(diagram.sizes.blocks[block].lines)
        .map(line)
        .filter(|line| !line.is_empty());
    let rows = content
        .top
        .map(set)
        .into_iter()
        .chain(code)
        .chain(content.bottom.map(set))
        .chain(content.tag);
    rows.map(|row| escape(&row) + "\\l").collect()
}

fn label(study: &Study, departure: &Departure) -> String {
    match study.edge_label(departure) {
        _ if departure.kind == EdgeKind::Exception => " [style=dashed]".into(),
        Some(text) => format!(" [label=\" {}\"]", escape(&text)),
        None => String::new(),
    }
}

/// How every node is drawn, unless it says otherwise.
pub const NODES: &str = "node [shape=box, fontname=\"monospace\"];";

pub fn digraph(name: &str, lines: &[String]) -> String {
    format!("digraph \"{}\" {{\n  {}\n}}\n", escape(name), lines.join("\n  "))
}

pub fn node(name: &str, label: &str, more: &str) -> String {
    format!("{name} [label=\"{}\"{more}];", escape(label))
}

/// Text for a quoted string. Graphviz reads backslashes and HTML entities there.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, " ")
}
