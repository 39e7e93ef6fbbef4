//! Cuts a listing into blocks at its leaders.

use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::{Leader, Leaders};
use crate::ir::{
    Action, Block, BlockId, Body, Listed, Listing, PerBlock, Statement, StmtId, Target,
    is_block_name,
};

/// The conventions that decide what the blocks are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cutting {
    /// Which statements start a block.
    pub leaders: Leaders,
    /// Whether each test has a block of its own.
    pub separate_conditions: bool,
    /// The number of the first block.
    pub first_number: usize,
}

impl Cutting {
    /// The body of `listing`. Each block runs from its leader up to the next.
    pub fn cut(self, listing: &Rc<Listing>) -> Body {
        let leaders = self.leaders.find(listing, self.separate_conditions);
        let ends = leaders.iter().skip(1).map(|next| next.statement.index());
        let extents: PerBlock<_> = leaders
            .iter()
            .zip(ends.chain([listing.statements.len()]))
            .map(|(leader, end)| leader.statement.index()..end)
            .collect();
        let homes: IndexVec<StmtId, BlockId> = extents
            .iter_enumerated()
            .flat_map(|(id, extent)| extent.clone().map(move |_| id))
            .collect();
        let listed = extents.iter().map(|extent| &listing.statements.raw[extent.clone()]);
        let given = given_names(&listed.collect::<Vec<_>>(), self.leaders);

        let block = |(id, leader): (BlockId, &Leader)| {
            let below = Some(id + 1).filter(|&below| below < leaders.len());
            Block {
                name: match &given {
                    Some(names) => names[id].into(),
                    None => format!("B{}", id.index() + self.first_number).into(),
                },
                statements: extents[id].clone().map(StmtId::new).collect(),
                next: below.map_or(Target::Exit, Target::At),
                below,
                leader: Some(leader.statement),
                is_implied: leader.is_implied(),
                unwinding: None,
                is_removed: false,
            }
        };
        let statement = |Listed { code, .. }: &Listed| Statement {
            action: code.action.clone(),
            flow: code.flow.map(|target| target.map(|id| homes[id])),
        };
        let mut body = Body {
            name: listing.name.clone(),
            variables: Rc::clone(&listing.variables),
            blocks: extents.indices().zip(&leaders).map(block).collect(),
            first: extents.indices().next(),
            statements: listing.statements.iter().map(statement).collect(),
            has_given_names: given.is_some(),
            listing: Rc::clone(listing),
            homes,
            ..Body::default()
        };
        attach_edges(&mut body, listing);
        body
    }
}

/// Ties to blocks what the listing ties to statements: ways on, phis' operands, and exceptions.
fn attach_edges(Body { blocks, statements, homes, .. }: &mut Body, listing: &Listing) {
    for &(from, to) in &listing.onward {
        blocks[homes[from]].next = to.map(|id| homes[id]);
    }
    for (id, listed) in &listing.phis {
        if let Action::Phi(_, operands) = &mut statements[*id].action {
            operands.extend(
                listed.iter().map(|(from, value)| (from.map(|id| homes[id]), value.clone())),
            );
        }
    }
    for (id, unwinding) in &listing.unwinding {
        let block = &mut blocks[homes[*id]];
        if block.statements.last() == Some(id) {
            block.unwinding = Some(unwinding.map(|id| homes[id]).into());
        }
    }
}

/// The listing's own names for the blocks, if it names every one.
fn given_names<'a>(blocks: &[&'a [Listed]], leaders: Leaders) -> Option<PerBlock<&'a str>> {
    let name_all = |name: &dyn Fn(&'a [Listed]) -> Option<&'a str>| {
        blocks.iter().map(|&block| name(block)).collect::<Option<_>>()
    };
    // A node may be a label and the statement after it, and then the statement's number counts.
    let line_number = |statements: &'a [Listed]| {
        let numbered = statements.iter().filter(|statement| statement.tags.number.is_some());
        numbered
            .min_by_key(|statement| statement.code.action == Action::Label)?
            .tags
            .number
            .as_deref()
    };
    let block_name = |statements: &'a [Listed]| {
        let tags = &statements[0].tags;
        let others = [&tags.label, &tags.number].into_iter().flatten().map(|name| &**name);
        tags.heading.as_deref().or(others.into_iter().find(|name| is_block_name(name)))
    };
    // In structured code, one line can have several nodes.
    let are_distinct =
        |names: &PerBlock<&str>| names.iter().collect::<FxHashSet<_>>().len() == names.len();
    (leaders == Leaders::Statements)
        .then(|| name_all(&line_number))
        .flatten()
        .filter(are_distinct)
        .or_else(|| name_all(&block_name).filter(are_distinct))
}
