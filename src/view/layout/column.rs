//! The layout that reads like the listing: one column in source order, with backward jumps in
//! lanes on the left and forward jumps in lanes on the right.
//!
//! ```text
//!    ┌───┐                 A jump drops from a port on the bottom of its source to a track,
//!    │ ┌─▼───────┐         follows the track to its lane, and comes back the same way to a
//!    │ └────┬──┬─┘         port on the top of its target. Tracks lie in the gaps between
//!    │      │  └─label─┐   boxes, and a label sits on the track by which its jump leaves.
//!    │ ┌────▼────┐     │
//!    │ └─┬───────┘     │   Nothing in this depends on the shape of the graph, so irreducible
//!    └───┘     ┌───────┘   and unreachable code need no special case.
//!      ┌───────▼─┐
//! ```

use super::{Layout, Point, Rect, Route, Size, lanes};

/// An edge to draw, between nodes given by their positions in the column.
#[derive(Clone, Copy, Debug)]
pub struct Arrow {
    /// The node that it leaves.
    pub from: usize,
    /// The node that it enters.
    pub to: usize,
    /// Whether it runs straight down. At most one arrow from a node to the next may.
    pub straight: bool,
    /// The width of its label.
    pub label_width: f64,
}

const LABEL_HEIGHT: f64 = 14.0;
/// Between a label and any line.
const CLEARANCE: f64 = 4.0;
/// Between the tracks of jumps that leave a box. There is room for a label.
const LEAVING_PITCH: f64 = LABEL_HEIGHT + CLEARANCE;
/// Between the tracks of jumps that enter a box.
const ENTERING_PITCH: f64 = 8.0;
/// Above a box, for arrowheads.
const HEADROOM: f64 = 10.0;
const LEAST_GAP: f64 = 36.0;
const LANE_PITCH: f64 = 16.0;
/// Ports lie within these fractions of the column's width from its side.
const PORTS: [f64; 2] = [0.12, 0.25];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

/// One arrow's place among those that leave, or enter, one side of one node.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// 0 is the track nearest to the node, and the port nearest to its side.
    rank: usize,
    of: usize,
}

/// How an arrow that does not run straight down gets round.
#[derive(Clone, Copy)]
struct Detour {
    side: Side,
    lane: usize,
    leaving: Slot,
    entering: Slot,
}

/// Lays out `nodes` from top to bottom. All get the width of the widest.
pub fn column(nodes: &[Size], arrows: &[Arrow]) -> Layout {
    let mut detours = vec![None; arrows.len()];
    plan(Side::Left, arrows, &mut detours);
    plan(Side::Right, arrows, &mut detours);

    // A straight arrow's label lies between the middle of the column and the ports on the left.
    let labels = arrows
        .iter()
        .filter(|arrow| arrow.straight)
        .map(|arrow| (arrow.label_width + 3.0 * CLEARANCE) / (0.5 - PORTS[1]));
    let width = nodes.iter().map(|node| node.width).chain(labels).fold(0.0, f64::max).ceil();
    let boxes = stack(nodes, width, arrows, &detours);

    // The first lane on each side clears the longest label there.
    let margin = |side| {
        let on_side =
            arrows.iter().zip(&detours).filter(|(_, d)| d.is_some_and(|d: Detour| d.side == side));
        on_side
            .map(|(arrow, _)| arrow.label_width + 4.0 * CLEARANCE - PORTS[0] * width)
            .fold(1.5 * LANE_PITCH, f64::max)
            .ceil()
    };
    let margins = [margin(Side::Left), margin(Side::Right)];
    let route = |(arrow, detour): (&Arrow, &Option<Detour>)| match detour {
        None => straight(arrow, &boxes),
        Some(detour) => round(arrow, detour, &boxes, margins[detour.side as usize]),
    };
    let routes = arrows.iter().zip(&detours).map(route).collect();
    Layout::new(boxes, routes)
}

