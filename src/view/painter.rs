//! Describes the blocks and arrows of a laid-out graph, as a step lights and fills them.

use std::ops::Range;

use super::captions::{self, Note};
use super::diagram::{ArcKind, Diagram, Node};
use super::graph::{ArrowView, Band, BlockView, CodeLine, GraphView, Landmark, Way};
use super::{Lights, code};
use crate::cfg::{Cfg, EdgeId, EdgeKind};
use crate::ir::{BlockId, StmtId};
use crate::lesson::{Content, Lesson, Link, Moment, SetView};
use crate::study::Study;
use crate::view::layout::Rect;

/// However far the view is zoomed out, it holds no more arrows than this, and a block in a list
/// no more statements or edges.
pub const MOST_DRAWN: usize = 1000;

/// A map of more blocks than this would show nothing.
const MOST_MAPPED: usize = 60;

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
        let [entry, exit] = self.diagram.terminals.clone().unwrap_or_default();
        for (&node, &rect) in nodes.filter(|(_, rect)| rect.overlaps(viewport)) {
            match node {
                Node::Block(id) if !self.lights.absent.blocks.contains(id) => {
                    view.blocks.push(self.block(id, self.lines_in(id, viewport)));
                }
                Node::Block(_) => {}
                Node::Entry => view.terminals.push((entry.clone(), rect)),
                Node::Exit => view.terminals.push((exit.clone(), rect)),
            }
        }
        view.map = self.map();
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
        let blocks = self.present().take(blocks.end).skip(blocks.start);
        GraphView { blocks: blocks.map(|id| self.listed(id)).collect(), ..self.blank() }
    }

    fn map(&self) -> Vec<Landmark> {
        let landmark = |id| Landmark {
            name: self.study.name(id).into(),
            rect: self.rect(id),
            tone: self.lights.blocks.get(&id).copied(),
        };
        if self.study.cfg.blocks.len() > MOST_MAPPED {
            Vec::new()
        } else {
            self.present().map(landmark).collect()
        }
    }

    /// The blocks that are there, from top to bottom.
    fn present(&self) -> impl Iterator<Item = BlockId> {
        self.study.body.layout().filter(|&block| !self.lights.absent.blocks.contains(block))
    }

    /// Where a block comes among those.
    fn rank(&self, block: BlockId) -> usize {
        let Diagram { places, terminals, .. } = self.diagram;
        let absent_above =
            self.lights.absent.blocks.iter().filter(|&other| places[other] < places[block]);
        places[block] - usize::from(terminals.is_some()) - absent_above.count()
    }

    fn blank(&self) -> GraphView {
        let Self { study, diagram, lights, .. } = self;
        GraphView {
            metrics: diagram.sizes.metrics,
            bounds: diagram.layout.bounds,
            start: diagram.layout.boxes[0],
            tallest: diagram.sizes.tallest,
            covers: Rect::default(),
            focus: self.focus(),
            current: lights.current.map(|block| self.rank(block)),
            block_count: study.cfg.blocks.len() - lights.absent.blocks.len(),
            blocks: Vec::new(),
            terminals: Vec::new(),
            regions: Vec::new(),
            map: Vec::new(),
            side_by_side: diagram.drawing.side_by_side,
            arrows: Vec::new(),
        }
    }

    fn rect(&self, block: BlockId) -> Rect {
        self.diagram.layout.boxes[self.diagram.places[block]]
    }

    /// A box around each region. In a column, each unbroken run of a region's blocks has its own.
    fn regions(&self) -> impl Iterator<Item = Rect> {
        let regions = self.lesson.regions();
        let deepest = regions.iter().map(|region| region.depth).max().unwrap_or(0);
        regions[..self.lights.regions].iter().flat_map(move |region| {
            let mut places: Vec<_> =
                region.blocks.iter().map(|block| self.diagram.places[block]).collect();
            places.sort_by_cached_key(|&place| place);
            let runs = places.chunk_by(|&a, &b| self.diagram.drawing.side_by_side || a + 1 == b);
            let margin = 5.0 + 4.0 * (deepest - region.depth) as f64;
            let around = |run: &[usize]| {
                Some(
                    run.iter()
                        .map(|&place| self.diagram.layout.boxes[place])
                        .reduce(Rect::union)?
                        .grown(margin),
                )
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
        const TALLEST: f64 = 400.0;
        let block = self.lights.current?;
        let rect = self.rect(block);
        let statement = self
            .lights
            .current_statement
            .filter(|&id| rect.height > TALLEST && self.study.body.homes[id] == block);
        let Some(id) = statement else { return Some(rect) };
        let line = self.diagram.sizes.metrics.line;
        let offset = self.study.body.before(id).offset;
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
            if note.is_about_exit {
                !lights.absent.exits.contains(id)
            } else {
                !lights.absent.reachability
            }
        };
        BlockView {
            id: id.index(),
            name: study.name(id).into(),
            link: Link::Block(id).to_string(),
            rect,
            tone: lights.blocks.get(&id).copied(),
            unreachable: !block.reachable && !lights.absent.reachability
                || lights.absent.removed.contains(id),
            shaded: lights.shaded.contains(id),
            tag: lights.tags.get(&id).map(|&tag| tag.into()).or(tag),
            heat,
            top: band(top, diagram.sizes.blocks[id].rows[0]),
            bottom: band(bottom, diagram.sizes.blocks[id].rows[1]),
            hidden_lines: [lines.start, count - lines.end],
            lines: study.body.code(id)[lines]
                .iter()
                .map(|&statement| self.line(statement))
                .collect(),
            notes: captions::notes(study, id, diagram.drawing)
                .filter(is_known)
                .map(|note| note.text)
                .collect(),
            ways: Vec::new(),
        }
    }

    fn line(&self, id: StmtId) -> CodeLine {
        let struck = self.lights.struck.contains(id);
        CodeLine {
            link: Link::Statement(id).to_string(),
            tone: self.lights.statements.get(&id).copied(),
            pieces: code::pieces(self.lesson, self.moment, id, struck, self.diagram.sizes.gutter),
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
            let condition = edge
                .departure
                .guard
                .as_ref()
                .map(|guard| format!(" if {}", self.study.holds(guard)));
            let text =
                format!("{verb} to {}{}", self.study.name(edge.to), condition.unwrap_or_default());
            Way { text, links: edge_links(cfg, id), to: edge.to.index() }
        };
        let edges = cfg.blocks[id]
            .outgoing
            .iter()
            .filter(|&&edge| !self.lights.absent.edges.contains(edge));
        BlockView {
            ways: edges.take(MOST_DRAWN).map(way).collect(),
            ..self.block(id, 0..MOST_DRAWN)
        }
    }

    fn arrow(&self, id: usize, viewport: Rect) -> Option<ArrowView> {
        let (arc, route) = (&self.diagram.arcs[id], &self.diagram.layout.routes[id]);
        route.segments().find(|segment| segment.overlaps(viewport))?;
        let absent = &self.lights.absent;
        let (is_there, edge) = match arc.kind {
            ArcKind::FromEntry(block) => (absent.entry(&self.study.body) == Some(block), None),
            ArcKind::Edge(edge) => (!absent.edges.contains(edge), Some(edge)),
            ArcKind::ToExit(block) => (!absent.exits.contains(block), None),
        };
        let (tone, caption) = edge.and_then(|edge| self.lights.edges.get(&edge).copied()).unzip();
        is_there.then(|| ArrowView {
            link: edge.map(|edge| Link::Edge(edge).to_string()),
            links: edge.map(|edge| edge_links(&self.study.cfg, edge)).unwrap_or_default(),
            tone,
            label: caption.flatten().unwrap_or(&arc.label).into(),
            faint: edge.is_some_and(|edge| self.lights.faint.contains(edge)),
            dashed: edge.is_some_and(|edge| self.study.cfg.edges[edge].is_exception()),
            ..ArrowView::along(route)
        })
    }
}

/// An edge lights up with the statement that makes it and the blocks that it joins.
fn edge_links(cfg: &Cfg, id: EdgeId) -> String {
    let edge = &cfg.edges[id];
    let ends = [Link::Block(edge.from), Link::Block(edge.to)];
    let links = [Link::Edge(id)]
        .into_iter()
        .chain(cfg.body.last(edge.from).map(Link::Statement))
        .chain(ends);
    links.map(|link| link.to_string()).collect::<Vec<_>>().join(" ")
}
