//! The column layout, held to its rules on random graphs.

use proptest::prelude::*;
use tacflow::view::layout::{Arrow, Rect, Route, Size, column};

use crate::support::seeded;

fn graphs() -> impl Strategy<Value = (Vec<Size>, Vec<Arrow>)> {
    let size = (100..400, 28..200).prop_map(|(width, height): (i32, i32)| Size {
        width: width.into(),
        height: height.into(),
    });
    prop::collection::vec(size, 1..14).prop_flat_map(|nodes| {
        let count = nodes.len();
        let jump = (0..count, 0..count, 1..200).prop_map(|(from, to, width): (_, _, i32)| Arrow { from, to, straight: false, label_width: width.into() });
        let falls = prop::collection::vec(prop::option::of(1..90), count - 1);
        // Up to 90 jumps, which is enough to run out of shared lanes.
        let jumps = prop_oneof![4 => prop::collection::vec(jump.clone(), 0..12), 1 => prop::collection::vec(jump, 0..90)];
        (Just(nodes), jumps, falls).prop_map(|(nodes, mut arrows, falls)| {
            let fall = |(from, width): (usize, Option<i32>)| Some(Arrow { from, to: from + 1, straight: true, label_width: width?.into() });
            arrows.extend(falls.into_iter().enumerate().filter_map(fall));
            (nodes, arrows)
        })
    })
}

/// Whether two straight pieces run along each other, or touch end to end.
fn run_together(a: Rect, b: Rect) -> bool {
    let touch = a.x <= b.right() && b.x <= a.right() && a.y <= b.bottom() && b.y <= a.bottom();
    touch && (a.width == 0.0) == (b.width == 0.0)
}

fn lane(route: &Route) -> f64 {
    route.points[2].x
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn nothing_overlaps((nodes, arrows) in graphs()) {
        let layout = column(&nodes, &arrows);
        prop_assert_eq!(&layout, &column(&nodes, &arrows));
        prop_assert!(layout.boxes.windows(2).all(|pair| pair[0].bottom() < pair[1].y && pair[0].x == pair[1].x));
        prop_assert!(layout.boxes.iter().zip(&nodes).all(|(rect, size)| rect.width >= size.width && rect.height == size.height));

        for (id, (route, arrow)) in layout.routes.iter().zip(&arrows).enumerate() {
            let (source, target) = (layout.boxes[arrow.from], layout.boxes[arrow.to]);
            let (start, end) = (route.points[0], route.points[route.points.len() - 1]);
            prop_assert!(start.y == source.bottom() && source.x < start.x && start.x < source.right());
            prop_assert!(end.y == target.y && target.x < end.x && end.x < target.right());
            for part in route.segments().chain([route.label]) {
                prop_assert!(!layout.boxes.iter().any(|rect| rect.overlaps(part)), "arrow {} enters a box", id);
                prop_assert_eq!(layout.bounds.union(part).height, layout.bounds.height);
            }
            for (other_id, other) in layout.routes.iter().enumerate() {
                prop_assert!(!other.segments().any(|segment| segment.overlaps(route.label)), "label {} covers arrow {}", id, other_id);
                if other_id != id {
                    prop_assert!(!route.label.overlaps(other.label));
                    prop_assert!(!route.segments().any(|a| other.segments().any(|b| run_together(a, b))), "{} and {} share", id, other_id);
                }
            }
        }
    }

    #[test]
    fn backward_jumps_go_left_and_nested_jumps_go_inside((nodes, arrows) in graphs()) {
        let layout = column(&nodes, &arrows);
        let jumps: Vec<_> = arrows.iter().zip(&layout.routes).filter(|(arrow, _)| !arrow.straight).collect();
        for (arrow, route) in &jumps {
            let is_backward = arrow.to <= arrow.from;
            let is_on_its_side = if is_backward { lane(route) < 0.0 } else { lane(route) > layout.boxes[0].width };
            prop_assert!(is_on_its_side);
            let span = |arrow: &Arrow| (arrow.from.min(arrow.to), arrow.from.max(arrow.to));
            for (outer, outer_route) in jumps.iter().filter(|(outer, _)| (outer.to <= outer.from) == is_backward) {
                if span(outer) != span(arrow) && span(outer).0 <= span(arrow).0 && span(arrow).1 <= span(outer).1 {
                    prop_assert!(lane(route).abs() < lane(outer_route).abs());
                }
            }
        }
    }
}
