//! The Paths lesson: a depth-first search from the entry, with its stack in view.

use std::ops::Range;
use std::rc::Rc;

use crate::cfg::{self, Edge, EdgeId, Move, Node, PathEnd, PathSearch};
use crate::ir::{BitSet, Flow};
use crate::lesson::engine::prose::{self, called, count};
use crate::lesson::engine::{
    About, Cell, Column, Group, Kind, Lesson, Link, Moment, Narration, Phases, Prose, Row,
    Spotlight, Table, Tone, Topic, Window, say,
};
use crate::limits::{self, Budget, Exceeded};
use crate::study::Study;

pub const TOPIC: Topic = Topic::new(
    "paths",
    "Paths",
    ABOUT,
    Kind::Lesson(|study, syllabus| Ok(Box::new(Paths::of(study, syllabus.skip)?))),
);

const ABOUT: About = About {
    group: Group::Testing,
    why: "Each way through a function is a case that a test could miss.",
    keywords: "simple acyclic all paths conditions",
    examples: &["largest.tac", "invoice.tac"],
    terms: &[(
        "ends",
        "Whether the path leaves the function, or stops where it would repeat a block.",
    )],
};

/// Very long paths are cut off sooner than at 1,000, once the search has made so many moves.
const MOST_MOVES: usize = 2_000_000;

const PURPOSE: &str = "A path is one way from the entry on which no block comes twice, so none \
                       goes round a loop. Not every path need be one that some input takes.";

struct Paths {
    study: Rc<Study>,
    phases: Phases,
    /// Each move, and the stack after it.
    moves: Vec<(Move, Stack)>,
    /// Every stack that there has been: its last edge, and the stack under that.
    stacks: Vec<(EdgeId, Stack)>,
    /// The moves that finish a path: those that exit, and then those that loop.
    finishes: [Vec<usize>; 2],
    skipped: usize,
    is_truncated: bool,
}

/// A place in [`Paths::stacks`], or nothing for the entry alone.
type Stack = Option<u32>;

