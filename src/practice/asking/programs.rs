//! Programs to write. One is right if `compare` cannot tell it from the original, and it leaves no more to
//! do than tacflow's own. With the same results it has a point for each thing that it has done.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::effort::Effort;
use super::{Asker, numbers, statement};
use crate::ir::{self, Edit, Log, StmtId};
use crate::lesson::{Pipeline, Prose, Rewriting, Topic, invariants, prose, registry, say, verdict};
use crate::limits::JUDGED_STEPS;
use crate::practice::reading::Members;
use crate::practice::{Fault, Part, rewritten};
use crate::run::{Cause, Comparison, Verdict};
use crate::study::{Refusal, Study};
use crate::syntax::{self, Labelling, Level};

/// The passes of which each step plainly is about one line.
const BY_LINE: [&str; 4] = ["fold", "copy", "dce", "licm"];

const LICM_CONDITIONS: &str = "They are: its block dominates every way out of the loop and round it; nothing \
    else in the loop writes its variable; that is not live into the header; the invariants that it reads \
    move too; and if it can stop a run, it overtakes no output, call or inner loop.";

/// How much is still to be done in a function, and the words on the first of that.
type Left = Result<(usize, Prose), Refusal>;

pub fn written(study: &Study) -> String {
    syntax::write(&study.program.with(&study.body), Labelling::AsListed)
}

pub fn after(study: &Rc<Study>, passes: &[&'static Topic]) -> Result<Rc<Study>, Refusal> {
    Ok(study.rewritten(&Pipeline { passes: passes.into(), repeats: false }.apply(study, |_| ())?))
}

/// Asks for a program like `key`, in which there is as little `left` of the `work` as in that.
pub fn program(
    asker: &mut Asker,
    key: String,
    (work, effort): (usize, Effort),
    left: impl Fn(&Rc<Study>) -> Left + 'static,
) {
    let (original, graph) = (Rc::clone(asker.listed), asker.study());
    let examine = move |text: &str| {
        let (theirs, remark) = rewritten::read(&original, &graph, text)?;
        let refused = |refusal| Fault::saying(format!("It cannot be checked: {refusal}."), "");
        let comparison = original.compare(&theirs, JUDGED_STEPS).map_err(refused)?;
        if comparison.agrees() != Some(true) {
            return Err(Fault::saying(
                format!("{remark}It does not do what the original does. Yours is the second."),
                verdict::findings(&original, &comparison),
            ));
        }
        let (left, cause) = left(&theirs).map_err(refused)?;
        let remark = format!("{remark}It gives the same results, but there is more to do in it.");
        Ok((theirs, comparison, left, Fault::saying(remark, cause)))
    };
    let (best, least) = match examine(&key) {
        _ if work == 0 => return,
        Ok((_, ref comparison, ..)) if let Some(cause) = unknowable(comparison) => {
            asker.quiz.unasked =
                Some(format!("no program can be checked against this one, since {cause}"));
            return;
        }
        Ok((ref best, _, least, _)) if least < work => (Rc::clone(best), least),
        Ok(_) => return,
        Err(_) => {
            asker.quiz.unasked = Some(
                "no program can be checked against this one, since no run of it comes to its end"
                    .into(),
            );
            return;
        }
    };
    let (original, worth) = (Rc::clone(asker.listed), work - least);
    let judge = move |text: &str| match examine(text) {
        _ if text.trim().is_empty() => Some(Fault::saying("It is blank.", "")),
        Ok((theirs, comparison, left, fault)) => {
            let undone = Some((left.saturating_sub(least), fault)).filter(|(lost, _)| *lost > 0);
            let waste = effort.wasted([&original, &best, &theirs], &comparison, worth);
            let lost = undone.iter().chain(&waste).map(|(lost, _)| *lost).max()?;
            Some(Fault { points: worth.saturating_sub(lost), ..undone.or(waste)?.1 })
        }
        Err(fault) => Some(fault),
    };
    asker.ask_for("Write the whole program as three-address code.");
    asker.free("program".into(), Part::Programs, key, judge).worth = worth;
}

/// What stops runs of the original in a way that leaves the rest of them untried, if anything does.
fn unknowable(comparison: &Comparison) -> Option<&Cause> {
    let [agreed, _, stopped] = comparison.counts();
    comparison.trials.iter().find_map(|trial| match &trial.verdict {
        Verdict::Error(
            cause @ (Cause::UnknownFunction(_) | Cause::Fault(ir::Fault::NotModelled(_))),
        ) => Some(cause),
        Verdict::Error(cause) if stopped > 9 * agreed => Some(cause),
        _ => None,
    })
}

/// The statements that a step changes or takes away, of those that the pass was given. To change a phi or
/// to make room is no work of a student's.
fn touched<'a>(log: &'a Log, step: &Range<usize>) -> impl Iterator<Item = StmtId> + use<'a> {
    let edits = log.edits[log.edits_in(step)].iter();
    edits
        .filter(|edit| matches!(edit, Edit::Replace(..) | Edit::Remove(_)))
        .filter_map(Edit::statement)
        .filter(|&id| {
            log.before.statements.get(id).is_some_and(|it| !it.is_blank() && !it.is_phi())
        })
}

