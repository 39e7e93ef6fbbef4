//! What each topic asks. A cause is in the words of the topic's own lesson wherever that has them.

mod analyses;
mod effort;
mod graphs;
mod inputs;
mod lines;
mod paths;
mod programs;
mod registers;
mod ssa;

use std::rc::Rc;

use super::quiz::Reader;
use super::reading::Members;
use super::{Fault, Form, Part, Question, Quiz};
use crate::ir::{BlockId, StmtId};
use crate::lesson::{Lesson, Moment, Narration, Prose, Syllabus, Topic, prose};
use crate::study::{Refusal, Study};
use crate::syntax::Level;

/// Adds the questions of one topic.
type Ask = fn(&mut Asker) -> Result<(), Refusal>;

/// Any other analysis asks for its sets, and any other pass for the program that it makes.
const ASKS: [(&[&str], Ask); 23] = [
    (&["lower"], programs::lowering),
    (&["blocks"], analyses::leaders),
    (&["nextUse"], lines::next_uses),
    (&["operations", "webs"], lines::chains),
    (&["search"], graphs::search),
    (&["dominators"], analyses::dominators),
    (&["frontiers"], graphs::frontiers),
    (&["postDominators"], graphs::post_dominators),
    (&["controlDependence"], graphs::control_dependence),
    (&["loops"], graphs::loops),
    (&["criticalEdges"], graphs::critical_edges),
    (&["frequencies"], graphs::frequencies),
    (&["paths"], paths::simple),
    (&["complexity"], paths::complexity),
    (&["basisPaths", "edgePairs", "primePaths", "defUsePairs", "duPaths"], paths::criterion),
    (&["liveness"], analyses::liveness),
    (&["slice"], lines::slice),
    (&["ssa", "prunedSsa"], ssa::ssa),
    (&["unssa"], ssa::out_of_ssa),
    (&["compare"], inputs::difference),
    (&["liveRanges"], lines::live_ranges),
    (&["colouring"], registers::colouring),
    (&["linearScan"], registers::linear_scan),
];

/// A lesson is searched for a step among its first so many.
const MOST_STEPS: u64 = 5000;

const NOT_A_MEMBER: &str = "Nothing that this set can hold is written so.";

/// A quiz in the making.
pub struct Asker<'a> {
    /// The function as the user has it.
    listed: &'a Rc<Study>,
    syllabus: &'a Syllabus,
    lesson: Rc<dyn Lesson>,
    quiz: Quiz,
    /// The rule for the questions that come next.
    rule: Prose,
}

