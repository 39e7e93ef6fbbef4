//! Unreachable code, jumps to jumps, and blocks that can be one.

use super::evidence;
use crate::ir::{BlockSet, Rewrite, StmtId, Target};
use crate::lesson::engine::prose::{called, opening, place};
use crate::lesson::engine::{
    About, Card, Group, Narration, Needs, Noun, Optimisation, Spotlight, Tone, Topic, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::cleanup::{Reason, clean_up, passes_on, sole_way};

pub const TOPIC: Topic = super::topic::<Rewrite<Reason>>("cleanup", ABOUT, Needs::NoPhis);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "Translation and other passes leave jumps and blocks that do nothing.",
    keywords: "cleanup unreachable code jump threading jumps to jumps merge blocks peephole simplify",
    examples: &["tangled.tac", "unreachable.tac"],
    terms: &[],
};

impl Optimisation for Rewrite<Reason> {
    type Reason = Reason;

    const TITLE: &str = "Jumps and blocks";
    const PURPOSE: &str = "A block that cannot be reached goes, and so does a jump that is not needed. Two \
        blocks that always run together become one.";
    const NOTHING: &str = "no needless jump or block";
    const QUESTION: &str = "Which jump or block is not needed?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        clean_up(&study.body)
    }

    fn rewrite(&self) -> &Self {
        self
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        let on_line = |id, what, text| {
            Narration::new(opening(&format!("{} {what}", place(now, id))), text)
                .lighting(evidence::on(now, id, Vec::new()))
        };
        let on_blocks = |block, other, title: String, text| {
            let spotlight = Spotlight::on(block).with_blocks([other], Tone::Evidence);
            Narration::new(opening(&title), text)
                .lighting(spotlight.meaning(Tone::Evidence, "the reason"))
        };
        match self.reasons[entry] {
            Reason::Unreachable(block) => {
                let rest = (entry + 1..self.reasons.len())
                    .take_while(|&it| self.log.entries[it].continues);
                let lost = rest.filter_map(|it| {
                    if let Reason::Unreachable(it) = self.reasons[it] { Some(it) } else { None }
                });
                unreachable(now, &lost.chain([block]).collect())
            }
            Reason::Bypass(block, idle) => {
                let text = say!(
                    now,
                    "{} leads to {}, which only passes control on, so it can go straight there.",
                    block,
                    idle
                );
                on_blocks(
                    block,
                    idle,
                    format!("{} can skip {}", called(now, block), called(now, idle)),
                    text,
                )
            }
            Reason::SameWays(id) => on_line(
                id,
                "need not test",
                say!(now, "{} goes to the same place either way, and its test can do no harm.", id),
            ),
            Reason::Turn(id, skipped) => on_line(
                id,
                "jumps over a jump",
                say!(
                    now,
                    "{} either goes to {}, which only jumps on, or just past it. The opposite test does the same.",
                    id,
                    skipped
                ),
            ),
            Reason::Below(id) => {
                on_line(id, "need not jump", say!(now, "{} jumps to what comes next anyway.", id))
            }
            Reason::Merge(block, second) => {
                let text = say!(
                    now,
                    "{} always goes on to {}, which has no other way in, so the two can be one.",
                    block,
                    second
                );
                on_blocks(
                    block,
                    second,
                    format!("{} takes in {}", called(now, block), called(now, second)),
                    text,
                )
            }
        }
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        let (Study { body, cfg, .. }, block) = (now, now.body.homes[id]);
        let merging = match sole_way(body, block) {
            Some(Target::At(next)) if cfg.ways_in(next) == 1 => return None,
            Some(Target::At(next)) => say!(
                now,
                "{} has {} in, so it cannot become part of {}.",
                next,
                Noun::count(cfg.ways_in(next), "way"),
                block
            ),
            _ if cfg.blocks[block].outgoing.is_empty() => {
                say!(now, "{} leads to no other block.", block)
            }
            _ => {
                say!(now, "{} ends in a choice of ways, so no block can become part of it.", block)
            }
        };
        let targets = body.statements[id].flow.targets().filter_map(|to| to.inside());
        let busy: BlockSet = targets.filter(|&to| passes_on(body, to).is_none()).collect();
        let jumping = say!(now, "A jump to {} cannot be made to skip {it|them}.", &busy);
        Some(say!(now, "{} can be reached from the entry.", block).and(jumping).and(merging).into())
    }
}

/// The step that removes some blocks that cannot be reached.
pub fn unreachable(now: &Study, lost: &BlockSet) -> Narration {
    let text =
        say!(now, "No path from the entry leads to {}, so nothing in {it|them} can run.", lost);
    let spotlight = Spotlight { current: lost.iter().next(), ..Spotlight::default() };
    Narration::new("Unreachable code", text)
        .lighting(spotlight.with_blocks(lost.iter(), Tone::Current))
}
