//! The graph as boxes, arrows and lines of text, which SVG and `TikZ` then only have to spell.

use crate::lesson::{Member, SetView, Tone};
use crate::study::Refusal;
use crate::view::layout::{Point, Rect};
use crate::view::{Band, BlockView, GraphView, Metrics, Snapshot};

const MARGIN: f64 = 20.0;

/// What something is drawn in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Faint,
    Lit(Tone),
}

impl Ink {
    /// Its colour, as six hexadecimal digits.
    pub fn colour(self) -> &'static str {
        match self {
            Self::Plain => "1B2333",
            Self::Faint => "687386",
            Self::Lit(Tone::Current) => "2457D6",
            Self::Lit(Tone::Source) => "B84D08",
            Self::Lit(Tone::Evidence) => "0B7355",
        }
    }

    pub fn width(self) -> f64 {
        if matches!(self, Self::Lit(_)) { 2.2 } else { 1.0 }
    }
}

pub enum Shape {
    Frame(Rect, Ink),
    /// Corners, or the control points of curves, and whether it is dashed. It ends in an arrowhead.
    Arrow {
        points: Vec<Point>,
        is_curved: bool,
        is_dashed: bool,
        ink: Ink,
    },
    /// Monospaced text of so many pixels, from its left end at half its height.
    Text {
        at: Point,
        size: f64,
        text: String,
        ink: Ink,
    },
}

pub struct Picture {
    pub bounds: Rect,
    pub shapes: Vec<Shape>,
}

/// A set's members, with `new_row` where it wraps.
pub fn set_text(set: &SetView, new_row: &str) -> String {
    let member = |(at, member): (usize, &Member)| {
        let gap = if member.starts_row {
            new_row
        } else if at > 0 {
            " "
        } else {
            ""
        };
        format!("{gap}{}{}", if member.fresh { "▸" } else { "" }, member.text)
    };
    let more = if set.more > 0 { format!(" … {} more", set.more) } else { String::new() };
    format!("{{{}{more}}}", set.members.iter().enumerate().map(member).collect::<String>())
}

impl Picture {
    pub fn of(snapshot: &Snapshot) -> Result<Self, Refusal> {
        let view: GraphView = snapshot.whole_graph().ok_or_else(|| {
            Refusal::because("a picture has a limit of 1,000 edges; DOT has none")
        })?;
        let (metrics, mut shapes) = (view.metrics, Vec::new());
        shapes.extend(view.regions.iter().map(|&rect| Shape::Frame(rect, Ink::Faint)));
        for (name, rect) in &view.terminals {
            let name = if name.is_empty() { "end" } else { name };
            let x = rect.x + (rect.width - metrics.small_text(name.chars().count())) / 2.0;
            shapes.extend([
                Shape::Frame(*rect, Ink::Faint),
                text(x, rect.y + rect.height / 2.0, metrics.small_font, name, Ink::Plain),
            ]);
        }
        for arrow in view.arrows {
            let (ink, label) = (arrow.tone.map_or(Ink::Faint, Ink::Lit), arrow.label_rect);
            let slack = if label.x < arrow.points[0].x && !arrow.curved {
                label.width - metrics.small_text(arrow.label.chars().count())
            } else {
                0.0
            };
            shapes.push(text(
                label.x + slack,
                label.y + label.height / 2.0,
                metrics.small_font,
                &arrow.label,
                ink,
            ));
            shapes.push(Shape::Arrow {
                points: arrow.points,
                is_curved: arrow.curved,
                is_dashed: arrow.dashed,
                ink,
            });
        }
        shapes.extend(view.blocks.iter().flat_map(|block| block_shapes(block, metrics)));
        shapes.retain(|shape| !matches!(shape, Shape::Text { text, .. } if text.is_empty()));
        Ok(Self { bounds: view.bounds.grown(MARGIN), shapes })
    }
}

fn text(x: f64, y: f64, size: f64, text: &str, ink: Ink) -> Shape {
    Shape::Text { at: Point { x, y }, size, text: text.into(), ink }
}

fn block_shapes(block: &BlockView, metrics: Metrics) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let (rect, left) = (block.rect, block.rect.x + metrics.side);
    let plain = if block.unreachable { Ink::Faint } else { Ink::Plain };
    let row_at =
        |top: f64, row: usize, height: f64| top + metrics.pad + (row as f64 + 0.5) * height;
    shapes.push(Shape::Frame(rect, block.tone.map_or(plain, Ink::Lit)));
    shapes.push(text(
        left,
        row_at(rect.y, 0, metrics.chip_row),
        metrics.code_font,
        &block.name,
        Ink::Lit(Tone::Current),
    ));
    for (Band { name, set, .. }, top) in
        [(&block.top, rect.y), (&block.bottom, rect.bottom() - block.bottom.height)]
    {
        let name_x = left + metrics.heading - metrics.small_text(name.len() + 1);
        shapes.push(text(
            name_x,
            row_at(top, 0, metrics.chip_row),
            metrics.small_font,
            name,
            Ink::Faint,
        ));
        for (row, members) in
            set.iter().map(|set| set_text(set, "\n ")).collect::<String>().lines().enumerate()
        {
            shapes.push(text(
                left + metrics.heading,
                row_at(top, row, metrics.chip_row),
                metrics.chip_font,
                members,
                Ink::Faint,
            ));
        }
    }
    let code = block.lines.iter().map(|line| {
        let code: String = line.pieces.iter().map(|piece| piece.text.as_str()).collect();
        (
            code,
            if line.struck { Ink::Faint } else { line.tone.map_or(plain, Ink::Lit) },
            metrics.code_font,
            line.struck,
        )
    });
    for (row, (code, ink, size, struck)) in code
        .chain(block.notes.iter().map(|note| (note.clone(), Ink::Faint, metrics.small_font, false)))
        .enumerate()
    {
        let y = row_at(rect.y + block.top.height, row, metrics.line);
        shapes.extend(
            struck.then(|| text(left, y, size, &"-".repeat(code.chars().count()), Ink::Plain)),
        );
        shapes.push(text(left, y, size, &code, ink));
    }
    if let Some(tag) = &block.tag {
        let top = rect.y + if block.top.name.is_empty() { 0.0 } else { block.top.height };
        shapes.push(text(
            rect.right() - metrics.side - metrics.small_text(tag.chars().count()),
            row_at(top, 0, metrics.line),
            metrics.small_font,
            tag,
            Ink::Faint,
        ));
    }
    shapes
}
