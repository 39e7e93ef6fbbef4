//! Several passes in turn: the rewrites of each, one after another, and what they saved.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::evidence::assumption;
use super::verdict::{findings, headline, sketched};
use crate::ir::Body;
use crate::ir::print::shortened;
use crate::lesson::engine::prose::count;
use crate::lesson::engine::{
    About, Column, Group, Kind, Lesson, Moment, Narration, Phases, Prompt, Prose, Replay, Row,
    Strip, StripPass, Syllabus, Table, Topic, Window, say,
};
use crate::lesson::topics::run::asked;
use crate::lesson::topics::trial;
use crate::lesson::{Applied, Pipeline};
use crate::limits::{COMPARED_STEPS, PIPELINE_ROUNDS};
use crate::run::{Comparison, Inputs, Tally};
use crate::study::{Refusal, Study};

pub const TOPIC: Topic = Topic::new("pipeline", "Pipeline", ABOUT, Kind::Survey(open))
    .needing_values("Rewriting")
    .on_three_address_code();

const ABOUT: About = About {
    group: Group::Optimise,
    why: "Each pass leaves work for the next, so their order decides how much they save.",
    keywords: "optimise optimize optimizer passes phase ordering all optimisations",
    examples: &["wasteful.tac", "while.tac"],
    terms: &[
        ("lines", "How many statements the function has after the pass."),
        ("run", "How many statements one run then takes."),
        ("operations", "How many operators that run evaluates."),
    ],
};

const PURPOSE: &str = "Each pass starts from what the one before it left. A step is one rewrite.";

/// With more stages than this, each time through the pipeline is one stretch of the timeline.
const MOST_PHASES: usize = 8;

struct Chapter {
    applied: Applied,
    /// Its steps, among those of the whole.
    steps: Range<u64>,
    replay: OnceCell<Replay>,
}

struct Course {
    given: Rc<Study>,
    result: Rc<Study>,
    pipeline: Pipeline,
    chapters: Vec<Chapter>,
    phases: Phases,
    comparison: Comparison,
    /// The names that a run can be given values for.
    asked: Vec<String>,
    /// The input on which work is counted, if a run ends on any, and the work of each version.
    measured: Option<(Inputs, Vec<Option<Tally>>)>,
}

fn open(study: &Rc<Study>, syllabus: &Syllabus) -> Result<Box<dyn Lesson>, Refusal> {
    let (pipeline, given) = (syllabus.pipeline()?, study.for_rewriting());
    let ((stages, result), mut end) = (pipeline.stages(study)?, 0);
    let chapter = |applied: Applied| {
        let start = end;
        end += applied.pass.log().rewrites().count() as u64;
        Chapter { applied, steps: start..end, replay: OnceCell::new() }
    };
    let chapters: Vec<_> = stages.into_iter().map(chapter).collect();
    // What is compared is the text that the user is given.
    let comparison = given.compare(&given.reread(&result)?, COMPARED_STEPS[0])?;
    let (result, phases) = (given.rewritten(&result), phases(&chapters));
    let asked = asked(&given, &*given.liveness()?);
    let mut course =
        Course { given, result, pipeline, chapters, phases, comparison, asked, measured: None };
    let sample = trial::own_input(&course.given, &syllabus.inputs)
        .or_else(|| trial::longest_input(&course.comparison));
    course.measured = sample.map(|inputs| {
        let tallies = course
            .versions()
            .map(|body| trial::run(&course.given, body, &inputs, |_| ()))
            .collect();
        (inputs, tallies)
    });
    Ok(Box::new(course))
}

fn phases(chapters: &[Chapter]) -> Phases {
    let busy: Vec<_> = chapters.iter().filter(|it| !it.steps.is_empty()).collect();
    let is_long = busy.len() > MOST_PHASES && busy.last().is_some_and(|it| it.applied.round > 1);
    busy.chunk_by(|a, b| is_long && a.applied.round == b.applied.round).fold(
        Phases::default(),
        |all, run| {
            let Applied { topic, round, .. } = run[0].applied;
            let name = topic
                .pass()
                .filter(|_| !is_long)
                .map_or(format!("Round {round}"), |pass| pass.name.into());
            all.then(&name, (run[run.len() - 1].steps.end - run[0].steps.start) as usize)
        },
    )
}

impl Course {
    /// The function as it was given, and as each stage leaves it.
    fn versions(&self) -> impl Iterator<Item = &Rc<Body>> {
        [&self.given.body]
            .into_iter()
            .chain(self.chapters.iter().map(|it| &it.applied.pass.log().after))
    }

    /// The chapter that a step is in.
    fn index(&self, step: usize) -> usize {
        self.chapters.partition_point(|chapter| chapter.steps.end <= step as u64)
    }

