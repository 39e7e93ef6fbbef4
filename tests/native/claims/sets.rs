//! What a block or a statement does to a set.

use tacflow::dataflow::Summarised;
use tacflow::dataflow::{Def, Facts, Side};
use tacflow::ir::{Action, Body, Place, StmtId, VarId};

use super::Check;
use super::scene::{Ids, Said, ids, members};
use super::tour::Answer;
use super::values::{UNREACHED, variable};
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("Every set starts empty, and {} {is|are} live at exit.",
        |s| s.ids(0) == members(&s.study.at_exit.minus(&s.study.ignored)) && s.blocks_where(|block| !s.after_visits(0, block, Side::In).is_empty()).is_empty()),
    ("So the value of {} must be kept on the way into {}, and no other line needs it.", |s| s.ids(1) == ids(s.body.statements.indices().filter(|&id| !s.body.statements[id].is_blank() && s.live_at(s.before(id)).contains(s.var(0))))),
    ("{} holds what a block reads before writing it, and {} what it writes {}.",
        |s| (s.words(2) == "anywhere") == (s.study.options.def == Def::Anywhere)),
    ("{} reads {} before any write of its own, and writes {}.",
        |s| s.is_subject(s.number(0)) && s.ids(1) == s.exposed(&s.subject(), Body::named_reads) && s.ids(2) == s.writes()),
    ("{} names no value from outside itself, and writes {}.",
        |s| s.is_subject(s.number(0)) && s.exposed(&s.subject(), Body::named_reads).is_empty() && s.ids(1) == s.writes()),
    ("It may read {} without naming {it|them}, which counts for {}.",
        |s| s.ids(0).is_subset(&s.uses()) && s.ids(0).is_disjoint(&s.exposed(&s.subject(), Body::named_reads))),
    ("It reads {} only after writing {it|them}, which does not count for {}.",
        |s| s.ids(0).is_disjoint(&s.uses()) && s.ids(0).is_subset(&(&s.writes() & &s.any_of(&s.subject(), Body::named_reads)))),
    ("{} {is|are} read first, and so not in {}.", |s| s.ids(0).is_subset(&s.uses()) && s.ids(0).is_disjoint(&s.defs())),
    ("{} {is|are} read first and then written, and so in both.", |s| s.ids(0) == &s.uses() & &s.defs()),
    ("{} {is|are} written only along its true edge, and so not in {}.", |s| {
        let last = &s.body.statements[s.body.last(s.current()).unwrap()];
        s.ids(0).is_subset(&members(&last.summary().unwrap().binds)) && s.ids(0).is_disjoint(&s.defs())
    }),
    ("{} reads {} and writes {}.",
        |s| s.id(0) == s.lit() && s.ids(1) == s.any_of(&[s.lit()], Body::named_reads) && s.ids(2) == s.writes()),
    ("It may read {} through {}.", |s| s.all(0, |var| s.reads_through(s.lit(), var, s.words(1)))),
    ("The block has already written {}, so that read does not count for {}.", |s| {
        let above: Vec<_> = s.body.each(s.current()).filter(|&id| id < s.lit()).collect();
        s.ids(0).is_subset(&s.any_of(&above, Body::writes)) && s.ids(0).is_disjoint(&s.uses())
    }),
    ("{} needs {}.", |s| s.is_subject(s.number(0)) && s.ids(1) == s.exposed(&s.subject(), Body::reads)),
    ("It writes {} before any read, so {that is|those are} not live above it.",
        |s| s.ids(0).is_subset(&(&s.writes() - &s.exposed(&s.subject(), Body::reads))) && s.ids(0).is_disjoint(&s.passing()[1])),
    ("It leaves {} alone, so {that stays|those stay} live.",
        |s| s.survives() && s.ids(0).is_disjoint(&s.any_of(&s.subject(), Body::possible_writes))),
    ("It is not certain to write {}, so {that stays|those stay} live.", |s| s.survives()),

    ("{} generates nothing and kills nothing.", |s| s.is_subject(s.number(0)) && s.generated().is_empty() && s.killed().is_empty()),
    ("{} {} {}.", |s| s.is_subject(s.number(0)) && s.does(1)),
    ("{} {} {}, and {} {}.", |s| s.is_subject(s.number(0)) && s.does(1) && s.does(3)),
    ("{} kills nothing that arrives.", |s| s.is_subject(s.number(0)) && s.passing()[0].is_subset(&s.passing()[1])),
    ("No path has reached {} yet.", |s| s.is_subject(s.number(0)) && s.passing()[0].contains(&UNREACHED)),
    ("{} folds to {}", |s| matches!(s.statement(0).action, Action::Assign(Place::Var(_), _)) && s.makes_constant()),
    ("{} leaves {}", |s| s.makes_constant()),
    ("{} does not fold, since {} {is|are} not constant there.", |s| s.is_held_up(s.id(0), 1, &s.arriving_at(s.id(0)))),
];