impl Paths {
    fn of(study: &Rc<Study>, skipped: usize) -> Result<Self, Exceeded> {
        let mut search = PathSearch::new(&study.cfg);
        search.skip_paths(skipped, &mut Budget::default())?;
        let (mut moves, mut stacks, mut finishes) =
            (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
        let push = |stacks: &mut Vec<_>, stack: Stack, edge| {
            stacks.push((edge, stack));
            Some(stacks.len() as u32 - 1)
        };
        let mut stack = search.edges().fold(None, |stack, edge| push(&mut stacks, stack, edge));
        for step in search.by_ref() {
            match step {
                Move::Enter(Some(edge)) => stack = push(&mut stacks, stack, edge),
                Move::Backtrack(_) => stack = stack.and_then(|top| stacks[top as usize].1),
                Move::Finish(end) => finishes[end as usize].push(moves.len()),
                Move::Enter(None) | Move::Skip(_) => {}
            }
            moves.push((step, stack));
            let found = finishes[0].len() + finishes[1].len();
            if matches!(step, Move::Finish(_))
                && (found == limits::PATHS || moves.len() >= MOST_MOVES)
            {
                break;
            }
        }
        let (phases, is_truncated) =
            (Phases::default().then("Search", moves.len()), search.finish_next().is_some());
        Ok(Self { study: Rc::clone(study), phases, moves, stacks, finishes, skipped, is_truncated })
    }

    /// The edges on the stack after a move.
    fn edges(&self, step: usize) -> Vec<EdgeId> {
        let entry = |stack: Stack| stack.map(|top| self.stacks[top as usize]);
        let mut edges: Vec<_> =
            std::iter::successors(entry(self.moves[step].1), |&(_, under)| entry(under))
                .map(|(edge, _)| edge)
                .collect();
        edges.reverse();
        edges
    }

    /// How many paths of each kind so many moves have finished.
    fn found(&self, moves: usize) -> [usize; 2] {
        [0, 1].map(|kind| self.finishes[kind].partition_point(|&step| step < moves))
    }

    /// Paths are numbered as they are found.
    fn number(&self, step: usize) -> usize {
        self.skipped + self.found(step + 1).iter().sum::<usize>()
    }

    fn step(&self, step: usize) -> Narration {
        let (study, edges) = (&*self.study, self.edges(step));
        let blocks = study.cfg.blocks_along(study.cfg.entry(), &edges);
        let top = blocks[blocks.len() - 1];
        let name = called(study, top);
        let mut spotlight = Spotlight::on(top)
            .with_blocks(blocks.iter().copied(), Tone::Evidence)
            .with_edges(edges.iter().copied(), Tone::Evidence)
            .meaning(Tone::Evidence, "the path");
        let (title, text) = match self.moves[step].0 {
            Move::Enter(None) => (
                format!("Start at {name}"),
                "The search starts at the entry, and tries a block's jump before its fall-through."
                    .into(),
            ),
            Move::Enter(Some(edge)) => {
                let Edge { from, departure, .. } = &study.cfg.edges[edge];
                let leads = match study.condition(departure) {
                    Some(holds) => say!(study, "{} leads to {} when {}.", *from, top, &*holds),
                    None => say!(study, "{} can go on to {}.", *from, top),
                };
                (
                    format!("On to {name}"),
                    leads.and(say!(study, "That is not yet on the path, so it goes on the stack.")),
                )
            }
            Move::Skip(edge) => {
                spotlight = spotlight.with_edges([edge], Tone::Source);
                let next = study.cfg.edges[edge].to;
                (
                    format!("Not back to {}", called(study, next)),
                    say!(study, "{} leads to {}, which is already on the path.", top, next),
                )
            }
            Move::Finish(end) => {
                let (kind, text) = match end {
                    PathEnd::Exit => (
                        "exit",
                        say!(study, "{} can leave the function, so the stack is a path.", top),
                    ),
                    PathEnd::Loop => (
                        "loop",
                        say!(
                            study,
                            "{} can go nowhere that is not already on the path, so the stack is a \
                             path.",
                            top
                        ),
                    ),
                };
                return Narration::new(format!("Path {}: {kind}", self.number(step)), text)
                    .with("stack", prose::path(study, &blocks))
                    .with("conditions", super::conditions(study, &edges, end == PathEnd::Exit))
                    .lighting(spotlight);
            }
            Move::Backtrack(_) if step + 1 == self.moves.len() => {
                return Narration::new(
                    "The stack is empty",
                    say!(study, "The entry has nothing left to try, so the search is over."),
                );
            }
            Move::Backtrack(block) => (
                format!("Back to {name}"),
                say!(study, "{} has nothing left to try, so it comes off the stack.", block)
                    .and("A later path may visit it again."),
            ),
        };
        Narration::new(title, text).with("stack", prose::path(study, &blocks)).lighting(spotlight)
    }

    /// Names the branches that tests of the paths that exit would miss, if all paths are listed.
    fn untested(&self) -> Option<Prose> {
        let cfg = &self.study.cfg;
        let mut is_taken = vec![false; self.stacks.len()];
        for &step in &self.finishes[PathEnd::Exit as usize] {
            let mut stack = self.moves[step].1;
            while let Some(top) = stack.filter(|&top| !is_taken[top as usize]) {
                (is_taken[top as usize], stack) = (true, self.stacks[top as usize].1);
            }
        }
        let taken = self.stacks.iter().zip(is_taken).filter(|&(_, is_taken)| is_taken);
        let taken: BitSet<EdgeId> = taken.map(|(&(edge, _), _)| edge).collect();
        let branches = cfg
            .edges
            .iter_enumerated()
            .filter(|(_, edge)| cfg.blocks[edge.from].reachable && edge.departure.guard.is_some());
        let missed: Vec<_> = branches.map(|(id, _)| id).filter(|&id| !taken.contains(id)).collect();
        (self.skipped == 0 && !self.is_truncated).then(|| {
            say!(
                self.study,
                "No path that exits takes {}, so a test of each would still miss {that \
             branch|those branches}.",
                missed
            )
        })
    }

    fn answer(&self) -> Narration {
        let cfg = &self.study.cfg;
        let [exits, loops] = self.found(self.moves.len());
        let extent = match (self.skipped, self.is_truncated) {
            (0, false) => count(exits + loops, "path"),
            (skipped, more) => format!(
                "Paths {}–{}{}",
                skipped + 1,
                skipped + exits + loops,
                if more { ", truncated" } else { "" }
            ),
        };
        let reachable = || cfg.blocks.iter().filter(|block| block.reachable);
        let (edges, nodes) =
            (reachable().map(Node::ways_out).sum::<usize>(), reachable().count() + 1);
        let switches =
            self.study.body.statements.iter().any(|each| matches!(each.flow, Flow::Switch { .. }));
        let text = Prose::from(PURPOSE)
            .and(self.untested())
            .and(
                "Pick one to light it up. The cyclomatic complexity, over the reachable blocks and \
                  EXIT, is one more than the number of two-way decisions.",
            )
            .and(switches.then_some("A switch with n ways out counts as n − 1 of them."));
        Narration::new(format!("{extent}: {exits} exit, {loops} loop"), text).with(
            "complexity",
            format!(
                "edges − nodes + 2 = {edges} − {nodes} + 2 = {}",
                cfg::cyclomatic_complexity(cfg)
            ),
        )
    }
}

impl Lesson for Paths {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn lacks(&self) -> Option<&'static str> {
        self.study.cfg.edges.is_empty().then_some("no edge")
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn changed(&self, steps: Range<u64>) -> bool {
        self.found(steps.start as usize) != self.found(steps.end as usize)
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        match moment.step() {
            Some(step) => self.step(step),
            None if *moment == Moment::Start => Narration::new(
                "Paths",
                Prose::from(PURPOSE).and("A depth-first search finds them all."),
            ),
            None => self.answer(),
        }
    }

