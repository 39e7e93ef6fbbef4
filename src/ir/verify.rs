//! Checks that a body is well formed. The tests do so after every pass.

use rustc_hash::FxHashSet;

use super::{Action, BitSet, BlockId, BlockSet, Body, StmtId, Target, Term, VarId};

/// The first thing found that no body may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The layout lacks this block, or has it twice.
    Layout(BlockId),
    /// This block leads to one that does not exist.
    Target(BlockId),
    /// This block has the name of another.
    BlockName(BlockId),
    /// This variable has the name of another.
    VariableName(VarId),
    /// This statement is not in its home exactly once.
    Home(StmtId),
    /// This statement names a variable that does not exist, or an operator of it lacks an operand.
    Term(StmtId),
    /// This terminator is not last in its block.
    EarlyTerminator(StmtId),
    /// This phi comes after an instruction.
    LatePhi(StmtId),
    /// This phi's operands are out of order, or one is for a block that does not lead to it.
    Operand(StmtId),
}

/// Checks `body`.
pub fn verify(body: &Body) -> Result<(), Flaw> {
    let layout: Vec<_> = body.layout().take(body.blocks.len() + 1).collect();
    first(repeated(layout.iter().map(|&block| (block, block))), Flaw::Layout)?;
    let laid_out: BlockSet = layout.iter().copied().collect();
    first(body.blocks.indices().filter(|&block| !laid_out.contains(block)), Flaw::Layout)?;
    let names = body.blocks.iter_enumerated().map(|(id, block)| (id, &block.name));
    first(repeated(names), Flaw::BlockName)?;
    first(repeated(body.variables.names.iter_enumerated()), Flaw::VariableName)?;

    let mut edges: FxHashSet<_> = body.first.map(|entry| (None, entry)).into_iter().collect();
    for &block in &layout {
        for to in body.successors(block).filter_map(Target::inside) {
            let is_there = body.blocks.get(to).is_some_and(|to| !to.is_removed);
            first(Some(block).filter(|_| !is_there), Flaw::Target)?;
            edges.insert((Some(block), to));
        }
    }

    let all = || layout.iter().flat_map(|&block| body.each(block));
    first(repeated(all().map(|id| (id, id))), Flaw::Home)?;
    let placed: BitSet<_> = all().collect();
    let is_lost =
        |&id: &StmtId| !placed.contains(id) && body.statements[id].action != Action::Removed;
    first(body.statements.indices().filter(is_lost), Flaw::Home)?;
    layout.iter().try_for_each(|&block| verify_block(body, block, &edges))
}

fn verify_block(
    body: &Body,
    block: BlockId,
    edges: &FxHashSet<(Option<BlockId>, BlockId)>,
) -> Result<(), Flaw> {
    let phis_end = body.after_phis(block).offset;
    for (point, id) in body.walk(block) {
        let statement = &body.statements[id];
        let flawed =
            |is_flawed: bool, flaw: fn(StmtId) -> Flaw| first(is_flawed.then_some(id), flaw);
        flawed(body.homes[id] != block, Flaw::Home)?;
        flawed(statement.is_terminator() && body.last(block) != Some(id), Flaw::EarlyTerminator)?;
        let depth = |depth: usize, term: &Term| Some(depth.checked_sub(term.arity())? + 1);
        flawed(statement.terms().try_fold(0, depth).is_none(), Flaw::Term)?;
        let mut named = body.effects(id).named.plus(&statement.operands());
        named.extend(statement.assigned());
        if let Action::Phi(_, operands) = &statement.action {
            flawed(point.offset >= phis_end, Flaw::LatePhi)?;
            let is_stray = operands.iter().any(|&(from, _)| !edges.contains(&(from, block)));
            flawed(is_stray || !operands.is_sorted_by(|a, b| a.0 < b.0), Flaw::Operand)?;
        }
        flawed(named.iter().any(|var| var >= body.variables.count()), Flaw::Term)?;
    }
    Ok(())
}

fn first<T>(culprits: impl IntoIterator<Item = T>, flaw: fn(T) -> Flaw) -> Result<(), Flaw> {
    culprits.into_iter().next().map_or(Ok(()), |culprit| Err(flaw(culprit)))
}

/// Each thing whose key an earlier one has.
fn repeated<T, K: Eq + std::hash::Hash>(
    things: impl Iterator<Item = (T, K)>,
) -> impl Iterator<Item = T> {
    let mut seen = FxHashSet::default();
    things.filter_map(move |(thing, key)| (!seen.insert(key)).then_some(thing))
}
