//! What the Data flow lesson says about faint variables.

use std::cell::OnceCell;
use std::rc::Rc;

use super::why_fact::{along_path, evidence};
use crate::dataflow::{Analysis, Decision, Direction, Faint, Question, Solution};
use crate::ir::{BitSet, Point, StmtId, VarId, VarSet};
use crate::lesson::engine::{
    About, Card, DataFlow, Group, Link, Naming, Noun, Prose, Selection, Subject, Terms, Topic, say,
};
use crate::lesson::topics::phis;
use crate::limits::Budget;
use crate::study::Study;

pub const TOPIC: Topic = Topic {
    subject: phis::as_copies,
    ..Topic::analysis("faint", "Faint variables", ABOUT, Direction::Backward, |study, syllabus| {
        let universe = study.body.variables.each().collect::<VarSet>().minus(&study.ignored);
        let analysis =
            Faint { cfg: Rc::clone(&study.cfg), universe, at_exit: study.at_exit.clone() };
        let solution =
            Solution::of(analysis, &study.cfg, study.options.strategy(), &mut Budget::default())?;
        Ok(DataFlow::on(
            FaintVariables { study: Rc::clone(study), solution, mattering: OnceCell::new() },
            syllabus,
        ))
    })
    .needing_values("This analysis")
};

const ABOUT: About = About {
    group: Group::DataFlow,
    why: "A variable that only feeds itself is live, and yet its value can never matter.",
    keywords: "strongly truly live dead useless",
    examples: &["faint.tac"],
    terms: &[
        ("in", "The variables that are faint at the top of the block."),
        ("out", "The variables that are faint at the bottom of the block."),
    ],
};

struct FaintVariables {
    study: Rc<Study>,
    solution: Solution<Faint>,
    /// The statements that matter in the end.
    mattering: OnceCell<BitSet<StmtId>>,
}

impl FaintVariables {
    fn matters(&self, id: StmtId) -> bool {
        let find = || {
            let (body, mut cursor) = (&self.study.body, self.solution.cursor());
            let all = body.layout().flat_map(|block| body.walk(block).rev());
            all.filter(|&(point, id)| self.solution.analysis.matters(id, cursor.seek(point.next())))
                .map(|(_, id)| id)
                .collect()
        };
        self.mattering.get_or_init(find).contains(id)
    }

    /// What a statement writes that is not faint after it.
    fn wanted(&self, id: StmtId) -> VarSet {
        let body = &self.study.body;
        body.effects(id).writes.minus(&self.solution.at(body.before(id).next()))
    }

    /// Why a variable is not faint at the start of a path.
    fn need(&self, var: VarId, decision: &Decision) -> Prose {
        let study = &*self.study;
        let Some(id) = decision.statement else {
            return say!(
                study,
                "the function is left with {} unwritten, and it is live at exit",
                var
            );
        };

        let reason =
            say!(study, "it writes {}, which {is|are} not faint after it", &self.wanted(id))
                .or(|| "it does more than write a variable".into());
        say!(study, "{} may read {} before any write, and matters since {}", id, var, reason)
    }
}

impl Naming<VarSet> for FaintVariables {
    fn text(&self, set: &VarSet, var: usize) -> Rc<str> {
        self.study.body.variables.text(set, var)
    }

    fn link(&self, var: usize) -> Link<'_> {
        Link::Variable(&self.study.body.variables.names[var])
    }
}

impl Subject for FaintVariables {
    type Analysis = Faint;

    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn solution(&self) -> &Solution<Faint> {
        &self.solution
    }

    fn terms(&self) -> Terms {
        Terms {
            adjectives: ["faint", "not faint"],
            purpose: "A variable is faint where no path onward reads it, before writing it, in a \
                      statement that matters. An assignment matters only if what it writes is not \
                      faint.",
            setting: "Facts flow backward and meet by intersection. Every set starts full, and all \
                      that is not live at exit is faint there. What a statement kills depends on \
                      what is faint after it, so there is no fixed gen and kill.",
            ..Terms::of(&TOPIC)
        }
    }

    fn lacking(&self, set: &VarSet) -> VarSet {
        self.solution.analysis.universe.minus(set)
    }

    fn why(&self, var: usize, point: Point) -> Card {
        let (study, var) = (&*self.study, VarId::new(var));
        let decide = |id, counts: &dyn Fn(StmtId) -> bool| {
            let effects = study.body.effects(id);
            let is_read = effects.reads.contains(var) && counts(id);
            (is_read || effects.writes.contains(var)).then_some(!is_read)
        };
        let reads = |counts: &dyn Fn(StmtId) -> bool| {
            let by_statement = &|id| decide(id, counts);
            let at_boundary = !study.at_exit.contains(var);
            let question = Question {
                direction: Direction::Backward,
                by_statement,
                by_edge: &|_| None,
                at_boundary,
                counts: &|_| true,
            };
            question.decisions(&study.cfg, point).into_iter().find(|decision| !decision.holds)
        };
        if let Some(decision) = reads(&|id| self.matters(id)) {
            let offer = |id, var: VarId| {
                let asked =
                    Selection { member: Some(var.index()), ..study.body.before(id).next().into() };
                (format!("And {} after that?", &study.body.variables[var]), asked)
            };
            let offers = decision
                .statement
                .iter()
                .flat_map(|&id| {
                    self.wanted(id).iter().map(|var| offer(id, var)).collect::<Vec<_>>()
                })
                .collect();
            return Card {
                offers,
                ..evidence(along_path(study, &decision, self.need(var, &decision)), &[decision])
            };
        }
        let idle = Vec::from_iter(reads(&|_| true));
        let text = match idle.first().and_then(|decision| decision.statement) {
            Some(id) => say!(
                study,
                "{} is live, since {} reads it. But that writes only what is faint, and so does any other such reader.",
                var,
                id
            ),
            None => say!(
                study,
                "{} is not even live: no path from here reads it before writing it.",
                var
            ),
        };
        evidence(text, &idle)
    }

    fn about_transfer(
        &self,
        who: Noun,
        statements: &[StmtId],
        [arriving, leaving]: [&VarSet; 2],
    ) -> Prose {
        let (study, analysis) = (&*self.study, &self.solution.analysis);
        let (mut faint, mut idle) = (arriving.clone(), BitSet::new());
        for &id in statements.iter().rev() {
            idle.extend(Some(id).filter(|&id| !analysis.matters(id, &faint)));
            analysis.transfer(id, &mut faint);
        }
        say!(study, "{} {writes|write} only what is faint so far, so what {it reads|they read} does not count.", &idle)
            .and(say!(study, "{} may read {} where it matters.", who.clone(), &arriving.minus(leaving)))
            .and(say!(study, "{} writes {} before any read that matters.", who.clone(), &leaving.minus(arriving)))
            .or(|| say!(study, "{} lets the set through as it is.", who))
    }
}
