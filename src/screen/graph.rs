//! The part of the graph that is in view, at one step.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

use super::code::{self, Piece};
use super::diagram::{self, ArcKind, Diagram, Metrics, Node};
use super::{Lights, Request};
use crate::cfg::{BlockId, Cfg, EdgeId, EdgeKind};
use crate::layout::{Point, Rect, Route};
use crate::lesson::{Content, Lesson, Line, Link, Moment, SetView, Tone};
use crate::study::Study;

/// However far the view is zoomed out, it holds no more arrows than this, and a block in a list
/// no more statements or edges.
pub const MOST_DRAWN: usize = 1000;

/// What to draw of the graph.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GraphView {
    /// The sizes to draw with.
    pub metrics: Metrics,
    /// What the whole graph fits in.
    pub bounds: Rect,
    /// The first box, which the view starts at.
    pub start: Rect,
    /// What to scroll into view.
    pub focus: Option<Rect>,
    /// The block that the step is about.
    pub current: Option<usize>,
    /// How many blocks there are so far.
    pub block_count: usize,
    /// The blocks in view.
    pub blocks: Vec<BlockView>,
    /// ENTRY and EXIT, where they are drawn and in view.
    pub terminals: Vec<(String, Rect)>,
    /// The regions in view, outermost first.
    pub regions: Vec<Rect>,
    /// Whether the branches are side by side.
    pub side_by_side: bool,
    /// The arrows in view.
    pub arrows: Vec<ArrowView>,
}

/// A block.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BlockView {
    pub id: usize,
    pub name: String,
    pub link: String,
    pub rect: Rect,
    pub tone: Option<Tone>,
    pub unreachable: bool,
    pub shaded: bool,
    pub tag: Option<String>,
    pub heat: Option<f64>,
    pub top: Band,
    pub bottom: Band,
    /// How many statements there are above and below those in view.
    pub hidden_lines: [usize; 2],
    pub lines: Vec<CodeLine>,
    pub notes: Vec<String>,
    /// Its edges in words, when the graph is read as a list.
    pub ways: Vec<Way>,
}

/// The part of a block above or below its statements.
#[derive(Debug, Serialize, Tsify)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Band {
    pub height: f64,
    pub name: String,
    pub set: Option<SetView>,
}

/// A statement in a block.
#[derive(Debug, Serialize, Tsify)]
pub struct CodeLine {
    pub link: String,
    pub tone: Option<Tone>,
    pub pieces: Vec<Piece>,
    pub struck: bool,
}

/// An edge in words.
#[derive(Debug, Serialize, Tsify)]
pub struct Way {
    pub text: String,
    pub links: String,
    pub to: usize,
}

/// An arrow.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ArrowView {
    pub id: usize,
    /// What it is, if it is an edge between blocks.
    pub link: Option<String>,
    /// What lights up with it.
    pub links: String,
    pub points: Vec<Point>,
    pub curved: bool,
    pub dashed: bool,
    pub tone: Option<Tone>,
    pub label: String,
    pub label_rect: Rect,
}

impl ArrowView {
    /// A plain arrow, without a label.
    pub(super) fn along(id: usize, route: &Route) -> Self {
        let Route { points, is_curved: curved, label: label_rect } = route.clone();
        Self {
            id,
            link: None,
            links: String::new(),
            points,
            curved,
            dashed: false,
            tone: None,
            label: String::new(),
            label_rect,
        }
    }
}

struct Painter<'a> {
    study: &'a Study,
    diagram: &'a Diagram,
    lights: &'a Lights<'a>,
    lesson: &'a dyn Lesson,
    moment: &'a Moment,
}

