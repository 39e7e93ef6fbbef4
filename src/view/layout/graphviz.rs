//! General graphs are Graphviz's job. It supplies positions only: it is asked about blank boxes,
//! in DOT, and answers in its `plain` format. No text of the user's is ever sent.

use std::fmt::Write;

use super::{Arrow, Layout, Point, Rect, Route, Size};

const POINTS_PER_INCH: f64 = 72.0;
/// Labels are stood in for by text in a font whose characters are this wide.
const LABEL_ADVANCE: f64 = 6.6;
const LABEL_HEIGHT: f64 = 14.0;

/// How to place a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// In layers, with branches side by side.
    Layers,
    /// In layers, tightly.
    Tree,
    /// As if the edges were springs.
    Springs,
}

/// The question for Graphviz. `clusters` are nested or apart, and outermost first.
pub fn question(
    engine: Engine,
    nodes: &[Size],
    arrows: &[Arrow],
    clusters: &[Vec<usize>],
) -> String {
    let settings = match engine {
        Engine::Layers => "layout=dot;newrank=true;nodesep=0.45;ranksep=0.3",
        Engine::Tree => "layout=dot;nodesep=0.2;ranksep=0.3",
        Engine::Springs => "layout=neato;overlap=false;splines=true;sep=\"+14\"",
    };
    let mut dot = format!(
        "digraph{{{settings};node[shape=box,fixedsize=true,label=\"\"];edge[dir=none,fontname=Courier,fontsize=11];"
    );
    let mut write =
        |text: std::fmt::Arguments| dot.write_fmt(text).expect("a string takes any text");
    for (id, Size { width, height }) in nodes.iter().enumerate() {
        write(format_args!(
            "{id}[width={:.3},height={:.3}];",
            width / POINTS_PER_INCH,
            height / POINTS_PER_INCH
        ));
    }
    // Graphviz lists edges in an order of its own, so each is told by its colour.
    for (id, arrow) in arrows.iter().enumerate() {
        let label = "x".repeat((arrow.label_width / LABEL_ADVANCE).ceil() as usize);
        write(format_args!("{}->{}[color=\"#{id:06x}\",label=\"{label}\"];", arrow.from, arrow.to));
    }
    // Each cluster is written inside the last one before it that holds it.
    let parent = |id: usize| (0..id).rfind(|&outer| clusters[outer].contains(&clusters[id][0]));
    let mut stack: Vec<_> =
        (0..clusters.len()).filter(|&id| parent(id).is_none()).map(Some).collect();
    while let Some(next) = stack.pop() {
        let Some(id) = next else {
            write(format_args!("}}"));
            continue;
        };
        write(format_args!("subgraph cluster{id}{{margin=12;"));
        clusters[id].iter().for_each(|node| write(format_args!("{node};")));
        stack.push(None);
        stack.extend((0..clusters.len()).filter(|&inner| parent(inner) == Some(id)).map(Some));
    }
    dot + "}"
}

/// The layout in Graphviz's answer, unless that is not an answer to this question.
pub fn read(plain: &str, nodes: &[Size], arrows: &[Arrow]) -> Option<Layout> {
    let (mut boxes, mut routes) = (vec![None; nodes.len()], vec![None; arrows.len()]);
    // Graphviz's y axis points up.
    let point = |fields: &[&str]| {
        Some(Point {
            x: fields.first()?.parse::<f64>().ok()? * POINTS_PER_INCH,
            y: -fields.get(1)?.parse::<f64>().ok()? * POINTS_PER_INCH,
        })
    };
    let around = |Point { x, y }, Size { width, height }| Rect {
        x: (x - width / 2.0).round(),
        y: (y - height / 2.0).round(),
        width,
        height,
    };
    for line in plain.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["node", id, x, y, ..] => {
                let id: usize = id.parse().ok()?;
                *boxes.get_mut(id)? = Some(around(point(&[x, y])?, nodes[id]));
            }
            ["edge", _, _, count, ref rest @ .., _style, colour] => {
                let id = usize::from_str_radix(colour.trim_matches(['"', '#']), 16).ok()?;
                let (coordinates, label) =
                    rest.split_at_checked(2 * count.parse::<usize>().ok()?)?;
                let points: Vec<_> = coordinates.chunks(2).map(point).collect::<Option<_>>()?;
                let middle = label.get(1..).and_then(point).or(points.first().copied())?;
                let label = around(
                    middle,
                    Size { width: arrows.get(id)?.label_width, height: LABEL_HEIGHT },
                );
                routes[id] = Some(Route { points, is_curved: true, label });
            }
            _ => {}
        }
    }
    Some(Layout::new(
        boxes.into_iter().collect::<Option<_>>()?,
        routes.into_iter().collect::<Option<_>>()?,
    ))
}
