//! What the Data flow lesson says about constants alone: what folds, and why the rest does not.

use std::ops::Range;

use super::subject::Subject;
use super::why_fact::{along_path, evidence, places};
use crate::cfg::BlockId;
use crate::dataflow::{Decision, Direction, FactId, FactSet, Point, Question, Side};
use crate::ir::{Action, Place, StmtId, Term, VarId, VarSet};
use crate::lesson::{Card, Noun, Prose, prose, say};
use crate::solved::Solved;

/// A step tells of at most so many statements that do not fold.
const MOST_TOLD: usize = 2;

/// What `facts` say of `var`, if it is constant.
fn value(solved: &Solved, var: VarId, facts: &FactSet) -> Option<FactId> {
    facts.iter().find(|&fact| solved.facts[fact].var == Some(var))
}

/// The operands of an assignment that are not constant, if nothing else keeps it from folding.
fn obstacles(solved: &Solved, id: StmtId, before: &FactSet) -> VarSet {
    let function = &solved.study.function;
    let Action::Assign(Place::Var(_), value) = &function.statements[id].action else {
        return VarSet::new();
    };
    let is_arithmetic = |term: &Term| {
        matches!(
            term,
            Term::Var(_) | Term::Constant(_) | Term::Unary(_) | Term::Binary(_) | Term::Convert(..)
        )
    };
    let operands = function.named_reads(id);
    let unknown = operands.iter().filter(|&var| self::value(solved, var, before).is_none());
    unknown.filter(|_| value.terms.iter().all(is_arithmetic)).collect()
}

/// The constants that some statements work out from what is `arriving`, and the words on that.
pub fn folded(solved: &Solved, statements: Range<StmtId>, arriving: &FactSet) -> (FactSet, Prose) {
    let (study, function) = (&*solved.study, &solved.study.function);
    if solved.is_unreached(arriving) {
        return Default::default();
    }
    let (mut facts, mut folds, mut failures) = (arriving.clone(), Vec::new(), Vec::new());
    for id in StmtId::each(statements.clone()) {
        let is_outright = !solved.rules.effect(id).generated.is_empty();
        if failures.len() < MOST_TOLD {
            let obstacles = obstacles(solved, id, &facts);
            let failure = say!(
                study,
                "{} does not fold, since {} {is|are} not constant there.",
                id,
                &obstacles
            );
            failures.extend(Some(failure).filter(|said| !said.is_empty()));
        }
        solved.carry(id..id + 1, &mut facts);
        if let Action::Assign(Place::Var(var), _) = function.statements[id].action
            && !is_outright
        {
            folds.extend(value(solved, var, &facts).map(|fact| (id, fact)));
        }
    }
    let outright = solved.rules.summary(statements).generated;
    folds.retain(|&(_, fact)| facts.contains(fact) && !outright.contains(fact));
    let clause = |&(id, fact): &(StmtId, FactId)| {
        let statement = Noun::listing([id], |id| prose::quoted(study, id));
        say!(study, "{} folds to {}", statement, Noun::members(solved, [fact]))
    };
    let told = say!(study, "With what is known, {}.", folds.iter().map(clause).collect::<Vec<_>>());
    (
        folds.into_iter().map(|(_, fact)| fact).collect(),
        told.and(failures.into_iter().collect::<Prose>()),
    )
}

/// Why `asked`, which is `x=5` or else `x=*` for any constant, holds at `point` or does not.
pub fn card(solved: &Solved, asked: FactId, point: Point) -> Card {
    let study = &*solved.study;
    let Some(var) = solved.facts[asked].var.filter(|_| study.cfg.blocks[point.block].reachable)
    else {
        return evidence(
            say!(study, "No path from the entry reaches {}, so its sets stay ⊤.", point.block),
            &[],
        );
    };
    let fits = |facts: &FactSet| {
        value(solved, var, facts)
            .is_some_and(|fact| fact == asked || solved.facts[asked].is_notation)
    };
    let action = |id: StmtId| &study.function.statements[id].action;
    let has_phi = |id| matches!(*action(id), Action::Phi(own, _) if own == var);
    let phi_of = |block: BlockId| study.cfg.blocks[block].statements().find(|&id| has_phi(id));
    let touches = |id: StmtId| {
        study.function.writes(id).contains(var) || study.function.possible_writes(id).contains(var)
    };
    let question = Question {
        direction: Direction::Forward,
        by_statement: &|id| touches(id).then(|| fits(&finally(solved, id, 1))),
        by_edge: &|_| None,
        at_boundary: fits(&solved.rules.boundary()),
        counts: &|block| study.cfg.blocks[block].reachable,
    };
    // Before its phi, a variable already has the value that the edges bring.
    let here = study.cfg.blocks[point.block].leader.statement + point.offset;
    let decisions = match phi_of(point.block).filter(|&id| id >= here) {
        Some(id) => vec![Decision {
            statement: Some(id),
            holds: fits(&finally(solved, id, 1)),
            path: Vec::new(),
        }],
        None => question.decisions(&study.cfg, point),
    };
    if let Some(against) = decisions.iter().position(|decision| !decision.holds) {
        let text = along_path(
            solved,
            &decisions[against],
            finding(solved, var, decisions[against].statement),
        );
        return evidence(text, &decisions[against..=against]);
    }
    let text = match solved.facts[asked].is_notation {
        true => {
            let findings = decisions.iter().take(7).map(|each| sets(solved, var, each.statement));
            say!(
                study,
                "The paths to here bring {} different values: {}.",
                var,
                findings.collect::<Vec<_>>()
            )
        }
        false => say!(
            study,
            "Every path from the entry sets {}, with no change between there and here: at {}.",
            Noun::members(solved, [asked]),
            places(solved, &decisions)
        ),
    };
    evidence(text, &decisions)
}

/// What finally holds before statement `id`, or with `past` as 1, after it.
fn finally(solved: &Solved, id: StmtId, past: usize) -> FactSet {
    let block = solved.study.cfg.block_of(id);
    let mut facts = solved.trace.result(block, Side::In).clone();
    solved.carry(solved.study.cfg.blocks[block].leader.statement..id + past, &mut facts);
    facts
}

/// `line 3 sets x=1`, if that is so.
fn sets(solved: &Solved, var: VarId, statement: Option<StmtId>) -> Prose {
    let set = |id| {
        say!(
            solved.study,
            "{} sets {}",
            id,
            Noun::members(solved, value(solved, var, &finally(solved, id, 1)))
        )
    };
    statement.map(set).into()
}

/// What the last statement to write `var` on some path makes of it.
fn finding(solved: &Solved, var: VarId, statement: Option<StmtId>) -> Prose {
    let study = &*solved.study;
    let Some(id) = statement else {
        return say!(
            study,
            "nothing between the entry and here writes {}, which may be anything on entry",
            var
        );
    };
    let obstacles = obstacles(solved, id, &finally(solved, id, 0));
    let what = sets(solved, var, statement).or(|| match study.function.statements[id].action {
        _ if !study.function.writes(id).contains(var) => say!(study, "{} may write {}", id, var),
        Action::Phi(..) => {
            say!(study, "the phi at {} gets no one constant for {} from all its edges", id, var)
        }
        _ => say!(
            study,
            "{} computes {} from {}, which {is|are} not constant there",
            id,
            var,
            &obstacles
        )
        .or(|| {
            say!(study, "{} gives {} a value that cannot be worked out without running it", id, var)
        }),
    });
    say!(study, "{}, and nothing between there and here writes {}", what, var)
}
