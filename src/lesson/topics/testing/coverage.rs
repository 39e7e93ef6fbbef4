//! The lesson on any criterion: its requirements, tests that cover them, and then the user's runs.

use std::rc::Rc;

use super::{conditions, criteria};
use crate::cfg::cyclomatic_complexity;
use crate::coverage::{self, Coverage, Criterion, DefUse, Need, Requirement, Route};
use crate::ir::{BitSet, BlockId};
use crate::lesson::engine::prose::{self, count};
use crate::lesson::engine::{
    Cell, Column, Lesson, Link, Moment, Narration, Noun, Phases, Prompt, Prose, Row, Spotlight,
    Syllabus, Table, Tone, Window, say,
};
use crate::lesson::topics::run::asked;
use crate::study::{Refusal, Study};

/// A path of up to so many blocks is written out in full.
const LONGEST_WHOLE: usize = 40;

pub struct Covering {
    study: Rc<Study>,
    coverage: Coverage,
    runs: Vec<Run>,
    /// The variables that a run needs values for, if the function can be run.
    inputs: Option<Vec<String>>,
    phases: Phases,
}

struct Run {
    inputs: String,
    /// The blocks that it goes through, or why it does not come to an end.
    blocks: Result<Vec<BlockId>, String>,
    covers: BitSet<Need>,
}

/// What a step is about.
enum Step {
    Requirement(Need),
    Test(usize),
    Run(usize),
}

impl Covering {
    pub fn open(
        study: &Rc<Study>,
        syllabus: &Syllabus,
        criterion: Criterion,
    ) -> Result<Box<dyn Lesson>, Refusal> {
        let (text, can_run) = (
            if study.manner().has_values { syllabus.runs.trim() } else { "" },
            study.manner().has_values,
        );
        let study = criteria::subject(study, criterion, !text.is_empty())?;
        let coverage = study.coverage(criterion, syllabus.skip)?;
        let run = |(inputs, blocks): (&str, Result<Vec<_>, _>)| {
            let covers =
                blocks.as_ref().map(|blocks| coverage.covered_by(blocks)).unwrap_or_default();
            Run { inputs: inputs.into(), blocks, covers }
        };
        let runs: Vec<_> = coverage::runs(&study.program.with(&study.body), &study.body, text)
            .into_iter()
            .map(run)
            .collect();
        let whole = study.with_nothing_ignored();
        let inputs =
            can_run.then(|| whole.liveness()).transpose()?.map(|live| asked(&whole, &live));
        let mut this = Self { study, coverage, runs, inputs, phases: Phases::default() };
        this.phases = Phases::default()
            .then("To cover", this.coverage.requirements.len())
            .then("Tests", this.tests().len())
            .then("Runs", this.runs.len());
        Ok(Box::new(this))
    }

    /// The paths of a basis are their own tests.
    fn tests(&self) -> &[(Route, BitSet<Need>)] {
        if self.coverage.criterion == Criterion::Basis { &[] } else { &self.coverage.tests }
    }

    fn step(&self, step: usize) -> Step {
        match step.checked_sub(self.coverage.requirements.len()) {
            None => Step::Requirement(step.into()),
            Some(test) if test < self.tests().len() => Step::Test(test),
            Some(run) => Step::Run(run - self.tests().len()),
        }
    }

    fn number(&self, need: Need) -> String {
        (self.coverage.skipped + need.index() + 1).to_string()
    }

    fn numbers(&self, needs: &BitSet<Need>) -> Noun {
        Noun::listing(needs.iter(), |need| self.number(need))
    }

    fn written(&self, blocks: &[BlockId]) -> String {
        let names =
            || blocks.iter().map(|&block| self.study.name(block)).collect::<Vec<_>>().join(" ");
        if blocks.len() <= LONGEST_WHOLE {
            names()
        } else {
            prose::sequence(&self.study, blocks, " ")
        }
    }

    fn lighting(&self, Route { blocks, edges }: &Route) -> Spotlight {
        let spotlight =
            Spotlight::on(blocks[0]).with_blocks(blocks.iter().copied(), Tone::Evidence);
        spotlight
            .with_edges(edges.iter().copied(), Tone::Evidence)
            .meaning(Tone::Evidence, "the path")
    }