impl<'a> Said<'a> {
    /// Whether the statement of a claim gives its variable the value that is said.
    fn makes_constant(&self) -> bool {
        let after = self.carry(&[self.id(0)], self.arriving_at(self.id(0)));
        self.statement(0).assigned().any(|var| var == self.var(1))
            && self.named_in(1, &after).is_some()
    }

    fn writes(&self) -> Ids {
        self.any_of(&self.subject(), Body::writes)
    }

    fn uses(&self) -> Ids {
        members(&self.live.analysis.local(self.current()).generated)
    }

    fn defs(&self) -> Ids {
        members(&self.live.analysis.local(self.current()).killed)
    }

    /// What gets to statement `id` in this visit.
    pub fn arriving_at(&self, id: StmtId) -> Ids {
        let place = |id| self.before(id).offset;
        let is_passed = |&other: &StmtId| {
            if self.is_forward() { place(other) < place(id) } else { place(other) > place(id) }
        };
        let passed: Vec<_> = self.body.each(self.current()).filter(is_passed).collect();
        self.carry(&passed, self.read(self.visits() - 1, self.current(), self.meeting_side()))
    }

    /// What gets to the subject in this visit, and what leaves it.
    pub fn passing(&self) -> [Ids; 2] {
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

    pub fn solved(&self) -> &'a Facts {
        let Answer::Facts(solved) = self.answer else { panic!("this topic has no facts") };
        solved
    }

    fn generated(&self) -> Ids {
        let mut subject = self.subject();
        if !self.is_forward() {
            subject.reverse();
        }
        subject.into_iter().fold(Ids::new(), |set, id| match self.answer {
            Answer::Values(_) => {
                let written = self.body.writes(id).plus(&self.body.possible_writes(id));
                let kept = set.into_iter().filter(|&fact| {
                    !written.contains(variable(fact)) || self.body.statements[id].is_phi()
                });
                kept.chain(self.carry(&[id], Ids::new())).collect()
            }
            _ => self.carry(&[id], set),
        })
    }

    /// What the subject can kill or, in a visit, what it does.
    fn killed(&self) -> Ids {
        if self.visits() > 0 {
            return &self.passing()[0] - &self.passing()[1];
        }
        if let Answer::Values(values) = self.answer {
            let mut subject = self.subject();
            subject.retain(|&id| !matches!(self.body.statements[id].action, Action::Phi(..)));
            let written = &self.any_of(&subject, Body::writes)
                | &self.any_of(&subject, Body::possible_writes);
            return written.into_iter().map(|var| values.unknown(var.into())).collect();
        }
        let effects =
            self.subject().into_iter().map(|id| self.solved().solution.analysis.of_statement(id));
        let killed = effects.flat_map(|effect| members(&effect.killed)).collect();
        if self.is_forward() { &killed - &self.generated() } else { killed }
    }

    /// Whether the subject does what a verb says to the facts that follow it.
    fn does(&self, verb: usize) -> bool {
        let generates = [
            "makes",
            "computes",
            "sets",
            "anticipates",
            "defers",
            "reuses",
            "assigns",
            "generates",
        ]
        .contains(&self.words(verb));
        self.names_all(verb + 1, &if generates { self.generated() } else { self.killed() })
    }

    pub fn constant(&self, var: VarId, facts: &Ids) -> Option<usize> {
        facts.iter().copied().find(|&fact| fact != UNREACHED && variable(fact) == var)
    }

    /// Whether `id` reads the variables of a noun, none has a constant, and nor has its result.
    pub fn is_held_up(&self, id: StmtId, noun: usize, arriving: &Ids) -> bool {
        let leaving = self.carry(&[id], arriving.clone());
        let is_unknown = |var| self.constant(var, arriving).is_none();
        self.all(noun, |var| self.body.named_reads(id).contains(var) && is_unknown(var))
            && self.body.writes(id).iter().all(|var| self.constant(var, &leaving).is_none())
    }
}
