//! Out of SSA form: each phi becomes a copy on each edge into its block.
//!
//! Two things can go wrong, which Briggs, Cooper, Harvey and Simpson named. A copy at the bottom of
//! a block that branches also runs on its other edges, where the old value may be wanted: the
//! *lost copy*. So such an edge is split first. And a block's phis read all their operands before
//! any of them writes, while copies run in turn: the *swap*. So the copies are put in an order in
//! which none overwrites what another has still to read, and a temporary breaks each cycle.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::cfg::{Cfg, EdgeId};
use crate::ir::{BlockId, Body, Rewrite, Rewriter, Statement, StmtId, Term, VarId};
use crate::limits::Exceeded;

/// A way into a block that has phis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival {
    /// Its edge, unless it is the way into the function.
    pub edge: Option<EdgeId>,
    /// The block with the phis.
    pub to: BlockId,
    /// The block in which its copies go.
    pub home: BlockId,
    /// Whether they go at its top, and not at its bottom.
    pub is_at_top: bool,
}

/// What a step does. The copies of one way in are one step, with a part for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Neither end of a way in is a place for its copies, so it gets a block.
    Split(Arrival),
    /// No copy that is still to come reads the variable of this phi, so its copy can be made.
    Copy(Arrival, StmtId),
    /// Every copy that is left writes what another reads, so this variable is saved in a temporary.
    Save(Arrival, VarId),
    /// A block's phis have become copies.
    Done(BlockId),
}

/// Takes the phis out.
pub fn remove_phis(cfg: &Cfg) -> Result<Rewrite<Reason>, Exceeded> {
    let (body, mut rewriter) = (&*cfg.body, Rewriter::new(&cfg.body));
    let joins: Vec<_> = body.layout().filter(|&block| body.phis(block).next().is_some()).collect();
    let mut arrivals = Vec::new();
    for &to in &joins {
        let entry = body.is_entry(to).then_some(None);
        for edge in entry.into_iter().chain(cfg.blocks[to].incoming.iter().copied().map(Some)) {
            if !copies(body, to, edge.map(|edge| cfg.edges[edge].from)).is_empty() {
                arrivals.push(find_home(cfg, edge, to, &mut rewriter)?);
            }
        }
    }
    for arrival in arrivals {
        let waiting = copies(body, arrival.to, arrival.edge.map(|edge| cfg.edges[edge].from));
        sequence(arrival, waiting, &mut rewriter)?;
    }
    for block in joins {
        rewriter.step(Reason::Done(block))?;
        body.phis(block).for_each(|phi| rewriter.remove(phi));
    }
    rewriter.finish()
}

/// Copies that are to be made at once, by the phi that each stands for.
pub type Copies = BTreeMap<StmtId, (VarId, Term)>;

/// What the phis of `block` do when control comes `from` a block or from the entry. Of two phis for
/// one variable the last counts, and a variable needs no copy to keep its value.
pub fn copies(body: &Body, block: BlockId, from: Option<BlockId>) -> Copies {
    let last: HashMap<_, _> =
        body.entering(block, from).map(|(phi, var, value)| (var, (phi, value))).collect();
    let needed =
        last.into_iter().filter_map(|(var, (phi, value))| Some((phi, (var, value?.clone()))));
    needed.filter(|(_, (var, value))| value.var() != Some(*var)).collect()
}

/// Finds a block that runs just when a way in is taken, or else makes one.
fn find_home(
    cfg: &Cfg,
    edge: Option<EdgeId>,
    to: BlockId,
    rewriter: &mut Rewriter<Reason>,
) -> Result<Arrival, Exceeded> {
    let body = &*cfg.body;
    // The copies go before the jump, which must not see them.
    let is_plain = |jump: StmtId| body.statements[jump].terms().next().is_none();
    let goes_straight = |&from: &BlockId| {
        cfg.blocks[from].ways_out() == 1 && body.terminator(from).is_none_or(is_plain)
    };
    let source = edge.map(|edge| cfg.edges[edge].from).filter(goes_straight);
    if let Some(home) = source.or((cfg.ways_in(to) == 1).then_some(to)) {
        return Ok(Arrival { edge, to, home, is_at_top: source.is_none() });
    }
    let arrival = Arrival { edge, to, home: rewriter.body().blocks.next_idx(), is_at_top: false };
    rewriter.step(Reason::Split(arrival))?;
    match edge {
        Some(edge) => rewriter.split(cfg.edges[edge].departure.way),
        None => rewriter.split_entry(),
    };
    Ok(arrival)
}

/// Makes the copies one after another, with the same result as making them all at once.
fn sequence(
    arrival: Arrival,
    mut waiting: Copies,
    rewriter: &mut Rewriter<Reason>,
) -> Result<(), Exceeded> {
    let top = rewriter.body().after_phis(arrival.home);
    let start =
        if arrival.is_at_top { top } else { rewriter.body().before_terminator(arrival.home) };
    let writers: HashMap<_, _> = waiting.iter().map(|(&phi, &(var, _))| (var, phi)).collect();
    let mut readers: HashMap<VarId, BTreeSet<StmtId>> = HashMap::new();
    for (&phi, source) in waiting.iter().filter_map(|(phi, (_, value))| Some((phi, value.var()?))) {
        readers.entry(source).or_default().insert(phi);
    }
    let unread = writers.iter().filter(|(var, _)| !readers.contains_key(var));
    let mut ready: BTreeSet<_> = unread.map(|(_, &phi)| phi).collect();

    let mut at = start;
    while let Some((&first, &(blocked, _))) = waiting.first_key_value() {
        let next = ready.pop_first().and_then(|phi| waiting.remove_entry(&phi));
        let reason = next
            .as_ref()
            .map_or(Reason::Save(arrival, blocked), |&(phi, _)| Reason::Copy(arrival, phi));
        if at == start {
            rewriter.step(reason)?
        } else {
            rewriter.part(reason)?
        };
        let (var, value) = match next {
            Some((phi, (var, value))) => {
                // Once its last reader is done, a variable may be overwritten.
                if let Some(source) = value.var()
                    && let Some(left) = readers.get_mut(&source)
                    && left.remove(&phi)
                    && left.is_empty()
                {
                    ready.extend(writers.get(&source));
                }
                (var, value)
            }
            None => {
                let saved = rewriter.add_temporary();
                for reader in readers.remove(&blocked).unwrap_or_default() {
                    waiting.entry(reader).and_modify(|(_, value)| *value = Term::Var(saved));
                }
                ready.insert(first);
                (saved, Term::Var(blocked))
            }
        };
        rewriter.insert(at, Statement::copy(var, value));
        at = at.next();
    }
    Ok(())
}
