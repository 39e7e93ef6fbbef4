//! What the timeline shows.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

use super::{Lesson, Moment};

const MOST_TICKS: u64 = 24;

/// A labelled stretch of the timeline.
#[derive(Debug, Serialize, Tsify)]
pub struct Segment {
    name: String,
    /// The position of its first step.
    first: u64,
    steps: u64,
    ticks: Vec<Tick>,
}

/// One step on the timeline, or several where there are very many.
#[derive(Debug, Serialize, Tsify)]
pub struct Tick {
    done: bool,
    current: bool,
    changed: bool,
}

/// The timeline at `moment`, from left to right. If it `hides_future`, it has no phase that has not
/// begun, and so does not tell how many passes there will be.
pub fn timeline(lesson: &dyn Lesson, moment: &Moment, hides_future: bool) -> Vec<Segment> {
    let news = moment.news(lesson.phases());
    let segment = |(name, Range { start, end }): (String, Range<u64>)| {
        let steps = end - start;
        let ticks = steps.min(MOST_TICKS);
        let tick = |index: u64| {
            let [from, to] = [index, index + 1].map(|edge| start + (steps * edge).div_ceil(ticks));
            let done = from < news.end;
            let current = done && to > news.start;
            // Only what has been done counts, so the timeline gives nothing away.
            Tick { done, current, changed: done && lesson.changed(from..to.min(news.end)) }
        };
        Segment { name, first: start + 1, steps, ticks: (0..ticks).map(tick).collect() }
    };
    lesson.phases().segments(hides_future.then_some(news.end)).into_iter().map(segment).collect()
}
