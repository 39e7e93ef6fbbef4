//! One card of facts for a block, and why one block does or does not dominate another.

use super::Graph;
use crate::cfg::{self};
use crate::ir::{BlockId, BlockSet};
use crate::lesson::engine::prose::{called, estimate};
use crate::lesson::engine::{
    Absent, Card, CardLine, Naming, Noun, Selection, SetView, Spotlight, Tone, block_card, say,
};

/// The length of the longest tag that a card puts on a block.
pub const LONGEST_TAG: usize = "dominated".len();

/// A click on a member of the set asks whether that member dominates `block`. Without the offset,
/// a selection asks whether its block dominates its member.
pub fn about_dominators_of(block: BlockId) -> Selection {
    Selection { offset: Some(0), ..block.into() }
}

impl Graph {
    pub(super) fn card(&self, selection: Selection) -> Option<Card> {
        let cfg = &self.study.cfg;
        let block = selection.block_in(cfg)?;
        let mut card = self.facts(block);
        if let Some(other) =
            selection.member.filter(|&other| other < cfg.blocks.len()).map(BlockId::new)
        {
            let (a, b) = if selection.offset.is_some() { (other, block) } else { (block, other) };
            card = Card { lines: card.lines.split_off(3), ..self.why(a, b) };
            card.lines.truncate(4);
        }
        Some(card)
    }

    fn facts(&self, block: BlockId) -> Card {
        let study = &*self.study;
        let cfg = &study.cfg;
        let strictly: BlockSet = self.dominators.dominated(block).iter().skip(1).copied().collect();
        let mut dominated = strictly.clone();
        dominated.union_with(&self.dominators.chain(block).take(1).collect());
        let others = cfg.blocks.indices().collect::<BlockSet>().minus(&dominated);
        let set = |set: &BlockSet| study.body.view(set, SetView::FULL).selecting(block);

        let in_loop = self.loops.innermost[block].map(|id| &self.loops.natural[id]).map(|found| {
            match found.header == block {
                true => format!("it is the header of a loop at depth {}", found.depth),
                false => format!(
                    "not a header; in the loop of {}, at depth {}",
                    called(study, found.header),
                    found.depth
                ),
            }
        });
        let in_cycle = self.loops.irreducible.iter().any(|cycle| cycle.blocks.contains(block));
        let in_loop = in_loop.unwrap_or_else(|| "in no natural loop".into())
            + if in_cycle { "; on an irreducible cycle" } else { "" };
        let join = match self.post.immediate(block) {
            _ if cfg.blocks[block].ways_out() < 2 => "it does not branch".into(),
            None if !self.post.has(block) => "no path from it leaves the function".into(),
            None => "no block lies on all its ways to the exit".into(),
            Some(join) if self.dominators.dominates(block, join) => {
                format!("{}, which it dominates", called(study, join))
            }
            Some(join) => format!("{}, which it does not dominate", called(study, join)),
        };

        let mut card = block_card(study, block, &Absent::default());
        card.lines.extend([
            CardLine::new(
                "its dominators",
                study
                    .body
                    .view(&self.dominators.set(block), SetView::FULL)
                    .selecting(about_dominators_of(block)),
            ),
            CardLine::new("dominates", set(&dominated)),
            CardLine::new("strictly dominates", set(&strictly)),
            CardLine::new("does not dominate", set(&others)),
            CardLine::new("frontier", set(&self.frontiers[block])),
            CardLine::new("loop", in_loop),
            CardLine::new("branches join at", join),
            CardLine::new("frequency", self.frequency(block)),
        ]);
        card.text =
            "What it dominates is shaded, and its frontier is outlined. Pick a block to ask why."
                .into();
        card.spotlight = self.dominion(block).with_blocks([block], Tone::Evidence);
        card
    }

    /// Shades what `block` dominates, and outlines its frontier.
    pub(super) fn dominion(&self, block: BlockId) -> Spotlight {
        let (dominated, frontier) = (self.dominators.dominated(block), &self.frontiers[block]);
        let tags = dominated
            .iter()
            .map(|&other| (other, if other == block { "itself" } else { "dominated" }));
        let tags = tags
            .chain(frontier.iter().map(|other| (other, "frontier")))
            .map(|(other, tag)| (other, tag.into()));
        Spotlight {
            shaded: dominated.iter().copied().collect(),
            tags: tags.collect(),
            ..Spotlight::default()
        }
        .with_blocks(frontier.iter(), Tone::Source)
    }

    /// A block's frequency, marked if it is not what the heuristics alone would give.
    pub(super) fn frequency(&self, block: BlockId) -> String {
        let frequencies = &self.frequencies;
        let mark = match (frequencies.is_saturated(block), frequencies.capped[block]) {
            (true, _) => " saturated",
            (_, true) => " capped",
            _ => "",
        };
        estimate(frequencies.of_block[block]) + mark
    }

    fn why(&self, a: BlockId, b: BlockId) -> Card {
        let study = &*self.study;
        let (first, second) = (called(study, a), called(study, b));
        let detour = cfg::path_avoiding(&study.cfg, study.cfg.entry(), a, |block| block == b);
        let mut spotlight =
            Spotlight::default().with_blocks([a], Tone::Source).with_blocks([b], Tone::Evidence);
        let text = match detour {
            _ if !study.cfg.blocks[b].reachable => {
                say!(study, "{} is unreachable, and so has no dominators.", b)
            }
            Some(edges) => {
                let text = say!(
                    study,
                    "{} is a path from the entry that avoids {}.",
                    Noun::path(study, study.cfg.entry(), &edges),
                    a
                );
                let blocks = study.cfg.blocks_along(study.cfg.entry(), &edges);
                spotlight =
                    spotlight.with_blocks(blocks, Tone::Evidence).with_edges(edges, Tone::Evidence);
                text
            }
            None if a == b => {
                "Every block dominates itself. It does not strictly dominate itself: that takes \
                       two different blocks."
                    .into()
            }
            None => say!(
                study,
                "Every path from the entry to {} passes through {}. They are different blocks, so \
                 it dominates it strictly.",
                b,
                a
            ),
        };
        let verb = if self.dominators.dominates(a, b) { "does" } else { "doesn't" };
        Card { title: format!("Why {verb} {first} dominate {second}?"), spotlight, ..text.into() }
    }
}
