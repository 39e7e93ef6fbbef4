//! The steps before any register is handed out: webs, and the interference graph.

use crate::dataflow::{Side, Summarised};
use crate::ir::{BlockId, Edit, VarId, VarSet};
use crate::lesson::engine::{Naming, Narration, Noun, Prose, SetView, Spotlight, say};
use crate::registers::{Demand, Graph, Round, Work};
use crate::study::Study;

/// A variable's neighbours are put down to at most so many statements.
const MOST_TOLD: usize = 4;
/// The writes of its neighbours are looked for in so many blocks.
const MOST_SEARCHED: usize = 100;

/// Says which nodes are registers.
pub fn registers(study: &Study, demand: &Demand) -> Narration {
    let fixed: VarSet = demand.fixed.keys().copied().collect();
    let text = say!(
        study,
        "{} {is a register|are registers} already, and cannot be spilled or given another.",
        &fixed
    )
    .and(say!(
        study,
        "A call overwrites {}, so nothing that is live across one can have {it|them}.",
        &demand.clobbered()
    ));
    Narration::new("Precoloured registers", text)
}

/// Tells of the `edits` that give each web of `var` a name.
pub fn webs(study: &Study, var: VarId, edits: &[Edit]) -> Narration {
    let added = edits.iter().filter_map(|edit| match edit {
        Edit::AddVariable(name) => study.body.variables.named(name),
        _ => None,
    });
    let text = say!(
        study,
        "{} has several webs, which need not share a register. {} {is a name|are names} for one each.",
        var,
        added.collect::<Vec<_>>()
    );
    Narration::new(format!("The webs of {}", &study.body.variables[var]), text)
}

/// Says what `var` interferes with, and why.
pub fn neighbours(study: &Study, graph: &Graph, var: VarId) -> Narration {
    let (body, demand, all) = (&*study.body, &*graph.demand, &graph.near[var]);
    let (mut reasons, mut rest, mut writes) = (Vec::new(), all.clone(), Vec::new());
    let mut because = |when: &dyn Fn() -> Prose, others: &VarSet| {
        let new = rest.within(others);
        if !new.is_empty() && reasons.len() < MOST_TOLD {
            reasons.push(say!(study, "{}, so it interferes with {}.", when(), &new));
            rest.difference_with(&new);
        }
    };
    let mut cursor = demand.live.cursor();
    let mut calls =
        body.all().filter(|&id| !demand.clobbered().is_empty() && body.statements[id].calls());
    if let Some(call) =
        calls.find(|&id| demand.across(id, cursor.seek(body.before(id).next())).contains(var))
    {
        because(
            &|| say!(study, "{} is live across the call at {}", var, call),
            &demand.clobbered(),
        );
    }
    if graph.whole.on_entry.contains(var) {
        because(&|| say!(study, "{} has a value on entry", var), &graph.whole.on_entry);
    }
    let moves = || graph.moves[var].iter().map(|id| graph.whole.moves[id]);
    let touches = |&block: &BlockId| demand.live.analysis.local(block).killed.contains(var);
    for (point, id) in body.layout().filter(touches).flat_map(|block| body.walk(block).rev()) {
        if body.effects(id).writes.contains(var) {
            let mut live = cursor.seek(point.next()).clone();
            moves().filter(|it| it.statement == id).for_each(|it| live.remove(it.ends[1]));
            because(&|| say!(study, "{} writes {} while others are live", id, var), &live);
            writes.push(id);
        }
    }
    let is_live_in =
        |&block: &BlockId| demand.live.result(block, Side::In).contains(var) || touches(&block);
    for (point, id) in body
        .layout()
        .filter(is_live_in)
        .take(MOST_SEARCHED)
        .flat_map(|block| body.walk(block).rev())
    {
        let is_copied = moves().any(|it| it.statement == id);
        if !is_copied && cursor.seek(point.next()).contains(var) {
            because(
                &|| say!(study, "{} is live just after the write at {}", var, id),
                &body.effects(id).writes,
            );
        }
    }
    let others = say!(
        study,
        "{} interferes with {}, since one is written while the other is live, or both at once.",
        var,
        &rest
    );
    let stores = (!rest.is_empty() && !graph.whole.moves.is_empty() && !demand.makers.is_empty())
        .then_some("A store into a variable that may have no array yet counts as a write.");
    let partners: VarSet = moves().flat_map(|it| it.ends).filter(|&end| end != var).collect();
    let text = reasons
        .into_iter()
        .collect::<Prose>()
        .and(others)
        .and(stores)
        .or(|| say!(study, "{} interferes with nothing.", var))
        .and(say!(
            study,
            "A move joins {} to {}, and a move by itself is no interference.",
            var,
            &partners
        ));
    Narration::new(format!("What {} interferes with", &body.variables[var]), text)
        .with("neighbours", body.variables.view(all, SetView::BRIEF))
        .lighting(Spotlight { statements: writes, ..Spotlight::default() })
}

/// Says what a round starts from.
pub fn afresh(study: &Study, number: usize, round: &Round) -> Narration {
    let size = match &round.work {
        Work::Colouring(colouring) => {
            let graph = &colouring.start;
            let ends: usize = graph.left.iter().map(|node| graph.degree(node)).sum();
            let [nodes, edges, moves] =
                [(graph.left.len(), "node"), (ends / 2, "edge"), (graph.whole.moves.len(), "move")]
                    .map(|(count, noun)| Noun::count(count, noun));
            say!(study, "The graph has {}, {} and {}.", nodes, edges, moves)
        }
        Work::Scan(scan) => {
            say!(study, "The program now has {}.", Noun::count(scan.intervals.len(), "interval"))
        }
    };
    match number {
        0 => Narration::new("The graph as it is typed", size),
        _ => Narration::new(
            format!("Round {} starts afresh", number + 1),
            Prose::from("Spill code changes what is live, so all is worked out again.").and(size),
        ),
    }
}
