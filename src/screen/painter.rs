//! Describes the blocks and arrows of a laid-out graph, as a step lights and fills them.

use std::ops::Range;

use super::captions::{self, Note};
use super::diagram::{ArcKind, Diagram, Node};
use super::graph::{ArrowView, Band, BlockView, CodeLine, GraphView, Way};
use super::{Lights, code};
use crate::cfg::{BlockId, Cfg, EdgeId, EdgeKind};
use crate::layout::Rect;
use crate::lesson::{Content, Lesson, Line, Link, Moment, SetView};
use crate::study::Study;

/// However far the view is zoomed out, it holds no more arrows than this, and a block in a list
/// no more statements or edges.
pub const MOST_DRAWN: usize = 1000;

pub struct Painter<'a> {
    pub study: &'a Study,
    pub diagram: &'a Diagram,
    pub lights: &'a Lights<'a>,
    pub lesson: &'a dyn Lesson,
    pub moment: &'a Moment,
}

impl Painter<'_> {
    /// What there is to draw in `viewport`.
    pub fn picture(&self, viewport: Rect) -> GraphView {
        let mut view = GraphView { covers: viewport, ..self.blank() };
        let nodes = self.diagram.nodes.iter().zip(&self.diagram.layout.boxes);
        let [entry, exit] = self.study.terminals();
        for (&node, &rect) in nodes.filter(|(_, rect)| rect.overlaps(viewport)) {
            match node {
                Node::Block(id) if self.lights.has_block(id) => {
                    view.blocks.push(self.block(id, self.lines_in(id, viewport)));
                }
                Node::Block(_) => {}
                Node::Entry => view.terminals.push((entry.clone(), rect)),
                Node::Exit => view.terminals.push((exit.clone(), rect)),
            }
        }
        view.regions = self.regions().filter(|rect| rect.overlaps(viewport)).collect();
        let arrows = (0..self.diagram.arcs.len()).filter_map(|arc| self.arrow(arc, viewport));
        view.arrows = arrows.take(MOST_DRAWN).collect();
        // What stands out is drawn last, and so on top.
        let lit: Vec<_> = view.arrows.extract_if(.., |arrow| arrow.tone.is_some()).collect();
        view.arrows.extend(lit);
        view
    }

    /// Some of the blocks, each with its edges in words.
    pub fn list(&self, blocks: &Range<usize>) -> GraphView {
        let view = self.blank();
        let blocks = (blocks.start..blocks.end.min(view.block_count)).map(BlockId::new);
        GraphView { blocks: blocks.map(|id| self.listed(id)).collect(), ..view }
    }

    fn blank(&self) -> GraphView {
        let Self { study, diagram, lights, .. } = self;
        GraphView {
            metrics: diagram.sizes.metrics,
            bounds: diagram.layout.bounds,
            start: diagram.layout.boxes[0],
            covers: Rect::default(),
            focus: self.focus(),
            current: lights.current.map(BlockId::index),
            block_count: lights.built.map_or(study.cfg.blocks.len(), |built| built.blocks),
            blocks: Vec::new(),
            terminals: Vec::new(),
            regions: Vec::new(),
            side_by_side: diagram.drawing.side_by_side,
            arrows: Vec::new(),
        }
    }

    fn rect(&self, block: BlockId) -> Rect {
        self.diagram.layout.boxes[block.index() + usize::from(self.diagram.has_terminals)]
    }

    /// A box around each region. In a column, each unbroken run of a region's blocks has its own.
    fn regions(&self) -> impl Iterator<Item = Rect> {
        let regions = self.lesson.regions();
        let deepest = regions.iter().map(|region| region.depth).max().unwrap_or(0);
        regions[..self.lights.regions].iter().flat_map(move |region| {
            let blocks: Vec<_> = region.blocks.iter().collect();
            let runs = blocks.chunk_by(|&a, &b| self.diagram.drawing.side_by_side || a + 1 == b);
            let margin = 5.0 + 4.0 * (deepest - region.depth) as f64;
            let around = |run: &[BlockId]| {
                Some(run.iter().map(|&block| self.rect(block)).reduce(Rect::union)?.grown(margin))
            };
            runs.filter_map(around).collect::<Vec<_>>()
        })
    }

    /// Where a block's first statement is.
    fn code_top(&self, block: BlockId) -> f64 {
        let metrics = &self.diagram.sizes.metrics;
        self.rect(block).y + metrics.band(self.diagram.sizes.blocks[block].rows[0]) + metrics.pad
    }

    /// The current block or, if that is long, the part around the current statement.
    pub fn focus(&self) -> Option<Rect> {
        const TALLEST: f64 = 300.0;
        let block = self.lights.current?;
        let rect = self.rect(block);
        let statement = self
            .lights
            .current_statement
            .filter(|&id| rect.height > TALLEST && self.study.cfg.block_of(id) == block);
        let Some(id) = statement else { return Some(rect) };
        let line = self.diagram.sizes.metrics.line;
        let offset = (id - self.study.cfg.blocks[block].leader.statement).index();
        Some(Rect {
            y: self.code_top(block) + (offset as f64 - 2.0) * line,
            height: 5.0 * line,
            ..rect
        })
    }

    /// Which of a block's statements are in view.
    fn lines_in(&self, block: BlockId, viewport: Rect) -> Range<usize> {
        let line_at =
            |y: f64| ((y - self.code_top(block)) / self.diagram.sizes.metrics.line) as usize;
        line_at(viewport.y)..line_at(viewport.bottom()).saturating_add(1)
    }

    fn block(&self, id: BlockId, lines: Range<usize>) -> BlockView {
        let Self { study, diagram, lights, .. } = self;
        let (block, rect, metrics) = (&study.cfg.blocks[id], self.rect(id), &diagram.sizes.metrics);
        let band = |named: Option<(String, SetView)>, rows: usize| {
            let (name, set) = named.filter(|_| !diagram.drawing.outline).unzip();
            let set = set.map(|set| {
                set.wrapped(metrics.chip_room(rect.width), rows, |characters| {
                    metrics.chip(characters)
                })
            });
            Band { height: metrics.band(rows), name: name.unwrap_or_default(), set }
        };
        let Content { top, bottom, tag, heat } = self.lesson.content(self.moment, id);
        let count = diagram.sizes.blocks[id].lines;
        let lines = lines.start.min(count)..lines.end.min(count);
        let is_known = |note: &Note| {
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
            top: band(top, diagram.sizes.blocks[id].rows[0]),
            bottom: band(bottom, diagram.sizes.blocks[id].rows[1]),
            hidden_lines: [lines.start, count - lines.end],
            lines: lines.map(|row| self.line(id, row)).collect(),
            notes: captions::notes(study, block, diagram.drawing)
                .filter(is_known)
                .map(|note| note.text)
                .collect(),
            ways: Vec::new(),
        }
    }

    fn line(&self, block: BlockId, row: usize) -> CodeLine {
        let (statements, gutter) = (&self.study.function.statements, self.diagram.sizes.gutter);
        let (statement, pieces, struck) = match self.lesson.line(self.moment, block, row) {
            Some(Line { code, statement, struck }) => {
                let number =
                    gutter.map(|digits| code::number(statement.map(|id| &statements[id]), digits));
                (statement, number.into_iter().chain(code::written(code)).collect(), struck)
            }
            None => {
                let id = self.study.cfg.blocks[block].leader.statement + row;
                let pieces = code::pieces(&self.study.reading, &statements[id], gutter);
                (Some(id), pieces, self.lights.struck.contains(id))
            }
        };
        CodeLine {
            link: statement.map(|id| Link::Statement(id).to_string()).unwrap_or_default(),
            tone: statement.and_then(|id| self.lights.statements.get(&id).copied()),
            pieces,
            struck,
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
            ..ArrowView::along(route)
        })
    }
}

/// An edge lights up with the statement that makes it and the blocks that it joins.
fn edge_links(cfg: &Cfg, id: EdgeId) -> String {
    let edge = &cfg.edges[id];
    let jump = Link::Statement(cfg.blocks[edge.from].last);
    format!("{} {jump} {} {}", Link::Edge(id), Link::Block(edge.from), Link::Block(edge.to))
}
