//! A picture as SVG.

use super::picture::{Picture, Shape};
use crate::view::layout::{Point, Rect};

/// Text for XML or HTML. XML has no way to write most control characters.
pub fn escape(text: &str) -> String {
    let text =
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(
        |c: char| c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{FFFE}' | '\u{FFFF}'),
        " ",
    )
}

pub fn write(picture: &Picture) -> String {
    part(picture, picture.bounds)
}

/// The part of a picture that lies in a rectangle.
pub fn part(Picture { shapes, .. }: &Picture, Rect { x, y, width, height }: Rect) -> String {
    let shows = |shape: &&Shape| match shape {
        Shape::Frame(rect, _) => rect.y <= y + height && y <= rect.bottom(),
        Shape::Text { at, size, .. } => (y - size..=y + height + size).contains(&at.y),
        Shape::Arrow { points, .. } => {
            points.iter().any(|point| point.y <= y + height)
                && points.iter().any(|point| y <= point.y)
        }
    };
    let shapes: String = shapes.iter().filter(shows).map(|each| shape(each) + "\n").collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x:.0} {y:.0} {width:.0} {height:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" xml:space=\"preserve\">\n\
         <rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" fill=\"#fff\"/>\n{shapes}</svg>\n"
    )
}

fn shape(shape: &Shape) -> String {
    match shape {
        Shape::Frame(Rect { x, y, width, height }, ink) => format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"6\" \
             fill=\"none\" stroke=\"#{}\" stroke-width=\"{}\"/>",
            ink.colour(),
            ink.width()
        ),
        Shape::Text { at, size, text, ink } => {
            format!(
                "<text x=\"{:.1}\" y=\"{:.1}\" font-size=\"{size}\" fill=\"#{}\">{}</text>",
                at.x,
                at.y + 0.35 * size,
                ink.colour(),
                escape(text)
            )
        }
        Shape::Arrow { points, is_curved, is_dashed, ink } => {
            let coordinates: Vec<_> =
                points.iter().map(|Point { x, y }| format!("{x:.1},{y:.1}")).collect();
            let tip = points[points.len() - 1];
            let before = points
                .iter()
                .rfind(|point| (point.x - tip.x).hypot(point.y - tip.y) > 2.0)
                .unwrap_or(&points[0]);
            format!(
                "<path d=\"M{} {}{}\" fill=\"none\" stroke=\"#{colour}\" stroke-width=\"{}\"{}/>\n\
                 <path d=\"M0,0 L-9,4.5 -9,-4.5Z\" transform=\"translate({}) rotate({:.0})\" fill=\"#{colour}\"/>",
                coordinates[0],
                if *is_curved { "C" } else { "L" },
                coordinates[1..].join(" "),
                ink.width(),
                if *is_dashed { " stroke-dasharray=\"5 4\"" } else { "" },
                coordinates[coordinates.len() - 1],
                (tip.y - before.y).atan2(tip.x - before.x).to_degrees(),
                colour = ink.colour(),
            )
        }
    }
}
