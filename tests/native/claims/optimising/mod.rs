//! What the optimisations say. Each sentence is checked on the function as it then stands.

pub mod graph;
pub mod loops;
pub mod paths;
pub mod sparse;
pub mod tables;
pub mod values;
pub mod verdicts;

use std::collections::BTreeSet;
use std::rc::Rc;

use tacflow::Study;
use tacflow::dataflow::Expressions;
use tacflow::ir::print::Printer;
use tacflow::ir::{Arrays, Body, Expr, Log, Point, StmtId, Term};
use tacflow::lesson::{Lesson, Moment, Prose};

use super::scene::{Said, Scene, closure};
use super::tour::Answer;
use crate::optimising::last;
use crate::support::*;

const MOST_STEPS: usize = 60;

/// One moment of a pass.
pub struct Now {
    /// What the pass was given, and what the step leaves.
    pub given: Rc<Study>,
    pub after: Rc<Study>,
    /// The line that a card is about.
    pub line: Option<StmtId>,
}

/// Checks some steps, if `tells`, and the card of every line in the end and halfway there.
pub fn tour(
    lesson: &dyn Lesson,
    log: &Log,
    scene: Scene,
    tells: bool,
    check: &mut dyn FnMut(&Scene, &Prose),
) {
    let after = |edits: usize| {
        let mut body = Body::clone(&log.before);
        log.edits[..edits].iter().for_each(|edit| edit.apply(&mut body));
        scene.study.rewritten(&body.into())
    };
    let mut check_on = |study: &Rc<Study>, after, line, told: &[_], prose: &Prose| {
        let answer = &Answer::Now(Now { given: Rc::clone(scene.study), after, line });
        let (cfg, body, live) = (&*study.cfg, &*study.body, &*study.liveness().unwrap());
        check(&Scene { study, cfg, body, live, answer, told, ..scene }, prose);
    };
    let steps: Vec<_> = log.steps().map(|step| log.edits_in(&step)).collect();
    let picked = steps.iter().enumerate().step_by(1 + steps.len() / MOST_STEPS);
    let ends = [(Moment::Start, 0..0), (Moment::Answer, 0..log.edits.len())];
    for (moment, edits) in picked
        .map(|(step, edits)| (Moment::Step(step as u64, None), edits.clone()))
        .chain(ends)
        .filter(|_| tells)
    {
        let told = [lesson.narrate(&moment)];
        check_on(&after(edits.start), after(edits.end), None, &told, &told[0].text);
    }
    let halfway = steps
        .get(steps.len() / 2)
        .map(|edits| (Moment::Step(steps.len() as u64 / 2, None), edits.end));
    for (moment, edits) in halfway.into_iter().chain([(Moment::Answer, log.edits.len())]) {
        let now = after(edits);
        for id in now.body.all().filter(|&id| !now.body.statements[id].is_blank()) {
            let card = lesson.inspect(&moment, log.after.before(id).into()).unwrap();
            let text = || tacflow::output::program::with(scene.study, &now.body.swept().into());
            assert!(
                moment != Moment::Answer || !card.text.is_empty(),
                "{} has no why not for {id:?} of\n{}",
                scene.topic.name,
                text()
            );
            check_on(&now, after(log.edits.len()), Some(id), &[], &card.text);
        }
    }
}

impl<'a> Said<'a> {
    pub fn now(&self) -> &'a Now {
        let Answer::Now(now) = self.answer else { panic!("this is no optimisation") };
        now
    }

    /// The line that a card or a step is about.
    pub fn line(&self) -> StmtId {
        match self.answer {
            Answer::Now(Now { line: Some(id), .. }) => *id,
            _ => self.lit(),
        }
    }

    /// The expression that a noun writes.
    pub fn terms(&self, noun: usize) -> Vec<Term> {
        let words = self.words(noun);
        let within = self.body.statements.iter().find_map(|statement| {
            let terms: Vec<_> = statement.terms().cloned().collect();
            let parts = Expr::starts(&terms)
                .into_iter()
                .enumerate()
                .map(|(end, start)| terms[start..=end].to_vec());
            parts.into_iter().find(|part| Printer::of(self.body).terms(part).text == words)
        });
        within.unwrap_or_else(|| {
            let read = &study(&format!("return {words}")).body;
            let own = |term: &Term| {
                term.var().map_or(term.clone(), |var| {
                    Term::Var(self.body.variables.named(&read.variables[var]).unwrap())
                })
            };
            read.statements[0].terms().map(own).collect()
        })
    }

    pub fn computes(&self, id: StmtId, terms: &[Term]) -> bool {
        Expressions::movable_in(&self.body.statements[id]).iter().any(|it| *it.terms == *terms)
    }

    pub fn may_change(&self, id: StmtId, terms: &[Term]) -> bool {
        Arrays::of(self.body)
            .change(&self.body.statements[id], terms, &self.body.variables)
            .is_some()
    }

    pub fn may_write(&self, id: StmtId, var: tacflow::ir::VarId) -> bool {
        self.body.writes(id).plus(&self.body.possible_writes(id)).contains(var)
    }

    /// The last statement that `stops` on each path to the point before `id`, or none for the entry.
    pub fn last_before(
        &self,
        id: StmtId,
        stops: impl Fn(StmtId) -> bool,
    ) -> BTreeSet<Option<StmtId>> {
        last(self.study, self.before(id), stops)
    }

    /// The first statement that `stops` on each path from a point, or none for the exit.
    pub fn first_from(
        &self,
        from: Point,
        stops: impl Fn(StmtId) -> bool,
    ) -> BTreeSet<Option<StmtId>> {
        let at = |(block, offset): (_, usize)| self.body.code(block).get(offset).copied();
        let points =
            closure([(from.block, from.offset)], |(block, offset)| match at((block, offset)) {
                Some(id) => Vec::from_iter((!stops(id)).then_some((block, offset + 1))),
                None => self.cfg.successors(block).map(|next| (next, 0)).collect(),
            });
        let ends = points.into_iter().map(|point| (at(point), self.cfg.blocks[point.0].can_exit()));
        ends.filter(|&(id, exits)| id.map_or(exits, &stops)).map(|(id, _)| id).collect()
    }

    /// The statements that a noun lists, as the ends of paths.
    pub fn ends(&self, noun: usize) -> BTreeSet<Option<StmtId>> {
        self.list(noun).iter().map(|&id| Some(id.into())).collect()
    }
}
