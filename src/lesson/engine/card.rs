//! The card that any block has.

use super::prose::{self, called, opening, or_none};
use super::{Absent, Card, CardLine, Spotlight, Tone};
use crate::cfg::EdgeId;
use crate::ir::{BlockId, Listed};
use crate::study::Study;

/// The lines of a block: `4–5`.
pub fn extent(Study { body, .. }: &Study, block: BlockId) -> String {
    let mut listed = body.each(block).filter_map(|id| body.origin(id));
    match [listed.clone().next(), listed.next_back()].map(|line| line.map(Listed::known_as)) {
        [Some(first), Some(last)] if first != last => format!("{first}–{last}"),
        [only, _] => or_none(only.unwrap_or_default()),
    }
}

/// Where a block is, and what it is joined to by the edges that are not `absent`.
pub fn block_card(study: &Study, id: BlockId, absent: &Absent) -> Card {
    let (cfg, node) = (&study.cfg, &study.cfg.blocks[id]);
    let present = |edges: &[EdgeId]| {
        let edges = edges.iter().filter(|&&edge| !absent.edges.contains(edge));
        edges.map(|&edge| &cfg.edges[edge]).collect::<Vec<_>>()
    };
    let entry = (absent.entry(&study.body) == Some(id)).then(|| "the entry".into());
    let exit = (node.can_exit() && !absent.exits.contains(id)).then(|| "the exit".into());
    let predecessors = present(&node.incoming).into_iter().map(|edge| called(study, edge.from));
    let successors = present(&node.outgoing).into_iter().map(|edge| called(study, edge.to));
    let lines = vec![
        CardLine::new("lines", extent(study, id)),
        CardLine::new("predecessors", or_none(prose::list(entry.into_iter().chain(predecessors)))),
        CardLine::new("successors", or_none(prose::list(successors.chain(exit)))),
    ];
    let spotlight = Spotlight::default().with_blocks([id], Tone::Evidence);
    Card { title: opening(&called(study, id)), lines, spotlight, ..Card::default() }
}
