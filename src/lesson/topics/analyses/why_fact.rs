//! The card that says why a numbered fact does or does not hold.

use crate::dataflow::{
    Analysis, Decision, Direction, Effect, FactId, FactSet, Facts, Meet, Question, Summarised,
};
use crate::ir::{BlockId, Point, StmtId};
use crate::lesson::engine::{Card, Mention, Noun, Prose, Spotlight, Terms, Tone, say};
use crate::study::Study;

pub fn card(
    study: &Study,
    facts: &Facts,
    terms: &Terms,
    (fact, name): (FactId, &str),
    point: Point,
) -> Card {
    let analysis = &facts.solution.analysis;
    let question = Question {
        direction: analysis.direction(),
        by_statement: &|id| verdict(&analysis.of_statement(id), fact),
        by_edge: &|edge| verdict(analysis.along(edge)?, fact),
        at_boundary: analysis.boundary().contains(fact),
        counts: &|_| true,
    };
    // One path can prove that a fact may hold, or that it need not. Otherwise it takes them all.
    let settles = analysis.meeting() == Meet::Union;
    let is_backward = analysis.direction() == Direction::Backward;
    let can_run = |block: BlockId| study.cfg.blocks[block].reachable;
    let witness = |question: &Question| {
        question.decisions(&study.cfg, point).into_iter().find(|decision| decision.holds == settles)
    };
    let name = || Noun::listing([fact], |_| name.into());
    let Terms { verbs: [generates, kills], boundary, .. } = *terms;
    let Some(decision) =
        witness(&Question { counts: &can_run, ..question }).or_else(|| witness(&question))
    else {
        let decisions = question.decisions(&study.cfg, point);
        let places = places(study, boundary, &decisions);
        let text = match settles {
            _ if facts.solution.at(point).contains(fact) == settles => say!(
                study,
                "No statement settles it for {}: it is left over from how the sets started.",
                name()
            ),
            true if is_backward => say!(
                study,
                "No path from here {} {} before it comes to {}.",
                generates,
                name(),
                places
            ),
            true => say!(
                study,
                "No path brings {} here: going back, the search stops at {}.",
                name(),
                places
            ),
            false => say!(
                study,
                "Every path between here and the function's {} {} {}, with no change between \
                 there and here: at {}.",
                boundary,
                generates,
                name(),
                places
            ),
        };
        let unreached = || {
            say!(
                study,
                "No path leads between here and the function's {}, so nothing decides it.",
                boundary
            )
        };
        return evidence(text.or(unreached), &decisions);
    };
    let finding = match (decision.statement, settles) {
        (None, true) => say!(
            study,
            "the function's {} {} {}, and nothing on the way {} it",
            boundary,
            generates,
            name(),
            kills
        ),
        (None, false) => say!(
            study,
            "there is nothing between here and the function's {} that {} {}",
            boundary,
            generates,
            name()
        ),
        (Some(id), true) if is_backward => {
            say!(
                study,
                "{} {} {}, and nothing between here and there {} it",
                id,
                generates,
                name(),
                kills
            )
        }
        (Some(id), true) => {
            say!(study, "{} {} {}, and nothing on the way {} it", id, generates, name(), kills)
        }
        (Some(id), false) => say!(
            study,
            "{} {} {}, and nothing between there and here {} it",
            id,
            kills,
            name(),
            generates
        ),
    };
    evidence(along_path(study, &decision, finding).and(caveat(study, &decision)), &[decision])
}

/// What has to be added about a path that starts in unreachable code.
fn caveat(study: &Study, decision: &Decision) -> Option<Prose> {
    let start = study.cfg.edges[*decision.path.first()?].from;
    (!study.cfg.blocks[start].reachable).then(|| {
        say!(
            study,
            "That path cannot run, since {} is unreachable, but the equations count it like \
             any other.",
            start
        )
    })
}

/// Whether `effect` makes `fact` hold, makes it not hold, or leaves it alone.
fn verdict(effect: &Effect<FactSet>, fact: FactId) -> Option<bool> {
    let holds = effect.generated.contains(fact);
    (holds || effect.killed.contains(fact)).then_some(holds)
}

/// A sentence of `finding`, with the path to it if that has any edge.
pub fn along_path(study: &Study, decision: &Decision, finding: Prose) -> Prose {
    match decision.path.first() {
        Some(&edge) => say!(
            study,
            "{}: {}.",
            Noun::path(study, study.cfg.edges[edge].from, &decision.path),
            finding
        ),
        None => say!(study, "{}.", finding),
    }
}

/// Where the decisions are. The entry or the exit has the index past the last statement's.
pub fn places(study: &Study, end: &str, decisions: &[Decision]) -> Noun {
    let boundary = study.body.statements.next_idx();
    let mut places: Vec<StmtId> =
        decisions.iter().map(|each| each.statement.unwrap_or(boundary)).collect();
    places.sort_unstable();
    Noun::listing(places, |id| match id == boundary {
        true => format!("the function's {end}"),
        false => id.noun(study).words,
    })
}

/// A card that lights up the statements of `decisions`, and the path of one that is alone.
pub fn evidence(text: Prose, decisions: &[Decision]) -> Card {
    let path = if let [only] = decisions { &only.path[..] } else { &[] };
    let statements = decisions.iter().filter_map(|decision| decision.statement).collect();
    let spotlight = Spotlight { statements, ..Spotlight::default() };
    Card {
        text,
        spotlight: spotlight.with_edges(path.iter().copied(), Tone::Evidence),
        ..Card::default()
    }
}
