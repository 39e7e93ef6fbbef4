//! The sets of an analysis, the leaders and the dominators.

use std::rc::Rc;

use super::Asker;
use crate::dataflow::Side;
use crate::ir::BlockId;
use crate::lesson::{Prose, Solved, registry};
use crate::practice::reading::Members;
use crate::practice::{Key, Part, Question, Slot};
use crate::study::Refusal;

pub fn sets(asker: &mut Asker) -> Result<(), Refusal> {
    let solved: Rc<dyn Solved> = asker.quiz.topic.solve(asker.listed, asker.syllabus)?.into();
    let (study, kind) = (asker.study(), Members::Facts(solved.candidates().into()));
    if solved.lacks().is_some() {
        return Ok(());
    }
    // What a block assigns outright is no part of an exercise on constants.
    let locals = if solved.prompt().is_some() { &[] } else { solved.local_names() };
    let (direction, terms) =
        (solved.flows().expect("it is an analysis"), asker.quiz.topic.about.terms);
    let name = |word: &str, block| format!("{word}({})", study.name(block));
    let meaning = |word| {
        Prose::from(terms.iter().find(|(term, _)| *term == word).map(|(_, meaning)| *meaning))
    };
    let written = |set: Vec<Rc<str>>| set.iter().map(ToString::to_string).collect();
    for block in study.body.layout() {
        for (&word, set) in locals.iter().zip(solved.locals(block)) {
            let solved = Rc::clone(&solved);
            asker.rule = meaning(word);
            let question = asker.set(name(word, block), &kind, written(set), move |member, _| {
                solved.why_local(block, member)
            });
            (question.block, question.part) = (Some(block), Part::Locals);
        }
        for side in Side::BOTH {
            let depends = match side == direction.meet_side() {
                true => direction
                    .sources(&study.cfg, block)
                    .map(|(_, source)| name(direction.transfer_side().name(), source))
                    .collect(),
                false => locals
                    .iter()
                    .chain([&direction.meet_side().name()])
                    .map(|word| name(word, block))
                    .collect(),
            };
            let (set, solved, point) = (
                solved.after(solved.schedule().visits(), block, side),
                Rc::clone(&solved),
                side.of(&study.body, block),
            );
            asker.rule = meaning(side.name());
            let question =
                asker.set(name(side.name(), block), &kind, written(set), move |member, _| {
                    solved.why(point, member)
                });
            (question.block, question.depends) = (Some(block), depends);
        }
    }
    if asker.quiz.topic.name == registry::OWN.name {
        asker.quiz.exhibit = asker.syllabus.rules.clone().or(registry::OWN.rules.map(String::from));
    }
    asker.quiz.task = solved.task().and("Give each block's sets once nothing changes.");
    Ok(())
}

pub fn liveness(asker: &mut Asker) -> Result<(), Refusal> {
    let key = Rc::new(Key::of(&asker.quiz.study, asker.syllabus.words)?);
    for slot in key.scored() {
        let depends = key.inputs(slot).into_iter().map(|input| key.name(input)).collect();
        let question = of_slot(asker, &key, slot, &Members::Variables);
        (question.depends, question.part) =
            (depends, if matches!(slot, Slot::Live(..)) { Part::Sets } else { Part::Locals });
    }
    asker.quiz.task = asker
        .quiz
        .topic
        .solve(asker.listed, asker.syllabus)?
        .task()
        .and("Give each block's sets once nothing changes.");
    asker.quiz.key = Some(Key::of(&asker.quiz.study, asker.syllabus.words)?);
    Ok(())
}

pub fn leaders(asker: &mut Asker) -> Result<(), Refusal> {
    let key = Rc::new(Key::of(&asker.quiz.study, asker.syllabus.words)?);
    asker.quiz.hides_graph = true;
    asker.ask_for("Give the number of each line that starts a block.");
    asker.ask_for(key.hints(Slot::Leaders)[0].clone());
    asker.list("leaders", &Members::Lines, key.answer(Slot::Leaders), why(&key, Slot::Leaders));
    Ok(())
}

pub fn dominators(asker: &mut Asker) -> Result<(), Refusal> {
    let (study, key) = (asker.study(), Rc::new(Key::of(&asker.quiz.study, asker.syllabus.words)?));
    asker.ask_for("For each block, give every block that lies on all paths from the entry to it.");
    for block in study.body.layout() {
        let name = |block: BlockId| key.name(Slot::Dominators(block));
        of_slot(asker, &key, Slot::Dominators(block), &Members::Blocks).depends =
            study.cfg.predecessors(block).map(name).collect();
    }
    Ok(())
}

fn of_slot<'a>(
    asker: &'a mut Asker,
    key: &Rc<Key>,
    slot: Slot,
    kind: &Members,
) -> &'a mut Question {
    asker.rule = key.hints(slot)[0].clone();
    let question = asker.set(key.name(slot), kind, key.answer(slot), why(key, slot));
    question.block = slot.block();
    question
}

/// The diagnosis of an answer that is right but for one member.
fn why(key: &Rc<Key>, slot: Slot) -> impl Fn(&str, bool) -> Option<Prose> + use<> {
    let key = Rc::clone(key);
    move |member, is_missing| Some(key.about_member(slot, member, is_missing))
}
