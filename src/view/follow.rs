//! Which part of each pane to describe.
//!
//! When a step moves a pane's focus, the page scrolls to it. Working out here where that scroll
//! will end lets one reply hold all that the step shows.

use std::ops::Range;

use crate::view::layout::Rect;

/// The page keeps so much room around a focus: in pixels of the graph, and in lines of the text.
const GRAPH_MARGIN: f64 = 60.0;
const LINE_MARGIN: usize = 3;
/// So much more than is in view is described, so that a short scroll needs no reply: as a share
/// of the view's height, in rows of the table, and in lines of the text.
const GRAPH_SLACK: f64 = 0.15;
const ROW_SLACK: usize = 1;
const LINE_SLACK: usize = 12;

/// The focus of each pane in the last reply. A focus that stays put does not scroll its pane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Follower {
    graph: Option<Rect>,
    row: Option<usize>,
    line: Option<usize>,
}

impl Follower {
    pub fn graph(&mut self, mut view: Rect, focus: Option<Rect>) -> Rect {
        if let Some(focus) = moved(&mut self.graph, focus) {
            view.x += shift(view.x..view.right(), focus.x..focus.right(), 0.0);
            view.y += shift(view.y..view.bottom(), focus.y..focus.bottom(), GRAPH_MARGIN);
        }
        view.grown(GRAPH_SLACK * view.height)
    }

    pub fn rows(&mut self, view: &Range<usize>, focus: Option<usize>) -> Range<usize> {
        around(view, moved(&mut self.row, focus), 0, ROW_SLACK)
    }

    pub fn lines(&mut self, view: &Range<usize>, focus: Option<usize>) -> Range<usize> {
        around(view, moved(&mut self.line, focus), LINE_MARGIN, LINE_SLACK)
    }
}

/// The focus, if it is another than `last`.
fn moved<T: Copy + PartialEq>(last: &mut Option<T>, focus: Option<T>) -> Option<T> {
    let has_moved = std::mem::replace(last, focus) != focus;
    focus.filter(|_| has_moved)
}

fn around(view: &Range<usize>, focus: Option<usize>, margin: usize, slack: usize) -> Range<usize> {
    let (start, end) = (view.start as f64, view.end as f64);
    let by = focus.map_or(0.0, |at| shift(start..end, at as f64..at as f64 + 1.0, margin as f64));
    (start + by - slack as f64) as usize..(end + by + slack as f64).ceil() as usize
}

/// The least move of `view` that brings `focus` into it. If both ends cannot be, its start is.
fn shift(view: Range<f64>, focus: Range<f64>, margin: f64) -> f64 {
    let spare = (view.end - view.start) - (focus.end - focus.start);
    let margin = (spare / 2.0).clamp(0.0, margin);
    (focus.start - margin - view.start).min((focus.end + margin - view.end).max(0.0))
}
