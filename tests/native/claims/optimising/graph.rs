//! The passes that change only the graph: `cleanup` and `rotate`.

use tacflow::ir::{BlockId, Flow, Target};

use super::super::Check;
use super::super::scene::Said;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("No path from the entry leads to {}, so nothing in {it|them} can run.", |s| s.all(0, |block| !s.is_reached(block) && s.now().after.body.blocks[block].is_removed)),
    ("{} leads to {}, which only passes control on, so it can go straight there.", |s| s.edges(s.block(0), s.block(1)).count() > 0 && s.only_passes_on(s.block(1))),
    ("{} goes to the same place either way, and its test can do no harm.", |s| {
        let ways: Vec<_> = s.body.successors(s.body.homes[s.id(0)]).collect();
        ways[0] == ways[1] && !s.statement(0).calls() && s.body.effects(s.id(0)).trap.is_none()
    }),
    ("{} either goes to {}, which only jumps on, or just past it. The opposite test does the same.", |s| {
        let (home, mut ways) = (s.body.homes[s.id(0)], s.body.successors(s.body.homes[s.id(0)]));
        s.only_passes_on(s.block(1)) && s.text_after(home) == Target::At(s.block(1)) && ways.any(|to| to == s.text_after(s.block(1)))
    }),
    ("{} jumps to what comes next anyway.", |s| s.statement(0).flow.targets().any(|&to| to == s.text_after(s.body.homes[s.id(0)]))),
    ("{} always goes on to {}, which has no other way in, so the two can be one.", |s| s.body.successors(s.block(0)).eq([Target::At(s.block(1))]) && s.cfg.ways_in(s.block(1)) == 1),
    ("{} can be reached from the entry.", |s| s.is_reached(s.block(0))),
    ("A jump to {} cannot be made to skip {it|them}.", |s| s.all(0, |to| !s.only_passes_on(to) || s.cfg.successors(to).all(|on| on == to))),
    ("{} has {} in, so it cannot become part of {}.", |s| s.cfg.predecessors(s.block(0)).count() + usize::from(s.body.is_entry(s.block(0))) == s.number(1) && s.number(1) > 1),
    ("{} leads to no other block.", |s| s.cfg.successors(s.block(0)).count() == 0),
    ("{} ends in a choice of ways, so no block can become part of it.", |s| !matches!(s.body.flow(s.block(0)), Flow::Next | Flow::Goto(_) | Flow::Return(_) | Flow::Halt(_))),

    ("{} {decides|decide} whether to leave the loop or go on to {}. The way back from {} now goes to a copy of that test, so the loop starts at {1}.", |s| {
        let (latches, after) = (s.list(2).iter().map(|&block| block.into()).collect::<Vec<_>>(), &s.now().after);
        let inside = s.loop_through(s.block(0), &latches);
        let onward: Vec<_> = s.list(0).iter().flat_map(|&block| s.cfg.successors(block.into())).filter(|to| inside.contains(to)).collect();
        s.all(0, |block| s.body.flow(block).is_test()) && onward.iter().all(|to| *to == s.block(1) || s.list(0).contains(&to.index()))
            && after.loops().headed_by(s.block(1)).is_some() && s.all(2, |latch| s.edges(latch, s.block(0)).count() > 0 && after.cfg.successors(latch).all(|to| to != s.block(0)))
    }),
    ("{} is in no natural loop.", |s| s.body.layout().all(|header| !s.loop_at(header).contains(&s.body.homes[s.id(0)]))),
    ("The loop at {} is tested at its bottom: {} can go round or leave it.", |s| s.edges(s.block(1), s.block(0)).count() > 0 && s.leaves(s.block(0), s.block(1))),
    ("The loop at {} does not start with a test that leaves it or else goes on to one block.", |s| {
        !(matches!(s.body.flow(s.block(0)), Flow::Branch { .. }) && s.leaves(s.block(0), s.block(0)))
    }),
    ("The test of the loop at {} has {} statements, and no more than {} are copied.", |s| {
        s.number(1) > s.number(2) && s.loop_at(s.block(0)).iter().map(|&block| s.body.code(block).len()).sum::<usize>() >= s.number(1)
    }),
];

impl Said<'_> {
    fn only_passes_on(&self, block: BlockId) -> bool {
        self.body.each(block).all(|id| self.body.statements[id].is_idle())
            && matches!(self.body.flow(block), Flow::Next | Flow::Goto(_))
    }

    /// What comes after a block in the text.
    fn text_after(&self, block: BlockId) -> Target {
        let mut below = self.body.layout().skip_while(|&it| it != block).skip(1);
        below.find(|&it| !self.body.blocks[it].is_removed).map_or(Target::Exit, Target::At)
    }
}
