//! What a block or a statement does to a set.

use tacflow::dataflow::{Constants, Def, Side};
use tacflow::ir::{Action, Function, Place, StmtId, VarId};
use tacflow::lesson::Topic;
use tacflow::solved::Solved;

use super::Check;
use super::passes::TOP;
use super::scene::{Ids, Said, ids, members};
use super::tour::Answer;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("Every set starts empty, and {} {is|are} live at exit.",
        |s| s.ids(0) == members(&s.study.liveness.at_exit) && s.blocks_where(|block| !s.after_visits(0, block, Side::In).is_empty()).is_empty()),
    ("{} holds what a block reads before writing it, and {} what it writes {}.",
        |s| (s.words(2) == "anywhere") == (s.study.options.def == Def::Anywhere)),
    ("{} reads {} before any write of its own, and writes {}.",
        |s| s.is_subject(s.number(0)) && s.ids(1) == s.exposed(&s.subject(), Function::named_reads) && s.ids(2) == s.writes()),
    ("{} names no value from outside itself, and writes {}.",
        |s| s.is_subject(s.number(0)) && s.exposed(&s.subject(), Function::named_reads).is_empty() && s.ids(1) == s.writes()),
    ("It may read {} without naming {it|them}, which counts for {}.",
        |s| s.ids(0).is_subset(&s.uses()) && s.ids(0).is_disjoint(&s.exposed(&s.subject(), Function::named_reads))),
    ("It reads {} only after writing {it|them}, which does not count for {}.",
        |s| s.ids(0).is_disjoint(&s.uses()) && s.ids(0).is_subset(&(&s.writes() & &s.any_of(&s.subject(), Function::named_reads)))),
    ("{} {is|are} read first, and so not in {}.", |s| s.ids(0).is_subset(&s.uses()) && s.ids(0).is_disjoint(&s.defs())),
    ("{} {is|are} read first and then written, and so in both.", |s| s.ids(0) == &s.uses() & &s.defs()),
    ("{} {is|are} written only along its true edge, and so not in {}.", |s| {
        let last = &s.function.statements[s.cfg.blocks[s.current()].last];
        s.ids(0).is_subset(&members(&last.effects().unwrap().binds)) && s.ids(0).is_disjoint(&s.defs())
    }),
    ("{} reads {} and writes {}.",
        |s| s.id(0) == s.lit() && s.ids(1) == s.any_of(&[s.lit()], Function::named_reads) && s.ids(2) == s.writes()),
    ("It may read {} through {}.", |s| s.all(0, |var| s.reads_through(s.lit(), var, s.words(1)))),
    ("The block has already written {}, so that read does not count for {}.", |s| {
        let above: Vec<_> = s.cfg.blocks[s.current()].statements().filter(|&id| id < s.lit()).collect();
        s.ids(0).is_subset(&s.any_of(&above, Function::writes)) && s.ids(0).is_disjoint(&s.uses())
    }),
    ("{} needs {}.", |s| s.is_subject(s.number(0)) && s.ids(1) == s.exposed(&s.subject(), Function::reads)),
    ("It writes {} before any read, so {that is|those are} not live above it.",
        |s| s.ids(0).is_subset(&(&s.writes() - &s.exposed(&s.subject(), Function::reads))) && s.ids(0).is_disjoint(&s.passing()[1])),
    ("It leaves {} alone, so {that stays|those stay} live.",
        |s| s.survives() && s.ids(0).is_disjoint(&s.any_of(&s.subject(), Function::possible_writes))),
    ("It is not certain to write {}, so {that stays|those stay} live.", |s| s.survives()),

    ("{} generates nothing and kills nothing.", |s| s.is_subject(s.number(0)) && s.generated().is_empty() && s.killed().is_empty()),
    ("{} {} {}.", |s| s.is_subject(s.number(0)) && s.does(1)),
    ("{} {} {}, and {} {}.", |s| s.is_subject(s.number(0)) && s.does(1) && s.does(3)),
    ("{} kills nothing that arrives.", |s| s.is_subject(s.number(0)) && s.passing()[0].is_subset(&s.passing()[1])),
    ("No path has reached {} yet.", |s| s.is_subject(s.number(0)) && s.passing()[0].contains(&TOP)),
    ("{} folds to {}", |s| {
        let Action::Assign(Place::Var(var), _) = s.statement(0).action else { return false };
        s.constant(var, &s.carry(&[s.id(0)], s.arriving_at(s.id(0)))) == Some(s.number(1))
    }),
    ("{} does not fold, since {} {is|are} not constant there.", |s| s.is_held_up(s.id(0), 1, &s.arriving_at(s.id(0)))),
];