impl Asker<'_> {
    pub fn ask(
        listed: &Rc<Study>,
        topic: &'static Topic,
        syllabus: &Syllabus,
    ) -> Result<Quiz, Refusal> {
        let Syllabus { words, registers, block, rules, statement, rival, .. } = syllabus.clone();
        let syllabus =
            &Syllabus { words, registers, block, rules, statement, rival, ..Syllabus::of(topic) };
        let (lesson, study) = (topic.open(listed, syllabus)?.into(), (topic.subject)(listed)?);
        let quiz = Quiz {
            topic,
            study,
            task: Prose::default(),
            exhibit: None,
            hides_graph: false,
            unasked: None,
            questions: Vec::new(),
            figure: None,
            key: None,
        };
        let mut asker = Asker { listed, syllabus, lesson, quiz, rule: Prose::default() };
        let usual: Ask = if topic.is_analysis() { analyses::sets } else { programs::passes };
        ASKS.iter().find(|(names, _)| names.contains(&topic.name)).map_or(usual, |&(_, ask)| ask)(
            &mut asker,
        )?;
        let is_lowered = |study: &Study| study.program.level == Some(Level::ThreeAddress);
        if is_lowered(&asker.quiz.study) && !is_lowered(listed) {
            asker.ask_for("The graph has the program as three-address code, and its line numbers are the ones to use.");
        }
        Ok(asker.quiz)
    }

    fn study(&self) -> Rc<Study> {
        Rc::clone(&self.quiz.study)
    }

    /// Says what the next questions ask for. That is their first hint, and part of the task.
    fn ask_for(&mut self, rule: impl Into<Prose>) {
        self.rule = rule.into();
        self.quiz.task = std::mem::take(&mut self.quiz.task).and(self.rule.clone());
    }

    /// How the lesson begins, which has its definitions and conventions.
    fn introduce(&mut self) {
        self.quiz.task = self.lesson.narrate(&Moment::Start).text;
    }

    /// Gives the words of the lesson's first step that is `wanted`, when they are asked for.
    fn told(&self) -> impl Fn(&dyn Fn(&Narration) -> bool) -> Prose + Clone + use<> {
        let lesson = Rc::clone(&self.lesson);
        move |wanted| {
            let mut steps = (0..lesson.phases().steps().min(MOST_STEPS))
                .map(|step| lesson.narrate(&Moment::Step(step, None)));
            steps.find(wanted).map(|step| step.text).into()
        }
    }

    /// Asks for a set, which is right or wrong as a whole. `why` says why a member is in it or is not.
    fn set(
        &mut self,
        name: String,
        kind: &Members,
        right: Vec<String>,
        why: impl Fn(&str, bool) -> Option<Prose> + 'static,
    ) -> &mut Question {
        self.counted(name, kind, right, 1, why)
    }

    /// The same, with a point for each member, less one for each that is missing or too many.
    fn list(
        &mut self,
        name: &str,
        kind: &Members,
        right: Vec<String>,
        why: impl Fn(&str, bool) -> Option<Prose> + 'static,
    ) -> &mut Question {
        let worth = right.len().max(1);
        self.counted(name.into(), kind, right, worth, why)
    }

    fn counted(
        &mut self,
        name: String,
        kind: &Members,
        mut right: Vec<String>,
        worth: usize,
        why: impl Fn(&str, bool) -> Option<Prose> + 'static,
    ) -> &mut Question {
        right.dedup();
        let (study, members) = (self.study(), kind.clone());
        let read: Reader = Rc::new(move |text| members.read(&study, text));
        let (answer, reader) = (format!("{{{}}}", right.join(", ")), Rc::clone(&read));
        let judge = move |text: &str| {
            let given = reader(text);
            let extra = given
                .iter()
                .filter(|member| !right.contains(member))
                .map(|member| (member.clone(), false));
            let members: Vec<_> = extra
                .chain(
                    right
                        .iter()
                        .filter(|member| !given.contains(member))
                        .map(|member| (member.clone(), true)),
                )
                .collect();
            let (member, is_missing) = members.first()?;
            let cause = why(member, *is_missing)
                .unwrap_or(if *is_missing { "" } else { NOT_A_MEMBER }.into());
            let lead =
                format!("{member} {}", if *is_missing { "is missing" } else { "does not belong" });
            let remark =
                if cause.to_string().starts_with(&lead) { String::new() } else { lead + "." };
            Some(Fault { points: worth.saturating_sub(members.len()), members, remark, cause })
        };
        let choices = kind.choices(&self.quiz.study).into();
        let question = self.free(name, Part::Sets, answer, judge);
        (question.form, question.worth, question.choices, question.read) =
            (Form::Set, worth, choices, read);
        question
    }

    /// Asks for a number, or for one of some `words`.
    fn value(
        &mut self,
        name: String,
        right: &impl ToString,
        words: &[&str],
        why: impl Fn() -> Prose + 'static,
    ) -> &mut Question {
        let (answer, right) = (right.to_string(), right.to_string());
        let judge = move |text: &str| match text
            .trim_matches(|c: char| c.is_whitespace() || "{}.".contains(c))
        {
            given if given.eq_ignore_ascii_case(&right) => None,
            "" => Some(Fault::saying("It is blank.", "")),
            given => Some(Fault::saying(format!("It is not {given}."), why())),
        };
        let question = self.free(name, Part::Values, answer, judge);
        question.choices = words.iter().map(|word| (word.to_string(), String::new())).collect();
        question
    }

    /// Asks for anything that a `judge` finds no fault with.
    fn free(
        &mut self,
        name: String,
        part: Part,
        answer: String,
        judge: impl Fn(&str) -> Option<Fault> + 'static,
    ) -> &mut Question {
        self.quiz.questions.push_mut(Question {
            name,
            part,
            block: None,
            form: if part == Part::Programs { Form::Code } else { Form::Line },
            worth: 1,
            answer,
            choices: Rc::default(),
            depends: Vec::new(),
            rule: self.rule.clone(),
            read: Rc::new(|text| vec![text.trim().into()]),
            judge: Box::new(judge),
            judged: None.into(),
        })
    }

    /// Asks each of some blocks for a set of blocks, as `word(B1)`.
    fn block_sets<S: IntoIterator<Item = BlockId>>(
        &mut self,
        word: &str,
        right: impl Fn(BlockId) -> S,
        why: impl Fn(&Study, BlockId, BlockId, bool) -> Prose + Clone + 'static,
    ) {
        let study = self.study();
        for block in study.body.layout().filter(|&block| study.cfg.blocks[block].reachable) {
            let (names, study, why) = (
                right(block).into_iter().map(|it| study.name(it).into()).collect(),
                Rc::clone(&study),
                why.clone(),
            );
            let name = format!("{word}({})", study.name(block));
            let why = move |member: &str, is_missing| {
                Some(why(&study, block, super::reading::block(&study, member)?, is_missing))
            };
            self.set(name, &Members::Blocks, names, why).block = Some(block);
        }
    }
}

/// The numbers by which some statements are known.
fn numbers(study: &Study, ids: impl IntoIterator<Item = StmtId>) -> Vec<String> {
    ids.into_iter().map(|id| prose::number(study, id)).collect()
}

/// The statement that is known by a `number`.
fn statement(study: &Study, number: &str) -> Option<StmtId> {
    let mut numbered = study.body.all().filter(|&id| prose::number(study, id) == number).peekable();
    let first = *numbered.peek()?;
    numbered.find(|&id| !study.body.statements[id].is_blank()).or(Some(first))
}
