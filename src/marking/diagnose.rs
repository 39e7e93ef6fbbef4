//! Names the mistake behind a wrong set, by trying the mistakes that students make.

use super::{Answers, Key, Names, Slot};
use crate::cfg::{self, BlockId, Cfg, Leaders};
use crate::dataflow::{Def, Ending, Order, Point, Side, Stop, Update, Why};
use crate::ir::{Flow, Place, Term, VarId};
use crate::lesson::prose::{self, called, opening, place};
use crate::options::{LiveOut, Options, VariableKind};
use crate::study::Study;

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
                let other = Study::under(&self.study, &options)
                    .ok()
                    .filter(|_| options != self.study.options)?;
                Some((what, Key::of(&other)))
            };
            CHANGES.into_iter().filter_map(variant).collect()
        })
    }

    /// Where a wrong answer went wrong. It names a member or two, and never the whole set.
    pub fn diagnose(&self, slot: Slot, answers: &Answers) -> String {
        let (given, right) = (&answers[&slot], self.set(slot));
        let same_blocks = |other: &&(&str, Key)| {
            slot == Slot::Leaders
                || other.1.study.options.leaders == self.study.options.leaders
                    && other.1.study.options.first_block == self.study.options.first_block
        };
        let convention = || {
            let (what, _) = self
                .variants()
                .iter()
                .filter(same_blocks)
                .find(|(_, other)| other.set(slot) == *given)?;
            Some(format!("That is right under another convention, in which {what}."))
        };
        let (is_missing, name) = given
            .difference(&right)
            .map(|name| (false, name))
            .chain(right.difference(given).map(|name| (true, name)))
            .next()
            .unzip();
        let (is_missing, name) = (is_missing == Some(true), name.map_or("", String::as_str));
        let variable = self.study.function.variable(name);
        match (slot, variable) {
            (Slot::Leaders, _) => {
                convention().unwrap_or_else(|| self.about_leader(name, is_missing))
            }
            (Slot::Dominators(block), _) => self.about_dominator(block, name, is_missing),
            (_, None) => format!("{name} is not a variable of this function."),
            (Slot::Use(block) | Slot::Def(block), Some(var)) => convention().unwrap_or_else(|| {
                self.about_local(block, slot == Slot::Use(block), var, is_missing)
            }),
            (Slot::Live(pass, block, side), Some(var)) => {
                match (self.about_timing(slot, answers), convention()) {
                    (Some(mistake), Some(convention)) => {
                        format!("{mistake} {}", convention.replace("That is", "It would be"))
                    }
                    (mistake, convention) => mistake
                        .or(convention)
                        .unwrap_or_else(|| self.about_live(pass, block, side, var, is_missing)),
                }
            }
        }
    }

    /// Mistakes that give a whole set that is right somewhere else, or at some other time.
    fn about_timing(&self, slot: Slot, answers: &Answers) -> Option<String> {
        let (Slot::Live(pass, block, side), study, given) = (slot, &*self.study, &answers[&slot])
        else {
            return None;
        };
        let other = Slot::Live(pass, block, if side == Side::In { Side::Out } else { Side::In });
        if *given == self.set(other) && answers.get(&other) == Some(&self.set(slot)) {
            return Some(
                "in and out are swapped: in is at the top of a block, and out at its bottom."
                    .into(),
            );
        }
        let passes = study.live.schedule.passes().unwrap_or(0).min(50);
        let at_pass =
            (0..passes).find(|&other| self.set(Slot::Live(Some(other), block, side)) == *given);
        if let Some(later) = at_pass.filter(|&later| pass.is_some_and(|pass| later > pass)) {
            return Some(format!(
                "That comes too early: it is the value after pass {}. A visit can use only the \
                 sets as they stand at that moment.",
                later + 1
            ));
        }
        let live_in = |next| self.set(Slot::Live(pass, next, Side::In));
        let without = |left_out: BlockId| {
            study
                .cfg
                .successors(block)
                .filter(|&next| next != left_out)
                .flat_map(live_in)
                .collect::<Names>()
        };
        let missed = study
            .cfg
            .successors(block)
            .filter(|&next| {
                side == Side::Out && given.is_subset(&self.set(slot)) && without(next) == *given
            })
            .min();
        match (missed, at_pass) {
            (Some(next), _) if next <= block => Some(format!(
                "You missed a successor: {} also leads back to {}, along the back edge.",
                called(study, block),
                called(study, next)
            )),
            (Some(next), _) => Some(format!(
                "You missed a successor: {} leads to {}.",
                called(study, block),
                called(study, next)
            )),
            (None, Some(earlier)) => Some(format!(
                "That is the value after pass {}, and it changes again as facts come round a back \
                 edge.",
                earlier + 1
            )),
            (None, None) => None,
        }
    }

    fn about_local(&self, block: BlockId, is_use: bool, var: VarId, is_missing: bool) -> String {
        let (study, function) = (&*self.study, &self.study.function);
        let (name, statements) =
            (&function.variables[var], || study.cfg.blocks[block].statements());
        let read = statements().find(|&id| function.reads(id).contains(var));
        let write = statements().find(|&id| function.writes(id).contains(var));
        let stores =
            |place: &Place| matches!(place, Place::Memory(load) if load.terms[0] == Term::Var(var));
        let store = statements().find(|&id| function.statements[id].places().iter().any(stores));
        let at = |id| opening(&place(study, id));
        match (is_use, is_missing, read, write, store) {
            (.., Some(id)) if is_use == is_missing => format!(
                "{} stores into {name}, which is not a write of {name}: a store reads every name \
                 in it, and writes none.",
                at(id)
            ),
            (true, true, Some(id), Some(same), _) if id == same => format!(
                "{} reads {name} before it writes it, as x = x + 1 does, so {name} is in use.",
                at(id)
            ),
            (true, true, Some(id), ..) => {
                format!("{} reads {name} before any write in this block.", at(id))
            }
            (true, false, Some(_), Some(id), _) => {
                format!("{} writes {name} before it is read, so it is not in use.", at(id))
            }
            (true, _, None, Some(id), _) => {
                format!("{} writes {name}, and nothing in this block reads it.", at(id))
            }
            (true, ..) => format!("This block does not read {name}."),
            (false, true, _, Some(id), _) => format!("{} writes {name}.", at(id)),
            (false, _, _, Some(_), _) => format!(
                "{name} is read before it is written, and here def holds only what is written \
                 first."
            ),
            (false, ..) => format!("This block does not write {name}."),
        }
    }

    fn about_live(
        &self,
        pass: Option<usize>,
        block: BlockId,
        side: Side,
        var: VarId,
        is_missing: bool,
    ) -> String {
        let Study { function, cfg, liveness, .. } = &*self.study;
        let (name, offset) = (
            &function.variables[var],
            if side == Side::In { 0 } else { cfg.blocks[block].statements().len() },
        );
        match liveness.why(function, cfg, var, Point { block, offset }) {
            _ if liveness.ignored.contains(var) => format!("{name} is left out of the sets here."),
            Why::Live { .. } if !is_missing && pass.is_some() => {
                format!("{name} comes too early: it gets here only in a later pass.")
            }
            Why::Live { path, ending: Ending::Read(id) } => {
                format!(
                    "{name} is missing: along {}, {} reads it with no write on the way.",
                    prose::path(&self.study, &cfg.blocks_along(block, &path)),
                    place(&self.study, id)
                )
            }
            Why::Live { .. } => format!(
                "{name} is missing: it is live at exit, and a path gets there without writing it."
            ),
            Why::Dead { .. } => format!(
                "{name} does not belong: every path from here writes it, or leaves, before any \
                 read."
            ),
        }
    }

    fn about_leader(&self, line: &str, is_missing: bool) -> String {
        let Study { function, cfg, .. } = &*self.study;
        let found = cfg
            .blocks
            .iter()
            .map(|block| block.leader)
            .find(|leader| function.statements[leader.statement].known_as() == line);
        match found.filter(|_| is_missing) {
            Some(leader) if leader.is_first => "The first statement is always a leader.".into(),
            Some(leader) if leader.follows_jump => {
                format!("Line {line} comes right after a jump or a return, so it is a leader.")
            }
            Some(leader) if leader.target_of.is_some() => {
                format!("A jump goes to line {line}, so it is a leader.")
            }
            Some(_) => format!("Line {line} starts a block too."),
            None => match function.statements.iter().find(|statement| statement.known_as() == line)
            {
                None => format!("No statement is on line {line}."),
                Some(statement) => format!(
                    "Line {line} is not a leader: nothing jumps to it, and it follows no jump.{}",
                    if statement.flow == Flow::Next {
                        ""
                    } else {
                        " A jump ends its block, and does not start one."
                    }
                ),
            },
        }
    }

    fn about_dominator(&self, block: BlockId, name: &str, is_missing: bool) -> String {
        let study = &*self.study;
        let Some(other) = study.cfg.blocks.position(|other| other.name == name) else {
            return format!("{name} is not a block.");
        };
        match cfg::path_avoiding(&study.cfg, Cfg::ENTRY, other, |goal| goal == block) {
            _ if is_missing && other == block => "Every block dominates itself.".into(),
            _ if is_missing => {
                format!("{name} is missing: every path from the entry passes through it.")
            }
            Some(path) => format!(
                "{name} does not belong: {} avoids it.",
                prose::path(study, &study.cfg.blocks_along(Cfg::ENTRY, &path))
            ),
            None => "This block is unreachable, so it has no dominators.".into(),
        }
    }
}