    fn requirement(&self, need: Need) -> Narration {
        let (study, Requirement { route, carries, adds }) =
            (&*self.study, &self.coverage.requirements[need]);
        let (path, mut spotlight) =
            (Noun::path(study, route.blocks[0], &route.edges), self.lighting(route));
        let text = match (self.coverage.criterion, carries, *adds) {
            (_, Some(DefUse { var, definition, uses }), _) => {
                spotlight.statements = definition.iter().chain(uses).copied().collect();
                let source = definition.map_or_else(
                    || say!(study, "{} is defined on entry", *var),
                    |id| say!(study, "{} defines {}", id, *var),
                );
                say!(
                    study,
                    "{}, and {} {reads|read} it. Along {} nothing writes it in between.",
                    source,
                    uses.clone(),
                    path
                )
            }
            (_, _, Some(edge)) => say!(
                study,
                "{} takes {}, which no earlier path does, so it is independent of them.",
                path,
                edge
            ),
            (Criterion::Basis, ..) => {
                say!(study, "{} is a shortest path from the entry to an exit.", path)
                    .and("Each later path goes another way at one more decision.")
            }
            (Criterion::EdgePairs, ..) if route.edges.len() == 1 => {
                say!(study, "No edge comes before or after {}, so it is listed by itself.", path)
            }
            (Criterion::EdgePairs, ..) => say!(
                study,
                "{} enters {} by one edge and leaves it by the next.",
                path,
                route.blocks[1]
            ),
            _ if route.is_cycle() => say!(
                study,
                "{} ends where it starts, so any longer path would repeat a block in its middle.",
                path
            ),
            _ => say!(
                study,
                "{} is simple, and every edge into its first block or out of its last would spoil that.",
                path
            ),
        };
        let (_, noun) = criteria::words(self.coverage.criterion);
        let narration = Narration::new(
            format!("{}{} {}", noun[..1].to_uppercase(), &noun[1..], self.number(need)),
            text,
        )
        .lighting(spotlight);
        match self.coverage.criterion {
            Criterion::Basis => narration.with("conditions", conditions(study, &route.edges, true)),
            _ => narration,
        }
    }

    fn test(&self, nth: usize) -> Narration {
        let (study, (route, covers)) = (&*self.study, &self.tests()[nth]);
        let path = Noun::path(study, route.blocks[0], &route.edges);
        Narration::new(
            format!("Test {}", nth + 1),
            say!(
                study,
                "{} goes from the entry to an exit, and covers {}.",
                path,
                self.numbers(covers)
            ),
        )
        .with("conditions", conditions(study, &route.edges, true))
        .lighting(self.lighting(route))
    }

    fn run(&self, nth: usize) -> Narration {
        let (study, Run { inputs, blocks, covers }) = (&*self.study, &self.runs[nth]);
        let title = format!("Run {}: {}", nth + 1, prose::in_quotes(inputs));
        match blocks {
            Ok(blocks) => {
                let text =
                    say!(study, "This run covers {}.", self.numbers(covers).or("none of them"));
                let visited: BitSet<_> = blocks.iter().copied().collect();
                let spotlight = Spotlight::default()
                    .with_blocks(visited.iter(), Tone::Evidence)
                    .meaning(Tone::Evidence, "the run");
                Narration::new(title, text).with("blocks", self.written(blocks)).lighting(spotlight)
            }
            Err(cause) => {
                Narration::new(title, "This run does not come to its end, so it covers nothing.")
                    .with("cause", cause.as_str())
            }
        }
    }

    fn answer(&self) -> Narration {
        let (study, Coverage { criterion, requirements, skipped, is_truncated, tests, .. }) =
            (&*self.study, &self.coverage);
        let ((purpose, noun), all) =
            (criteria::words(*criterion), requirements.indices().collect::<BitSet<_>>());
        let is_whole = *skipped == 0 && !is_truncated;
        let extent = if is_whole { String::new() } else { format!(" from {} on", skipped + 1) };
        let tally = match self.tests().is_empty() {
            true => String::new(),
            false => format!(", {}", count(tests.len(), "test")),
        };
        let complexity = cyclomatic_complexity(&study.cfg);
        let size = (*criterion == Criterion::Basis && is_whole).then(|| match requirements.len() == complexity {
            true => say!(study, "It has as many paths as the cyclomatic complexity, {}.", complexity),
            false => say!(study, "It has fewer paths than the cyclomatic complexity, {}, since some blocks reach no exit.", complexity),
        });
        let tested = BitSet::union_of(tests.iter().map(|(_, covers)| covers.clone()));
        let ticked = BitSet::union_of(self.runs.iter().map(|run| run.covers.clone()));
        let runs = (!self.runs.is_empty()).then(|| {
            say!(
                study,
                "Your runs cover {} of the {}, and miss {}.",
                ticked.len(),
                all.len(),
                self.numbers(&all.minus(&ticked)).or("none")
            )
        });
        let text = Prose::from(purpose)
            .and(size)
            .and(say!(
                study,
                "No exit can be reached after {}, so no test covers {it|them}.",
                self.numbers(&all.minus(&tested))
            ))
            .and(runs)
            .and("Not every path need be one that some input takes.");
        let failed = self
            .runs
            .iter()
            .enumerate()
            .filter_map(|(nth, run)| Some((nth + 1, run.blocks.as_ref().err()?)));
        let answer = Narration::new(count(requirements.len(), noun) + &extent + &tally, text);
        failed.take(3).fold(answer, |answer, (nth, cause)| {
            answer.with(format!("run {nth} fails"), cause.as_str())
        })
    }

