//! The attempts at the topics that are practised in stages: leaders, live variables and dominators.

use std::collections::BTreeMap;

use super::{Attempt, Request};
use crate::lesson::Stage;
use crate::practice::{Answers, Key, Names, Slot, members};
use crate::study::Words;

pub struct Staged<'a> {
    key: &'a Key,
    attempts: BTreeMap<&'a str, &'a Attempt>,
}

impl<'a> Staged<'a> {
    pub fn of(key: &'a Key, request: &'a Request) -> Self {
        Self { key, attempts: request.attempts.iter().map(|(id, it)| (&**id, it)).collect() }
    }

    /// Its key among the attempts, which is the same in any words.
    pub fn id(&self, slot: Slot) -> String {
        self.key.name_in(Words::default(), slot)
    }

    pub fn attempt(&self, slot: Slot) -> Option<&Attempt> {
        self.attempts.get(&*self.id(slot)).copied()
    }

    pub fn given(&self, slot: Slot) -> Option<Names> {
        let attempt = self.attempt(slot).filter(|it| it.checked || !it.text.is_empty())?;
        Some(self.key.understood(slot, &members(&attempt.text)))
    }

    /// Whether it has been checked, and is right.
    pub fn is_done(&self, slot: Slot) -> bool {
        self.attempt(slot).is_some_and(|it| it.checked)
            && self.given(slot) == Some(self.key.set(slot))
    }

    pub fn questions(&self, stage: Stage) -> Vec<Slot> {
        self.key.questions(stage, &|slot| self.is_done(slot))
    }

    /// The answers so far. In a stage or a pass that has been begun, a blank box is the empty set, but
    /// a blank final set leaves the last pass to speak for it.
    pub fn answers(&self) -> Answers {
        let pass = |slot: &Slot| if let Slot::Live(pass, ..) = slot { *pass } else { None };
        let mut answers = Answers::new();
        for stage in [Stage::Leaders, Stage::Locals, Stage::Passes, Stage::Final, Stage::Dominators]
        {
            let has_passes = answers.keys().any(|slot| pass(slot).is_some());
            for group in self.questions(stage).chunk_by(|a, b| pass(a) == pass(b)) {
                let is_begun = group.iter().any(|&slot| self.given(slot).is_some());
                let blank = (is_begun && !(stage == Stage::Final && has_passes)).then(Names::new);
                let answer = |&slot: &Slot| Some((slot, self.given(slot).or(blank.clone())?));
                answers.extend(group.iter().filter_map(answer));
            }
        }
        answers
    }
}
