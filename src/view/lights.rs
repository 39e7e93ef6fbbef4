//! What a step and a card light up, merged and ready to look up.

use std::collections::HashMap;

use crate::cfg::EdgeId;
use crate::ir::{BitSet, BlockId, BlockSet, Body, Span, StmtId};
use crate::lesson::{Absent, Card, Narration, Tone};

#[derive(Debug, Default)]
pub struct Lights<'a> {
    pub current: Option<BlockId>,
    /// The statement to keep in view, where the step is about one.
    pub current_statement: Option<StmtId>,
    pub blocks: HashMap<BlockId, Tone>,
    pub edges: HashMap<EdgeId, (Tone, Option<&'a str>)>,
    pub statements: HashMap<StmtId, Tone>,
    pub source: Option<Span>,
    pub meanings: Vec<(Tone, &'static str)>,
    pub struck: BitSet<StmtId>,
    pub faint: BitSet<EdgeId>,
    pub shaded: BlockSet,
    pub tags: HashMap<BlockId, &'a str>,
    pub regions: usize,
    pub absent: Absent,
}

impl<'a> Lights<'a> {
    /// Where both light the same thing, the card wins, since the user asked for it. The current
    /// block always stays the current block.
    pub fn of(narration: &'a Narration, card: Option<&'a Card>) -> Self {
        let step = &narration.spotlight;
        let current_statement = step.current.and(step.statements.first().copied());
        let mut lights = Self {
            current: step.current,
            current_statement,
            absent: step.absent.clone(),
            regions: step.regions,
            struck: step.struck.clone(),
            faint: step.faint.clone(),
            meanings: step.meanings.clone(),
            source: step.source,
            ..Self::default()
        };
        let spotlights = [(step, Tone::Current)]
            .into_iter()
            .chain(card.map(|card| (&card.spotlight, Tone::Evidence)));
        for (spotlight, tone) in spotlights {
            if !spotlight.shaded.is_empty() {
                lights.shaded = spotlight.shaded.clone();
                lights.tags =
                    spotlight.tags.iter().map(|(block, tag)| (*block, tag.as_str())).collect();
            }
            lights.blocks.extend(spotlight.blocks.iter().copied());
            lights.edges.extend(
                spotlight
                    .edges
                    .iter()
                    .map(|(edge, tone, caption)| (*edge, (*tone, caption.as_deref()))),
            );
            lights
                .statements
                .extend(spotlight.evidence.iter().map(|&statement| (statement, Tone::Evidence)));
            lights
                .statements
                .extend(spotlight.statements.iter().map(|&statement| (statement, tone)));
        }
        if let Some(Card { spotlight, .. }) = card {
            // A tone that the card uses too has more than the step's meaning.
            let is_shared = |tone| spotlight.blocks.iter().any(|&(_, own)| own == tone);
            lights.meanings.retain(|&(tone, _)| tone != Tone::Evidence && !is_shared(tone));
        }
        lights.blocks.extend(step.current.map(|block| (block, Tone::Current)));
        lights
    }

    /// The line of the text to keep in view.
    pub fn line(&self, body: &Body) -> Option<usize> {
        let leader = self.current.and_then(|block| body.blocks[block].leader);
        let mut statements = self.current_statement.into_iter().chain(leader);
        statements.find_map(|id| Some(body.origin(id)?.line))
    }
}
