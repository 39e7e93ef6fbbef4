//! Partial redundancy elimination by lazy code motion. [`Motion`] has its four analyses.
//!
//! Each edge into a join gets a block. An expression is computed into a temporary at its latest
//! places, unless nothing later uses it, and every other computation reads that. The blocks that stay
//! empty go again. The function must have no phis.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::Premises;
use super::rounds::until_stable;
use crate::cfg::Cfg;
use crate::dataflow::{FactId, Motion};
use crate::ir::{
    Action, BlockId, Body, Expr, Flow, Point, Rewrite, Rewriter, Statement, StmtId, Term, VarId,
    Way,
};
use crate::limits::Exceeded;

/// What a step does.
#[derive(Clone, Debug)]
pub enum Reason {
    /// It gives a block to so many edges into joins.
    Split(usize),
    /// It computes an expression into its temporary just before a statement, which is a latest place.
    Compute(StmtId, Expr),
    /// It makes a statement read the temporary that holds an expression.
    Reuse(StmtId, Expr, VarId),
    /// It takes out these new blocks, in which nothing has been put.
    Unsplit(Vec<BlockId>),
}

/// Removes the partial redundancies of `body`. An expression with others in it moves in a later round.
pub fn move_lazily(body: &Rc<Body>, premises: &Premises) -> Result<Rewrite<Reason>, Exceeded> {
    until_stable(body, |cfg, rewriter| round(cfg, premises, rewriter))
}

fn round(
    given: &Cfg,
    premises: &Premises,
    rewriter: &mut Rewriter<Reason>,
) -> Result<(), Exceeded> {
    // No edge is split for good until it is known that something moves.
    let cfg = Rc::new(Cfg::of(&with_blocks_on_edges(&given.body)?));
    let mut motion = Motion::of(&cfg, premises.traits.calls_may_stop);
    let ([latest, used], expressions) = (motion.places()?, &motion.expressions);
    let mut places: IndexVec<FactId, [Vec<StmtId>; 2]> =
        index_vec![Default::default(); expressions.all.len()];
    for id in cfg.body.all() {
        latest[id].within(&used[id]).iter().for_each(|it| places[it][0].push(id));
        let repeated = expressions.computed_by(id).minus(&latest[id]);
        repeated.iter().for_each(|it| places[it][1].push(id));
    }
    if places.iter().all(|[computing, _]| computing.is_empty()) {
        return Ok(());
    }
    let splits = split_edges_into_joins(given, rewriter)?;
    for (value, [computing, reusing]) in expressions.all.iter().zip(places) {
        let mut temporary = None;
        for id in computing {
            rewriter.step(Reason::Compute(id, value.clone()))?;
            let holder = *temporary.get_or_insert_with(|| rewriter.add_temporary());
            rewriter.insert_before(id, Statement::assign(holder, value.clone()));
            rewriter.substitute(id, &value.terms, &Term::Var(holder));
        }
        for (id, holder) in reusing.into_iter().filter_map(|id| Some((id, temporary?))) {
            rewriter.step(Reason::Reuse(id, value.clone(), holder))?;
            rewriter.substitute(id, &value.terms, &Term::Var(holder));
        }
    }
    unsplit(&splits, rewriter)
}

/// `body` as the four analyses need it.
pub fn with_blocks_on_edges(body: &Rc<Body>) -> Result<Rc<Body>, Exceeded> {
    let mut rewriter = Rewriter::new(body);
    split_edges_into_joins(&Cfg::of(body), &mut rewriter)?;
    Ok(rewriter.finish()?.log.after)
}

/// Returns each new block with the way that it is on, unless that is the way into the function. An
/// edge that is a plain jump has its place for code already.
fn split_edges_into_joins(
    cfg: &Cfg,
    rewriter: &mut Rewriter<Reason>,
) -> Result<Vec<(BlockId, Option<Way>)>, Exceeded> {
    let body = &*cfg.body;
    let is_plain = |from: BlockId| {
        let is_idle = body.last(from).is_some_and(|id| body.statements[id].is_idle());
        is_idle && matches!(body.flow(from), Flow::Goto(_) | Flow::Next)
    };
    let into_joins = cfg.edges.iter().filter(|edge| {
        cfg.ways_in(edge.to) > 1 && cfg.blocks[edge.from].reachable && !is_plain(edge.from)
    });
    let entry = body.first.filter(|&first| cfg.ways_in(first) > 1).map(|_| None);
    let ways: Vec<_> =
        entry.into_iter().chain(into_joins.map(|it| Some(it.departure.way))).collect();
    if !ways.is_empty() {
        rewriter.step(Reason::Split(ways.len()))?;
    }
    let split = |way: Option<Way>| {
        let block = match way {
            Some(way) => rewriter.split(way),
            None => rewriter.split_entry(),
        };
        if rewriter.body().code(block).is_empty() {
            rewriter.insert(Point::top(block), Action::Nothing);
        }
        (block, way)
    };
    Ok(ways.into_iter().map(split).collect())
}

fn unsplit(
    splits: &[(BlockId, Option<Way>)],
    rewriter: &mut Rewriter<Reason>,
) -> Result<(), Exceeded> {
    let is_empty = |&(block, way): &(BlockId, Option<Way>)| {
        way.filter(|_| rewriter.body().code(block).len() == 1).map(|way| (block, way))
    };
    let empty: Vec<_> = splits.iter().filter_map(is_empty).collect();
    if splits.is_empty() {
        return Ok(());
    }
    rewriter.step(Reason::Unsplit(empty.iter().map(|&(block, _)| block).collect()))?;
    for (block, way) in empty {
        let to = rewriter.body().successors(block).next().expect("it leads on");
        rewriter.lead(way, to);
        rewriter.remove_block(block);
    }
    for &(block, _) in splits {
        let body = rewriter.body();
        let filler = body.last(block).filter(|&id| body.statements[id] == Action::Nothing.into());
        filler.into_iter().for_each(|id| rewriter.remove(id));
    }
    Ok(())
}