    /// The table lists every path from the first step on, so that any can be picked at any time.
    /// A class sees only those that have been found.
    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let study = &*self.study;
        let is_known =
            |&(step, _): &(usize, &str)| !window.hides_future || step < moment.done(&self.phases);
        let listed = || {
            let of_kind =
                |kind: usize, end| self.finishes[kind].iter().map(move |&step| (step, end));
            of_kind(0, "exit").chain(of_kind(1, "loop")).filter(is_known)
        };
        let row = |index: usize| {
            let (step, end) = listed().nth(index).unwrap_or_default();
            let edges = self.edges(step);
            let links: Vec<_> =
                edges.iter().take(200).map(|&edge| Link::Edge(edge).to_string()).collect();
            let cells = [
                end.into(),
                prose::path(study, &study.cfg.blocks_along(study.cfg.entry(), &edges)),
            ];
            let cells = cells.map(|text| Cell {
                repeats: step >= moment.done(&self.phases),
                ..Some(text).into()
            });
            Row {
                points: links.join(" "),
                seeks: Some(step as u64 + 1),
                ..Row::named(format!("Path {}", self.number(step)), cells)
            }
        };
        let count = if *moment == Moment::Start { 0 } else { listed().count() };
        let current = listed().position(|(step, _)| Some(step) == moment.step());
        Table::new("Paths", ["ends", "blocks"].map(Column::titled).into(), count, window, row)
            .by("Path")
            .at(current)
    }

    fn question(&self, _step: u64, _part: Option<usize>) -> Narration {
        Narration::asking("What does the search do next?", None)
    }

    fn next_page(&self) -> Option<(String, usize)> {
        self.is_truncated.then(|| ("The next paths".into(), self.number(self.moves.len())))
    }
}
