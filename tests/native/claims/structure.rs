//! Dominators, loops, critical edges and frequencies.

use crate::support::ENTRY;
use tacflow::cfg::{Edge, EdgeId, Frequencies, Heuristic, Prediction};
use tacflow::ir::BlockId;
use tacflow::lesson::Tone;

use super::Check;
use super::scene::{Ids, Said, closure, members};
use super::tour::Answer;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} is unreachable, and so has no dominators.", |s| !s.is_reached(s.block(0))),
    ("{} is unreachable, so it has no dominators, and does not count as anyone's predecessor.", |s| !s.is_reached(s.block(0))),
    ("{} is the entry: a path can start here, so only it dominates itself.", |s| s.block(0) == ENTRY),
    ("{} is reached only from {}, so it has the same dominators, and itself.", |s| s.block(0) != ENTRY && s.ids(1) == s.reached_from()),
    ("{} is reached from {}. Only what dominates all of them dominates it, besides itself.", |s| s.ids(1) == s.reached_from()),
    ("Only {} strictly dominates {}, so that is its parent in the tree.", |s| s.strict_dominators(s.block(1)) == s.ids(0)),
    ("Of the blocks that strictly dominate {1}, the closest is {0}: all the others dominate it too. That is its parent in the tree.",
        |s| s.strict_dominators(s.block(1)) == s.blocks_where(|other| s.dominates(other, s.block(0)))),
    ("{} is a path from the entry that avoids {}.",
        |s| s.path(0).is_some_and(|path| path[0] == ENTRY && !path.contains(&s.block(1)) && path.last() == Some(&s.picked.block.into()))),
    ("Every path from the entry to {} passes through {}. They are different blocks, so it dominates it strictly.",
        |s| s.strict_dominators(s.block(0)).contains(&s.number(1))),

    ("{} is unreachable, so it dominates nothing and has no frontier.", |s| !s.is_reached(s.block(0))),
    ("{} dominates only itself.", |s| s.blocks_where(|other| s.dominates(s.block(0), other)) == s.ids(0)),
    ("{} dominates {}.", |s| s.blocks_where(|other| s.dominates(s.block(0), other)) == s.ids(1)),
    ("From there, {} {reaches|each reach} a block that it does not strictly dominate.", |s| s.ids(0) == s.edges_where(|edge| s.crosses_frontier(edge))),
    ("No edge leads from there to a block that it does not strictly dominate.", |s| s.edges_where(|edge| s.crosses_frontier(edge)).is_empty()),
    ("No block strictly dominates itself, so it is in its own frontier.",
        |s| s.cfg.edges.iter().any(|edge| s.crosses_frontier(edge) && edge.to == s.current())),

    ("No path from {} reaches an exit, so it has no post-dominator.", |s| !s.exits_avoiding(s.block(0), None)),
    ("No other block lies on every path from {} to an exit.", |s| s.exits_avoiding(s.block(0), None) && s.post_dominators(s.block(0)).is_empty()),
    ("Every path from {} to an exit passes through {}. The first of those is {}.",
        |s| s.ids(1) == s.post_dominators(s.block(0)) && &s.ids(1) - &s.ids(2) == s.post_dominators(s.block(2))),

    ("{} dominates {}", |s| s.dominates(s.block(0), s.block(1))),
    ("{}, so this edge is a back edge, and {} is a loop's header.", |s| s.is_back(s.lit_edge()) && s.lit_edge().to == s.block(1)),
    ("The loop starts as its header, {}.", |s| s.natural_loop(s.block(0)).contains(&s.number(0))),
    ("{} has a back edge to the header, so it joins.", |s| s.is_back(s.lit_edge()) && s.lit_edge().from == s.block(0)),
    ("{} leads to {}, which is in the loop, so it joins.", |s| s.edges(s.block(0), s.block(1)).count() > 0 && s.shaded().contains(&s.number(1))),
    ("No other reachable block leads into it except at the header.", |s| match s.study.options.loop_per_edge {
        true => s.edges_where(|edge| s.is_reached(edge.from) && edge.to != s.current() && s.shaded().contains(&edge.to.index()) && !s.shaded().contains(&edge.from.index())).is_empty(),
        false => s.shaded() == s.natural_loop(s.current()),
    }),
    ("It is at depth 1.", |s| s.headers_around(s.current()).len() == 1),
    ("It is at depth {}, inside the loop of {}.",
        |s| s.headers_around(s.current()).len() == s.number(0) && s.headers_around(s.block(1)) == &s.headers_around(s.current()) - &[s.current().index()].into()),
    ("Its exits: {}.", |s| {
        let is_inside = |block: BlockId| s.shaded().contains(&block.index());
        let leaving = s.cfg.edges.iter().filter(|edge| is_inside(edge.from) && !is_inside(edge.to));
        let ending = s.cfg.blocks.indices().filter(|&block| is_inside(block) && s.cfg.blocks[block].can_exit());
        let ways = leaving.map(|edge| (edge.from, s.study.name(edge.to))).chain(ending.map(|block| (block, "EXIT")));
        let ways: Vec<_> = ways.map(|(from, to)| format!("{} → {to}", s.study.name(from))).collect();
        s.words(0).contains(" more") || ways.iter().all(|way| s.words(0).contains(way)) && s.words(0).matches('→').count() <= ways.len()
    }),
    ("{} form a cycle that can be entered at {}. None of them dominates the rest, so it has no header and is not a natural loop.", |s| {
        let is_inside = |block: &BlockId| s.ids(0).contains(&block.index());
        let is_entered = |block| s.cfg.predecessors(block).any(|from| s.is_reached(from) && !is_inside(&from));
        s.all(0, |start| closure([start], |block| s.cfg.successors(block).filter(is_inside)).len() == s.ids(0).len())
            && s.all(1, is_entered) && s.all(0, |a| !s.all(0, |b| s.dominates(a, b)))
    }),
    ("The graph is reducible: without its back edges, the entry reaches no cycle.", |s| s.on_forward_cycle().is_empty()),
    ("The graph is irreducible: the shaded blocks lie on a cycle with more than one entry, which is not a natural loop.",
        |s| !s.on_forward_cycle().is_empty() && s.on_forward_cycle().is_subset(&s.shaded())),

    ("This function has {}, so there is little to see here.", |s| match s.words(0) {
        "no edge" => s.cfg.edges.is_empty(),
        "no variable" => s.body.variables.count() == 0,
        "nothing to translate" => s.study.program.reading.unit.is_none() && s.study.program.logs.iter().any(|log| log.temporaries.is_empty()),
        "no phi" => !s.body.statements.iter().any(tacflow::ir::Statement::is_phi),
        "no definition" => s.body.statements.indices().all(|id| s.body.effects(id).writes.is_empty()),
                "no expression" | "no copy" | "no fact of this kind" => s.solved().names.is_empty(),
        "no dead store" => s.body.statements.indices().all(|id| s.body.effects(id).writes.is_empty() || !s.body.effects(id).writes.within(&s.live_at(s.after(id))).is_empty()),
        "no critical edge" => s.edges_where(|edge| s.ways_out(edge.from) > 1 && s.ways_in(edge.to) > 1).is_empty(),
        "no loop that can run" => s.blocks_where(|block| s.is_reached(block) && s.cfg.successors(block).any(|next| s.reach(next, None).contains(&block))).is_empty(),
        "no block where paths from the entry join" => s.blocks_where(|block| s.blocks_where(|from| s.is_reached(from) && s.edges(from, block).count() > 0).len() + usize::from(block == ENTRY) > 1).is_empty(),
        // Other tests show that a pass leaves nothing that it should rewrite.
        _ if let Answer::Rewrite(log) = s.answer => log.edits.is_empty(),
        "nothing that these passes can rewrite" => s.done == 0,
        other => panic!("{other}"),
    }),
    ("{} has {} out", |s| s.number(1) == s.ways_out(s.block(0))),
    ("{} has {} in", |s| s.number(1) == s.ways_in(s.block(0))),
    ("{}, counting its exit", |s| s.cfg.blocks[s.lit_edge().from].can_exit()),
    ("{}, counting the function's entry", |s| s.lit_edge().to == ENTRY),
    ("Code for this edge can go at the bottom of {}.", |s| s.block(0) == s.lit_edge().from && s.ways_out(s.block(0)) == 1),
    ("Code for this edge can go at the top of {}.", |s| s.block(0) == s.lit_edge().to && s.ways_in(s.block(0)) == 1),
    ("Code in either block would run on other edges too.", |s| s.ways_out(s.lit_edge().from) > 1 && s.ways_in(s.lit_edge().to) > 1),

    ("So it gets a block of its own, {}.", |s| s.is_split_by(s.lit_edge(), s.block(0))),
    ("{} {is|are} critical, and now {goes|go} through {}.", |s| s.ids(0) == s.edges_where(|edge| s.ways_out(edge.from) > 1 && s.ways_in(edge.to) > 1)
        && s.list(0).iter().zip(s.list(1)).all(|(&edge, &new)| s.is_split_by(&s.cfg.edges[edge], new.into()))),
    ("{}: {} for {}.", |s| s.prediction().reasons.iter().any(|&(heuristic, way)| {
        let is_back = way.is_some_and(|edge| s.is_back(&s.cfg.edges[edge]));
        way.map(EdgeId::index).as_slice() == s.list(2)
            && s.words(1) == format!("{:.0}%", 100.0 * heuristic.confidence())
            && s.words(0).starts_with("A back edge") == (heuristic == Heuristic::LoopBranch && is_back)
    })),
    ("No heuristic tells its ways apart, so they are equally likely.", |s| s.prediction().ways.windows(2).all(|pair| pair[0].1 == pair[1].1)),
    ("The guesses combine by multiplying their odds.", |s| {
        let Prediction { ways, reasons } = s.prediction();
        let odds = |&(heuristic, way): &(Heuristic, _)| (heuristic.confidence() / (1.0 - heuristic.confidence())).powi(if way == ways[0].0 { 1 } else { -1 });
        (reasons.iter().map(odds).product::<f64>() * ways[1].1 / ways[0].1 - 1.0).abs() < 1e-9
    }),
    ("The function is entered once.", |s| s.current() == ENTRY),
    ("Flow comes into {} from {}.", |s| s.ids(1) == &s.reached_from() - &s.blocks_where(|from| s.dominates(s.block(0), from))),
    ("Almost all of it comes round again, so the trips are capped at {}.", |s| s.frequencies().capped[s.current()] && s.number(0) == 1000),
    ("{} heads a loop in which {} of the flow comes back, so its trips for each entry come to {}.", |s| {
        let Frequencies { of_block, predictions, capped, .. } = s.frequencies();
        let ways = predictions.iter().flat_map(|prediction| &prediction.ways).filter_map(|&(edge, share)| Some((&s.cfg.edges[edge?], share)));
        let back = ways.filter(|(edge, _)| edge.to == s.block(0) && s.is_back(edge)).map(|(edge, share)| of_block[edge.from] * share);
        let share = back.sum::<f64>() / of_block[s.block(0)];
        let is_near = |noun, value: f64| (s.words(noun).trim_end_matches('%').parse::<f64>().unwrap() / value - 1.0).abs() < 0.05;
        capped.contains(&true) || is_near(1, 100.0 * share) && is_near(2, 1.0 / (1.0 - share))
    }),
];