impl GraphView {
    pub(super) fn of(
        study: &Study,
        diagram: &Diagram,
        lights: &Lights,
        request: &Request,
        lesson: &dyn Lesson,
        moment: &Moment,
    ) -> Self {
        let painter = Painter { study, diagram, lights, lesson, moment };
        let mut view = Self {
            metrics: diagram.metrics,
            bounds: diagram.layout.bounds,
            start: diagram.layout.boxes[0],
            focus: painter.focus(),
            current: lights.current.map(BlockId::index),
            block_count: lights.built.map_or(study.cfg.blocks.len(), |built| built.blocks),
            blocks: Vec::new(),
            terminals: Vec::new(),
            regions: Vec::new(),
            side_by_side: diagram.is_side_by_side,
            arrows: Vec::new(),
        };
        if let Some(listed) = &request.listed {
            view.blocks = (listed.start..listed.end.min(view.block_count))
                .map(|id| painter.listed(BlockId::new(id)))
                .collect();
            return view;
        }
        let in_view = diagram
            .nodes
            .iter()
            .zip(&diagram.layout.boxes)
            .filter(|(_, rect)| rect.overlaps(request.viewport));
        let [entry, exit] = study.terminals();
        for (&node, &rect) in in_view {
            match node {
                Node::Block(id) if lights.has_block(id) => {
                    view.blocks.push(painter.block(id, painter.lines_in(id, request.viewport)))
                }
                Node::Block(_) => {}
                Node::Entry => view.terminals.push((entry.clone(), rect)),
                Node::Exit => view.terminals.push((exit.clone(), rect)),
            }
        }
        view.arrows = (0..diagram.arcs.len())
            .filter_map(|arc| painter.arrow(arc, request.viewport))
            .take(MOST_DRAWN)
            .collect();
        view.regions = painter.regions().filter(|rect| rect.overlaps(request.viewport)).collect();
        // What stands out is drawn last, and so on top.
        let lit: Vec<_> = view.arrows.extract_if(.., |arrow| arrow.tone.is_some()).collect();
        view.arrows.extend(lit);
        view
    }
}

