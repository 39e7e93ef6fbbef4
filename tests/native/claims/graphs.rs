//! Depth-first search, control dependence, slices, complexity and coverage.

use tacflow::cfg::{DepthFirst, Edge, EdgeId, cyclomatic_complexity};
use tacflow::coverage::{Coverage, Criterion, Need, Requirement};
use tacflow::dataflow::{Side, Tie};
use tacflow::ir::{BlockId, StmtId};

use super::Check;
use super::scene::{Ids, Said, closure, ids};
use super::tour::Answer;
use crate::coverage::meets;
use crate::dependence::{depends, post_dominates, slice, ties};
use crate::support::{ENTRY, Touches};

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} is found as number {}.", |s| s.pre_and_post(0)[0] + 1 == s.number(1)),
    ("{} has no edge left to try, and is finished as number {}.", |s| s.pre_and_post(0)[1] + 1 == s.number(1)),
    ("The search has not seen {}, so {} joins the tree.",
        |s| s.cfg.edges[s.number(1)].to == s.block(0) && s.told[1..s.told.len() - 1].iter().all(|step| step.spotlight.current != Some(s.block(0)))),
    ("{} is still on the stack, so this edge closes a cycle.", |s| s.is_under(s.current(), s.block(0)) && s.edges(s.current(), s.block(0)).count() > 0),
    ("But {} does not dominate {}, so it closes no natural loop, and some books call it only retreating.", |s| !s.dominates(s.block(0), s.block(1))),
    ("{} is finished, and was found after {}, so it lies below that in the tree.", |s| s.block(0) != s.block(1) && s.is_under(s.block(0), s.block(1))),
    ("{} was finished before {} was found, so neither lies below the other in the tree.", |s| (0..2).all(|which| s.pre_and_post(0)[which] < s.pre_and_post(1)[which])),
    ("It never comes to {}.", |s| s.ids(0) == s.blocks_where(|block| !s.is_reached(block))),

    ("{} post-dominates {}, so it runs either way, and nothing depends on this edge.", |s| post_dominates(s.study, s.block(0), s.block(1)) && s.depending([s.block(1), s.block(0)]).is_empty()),
    ("The ways out of {} meet again at {}. The walk up the post-dominator tree from {} to there passes {}, which therefore {depends|depend} on this edge.",
        |s| post_dominates(s.study, s.block(1), s.block(0)) && s.ids(3) == s.depending([s.block(0), s.block(2)])),
    ("The ways out of {} meet again only at EXIT. The walk up the post-dominator tree from {} to there passes {}, which therefore {depends|depend} on this edge.",
        |s| s.blocks_where(|block| post_dominates(s.study, block, s.block(0))).len() == 1 && s.ids(2) == s.depending([s.block(0), s.block(1)])),
    ("No exit can be reached from {}, so {it is|each is} taken to have a way out.", |s| s.all(0, |block| !s.can_finish(block))),
    ("{} {depends|depend} on no branch.", |s| s.all(0, |block| s.edges_where(|edge| depends(s.study, block, [edge.from, edge.to])).is_empty())),
    ("{} is sure to run after {}, and can be avoided by another way out of the same block.", |s| s.ids(1) == s.edges_where(|edge| depends(s.study, s.block(0), [edge.from, edge.to]))),

    ("{} may read {} as {} leaves it.", |s| s.is_tied(0, 2, Tie::Variable(s.var(1)))),
    ("{} may load what {} stores, since any two places in memory may be the same.", |s| s.is_tied(0, 1, Tie::Memory)),
    ("The call at {} may take the argument that {} passes.", |s| s.is_tied(0, 1, Tie::Argument)),
    ("The branch at {} has a say in whether {} runs.", |s| s.is_tied(1, 0, Tie::Control)),
    ("The slice of {} is {}.", |s| s.ids(1) == ids(slice(s.study, s.id(0)))),
    ("It leaves out {}.", |s| s.ids(0).is_disjoint(&s.clause().ids(1))),

    ("The nodes are EXIT and {}. The graph has {}, with one to EXIT from each block that can leave.", |s| {
        let reached = s.reach(ENTRY, None);
        s.number(0) == reached.len() && s.number(1) == reached.into_iter().map(|block| s.ways_out(block)).sum::<usize>()
    }),
    ("{} has {} ways out, which counts as {}.", |s| s.ways_out(s.block(0)) == s.number(1) && s.number(1) == s.number(2) + 1),
    ("The ends of {} are joined by other edges already, so drawing it encloses one more region.", |s| {
        let spotlight = &s.narration().spotlight;
        let Some(&(lit, ..)) = spotlight.edges.first() else { return (0..s.number(0)).any(|block| s.is_reached(block.into()) && s.cfg.blocks[block].can_exit()) };
        let drawn = || s.cfg.edges.iter_enumerated().filter(|&(id, _)| id != lit && !spotlight.absent.edges.contains(id)).map(|(_, edge)| edge);
        let beside = |block| drawn().filter(move |edge| edge.from == block || edge.to == block).flat_map(|edge| [edge.from, edge.to]);
        closure([s.cfg.edges[lit].from], beside).contains(&s.cfg.edges[lit].to)
    }),
    ("All three give {}.", |s| s.number(0) == cyclomatic_complexity(s.cfg)),
    ("They differ here, since some block reaches no exit. The count of decisions gives {}.", |s| s.has_dead_end() && s.number(0) == cyclomatic_complexity(s.cfg)),

    ("{} is defined on entry", |s| s.body.variables.parameters.contains(&s.var(0)) || s.body.variables.globals.contains(s.var(0))),
    ("{} defines {}", |s| s.body.each(s.body.homes[s.id(0)]).rfind(|&id| s.body.writes(id).contains(s.var(1))) == Some(s.id(0))),
    ("{}, and {} {reads|read} it. Along {} nothing writes it in between.", |s| {
        let (source, path) = (s.clause(), s.path(2).unwrap());
        let (var, start) = if source.claim.nouns.len() == 1 { (source.var(0), s.point_at(ENTRY, Side::In)) } else { (source.var(1), s.after(source.id(0))) };
        s.all(1, |id: StmtId| s.body.named_reads(id).contains(var) && s.between(start, &path, s.before(id)).is_some_and(|way| way.iter().all(|&id| !s.body.writes(id).contains(var))))
    }),
    ("{} takes {}, which no earlier path does, so it is independent of them.", |s| {
        let takes = |it: &Requirement| it.route.edges.contains(&EdgeId::new(s.number(1)));
        s.is_test(0) && s.coverage().requirements.iter().position(takes) == Some(s.done as usize - 1)
    }),
    ("{} is a shortest path from the entry to an exit.", |s| {
        let near = (2..s.list(0).len()).fold(Ids::from([0]), |near, _| &near | &ids(near.iter().flat_map(|&block| s.cfg.successors(block.into()))));
        s.is_test(0) && (s.list(0).len() == 1 || near.iter().all(|&block| !s.cfg.blocks[block].can_exit()))
    }),
    ("No edge comes before or after {}, so it is listed by itself.",
        |s| s.edges_where(|edge: &Edge| edge.to == s.list(0)[0] && s.is_reached(edge.from) || edge.from == s.list(0)[1]).is_empty()),
    ("{} enters {} by one edge and leaves it by the next.", |s| s.path(0).is_some_and(|path| path.len() == 3 && path[1] == s.block(1))),
    ("{} ends where it starts, so any longer path would repeat a block in its middle.", |s| s.path(0).is_some_and(|path| path.first() == path.last() && s.ids(0).len() + 1 == path.len())),
    ("{} is simple, and every edge into its first block or out of its last would spoil that.", |s| {
        let path = s.path(0).unwrap();
        let (first, last) = (path[0], path[path.len() - 1]);
        s.ids(0).len() == path.len() && s.cfg.successors(last).all(|to| path[1..].contains(&to))
            && s.cfg.predecessors(first).all(|from| !s.is_reached(from) || path[..path.len() - 1].contains(&from))
    }),
    ("{} goes from the entry to an exit, and covers {}.", |s| s.is_test(0) && s.ids(1) == s.covered_by(&s.path(0).unwrap())),
    ("This run covers {}.", |s| s.ids(0) == s.covered_by(s.runs()[s.runs().len() + s.done as usize - s.step_count() - 1].as_ref().unwrap())),
    ("Your runs cover {} of the {}, and miss {}.", |s| {
        let covered: Ids = s.runs().iter().flatten().flat_map(|run| s.covered_by(run)).collect();
        s.number(0) == covered.len() && s.number(1) == s.coverage().requirements.len() && s.ids(2) == &(0..s.number(1)).collect::<Ids>() - &covered
    }),
    ("It has as many paths as the cyclomatic complexity, {}.", |s| s.number(0) == cyclomatic_complexity(s.cfg) && s.coverage().requirements.len() == s.number(0)),
    ("It has fewer paths than the cyclomatic complexity, {}, since some blocks reach no exit.", |s| s.coverage().requirements.len() < s.number(0) && s.has_dead_end()),
    ("No exit can be reached after {}, so no test covers {it|them}.", |s| s.all(0, |need: Need| !s.can_finish(s.coverage().requirements[need].route.end()))),
];