    /// The variable, and the lines of its definition and of its uses.
    fn carried(&self, DefUse { var, definition, uses }: &DefUse) -> [String; 3] {
        let lines: Vec<_> = uses
            .iter()
            .take(4)
            .map(|&id| prose::number(&self.study, id))
            .chain((uses.len() > 4).then(|| "…".into()))
            .collect();
        [
            self.study.body.variables[*var].into(),
            definition.map_or("entry".into(), |id| prose::number(&self.study, id)),
            lines.join(" "),
        ]
    }
}

impl Lesson for Covering {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn lacks(&self) -> Option<&'static str> {
        self.study.cfg.edges.is_empty().then_some("no edge")
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        match moment.step().map(|step| self.step(step)) {
            Some(Step::Requirement(need)) => self.requirement(need),
            Some(Step::Test(nth)) => self.test(nth),
            Some(Step::Run(nth)) => self.run(nth),
            None if *moment == Moment::Start => {
                Narration::new("What is to be covered", criteria::words(self.coverage.criterion).0)
            }
            None => self.answer(),
        }
    }

    /// The requirements so far, and under them the tests.
    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (Coverage { criterion, requirements, .. }, done) =
            (&self.coverage, moment.done(&self.phases));
        let tests =
            &self.tests()[..done.saturating_sub(requirements.len()).min(self.tests().len())];
        let runs = &self.runs[..done.saturating_sub(requirements.len() + self.tests().len())];
        let columns = [
            ("variable", criterion.follows_values()),
            ("def", criterion.follows_values()),
            ("use", criterion.follows_values()),
            ("path", true),
            ("test", *criterion != Criterion::Basis),
            ("run", !self.runs.is_empty()),
        ];
        let row = |index: usize| {
            let (name, route, carries, test, run) = match self.step(index) {
                Step::Requirement(need) => {
                    let Requirement { route, carries, .. } = &requirements[need];
                    let test = tests.iter().position(|(_, covers)| covers.contains(need));
                    (
                        self.number(need),
                        route,
                        carries.as_ref(),
                        test,
                        runs.iter().position(|run| run.covers.contains(need)),
                    )
                }
                Step::Test(nth) | Step::Run(nth) => {
                    let (route, _) = &tests[nth];
                    (
                        format!("T{}", nth + 1),
                        route,
                        None,
                        None,
                        runs.iter().position(|run| run.blocks.as_ref() == Ok(&route.blocks)),
                    )
                }
            };
            let marks =
                [test.map(|nth| format!("T{}", nth + 1)), run.map(|nth| format!("✓ {}", nth + 1))]
                    .map(Option::unwrap_or_default);
            let texts = carries
                .map(|it| self.carried(it))
                .unwrap_or_default()
                .into_iter()
                .chain([self.written(&route.blocks)])
                .chain(marks);
            let cells = texts
                .zip(columns)
                .filter(|(_, (_, is_shown))| *is_shown)
                .map(|(text, _)| Cell::from(Some(text)));
            let links: Vec<_> =
                route.edges.iter().take(200).map(|&edge| Link::Edge(edge).to_string()).collect();
            Row {
                points: links.join(" "),
                seeks: Some(index as u64 + 1),
                ..Row::named(name, cells)
            }
        };
        let (titles, rows) = (
            columns.iter().filter(|(_, is_shown)| *is_shown),
            done.min(requirements.len()) + tests.len(),
        );
        Table::new(
            "What is to be covered",
            titles.map(|(title, _)| Column::titled(title)).collect(),
            rows,
            window,
            row,
        )
        .by("No.")
        .at(moment.step().filter(|&step| step < rows))
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let question = match self.step(step as usize) {
            Step::Requirement(_) => {
                format!("Is there another {}?", criteria::words(self.coverage.criterion).1)
            }
            Step::Test(_) => "Which path from the entry to an exit covers more?".into(),
            Step::Run(nth) => {
                format!("What does a run on {} cover?", prose::in_quotes(&self.runs[nth].inputs))
            }
        };
        Narration::asking(question, None)
    }

    fn prompt(&self) -> Option<Prompt> {
        self.inputs.clone().map(Prompt::Runs)
    }

    fn next_page(&self) -> Option<(String, usize)> {
        let Coverage { skipped, requirements, is_truncated, .. } = &self.coverage;
        is_truncated.then(|| ("The next ones".into(), skipped + requirements.len()))
    }
}
