//! Questions whose answers are lines: next uses, chains, live ranges and slices.

use std::rc::Rc;

use super::{Asker, numbers, statement};
use crate::dataflow::{self, FactId};
use crate::ir::{BitSet, StmtId};
use crate::lesson::{Prompt, Solved, Syllabus, prose, registry, say};
use crate::practice::reading::Members;
use crate::study::Refusal;

pub fn next_uses(asker: &mut Asker) -> Result<(), Refusal> {
    let (study, told, live) = (asker.study(), asker.told(), asker.study().liveness()?);
    let Some(Prompt::Block(_, block)) = asker.lesson.prompt() else { return Ok(()) };
    let (body, block) = (&study.body, block.into());
    asker.ask_for(say!(study, "This is about {}, with its out set live at its end.", block).and(
        "For each name in a line, give the line of its next use in the block after that line; or else live, or dead.",
    ));
    for (point, id) in body.walk(block) {
        let effects = body.effects(id);
        for var in effects.writes.plus(&effects.named).minus(&study.ignored).iter() {
            let mut later =
                body.each(block).skip(point.offset + 1).map(|id| (id, body.effects(id)));
            let answer = match later
                .find(|(_, it)| it.reads.contains(var) || it.writes.contains(var))
            {
                Some((next, effects)) if effects.reads.contains(var) => prose::number(&study, next),
                _ => if live.at(point.next()).contains(var) { "live" } else { "dead" }.into(),
            };
            let (told, name) = (
                told.clone(),
                format!("{} after {}", &body.variables[var], prose::number(&study, id)),
            );
            let why = move || told(&|step| step.spotlight.statements.first() == Some(&id));
            asker.value(name, &answer, &["live", "dead"], why).block = Some(block);
        }
    }
    Ok(())
}

/// The use-def chains, which are the edges of a data-flow graph too.
pub fn chains(asker: &mut Asker) -> Result<(), Refusal> {
    let (study, topic) = (asker.study(), registry::topic("reaching").expect("it is listed"));
    let solved: Rc<dyn Solved> = topic.solve(&study, &Syllabus::default())?.into();
    let facts = study.facts(topic.title, dataflow::reaching)?;
    asker.ask_for(
        "For each read, give the lines whose write it can read. That is its use-def chain.",
    );
    for (point, id) in study.body.layout().flat_map(|block| study.body.walk(block)) {
        for var in study.body.effects(id).named.iter() {
            let writes = |all: &mut dyn Iterator<Item = FactId>| {
                let own = all.map(|fact| &facts.names[fact]).filter(|named| named.var == Some(var));
                own.filter_map(|named| {
                    Some((prose::number(&study, named.statement?), Rc::clone(&named.name)))
                })
                .collect::<Vec<_>>()
            };
            let (all, right) =
                (writes(&mut facts.names.indices()), writes(&mut facts.solution.at(point).iter()));
            let (solved, name) = (
                Rc::clone(&solved),
                format!("{} at {}", &study.body.variables[var], prose::number(&study, id)),
            );
            if !all.is_empty() && !asker.quiz.questions.iter().any(|it| it.name == name) {
                let study = Rc::clone(&study);
                let why = move |line: &str, _| match all.iter().find(|(number, _)| number == line) {
                    Some((_, fact)) => solved.why(point, fact),
                    None => {
                        Some(say!(study, "{} does not write {}.", statement(&study, line)?, var))
                    }
                };
                asker
                    .set(
                        name,
                        &Members::Lines,
                        right.into_iter().map(|(number, _)| number).collect(),
                        why,
                    )
                    .block = Some(point.block);
            }
        }
    }
    Ok(())
}

pub fn live_ranges(asker: &mut Asker) -> Result<(), Refusal> {
    let study = asker.study().with_nothing_ignored();
    let (live, solved): (_, Rc<dyn Solved>) =
        (study.liveness()?, registry::LIVENESS.solve(&study, &Syllabus::default())?.into());
    let statements = || {
        study.body.all().filter(|&id| {
            statement(&study, &prose::number(&study, id)) == Some(id)
                && !study.body.statements[id].is_blank()
        })
    };
    let before: Vec<_> = statements().map(|id| (id, live.at(study.body.before(id)))).collect();
    asker.ask_for("range(x) has each line just before which x is live. Leave out a line that is only a label.");
    for (var, name) in study.body.variables.names.iter_enumerated() {
        let right = numbers(
            &study,
            before.iter().filter(|(_, live)| live.contains(var)).map(|&(id, _)| id),
        );
        let (study, solved) = (Rc::clone(&study), Rc::clone(&solved));
        let why = move |line: &str, _| {
            let id = statement(&study, line).filter(|&id| !study.body.statements[id].is_blank())?;
            solved.why(study.body.before(id), &study.body.variables[var])
        };
        asker.set(format!("range({name})"), &Members::Lines, right, why);
    }
    Ok(())
}

pub fn slice(asker: &mut Asker) -> Result<(), Refusal> {
    let (study, told) = (asker.study(), asker.told());
    let Some(Prompt::Statement(_, criterion)) = asker.lesson.prompt() else { return Ok(()) };
    let criterion = StmtId::new(criterion);
    let found = study.slice(criterion)?;
    let members: BitSet<_> = found.iter().map(|&(id, ..)| id).chain([criterion]).collect();
    asker.introduce();
    asker.ask_for(
        say!(study, "Give the lines in the slice of {}, with that one.", criterion)
            .and("A plain goto is in no slice."),
    );
    let right = numbers(&study, members.iter().filter(|&id| study.body.origin(id).is_some()));
    asker.list("slice", &Members::Lines, right, move |line, is_missing| {
        Some(
            match members
                .iter()
                .find(|&id| prose::number(&study, id) == line)
                .or(statement(&study, line))?
            {
                id if id == criterion => "A slice holds the statement that it starts from.".into(),
                id if is_missing => told(&|step| step.spotlight.statements == [id]),
                id => say!(study, "Nothing in the slice of {} depends on {}.", criterion, id),
            },
        )
    });
    Ok(())
}