impl<'a> Said<'a> {
    fn writes(&self) -> Ids {
        self.any_of(&self.subject(), Function::writes)
    }

    fn uses(&self) -> Ids {
        members(&self.study.liveness.locals[self.current()].uses)
    }

    fn defs(&self) -> Ids {
        members(&self.study.liveness.locals[self.current()].defs)
    }

    /// What gets to statement `id` in this visit.
    fn arriving_at(&self, id: StmtId) -> Ids {
        let is_passed = |other: &StmtId| if self.is_forward() { *other < id } else { *other > id };
        let passed: Vec<_> =
            self.cfg.blocks[self.current()].statements().filter(is_passed).collect();
        self.carry(&passed, self.read(self.visits() - 1, self.current(), self.meeting_side()))
    }

    /// What gets to the subject in this visit, and what leaves it.
    fn passing(&self) -> [Ids; 2] {
        let subject = self.subject();
        let arriving =
            self.arriving_at(subject[if self.is_forward() { 0 } else { subject.len() - 1 }]);
        let handlers = self.cfg.handlers(self.current()).filter(|_| !self.is_forward());
        let caught =
            handlers.flat_map(|block| self.read(self.visits() - 1, block, Side::In)).collect();
        [&arriving | &caught, &self.carry(&subject, arriving) | &caught]
    }

    fn survives(&self) -> bool {
        self.ids(0).is_disjoint(&self.writes())
            && self.passing().iter().all(|set| self.ids(0).is_subset(set))
    }

    pub fn solved(&self) -> &'a Solved {
        let Answer::Facts(solved) = self.answer else { panic!("this topic has no facts") };
        solved
    }

    fn generated(&self) -> Ids {
        let mut subject = self.subject();
        if !self.is_forward() {
            subject.reverse();
        }
        subject.into_iter().fold(Ids::new(), |set, id| {
            let effect = self.solved().rules.effect(id);
            &(&set - &members(&effect.killed)) | &members(&effect.generated)
        })
    }

    /// What the subject can kill or, in a visit, what it does.
    fn killed(&self) -> Ids {
        if self.visits() > 0 {
            return &self.passing()[0] - &self.passing()[1];
        }
        if self.topic == Topic::Constants {
            let mut subject = self.subject();
            subject.retain(|&id| !matches!(self.function.statements[id].action, Action::Phi(..)));
            let written = &self.any_of(&subject, Function::writes)
                | &self.any_of(&subject, Function::possible_writes);
            return ids(written.into_iter().map(|var| Constants::any(var.into())));
        }
        let effects = self.subject().into_iter().map(|id| self.solved().rules.effect(id));
        let killed = effects.flat_map(|effect| members(&effect.killed)).collect();
        if self.is_forward() { &killed - &self.generated() } else { killed }
    }

    /// Whether the subject does what a verb says to the facts that follow it.
    fn does(&self, verb: usize) -> bool {
        let generates = ["makes", "computes", "sets"].contains(&self.words(verb));
        self.ids(verb + 1) == if generates { self.generated() } else { self.killed() }
    }

    pub fn constant(&self, var: VarId, facts: &Ids) -> Option<usize> {
        facts.iter().copied().find(|&fact| self.solved().facts[fact].var == Some(var))
    }

    /// Whether `id` reads the variables of a noun, none has a constant, and nor has its result.
    pub fn is_held_up(&self, id: StmtId, noun: usize, arriving: &Ids) -> bool {
        let leaving = self.carry(&[id], arriving.clone());
        let is_unknown = |var| self.constant(var, arriving).is_none();
        self.all(noun, |var| self.function.named_reads(id).contains(var) && is_unknown(var))
            && self.function.writes(id).iter().all(|var| self.constant(var, &leaving).is_none())
    }
}
