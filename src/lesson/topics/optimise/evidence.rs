//! The searches, sentences and lights that several optimisations give as their reasons.

use crate::cfg::EdgeId;
use crate::dataflow::{Decision, Direction, Expressions, Search};
use crate::ir::print::shortened;
use crate::ir::{Arrays, BlockId, Change, Effects, Expr, Hazard, Point, StmtId, Term, VarId};
use crate::lesson::engine::prose::code;
use crate::lesson::engine::{Card, LONGEST_CAPTION, Noun, Prose, Spotlight, Tone, say};
use crate::study::Study;
use crate::transform::Kind;
use crate::transform::algebra::Law;

/// The spotlight on a statement, and on the others that are the `reason` for what is said of it.
pub fn on(study: &Study, id: StmtId, reason: Vec<StmtId>) -> Spotlight {
    let spotlight = Spotlight::on(study.body.homes[id]).meaning(Tone::Evidence, "the reason");
    Spotlight { statements: vec![id], evidence: reason, ..spotlight }
}

/// The same, with the `fact` written along every edge between the two.
pub fn along(study: &Study, id: StmtId, search: &Search, fact: &str) -> Spotlight {
    let caption = shortened(&fact.replace(' ', ""), LONGEST_CAPTION);
    let reason = search.decisions.iter().filter_map(|decision| decision.statement).collect();
    Spotlight { trail: (ends(study, &search.edges), Some(caption)), ..on(study, id, reason) }
}

/// A card that lights some statements.
pub fn citing(text: Prose, statements: impl IntoIterator<Item = StmtId>) -> Card {
    let evidence = statements.into_iter().collect();
    Card { spotlight: Spotlight { evidence, ..Spotlight::default() }, ..text.into() }
}

/// A card that goes on to name and light a `path`, if that has any edge.
pub fn with_path(study: &Study, mut card: Card, path: &[EdgeId]) -> Card {
    let named = path.first().map(|&edge| Noun::path(study, study.cfg.edges[edge].from, path));
    card.text = card.text.and(say!(study, "That is along {}.", named.unwrap_or_default()));
    card.spotlight.trail.0 = ends(study, path);
    card
}

/// A card on what one path decides.
pub fn of_decision(study: &Study, text: Prose, decision: &Decision) -> Card {
    with_path(study, citing(text, decision.statement), &decision.path)
}

fn ends(study: &Study, edges: &[EdgeId]) -> Vec<[BlockId; 2]> {
    edges.iter().map(|&edge| [study.cfg.edges[edge].from, study.cfg.edges[edge].to]).collect()
}

/// The last statement on each path to a point that may write `var`. A fact holds by those that `suit`.
pub fn last_writes(study: &Study, at: Point, var: VarId, suit: impl Fn(StmtId) -> bool) -> Search {
    Search::of(&study.cfg, at, Direction::Forward, |id| {
        let Effects { writes, may_write, .. } = study.body.effects(id);
        (writes.contains(var) || may_write.contains(var)).then(|| writes.contains(var) && suit(id))
    })
}

/// The last statement on each path to `id` that computes `value`, or may change it.
pub fn availability(study: &Study, id: StmtId, value: &Expr) -> Search {
    let (body, arrays) = (&*study.body, Arrays::of(&study.body));
    Search::of(&study.cfg, body.before(id), Direction::Forward, |other| {
        let statement = &body.statements[other];
        let is_changed = arrays.change(statement, &value.terms, &body.variables).is_some();
        (is_changed || Expressions::movable_in(statement).contains(value)).then_some(!is_changed)
    })
}

/// `line 3 writes i`: how a statement may change the value of some terms.
pub fn change(study: &Study, id: StmtId, terms: &[Term]) -> Prose {
    let body = &*study.body;
    match Arrays::of(body).change(&body.statements[id], terms, &body.variables) {
        Some(Change::Write(var)) => say!(study, "{} gives {} a new value", id, var),
        Some(Change::Call) => say!(study, "the call at {} may change {}", id, terms),
        Some(Change::Store) | None => say!(study, "the store at {} may change {}", id, terms),
    }
}

/// Why no expression of a statement is available there, with the expression that this is about.
pub fn not_available(study: &Study, id: StmtId) -> Option<(Card, Option<Expr>)> {
    let body = &*study.body;
    let Some(value) = Expressions::movable_in(&body.statements[id]).pop() else {
        let rule =
            "The comparison of a jump is part of that jump, and nothing is moved ahead of a call.";
        let has_operator = body.statements[id].terms().any(|term| term.arity() > 0);
        let text = say!(study, "{} has no expression that could be computed ahead of it.", id);
        return Some((text.and(has_operator.then_some(rule)).into(), None));
    };
    let (terms, search) = (&*value.terms, availability(study, id, &value));
    let computes =
        |other| other != id && Expressions::movable_in(&body.statements[other]).contains(&value);
    let decision = search.nearest(false)?;
    let card = match decision.statement {
        _ if !body.all().any(computes) && search.nearest(true).is_none() => {
            say!(study, "No other line computes {}.", terms).into()
        }
        Some(culprit) => {
            let how = change(study, culprit, terms);
            let text = say!(
                study,
                "{} is not available: {}, and nothing computes it after that.",
                terms,
                how
            );
            of_decision(study, text, decision)
        }
        None => of_decision(
            study,
            say!(study, "{} is not available: one path from the entry does not compute it.", terms),
            decision,
        ),
    };
    Some((card, Some(value)))
}

/// Why an identity is used, or is not, where its `x` is of this `kind`.
pub fn identity(study: &Study, law: Law, kind: Kind) -> Prose {
    match kind {
        _ if kind <= law.limit => say!(study, "The identity {} applies.", law.text),
        Kind::Truth => say!(
            study,
            "{} is not used, since its x may be a truth value, which this program prints as one.",
            law.text
        ),
        Kind::Float => say!(
            study,
            "{} is not used, since this program has floats, and its x may be one.",
            law.text
        ),
        _ => say!(
            study,
            "{} is not used, since its x comes from outside and may be a float.",
            law.text
        )
        .and(HOW_TO_PROMISE),
    }
}

/// What to do about an input that may not be an integer.
pub const HOW_TO_PROMISE: &str =
    "If inputs are small integers, as in most exercises, say so under Textbook.";

/// Says so if removing a statement can take an error with it.
pub fn lost_error(study: &Study, id: StmtId) -> Prose {
    let how = match study.body.effects(id).trap {
        Some(Hazard::Division) => "dividing by zero",
        Some(Hazard::Load) => "loading from where there is no value",
        Some(Hazard::Exception) => "raising an exception",
        Some(Hazard::Conduct) | None => "",
    };
    say!(study, "If it would have stopped the run, by {}, that error goes with it.", how)
}

/// Says what is kept of a program that has no output.
pub fn assumption(study: &Study) -> Option<Prose> {
    study.is_fragment().then(|| {
        say!(
            study,
            "This program prints nothing, returns nothing and calls nothing, so every name but \
             temporaries is taken to be live at exit."
        )
    })
}

/// Says that a variable holds an expression on every path to a statement.
pub fn held(study: &Study, id: StmtId, value: &Expr, holder: VarId) -> (Prose, Spotlight) {
    let search = last_writes(study, study.body.before(id), holder, |_| true);
    let text = say!(
        study,
        "Every path to {} computes {} into {}, at {}, and changes neither after that.",
        id,
        &*value.terms,
        holder,
        search.makers().unwrap_or_default()
    );
    (text, along(study, id, &search, &code(study, &value.terms)))
}
