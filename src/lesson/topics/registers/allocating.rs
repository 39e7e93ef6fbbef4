//! The lesson on an allocation, by either method. It hands each kind of step to the file that tells it.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::{building, code, colouring, picture, scan};
use crate::cfg::Cfg;
use crate::ir::{Action, Log, Rewriter, VarSet};
use crate::lesson::engine::{
    Card, Figure, Moment, Narration, Prominence, Prompt, Prose, Rewriting, Selection, Syllabus,
    Table, Window,
};
use crate::lesson::topics::optimise::without_phis;
use crate::lesson::topics::run::asked;
use crate::limits::Exceeded;
use crate::registers::{Allocation, BadRegisters, Bank, Graph, Method, Reason, Step, Task, Work};
use crate::study::Study;

/// How many registers there are, unless the user says.
const USUAL_REGISTERS: usize = 3;

/// One function's allocation, with the words for it.
pub struct Allocating {
    /// The function, without phis if it can be rewritten.
    pub study: Rc<Study>,
    /// What the allocator did. If the registers make no sense, it did nothing.
    pub allocation: Allocation,
    /// The registers.
    pub bank: Result<Bank, BadRegisters>,
    pub(super) method: Method,
    pub(super) syllabus: Syllabus,
    /// The function as each round finds it.
    studies: Vec<OnceCell<Rc<Study>>>,
    /// The graph that was last asked for, since the next is most often a step later.
    latest: RefCell<Option<(Stage, Rc<Graph>)>>,
    /// What the answer says, which takes runs to work out.
    pub(super) summary: OnceCell<(Prose, Vec<(&'static str, String)>)>,
}

/// How far the allocator has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    pub round: usize,
    /// How many of that round's steps or events are done.
    pub steps: usize,
}

impl Allocating {
    /// Allocates the registers of a `syllabus` in the function of `study`.
    pub fn of(study: &Rc<Study>, syllabus: &Syllabus, method: Method) -> Result<Self, Exceeded> {
        let is_rewritable = study.manner().has_values && study.require_code().is_ok();
        // What a fragment keeps is not live at exit, so that the graph is the one that liveness gives.
        let whole = study.with_nothing_ignored();
        let (study, kept) = match is_rewritable {
            true => without_phis(study)
                .map(|plain| (whole.rewritten(&plain.body), plain.at_exit.clone()))?,
            false => (whole, VarSet::new()),
        };
        let (rules, k) = (&study.options.allocation, syllabus.registers.unwrap_or(USUAL_REGISTERS));
        let bank = Bank::of(k, rules, &study.body.variables);
        let allocation = match &bank {
            Ok(bank) => {
                let (body, at_exit, picks) = (&study.body, &study.at_exit, &syllabus.picks);
                Allocation::of(Task {
                    body,
                    at_exit,
                    kept: &kept,
                    bank,
                    rules,
                    method,
                    picks,
                    is_rewritable,
                })?
            }
            Err(_) => Allocation {
                rewrite: Rewriter::new(&study.body).finish()?,
                rounds: Vec::new(),
                shortage: None,
                registers: None,
            },
        };
        let (studies, (latest, summary)) =
            (allocation.rounds.iter().map(|_| OnceCell::new()).collect(), Default::default());
        Ok(Self {
            study,
            allocation,
            bank,
            method,
            syllabus: syllabus.clone(),
            studies,
            latest,
            summary,
        })
    }

    /// Whether the text is a flow graph with no code, which may have been meant for an interference graph.
    pub fn is_flow_graph(&self) -> bool {
        self.study.body.statements.iter().any(|it| it.action == Action::Arrows)
            && self.study.body.variables.count() == 0
    }

    /// The function as a round finds it.
    pub(super) fn study_in(&self, round: usize) -> &Study {
        let cfg = &self.allocation.rounds[round].demand.live.cfg;
        self.studies[round].get_or_init(|| self.study.with_graph(Cfg::clone(cfg)))
    }