impl<'a> Said<'a> {
    /// The pre and post of the block of a noun.
    fn pre_and_post(&self, noun: usize) -> [usize; 2] {
        let search = DepthFirst::of(self.cfg);
        [search.pre, search.post].map(|numbers| numbers[self.block(noun)].unwrap())
    }

    fn is_under(&self, block: BlockId, other: BlockId) -> bool {
        let DepthFirst { pre, post, .. } = DepthFirst::of(self.cfg);
        pre[other] <= pre[block] && post[block] <= post[other]
    }

    fn depending(&self, edge: [BlockId; 2]) -> Ids {
        self.blocks_where(|block| depends(self.study, block, edge))
    }

    fn can_finish(&self, block: BlockId) -> bool {
        self.reach(block, None).iter().any(|&block| self.cfg.blocks[block].can_exit())
    }

    fn has_dead_end(&self) -> bool {
        self.reach(ENTRY, None).into_iter().any(|block| !self.can_finish(block))
    }

    fn is_tied(&self, dependent: usize, source: usize, tie: Tie) -> bool {
        ties(self.study, self.id(dependent)).contains(&(self.id(source), tie))
    }

    fn is_test(&self, noun: usize) -> bool {
        self.path(noun).is_some_and(|path| {
            path[0] == ENTRY && self.cfg.blocks[path[path.len() - 1]].can_exit()
        })
    }

    fn coverage(&self) -> &'a Coverage {
        let Answer::Coverage(coverage, _) = self.answer else {
            panic!("this topic has no criterion")
        };
        coverage
    }

    fn runs(&self) -> &'a [Option<Vec<BlockId>>] {
        let Answer::Coverage(_, runs) = self.answer else { panic!("this topic has no runs") };
        runs
    }

    fn step_count(&self) -> usize {
        let Coverage { criterion, requirements, tests, .. } = self.coverage();
        requirements.len()
            + if *criterion == Criterion::Basis { 0 } else { tests.len() }
            + self.runs().len()
    }

    fn covered_by(&self, path: &[BlockId]) -> Ids {
        let Coverage { criterion, requirements, .. } = self.coverage();
        ids(requirements
            .indices()
            .filter(|&need| meets(self.study, *criterion, &requirements[need], path)))
    }
}
