//! Programs to write. One is right if `compare` cannot tell it from the original, and it leaves no more to
//! do than tacflow's own. With the same results it has a point for each thing that it has done.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Asker, numbers, statement};
use crate::ir::{BitSet, BlockId, Edit, Statement, StmtId, VarId};
use crate::lesson::{Pipeline, Prose, Rewriting, Topic, prose, registry, say, verdict};
use crate::limits::{JUDGED_STEPS, PAGE_STEPS};
use crate::practice::reading::Members;
use crate::practice::{Fault, Part};
use crate::run::{Inputs, Machine};
use crate::study::{Refusal, Study};
use crate::syntax::{self, Labelling, Level};
use crate::transform::ssa::{self, SsaForm, Violation};

/// The passes of which each step plainly is about one line.
const BY_LINE: [&str; 4] = ["fold", "copy", "dce", "licm"];

/// How much is still to be done in a function, and the words on the first of that.
type Left = Result<(usize, Prose), Refusal>;

fn written(study: &Study) -> String {
    syntax::write(&study.program.with(&study.body), Labelling::AsListed)
}

fn after(study: &Rc<Study>, passes: &[&'static Topic]) -> Result<Rc<Study>, Refusal> {
    Ok(study.rewritten(&Pipeline { passes: passes.into(), repeats: false }.apply(study, |_| ())?))
}

/// Asks for a program like `key`, in which there is as little `left` of the `work` as in that.
fn program(
    asker: &mut Asker,
    key: String,
    work: usize,
    left: impl Fn(&Rc<Study>) -> Left + 'static,
) {
    let original = Rc::clone(asker.listed);
    let examine = move |text: &str| {
        let theirs = original
            .counterpart(&syntax::read(text, None).into())
            .map_err(|refusal| Fault::saying(format!("It cannot be read: {refusal}."), ""))?;
        let refused = |refusal| Fault::saying(format!("It cannot be checked: {refusal}."), "");
        let comparison = original.compare(&theirs, JUDGED_STEPS).map_err(refused)?;
        if comparison.agrees() != Some(true) {
            return Err(Fault::saying(
                "It does not do what the original does. Yours is the second.",
                verdict::findings(&original, &comparison),
            ));
        }
        left(&theirs).map_err(refused)
    };
    // Where no run of the original comes to its end, no answer could be checked.
    let Some((least, _)) = examine(&key).ok().filter(|&(least, _)| least < work) else { return };
    let judge = move |text: &str| match examine(text) {
        _ if text.trim().is_empty() => Some(Fault::saying("It is blank.", "")),
        Ok((left, _)) if left <= least => None,
        Ok((left, cause)) => Some(Fault {
            points: work.saturating_sub(left),
            ..Fault::saying("It gives the same results, but there is more to do in it.", cause)
        }),
        Err(fault) => Some(fault),
    };
    asker.ask_for(
        "Write the whole program as three-address code. Its names, labels and order are up to you.",
    );
    asker.free("program".into(), Part::Programs, key, judge).worth = work - least;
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
    program(asker, written(&key), work, left);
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
    if let Some(pass) = topic.pass().filter(|pass| BY_LINE.contains(&pass.name)) {
        lines(asker, (pass.run)(&(pass.subject)(&study)?)?);
    }
    let key = written(&*after(&study, &passes)?);
    let left = move |study: &Rc<Study>| {
        let (stages, _) = Pipeline { passes: passes.clone(), repeats: false }
            .stages(&study.at(Level::ThreeAddress)?)?;
        let own = stages.iter().filter(|stage| passes.iter().any(|it| it.name == stage.topic.name));
        let steps: Vec<_> = own
            .flat_map(|stage| stage.pass.log().rewrites().map(move |step| (&stage.pass, step)))
            .collect();
        Ok((steps.len(), steps.first().map(|(pass, step)| pass.step(step.clone()).text).into()))
    };
    let work = left(&study)?.0;
    program(asker, key, work, left);
    Ok(())
}

/// Asks which lines a pass changes.
fn lines(asker: &mut Asker, pass: Box<dyn Rewriting>) {
    let (study, log) = (Rc::clone(pass.study()), pass.log());
    let is_listed = |&id: &StmtId| {
        study.body.statements.get(id).is_some_and(|it| !it.is_blank())
            && study.body.origin(id).is_some()
    };
    let mut steps = BTreeMap::new();
    for step in log.rewrites() {
        let edits = log.edits[log.edits_in(&step)]
            .iter()
            .filter(|edit| matches!(edit, Edit::Replace(..) | Edit::Remove(_)));
        edits
            .filter_map(Edit::statement)
            .filter(is_listed)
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

pub fn ssa(asker: &mut Asker) -> Result<(), Refusal> {
    let (topic, study) = (asker.quiz.topic, asker.study().with_nothing_ignored());
    let form = if topic.name == "ssa" { SsaForm::Minimal } else { SsaForm::Pruned };
    let variables = |form| -> Result<_, Refusal> {
        let (body, own) =
            (study.in_ssa(form, &study.at_exit)?.rewrite.log.after, &study.body.variables);
        let of_block = |block| {
            let new = body.phis(block).filter(|&id| id >= study.body.statements.len());
            new.flat_map(|id| body.statements[id].assigned())
                .filter_map(|var| own.named(body.variables.unversioned(var)))
                .collect::<BitSet<VarId>>()
        };
        Ok(study.cfg.blocks.indices().map(of_block).collect::<Vec<_>>())
    };
    let (phis, minimal, frontiers) =
        (variables(form)?, Rc::new(variables(SsaForm::Minimal)?), study.frontiers()?);
    asker.introduce();
    asker.ask_for("phis(B) has each variable that gets a phi at the top of B.");
    for block in study
        .body
        .layout()
        .filter(|&block| study.cfg.blocks[block].reachable && study.cfg.ways_in(block) > 1)
    {
        let (right, name) = (
            study
                .body
                .variables
                .names_of(&phis[block.index()])
                .into_iter()
                .map(String::from)
                .collect(),
            format!("phis({})", study.name(block)),
        );
        let (study, minimal, frontiers) =
            (Rc::clone(&study), Rc::clone(&minimal), Rc::clone(&frontiers));
        let why = move |name: &str, is_missing: bool| {
            let var = study.body.variables.named(name)?;
            let gives = |from: BlockId| {
                minimal[from.index()].contains(var)
                    || study.body.each(from).any(|id| study.body.effects(id).writes.contains(var))
            };
            Some(
                match study
                    .cfg
                    .blocks
                    .indices()
                    .find(|&from| gives(from) && frontiers[from].contains(block))
                {
                    _ if study.body.variables.is_in_memory(var) => {
                        "A global, or a variable whose address is taken, is not renamed.".into()
                    }
                    Some(from) if is_missing => say!(
                        study,
                        "{} gives {} a new version, and has {} in its frontier.",
                        from,
                        var,
                        block
                    ),
                    Some(_) => say!(study, "{} is not live at the top of {}.", var, block),
                    None => say!(
                        study,
                        "No block that gives {} a new version has {} in its frontier.",
                        var,
                        block
                    ),
                },
            )
        };
        asker.set(name, &Members::Variables, right, why).block = Some(block);
    }
    let key = after(&asker.listed.at(Level::ThreeAddress)?, &[topic])?;
    let most = count_phis(&key);
    let left = move |study: &Rc<Study>| {
        let study = study.at(Level::ThreeAddress)?;
        let assigned: Vec<_> = study
            .body
            .statements
            .iter()
            .flat_map(Statement::assigned)
            .filter(|&var| !study.body.variables.is_in_memory(var))
            .collect();
        let again = assigned.len() - assigned.iter().copied().collect::<BitSet<_>>().len();
        Ok(match ssa::verify(&study.cfg) {
            Err(Violation::SecondWrite(id, var)) => (
                again.max(1),
                say!(study, "{} writes {}, which has a value from elsewhere too.", id, var),
            ),
            Err(Violation::NotDominated(id, var)) => (
                again + 1,
                say!(study, "{} reads {}, whose write does not dominate that read.", id, var),
            ),
            Ok(()) => (
                count_phis(&study).saturating_sub(most),
                "It has more phis than this form does.".into(),
            ),
        })
    };
    let work = left(asker.listed)?.0;
    program(asker, written(&key), work, left);
    Ok(())
}

fn count_phis(study: &Study) -> usize {
    study.body.statements.iter().filter(|statement| statement.is_phi()).count()
}

pub fn out_of_ssa(asker: &mut Asker) -> Result<(), Refusal> {
    let (topic, pass) = (asker.quiz.topic, asker.quiz.topic.pass().expect("it is a pass"));
    asker.quiz.study = (pass.subject)(&asker.study())?;
    let study = asker.study();
    asker.ask_for("Take the phis out, by putting copies where they are needed.");
    let left = |study: &Rc<Study>| Ok((count_phis(study), "It still has a phi.".into()));
    program(asker, written(&*after(&study, &[topic])?), count_phis(&study), left);
    Ok(())
}

/// Asks for inputs that tell the program from each of some others: the rival, or else copies of it with
/// one operator changed.
pub fn difference(asker: &mut Asker) -> Result<(), Refusal> {
    const CHANGES: [(&str, &str); 9] = [
        (" < ", " <= "),
        (" >= ", " > "),
        (" > ", " >= "),
        (" <= ", " < "),
        (" + ", " - "),
        (" * ", " + "),
        (" - ", " + "),
        (" == ", " != "),
        (" != ", " == "),
    ];
    const MOST_RIVALS: usize = 3;
    let original = asker.listed.at(Level::ThreeAddress)?;
    let own = written(&original);
    let mutants = CHANGES
        .iter()
        .flat_map(|(old, new)| own.match_indices(old).take(2).map(move |(at, _)| (at, old, new)));
    let mutants = mutants.map(|(at, old, new)| {
        let (start, text) = (
            own[..at].rfind('\n').map_or(0, |end| end + 1),
            format!("{}{new}{}", &own[..at], &own[at + old.len()..]),
        );
        let [before, now] = [&own, &text]
            .map(|text| prose::in_quotes(text[start..].lines().next().unwrap_or("").trim()));
        (format!("{now} in place of {before}"), text)
    });
    let rival = Some(asker.syllabus.rival.clone()).filter(|rival| !rival.trim().is_empty());
    let rivals: Box<dyn Iterator<Item = (String, String)>> = match rival {
        Some(text) => Box::new([(text.clone(), text)].into_iter()),
        None => Box::new(mutants),
    };
    asker.ask_for("For each second program, give an input, as n=5 a=[3,1], on which it prints or returns something else.");
    let mut shown = Vec::new();
    for (description, text) in rivals {
        let Ok(theirs) = original
            .counterpart(&syntax::read(&text, None).into())
            .and_then(|it| it.at(Level::Plain))
        else {
            continue;
        };
        let Some(difference) =
            original.compare(&theirs, JUDGED_STEPS).ok().and_then(|found| found.difference)
        else {
            continue;
        };
        let (unnamed, named): (Vec<_>, Vec<_>) =
            difference.inputs.listed().partition(|(name, _)| name.is_none());
        let words = unnamed
            .into_iter()
            .chain(named)
            .map(|(name, value)| name.map_or(value.clone(), |name| format!("{name}={value}")));
        let (answer, original) = (
            Some(words.collect::<Vec<_>>().join(" "))
                .filter(|it| !it.is_empty())
                .unwrap_or("-".into()),
            Rc::clone(&original),
        );
        let judge = move |text: &str| {
            let remark = match text
                .parse::<Inputs>()
                .map(|inputs| [&original, &theirs].map(|study| behaviour(study, &inputs)))
            {
                _ if text.trim().is_empty() => "It is blank.".into(),
                Err(cause) => format!("It cannot be read: {cause}."),
                Ok([Err(cause), _]) => {
                    format!("The original does not come to its end on that: {cause}.")
                }
                Ok([ours, theirs]) if ours == theirs => {
                    "Both print and return the same on that.".into()
                }
                Ok(_) => return None,
            };
            Some(Fault::saying(remark, ""))
        };
        if judge(&answer).is_none() {
            shown.push(format!("Program {}: {description}", shown.len() + 1));
            asker.free(format!("input({})", shown.len()), Part::Solutions, answer, judge);
        }
        if shown.len() == MOST_RIVALS {
            break;
        }
    }
    (asker.quiz.exhibit, asker.quiz.study) = (Some(shown.join("\n")), original);
    Ok(())
}

/// What a run prints and returns, or why it does not come to its end.
fn behaviour(study: &Study, inputs: &Inputs) -> Result<(String, Option<String>), String> {
    let mut machine = Machine::new(&study.program.bodies, &study.body, inputs, PAGE_STEPS)
        .map_err(|it| it.cause.to_string())?;
    while machine.position().is_some() {
        machine.step_over().map_err(|it| it.cause.to_string())?;
    }
    Ok((std::mem::take(&mut machine.output), machine.result.map(|value| value.to_string())))
}
