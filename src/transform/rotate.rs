//! Loop rotation (Appel, section 18.2): `while (c) body` becomes `if (c) do body while (c)`.
//!
//! The test is copied to the bottom of the loop, and the original is left as a guard. A run tests
//! just as often, but the body now runs whenever the loop is entered, so invariants can leave it.
//! The function must have no phis.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::cfg::{Cfg, Dominators, LoopId, Loops};
use crate::ir::{BlockId, BlockSet, Body, Flow, Rewrite, Rewriter, StmtId, Target, is_temporary};
use crate::limits::Exceeded;

/// A longer test is not copied.
pub const MOST_STATEMENTS: usize = 30;

/// A loop that is tested at its top.
#[derive(Clone, Debug)]
pub struct Rotation {
    /// The blocks of its test, from the header on. A test with `&&` or `||` has several.
    pub test: Vec<BlockId>,
    /// The block in which its body starts.
    pub body: BlockId,
    /// The blocks that lead back to its header.
    pub latches: Vec<BlockId>,
}

/// Why a loop is left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// This block leads back to the header and out of the loop: it is tested at its bottom already.
    TestedBelow(BlockId),
    /// It does not start with a test that can leave it.
    NoTest,
    /// Its test has so many statements.
    TooLong(usize),
}

/// Rotates each loop of `cfg` that is tested at its top.
pub fn rotate_loops(cfg: &Rc<Cfg>) -> Result<Rewrite<Rotation>, Exceeded> {
    let (mut rewriter, dominators) = (Rewriter::new(&cfg.body), Dominators::of(cfg));
    let loops = Loops::of(cfg, &dominators);
    let mut places = index_vec::index_vec![0; cfg.blocks.len()];
    cfg.body.layout().enumerate().for_each(|(place, block)| places[block] = place);
    // Outer loops come first, since the test of an inner one may be a way back to the outer header.
    for id in dominators.preorder().iter().filter_map(|&block| loops.headed_by(block)) {
        let Ok(rotation) = plan(cfg, &loops, id) else { continue };
        let back = loops.natural[id].back_edges.iter().map(|&edge| cfg.edges[edge].departure.way);
        let bottom = back.clone().map(|way| way.from).max_by_key(|&block| places[block]);
        let bottom = bottom.expect("a loop has a back edge");
        rewriter.step(rotation.clone())?;
        let copy = Target::At(copy_test(&mut rewriter, &rotation.test, bottom));
        for way in back {
            match rewriter.body().flow(way.from) {
                Flow::Goto(_) if way.from == bottom => rewriter.set_flow(bottom, Flow::Next, copy),
                _ => rewriter.lead(way, copy),
            }
        }
    }
    rewriter.finish()
}

/// Finds a loop's test: as many blocks from the header on as only decide whether to go round.
pub fn plan(cfg: &Cfg, loops: &Loops, id: LoopId) -> Result<Rotation, Obstacle> {
    let (header, back_edges) = (loops.natural[id].header, &loops.natural[id].back_edges);
    let leaves = |block: BlockId| {
        cfg.blocks[block].can_exit() || cfg.successors(block).any(|to| !loops.contains(id, to))
    };
    let latches: BlockSet = back_edges.iter().map(|&edge| cfg.edges[edge].from).collect();
    if let Some(latch) = latches.iter().find(|&latch| leaves(latch)) {
        return Err(Obstacle::TestedBelow(latch));
    }
    let (mut test, mut onward, mut found) = (Vec::new(), vec![header], Err(Obstacle::NoTest));
    let is_test = |block: BlockId, test: &[BlockId]| {
        let mut sources = cfg.predecessors(block).filter(|&from| cfg.blocks[from].reachable);
        cfg.body.flow(block).outcomes(Target::Exit).is_some()
            && !latches.contains(block)
            && (block == header
                || only_tests(&cfg.body, block) && sources.all(|from| test.contains(&from)))
    };
    while test.len() < MOST_STATEMENTS
        && let Some(at) = onward.iter().position(|&block| is_test(block, &test))
    {
        let block = *test.push_mut(onward.remove(at));
        onward.extend(cfg.successors(block).filter(|&to| loops.contains(id, to)));
        onward.sort_by_cached_key(|&block| block);
        onward.dedup();
        let size: usize = test.iter().map(|&block| code(&cfg.body, block).count()).sum();
        if size > MOST_STATEMENTS {
            return found.or(Err(Obstacle::TooLong(size)));
        } else if let [body] = onward[..]
            && leaves(block)
        {
            found = Ok(Rotation { test: test.clone(), body, latches: latches.iter().collect() });
        }
    }
    found
}

/// Whether a block does no more than work out a condition in temporaries.
fn only_tests(body: &Body, block: BlockId) -> bool {
    code(body, block).map(|id| &body.statements[id]).all(|statement| {
        let written = statement.assignment().map(|(var, _)| &body.variables[var]);
        statement.is_terminator() || written.is_some_and(is_temporary)
    })
}

fn code(body: &Body, block: BlockId) -> impl Iterator<Item = StmtId> {
    body.each(block).filter(|&id| !body.statements[id].is_blank())
}

/// Copies the blocks of a `test` to below the block at the `bottom`, and returns the first.
fn copy_test(rewriter: &mut Rewriter<Rotation>, test: &[BlockId], bottom: BlockId) -> BlockId {
    let (mut copies, mut above) = (FxHashMap::default(), bottom);
    for &block in test {
        above = rewriter.add_block(Some(above), Target::Exit);
        copies.insert(block, above);
    }
    for &block in test {
        let (body, copy) = (rewriter.body(), copies[&block]);
        let statements: Vec<_> = code(body, block).map(|id| body.statements[id].clone()).collect();
        let (condition, ways) =
            body.flow(block).outcomes(body.blocks[block].next).expect("it tests");
        let ways = ways.map(|to| to.map(|block| *copies.get(&block).unwrap_or(&block)));
        let below = body.blocks[copy].below.map_or(Target::Exit, Target::At);
        let flow = Flow::branch(condition.clone(), ways, below);
        for mut statement in statements {
            if statement.is_terminator() {
                statement.flow = flow.clone();
            }
            rewriter.insert(rewriter.body().bottom(copy), statement);
        }
        rewriter.set_flow(copy, flow, below);
    }
    copies[&test[0]]
}
