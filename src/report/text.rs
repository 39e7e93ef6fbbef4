//! Plain text for the terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::cfg::{BlockId, Departure, EdgeKind};
use crate::dataflow::Side;
use crate::ir::VarSet;
use crate::study::Study;

/// Each block with its statements and edges, and then the totals.
pub fn cfg(study: &Study, entry_and_exit: bool, out: &mut dyn Write) -> io::Result<()> {
    let Study { function, cfg, .. } = study;
    if let Some(first) = cfg.blocks.first().filter(|_| entry_and_exit) {
        writeln!(out, "ENTRY:\n  -> {}", first.name)?;
    }
    for block in &cfg.blocks {
        writeln!(out, "{}:{}", block.name, if block.reachable { "" } else { " (unreachable)" })?;
        for statement in block.statements().map(|id| &function.statements[id]) {
            let number = statement.tags.number.as_ref().map(|number| format!("({number}) "));
            writeln!(out, "    {}{}", number.unwrap_or_default(), statement.labelled_text())?;
        }
        for edge in block.outgoing.iter().map(|&id| &cfg.edges[id]) {
            writeln!(out, "  -> {} ({})", study.name(edge.to), departure(&edge.departure))?;
        }
        for exit in &block.exits {
            writeln!(
                out,
                "  -> {} ({})",
                if entry_and_exit { "EXIT" } else { "exit" },
                departure(exit)
            )?;
        }
    }
    let (nodes, arrows) = cfg.totals_with_entry_and_exit();
    writeln!(out, "blocks: {} ({nodes} with ENTRY and EXIT)", cfg.blocks.len())?;
    writeln!(out, "edges: {} ({arrows} with ENTRY and EXIT)", cfg.edges.len())
}

fn departure(Departure { kind, guard }: &Departure) -> String {
    let how = match kind {
        EdgeKind::Jump => "jump",
        EdgeKind::Fallthrough => "fall-through",
        EdgeKind::Exception => "exception",
    };
    guard.as_ref().map_or(how.into(), |guard| format!("{how} if {}", guard.holds))
}

/// Each block's four sets, and then the number of passes.
pub fn liveness(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    let Study { cfg, liveness, live, .. } = study;
    for (block, local) in liveness.locals.iter_enumerated() {
        let [uses, defs, live_in, live_out] =
            [&local.uses, &local.defs, live.result(block, Side::In), live.result(block, Side::Out)]
                .map(|s| set(study, s));
        writeln!(
            out,
            "{}: use={uses} def={defs} in={live_in} out={live_out}",
            cfg.blocks[block].name
        )?;
    }
    match live.schedule.passes() {
        Some(passes) => writeln!(out, "passes: {passes}"),
        None => writeln!(out, "visits: {}", live.schedule.visits()),
    }
}

/// Every visit in order, with the sets that it left. A star marks a visit that changed one.
pub fn liveness_trace(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    let live = &study.live;
    for round in 0..live.schedule.rounds() {
        match live.schedule.passes() {
            Some(_) => writeln!(out, "pass {}", round + 1)?,
            None => writeln!(out, "worklist")?,
        }
        for visit in live.schedule.round(round) {
            let block: BlockId = live.schedule.block(visit);
            let [live_in, live_out] =
                [Side::In, Side::Out].map(|side| set(study, &live.after(visit + 1, block, side)));
            let star = if live.changing(visit..visit + 1).is_empty() { "" } else { " *" };
            writeln!(out, "  {}: in={live_in} out={live_out}{star}", study.name(block))?;
        }
    }
    Ok(())
}

fn set(study: &Study, set: &VarSet) -> String {
    format!("{{{}}}", study.function.names(set).join(" "))
}

/// Rows under their headings, with the columns lined up.
pub(super) fn columns(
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