impl Painter<'_> {
    fn rect(&self, block: BlockId) -> Rect {
        self.diagram.layout.boxes[block.index() + usize::from(self.diagram.has_terminals)]
    }

    /// A box around each region. In a column, each unbroken run of a region's blocks has its own.
    fn regions(&self) -> impl Iterator<Item = Rect> {
        let regions = self.lesson.regions();
        let deepest = regions.iter().map(|region| region.depth).max().unwrap_or(0);
        regions[..self.lights.regions].iter().flat_map(move |region| {
            let blocks: Vec<_> = region.blocks.iter().collect();
            let runs = blocks.chunk_by(|&a, &b| self.diagram.is_side_by_side || a + 1 == b);
            let margin = 5.0 + 4.0 * (deepest - region.depth) as f64;
            let around = |run: &[BlockId]| {
                Some(run.iter().map(|&block| self.rect(block)).reduce(Rect::union)?.grown(margin))
            };
            runs.filter_map(around).collect::<Vec<_>>()
        })
    }

    /// Where a block's first statement is.
    fn code_top(&self, block: BlockId) -> f64 {
        let metrics = &self.diagram.metrics;
        self.rect(block).y + metrics.band(self.diagram.rows[block][0]) + metrics.pad
    }

    /// The current block or, if that is long, the part around the current statement.
    fn focus(&self) -> Option<Rect> {
        const TALLEST: f64 = 300.0;
        let block = self.lights.current?;
        let rect = self.rect(block);
        let statement = self
            .lights
            .current_statement
            .filter(|&id| rect.height > TALLEST && self.study.cfg.block_of(id) == block);
        let Some(id) = statement else { return Some(rect) };
        let line = self.diagram.metrics.line;
        let offset = (id - self.study.cfg.blocks[block].leader.statement).index();
        Some(Rect {
            y: self.code_top(block) + (offset as f64 - 2.0) * line,
            height: 5.0 * line,
            ..rect
        })
    }

    /// Which of a block's statements are in view.
    fn lines_in(&self, block: BlockId, viewport: Rect) -> Range<usize> {
        let line_at = |y: f64| ((y - self.code_top(block)) / self.diagram.metrics.line) as usize;
        line_at(viewport.y)..line_at(viewport.bottom()).saturating_add(1)
    }

    fn block(&self, id: BlockId, lines: Range<usize>) -> BlockView {
        let Self { study, diagram, lights, .. } = self;
        let (block, rect, metrics) = (&study.cfg.blocks[id], self.rect(id), &diagram.metrics);
        let band = |named: Option<(String, SetView)>, rows: usize| {
            let (name, set) = named.unzip();
            let set = set.map(|set| {
                set.wrapped(metrics.chip_room(rect.width), rows, |characters| {
                    metrics.chip(characters)
                })
            });
            Band { height: metrics.band(rows), name: name.unwrap_or_default(), set }
        };
        let Content { top, bottom, tag, heat } = self.lesson.content(self.moment, id);
        let count = diagram.lines[id];
        let lines = lines.start.min(count)..lines.end.min(count);
        let line = |row: usize| {
            let (statement, pieces, struck) = match self.lesson.line(self.moment, id, row) {
                Some(Line { code, statement, struck }) => (statement, code::written(code), struck),
                None => {
                    let id = block.leader.statement + row;
                    (
                        Some(id),
                        code::pieces(&study.reading, &study.function.statements[id]),
                        lights.struck.contains(id),
                    )
                }
            };
            let link = statement.map(|id| Link::Statement(id).to_string()).unwrap_or_default();
            CodeLine {
                link,
                tone: statement.and_then(|id| lights.statements.get(&id).copied()),
                pieces,
                struck,
            }
        };
        let is_known = |note: &diagram::Note| {
            if note.is_about_exit { lights.has_exits(id) } else { lights.built.is_none() }
        };
        BlockView {
            id: id.index(),
            name: block.name.clone(),
            link: Link::Block(id).to_string(),
            rect,
            tone: lights.blocks.get(&id).copied(),
            unreachable: !block.reachable && lights.built.is_none(),
            shaded: lights.shaded.contains(id),
            tag: lights.tags.get(&id).map(|&tag| tag.into()).or(tag),
            heat,
            top: band(top, diagram.rows[id][0]),
            bottom: band(bottom, diagram.rows[id][1]),
            hidden_lines: [lines.start, count - lines.end],
            lines: lines.map(line).collect(),
            notes: diagram::notes(study, block, diagram.has_terminals)
                .filter(is_known)
                .map(|note| note.text)
                .collect(),
            ways: Vec::new(),
        }
    }

    fn listed(&self, id: BlockId) -> BlockView {
        let cfg = &self.study.cfg;
        let way = |&id: &EdgeId| {
            let edge = &cfg.edges[id];
            let verb = match edge.departure.kind {
                EdgeKind::Jump => "jumps",
                EdgeKind::Fallthrough => "falls through",
                EdgeKind::Exception => "may raise",
            };
            let condition =
                edge.departure.guard.as_ref().map(|guard| format!(" if {}", guard.holds));
            let text =
                format!("{verb} to {}{}", self.study.name(edge.to), condition.unwrap_or_default());
            Way { text, links: edge_links(cfg, id), to: edge.to.index() }
        };
        let edges = cfg.blocks[id].outgoing.iter().filter(|&&edge| self.lights.has_edge(edge));
        BlockView {
            ways: edges.take(MOST_DRAWN).map(way).collect(),
            ..self.block(id, 0..MOST_DRAWN)
        }
    }

    fn arrow(&self, id: usize, viewport: Rect) -> Option<ArrowView> {
        let (arc, route) = (&self.diagram.arcs[id], &self.diagram.layout.routes[id]);
        route.segments().find(|segment| segment.overlaps(viewport))?;
        let (is_built, edge) = match arc.kind {
            ArcKind::FromEntry => (self.lights.has_block(Cfg::ENTRY), None),
            ArcKind::Edge(edge) => (self.lights.has_edge(edge), Some(edge)),
            ArcKind::ToExit(block) => (self.lights.has_exits(block), None),
        };
        let (tone, caption) = edge.and_then(|edge| self.lights.edges.get(&edge).copied()).unzip();
        is_built.then(|| ArrowView {
            link: edge.map(|edge| Link::Edge(edge).to_string()),
            links: edge.map(|edge| edge_links(&self.study.cfg, edge)).unwrap_or_default(),
            tone,
            label: caption.flatten().unwrap_or(&arc.label).into(),
            dashed: edge.is_some_and(|edge| {
                self.study.cfg.edges[edge].departure.kind == EdgeKind::Exception
            }),
            ..ArrowView::along(id, route)
        })
    }
}

/// An edge lights up with the statement that makes it and the blocks that it joins.
fn edge_links(cfg: &Cfg, id: EdgeId) -> String {
    let edge = &cfg.edges[id];
    let jump = Link::Statement(cfg.blocks[edge.from].last);
    format!("{} {jump} {} {}", Link::Edge(id), Link::Block(edge.from), Link::Block(edge.to))
}