/// Gives lanes, tracks and ports to the arrows on one side.
fn plan(side: Side, arrows: &[Arrow], detours: &mut [Option<Detour>]) {
    let is_on_side =
        |arrow: &Arrow| !arrow.straight && (arrow.to <= arrow.from) == (side == Side::Left);
    let members: Vec<usize> = (0..arrows.len()).filter(|&id| is_on_side(&arrows[id])).collect();
    // Level 2n is just above node n, and level 2n + 1 just below it.
    let stretch = |&id: &usize| {
        let (leaves, enters) = (2 * arrows[id].from + 1, 2 * arrows[id].to);
        leaves.min(enters)..=leaves.max(enters)
    };
    let lanes = lanes::assign(&members.iter().map(stretch).collect::<Vec<_>>());

    // Arrows that share a node do not cross if, on the left, the inner lane has the nearer track,
    // and on the right the outer one.
    let slots = |node: fn(&Arrow) -> usize| {
        let node = |member: usize| node(&arrows[members[member]]);
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by_cached_key(|&member| lanes[member]);
        order.sort_by_cached_key(|&member| node(member));
        let mut slots = vec![Slot::default(); members.len()];
        for group in order.chunk_by(|&a, &b| node(a) == node(b)) {
            for (inner, &member) in group.iter().enumerate() {
                let rank = if side == Side::Left { inner } else { group.len() - 1 - inner };
                slots[member] = Slot { rank, of: group.len() };
            }
        }
        slots
    };
    let (leaving, entering) = (slots(|arrow| arrow.from), slots(|arrow| arrow.to));
    for (member, &id) in members.iter().enumerate() {
        detours[id] = Some(Detour {
            side,
            lane: lanes[member],
            leaving: leaving[member],
            entering: entering[member],
        });
    }
}

/// Places the boxes, with room between them for the tracks.
fn stack(nodes: &[Size], width: f64, arrows: &[Arrow], detours: &[Option<Detour>]) -> Vec<Rect> {
    let (mut tracks_below, mut tracks_above) = (vec![0; nodes.len()], vec![0; nodes.len() + 1]);
    for (arrow, detour) in arrows.iter().zip(detours) {
        if let Some(Detour { leaving, entering, .. }) = detour {
            tracks_below[arrow.from] = leaving.of.max(tracks_below[arrow.from]);
            tracks_above[arrow.to] = entering.of.max(tracks_above[arrow.to]);
        }
    }
    let mut y = 0.0;
    let place = |(node, size): (usize, &Size)| {
        let placed = Rect { x: 0.0, y, width, height: size.height };
        let tracks = tracks_below[node] as f64 * LEAVING_PITCH
            + tracks_above[node + 1] as f64 * ENTERING_PITCH;
        y = placed.bottom() + LEAST_GAP.max(tracks + ENTERING_PITCH + HEADROOM);
        placed
    };
    nodes.iter().enumerate().map(place).collect()
}

fn straight(arrow: &Arrow, boxes: &[Rect]) -> Route {
    let (source, target) = (boxes[arrow.from], boxes[arrow.to]);
    let x = source.width / 2.0;
    let label = Rect {
        x: x - 2.0 * CLEARANCE - arrow.label_width,
        y: source.bottom() + 2.0 * CLEARANCE,
        width: arrow.label_width,
        height: LABEL_HEIGHT,
    };
    Route {
        points: vec![Point { x, y: source.bottom() }, Point { x, y: target.y }],
        is_curved: false,
        label,
    }
}

fn round(arrow: &Arrow, detour: &Detour, boxes: &[Rect], margin: f64) -> Route {
    let (source, target) = (boxes[arrow.from], boxes[arrow.to]);
    // Distances are measured inward from the detour's own side of the column.
    let x_at = |inward: f64| if detour.side == Side::Left { inward } else { source.width - inward };
    let port = |Slot { rank, of }| {
        x_at(
            source.width
                * (PORTS[0] + (PORTS[1] - PORTS[0]) * rank as f64 / (of - 1).max(2) as f64),
        )
    };
    let lane = x_at(-margin - detour.lane as f64 * LANE_PITCH);
    let (exit, entrance) = (port(detour.leaving), port(detour.entering));
    let below = source.bottom() + (detour.leaving.rank + 1) as f64 * LEAVING_PITCH;
    let above = target.y - HEADROOM - (detour.entering.rank + 1) as f64 * ENTERING_PITCH;

    let corners = [
        (exit, source.bottom()),
        (exit, below),
        (lane, below),
        (lane, above),
        (entrance, above),
        (entrance, target.y),
    ];
    let label_start = source.width * PORTS[0] - 2.0 * CLEARANCE;
    let label_bottom = below - CLEARANCE / 2.0;
    let label = Rect::between(
        Point { x: x_at(label_start), y: label_bottom },
        Point { x: x_at(label_start - arrow.label_width), y: label_bottom - LABEL_HEIGHT },
    );
    Route { points: corners.map(|(x, y)| Point { x, y }).into(), is_curved: false, label }
}
