//! What can be asked, and in which order.

use super::Key;
use crate::dataflow::{Side, Update};
use crate::ir::BlockId;
use crate::lesson::Stage;
use crate::study::Words;

/// One set that can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    /// The lines of the leaders.
    Leaders,
    /// A block's use.
    Use(BlockId),
    /// A block's def.
    Def(BlockId),
    /// A block's in or out: in the end, or after a pass, counted from 0.
    Live(Option<usize>, BlockId, Side),
    /// A block's dominators.
    Dominators(BlockId),
}

impl Slot {
    /// The block that it is about.
    pub fn block(self) -> Option<BlockId> {
        match self {
            Self::Leaders => None,
            Self::Use(block)
            | Self::Def(block)
            | Self::Live(_, block, _)
            | Self::Dominators(block) => Some(block),
        }
    }

    /// What it is called.
    pub fn word(self, words: Words) -> &'static str {
        match self {
            Self::Leaders => "leaders",
            Self::Use(_) => words.names()[0],
            Self::Def(_) => words.names()[1],
            Self::Live(.., side) => side.name(),
            Self::Dominators(_) => "dom",
        }
    }
}

impl Key {
    /// The questions of a stage. A pass is asked only once the one before it is done, since their number is part of the answer.
    pub fn questions(&self, stage: Stage, is_done: &dyn Fn(Slot) -> bool) -> Vec<Slot> {
        let (blocks, schedule) = (self.study.cfg.blocks.indices(), &self.live.trace.schedule);
        let sides = match self.study.options.update {
            Update::OutFirst => [Side::Out, Side::In],
            Update::InFirst => [Side::In, Side::Out],
        };
        match (stage, schedule.passes()) {
            (Stage::Leaders, _) => vec![Slot::Leaders],
            (Stage::Locals, _) => {
                blocks.flat_map(|block| [Slot::Use(block), Slot::Def(block)]).collect()
            }
            (Stage::Dominators, _) => blocks.map(Slot::Dominators).collect(),
            (Stage::Final | Stage::Questions, _) | (Stage::Passes, None) => blocks
                .flat_map(|block| [Side::In, Side::Out].map(|side| Slot::Live(None, block, side)))
                .collect(),
            (Stage::Passes, Some(passes)) => {
                let pass = |pass| {
                    let sets = move |&block| sides.map(|side| Slot::Live(Some(pass), block, side));
                    schedule.blocks().iter().flat_map(sets)
                };
                let finished = (0..passes - 1).take_while(|&done| pass(done).all(is_done)).count();
                (0..=finished).flat_map(pass).collect()
            }
        }
    }
}
