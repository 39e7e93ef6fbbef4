//! Moving through a lesson: its phases, and where each button leads.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Lesson;

/// A run with more phases than this is one segment of the timeline.
const MOST_SEGMENTS: u64 = 6;

/// How far one step goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Grain {
    /// A whole phase, such as a pass.
    Pass,
    /// One block or edge.
    #[default]
    Block,
    /// One statement.
    Statement,
}

/// A place in a lesson. It means the same at every grain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Position {
    /// 0 is the start, and anything past the last step is the answer.
    pub step: u64,
    /// How far into the step, when stepping by statement.
    pub part: usize,
}

/// What a lesson is asked to show. Its steps are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Nothing has been done yet.
    Start,
    /// A step, or one part of it, has just been done.
    Step(u64, Option<usize>),
    /// All the steps of a phase have just been done.
    Phase(Range<u64>),
    /// Everything has been done.
    Answer,
}

impl Moment {
    /// The step that was done last, unless this is the start or the answer.
    pub fn step(&self) -> Option<usize> {
        match self {
            Self::Step(step, _) => Some(*step as usize),
            Self::Phase(steps) => Some(steps.end as usize - 1),
            Self::Start | Self::Answer => None,
        }
    }

    /// How many steps are done.
    pub fn done(&self, phases: &Phases) -> usize {
        self.news(phases).end as usize
    }

    /// The steps whose work is new at this moment. All earlier steps are done.
    pub fn news(&self, phases: &Phases) -> Range<u64> {
        match self {
            Self::Start => 0..0,
            Self::Step(step, _) => *step..step + 1,
            Self::Phase(steps) => steps.clone(),
            Self::Answer => phases.steps()..phases.steps(),
        }
    }
}

/// A lesson's steps, in named groups.
#[derive(Clone, Debug, Default)]
pub struct Phases {
    runs: Vec<Run>,
}

/// Phases of one length that follow each other, as passes do.
#[derive(Clone, Debug)]
struct Run {
    name: String,
    start: u64,
    length: u64,
    /// How many phases there are, if they are numbered.
    repeats: Option<u64>,
}

impl Run {
    fn end(&self) -> u64 {
        self.start + self.length * self.repeats.unwrap_or(1)
    }
}

impl Phases {
    /// Adds one phase, unless it has no steps.
    pub fn then(self, name: &str, length: usize) -> Self {
        self.with(name, length, None)
    }

    /// Adds numbered phases of the same length.
    pub fn then_numbered(self, name: &str, length: usize, repeats: usize) -> Self {
        self.with(name, length, Some(repeats as u64))
    }

    /// How many steps there are in all.
    pub fn steps(&self) -> u64 {
        self.runs.last().map_or(0, Run::end)
    }

    fn with(mut self, name: &str, length: usize, repeats: Option<u64>) -> Self {
        let run = Run { name: name.into(), start: self.steps(), length: length as u64, repeats };
        self.runs.extend((run.end() > run.start).then_some(run));
        self
    }

    /// The steps of the phase that `step` is in.
    fn around(&self, step: u64) -> Range<u64> {
        let run = &self.runs[self.runs.partition_point(|run| run.end() <= step)];
        let start = step - (step - run.start) % run.length;
        start..start + run.length
    }

    /// The stretches of the timeline. With `so_far`, only the latest that begin before that step,
    /// and one that is not a pass ends there, since its length can be an answer.
    pub(super) fn segments(&self, so_far: Option<u64>) -> Vec<(String, Range<u64>)> {
        let mut segments = Vec::new();
        for run @ Run { name, start, length, repeats } in &self.runs {
            let begun = so_far.map(|done| done.saturating_sub(*start).div_ceil(*length));
            match (*repeats, begun) {
                (_, Some(0)) => {}
                (None, _) => {
                    segments.push((name.clone(), *start..run.end().min(so_far.unwrap_or(u64::MAX))))
                }
                (Some(many), None) if many > MOST_SEGMENTS => {
                    segments.push((format!("{name} 1–{many}"), *start..run.end()));
                }
                (Some(all), _) => {
                    let last = all.min(begun.unwrap_or(all));
                    segments.extend((last.saturating_sub(MOST_SEGMENTS)..last).map(|n| {
                        (format!("{name} {}", n + 1), start + n * length..start + (n + 1) * length)
                    }));
                }
            }
        }
        segments
    }
}

/// The state of the player's controls.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Player {
    /// Where it is.
    pub position: Position,
    /// The step at which the answer is.
    pub last: u64,
    /// One step back, unless this is the start.
    pub back: Option<Position>,
    /// One step on, unless this is the answer.
    pub forward: Option<Position>,
    /// The end of the previous phase.
    pub previous_phase: Option<Position>,
    /// The end of this phase or, from there, of the next.
    pub next_phase: Option<Position>,
}

impl Player {
    /// The player at `position`, or at the answer, and the moment that it shows.
    pub fn at(lesson: &dyn Lesson, grain: Grain, position: Option<Position>) -> (Self, Moment) {
        let phases = lesson.phases();
        let last = phases.steps() + 1;
        let is_step = |step: u64| (1..last).contains(&step);
        let last_part = |step: u64| match grain {
            Grain::Statement if is_step(step) => lesson.parts(step - 1) - 1,
            _ => 0,
        };
        let end_of = |step: u64| Position { step, part: last_part(step) };
        let phase_end = |step: u64| if is_step(step) { phases.around(step - 1).end } else { step };

        let wanted = position.unwrap_or(end_of(last));
        let step = wanted.step.min(last);
        let step = if grain == Grain::Pass { phase_end(step) } else { step };
        let position @ Position { part, .. } =
            Position { step, part: wanted.part.min(last_part(step)) };

        let moment = match grain {
            _ if step == 0 => Moment::Start,
            _ if step == last => Moment::Answer,
            Grain::Pass => Moment::Phase(phases.around(step - 1)),
            Grain::Block => Moment::Step(step - 1, None),
            Grain::Statement => Moment::Step(step - 1, Some(part)),
        };
        let previous_phase = (step > 0)
            .then(|| end_of(if is_step(step) { phases.around(step - 1).start } else { step - 1 }));
        let is_at_phase_end = position == end_of(phase_end(step));
        let next_phase =
            (step < last).then(|| end_of(phase_end(step + u64::from(is_at_phase_end))));
        let (back, forward) = match grain {
            Grain::Pass => (previous_phase, next_phase),
            Grain::Block | Grain::Statement => (
                part.checked_sub(1)
                    .map(|part| Position { step, part })
                    .or(step.checked_sub(1).map(end_of)),
                (step < last).then(|| match part < last_part(step) {
                    true => Position { step, part: part + 1 },
                    false => Position { step: step + 1, part: 0 },
                }),
            ),
        };
        (Self { position, last, back, forward, previous_phase, next_phase }, moment)
    }
}
