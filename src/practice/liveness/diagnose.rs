//! Names the mistake behind a wrong set, by trying the mistakes that students make.

use super::{Answers, Key, Slot};
use crate::cfg::{self, Leaders};
use crate::dataflow::{Def, Order, Side, Stop, Update, Why};
use crate::ir::{BlockId, Flow, Place, StmtId, VarId};
use crate::lesson::{Noun, Prose, say, why_leader, why_live, why_not_leader};
use crate::study::{LiveOut, Options, Study, VariableKind};

/// A wrong set is compared with the values of so many passes.
const MOST_PASSES_TRIED: usize = 50;

impl Key {
    /// The keys under other conventions, each with what differs.
    pub(super) fn variants(&self) -> &[(&'static str, Key)] {
        type Change = fn(&mut Options);
        const CHANGES: [(&str, Change); 14] = [
            ("def holds only what is written before any read", |o| o.def = Def::BeforeUse),
            ("def holds what is written anywhere", |o| o.def = Def::Anywhere),
            ("nothing is live at exit", |o| o.live_out = None),
            ("all but temporaries are live at exit", |o| {
                o.live_out = Some(LiveOut::Kind(VariableKind::NonTemporaries))
            }),
            ("every variable is live at exit", |o| {
                o.live_out = Some(LiveOut::Kind(VariableKind::All))
            }),
            ("a pass goes from the first block to the last", |o| o.order = Some(Order::Forward)),
            ("a pass goes from the last block to the first", |o| o.order = None),
            ("a visit updates in before out", |o| {
                (o.update, o.stop) = (Update::InFirst, Stop::AnyChange)
            }),
            ("a visit updates out before in", |o| o.update = Update::OutFirst),
            ("blocks are numbered from B1", |o| o.first_block = 1),
            ("blocks are numbered from B0", |o| o.first_block = 0),
            ("only jump targets start blocks", |o| o.leaders = Leaders::Targets),
            ("every label starts a block", |o| o.leaders = Leaders::Labels),
            ("there is one node for each statement", |o| o.leaders = Leaders::Statements),
        ];
        self.variants.get_or_init(|| {
            let variant = |(what, change): (&'static str, Change)| {
                let mut options = self.study.options.clone();
                change(&mut options);
                let other = (options != self.study.options && options.check().is_ok())
                    .then(|| self.study.under(&options))?;
                Some((what, Key::of(&other, self.words).ok()?))
            };
            CHANGES.into_iter().filter_map(variant).collect()
        })
    }

    /// Where a wrong answer went wrong. It names a member or two, and never the whole set.
    pub fn diagnose(&self, slot: Slot, answers: &Answers) -> Prose {
        let (study, given, right) = (&*self.study, &answers[&slot], self.set(slot));
        let same_blocks = |other: &&(&str, Key)| {
            slot == Slot::Leaders
                || other.1.study.options.leaders == study.options.leaders
                    && other.1.study.options.first_block == study.options.first_block
        };
        let convention = || {
            let found = self
                .variants()
                .iter()
                .filter(same_blocks)
                .find(|(_, other)| other.set(slot) == *given);
            Prose::from(found.map(|(what, _)| {
                say!(study, "That would be right under another convention, in which {}.", *what)
            }))
        };
        let Some(name) = given.difference(&right).chain(right.difference(given)).next() else {
            return Prose::default();
        };
        let is_variable =
            study.body.variables.named(name).is_some_and(|var| !study.ignored.contains(var));
        let whole = match slot {
            Slot::Leaders => convention(),
            Slot::Use(_) | Slot::Def(_) if is_variable => convention(),
            Slot::Live(..) if is_variable => self.about_whole_set(slot, answers).and(convention()),
            _ => Prose::default(),
        };
        whole.or(|| self.about_member(slot, name, right.contains(name)))
    }

    /// Why one member is missing from a set, or does not belong in it.
    pub(in crate::practice) fn about_member(
        &self,
        slot: Slot,
        name: &str,
        is_missing: bool,
    ) -> Prose {
        let study = &*self.study;
        match (slot, study.body.variables.named(name)) {
            (Slot::Leaders, _) => self.about_leader(name, is_missing),
            (Slot::Dominators(block), _) => self.about_dominator(block, name, is_missing),
            (_, None) => say!(study, "{} is not a variable of this function.", name),
            (_, Some(var)) if study.ignored.contains(var) => {
                say!(study, "{} is left out of the sets here.", var)
            }
            (Slot::Use(block), Some(var)) => self.about_use(block, var, is_missing),
            (Slot::Def(block), Some(var)) => self.about_def(block, var, is_missing),
            (Slot::Live(_, block, side), Some(var)) => {
                self.about_live(block, side, var, is_missing)
            }
        }
    }

    /// Mistakes that give a whole set that is right somewhere else, or at some other time.
    fn about_whole_set(&self, slot: Slot, answers: &Answers) -> Prose {
        let (Slot::Live(pass, block, side), study, given) = (slot, &*self.study, &answers[&slot])
        else {
            return Prose::default();
        };
        let other = Slot::Live(pass, block, if side == Side::In { Side::Out } else { Side::In });
        if *given == self.set(other) && answers.get(&other) == Some(&self.set(slot)) {
            return say!(
                study,
                "in and out are swapped: in is at the top of a block, and out at its bottom."
            );
        }
        let is_given = |&pass: &usize| self.set(Slot::Live(Some(pass), block, side)) == *given;
        let passes = 0..self.live.trace.schedule.passes().unwrap_or(0).min(MOST_PASSES_TRIED);
        let first = passes.clone().find(is_given);
        if let Some(later) = first.filter(|&later| pass.is_some_and(|pass| later > pass)) {
            return say!(study, "That comes too early: it is the value after pass {}.", later + 1)
                .and("A visit can use only the sets as they stand at that moment.");
        }
        let missed = self
            .missed_successor(slot, given, &|slot| self.set(slot))
            .filter(|_| given.is_subset(&self.set(slot)));
        let changes =
            first.and_then(|first| Some((first, passes.skip(first).find(|pass| !is_given(pass))?)));
        match (missed, changes) {
            (Some(next), _) if study.dominators().dominates(next, block) => {
                say!(
                    study,
                    "You missed a successor: {} also leads back to {}, along the back edge.",
                    block,
                    next
                )
            }
            (Some(next), _) => {
                say!(study, "You missed a successor: {} also leads to {}.", block, next)
            }
            (None, Some((earlier, again))) => {
                say!(
                    study,
                    "That is the value after pass {}, and it changes again in pass {}.",
                    earlier + 1,
                    again + 1
                )
            }
            (None, None) => Prose::default(),
        }
    }

    /// The first statement of `block` that stores into the array `var`, and what that does to it.
    fn about_store(&self, block: BlockId, var: VarId) -> Prose {
        let study = &*self.study;
        let stores = |&id: &StmtId| {
            study.body.statements[id].places().iter().any(|place| Place::array(place) == Some(var))
        };
        let store = study.body.each(block).find(stores);
        let sentence = |id: StmtId| {
            say!(study, "{} stores into {}, which is not a write of {1}.", id, var)
                .and("A store reads every name in it, and writes none.")
        };
        store.map(sentence).into()
    }

    /// The first statement of `block` that may read `var`, and the first that is certain to write
    /// it.
    fn first_touches(&self, block: BlockId, var: VarId) -> (Option<StmtId>, Option<StmtId>) {
        let body = &self.study.body;
        (
            body.each(block).find(|&id| body.effects(id).reads.contains(var)),
            body.each(block).find(|&id| body.effects(id).writes.contains(var)),
        )
    }

    fn about_use(&self, block: BlockId, var: VarId, is_missing: bool) -> Prose {
        let (study, word) = (&*self.study, self.words.names()[0]);
        match (is_missing, self.first_touches(block, var)) {
            (true, (Some(id), _)) if !study.body.effects(id).named.contains(var) => {
                say!(
                    study,
                    "{} may read {} through {}, before any write in this block.",
                    id,
                    var,
                    why_live::indirection(study, id)
                )
            }
            (true, (Some(id), write)) if write == Some(id) => {
                say!(
                    study,
                    "{} reads {} before it writes it, as x = x + 1 does, so {1} is in {2}.",
                    id,
                    var,
                    word
                )
            }
            (true, (Some(id), _)) => self
                .about_store(block, var)
                .or(|| say!(study, "{} reads {} before any write in this block.", id, var)),
            (_, (Some(_), Some(id))) => {
                say!(study, "{} writes {} before it is read, so it is not in {}.", id, var, word)
            }
            (_, (None, Some(id))) => {
                say!(study, "{} writes {}, and nothing in this block reads it.", id, var)
            }
            (_, (_, None)) => say!(study, "This block does not read {}.", var),
        }
    }

    fn about_def(&self, block: BlockId, var: VarId, is_missing: bool) -> Prose {
        let (study, word) = (&*self.study, self.words.names()[1]);
        let mut statements = study.body.each(block);
        match self.first_touches(block, var) {
            (_, Some(id)) if is_missing => say!(study, "{} writes {}.", id, var),
            (_, Some(_)) => say!(
                study,
                "{} is read before it is written, and here {} holds only what is written first.",
                var,
                word
            ),
            _ if let Some(id) =
                statements.find(|&id| study.body.effects(id).may_write.contains(var)) =>
            {
                say!(
                    study,
                    "{} may write {}, but only a certain write counts for {}.",
                    id,
                    var,
                    word
                )
            }
            _ => self
                .about_store(block, var)
                .or(|| say!(study, "This block does not write {}.", var)),
        }
    }

    fn about_live(&self, block: BlockId, side: Side, var: VarId, is_missing: bool) -> Prose {
        let (study, point) = (&*self.study, side.of(&self.study.body, block));
        match self.live.why(var, point) {
            Why::Live { path, ending } if is_missing => say!(study, "{} is missing.", var)
                .and(why_live::live(study, var, point, &path, ending)),
            Why::Live { .. } => {
                say!(study, "{} comes too early: it gets here only in a later pass.", var)
            }
            Why::Dead { .. } => say!(
                study,
                "{} does not belong: no path from here reads it before writing it.",
                var
            ),
        }
    }

    fn about_leader(&self, line: &str, is_missing: bool) -> Prose {
        let study @ Study { body, .. } = &*self.study;
        let is_on_line = |id: StmtId| body.listing.statements[id].known_as() == line;
        let found = study.leaders().into_iter().find(|leader| is_on_line(leader.statement));
        match (found.filter(|_| is_missing), body.statements.indices().find(|&id| is_on_line(id))) {
            (Some(leader), _) => why_leader(study, &leader),
            (None, None) => say!(study, "No statement is numbered {}.", line),
            (None, Some(id)) => {
                let jumps = body.statements[id].flow != Flow::Next;
                why_not_leader(study, id)
                    .and(jumps.then_some("A jump ends its block, and does not start one."))
            }
        }
    }

    fn about_dominator(&self, block: BlockId, name: &str, is_missing: bool) -> Prose {
        let study = &*self.study;
        let Some(other) = self.block(name) else { return say!(study, "{} is not a block.", name) };
        match cfg::path_avoiding(&study.cfg, study.cfg.entry(), other, |goal| goal == block) {
            _ if !study.cfg.blocks[block].reachable => {
                say!(study, "{} is unreachable, and so has no dominators.", block)
            }
            _ if is_missing && other == block => "Every block dominates itself.".into(),
            Some(path) => say!(
                study,
                "{} does not belong: {} avoids it.",
                other,
                Noun::path(study, study.cfg.entry(), &path)
            ),
            None => say!(
                study,
                "{} is missing: every path from the entry to {} passes through it.",
                other,
                block
            ),
        }
    }
}
