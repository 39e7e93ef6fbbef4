//! Plain text for the terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::cfg::{Departure, EdgeKind};
use crate::study::Study;

/// Each block with its statements and edges, and then the totals.
pub fn cfg(study: &Study, entry_and_exit: bool, out: &mut dyn Write) -> io::Result<()> {
    let Study { body, cfg, .. } = study;
    if let Some(first) = body.first.filter(|_| entry_and_exit) {
        writeln!(out, "ENTRY:\n  -> {}", study.name(first))?;
    }
    for (id, block) in cfg.blocks.iter_enumerated() {
        writeln!(
            out,
            "{}:{}",
            study.name(id),
            if block.reachable { "" } else { " (unreachable)" }
        )?;
        for statement in body.each(id).filter_map(|id| body.origin(id)) {
            let number = statement.tags.number.as_ref().map(|number| format!("({number}) "));
            writeln!(out, "    {}{}", number.unwrap_or_default(), statement.labelled_text())?;
        }
        for edge in block.outgoing.iter().map(|&id| &cfg.edges[id]) {
            writeln!(out, "  -> {} ({})", study.name(edge.to), departure(study, &edge.departure))?;
        }
        for exit in &block.exits {
            writeln!(
                out,
                "  -> {} ({})",
                if entry_and_exit { "EXIT" } else { "exit" },
                departure(study, exit)
            )?;
        }
    }
    let (nodes, arrows) = cfg.totals_with_entry_and_exit();
    writeln!(out, "blocks: {} ({nodes} with ENTRY and EXIT)", cfg.blocks.len())?;
    writeln!(out, "edges: {} ({arrows} with ENTRY and EXIT)", cfg.edges.len())
}

fn departure(study: &Study, Departure { kind, guard, .. }: &Departure) -> String {
    let how = match kind {
        EdgeKind::Jump => "jump",
        EdgeKind::Fallthrough => "fall-through",
        EdgeKind::Exception => "exception",
    };
    guard.as_ref().map_or(how.into(), |guard| format!("{how} if {}", study.holds(guard)))
}

/// Rows under their headings, with the columns lined up.
pub(crate) fn columns(
    headings: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    /// One very long name does not widen every row.
    const WIDEST: usize = 40;
    let rows: Vec<Vec<String>> = [headings.iter().map(|&heading| heading.into()).collect()]
        .into_iter()
        .chain(rows)
        .collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(WIDEST);
    let widths: Vec<_> = (0..headings.len() - 1).map(width).collect();
    for row in &rows {
        for (cell, width) in row.iter().zip(&widths) {
            write!(out, "{cell}{:1$}  ", "", width.saturating_sub(cell.width()))?;
        }
        writeln!(out, "{}", row[widths.len()])?;
    }
    Ok(())
}
