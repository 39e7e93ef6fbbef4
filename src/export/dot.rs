//! The graph in Graphviz's DOT language. Nodes are identified by index, so no name needs to be
//! valid DOT.

use super::picture::set_text;
use crate::cfg::{Departure, EdgeKind};
use crate::lesson::SetView;
use crate::report::dot_text as escape;
use crate::screen::Snapshot;
use crate::study::Study;
use crate::syntax::print;

pub fn write(snapshot: &Snapshot) -> String {
    let Snapshot { study, lesson, moment, diagram, .. } = snapshot;
    let Study { function, cfg, .. } = &***study;
    let spotlight = lesson.narrate(moment).spotlight;
    let (blocks, edges, finished) =
        spotlight.built.map_or((usize::MAX, usize::MAX, usize::MAX), |built| {
            (built.blocks, built.edges, built.finished)
        });
    let mut lines = vec![
        "node [shape=box, fontname=\"monospace\"]".into(),
        "edge [fontname=\"monospace\"]".into(),
    ];
    if diagram.has_terminals {
        for (node, text) in ["entry", "exit"].into_iter().zip(study.terminals()) {
            lines.push(format!(
                "{node} [label=\"{}\", shape={}]",
                escape(&text),
                if text.is_empty() { "point, width=0.2" } else { "oval" }
            ));
        }
        lines.extend((blocks > 0).then(|| "entry -> b0".into()));
    }
    for (id, block) in cfg.blocks.iter_enumerated().take(blocks) {
        let (content, set) = (lesson.content(moment, id), |(name, set): (String, SetView)| {
            format!("{name}: {}", set_text(&set, " "))
        });
        let line = |row| {
            lesson.line(moment, id, row).map_or_else(
                || function.statements[block.leader.statement + row].labelled_text(),
                |line| print::text(&line.code),
            )
        };
        let rows = content
            .top
            .map(set)
            .into_iter()
            .chain((0..diagram.sizes.blocks[id].lines).map(line))
            .chain(content.bottom.map(set))
            .chain(content.tag);
        let text: String = rows.map(|row| escape(&row) + "\\l").collect();
        let (remark, style) = match block.reachable {
            _ if spotlight.current == Some(id) => ("", ", penwidth=3"),
            true => ("", ""),
            false => (" (unreachable)", ", color=gray50, fontcolor=gray40"),
        };
        lines.push(format!(
            "b{} [label=\"{}{remark}\\n{text}\"{style}]",
            id.index(),
            escape(&block.name)
        ));
        let exits = block.exits.iter().filter(|_| diagram.has_terminals && id < finished);
        lines.extend(exits.map(|exit| format!("b{} -> exit{}", id.index(), label(study, exit))));
    }
    lines.extend(cfg.edges.iter().take(edges).map(|edge| {
        format!("b{} -> b{}{}", edge.from.index(), edge.to.index(), label(study, &edge.departure))
    }));
    format!("digraph \"{}\" {{\n  {};\n}}\n", escape(&function.name), lines.join(";\n  "))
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