    /// The interference graph at some stage, if the method has one.
    pub(super) fn graph(&self, stage: Stage) -> Option<Rc<Graph>> {
        let Work::Colouring(colouring) = &self.allocation.rounds.get(stage.round)?.work else {
            return None;
        };
        let earlier = self
            .latest
            .take()
            .filter(|(was, _)| was.round == stage.round && was.steps <= stage.steps);
        let (done, mut graph) = earlier
            .map_or_else(|| (0, colouring.start.clone().into()), |(was, graph)| (was.steps, graph));
        colouring.steps[done..stage.steps]
            .iter()
            .for_each(|&step| Rc::make_mut(&mut graph).apply(step));
        self.latest.replace(Some((stage, Rc::clone(&graph))));
        Some(graph)
    }

    /// How far it has got once so many entries are `done`.
    pub(super) fn stage(&self, done: usize) -> Stage {
        let latest =
            self.allocation.rewrite.reasons[..done].iter().rev().find_map(|reason| match *reason {
                Reason::Work(round, step) => Some(Stage { round, steps: step + 1 }),
                Reason::MeasureAll(round) => Some(Stage { round, steps: 0 }),
                _ => None,
            });
        latest.unwrap_or(Stage { round: 0, steps: 0 })
    }

    /// The variables whose neighbours or intervals are still to be found, once so many entries are `done`.
    fn unmeasured(&self, done: usize) -> VarSet {
        let due = self.allocation.rewrite.reasons[done..]
            .iter()
            .take_while(|it| !matches!(it, Reason::Work(0, _)));
        let first = &self.allocation.rounds[0].demand;
        let all = due.map(|reason| match *reason {
            Reason::Measure(var) => [var].into_iter().collect(),
            Reason::MeasureAll(0) => first.open(),
            _ => VarSet::new(),
        });
        VarSet::union_of(all)
    }

    /// What the figure and the table show once `news` are done.
    fn scene(&self, news: &Range<usize>) -> Option<picture::Scene<'_>> {
        let stage = self.stage(news.end);
        let round = self.allocation.rounds.get(stage.round)?;
        let reason = news.clone().last().map(|entry| &self.allocation.rewrite.reasons[entry]);
        Some(picture::Scene {
            study: self.study_in(stage.round),
            round,
            steps: stage.steps,
            unmeasured: self.unmeasured(news.end),
            reason,
        })
    }

    pub(super) fn purpose(&self) -> Prose {
        Prose::from(match self.method {
            Method::Colouring => colouring::PURPOSE,
            Method::LinearScan => scan::PURPOSE,
        })
    }
}

impl Rewriting for Allocating {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn log(&self) -> &Log {
        &self.allocation.rewrite.log
    }

    fn phase(&self, entry: usize) -> String {
        let name = match (&self.allocation.rewrite.reasons[entry], &self.allocation.rounds[0].work)
        {
            (Reason::Finish(_), _) => "Rewrite",
            (Reason::Spill(0, ..), _) => "Spill",
            (Reason::MeasureAll(1..) | Reason::Work(1.., _) | Reason::Spill(..), _) => {
                match self.allocation.rounds.len() {
                    2 => "Round 2",
                    rounds => return format!("Rounds 2–{rounds}"),
                }
            }
            (&Reason::Work(_, step), Work::Colouring(it))
                if matches!(it.steps[step], Step::Select(_)) =>
            {
                "Select"
            }
            (Reason::Work(..), Work::Colouring(_)) => "Simplify",
            (Reason::Work(..), Work::Scan(_)) => "Scan",
            (_, Work::Colouring(_)) => "Build",
            (_, Work::Scan(_)) => "Intervals",
        };
        name.into()
    }

    fn start(&self) -> Narration {
        let title = if self.method == Method::Colouring {
            "Registers by colouring"
        } else {
            "Registers by linear scan"
        };
        Narration::new(title, self.purpose())
    }

