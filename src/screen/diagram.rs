//! Sizes every block for the most that it will hold, and has the graph laid out.
//!
//! This is done once for a lesson and not for each step, so stepping moves nothing. Text is in a
//! monospaced font, so its size is known without measuring it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::code;
use super::placements::{Placements, Unplaced};
use crate::cfg::{Block, BlockId, Departure, EdgeId, EdgeKind, PerBlock};
use crate::edition::Edition;
use crate::ir::{Action, Flow};
use crate::layout::columns;
use crate::layout::graphviz::Engine;
use crate::layout::{self, Arrow, Layout, Size};
use crate::lesson::{Lesson, Room, SetView};
use crate::study::Study;
use crate::syntax::Language;

/// The sizes that the page must draw with, in pixels.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    /// The font of statements.
    pub code_font: f64,
    /// The font of set members.
    pub chip_font: f64,
    /// The font of edge labels and notes.
    pub small_font: f64,
    /// The height of a statement or a note.
    pub line: f64,
    /// The height of a row of set members.
    pub chip_row: f64,
    /// What a member takes besides its text: its padding, its border and the gap after it.
    pub chip_extra: f64,
    /// Left and right of everything in a block.
    pub side: f64,
    /// Above and below each of a block's three parts.
    pub pad: f64,
    /// The column for a block's name and a set's name.
    pub heading: f64,
}

/// The width of a character, as a share of its font's size.
const ADVANCE: f64 = 0.6;
const NARROWEST: f64 = 270.0;
/// Large sets widen the blocks up to this, and then take up to so many rows.
const WIDEST_FOR_SETS: f64 = 440.0;
const MOST_ROWS: usize = 4;
const LONGEST_LABEL: usize = 24;
const TERMINAL_HEIGHT: f64 = 28.0;

/// How the user wants the graph drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Drawing {
    /// With ENTRY and EXIT.
    pub entry_and_exit: bool,
    /// With branches side by side, if the graph is small enough.
    pub side_by_side: bool,
}

/// A graph with its sizes and positions.
#[derive(Debug)]
pub struct Diagram {
    /// What to draw with.
    pub metrics: Metrics,
    /// What each of the layout's boxes is.
    pub nodes: Vec<Node>,
    /// What each of the layout's routes is.
    pub arcs: Vec<Arc>,
    /// How many rows of members each block has above and below its statements.
    pub rows: PerBlock<[usize; 2]>,
    /// How many lines of code each block has.
    pub lines: PerBlock<usize>,
    /// Where everything is.
    pub layout: Layout,
    /// Whether ENTRY and EXIT are drawn.
    pub has_terminals: bool,
    /// Whether the branches are side by side, and not in a column.
    pub is_side_by_side: bool,
}

/// A box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Entry,
    Block(BlockId),
    Exit,
}

/// An arrow.
#[derive(Debug)]
pub struct Arc {
    pub kind: ArcKind,
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArcKind {
    FromEntry,
    Edge(EdgeId),
    ToExit(BlockId),
}

impl Metrics {
    /// The room for a set member of so many characters.
    pub fn chip(&self, characters: usize) -> f64 {
        characters as f64 * ADVANCE * self.chip_font + self.chip_extra
    }

    /// The room for a row of members in a block that is `width` wide.
    pub fn chip_room(&self, width: f64) -> f64 {
        width - self.heading - 2.0 * self.side
    }

    /// The height of a block's top or bottom part.
    pub fn band(&self, rows: usize) -> f64 {
        if rows == 0 { 0.0 } else { rows as f64 * self.chip_row + 2.0 * self.pad }
    }

