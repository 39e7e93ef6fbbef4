//! Which blocks get a label, and what it is.

use std::collections::HashMap;
use std::rc::Rc;

use super::names::is_word;
use crate::ir::print::{ENTRY, EXIT};
use crate::ir::{
    Action, Block, BlockId, BlockSet, Body, Flow, Namer, PerBlock, StmtId, Target, is_block_name,
};
use crate::syntax::tac::functions::targets::label_stem;

/// How to label the blocks of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labelling {
    /// With the user's labels, and a new one only where one is needed.
    AsListed,
    /// Each with its name, as textbooks print SSA form.
    EveryBlock,
    /// With no labels, but the number of each line. Every statement must have been given one.
    Numbered,
}

/// The labels of one function.
pub struct Labels {
    pub of_blocks: PerBlock<Option<Rc<str>>>,
    /// The user's labels that start no block.
    pub inside: HashMap<StmtId, Rc<str>>,
    /// A label above the first block, for its phis to name.
    pub entry: Option<&'static str>,
    /// What a jump out of the function goes to.
    pub exit: &'static str,
    /// Whether each is the number of its block's first line.
    pub are_numbers: bool,
}

impl Labels {
    pub fn of(body: &Body, labelling: Labelling) -> Self {
        if labelling == Labelling::Numbered {
            let number = |block: &Block| Some(body.origin(block.leader?)?.known_as().into());
            let of_blocks = body.blocks.iter().map(number).collect();
            return Self {
                of_blocks,
                inside: HashMap::new(),
                entry: None,
                exit: EXIT,
                are_numbers: true,
            };
        }
        let names_entry = body.first.is_some_and(|first| body.phis(first).next().is_some());
        let mut namer = Namer::avoiding(names_entry.then(|| ENTRY.into()));
        let mut keep = |label: &str| namer.primed(readable(label));
        let named = named_blocks(body);
        let own = |block: BlockId| {
            let listed =
                body.blocks[block].leader.and_then(|id| body.origin(id)?.tags.label.as_deref());
            let name = &*body.blocks[block].name;
            match labelling {
                Labelling::EveryBlock => Some(name),
                _ if body.has_given_names && is_block_name(name) => Some(name),
                _ => listed,
            }
        };
        let mut of_blocks: PerBlock<_> =
            body.blocks.indices().map(|block| own(block).map(&mut keep)).collect();
        // A phi or a line of arrows knows its block by the last label above it.
        let open = body
            .layout()
            .filter(|&block| labelling == Labelling::AsListed && !named.contains(block));
        let inner = open.flat_map(|block| {
            body.each(block).filter(move |&id| Some(id) != body.blocks[block].leader)
        });
        let inside: HashMap<_, _> = inner
            .filter_map(|id| Some((id, keep(body.origin(id)?.tags.label.as_deref()?))))
            .collect();
        let needed = named.plus(&marked_blocks(body));
        for block in body.layout().filter(|&block| needed.contains(block)) {
            of_blocks[block].get_or_insert_with(|| namer.numbered("L"));
        }
        let is_free = |word: &&str| {
            let mut labels = of_blocks.iter().flatten().chain(inside.values());
            labels.all(|label| !label_stem(label).eq_ignore_ascii_case(word))
        };
        let exit =
            [EXIT, "END", "DONE", "NEXT"].into_iter().find(is_free).unwrap_or("calling program");
        let entry = (names_entry && labelling == Labelling::EveryBlock).then_some(ENTRY);
        Self { of_blocks, inside, entry, exit, are_numbers: false }
    }
}

/// Whether going on from the bottom of `block`, as it is written, leads where it should.
pub fn is_next_below(body: &Body, block: BlockId) -> bool {
    body.blocks[block].next == body.blocks[block].below.map_or(Target::Exit, Target::At)
}

/// The blocks that have phis or arrows, and those that a phi names.
fn named_blocks(body: &Body) -> BlockSet {
    let mut named = BlockSet::new();
    for (id, statement) in body.statements.iter_enumerated() {
        if let Action::Phi(_, operands) = &statement.action {
            named.extend(operands.iter().filter_map(|&(from, _)| from));
        }
        if statement.is_phi() || matches!(statement.flow, Flow::AnyOf { .. }) {
            named.insert(body.homes[id]);
        }
    }
    named
}

/// The blocks that a written jump goes to, and those that would not be seen to start.
fn marked_blocks(body: &Body) -> BlockSet {
    let mut marked = BlockSet::new();
    for (id, block) in body.blocks.iter_enumerated() {
        let (flow, is_below) = (body.flow(id), is_next_below(body, id));
        marked.extend(flow.targets().filter_map(|target| target.inside()));
        if flow.falls_through() && (!is_below || matches!(flow, Flow::AnyOf { .. })) {
            marked.extend(block.next.inside());
        }
        match flow {
            Flow::AnyOf { .. } => marked.extend(block.below),
            Flow::Next if is_below => {
                marked.extend(block.below.filter(|&below| !body.blocks[below].is_implied))
            }
            _ => {}
        }
        if !block.is_implied && body.each(id).all(|id| body.statements[id].is_blank()) {
            marked.insert(id);
        }
    }
    marked
}

/// `then` for `.then`, `D_12` for `<D.12>`, `N7` for `7`.
fn readable(label: &str) -> String {
    let label = label.trim_matches(['.', '<', '>']);
    let plain = label.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    match plain.starts_with(|c: char| c.is_ascii_alphabetic()) {
        _ if is_word(label) && !label.eq_ignore_ascii_case("label") => label.into(),
        true if !label.eq_ignore_ascii_case("label") => plain,
        _ => format!("N{plain}"),
    }
}