pub fn lowering(asker: &mut Asker) -> Result<(), Refusal> {
    let (key, work) = (asker.study(), asker.listed.body.size());
    asker.ask_for(
        "Translate it, so that it has only jumps for control, and one operator to a statement.",
    );
    let left = move |study: &Rc<Study>| {
        if study.program.level.is_some() {
            return Ok((work, "It is still structured code.".into()));
        }
        let is_long = |&id: &StmtId| {
            study.body.statements[id].terms().filter(|term| term.arity() > 0).count() > 1
        };
        let long: Vec<_> = study.body.all().filter(is_long).collect();
        Ok((long.len(), say!(study, "{} {has|have} more than one operator.", long)))
    };
    let work = left(asker.listed)?.0;
    asker.quiz.study = Rc::clone(asker.listed);
    program(asker, written(&key), (work, Effort::Nothing), left);
    Ok(())
}

/// One pass, or the usual pipeline.
pub fn passes(asker: &mut Asker) -> Result<(), Refusal> {
    let (topic, study) = (asker.quiz.topic, asker.study());
    let passes = topic.pass().map_or_else(
        || registry::passes_named(&registry::DEFAULT_PASSES).expect("they are listed"),
        |_| vec![topic],
    );
    asker.introduce();
    let effort = match topic.name {
        "rotate" | "cleanup" => Effort::Statements,
        "strength" => Effort::Products,
        _ => Effort::Operations,
    };
    if topic.name == "licm" {
        asker.ask_for(LICM_CONDITIONS);
    } else if passes.len() > 1 {
        let titles: Vec<_> = passes.iter().map(|pass| pass.title).collect();
        asker.quiz.exhibit = Some(format!("The passes: {}.", titles.join(", ")));
    }
    if let Some(pass) = topic.pass().filter(|pass| BY_LINE.contains(&pass.name)) {
        let pass: Rc<dyn Rewriting> = (pass.run)(&(pass.subject)(&study)?)?.into();
        if topic.name == "licm" {
            invariant_lines(asker, Rc::clone(&pass))?;
        }
        lines(asker, pass);
    }
    let key = written(&*after(&study, &passes)?);
    let left = move |study: &Rc<Study>| {
        let (stages, _) = Pipeline { passes: passes.clone(), repeats: false }
            .stages(&study.at(Level::ThreeAddress)?)?;
        let own = stages.iter().filter(|stage| passes.iter().any(|it| it.name == stage.topic.name));
        let steps: Vec<_> = own
            .flat_map(|stage| stage.pass.log().rewrites().map(move |step| (&stage.pass, step)))
            .filter(|(pass, step)| {
                effort == Effort::Statements || touched(pass.log(), step).next().is_some()
            })
            .collect();
        Ok((steps.len(), steps.first().map(|(pass, step)| pass.step(step.clone()).text).into()))
    };
    let work = left(&study)?.0;
    program(asker, key, (work, effort), left);
    Ok(())
}

/// Asks which lines are invariant, whether or not they can move.
fn invariant_lines(asker: &mut Asker, pass: Rc<dyn Rewriting>) -> Result<(), Refusal> {
    let study = Rc::clone(pass.study());
    let mut found = invariants(&study)?;
    found.retain(|&id, _| study.body.origin(id).is_some());
    if found.is_empty() {
        return Ok(());
    }
    asker.ask_for("Give the lines that are invariant in their innermost loop.");
    let right = numbers(&study, found.keys().copied());
    asker.list("invariants", &Members::Lines, right, move |line, _| {
        match found.iter().find(|&(&id, _)| prose::number(&study, id) == line) {
            Some((_, why)) => Some(why.clone()),
            None => {
                Some(pass.why_not(&study, statement(&study, line)?).map(|card| card.text).into())
            }
        }
    });
    Ok(())
}

/// Asks which lines a pass changes.
fn lines(asker: &mut Asker, pass: Rc<dyn Rewriting>) {
    let (study, log) = (Rc::clone(pass.study()), pass.log());

    let mut steps = BTreeMap::new();
    for step in log.rewrites() {
        touched(log, &step)
            .filter(|&id| study.body.origin(id).is_some())
            .for_each(|id| _ = steps.entry(id).or_insert(step.clone()));
    }
    if steps.is_empty() {
        return;
    }
    asker.ask_for("Give the lines that it rewrites, moves or removes, until it can do no more.");
    asker.list("lines", &Members::Lines, numbers(&study, steps.keys().copied()), move |line, _| {
        match steps.iter().find(|&(&id, _)| prose::number(&study, id) == line) {
            Some((_, step)) => Some(pass.step(step.clone()).text),
            None => Some(
                pass.why_not(&study.rewritten(&pass.log().after), statement(&study, line)?)
                    .map(|card| card.text)
                    .into(),
            ),
        }
    });
}
