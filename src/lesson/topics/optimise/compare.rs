//! Two programs, run on the same inputs.

use std::rc::Rc;

use super::evidence::assumption;
use super::verdict::{described, findings, headline, sketched};
use crate::ir::print::shortened;
use crate::lesson::engine::{
    About, Column, Group, Kind, Lesson, Moment, Narration, Phases, Prompt, Prose, Row, Spotlight,
    Syllabus, Table, Topic, Window,
};
use crate::limits::COMPARED_STEPS;
use crate::run::{Comparison, Trial, Verdict};
use crate::study::{Refusal, Study};
use crate::syntax;

pub const TOPIC: Topic = Topic::new("compare", "Compare two programs", ABOUT, Kind::Survey(open))
    .needing_values("Comparing")
    .on_plain_code();

const ABOUT: About = About {
    group: Group::Optimise,
    why: "Running a program and its optimised form on many inputs is the quickest way to find a mistake.",
    keywords: "equivalence differential testing check my optimiser miscompilation counterexample",
    examples: &["reference.tac"],
    terms: &[(
        "operations",
        "How many operators the first program evaluated, and how many the second did.",
    )],
};

const PURPOSE: &str = "Both programs are run on the same inputs. What they print and return is compared, and \
    what they leave in memory, in globals and in the variables that are live at exit.";

/// The table cuts an input off after so many characters.
const LONGEST: usize = 40;

struct Comparing {
    study: Rc<Study>,
    /// What was found, or else what keeps the second program from being run.
    outcome: Result<Comparison, String>,
    phases: Phases,
}

fn open(study: &Rc<Study>, syllabus: &Syllabus) -> Result<Box<dyn Lesson>, Refusal> {
    let outcome = match rival(study, &syllabus.rival) {
        Ok(rival) => Ok(study.compare(&rival, COMPARED_STEPS[0])?),
        Err(cause) => Err(cause),
    };
    let phases = Phases::default().then("Inputs", outcome.as_ref().map_or(0, |it| it.trials.len()));
    Ok(Box::new(Comparing { study: study.for_rewriting(), outcome, phases }))
}

fn rival(study: &Study, text: &str) -> Result<Rc<Study>, String> {
    let reading = Rc::new(syntax::read(text, None));
    if let Some(error) = reading.diagnostics.iter().find(|it| it.is_error()) {
        let line = reading.source.position(error.span.start()).line;
        return Err(format!("Line {line} of the second program: {}", error.message));
    }
    let rival =
        study.counterpart(&reading).and_then(|it| it.require_values("Comparing").map(|()| it));
    let rival = rival.map_err(|refusal| refusal.to_string())?;
    if rival.cfg.blocks.is_empty() { Err("Paste a second program below".into()) } else { Ok(rival) }
}

impl Lesson for Comparing {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let study @ Study { body, .. } = &*self.study;
        let introduction = || Prose::from(PURPOSE).and(assumption(study));
        let comparison = match &self.outcome {
            Err(cause) => return Narration::new(cause, introduction()),
            Ok(_) if *moment == Moment::Start => {
                return Narration::new(TOPIC.title, introduction());
            }
            Ok(comparison) => comparison,
        };
        if let Some(step) = moment.step() {
            let Trial { inputs, verdict, .. } = &comparison.trials[step];
            let input = shortened(&described(study, inputs), 10 * LONGEST);
            return Narration::new(format!("Input {}", step + 1), "")
                .with("given", input)
                .with("outcome", outcome(verdict));
        }
        let line = comparison.difference.as_ref().and_then(|it| it.lines[0]);
        let statements: Vec<_> = body
            .all()
            .filter(|&id| line.is_some() && body.origin(id).map(|it| it.line) == line)
            .collect();
        let spotlight = Spotlight {
            current: statements.first().map(|&id| body.homes[id]),
            statements,
            ..Spotlight::default()
        };
        Narration::new(headline(comparison), findings(study, comparison).and(assumption(study)))
            .lighting(spotlight)
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let trials = self.outcome.as_ref().map_or(&[][..], |it| &it.trials);
        let row = |index: usize| {
            let Trial { inputs, verdict, tallies: [ours, theirs] } = &trials[index];
            let given = shortened(&sketched(&self.study, inputs), LONGEST);
            let cells = [
                given,
                shortened(&outcome(verdict), LONGEST),
                format!("{}, {}", ours.operations, theirs.operations),
            ];
            Row {
                seeks: Some(index as u64 + 1),
                ..Row::named((index + 1).to_string(), cells.map(|it| Some(it).into()))
            }
        };
        let columns = ["given", "outcome", "operations"].map(Column::titled).into();
        Table::new("Inputs", columns, moment.done(&self.phases), window, row)
            .by("Input")
            .at(moment.step())
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let mut narration = self.narrate(&Moment::Step(step, None));
        narration.equation.pop();
        narration.with("outcome", "?")
    }

    fn prompt(&self) -> Option<Prompt> {
        Some(Prompt::Rival)
    }
}

fn outcome(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Agree => "the same".into(),
        Verdict::OutOfSteps => "out of steps".into(),
        Verdict::Outlasts => "only the first ends".into(),
        Verdict::Error(cause) => format!("error: {cause}"),
        Verdict::Differ(_) => "different".into(),
    }
}