impl<'a> Said<'a> {
    fn reached_from(&self) -> Ids {
        self.blocks_where(|from| {
            self.is_reached(from) && self.edges(from, self.block(0)).count() > 0
        })
    }

    fn strict_dominators(&self, block: BlockId) -> Ids {
        self.blocks_where(|other| other != block && self.dominates(other, block))
    }

    pub fn is_frontier(&self, of: BlockId, edge: &Edge) -> bool {
        self.dominates(of, edge.from) && (edge.to == of || !self.dominates(of, edge.to))
    }

    fn crosses_frontier(&self, edge: &Edge) -> bool {
        self.is_frontier(self.current(), edge)
    }

    fn exits_avoiding(&self, start: BlockId, avoid: Option<BlockId>) -> bool {
        self.reach(start, avoid).iter().any(|&block| self.cfg.blocks[block].can_exit())
    }

    fn post_dominators(&self, block: BlockId) -> Ids {
        self.blocks_where(|other| other != block && !self.exits_avoiding(block, Some(other)))
    }

    fn is_back(&self, edge: &Edge) -> bool {
        self.dominates(edge.to, edge.from)
    }

    fn lit_edge(&self) -> &'a Edge {
        let lit = self.narration().spotlight.edges.iter().find(|edge| edge.1 != Tone::Evidence);
        &self.cfg.edges[lit.unwrap().0]
    }

    fn shaded(&self) -> Ids {
        members(&self.narration().spotlight.shaded)
    }

    fn natural_loop(&self, header: BlockId) -> Ids {
        let tails: Vec<_> =
            self.cfg.predecessors(header).filter(|&tail| self.dominates(header, tail)).collect();
        let leads_to =
            |block, tail| block == header || self.reach(block, Some(header)).contains(&tail);
        self.blocks_where(|block| {
            self.is_reached(block) && tails.iter().any(|&tail| leads_to(block, tail))
        })
    }

    fn headers_around(&self, block: BlockId) -> Ids {
        self.blocks_where(|header| self.natural_loop(header).contains(&block.index()))
    }

    fn on_forward_cycle(&self) -> Ids {
        let forward = |from| self.cfg.successors(from).filter(move |&to| !self.dominates(to, from));
        self.blocks_where(|block| {
            self.is_reached(block) && closure(forward(block), forward).contains(&block)
        })
    }

    fn is_split_by(&self, edge: &Edge, new: BlockId) -> bool {
        let leads =
            |from, to| self.result().successors(from).any(|target| target.inside() == Some(to));
        new >= self.body.blocks.len() && leads(edge.from, new) && leads(new, edge.to)
    }

    pub fn ways_out(&self, block: BlockId) -> usize {
        self.edges_where(|edge| edge.from == block).len()
            + usize::from(self.cfg.blocks[block].can_exit())
    }

    pub fn ways_in(&self, block: BlockId) -> usize {
        self.edges_where(|edge| edge.to == block).len() + usize::from(block == ENTRY)
    }

    fn frequencies(&self) -> &'a Frequencies {
        let Answer::Frequencies(frequencies) = self.answer else {
            panic!("this topic has no frequencies")
        };
        frequencies
    }

    fn prediction(&self) -> &'a Prediction {
        &self.frequencies().predictions[self.current()]
    }
}