    fn answer(&self) -> Narration {
        let study = &*self.given;
        let is_unsettled = self.pipeline.repeats
            && self
                .chapters
                .iter()
                .any(|it| it.applied.round == PIPELINE_ROUNDS && !it.steps.is_empty());
        let unsettled = is_unsettled.then(|| {
            say!(
                study,
                "The passes were still changing it in round {}, which is the limit.",
                PIPELINE_ROUNDS
            )
        });
        let text = findings(study, &self.comparison).and(unsettled).and(assumption(study));
        let title = format!(
            "{}, in {}",
            count(self.phases.steps(), "rewrite"),
            count(self.chapters.iter().filter(|it| !it.steps.is_empty()).count(), "pass")
        );
        let narration = Narration::new(title, text)
            .with("lines", format!("{} → {}", study.body.size(), self.result.body.size()));
        let Some((inputs, [Some(before), .., Some(after)])) =
            self.measured.as_ref().map(|(inputs, all)| (inputs, &all[..]))
        else {
            return narration;
        };
        narration
            .with("run on", shortened(&sketched(study, inputs), 60))
            .with("statements", format!("{} → {}", before.statements, after.statements))
            .with("operations", format!("{} → {}", before.operations, after.operations))
    }
}

impl Lesson for Course {
    fn study(&self) -> &Rc<Study> {
        &self.result
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn chapter(&self, moment: &Moment) -> Option<(usize, &dyn Lesson, Moment)> {
        let step = moment.step().or((*moment == Moment::Start).then_some(0))?;
        let index = self.index(step);
        let Chapter { applied: Applied { pass, .. }, steps, replay } = self.chapters.get(index)?;
        let replay = replay
            .get_or_init(|| Replay::of_steps(Rc::clone(pass), pass.log().rewrites().collect()));
        Some((
            index,
            replay,
            moment
                .step()
                .map_or(Moment::Start, |step| Moment::Step(step as u64 - steps.start, None)),
        ))
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let Some((index, chapter, own)) = self.chapter(moment) else { return self.answer() };
        let narration = chapter.narrate(&own);
        match own {
            Moment::Start => Narration {
                title: TOPIC.title.into(),
                text: Prose::from(PURPOSE).and(assumption(&self.given)),
                ..narration
            },
            _ => Narration {
                title: format!("{}: {}", self.chapters[index].applied.topic.title, narration.title),
                ..narration
            },
        }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let version = self.strip(moment).map_or(0, |strip| strip.version);
        let versions: Vec<_> = self.versions().take(version + 1).collect();
        let row = |index: usize| {
            let chapter = index.checked_sub(1).map(|index| &self.chapters[index]);
            let tally = self.measured.as_ref().and_then(|(_, tallies)| tallies[index]);
            let rewrites = chapter.map(|it| it.steps.end - it.steps.start);
            let cells = [
                rewrites,
                Some(versions[index].size() as u64),
                tally.map(|it| it.statements),
                tally.map(|it| it.operations),
            ];
            Row {
                seeks: chapter
                    .map_or(Some(0), |it| (!it.steps.is_empty()).then_some(it.steps.start + 1)),
                ..Row::named(
                    chapter.map_or("Your program", |it| it.applied.topic.title),
                    cells.map(|it| it.map(|it| it.to_string()).into()),
                )
            }
        };
        let columns = ["rewrites", "lines", "run", "operations"].map(Column::titled).into();
        Table::new("Passes", columns, versions.len(), window, row)
            .by("After")
            .at(moment.step().and(Some(version)))
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let title = self.chapters[self.index(step as usize)].applied.topic.title;
        Narration::asking(format!("{title}: what is rewritten next?"), None)
    }

    fn strip(&self, moment: &Moment) -> Option<Strip> {
        let current = moment.step().map(|step| self.index(step));
        let pass = |place: usize| {
            let own = || {
                self.chapters
                    .iter()
                    .filter(move |it| it.applied.place == place && !it.steps.is_empty())
            };
            StripPass {
                rewrites: own().map(|it| (it.steps.end - it.steps.start) as usize).sum(),
                seeks: own().next().map(|it| it.steps.start + 1),
                current: current.is_some_and(|index| self.chapters[index].applied.place == place),
            }
        };

        Some(Strip {
            passes: (0..self.pipeline.passes.len()).map(pass).collect(),
            version: if *moment == Moment::Answer {
                self.chapters.len()
            } else {
                current.map_or(0, |index| index + 1)
            },
            verdict: headline(&self.comparison),
            agrees: self.comparison.agrees(),
        })
    }

    fn prompt(&self) -> Option<Prompt> {
        Some(if self.given.program.has_output() {
            Prompt::Inputs(self.asked.clone())
        } else {
            Prompt::LiveAtExit
        })
    }

    fn lacks(&self) -> Option<&'static str> {
        (self.phases.steps() == 0).then_some("nothing that these passes can rewrite")
    }

    fn result(&self) -> Option<&Rc<Body>> {
        (self.phases.steps() > 0).then_some(&self.result.body)
    }
}
