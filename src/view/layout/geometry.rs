//! Plane geometry, in pixels. The y axis points down.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A finished picture of a graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// What everything fits in.
    pub bounds: Rect,
    /// Each node's box, in the order given.
    pub boxes: Vec<Rect>,
    /// Each arrow's route, in the order given.
    pub routes: Vec<Route>,
}

/// The way that an arrow takes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// Its corners, from the source's border to the target's.
    pub points: Vec<Point>,
    /// Whether the points are those of cubic Bézier curves instead.
    pub is_curved: bool,
    /// The room kept free for its label.
    pub label: Rect,
}

/// A position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A width and a height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

/// A rectangle, given by its top left corner and its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    /// The rectangle with two opposite corners at `a` and `b`.
    pub fn between(a: Point, b: Point) -> Self {
        Self {
            x: a.x.min(b.x),
            y: a.y.min(b.y),
            width: (a.x - b.x).abs(),
            height: (a.y - b.y).abs(),
        }
    }

    /// The x of its right side.
    pub fn right(self) -> f64 {
        self.x + self.width
    }

    /// The y of its bottom side.
    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    /// Whether the two share more than a border. A line counts as a rectangle with no width.
    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// The same rectangle with a margin all round.
    pub fn grown(self, margin: f64) -> Self {
        Self {
            x: self.x - margin,
            y: self.y - margin,
            width: self.width + 2.0 * margin,
            height: self.height + 2.0 * margin,
        }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        let top_left = Point { x: self.x.min(other.x), y: self.y.min(other.y) };
        Self::between(
            top_left,
            Point { x: self.right().max(other.right()), y: self.bottom().max(other.bottom()) },
        )
    }
}

impl Route {
    /// Its straight pieces.
    pub fn segments(&self) -> impl Iterator<Item = Rect> {
        self.points.windows(2).map(|ends| Rect::between(ends[0], ends[1]))
    }
}

impl Layout {
    /// A layout of these boxes and routes, with its bounds worked out.
    pub fn new(boxes: Vec<Rect>, routes: Vec<Route>) -> Self {
        let drawn = routes.iter().flat_map(|route| route.segments().chain([route.label]));
        let bounds = boxes.iter().copied().chain(drawn).reduce(Rect::union).unwrap_or_default();
        Self { bounds, boxes, routes }
    }
}
