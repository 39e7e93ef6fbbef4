//! The card that says why a variable is or is not live.

use crate::cfg::EdgeId;
use crate::dataflow::{Cut, Ending, Liveness, Side, Why};
use crate::ir::{Point, StmtId, VarId, VarSet};
use crate::lesson::engine::{Card, Narration, Noun, Prose, Spotlight, Tone, say};
use crate::study::Study;

pub fn card(study: &Study, liveness: &Liveness, var: VarId, point: Point) -> Card {
    let mut spotlight = Spotlight::default();
    let (text, edges) = match liveness.why(var, point) {
        Why::Live { path, ending } => {
            let blocks = study.cfg.blocks_along(point.block, &path);
            spotlight = spotlight.with_blocks(blocks, Tone::Evidence);
            if let Ending::Read(id) = ending {
                spotlight.statements.push(id);
            }
            (live(study, var, point, &path, ending), path)
        }
        Why::Dead { cuts, edges } => (dead(study, var, &cuts, &mut spotlight), edges),
    };
    Card { text, spotlight: spotlight.with_edges(edges, Tone::Evidence), ..Card::default() }
}

/// How a statement can read a variable that it does not name.
pub fn indirection(study: &Study, id: StmtId) -> &'static str {
    let statement = &study.body.statements[id];
    match statement.summary() {
        Some(_) => "other code that runs at that point",
        None if statement.calls() => "a call",
        None => "a pointer",
    }
}

/// The sentence on a `path` from `point` that shows `var` to be live there.
pub fn live(study: &Study, var: VarId, point: Point, path: &[EdgeId], ending: Ending) -> Prose {
    let body = &study.body;
    let reason = match ending {
        Ending::Read(id)
            if !body.statements[id].is_phi() && !body.effects(id).named.contains(var) =>
        {
            say!(study, "{} may read {} through {}", id, var, indirection(study, id))
        }
        Ending::Read(id) => say!(study, "{} reads {}", id, var),
        Ending::Exit(block) if body.variables.escaping().contains(var) => {
            say!(study, "{} leaves the function, and other code can still read {}", block, var)
        }
        Ending::Exit(block) => {
            say!(study, "{} leaves the function, where {} is set to be live", block, var)
        }
    };
    let may_be_written =
        body.statements.indices().any(|id| body.effects(id).may_write.contains(var));
    let writes = if may_be_written { "is certain to write" } else { "writes" };
    match path {
        [] => say!(study, "{}, and nothing on the way {} it.", reason, writes),
        _ => say!(
            study,
            "{}: {}, and nothing on the way {} it.",
            Noun::path(study, point.block, path),
            reason,
            writes
        ),
    }
}

fn dead(study: &Study, var: VarId, cuts: &[Cut], spotlight: &mut Spotlight) -> Prose {
    let (mut writes, mut exits) = (Vec::new(), Vec::new());
    for &cut in cuts {
        match cut {
            Cut::Write(id) => writes.push(id),
            Cut::Exit(block) => exits.push(block),
        }
    }
    let blocks = writes.iter().map(|&id| study.body.homes[id]).chain(exits.iter().copied());
    spotlight.blocks = blocks.map(|block| (block, Tone::Evidence)).collect();
    spotlight.statements.clone_from(&writes);
    match (writes.is_empty(), exits.is_empty()) {
        (false, true) => say!(
            study,
            "No path from here reads {} before it is written again, at {}.",
            var,
            writes
        ),
        (true, false) => say!(
            study,
            "No path from here reads {} before the function is left, from {}.",
            var,
            exits
        ),
        (false, false) => say!(
            study,
            "No path from here reads {} before it is written again, at {}, or the function is \
             left, from {}.",
            var,
            writes,
            exits
        ),
        (true, true) => say!(study, "Every path from here loops forever without reading {}.", var),
    }
}

/// Asks where one variable is live, and lights the answer. The best to ask about is one that the
/// function itself writes, and that is live across an edge.
pub fn live_range(study: &Study, live: &Liveness) -> Option<Narration> {
    let body = &*study.body;
    let (mut cursor, mut before) = (live.cursor(), Vec::new());
    let carried = VarSet::union_of(body.layout().map(|block| live.result(block, Side::In).clone()));
    let read = VarSet::union_of(body.statements.indices().map(|id| body.effects(id).named));
    let sets = [carried, read].map(|set| set.within(live.analysis.universe()));
    let own = sets.each_ref().map(|set| set.minus(&live.on_entry()));
    let var = own.iter().chain(&sets).find_map(|set| set.iter().next())?;
    for (point, id) in body.layout().flat_map(|block| body.walk(block).rev()) {
        if cursor.seek(point).contains(var) && !body.statements[id].is_blank() {
            before.push(id);
        }
    }
    before.sort_by_cached_key(|id| id.index());
    let text = say!(
        study,
        "So the value of {} must be kept on the way into {}, and no other line needs it.",
        var,
        before.clone()
    );
    let narration = Narration::new(
        format!("Where is {} live?", &body.variables[var]),
        text.and("The steps find this for every variable at once."),
    );
    (!before.is_empty())
        .then(|| narration.lighting(Spotlight { statements: before, ..Spotlight::default() }))
}
