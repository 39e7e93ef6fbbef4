//! Loop rotation.

use crate::ir::{Rewrite, StmtId};
use crate::lesson::engine::prose::called;
use crate::lesson::engine::{
    About, Card, Group, Narration, Needs, Optimisation, Prose, Spotlight, Tone, Topic, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::rotate::{MOST_STATEMENTS, Obstacle, Rotation, plan, rotate_loops};

pub const TOPIC: Topic = super::topic::<Rewrite<Rotation>>("rotate", ABOUT, Needs::NoPhis);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "A loop that is tested at its bottom is sure to run its body, so work can move out of that.",
    keywords: "rotate loop inversion while do repeat guard landing pad",
    examples: &["while.tac"],
    terms: &[],
};

impl Optimisation for Rewrite<Rotation> {
    type Reason = Rotation;

    const TITLE: &str = "Loop rotation";
    const PURPOSE: &str = "A loop's test is copied to its bottom, and the original is left in front as a \
        guard. A run tests as often as before, and the body now runs whenever the loop is entered.";
    const NOTHING: &str = "no loop that is tested at its top";
    const QUESTION: &str = "Which loop is tested at its top, and where does the copy go?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        rotate_loops(&study.cfg)
    }

    fn rewrite(&self) -> &Self {
        self
    }

    fn phase(&self, _entry: usize) -> String {
        "Loops".into()
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        let Rotation { test, body, latches } = &self.reasons[entry];
        let text = say!(
            now,
            "{} {decides|decide} whether to leave the loop or go on to {}. The way back from {} now goes \
             to a copy of that test, so the loop starts at {1}.",
            test.clone(),
            *body,
            latches.clone()
        );
        let spotlight = Spotlight::default().with_blocks(test.iter().copied(), Tone::Evidence);
        let spotlight =
            Spotlight { current: Some(*body), ..spotlight.meaning(Tone::Evidence, "the guard") };
        Narration::new(format!("The loop at {} turns round", called(now, test[0])), text)
            .lighting(spotlight)
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        let loops = now.loops();
        let Some(innermost) = loops.innermost[now.body.homes[id]] else {
            return Some(in_no_loop(now, id).into());
        };
        let header = loops.natural[innermost].header;
        Some(Card::from(match plan(&now.cfg, &loops, innermost).err()? {
            Obstacle::TestedBelow(latch) => say!(
                now,
                "The loop at {} is tested at its bottom: {} can go round or leave it.",
                header,
                latch
            ),
            Obstacle::NoTest => say!(
                now,
                "The loop at {} does not start with a test that leaves it or else goes on to one block.",
                header
            ),
            Obstacle::TooLong(size) => say!(
                now,
                "The test of the loop at {} has {} statements, and no more than {} are copied.",
                header,
                size,
                MOST_STATEMENTS
            ),
        }))
    }
}

/// Says that a statement is in no loop.
pub fn in_no_loop(now: &Study, id: StmtId) -> Prose {
    say!(now, "{} is in no natural loop.", id)
}