    /// The width of a label or a note of so many characters.
    pub fn small_text(&self, characters: usize) -> f64 {
        characters as f64 * ADVANCE * self.small_font
    }
}

impl Diagram {
    /// Lays out `study` with room for all that `lesson` will put in its blocks.
    pub fn of(
        study: &Study,
        lesson: &dyn Lesson,
        Drawing { entry_and_exit, side_by_side }: Drawing,
        placements: &Placements,
    ) -> Result<Self, Unplaced> {
        let cfg = &study.cfg;
        let has_terminals = study.has_terminals(entry_and_exit);
        let longest_name = cfg.blocks.iter().map(|block| columns(&block.name)).max().unwrap_or(0);
        let rooms: PerBlock<Room> = cfg.blocks.indices().map(|block| lesson.room(block)).collect();
        let longest = |length: fn(&Room) -> usize| rooms.iter().map(length).max().unwrap_or(0);
        let metrics = Metrics {
            code_font: 13.0,
            chip_font: 12.0,
            small_font: 11.0,
            line: 20.0,
            chip_row: 21.0,
            chip_extra: 13.0,
            side: 11.0,
            pad: 3.0,
            heading: (8 * longest_name.max(2) + 12 + 7 * longest(|room| room.set_name)) as f64,
        };
        let width = width(
            study,
            &rooms,
            &metrics,
            has_terminals,
            if side_by_side { 0.6 * NARROWEST } else { NARROWEST },
        );

        // Any member may come to carry a `+`.
        let rows_for = |sets: &[Vec<usize>]| {
            let rows = |set: &Vec<usize>| {
                let chips = set.iter().map(|characters| metrics.chip(characters + 1));
                let rows = SetView::rows(chips, metrics.chip_room(width))
                    .last()
                    .map_or(1, |last| last + 1);
                rows.min(MOST_ROWS)
            };
            sets.iter().map(rows).max().unwrap_or(0)
        };
        // The top part holds the block's name, so it is always there.
        let rows: PerBlock<_> =
            rooms.iter().map(|room| [rows_for(&room.top).max(1), rows_for(&room.bottom)]).collect();

        let lines: PerBlock<_> = rooms
            .iter()
            .zip(&cfg.blocks)
            .map(|(room, block)| room.code.map_or(block.statements().len(), |(lines, _)| lines))
            .collect();

        let blocks = cfg.blocks.indices().map(Node::Block);
        let nodes: Vec<_> = has_terminals
            .then_some(Node::Entry)
            .into_iter()
            .chain(blocks)
            .chain(has_terminals.then_some(Node::Exit))
            .collect();
        let size = |node: &Node| match *node {
            Node::Entry | Node::Exit => Size { width, height: TERMINAL_HEIGHT },
            Node::Block(id) => {
                let lines = lines[id] + notes(study, &cfg.blocks[id], has_terminals).count();
                let bands: f64 = rows[id].iter().map(|&rows| metrics.band(rows)).sum();
                Size { width, height: bands + lines as f64 * metrics.line + 2.0 * metrics.pad }
            }
        };
        // A caption such as `out(B12)` may stand in for any label.
        let caption = longest(|room| room.caption).max(longest_name + 5);
        let (arcs, arrows): (Vec<_>, Vec<_>) = arcs(study, has_terminals, side_by_side)
            .into_iter()
            .map(|(arc, arrow)| {
                let label_width = metrics.small_text(columns(&arc.label).max(caption));
                (arc, Arrow { label_width, ..arrow })
            })
            .unzip();
        let sizes: Vec<_> = nodes.iter().map(size).collect();
        let mut placed = None;
        if side_by_side && Edition::Full.is_here() {
            let node = |block: BlockId| block.index() + usize::from(has_terminals);
            let clusters: Vec<_> = lesson
                .regions()
                .iter()
                .map(|region| region.blocks.iter().map(node).collect())
                .collect();
            placed = placements.layout(Engine::Layers, &sizes, &arrows, &clusters)?;
            if placed.is_none() {
                return Self::of(
                    study,
                    lesson,
                    Drawing { entry_and_exit, side_by_side: false },
                    placements,
                );
            }
        }
        let layout = placed.unwrap_or_else(|| layout::column(&sizes, &arrows));
        Ok(Self {
            metrics,
            nodes,
            arcs,
            rows,
            lines,
            layout,
            has_terminals,
            is_side_by_side: side_by_side,
        })
    }
}

/// Wide enough for every statement and note, and for the largest set to fit in two rows.
fn width(
    study: &Study,
    rooms: &PerBlock<Room>,
    metrics: &Metrics,
    has_terminals: bool,
    narrowest: f64,
) -> f64 {
    let code =
        |id| code::width(&study.function.statements[id]) as f64 * ADVANCE * metrics.code_font;
    let written = rooms.iter().filter_map(|room| {
        Some(room.code?.1.min(code::LONGEST + 1) as f64 * ADVANCE * metrics.code_font)
    });
    // A tag shares the top row with the name, or else the first line with its statement.
    let tagged = rooms.iter_enumerated().filter(|(_, room)| room.tag > 0).map(|(id, room)| {
        let beside = if room.top.is_empty() {
            metrics.heading
        } else {
            code(study.cfg.blocks[id].leader.statement)
        };
        beside + metrics.small_text(room.tag + 3)
    });
    let statements = study
        .function
        .statements
        .indices()
        .map(code)
        .chain(tagged)
        .chain(written)
        .fold(0.0, f64::max);
    let notes = study.cfg.blocks.iter().flat_map(|block| notes(study, block, has_terminals));
    let notes = metrics.small_text(notes.map(|note| columns(&note.text)).max().unwrap_or(0));
    let sets = rooms.iter().flat_map(|room| room.top.iter().chain(&room.bottom));
    let chips = |set: &Vec<usize>| {
        set.iter().map(|characters| metrics.chip(characters + 1)).collect::<Vec<_>>()
    };
    let sets = sets.map(chips).map(|chips| {
        let half = (chips.iter().sum::<f64>() / 2.0 + metrics.heading).min(WIDEST_FOR_SETS);
        chips
            .into_iter()
            .map(|chip| (chip + metrics.heading).min(2.0 * WIDEST_FOR_SETS))
            .fold(half, f64::max)
    });
    (sets.chain([statements, notes]).fold(0.0, f64::max) + 2.0 * metrics.side).max(narrowest).ceil()
}

/// A remark under a block's statements.
pub struct Note {
    pub text: String,
    pub is_about_exit: bool,
}

/// What the picture would not otherwise show: that a block is unreachable, or can leave the
/// function without a `return`.
pub fn notes(study: &Study, block: &Block, has_terminals: bool) -> impl Iterator<Item = Note> {
    let last = &study.function.statements[block.last];
    let is_plain = has_terminals
        || matches!(last.flow, Flow::Return(_) | Flow::Halt)
        || last.action == Action::Arrows;
    let exits = block.exits.iter().filter(move |_| !is_plain).map(|exit| match &exit.guard {
        Some(guard) => format!("exits if {}", condition(&guard.holds)),
        None => "exits".into(),
    });
    let unreachable = (!block.reachable)
        .then(|| Note { text: "unreachable from the entry".into(), is_about_exit: false });
    exits.map(|text| Note { text, is_about_exit: true }).chain(unreachable)
}

/// Every arrow, with the width of its label still to be filled in.
fn arcs(study: &Study, has_terminals: bool, side_by_side: bool) -> Vec<(Arc, Arrow)> {
    let cfg = &study.cfg;
    let first = usize::from(has_terminals);
    let mut arcs = Vec::new();
    if has_terminals {
        let arc = Arc { kind: ArcKind::FromEntry, label: String::new() };
        arcs.push((arc, Arrow { from: 0, to: 1, straight: true, label_width: 0.0 }));
    }
    for (id, block) in cfg.blocks.iter_enumerated() {
        let from = first + id.index();
        let edges = block.outgoing.iter().map(|&edge| {
            (ArcKind::Edge(edge), first + cfg.edges[edge].to.index(), &cfg.edges[edge].departure)
        });
        let exits = block
            .exits
            .iter()
            .filter(|_| has_terminals)
            .map(|exit| (ArcKind::ToExit(id), first + cfg.blocks.len(), exit));
        let ways: Vec<_> = edges.chain(exits).collect();
        // The fall-through runs straight down. Where there is none, a jump to the next block may.
        let to_next = (0..ways.len()).filter(|&way| ways[way].1 == from + 1);
        let straight = to_next.min_by_key(|&way| ways[way].2.kind != EdgeKind::Fallthrough);
        arcs.extend(ways.iter().enumerate().map(|(way, &(kind, to, departure))| {
            let straight = straight == Some(way);
            (
                Arc { kind, label: label(study, departure, straight && !side_by_side) },
                Arrow { from, to, straight, label_width: 0.0 },
            )
        }));
    }
    arcs
}

/// `true: i ≥ n`. An arrow that runs straight down has room for the outcome alone.
fn label(study: &Study, departure: &Departure, is_straight: bool) -> String {
    match &departure.guard {
        None if departure.kind == EdgeKind::Exception => "raises".into(),
        None => String::new(),
        Some(_) if study.reading.language == Language::Python => {
            study.condition(departure).unwrap_or_default().into()
        }
        Some(guard) if is_straight => guard.outcome.to_string(),
        Some(guard) => format!("{}: {}", guard.outcome, condition(&guard.holds)),
    }
}

/// A condition in the signs of mathematics, cut off if it is long.
fn condition(holds: &str) -> String {
    let signs = [(" <= ", " ≤ "), (" >= ", " ≥ "), (" != ", " ≠ "), (" == ", " = ")];
    let cut = holds.char_indices().nth(LONGEST_LABEL).map(|(at, _)| format!("{}…", &holds[..at]));
    signs
        .iter()
        .fold(cut.unwrap_or_else(|| holds.into()), |text, (plain, sign)| text.replace(plain, sign))
}