    fn step(&self, entries: Range<usize>) -> Narration {
        let (rounds, reasons) =
            (&self.allocation.rounds, &self.allocation.rewrite.reasons[entries.clone()]);
        match reasons[0] {
            Reason::Fix => building::registers(self.study_in(0), &rounds[0].demand),
            Reason::Split(var) => building::webs(
                self.study_in(0),
                var,
                &self.log().edits[self.log().edits_in(&entries)],
            ),
            Reason::Measure(var) => match &rounds[0].work {
                Work::Colouring(it) => building::neighbours(self.study_in(0), &it.start, var),
                Work::Scan(it) => scan::interval(self.study_in(0), it, var),
            },
            Reason::MeasureAll(round) => {
                building::afresh(self.study_in(round), round, &rounds[round])
            }
            Reason::Work(round, steps) => match &rounds[round].work {
                Work::Colouring(it) => {
                    let graph =
                        |steps| self.graph(Stage { round, steps }).expect("it is colouring");
                    let told = colouring::tell(
                        self.study_in(round),
                        &graph(steps),
                        it.steps[steps],
                        it.picked.contains(&steps),
                    );
                    colouring::with_stack(told, &graph(steps + 1))
                }
                Work::Scan(it) => {
                    scan::tell(self.study_in(round), &rounds[round].demand.bank, it, steps)
                }
            },
            Reason::Spill(round, var, _) => {
                code::spill(self.study_in(round), &rounds[round].demand, var, reasons)
            }
            Reason::Finish(ref step) => {
                code::finish(self.study_in(rounds.len() - 1), &rounds[rounds.len() - 1], step)
            }
        }
    }

    fn question(&self, entry: usize) -> Narration {
        let (rounds, names) = (&self.allocation.rounds, &self.log().after.variables);
        let question = match self.allocation.rewrite.reasons[entry] {
            Reason::Fix => "Which nodes are registers already?".into(),
            Reason::Split(_) => "Which variable has more than one web?".into(),
            Reason::Measure(var) if self.method == Method::Colouring => {
                format!("What does {} interfere with?", &names[var])
            }
            Reason::Measure(var) => {
                format!("Where does the interval of {} start and end?", &names[var])
            }
            Reason::MeasureAll(_) => "What does this round start from?".into(),
            Reason::Work(round, step) => match &rounds[round].work {
                Work::Colouring(it) if let Step::Select(_) = it.steps[step] => {
                    "Which node comes off the stack, and which register can it have?".into()
                }
                Work::Colouring(_) => "What can be done to the graph next?".into(),
                Work::Scan(_) => "Does an interval expire, get a register or spill?".into(),
            },
            Reason::Spill(_, var, _) => {
                format!("Where does {} need a load or a store?", &names[var])
            }
            Reason::Finish(_) => "What is left to do to the program?".into(),
        };
        Narration::asking(question, None)
    }

    fn answer(&self) -> Narration {
        self.outcome()
    }

    fn table(&self, _moment: &Moment, news: Range<usize>, window: &Window) -> Option<Table> {
        let scene = self.scene(&news).filter(|scene| !scene.is_about_code())?;
        Some(match &scene.round.work {
            Work::Colouring(_) => scene.table(&*self.graph(self.stage(news.end))?, window),
            Work::Scan(it) => scan::table(&scene, it, window),
        })
    }

    fn figure(&self, news: Range<usize>, _picked: Option<Selection>) -> Option<Figure> {
        let scene = self.scene(&news).filter(picture::Scene::is_drawn)?;
        let is_subject =
            matches!(scene.reason, Some(Reason::Work(..))) || self.study.require_code().is_err();
        let prominence = match scene.is_about_code() {
            true => Prominence::Background,
            false if is_subject => Prominence::Subject,
            false => Prominence::Answer,
        };
        scene.figure(&*self.graph(self.stage(news.end))?, prominence)
    }

    fn inspect(&self, news: Range<usize>, selection: Selection) -> Option<Card> {
        self.card(self.stage(news.end), selection.member?.into())
    }

    fn has_result(&self) -> bool {
        self.allocation.registers.is_some()
    }

    fn lacks(&self) -> Option<&'static str> {
        let lack = match self.is_flow_graph() {
            true => "arrows but no code, and no interference edge such as a -- b",
            false => "no variable that wants a register",
        };
        self.allocation.rounds.first()?.demand.nodes.is_empty().then_some(lack)
    }

    fn prompt(&self) -> Option<Prompt> {
        let live = self.study.liveness().ok().filter(|_| self.has_result());
        Some(Prompt::Registers(
            live.map(|live| asked(&self.study, &live)).unwrap_or_default(),
            self.method == Method::Colouring,
        ))
    }
}
